/*
 * recipe.c
 *		Works out the columns and states that an aggregate node needs.  Aggregates share what they
 *		can: avg(x) and sum(x) have one sum between them.
 */
#include "aggregate/recipe.h"

#include "catalog/objectaccess.h"
#include "catalog/pg_type.h"
#include "executor/nodeHash.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "aggregate/calls.h"
#include "aggregate/sets.h"

static KeySpec
key_spec(ValueType type, Oid collation)
{
	return (KeySpec){type, lookup_type_cache(type.oid, TYPECACHE_EQ_OPR)->eq_opr, collation};
}

/* The keys of a grouper, with room for more. */
static KeySpec *
copy_keys(const KeySpec *keys, int count, int more)
{
	return memcpy(palloc((count + more) * sizeof(KeySpec)), keys, count * sizeof(KeySpec));
}

static void
add_type(Layout *layout, ValueType type)
{
	ValueType *types = repalloc((void *) layout->types, (layout->count + 1) * sizeof(ValueType));

	types[layout->count++] = type;
	layout->types = types;
}

static GrouperSpec
grouper_spec(const KeySpec *keys, int count, List *sets)
{
	GrouperSpec spec = {.input.types = palloc(0), .keys = keys, .key_count = count, .sets = sets};

	for (int key = 0; key < count; key++)
		add_type(&spec.input, keys[key].type);
	return spec;
}

/* The values of an ingredient, each once for each group. */
static GrouperSpec *
distinct_spec(const GrouperSpec *groups, const Ingredient *ingredient, bool tallies)
{
	static State tally = {.kind = &state_count, .input = STATE_NO_INPUT};
	GrouperSpec *spec = palloc(sizeof(GrouperSpec));
	int count = list_length(ingredient->exprs);
	KeySpec *keys = copy_keys(groups->keys, groups->key_count, count);

	for (int i = 0; i < count; i++)
		keys[groups->key_count + i] =
			key_spec(ingredient->compiled[i]->type, exprCollation(list_nth(ingredient->exprs, i)));
	*spec = grouper_spec(keys, groups->key_count + count, groups->sets);
	spec->set_key = groups->set_key;
	spec->states = tallies ? list_make1(&tally) : NIL;
	return spec;
}

/* Returns its first column in the grouper's input.  It may be there already. */
static int
add_ingredient(Stage *stage, Recipe *recipe, List *exprs, bool is_distinct, bool tallies)
{
	ListCell *cell;

	foreach(cell, recipe->ingredients)
	{
		const Ingredient *known = lfirst(cell);

		if (equal(known->exprs, exprs) && (known->distinct != NULL) == is_distinct &&
			(!tallies || known->distinct->states != NIL) &&
			!contain_volatile_functions((Node *) exprs))
			return known->column;
	}

	Ingredient *ingredient = palloc(sizeof(Ingredient));

	*ingredient = (Ingredient){exprs, palloc(list_length(exprs) * sizeof(VectorExpr *)),
							   recipe->grouper.input.count, NULL};
	for (int i = 0; i < list_length(exprs); i++)
	{
		ingredient->compiled[i] = vector_compile(stage->vectors, list_nth(exprs, i));
		add_type(&recipe->grouper.input, ingredient->compiled[i]->type);
	}
	if (tallies)
		add_type(&recipe->grouper.input, value_type(INT8OID, -1));
	if (is_distinct)
		ingredient->distinct = distinct_spec(&recipe->grouper, ingredient, tallies);
	recipe->distinct_count += is_distinct;
	recipe->ingredients = lappend(recipe->ingredients, ingredient);
	return ingredient->column;
}

static int
add_state(Recipe *recipe, State state)
{
	ListCell *cell;

	foreach(cell, recipe->grouper.states)
	{
		const State *known = lfirst(cell);

		if (known->kind == state.kind && known->input == state.input &&
			known->collation == state.collation && known->function == state.function)
			return foreach_current_index(cell);
	}
	recipe->grouper.states =
		lappend(recipe->grouper.states, memcpy(palloc(sizeof(State)), &state, sizeof(State)));
	return list_length(recipe->grouper.states) - 1;
}

static void
check_aggregate(Oid aggregate)
{
	AclResult result = compat_function_aclcheck(aggregate, GetUserId(), ACL_EXECUTE);

	if (result != ACLCHECK_OK)
		aclcheck_error(result, OBJECT_AGGREGATE, get_func_name(aggregate));
	InvokeFunctionExecuteHook(aggregate);
}

static void
add_call(Stage *stage, Recipe *recipe, Output *output, const Aggref *call, List *inputs,
		 bool any_distinct)
{
	const Node *first =
		call->aggstar ? linitial(inputs) : (Node *) linitial_node(TargetEntry, call->args)->expr;
	State state = {.input = STATE_NO_INPUT,
				   .input_count = list_length(inputs),
				   .type = value_type(exprType(first), exprTypmod(first)),
				   .collation = call->inputcollid};

	check_aggregate(call->aggfnoid);
	output->function = aggregate_function(call, &state.function);
	output->parts = palloc(sizeof(Parts));
	aggregate_prepare_parts(output->parts, call, output->function);

	/* Distinct values come to the grouper as rows of their own, which count(*) must not see. */
	if (!call->aggstar || call->aggfilter != NULL || any_distinct)
		state.input =
			add_ingredient(stage, recipe, inputs, aggregate_is_distinct(call, output->function),
						   output->function->flags & AGGREGATE_TALLIES);
	for (int i = 0; i < FUNCTION_MAX_STATES && output->function->states[i] != NULL; i++)
	{
		state.kind = output->function->states[i];
		output->states[i] = add_state(recipe, state);
	}
}

/* A column that is read but is no key depends on the keys, so any of its values will do. */
static void
add_column(Stage *stage, Recipe *recipe, Output *output, AttrNumber number)
{
	static const AggregateFunction any_value = {.states = {&state_first}};
	Form_pg_attribute attribute = TupleDescAttr(stage->vectors->descriptor, number - 1);

	for (int key = 0; key < stage->key_count && output->key < 0; key++)
		if (stage->key_columns[key] == number)
			output->key = key;
	if (output->key >= 0)
		return;

	Var *var = makeVar(INDEX_VAR, number, attribute->atttypid, -1, attribute->attcollation, 0);

	output->function = &any_value;
	output->parts = palloc0(sizeof(Parts));
	output->states[0] = add_state(
		recipe, (State){.kind = &state_first,
						.input = add_ingredient(stage, recipe, list_make1(var), false, false),
						.type = output->type});
}

static GrouperSpec
main_spec(const Stage *stage)
{
	List *sets = sets_left_out(stage_private(stage, AGGREGATE_SETS));
	KeySpec *keys = copy_keys(stage->keys, stage->key_count, 1);

	if (sets != NIL)
		keys[stage->key_count] = key_spec(value_type(INT4OID, -1), InvalidOid);

	GrouperSpec spec = grouper_spec(keys, stage->key_count + (sets != NIL), sets);

	spec.set_key = stage->key_count;
	spec.has_one_group = !list_nth_int(stage_private(stage, STAGE_OPTIONS), AGGREGATE_HAS_GROUP_BY);
	return spec;
}

static void
share_memory(Recipe *recipe)
{
	ListCell *cell;

	recipe->grouper.memory_limit = get_hash_memory_limit() / (recipe->distinct_count + 1);
	foreach(cell, recipe->ingredients)
		if (((Ingredient *) lfirst(cell))->distinct != NULL)
			((Ingredient *) lfirst(cell))->distinct->memory_limit = recipe->grouper.memory_limit;
}

static bool
is_distinct_call(const Aggref *call)
{
	Oid fold;

	return IsA(call, Aggref) && aggregate_is_distinct(call, aggregate_function(call, &fold));
}

Recipe
recipe_make(Stage *stage)
{
	const CustomScan *plan = (CustomScan *) stage->base.ss.ps.plan;
	TupleDesc descriptor = stage->vectors->descriptor;
	RowBuilder read = row_builder(
		descriptor, (Node *) list_make2(plan->scan.plan.targetlist, plan->scan.plan.qual));
	List *calls = list_copy_tail(plan->custom_scan_tlist, stage->input_count);
	Recipe recipe = {.grouper = main_spec(stage),
					 .outputs = palloc(descriptor->natts * sizeof(Output))};
	bool any_distinct = false;
	ListCell *call;
	ListCell *input;

	for (int i = 0; i < descriptor->natts; i++)
		recipe.outputs[i] =
			(Output){.key = -1, .type = value_type(TupleDescAttr(descriptor, i)->atttypid, -1)};
	foreach(call, calls)
		any_distinct |= is_distinct_call((Aggref *) lfirst_node(TargetEntry, call)->expr);
	forboth(call, calls, input, plan->custom_exprs)
	{
		const TargetEntry *entry = lfirst_node(TargetEntry, call);
		Output *output = &recipe.outputs[entry->resno - 1];

		if (IsA(entry->expr, GroupingFunc))
			output->by_set = sets_grouping_values(stage_private(stage, AGGREGATE_SETS),
												  (GroupingFunc *) entry->expr);
		else
			add_call(stage, &recipe, output, (Aggref *) entry->expr, lfirst(input), any_distinct);
	}
	for (int i = 0; i < read.count && read.attributes[i] <= stage->input_count; i++)
		add_column(stage, &recipe, &recipe.outputs[read.attributes[i] - 1], read.attributes[i]);
	share_memory(&recipe);
	return recipe;
}
