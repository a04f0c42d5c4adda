/*
 * dispatch.c
 *		From a statement's text to the function that runs it; and EXPLAIN, which is a dry run of it.
 */
#include "hiveql/statement/statements.h"

#include "utils/snapmgr.h"

#include "hiveql/session/source.h"
#include "rethrow.h"

typedef enum Nature
{
	IN_SQL,		/* it asks run_acts before any other change */
	IN_SESSION, /* it has no SQL */
	SHOWS,		/* it only prints */
} Nature;

static Statement statement_explain;

static void
do_nothing(Run *run, const HqlStatement *statement)
{
}

static const struct
{
	Statement *run;
	Nature nature;
	const char *heading;
} statements[] = {
	[HQL_EMPTY] = {do_nothing, IN_SQL, NULL},
	[HQL_QUERY] = {statement_query, IN_SQL, NULL},
	[HQL_INSERT] = {statement_insert, IN_SQL, NULL},
	[HQL_LOAD] = {statement_load, IN_SQL, NULL},
	[HQL_EXPLAIN] = {statement_explain, SHOWS, "Explain"},
	[HQL_CREATE_DATABASE] = {statement_create_database, IN_SQL, NULL},
	[HQL_DROP_DATABASE] = {statement_drop_database, IN_SQL, NULL},
	[HQL_ALTER_DATABASE] = {statement_alter_database, IN_SQL, NULL},
	[HQL_USE] = {statement_use, IN_SESSION, NULL},
	[HQL_CREATE_TABLE] = {statement_create_table, IN_SQL, NULL},
	[HQL_DROP_TABLE] = {statement_drop, IN_SQL, NULL},
	[HQL_TRUNCATE] = {statement_truncate, IN_SQL, NULL},
	[HQL_ALTER_TABLE] = {statement_alter_table, IN_SQL, NULL},
	[HQL_REPAIR] = {statement_repair, IN_SQL, NULL},
	[HQL_ANALYZE] = {statement_analyze, IN_SQL, NULL},
	[HQL_CREATE_VIEW] = {statement_create_view, IN_SQL, NULL},
	[HQL_DROP_VIEW] = {statement_drop, IN_SQL, NULL},
	[HQL_ALTER_VIEW] = {statement_alter_view, IN_SQL, NULL},
	[HQL_CREATE_FUNCTION] = {statement_create_function, IN_SQL, NULL},
	[HQL_DROP_FUNCTION] = {statement_drop_function, IN_SQL, NULL},
	[HQL_RELOAD_FUNCTIONS] = {do_nothing, IN_SQL, NULL},
	[HQL_CREATE_MACRO] = {statement_create_macro, IN_SESSION, NULL},
	[HQL_DROP_MACRO] = {statement_drop_macro, IN_SESSION, NULL},
	[HQL_SHOW_DATABASES] = {statement_show_databases, SHOWS, "database_name"},
	[HQL_SHOW_TABLES] = {statement_show_tables, SHOWS, "tab_name"},
	[HQL_SHOW_VIEWS] = {statement_show_tables, SHOWS, "tab_name"},
	[HQL_SHOW_TABLE_EXTENDED] = {statement_show_table_extended, SHOWS, "tab_name"},
	[HQL_SHOW_COLUMNS] = {statement_show_columns, SHOWS, "field"},
	[HQL_SHOW_PARTITIONS] = {statement_show_partitions, SHOWS, "partition"},
	[HQL_SHOW_FUNCTIONS] = {statement_show_functions, SHOWS, "tab_name"},
	[HQL_SHOW_CREATE_TABLE] = {statement_show_create_table, SHOWS, "createtab_stmt"},
	[HQL_SHOW_CREATE_DATABASE] = {statement_show_create_database, SHOWS, "createdb_stmt"},
	[HQL_SHOW_PROPERTIES] = {statement_show_properties, SHOWS, "prpt_name\tprpt_value"},
	[HQL_SHOW_CONF] = {statement_show_conf, SHOWS, "default\ttype\tdesc"},
	[HQL_DESCRIBE_DATABASE] = {statement_describe_database, SHOWS,
							   "db_name\tcomment\tlocation\towner_name\towner_type\tparameters"},
	[HQL_DESCRIBE_FUNCTION] = {statement_describe_function, SHOWS, "tab_name"},
	[HQL_DESCRIBE_TABLE] = {statement_describe_table, SHOWS, "col_name\tdata_type\tcomment"},
	[HQL_SET] = {statement_set, IN_SESSION, NULL},
	[HQL_RESET] = {statement_reset, IN_SESSION, NULL},
	[HQL_ADD_RESOURCE] = {statement_add_resource, IN_SESSION, NULL},
	[HQL_DELETE_RESOURCE] = {statement_delete_resource, IN_SESSION, NULL},
	[HQL_LIST_RESOURCES] = {statement_list_resources, SHOWS, NULL},
	[HQL_SOURCE] = {statement_source, IN_SESSION, NULL},
	[HQL_DFS] = {statement_dfs, IN_SESSION, NULL},
	[HQL_SHELL] = {statement_client_command, IN_SESSION, NULL},
	[HQL_QUIT] = {statement_client_command, IN_SESSION, NULL},
};

static bool
gives_rows(const HqlStatement *statement)
{
	return statement->kind == HQL_QUERY || statements[statement->kind].nature == SHOWS ||
		   (statement->kind == HQL_SET && statement->value.text == NULL);
}

static void
statement_run(Run *run, const HqlStatement *statement)
{
	Nature nature = statements[statement->kind].nature;

	if (run->mode == RUN_QUERY && !gives_rows(statement))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("this statement gives no rows"), errhint("Run it with CALL hive.exec(...)."),
				session_errposition(statement->offset));
	if (run->mode == RUN_DRY && nature == SHOWS)
		run_sql(run, "SELECT line FROM hive.query(%s) AS output (line pg_catalog.text)",
				run_literal(run->text));
	else if (nature != IN_SESSION || run_acts(run))
	{
		run->heading = statements[statement->kind].heading;
		statements[statement->kind].run(run, statement);
	}
	if (run->mode != RUN_DRY)
		run_flush(run);
}

char *
statement_translation(const Run *run)
{
	char *sql = texts_join(run->sql, ";\n");
	StringInfo commented = makeStringInfo();

	if (!run->is_partial)
		return sql;
	for (const char *line = sql; *line != '\0'; line += *line != '\0')
	{
		int length = (int) strcspn(line, "\r\n");

		appendStringInfo(commented, "-- %.*s\n", length, line);
		line += length;
	}
	return psprintf("%sCALL hive.exec(%s)", commented->data, run_literal(run->text));
}

static bool
is_blank(const char *text)
{
	return text[strspn(text, "; \t\r\n")] == '\0';
}

/* A position in generated SQL would mean nothing to the user. */
static NO_RETURN void
throw_in_script(const Source *source, size_t end)
{
	ErrorData *error = CopyErrorData();

	FlushErrorState();
	error->cursorpos = 0;
	if (error->internalquery == NULL || strcmp(error->internalquery, source->script) != 0)
	{
		bool is_alone =
			strspn(source->script, " \t\r\n") >= source->start && is_blank(source->script + end);

		error->internalquery = is_alone ? NULL : pstrdup(source->script);
		error->internalpos = is_alone ? 0 : source_position(source, 0);
	}
	rethrow_error(error);
}

void
statement_run_text(Run *run, const char *script, size_t start, size_t end)
{
	MemoryContext caller = CurrentMemoryContext;
	Source source;

	check_stack_depth();
	source_enter(&source, script, start);
	PG_TRY();
	{
		PushActiveSnapshot(ActiveSnapshotSet() ? GetActiveSnapshot() : GetTransactionSnapshot());
		source_substitute(&source, end - start);
		run->text = source.text;
		statement_run(run, source_parse(source.text));
		PopActiveSnapshot();
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(caller);
		source_leave(&source);
		throw_in_script(&source, end);
	}
	PG_END_TRY();
	source_leave(&source);
}

static void
statement_explain(Run *run, const HqlStatement *statement)
{
	Run dry = {
		.mode = RUN_DRY,
		.text = pnstrdup(run->text + statement->definition.offset, statement->definition.length)};
	const char *options = "";
	ListCell *cell;

	for (int i = 0; i < statement->words.count; i++)
	{
		const HqlName *word = statement->words.items[i];

		if (strcmp(word->text, "dependency") == 0 || strcmp(word->text, "authorization") == 0)
			session_error(word->offset, ERRCODE_FEATURE_NOT_SUPPORTED,
						  "EXPLAIN %s is not supported", word->written);
		options = psprintf("%s%s", options,
						   strcmp(word->text, "extended") == 0	  ? ", VERBOSE"
						   : strcmp(word->text, "analyze") == 0	  ? ", ANALYZE"
						   : strcmp(word->text, "formatted") == 0 ? ", FORMAT json"
																  : "");
	}

	/* Spans are of the whole text. */
	const char *explained = dry.text;

	dry.text = statements[statement->explained->kind].nature == SHOWS ? explained : run->text;
	statement_run(&dry, statement->explained);
	dry.text = explained;
	foreach(cell, dry.queries)
		run_print_rows(run, psprintf("EXPLAIN (COSTS%s) %s", options, (char *) lfirst(cell)));
	if (dry.queries == NIL)
		run_print(run, "%s", statement_translation(&dry));
}
