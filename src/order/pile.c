/*
 * pile.c
 *		Rows in memory.
 */
#include "order/pile.h"

/* What the cache nearest the core can be expected to hold. */
#define CACHED_BYTES ((size_t) 1024 * 1024)

static bool
has_sizes(const ValueType *type)
{
	return type->kind == VALUE_TEXT || type->kind == VALUE_DECIMAL;
}

Pile *
pile_create(const Ordering *ordering)
{
	Pile *pile = palloc0(sizeof(Pile));

	pile->ordering = ordering;
	pile->memory = CurrentMemoryContext;
	pile->columns = palloc0(ordering->layout.count * sizeof(PileColumn));
	pile->row_bytes = 2 * sizeof(uint64) + sizeof(uint8);
	for (int i = 0; i < ordering->layout.count; i++)
		pile->row_bytes +=
			sizeof(Value) + sizeof(bool) + has_sizes(&ordering->layout.types[i]) * sizeof(int32);
	arena_init(&pile->arena);
	return pile;
}

void
pile_reset(Pile *pile)
{
	pile->count = 0;
	for (int i = 0; i < pile->ordering->layout.count; i++)
		pile->columns[i].has_nulls = false;
	arena_reset(&pile->arena);
}

static void *
resize(const Pile *pile, void *array, size_t width)
{
	return array ? repalloc(array, pile->capacity * width)
				 : MemoryContextAlloc(pile->memory, pile->capacity * width);
}

static void
grow(Pile *pile, uint32 count)
{
	const Layout *layout = &pile->ordering->layout;

	if (count > PILE_ROW_MASK)
		elog(ERROR, "too many rows to sort at once");
	pile->capacity = Max(count, 2 * pile->capacity);
	pile->items = resize(pile, pile->items, sizeof(uint64));
	pile->spare = resize(pile, pile->spare, sizeof(uint64));
	pile->marks = resize(pile, pile->marks, sizeof(uint8));
	for (int i = 0; i < layout->count; i++)
	{
		PileColumn *column = &pile->columns[i];

		column->values = resize(pile, column->values, sizeof(Value));
		column->nulls = resize(pile, column->nulls, sizeof(bool));
		if (has_sizes(&layout->types[i]))
			column->sizes = resize(pile, column->sizes, sizeof(int32));
	}
}

static void
add_nulls(PileColumn *column, uint32 first, const Column *from, Selection rows)
{
	bool *nulls = column->nulls + first;

	if (!column->has_nulls)
		memset(column->nulls, false, first);
	column->has_nulls = true;
	foreach_row(row, rows)
		nulls[row_at] = from->nulls[row];
}

void
pile_add(Pile *pile, const Column *const *columns, Selection rows)
{
	const Layout *layout = &pile->ordering->layout;
	const uint32 first = pile->count;

	if (rows.count == 0)
		return;
	if (first + rows.count > pile->capacity)
		grow(pile, first + rows.count);
	for (int i = 0; i < layout->count; i++)
	{
		PileColumn *column = &pile->columns[i];
		const Column *from = columns[i];
		int32 *sizes = column->sizes;

		cells_copy(&layout->types[i], from, rows, column->values + first, &pile->arena);
		if (sizes != NULL && selection_is_dense(rows))
			memcpy(sizes + first, from->sizes, rows.count * sizeof(int32));
		else if (sizes != NULL)
			foreach_row(row, rows)
				sizes[first + row_at] = from->sizes[row];
		if (column->has_nulls || from->has_nulls)
			add_nulls(column, first, from, rows);
	}
	pile->count += rows.count;
}

size_t
pile_bytes(const Pile *pile)
{
	return pile->count * pile->row_bytes + pile->arena.memory->mem_allocated;
}

bool
pile_exceeds(const Pile *pile, size_t limit)
{
	return pile_bytes(pile) > limit || pile->count > PILE_ROW_MASK / 2;
}

static ALWAYS_INLINE void
permute(const Pile *pile, void *array, size_t width)
{
	const uint64 *items = pile->items;
	char *restrict ordered = (char *) pile->spare;

	for (size_t i = 0, count = pile->count; i < count; i++)
		memcpy(ordered + i * width, (char *) array + pile_row(items[i]) * width, width);
	memcpy(array, ordered, pile->count * width);
}

/* One array fits the cache, where all of them, read a batch at a time, would not. */
void
pile_settle(Pile *pile)
{
	if (pile_bytes(pile) <= 2 * CACHED_BYTES)
		return;
	for (int i = 0; i < pile->ordering->layout.count; i++)
	{
		PileColumn *column = &pile->columns[i];

		CHECK_FOR_INTERRUPTS();
		permute(pile, column->values, sizeof(Value));
		if (column->sizes != NULL)
			permute(pile, column->sizes, sizeof(int32));
		if (column->has_nulls)
			permute(pile, column->nulls, sizeof(bool));
	}
	for (uint32 place = 0; place < pile->count; place++)
		pile->items[place] = place;
}

void
pile_gather(const Pile *pile, int column, uint32 first, int count, Column *into)
{
	const PileColumn from = pile->columns[column];
	const uint64 *items = pile->items + first;
	bool has_nulls = false;

	column_clear(into);
	if (from.sizes == NULL)
		for (int i = 0; i < count; i++)
			into->values[i] = from.values[pile_row(items[i])];
	else
		for (int i = 0; i < count; i++)
		{
			into->values[i] = from.values[pile_row(items[i])];
			into->sizes[i] = from.sizes[pile_row(items[i])];
		}
	for (int i = 0; i < count && pile->ordering->layout.types[column].kind == VALUE_TEXT; i++)
		pile_prefetch(cell_at(into, i));
	for (int i = 0; i < count && from.has_nulls; i++)
		has_nulls |= into->nulls[i] = from.nulls[pile_row(items[i])];
	into->has_nulls = has_nulls;
}

int
pile_compare(const Pile *pile, int first_key, uint32 left, uint32 right)
{
	for (int i = first_key; i < pile->ordering->key_count; i++)
	{
		const OrderKey *key = &pile->ordering->keys[i];
		const PileColumn *column = &pile->columns[key->column];
		int order = order_compare(key, pile_cell(column, left), pile_cell(column, right));

		if (order != 0)
			return order < 0 ? -(i + 1) : i + 1;
	}
	return 0;
}
