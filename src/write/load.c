/*
 * load.c
 *		hive.load: adds files to a table as they are.
 */
#include "write/load.h"

#include "catalog/pg_authid.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "commit/catalog.h"
#include "commit/change.h"
#include "commit/place.h"
#include "format/reader.h"
#include "storage/path.h"
#include "table/listing.h"
#include "table/partition.h"

typedef struct Source
{
	const char *path;
	const char *place; /* see Listing */
	StorageVersion version;
} Source;

typedef struct Load
{
	Listing listing;
	Table origin; /* the source, as a table without keys */
	const Table *table;
	const char *root; /* the table's directory, resolved */
	NamedPartition named;
	bool move;
	MemoryContext memory;
	List *sources;
} Load;

static char *
source_name(const Load *load, const Source *source)
{
	return storage_name(load->origin.storage, "file", source->place);
}

static void
note_source(Listing *listing, const char *path, const StorageVersion *version, double weight)
{
	Load *load = (Load *) listing;
	MemoryContext caller = MemoryContextSwitchTo(load->memory);
	Source *source = palloc(sizeof(Source));

	*source = (Source){pstrdup(path), pstrdup(listing->place), *version};
	load->sources = lappend(load->sources, source);
	MemoryContextSwitchTo(caller);
}

static void
find_sources(Load *load)
{
	Storage *storage = load->origin.storage;
	const char *path = load->origin.path;

	load->listing = (Listing){.table = &load->origin, .found = note_source, .may_be_missing = true};
	listing_run(&load->listing);
	if (load->sources == NIL ||
		listing_is_hidden(path_name(((Source *) linitial(load->sources))->place)))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FILE),
				errmsg("%s names no data file", storage_name(storage, "path", path)),
				errhint("Paths are those of the database server. A name that starts with \"_\" or "
						"\".\" is hidden."));
}

/* Is it data, if it lies at this path below the table's directory? */
static bool
is_in_table(const Table *table, const char *below)
{
	ListCell *cell;

	if (below == NULL)
		return false;
	foreach(cell, path_split(below))
		if (listing_hides_directory(table, foreach_current_index(cell), lfirst(cell)))
			return false;
	return true;
}

static void
check_place(const Load *load, const Source *source)
{
	const char *directory = storage_resolve(load->origin.storage, path_parent(source->place));

	if (is_in_table(load->table, path_below(load->root, directory)))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("%s is in table \"%s\" already", source_name(load, source), load->table->name),
			errhint("A file that is copied into the table's directory needs no loading."));
	if (load->move && strstr(psprintf("%s/", directory), "/" PATH_CONTROL "/") != NULL)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("cannot move %s, which is staged or in the trash", source_name(load, source)),
			errhint("Use hive.restore, or load it without \"move\"."));
}

/* The keys that the call leaves out come from the directories just above the file. */
static char *
choose_directory(const Load *load, const Source *source)
{
	const Table *table = load->table;
	size_t root_length = load->listing.root_length;
	int wildcards = list_length(path_split(load->origin.path + root_length));
	int missing = table->key_count - load->named.count;
	List *above = path_split(path_parent(source->place));
	char *directory = load->named.directory;

	for (int key = load->named.count; key < table->key_count; key++)
	{
		int level = list_length(above) - (table->key_count - key);
		const char *name = level >= 0 ? list_nth(above, level) : "";
		const char *respelt = partition_respell(table, key, name);

		if (respelt == NULL)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("the partition has no value for key \"%s\"", table_key_name(table, key)),
					errdetail("Nor does %s lie in a directory that gives a valid one.",
							  source_name(load, source)),
					errhint("Give a value for every key."));
		directory = path_join(directory, respelt);
	}
	if (list_length(path_split(source->place + root_length)) > wildcards + missing + 1)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s lies in a subdirectory of the source", source_name(load, source)),
				errhint("To load it without its directory, use a glob such as \"/incoming/*/*\"."));
	return directory;
}

/* One such file would stop every query on the table, and its first row is cheap to look at. */
static void
check_fit(const Table *table, Reader *reader, const Source *source, Column *column)
{
	Arena arena = {.memory = CurrentMemoryContext};

	reader_open(reader, source->path, &source->version, 0);
	if (table->dialect.on_error == ON_ERROR_STOP && reader_next(reader) > 0)
		for (int index = 0; index < table->schema.count; index++)
			reader_column(reader, index, selection_first(1), CAUTION_NONE, column, &arena);
	reader_close(reader);
}

static void
take_sources(const Load *load, Change *change)
{
	const Table *table = load->table;
	Reader *reader = reader_create(load->origin.storage, &table->dialect, &table->schema, true);
	Column *column = column_create();
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw source", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	int64 bytes = 0;
	ListCell *cell;

	foreach(cell, load->sources)
		bytes += ((Source *) lfirst(cell))->version.size;
	job_expect(change_staging(change)->job, list_length(load->sources), bytes);
	foreach(cell, load->sources)
	{
		const Source *source = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		check_place(load, source);

		const char *directory = choose_directory(load, source);

		check_fit(table, reader, source, column);
		change_take_file(change, directory, path_name(source->place), load->origin.storage,
						 source->path, &source->version, load->move);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
}

static Place
find_place(const LoadRequest *request)
{
	Oid server = table_is_ours(request->table) ? storage_for_table(request->table)->server
											   : storage_find_server(NULL);
	Place place = place_find(request->location, server, PLACE_UNCHECKED);

	if (!request->is_sent && place_needs_role(place.storage, place.path) &&
		!has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied to name a local path"),
				errdetail("Only roles with privileges of \"pg_read_server_files\" may load files."),
				errhint("To send rows from the client, use psql's \\copy."));
	return place;
}

int
load_files(const LoadRequest *request)
{
	Place place = find_place(request);
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw load", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Table *table = catalog_table(request->table, RowExclusiveLock);
	Change *change =
		change_begin_as(table, request->overwrite ? CHANGE_OVERWRITE : CHANGE_APPEND, "load");
	Load load = {.origin = {.name = table->name, .storage = place.storage, .path = place.path},
				 .table = table,
				 .root = storage_resolve(table->storage, table->path),
				 .named = partition_from_json(table, request->partition),
				 .move = request->move,
				 .memory = memory};

	if (table->options.buckets.count > 0 && !request->allows_buckets)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot load files into table \"%s\", which has buckets", table->name),
				errdetail("Each row must be in the file that its hash names."),
				errhint("Put an external table over the files, and INSERT from it."));
	find_sources(&load);
	take_sources(&load, change);
	change_finish(change);
	MemoryContextSwitchTo(caller);

	int count = list_length(load.sources);

	MemoryContextDelete(memory);
	return count;
}

SQL_FUNCTION(hive_load);

Datum
hive_load(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_ARGISNULL(2) || PG_ARGISNULL(4))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("only the partition may be null"));
	PG_RETURN_INT64(load_files(&(LoadRequest){.table = PG_GETARG_OID(0),
											  .location = text_to_cstring(PG_GETARG_TEXT_PP(1)),
											  .overwrite = PG_GETARG_BOOL(2),
											  .partition = fcinfo->args[3],
											  .move = PG_GETARG_BOOL(4)}));
}
