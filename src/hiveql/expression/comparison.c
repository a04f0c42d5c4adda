/*
 * comparison.c
 *		Comparisons, BETWEEN and IN.
 *
 * A column is left bare wherever the answer allows it, so that it can prune files and join by hash.
 */
#include "hiveql/expression/internal.h"

#include "catalog/pg_type.h"

#define boolean_type() hive_type_scalar(HIVE_BOOLEAN)

static void
check_strictness(Expression *left, Expression *right, int location)
{
	HiveKind other = kind_of(left) == HIVE_BIGINT ? kind_of(right) : kind_of(left);

	if ((kind_of(left) == HIVE_BIGINT || kind_of(right) == HIVE_BIGINT) &&
		(other == HIVE_STRING || other == HIVE_DOUBLE) && session_is_strict(STRICT_TYPE_SAFETY))
		expression_error(location, ERRCODE_DATATYPE_MISMATCH,
						 "Cast one side, or SET hive.mapred.mode=nonstrict.",
						 "strict mode does not compare a bigint with a %s, which may lose digits",
						 hive_kind_name(other));
}

/* A literal in the other type, if it comes back from there unchanged; or else NULL. */
static Expression *
exactly_as(Expression *literal, HiveType *type)
{
	const char *text = expression_string_value(literal);

	if (text == NULL)
		return expression_null(type, literal->location);

	Expression *there = expression_fold(expression_string(text, literal->location), type);

	return there->is_null || strcmp(expression_string_value(there), text) != 0 ? NULL : there;
}

/* Hive reads a literal in the type of the column that it is compared with, in these cases. */
static Expression *
suit_literal(Expression *literal, const Expression *column)
{
	HiveKind kind = kind_of(literal);
	Expression *suited = NULL;

	if (!literal->has_value || literal->is_null || column->is_constant)
		return literal;
	if (kind_of(column) == HIVE_FLOAT && (kind == HIVE_DOUBLE || kind == HIVE_STRING))
		suited = expression_fold(literal, column->type);
	else if (hive_kind_is_integer(kind_of(column)) && kind == HIVE_STRING)
		suited = exactly_as(literal, hive_type_scalar(HIVE_BIGINT));
	else if (kind_of(column) == HIVE_CHAR && kind == HIVE_STRING)
		suited = expression_fold(
			literal,
			hive_type_sized(HIVE_CHAR, Max((int) strlen(expression_string_value(literal)), 1)));
	return suited ? suited : literal;
}

/* Hive takes a numeric column to differ from such a literal even where the column is NULL. */
static bool
is_never_equal(const Expression *column, Expression *literal)
{
	return !column->is_constant && hive_kind_is_number(kind_of(column)) &&
		   kind_of(column) != HIVE_DECIMAL && kind_of(literal) == HIVE_STRING &&
		   literal->has_value && !literal->is_null && expression_as(literal, HIVE_DOUBLE)->is_null;
}

/* To the common type, but not where PostgreSQL's operators do without. */
static Expression *
comparable(Expression *value, HiveType *common)
{
	if (common->kind == HIVE_VARCHAR)
		return expression_as(value, HIVE_STRING);
	if (common->kind == HIVE_DECIMAL && kind_of(value) != HIVE_DECIMAL)
		return expression_as(value, HIVE_DECIMAL);
	if (kind_of(value) == common->kind && !hive_kind_is_nested(common->kind))
		return value;
	return expression_coerce(value, common);
}

static List *
all_comparable(List *values, HiveType *common)
{
	List *converted = NIL;
	ListCell *cell;

	foreach(cell, values)
	{
		CHECK_FOR_INTERRUPTS();
		converted = lappend(converted, comparable(lfirst(cell), common));
	}
	return converted;
}

static HiveType *
common_of(List *values, CommonPurpose purpose, const char *symbol, int location)
{
	HiveType *common = hive_type_scalar(HIVE_VOID);
	ListCell *cell;

	foreach(cell, values)
	{
		Expression *next = lfirst(cell);
		HiveType *wider = expression_common_type(common, next->type, purpose);

		if (wider == NULL)
			expression_refuse_operands(symbol, list_make2(expression_make("", common, -1), next),
									   location);
		common = wider;
	}
	return common;
}

static Expression *
sort_key(Expression *value)
{
	return expression_wrap(expression_sort_key(value), value->type, value);
}

/* PostgreSQL can hash and merge by an equality of arrays, in which NULLs are equal. */
static Expression *
null_safe_equal(Expression *left, Expression *right, int location)
{
	const char *sql;

	if (left->has_value && !right->has_value)
		return null_safe_equal(right, left, location);
	if (right->has_value && right->is_null)
		sql = psprintf("(%s IS NULL)", left->sql);
	else if (right->has_value)
		sql = psprintf("COALESCE(%s, false)",
					   expression_infix(left, "=", right, boolean_type(), location)->sql);
	else
		sql = psprintf("(ARRAY[%s] OPERATOR(pg_catalog.=) ARRAY[%s])", left->sql, right->sql);
	return expression_derive(sql, boolean_type(), list_make2(left, right), location);
}

Expression *
expression_compare(const char *symbol, Expression *left, Expression *right, int location)
{
	bool is_null_safe = strcmp(symbol, "<=>") == 0;
	bool is_equality = is_null_safe || *symbol == '=' || strcmp(symbol, "<>") == 0;

	if (*symbol == '=' && (is_never_equal(left, right) || is_never_equal(right, left)))
		return expression_as(expression_integer(0, location), HIVE_BOOLEAN);
	left = suit_literal(left, right);
	right = suit_literal(right, left);
	check_strictness(left, right, location);

	HiveType *common = common_of(list_make2(left, right), COMMON_FOR_COMPARISON, symbol, location);

	if (is_null_safe || !hive_kind_is_integer(kind_of(left)) ||
		!hive_kind_is_integer(kind_of(right)))
	{
		left = comparable(left, common);
		right = comparable(right, common);
	}
	if (hive_kind_is_nested(common->kind))
		left = sort_key(left);
	if (hive_kind_is_nested(common->kind) || (hive_kind_is_text(common->kind) && !is_equality))
		right = sort_key(right);
	if (is_null_safe)
		return null_safe_equal(left, right, location);
	return expression_infix(left, symbol, right, boolean_type(), location);
}

Expression *
expression_between(List *operands, int location)
{
	Expression *value = linitial(operands);
	HiveType *common = common_of(operands, COMMON_FOR_COMPARISON, "BETWEEN", location);
	bool is_bare = strchr(value->sql, '(') == NULL;
	List *converted = all_comparable(operands, common);
	ListCell *cell;

	if (is_bare)
	{
		Expression *bounds[2];

		if (!hive_kind_is_integer(kind_of(value)) || !hive_kind_is_integer(common->kind))
			value = linitial(converted);
		for (int i = 0; i < 2; i++)
			bounds[i] = expression_compare(i == 0 ? ">=" : "<=", value, list_nth(converted, i + 1),
										   location);
		return expression_operator(HQL_OP_AND, list_make2(bounds[0], bounds[1]), location);
	}
	if (hive_kind_is_nested(common->kind))
		foreach(cell, converted)
			lfirst(cell) = sort_key(lfirst(cell));
	return function_apply(&(FunctionCall){.location = location}, "hiveql._between", converted,
						  boolean_type());
}

/*
 * Hive compares an integer or a date with the strings of a list as a string.  Only a string that is
 * the very spelling of a value can match, so the column can stay as it is.
 */
static List *
suit_list(List *operands)
{
	Expression *value = linitial(operands);
	List *suited = list_make1(value);
	ListCell *cell;

	if (!hive_kind_is_integer(kind_of(value)) && kind_of(value) != HIVE_DATE)
		return operands;
	for_each_from(cell, operands, 1)
	{
		Expression *item = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (!item->has_value || (kind_of(item) != HIVE_STRING && kind_of(item) != HIVE_VOID &&
								 kind_of(item) != kind_of(value)))
			return operands;
		item = exactly_as(item, value->type);
		if (item != NULL)
			suited = lappend(suited, item);
	}
	return list_length(suited) > 1 ? suited : operands;
}

/* So that the fields of structs meet by their places. */
static Expression *
with_names_of(Expression *item, const HiveType *model)
{
	List *fields = NIL;

	if (kind_of(item) != HIVE_STRUCT || model->kind != HIVE_STRUCT ||
		list_length(item->type->parts) != list_length(model->parts))
		return item;
	for (int i = 0; i < list_length(model->parts); i++)
		fields = lappend(
			fields, hive_type_named(hive_type_part(item->type, i), hive_type_part(model, i)->name));
	return expression_coerce(item, hive_type_nested(HIVE_STRUCT, fields));
}

Expression *
expression_in(List *operands, int location)
{
	ListCell *cell;

	operands = list_copy(suit_list(operands));
	for_each_from(cell, operands, 1) lfirst(cell) =
		with_names_of(lfirst(cell), ((Expression *) linitial(operands))->type);

	HiveType *common = common_of(operands, COMMON_FOR_CHOICE, "IN", location);
	List *items = all_comparable(operands, common);

	if (hive_kind_is_nested(common->kind))
		foreach(cell, items)
			lfirst(cell) = sort_key(lfirst(cell));

	const Expression *given = linitial(operands);
	const Expression *value = linitial(items);

	if (hive_kind_is_integer(kind_of(given)) && hive_kind_is_integer(common->kind))
		value = given;
	return expression_derive(psprintf("(%s OPERATOR(pg_catalog.=) ANY (ARRAY[%s]))", value->sql,
									  expression_join(list_copy_tail(items, 1))),
							 boolean_type(), operands, location);
}
