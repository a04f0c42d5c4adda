/*
 * cell.c
 *		Copies of values.
 */
#include "vector/cell.h"

#include "utils/datum.h"

#include "value/decimal.h"

Cell
cell_copy(const ValueType *type, Cell cell, Arena *arena)
{
	if (cell.is_null || type->by_value ||
		(type->kind == VALUE_DECIMAL && cell.size != DECIMAL_WIDE))
		return cell;
	if (type->kind == VALUE_TEXT)
	{
		cell.value.text = memcpy(arena_allocate(arena, cell.size), cell.value.text, cell.size);
		return cell;
	}

	size_t size = datumGetSize(cell.value.datum, false, type->length);

	cell.value.text = memcpy(arena_allocate_aligned(arena, size), cell.value.text, size);
	return cell;
}

void
cells_copy(const ValueType *type, const Column *from, Selection rows, Value *values, Arena *arena)
{
	if (type->kind == VALUE_TEXT && !from->has_nulls)
	{
		size_t total = 0;

		foreach_row(row, rows)
			total += from->sizes[row];

		char *out = arena_allocate(arena, total);

		foreach_row(row, rows)
		{
			copy_padded(out, from->values[row].text, from->sizes[row]);
			values[row_at].text = out;
			out += from->sizes[row];
		}
	}
	else if (type->by_value)
		foreach_row(row, rows)
			values[row_at] = from->values[row];
	else
		foreach_row(row, rows)
			values[row_at] = cell_copy(type, cell_at(from, row), arena).value;
}
