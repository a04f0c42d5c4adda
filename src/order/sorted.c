/*
 * sorted.c
 *		A stage's input in order.
 */
#include "order/sorted.h"

#include "executor/executor.h"
#include "executor/nodeHash.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "order/run_pool.h"

static Expr *
input_var(const Stage *stage, int attribute)
{
	Form_pg_attribute column = TupleDescAttr(stage->vectors->descriptor, attribute - 1);

	return &makeVar(INDEX_VAR, (AttrNumber) attribute, column->atttypid, column->atttypmod,
					column->attcollation, 0)
				->xpr;
}

static ValueType
type_of(const Expr *expr)
{
	return value_type(exprType((const Node *) expr), exprTypmod((const Node *) expr));
}

void
sorted_begin(Sorted *sorted)
{
	Stage *stage = &sorted->stage;
	int count = list_length(stage_private(stage, ORDER_COLUMNS));
	OrderKey *keys = palloc(count * sizeof(OrderKey));

	sorted->key_attributes = palloc(count * sizeof(AttrNumber));
	for (int i = 0; i < count; i++)
	{
		int attribute = list_nth_int(stage_private(stage, ORDER_COLUMNS), i);
		Expr *var = input_var(stage, attribute);

		sorted->key_attributes[i] = (AttrNumber) attribute;
		sorted->expressions = lappend(sorted->expressions, var);
		keys[i] = order_key(i, type_of(var), list_nth_oid(stage_private(stage, ORDER_OPERATORS), i),
							list_nth_oid(stage_private(stage, ORDER_COLLATIONS), i),
							list_nth_int(stage_private(stage, ORDER_NULLS_FIRST), i));
	}
	sorted->ordering = (Ordering){.keys = keys, .key_count = count};
	sorted->group_keys = palloc(stage->key_count * sizeof(Key));
	for (int i = 0; i < stage->key_count; i++)
		key_init(&sorted->group_keys[i], &stage->keys[i]);

	/* The planner may have taken a count for a column that looks the same. */
	for (int i = 0; i < ORDER_CALL_EXPRS; i++)
		if (!contain_var_clause((Node *) order_expr(stage, i)))
			sorted->counts[i] = ExecInitExpr(order_expr(stage, i), &stage->base.ss.ps);
	stage->shuffle_count = 1;
	stage->has_no_table = true;
}

int
sorted_carry(Sorted *sorted, Expr *expr)
{
	ListCell *cell;

	if (IsA(expr, Var))
		expr = input_var(&sorted->stage, ((Var *) expr)->varattno);
	foreach(cell, sorted->expressions)
		if (equal(lfirst(cell), expr))
			return foreach_current_index(cell);
	sorted->expressions = lappend(sorted->expressions, expr);
	return list_length(sorted->expressions) - 1;
}

int *
sorted_carry_outputs(Sorted *sorted, Node *others)
{
	const Stage *stage = &sorted->stage;
	const Plan *plan = stage->base.ss.ps.plan;
	RowBuilder read = row_builder(stage->vectors->descriptor,
								  (Node *) list_make3(plan->targetlist, plan->qual, others));
	int *columns = palloc(stage->input_count * sizeof(int));

	for (int i = 0; i < stage->input_count; i++)
		columns[i] = -1;
	for (int i = 0; i < read.count; i++)
		if (read.attributes[i] <= stage->input_count)
			columns[read.attributes[i] - 1] =
				sorted_carry(sorted, input_var(stage, read.attributes[i]));
	return columns;
}

void
sorted_finish_columns(Sorted *sorted)
{
	int count = list_length(sorted->expressions);
	ValueType *types = palloc(count * sizeof(ValueType));

	sorted->compiled = palloc(count * sizeof(VectorExpr *));
	sorted->columns = palloc(count * sizeof(Column *));
	for (int i = 0; i < count; i++)
	{
		types[i] = type_of(list_nth(sorted->expressions, i));
		sorted->compiled[i] =
			vector_compile(sorted->stage.vectors, list_nth(sorted->expressions, i));
	}
	sorted->ordering.layout = sorted->layouts[0] = (Layout){count, types};
}

static int64
evaluate_count(const Sorted *sorted, OrderExpr which, int64 if_null)
{
	ValueType type = type_of(order_expr(&sorted->stage, which));
	bool is_null;
	Datum datum = ExecEvalExprSwitchContext(sorted->counts[which],
											sorted->stage.base.ss.ps.ps_ExprContext, &is_null);
	Cell count;

	if (is_null)
		return if_null;
	value_from_datum(&type, datum, &count.value, &count.size, NULL);
	return Max(Min(count.value.integer, PG_INT32_MAX), PG_INT32_MIN);
}

/* How many of each group are wanted; 0 for all. */
static int64
wanted_count(const Sorted *sorted)
{
	if (order_option(&sorted->stage, ORDER_CUT) == CUT_NOTHING ||
		sorted->counts[ORDER_CUT_COUNT] == NULL || sorted->counts[ORDER_CUT_MORE] == NULL)
		return 0;

	int64 count = evaluate_count(sorted, ORDER_CUT_COUNT, PG_INT32_MAX);
	int64 more = evaluate_count(sorted, ORDER_CUT_MORE, 0);

	return Max(count, more) == PG_INT32_MAX ? 0 : Max(count + more, 1);
}

static void
prepare_cut(Sorted *sorted)
{
	const Stage *stage = &sorted->stage;
	int group_count = order_option(stage, ORDER_GROUP_KEYS);
	Cut cut = order_option(stage, ORDER_CUT);
	const OrderKey *key =
		group_count < sorted->ordering.key_count ? &sorted->ordering.keys[group_count] : NULL;
	int64 wanted = wanted_count(sorted);

	sorted->sieve = NULL;
	if (stage->key_count == group_count && (key != NULL || cut == CUT_ROWS))
		sorted->sieve = sieve_create(stage->keys, group_count, key, wanted, cut == CUT_VALUES,
									 get_hash_memory_limit());
	if (group_count == 0 && key != NULL && cut == CUT_ROWS)
		sorter_bound(sorted->sorter, wanted);
}

void
sorted_prepare(Stage *stage)
{
	Sorted *sorted = (Sorted *) stage;
	ShuffleVenue space;
	const ShuffleVenue *venue = stage_venue(stage, 0, &space);

	sorted->sharing = venue ? order_option(stage, ORDER_SHARING) : SHARE_NOTHING;

	bool shares_runs = sorted->sharing == SHARE_TO_ANY || sorted->sharing == SHARE_TO_LEADER;

	sorted->sorter =
		sorter_create(&sorted->ordering, get_hash_memory_limit(), shares_runs ? venue->files : NULL,
					  &stage->counters.bytes_spilled);
	sorted->shuffle = NULL;
	if (shares_runs)
		sorted->shuffle = run_pool_create(venue);
	else if (sorted->sharing == SHARE_GROUPS)
		sorted->shuffle =
			shuffle_create(sorted->group_keys, stage->key_count, sorted->layouts, venue);
	prepare_cut(sorted);
}

/* False at the end of the input. */
static bool
take_batch(Sorted *sorted)
{
	Batch *batch = input_next(sorted->stage.input);

	if (batch == NULL)
		return false;
	if (sorted->sieve != NULL)
		sieve_select(sorted->sieve, batch, sorted->key_attributes);
	sorter_screen(sorted->sorter, batch, sorted->key_attributes, sorted->live);
	if (batch->live.count == 0)
		return true;
	for (int i = 0; i < sorted->ordering.layout.count; i++)
		sorted->columns[i] = vector_evaluate(sorted->compiled[i], batch, batch->live);
	if (sorted->sharing == SHARE_GROUPS)
		shuffle_add(sorted->shuffle, 0, sorted->columns, batch->live);
	else
		sorter_add(sorted->sorter, sorted->columns, batch->live);
	return true;
}

static bool
may_merge(Sharing sharing)
{
	return sharing == SHARE_TO_ANY ||
		   (sharing == SHARE_TO_LEADER && !(parallel_leader_participation && IsParallelWorker()));
}

void
sorted_consume(Stage *stage)
{
	Sorted *sorted = (Sorted *) stage;
	Exchange *exchange = sorted->shuffle ? stage->exchange : NULL;
	int phase = exchange_join(exchange);

	if (phase == 0 && sorted->ordering.key_count > 0)
	{
		while (take_batch(sorted))
			;
		if (sorted->sharing == SHARE_GROUPS)
			stage->counters.bytes_spilled += shuffle_finish(sorted->shuffle);
		else if (exchange != NULL)
			run_pool_give(sorted->shuffle, sorted->sorter);
		exchange_meet(exchange, &phase);
	}
	exchange_leave(exchange);
	if (may_merge(sorted->sharing))
		run_pool_take(sorted->shuffle, sorted->sorter);
}

/* Gives the sorter the next rows that are sorted by themselves, if there are any. */
static bool
refill(Sorted *sorted)
{
	const Column *const *columns;

	sorter_reset(sorted->sorter);
	if (sorted->ordering.key_count == 0)
		return take_batch(sorted);
	if (sorted->sharing != SHARE_GROUPS || !shuffle_claim(sorted->shuffle))
		return false;
	for (int count; (count = shuffle_read(sorted->shuffle, &(int){0}, &columns)) > 0;)
		sorter_add(sorted->sorter, columns, selection_first(count));
	return true;
}

bool
sorted_next(Sorted *sorted, Stretch *stretch)
{
	while (!sorter_next(sorted->sorter, stretch))
		if (!refill(sorted))
			return false;
	return true;
}

void
sorted_stop(Stage *stage)
{
	Sorted *sorted = (Sorted *) stage;

	sorter_close(sorted->sorter);
	if (sorted->shuffle != NULL)
		shuffle_destroy(sorted->shuffle);
}

void
sorted_explain(Stage *stage, ExplainState *explain)
{
	const Sorted *sorted = (Sorted *) stage;
	List *texts = NIL;

	for (int i = stage->key_count; i < sorted->ordering.key_count; i++)
	{
		const OrderKey *key = &sorted->ordering.keys[i];
		List *name = vector_deparse(stage->vectors, list_make1(list_nth(sorted->expressions, i)),
									stage->ancestors, explain);

		texts = lappend(texts,
						psprintf("%s%s%s", (char *) linitial(name), key->descending ? " DESC" : "",
								 key->nulls_first == key->descending ? ""
								 : key->nulls_first					 ? " NULLS FIRST"
																	 : " NULLS LAST"));
	}
	if (texts != NIL)
		ExplainPropertyList("Sort Key", texts, explain);
	if (IsA(order_expr(stage, ORDER_CUT_COUNT), Const) &&
		IsA(order_expr(stage, ORDER_CUT_MORE), Const) && wanted_count(sorted) > 0)
		ExplainPropertyInteger("Top N", NULL, wanted_count(sorted), explain);
}
