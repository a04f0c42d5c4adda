/*
 * input.c
 *		Any plan as a stream of batches.
 */
#include "aggregate/input.h"

#include "executor/executor.h"
#include "optimizer/optimizer.h"
#include "utils/memutils.h"

#include "aggregate/generator.h"
#include "aggregate/stage.h"
#include "scan/node.h"
#include "vector/pace.h"

/* A batch gathered from rows ends early if their values take more than this. */
#define GATHERED_BYTES ((size_t) 1024 * 1024)

/* Filters batches, and computes a target list from them as its columns are asked for. */
typedef struct Projection
{
	Input input;
	Batch batch;
	VectorContext *context;
	VectorExpr *filter; /* may be NULL */
	VectorExpr **outputs;
	const Column **computed;
	Bitmapset *repeated; /* the outputs that a generator or a stage may give many times */
	int output_count;
	RowList live;

	/* The batches below come from one of these. */
	Batch *(*fetch)(PlanState *node);
	Generator *generator;
	Input *child;

	Batch *whole;
	Selection waiting; /* its rows that are not given yet */
	Pace pace;
	BatchPart part;
	Batch *below; /* the whole, or the part */
	bool is_started;
} Projection;

typedef struct Concatenation
{
	Input input;
	Input **children;
} Concatenation;

typedef struct Gathering
{
	Input input;
	Batch batch;
	int count;
	ValueType *types;
	Column **columns;
	Pace pace;
	bool is_done;
} Gathering;

static Batch *next_gathered(Input *input);

static Batch *
next_of_node(Input *input)
{
	PlanState *node = input->node;

	check_stack_depth();
	if (input->next == next_gathered)
		return input->next(input);

	/* What ExecProcNode would do for the node. */
	if (node->chgParam != NULL)
		ExecReScan(node);
	if (node->instrument != NULL)
		InstrStartNode(node->instrument);

	Batch *batch = input->next(input);

	if (node->instrument != NULL)
		InstrStopNode(node->instrument, batch ? batch->live.count : 0);
	return batch;
}

Batch *
input_next(Input *input)
{
	Batch *batch;

	while ((batch = next_of_node(input)) != NULL && input->sieve != NULL)
	{
		input->sieve->narrow(input->sieve, batch);
		if (batch->live.count > 0)
			break;
		CHECK_FOR_INTERRUPTS();
	}
	return batch;
}

static const Column *
projected_column(Batch *batch, AttrNumber attribute)
{
	Projection *projection = batch_owner(Projection, batch);
	const Column **column = &projection->computed[attribute - 1];

	if (*column == NULL)
	{
		VectorExpr *output = projection->outputs[attribute - 1];

		projection->below->live = batch->live;
		*column = vector_evaluate(output, projection->below, batch->live);
		if (output->is_scalar || bms_is_member(attribute, projection->repeated))
			pace_charge_copies(&output->type, *column, batch->live);
	}
	return *column;
}

static Batch *
next_filtered(Projection *projection)
{
	PlanState *node = projection->input.node;
	Batch *below;

	if (!projection->is_started && IsA(node, ResultState) &&
		!ExecQualAndReset(((ResultState *) node)->resconstantqual, node->ps_ExprContext))
		return NULL;
	projection->is_started = true;

	do
	{
		below = projection->fetch		? projection->fetch(node)
				: projection->generator ? generator_next(projection->generator, projection->child)
										: input_next(projection->child);
		if (below == NULL)
			return NULL;
		if (projection->filter != NULL)
		{
			int before = below->live.count;

			below->live = vector_select(projection->filter, below, below->live, projection->live);
			InstrCountFiltered1(node, before - below->live.count);
		}
	} while (below->live.count == 0);
	return below;
}

/* Rows are paced where they arise. */
static Batch *
next_part(Projection *projection)
{
	if (projection->fetch == NULL && projection->generator == NULL)
		return next_filtered(projection);
	if (projection->waiting.count == 0)
	{
		if ((projection->whole = next_filtered(projection)) == NULL)
			return NULL;
		projection->waiting = projection->whole->live;
		projection->below = NULL;
	}

	Selection rows = pace_take(&projection->pace, &projection->waiting);

	if (projection->below == NULL && projection->waiting.count == 0)
		return projection->whole;
	CHECK_FOR_INTERRUPTS();
	if (projection->part.narrows)
		scan_focus(projection->input.node, rows);
	return pace_begin_part(&projection->part, projection->whole, rows);
}

static Batch *
next_projected(Input *input)
{
	Projection *projection = (Projection *) input;
	Batch *below = next_part(projection);

	if (below == NULL)
		return NULL;
	memset(projection->computed, 0, projection->output_count * sizeof(Column *));
	arena_reset(&projection->batch.arena);
	projection->below = below;
	projection->batch.live = below->live;
	return &projection->batch;
}

static void
rewind_projection(Input *input)
{
	Projection *projection = (Projection *) input;

	projection->is_started = false;
	projection->waiting.count = 0;
	projection->context->generation++;
	if (projection->generator != NULL)
		generator_rewind(projection->generator);
}

static List *
projection_fallbacks(Input *input, List *ancestors, ExplainState *explain)
{
	Projection *projection = (Projection *) input;
	List *fallbacks = projection->context->fallbacks;

	if (projection->generator != NULL)
		fallbacks = generator_as_planned(projection->generator, fallbacks);
	return vector_deparse(projection->context, fallbacks, ancestors, explain);
}

static Projection *
make_projection(VectorContext *context, List *conditions, List *target_list)
{
	Projection *projection = palloc0(sizeof(Projection));
	ListCell *cell;

	projection->input.next = next_projected;
	projection->input.rewind = rewind_projection;
	projection->batch.column = projected_column;
	arena_init(&projection->batch.arena);
	pace_init_part(&projection->part, false);
	projection->context = context;
	if (conditions != NIL)
		projection->filter = vector_compile_conditions(context, conditions);
	projection->outputs = palloc(list_length(target_list) * sizeof(VectorExpr *));
	projection->computed = palloc(list_length(target_list) * sizeof(Column *));
	foreach(cell, target_list)
		projection->outputs[projection->output_count++] =
			vector_compile(context, lfirst_node(TargetEntry, cell)->expr);
	return projection;
}

/* Our nodes filter for themselves, and explain their own fallbacks. */
static Input *
open_own(PlanState *node, VectorContext *context, Batch *(*fetch)(PlanState *) )
{
	Projection *projection = make_projection(context, NIL, node->plan->targetlist);

	projection->fetch = fetch;
	projection->part.narrows = fetch == scan_next_batch;
	if (stage_is(node) && ((Stage *) node)->repeats_values)
		projection->repeated = bms_add_range(NULL, 1, projection->output_count);
	return &projection->input;
}

static PlanState *
only_child(PlanState *node)
{
	return IsA(node, SubqueryScanState) ? ((SubqueryScanState *) node)->subplan
										: outerPlanState(node);
}

static Input *
open_stand_in(InputTree *tree, PlanState *node)
{
	PlanState *child = only_child(node);
	GeneratorPlan plan = {.descriptor = ExecGetResultType(child),
						  .conditions = node->plan->qual,
						  .target_list = node->plan->targetlist};
	bool generates = generator_recognize(node, &plan);
	VectorContext *context = vector_context(node, plan.descriptor, InvalidOid);
	Projection *projection = make_projection(context, plan.conditions, plan.target_list);

	projection->input.fallbacks = projection_fallbacks;
	projection->generator = generates ? generator_create(context, &plan) : NULL;
	projection->child = input_open(tree, child);
	for (int i = 0; generates && i < list_length(plan.target_list); i++)
	{
		Var *var = (Var *) list_nth_node(TargetEntry, plan.target_list, i)->expr;

		if (!IsA(var, Var) || var->varattno != plan.descriptor->natts)
			projection->repeated = bms_add_member(projection->repeated, i + 1);
	}
	return &projection->input;
}

/* The Append still chooses the subplans, so its pruning and its sharing among workers hold. */
static Batch *
next_concatenated(Input *input)
{
	AppendState *append = (AppendState *) input->node;

	if (!append->as_begun && (append->as_nplans == 0 || !append->choose_next_subplan(append)))
		return NULL;
	append->as_begun = true;
	for (;;)
	{
		Batch *batch = input_next(((Concatenation *) input)->children[append->as_whichplan]);

		if (batch != NULL || !append->choose_next_subplan(append))
			return batch;
	}
}

static Input *
open_concatenation(InputTree *tree, AppendState *append)
{
	Concatenation *concatenation = palloc0(sizeof(Concatenation));

	concatenation->input.next = next_concatenated;
	concatenation->children = palloc(append->as_nplans * sizeof(Input *));
	for (int i = 0; i < append->as_nplans; i++)
		concatenation->children[i] = input_open(tree, append->appendplans[i]);
	return &concatenation->input;
}

static const Column *
gathered_column(Batch *batch, AttrNumber attribute)
{
	return batch_owner(Gathering, batch)->columns[attribute - 1];
}

static Batch *
next_gathered(Input *input)
{
	Gathering *gathering = (Gathering *) input;
	Arena *arena = &gathering->batch.arena;
	int most = pace_allow(&gathering->pace, BATCH_ROWS);
	int rows = 0;

	arena_reset(arena);
	for (int i = 0; i < gathering->count; i++)
		column_clear(gathering->columns[i]);
	while (!gathering->is_done && rows < most && arena->memory->mem_allocated < GATHERED_BYTES)
	{
		TupleTableSlot *slot = ExecProcNode(input->node);

		gathering->is_done = TupIsNull(slot);
		if (gathering->is_done)
			break;

		/* Detoasting takes memory. */
		MemoryContext caller = MemoryContextSwitchTo(arena->memory);

		slot_getallattrs(slot);
		for (int i = 0; i < gathering->count; i++)
			column_store(&gathering->types[i], gathering->columns[i], rows, slot->tts_values[i],
						 slot->tts_isnull[i], arena);
		MemoryContextSwitchTo(caller);
		rows++;
	}
	gathering->batch.live = selection_first(rows);
	return rows > 0 ? &gathering->batch : NULL;
}

static void
rewind_gathering(Input *input)
{
	((Gathering *) input)->is_done = false;
}

static Input *
open_gathering(PlanState *node)
{
	Gathering *gathering = palloc0(sizeof(Gathering));
	TupleDesc descriptor = ExecGetResultType(node);

	gathering->input.next = next_gathered;
	gathering->input.rewind = rewind_gathering;
	gathering->batch.column = gathered_column;
	arena_init(&gathering->batch.arena);
	gathering->count = descriptor->natts;
	gathering->types = palloc(descriptor->natts * sizeof(ValueType));
	gathering->columns = palloc(descriptor->natts * sizeof(Column *));
	for (int i = 0; i < descriptor->natts; i++)
	{
		gathering->types[i] = value_type(TupleDescAttr(descriptor, i)->atttypid, -1);
		gathering->columns[i] = column_create();
	}
	return &gathering->input;
}

static bool
is_scan(PlanState *node)
{
	return IsA(node, CustomScanState) && ((CustomScan *) node->plan)->methods == &scan_methods;
}

static bool
gives_batches(PlanState *node)
{
	check_stack_depth();

	/* A projection skips the columns and rows that nothing reads, and goes a column at a time. */
	if (contain_volatile_functions((Node *) node->plan->targetlist))
		return false;
	if (is_scan(node) || stage_is(node))
		return true;
	if (IsA(node, AppendState))
	{
		AppendState *append = (AppendState *) node;

		for (int i = 0; i < append->as_nplans && append->as_nasyncplans == 0; i++)
			if (gives_batches(append->appendplans[i]))
				return true;
		return false;
	}
	return (IsA(node, ResultState) || IsA(node, SubqueryScanState) ||
			generator_recognize(node, &(GeneratorPlan){0})) &&
		   only_child(node) != NULL && gives_batches(only_child(node));
}

Input *
input_open(InputTree *tree, PlanState *node)
{
	Input *input;

	if (!gives_batches(node))
		input = open_gathering(node);
	else if (is_scan(node))
		input = open_own(node, scan_give_batches(node), scan_next_batch);
	else if (stage_is(node))
		input = open_own(node, ((Stage *) node)->vectors, stage_next_batch);
	else if (IsA(node, AppendState))
		input = open_concatenation(tree, (AppendState *) node);
	else
		input = open_stand_in(tree, node);
	input->node = node;
	tree->inputs = lappend(tree->inputs, input);
	tree->has_row_source |= input->next == next_gathered;
	tree->has_batch_source |= input->next != next_gathered;
	return input;
}

void
input_rewind(InputTree *tree)
{
	ListCell *cell;

	foreach(cell, tree->inputs)
		if (((Input *) lfirst(cell))->rewind != NULL)
			((Input *) lfirst(cell))->rewind(lfirst(cell));
}

void
input_explain(InputTree *tree, List *fallbacks, List *ancestors, ExplainState *explain)
{
	ListCell *cell;

	if (tree->has_row_source)
		ExplainPropertyText("Input", tree->has_batch_source ? "batches and rows" : "rows", explain);
	foreach(cell, tree->inputs)
		if (((Input *) lfirst(cell))->fallbacks != NULL)
			fallbacks = list_concat(
				fallbacks, ((Input *) lfirst(cell))->fallbacks(lfirst(cell), ancestors, explain));
	vector_explain_fallbacks(fallbacks, explain);
}
