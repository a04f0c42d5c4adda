/*
 * window_values.c
 *		The window functions that give the value of another row.
 */
#include "order/window.h"

/* The input at a position outside the page, copied into the arena. */
static Cell
fetch(Call *call, int64 position, Arena *arena)
{
	const CallSpec *spec = &call->spec;

	if (position == call->kept.position)
		return cell_copy(&spec->input, call->kept.cell, arena);

	const ReelPage *other = cursor_seek(call->head, position);

	return cell_copy(&spec->input, cell_at(other->columns[spec->column], position - other->start),
					 arena);
}

void
window_keep(Call *call, int64 position, Cell cell)
{
	Kept *kept = &call->kept;

	if (position == kept->position)
		return;
	if (!call->spec.input.by_value)
		arena_reset(&kept->arena);
	kept->position = position;
	kept->cell = cell_copy(&call->spec.input, cell, &kept->arena);
}

void
window_values(Call *call, const ReelPage *page, const Spans *frames, Arena *arena)
{
	const Column *input = page->columns[call->spec.column];
	const int64 first = page->start;
	const int count = (int) (page->end - first);
	const int64 skipped = call->spec.number - 1;
	const bool is_last = call->spec.kind == CALL_LAST_VALUE;
	Column *result = call->spec.result;
	int64 fetched = -1;
	Cell cell = {0};

	for (int row = 0; row < count; row++)
	{
		int64 position = is_last ? frames->ends[row] - 1 : frames->starts[row] + skipped;

		if (position < frames->starts[row] || position >= frames->ends[row])
		{
			cell_put(result, row, (Cell){.is_null = true});
			continue;
		}
		if (LIKELY((uint64) (position - first) < (uint64) count))
			cell = cell_at(input, position - first);
		else if (position != fetched)
			cell = fetch(call, position, arena);
		fetched = position;
		cell_put(result, row, cell);
	}

	/* Later rows may want it again, when its page is gone. */
	if (fetched >= 0)
		window_keep(call, fetched, cell);
}
