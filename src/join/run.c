/*
 * run.c
 *		One run of a join.
 */
#include "join/run.h"

#include "common/pg_prng.h"
#include "utils/memutils.h"

#include "join/partitions.h"

/* The outer rows of an eager join's first instalment, and how many times more each next one has. */
#define FIRST_INSTALMENT (16 * BATCH_ROWS)
#define INSTALMENT_GROWTH 16

typedef enum Which
{
	OUTER,
	INNER,
} Which;

/* Those that a run has no need of are left out from the end. */
typedef enum Phase
{
	PHASE_SHUFFLE_INNER,
	PHASE_ALLOCATE, /* the filter, or the marks of inner rows that fit */
	PHASE_FILL_FILTER,
	PHASE_SHUFFLE_OUTER,
} Phase;

/* What the processes share. */
typedef struct Notes
{
	uint64 seed;
	JoinSize size;
	bool is_taken[JOIN_SHUFFLES];
	int next_partition; /* to add to the filter */
	int streams;		/* the processes whose outer rows are streaming */
	bool streams_are_over;
} Notes;

StaticAssertDecl(sizeof(Notes) <= EXCHANGE_NOTES_SIZE, "the notes must fit the exchange");

struct JoinRun
{
	Joiner *joiner;
	const JoinSpec *spec;
	MemoryContext memory;
	Arena scratch;
	RowList candidates;

	Exchange *exchange; /* NULL if the process works alone, with its own notes */
	Notes own_notes;
	int phase;
	bool is_elected; /* to allocate */

	Shuffle *shuffles[JOIN_SHUFFLES];
	Partitions *partitions; /* NULL if the inner rows fit */
	bool has_partitions;	/* left to go through */
	bool has_outer_rows;	/* left to stream, or for more instalments */
	int64 instalment;
};

#define shared_area(run) ((run)->joiner->stage.base.ss.ps.state->es_query_dsa)
#define bytes_spilled(run) ((run)->joiner->stage.counters.bytes_spilled)

JoinRun *
join_run_create(Joiner *joiner)
{
	JoinRun *run = palloc0(sizeof(JoinRun));

	run->joiner = joiner;
	run->spec = &joiner->spec;
	run->memory = CurrentMemoryContext;
	run->exchange = joiner->stage.exchange;
	arena_init(&run->scratch);
	matcher_use(joiner->matcher, NULL, NULL);
	return run;
}

void
join_run_close(JoinRun *run)
{
	if (run->partitions != NULL)
		partitions_close(run->partitions);
	for (int i = 0; i < JOIN_SHUFFLES; i++)
		if (run->shuffles[i] != NULL)
			shuffle_destroy(run->shuffles[i]);
}

static Notes *
lock_notes(JoinRun *run)
{
	return run->exchange ? exchange_lock(run->exchange) : &run->own_notes;
}

static void
unlock_notes(JoinRun *run)
{
	if (run->exchange != NULL)
		exchange_unlock(run->exchange);
}

static JoinSide *
side_of(JoinRun *run, Which which)
{
	return which == OUTER ? &run->joiner->outer : &run->joiner->inner;
}

/* Is this process to run the plan of that side? */
static bool
takes_side(JoinRun *run, Which which)
{
	Notes *notes = lock_notes(run);
	bool was_taken = notes->is_taken[which];

	notes->is_taken[which] = true;
	unlock_notes(run);
	return !was_taken || !side_of(run, which)->is_whole;
}

static void
agree_on_seed(JoinRun *run)
{
	uint64 seed = pg_prng_uint64(&pg_global_prng_state) | 1;
	Notes *notes = lock_notes(run);

	run->joiner->hasher.seed = notes->seed = notes->seed ? notes->seed : seed;
	unlock_notes(run);
}

/* Adds rows to the size of the inner side, and returns it. */
static JoinSize
pool_size(JoinRun *run, const JoinSize *more)
{
	Notes *notes = lock_notes(run);

	join_size_add(&notes->size, more);

	JoinSize size = notes->size;

	unlock_notes(run);
	return size;
}

static int
claim_for_filter(JoinRun *run)
{
	int partition = lock_notes(run)->next_partition++;

	unlock_notes(run);
	return partition;
}

/* Zeros that all the processes share; NULL for none. */
static void *
allocate_together(JoinRun *run, size_t size)
{
	if (run->phase == PHASE_ALLOCATE)
	{
		if (run->exchange != NULL && run->is_elected && size > 0)
			exchange_allocate(run->exchange, shared_area(run), size);
		exchange_meet(run->exchange, &run->phase);
	}
	if (size == 0)
		return NULL;
	return run->exchange ? exchange_memory(run->exchange, shared_area(run))
						 : MemoryContextAllocZero(run->memory, size);
}

static void
create_shuffle(JoinRun *run, Which which)
{
	MemoryContext caller = MemoryContextSwitchTo(run->memory);
	const Layout *layouts = side_of(run, which)->shape->layouts;
	ShuffleVenue venue;

	run->shuffles[which] =
		which == OUTER && run->joiner->is_eager
			? shuffle_create_beside(run->shuffles[INNER], layouts)
			: shuffle_create(NULL, 0, layouts, stage_venue(&run->joiner->stage, which, &venue));
	MemoryContextSwitchTo(caller);
}

static void
hash_rows(JoinRun *run, const Column *const *keys, Selection rows, uint64 *hashes)
{
	arena_reset(&run->scratch);
	join_hash(run->spec, run->joiner->hasher, keys, rows, hashes, &run->scratch);
}

/*
 * Fills this process's part of a side's shuffle, leaving out the rows that can give nothing.  Stops
 * with true after about "most" rows, and with false at their end.
 */
static bool
shuffle_side(JoinRun *run, Which which, int64 most, JoinSize *size)
{
	JoinSide *side = side_of(run, which);
	JoinFilter *filter = &run->joiner->filter;
	bool is_kept = run->spec->rules & (which == OUTER ? JOIN_KEEPS_OUTER : JOIN_KEEPS_INNER);
	uint64 hashes[BATCH_ROWS];

	while (most > 0 && join_side_next(side))
	{
		Selection rows = side->below->live;

		if (!is_kept)
			rows = join_keyed_rows(run->spec, side->columns, rows, run->candidates);
		hash_rows(run, side->columns, rows, hashes);
		if (join_filter_is_due(filter, rows.count))
			rows = join_filter_try(filter, rows, hashes, run->candidates);
		if (rows.count == 0)
			continue;
		join_side_load(side, rows);
		join_deal(run->shuffles[which], side->columns, rows, hashes);
		if (size != NULL)
			join_size_add_rows(size, run->spec, side->columns, rows);
		most -= rows.count;
	}
	bytes_spilled(run) += shuffle_finish(run->shuffles[which]);
	return most <= 0;
}

/* Adds a partition of the inner rows to the filter and the table, or whichever there is. */
static void
read_inner(JoinRun *run, int partition)
{
	Joiner *joiner = run->joiner;
	const Column *const *columns;
	uint64 hashes[BATCH_ROWS];

	shuffle_open(run->shuffles[INNER], partition);
	for (int count, layout; (count = shuffle_read(run->shuffles[INNER], &layout, &columns)) > 0;)
	{
		if (joiner->table != NULL)
			join_table_add(joiner->table, columns, count);
		if (joiner->filter.words == NULL)
			continue;
		hash_rows(run, columns, selection_first(count), hashes);
		join_filter_add(&joiner->filter, selection_first(count), hashes);
	}
}

/* Every process adds the rows in the same order, so their numbers agree. */
static void
build_table(JoinRun *run, const JoinSize *size)
{
	Joiner *joiner = run->joiner;
	MemoryContext caller = MemoryContextSwitchTo(joiner->table_memory);
	size_t bytes = join_filter_size(size->rows, run->spec->memory_limit);

	joiner->table = join_table_create(run->spec, size);
	if ((joiner->table->firsts == NULL || joiner->has_sieve) && run->spec->key_count > 0 &&
		bytes > 0)
		joiner->filter = join_filter(palloc0(bytes), bytes);
	MemoryContextSwitchTo(caller);
	for (int i = 0; i < 1 << shuffle_bits(run->shuffles[INNER]); i++)
		read_inner(run, i);
}

static void
build_filter_together(JoinRun *run, const JoinSize *size)
{
	size_t bytes = (run->spec->rules & JOIN_KEEPS_OUTER) || run->spec->key_count == 0
					   ? 0
					   : join_filter_size(size->rows, run->spec->memory_limit);
	void *words = allocate_together(run, bytes);
	int partitions = 1 << shuffle_bits(run->shuffles[INNER]);

	if (words != NULL)
		run->joiner->filter = join_filter(words, bytes);
	if (run->phase != PHASE_FILL_FILTER)
		return;
	for (int partition; words != NULL && (partition = claim_for_filter(run)) < partitions;)
		read_inner(run, partition);
	exchange_meet(run->exchange, &run->phase);
}

static void
begin_partitions(JoinRun *run, const JoinSize *size)
{
	MemoryContext caller = MemoryContextSwitchTo(run->memory);

	run->partitions = partitions_create(run->spec, run->joiner->matcher, run->shuffles[INNER], size,
										&bytes_spilled(run));
	MemoryContextSwitchTo(caller);
	build_filter_together(run, size);
	if (run->joiner->is_eager)
	{
		run->has_outer_rows = takes_side(run, OUTER);
		run->instalment = FIRST_INSTALMENT;
		return;
	}
	create_shuffle(run, OUTER);
	if (run->phase == PHASE_SHUFFLE_OUTER)
	{
		if (takes_side(run, OUTER))
			shuffle_side(run, OUTER, PG_INT64_MAX, NULL);
		exchange_meet(run->exchange, &run->phase);
	}
	partitions_begin(run->partitions, run->shuffles[OUTER]);
	run->has_partitions = true;
}

static void
take_instalment(JoinRun *run)
{
	if (run->shuffles[OUTER] != NULL)
		shuffle_destroy(run->shuffles[OUTER]);
	create_shuffle(run, OUTER);
	run->has_outer_rows = shuffle_side(run, OUTER, run->instalment, NULL);
	run->instalment *= INSTALMENT_GROWTH;
	partitions_begin(run->partitions, run->shuffles[OUTER]);
	run->has_partitions = true;
}

/*
 * The last process to end its stream gives the inner rows without a match, so none waits.  Once one
 * has ended, the outer rows that are left belong to those that have begun.
 */
static void
end_stream(JoinRun *run)
{
	Notes *notes = lock_notes(run);
	bool is_last = notes->streams_are_over = --notes->streams == 0;

	unlock_notes(run);
	run->has_outer_rows = false;
	if (is_last)
		matcher_take_lone_inner(run->joiner->matcher);
}

static void
begin_stream(JoinRun *run, uint8 *marks)
{
	Joiner *joiner = run->joiner;

	if (joiner->table->count == 0 && !(run->spec->rules & JOIN_KEEPS_OUTER))
		return;

	Notes *notes = lock_notes(run);

	run->has_outer_rows = !notes->streams_are_over;
	notes->streams += run->has_outer_rows;
	unlock_notes(run);
	matcher_use(joiner->matcher, joiner->table, marks);
	if (run->has_outer_rows && !takes_side(run, OUTER))
		end_stream(run);
}

static void
feed_stream(JoinRun *run)
{
	JoinSide *side = &run->joiner->outer;
	JoinFilter *filter = &run->joiner->filter;
	uint64 hashes[BATCH_ROWS];

	if (!join_side_next(side))
	{
		end_stream(run);
		return;
	}

	OuterRows outer = {
		.batch = side->below, .keys = side->columns, .candidates = side->below->live};

	if (join_filter_is_due(filter, outer.candidates.count))
	{
		hash_rows(run, outer.keys, outer.candidates, hashes);
		outer.candidates = join_filter_try(filter, outer.candidates, hashes, run->candidates);
	}
	matcher_take(run->joiner->matcher, &outer);
}

static JoinSize
shuffle_inner(JoinRun *run)
{
	JoinSize size = {0};

	agree_on_seed(run);
	create_shuffle(run, INNER);
	run->joiner->hasher.bits = shuffle_bits(run->shuffles[INNER]);
	if (run->phase == PHASE_SHUFFLE_INNER)
	{
		if (takes_side(run, INNER))
			shuffle_side(run, INNER, PG_INT64_MAX, &size);
		pool_size(run, &size);
		run->is_elected = exchange_meet(run->exchange, &run->phase);
	}
	return pool_size(run, &(JoinSize){0});
}

void
join_run_start(JoinRun *run)
{
	Joiner *joiner = run->joiner;
	uint8 *marks = NULL;

	if (joiner->table != NULL)
	{
		begin_stream(run, NULL);
		return;
	}
	MemoryContextReset(joiner->table_memory);
	joiner->filter = (JoinFilter){0};
	run->phase = exchange_join(run->exchange);

	JoinSize size = shuffle_inner(run);
	bool fits = join_size_fits(&size, run->spec, true);

	if (!fits)
		begin_partitions(run, &size);
	else if (run->spec->rules & JOIN_MARKS_INNER)
		marks = allocate_together(run, size.rows + 1);
	exchange_leave(run->exchange);
	if (!fits)
		return;
	build_table(run, &size);
	begin_stream(run, marks);
}

bool
join_run_feed(JoinRun *run)
{
	if (run->has_partitions)
		run->has_partitions = partitions_feed(run->partitions);
	else if (!run->has_outer_rows)
		return false;
	else if (run->partitions != NULL)
		take_instalment(run);
	else
		feed_stream(run);
	return true;
}
