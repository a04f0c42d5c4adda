/*
 * sets.c
 *		UNION, INTERSECT, EXCEPT and VALUES: rows from several places, in common types.
 */
#include "hiveql/query/state.h"

static const char *
keyword_of(const HqlQuery *query)
{
	return query->kind == HQL_QUERY_UNION		? "UNION"
		   : query->kind == HQL_QUERY_INTERSECT ? "INTERSECT"
												: "EXCEPT";
}

static List *
translate_operands(Context context, const HqlQuery *query)
{
	List *operands = NIL;

	context.ignores_order |= query->kind != HQL_QUERY_UNION || !query->all;
	for (int i = 0; i < query->operands.count; i++)
	{
		Rows *rows = query_rows(context, query->operands.items[i]);
		int wanted = list_length((operands ? (Rows *) linitial(operands) : rows)->outputs);

		if (list_length(rows->outputs) != wanted)
			session_error(query->operands.items[i]->offset, ERRCODE_SYNTAX_ERROR,
						  "the queries of %s have %d and %d columns", keyword_of(query), wanted,
						  list_length(rows->outputs));
		operands = lappend(operands, rows);
	}
	return operands;
}

static Output *
output_at(const ListCell *operand, int column)
{
	return list_nth(((Rows *) lfirst(operand))->outputs, column);
}

/* Converts one column of each operand, and returns its type. */
static HiveType *
unify_column(const HqlQuery *query, List *operands, int column)
{
	List *values = NIL;
	ListCell *operand;
	ListCell *cell;

	foreach(operand, operands)
		values = lappend(values, output_at(operand, column)->value);
	values = expression_unify(values, COMMON_FOR_UNION, keyword_of(query));
	forboth(operand, operands, cell, values)
	{
		Expression *value = lfirst(cell);

		if (query->kind != HQL_QUERY_UNION)
			value = expression_make(expression_group_key(value), value->type, value->location);
		output_at(operand, column)->value = value;
	}
	return ((Expression *) linitial(values))->type;
}

/* The first operand gives the names.  Hive heads them with the alias that it makes up. */
static void
name_outputs(const HqlQuery *query, Rows *rows, List *operands)
{
	bool is_wrapped = !query->all || query->order_by.count > 0 || query->has_limit;
	ListCell *operand;
	ListCell *cell;

	foreach(cell, rows->outputs)
	{
		int column = foreach_current_index(cell);
		Expression *value = ((Output *) lfirst(cell))->value;

		if (query->kind != HQL_QUERY_UNION)
			value = expression_from_group_key(value->sql, value->type, value->location);

		Output *output = query_output(output_at(list_head(operands), column)->name,
									  is_wrapped ? "_u2" : "_u1", value);

		foreach(operand, operands)
		{
			output->key_of = list_concat(output->key_of, output_at(operand, column)->key_of);
			output->weight = Max(output->weight, output_at(operand, column)->weight);
		}
		lfirst(cell) = output;
	}
}

Rows *
sets_operation(Select *select)
{
	const HqlQuery *query = select->query;
	List *operands = translate_operands(select->context, query);
	bool is_union = query->kind == HQL_QUERY_UNION;
	List *types = NIL;
	List *texts = NIL;
	ListCell *cell;

	for (int i = 0; i < list_length(((Rows *) linitial(operands))->outputs); i++)
		types = lappend(types, unify_column(query, operands, i));
	foreach(cell, operands)
		texts = lappend(texts, psprintf("(%s)", query_sql(lfirst(cell))));

	char *separator = psprintf(" %s%s ", keyword_of(query), is_union || query->all ? " ALL" : "");
	Rows *rows = query_of_text(select->context, texts_join(texts, separator), types, query->offset);

	name_outputs(query, rows, operands);
	select->outputs = rows->outputs;
	if (is_union && !query->all)
		group_distinct(select, rows);
	order_apply(select, rows, is_union && query->all ? ORIGIN_OTHER : ORIGIN_DISTINCT);
	return rows;
}

/* Hive keeps a number of VALUES as it was written until it knows the column. */
static Expression *
translate_cell(const HqlExpr *node, const HiveType *target)
{
	bool is_negative = node->kind == HQL_EXPR_OPERATOR && node->op == HQL_OP_NEGATE;
	const HqlExpr *number = is_negative ? node->args.items[0] : node;

	if (target != NULL && hive_kind_is_text(target->kind) && number->kind == HQL_EXPR_LITERAL &&
		number->literal == HQL_LITERAL_NUMBER)
		return expression_string(psprintf("%s%s", is_negative ? "-" : "", number->value.text),
								 node->offset);
	return expression_translate(NULL, node);
}

static List *
translate_column(const HqlQuery *query, int column, HiveType *target)
{
	List *values = NIL;

	for (int row = 0; row < query->rows.count; row++)
	{
		Expression *value = translate_cell(query->rows.items[row]->args.items[column], target);

		CHECK_FOR_INTERRUPTS();
		values = lappend(values, target ? expression_coerce(value, target) : value);
	}
	return target ? values : expression_unify(values, COMMON_FOR_CHOICE, "VALUES");
}

Rows *
sets_values(Context context, const HqlQuery *query, List *types)
{
	int width = query->rows.items[0]->args.count;
	List **columns = palloc(width * sizeof(List *));
	List *found = NIL;
	StringInfoData sql;
	ListCell *cell;

	if (width == 0)
		session_error(query->offset, ERRCODE_SYNTAX_ERROR, "a row of VALUES is empty");
	for (int i = 0; i < width; i++)
	{
		columns[i] = translate_column(query, i, types ? list_nth(types, i) : NULL);
		found = lappend(found, ((Expression *) linitial(columns[i]))->type);
	}
	initStringInfo(&sql);
	for (int row = 0; row < query->rows.count; row++)
		for (int i = 0; i < width; i++)
			appendStringInfo(&sql, "%s%s%s", i > 0 ? ", " : (row > 0 ? ", (" : "VALUES ("),
							 ((Expression *) list_nth(columns[i], row))->sql,
							 i == width - 1 ? ")" : "");

	Rows *rows = query_of_text(context, sql.data, found, query->offset);

	foreach(cell, rows->outputs)
	{
		Output *output = lfirst(cell);

		output->heading = output->name = psprintf("col%d", foreach_current_index(cell) + 1);
	}
	return rows;
}
