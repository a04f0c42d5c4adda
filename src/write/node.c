/*
 * node.c
 *		The writer node.
 */
#include "write/node.h"

#include "access/table.h"
#include "executor/executor.h"
#include "utils/rel.h"

#include "aggregate/exchange.h"
#include "aggregate/input.h"
#include "order/sort_node.h"
#include "write/router.h"
#include "write/target.h"

typedef struct SharedWrite
{
	Staging staging;
	int processes;
	pg_atomic_uint64 rows;
	int64 exchange[FLEXIBLE_ARRAY_MEMBER];
} SharedWrite;

typedef struct WriteNode
{
	CustomScanState base;
	const Table *table;
	Target *target;		   /* only in a leader that is not merely explaining */
	ResultRelInfo *result; /* NULL for an export */
	InputTree inputs;
	Input *input;
	SharedWrite *shared; /* NULL if the process works alone */
	int sorted_columns;	 /* up to the last that the router sorts by */
	bool is_done;
	uint64 rows;

	/* For constraints. */
	TupleTableSlot *slot;
	ValueType *types;
} WriteNode;

#define private_of(node, item) \
	list_nth(((CustomScan *) (node)->base.ss.ps.plan)->custom_private, item)

static void
open_table(WriteNode *node, EState *estate, bool begins_change)
{
	Index place = intVal(private_of(node, WRITE_RELATION));
	Relation relation = NULL;

	if (place > 0)
	{
		relation = table_open(exec_rt_fetch(place, estate)->relid, RowExclusiveLock);
		node->result = makeNode(ResultRelInfo);
		InitResultRelInfo(node->result, relation, place, NULL, 0);
	}
	if (begins_change)
		node->target = target_of_query(estate, relation);
	node->table = node->target ? node->target->table
				  : relation   ? table_describe(relation)
							   : table_of_result(storage_for_table(InvalidOid), WRITE_EXPORT_NAME,
												 ExecTypeFromTL(private_of(node, WRITE_COLUMNS)),
												 private_of(node, WRITE_OPTIONS));
}

static void
begin_write(CustomScanState *state, EState *estate, int flags)
{
	WriteNode *node = (WriteNode *) state;

	open_table(node, estate, !IsParallelWorker() && !(flags & EXEC_FLAG_EXPLAIN_ONLY));
	outerPlanState(state) = ExecInitNode(outerPlan(state->ss.ps.plan), estate, flags);
	node->input = input_open(&node->inputs, outerPlanState(state));

	TupleDesc descriptor = node->table->descriptor;

	node->slot = ExecInitExtraTupleSlot(estate, descriptor, &TTSOpsVirtual);
	node->types = palloc(descriptor->natts * sizeof(ValueType));
	for (int i = 0; i < descriptor->natts; i++)
		if (!TupleDescAttr(descriptor, i)->attisdropped)
			node->types[i] = value_type(TupleDescAttr(descriptor, i)->atttypid, -1);
}

static bool
may_break_constraint(Relation relation, const Column *const *columns)
{
	TupleDesc descriptor = RelationGetDescr(relation);

	for (int i = 0; descriptor->constr != NULL && i < descriptor->natts; i++)
		if (descriptor->constr->num_check > 0 ||
			(TupleDescAttr(descriptor, i)->attnotnull && columns[i]->has_nulls))
			return true;
	return false;
}

/* PostgreSQL's own check, for its own errors. */
static void
check_constraints(WriteNode *node, const Column *const *columns, Selection rows)
{
	EState *estate = node->base.ss.ps.state;
	TupleTableSlot *slot = node->slot;
	MemoryContext caller = MemoryContextSwitchTo(GetPerTupleMemoryContext(estate));

	foreach_row(row, rows)
	{
		ExecClearTuple(slot);
		for (int i = 0; i < slot->tts_tupleDescriptor->natts; i++)
		{
			slot->tts_isnull[i] = columns[i]->nulls[row];
			slot->tts_values[i] = column_datum(&node->types[i], columns[i], (int) row);
		}
		slot->tts_tableOid = RelationGetRelid(node->result->ri_RelationDesc);
		MemoryContextSwitchTo(caller);
		ExecConstraints(node->result, ExecStoreVirtualTuple(slot), estate);
		ResetPerTupleExprContext(estate);
		MemoryContextSwitchTo(GetPerTupleMemoryContext(estate));
	}
	MemoryContextSwitchTo(caller);
}

static void
consume(WriteNode *node, Router *router)
{
	int count = Max(node->table->descriptor->natts, node->sorted_columns);
	const Column **columns = palloc(count * sizeof(Column *));

	for (Batch *batch; (batch = input_next(node->input)) != NULL;)
	{
		for (int i = 0; i < count; i++)
			columns[i] = batch->column(batch, (AttrNumber) (i + 1));
		if (node->result != NULL && may_break_constraint(node->result->ri_RelationDesc, columns))
			check_constraints(node, columns, batch->live);
		router_add(router, columns, batch->live);
		node->rows += batch->live.count;
	}
	router_finish(router);
}

/* Rows that are printed before they are sorted leave the one process that writes little to do. */
static Router *
ordered_router(WriteNode *node, const ShuffleVenue *venue)
{
	Router *router = router_create(node->table, &node->shared->staging, NULL, 1);
	int count = 0;
	OrderKey *keys =
		router_has_one_output(router) ? sort_node_hand_over(outerPlanState(node), &count) : NULL;

	if (keys == NULL)
		return router;
	router_sort(router, keys, count, venue);
	for (int i = 0; i < count; i++)
		node->sorted_columns = Max(node->sorted_columns, keys[i].column + 1);
	return router;
}

static void
write_in_parallel(WriteNode *node)
{
	SharedWrite *shared = node->shared;
	Exchange *exchange = (Exchange *) shared->exchange;
	ShuffleVenue venue = exchange_venue(exchange, 0, node->base.ss.ps.state->es_query_dsa);
	Router *router = boolVal(private_of(node, WRITE_IS_ORDERED))
						 ? ordered_router(node, &venue)
						 : router_create(node->table, &shared->staging, &venue, shared->processes);
	int phase = exchange_join(exchange);

	/* One that comes later finds the input used up. */
	if (phase == 0)
	{
		consume(node, router);
		exchange_meet(exchange, &phase);
	}
	exchange_leave(exchange);
	router_take_share(router);
	pg_atomic_add_fetch_u64(&shared->rows, (int64) node->rows);
	node->rows = 0;
}

static TupleTableSlot *
execute_write(CustomScanState *state)
{
	WriteNode *node = (WriteNode *) state;

	if (node->is_done)
		return NULL;
	node->is_done = true;
	if (node->shared != NULL)
		write_in_parallel(node);
	else
		consume(node, router_create(node->table, change_staging(node->target->change), NULL, 1));
	return NULL;
}

/* By now every worker has closed its queue, which it does after its last row. */
static void
shut_down(CustomScanState *state)
{
	WriteNode *node = (WriteNode *) state;
	EState *estate = state->ss.ps.state;

	if (IsParallelWorker())
		return;
	if (node->shared != NULL)
		node->rows = pg_atomic_read_u64(&node->shared->rows);
	node->shared = NULL;
	if (estate->es_plannedstmt->canSetTag)
		estate->es_processed = node->rows;
}

static void
end_write(CustomScanState *state)
{
	WriteNode *node = (WriteNode *) state;

	ExecEndNode(outerPlanState(state));
	if (node->target != NULL)
		target_finish(node->target);
	if (node->result != NULL)
		table_close(node->result->ri_RelationDesc, NoLock);
}

static void
rescan_write(CustomScanState *state)
{
	elog(ERROR, "a write cannot be repeated");
}

static Size
estimate_shared(CustomScanState *state, ParallelContext *parallel)
{
	return offsetof(SharedWrite, exchange) + exchange_size(parallel, 1);
}

static void
initialize_shared(CustomScanState *state, ParallelContext *parallel, void *memory)
{
	WriteNode *node = (WriteNode *) state;

	/* If no segment could be had there will be no workers, and the leader works alone. */
	if (parallel->seg == NULL)
		return;
	node->shared = memory;
	node->shared->staging = *change_staging(node->target->change);
	node->shared->processes = parallel->nworkers + 1;
	pg_atomic_init_u64(&node->shared->rows, 0);
	exchange_init((Exchange *) node->shared->exchange, parallel, 1);
}

static void
attach_shared(CustomScanState *state, shm_toc *contents, void *memory)
{
	WriteNode *node = (WriteNode *) state;

	node->shared = memory;
	exchange_attach_worker((Exchange *) node->shared->exchange);
}

static void
explain_write(CustomScanState *state, List *ancestors, ExplainState *explain)
{
	WriteNode *node = (WriteNode *) state;

	ExplainPropertyText("Into", node->table->name, explain);
	input_explain(&node->inputs, NIL, ancestors, explain);
	if (explain->analyze)
		ExplainPropertyUInteger("Rows Written", NULL, node->rows, explain);
}

static Node *
create_state(CustomScan *plan)
{
	static const CustomExecMethods methods = {
		.CustomName = "HiveWrite",
		.BeginCustomScan = begin_write,
		.ExecCustomScan = execute_write,
		.EndCustomScan = end_write,
		.ReScanCustomScan = rescan_write,
		.EstimateDSMCustomScan = estimate_shared,
		.InitializeDSMCustomScan = initialize_shared,
		.InitializeWorkerCustomScan = attach_shared,
		.ShutdownCustomScan = shut_down,
		.ExplainCustomScan = explain_write,
	};
	WriteNode *node = (WriteNode *) newNode(sizeof(WriteNode), T_CustomScanState);

	node->base.methods = &methods;
	return (Node *) node;
}

const CustomScanMethods write_node_methods = {"HiveWrite", create_state};
