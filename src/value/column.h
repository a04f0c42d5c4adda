/*
 * column.h
 *		A batch of rows, held a column at a time.
 *
 * A column is indexed by row number, and is meaningful only at the rows of the selection that it
 * was computed for.  What it points to lasts until the next batch.
 */
#ifndef HIVE_VALUE_COLUMN_H
#define HIVE_VALUE_COLUMN_H

#include "value/type.h"

#include "access/attnum.h"
#include "utils/numeric.h"

/* Row numbers, ascending. */
typedef struct Selection
{
	const uint16 *rows;
	int count;
} Selection;

typedef uint16 RowList[BATCH_ROWS];

/* Visits each selected row as "row"; "row_at" is its place in the selection. */
#define foreach_row(row, selection) \
	for (size_t row##_at = 0, row##_end = (selection).count, (row) = 0; \
		 row##_at < row##_end && ((row) = (selection).rows[row##_at], true); row##_at++)

typedef union Value
{
	int64_t integer;
	double real;
	const char *text; /* followed by TEXT_PADDING readable bytes */
	Numeric numeric;
	Datum datum;
} Value;

typedef struct Column
{
	bool has_nulls; /* false promises that no selected row is null */
	bool is_ascii;	/* true promises that the selected texts are ASCII */
	bool nulls[BATCH_ROWS];
	int32 sizes[BATCH_ROWS]; /* the bytes of a text, or the scale of a decimal */
	Value values[BATCH_ROWS];
} Column;

/* Memory for values, freed all at once. */
typedef struct Arena
{
	MemoryContext memory;
	char *free;
	size_t room;
} Arena;

typedef struct Batch
{
	Selection live; /* the rows that every filter so far has passed */
	Arena arena;	/* reset for each batch */

	/* A column at the live rows.  It is decoded the first time that it is asked for. */
	const Column *(*column)(struct Batch *batch, AttrNumber attribute);
} Batch;

/* The struct that has a batch as its member "batch". */
#define batch_owner(type, pointer) ((type *) ((char *) (pointer) -offsetof(type, batch)))

extern Selection selection_first(int count);

/* Are they the first rows, with none left out? */
static inline bool
selection_is_dense(Selection selection)
{
	return selection.count > 0 && selection.rows[selection.count - 1] == selection.count - 1;
}

/* The selected rows at which the column is not null.  "space" may hold the selection itself. */
extern Selection selection_not_null(Selection selection, const Column *column, uint16 *space);

/* It lasts as long as the current memory context. */
extern Column *column_create(void);

/* Makes it ready to be filled: no row is null, and nothing is known of the values. */
extern void column_clear(Column *column);
extern void column_set_null(Column *column);

extern void column_copy(Column *column, const Column *from, Selection selection);

/* Gives every selected row the value that "from" has at one row. */
extern void column_repeat(Column *column, Selection selection, const Column *from, int row);

/* Converts a value that is not null.  The Datum is made in the current memory context. */
extern Datum value_to_datum(const ValueType *type, Value value, int32 size);
extern void value_from_datum(const ValueType *type, Datum datum, Value *value, int32 *size,
							 Arena *arena);
extern void column_store(const ValueType *type, Column *column, int row, Datum datum, bool is_null,
						 Arena *arena);

static inline Datum
column_datum(const ValueType *type, const Column *column, int row)
{
	if (column->nulls[row])
		return (Datum) 0;

	/* On a 64-bit platform a Datum holds a narrower integer just as a column does. */
	if (type->kind == VALUE_INTEGER || type->kind == VALUE_DATUM)
		return column->values[row].datum;
	return value_to_datum(type, column->values[row], column->sizes[row]);
}

extern void arena_init(Arena *arena);
extern void arena_reset(Arena *arena);
extern void arena_grow(Arena *arena, size_t size);

/* Unaligned bytes, followed by PADDING readable ones. */
static inline char *
arena_allocate(Arena *arena, size_t size)
{
	if (UNLIKELY(size >= arena->room))
		arena_grow(arena, size);
	arena->free += size;
	arena->room -= size;
	return arena->free - size;
}

static inline void *
arena_allocate_aligned(Arena *arena, size_t size)
{
	return (void *) MAXALIGN(arena_allocate(arena, size + MAXIMUM_ALIGNOF - 1));
}

/* Frees the last bytes of the last allocation. */
static inline void
arena_give_back(Arena *arena, size_t size)
{
	arena->free -= size;
	arena->room += size;
}

#endif
