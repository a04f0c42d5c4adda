/*
 * create.c
 *		CREATE TABLE and DROP TABLE.
 */
#include "hiveql/statement/statements.h"

#include "foreign/foreign.h"
#include "utils/builtins.h"

#include "commit/trash.h"
#include "hiveql/expression/expression.h"
#include "hiveql/session/names.h"

/* Table properties that LIKE copies, since they say how the files are read. */
static List *
reading_properties(List *properties)
{
	static const char *const prefixes[] = {"serialization.",	"skip.",	   "timestamp.formats",
										   "bucketing_version", "input.regex", HIVE_OPTION_PREFIX};
	List *kept = NIL;

	for (size_t i = 0; i < lengthof(prefixes); i++)
		kept =
			hive_properties_add(kept, prefixes[i], hive_properties_under(properties, prefixes[i]));
	return kept;
}

static HiveDefinition *
definition_like(const HqlTableName *name)
{
	HiveDefinition *definition = subject_shape(subject_named(name));

	definition->comment = definition->location = NULL;
	definition->is_declared_managed = false;
	definition->properties = hive_property_set(reading_properties(definition->properties),
											   HIVE_OPTION_PREFIX "updatable", NULL);
	return definition;
}

static HiveDefinition *
definition_of_statement(Run *run, const HqlStatement *statement, const QueryResult *query)
{
	HiveDefinition *definition = statement->like.name.text ? definition_like(&statement->like)
														   : palloc0(sizeof(HiveDefinition));
	HqlFileFormat usual = {.offset = statement->offset};

	if (statement->like.name.text == NULL)
	{
		const char *format = session_setting("hive.default.fileformat");

		definition->columns =
			query ? subject_columns_of_query(query) : subject_new_columns(statement->columns);
		definition->keys = subject_new_columns(statement->partitioned_by);
		subject_set_buckets(definition, statement->buckets);
		definition->skew = subject_skew(run, statement);
		usual.name.text = pg_strcasecmp(format, "textfile") == 0 ? NULL : format;
	}
	subject_set_format(definition, statement->row_format,
					   statement->file_format ? statement->file_format : &usual);
	definition->comment = run_text(&statement->comment);
	alter_properties(definition, statement);
	subject_check_format(definition, statement->offset);
	if (definition->columns == NIL)
		session_error(statement->table.offset, ERRCODE_INVALID_TABLE_DEFINITION,
					  "a table needs a list of columns, LIKE or AS SELECT");
	subject_check_names(list_concat_copy(definition->columns, definition->keys),
						statement->table.offset);
	return definition;
}

/* Returns the path of a table that is not to be managed by hive_fdw, or NULL. */
static const char *
choose_place(HiveDefinition *definition, const HqlStatement *statement, Storage *storage,
			 const char *schema, const char *name)
{
	const char *said = options_find(definition->properties, "EXTERNAL");
	bool is_external = statement->external || (said != NULL && pg_strcasecmp(said, "TRUE") == 0);
	const char *usual = location_in_warehouse(storage, schema, name, false);
	const char *path = NULL;

	if (statement->location.text != NULL)
		path = location_path(storage, &statement->location);
	else if (!statement->temporary)
		path = location_in_database(storage, schema, name, is_external);

	/*
	 * SHOW CREATE TABLE gives a managed table's own place.  But an external table of this name may have
	 * left its directory, which hive_fdw will not take for its own.
	 */
	if (path != NULL && !is_external && strcmp(path, usual) == 0 &&
		!location_is_left_over(storage, path))
		path = NULL;

	bool owns_files = path != NULL && !is_external &&
					  (statement->location.text == NULL || strcmp(path, usual) == 0);

	definition->location = path ? storage_spell(storage, path) : NULL;
	definition->is_declared_managed = path != NULL && !is_external;
	if (owns_files || is_external)
		definition->properties =
			hive_property_set(definition->properties, "EXTERNAL", owns_files ? "FALSE" : NULL);
	return path;
}

static void
fill(Run *run, const HiveDefinition *definition, const char *table, const QueryResult *query)
{
	List *columns;
	char *from = run_from(run, query, &columns);
	List *values = NIL;
	ListCell *cell;

	foreach(cell, columns)
	{
		Expression *value = lfirst(cell);

		values = lappend(values, hive_definition_has_only_strings(definition)
									 ? insert_csv_field(expression_as(value, HIVE_STRING)->sql)
									 : pstrdup(value->sql));
	}
	insert_rows(run, table, values, from, false, "NULL");
}

static void
check_form(const HqlStatement *statement)
{
	const char *refused = NULL;

	if (statement->query != NULL)
		refused = statement->external					? "be EXTERNAL"
				  : statement->columns.count > 0		? "have a list of columns"
				  : statement->partitioned_by.count > 0 ? "be partitioned"
														: NULL;
	if (refused != NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("a table that is made AS SELECT cannot %s", refused),
				errhint("Make the table first, and then INSERT."),
				session_errposition(statement->table.offset));
}

void
statement_create_table(Run *run, const HqlStatement *statement)
{
	const char *schema;
	const char *name = subject_new_name(&statement->table, &schema);
	Oid existing = statement->temporary ? session_find_temporary_table(schema, name)
										: session_find_lasting_table(schema, name);
	ListCell *cell;

	check_form(statement);
	if (OidIsValid(existing) && statement->if_not_exists)
		return;
	if (OidIsValid(existing))
		session_error(statement->table.offset, ERRCODE_DUPLICATE_TABLE,
					  "table \"%s.%s\" already exists", session_database_of(schema), name);

	QueryResult query =
		statement->query ? query_translate(statement->query, QUERY_TO_RUN) : (QueryResult){0};
	HiveDefinition *definition = definition_of_statement(run, statement, query.sql ? &query : NULL);
	Oid server = storage_find_server(NULL);
	Storage *storage = storage_for_server(server);
	const char *path = choose_place(definition, statement, storage, schema, name);
	const char *own_schema = statement->temporary ? "pg_temp" : schema;
	const char *own_name =
		statement->temporary && run_acts(run) ? session_name_temporary_table(schema, name) : name;

	foreach(cell, hive_definition_sql(definition, own_schema, own_name,
									  GetForeignServer(server)->servername, NIL))
		run_sql(run, "%s", (char *) lfirst(cell));
	if (path != NULL)
		location_prepare(run, storage, path);
	if (query.sql != NULL)
	{
		fill(run, definition, quote_qualified_identifier(own_schema, own_name), &query);
		run->heading = run_heading(&query);
	}
	if (!statement->temporary)
		views_mend(run, name);
}

void
drop_prepare(Run *run, const Subject *subject)
{
	views_cut_loose(run, subject);
	if (subject_owns_files(subject))
		run_sql(run, "TRUNCATE %s", subject->sql);
	else if (subject->definition->is_declared_managed && run->mode != RUN_DRY)
		ereport(NOTICE,
				errmsg("the files of \"%s\" are kept, since it has a LOCATION", subject->name));
}

void
drop_subject(Run *run, const Subject *subject)
{
	subject_own(run, subject);
	drop_prepare(run, subject);
	if (subject->is_temporary && run_acts(run))
		session_forget_temporary_table(subject->oid);
	run_sql(run, "DROP %s %s", subject_keyword(subject), subject->sql);
}

void
drop_purging(Run *run, const Subject *subject, const HqlStatement *statement,
			 void (*drop)(Run *, const Subject *, const HqlStatement *))
{
	if (statement->purge && run_acts(run))
		trash_bypass(subject->oid);
	PG_TRY();
	{
		drop(run, subject, statement);
	}
	PG_FINALLY();
	{
		trash_bypass(InvalidOid);
	}
	PG_END_TRY();
}

static void
drop_whole(Run *run, const Subject *subject, const HqlStatement *statement)
{
	drop_subject(run, subject);
}

void
statement_drop(Run *run, const HqlStatement *statement)
{
	const HqlTableName *name = &statement->table;

	if (!OidIsValid(session_find_table(name->database.text, name->name.text)) &&
		(statement->if_exists || session_setting_is_on("hive.exec.drop.ignorenonexistent")))
		return;

	Subject *subject = subject_named(name);

	if (statement->if_exists &&
		(subject->kind == RELKIND_VIEW) != (statement->kind == HQL_DROP_VIEW))
		return;
	subject_require_view(subject, statement->kind == HQL_DROP_VIEW);
	drop_purging(run, subject, statement, drop_whole);
}
