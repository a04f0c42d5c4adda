/*
 * window_node.c
 *		The window node: computes the calls of the windows that share a sort, and filters by them.
 */
#include "order/window.h"

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "utils/memutils.h"

typedef struct WindowNode
{
	Sorted sorted;
	List *columns;	/* the ordering's that go into the reel */
	int *column_of; /* in the reel, by attribute number less one */
	CallSpec *specs;
	int call_count;
	VectorExpr *filter; /* may be NULL */

	Reel *reel;
	Cursor *cursor;
	List *equals;
	Call *calls;
	Spans frames;
	int64 position; /* of the next page */
	int64 oldest;	/* the first that the calls may want again */

	Batch batch;
	RowList live;
} WindowNode;

static const Column *
window_column(Batch *batch, AttrNumber attribute)
{
	WindowNode *node = batch_owner(WindowNode, batch);
	int call = attribute - 1 - node->sorted.stage.input_count;

	return call >= 0 ? node->specs[call].result
					 : node->cursor->page->columns[node->column_of[attribute - 1]];
}

static int
reel_column(WindowNode *node, int column)
{
	ListCell *cell;

	foreach(cell, node->columns)
		if (lfirst_int(cell) == column)
			return foreach_current_index(cell);
	node->columns = lappend_int(node->columns, column);
	return list_length(node->columns) - 1;
}

/* Names a call in the plan by a plain one, for EXPLAIN, as the stage does with its input's. */
static const FuncExpr *
rename_call(const Stage *stage, int number)
{
	TargetEntry *entry = list_nth(((CustomScan *) stage->base.ss.ps.plan)->custom_scan_tlist,
								  stage->input_count + number);
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(entry));

	if (IsA(entry->expr, WindowFunc))
		entry->expr = (Expr *) calls_as_functions((Node *) entry->expr, NULL);
	MemoryContextSwitchTo(caller);
	return castNode(FuncExpr, entry->expr);
}

static CallSpec
describe_call(WindowNode *node, int number)
{
	Stage *stage = &node->sorted.stage;
	const List *items = list_nth(stage_private(stage, ORDER_CALLS), number);
	const FuncExpr *name = rename_call(stage, number);
	Expr *input = order_expr(stage, ORDER_CALL_EXPRS + 2 * number);
	Expr *otherwise = order_expr(stage, ORDER_CALL_EXPRS + 2 * number + 1);
	CallSpec spec = {
		.kind = list_nth_int(items, CALL_KIND),
		.number = list_nth_int(items, CALL_NUMBER),
		.peer_keys = list_nth_int(items, CALL_PEER_KEYS),
		.frame = {{list_nth_int(items, CALL_START_KIND), list_nth_int(items, CALL_START_OFFSET)},
				  {list_nth_int(items, CALL_END_KIND), list_nth_int(items, CALL_END_OFFSET)}},
		.input = value_type(exprType((Node *) input), -1),
		.output = value_type(name->funcresulttype, -1),
		.result = column_create()};

	vector_check_function(name->funcid);
	if (call_has_input(spec.kind))
		spec.column = reel_column(node, sorted_carry(&node->sorted, input));
	if (frame_has(spec.frame, BOUND_VALUE))
		spec.key_column = reel_column(node, spec.peer_keys - 1);
	if ((spec.kind == CALL_MIN || spec.kind == CALL_MAX) && spec.input.kind == VALUE_TEXT)
		spec.collation = order_collation(name->inputcollid);
	if (!IsA(otherwise, Const) || !((Const *) otherwise)->constisnull)
		spec.otherwise = vector_compile(stage->vectors, otherwise);
	return spec;
}

static void
begin(Stage *stage)
{
	WindowNode *node = (WindowNode *) stage;
	List *conditions = stage->base.ss.ps.plan->qual;
	List *defaults = NIL;

	sorted_begin(&node->sorted);
	node->call_count = list_length(stage_private(stage, ORDER_CALLS));
	node->specs = palloc(node->call_count * sizeof(CallSpec));
	for (int i = 0; i < node->call_count; i++)
	{
		node->specs[i] = describe_call(node, i);
		defaults = lappend(defaults, order_expr(stage, ORDER_CALL_EXPRS + 2 * i + 1));
	}
	node->column_of = sorted_carry_outputs(&node->sorted, (Node *) defaults);
	for (int i = 0; i < stage->input_count; i++)
		if (node->column_of[i] >= 0)
			node->column_of[i] = reel_column(node, node->column_of[i]);
	sorted_finish_columns(&node->sorted);
	node->filter = conditions ? vector_compile_conditions(stage->vectors, conditions) : NULL;
	node->batch.column = window_column;
	arena_init(&node->batch.arena);
	stage->repeats_values = true;
}

static Equals *
equals_in(WindowNode *node, int keys)
{
	ListCell *cell;

	foreach(cell, node->equals)
		if (((Equals *) lfirst(cell))->keys == keys)
			return lfirst(cell);
	node->equals = lappend(node->equals, equals_create(node->reel, keys));
	return llast(node->equals);
}

static bool
looks_at_peers(const CallSpec *spec)
{
	if (call_has_frame(spec->kind))
		return frame_has(spec->frame, BOUND_PEERS) || frame_has(spec->frame, BOUND_VALUE);
	return spec->kind != CALL_ROW_NUMBER && spec->kind != CALL_NTILE;
}

static Framing
framing_of(WindowNode *node, const CallSpec *spec)
{
	Equals *partitions = equals_in(node, order_option(&node->sorted.stage, ORDER_GROUP_KEYS));
	Framing framing = {.frame = spec->frame,
					   .partitions = partitions,
					   .peers =
						   looks_at_peers(spec) ? equals_in(node, spec->peer_keys) : partitions};

	if (!call_has_frame(spec->kind))
	{
		if (spec->kind >= CALL_PERCENT_RANK)
			partitions->reach = REACH_ALL;
		if (spec->kind == CALL_CUME_DIST)
			framing.peers->reach = REACH_ALL;
		return framing;
	}
	if (frame_has(spec->frame, BOUND_VALUE))
	{
		const OrderKey *key = &node->sorted.ordering.keys[spec->peer_keys - 1];

		framing.start = (Search){key, spec->key_column, reel_cursor(node->reel), 0};
		framing.end = (Search){key, spec->key_column, reel_cursor(node->reel), 0};
	}
	framing_reach(&framing);
	return framing;
}

static void
prepare_call(WindowNode *node, Call *call, const CallSpec *spec)
{
	*call = (Call){.spec = *spec,
				   .framing = framing_of(node, spec),
				   .head = reel_cursor(node->reel),
				   .tail = reel_cursor(node->reel),
				   .kept.position = -1,
				   .total = window_total_create(spec)};
	arena_init(&call->kept.arena);
}

static void
prepare(Stage *stage)
{
	WindowNode *node = (WindowNode *) stage;

	sorted_prepare(stage);
	node->reel = reel_create(&node->sorted, node->columns, (size_t) work_mem * 1024);
	node->cursor = reel_cursor(node->reel);
	node->equals = NIL;
	node->position = node->oldest = 0;
	node->calls = palloc(node->call_count * sizeof(Call));
	for (int i = 0; i < node->call_count; i++)
		prepare_call(node, &node->calls[i], &node->specs[i]);
}

static void
fill_empty_frames(WindowNode *node, const CallSpec *spec)
{
	Selection empty = {node->live, 0};

	foreach_row(row, node->batch.live)
	{
		node->live[empty.count] = row;
		empty.count += node->frames.starts[row] == node->frames.ends[row];
	}
	if (empty.count > 0)
		column_copy(spec->result, vector_evaluate(spec->otherwise, &node->batch, empty), empty);
}

static void
compute(WindowNode *node, Call *call, const ReelPage *page)
{
	const CallSpec *spec = &call->spec;
	int last = node->batch.live.count - 1;

	column_clear(spec->result);
	if (!call_has_frame(spec->kind))
	{
		window_ranks(call, page);
		return;
	}
	framing_find(&call->framing, page, &node->frames);
	if (spec->kind == CALL_NTH_VALUE || spec->kind == CALL_LAST_VALUE)
		window_values(call, page, &node->frames, &node->batch.arena);
	else
		window_totals(call, page, &node->frames, &node->batch.arena);
	if (spec->otherwise != NULL)
		fill_empty_frames(node, spec);

	/* If the frame's start stays, the call has kept what it needs of the rows up to its end. */
	node->oldest =
		Min(node->oldest, spec->frame.start.kind == BOUND_PARTITION ? node->frames.ends[last]
																	: node->frames.starts[last]);
}

static Batch *
next(Stage *stage)
{
	WindowNode *node = (WindowNode *) stage;
	Batch *batch = &node->batch;
	ListCell *cell;

	do
	{
		reel_release(node->reel, node->oldest);

		const ReelPage *page = cursor_seek(node->cursor, node->position);

		if (page == NULL)
			return NULL;

		int count = (int) (page->end - page->start);

		/* All the looking ahead comes first, since it may move the page's values. */
		foreach(cell, node->equals)
			equals_find(lfirst(cell), page);
		arena_reset(&batch->arena);
		batch->live = selection_first(count);
		node->position = node->oldest = page->end;
		for (int i = 0; i < node->call_count; i++)
			compute(node, &node->calls[i], page);
		if (node->filter != NULL)
			batch->live = vector_select(node->filter, batch, batch->live, node->live);
		InstrCountFiltered1(stage, count - batch->live.count);
	} while (batch->live.count == 0);
	return batch;
}

static void
stop(Stage *stage)
{
	reel_close(((WindowNode *) stage)->reel);
	sorted_stop(stage);
}

static Node *
create_state(CustomScan *plan)
{
	static const StageOps ops = {begin, prepare, sorted_consume, next, stop, sorted_explain};

	return stage_create(sizeof(WindowNode), &ops);
}

const CustomScanMethods order_window_methods = {"HiveWindow", create_state};
