/*
 * paths.c
 *		Paths for the aggregate node and the exchange node, and their plans.
 */
#include "aggregate/paths.h"

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/tlist.h"

#include "aggregate/calls.h"
#include "aggregate/recipe.h"
#include "aggregate/sets.h"
#include "scan/plan.h"

/*
 * Against the cost of a row through Gather: to make a group and read it out.  It is high enough
 * that many groups are a reason for workers, although they must all then pass through Gather.
 */
#define GROUP_COST 2.0

/* After the plan's own private lists, a path has these. */
#define PATH_CALLS (AGGREGATE_SETS + 1)
#define PATH_HAVING (AGGREGATE_SETS + 2)

static const CustomPathMethods aggregate_path_methods;

static Plan *
make_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *target_list, List *clauses,
		  List *children)
{
	CustomScan *plan = makeNode(CustomScan);
	Plan *child = linitial(children);
	ListCell *cell;

	plan->custom_scan_tlist = copyObject(child->targetlist);
	foreach(cell, (List *) list_nth(path->custom_private, PATH_CALLS))
	{
		plan->custom_scan_tlist = lappend(
			plan->custom_scan_tlist,
			makeTargetEntry(copyObject(lfirst(cell)),
							(AttrNumber) (list_length(plan->custom_scan_tlist) + 1), NULL, false));
		plan->custom_exprs = lappend(plan->custom_exprs, aggregate_inputs(lfirst(cell)));
	}
	plan->scan.plan.targetlist = target_list;
	plan->scan.plan.qual = list_nth(path->custom_private, PATH_HAVING);
	outerPlan(plan) = child;
	plan->flags = path->flags;
	plan->custom_private = list_truncate(list_copy(path->custom_private), PATH_CALLS);
	if (list_nth(plan->custom_private, AGGREGATE_SETS) != NIL)
		sets_respell_keys(root, list_nth(plan->custom_private, STAGE_KEY_COLUMNS), plan);
	plan->methods = path->methods == &aggregate_path_methods ? &stage_aggregate_methods
															 : &stage_exchange_methods;
	return &plan->scan.plan;
}

static const CustomPathMethods aggregate_path_methods = {.CustomName = "HiveAggregate",
														 .PlanCustomPath = make_plan};
static const CustomPathMethods exchange_path_methods = {.CustomName = "HiveExchange",
														.PlanCustomPath = make_plan};

int
path_key_column(const SortGroupClause *clause, const PathTarget *target)
{
	for (int i = 0; i < list_length(target->exprs); i++)
		if (get_pathtarget_sortgroupref(target, i) == clause->tleSortGroupRef)
			return i + 1;
	return 0;
}

Path *
path_partial_input(const RelOptInfo *input, const RelOptInfo *step)
{
	return step->consider_parallel && input->partial_pathlist != NIL
			   ? linitial(input->partial_pathlist)
			   : NULL;
}

static CustomPath *
make_path(const Grouping *grouping, Path *input, List *calls, List *having)
{
	CustomPath *custom = makeNode(CustomPath);
	Path *path = &custom->path;
	List *columns = NIL;
	List *equalities = NIL;
	ListCell *cell;

	foreach(cell, grouping->clauses)
	{
		columns = lappend_int(columns, path_key_column(lfirst(cell), input->pathtarget));
		if (llast_int(columns) == 0)
			elog(ERROR, "grouping key not found in the input");
		equalities = lappend_oid(equalities, lfirst_node(SortGroupClause, cell)->eqop);
	}
	path->pathtype = T_CustomScan;
	path->parent = grouping->rel;
	path->parallel_safe = grouping->rel->consider_parallel && input->parallel_safe;
	path->startup_cost = input->total_cost;
	if (grouping->reads_batches)
		path->startup_cost = Max(input->total_cost - input->rows * cpu_tuple_cost,
								 input->total_cost * SCAN_BATCH_COST);
	compat_inherit_disabled(path, input);
	custom->flags = CUSTOMPATH_SUPPORT_PROJECTION;
	custom->custom_paths = list_make1(input);
	custom->custom_private =
		lappend(list_make5(columns, equalities, grouping->options, grouping->sets, calls), having);
	return custom;
}

static void
make_partial(Path *path, const Path *input)
{
	path->parallel_aware = true;
	path->parallel_workers = input->parallel_workers;
}

Path *
aggregate_path(const Grouping *grouping, Path *input, bool is_partial)
{
	CustomPath *custom = make_path(grouping, input, grouping->calls, grouping->having);
	Path *path = &custom->path;
	double groups =
		grouping->groups / scan_parallel_divisor(is_partial ? input->parallel_workers : 0);
	int steps = list_length(grouping->clauses) + list_length(grouping->calls) +
				(grouping->reads_batches ? 0 : list_length(input->pathtarget->exprs));

	if (is_partial)
		make_partial(path, input);
	custom->methods = &aggregate_path_methods;
	path->pathtarget = grouping->target;
	path->rows = clamp_row_est(
		groups * clauselist_selectivity(grouping->root, grouping->having, 0, JOIN_INNER, NULL));
	path->startup_cost +=
		input->rows * steps * cpu_operator_cost * SCAN_BATCH_COST + grouping->target->cost.startup;
	path->total_cost =
		path->startup_cost + path->rows * grouping->target->cost.per_tuple +
		groups * (grouping->reads_batches ? GROUP_COST * parallel_tuple_cost : cpu_tuple_cost);
	return path;
}

Path *
exchange_path(const Grouping *grouping, Path *input)
{
	CustomPath *custom = make_path(grouping, input, NIL, NIL);
	Path *path = &custom->path;

	make_partial(path, input);
	custom->methods = &exchange_path_methods;
	path->pathtarget = input->pathtarget;
	path->rows = input->rows;
	path->startup_cost += input->rows * list_length(input->pathtarget->exprs) * cpu_operator_cost;
	path->total_cost = path->startup_cost + input->rows * cpu_tuple_cost;
	return path;
}
