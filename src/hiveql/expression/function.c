/*
 * function.c
 *		Finds what a function's name stands for.
 */
#include "hiveql/expression/internal.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/namespace.h"
#include "nodes/value.h"
#include "utils/varlena.h"

#include "texts.h"

static const FunctionRule *const tables[] = {
	operator_rules, conditional_rules, collection_rules,
	scalar_rules,	aggregate_rules,   table_function_rules,
};

static const FunctionRule *
find_rule(const char *name)
{
	for (size_t i = 0; i < lengthof(tables); i++)
		for (const FunctionRule *rule = tables[i]; rule->name != NULL; rule++)
			if (*rule->name == *name && strcmp(rule->name, name) == 0)
				return rule;
	return NULL;
}

static List *
qualified(const char *schema, const char *name)
{
	List *names = list_make1(makeString(pstrdup(name)));

	return schema ? lcons(makeString(pstrdup(schema)), names) : names;
}

#define builtin_name(name) qualified("hiveql", name)

static bool
is_builtin(const char *name, FunctionKind *kind)
{
	const FunctionRule *rule = find_rule(name);

	if (rule != NULL)
		*kind = rule->kind;
	return rule != NULL || function_is_in_catalog(builtin_name(name), kind);
}

/* What CREATE FUNCTION bound the name to, or else the name itself. */
static List *
meant_name(const char *schema, const char *name)
{
	List *bound = session_function(schema, name);
	FunctionKind kind;

	if (bound == NIL && schema == NULL && !is_builtin(name, &kind))
		bound = session_lasting_function(NULL, name);
	return bound ? bound : qualified(schema ? session_schema_of(schema) : NULL, name);
}

FunctionKind
function_kind(const char *schema, const char *name)
{
	FunctionKind kind = FUNCTION_SCALAR;

	if (schema == NULL && session_macro(name) != NULL)
		return kind;

	List *meant = meant_name(schema, name);

	if (list_length(meant) > 1 || !is_builtin(strVal(linitial(meant)), &kind))
		function_is_in_catalog(meant, &kind);
	return kind;
}

static void
check_clauses(const FunctionCall *call, FunctionKind kind)
{
	if (call->distinct && kind != FUNCTION_AGGREGATE)
		session_error(call->location, ERRCODE_WRONG_OBJECT_TYPE,
					  "DISTINCT needs an aggregate function, and %s is not one", call->name);
	if (call->over != NULL && kind != FUNCTION_AGGREGATE && kind != FUNCTION_WINDOW)
		session_error(call->location, ERRCODE_WRONG_OBJECT_TYPE,
					  "OVER needs an aggregate or a window function, and %s is not one",
					  call->name);
	if (call->over == NULL && kind == FUNCTION_WINDOW)
		session_error(call->location, ERRCODE_WRONG_OBJECT_TYPE,
					  "window function %s needs an OVER clause", call->name);
}

static void
check_count(const FunctionCall *call, const FunctionRule *rule)
{
	int count = list_length(call->args);
	int bound = count < rule->least_args ? rule->least_args : rule->most_args;

	if (count < rule->least_args || count > rule->most_args)
		session_error(call->location, ERRCODE_UNDEFINED_FUNCTION,
					  "function %s takes %s%d argument%s, not %d", call->name,
					  rule->least_args == rule->most_args ? ""
					  : count < bound					  ? "at least "
														  : "at most ",
					  bound, bound == 1 ? "" : "s", count);
}

/* NULL if it has no rule, or the rule leaves the call to the overloads. */
static Expression *
apply_rule(const FunctionCall *call)
{
	const FunctionRule *rule = find_rule(call->name);
	FunctionCall ruled = *call;

	if (rule == NULL)
		return NULL;
	check_count(call, rule);
	ruled.variant = rule->variant;
	return rule->translate(&ruled);
}

/* One of Hive's functions whose name is near, or NULL. */
static const char *
similar_name(const char *name)
{
	int length = (int) strlen(name);
	int least = Min(length / 3, 2) + 1;
	const char *nearest = NULL;
	ListCell *cell;

	foreach(cell, function_names())
	{
		const char *other = lfirst(cell);
		int distance = varstr_levenshtein_less_equal(name, length, other, (int) strlen(other), 1, 1,
													 1, least, true);

		if (distance < least)
		{
			least = distance;
			nearest = other;
		}
	}
	return nearest;
}

static NO_RETURN void
refuse_name(const FunctionCall *call, List *name)
{
	const char *similar = strlen(call->name) < NAMEDATALEN ? similar_name(call->name) : NULL;

	ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
			errmsg("function %s does not exist", NameListToString(name)),
			similar ? errhint("Did you mean %s?", similar)
					: errhint("SHOW FUNCTIONS lists Hive's. Any PostgreSQL function can be called "
							  "too, if it is on the search_path or named with its schema."),
			session_errposition(call->location));
}

static Expression *
call_in_catalog(const FunctionCall *call, List *name, List *args)
{
	Expression *result = function_try_overloads(call, name, args, false);

	if (result == NULL)
		function_refuse_arguments(call, name, args);
	return result;
}

/* A user's function of the same name may take what Hive's does not. */
static Expression *
call_builtin(const FunctionCall *call)
{
	Expression *result = apply_rule(call);

	if (result == NULL)
		result = function_try_overloads(call, builtin_name(call->name), call->args, false);
	if (result == NULL)
		result = function_try_overloads(call, qualified(NULL, call->name), call->args, true);
	if (result == NULL)
		function_refuse_arguments(call, builtin_name(call->name), call->args);
	return result;
}

Expression *
function_call(const FunctionCall *call)
{
	FunctionKind kind = FUNCTION_SCALAR;

	if (call->schema == NULL && session_macro(call->name) != NULL)
	{
		check_clauses(call, kind);
		return function_expand_macro(call);
	}

	List *name = meant_name(call->schema, call->name);
	FunctionCall renamed = *call;

	renamed.name = strVal(llast(name));
	if (list_length(name) == 1 && is_builtin(renamed.name, &kind))
	{
		check_clauses(call, kind);
		return call_builtin(&renamed);
	}
	if (!function_is_in_catalog(name, &kind))
		refuse_name(call, name);
	check_clauses(call, kind);
	return call_in_catalog(call, name, call->args);
}

Expression *
function_call_builtin(const char *name, List *args, int location)
{
	FunctionCall call = {.name = name, .args = args, .location = location};
	Expression *result = apply_rule(&call);

	return result ? result : function_overload(&call, name, args);
}

Expression *
function_overload(const FunctionCall *call, const char *name, List *args)
{
	return call_in_catalog(call, builtin_name(name), args);
}

Expression *
function_apply(const FunctionCall *call, const char *function, List *args, HiveType *result)
{
	return expression_derive(psprintf("%s(%s)", function, expression_join(args)), result, args,
							 call->location);
}

void
function_wrong_argument(const FunctionCall *call, int n, const char *expected)
{
	const Expression *arg = function_arg(call, n);

	ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("argument %d of %s must be %s", n + 1, call->name, expected),
			errdetail("It is of type %s.", hive_type_text(arg->type)),
			session_errposition(arg->location >= 0 ? arg->location : call->location));
}

List *
function_names(void)
{
	Oid schema = get_namespace_oid("hiveql", false);
	Relation catalog = table_open(ProcedureRelationId, AccessShareLock);
	SysScanDesc scan = systable_beginscan(catalog, InvalidOid, false, NULL, 0, NULL);
	List *all = NIL;
	List *names = NIL;
	ListCell *cell;

	for (HeapTuple row; (row = systable_getnext(scan)) != NULL;)
	{
		Form_pg_proc function = (Form_pg_proc) GETSTRUCT(row);

		if (function->pronamespace == schema && *NameStr(function->proname) != '_')
			all = lappend(all, pstrdup(NameStr(function->proname)));
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	for (size_t i = 0; i < lengthof(tables); i++)
		for (const FunctionRule *rule = tables[i]; rule->name != NULL; rule++)
			all = lappend(all, pstrdup(rule->name));
	list_sort(all, texts_compare);
	foreach(cell, all)
		if (names == NIL || strcmp(llast(names), lfirst(cell)) != 0)
			names = lappend(names, lfirst(cell));
	return names;
}
