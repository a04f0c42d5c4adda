/*
 * sieve.c
 *		Applies a join's filter below an aggregate.
 */
#include "join/sieve.h"

#include "utils/lsyscache.h"

#include "aggregate/recipe.h"

typedef struct Sieve
{
	InputSieve base;
	Joiner *joiner;
	AttrNumber *attributes; /* by key, its column of the aggregate's input */
	const Column **keys;
	Arena scratch;
	RowList live;
} Sieve;

static void
narrow(InputSieve *base, Batch *batch)
{
	Sieve *sieve = (Sieve *) base;
	Joiner *joiner = sieve->joiner;
	uint64 hashes[BATCH_ROWS];

	if (!join_filter_is_due(&joiner->filter, batch->live.count))
		return;
	for (int i = 0; i < joiner->spec.key_count; i++)
		sieve->keys[i] = batch->column(batch, sieve->attributes[i]);

	Selection rows = join_keyed_rows(&joiner->spec, sieve->keys, batch->live, sieve->live);

	arena_reset(&sieve->scratch);
	join_hash(&joiner->spec, joiner->hasher, sieve->keys, rows, hashes, &sieve->scratch);
	batch->live = join_filter_try(&joiner->filter, rows, hashes, sieve->live);
}

/* The column that an expression is, or 0. */
static AttrNumber
column_of(const Expr *expr)
{
	/* A text is held alike under any label. */
	if (IsA(expr, RelabelType) &&
		value_type(((const RelabelType *) expr)->resulttype, -1).kind == VALUE_TEXT)
		expr = ((const RelabelType *) expr)->arg;
	return IsA(expr, Var) ? Max(((const Var *) expr)->varattno, 0) : 0;
}

/* Turns the numbers of a node's columns into those that it makes them from. */
static bool
trace_columns(const PlanState *node, AttrNumber *attributes, int count)
{
	for (int i = 0; i < count; i++)
	{
		if (attributes[i] == 0)
			return false;
		attributes[i] =
			column_of(list_nth_node(TargetEntry, node->plan->targetlist, attributes[i] - 1)->expr);
	}
	return true;
}

/* Is it a key, and are the values of one of its groups all equal for the join too? */
static bool
is_plain_key(const Stage *aggregate, AttrNumber attribute, const KeySpec *joined)
{
	for (int i = 0; i < aggregate->key_count; i++)
	{
		const KeySpec *key = &aggregate->keys[i];

		if (aggregate->key_columns[i] == attribute)
			return key->type.kind == joined->type.kind && key->type.kind != VALUE_DATUM &&
				   (!OidIsValid(key->collation) || get_collation_isdeterministic(key->collation));
	}
	return false;
}

bool
sieve_install(Joiner *joiner)
{
	const JoinSpec *spec = &joiner->spec;
	PlanState *node = outerPlanState(joiner);
	AttrNumber *attributes = palloc(spec->key_count * sizeof(AttrNumber));

	if (spec->key_count == 0 || (spec->rules & JOIN_KEEPS_OUTER))
		return false;
	for (int i = 0; i < spec->key_count; i++)
		attributes[i] = column_of(list_nth(joiner->outer.key_expressions, i));
	while (IsA(node, SubqueryScanState) && trace_columns(node, attributes, spec->key_count))
		node = ((SubqueryScanState *) node)->subplan;

	Stage *aggregate = (Stage *) node;

	if (!stage_is(node) || ((CustomScan *) node->plan)->methods != &stage_aggregate_methods ||
		stage_private(aggregate, AGGREGATE_SETS) != NIL ||
		!trace_columns(node, attributes, spec->key_count))
		return false;
	for (int i = 0; i < spec->key_count; i++)
		if (!is_plain_key(aggregate, attributes[i], &spec->key_specs[i]))
			return false;

	Sieve *sieve = palloc(sizeof(Sieve));

	*sieve = (Sieve){.base.narrow = narrow,
					 .joiner = joiner,
					 .attributes = attributes,
					 .keys = palloc(spec->key_count * sizeof(Column *))};
	arena_init(&sieve->scratch);
	aggregate->input->sieve = &sieve->base;
	return true;
}
