/*
 * correlation.c
 *		Makes a join of a subquery that aggregates the rows which belong to one outer row.
 *
 * PostgreSQL would read its files again for each outer row.  If equalities in WHERE are all that
 * ties it to that row, it is grouped by their inner sides too, and computed once.
 */
#include "hiveql/query/state.h"

typedef struct Tie
{
	const char *condition; /* as it is in the block's list */
	Expression *inner;	   /* both are keys for GROUP BY */
	const char *outer;
} Tie;

void
correlation_note(Clause *clause, const HqlExpr *node, const char *sql, int references)
{
	Select *select = clause->select;
	Clause *outer = select->context.outer;
	int references_before = outer->references;
	Expression *own = NULL;
	Expression *other = NULL;

	if (node->kind != HQL_EXPR_OPERATOR || node->op != HQL_OP_EQUAL ||
		node->args.items[0]->kind == HQL_EXPR_ROW)
		return;
	for (int side = 0; side < 2; side++)
	{
		int uses = select->column_uses;
		Expression *value = clause_translate(clause, node->args.items[side]);

		if (outer->references == references_before && select->column_uses > uses)
			own = value;
		else if (select->column_uses == uses)
			other = value;
		outer->references = references_before;
	}
	if (own == NULL || other == NULL)
		return;

	List *pair = expression_unify(list_make2(own, other), COMMON_FOR_COMPARISON, "=");
	Tie *tie = palloc(sizeof(Tie));

	own = linitial(pair);
	*tie = (Tie){sql, expression_make(expression_group_key(own), own->type, own->location),
				 expression_group_key(lsecond(pair))};
	select->ties = lappend(select->ties, tie);
	select->tied_references += references;
}

static bool
is_only_tied(const Rows *rows, int references)
{
	const Select *select = rows->select;

	return select != NULL && select->ties != NIL && select->tied_references == references &&
		   rows->block == select->first && !rows->block->has_limit && select->window == NULL &&
		   select->query->grouping == HQL_GROUP_PLAIN;
}

static void
remove_ties(const Select *select)
{
	ListCell *cell;

	foreach(cell, select->ties)
		select->first->where = list_delete_ptr(
			select->first->where, unconstify(char *, ((Tie *) lfirst(cell))->condition));
	select->first->order_by = NIL;
}

/* Groups by the ties.  Returns them as conditions for the query around the block. */
static List *
group_by_ties(const Select *select)
{
	SqlBlock *block = select->first;
	List *conditions = NIL;
	ListCell *cell;

	foreach(cell, select->ties)
	{
		const Tie *tie = lfirst(cell);

		block->group_by = texts_add(block->group_by, tie->inner->sql);
		conditions = lappend(conditions, psprintf("%s" SQL_EQUALS "%s",
												  block_add(block, tie->inner)->sql, tie->outer));
	}
	return conditions;
}

void
correlation_lift(Rows *rows, int references)
{
	if (!is_only_tied(rows, references) || rows->block->group_by == NIL)
		return;
	remove_ties(rows->select);
	query_nest(rows->select->context, rows);
	rows->block->where = group_by_ties(rows->select);
}

Expression *
correlation_join(Clause *clause, Rows *rows, int references)
{
	const Select *outer = clause->select;
	SqlBlock *block = rows->block;

	if (!is_only_tied(rows, references) || !rows->select->is_grouped || block->group_by != NIL ||
		block->having != NIL || outer->first == NULL || outer->first->from == NULL ||
		outer->block != outer->first || (outer->is_grouped && clause->stage == STAGE_GROUPS) ||
		clause->aliases != ALIASES_NONE)
		return NULL;
	remove_ties(rows->select);

	/* An outer row without a group gets the aggregate of no rows, such as a count of 0. */
	Expression *value = block_add(block, ((Output *) linitial(rows->outputs))->value);
	SqlBlock empty = *block;

	empty.where = list_make1("false");

	char *of_none = block_sql(&empty);
	char *condition = texts_join(group_by_ties(rows->select), " AND ");

	from_attach(&outer->first->from, &block->item, true, condition);
	return expression_make(psprintf("CASE WHEN %s IS NULL THEN (%s) ELSE %s END",
									block_column(block->alias, 2, value->type, -1)->sql, of_none,
									value->sql),
						   value->type, value->location);
}
