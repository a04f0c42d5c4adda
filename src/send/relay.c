/*
 * relay.c
 *		The relay's paths, plan and node.
 */
#include "send/relay.h"

#include "access/xact.h"
#include "executor/executor.h"
#include "nodes/extensible.h"
#include "nodes/makefuncs.h"
#include "utils/guc.h"
#include "utils/tuplestore.h"

#include "scan/statement.h"

typedef struct Relay
{
	CustomScanState base;
	Tuplestorestate *rows; /* of a whole relay, once it has run */
	TupleTableSlot *stored;
} Relay;

static const CustomScanMethods combine_methods;
static const CustomScanMethods whole_methods;
static const CustomPathMethods whole_path_methods;

static void
begin_relay(CustomScanState *node, EState *estate, int flags)
{
	outerPlanState(node) = ExecInitNode(outerPlan(node->ss.ps.plan), estate, flags);
	((Relay *) node)->stored = ExecInitExtraTupleSlot(
		estate, ExecGetResultType(outerPlanState(node)), &TTSOpsMinimalTuple);
}

/* As the executor does for a statement that is fetched whole. */
static void
run_whole(Relay *relay)
{
	EState *estate = relay->base.ss.ps.state;
	int level = statement_export_view(&relay->base.ss.ps);
	TupleTableSlot *slot;

	relay->rows = tuplestore_begin_heap(false, false, work_mem);
	EnterParallelMode();
	estate->es_use_parallel_mode = true;
	while (slot = ExecProcNode(outerPlanState(relay)), !TupIsNull(slot))
		tuplestore_puttupleslot(relay->rows, slot);
	ExecShutdownNode(outerPlanState(relay));
	estate->es_use_parallel_mode = false;
	ExitParallelMode();
	if (level > 0)
		AtEOXact_GUC(true, level);
}

static TupleTableSlot *
next_input(Relay *relay)
{
	if (((CustomScan *) relay->base.ss.ps.plan)->methods != &whole_methods)
		return ExecProcNode(outerPlanState(relay));
	if (relay->rows == NULL)
		run_whole(relay);
	tuplestore_gettupleslot(relay->rows, true, false, relay->stored);
	return relay->stored;
}

/* ExecScan is of no use: in a recheck it would take the node for a join of locked rows. */
static TupleTableSlot *
execute_relay(CustomScanState *node)
{
	PlanState *state = &node->ss.ps;
	TupleTableSlot *slot = node->ss.ss_ScanTupleSlot;
	TupleTableSlot *input;

	while (input = next_input((Relay *) node), !TupIsNull(input))
	{
		CHECK_FOR_INTERRUPTS();
		ResetExprContext(state->ps_ExprContext);
		ExecClearTuple(slot);
		slot_getallattrs(input);
		for (int i = 0; i < slot->tts_tupleDescriptor->natts; i++)
		{
			slot->tts_values[i] = input->tts_values[i];
			slot->tts_isnull[i] = input->tts_isnull[i];
		}
		state->ps_ExprContext->ecxt_scantuple = ExecStoreVirtualTuple(slot);
		if (ExecQual(state->qual, state->ps_ExprContext))
			return state->ps_ProjInfo ? ExecProject(state->ps_ProjInfo) : slot;
	}
	return NULL;
}

static void
drop_rows(Relay *relay)
{
	if (relay->rows != NULL)
		tuplestore_end(relay->rows);
	relay->rows = NULL;
}

static void
rescan_relay(CustomScanState *node)
{
	drop_rows((Relay *) node);
	if (outerPlanState(node)->chgParam == NULL)
		ExecReScan(outerPlanState(node));
}

static void
end_relay(CustomScanState *node)
{
	drop_rows((Relay *) node);
	ExecEndNode(outerPlanState(node));
}

static Node *
create_state(CustomScan *plan)
{
	static const CustomExecMethods methods = {.CustomName = "HiveRelay",
											  .BeginCustomScan = begin_relay,
											  .ExecCustomScan = execute_relay,
											  .ReScanCustomScan = rescan_relay,
											  .EndCustomScan = end_relay};
	Relay *relay = (Relay *) newNode(sizeof(Relay), T_CustomScanState);

	relay->base.methods = &methods;
	return (Node *) relay;
}

static const CustomScanMethods combine_methods = {"HiveShares", create_state};
static const CustomScanMethods whole_methods = {"HiveWhole", create_state};

static Plan *
make_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *target_list, List *clauses,
		  List *children)
{
	CustomScan *plan = makeNode(CustomScan);
	ListCell *cell;

	foreach(cell, (List *) linitial(path->custom_private))
		plan->custom_scan_tlist =
			lappend(plan->custom_scan_tlist,
					makeTargetEntry(copyObject(lfirst(cell)),
									(AttrNumber) (foreach_current_index(cell) + 1), NULL, false));
	plan->scan.plan.targetlist = target_list;
	plan->scan.plan.qual = lsecond(path->custom_private);
	plan->flags = path->flags;
	plan->methods = path->methods == &whole_path_methods ? &whole_methods : &combine_methods;
	outerPlan(plan) = linitial(children);
	if (plan->methods == &whole_methods)
		root->glob->parallelModeNeeded = false;
	return &plan->scan.plan;
}

static const CustomPathMethods combine_path_methods = {.CustomName = "HiveShares",
													   .PlanCustomPath = make_plan};
static const CustomPathMethods whole_path_methods = {.CustomName = "HiveWhole",
													 .PlanCustomPath = make_plan};

Path *
relay_as(RelOptInfo *rel, Path *input, List *columns, List *conditions)
{
	CustomPath *custom = makeNode(CustomPath);
	Path *path = &custom->path;

	path->pathtype = T_CustomScan;
	path->parent = rel;
	path->pathtarget = rel->reltarget;
	path->rows = input->rows;
	path->startup_cost = input->startup_cost;
	path->total_cost = input->total_cost;
	compat_inherit_disabled(path, input);
	custom->flags = CUSTOMPATH_SUPPORT_PROJECTION;
	custom->custom_paths = list_make1(input);
	custom->custom_private = list_make2(columns, conditions);
	custom->methods = &combine_path_methods;
	return path;
}

Path *
relay_whole(RelOptInfo *rel, Path *input)
{
	Path *path = relay_as(rel, input, input->pathtarget->exprs, NIL);

	path->pathtarget = input->pathtarget;
	path->pathkeys = input->pathkeys;
	path->startup_cost = input->total_cost;
	((CustomPath *) path)->methods = &whole_path_methods;
	return path;
}

void
relay_register(void)
{
	RegisterCustomScanMethods(&combine_methods);
	RegisterCustomScanMethods(&whole_methods);
}
