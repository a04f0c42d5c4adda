/*
 * lines.c
 *		A window on a stream that knows where its last whole line ends.
 */
#include "format/lines.h"

/* The kernel copies fastest between addresses that are aligned alike. */
#define ALIGNMENT 64

/* Room for a row's remainder, so that the buffer doesn't grow by a few bytes at a time. */
#define HEADROOM(size) ((size) / 4)

void
lines_init(Lines *lines, CodecStream *stream, int footer)
{
	*lines = (Lines){.stream = stream, .footer = footer};
}

static void
restart_at(Lines *lines, int64 position)
{
	lines->base = lines->start = lines->end = lines->filled = position;
	lines->data = lines->buffer;
	lines->at_eof = lines->supplied_end = false;
}

/* Moves the wanted bytes to a place, and returns the place after them. */
static char *
move_window(Lines *lines, char *front)
{
	size_t kept = lines->filled - lines->start;

	if (kept > 0)
		memmove(front, lines_at(lines, lines->start), kept);
	lines->data = front;
	lines->base = lines->start;
	return front + kept;
}

/* Has the buffer room for that many more bytes where the window lies? */
static bool
ends_within_buffer(const Lines *lines, int64 length)
{
	return lines_at(lines, lines->filled) - lines->buffer + length + 1 + PADDING <=
		   (int64) lines->capacity;
}

/* Moves the wanted bytes to the front of a buffer that has room for "length" more. */
static char *
make_room(Lines *lines, int64 length)
{
	size_t kept = lines->filled - lines->start;
	size_t needed = ALIGNMENT + kept + length + 1 + PADDING;
	char *outgrown = NULL;

	if (needed > lines->capacity)
	{
		outgrown = lines->buffer;
		lines->buffer = MemoryContextAllocHuge(lines->stream->memory, needed + HEADROOM(needed));
		lines->capacity = needed + HEADROOM(needed);
	}

	char *room =
		move_window(lines, lines->buffer + (lines->start - (uintptr_t) lines->buffer) % ALIGNMENT);

	if (outgrown != NULL)
		pfree(outgrown);
	return room;
}

/* From the end of a line to the end of the one that is a footer's lines before it. */
static const char *
hold_back(const Lines *lines, const char *end)
{
	const char *least = lines_at(lines, lines->end);

	for (int held = 0; held < lines->footer && end > least; held++)
	{
		end -= end - least > 1 && end[-1] == '\n' && end[-2] == '\r' ? 2 : 1;
		while (end > least && !is_line_end(end[-1]))
			end--;
	}
	return end;
}

const char *
lines_last_end(const char *from, const char *to)
{
	const char *last = memrchr(from, '\n', to - from);
	const char *rest = last ? last + 1 : from;
	const char *cr = to - rest > 1 ? memrchr(rest, '\r', to - rest - 1) : NULL;

	return cr ? cr : last;
}

static void
note_arrival(Lines *lines, size_t got)
{
	const CodecStream *stream = lines->stream;
	const char *from = lines_at(lines, Max(lines->filled - 1, lines->end));

	lines->filled += (int64) got;
	lines->at_eof = stream->codec ? stream->ended : lines->filled >= stream->file->version.size;

	char *to = lines_at(lines, lines->filled);

	if (lines->at_eof && lines->filled > lines->end && to[-1] != '\n')
	{
		*to++ = '\n';
		lines->filled++;
		lines->supplied_end = true;
	}
	memset(to, ' ', PADDING);

	const char *last = lines_last_end(from, to);

	if (last != NULL)
		lines->end = lines->base + (hold_back(lines, last + 1) - lines->data);
}

void
lines_open(Lines *lines, int64 length)
{
	const StorageFile *file = lines->stream->file;

	/* No more than a small file needs, be it plain or compressed. */
	length = Min(length, file->version.size * 4 + 512);
	restart_at(lines, 0);
	note_arrival(lines, codec_start(lines->stream, make_room(lines, length), length));
}

void
lines_read(Lines *lines, int64 length)
{
	CodecStream *stream = lines->stream;

	Assert(!lines->at_eof);
	if (stream->codec == NULL)
	{
		stream->position = lines->filled;
		length = Min(length, stream->file->version.size - lines->filled);
	}

	/* A long row is not moved again for each piece of it. */
	bool has_room = lines->filled - lines->start > length && ends_within_buffer(lines, length);

	note_arrival(
		lines, codec_read_some(stream,
							   has_room ? lines_at(lines, lines->filled) : make_room(lines, length),
							   length));
}

void
lines_read_into(Lines *lines, char *memory, int64 size)
{
	int64 length = size - (lines->filled - lines->start) - 1;

	Assert(lines->stream->codec != NULL && !lines->at_eof && length > 0);
	note_arrival(lines, codec_read_some(lines->stream, move_window(lines, memory), length));
}

void
lines_move_home(Lines *lines)
{
	memset(make_room(lines, 0), ' ', PADDING);
}

void
lines_seek(Lines *lines, int64 position)
{
	if (position >= lines->base && position < lines->end)
		lines->start = position;
	else
		restart_at(lines, position);
}

void
lines_forget(Lines *lines)
{
	restart_at(lines, 0);
}

void
lines_borrow(Lines *lines, char *data, int64 position, int64 length)
{
	restart_at(lines, position);
	lines->data = data;
	lines->end = lines->filled = position + length;
	lines->at_eof = true;
}

int64
lines_next(const Lines *lines, int64 position)
{
	/* In growing runs, since a file may lack either byte. */
	for (int64 run = 256; position < lines->filled; position += run, run *= 2)
	{
		const char *start = lines_at(lines, position);
		size_t length = Min(run, lines->filled - position);
		const char *lf = memchr(start, '\n', length);
		const char *cr = memchr(start, '\r', lf ? (size_t) (lf - start) : length);

		if (cr != NULL || lf != NULL)
			return position + ((cr ? cr + (cr[1] == '\n') : lf) - start) + 1;
	}
	return lines->filled;
}
