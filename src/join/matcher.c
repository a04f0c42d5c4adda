/*
 * matcher.c
 *		Matches batches of outer rows with a table.
 */
#include "join/matcher.h"

#include "join/band.h"

/* Where the outer columns of the batch in hand come from. */
typedef enum OuterSource
{
	OUTER_NARROWED, /* the outer batch, which is needed only at the rows still live */
	OUTER_NEEDED,	/* the outer batch, at all of its rows that may yet be given */
	OUTER_GATHERED, /* copies of those, by "outer_rows" */
	OUTER_NULLS,
} OuterSource;

struct Matcher
{
	Batch batch;
	const JoinSpec *spec;
	int rules;
	JoinTable *table;
	uint8 *marks;

	/* The outer batch. */
	OuterRows outer;
	Selection needed; /* its rows that may be given */
	Selection active; /* those that have a match to try */
	bool stays_in_place;
	bool owes_lone_outer;
	RowList needed_space;
	RowList active_space;
	uint32 matches[BATCH_ROWS]; /* the next to try */
	bool has_match[BATCH_ROWS];

	uint32 next_lone_inner; /* 0 if none are owed */

	/* The batch in hand. */
	OuterSource source;
	RowList live_space;
	uint16 outer_rows[BATCH_ROWS];
	uint32 pair_places[BATCH_ROWS];
	const uint32 *places; /* by row, its row of the table */
	int column_count;
	Column **columns;
	bool *is_filled;
};

static void
gather(Column *column, const Column *from, const ValueType *type, const uint16 *places,
	   Selection rows)
{
	column_clear(column);
	column->is_ascii = from->is_ascii;
	foreach_row(row, rows)
		column->values[row] = from->values[places[row]];
	if (!type->by_value)
		foreach_row(row, rows)
			column->sizes[row] = from->sizes[places[row]];
	column->has_nulls = from->has_nulls;
	if (from->has_nulls)
		foreach_row(row, rows)
			column->nulls[row] = from->nulls[places[row]];
}

static const Column *
outer_column(Matcher *matcher, AttrNumber attribute)
{
	Batch *below = matcher->outer.batch;

	below->live = matcher->source == OUTER_NARROWED ? matcher->batch.live : matcher->needed;
	return below->column(below, attribute);
}

static const Column *
joined_column(Batch *batch, AttrNumber attribute)
{
	Matcher *matcher = batch_owner(Matcher, batch);
	const JoinShape *outer = &matcher->spec->outer;
	bool is_outer = attribute <= outer->column_count;
	Column *column = matcher->columns[attribute - 1];

	if (is_outer && (matcher->source == OUTER_NARROWED || matcher->source == OUTER_NEEDED))
		return outer_column(matcher, attribute);
	if (matcher->is_filled[attribute - 1])
		return column;
	if (!is_outer)
		join_table_fetch(matcher->table, (AttrNumber) (attribute - outer->column_count),
						 matcher->places, batch->live, column);
	else if (matcher->source == OUTER_NULLS)
		column_set_null(column);
	else
		gather(column, outer_column(matcher, attribute),
			   &outer->layouts[0].types[outer->place_of[attribute - 1]], matcher->outer_rows,
			   batch->live);
	matcher->is_filled[attribute - 1] = true;
	return column;
}

Matcher *
matcher_create(const JoinSpec *spec)
{
	Matcher *matcher = palloc0(sizeof(Matcher));
	int outer_count = spec->outer.column_count;

	matcher->spec = spec;
	matcher->rules = spec->rules;
	matcher->batch.column = joined_column;
	arena_init(&matcher->batch.arena);
	matcher->column_count = outer_count + spec->inner.column_count;
	matcher->columns = palloc0(matcher->column_count * sizeof(Column *));
	matcher->is_filled = palloc0(matcher->column_count * sizeof(bool));
	for (int i = 0; i < matcher->column_count; i++)
		if ((i < outer_count ? spec->outer.place_of[i] : spec->inner.place_of[i - outer_count]) >=
			0)
			matcher->columns[i] = column_create();
	return matcher;
}

static void
begin_batch(Matcher *matcher, Selection rows, OuterSource source, const uint32 *places)
{
	arena_reset(&matcher->batch.arena);
	memset(matcher->is_filled, 0, matcher->column_count * sizeof(bool));
	matcher->batch.live = rows;
	matcher->source = source;
	matcher->places = places;
}

static void
chain_by_band(Matcher *matcher, Band *band)
{
	const uint32 rows = matcher->table->count;

	band_begin(band, rows);
	for (uint32 done = 0; done < rows; done += BATCH_ROWS)
	{
		CHECK_FOR_INTERRUPTS();
		for (int row = 0; row < BATCH_ROWS; row++)
			matcher->pair_places[row] = done + row + 1;
		begin_batch(matcher, selection_first((int) Min(rows - done, BATCH_ROWS)), OUTER_NULLS,
					matcher->pair_places);
		band_add(band, &matcher->batch, matcher->pair_places);
	}
	band_chain(band, matcher->table);
}

void
matcher_use(Matcher *matcher, JoinTable *table, uint8 *marks)
{
	matcher->table = table;
	matcher->marks = marks;
	matcher->active.count = 0;
	matcher->stays_in_place = matcher->owes_lone_outer = false;
	matcher->next_lone_inner = 0;
	if (table != NULL && matcher->spec->band != NULL)
		chain_by_band(matcher, matcher->spec->band);
}

/* Narrows the batch to the pairs that meet the condition. */
static void
try_condition(Matcher *matcher)
{
	Batch *batch = &matcher->batch;

	if (matcher->spec->condition != NULL)
		batch->live =
			vector_select(matcher->spec->condition, batch, batch->live, matcher->live_space);
}

static ALWAYS_INLINE bool
is_marked(const uint8 *marks, uint32 place)
{
	return __atomic_load_n(&marks[place], __ATOMIC_RELAXED) != 0;
}

/* Marks the inner rows, and returns the rows that were the first to mark theirs. */
static Selection
mark_first(uint8 *marks, const uint32 *places, Selection rows, uint16 *space)
{
	int count = 0;

	foreach_row(row, rows)
		if (!is_marked(marks, places[row]) &&
			__atomic_exchange_n(&marks[places[row]], 1, __ATOMIC_RELAXED) == 0)
			space[count++] = row;
	return (Selection){space, count};
}

static void
mark_all(uint8 *marks, const uint32 *places, Selection rows)
{
	/* Writing a mark again would take its cache line from the other processes. */
	foreach_row(row, rows)
		if (!is_marked(marks, places[row]))
			__atomic_store_n(&marks[places[row]], 1, __ATOMIC_RELAXED);
}

/* With no condition the first row of a key takes all its matches, and the others have none left. */
static bool
takes_whole_chains(const Matcher *matcher)
{
	return (matcher->rules & JOIN_INNER_ONCE) && matcher->spec->condition == NULL;
}

static void
mark_pairs(Matcher *matcher)
{
	Batch *batch = &matcher->batch;

	if ((matcher->rules & JOIN_INNER_ONCE) && !takes_whole_chains(matcher))
		batch->live = mark_first(matcher->marks, matcher->places, batch->live, matcher->live_space);
	else if (matcher->rules & JOIN_MARKS_INNER)
		mark_all(matcher->marks, matcher->places, batch->live);
}

static Selection
without_match(Selection rows, const bool *has_match, uint16 *space)
{
	int count = 0;

	foreach_row(row, rows)
	{
		space[count] = row;
		count += !has_match[row];
	}
	return (Selection){space, count};
}

void
matcher_take(Matcher *matcher, const OuterRows *outer)
{
	const int rules = matcher->rules;
	Selection rows = outer->candidates;

	matcher->outer = *outer;
	if (outer->has_match == NULL)
		matcher->outer.has_match = memset(matcher->has_match, 0, sizeof(matcher->has_match));
	else if (rules & JOIN_OUTER_ONCE)
		rows = without_match(rows, outer->has_match, matcher->active_space);
	rows = join_keyed_rows(matcher->spec, outer->keys, rows, matcher->active_space);
	rows = matcher->spec->band ? band_find(matcher->spec->band, outer->batch, rows,
										   matcher->matches, matcher->active_space)
							   : join_table_find(matcher->table, outer->keys, rows,
												 matcher->matches, matcher->active_space);
	if (takes_whole_chains(matcher))
		rows = mark_first(matcher->marks, matcher->matches, rows, matcher->active_space);

	matcher->active = rows;
	matcher->owes_lone_outer = (rules & JOIN_KEEPS_OUTER) && !outer->meets_more;
	matcher->stays_in_place = outer->has_match == NULL &&
							  (!matcher->table->has_duplicates ||
							   ((rules & JOIN_OUTER_ONCE) && matcher->spec->condition == NULL));
	if (rules & JOIN_KEEPS_OUTER)
		matcher->needed = outer->batch->live;
	else if (!matcher->stays_in_place)
		matcher->needed = (Selection){
			memcpy(matcher->needed_space, rows.rows, rows.count * sizeof(uint16)), rows.count};
}

static void
give_lone_outer(Matcher *matcher)
{
	static const uint32 no_places[BATCH_ROWS];

	begin_batch(matcher,
				without_match(matcher->needed, matcher->outer.has_match, matcher->live_space),
				OUTER_NARROWED, no_places);
	matcher->owes_lone_outer = false;
}

/* All that the outer batch gives, as one batch. */
static void
match_in_place(Matcher *matcher)
{
	Batch *batch = &matcher->batch;

	begin_batch(matcher, matcher->active, matcher->owes_lone_outer ? OUTER_NEEDED : OUTER_NARROWED,
				matcher->matches);
	try_condition(matcher);
	mark_pairs(matcher);
	matcher->active.count = 0;
	matcher->stays_in_place = false;
	if (matcher->owes_lone_outer)
		foreach_row(row, batch->live)
			matcher->has_match[row] = true;
	if (!(matcher->rules & JOIN_GIVES_PAIRS))
		batch->live.count = 0;
	else if (matcher->owes_lone_outer)
	{
		foreach_row(row, matcher->needed)
			matcher->matches[row] &= -(uint32) matcher->has_match[row];
		begin_batch(matcher, matcher->needed, OUTER_NARROWED, matcher->matches);
		matcher->owes_lone_outer = false;
	}
}

/* Takes the marked rows after each pair's out of its chain, so that none is passed again and again. */
static void
unlink_marked(Matcher *matcher)
{
	uint32 *const next = matcher->table->next;

	foreach_row(row, matcher->active)
	{
		uint32 *link = &next[matcher->matches[row]];

		while (*link != 0 && is_marked(matcher->marks, *link))
			*link = next[*link];
	}
}

/* Gives each active row its next match, for as long as the batch has room for them all. */
static int
list_pairs(Matcher *matcher)
{
	const uint32 *const next = matcher->table->next;
	const Band *const band = matcher->spec->band;
	bool unlinks = (matcher->rules & JOIN_INNER_ONCE) && !takes_whole_chains(matcher);
	int count = 0;

	while (matcher->active.count > 0 && count + matcher->active.count <= BATCH_ROWS)
	{
		int left = 0;

		if (unlinks)
			unlink_marked(matcher);
		foreach_row(row, matcher->active)
		{
			uint32 place = matcher->matches[row];

			matcher->outer_rows[count] = row;
			matcher->pair_places[count++] = place;
			matcher->matches[row] = next[place];
			matcher->active_space[left] = row;
			left += (next[place] != 0) &
					(band == NULL || band->reach[next[place]] >= band->floors[row]);
		}
		matcher->active.count = left;
	}
	return count;
}

static void
match_pairs(Matcher *matcher)
{
	Batch *batch = &matcher->batch;
	bool *has_match = matcher->outer.has_match;

	begin_batch(matcher, selection_first(list_pairs(matcher)), OUTER_GATHERED,
				matcher->pair_places);
	try_condition(matcher);
	mark_pairs(matcher);
	if (matcher->rules & JOIN_OUTER_ONCE)
	{
		int count = 0;

		foreach_row(row, batch->live)
		{
			matcher->live_space[count] = row;
			count += !has_match[matcher->outer_rows[row]];
			has_match[matcher->outer_rows[row]] = true;
		}
		batch->live = (Selection){matcher->live_space, count};
		matcher->active = without_match(matcher->active, has_match, matcher->active_space);
	}
	else if (matcher->rules & JOIN_KEEPS_OUTER)
		foreach_row(row, batch->live)
			has_match[matcher->outer_rows[row]] = true;
	if (!(matcher->rules & JOIN_GIVES_PAIRS))
		batch->live.count = 0;
}

void
matcher_take_lone_inner(Matcher *matcher)
{
	matcher->next_lone_inner = (matcher->rules & JOIN_KEEPS_INNER) != 0;
}

static void
give_lone_inner(Matcher *matcher)
{
	uint32 place = matcher->next_lone_inner;
	int count = 0;

	for (; place <= matcher->table->count && count < BATCH_ROWS; place++)
	{
		matcher->pair_places[count] = place;
		count += !matcher->marks[place];
	}
	matcher->next_lone_inner = place <= matcher->table->count ? place : 0;
	begin_batch(matcher, selection_first(count), OUTER_NULLS, matcher->pair_places);
}

Batch *
matcher_next(Matcher *matcher)
{
	do
	{
		CHECK_FOR_INTERRUPTS();
		if (matcher->stays_in_place)
			match_in_place(matcher);
		else if (matcher->active.count > 0)
			match_pairs(matcher);
		else if (matcher->owes_lone_outer)
			give_lone_outer(matcher);
		else if (matcher->next_lone_inner != 0)
			give_lone_inner(matcher);
		else
			return NULL;
	} while (matcher->batch.live.count == 0);
	return &matcher->batch;
}
