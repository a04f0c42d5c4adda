/*
 * subquery.c
 *		Subqueries in expressions: scalar, EXISTS and IN.
 *
 * PostgreSQL runs a correlated IN for each row, and so it does NOT IN unless the subquery fits in
 * memory.  Where a row must pass them they are written with EXISTS, which it makes a join of.
 */
#include "hiveql/query/state.h"

/* A join has the subquery several times, so one that has many of its own keeps the plain form. */
#define MAX_REPEATED_QUERIES 6

/* The operands of an IN, in types that can be compared. */
typedef struct Membership
{
	Rows *rows;
	List *left; /* SQL */
	bool is_correlated;
	int queries; /* inside it */
} Membership;

static Rows *
translate_rows(Clause *clause, const HqlQuery *query)
{
	Context context = clause->select->context;

	context.outer = clause;
	context.ignores_order = true;
	return query_rows(context, query);
}

static void
check_width(const Rows *rows, int wanted, int offset)
{
	if (list_length(rows->outputs) != wanted)
		session_error(offset, ERRCODE_SYNTAX_ERROR,
					  "the subquery has %d columns in the place of %d", list_length(rows->outputs),
					  wanted);
}

static Membership
translate_membership(Clause *clause, const HqlExpr *node, bool may_be_join)
{
	const HqlExpr *operand = node->args.items[0];
	const HqlExprList *left = operand->kind == HQL_EXPR_ROW ? &operand->args : &node->args;
	Select *select = clause->select;
	int references = clause->references;
	int queries = select->context.translation->queries;
	Membership in = {.rows = translate_rows(clause, node->query)};
	List *keys = NIL;

	in.is_correlated = clause->references > references;
	in.queries = select->context.translation->queries - queries;
	check_width(in.rows, left->count, node->offset);
	if (may_be_join)
		correlation_lift(in.rows, clause->references - references);
	if (may_be_join && (in.rows->block->changes_rows || in.rows->block->has_limit))
		query_nest(select->context, in.rows);
	for (int i = 0; i < left->count; i++)
	{
		Output *output = list_nth(in.rows->outputs, i);
		List *pair =
			expression_unify(list_make2(clause_translate(clause, left->items[i]), output->value),
							 COMMON_FOR_COMPARISON, "IN");
		Expression *right = lsecond(pair);

		keys = lappend(keys, linitial(pair));
		in.left = texts_add(in.left, expression_group_key(linitial(pair)));
		output->value = expression_make(expression_group_key(right), right->type, right->location);
	}

	/* Hive makes a join of it. */
	if (may_be_join && clause_is_where(clause))
		select->input->join_keys = keys;
	return in;
}

static char *
any_sql(const Membership *in)
{
	return psprintf("((%s)" SQL_EQUALS "ANY (%s))", texts_join(in->left, ", "),
					query_sql(in->rows));
}

Expression *
subquery_translate(Clause *clause, const HqlExpr *node)
{
	HiveType *boolean = hive_type_scalar(HIVE_BOOLEAN);

	if (node->kind == HQL_EXPR_IN_SUBQUERY)
	{
		Membership in = translate_membership(clause, node, false);

		return expression_make(any_sql(&in), boolean, node->offset);
	}

	Translation *translation = clause->select->context.translation;
	int references = clause->references;
	int queries = translation->queries;
	Rows *rows = translate_rows(clause, node->query);

	references = clause->references - references;
	if (node->kind == HQL_EXPR_EXISTS)
	{
		correlation_lift(rows, references);
		return expression_make(psprintf("(EXISTS (%s))", query_sql(rows)), boolean, node->offset);
	}
	check_width(rows, 1, node->offset);
	queries = translation->queries - queries;

	Expression *joined =
		queries <= MAX_REPEATED_QUERIES ? correlation_join(clause, rows, references) : NULL;

	translation->queries += joined ? queries : 0;
	if (joined != NULL)
		return joined;
	return expression_make(psprintf("(%s)", query_sql(rows)),
						   ((Output *) linitial(rows->outputs))->value->type, node->offset);
}

static char *
exists_sql(const Membership *in, List *conditions)
{
	SqlBlock block = *in->rows->block;

	block.where = list_concat_copy(block.where, conditions);
	block.order_by = NIL;
	return psprintf("EXISTS (%s)", block_sql(&block));
}

static List *
equalities(const Membership *in)
{
	List *conditions = NIL;
	ListCell *left;
	ListCell *right;

	forboth(left, in->left, right, in->rows->outputs)
		conditions = lappend(conditions, psprintf("%s" SQL_EQUALS "%s", (char *) lfirst(left),
												  ((Output *) lfirst(right))->value->sql));
	return conditions;
}

/* No value equals it, none is NULL, and it is not NULL itself unless there are no values. */
static List *
not_in_conditions(const Membership *in)
{
	const char *right = ((Output *) linitial(in->rows->outputs))->value->sql;

	return list_make3(
		psprintf("NOT %s", exists_sql(in, equalities(in))),
		psprintf("NOT %s", exists_sql(in, list_make1(psprintf("%s IS NULL", right)))),
		psprintf("(%s IS NOT NULL OR NOT %s)", (char *) linitial(in->left), exists_sql(in, NIL)));
}

List *
subquery_conditions(Clause *clause, const HqlExpr *node)
{
	bool is_negated = node->kind == HQL_EXPR_OPERATOR && node->op == HQL_OP_NOT;

	if (is_negated)
		node = node->args.items[0];
	if (node->kind != HQL_EXPR_IN_SUBQUERY)
		return NIL;

	Membership in = translate_membership(clause, node, true);

	if (!is_negated)
		return list_make1(in.is_correlated ? exists_sql(&in, equalities(&in)) : any_sql(&in));
	if (list_length(in.left) > 1 || in.queries > MAX_REPEATED_QUERIES)
		return list_make1(psprintf("NOT %s", any_sql(&in)));

	/* What is repeated counts as often, which bounds the growth of nested ones. */
	clause->select->context.translation->queries += 2 * in.queries;
	return not_in_conditions(&in);
}
