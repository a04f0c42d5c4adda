/*
 * cluster.c
 *		The folder's hook in the planner, and the call that marks a share's view.
 */
#include "cluster/cluster.h"

#include "nodes/makefuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/planner.h"

static create_upper_paths_hook_type next_paths_hook;

static void
add_upper_paths(PlannerInfo *root, UpperRelationKind step, RelOptInfo *input, RelOptInfo *output,
				void *extra)
{
	if (next_paths_hook != NULL)
		next_paths_hook(root, step, input, output, extra);
	if (step == UPPERREL_GROUP_AGG)
		combine_add_paths(root, input, output, extra);
}

void
cluster_init(void)
{
	next_paths_hook = create_upper_paths_hook;
	create_upper_paths_hook = add_upper_paths;
}

SQL_FUNCTION(hive_distributed);

Datum
hive_distributed(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(true);
}

SQL_FUNCTION(hive_distributed_support);

Datum
hive_distributed_support(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(IsA(PG_GETARG_POINTER(0), SupportRequestSimplify) ? makeBoolConst(true, false)
																		: NULL);
}
