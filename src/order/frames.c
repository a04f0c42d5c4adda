/*
 * frames.c
 *		Where partitions, peers and frames start and end.
 */
#include "order/frames.h"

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
frame_reach(Frame frame, Equals *partitions, Equals *peers)
{
	int64 reach =
		frame.end.kind == BOUND_PARTITION ? REACH_ALL : Max(frame.start.offset, frame.end.offset);

	partitions->reach = Max(partitions->reach, reach);
	if (frame.end.kind == BOUND_PEERS)
		peers->reach = REACH_ALL;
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

void
frame_find(Frame frame, const ReelPage *page, const Spans *partitions, const Spans *peers,
		   Spans *frames)
{
	const int count = (int) (page->end - page->start);

	if (frame.start.kind == BOUND_ROW)
		offset_rows(page->start + frame.start.offset, count, partitions, partitions->starts,
					frames->starts);
	else
		memcpy(frames->starts, (frame.start.kind == BOUND_PEERS ? peers : partitions)->starts,
			   count * sizeof(int64));
	if (frame.end.kind == BOUND_ROW)
		offset_rows(page->start + frame.end.offset + 1, count, partitions, frames->starts,
					frames->ends);
	else
		memcpy(frames->ends, (frame.end.kind == BOUND_PEERS ? peers : partitions)->ends,
			   count * sizeof(int64));
}
