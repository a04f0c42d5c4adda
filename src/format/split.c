/*
 * split.c
 *		Divides a file among readers, at places where the state of the quotes is proven.
 */
#include "format/reader_state.h"

/* Read with a split, in the hope that it holds the end of the last row. */
#define OVERLAP 2048

/* Read at a time if it does not.  What follows that row is wasted. */
#define OVERRUN ((int64) 28 * 1024)

/* How far before the last quote the search for a proof starts. */
#define FIRST_WINDOW 256

typedef enum Outcome
{
	ENDS_OUTSIDE,
	ENDS_INSIDE,
	ENDS_IN_DAMAGE,
} Outcome;

static void
reach(Reader *reader, Lines *lines, int64 position)
{
	while (lines->end < position && !lines->at_eof)
		rows_extend(reader, lines, OVERRUN);
}

/* Before a position, be it of a line that is held back as a footer. */
static bool
has_line_end(const Lines *lines, int64 position)
{
	const char *data = lines_at(lines, lines->start);
	int64 length = Min(position, lines->filled) - lines->start;

	return memchr(data, '\n', length) != NULL || memchr(data, '\r', length) != NULL;
}

/* Puts the lines that start in a range into the window, and returns the position after them. */
static int64
load_lines(Reader *reader, Lines *lines, int64 start, int64 end)
{
	bool is_first = start <= reader->layout.data_start;

	start = Max(start, reader->layout.data_start);
	if (start >= end)
		return lines->start;

	lines_seek(lines, is_first ? start : start - 1);
	if (lines->filled <= end && !lines->at_eof)
		lines_read(lines, end + OVERLAP - lines->filled);
	if (lines->footer > 0 && has_line_end(lines, end))
		reach(reader, lines, end);

	/* Each range within a long line must not search for that line's end. */
	if (!is_first && lines->start < lines->end)
		lines->start = has_line_end(lines, end) ? lines_next(lines, lines->start) : end;
	if (lines->start < start || lines->start >= end)
		return lines->start;

	reach(reader, lines, end);
	return lines->end < end ? lines->end : lines_next(lines, end - 1);
}

static Outcome
outcome_of(Reader *reader, const char *data, int64 length, bool inside)
{
	Tokens *tokens = &reader->tokens;

	do
	{
		reader->simd->tokenize(&reader->syntax, data, length,
							   TOKENIZE_ROWS_ONLY | (inside ? TOKENIZE_IN_QUOTES : 0), tokens);
		data += tokens->consumed;
		length -= tokens->consumed;
		inside = false;
	} while (tokens->stop == TOKENS_FULL);

	return tokens->stop == TOKENS_END		  ? ENDS_OUTSIDE
		   : tokens->stop == TOKENS_IN_QUOTES ? ENDS_INSIDE
											  : ENDS_IN_DAMAGE;
}

/*
 * The effect of the lines from the start of the window up to a position.
 *
 * A few lines before the last quote nearly always settle it: read from either state they end in the
 * same one, or one reading meets damage.  If that reading is the true one, the owner of the damaged
 * row will end the statement with an error, whatever is said here.
 */
static QuoteEffect
effect_of(Reader *reader, const Lines *lines, int64 end)
{
	if (!reader_has_quotes(reader) || end <= lines->start)
		return QUOTES_UNCHANGED;

	const char *data = lines_at(lines, lines->start);
	const char *quote = memrchr(data, reader->syntax.quote, end - lines->start);

	if (quote == NULL)
		return QUOTES_UNCHANGED;
	end = lines_next(lines, lines->start + (quote - data));

	for (int64 window = FIRST_WINDOW;; window *= 8)
	{
		int64 from = end - window > lines->start ? lines_next(lines, end - window) : lines->start;
		Outcome if_outside = outcome_of(reader, lines_at(lines, from), end - from, false);
		Outcome if_inside = outcome_of(reader, lines_at(lines, from), end - from, true);

		if (if_outside == if_inside || if_outside == ENDS_IN_DAMAGE || if_inside == ENDS_IN_DAMAGE)
			return if_outside == ENDS_INSIDE || if_inside == ENDS_INSIDE ? QUOTES_END_INSIDE
																		 : QUOTES_END_OUTSIDE;
		if (from == lines->start)
			return if_outside == ENDS_INSIDE ? QUOTES_FLIP : QUOTES_UNCHANGED;
	}
}

void
reader_load_split(Reader *reader, int64 start, int64 end)
{
	reader->limit = load_lines(reader, &reader->lines, start, end);
}

bool
reader_has_quotes(const Reader *reader)
{
	return reader->syntax.quote != SYNTAX_NONE;
}

QuoteEffect
reader_split_effect(Reader *reader)
{
	return effect_of(reader, &reader->lines, reader->limit);
}

QuoteEffect
reader_probe_split(Reader *reader, int64 start, int64 end)
{
	return effect_of(reader, &reader->probe, load_lines(reader, &reader->probe, start, end));
}

void
reader_start_in_quotes(Reader *reader)
{
	Lines *lines = &reader->lines;

	if (lines->start >= reader->limit)
		return;

	/* The row that is under way, and any damage in it, belong to the split where it started. */
	reader->simd->tokenize(
		&reader->syntax, lines_at(lines, lines->start), reader->limit - lines->start,
		TOKENIZE_ROWS_ONLY | TOKENIZE_ONE_ROW | TOKENIZE_IN_QUOTES, &reader->tokens);
	lines->start = reader->tokens.rows > 0 ? lines->start + reader->tokens.consumed : reader->limit;
}

bool
reader_lend(Reader *reader, char *memory, int64 size, RowChunk *chunk)
{
	Lines *lines = &reader->lines;

	if (lines->start < lines->end || lines->at_eof || lines->filled - lines->start > size / 2)
		return false;
	lines_read_into(lines, memory, size);
	*chunk = (RowChunk){memory, lines->start, lines->end - lines->start};

	bool is_whole = chunk->length > 0 && !quotes_apply(effect_of(reader, lines, lines->end), false);

	if (is_whole)
		lines->start = lines->end;
	lines_move_home(lines);
	return is_whole;
}

void
reader_borrow(Reader *reader, const RowChunk *chunk)
{
	lines_borrow(&reader->lines, chunk->data, chunk->position, chunk->length);
}
