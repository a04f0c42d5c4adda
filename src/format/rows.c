/*
 * rows.c
 *		From lines to a batch of rows, in any format.
 */
#include "format/reader_state.h"

#include "settings.h"

static NO_RETURN void
report_too_long(Reader *reader, int64 position)
{
	report_row(reader, position, ERRCODE_PROGRAM_LIMIT_EXCEEDED,
			   psprintf("row longer than %d bytes", settings.max_row_size),
			   reader->dialect->format == FORMAT_CSV
				   ? "Look for an unclosed quote there, or raise hive_fdw.max_row_size."
				   : "Raise hive_fdw.max_row_size, if the file is text with line ends.");
}

static void
read_more(Reader *reader, Lines *lines, int64 row_start, int64 step)
{
	int64 have = lines->filled - row_start;

	/* The last byte may be the CR of a CRLF. */
	if (have - 1 > settings.max_row_size)
		report_too_long(reader, row_start);
	lines_read(lines, Min(step, Max(LINES_CHUNK, settings.max_row_size - have)));
}

void
rows_extend(Reader *reader, Lines *lines, int64 step)
{
	for (int64 end = lines->end; lines->end == end && !lines->at_eof;)
		read_more(reader, lines, end, Max(step, (lines->filled - end) / 4));
}

bool
rows_tokenize(Reader *reader, int flags)
{
	Lines *lines = &reader->lines;
	Tokens *tokens = &reader->tokens;
	int64 limit = reader->limit;

	flags |= reader->format != NULL ? TOKENIZE_ROWS_ONLY : 0;
	if (lines->start == lines->end && lines->start < limit)
		rows_extend(reader, lines, LINES_CHUNK);
	if (lines->start >= Min(limit, lines->end))
		return false;

	for (;;)
	{
		int64 stop = Min(limit, lines->end);

		CHECK_FOR_INTERRUPTS();
		reader->rows = (Rows){
			.data = lines_at(lines, lines->start), .position = lines->start, .ends = tokens->ends};
		reader->simd->tokenize(&reader->syntax, reader->rows.data, stop - lines->start, flags,
							   tokens);
		if (tokens->rows > 0)
			return true;

		if (tokens->stop == TOKENS_DAMAGE)
			report_row(reader, lines->start, ERRCODE_BAD_COPY_FILE_FORMAT,
					   "text after a closing quote",
					   "Check the option \"delimiter\". A quote inside a quoted field must be "
					   "doubled, or follow the character that the option \"escape\" names.");
		if (tokens->stop == TOKENS_FULL)
			report_row(reader, lines->start, ERRCODE_PROGRAM_LIMIT_EXCEEDED,
					   "row with more than " CppAsString2(TOKENS_MAX_FIELDS) " fields",
					   "Check the option \"delimiter\".");

		/* A quoted field runs on.  Follow it past the limit, but take no row after it. */
		if (limit != PG_INT64_MAX)
			flags |= TOKENIZE_ONE_ROW;
		limit = PG_INT64_MAX;
		if (stop < lines->end)
			continue;
		if (lines->at_eof)
			report_row(reader, lines->start, ERRCODE_BAD_COPY_FILE_FORMAT, "unclosed quote",
					   "The file may be cut short. If quotes are data in it, set the option "
					   "\"quote\" to ''.");

		/* The window doubles, so that a long row is not tokenized again and again. */
		read_more(reader, lines, lines->start, Max(LINES_CHUNK, lines->filled - lines->start));
	}
}

bool
rows_is_bare(const Syntax *syntax, const char *line, uint32 length)
{
	for (const char *end = line + length; line < end;)
	{
		if (*line == syntax->delimiter[0] && end - line >= syntax->delimiter_length &&
			memcmp(line, syntax->delimiter, syntax->delimiter_length) == 0)
			line += syntax->delimiter_length;
		else if (*line == ' ' || *line == '\r' ||
				 (*line == syntax->delimiter[0] && syntax->delimiter[1] == ' '))
			line++;
		else if (*line == syntax->quote && line[1] == syntax->quote && line[2] != syntax->quote)
			line += 2;
		else
			return false;
	}
	return true;
}

bool
rows_is_empty(const Reader *reader, const char *line, uint32 length)
{
	/* JSON ignores white space. */
	for (; reader->dialect->format == FORMAT_JSON && length > 0 && (*line == ' ' || *line == '\t');
		 length--)
		line++;
	return reader->dialect->skip_empty_rows ? rows_is_bare(&reader->dialect->syntax, line, length)
											: rows_is_blank(line, length);
}

static NO_RETURN void
report_ragged(Reader *reader, uint32 start, int fields)
{
	report_row(reader, reader->rows.position + start, ERRCODE_BAD_COPY_FILE_FORMAT,
			   psprintf("row with %d field%s instead of %d", fields, fields == 1 ? "" : "s",
						reader->layout.width),
			   psprintf("Each row must be as wide as the first of its file. Check the options "
						"\"delimiter\", %s. To pad, cut or skip such rows, set \"on_error\".",
						reader->dialect->format == FORMAT_TEXT
							? "\"escape\" and \"skip_header\", or set \"format\" to 'csv'"
							: "\"quote\", \"skip_header\" and \"skip_footer\""));
}

bool
rows_admit_ragged(Reader *reader, int row, uint32 start, uint32 end, int fields)
{
	const Dialect *dialect = reader->dialect;
	bool is_short = fields < reader->layout.width;
	const char *problem = is_short ? "too few fields" : "too many fields";

	if (!reader_tolerates(reader))
		report_ragged(reader, start, fields);
	if (reader_skips_bad_rows(reader))
	{
		flaw_note_row(reader, REMEDY_ROW_SKIPPED, problem, start, end);
		return false;
	}

	/* A row that is wider than its file may yet fit the table, and lose nothing. */
	if (is_short || dialect->header || (reader->watch != NULL && reader->watch->is_strict) ||
		(fields > reader->schema->count && dialect->extra_fields != EXTRA_FIELDS_IGNORE &&
		 dialect->extra_fields != EXTRA_FIELDS_JOIN))
	{
		flaw_note_row(reader, is_short ? REMEDY_ROW_PADDED : REMEDY_ROW_CUT, problem, start, end);
		reader->has_flaws = reader->row_is_flawed[row] = true;
	}
	return true;
}

static void
forget_flaws(Reader *reader)
{
	if (reader->has_flaws)
		memset(reader->row_is_flawed, 0, sizeof(reader->row_is_flawed));
	reader->has_flaws = false;
}

/* Every column is checked, so that which rows a table has doesn't depend on the query. */
static int
skip_bad_rows(Reader *reader, int count)
{
	Selection good = values_check(reader, count);

	forget_flaws(reader);
	if (good.count < count)
		(reader->format ? line_rows_keep : shape_keep)(reader, good);
	return good.count;
}

/* Only a batch that is longer than the limit can have such a row. */
static void
check_row_sizes(Reader *reader)
{
	const Tokens *tokens = &reader->tokens;
	const char *data = reader->rows.data;
	uint32 start = 0;

	for (int i = 1; i <= tokens->count && start < tokens->consumed; i++)
	{
		uint32 end = tokens->ends[i];

		if (!is_line_end(data[end]))
			continue;
		if ((int64) end - (end > 0 && data[end - 1] == '\r') - start > settings.max_row_size)
			report_too_long(reader, reader->rows.position + start);
		start = end + 1;
	}
}

int
reader_next(Reader *reader)
{
	int count = 0;

	while (count == 0 && rows_tokenize(reader, reader->reads_fields ? 0 : TOKENIZE_ROWS_ONLY))
	{
		forget_flaws(reader);
		count = reader->format ? line_rows_split(reader) : shape_rows(reader);
		if (reader->tokens.consumed > (uint32) settings.max_row_size)
			check_row_sizes(reader);
		if (count > 0 && reader_skips_bad_rows(reader))
			count = skip_bad_rows(reader, count);
		reader->lines.start += reader->tokens.consumed;
	}
	return count;
}
