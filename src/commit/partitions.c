/*
 * partitions.c
 *		hive.add_partition and hive.drop_partition, and the same for many partitions at once.
 */
#include "commit/partitions.h"

#include "catalog/pg_authid.h"
#include "foreign/foreign.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"

#include "commit/catalog.h"
#include "commit/elsewhere.h"
#include "commit/place.h"
#include "commit/safety.h"
#include "table/listing.h"
#include "table/overlay.h"
#include "table/partition.h"
#include "table/placement.h"

/*
 * The placements as they are once nobody else uses the table.  So a statement never has the option of
 * one state and the files of another.
 */
static List *
lock_placements(const Table *table)
{
	LockRelationOid(table_oid(table), AccessExclusiveLock);
	return placements_parse(
		table->storage, options_find(GetForeignTable(table_oid(table))->options, PLACEMENT_OPTION));
}

/* Forgets where these partitions were placed, and then adds the Placements. */
static void
update_placements(const Table *table, HTAB *forgotten, List *added)
{
	List *kept = NIL;
	ListCell *cell;

	foreach(cell, lock_placements(table))
		if (!path_set_has(forgotten, ((Placement *) lfirst(cell))->directory))
			kept = lappend(kept, lfirst(cell));
	catalog_set_option(table_oid(table), PLACEMENT_OPTION,
					   placements_print(table->storage, list_concat(kept, added)));
}

/* As partition_respell spells them.  Those that are not of keys alone are left out. */
static HTAB *
respell_all(const Table *table, List *directories)
{
	HTAB *respelt = path_set();
	ListCell *cell;

	foreach(cell, directories)
	{
		const char *directory = partition_respell_all(table, lfirst(cell));

		if (directory != NULL)
			path_set_add(respelt, directory);
	}
	return respelt;
}

void
partitions_before_write(const Table *table, List *directories)
{
	if (table->placements == NIL)
		return;

	HTAB *written = respell_all(table, directories);
	bool shows_any = false;
	ListCell *cell;

	foreach(cell, table->placements)
		shows_any |= path_set_has(written, ((Placement *) lfirst(cell))->directory);
	if (shows_any)
		update_placements(table, written, NIL);
}

/* What there is of a partition. */
typedef struct Standing
{
	const char *directory;
	const Placement *placement; /* or NULL */
	bool is_in_place;			/* in the table's directory, and not hidden */
	bool has_files;				/* there */
} Standing;

typedef struct Finder
{
	Listing listing;
	HTAB *standings;
	List *found; /* the directories of those in place */
	Standing *current;
	MemoryContext memory;
} Finder;

static Standing *
standing_of(Finder *finder, const char *directory)
{
	return path_map_enter(finder->standings, directory, sizeof(Standing));
}

static void
note_partition(Listing *listing, const char *place, const char *path)
{
	Finder *finder = (Finder *) listing;
	MemoryContext caller = MemoryContextSwitchTo(finder->memory);

	finder->current = standing_of(finder, pstrdup(listing->partition));
	if (!finder->current->is_in_place)
		finder->found = lappend(finder->found, (void *) finder->current->directory);
	finder->current->is_in_place = true;
	MemoryContextSwitchTo(caller);
}

static bool
note_file(Listing *listing, const char *path)
{
	((Finder *) listing)->current->has_files = true;
	return false;
}

/*
 * The partitions at or below the directories.  Those with a location of their own may be missing, and
 * are not listed; nor is anything, if there are no directories.
 */
static Finder
find_partitions(const Table *table, List *directories)
{
	Finder finder = {.listing = {.table = table,
								 .scope = scope_of(directories),
								 .keeps_file = note_file,
								 .found_partition = note_partition,
								 .stays_inside = true,
								 .ignores_strays = true,
								 .may_be_missing = true},
					 .standings = path_map(sizeof(Standing)),
					 .memory = CurrentMemoryContext};
	ListCell *cell;

	foreach(cell, table->placements)
		standing_of(&finder, ((Placement *) lfirst(cell))->directory)->placement = lfirst(cell);
	if (directories != NIL)
		listing_run(&finder.listing);
	return finder;
}

List *
partitions_in_place(const Table *table)
{
	return table->key_count > 0 ? find_partitions(table, list_make1("")).found : NIL;
}

/*
 * The checks come before the strong lock, which would hold up readers.  The first lock keeps two calls
 * from both waiting for that one.
 */
static Table *
open_table(Oid oid, ChangeKind kind)
{
	Table *table = catalog_table(oid, ShareUpdateExclusiveLock);

	safety_check_table(table, kind);
	if (table->key_count == 0)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("table \"%s\" is not partitioned", table->name),
				errhint("It has no option \"partitioned_by\"."));
	return table;
}

static Table *
table_argument(FunctionCallInfo fcinfo, ChangeKind kind, char **directory)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the table and the partition must not be null"));

	Table *table = open_table(PG_GETARG_OID(0), kind);
	NamedPartition named = partition_from_json(table, fcinfo->args[1]);

	if (named.count == 0 || kind == CHANGE_ADD_PARTITION)
		partition_require_all(table, &named);
	*directory = partition_respell_all(table, named.directory);
	return table;
}

/* NULL if it is the partition's own directory. */
static char *
check_location(const Table *table, const char *directory, const char *written)
{
	Place place = place_find(written, table->storage->server, PLACE_UNCHECKED);

	if (path_is_local(place.path) && !has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied to name a local path"),
				errdetail("Only roles with privileges of \"pg_read_server_files\" may give a "
						  "partition a location."));

	Storage *storage = place.storage;
	char *location = place.path;
	char *resolved = storage_resolve(storage, location);
	char *root = storage_resolve(storage, table->path);
	const char *inside = path_below(root, resolved);
	const char *respelt = inside ? partition_respell_all(table, inside) : NULL;

	if (respelt != NULL && strcmp(respelt, directory) == 0)
		return NULL;
	if (!storage_exists(storage, resolved) && !overlay_makes(overlay_of_all(), resolved))
		storage_report_missing(storage, location);
	if (path_below(resolved, root) != NULL || (inside != NULL && table->is_managed))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("location \"%s\" overlaps the directory of table \"%s\"", location,
					   table->name));
	return location;
}

/* As Placements.  It locks the table's own, if they may have to change. */
static List *
check_requests(Table *table, List *partitions)
{
	Finder placed = find_partitions(table, NIL);
	List *requests = NIL;
	bool must_lock = false;
	ListCell *cell;

	foreach(cell, partitions)
	{
		const NewPartition *partition = lfirst(cell);
		char *directory = partition_respell_all(table, partition->directory);
		char *location =
			partition->location ? check_location(table, directory, partition->location) : NULL;

		CHECK_FOR_INTERRUPTS();
		must_lock |= location != NULL || standing_of(&placed, directory)->placement != NULL;
		requests = lappend(requests, placement_make(directory, location));
	}
	if (must_lock)
		table->placements = lock_placements(table);
	return requests;
}

static List *
directories_of(List *placements)
{
	List *directories = NIL;
	ListCell *cell;

	foreach(cell, placements)
		directories = lappend(directories, (void *) ((Placement *) lfirst(cell))->directory);
	return directories;
}

static bool
is_new(const Table *table, const Standing *standing, const char *location)
{
	const char *elsewhere = standing->placement ? standing->placement->location : NULL;

	if (location != NULL && (elsewhere ? strcmp(elsewhere, location) != 0 : standing->has_files))
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
				errmsg("%s already exists in another place",
					   storage_name(table->storage, "partition", standing->directory)),
				errhint("Drop it first, with hive.drop_partition."));
	return elsewhere == NULL && (location != NULL || !standing->is_in_place);
}

/* To show a hidden partition again takes no right to write. */
static void
make_directories(const Table *table, List *directories, bool were_hidden)
{
	Finder shown = find_partitions(table, were_hidden ? directories : NIL);
	Change *change = NULL;
	ListCell *cell;

	foreach(cell, directories)
	{
		if (standing_of(&shown, lfirst(cell))->is_in_place)
			continue;
		change = change ? change : change_begin(table, CHANGE_ADD_PARTITION);
		change_add_partition(change, lfirst(cell));
	}
	if (change != NULL)
		change_finish(change);
}

static void
create_all(Table *table, List *partitions)
{
	List *requests = check_requests(table, partitions);
	Finder present = find_partitions(table, directories_of(requests));
	HTAB *forgotten = path_set();
	List *placed = NIL;
	List *made = NIL;
	ListCell *cell;

	foreach(cell, requests)
	{
		Placement *request = lfirst(cell);
		NewPartition *partition = list_nth(partitions, foreach_current_index(cell));
		Standing *standing = standing_of(&present, request->directory);

		partition->is_new = is_new(table, standing, request->location);
		if (!partition->is_new)
			continue;
		if (standing->placement != NULL)
			path_set_add(forgotten, request->directory);

		/* It may be asked for again. */
		standing->is_in_place = request->location == NULL;
		standing->placement = request->location ? request : NULL;
		if (request->location != NULL)
			placed = lappend(placed, request);
		else
			made = lappend(made, (void *) request->directory);
	}
	if (placed != NIL || hash_get_num_entries(forgotten) > 0)
	{
		update_placements(table, forgotten, placed);
		table->placements = lock_placements(table);
	}
	make_directories(table, made, hash_get_num_entries(forgotten) > 0);
}

void
partitions_make(Oid table, List *partitions)
{
	create_all(open_table(table, CHANGE_ADD_PARTITION), partitions);
}

SQL_FUNCTION(hive_add_partition);

Datum
hive_add_partition(PG_FUNCTION_ARGS)
{
	char *directory;
	Table *table = table_argument(fcinfo, CHANGE_ADD_PARTITION, &directory);
	NewPartition partition = {.directory = directory,
							  .location =
								  PG_ARGISNULL(2) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(2))};

	create_all(table, list_make1(&partition));
	PG_RETURN_BOOL(partition.is_new);
}

static void
purge_elsewhere(const Table *table, const Placement *placement)
{
	Change *change = change_begin(elsewhere_table(table, placement), CHANGE_DROP_PARTITION);

	change_remove(change, "");
	change_finish(change);
}

/* Drops what lies at or below the directories.  If they "are_partitions", nothing need be listed. */
static int
drop_below(Table *table, List *directories, bool are_partitions, bool purges)
{
	bool removes = purges || table->is_managed;
	HTAB *forgotten = path_set();
	List *hidden = NIL;
	ListCell *cell;

	if (!removes || table->placements != NIL)
		table->placements = lock_placements(table);

	Change *change = removes ? change_begin(table, CHANGE_DROP_PARTITION) : NULL;
	Finder present = find_partitions(table, are_partitions ? NIL : directories);
	const Scope *named = scope_of(directories);
	List *dropped = present.found;

	foreach(cell, are_partitions ? directories : NIL)
		if (standing_of(&present, lfirst(cell))->placement == NULL)
			dropped = lappend(dropped, lfirst(cell));
	foreach(cell, table->placements)
	{
		const Placement *placement = lfirst(cell);

		if (!scope_covers(named, placement->directory))
			continue;
		if (placement->location != NULL && purges)
			purge_elsewhere(table, placement);
		if (placement->location != NULL)
			dropped = lappend(dropped, (void *) placement->directory);
		if (placement->location != NULL || removes)
			path_set_add(forgotten, placement->directory);
	}
	foreach(cell, removes ? NIL : dropped)
		hidden = lappend(hidden, placement_make(lfirst(cell), NULL));
	if (hidden != NIL || hash_get_num_entries(forgotten) > 0)
		update_placements(table, forgotten, hidden);
	foreach(cell, removes ? directories : NIL)
		change_remove(change, lfirst(cell));
	if (removes)
		change_finish(change);
	return list_length(dropped);
}

void
partitions_remove(Oid table, List *directories, bool purges)
{
	drop_below(open_table(table, CHANGE_DROP_PARTITION), directories, true, purges);
}

SQL_FUNCTION(hive_drop_partition);

Datum
hive_drop_partition(PG_FUNCTION_ARGS)
{
	char *directory;
	Table *table = table_argument(fcinfo, CHANGE_DROP_PARTITION, &directory);

	PG_RETURN_INT64(
		drop_below(table, list_make1(directory), false, !PG_ARGISNULL(2) && PG_GETARG_BOOL(2)));
}
