/*
 * frames.c
 *		Where partitions, peers and frames start and end.
 */
#include "order/frames.h"

#include "catalog/pg_type.h"
#include "utils/date.h"

/* Further than any value and any offset. */
#define NULL_DISTANCE ((Wide) 1 << 100)

Equals *
equals_create(Reel *reel, int keys)
{
	Equals *equals = palloc0(sizeof(Equals));

	equals->keys = keys;
	equals->cursor = reel_cursor(reel);
	return equals;
}

/* Of the span that a page's last row is in. */
static int64
find_end(Equals *equals, int64 page_end)
{
	if (equals->searched < page_end)
	{
		equals->searched = page_end;
		equals->is_found = false;
	}
	while (!equals->is_found && equals->searched < page_end + equals->reach)
	{
		const ReelPage *page = cursor_seek(equals->cursor, equals->searched);
		int64 at = equals->searched;

		while (page != NULL && at < page->end &&
			   page->marks->values[at - page->start].integer >= equals->keys)
			at++;
		equals->searched = at;
		equals->is_found = page == NULL || at < page->end;
	}
	return equals->searched;
}

void
equals_find(Equals *equals, const ReelPage *page)
{
	const Value *marks = page->marks->values;
	const int64 keys = equals->keys;
	const int64 first = page->start;
	const int count = (int) (page->end - first);
	int64 start = equals->start;
	int64 end = find_end(equals, page->end);

	for (int row = 0, back = count - 1; row < count; row++, back--)
	{
		/* All ones at a boundary: branches would often be guessed wrong. */
		int64 starts_here = (marks[row].integer - keys) >> 63;
		int64 starts_there = (marks[back].integer - keys) >> 63;

		start += (first + row - start) & starts_here;
		equals->spans.starts[row] = start;
		equals->spans.ends[back] = end;
		end += (first + back - end) & starts_there;
	}
	equals->start = start;
}

void
framing_reach(const Framing *framing)
{
	const Frame frame = framing->frame;
	int64 reach = Max(frame.start.offset, frame.end.offset);

	if (frame.end.kind == BOUND_PARTITION || (frame_has(frame, BOUND_VALUE) && reach > 0))
		reach = REACH_ALL;
	framing->partitions->reach = Max(framing->partitions->reach, reach);
	if (frame.end.kind == BOUND_PEERS || frame.end.kind == BOUND_VALUE)
		framing->peers->reach = REACH_ALL;
}

static void
offset_rows(int64 first, int count, const Spans *partitions, const int64 *least, int64 *positions)
{
	for (int row = 0; row < count; row++)
	{
		int64 position = Min(first + row, partitions->ends[row]);

		positions[row] = Max(position, least[row]);
	}
}

/* A number that rises from one row of a partition to the next. */
static ALWAYS_INLINE Wide
rising_value(const Search *search, const ReelPage *page, int64 row)
{
	const Column *column = page->columns[search->column];

	if (column->nulls[row])
		return search->key->nulls_first ? -NULL_DISTANCE : NULL_DISTANCE;
	return search->key->descending ? -(Wide) column->values[row].integer
								   : column->values[row].integer;
}

/* A null or an infinity is as far from every other value. */
static ALWAYS_INLINE bool
has_no_distance(Oid type, const Column *column, int row)
{
	int64 value = column->values[row].integer;

	return column->nulls[row] || (type == DATEOID && DATE_NOT_FINITE(value)) ||
		   ((type == TIMESTAMPOID || type == TIMESTAMPTZOID) && TIMESTAMP_NOT_FINITE(value));
}

/* For each row the first whose value reaches its own plus the offset; for an end, exceeds that. */
static void
search_values(const Framing *framing, Search *search, const ReelPage *page, const int64 *least,
			  int64 *positions)
{
	const bool is_end = search == &framing->end;
	const Oid type = search->key->type.oid;
	const bool is_time = type == TIMESTAMPOID || type == TIMESTAMPTZOID;
	const int64 offset =
		(is_end ? framing->frame.end : framing->frame.start).offset * (is_time ? USECS_PER_SEC : 1);
	const int64 *most = (offset > 0 ? framing->partitions : framing->peers)->spans.ends;
	const Column *column = page->columns[search->column];
	int64 at = search->position;

	for (int row = 0; row < page->end - page->start; row++)
	{
		Wide wanted = rising_value(search, page, row) +
					  (has_no_distance(type, column, row) ? 0 : offset) + is_end;

		for (at = Max(at, least[row]); at < most[row]; at++)
		{
			const ReelPage *other = cursor_seek(search->cursor, at);

			if (rising_value(search, other, at - other->start) >= wanted)
				break;
		}
		positions[row] = at;
	}
	search->position = at;
}

void
framing_find(Framing *framing, const ReelPage *page, Spans *frames)
{
	const Frame frame = framing->frame;
	const Spans *partitions = &framing->partitions->spans;
	const Spans *peers = &framing->peers->spans;
	const int count = (int) (page->end - page->start);

	if (frame.start.kind == BOUND_ROW)
		offset_rows(page->start + frame.start.offset, count, partitions, partitions->starts,
					frames->starts);
	else if (frame.start.kind == BOUND_VALUE)
		search_values(framing, &framing->start, page, partitions->starts, frames->starts);
	else
		memcpy(frames->starts, (frame.start.kind == BOUND_PEERS ? peers : partitions)->starts,
			   count * sizeof(int64));
	if (frame.end.kind == BOUND_ROW)
		offset_rows(page->start + frame.end.offset + 1, count, partitions, frames->starts,
					frames->ends);
	else if (frame.end.kind == BOUND_VALUE)
		search_values(framing, &framing->end, page, frames->starts, frames->ends);
	else
		memcpy(frames->ends, (frame.end.kind == BOUND_PEERS ? peers : partitions)->ends,
			   count * sizeof(int64));
}
