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

#include "rewrite/grouped.h"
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

/* Is it one value against a subquery that can be run twice, and be joined by hashing? */
static bool
is_plain_membership(const SubLink *link)
{
	const OpExpr *equality = (OpExpr *) link->testexpr;

	return is_opclause(equality) && op_strict(equality->opno) &&
		   op_hashjoinable(equality->opno, exprType(linitial(equality->args))) &&
		   contain_vars_of_level(linitial(equality->args), 0) &&
		   !nature_refers_up(link->subselect, 1) && !contain_volatile_functions(link->subselect) &&
		   !nature_picks_rows(link->subselect);
}

/*
 * Where there is no match: is the answer false, and not unknown?  Nothing is in an empty set, and
 * otherwise a null on either side makes it unknown.
 *
 *		coalesce(has_null < (x IS NOT NULL), true)
 */
static Expr *
make_is_known(const SubLink *link)
{
	const OpExpr *equality = (OpExpr *) link->testexpr;
	Expr *has_no_nulls =
		make_opclause(BOOLEAN_LESS_OPERATOR, BOOLOID, false,
					  (Expr *) make_has_null(link, lsecond(equality->args)),
					  making_null_test(copyObject(linitial(equality->args)), IS_NOT_NULL),
					  InvalidOid, InvalidOid);

	return making_coalesce(has_no_nulls, (Expr *) makeBoolConst(true, false));
}

static List *
replace_not_in(const SubLink *link)
{
	return is_plain_membership(link)
			   ? list_make2(make_notclause((Expr *) make_exists(link, select_from(link))),
							make_is_known(link))
			   : NIL;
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

static bool
is_our_membership(const SubLink *link)
{
	return IsA(link, SubLink) && link->subLinkType == ANY_SUBLINK &&
		   !checkExprHasSubLink(link->testexpr) && !contain_volatile_functions(link->testexpr) &&
		   nature_reads_ours(link->subselect);
}

/* has_match OR (NOT is_known AND NULL) */
Node *
membership_join(Query *query, const SubLink *link)
{
	Node *has_match = is_our_membership(link) && is_plain_membership(link)
						  ? grouped_join(query, (SubLink *) make_exists(link, select_from(link)))
						  : NULL;

	if (has_match == NULL)
		return NULL;

	Expr *otherwise =
		make_andclause(list_make2(make_notclause(make_is_known(link)), makeBoolConst(false, true)));

	return (Node *) make_orclause(list_make2(has_match, otherwise));
}

List *
membership_conditions(Node *condition)
{
	bool is_negated = is_notclause(condition);
	const SubLink *link =
		is_negated ? (SubLink *) get_notclausearg(condition) : (SubLink *) condition;

	if (!is_our_membership(link))
		return NIL;
	return is_negated ? replace_not_in(link) : replace_in(link);
}
