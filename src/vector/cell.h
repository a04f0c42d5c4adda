/*
 * cell.h
 *		One value of a column, and copies of values that outlast their batch.
 */
#ifndef HIVE_VECTOR_CELL_H
#define HIVE_VECTOR_CELL_H

#include "value/column.h"

typedef struct Cell
{
	Value value;
	int32 size;
	bool is_null;
} Cell;

static ALWAYS_INLINE Cell
cell_at(const Column *column, size_t row)
{
	return (Cell){column->values[row], column->sizes[row], column->nulls[row]};
}

static ALWAYS_INLINE void
cell_put(Column *column, size_t row, Cell cell)
{
	column->values[row] = cell.value;
	column->sizes[row] = cell.size;
	column->nulls[row] = cell.is_null;
	column->has_nulls |= cell.is_null;
}

/* The cell, pointing to a copy in the arena if it points to anything. */
extern Cell cell_copy(const ValueType *type, Cell cell, Arena *arena);

/* The same for the values of some rows, by place in the selection. */
extern void cells_copy(const ValueType *type, const Column *from, Selection rows, Value *values,
					   Arena *arena);

#endif
