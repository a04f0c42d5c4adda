/*
 * jit.c
 *		Keeps the JIT compiler away from plans that would not use its code.
 *
 * The planner turns it on by a plan's cost alone.  Loading it takes each process tens of
 * milliseconds and megabytes, and the expressions that it would compile are run by our kernels
 * instead.
 */
#include "compat.h"

#include "catalog/pg_class.h"
#include "executor/executor.h"
#include "jit/jit.h"

#include "aggregate/plan.h"
#include "scan/node.h"
#include "table/table.h"

/* Times jit_above_cost: the cost from which the stock nodes of our plans may repay compiling. */
#define JIT_COST_FACTOR 1000

static ExecutorStart_hook_type next_hook;

/* By its name, since later folders have nodes too. */
static bool
is_ours(const CustomScan *plan)
{
	return strncmp(plan->methods->CustomName, "Hive", strlen("Hive")) == 0;
}

/* Has the plan only our nodes, and those that move, sort, join or generate their rows? */
static bool
does_without_jit(const Plan *plan, bool *scans)
{
	ListCell *cell;

	check_stack_depth();
	switch (plan ? nodeTag(plan) : T_FunctionScan)
	{
		case T_FunctionScan:
			return true;
		case T_CustomScan:
			*scans |= ((const CustomScan *) plan)->methods == &scan_methods;
			return is_ours((const CustomScan *) plan) && does_without_jit(outerPlan(plan), scans);
		case T_SubqueryScan:
			return does_without_jit(((const SubqueryScan *) plan)->subplan, scans);
		case T_Append:
			foreach(cell, ((const Append *) plan)->appendplans)
				if (!does_without_jit(lfirst(cell), scans))
					return false;
			return true;
		case T_HashJoin:
			return !plan->parallel_aware && does_without_jit(outerPlan(plan), scans);
		case T_Gather:
		case T_GatherMerge:
		case T_Limit:
		case T_Memoize:
		case T_NestLoop:
		case T_ProjectSet:
		case T_Result:
		case T_Sort:
			return does_without_jit(outerPlan(plan), scans) &&
				   does_without_jit(innerPlan(plan), scans);
		default:
			return false;
	}
}

/* With our tables alone, most of the cost is in our nodes, whichever others the plan has. */
static bool
is_too_short_for_jit(const PlannedStmt *statement)
{
	bool scans = false;
	ListCell *cell;

	foreach(cell, statement->rtable)
	{
		const RangeTblEntry *entry = lfirst(cell);

		if (entry->rtekind != RTE_RELATION || entry->relkind == RELKIND_VIEW)
			continue;
		if (entry->relkind != RELKIND_FOREIGN_TABLE || !table_is_ours(entry->relid))
			return false;
		scans = true;
	}
	return scans && statement->planTree->total_cost < JIT_COST_FACTOR * jit_above_cost;
}

static void
start_executor(QueryDesc *query, int flags)
{
	PlannedStmt *statement = query->plannedstmt;
	bool scans = false;

	if (statement->jitFlags != PGJIT_NONE &&
		((does_without_jit(statement->planTree, &scans) && scans) ||
		 is_too_short_for_jit(statement)))
		statement->jitFlags = PGJIT_NONE;
	(next_hook ? next_hook : standard_ExecutorStart)(query, flags);
}

void
aggregate_install_jit_hook(void)
{
	next_hook = ExecutorStart_hook;
	ExecutorStart_hook = start_executor;
}
