/*
 * node.c
 *		The scan node: filters batches, and gives them on whole or as rows.
 */
#include "scan/node_state.h"

#include "executor/executor.h"
#include "utils/rel.h"

#include "settings.h"

static void
compile_plan(HiveScan *scan, const Plan *plan)
{
	ListCell *cell;

	scan->vectors = vector_context(&scan->base.ss.ps, scan->table->descriptor,
								   RelationGetRelid(scan->base.ss.ss_currentRelation));
	scan->filters = palloc(list_length(plan->qual) * sizeof(VectorExpr *));
	foreach(cell, plan->qual)
	{
		scan->filters[scan->filter_count++] = vector_compile(scan->vectors, lfirst(cell));

		/*
		 * If not every row may be fetched, or the order of calls can be seen, then what may fail or
		 * have effects must not run ahead of the row that is asked for.
		 */
		scan->batch_filters += !(scan->flags & SCAN_MAY_STOP_EARLY) || !scan->vectors->may_fail;
	}
	scan->builder = row_builder(scan->table->descriptor, (Node *) plan->targetlist);
}

static bool
reads_fields(const Table *table, const Plan *plan)
{
	RowBuilder read =
		row_builder(table->descriptor, (Node *) list_make2(plan->qual, plan->targetlist));

	for (int i = 0; i < read.count; i++)
		if (table->columns[read.attributes[i] - 1].role == COLUMN_DATA)
			return true;
	return false;
}

static void
check_strictness(const HiveScan *scan)
{
	const Table *table = scan->table;

	if (settings.strict_partitions && table->key_count > 0 &&
		!(scan->flags & SCAN_HAS_KEY_CONDITION))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("the query has no condition on a partition key of \"%s\"", table->name),
				errdetail("hive_fdw.strict_partitions is on."),
				errhint("Add a condition on \"%s\", or turn the setting off.",
						table_key_name(table, 0)));
}

/* A worker lacks a subplan over a temporary table.  Only a join implies one, and still tests it. */
static List *
usable_conditions(const CustomScan *plan)
{
	List *conditions = NIL;
	ListCell *cell;

	foreach(cell, plan->custom_exprs)
		if (!IsParallelWorker() || !IsA(lfirst(cell), SubPlan) ||
			((SubPlan *) lfirst(cell))->parallel_safe)
			conditions = lappend(conditions, lfirst(cell));
	return conditions;
}

static void
begin_scan(CustomScanState *node, EState *estate, int executor_flags)
{
	HiveScan *scan = (HiveScan *) node;
	CustomScan *plan = (CustomScan *) node->ss.ps.plan;

	scan->flags = intVal(list_nth(plan->custom_private, SCAN_ITEM_FLAGS));
	scan->table = table_describe(node->ss.ss_currentRelation);
	if (plan->custom_scan_tlist != NIL)
		markers_extend(scan->table);
	scan->lister.sample = marker_sample(list_nth(plan->custom_private, SCAN_ITEM_SAMPLE));
	if (!plan->scan.plan.parallel_aware)
		scan->lister.limit_bytes = intVal(list_nth(plan->custom_private, SCAN_ITEM_LIMIT_BYTES));
	storage_act_as(scan->table->storage,
				   (Oid) intVal(list_nth(plan->custom_private, SCAN_ITEM_ROLE)));
	scan->reads_fields = reads_fields(scan->table, &plan->scan.plan);
	compile_plan(scan, &plan->scan.plan);
	pruner_init(&scan->lister.pruner, scan->table, usable_conditions(plan), estate, &node->ss.ps);
	if (scan->table->options.shard.count > 1 && !IsParallelWorker())
		scan->lister.memo = shard_memo_create();
	if (scan->table->options.shard.is_witness && !(executor_flags & EXEC_FLAG_EXPLAIN_ONLY))
		scan->stamps = shard_stamps(scan->table);
	pruner_init_buckets(&scan->lister.pruner, &node->ss.ps, &scan->lister.sample);
	feed_counters_init(&scan->counters);
	tally_init(&scan->flaws);
	tally_init(&scan->listing_flaws);
	if (scan->table->dialect.on_error != ON_ERROR_STOP && !IsParallelWorker())
		scan->summary = summary_join(estate);

	/* The attributes that nobody reads stay null. */
	ExecClearTuple(ExecStoreAllNullTuple(node->ss.ss_ScanTupleSlot));

	/* ExecScan gets rows that are filtered already, except the one that EvalPlanQual gives it. */
	node->ss.ps.qual = NULL;
	if (estate->es_epq_active != NULL)
		scan->recheck =
			ExecInitQual(list_concat_copy(plan->custom_exprs, plan->scan.plan.qual), &node->ss.ps);

	if (!(executor_flags & EXEC_FLAG_EXPLAIN_ONLY))
		check_strictness(scan);
}

static void
run_filters(HiveScan *scan, int first, int end, uint16 *space)
{
	Batch *batch = scan->batch;

	for (int i = first; i < end; i++)
		batch->live = vector_select(scan->filters[i], batch, batch->live, space);
}

/* An index holds no bad value. */
static bool
is_tentative(const HiveScan *scan)
{
	return (scan->flags & SCAN_MAY_STOP_EARLY) && scan->source != NULL;
}

/* A bad value in a row that is never asked for is no error, so its batch is left unfiltered. */
static void
filter_batch(HiveScan *scan, int first_filter)
{
	Selection all = scan->batch->live;
	bool tentative = is_tentative(scan);

	if (tentative)
		source_begin_tentative(scan->source, CAUTION_SHUNS);
	run_filters(scan, first_filter, scan->batch_filters, scan->live);
	scan->filters_passed = scan->batch_filters;
	if (tentative && !source_end_tentative(scan->source))
	{
		source_forget_columns(scan->source);
		scan->batch->live = all;
		scan->filters_passed = 0;
	}
	InstrCountFiltered1(scan, all.count - scan->batch->live.count);
}

/* Decodes the builder's columns for the whole batch; false if it must be done a row at a time. */
static bool
load_batch(HiveScan *scan)
{
	bool tentative = is_tentative(scan);

	if (scan->filters_passed < scan->filter_count)
		return false;
	if (tentative)
		source_begin_tentative(scan->source, CAUTION_SHUNS);
	row_builder_load(&scan->builder, scan->batch);
	return !tentative || source_end_tentative(scan->source);
}

static Batch *
read_batch(HiveScan *scan)
{
	Batch *batch;

	if (scan->source == NULL)
		share_start(scan);
	while ((batch = source_next(scan->source)) == NULL && share_list_more(scan))
		continue;
	return batch;
}

static bool
next_batch(HiveScan *scan)
{
	int filters_passed = 0;

	if (scan->is_done)
		return false;
	while ((scan->batch = lookup_serves(scan) ? lookup_next(scan, &filters_passed)
											  : read_batch(scan)) != NULL)
	{
		filter_batch(scan, filters_passed);
		if (scan->batch->live.count > 0)
			return true;
	}

	/* Free the buffers now: an Append may have a thousand more tables to scan. */
	share_stop(scan);
	scan->is_done = true;
	return false;
}

VectorContext *
scan_give_batches(PlanState *node)
{
	HiveScan *scan = (HiveScan *) node;

	scan->flags &= ~SCAN_MAY_STOP_EARLY;
	scan->batch_filters = scan->filter_count;
	return scan->vectors;
}

Batch *
scan_next_batch(PlanState *node)
{
	HiveScan *scan = (HiveScan *) node;

	return next_batch(scan) ? scan->batch : NULL;
}

void
scan_focus(PlanState *node, Selection rows)
{
	HiveScan *scan = (HiveScan *) node;

	if (scan->source != NULL)
		source_focus(scan->source, rows);
	else
		scan->batch->live = rows;
}

/* The next row that passes, with the builder's columns decoded at it; -1 at the end. */
static int
next_row_number(HiveScan *scan)
{
	uint16 space;

	for (;;)
	{
		if (scan->pending.count == 0)
		{
			if (!next_batch(scan))
				return -1;
			scan->pending = scan->batch->live;
			scan->is_loaded = load_batch(scan);
		}

		int row = *scan->pending.rows++;

		scan->pending.count--;
		if (scan->is_loaded)
			return row;

		scan_focus(&scan->base.ss.ps, (Selection){selection_first(0).rows + row, 1});
		run_filters(scan, scan->filters_passed, scan->filter_count, &space);
		if (scan->batch->live.count > 0)
		{
			row_builder_load(&scan->builder, scan->batch);
			return row;
		}
		InstrCountFiltered1(scan, 1);
	}
}

static TupleTableSlot *
next_row(ScanState *node)
{
	HiveScan *scan = (HiveScan *) node;
	TupleTableSlot *slot = node->ss_ScanTupleSlot;
	int row = next_row_number(scan);

	ExecClearTuple(slot);
	if (row < 0)
		return slot;

	MemoryContext caller = MemoryContextSwitchTo(node->ps.ps_ExprContext->ecxt_per_tuple_memory);

	row_builder_store(&scan->builder, row, slot);
	MemoryContextSwitchTo(caller);
	slot->tts_tableOid = scan->vectors->table;
	return ExecStoreVirtualTuple(slot);
}

static bool
recheck_row(ScanState *node, TupleTableSlot *slot)
{
	node->ps.ps_ExprContext->ecxt_scantuple = slot;
	return ExecQual(((HiveScan *) node)->recheck, node->ps.ps_ExprContext);
}

static TupleTableSlot *
execute_scan(CustomScanState *node)
{
	return ExecScan(&node->ss, next_row, recheck_row);
}

static void
rescan(CustomScanState *node)
{
	HiveScan *scan = (HiveScan *) node;

	share_rescan(scan);
	lookup_note_rescan(scan);
	if (node->ss.ps.chgParam != NULL)
		scan->vectors->generation++;
	ExecScanReScan(&node->ss);
}

static void
end_scan(CustomScanState *node)
{
	HiveScan *scan = (HiveScan *) node;

	lookup_drop(scan);

	/* The source goes with the query's memory, and what it shared may be gone already. */
	if (scan->summary != NULL)
		summary_leave(scan->summary, scan->table, share_flaws(scan));
	if (scan->lister.memo != NULL)
		shard_verify(scan->lister.memo, scan->table);
	if (scan->watches_to_the_end)
		shard_witness(scan->table, scan->stamps);
}

static const CustomExecMethods exec_methods = {
	.CustomName = "HiveScan",
	.BeginCustomScan = begin_scan,
	.ExecCustomScan = execute_scan,
	.EndCustomScan = end_scan,
	.ReScanCustomScan = rescan,
	.EstimateDSMCustomScan = share_estimate,
	.InitializeDSMCustomScan = share_initialize,
	.ReInitializeDSMCustomScan = share_reinitialize,
	.InitializeWorkerCustomScan = share_attach,
	.ShutdownCustomScan = share_shut_down,
	.ExplainCustomScan = scan_explain,
};

static Node *
create_state(CustomScan *plan)
{
	HiveScan *scan = (HiveScan *) newNode(sizeof(HiveScan), T_CustomScanState);

	scan->base.methods = &exec_methods;
	return (Node *) scan;
}

const CustomScanMethods scan_methods = {"HiveScan", create_state};
