/*
 * reel.c
 *		Sorted rows by their position.
 */
#include "order/reel.h"

#include "catalog/pg_type.h"

/* Where the rows of a page are: in memory, on the tape, or both. */
typedef struct Shelf
{
	int64 start;
	ReelPage *page;
	TapeBlock block;
} Shelf;

struct Reel
{
	MemoryContext memory;
	size_t memory_limit;
	Sorted *sorted;
	const List *columns;
	Layout layout; /* those, and the marks */
	Stretch waiting;
	int64 end; /* of the rows taken so far */
	bool is_complete;

	Shelf *shelves;
	size_t first; /* of those that are not released */
	size_t count;
	size_t capacity;

	List *cursors;
	List *pages; /* in use */
	List *spare_pages;
	Tape *tape; /* NULL until it is needed */
};

Reel *
reel_create(Sorted *sorted, const List *columns, size_t memory_limit)
{
	Reel *reel = palloc0(sizeof(Reel));
	int count = list_length(columns);
	ValueType *types = palloc((count + 1) * sizeof(ValueType));

	for (int i = 0; i < count; i++)
		types[i] = sorted->ordering.layout.types[list_nth_int(columns, i)];
	types[count] = value_type(INT2OID, -1);
	reel->memory = CurrentMemoryContext;
	reel->memory_limit = memory_limit;
	reel->sorted = sorted;
	reel->columns = columns;
	reel->layout = (Layout){count + 1, types};
	reel->capacity = 16;
	reel->shelves = palloc(reel->capacity * sizeof(Shelf));
	return reel;
}

void
reel_close(Reel *reel)
{
	if (reel->tape != NULL)
		tape_close(reel->tape);
}

Cursor *
reel_cursor(Reel *reel)
{
	Cursor *cursor = palloc0(sizeof(Cursor));

	cursor->reel = reel;
	reel->cursors = lappend(reel->cursors, cursor);
	return cursor;
}

static Shelf *
shelf_of(const Reel *reel, int64 position)
{
	size_t low = reel->first;

	for (size_t high = reel->count; high - low > 1;)
	{
		size_t middle = (low + high) / 2;

		*(reel->shelves[middle].start <= position ? &low : &high) = middle;
	}
	return &reel->shelves[low];
}

static void
drop_page(Reel *reel, Shelf *shelf)
{
	MemoryContext caller = MemoryContextSwitchTo(reel->memory);
	ListCell *cell;

	foreach(cell, reel->cursors)
		if (((Cursor *) lfirst(cell))->page == shelf->page)
			((Cursor *) lfirst(cell))->page = NULL;
	arena_reset(&shelf->page->arena);
	reel->pages = list_delete_ptr(reel->pages, shelf->page);
	reel->spare_pages = lappend(reel->spare_pages, shelf->page);
	shelf->page = NULL;
	MemoryContextSwitchTo(caller);
}

void
reel_release(Reel *reel, int64 position)
{
	for (; reel->first + 1 < reel->count && reel->shelves[reel->first + 1].start <= position;
		 reel->first++)
		if (reel->shelves[reel->first].page != NULL)
			drop_page(reel, &reel->shelves[reel->first]);
	if (reel->first <= reel->count / 2)
		return;
	reel->count -= reel->first;
	memmove(reel->shelves, reel->shelves + reel->first, reel->count * sizeof(Shelf));
	reel->first = 0;

	bool uses_tape = false;

	for (size_t i = 0; i < reel->count; i++)
		uses_tape |= reel->shelves[i].block.size > 0;
	if (reel->tape != NULL && !uses_tape)
		tape_rewind(reel->tape);
}

static bool
is_under_cursor(const Reel *reel, const ReelPage *page)
{
	ListCell *cell;

	foreach(cell, reel->cursors)
		if (((const Cursor *) lfirst(cell))->page == page)
			return true;
	return false;
}

/* If the pages take too much memory, the one that will be wanted last; otherwise NULL. */
static ReelPage *
page_to_drop(const Reel *reel)
{
	size_t bytes = 0;
	ReelPage *last = NULL;
	ListCell *cell;

	foreach(cell, reel->pages)
	{
		ReelPage *page = lfirst(cell);

		bytes += reel->layout.count * sizeof(Column) + page->arena.memory->mem_allocated;
		if ((last == NULL || page->start > last->start) && !is_under_cursor(reel, page))
			last = page;
	}
	return bytes > reel->memory_limit ? last : NULL;
}

static ReelPage *
new_page(Reel *reel)
{
	MemoryContext caller = MemoryContextSwitchTo(reel->memory);
	ReelPage *page;

	while ((page = page_to_drop(reel)) != NULL)
	{
		Shelf *shelf = shelf_of(reel, page->start);

		if (reel->tape == NULL)
			reel->tape = tape_create(&reel->layout, NULL, 0);
		if (shelf->block.size == 0)
		{
			shelf->block = tape_write(reel->tape, (const Column *const *) page->columns,
									  selection_first((int) (page->end - page->start)));
			reel->sorted->stage.counters.bytes_spilled += shelf->block.size;
		}
		drop_page(reel, shelf);
	}
	if (reel->spare_pages != NIL)
	{
		page = llast(reel->spare_pages);
		reel->spare_pages = list_delete_last(reel->spare_pages);
	}
	else
	{
		page = palloc(sizeof(ReelPage));
		page->columns = palloc(reel->layout.count * sizeof(Column *));
		for (int i = 0; i < reel->layout.count; i++)
			page->columns[i] = column_create();
		page->marks = page->columns[reel->layout.count - 1];
		arena_init(&page->arena);
	}
	reel->pages = lappend(reel->pages, page);
	MemoryContextSwitchTo(caller);
	return page;
}

static void
copy_pages(const Reel *reel)
{
	ListCell *cell;

	foreach(cell, reel->pages)
	{
		ReelPage *page = lfirst(cell);

		for (int i = 0; i < reel->layout.count && !page->is_copied; i++)
			if (!reel->layout.types[i].by_value)
				cells_copy(&reel->layout.types[i], page->columns[i],
						   selection_first((int) (page->end - page->start)),
						   page->columns[i]->values, &page->arena);
		page->is_copied = true;
	}
}

static void
take_page(Reel *reel)
{
	Stretch *waiting = &reel->waiting;
	ListCell *cell;

	if (waiting->first == waiting->end)
	{
		copy_pages(reel);
		reel->is_complete = !sorted_next(reel->sorted, waiting);
		if (reel->is_complete)
			return;
	}

	ReelPage *page = new_page(reel);
	int count = (int) Min(waiting->end - waiting->first, BATCH_ROWS);
	const uint8 *restrict marks = waiting->pile->marks + waiting->first;
	Value *restrict wide_marks = page->columns[reel->layout.count - 1]->values;

	foreach(cell, reel->columns)
		pile_gather(waiting->pile, lfirst_int(cell), waiting->first, count,
					page->columns[foreach_current_index(cell)]);
	for (int row = 0; row < count; row++)
		wide_marks[row].integer = marks[row];
	waiting->first += count;
	page->is_copied = false;
	page->start = reel->end;
	page->end = reel->end += count;
	if (reel->count == reel->capacity)
		reel->shelves = repalloc_huge(reel->shelves, (reel->capacity *= 2) * sizeof(Shelf));
	reel->shelves[reel->count++] = (Shelf){.start = page->start, .page = page};
}

const ReelPage *
cursor_move(Cursor *cursor, int64 position)
{
	Reel *reel = cursor->reel;

	CHECK_FOR_INTERRUPTS();
	cursor->page = NULL;
	while (position >= reel->end && !reel->is_complete)
		take_page(reel);
	if (position >= reel->end)
		return NULL;

	Shelf *shelf = shelf_of(reel, position);

	Assert(shelf->start <= position);
	if (shelf->page == NULL)
	{
		ReelPage *page = new_page(reel);
		TapeBlock block = shelf->block;

		page->start = shelf->start;
		page->end = page->start + tape_read(reel->tape, &block, page->columns, &page->arena);
		page->is_copied = true;
		shelf->page = page;
	}
	return cursor->page = shelf->page;
}
