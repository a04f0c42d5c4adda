/*
 * validate.c
 *		Checks a definition when it is made or altered.
 *
 * The validator sees one list of options and nothing else.  What needs the columns or the server is checked
 * by an event trigger, at the end of the same command.
 */
#include "table/validate.h"

#include "access/relation.h"
#include "access/reloptions.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/pg_attribute.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_event_trigger.h"
#include "catalog/pg_foreign_server.h"
#include "catalog/pg_foreign_table.h"
#include "catalog/pg_user_mapping.h"
#include "commands/event_trigger.h"
#include "commands/trigger.h"
#include "executor/spi.h"
#include "foreign/foreign.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "format/line_format.h"
#include "storage/server.h"
#include "table/bucket.h"
#include "table/placement.h"
#include "table/warehouse.h"

/*
 * The locations that were set in this transaction by roles that may not name local paths.  Whether
 * they are local depends on the table's server, which the validator is not told.
 */
static List *unproven;

static NO_RETURN void
refuse_local_path(void)
{
	ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("permission denied to name a local path"),
			errdetail("Only roles with privileges of \"pg_read_server_files\" may set the options "
					  "of a table that has a location."),
			errhint("Ask such a role to make the table and grant you SELECT on it."));
}

static Node *
all_locations(List *options)
{
	const char *location = options_find(options, "location");
	const char *placements = options_find(options, PLACEMENT_OPTION);

	return (Node *) makeString(
		psprintf("%s\n%s", location ? location : "", placements ? placements : ""));
}

static bool
trigger_will_fire(void)
{
	HeapTuple row = SearchSysCache1(EVENTTRIGGERNAME, CStringGetDatum("hive_check_definitions"));
	const char *setting = GetConfigOption("event_triggers", true, false);

	if (!HeapTupleIsValid(row))
		return false;

	char enabled = ((Form_pg_event_trigger) GETSTRUCT(row))->evtenabled;

	ReleaseSysCache(row);
	return enabled == TRIGGER_FIRES_ON_ORIGIN &&
		   SessionReplicationRole != SESSION_REPLICATION_ROLE_REPLICA &&
		   (setting == NULL || strcmp(setting, "on") == 0);
}

static void
forget_unproven(void *unused)
{
	unproven = NIL;
}

/* Any option changes what can be seen of the files, so every change needs the privilege. */
static void
check_locations(List *options, List *locations)
{
	bool may_be_local = false;
	ListCell *cell;

	foreach(cell, locations)
		may_be_local |= location_parse(lfirst(cell)).scheme <= SCHEME_FILE;
	if (!may_be_local || has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES))
		return;
	if (server_list_remote() == NIL || !trigger_will_fire())
		refuse_local_path();

	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	MemoryContextCallback *callback = palloc0(sizeof(MemoryContextCallback));

	callback->func = forget_unproven;
	MemoryContextRegisterResetCallback(TopTransactionContext, callback);
	unproven = lappend(unproven, all_locations(options));
	MemoryContextSwitchTo(caller);
}

static bool
has_local_path(const Table *table)
{
	bool is_local = !table->is_managed && path_is_local(table->path);
	ListCell *cell;

	foreach(cell, placements_locations(table->placements))
		is_local |= path_is_local((char *) lfirst(cell));
	return is_local;
}

void
validate_locations(const Table *table, List *options)
{
	if (unproven == NIL || !has_local_path(table) || !list_member(unproven, all_locations(options)))
		return;

	HeapTuple row = SearchSysCache1(FOREIGNTABLEREL, ObjectIdGetDatum(table_oid(table)));
	bool is_new = TransactionIdIsCurrentTransactionId(HeapTupleHeaderGetXmin(row->t_data));

	ReleaseSysCache(row);
	if (is_new)
		refuse_local_path();
}

SQL_FUNCTION(hive_validator);

Datum
hive_validator(PG_FUNCTION_ARGS)
{
	List *options = untransformRelOptions(PG_GETARG_DATUM(0));
	Oid catalog = PG_GETARG_OID(1);

	options_check_names(options, catalog);
	if (catalog == AttributeRelationId)
	{
		options_of_column(options);
		options_column_spelling(options, &(Spelling){0});
	}
	if (catalog == ForeignServerRelationId)
		server_check_options(options);
	if (catalog == UserMappingRelationId)
		server_check_mapping(options);
	if (catalog != ForeignTableRelationId)
		PG_RETURN_VOID();

	const char *id = options_find(options, WAREHOUSE_ID_OPTION);
	const char *location = options_of_table(options).location;
	bool names_path = location != NULL;

	if (id != NULL && (names_path || strlen(id) != WAREHOUSE_ID_LENGTH ||
					   id[strspn(id, "0123456789abcdef")] != '\0'))
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
				names_path
					? errmsg("a managed table cannot be given a location")
					: errmsg("invalid value for option \"" WAREHOUSE_ID_OPTION "\": \"%s\"", id),
				errhint("The option \"" WAREHOUSE_ID_OPTION
						"\" is set when a table is made without a location."));

	List *locations =
		placements_locations(placements_parse(NULL, options_find(options, PLACEMENT_OPTION)));

	check_locations(options, names_path ? lcons(pstrdup(location), locations) : locations);
	PG_RETURN_VOID();
}

/* What is too slow to check for every query. */
static void
check_table(const Table *table)
{
	line_format_check(&table->dialect, &table->schema);
	buckets_describe(table);
	placements_check(table);
	for (int i = 0; i < table->schema.count; i++)
	{
		const SchemaColumn *column = &table->schema.columns[i];
		ValueParser parser;

		value_parser_spelled(&parser, column->type, column->typmod, &column->spelling);
	}
}

static bool
has_tables_with_locations(Oid server)
{
	const char *query = psprintf(
		"SELECT FROM pg_foreign_table, pg_options_to_table(ftoptions) WHERE ftserver = '%u'"
		" AND option_name IN ('location', '" PLACEMENT_OPTION "')",
		server);

	if (SPI_execute(query, false, 1) != SPI_OK_SELECT)
		elog(ERROR, "could not list the tables of a server");
	return SPI_processed > 0;
}

static void
check_dumped(Oid oid)
{
	const ForeignServer *server = GetForeignServer(oid);

	if (server->options != NIL && server_is_ours(oid) &&
		OidIsValid(getExtensionOfObject(ForeignServerRelationId, oid)))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("server \"%s\" cannot have options", server->servername),
				errdetail("It belongs to an extension, so pg_dump would not keep them."),
				errhint("Make another with CREATE SERVER, and set hive_fdw.default_server to it."));
}

/* Its options decide what the locations of its tables mean, and who hears a user's name. */
static void
check_altered_server(Oid server)
{
	check_dumped(server);
	if (superuser() || !server_is_ours(server))
		return;
	if (server_describe(server)->scheme == SCHEME_FILE &&
		!has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES) &&
		has_tables_with_locations(server))
		refuse_local_path();
	if (server_has_trusted_mapping(server))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied to alter the server"),
				errdetail("Only a superuser may, while a user mapping has the option \"user\" or "
						  "\"spnego\"."));
}

SQL_FUNCTION(hive_check_definitions);

Datum
hive_check_definitions(PG_FUNCTION_ARGS)
{
	/* The function's search_path is pg_catalog. */
	static const char *const changed_tables =
		"SELECT DISTINCT objid FROM pg_event_trigger_ddl_commands()"
		" WHERE classid = 'pg_class'::regclass";

	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("not called as an event trigger"));

	Node *statement = ((EventTriggerData *) fcinfo->context)->parsetree;

	SPI_connect();
	if (IsA(statement, AlterForeignServerStmt))
		check_altered_server(
			get_foreign_server_oid(((AlterForeignServerStmt *) statement)->servername, false));
	if (SPI_execute(changed_tables, false, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not list the changed tables");
	for (uint64 i = 0; i < SPI_processed; i++)
	{
		bool is_null;
		Datum oid = SPI_getbinval(SPI_tuptable->vals[i], SPI_tuptable->tupdesc, 1, &is_null);

		if (!table_is_ours(DatumGetObjectId(oid)))
			continue;

		Relation relation = relation_open(DatumGetObjectId(oid), AccessShareLock);

		check_table(table_describe(relation));
		relation_close(relation, NoLock);
	}
	SPI_finish();
	PG_RETURN_VOID();
}
