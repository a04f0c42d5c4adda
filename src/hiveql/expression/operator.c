/*
 * operator.c
 *		Sends each operator to its rule, and has those of logic and of patterns.
 *
 * Hive's operators and casts are functions too, as in `+`(1, 2) and int('1').
 */
#include "hiveql/expression/internal.h"

#include "hiveql/syntax/parse.h"

void
expression_refuse_operands(const char *symbol, List *operands, int location)
{
	expression_error(location, ERRCODE_UNDEFINED_FUNCTION, "Cast an operand to another type.",
					 "operator %s does not take %s", symbol, expression_types_text(operands));
}

static Expression *
predicate(const char *sql, List *operands, int location)
{
	return expression_derive(sql, hive_type_scalar(HIVE_BOOLEAN), operands, location);
}

static Expression *
junction(const char *word, List *operands, int location)
{
	StringInfoData sql;
	ListCell *cell;

	initStringInfo(&sql);
	foreach(cell, operands)
	{
		if (sql.len > 0)
			appendStringInfo(&sql, " %s ", word);
		appendStringInfoString(&sql, expression_condition(lfirst(cell), word)->sql);
	}
	return predicate(psprintf("(%s)", sql.data), operands, location);
}

/*
 * PostgreSQL's LIKE has another escape, and its wildcards match line ends.  Hive's do too if they
 * are only a "%" at either end.
 */
static bool
is_plain_pattern(const char *pattern)
{
	const char *rest = pattern + (*pattern == '%');

	rest += strcspn(rest, "%_\\");
	return *rest == '\0' || strcmp(rest, "%") == 0;
}

static Expression *
match(HqlOperator op, List *operands, int location)
{
	Expression *text = linitial(operands);
	Expression *pattern = lsecond(operands);

	if (hive_kind_is_nested(kind_of(text)) || hive_kind_is_nested(kind_of(pattern)))
		expression_refuse_operands(hql_operator_name(op), operands, location);
	text = expression_convert(text, hive_type_scalar(HIVE_STRING));
	pattern = expression_convert(pattern, text->type);

	const char *known = op == HQL_OP_LIKE ? expression_string_value(pattern) : NULL;

	if (known != NULL && is_plain_pattern(known))
		return expression_infix(text, "~~", pattern, hive_type_scalar(HIVE_BOOLEAN), location);
	return predicate(psprintf("hiveql.%s(%s, %s)", op == HQL_OP_LIKE ? "like" : "rlike", text->sql,
							  pattern->sql),
					 operands, location);
}

Expression *
expression_operator(HqlOperator op, List *operands, int location)
{
	static const char *const comparisons[] = {"=", "<=>", "<>", "<", "<=", ">", ">="};
	Expression *first = linitial(operands);

	switch (op)
	{
		case HQL_OP_PLUS:
		case HQL_OP_NEGATE:
			return expression_sign(op, first, location);
		case HQL_OP_NOT:
			return predicate(psprintf("(NOT %s)", expression_condition(first, "NOT")->sql),
							 operands, location);
		case HQL_OP_IS_NULL:
		case HQL_OP_IS_NOT_NULL:
			return predicate(
				psprintf("(%s IS %sNULL)", first->sql, op == HQL_OP_IS_NULL ? "" : "NOT "),
				operands, location);
		case HQL_OP_IS_TRUE:
		case HQL_OP_IS_FALSE:
			first = expression_condition(first, hql_operator_name(op));
			return predicate(
				psprintf("(%s IS %s)", first->sql, op == HQL_OP_IS_TRUE ? "TRUE" : "FALSE"),
				operands, location);
		case HQL_OP_ADD ... HQL_OP_MODULO:
			return expression_arithmetic(op, first, lsecond(operands), location);
		case HQL_OP_BIT_NOT:
		case HQL_OP_DIV ... HQL_OP_BIT_XOR:
			return expression_bitwise(op, operands, location);
		case HQL_OP_EQUAL ... HQL_OP_GREATER_EQUAL:
			return expression_compare(comparisons[op - HQL_OP_EQUAL], first, lsecond(operands),
									  location);
		case HQL_OP_LIKE:
		case HQL_OP_RLIKE:
			return match(op, operands, location);
		case HQL_OP_BETWEEN:
			return expression_between(operands, location);
		case HQL_OP_IN:
			return expression_in(operands, location);
		default:
			return junction(op == HQL_OP_AND ? "AND" : "OR", operands, location);
	}
}

static Expression *
call_operator(const FunctionCall *call)
{
	return expression_operator(call->variant, call->args, call->location);
}

static Expression *
call_cast(const FunctionCall *call)
{
	return expression_as(function_arg(call, 0), call->variant);
}

static Expression *
call_interval(const FunctionCall *call)
{
	Expression *text = function_arg(call, 0);

	/* It is not passed as a literal, for which a bad spelling would be an error. */
	return expression_interval(expression_wrap(text->sql, text->type, text), call->variant,
							   call->location);
}

#define UNARY(name, translate, variant) \
	{ \
		name, FUNCTION_SCALAR, 1, 1, translate, variant \
	}
#define BINARY(name, op) \
	{ \
		name, FUNCTION_SCALAR, 2, 2, call_operator, op \
	}
#define CHAIN(name, op) \
	{ \
		name, FUNCTION_SCALAR, 2, FUNCTION_ANY_COUNT, call_operator, op \
	}

const FunctionRule operator_rules[] = {
	UNARY("not", call_operator, HQL_OP_NOT),
	UNARY("!", call_operator, HQL_OP_NOT),
	UNARY("~", call_operator, HQL_OP_BIT_NOT),
	UNARY("positive", call_operator, HQL_OP_PLUS),
	UNARY("negative", call_operator, HQL_OP_NEGATE),
	UNARY("isnull", call_operator, HQL_OP_IS_NULL),
	UNARY("isnotnull", call_operator, HQL_OP_IS_NOT_NULL),
	BINARY("+", HQL_OP_ADD),
	BINARY("-", HQL_OP_SUBTRACT),
	BINARY("*", HQL_OP_MULTIPLY),
	BINARY("/", HQL_OP_DIVIDE),
	BINARY("%", HQL_OP_MODULO),
	BINARY("mod", HQL_OP_MODULO),
	BINARY("div", HQL_OP_DIV),
	BINARY("&", HQL_OP_BIT_AND),
	BINARY("|", HQL_OP_BIT_OR),
	BINARY("^", HQL_OP_BIT_XOR),
	BINARY("=", HQL_OP_EQUAL),
	BINARY("==", HQL_OP_EQUAL),
	BINARY("<=>", HQL_OP_NULL_SAFE_EQUAL),
	BINARY("<>", HQL_OP_NOT_EQUAL),
	BINARY("!=", HQL_OP_NOT_EQUAL),
	BINARY("<", HQL_OP_LESS),
	BINARY("<=", HQL_OP_LESS_EQUAL),
	BINARY(">", HQL_OP_GREATER),
	BINARY(">=", HQL_OP_GREATER_EQUAL),
	BINARY("like", HQL_OP_LIKE),
	BINARY("rlike", HQL_OP_RLIKE),
	BINARY("regexp", HQL_OP_RLIKE),
	{"between", FUNCTION_SCALAR, 3, 3, call_operator, HQL_OP_BETWEEN},
	CHAIN("and", HQL_OP_AND),
	CHAIN("or", HQL_OP_OR),
	CHAIN("in", HQL_OP_IN),

	UNARY("boolean", call_cast, HIVE_BOOLEAN),
	UNARY("tinyint", call_cast, HIVE_TINYINT),
	UNARY("smallint", call_cast, HIVE_SMALLINT),
	UNARY("int", call_cast, HIVE_INT),
	UNARY("bigint", call_cast, HIVE_BIGINT),
	UNARY("float", call_cast, HIVE_FLOAT),
	UNARY("double", call_cast, HIVE_DOUBLE),
	UNARY("string", call_cast, HIVE_STRING),
	UNARY("binary", call_cast, HIVE_BINARY),
	UNARY("date", call_cast, HIVE_DATE),
	UNARY("timestamp", call_cast, HIVE_TIMESTAMP),
	UNARY("interval_year_month", call_interval, HQL_INTERVAL_YEAR_TO_MONTH),
	UNARY("interval_day_time", call_interval, HQL_INTERVAL_DAY_TO_SECOND),
	{0},
};
