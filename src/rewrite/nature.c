/*
 * nature.c
 *		What must be known of a query or an expression before it is moved.
 */
#include "rewrite/nature.h"

#include "access/transam.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "table/table.h"

static bool
reads_ours(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	if (IsA(node, RangeTblEntry))
		return ((RangeTblEntry *) node)->rtekind == RTE_RELATION &&
			   ((RangeTblEntry *) node)->relkind == RELKIND_FOREIGN_TABLE &&
			   table_is_ours(((RangeTblEntry *) node)->relid);
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, reads_ours, NULL, QTW_EXAMINE_RTES_BEFORE);
	return expression_tree_walker(node, reads_ours, NULL);
}

bool
nature_reads_ours(Node *node)
{
	return reads_ours(node, NULL);
}

static bool
function_may_fail(Oid function, void *unused)
{
	switch (function)
	{
		case F_NUMERIC_ADD:
		case F_NUMERIC_SUB:
		case F_NUMERIC_MUL:
		case F_NUMERIC_UMINUS:
		case F_NUMERIC_INT2:
		case F_NUMERIC_INT4:
		case F_NUMERIC_INT8:
		case F_ABS_NUMERIC:
		case F_FLOAT8PL:
		case F_FLOAT8MI:
		case F_FLOAT8MUL:
		case F_FLOAT8UM:
		case F_ABS_FLOAT8:
		case F_TEXT_BPCHAR:
		case F_LOWER_TEXT:
		case F_UPPER_TEXT:
		case F_LENGTH_TEXT:
			return false;
		default:
			return !get_func_leakproof(function) || func_volatile(function) == PROVOLATILE_VOLATILE;
	}
}

/* Comparisons are known by their estimators, since those of numerics and of mixed times leak. */
static bool
is_harmless_operator(Oid oid, Node *right)
{
	switch (oid < FirstGenbkiObjectId ? get_oprrest(oid) : InvalidOid)
	{
		case F_EQSEL:
		case F_NEQSEL:
		case F_SCALARLTSEL:
		case F_SCALARLESEL:
		case F_SCALARGTSEL:
		case F_SCALARGESEL:
			return true;
		case F_LIKESEL:
		case F_NLIKESEL:
			return IsA(right, Const) && ((Const *) right)->consttype == TEXTOID &&
				   !((Const *) right)->constisnull &&
				   strchr(TextDatumGetCString(((Const *) right)->constvalue), '\\') == NULL;
		default:
			return !function_may_fail(get_opcode(oid), NULL);
	}
}

/* Those that are null for no rows, and count. */
static bool
is_known_aggregate(const Aggref *call)
{
	static const char *const names[] = {
		"count", "sum",	   "avg",		 "min",			"max",		"bool_and", "bool_or",
		"every", "stddev", "stddev_pop", "stddev_samp", "variance", "var_pop",	"var_samp"};
	const char *name = call->aggfnoid < FirstGenbkiObjectId ? get_func_name(call->aggfnoid) : "";

	for (size_t i = 0; i < lengthof(names); i++)
		if (strcmp(name, names[i]) == 0)
			return true;
	return false;
}

static bool
has_row_value(Node *node, void *unused)
{
	return node != NULL &&
		   (IsA(node, Var) || IsA(node, Aggref) || IsA(node, SubLink) || IsA(node, CaseTestExpr) ||
			(IsA(node, Param) && ((Param *) node)->paramkind != PARAM_EXTERN) ||
			expression_tree_walker(node, has_row_value, NULL));
}

static bool
may_do_harm(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	switch (nodeTag(node))
	{
		case T_Query:
			return ((Query *) node)->rowMarks != NIL || ((Query *) node)->hasTargetSRFs ||
				   query_tree_walker((Query *) node, may_do_harm, NULL, 0);
		case T_FuncExpr:
		case T_OpExpr:
		case T_CoerceViaIO:
		case T_ArrayCoerceExpr:
		case T_SQLValueFunction:
			if (!has_row_value(node, NULL))
				return contain_volatile_functions(node);
			if (IsA(node, OpExpr)
					? !is_harmless_operator(((OpExpr *) node)->opno, llast(((OpExpr *) node)->args))
					: !IsA(node, FuncExpr) || function_may_fail(((FuncExpr *) node)->funcid, NULL))
				return true;
			break;
		case T_ScalarArrayOpExpr:
			if (!is_harmless_operator(((ScalarArrayOpExpr *) node)->opno, node))
				return true;
			break;
		case T_Aggref:
			if (!is_known_aggregate((Aggref *) node))
				return true;
			break;
		case T_SubLink:
			if (((SubLink *) node)->subLinkType != EXISTS_SUBLINK &&
				((SubLink *) node)->subLinkType != ANY_SUBLINK)
				return true;
			break;
		case T_ArrayExpr:
			if (((ArrayExpr *) node)->multidims)
				return true;
			break;
		case T_BoolExpr:
		case T_BooleanTest:
		case T_CaseExpr:
		case T_CaseTestExpr:
		case T_CoalesceExpr:
		case T_CollateExpr:
		case T_Const:
		case T_FromExpr:
		case T_JoinExpr:
		case T_List:
		case T_NullTest:
		case T_Param:
		case T_RangeTblRef:
		case T_RelabelType:
		case T_SetOperationStmt:
		case T_SortGroupClause:
		case T_TargetEntry:
		case T_Var:
			break;
		default:
			return true;
	}
	return expression_tree_walker(node, may_do_harm, NULL);
}

bool
nature_is_harmless(Node *node)
{
	return !may_do_harm(node, NULL);
}

static bool
refers_up(Node *node, Index *levels)
{
	if (node == NULL)
		return false;
	if ((IsA(node, Var) && ((Var *) node)->varlevelsup >= *levels) ||
		(IsA(node, Aggref) && ((Aggref *) node)->agglevelsup >= *levels) ||
		(IsA(node, GroupingFunc) && ((GroupingFunc *) node)->agglevelsup >= *levels))
		return true;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, refers_up, &(Index){*levels + 1}, 0);
	return expression_tree_walker(node, refers_up, levels);
}

bool
nature_refers_up(Node *node, int levels)
{
	return query_or_expression_tree_walker(node, refers_up, &(Index){levels}, 0);
}

bool
nature_depends_on(void *expression, Bitmapset *parameters)
{
	const Param *parameter = expression;

	if (expression == NULL)
		return false;
	if (IsA(expression, Param))
		return parameter->paramkind == PARAM_EXEC && bms_is_member(parameter->paramid, parameters);
	return IsA(expression, SubPlan) ||
		   expression_tree_walker(expression, nature_depends_on, parameters);
}

static bool
picks_rows(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	if (IsA(node, RangeTblEntry))
		return ((RangeTblEntry *) node)->rtekind == RTE_CTE ||
			   ((RangeTblEntry *) node)->tablesample != NULL;
	if (!IsA(node, Query))
		return expression_tree_walker(node, picks_rows, NULL);

	Query *query = (Query *) node;

	return query->limitCount != NULL || query->limitOffset != NULL || query->hasDistinctOn ||
		   query->hasWindowFuncs || query->rowMarks != NIL ||
		   query_tree_walker(query, picks_rows, NULL, QTW_EXAMINE_RTES_BEFORE);
}

bool
nature_picks_rows(Node *node)
{
	return picks_rows(node, NULL);
}

bool
nature_is_plain(const Query *query)
{
	return query->setOperations == NULL && query->cteList == NIL && !query->hasAggs &&
		   query->groupClause == NIL && query->groupingSets == NIL && query->havingQual == NULL &&
		   !query->hasWindowFuncs && !query->hasTargetSRFs && query->distinctClause == NIL &&
		   query->sortClause == NIL && query->limitCount == NULL && query->limitOffset == NULL &&
		   query->rowMarks == NIL;
}

List *
nature_conjuncts(Node *condition)
{
	List *conjuncts = NIL;
	ListCell *cell;

	check_stack_depth();
	if (!is_andclause(condition))
		return condition ? list_make1(condition) : NIL;
	foreach(cell, ((BoolExpr *) condition)->args)
		conjuncts = list_concat(conjuncts, nature_conjuncts(lfirst(cell)));
	return conjuncts;
}
