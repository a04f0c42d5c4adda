/*
 * rewrite.c
 *		Finds the subqueries that can become joins.
 */
#include "rewrite/rewrite.h"

#include "access/xact.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/planner.h"
#include "rewrite/rewriteManip.h"
#include "tcop/tcopprot.h"
#include "utils/plancache.h"

#include "rewrite/grouped.h"
#include "rewrite/membership.h"
#include "rewrite/nature.h"
#include "rewrite/reparse.h"
#include "rewrite/set_operation.h"

/* One query, without those that it contains. */
typedef struct Level
{
	Query *query;
	bool is_changed;
} Level;

void (*rewrite_first_statement_hook)(QueryDesc *query);

static bool has_planned;

static planner_hook_type next_planner;
static ExecutorStart_hook_type next_start_hook;

static Node *
join_groups(Node *node, Level *level)
{
	if (node == NULL || IsA(node, Query))
		return node;

	const SubLink *link = IsA(node, SubLink) ? (SubLink *) node : NULL;
	Node *value = link == NULL						 ? NULL
				  : link->subLinkType == ANY_SUBLINK ? membership_join(level->query, link)
													 : grouped_join(level->query, link);

	level->is_changed |= value != NULL;
	return value ? value : expression_tree_mutator(node, join_groups, level);
}

/* Of a query that groups, only the arguments of aggregates see the rows of FROM. */
static bool
join_groups_in_aggregates(Node *node, Level *level)
{
	if (node == NULL || !IsA(node, Aggref))
		return node != NULL && !IsA(node, Query) &&
			   expression_tree_walker(node, join_groups_in_aggregates, level);

	Aggref *call = (Aggref *) node;

	if (call->agglevelsup == 0)
	{
		call->args = (List *) join_groups((Node *) call->args, level);
		call->aggfilter = (Expr *) join_groups((Node *) call->aggfilter, level);
	}
	return false;
}

/* The planner makes a join of such a conjunct itself. */
static bool
becomes_join(Node *condition)
{
	if (IsA(condition, SubLink) && ((SubLink *) condition)->subLinkType == ANY_SUBLINK)
		return true;
	if (is_notclause(condition))
		condition = (Node *) get_notclausearg(condition);
	return IsA(condition, SubLink) && ((SubLink *) condition)->subLinkType == EXISTS_SUBLINK;
}

static bool
rewrite_level(Query *query)
{
	Level level = {.query = query};
	List *conditions = NIL;
	ListCell *cell;

	if (!query->hasSubLinks || query->commandType != CMD_SELECT || query->rowMarks != NIL ||
		query->jointree->fromlist == NIL)
		return false;
	foreach(cell, nature_conjuncts(query->jointree->quals))
	{
		Node *condition = lfirst(cell);
		List *replacement = membership_conditions(condition);

		level.is_changed |= replacement != NIL;
		if (replacement != NIL)
			conditions = list_concat(conditions, replacement);
		else
			conditions = lappend(
				conditions, becomes_join(condition) ? condition : join_groups(condition, &level));
	}
	if (level.is_changed)
		query->jointree->quals = (Node *) make_ands_explicit(conditions);
	if (query->hasAggs || query->groupClause != NIL || query->groupingSets != NIL ||
		query->havingQual != NULL)
		join_groups_in_aggregates((Node *) list_make2(query->targetList, query->havingQual),
								  &level);
	else
		query->targetList = (List *) join_groups((Node *) query->targetList, &level);
	return level.is_changed;
}

static bool
rewrite_all(Node *node, bool *is_changed)
{
	if (node == NULL || !IsA(node, Query))
		return expression_tree_walker(node, rewrite_all, is_changed);
	query_tree_walker((Query *) node, rewrite_all, is_changed, 0);
	*is_changed |= rewrite_level((Query *) node);
	return false;
}

/* Changes the query in place, and returns whether it did. */
static bool
rewrite_subqueries(Query *query)
{
	bool is_changed = false;

	if (!nature_reads_ours((Node *) query))
		return false;
	rewrite_all((Node *) query, &is_changed);
	return set_operations_group(query) || is_changed;
}

static PlannedStmt *
plan_query(Query *query, const char *text, int options, ParamListInfo parameters)
{
	has_planned = true;
	rewrite_subqueries(query);
	return (next_planner ? next_planner : standard_planner)(query, text, options, parameters);
}

/* A plan that was made without the hook may also have been kept for the next time. */
static void
plan_first_statement(QueryDesc *running, int flags)
{
	/* A set operation has an entry for each of its operands, and one for a table. */
	if ((running->plannedstmt->subplans == NIL && list_length(running->plannedstmt->rtable) < 3) ||
		!nature_reads_ours((Node *) running->plannedstmt->rtable))
		return;
	ResetPlanCache();

	Query *query = flags & EXEC_FLAG_BACKWARD ? NULL : reparse_query(running);

	if (query != NULL && rewrite_subqueries(query))
		running->plannedstmt =
			pg_plan_query(query, running->sourceText, CURSOR_OPT_PARALLEL_OK, running->params);
}

static void
start_executor(QueryDesc *query, int flags)
{
	if (!has_planned && !IsInParallelMode())
	{
		const PlannedStmt *missed = query->plannedstmt;

		has_planned = true;
		if (rewrite_first_statement_hook != NULL)
			rewrite_first_statement_hook(query);
		if (query->plannedstmt == missed)
			plan_first_statement(query, flags);
	}
	(next_start_hook ? next_start_hook : standard_ExecutorStart)(query, flags);
}

void
rewrite_install_hooks(void)
{
	next_start_hook = ExecutorStart_hook;
	ExecutorStart_hook = start_executor;
	next_planner = planner_hook;
	planner_hook = plan_query;
}
