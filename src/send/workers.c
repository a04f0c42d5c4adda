/*
 * workers.c
 *		Gives workers to an aggregate over our tables where PostgreSQL would give it none.
 *
 * It gives none to a cursor, which may be left half read, or to a statement that writes.  But a query
 * that groups reads all its input before its first row, so it may as well be run whole, with parallel
 * mode for that time alone.  PL/pgSQL's loops and postgres_fdw read through cursors too.
 */
#include "send/workers.h"

#include "access/xact.h"
#include "executor/executor.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "optimizer/planner.h"
#include "tcop/pquery.h"

#include "scan/plan.h"
#include "scan/statement.h"
#include "send/receiver.h"
#include "send/relay.h"
#include "settings.h"

/* A level of a query that is being planned with workers, in a statement that is not. */
typedef struct Allowance
{
	dlist_node link;
	PlannerInfo *root; /* NULL once it has its paths */
	MemoryContextCallback release;
} Allowance;

/* Stops a query after some rows. */
typedef struct Stopper
{
	Proxy proxy;
	uint64 left;
} Stopper;

static dlist_head allowances = DLIST_STATIC_INIT(allowances);

static get_relation_info_hook_type next_relation_hook;
static create_upper_paths_hook_type next_paths_hook;
static ExecutorRun_hook_type next_run_hook;

/* The planner tries min and max as a sort and a limit, early, at a level that gets no final paths. */
static bool
reads_all_first(const PlannerInfo *root)
{
	const Query *query = root->parse;

	return query->hasAggs || query->groupClause != NIL || query->distinctClause != NIL ||
		   (query->sortClause != NIL && query->limitCount != NULL &&
			(root->parent_root == NULL || !root->parent_root->parse->hasAggs));
}

static bool
may_have_workers(PlannerInfo *root)
{
	if (root->glob->parallelModeOK || !IsUnderPostmaster || IsInParallelMode() ||
		max_parallel_workers_per_gather == 0 || settings.vectorize == VECTORIZE_OFF ||
		root->parse->commandType != CMD_SELECT || !reads_all_first(root))
		return false;
	for (const PlannerInfo *level = root; level != NULL; level = level->parent_root)
		if ((level->parse->commandType != CMD_SELECT && level->parse->commandType != CMD_INSERT) ||
			level->parse->hasModifyingCTE || level->parse->rowMarks != NIL)
			return false;
	return max_parallel_hazard(root->parse) == PROPARALLEL_SAFE &&
		   !contain_volatile_functions((Node *) root->parse);
}

static void
forget_allowance(void *allowance)
{
	dlist_delete(&((Allowance *) allowance)->link);
}

/* The planner has just loaded the library for the table, so a session's first query is served too. */
static void
note_relation(PlannerInfo *root, Oid relation, bool is_parent, RelOptInfo *rel)
{
	if (next_relation_hook != NULL)
		next_relation_hook(root, relation, is_parent, rel);
	if (!scan_is_ours(rel) || !may_have_workers(root))
		return;

	Allowance *allowance = palloc(sizeof(Allowance));

	*allowance = (Allowance){.root = root, .release = {.func = forget_allowance, .arg = allowance}};
	dlist_push_head(&allowances, &allowance->link);
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &allowance->release);
	root->glob->parallelModeOK = true;
}

/* A path that is safe in a worker has no Gather. */
static void
end_allowance(Allowance *allowance, RelOptInfo *output)
{
	ListCell *cell;

	foreach(cell, output->pathlist)
	{
		Path *path = lfirst(cell);

		if (path->parallel_safe)
			path->parallel_safe = false;
		else
			lfirst(cell) = relay_whole(output, path);
	}
	output->partial_pathlist = NIL;
	output->consider_parallel = false;
	allowance->root->glob->parallelModeOK = allowance->root->glob->parallelModeNeeded = false;
	allowance->root = NULL;
}

static void
add_upper_paths(PlannerInfo *root, UpperRelationKind step, RelOptInfo *input, RelOptInfo *output,
				void *extra)
{
	dlist_iter each;

	if (next_paths_hook != NULL)
		next_paths_hook(root, step, input, output, extra);
	if (step == UPPERREL_FINAL)
	{
		dlist_foreach(each, &allowances)
		{
			Allowance *allowance = dlist_container(Allowance, link, each.cur);

			if (allowance->root == root)
				end_allowance(allowance, output);
		}
	}
}

static bool
receive_row(TupleTableSlot *slot, DestReceiver *receiver)
{
	Stopper *stopper = (Stopper *) receiver;
	DestReceiver *original = stopper->proxy.original;

	return original->receiveSlot(slot, original) && --stopper->left > 0;
}

/* As for PL/pgSQL's SELECT INTO, which is planned with workers, and asks once for a row or two. */
static bool
is_asked_once(QueryDesc *query)
{
	const Plan *plan = query->plannedstmt->planTree;

	return query->plannedstmt->parallelModeNeeded && query->dest->mydest == DestSPI &&
		   (ActivePortal == NULL || ActivePortal->queryDesc != query) &&
		   plan->startup_cost >= plan->total_cost / 2 && statement_scans_ours(query);
}

static void
run_executor(QueryDesc *query, ScanDirection direction, uint64 count COMPAT_RUN_ONCE_PARAMETER)
{
	ExecutorRun_hook_type run = next_run_hook ? next_run_hook : standard_ExecutorRun;
	Stopper stopper = {proxy_for(query->dest, receive_row), count};

	if (count == 0 || !is_asked_once(query))
	{
		run(query, direction, count COMPAT_RUN_ONCE_ARGUMENT);
		return;
	}
	query->dest = &stopper.proxy.receiver;
	run(query, direction, 0 COMPAT_RUN_ONCE_ARGUMENT);
	query->dest = stopper.proxy.original;
	query->estate->es_processed = count - stopper.left;
}

void
workers_install_hooks(void)
{
	relay_register();
	next_relation_hook = get_relation_info_hook;
	get_relation_info_hook = note_relation;
	next_paths_hook = create_upper_paths_hook;
	create_upper_paths_hook = add_upper_paths;
	next_run_hook = ExecutorRun_hook;
	ExecutorRun_hook = run_executor;
}
