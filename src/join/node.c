/*
 * node.c
 *		The join node.
 */
#include "join/node.h"

#include "common/pg_prng.h"
#include "executor/nodeHash.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "join/filter.h"
#include "join/partitions.h"
#include "join/side.h"
#include "vector/nodes.h"

/* Whatever the settings, a table may hold a few batches. */
#define LEAST_MEMORY ((size_t) 128 * 1024)

#define SHUFFLE_OUTER 0
#define SHUFFLE_INNER 1

/* If the inner rows fit, the last two are left out. */
typedef enum Phase
{
	PHASE_SHUFFLE_INNER,
	PHASE_ALLOCATE, /* the filter, or the marks of the rows that fit */
	PHASE_FILL_FILTER,
	PHASE_SHUFFLE_OUTER,
} Phase;

/* What the processes of one run share. */
typedef struct Notes
{
	uint64 seed;
	JoinSize size;
	bool is_taken[2];	/* by shuffle: a side that only one process may run */
	int next_partition; /* to add to the filter */
	int streams;		/* the processes that are matching outer rows with shared marks */
	bool marks_are_final;
} Notes;

StaticAssertDecl(sizeof(Notes) <= EXCHANGE_NOTES_SIZE, "the notes must fit the exchange");

typedef struct JoinNode
{
	Stage stage;
	JoinSpec spec;
	JoinSide outer;
	JoinSide inner;
	List *conditions;
	VectorExpr *qual; /* may be NULL */
	Matcher *matcher;
	RowList candidates;
	RowList live;
	Arena scratch;

	/* The table of all the inner rows, which may serve the next run too. */
	MemoryContext table_memory;
	JoinTable *table;
	JoinFilter filter;

	/* One run. */
	MemoryContext memory;
	Notes own_notes; /* of a process that works alone */
	uint64 seed;
	Shuffle *shuffles[2];
	Partitions *partitions;
	bool is_streaming;
} JoinNode;

#define option(node, name) list_nth_int(stage_private(&(node)->stage, STAGE_OPTIONS), name)
#define shared_area(node) ((node)->stage.base.ss.ps.state->es_query_dsa)

static void
begin_keys(JoinNode *node)
{
	JoinSpec *spec = &node->spec;

	spec->key_specs = palloc(spec->key_count * sizeof(KeySpec));
	spec->keys = palloc(spec->key_count * sizeof(Key));
	for (int i = 0; i < spec->key_count; i++)
	{
		Oid equality = list_nth_oid(stage_private(&node->stage, JOIN_EQUALITIES), i);

		vector_check_function(get_opcode(equality));
		spec->key_specs[i] =
			(KeySpec){spec->outer.layouts[0].types[i], equality,
					  list_nth_oid(stage_private(&node->stage, JOIN_COLLATIONS), i)};

		/* The two sides may differ in length or scale. */
		spec->key_specs[i].type.typmod = -1;
		key_init(&spec->keys[i], &spec->key_specs[i]);
	}
}

static void
begin(Stage *stage)
{
	JoinNode *node = (JoinNode *) stage;
	JoinSpec *spec = &node->spec;
	const Plan *plan = stage->base.ss.ps.plan;
	List *expressions = ((const CustomScan *) plan)->custom_exprs;
	int keys = list_length(stage_private(stage, JOIN_EQUALITIES));

	node->conditions = list_copy_tail(expressions, 2 * keys);

	RowBuilder read =
		row_builder(stage->vectors->descriptor,
					(Node *) list_make3(node->conditions, plan->qual, plan->targetlist));
	bool has_row_source = stage->inputs.has_row_source;

	join_side_init(&node->outer, &spec->outer, stage->vectors, stage->input, 0,
				   list_truncate(list_copy(expressions), keys), &read);
	join_side_init(&node->inner, &spec->inner, stage->vectors,
				   input_open(&stage->inputs, innerPlanState(stage)), stage->input_count,
				   list_truncate(list_copy_tail(expressions, keys), keys), &read);

	/* EXPLAIN tells only how the outer rows come. */
	stage->inputs.has_row_source = has_row_source;
	stage->shuffle_count = lengthof(node->shuffles);
	stage->has_no_table = stage->repeats_values = true;

	spec->rules = option(node, JOIN_OPTION_RULES);
	spec->key_count = keys;
	spec->memory_limit = Max(get_hash_memory_limit(), LEAST_MEMORY);
	begin_keys(node);
	if (node->conditions != NIL)
		spec->condition = vector_compile_conditions(stage->vectors, node->conditions);
	if (plan->qual != NIL)
		node->qual = vector_compile_conditions(stage->vectors, plan->qual);
	node->matcher = matcher_create(spec);
	node->table_memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw join", ALLOCSET_DEFAULT_SIZES);
	arena_init(&node->scratch);
}

static Notes *
lock_notes(JoinNode *node)
{
	return node->stage.exchange ? exchange_lock(node->stage.exchange) : &node->own_notes;
}

static void
unlock_notes(JoinNode *node)
{
	if (node->stage.exchange != NULL)
		exchange_unlock(node->stage.exchange);
}

/* Is this process to run the plan of that side? */
static bool
takes_side(JoinNode *node, int side)
{
	Notes *notes = lock_notes(node);
	bool was_taken = notes->is_taken[side];

	notes->is_taken[side] = true;
	unlock_notes(node);
	return !was_taken || !option(node, side == SHUFFLE_OUTER ? JOIN_OPTION_OUTER_IS_WHOLE
															 : JOIN_OPTION_INNER_IS_WHOLE);
}

static bool
has_parameter(Node *expression, void *unused)
{
	return expression != NULL &&
		   (IsA(expression, SubPlan) ||
			(IsA(expression, Param) && ((Param *) expression)->paramkind == PARAM_EXEC) ||
			expression_tree_walker(expression, has_parameter, NULL));
}

static void
prepare(Stage *stage)
{
	JoinNode *node = (JoinNode *) stage;

	node->memory = CurrentMemoryContext;
	node->own_notes = (Notes){0};
	node->shuffles[SHUFFLE_OUTER] = node->shuffles[SHUFFLE_INNER] = NULL;
	node->partitions = NULL;
	node->is_streaming = false;
	matcher_use(node->matcher, NULL, NULL);
	if (stage->base.ss.ps.plan->parallel_aware || (node->spec.rules & JOIN_MARKS_INNER) ||
		innerPlanState(stage)->chgParam != NULL ||
		has_parameter((Node *) node->inner.key_expressions, NULL))
		node->table = NULL;
}

static void
create_shuffle(JoinNode *node, int side)
{
	MemoryContext caller = MemoryContextSwitchTo(node->memory);
	const JoinShape *shape = side == SHUFFLE_OUTER ? &node->spec.outer : &node->spec.inner;
	ShuffleVenue venue;

	node->shuffles[side] =
		shuffle_create(NULL, 0, shape->layouts, stage_venue(&node->stage, side, &venue));
	MemoryContextSwitchTo(caller);
}

static void
hash_rows(JoinNode *node, const Column *const *keys, Selection rows, uint64 *hashes)
{
	arena_reset(&node->scratch);
	join_hash(&node->spec, node->seed, keys, rows, hashes, &node->scratch);
}

/* Shuffles this process's share of a side, but for the rows that can give nothing. */
static void
shuffle_side(JoinNode *node, int which, JoinSize *size)
{
	JoinSide *side = which == SHUFFLE_OUTER ? &node->outer : &node->inner;
	bool is_kept =
		node->spec.rules & (which == SHUFFLE_OUTER ? JOIN_KEEPS_OUTER : JOIN_KEEPS_INNER);
	uint64 hashes[BATCH_ROWS];

	for (bool runs = takes_side(node, which); runs && join_side_next(side);)
	{
		Selection rows = side->below->live;

		if (!is_kept)
			rows = join_keyed_rows(&node->spec, side->columns, rows, node->candidates);
		hash_rows(node, side->columns, rows, hashes);
		if (join_filter_is_due(&node->filter, rows.count))
			rows = join_filter_try(&node->filter, rows, hashes, node->candidates);
		if (rows.count == 0)
			continue;
		join_side_load(side, rows);
		join_deal(node->shuffles[which], side->columns, rows, hashes);
		if (size != NULL)
			join_size_add_rows(size, &node->spec, side->columns, rows);
	}
	node->stage.counters.bytes_spilled += shuffle_finish(node->shuffles[which]);
}

/* Adds a partition of the inner rows to the filter and the table, or whichever there is. */
static void
read_inner(JoinNode *node, int partition)
{
	Shuffle *inner = node->shuffles[SHUFFLE_INNER];
	const Column *const *columns;
	uint64 hashes[BATCH_ROWS];

	shuffle_open(inner, partition);
	for (int count, layout; (count = shuffle_read(inner, &layout, &columns)) > 0;)
	{
		if (node->table != NULL)
			join_table_add(node->table, columns, selection_first(count));
		if (node->filter.words == NULL)
			continue;
		hash_rows(node, columns, selection_first(count), hashes);
		join_filter_add(&node->filter, selection_first(count), hashes);
	}
}

/* Every process adds the rows in the same order, so their numbers agree. */
static void
build_table(JoinNode *node, const JoinSize *size)
{
	MemoryContext caller = MemoryContextSwitchTo(node->table_memory);
	size_t bytes = join_filter_size(size->rows, node->spec.memory_limit);

	node->table = join_table_create(&node->spec, size);
	if (node->table->firsts == NULL && node->spec.key_count > 0 && bytes > 0)
		node->filter = join_filter(palloc0(bytes), bytes, node->seed);
	MemoryContextSwitchTo(caller);
	for (int i = 0; i < 1 << shuffle_bits(node->shuffles[SHUFFLE_INNER]); i++)
		read_inner(node, i);
}

/* Zeros that all the processes share. */
static void *
allocate_together(JoinNode *node, size_t size, bool is_elected, int *phase)
{
	Exchange *exchange = node->stage.exchange;

	if (*phase == PHASE_ALLOCATE)
	{
		if (exchange != NULL && is_elected && size > 0)
			exchange_allocate(exchange, shared_area(node), size);
		exchange_meet(exchange, phase);
	}
	if (size == 0)
		return NULL;
	return exchange ? exchange_memory(exchange, shared_area(node))
					: MemoryContextAllocZero(node->memory, size);
}

static int
claim_for_filter(JoinNode *node)
{
	int partition = lock_notes(node)->next_partition++;

	unlock_notes(node);
	return partition;
}

static void
partition_outer(JoinNode *node, const JoinSize *size, bool is_elected, int *phase)
{
	size_t bytes = (node->spec.rules & JOIN_KEEPS_OUTER) || node->spec.key_count == 0
					   ? 0
					   : join_filter_size(size->rows, node->spec.memory_limit);
	void *words = allocate_together(node, bytes, is_elected, phase);
	int partitions = 1 << shuffle_bits(node->shuffles[SHUFFLE_INNER]);

	if (words != NULL)
		node->filter = join_filter(words, bytes, node->seed);
	if (*phase == PHASE_FILL_FILTER)
	{
		for (int partition; words != NULL && (partition = claim_for_filter(node)) < partitions;)
			read_inner(node, partition);
		exchange_meet(node->stage.exchange, phase);
	}
	create_shuffle(node, SHUFFLE_OUTER);
	if (*phase == PHASE_SHUFFLE_OUTER)
	{
		shuffle_side(node, SHUFFLE_OUTER, NULL);
		exchange_meet(node->stage.exchange, phase);
	}

	MemoryContext caller = MemoryContextSwitchTo(node->memory);

	node->partitions =
		partitions_create(&node->spec, node->matcher, node->shuffles[SHUFFLE_OUTER],
						  node->shuffles[SHUFFLE_INNER], &node->stage.counters.bytes_spilled);
	MemoryContextSwitchTo(caller);
}

/*
 * The last process to end its stream gives the inner rows without a match, so none waits.  Once one
 * has ended, the outer rows that are left belong to those that have begun.
 */
static void
begin_stream(JoinNode *node, uint8 *marks)
{
	Notes *notes = lock_notes(node);
	bool is_late = notes->marks_are_final;

	notes->streams += !is_late;
	unlock_notes(node);
	matcher_use(node->matcher, node->table, marks);
	node->is_streaming = !is_late && (node->table->count > 0 || node->spec.rules & JOIN_KEEPS_OUTER);
}

static void
end_stream(JoinNode *node)
{
	Notes *notes = lock_notes(node);
	bool is_last = notes->marks_are_final = --notes->streams == 0;

	unlock_notes(node);
	node->is_streaming = false;
	if (is_last)
		matcher_take_lone_inner(node->matcher);
}

static void
agree_on_seed(JoinNode *node)
{
	uint64 seed = pg_prng_uint64(&pg_global_prng_state) | 1;
	Notes *notes = lock_notes(node);

	node->seed = notes->seed = notes->seed ? notes->seed : seed;
	unlock_notes(node);
}

/* Adds this process's rows to the size of the inner side, and returns it. */
static JoinSize
pool_size(JoinNode *node, const JoinSize *more)
{
	Notes *notes = lock_notes(node);

	join_size_add(&notes->size, more);

	JoinSize size = notes->size;

	unlock_notes(node);
	return size;
}

/* Goes through the phases.  Returns the marks, if the inner rows fit and need them. */
static uint8 *
take_inner(JoinNode *node)
{
	Exchange *exchange = node->stage.exchange;
	int phase = exchange_join(exchange);
	bool is_elected = false;
	JoinSize size = {0};
	uint8 *marks = NULL;

	MemoryContextReset(node->table_memory);
	node->filter = (JoinFilter){0};
	agree_on_seed(node);
	create_shuffle(node, SHUFFLE_INNER);
	if (phase == PHASE_SHUFFLE_INNER)
	{
		shuffle_side(node, SHUFFLE_INNER, &size);
		pool_size(node, &size);
		is_elected = exchange_meet(exchange, &phase);
	}
	size = pool_size(node, &(JoinSize){0});

	bool fits = join_size_fits(&size, &node->spec, true);

	if (!fits)
		partition_outer(node, &size, is_elected, &phase);
	else if (node->spec.rules & JOIN_MARKS_INNER)
		marks = allocate_together(node, size.rows + 1, is_elected, &phase);
	exchange_leave(exchange);
	if (fits)
		build_table(node, &size);
	return marks;
}

static void
consume(Stage *stage)
{
	JoinNode *node = (JoinNode *) stage;
	uint8 *marks = node->table ? NULL : take_inner(node);

	if (node->table == NULL)
		return;
	begin_stream(node, marks);
	if (node->is_streaming && !takes_side(node, SHUFFLE_OUTER))
		end_stream(node);
}

static void
feed_stream(JoinNode *node)
{
	JoinSide *side = &node->outer;
	uint64 hashes[BATCH_ROWS];

	if (!join_side_next(side))
	{
		end_stream(node);
		return;
	}

	OuterRows outer = {.batch = side->below, .keys = side->columns, .candidates = side->below->live};

	if (join_filter_is_due(&node->filter, outer.candidates.count))
	{
		hash_rows(node, outer.keys, outer.candidates, hashes);
		outer.candidates =
			join_filter_try(&node->filter, outer.candidates, hashes, node->candidates);
	}
	matcher_take(node->matcher, &outer);
}

static Batch *
next(Stage *stage)
{
	JoinNode *node = (JoinNode *) stage;

	for (;;)
	{
		Batch *batch = matcher_next(node->matcher);

		if (batch != NULL && node->qual != NULL)
		{
			int before = batch->live.count;

			batch->live = vector_select(node->qual, batch, batch->live, node->live);
			InstrCountFiltered1(stage, before - batch->live.count);
		}
		if (batch != NULL && batch->live.count > 0)
			return batch;
		if (batch != NULL)
			continue;
		if (node->is_streaming)
			feed_stream(node);
		else if (node->partitions == NULL || !partitions_feed(node->partitions))
			return NULL;
	}
}

static void
stop(Stage *stage)
{
	JoinNode *node = (JoinNode *) stage;

	if (node->partitions != NULL)
		partitions_close(node->partitions);
	for (size_t i = 0; i < lengthof(node->shuffles); i++)
		if (node->shuffles[i] != NULL)
			shuffle_destroy(node->shuffles[i]);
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

	ExplainPropertyText("Join Type", type_name(node->spec.rules), explain);
	explain_list(stage, "Outer Key", node->outer.key_expressions, explain);
	explain_list(stage, "Inner Key", node->inner.key_expressions, explain);
	explain_list(stage, "Join Filter", node->conditions, explain);
	if (explain->analyze && (node->table != NULL || node->partitions != NULL))
		ExplainPropertyText("Join Method",
							node->table == NULL	  ? "partitions"
							: node->table->firsts ? "array"
												  : "hash table",
							explain);
}

static Node *
create_state(CustomScan *plan)
{
	static const StageOps ops = {begin, prepare, consume, next, stop, explain_join};

	return stage_create(sizeof(JoinNode), &ops);
}

const CustomScanMethods join_methods = {"HiveJoin", create_state};
