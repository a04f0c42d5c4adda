/*
 * set_operation.c
 *		Turns UNION, INTERSECT and EXCEPT into GROUP BY.
 */
#include "rewrite/set_operation.h"

#include "access/htup_details.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/tlist.h"
#include "parser/parse_clause.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/fmgroids.h"

#include "rewrite/making.h"
#include "rewrite/nature.h"
#include "settings.h"

#define operand_entry(query, leaf) \
	rt_fetch(((const RangeTblRef *) (leaf))->rtindex, (query)->rtable)

static bool
has_only_unions(const Node *node)
{
	const SetOperationStmt *step = (const SetOperationStmt *) node;

	check_stack_depth();
	return IsA(node, RangeTblRef) ||
		   (step->op == SETOP_UNION && has_only_unions(step->larg) && has_only_unions(step->rarg));
}

/* Is a row in its result or not by which operands have it, with no cast or other collation between? */
static bool
goes_by_presence(const Query *query, const Node *node, const SetOperationStmt *top, bool may_cast)
{
	const SetOperationStmt *step = (const SetOperationStmt *) node;

	check_stack_depth();
	if (IsA(node, RangeTblRef))
		return may_cast || tlist_same_datatypes(operand_entry(query, node)->subquery->targetList,
												top->colTypes, true);
	return !(step->op == SETOP_EXCEPT && step->all) && equal(step->colTypes, top->colTypes) &&
		   equal(step->colCollations, top->colCollations) &&
		   goes_by_presence(query, step->larg, top, may_cast) &&
		   goes_by_presence(query, step->rarg, top, may_cast);
}

static List *
with_side(List *target_list, Expr *side)
{
	return lappend(target_list, makeTargetEntry(side, (AttrNumber) (list_length(target_list) + 1),
												"side", false));
}

/* Gives an operand a column with its number, and returns whether a group has a row of it. */
static Expr *
mark_operand(RangeTblEntry *entry, int number, int side_column)
{
	Query *marked = makeNode(Query);
	Var *side = makeVar(1, side_column, INT4OID, -1, InvalidOid, 0);
	Expr *test = make_opclause(Int4EqualOperator, BOOLOID, false, &side->xpr,
							   making_integer(number), InvalidOid, InvalidOid);

	IncrementVarSublevelsUp((Node *) entry->subquery, 1, 1);
	marked->targetList =
		with_side(making_from(marked, entry->subquery, "operands"), making_integer(number));
	entry->subquery = marked;
	entry->eref->colnames = lappend(entry->eref->colnames, makeString("side"));
	return making_aggregate(F_BOOL_OR, test);
}

/* Makes each step a UNION ALL.  If the operands are marked, returns which groups to keep. */
static Expr *
concatenate(Query *query, Node *node, int side_column)
{
	SetOperationStmt *step = (SetOperationStmt *) node;

	check_stack_depth();
	if (IsA(node, RangeTblRef))
		return side_column > 0 ? mark_operand(operand_entry(query, node),
											  ((RangeTblRef *) node)->rtindex, side_column)
							   : NULL;

	Expr *left = concatenate(query, step->larg, side_column);
	Expr *right = concatenate(query, step->rarg, side_column);
	SetOperation operation = step->op;

	step->op = SETOP_UNION;
	step->all = true;
	step->groupClauses = NIL;
	if (side_column == 0)
		return NULL;
	step->colTypes = lappend_oid(step->colTypes, INT4OID);
	step->colTypmods = lappend_int(step->colTypmods, -1);
	step->colCollations = lappend_oid(step->colCollations, InvalidOid);
	return makeBoolExpr(operation == SETOP_UNION ? OR_EXPR : AND_EXPR,
						list_make2(left, operation == SETOP_EXCEPT ? make_notclause(right) : right),
						-1);
}

/* The query keeps its WITH, ORDER BY and LIMIT, and its operands go one level down. */
static void
group_operands(Query *query, bool marks)
{
	Query *all = makeNode(Query);
	int side_column = marks ? list_length(query->targetList) + 1 : 0;
	ListCell *clause;
	ListCell *target;

	IncrementVarSublevelsUp_rtable(query->rtable, 1, 0);
	all->commandType = CMD_SELECT;
	all->rtable = query->rtable;
	all->jointree = query->jointree;
	all->setOperations = query->setOperations;
	all->targetList = copyObject(query->targetList);
	if (marks)
		all->targetList =
			with_side(all->targetList,
					  &makeVar(((Var *) linitial_node(TargetEntry, all->targetList)->expr)->varno,
							   side_column, INT4OID, -1, InvalidOid, 0)
						   ->xpr);

	query->groupClause = ((SetOperationStmt *) query->setOperations)->groupClauses;
	query->havingQual = (Node *) concatenate(all, all->setOperations, side_column);
	query->hasAggs = marks;
	query->setOperations = NULL;

	List *columns = making_from(query, all, "operands");

	forboth(clause, query->groupClause, target, query->targetList)
	{
		TargetEntry *entry = lfirst(target);

		entry->expr = list_nth_node(TargetEntry, columns, entry->resno - 1)->expr;
		lfirst_node(SortGroupClause, clause)->tleSortGroupRef =
			assignSortGroupRef(entry, query->targetList);
	}
}

/* The planner needs the UNION of a recursive query as it is. */
static bool
group_all(Node *node, bool *is_changed)
{
	if (node == NULL || (IsA(node, CommonTableExpr) && ((CommonTableExpr *) node)->cterecursive))
		return false;
	if (!IsA(node, Query))
		return expression_tree_walker(node, group_all, is_changed);

	Query *query = (Query *) node;
	const SetOperationStmt *top = (SetOperationStmt *) query->setOperations;

	query_tree_walker(query, group_all, is_changed, 0);
	if (top == NULL || top->all || top->groupClauses == NIL ||
		!grouping_is_hashable(top->groupClauses) || !nature_reads_ours(node))
		return false;

	bool marks = !has_only_unions(query->setOperations);

	if (list_length(top->colTypes) < MaxTupleAttributeNumber &&
		goes_by_presence(query, query->setOperations, top, !marks))
	{
		group_operands(query, marks);
		*is_changed = true;
	}
	return false;
}

bool
set_operations_group(Query *query)
{
	bool is_changed = false;

	if (settings.vectorize != VECTORIZE_OFF && enable_hashagg)
		group_all((Node *) query, &is_changed);
	return is_changed;
}
