/*
 * from.c
 *		The items of FROM: subqueries and lateral views here, tables and joins in their own files.
 */
#include "hiveql/query/state.h"

#include "hiveql/expression/table_functions.h"

typedef struct LateralJoin
{
	FromItem item;
	FromItem *left; /* may be NULL */
	FromItem *right;
	const char *condition;
	bool is_outer;
} LateralJoin;

static InputColumn *
column_of_output(SqlBlock *block, const Output *output, const char *table)
{
	InputColumn *column = palloc(sizeof(InputColumn));

	*column = (InputColumn){.name = output->name,
							.table = table,
							.key_of = output->key_of,
							.weight = output->weight,
							.is_fenced = &block->is_fenced,
							.value = block_add(block, output->value)};
	return column;
}

static void
rename_outputs(List *outputs, const HqlNameList *names, const char *owner)
{
	if (names->count > 0 && names->count != list_length(outputs))
		session_error(names->items[0]->offset, ERRCODE_INVALID_COLUMN_REFERENCE,
					  "%s has %d columns, and %d names are given", owner, list_length(outputs),
					  names->count);
	for (int i = 0; i < names->count; i++)
	{
		Output *output = list_nth(outputs, i);

		output->heading = output->name = names->items[i]->text;
	}
}

static Input *
subquery_input(Rows *rows, const char *alias)
{
	Input *input = palloc(sizeof(Input));
	ListCell *cell;
	ListCell *before;

	*input = (Input){.item = &rows->block->item,
					 .aliases = alias ? texts_add(NIL, alias) : NIL,
					 .is_ordered = rows->is_ordered,
					 .subquery = rows};
	foreach(cell, rows->outputs)
	{
		InputColumn *column = column_of_output(rows->block, lfirst(cell), alias);

		CHECK_FOR_INTERRUPTS();
		foreach(before, input->columns)
			if (strcmp(((InputColumn *) lfirst(before))->name, column->name) == 0)
				column->star_name = psprintf("_col%d", foreach_current_index(cell));
		input->columns = lappend(input->columns, column);
	}
	return input;
}

#define is_hives_own(call) \
	((call)->database.text == NULL && table_function_exists((call)->name.text))

bool
from_is_table_function(const HqlExpr *node)
{
	return node->kind == HQL_EXPR_CALL &&
		   (is_hives_own(node) || clause_function_kind(node) == FUNCTION_TABLE);
}

/*
 * Hive's own functions go in the select list.  That needs no rescan for each row as a lateral join
 * does, and can run in the workers.
 */
static List *
call_in_list(Clause *clause, SqlBlock *block, const HqlExpr *call, bool is_outer)
{
	TableFunction function = table_function_translate(&clause->scope, call);
	List *outputs = NIL;
	ListCell *value;
	ListCell *name;

	forboth(value, function.columns, name, function.names)
		outputs = lappend(outputs, query_output(lfirst(name), NULL, lfirst(value)));

	/* Functions in one list run in step, and those that end first are padded with NULL. */
	if (is_outer)
		block_add(block, expression_make("pg_catalog.generate_series(1, 1)",
										 hive_type_scalar(HIVE_INT), -1));
	return outputs;
}

static void
print_lateral(const FromItem *item, StringInfo sql)
{
	const LateralJoin *join = (const LateralJoin *) item;

	check_stack_depth();
	if (join->left != NULL)
	{
		join->left->print(join->left, sql);
		appendStringInfoString(sql, join->is_outer ? " LEFT JOIN LATERAL " : " JOIN LATERAL ");
	}
	join->right->print(join->right, sql);
	if (join->left != NULL)
		appendStringInfo(sql, " ON %s", join->condition);
}

void
from_attach(FromItem **from, FromItem *item, bool is_outer, const char *condition)
{
	LateralJoin *join = palloc(sizeof(LateralJoin));

	*join = (LateralJoin){{print_lateral}, *from, item, condition, is_outer};
	*from = &join->item;
}

/* A set-returning function of PostgreSQL's. */
static List *
call_in_from(Clause *clause, SqlBlock *block, const HqlExpr *node, bool is_outer)
{
	const char *alias = query_alias(clause->select->context, node->name.text);
	FunctionCall call = clause_call(node);
	List *outputs = NIL;
	ListCell *cell;

	call.args = expression_arguments(&clause->scope, node);

	const Expression *rows = function_call(&call);

	foreach(cell, rows->type->parts)
	{
		HiveType *field = lfirst(cell);

		outputs = lappend(outputs, query_output(field->name, NULL,
												block_column(alias, foreach_current_index(cell) + 1,
															 field, node->offset)));
	}
	from_attach(&block->from, block_of_text(rows->sql, alias, list_length(outputs)), is_outer,
				"true");
	return outputs;
}

List *
from_table_function(Clause *clause, SqlBlock *block, const HqlExpr *call, const HqlNameList *names,
					bool is_outer)
{
	if (!from_is_table_function(call))
		session_error(call->offset, ERRCODE_WRONG_OBJECT_TYPE, "%s is not a table function",
					  call->name.text ? call->name.text : "this");
	if (call->over != NULL || call->distinct)
		session_error(call->offset, ERRCODE_WRONG_OBJECT_TYPE,
					  "the table function %s takes neither DISTINCT nor OVER", call->name.text);

	const Translation *translation = clause->select->context.translation;
	int64 weight_before = translation->weight;
	List *outputs =
		(is_hives_own(call) ? call_in_list : call_in_from)(clause, block, call, is_outer);
	ListCell *cell;

	foreach(cell, outputs)
		((Output *) lfirst(cell))->weight = translation->weight - weight_before + 1;

	rename_outputs(outputs, names, call->name.text);
	return outputs;
}

static Input *
lateral_input(Select *select, const HqlFrom *from)
{
	Input *left = from_translate(select, from->left);
	SqlBlock *block = block_create(query_alias(select->context, from->alias.text), left->item);
	Clause clause = clause_make(select, "LATERAL VIEW", STAGE_FROM);
	Input *input = palloc(sizeof(Input));
	ListCell *cell;

	*input = (Input){.item = &block->item,
					 .aliases = texts_add(left->aliases, from->alias.text),
					 .is_ordered = left->is_ordered};
	select->columns = left->columns;
	foreach(cell, left->columns)
	{
		InputColumn *column = palloc(sizeof(InputColumn));

		*column = *(InputColumn *) lfirst(cell);
		column->value = NULL;
		column->level = block;
		column->inner = lfirst(cell);
		input->columns = lappend(input->columns, column);
	}
	foreach(cell, from_table_function(&clause, block, from->call, &from->columns, from->outer))
		input->columns =
			lappend(input->columns, column_of_output(block, lfirst(cell), from->alias.text));
	return input;
}

Rows *
from_rows(Context context, const HqlFrom *from, const HqlNameList **names)
{
	if (from->kind == HQL_FROM_SUBQUERY)
		return query_rows(context, from->query);
	return from->table.database.text ? NULL : query_cte(context, &from->table.name, names);
}

Input *
from_translate(Select *select, const HqlFrom *from)
{
	const HqlNameList *names = &from->columns;

	check_stack_depth();
	if (from->kind == HQL_FROM_JOIN)
		return join_translate(select, from);
	if (from->kind == HQL_FROM_LATERAL)
		return lateral_input(select, from);

	Rows *rows = from_rows(select->context, from, &names);

	if (rows == NULL)
		return relation_input(select, from);

	const char *alias = from->alias.text ? from->alias.text : from->table.name.text;

	rows = shared_rows(select->context, from, rows);
	if (from->sample != NULL)
		session_error(from->sample->offset, ERRCODE_WRONG_OBJECT_TYPE,
					  "TABLESAMPLE needs a table, and \"%s\" is a query", from->table.name.text);
	rename_outputs(rows->outputs, names, "the query");
	rows->block->alias = query_alias(select->context, alias);
	return subquery_input(rows, alias);
}
