/*
 * aggregate_node.c
 *		The aggregate node: groups batches, finishes the aggregates, and applies HAVING.
 *
 * The input of each DISTINCT aggregate has a grouper of its own, keyed by the group and the value.
 * Its groups are the distinct values, which reach the main grouper in a second phase.
 */
#include "aggregate/recipe.h"

#include "executor/executor.h"
#include "utils/memutils.h"

#include "aggregate/sieve.h"

typedef struct AggregateNode
{
	Stage stage;
	Recipe recipe;
	VectorExpr *having;		/* may be NULL */
	const Column **columns; /* for a grouper's input */
	Column *nulls;
	Column *zeros; /* the number of the set, before there is one */

	Grouper *grouper;
	Grouper **distinct;	   /* by ingredient; NULL for the others */
	AttrNumber top_column; /* 0 if there is no top N */
	OrderKey top_key;
	Sieve *sieve;

	Batch batch;
	RowList live;
	const Column **computed; /* by attribute number, less one */
	Column **results;
} AggregateNode;

static int
option(const AggregateNode *node, AggregateOption which)
{
	return list_nth_int(stage_private(&node->stage, STAGE_OPTIONS), which);
}

static const Column *
finish_output(AggregateNode *node, const Output *output, Column *result)
{
	const AggregateFunction *function = output->function;
	Selection rows = node->batch.live;
	Parts *parts = output->parts;
	int count = 0;

	for (int i = 0; i < FUNCTION_MAX_STATES && function->states[i] != NULL; i++)
	{
		const Column *const *columns = grouper_parts(node->grouper, output->states[i], rows);

		for (int part = 0; part < function->states[i]->part_count; part++)
		{
			parts->types[count] = grouper_part_types(node->grouper, output->states[i]) + part;
			parts->columns[count++] = columns[part];
		}
	}
	if (count == 0)
		elog(ERROR, "aggregate without a state");
	if (function->finish == NULL)
		return parts->columns[0];

	MemoryContext scratch = node->stage.vectors->row_context->ecxt_per_tuple_memory;
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	parts->state = grouper_state(node->grouper, output->states[0]);
	column_clear(result);
	foreach_row(row, rows)
	{
		bool is_null = parts->columns[0]->nulls[row] && !(function->flags & AGGREGATE_FINISHES_ALL);
		Datum value = is_null ? 0 : function->finish(parts, (int) row, function->variant, &is_null);

		column_store(&output->type, result, (int) row, value, is_null, &node->batch.arena);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	return result;
}

static const Column *
grouping_output(AggregateNode *node, const Output *output, Column *result)
{
	Selection rows = node->batch.live;
	const Column *sets =
		output->by_set ? grouper_key(node->grouper, node->recipe.grouper.set_key, rows) : NULL;

	foreach_row(row, rows)
		result->values[row].integer = sets ? output->by_set[sets->values[row].integer] : 0;
	return result;
}

static const Column *
output_column(Batch *batch, AttrNumber attribute)
{
	AggregateNode *node = batch_owner(AggregateNode, batch);
	const Output *output = &node->recipe.outputs[attribute - 1];
	const Column **column = &node->computed[attribute - 1];

	if (*column != NULL)
		return *column;
	if (output->key >= 0)
		*column = grouper_key(node->grouper, output->key, batch->live);
	else if (output->function != NULL)
		*column = finish_output(node, output, node->results[attribute - 1]);
	else
		*column = grouping_output(node, output, node->results[attribute - 1]);
	return *column;
}

/* The groups that it rules out never become rows.  The bounded Sort above does the rest. */
static OrderKey
top_key(const AggregateNode *node, ValueType type)
{
	return (OrderKey){.type = type,
					  .form = order_key_form(type.kind, InvalidOid),
					  .descending = option(node, AGGREGATE_TOP_DESCENDING),
					  .nulls_first = option(node, AGGREGATE_TOP_NULLS_FIRST)};
}

static void
begin(Stage *stage)
{
	AggregateNode *node = (AggregateNode *) stage;
	List *having = stage->base.ss.ps.plan->qual;
	int count = stage->vectors->descriptor->natts;

	node->recipe = recipe_make(stage);
	node->having = having ? vector_compile_conditions(stage->vectors, having) : NULL;
	node->columns = palloc(node->recipe.grouper.input.count * sizeof(Column *));
	node->distinct = palloc0(list_length(node->recipe.ingredients) * sizeof(Grouper *));
	if (node->recipe.distinct_count > 0)
		column_set_null(node->nulls = column_create());
	if (node->recipe.grouper.sets != NIL)
		memset((node->zeros = column_create())->values, 0, sizeof(node->zeros->values));

	node->batch.column = output_column;
	arena_init(&node->batch.arena);
	node->computed = palloc(count * sizeof(Column *));
	node->results = palloc0(count * sizeof(Column *));
	for (int i = stage->input_count; i < count; i++)
		if (node->recipe.outputs[i].function == NULL ||
			node->recipe.outputs[i].function->finish != NULL)
			node->results[i] = column_create();
	stage->shuffle_count = 1 + node->recipe.distinct_count;
	node->top_column = (AttrNumber) option(node, AGGREGATE_TOP_COLUMN);
	if (node->top_column > 0)
		node->top_key = top_key(node, node->recipe.outputs[node->top_column - 1].type);
}

static void
prepare(Stage *stage)
{
	AggregateNode *node = (AggregateNode *) stage;
	ShuffleVenue venue;
	int shuffle = 0;
	ListCell *cell;

	node->grouper = grouper_create(&node->recipe.grouper, stage_venue(stage, shuffle++, &venue),
								   &stage->counters);
	foreach(cell, node->recipe.ingredients)
	{
		const Ingredient *ingredient = lfirst(cell);

		if (ingredient->distinct != NULL)
			node->distinct[foreach_current_index(cell)] = grouper_create(
				ingredient->distinct, stage_venue(stage, shuffle++, &venue), &stage->counters);
	}
	if (node->top_column > 0)
		node->sieve =
			sieve_create(NULL, 0, &node->top_key, option(node, AGGREGATE_TOP_ROWS), false, 0);
}

static void
evaluate(const Ingredient *ingredient, Batch *batch, const Column **columns)
{
	for (int i = 0; i < list_length(ingredient->exprs); i++)
		columns[i] = vector_evaluate(ingredient->compiled[i], batch, batch->live);
}

static void
clear_inputs(AggregateNode *node)
{
	for (int i = node->recipe.grouper.key_count; i < node->recipe.grouper.input.count; i++)
		node->columns[i] = node->nulls;
}

static void
add_batch(AggregateNode *node, Batch *batch)
{
	const Stage *stage = &node->stage;
	int key_count = node->recipe.grouper.key_count;
	ListCell *cell;

	for (int key = 0; key < key_count; key++)
		node->columns[key] =
			key < stage->key_count ? batch->column(batch, stage->key_columns[key]) : node->zeros;

	/* A distinct grouper's last keys go where the first inputs will. */
	foreach(cell, node->recipe.ingredients)
		if (node->distinct[foreach_current_index(cell)] != NULL)
		{
			evaluate(lfirst(cell), batch, node->columns + key_count);
			grouper_add(node->distinct[foreach_current_index(cell)], node->columns, batch->live);
		}

	/* If there are only distinct values, they will bring every group with them. */
	if (node->recipe.distinct_count > 0 &&
		node->recipe.distinct_count == list_length(node->recipe.ingredients))
		return;
	clear_inputs(node);
	foreach(cell, node->recipe.ingredients)
	{
		const Ingredient *ingredient = lfirst(cell);

		if (ingredient->distinct == NULL)
			evaluate(ingredient, batch, node->columns + ingredient->column);
	}
	grouper_add(node->grouper, node->columns, batch->live);
}

static void
add_distinct_values(AggregateNode *node, int number)
{
	const Ingredient *ingredient = list_nth(node->recipe.ingredients, number);
	const Column **inputs = node->columns + ingredient->column;
	Grouper *distinct = node->distinct[number];
	int key_count = node->recipe.grouper.key_count;
	int width = list_length(ingredient->exprs);

	clear_inputs(node);
	for (int count; (count = grouper_next(distinct)) > 0;)
	{
		Selection rows = selection_first(count);

		for (int key = 0; key < key_count; key++)
			node->columns[key] = grouper_key(distinct, key, rows);
		for (int i = 0; i < width; i++)
			inputs[i] = grouper_key(distinct, key_count + i, rows);
		if (ingredient->distinct->states != NIL)
			inputs[width] = *grouper_parts(distinct, 0, rows);
		grouper_add_in_sets(node->grouper, node->columns, rows);
	}
}

static void
consume(Stage *stage)
{
	AggregateNode *node = (AggregateNode *) stage;
	int ingredients = list_length(node->recipe.ingredients);
	int last_phase = node->recipe.distinct_count > 0;
	int phase = exchange_join(stage->exchange);

	if (phase == 0)
		for (Batch *batch; (batch = input_next(stage->input)) != NULL;)
			add_batch(node, batch);
	if (phase < last_phase)
	{
		for (int i = 0; i < ingredients; i++)
			if (node->distinct[i] != NULL)
				grouper_finish(node->distinct[i]);
		exchange_meet(stage->exchange, &phase);
	}
	if (phase == last_phase)
	{
		for (int i = 0; i < ingredients; i++)
			if (node->distinct[i] != NULL)
				add_distinct_values(node, i);
		grouper_finish(node->grouper);
		exchange_meet(stage->exchange, &phase);
	}
	exchange_leave(stage->exchange);
}

static Batch *
next(Stage *stage)
{
	AggregateNode *node = (AggregateNode *) stage;
	Batch *batch = &node->batch;

	for (int count; (count = grouper_next(node->grouper)) > 0;)
	{
		arena_reset(&batch->arena);
		memset(node->computed, 0, stage->vectors->descriptor->natts * sizeof(Column *));
		batch->live = selection_first(count);
		if (node->having != NULL)
			batch->live = vector_select(node->having, batch, batch->live, node->live);
		InstrCountFiltered1(stage, count - batch->live.count);
		if (node->sieve != NULL)
			sieve_select(node->sieve, batch, &node->top_column);
		if (batch->live.count > 0)
			return batch;
	}
	return NULL;
}

static void
stop(Stage *stage)
{
	AggregateNode *node = (AggregateNode *) stage;

	grouper_close(node->grouper);
	for (int i = 0; i < list_length(node->recipe.ingredients); i++)
		if (node->distinct[i] != NULL)
			grouper_close(node->distinct[i]);
}

static void
explain(Stage *stage, ExplainState *state)
{
	AggregateNode *node = (AggregateNode *) stage;

	if (node->recipe.grouper.sets != NIL)
		ExplainPropertyInteger("Grouping Sets", NULL, list_length(node->recipe.grouper.sets),
							   state);
	if (node->top_column > 0)
		ExplainPropertyInteger("Top N", NULL, option(node, AGGREGATE_TOP_ROWS), state);
}

static Node *
create_state(CustomScan *plan)
{
	static const StageOps ops = {begin, prepare, consume, next, stop, explain};

	return stage_create(sizeof(AggregateNode), &ops);
}

const CustomScanMethods stage_aggregate_methods = {"HiveAggregate", create_state};
