/*
 * area.c
 *		This transaction's staging areas.
 */
#include "commit/area.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "common/hashfn.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "commit/attempt.h"
#include "table/control.h"
#include "table/lock.h"

#define PREFIX CONTROL_AREA
#define HOME_LENGTH 16
#define ID_LENGTH 32

/*
 * To remove a subtransaction's files takes a listing of the area.  After this many changes they
 * stay, unseen, until the area goes.
 */
#define LAST_SWEPT_NUMBER 256

/* The first name that a subtransaction took in an area. */
typedef struct Mark
{
	const Area *area;
	int number;
	SubTransactionId made_in;
} Mark;

/* In TopTransactionContext, in the order in which they were made. */
static List *areas;
static List *claims;
static List *marks;
static List *parts; /* also those whose areas have been rolled back */
static int last_number;

char *
area_random_id(void)
{
	char bytes[ID_LENGTH / 2];
	char *id = palloc0(ID_LENGTH + 1);

	if (!pg_strong_random(bytes, sizeof(bytes)))
		elog(ERROR, "could not generate random bytes");
	hex_encode(bytes, sizeof(bytes), id);
	return id;
}

/* A copy of a cluster has its identifier, but not its data directory. */
static char *
home_prefix(void)
{
	char *home = psprintf(UINT64_FORMAT " %u %s", GetSystemIdentifier(), MyDatabaseId, DataDir);

	return psprintf(PREFIX "%016llx-", (unsigned long long) hash_bytes_extended(
										   (unsigned char *) home, (int) strlen(home), 0));
}

const char *
area_parse_name(const char *name, bool *is_of_this_database)
{
	size_t length = strlen(PREFIX) + HOME_LENGTH + 1;

	if (strncmp(name, PREFIX, strlen(PREFIX)) != 0 || strlen(name) != length + ID_LENGTH)
		return NULL;
	*is_of_this_database = strncmp(name, home_prefix(), length) == 0;
	return name + length;
}

static Part *
find_part(const char *path)
{
	ListCell *cell;

	foreach(cell, parts)
		if (path_same_root(((Part *) lfirst(cell))->root, path))
			return lfirst(cell);
	return NULL;
}

/* Its manifest is run with one Storage, which must be let do all that the statements were. */
static Part *
part_for(Storage *storage, const char *path)
{
	Part *part = find_part(path);

	if (part == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);

		part = palloc(sizeof(Part));
		*part = (Part){.root = pnstrdup(path, path_root_length(path)), .id = area_random_id()};
		lock_name(LOCK_OWNER, part->id, true);
		parts = lappend(parts, part);
		MemoryContextSwitchTo(caller);
	}
	if (part->areas == NIL)
		part->storage = storage_hold(storage, path);
	else if (!storage_agree(storage, &part->storage, path))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot write to %s by two endpoints or users in one transaction",
					   storage_name(storage, "store", part->root)),
				errhint("Commit between the writes, or make them through one user mapping."));
	return part;
}

Area *
area_for(Storage *storage, const char *root)
{
	Part *part = part_for(storage, root);
	ListCell *cell;

	foreach(cell, part->areas)
		if (strcmp(((Area *) lfirst(cell))->root, root) == 0)
			return lfirst(cell);

	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	Area *area = palloc(sizeof(Area));

	*area = (Area){.part = part,
				   .root = pstrdup(root),
				   .path = path_join(root, psprintf(PATH_CONTROL "/%s%s", home_prefix(), part->id)),
				   .made_in = GetCurrentSubTransactionId()};

	/* Level by level, so that an abort knows what to remove however far this gets. */
	areas = lappend(areas, area);
	part->areas = lappend(part->areas, area);
	area->made = storage_make_directories(storage, root);
	if (path_is_local(root))
	{
		storage_make_directories(storage, path_parent(area->path));
		storage_make_directories(storage, area->path);
	}
	else if (storage_traits(root)->has_directories)
		storage_mark_directory(storage, area->path);
	MemoryContextSwitchTo(caller);
	return area;
}

char *
area_new_path(const Area *area)
{
	const Mark *last = marks ? llast(marks) : NULL;

	last_number++;
	if (last == NULL || last->area != area || last->made_in != GetCurrentSubTransactionId())
	{
		MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
		Mark *mark = palloc(sizeof(Mark));

		*mark = (Mark){area, last_number, GetCurrentSubTransactionId()};
		marks = lappend(marks, mark);
		MemoryContextSwitchTo(caller);
	}
	return psprintf("%s/%08d", area->path, last_number);
}

void
area_claim(const Storage *storage, const char *path, bool removes)
{
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	Claim *claim = palloc(sizeof(Claim));

	*claim =
		(Claim){pstrdup(path), removes, storage_hold(storage, path), GetCurrentSubTransactionId()};
	claims = lappend(claims, claim);
	MemoryContextSwitchTo(caller);
}

List *
area_list(void)
{
	return areas;
}

List *
area_claims(void)
{
	return claims;
}

List *
area_parts(void)
{
	List *live = NIL;
	ListCell *cell;

	foreach(cell, parts)
		if (((Part *) lfirst(cell))->areas != NIL)
			live = lappend(live, lfirst(cell));
	return live;
}

Part *
area_part_of(const char *path)
{
	Part *part = find_part(path);

	return part != NULL && part->areas != NIL ? part : NULL;
}

Storage *
area_storage_of(const char *path)
{
	Part *part = area_part_of(path);

	return path_is_local(path) ? storage_for_table(InvalidOid) : part ? &part->storage : NULL;
}

bool
area_owns(const char *id)
{
	ListCell *cell;

	foreach(cell, parts)
		if (strcmp(((Part *) lfirst(cell))->id, id) == 0)
			return true;
	return false;
}

void
area_remove(Storage *storage, const char *path)
{
	char *control = path_parent(path);

	if (path_is_local(path) && storage_inspect(storage, control).kind != STORAGE_DIRECTORY)
		return;
	if (storage_remove_tree(storage, path) && storage_traits(path)->has_directories)
		storage_remove(storage, control);
}

static void
discard_area(const void *argument)
{
	const Area *area = argument;
	Storage *storage = &area->part->storage;

	area_remove(storage, area->path);
	for (const char *path = area->root; area->made != NULL &&
										path_below(area->made, path) != NULL &&
										storage_remove(storage, path);)
		path = path_parent(path);
}

static void
discard_files(const void *argument)
{
	const Mark *mark = argument;
	Storage *storage = &mark->area->part->storage;
	int count;
	StorageEntry *entries = storage_list_if_exists(storage, mark->area->path, &count);
	List *files = NIL;

	for (int i = 0; i < count; i++)
	{
		char *path = path_join(mark->area->path, entries[i].name);

		if (strtol(entries[i].name, NULL, 10) < mark->number)
			continue;
		if (entries[i].kind == STORAGE_FILE)
			files = lappend(files, path);
		else
			storage_remove_tree(storage, path);
	}
	storage_remove_files(storage, files);
}

/* What can't be removed now is removed by whoever comes across it. */
void
area_roll_back(SubTransactionId since)
{
	while (claims != NIL && ((Claim *) llast(claims))->made_in >= since)
		claims = list_delete_last(claims);
	while (marks != NIL && ((Mark *) llast(marks))->made_in >= since)
	{
		const Mark *mark = llast(marks);

		marks = list_delete_last(marks);
		if (mark->area->made_in < since && mark->number <= LAST_SWEPT_NUMBER)
			attempt(discard_files, mark);
	}
	while (areas != NIL && ((Area *) llast(areas))->made_in >= since)
	{
		const Area *area = llast(areas);

		areas = list_delete_last(areas);
		area->part->areas = list_delete_last(area->part->areas);
		attempt(discard_area, area);
	}
}

void
area_end_transaction(void)
{
	ListCell *cell;

	/* First of all: whoever has waited for this commit must find that what is left has no owner. */
	foreach(cell, parts)
		unlock_name(LOCK_OWNER, ((Part *) lfirst(cell))->id, true);
	areas = claims = marks = parts = NIL;
	last_number = 0;
}
