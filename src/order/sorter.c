/*
 * sorter.c
 *		Sorts any number of rows within a limit on memory.
 */
#include "order/sorter.h"

#include "access/parallel.h"

#define LEAST_MEMORY ((size_t) 256 * 1024)

/* A block of a run is this share of the memory, so half as many runs are merged at once. */
#define BLOCKS 512
#define LEAST_BLOCK ((size_t) 8 * 1024)

/* With a bound, a pile is cut down to it only when that drops at least so many rows. */
#define LEAST_CUT 256

struct Sorter
{
	const Ordering *ordering;
	MemoryContext memory;
	size_t memory_limit;
	int64 *spilled;
	Pile *pile;
	Column **columns; /* NULL until the merger is made */
	Merger *merger;
	bool is_read;

	SharedFileSet *files;
	Tape *tape;	 /* for writing; NULL until then */
	List *tapes; /* all that are open */
	List *runs;

	int64 bound;  /* 0 if there is none */
	Cell *cutoff; /* by key: as many rows as the bound are known not to come after it */
	Arena cutoff_values;
};

Sorter *
sorter_create(const Ordering *ordering, size_t memory_limit, SharedFileSet *files, int64 *spilled)
{
	Sorter *sorter = palloc0(sizeof(Sorter));

	sorter->ordering = ordering;
	sorter->memory = CurrentMemoryContext;
	sorter->memory_limit = Max(memory_limit, LEAST_MEMORY);
	sorter->spilled = spilled;
	sorter->pile = pile_create(ordering);
	sorter->files = files;
	return sorter;
}

void
sorter_close(Sorter *sorter)
{
	ListCell *cell;

	foreach(cell, sorter->tapes)
		tape_close(lfirst(cell));
	sorter->tapes = NIL;
	sorter->tape = NULL;
}

void
sorter_reset(Sorter *sorter)
{
	pile_reset(sorter->pile);
	list_free_deep(sorter->runs);
	sorter->runs = NIL;
	sorter->is_read = false;
	if (sorter->tape != NULL)
		tape_rewind(sorter->tape);
}

void
sorter_bound(Sorter *sorter, int64 rows)
{
	sorter->bound = rows;
}

/* Most sorts need none. */
static Merger *
merger_of(Sorter *sorter)
{
	if (sorter->merger != NULL)
		return sorter->merger;

	MemoryContext caller = MemoryContextSwitchTo(sorter->memory);

	sorter->columns = palloc(sorter->ordering->layout.count * sizeof(Column *));
	for (int i = 0; i < sorter->ordering->layout.count; i++)
		sorter->columns[i] = column_create();
	sorter->merger = merger_create(sorter->pile, sorter->columns, sorter->memory_limit);
	MemoryContextSwitchTo(caller);
	return sorter->merger;
}

static Run *
add_run(Sorter *sorter, Run run)
{
	MemoryContext caller = MemoryContextSwitchTo(sorter->memory);

	if (!list_member_ptr(sorter->tapes, run.tape))
		sorter->tapes = lappend(sorter->tapes, run.tape);
	sorter->runs = lappend(sorter->runs, memcpy(palloc(sizeof(Run)), &run, sizeof(Run)));
	MemoryContextSwitchTo(caller);
	return llast(sorter->runs);
}

static Run *
begin_run(Sorter *sorter)
{
	MemoryContext caller = MemoryContextSwitchTo(sorter->memory);
	int writer = ParallelWorkerNumber + 1;

	if (sorter->tape == NULL)
		sorter->tape = tape_create(&sorter->ordering->layout, sorter->files, writer);
	MemoryContextSwitchTo(caller);
	return add_run(sorter, (Run){.writer = writer, .tape = sorter->tape});
}

static void
extend_run(Sorter *sorter, Run *run, Stretch stretch)
{
	const Pile *pile = stretch.pile;
	size_t row_bytes = pile_bytes(pile) / pile->count;
	size_t rows = Max(sorter->memory_limit / BLOCKS, LEAST_BLOCK) / row_bytes;

	merger_of(sorter);
	rows = Max(Min(rows, BATCH_ROWS), 1);
	for (uint32 first = stretch.first; first < stretch.end; first += rows)
	{
		int count = (int) Min(rows, stretch.end - first);

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < sorter->ordering->layout.count; i++)
			pile_gather(pile, i, first, count, sorter->columns[i]);

		TapeBlock block =
			tape_write(run->tape, (const Column *const *) sorter->columns, selection_first(count));

		if (run->end == 0)
			run->next = block;
		run->end = tape_end(run->tape);
		run->block_bytes = Max(run->block_bytes, Max(block.size, (int64) (count * row_bytes)));
		*sorter->spilled += block.size;
	}
}

/* Sorts the pile, and gives the places that the bound leaves. */
static Stretch
sort_pile(Sorter *sorter)
{
	Pile *pile = sorter->pile;

	pile_sort(pile);
	pile_settle(pile);
	return (Stretch){pile, 0,
					 (uint32) (sorter->bound > 0 ? Min(sorter->bound, pile->count) : pile->count)};
}

static void
write_run(Sorter *sorter)
{
	if (sorter->pile->count == 0)
		return;
	extend_run(sorter, begin_run(sorter), sort_pile(sorter));
	pile_reset(sorter->pile);
}

static void
cut_to_bound(Sorter *sorter)
{
	const Ordering *ordering = sorter->ordering;
	uint32 end = sort_pile(sorter).end;
	MemoryContext caller = MemoryContextSwitchTo(sorter->memory);

	if (sorter->cutoff == NULL)
	{
		sorter->cutoff = palloc(ordering->key_count * sizeof(Cell));
		arena_init(&sorter->cutoff_values);
	}
	MemoryContextSwitchTo(caller);
	merger_keep(merger_of(sorter), 0, end);
	arena_reset(&sorter->cutoff_values);
	for (int i = 0; i < ordering->key_count; i++)
	{
		const OrderKey *key = &ordering->keys[i];

		sorter->cutoff[i] =
			cell_copy(&key->type, pile_cell(&sorter->pile->columns[key->column], end - 1),
					  &sorter->cutoff_values);
	}
}

void
sorter_screen(Sorter *sorter, Batch *batch, const AttrNumber *attributes, uint16 *space)
{
	bool is_decided[BATCH_ROWS];
	int undecided = batch->live.count;

	if (sorter->cutoff == NULL)
		return;
	memset(is_decided, false, sizeof(is_decided));
	for (int i = 0; i < sorter->ordering->key_count && undecided > 0; i++)
	{
		const OrderKey key = sorter->ordering->keys[i];
		const Column *column = batch->column(batch, attributes[i]);
		const Cell cutoff = sorter->cutoff[i];
		int count = 0;

		undecided = 0;
		foreach_row(row, batch->live)
		{
			int order = is_decided[row] ? -1 : order_compare(&key, cell_at(column, row), cutoff);

			is_decided[row] = order < 0;
			undecided += order == 0;
			space[count] = row;
			count += order < (i + 1 < sorter->ordering->key_count);
		}
		batch->live = (Selection){space, count};
	}
}

void
sorter_add(Sorter *sorter, const Column *const *columns, Selection rows)
{
	Pile *pile = sorter->pile;
	size_t limit = sorter->memory_limit;
	int64 excess = pile->count + rows.count - sorter->bound;

	pile_add(pile, columns, rows);
	if (sorter->bound > 0 && excess >= sorter->bound &&
		(excess >= LEAST_CUT || pile_exceeds(pile, limit)))
		cut_to_bound(sorter);
	if (pile_exceeds(pile, limit))
		write_run(sorter);
}

List *
sorter_give_runs(Sorter *sorter)
{
	write_run(sorter);
	if (sorter->tape != NULL)
		tape_flush(sorter->tape);

	List *runs = sorter->runs;

	sorter->runs = NIL;
	return runs;
}

void
sorter_take_run(Sorter *sorter, Run run)
{
	ListCell *cell;

	run.tape = run.writer == ParallelWorkerNumber + 1 ? sorter->tape : NULL;
	foreach(cell, sorter->runs)
		if (((Run *) lfirst(cell))->writer == run.writer)
			run.tape = ((Run *) lfirst(cell))->tape;
	if (run.tape == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(sorter->memory);

		run.tape = tape_open(&sorter->ordering->layout, sorter->files, run.writer);
		MemoryContextSwitchTo(caller);
	}
	add_run(sorter, run);
}

/* Merges the first runs into a new last one, until all can be merged at once. */
static void
start_merging(Sorter *sorter)
{
	Merger *merger = merger_of(sorter);

	write_run(sorter);
	for (int count; (count = merger_capacity(merger, sorter->runs)) < list_length(sorter->runs);)
	{
		Stretch stretch;

		count = Min(count, list_length(sorter->runs) - count + 1);
		merger_start(merger, sorter->runs, count);
		for (int i = 0; i < count; i++)
			pfree(list_nth(sorter->runs, i));
		sorter->runs = list_delete_first_n(sorter->runs, count);
		for (Run *run = begin_run(sorter); merger_next(merger, &stretch);)
			extend_run(sorter, run, stretch);
	}
	merger_start(merger, sorter->runs, list_length(sorter->runs));
}

bool
sorter_next(Sorter *sorter, Stretch *stretch)
{
	bool is_first = !sorter->is_read;

	sorter->is_read = true;
	if (sorter->runs != NIL)
	{
		if (is_first)
			start_merging(sorter);
		return merger_next(sorter->merger, stretch);
	}
	if (is_first)
		*stretch = sort_pile(sorter);
	return is_first && stretch->end > 0;
}
