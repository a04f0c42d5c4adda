/*
 * joins.c
 *		Lets a join on a partition key prune.
 */
#include "scan/joins.h"

#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/restrictinfo.h"
#include "optimizer/subselect.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/lsyscache.h"

#include "scan/prune.h"

/* A heap is worth reading once more if it has this few pages, or is this much the smaller. */
#define FEW_PAGES 16
#define SIZE_RATIO 32

Var *
joins_plain_column(Expr *expr)
{
	if (IsA(expr, RelabelType))
		expr = ((RelabelType *) expr)->arg;
	return IsA(expr, Var) ? (Var *) expr : NULL;
}

static bool
is_the_key(PlannerInfo *root, RelOptInfo *rel, EquivalenceClass *class, EquivalenceMember *member,
		   void *key)
{
	const Var *var = joins_plain_column(member->em_expr);

	return var != NULL && (Index) var->varno == rel->relid && var->varattno == *(AttrNumber *) key;
}

int
joins_last_key(const RelOptInfo *rel, const Table *table, Expr *condition)
{
	int level = prune_level(table, rel->relid, condition);

	return level <= table->key_count ? level - 1 : -1;
}

List *
joins_on_keys(PlannerInfo *root, RelOptInfo *rel, const Table *table)
{
	List *joins = NIL;
	ListCell *cell;

	for (int key = 0; key < table->key_count && rel->has_eclass_joins; key++)
		joins = list_concat(
			joins, generate_implied_equalities_for_column(root, rel, is_the_key, &table->keys[key],
														  rel->lateral_referencers));
	foreach(cell, rel->joininfo)
	{
		RestrictInfo *info = lfirst_node(RestrictInfo, cell);

		if (info->mergeopfamilies != NIL && join_clause_is_movable_to(info, rel) &&
			joins_last_key(rel, table, info->clause) >= 0)
			joins = lappend(joins, info);
	}
	return joins;
}

static bool
is_small_heap(PlannerInfo *root, const RelOptInfo *other, double bytes)
{
	const RangeTblEntry *entry = planner_rt_fetch(other->relid, root);

	return other->reloptkind == RELOPT_BASEREL && entry->rtekind == RTE_RELATION && !entry->inh &&
		   entry->tablesample == NULL &&
		   (entry->relkind == RELKIND_RELATION || entry->relkind == RELKIND_MATVIEW) &&
		   entry->securityQuals == NIL &&
		   other->pages <= Max(FEW_PAGES, bytes / BLCKSZ / SIZE_RATIO);
}

static bool
belongs_to_plan(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	return IsA(node, SubPlan) || IsA(node, AlternativeSubPlan) || IsA(node, PlaceHolderVar) ||
		   (IsA(node, Param) && ((Param *) node)->paramkind != PARAM_EXTERN) ||
		   expression_tree_walker(node, belongs_to_plan, NULL);
}

/* The column, from the rows that pass those of the table's conditions that can be repeated. */
static Query *
select_column(PlannerInfo *root, const RelOptInfo *other, Expr *column)
{
	Query *query = makeNode(Query);
	RangeTblRef *reference = makeNode(RangeTblRef);
	List *conditions = NIL;
	ListCell *cell;

	foreach(cell, other->baserestrictinfo)
	{
		const RestrictInfo *info = lfirst_node(RestrictInfo, cell);

		if (!info->pseudoconstant && !belongs_to_plan((Node *) info->clause, NULL) &&
			!contain_volatile_functions((Node *) info->clause))
			conditions = lappend(conditions, copyObject(info->clause));
	}
	column = copyObject(column);
	ChangeVarNodes((Node *) list_make2(conditions, column), (int) other->relid, 1, 0);
	compat_forget_outer_joins(joins_plain_column(column));

	reference->rtindex = 1;
	query->commandType = CMD_SELECT;
	query->rtable = list_make1(copyObject(planner_rt_fetch(other->relid, root)));
	compat_copy_permissions(query, root->parse);
	query->jointree = makeFromExpr(list_make1(reference), (Node *) make_ands_explicit(conditions));
	query->targetList = list_make1(makeTargetEntry(column, 1, NULL, false));
	return query;
}

/* The subplan runs while the scan's own Gather is starting, when no other can. */
static Node *
plan_serially(PlannerInfo *root, SubLink *link)
{
	int workers = max_parallel_workers_per_gather;
	Node *volatile planned = NULL;

	max_parallel_workers_per_gather = 0;
	PG_TRY();
	{
		planned = SS_process_sublinks(root, (Node *) link, true);
	}
	PG_FINALLY();
	{
		max_parallel_workers_per_gather = workers;
	}
	PG_END_TRY();
	return planned;
}

Expr *
joins_condition(PlannerInfo *root, RelOptInfo *rel, RestrictInfo *join, double bytes)
{
	if (!is_opclause(join->clause) || !restriction_is_securely_promotable(join, rel))
		return NULL;

	const OpExpr *equality = (OpExpr *) join->clause;
	bool key_is_left = bms_is_member((int) rel->relid, join->left_relids);
	Oid operator_oid = key_is_left ? equality->opno : get_commutator(equality->opno);
	Expr *key = list_nth(equality->args, !key_is_left);
	Expr *column = list_nth(equality->args, key_is_left);

	/* An outer join may make a plain column null, which matches no key; it can't add values. */
	if (joins_plain_column(column) == NULL || joins_plain_column(key) == NULL ||
		!OidIsValid(operator_oid) || !op_strict(operator_oid) ||
		!op_hashjoinable(operator_oid, exprType((Node *) key)))
		return NULL;

	RelOptInfo *other = find_base_rel(root, joins_plain_column(column)->varno);

	if (!is_small_heap(root, other, bytes))
		return NULL;

	SubLink *link = makeNode(SubLink);
	Param *value = makeNode(Param);

	value->paramkind = PARAM_SUBLINK;
	value->paramid = 1;
	value->paramtype = exprType((Node *) column);
	value->paramtypmod = exprTypmod((Node *) column);
	value->paramcollid = exprCollation((Node *) column);
	link->subLinkType = ANY_SUBLINK;
	link->subselect = (Node *) select_column(root, other, column);
	link->testexpr = (Node *) make_opclause(operator_oid, BOOLOID, false, copyObject(key),
											&value->xpr, InvalidOid, equality->inputcollid);
	fix_opfuncids(link->testexpr);

	Node *condition = plan_serially(root, link);

	return IsA(condition, SubPlan) && ((SubPlan *) condition)->useHashTable ? (Expr *) condition
																			: NULL;
}
