/*
 * stage.c
 *		The executor's side of a stage.
 */
#include "aggregate/stage.h"

#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "utils/memutils.h"

static void
begin_keys(Stage *stage, TupleDesc descriptor)
{
	List *columns = stage_private(stage, STAGE_KEY_COLUMNS);
	ListCell *column;
	ListCell *equality;

	stage->key_columns = palloc(list_length(columns) * sizeof(AttrNumber));
	stage->keys = palloc(list_length(columns) * sizeof(KeySpec));
	forboth(column, columns, equality, stage_private(stage, STAGE_KEY_EQUALITIES))
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, lfirst_int(column) - 1);

		stage->key_columns[stage->key_count] = (AttrNumber) lfirst_int(column);
		stage->keys[stage->key_count++] =
			(KeySpec){value_type(attribute->atttypid, attribute->atttypmod), lfirst_oid(equality),
					  attribute->attcollation};
	}
}

/*
 * PostgreSQL 18 can't explain a window function outside its own node.  Once the planner has matched
 * the scan tuple's expressions they are only names, so they can be changed in the plan itself.
 */
static void
rename_windows(const CustomScan *plan)
{
	ListCell *name;
	ListCell *column;

	forboth(name, plan->custom_scan_tlist, column, outerPlan(plan)->targetlist)
	{
		TargetEntry *entry = lfirst(name);
		MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(entry));

		if (contain_window_function((Node *) entry->expr))
			entry->expr = &makeVarFromTargetEntry(OUTER_VAR, lfirst(column))->xpr;
		MemoryContextSwitchTo(caller);
	}
}

static void
begin_stage(CustomScanState *node, EState *estate, int flags)
{
	Stage *stage = (Stage *) node;
	Plan *plan = node->ss.ps.plan;
	TupleTableSlot *slot = node->ss.ss_ScanTupleSlot;

	flags &= ~(EXEC_FLAG_REWIND | EXEC_FLAG_BACKWARD | EXEC_FLAG_MARK);
	outerPlanState(node) = ExecInitNode(outerPlan(plan), estate, flags);
	innerPlanState(node) = ExecInitNode(innerPlan(plan), estate, flags);
	stage->input = input_open(&stage->inputs, outerPlanState(node));
	stage->input_count = list_length(outerPlan(plan)->targetlist);
	rename_windows((CustomScan *) plan);
	stage->vectors = vector_context(&node->ss.ps, slot->tts_tupleDescriptor, InvalidOid);
	stage->builder = row_builder(slot->tts_tupleDescriptor, (Node *) plan->targetlist);
	stage->run_memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw stage", ALLOCSET_DEFAULT_SIZES);
	ExecClearTuple(ExecStoreAllNullTuple(slot));
	begin_keys(stage, slot->tts_tupleDescriptor);
	stage->ops->begin(stage);
}

const ShuffleVenue *
stage_venue(Stage *stage, int shuffle, ShuffleVenue *venue)
{
	if (stage->exchange == NULL)
		return NULL;
	*venue = exchange_venue(stage->exchange, shuffle, stage->base.ss.ps.state->es_query_dsa);
	return venue;
}

static void
stop(Stage *stage)
{
	if (stage->progress == STAGE_RUNNING)
	{
		stage->ops->stop(stage);
		MemoryContextReset(stage->run_memory);
	}
	if (stage->exchange != NULL)
		exchange_hand_in(stage->exchange, &stage->counters);
	stage->progress = STAGE_DONE;
	stage->pending.count = 0;
}

Batch *
stage_next_batch(PlanState *node)
{
	Stage *stage = (Stage *) node;

	if (stage->progress == STAGE_READY)
	{
		MemoryContext caller = MemoryContextSwitchTo(stage->run_memory);

		stage->ops->prepare(stage);
		MemoryContextSwitchTo(caller);
		stage->progress = STAGE_RUNNING;
		stage->ops->consume(stage);
	}

	Batch *batch = stage->progress == STAGE_RUNNING ? stage->ops->next(stage) : NULL;

	if (batch == NULL)
		stop(stage);
	return batch;
}

static TupleTableSlot *
execute_stage(CustomScanState *node)
{
	Stage *stage = (Stage *) node;
	ExprContext *context = node->ss.ps.ps_ExprContext;
	TupleTableSlot *slot = ExecClearTuple(node->ss.ss_ScanTupleSlot);

	CHECK_FOR_INTERRUPTS();
	if (stage->pending.count == 0)
	{
		Batch *batch = stage_next_batch(&node->ss.ps);

		if (batch == NULL)
			return NULL;
		row_builder_load(&stage->builder, batch);
		stage->pending = batch->live;
	}

	MemoryContext caller = MemoryContextSwitchTo(context->ecxt_per_tuple_memory);

	ResetExprContext(context);
	row_builder_store(&stage->builder, *stage->pending.rows++, slot);
	stage->pending.count--;
	MemoryContextSwitchTo(caller);
	context->ecxt_scantuple = ExecStoreVirtualTuple(slot);
	return node->ss.ps.ps_ProjInfo ? ExecProject(node->ss.ps.ps_ProjInfo) : slot;
}

static void
rescan_stage(CustomScanState *node)
{
	Stage *stage = (Stage *) node;

	stop(stage);
	stage->progress = STAGE_READY;
	stage->vectors->generation++;
	input_rewind(&stage->inputs);
	if (outerPlanState(node)->chgParam == NULL)
		ExecReScan(outerPlanState(node));
	if (innerPlanState(node) != NULL && innerPlanState(node)->chgParam == NULL)
		ExecReScan(innerPlanState(node));
}

static void
end_stage(CustomScanState *node)
{
	/* The shared memory may be gone already. */
	((Stage *) node)->exchange = NULL;
	stop((Stage *) node);
	ExecEndNode(outerPlanState(node));
	ExecEndNode(innerPlanState(node));
}

/* The shared memory has the note, and then the exchange. */
#define note_size(note) MAXALIGN(strlen(note) + 1)

static Size
estimate_shared(CustomScanState *node, ParallelContext *parallel)
{
	const Stage *stage = (Stage *) node;

	return note_size(stage->note) + exchange_size(parallel, stage->shuffle_count);
}

static void
initialize_shared(CustomScanState *node, ParallelContext *parallel, void *memory)
{
	Stage *stage = (Stage *) node;

	/* If no segment could be had there will be no workers, and the leader works alone. */
	stage->exchange =
		parallel->seg ? (Exchange *) ((char *) memory + note_size(stage->note)) : NULL;
	memcpy(memory, stage->note, strlen(stage->note) + 1);
	if (stage->exchange != NULL)
		exchange_init(stage->exchange, parallel, stage->shuffle_count);
}

static void
reinitialize_shared(CustomScanState *node, ParallelContext *parallel, void *memory)
{
	Stage *stage = (Stage *) node;

	/* The node's own rescan may have come already, or may be still to come. */
	stop(stage);
	stage->progress = STAGE_READY;
	if (stage->exchange != NULL)
		exchange_reset(stage->exchange, node->ss.ps.state->es_query_dsa);
}

static void
attach_shared(CustomScanState *node, shm_toc *contents, void *memory)
{
	Stage *stage = (Stage *) node;

	stage->note = memory;
	stage->exchange = (Exchange *) ((char *) memory + note_size(stage->note));
	exchange_attach_worker(stage->exchange);
}

/* The shared memory is about to go.  A serial node gets this call too, even between two fetches. */
static void
shut_down(CustomScanState *node)
{
	Stage *stage = (Stage *) node;

	if (stage->exchange == NULL)
		return;
	stop(stage);
	if (!IsParallelWorker())
		exchange_take_total(stage->exchange, &stage->counters);
	stage->exchange = NULL;
}

static void
explain_stage(CustomScanState *node, List *ancestors, ExplainState *explain)
{
	Stage *stage = (Stage *) node;
	List *keys = NIL;

	for (int i = 0; i < stage->key_count; i++)
		keys = lappend(keys, makeVar(INDEX_VAR, stage->key_columns[i], stage->keys[i].type.oid, -1,
									 InvalidOid, 0));
	if (keys != NIL)
		ExplainPropertyList("Group Key", vector_deparse(stage->vectors, keys, ancestors, explain),
							explain);
	stage->ancestors = ancestors;
	if (stage->ops->explain != NULL)
		stage->ops->explain(stage, explain);
	input_explain(&stage->inputs,
				  vector_deparse(stage->vectors, stage->vectors->fallbacks, ancestors, explain),
				  ancestors, explain);
	if (!explain->analyze || stage->shuffle_count == 0)
		return;
	if (!stage->has_no_table)
	{
		ExplainPropertyInteger("Table Flushes", NULL, stage->counters.flushes, explain);
		ExplainPropertyInteger("Rows Passed Through", NULL, stage->counters.rows_passed, explain);
	}
	ExplainPropertyInteger("Bytes Spilled", NULL, stage->counters.bytes_spilled, explain);
}

bool
stage_is(const PlanState *node)
{
	return IsA(node, CustomScanState) &&
		   ((const CustomScanState *) node)->methods->BeginCustomScan == begin_stage;
}

Node *
stage_create(size_t size, const StageOps *ops)
{
	static const CustomExecMethods methods = {
		.CustomName = "HiveStage",
		.BeginCustomScan = begin_stage,
		.ExecCustomScan = execute_stage,
		.EndCustomScan = end_stage,
		.ReScanCustomScan = rescan_stage,
		.EstimateDSMCustomScan = estimate_shared,
		.InitializeDSMCustomScan = initialize_shared,
		.ReInitializeDSMCustomScan = reinitialize_shared,
		.InitializeWorkerCustomScan = attach_shared,
		.ShutdownCustomScan = shut_down,
		.ExplainCustomScan = explain_stage,
	};
	Stage *stage = (Stage *) newNode(size, T_CustomScanState);

	stage->base.methods = &methods;
	stage->ops = ops;
	stage->note = "";
	return (Node *) stage;
}
