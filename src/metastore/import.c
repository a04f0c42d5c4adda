/*
 * import.c
 *		IMPORT FOREIGN SCHEMA from a Hive metastore, and hive.refresh.
 *
 *		thrift.c, connection.c	the protocol
 *		catalog.c				what the metastore says
 *		origin.c				what was asked for
 *		mirror.c				the DDL
 */
#include "metastore/import.h"

#include "catalog/namespace.h"
#include "catalog/pg_foreign_table.h"
#include "catalog/pg_namespace.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "storage/lmgr.h"
#include "tcop/utility.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/tuplestore.h"

#include "metastore/mirror.h"
#include "metastore/origin.h"
#include "storage/server.h"
#include "rethrow.h"

typedef struct Import
{
	const Origin *origin;
	const char *schema;
	Metastore *metastore;
	ReturnSetInfo *report; /* NULL for IMPORT */
} Import;

static ImportForeignSchema_function import_directories;

static void
name_table(void *name)
{
	errcontext("importing table \"%s\" from the metastore", (const char *) name);
}

static void
report(const Import *import, const char *name, const char *change, const char *reason)
{
	if (import->report != NULL)
		tuplestore_putvalues(import->report->setResult, import->report->setDesc,
							 (Datum[]){CStringGetTextDatum(name), CStringGetTextDatum(change),
									   reason ? CStringGetTextDatum(reason) : 0},
							 (bool[]){false, false, reason == NULL});
	if (reason != NULL)
		ereport(WARNING, errmsg("table \"%s\" is %s: %s", name, change, reason),
				errhidecontext(true));
}

/* Is it about one table's definition, and not about a privilege, a store or this session? */
static bool
is_about_definition(int code)
{
	int category = ERRCODE_TO_CATEGORY(code);

	return code != ERRCODE_INSUFFICIENT_PRIVILEGE && code != ERRCODE_DUPLICATE_TABLE &&
		   code != ERRCODE_FDW_ERROR &&
		   (category == ERRCODE_DATA_EXCEPTION || category == ERRCODE_FEATURE_NOT_SUPPORTED ||
			category == ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION ||
			category == ERRCODE_PROGRAM_LIMIT_EXCEEDED || category == ERRCODE_FDW_ERROR);
}

typedef struct Creation
{
	const Mirror *mirror;
	MetastoreTable *source;
} Creation;

static void
create(void *creation)
{
	mirror_create(((Creation *) creation)->mirror, ((Creation *) creation)->source);
}

/* Returns NULL, or why the table can't be made. */
static const char *
try_to_create(const Mirror *mirror, MetastoreTable *source)
{
	ErrorData *error = rethrow_attempt(create, &(Creation){mirror, source});

	if (error != NULL && !is_about_definition(error->sqlerrcode))
		rethrow_error(error);
	return error ? error->message : NULL;
}

static void
add_table(const Import *import, const Mirror *mirror, MetastoreTable *source)
{
	const char *obstacle = source->obstacle;

	if (obstacle == NULL && strlen(mirror->name) >= NAMEDATALEN)
		obstacle = "its name is longer than PostgreSQL allows";
	if (obstacle == NULL && import->report != NULL &&
		OidIsValid(get_relname_relid(mirror->name, get_namespace_oid(mirror->schema, false))))
		obstacle = "the schema has another relation of that name";
	if (obstacle == NULL)
		obstacle = try_to_create(mirror, source);
	report(import, mirror->name, obstacle ? "skipped" : "added", obstacle);
}

/* One that can no longer be read is dropped, since its old definition might give a wrong answer. */
static void
follow_table(const Import *import, const Mirror *mirror, Oid table, MetastoreTable *source)
{
	const char *name = get_rel_name(table);

	if (source != NULL && source->is_unknown)
		ereport(ERROR, errcode(ERRCODE_FDW_ERROR), errmsg("%s", source->obstacle),
				errhint("Nothing was changed. See the metastore's log."));
	if (source == NULL || source->obstacle != NULL)
	{
		mirror_drop(table);
		report(import, name, "dropped", source ? source->obstacle : NULL);
	}
	else if (mirror_update(mirror, table, source))
		report(import, name, "altered", NULL);
}

/* Its "oid" is invalid if it is new here. */
static void
import_table(const Import *import, const ImportedTable *table)
{
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw import", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	ErrorContextCallback context = {error_context_stack, name_table, (void *) table->name};

	error_context_stack = &context;

	const Origin *origin = import->origin;
	Mirror mirror = {origin->server, import->schema, table->name, origin_options(origin, table)};
	MetastoreTable *source = metastore_table(import->metastore, origin->database, table->name);

	SPI_connect();
	if (OidIsValid(table->oid))
		follow_table(import, &mirror, table->oid, source);
	else if (source != NULL)
		add_table(import, &mirror, source);
	SPI_finish();
	error_context_stack = context.previous;
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
}

static void
import_new(const Import *import, const char *name)
{
	import_table(import, &(ImportedTable){.name = name,
										  .options = import->origin->options,
										  .except = import->origin->except});
}

/* Returns the names of the database's tables.  The connection goes with the memory context. */
static List *
begin_import(Import *import)
{
	/* This checks USAGE. */
	const Server *server = server_describe(storage_for_server(import->origin->server)->server);

	if (server->metastores == NIL)
		ereport(ERROR, errcode(ERRCODE_FDW_OPTION_NAME_NOT_FOUND),
				errmsg("server \"%s\" has no option \"metastore\"", server->name),
				errhint("Give it one, such as 'thrift://metastore:9083'."));
	import->metastore = metastore_connect(server);
	return metastore_table_names(import->metastore, import->origin->database);
}

/* It makes the tables itself, as the commands that it could return can't hold comments. */
static List *
import_schema(ImportForeignSchemaStmt *statement, Oid server)
{
	if (server_describe(server)->metastores == NIL || options_find(statement->options, "location"))
		return import_directories(statement, server);

	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw metastore", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Origin origin = origin_of_statement(statement, server);
	Import import = {.origin = &origin, .schema = statement->local_schema};
	HTAB *found = path_set();
	ListCell *cell;

	options_check_names(statement->options, ForeignTableRelationId);
	foreach(cell, begin_import(&import))
		if (IsImportableForeignTable(lfirst(cell), statement) && path_set_add(found, lfirst(cell)))
			import_new(&import, lfirst(cell));
	foreach(cell, origin.except == NULL ? statement->table_list : NIL)
		if (!path_set_has(found, lfirst_node(RangeVar, cell)->relname))
			report(&import, lfirst_node(RangeVar, cell)->relname, "skipped",
				   "the metastore has no such table");
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
	return NIL;
}

static void
refresh_origin(Import *import)
{
	List *names = begin_import(import);
	HTAB *present = path_set();
	ListCell *cell;

	foreach(cell, import->origin->tables)
	{
		path_set_add(present, ((ImportedTable *) lfirst(cell))->name);
		import_table(import, lfirst(cell));
	}
	foreach(cell, names)
		if (origin_wants(import->origin, lfirst(cell)) && path_set_add(present, lfirst(cell)))
			import_new(import, lfirst(cell));
}

SQL_FUNCTION(hive_refresh);

Datum
hive_refresh(PG_FUNCTION_ARGS)
{
	const char *name = NameStr(*PG_GETARG_NAME(0));
	Oid schema = LookupCreationNamespace(name);
	ListCell *cell;

	PreventCommandIfReadOnly("hive.refresh");
	InitMaterializedSRF(fcinfo, 0);

	/* One refresh of a schema at a time.  CREATE takes a weaker lock on it, and does not wait. */
	LockDatabaseObject(NamespaceRelationId, schema, 0, ShareUpdateExclusiveLock);

	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw metastore", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	List *origins = origins_in(schema);

	if (origins == NIL)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("schema \"%s\" has no table that was imported from a metastore", name),
				errhint("Run IMPORT FOREIGN SCHEMA."));
	foreach(cell, origins)
		refresh_origin(&(Import){.origin = lfirst(cell),
								 .schema = name,
								 .report = (ReturnSetInfo *) fcinfo->resultinfo});
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
	return (Datum) 0;
}

void
metastore_add_callbacks(FdwRoutine *routine)
{
	import_directories = routine->ImportForeignSchema;
	routine->ImportForeignSchema = import_schema;
}
