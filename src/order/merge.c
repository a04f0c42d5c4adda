/*
 * merge.c
 *		Merges sorted runs.
 */
#include "order/merge.h"

#include "lib/binaryheap.h"

#define MOST_RUNS 1024
#define NO_ROW PG_UINT32_MAX

typedef struct Reading
{
	Run run;
	uint32 last; /* the row that was read last, or NO_ROW once that is given */
} Reading;

struct Merger
{
	Pile *pile;
	Pile *other; /* for the rows that stay */
	Column **columns;
	size_t memory_limit;
	Arena arena;
	Reading *readings;
	int count;
	binaryheap *behind; /* the readings that have more blocks, the one furthest behind first */
	uint32 given;		/* the end of the last stretch */
};

static int
compare_readings(Datum left, Datum right, void *merger)
{
	return pile_compare(((Merger *) merger)->pile, 0, ((Reading *) DatumGetPointer(right))->last,
						((Reading *) DatumGetPointer(left))->last);
}

Merger *
merger_create(Pile *pile, Column **columns, size_t memory_limit)
{
	Merger *merger = palloc0(sizeof(Merger));

	merger->pile = pile;
	merger->other = pile_create(pile->ordering);
	merger->columns = columns;
	merger->memory_limit = memory_limit;
	merger->readings = palloc(MOST_RUNS * sizeof(Reading));
	merger->behind = binaryheap_allocate(MOST_RUNS, compare_readings, merger);
	arena_init(&merger->arena);
	return merger;
}

int
merger_capacity(const Merger *merger, const List *runs)
{
	size_t bytes = 0;
	int count = 0;

	for (; count < Min(list_length(runs), MOST_RUNS); count++)
	{
		bytes += ((const Run *) list_nth(runs, count))->block_bytes;
		if (count >= 2 && bytes > merger->memory_limit / 2)
			break;
	}
	return count;
}

void
merger_start(Merger *merger, const List *runs, int count)
{
	pile_reset(merger->pile);
	merger->given = 0;
	merger->count = count;
	for (int i = 0; i < count; i++)
		merger->readings[i] = (Reading){*(const Run *) list_nth(runs, i), NO_ROW};
}

static void
copy_places(Merger *merger, const Pile *from, uint32 first, uint32 end, Pile *to)
{
	pile_reset(to);
	for (int count; first < end; first += count)
	{
		count = (int) Min(end - first, BATCH_ROWS);
		for (int i = 0; i < from->ordering->layout.count; i++)
			pile_gather(from, i, first, count, merger->columns[i]);
		pile_add(to, (const Column *const *) merger->columns, selection_first(count));
	}
}

/* There and back, so that only one of the piles ever grows big. */
void
merger_keep(Merger *merger, uint32 first, uint32 end)
{
	Pile *other = merger->other;

	copy_places(merger, merger->pile, first, end, other);
	for (uint32 row = 0; row < other->count; row++)
		other->items[row] = row;
	copy_places(merger, other, 0, other->count, merger->pile);
}

static bool
has_more(const Reading *reading)
{
	return reading->run.next.offset < reading->run.end;
}

static void
read_block(Merger *merger, Reading *reading)
{
	int count = tape_read(reading->run.tape, &reading->run.next, merger->columns, &merger->arena);

	pile_add(merger->pile, (const Column *const *) merger->columns, selection_first(count));
	reading->last = merger->pile->count - 1;
	arena_reset(&merger->arena);
}

/* The last row that was given stays too, as row 0, for the mark of the next. */
static void
keep_the_rest(Merger *merger)
{
	Pile *pile = merger->pile;
	uint64 *new_rows = pile->spare;

	for (int i = 0; i < merger->count; i++)
		if (merger->readings[i].last != NO_ROW)
			new_rows[merger->readings[i].last] = NO_ROW;
	for (uint32 place = merger->given; place < pile->count; place++)
		new_rows[pile_row(pile->items[place])] = place - merger->given + 1;
	for (int i = 0; i < merger->count; i++)
		if (merger->readings[i].last != NO_ROW)
			merger->readings[i].last = (uint32) new_rows[merger->readings[i].last];
	merger_keep(merger, merger->given - 1, pile->count);
}

/* Returns the reading that is then furthest behind, or NULL if all is read. */
static const Reading *
fill(Merger *merger)
{
	binaryheap *behind = merger->behind;

	binaryheap_reset(behind);
	for (Reading *reading = merger->readings; reading < merger->readings + merger->count; reading++)
	{
		if (reading->last == NO_ROW && has_more(reading))
			read_block(merger, reading);
		if (has_more(reading))
			binaryheap_add(behind, PointerGetDatum(reading));
	}
	while (!binaryheap_empty(behind))
	{
		Reading *reading = (Reading *) DatumGetPointer(binaryheap_first(behind));

		if (pile_exceeds(merger->pile, merger->memory_limit))
			return reading;
		read_block(merger, reading);
		if (has_more(reading))
			binaryheap_replace_first(behind, PointerGetDatum(reading));
		else
			binaryheap_remove_first(behind);
	}
	return NULL;
}

/* The place after a row and all that equal it. */
static uint32
place_after(const Pile *pile, uint32 row)
{
	uint32 place = pile->count;

	while (pile_row(pile->items[place - 1]) != row)
		place--;
	while (place < pile->count && pile->marks[place] == pile->ordering->key_count)
		place++;
	return place;
}

bool
merger_next(Merger *merger, Stretch *stretch)
{
	Pile *pile = merger->pile;
	uint32 first = merger->given > 0;

	if (first > 0)
		keep_the_rest(merger);

	const Reading *last = fill(merger);

	pile_sort(pile);
	merger->given = last ? place_after(pile, last->last) : pile->count;
	*stretch = (Stretch){pile, first, merger->given};
	return first < merger->given;
}
