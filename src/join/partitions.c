/*
 * partitions.c
 *		Joins two shuffled sides, a partition at a time.
 */
#include "join/partitions.h"

#include "common/pg_prng.h"

#include "join/filter.h"

/* Keys whose hashes are all alike can't be divided. */
#define MAX_DEPTH 4

/* Two shuffles; those of each level after the first divide a partition of the level before. */
typedef struct Level
{
	Shuffle *outer; /* whose partitions are claimed */
	Shuffle *inner;
} Level;

struct Partitions
{
	Batch batch;
	const JoinSpec *spec;
	Matcher *matcher;
	MemoryContext memory;
	int64 *bytes_spilled;
	Level levels[MAX_DEPTH + 1];
	int depth;

	JoinTable *tables[2]; /* for the first level, and for the others */
	JoinTable *table;
	uint8 *marks;
	bool has_table;		 /* that has not met all the outer rows */
	bool has_more_inner; /* of this partition */
	const Column *const *columns;

	/* For a partition that takes several tables: a bit for each outer row that has had a match. */
	bits8 *matched;
	size_t matched_size;
	size_t rows_before; /* the batch in hand */
	int rows_in_hand;
	bool has_match[BATCH_ROWS];
};

static const Column *
shuffled_column(Batch *batch, AttrNumber attribute)
{
	Partitions *partitions = batch_owner(Partitions, batch);

	return partitions->columns[partitions->spec->outer.place_of[attribute - 1]];
}

Partitions *
partitions_create(const JoinSpec *spec, Matcher *matcher, Shuffle *inner, const JoinSize *size,
				  int64 *bytes_spilled)
{
	Partitions *partitions = palloc0(sizeof(Partitions));

	partitions->batch.column = shuffled_column;
	arena_init(&partitions->batch.arena);
	partitions->spec = spec;
	partitions->matcher = matcher;
	partitions->memory = CurrentMemoryContext;
	partitions->bytes_spilled = bytes_spilled;
	partitions->levels[0].inner = inner;
	partitions->tables[0] = join_table_create_for_partitions(spec, size, shuffle_bits(inner));
	partitions->tables[1] =
		partitions->tables[0]->firsts ? join_table_create(spec, NULL) : partitions->tables[0];
	return partitions;
}

void
partitions_begin(Partitions *partitions, Shuffle *outer)
{
	partitions->levels[0].outer = outer;
}

static void
leave_level(Partitions *partitions)
{
	Level *level = &partitions->levels[partitions->depth--];

	shuffle_destroy(level->outer);
	shuffle_destroy(level->inner);
}

void
partitions_close(Partitions *partitions)
{
	while (partitions->depth > 0)
		leave_level(partitions);
}

static Shuffle *
divide_side(Partitions *partitions, Shuffle *from, const JoinShape *shape, uint64 seed)
{
	Shuffle *to = shuffle_create(NULL, 0, shape->layouts, NULL);
	const Column *const *columns;
	uint64 hashes[BATCH_ROWS];

	shuffle_open(from, shuffle_claimed(partitions->levels[partitions->depth].outer));
	for (int count, layout; (count = shuffle_read(from, &layout, &columns)) > 0;)
	{
		arena_reset(&partitions->batch.arena);
		join_hash(partitions->spec, (JoinHasher){seed, shuffle_bits(to)}, columns,
				  selection_first(count), hashes, &partitions->batch.arena);
		join_deal(to, columns, selection_first(count), hashes);
	}
	*partitions->bytes_spilled += shuffle_finish(to);
	return to;
}

static void
divide(Partitions *partitions)
{
	Level *level = &partitions->levels[partitions->depth];
	uint64 seed = pg_prng_uint64(&pg_global_prng_state);

	level[1].inner = divide_side(partitions, level->inner, &partitions->spec->inner, seed);
	level[1].outer = divide_side(partitions, level->outer, &partitions->spec->outer, seed);
	join_table_reset(partitions->table);
	partitions->depth++;
}

/* With the partition's next inner rows, until they end or it is full. */
static void
fill_table(Partitions *partitions)
{
	Shuffle *inner = partitions->levels[partitions->depth].inner;
	JoinSize size = {0};
	const Column *const *columns;
	int count;
	int layout;

	join_table_reset(partitions->table);
	while (join_size_fits(&size, partitions->spec, false) &&
		   (count = shuffle_read(inner, &layout, &columns)) > 0)
	{
		join_size_add_rows(&size, partitions->spec, columns, selection_first(count));
		join_table_add(partitions->table, columns, count);
	}
	partitions->has_more_inner = !join_size_fits(&size, partitions->spec, false);
}

/* Fills the table from the start of a partition that can give rows. */
static bool
begin_partition(Partitions *partitions)
{
	if (partitions->matched != NULL)
		pfree(partitions->matched);
	partitions->matched = NULL;
	for (;;)
	{
		Level *level = &partitions->levels[partitions->depth];

		if (!shuffle_claim(level->outer))
		{
			if (partitions->depth == 0)
				return false;
			leave_level(partitions);
			continue;
		}
		shuffle_open(level->inner, shuffle_claimed(level->outer));
		partitions->table = partitions->tables[partitions->depth > 0];
		fill_table(partitions);
		if (partitions->has_more_inner && partitions->table->key_count > 1 &&
			partitions->depth < MAX_DEPTH)
			divide(partitions);
		else if (partitions->table->count > 0 || (partitions->spec->rules & JOIN_KEEPS_OUTER))
			break;
	}
	if (partitions->has_more_inner)
		partitions->matched = palloc0(partitions->matched_size = BATCH_ROWS);
	return true;
}

static bool
next_table(Partitions *partitions)
{
	if (partitions->has_more_inner)
		fill_table(partitions);
	else if (!begin_partition(partitions))
		return false;

	Shuffle *outer = partitions->levels[partitions->depth].outer;

	if (partitions->marks != NULL)
		pfree(partitions->marks);
	if (partitions->spec->rules & JOIN_MARKS_INNER)
		partitions->marks = palloc0(partitions->table->count + 1);
	matcher_use(partitions->matcher, partitions->table, partitions->marks);
	shuffle_open(outer, shuffle_claimed(outer));
	partitions->rows_before = partitions->rows_in_hand = 0;
	return true;
}

/* Saves what is known of the batch in hand, and recalls it for the next, of that many rows. */
static bool *
turn_matches(Partitions *partitions, int count)
{
	size_t at = partitions->rows_before;
	size_t size = partitions->matched_size;

	for (int row = 0; row < partitions->rows_in_hand; row++, at++)
		partitions->matched[at / 8] |= partitions->has_match[row] << at % 8;
	partitions->rows_before = at;
	partitions->rows_in_hand = count;
	if ((at + count) / 8 >= size)
	{
		partitions->matched = repalloc_huge(partitions->matched, partitions->matched_size *= 2);
		memset(partitions->matched + size, 0, size);
	}
	for (int row = 0; row < count; row++, at++)
		partitions->has_match[row] = partitions->matched[at / 8] >> at % 8 & 1;
	return partitions->has_match;
}

bool
partitions_feed(Partitions *partitions)
{
	if (!partitions->has_table)
	{
		MemoryContext caller = MemoryContextSwitchTo(partitions->memory);

		partitions->has_table = next_table(partitions);
		MemoryContextSwitchTo(caller);
		if (!partitions->has_table)
			return false;
	}

	int layout;
	int count =
		shuffle_read(partitions->levels[partitions->depth].outer, &layout, &partitions->columns);
	OuterRows outer = {.batch = &partitions->batch,
					   .keys = partitions->columns,
					   .candidates = selection_first(count),
					   .has_match = partitions->matched ? turn_matches(partitions, count) : NULL,
					   .meets_more = partitions->has_more_inner};

	arena_reset(&partitions->batch.arena);
	partitions->batch.live = outer.candidates;
	partitions->has_table = count > 0;
	if (count > 0)
		matcher_take(partitions->matcher, &outer);
	else
		matcher_take_lone_inner(partitions->matcher);
	return true;
}
