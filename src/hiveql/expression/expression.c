/*
 * expression.c
 *		Walks an expression's tree, and has the small tools that every rule uses.
 */
#include "hiveql/expression/internal.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "texts.h"

/* Counts the parts met so far that mean something only at their own level of a query. */
static uint64 level_bound_parts;

/* Each level of an expression holds the SQL of those below it again. */
#define MOST_MEGABYTES 1024

Size
expression_memory(void)
{
	return MemoryContextMemAllocated(CurrentMemoryContext, false);
}

void
expression_check_memory(Size before, int location)
{
	if (expression_memory() > before + (Size) MOST_MEGABYTES * 1024 * 1024)
		ereport(ERROR, errcode(ERRCODE_STATEMENT_TOO_COMPLEX),
				errmsg("the query takes more than %d MB to translate", MOST_MEGABYTES),
				errdetail("A part counts at each level above it, and at each place that names it."),
				errhint("Keep long values, or a part of the query, in a table."),
				session_errposition(location));
}

Expression *
expression_make(const char *sql, HiveType *type, int location)
{
	Expression *expression = palloc(sizeof(Expression));

	*expression = (Expression){.sql = sql, .type = type, .location = location};
	return expression;
}

Expression *
expression_derive(const char *sql, HiveType *type, List *operands, int location)
{
	Expression *expression = expression_make(sql, type, location);
	ListCell *cell;

	expression->is_constant = true;
	foreach(cell, operands)
		expression->is_constant &= ((Expression *) lfirst(cell))->is_constant;
	return expression;
}

Expression *
expression_wrap(const char *sql, HiveType *type, Expression *operand)
{
	return expression_derive(sql, type, list_make1(operand), operand->location);
}

Expression *
expression_infix(Expression *left, const char *symbol, Expression *right, HiveType *type,
				 int location)
{
	return expression_derive(
		psprintf("(%s OPERATOR(pg_catalog.%s) %s)", left->sql, symbol, right->sql), type,
		list_make2(left, right), location);
}

char *
expression_quote(const char *text)
{
	return quote_literal_cstr(text);
}

char *
expression_type_argument(const HiveType *type)
{
	return expression_quote(hive_type_declaration(type));
}

char *
expression_witness(const HiveType *type)
{
	return psprintf("NULL::%s", hive_type_sql(type));
}

char *
expression_join(List *expressions)
{
	List *texts = NIL;
	ListCell *cell;

	foreach(cell, expressions)
		texts = texts_add(texts, ((Expression *) lfirst(cell))->sql);
	return texts_join(texts, ", ");
}

char *
expression_types_text(List *expressions)
{
	List *texts = NIL;
	ListCell *cell;

	foreach(cell, expressions)
		texts = lappend(texts, hive_type_text(((Expression *) lfirst(cell))->type));
	return texts_join(texts, ", ");
}

Expression *
expression_condition(Expression *value, const char *clause)
{
	if (kind_of(value) != HIVE_BOOLEAN && kind_of(value) != HIVE_VOID)
		expression_error(value->location, ERRCODE_DATATYPE_MISMATCH,
						 "Compare the value with something, or cast it to boolean.",
						 "%s needs a boolean, not %s", clause, hive_type_text(value->type));
	return expression_as(value, HIVE_BOOLEAN);
}

static List *
expand_star(Scope *scope, const HqlExpr *star)
{
	if (scope == NULL || scope->star == NULL)
		session_error(star->offset, ERRCODE_SYNTAX_ERROR, "there are no columns here for \"*\"");
	return scope->star(scope, star);
}

List *
expression_arguments(Scope *scope, const HqlExpr *call)
{
	List *args = NIL;

	for (int i = 0; i < call->args.count; i++)
		if (call->args.items[i]->kind == HQL_EXPR_STAR)
			args = list_concat(args, expand_star(scope, call->args.items[i]));
		else
			args = lappend(args, expression_translate(scope, call->args.items[i]));
	if (call->star && strcmp(call->name.text, "count") != 0)
		return expand_star(scope, &(HqlExpr){.kind = HQL_EXPR_STAR, .offset = call->offset});
	return args;
}

static Expression *
translate_call(Scope *scope, const HqlExpr *node)
{
	FunctionKind kind = function_kind(node->database.text, node->name.text);

	if (kind == FUNCTION_TABLE)
		expression_error(node->offset, ERRCODE_FEATURE_NOT_SUPPORTED,
						 "Call it in a LATERAL VIEW, or as all that is selected.",
						 "table function %s cannot be part of an expression", node->name.text);
	if (kind != FUNCTION_SCALAR)
		session_error(node->offset, ERRCODE_GROUPING_ERROR, "%s function %s is not allowed here",
					  kind == FUNCTION_WINDOW ? "window" : "aggregate", node->name.text);
	return function_call(&(FunctionCall){.schema = node->database.text,
										 .name = node->name.text,
										 .args = expression_arguments(scope, node),
										 .location = node->offset,
										 .distinct = node->distinct,
										 .over = node->over ? "OVER ()" : NULL});
}

static Expression *
translate_case(Scope *scope, const HqlExpr *node)
{
	Expression *operand = node->operand ? expression_translate(scope, node->operand) : NULL;
	List *tests = NIL;
	List *results = NIL;

	for (int i = 0; i < node->args.count; i += 2)
	{
		tests = lappend(tests, expression_translate(scope, node->args.items[i]));
		results = lappend(results, expression_translate(scope, node->args.items[i + 1]));
	}
	return expression_case(operand, tests, results,
						   node->otherwise ? expression_translate(scope, node->otherwise) : NULL,
						   node->offset);
}

static List *
translate_operands(Scope *scope, const HqlExpr *node)
{
	List *operands = NIL;

	for (int i = 0; i < node->args.count; i++)
		operands = lappend(operands, expression_translate(scope, node->args.items[i]));
	return operands;
}

static Expression *
translate_node(Scope *scope, const HqlExpr *node)
{
	switch (node->kind)
	{
		case HQL_EXPR_LITERAL:
			return expression_literal(node);
		case HQL_EXPR_CALL:
			return translate_call(scope, node);
		case HQL_EXPR_CASE:
			return translate_case(scope, node);
		case HQL_EXPR_COLUMN:
			session_error(node->offset, ERRCODE_UNDEFINED_COLUMN, "column \"%s\" does not exist",
						  node->name.text);
		case HQL_EXPR_STAR:
			session_error(node->offset, ERRCODE_SYNTAX_ERROR, "\"*\" is not allowed here");
		case HQL_EXPR_SUBQUERY:
		case HQL_EXPR_EXISTS:
		case HQL_EXPR_IN_SUBQUERY:
			session_error(node->offset, ERRCODE_FEATURE_NOT_SUPPORTED,
						  "a subquery is not allowed here");
		default:
			break;
	}

	List *operands = translate_operands(scope, node);

	switch (node->kind)
	{
		case HQL_EXPR_FIELD:
			return expression_field(linitial(operands), node->name.text, node->name.offset);
		case HQL_EXPR_INDEX:
			return expression_index(linitial(operands), lsecond(operands), node->offset);
		case HQL_EXPR_CAST:
			return expression_coerce(linitial(operands), hive_type_parse(node->type.text));
		case HQL_EXPR_INTERVAL:
			return expression_interval(linitial(operands), node->unit, node->offset);
		case HQL_EXPR_ROW:
			return function_call_builtin("struct", operands, node->offset);
		default:
			return expression_operator(node->op, operands, node->offset);
	}
}

Expression *
expression_translate(Scope *scope, const HqlExpr *node)
{
	uint64 bound_before = level_bound_parts;
	Size memory_before = expression_memory();

	CHECK_FOR_INTERRUPTS();
	check_stack_depth();

	Expression *found = scope ? scope->intercept(scope, node) : NULL;
	Expression *result = palloc(sizeof(Expression));

	*result = *(found ? found : translate_node(scope, node));
	result->location = node->offset;
	expression_check_memory(memory_before, node->offset);
	if (found && (found->is_bound_to_level ||
				  (node->kind != HQL_EXPR_COLUMN && node->kind != HQL_EXPR_FIELD)))
		level_bound_parts++;
	result->is_bound_to_level = level_bound_parts != bound_before;
	if (!found && kind_of(result) == HIVE_DECIMAL)
	{
		result->type = hive_type_named(result->type, NULL);
		result->type->shows_trimmed = result->is_constant;
	}
	return result;
}
