/*
 * group.c
 *		GROUP BY with its grouping sets, and DISTINCT.
 */
#include "hiveql/query/state.h"

#include "access/htup_details.h"

/* GROUPING__ID is an int, with a bit for each. */
#define MAX_SET_KEYS 31

GroupKey *
group_find(const Select *select, Term term)
{
	ListCell *cell;

	foreach(cell, select->keys)
	{
		GroupKey *key = lfirst(cell);

		if (term.column ? key->term.column == term.column
						: names_match(select->columns, key->term, term.node))
			return key;
	}
	return NULL;
}

/* PostgreSQL would take a bare number for a position. */
static const char *
key_sql(const Expression *value)
{
	return value->is_constant && !hive_kind_is_nested(value->type->kind)
			   ? psprintf("CAST(%s AS %s)", value->sql, hive_type_sql(value->type))
			   : expression_group_key(value);
}

static Term
term_of(Select *select, const HqlExpr *node)
{
	Output *output = items_at_position(select, node, "hive.groupby.position.alias");

	return output ? output->term : names_term(select->columns, node);
}

static void
add_key(Select *select, Term term)
{
	GroupKey *twin = group_find(select, term);

	if (twin != NULL)
	{
		select->keys = lappend(select->keys, twin);
		return;
	}

	if (list_length(select->keys) >= MaxTupleAttributeNumber)
		session_error(term.offset, ERRCODE_TOO_MANY_COLUMNS, "GROUP BY can have at most %d keys",
					  MaxTupleAttributeNumber);

	Clause clause = clause_make(select, "GROUP BY", STAGE_FROM);
	int64 weight_before = select->context.translation->weight;
	Expression *value = clause_term(&clause, term);
	GroupKey *key = palloc(sizeof(GroupKey));

	*key = (GroupKey){.term = term,
					  .sql = key_sql(value),
					  .weight = select->context.translation->weight - weight_before,
					  .is_constant = value->is_constant,
					  .is_unused = select->query->grouping == HQL_GROUP_SETS};
	if (select->below != NULL)
		key->sql = block_add(select->below, expression_make(key->sql, value->type, -1))->sql;
	key->value = expression_from_group_key(key->sql, value->type, term.offset);
	select->keys = lappend(select->keys, key);
}

static List *
key_texts(List *keys)
{
	List *texts = NIL;
	ListCell *cell;

	foreach(cell, keys)
		texts = texts_add(texts, ((GroupKey *) lfirst(cell))->sql);
	return texts;
}

static char *
translate_set(Select *select, const HqlExpr *set)
{
	List *keys = NIL;

	for (int i = 0; i < set->args.count; i++)
	{
		Term term = term_of(select, set->args.items[i]);

		if (select->query->group_by.count == 0 && group_find(select, term) == NULL)
			add_key(select, term);

		GroupKey *key = group_find(select, term);

		if (key == NULL)
			session_error(set->args.items[i]->offset, ERRCODE_GROUPING_ERROR,
						  "a grouping set has an expression that is not in GROUP BY");
		key->is_unused = false;
		keys = lappend(keys, key);
	}
	return psprintf("(%s)", texts_join(key_texts(keys), ", "));
}

static char *
translate_sets(Select *select)
{
	const HqlQuery *query = select->query;
	List *sets = NIL;
	ListCell *cell;

	if (query->grouping != HQL_GROUP_SETS)
		return psprintf("%s (%s)", query->grouping == HQL_GROUP_ROLLUP ? "ROLLUP" : "CUBE",
						texts_join(key_texts(select->keys), ", "));
	for (int i = 0; i < query->grouping_sets.count; i++)
		sets = lappend(sets, translate_set(select, query->grouping_sets.items[i]));
	foreach(cell, select->keys)
	{
		GroupKey *key = lfirst(cell);

		if (key->is_unused)
			key->value = expression_null(key->value->type, key->term.offset);
	}
	return psprintf("DISTINCT GROUPING SETS (%s)", texts_join(sets, ", "));
}

/* PostgreSQL confuses the keys of grouping sets if one is a constant, or a part of another. */
static bool
has_computed_key(Select *select)
{
	const HqlExprList *keys = &select->query->group_by;

	for (int i = 0; i < keys->count; i++)
		if (term_of(select, keys->items[i]).column == NULL)
			return true;
	return keys->count == 0;
}

void
group_translate(Select *select, List *implied)
{
	const HqlQuery *query = select->query;
	bool has_sets = query->grouping != HQL_GROUP_PLAIN;
	ListCell *cell;

	if (has_sets && select->below == NULL && has_computed_key(select))
		select->below = select_push(select);
	for (int i = 0; i < query->group_by.count; i++)
		add_key(select, term_of(select, query->group_by.items[i]));
	foreach(cell, implied)
		add_key(select, ((Output *) lfirst(cell))->term);
	select->block->changes_rows = true;
	select->block->group_by =
		has_sets ? list_make1(translate_sets(select)) : key_texts(select->keys);
	if (!has_sets)
		return;
	if (list_length(select->keys) > MAX_SET_KEYS)
		session_error(query->offset, ERRCODE_TOO_MANY_COLUMNS,
					  "grouping sets can have at most %d keys", MAX_SET_KEYS);

	/* Hive has no grand total of no rows. */
	select->block->having = list_make1("pg_catalog.count(*) OPERATOR(pg_catalog.>) 0");
}

/* A bit for each key, the first highest, which is set where the row's grouping set lacks the key. */
static Expression *
grouping_bits(List *keys, int offset)
{
	List *terms = NIL;
	ListCell *cell;

	foreach(cell, keys)
	{
		const GroupKey *key = lfirst(cell);
		int weight = 1 << (list_length(keys) - 1 - foreach_current_index(cell));

		terms = lappend(terms, key->is_unused ? psprintf("%d", weight)
											  : psprintf("(GROUPING(%s) OPERATOR(pg_catalog.*) %d)",
														 key->sql, weight));
	}
	return expression_make(
		psprintf("CAST(%s AS integer)", texts_join(terms, " OPERATOR(pg_catalog.+) ")),
		hive_type_scalar(HIVE_INT), offset);
}

Expression *
group_id(const Select *select, int offset)
{
	if (select->query->grouping == HQL_GROUP_PLAIN || select->keys == NIL)
		session_error(offset, ERRCODE_GROUPING_ERROR,
					  "GROUPING__ID needs ROLLUP, CUBE or GROUPING SETS");
	return grouping_bits(select->keys, offset);
}

Expression *
group_grouping(const Select *select, const HqlExpr *call)
{
	List *keys = NIL;

	if (call->args.count < 1 || call->args.count > MAX_SET_KEYS)
		session_error(call->offset, ERRCODE_GROUPING_ERROR, "grouping() takes 1 to %d keys",
					  MAX_SET_KEYS);
	for (int i = 0; i < call->args.count; i++)
	{
		GroupKey *key = group_find(select, names_term(select->columns, call->args.items[i]));

		if (key == NULL)
			session_error(call->args.items[i]->offset, ERRCODE_GROUPING_ERROR,
						  "an argument of grouping() must be a key of GROUP BY");
		keys = lappend(keys, key);
	}
	return grouping_bits(keys, call->offset);
}

/* As GROUP BY, which also serves for values that PostgreSQL can't compare. */
void
group_distinct(Select *select, Rows *rows)
{
	ListCell *cell;

	if (rows->block->changes_rows)
		query_nest(select->context, rows);
	foreach(cell, rows->outputs)
	{
		Output *output = lfirst(cell);
		const char *key = key_sql(output->value);

		rows->block->group_by = texts_add(rows->block->group_by, key);
		if (!output->value->is_constant)
			output->value =
				expression_from_group_key(key, output->value->type, output->value->location);
	}
	rows->block->changes_rows = true;
	rows->is_ordered = false;
}
