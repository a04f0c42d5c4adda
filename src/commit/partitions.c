/*
 * partitions.c
 *		The partitions that a change writes to; hive.add_partition and hive.drop_partition.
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
#include "table/partition.h"
#include "table/placement.h"

typedef struct Located
{
	const char *directory;
	const char *path;
	bool is_listed; /* the other spellings in it are in the map */
} Located;

static Located *
enter(HTAB *paths, const char *directory)
{
	return path_map_enter(paths, directory, sizeof(Located));
}

static void
note_spellings(const Table *table, Atlas *atlas, HTAB *paths, Located *parent)
{
	int key = list_length(path_split(parent->directory));
	int count = 0;
	StorageEntry *entries = parent->is_listed || key >= table->key_count
								? NULL
								: atlas_list(atlas, parent->path, &count);

	parent->is_listed = true;
	for (int i = 0; i < count; i++)
	{
		const char *name = entries[i].name;
		const char *respelt = partition_respell(table, key, name);

		CHECK_FOR_INTERRUPTS();

		/* Under Hive's rules any nonsense stands for NULL, but is no place for new rows. */
		if (respelt == NULL || strcmp(respelt, name) == 0 ||
			partition_unescape(strchr(respelt, '=') + 1) == NULL ||
			entries[i].kind != STORAGE_DIRECTORY || listing_hides_directory(table, key, name) ||
			atlas_has(atlas, path_join(parent->path, respelt)))
			continue;
		enter(paths, path_join(parent->directory, respelt))->path = path_join(parent->path, name);
	}
}

static Located *
locate(const Table *table, Atlas *atlas, HTAB *paths, const char *directory, bool reuse)
{
	Located *located = enter(paths, directory);

	if (located->path != NULL)
		return located;
	check_stack_depth();

	Located *parent = locate(table, atlas, paths, path_parent(directory), reuse);
	char *path = path_join(parent->path, path_name(directory));
	StorageKind kind = atlas_inspect(atlas, path).kind;

	if (kind != STORAGE_MISSING)
		safety_require_directory(table->storage, path, kind);
	else if (reuse)
		note_spellings(table, atlas, paths, parent);
	if (located->path == NULL)
		located->path = path;
	return located;
}

HTAB *
partitions_locate(const Table *table, const char *root, List *directories, bool reuse)
{
	HTAB *paths = path_map(sizeof(Located));
	Atlas *atlas = atlas_create(table->storage);
	List *wanted = NIL;
	ListCell *cell;

	foreach(cell, path_is_local(root) ? NIL : directories)
		for (char *directory = lfirst(cell); *directory != '\0'; directory = path_parent(directory))
			wanted = lappend(wanted, path_join(root, directory));
	atlas_load(atlas, wanted);
	enter(paths, "")->path = root;
	foreach(cell, directories)
	{
		CHECK_FOR_INTERRUPTS();
		locate(table, atlas, paths, lfirst(cell), reuse);
	}
	return paths;
}

const char *
partitions_path(HTAB *paths, const char *directory)
{
	return ((Located *) path_map_find(paths, directory))->path;
}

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

/* Finds the partitions that a scan would read at or below a directory. */
typedef struct Finder
{
	Listing listing;
	List *wanted; /* names */
	char **spelt; /* by key: the directory that the walk is in */
	HTAB *seen;
	List *found; /* directories */
	bool has_files;
	MemoryContext memory;
} Finder;

static bool
keeps_directory(Listing *listing, int key, const char *parent, const char *name)
{
	Finder *finder = (Finder *) listing;
	const char *respelt = partition_respell(listing->table, key, name);

	if (respelt == NULL ||
		(key < list_length(finder->wanted) && strcmp(respelt, list_nth(finder->wanted, key)) != 0))
		return false;
	finder->spelt[key] =
		MemoryContextStrdup(finder->memory, path_join(key ? finder->spelt[key - 1] : "", respelt));
	return true;
}

static void
note_partition(Listing *listing, const char *place, const char *path)
{
	Finder *finder = (Finder *) listing;
	MemoryContext caller = MemoryContextSwitchTo(finder->memory);
	char *directory = finder->spelt[listing->table->key_count - 1];

	if (path_set_add(finder->seen, directory))
		finder->found = lappend(finder->found, directory);
	MemoryContextSwitchTo(caller);
}

static bool
note_file(Listing *listing, const char *path)
{
	((Finder *) listing)->has_files = true;
	return false;
}

/* Not those with a location of their own, which may be missing, and need no listing. */
static Finder
find_partitions(const Table *table, const char *directory)
{
	Finder finder = {.listing = {.table = table,
								 .keeps = keeps_directory,
								 .keeps_file = note_file,
								 .found_partition = note_partition,
								 .stays_inside = true,
								 .ignores_strays = true,
								 .may_be_missing = true},
					 .wanted = path_split(directory),
					 .spelt = palloc(table->key_count * sizeof(char *)),
					 .seen = path_set(),
					 .memory = CurrentMemoryContext};

	listing_run(&finder.listing);
	return finder;
}

List *
partitions_in_place(const Table *table)
{
	return find_partitions(table, "").found;
}

/*
 * The checks come before the strong lock, which would hold up readers.  The first lock keeps two calls
 * from both waiting for that one.
 */
static Table *
table_argument(FunctionCallInfo fcinfo, ChangeKind kind, NamedPartition *named)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the table and the partition must not be null"));

	Table *table = catalog_table(PG_GETARG_OID(0), ShareUpdateExclusiveLock);

	safety_check_table(table, kind);
	if (table->key_count == 0)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("table \"%s\" is not partitioned", table->name),
				errhint("It has no option \"partitioned_by\"."));
	*named = partition_from_json(table, fcinfo->args[1]);
	named->directory = partition_respell_all(table, named->directory);
	if (named->count == 0 || kind == CHANGE_ADD_PARTITION)
		partition_require_all(table, named);
	return table;
}

/* NULL if it is the partition's own directory. */
static char *
location_argument(const Table *table, const char *directory, text *argument)
{
	Place place = place_find(text_to_cstring(argument), table->storage->server, PLACE_UNCHECKED);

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

SQL_FUNCTION(hive_add_partition);

Datum
hive_add_partition(PG_FUNCTION_ARGS)
{
	NamedPartition named;
	Table *table = table_argument(fcinfo, CHANGE_ADD_PARTITION, &named);
	char *location =
		PG_ARGISNULL(2) ? NULL : location_argument(table, named.directory, PG_GETARG_TEXT_PP(2));

	if (location != NULL || placement_find(table, named.directory) != NULL)
		table->placements = lock_placements(table);

	const Placement *placement = placement_find(table, named.directory);
	const char *elsewhere = placement ? placement->location : NULL;
	Finder present = find_partitions(table, named.directory);

	if (location != NULL && (elsewhere ? strcmp(elsewhere, location) != 0 : present.has_files))
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
				errmsg("%s already exists in another place",
					   storage_name(table->storage, "partition", named.directory)),
				errhint("Drop it first, with hive.drop_partition."));
	if (elsewhere != NULL || (location == NULL && present.found != NIL))
		PG_RETURN_BOOL(false);
	if (location != NULL || placement != NULL)
	{
		update_placements(table, respell_all(table, list_make1(named.directory)),
						  location ? list_make1(placement_make(named.directory, location)) : NIL);
		table->placements = lock_placements(table);
	}

	/* To show a hidden partition again takes no right to write. */
	if (location == NULL && find_partitions(table, named.directory).found == NIL)
	{
		Change *change = change_begin(table, CHANGE_ADD_PARTITION);

		change_add_partition(change, named.directory);
		change_finish(change);
	}
	PG_RETURN_BOOL(true);
}

static void
purge_elsewhere(const Table *table, const Placement *placement)
{
	Change *change = change_begin(elsewhere_table(table, placement), CHANGE_DROP_PARTITION);

	change_remove(change, "");
	change_finish(change);
}

static bool
is_at_or_below(HTAB *directories, const char *directory)
{
	while (*directory != '\0' && !path_set_has(directories, directory))
		directory = path_parent(directory);
	return *directory != '\0';
}

/* Drops what lies at or below the directories.  If they "are_partitions", nothing need be listed. */
static int
drop_below(Table *table, List *directories, bool are_partitions, bool purges)
{
	HTAB *named = path_set();
	bool removes = purges || table->is_managed;
	HTAB *forgotten = path_set();
	List *hidden = NIL;
	ListCell *cell;

	if (!removes || table->placements != NIL)
		table->placements = lock_placements(table);

	Change *change = removes ? change_begin(table, CHANGE_DROP_PARTITION) : NULL;
	List *dropped = NIL;

	foreach(cell, directories)
	{
		CHECK_FOR_INTERRUPTS();
		path_set_add(named, lfirst(cell));
		if (!are_partitions)
			dropped = list_concat(dropped, find_partitions(table, lfirst(cell)).found);
		else if (placement_find(table, lfirst(cell)) == NULL)
			dropped = lappend(dropped, lfirst(cell));
	}
	foreach(cell, table->placements)
	{
		const Placement *placement = lfirst(cell);

		if (!is_at_or_below(named, placement->directory))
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
partitions_remove(Oid oid, List *directories, bool purges)
{
	Table *table = catalog_table(oid, ShareUpdateExclusiveLock);

	safety_check_table(table, CHANGE_DROP_PARTITION);
	drop_below(table, directories, true, purges);
}

SQL_FUNCTION(hive_drop_partition);

Datum
hive_drop_partition(PG_FUNCTION_ARGS)
{
	NamedPartition named;
	Table *table = table_argument(fcinfo, CHANGE_DROP_PARTITION, &named);

	PG_RETURN_INT64(drop_below(table, list_make1(named.directory), false,
							   !PG_ARGISNULL(2) && PG_GETARG_BOOL(2)));
}
