/*
 * node.c
 *		The join node.
 */
#include "join/node.h"

#include "executor/nodeHash.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "join/band.h"
#include "join/sieve.h"
#include "rewrite/nature.h"

/* Whatever the settings, a table may hold a few batches. */
#define LEAST_MEMORY ((size_t) 128 * 1024)

typedef struct JoinNode
{
	Joiner joiner;
	JoinRun *run;
	List *conditions;
	VectorExpr *qual; /* may be NULL */
	RowList live;
} JoinNode;

#define option(stage, name) list_nth_int(stage_private(stage, STAGE_OPTIONS), name)

static void
begin_keys(Stage *stage, JoinSpec *spec)
{
	spec->key_specs = palloc(spec->key_count * sizeof(KeySpec));
	spec->keys = palloc(spec->key_count * sizeof(Key));
	for (int i = 0; i < spec->key_count; i++)
	{
		Oid equality = list_nth_oid(stage_private(stage, JOIN_EQUALITIES), i);

		vector_check_function(get_opcode(equality));
		spec->key_specs[i] = (KeySpec){spec->outer.layouts[0].types[i], equality,
									   list_nth_oid(stage_private(stage, JOIN_COLLATIONS), i)};

		/* The two sides may differ in length or scale. */
		spec->key_specs[i].type.typmod = -1;
		key_init(&spec->keys[i], &spec->key_specs[i]);
	}
}

static void
begin(Stage *stage)
{
	JoinNode *node = (JoinNode *) stage;
	Joiner *joiner = &node->joiner;
	JoinSpec *spec = &joiner->spec;
	const Plan *plan = stage->base.ss.ps.plan;
	List *expressions = ((const CustomScan *) plan)->custom_exprs;
	int keys = list_length(stage_private(stage, JOIN_EQUALITIES));

	node->conditions = list_copy_tail(expressions, 2 * keys);

	RowBuilder read =
		row_builder(stage->vectors->descriptor,
					(Node *) list_make3(node->conditions, plan->qual, plan->targetlist));
	bool has_row_source = stage->inputs.has_row_source;

	join_side_init(&joiner->outer, &spec->outer, stage->vectors, stage->input, 0,
				   list_truncate(list_copy(expressions), keys), &read);
	join_side_init(&joiner->inner, &spec->inner, stage->vectors,
				   input_open(&stage->inputs, innerPlanState(stage)), stage->input_count,
				   list_truncate(list_copy_tail(expressions, keys), keys), &read);

	/* EXPLAIN tells only how the outer rows come. */
	stage->inputs.has_row_source = has_row_source;
	stage->shuffle_count = JOIN_SHUFFLES;
	stage->has_no_table = stage->repeats_values = true;

	spec->rules = option(stage, JOIN_OPTION_RULES);
	spec->key_count = keys;
	spec->memory_limit = Max(get_hash_memory_limit(), LEAST_MEMORY);
	begin_keys(stage, spec);
	if (node->conditions != NIL)
		spec->condition = vector_compile_conditions(stage->vectors, node->conditions);
	if (keys == 0)
		spec->band = band_create(stage->vectors, node->conditions, stage->input_count);
	if (plan->qual != NIL)
		node->qual = vector_compile_conditions(stage->vectors, plan->qual);
	joiner->matcher = matcher_create(spec);
	joiner->table_memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw join", ALLOCSET_DEFAULT_SIZES);
	joiner->outer.is_whole = option(stage, JOIN_OPTION_OUTER_IS_WHOLE);
	joiner->inner.is_whole = option(stage, JOIN_OPTION_INNER_IS_WHOLE);
	joiner->has_sieve = sieve_install(joiner);
	joiner->is_eager = option(stage, JOIN_OPTION_IS_EAGER);
}

static void
prepare(Stage *stage)
{
	JoinNode *node = (JoinNode *) stage;
	Joiner *joiner = &node->joiner;

	if (stage->base.ss.ps.plan->parallel_aware || (joiner->spec.rules & JOIN_MARKS_INNER) ||
		innerPlanState(stage)->chgParam != NULL ||
		nature_depends_on(joiner->inner.key_expressions, stage->base.ss.ps.plan->allParam))
		joiner->table = NULL;
	node->run = join_run_create(joiner);
}

static void
consume(Stage *stage)
{
	join_run_start(((JoinNode *) stage)->run);
}

static Batch *
next(Stage *stage)
{
	JoinNode *node = (JoinNode *) stage;

	do
	{
		for (Batch *batch; (batch = matcher_next(node->joiner.matcher)) != NULL;)
		{
			int before = batch->live.count;

			if (node->qual != NULL)
				batch->live = vector_select(node->qual, batch, batch->live, node->live);
			InstrCountFiltered1(stage, before - batch->live.count);
			if (batch->live.count > 0)
				return batch;
		}
	} while (join_run_feed(node->run));
	return NULL;
}

static void
stop(Stage *stage)
{
	join_run_close(((JoinNode *) stage)->run);
}

static const char *
type_name(int rules)
{
	if (!(rules & JOIN_GIVES_PAIRS))
		return rules & JOIN_KEEPS_OUTER ? "Anti" : "Right Anti";
	if (rules & (JOIN_OUTER_ONCE | JOIN_INNER_ONCE))
		return rules & JOIN_OUTER_ONCE ? "Semi" : "Right Semi";
	if (rules & JOIN_KEEPS_OUTER)
		return rules & JOIN_KEEPS_INNER ? "Full" : "Left";
	return rules & JOIN_KEEPS_INNER ? "Right" : "Inner";
}

static const char *
method_name(const Joiner *joiner)
{
	if (joiner->table == NULL)
		return "partitions";
	if (joiner->spec.key_count == 0)
		return joiner->spec.band ? "ranges" : "all pairs";
	return joiner->table->firsts ? "array" : "hash table";
}

static void
explain_list(Stage *stage, const char *label, List *expressions, ExplainState *explain)
{
	if (expressions != NIL)
		ExplainPropertyList(
			label, vector_deparse(stage->vectors, expressions, stage->ancestors, explain), explain);
}

static void
explain_join(Stage *stage, ExplainState *explain)
{
	JoinNode *node = (JoinNode *) stage;
	const Joiner *joiner = &node->joiner;

	ExplainPropertyText("Join Type", type_name(joiner->spec.rules), explain);
	explain_list(stage, "Outer Key", joiner->outer.key_expressions, explain);
	explain_list(stage, "Inner Key", joiner->inner.key_expressions, explain);
	explain_list(stage, "Join Filter", node->conditions, explain);
	if (joiner->has_sieve)
		ExplainPropertyBool("Filters Before Grouping", true, explain);
	if (explain->analyze && node->run != NULL)
		ExplainPropertyText("Join Method", method_name(joiner), explain);
}

static Node *
create_state(CustomScan *plan)
{
	static const StageOps ops = {begin, prepare, consume, next, stop, explain_join};

	return stage_create(sizeof(JoinNode), &ops);
}

const CustomScanMethods join_methods = {"HiveJoin", create_state};
