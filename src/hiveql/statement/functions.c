/*
 * functions.c
 *		Macros, and the names that CREATE FUNCTION binds to PostgreSQL's functions.
 */
#include "hiveql/statement/statements.h"

#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "commands/comment.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/varlena.h"

#include "hiveql/expression/function.h"
#include "hiveql/session/names.h"
#include "hiveql/session/state.h"

char *
function_hint(const char *name)
{
	return psprintf("Write a UDF in SQL, as in CREATE FUNCTION %s(s text) RETURNS text IMMUTABLE "
					"PARALLEL SAFE RETURN upper(s); HiveQL can then call it by that name.",
					quote_identifier(name));
}

static FuncCandidateList
candidates(List *name)
{
	return FuncnameGetCandidates(name, -1, NIL, false, false, false, true);
}

static bool
is_builtin(const char *name)
{
	ListCell *cell;

	foreach(cell, function_names())
		if (strcmp(lfirst(cell), name) == 0)
			return true;
	return false;
}

/* The name to keep, which means the same under any search_path. */
static const char *
bound_name(const HqlStatement *statement)
{
	const HqlString *given = &statement->class_name;
	List *parts = NIL;
	bool is_name = SplitIdentifierString(pstrdup(run_text(given)), '.', &parts) && parts != NIL;
	FuncCandidateList found = NULL;

	if (is_name && list_length(parts) == 1 && is_builtin(linitial(parts)))
		return quote_identifier(linitial(parts));
	if (is_name && list_length(parts) == 1)
		found = candidates(
			list_make2(makeString(pstrdup(session_schema_of(NULL))), makeString(linitial(parts))));
	if (is_name && found == NULL && list_length(parts) <= 2)
		found = candidates(textToQualifiedNameList(cstring_to_text(given->text)));
	while (found != NULL &&
		   found->oid == session_find_binding(get_namespace_name(get_func_namespace(found->oid)),
											  llast(parts)))
		found = found->next;
	if (found != NULL && statement->paths.count == 0)
		return quote_qualified_identifier(
			get_namespace_name_or_temp(get_func_namespace(found->oid)), llast(parts));

	const char *last = strrchr(given->text, '.');

	if (statement->paths.count > 0 || list_length(parts) > 2 ||
		(last != NULL && isupper((uint8) last[1])))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the Java class %s cannot be used, since no Java runs here", given->text),
				errhint("%s", function_hint(statement->table.name.text)),
				session_errposition(given->offset));
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
			errmsg("PostgreSQL has no function \"%s\"", given->text),
			errhint("%s", function_hint(is_name ? llast(parts) : statement->table.name.text)),
			session_errposition(given->offset));
}

static char *
binding_sql(const char *schema, const char *name)
{
	return psprintf("FUNCTION %s(hiveql." BINDING_TYPE ")",
					quote_qualified_identifier(schema, name));
}

static void
refuse_database(const HqlTableName *name)
{
	if (name->database.text != NULL)
		session_error(name->offset, ERRCODE_SYNTAX_ERROR, "a temporary function is in no database");
}

void
statement_create_function(Run *run, const HqlStatement *statement)
{
	const char *target = bound_name(statement);
	const char *name = statement->table.name.text;

	if (statement->temporary)
	{
		refuse_database(&statement->table);
		if (run_acts(run))
		{
			state_set(STATE_MACRO, name, NULL);
			state_set(STATE_FUNCTION, name, target);
		}
		return;
	}

	const char *schema = database_schema(&statement->table.database);

	session_check_name(name, statement->table.name.offset);
	if (OidIsValid(session_find_binding(schema, name)))
		session_error(statement->table.offset, ERRCODE_DUPLICATE_FUNCTION,
					  "function \"%s.%s\" already exists", session_database_of(schema), name);
	run_sql(run, "CREATE %s RETURNS void LANGUAGE sql IMMUTABLE PARALLEL SAFE AS ''",
			binding_sql(schema, name));
	run_sql(run, "COMMENT ON %s IS %s", binding_sql(schema, name), run_literal(target));
}

static void
report_missing(const HqlStatement *statement, const char *what, const HqlName *name)
{
	if (!statement->if_exists && !session_setting_is_on("hive.exec.drop.ignorenonexistent"))
		session_error(name->offset, ERRCODE_UNDEFINED_FUNCTION, "%s \"%s\" does not exist", what,
					  name->text);
}

void
statement_drop_function(Run *run, const HqlStatement *statement)
{
	const HqlName *name = &statement->table.name;
	const char *schema = session_schema_of(statement->table.database.text);

	if (statement->temporary && state_get(STATE_FUNCTION, name->text) != NULL)
	{
		refuse_database(&statement->table);
		if (run_acts(run))
			state_set(STATE_FUNCTION, name->text, NULL);
	}
	else if (!statement->temporary && OidIsValid(session_find_binding(schema, name->text)))
		run_sql(run, "DROP %s", binding_sql(schema, name->text));
	else if (statement->table.database.text == NULL && is_builtin(name->text))
		session_error(name->offset, ERRCODE_FEATURE_NOT_SUPPORTED,
					  "the built-in function \"%s\" cannot be dropped", name->text);
	else
		report_missing(statement, "function", name);
}

void
statement_create_macro(Run *run, const HqlStatement *statement)
{
	subject_check_names(subject_new_columns(statement->columns), statement->name.offset);
	function_check_macro(statement);
	state_set(STATE_FUNCTION, statement->name.text, NULL);
	state_set(STATE_MACRO, statement->name.text, run->text);
}

void
statement_drop_macro(Run *run, const HqlStatement *statement)
{
	if (session_macro(statement->name.text) == NULL)
		report_missing(statement, "macro", &statement->name);
	state_set(STATE_MACRO, statement->name.text, NULL);
}

void
statement_show_functions(Run *run, const HqlStatement *statement)
{
	List *names = list_copy(function_names());
	Oid type = GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum(BINDING_TYPE),
							   ObjectIdGetDatum(get_namespace_oid("hiveql", false)));
	ListCell *cell;

	foreach(cell, list_concat(state_list(STATE_MACRO), state_list(STATE_FUNCTION)))
		names = lappend(names, lfirst_node(DefElem, cell)->defname);
	foreach(cell, statement_dependents(TypeRelationId, type, ProcedureRelationId))
		names = lappend(
			names,
			psprintf("%s.%s",
					 session_database_of(get_namespace_name(get_func_namespace(lfirst_oid(cell)))),
					 get_func_name(lfirst_oid(cell))));
	show_names(run, names, &statement->pattern);
}

void
statement_describe_function(Run *run, const HqlStatement *statement)
{
	const char *name = run_text(&statement->key);
	const char *dot = strchr(name, '.');
	const char *database = dot ? pnstrdup(name, dot - name) : NULL;
	const char *own = dot ? dot + 1 : name;
	bool is_hives = dot == NULL && is_builtin(name);
	List *bound = session_function(database, own);
	List *sought = list_make1(makeString(pstrdup(own)));
	const char *comment = dot == NULL ? function_summary(name) : NULL;

	if (bound == NIL && !is_hives)
		bound = session_lasting_function(database, own);
	if (is_hives || dot != NULL)
		sought =
			lcons(makeString(pstrdup(is_hives ? "hiveql" : session_schema_of(database))), sought);

	FuncCandidateList found = candidates(sought);

	for (FuncCandidateList each = found; each != NULL && comment == NULL; each = each->next)
		comment = GetComment(each->oid, ProcedureRelationId, 0);
	if (session_macro(name) != NULL)
		show_lines(run, session_macro(name));
	else if (bound != NIL)
		run_print(run, "%s - stands for %s", name, NameListToString(bound));
	else if (comment != NULL)
		run_print(run, "%s - %s", name, comment);
	else if (found != NULL || is_hives)
		run_print(run, "There is no documentation for function '%s'", name);
	else
		run_print(run, "Function '%s' does not exist.", name);
	if (statement->extended && found != NULL && bound == NIL && session_macro(name) == NULL)
		run_print(run, "It takes %s.", function_overloads_text(sought));
}
