/*
 * membership.c
 *		Turns IN and NOT IN into EXISTS and NOT EXISTS.
 */
#include "rewrite/membership.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "rewrite/making.h"
#include "rewrite/nature.h"

/* The oid of boolean < boolean, for which PostgreSQL has no name. */
#define BOOLEAN_LESS_OPERATOR 58

/* The subquery as the only table of a new one, whose target list is its columns. */
static Query *
select_from(const SubLink *link)
{
	Query *query = makeNode(Query);
	Query *members = copyObject((Query *) link->subselect);

	IncrementVarSublevelsUp((Node *) members, 1, 1);
	query->targetList = making_from(query, members, "members");
	return query;
}

/* Replaces the parameters by which a SubLink's test names the columns of its subquery. */
static Node *
fill_in(Node *node, List *columns)
{
	if (node != NULL && IsA(node, Param) && ((Param *) node)->paramkind == PARAM_SUBLINK)
		return (Node *) copyObject(
			list_nth_node(TargetEntry, columns, ((Param *) node)->paramid - 1)->expr);
	return expression_tree_mutator(node, fill_in, columns);
}

/* Has the query a row that passes the SubLink's test? */
static Node *
make_exists(const SubLink *link, Query *query)
{
	Node *test = copyObject(link->testexpr);

	IncrementVarSublevelsUp(test, 1, 0);
	query->jointree->quals =
		make_and_qual(query->jointree->quals, fill_in(test, query->targetList));
	query->targetList = NIL;
	return making_link(EXISTS_SUBLINK, query);
}

/* (SELECT bool_or(value IS NULL) FROM ...), which is null if there are no rows. */
static Node *
make_has_null(const SubLink *link, Node *value)
{
	Query *query = select_from(link);
	Expr *is_null = making_null_test(fill_in(value, query->targetList), IS_NULL);

	query->targetList =
		list_make1(makeTargetEntry(making_aggregate(F_BOOL_OR, is_null), 1, NULL, false));
	query->hasAggs = true;
	return making_link(EXPR_SUBLINK, query);
}

/*
 * Nothing is in an empty set.  Otherwise a null on either side makes the answer unknown, unless there
 * is a match:
 *
 *		NOT EXISTS (a match) AND coalesce(has_null < (x IS NOT NULL), true)
 */
static List *
replace_not_in(const SubLink *link)
{
	const OpExpr *equality = (OpExpr *) link->testexpr;

	if (!is_opclause(equality) || !op_strict(equality->opno) ||
		!op_hashjoinable(equality->opno, exprType(linitial(equality->args))) ||
		!contain_vars_of_level(linitial(equality->args), 0) || nature_refers_up(link->subselect, 1))
		return NIL;

	/* It is evaluated twice, and must give the same rows each time. */
	if (contain_volatile_functions(link->subselect) || nature_picks_rows(link->subselect))
		return NIL;

	Expr *has_no_nulls =
		make_opclause(BOOLEAN_LESS_OPERATOR, BOOLOID, false,
					  (Expr *) make_has_null(link, lsecond(equality->args)),
					  making_null_test(copyObject(linitial(equality->args)), IS_NOT_NULL),
					  InvalidOid, InvalidOid);
	Expr *is_known = making_coalesce(has_no_nulls, (Expr *) makeBoolConst(true, false));

	return list_make2(make_notclause((Expr *) make_exists(link, select_from(link))), is_known);
}

/* The planner makes a join of EXISTS only if WHERE alone refers to the outer query. */
static List *
replace_in(const SubLink *link)
{
	Query *query = copyObject((Query *) link->subselect);
	Node *condition = query->jointree->quals;

	query->jointree->quals = NULL;
	if (!nature_is_plain(query) || !contain_vars_of_level(condition, 1) ||
		nature_refers_up((Node *) query, 1) || contain_volatile_functions(link->subselect))
		return NIL;
	query->jointree->quals = condition;
	if (!nature_is_harmless((Node *) query) || !nature_is_harmless(link->testexpr))
		return NIL;
	return list_make1(make_exists(link, query));
}

List *
membership_conditions(Node *condition)
{
	bool is_negated = is_notclause(condition);
	const SubLink *link =
		is_negated ? (SubLink *) get_notclausearg(condition) : (SubLink *) condition;

	if (!IsA(link, SubLink) || link->subLinkType != ANY_SUBLINK ||
		checkExprHasSubLink(link->testexpr) || contain_volatile_functions(link->testexpr) ||
		!nature_reads_ours(link->subselect))
		return NIL;
	return is_negated ? replace_not_in(link) : replace_in(link);
}
