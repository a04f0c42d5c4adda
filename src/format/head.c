/*
 * head.c
 *		The start of a file: is it text, where do its rows begin, and does it fit the table?
 */
#include "format/reader_state.h"

#include "mb/pg_wchar.h"
#include "utils/memutils.h"

#include "format/header.h"

/* How far to look for a row that fits the table. */
#define LOOK_AHEAD 32
#define LOOK_AHEAD_BYTES (16 * 1024)

static bool
starts_with(const Lines *lines, const char *magic)
{
	return lines->filled >= (int64) strlen(magic) &&
		   memcmp(lines_at(lines, 0), magic, strlen(magic)) == 0;
}

static void
refuse_other_kinds(Reader *reader)
{
	static const struct
	{
		const char *magic;
		const char *kind;
		const char *hint;
	} kinds[] = {
		{"PAR1", "a Parquet file", "Export it as delimited text."},
		{"ORC", "an ORC file", "Export it as delimited text."},
		{"SEQ", "a SequenceFile", "Export it as delimited text."},
		{"RCF", "an RCFile", "Export it as delimited text."},
		{"Obj\x01", "an Avro file", "Export it as delimited text."},
		{"\xFF\xFE", "UTF-16", "Save it as UTF-8: the option \"encoding\" has no UTF-16."},
		{"\xFE\xFF", "UTF-16", "Save it as UTF-8: the option \"encoding\" has no UTF-16."},
	};
	const Lines *lines = &reader->lines;

	/* Text may start with the same letters, but has no NUL. */
	for (size_t i = 0; i < lengthof(kinds); i++)
		if (starts_with(lines, kinds[i].magic) &&
			memchr(lines_at(lines, 0), '\0', Min(lines->filled, 4096)) != NULL)
			ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
					errmsg("%s is %s, which cannot be read as text",
						   storage_name(reader->file->storage, "file", reader->file->path),
						   kinds[i].kind),
					errhint("%s", kinds[i].hint));
}

static void
drop_byte_order_mark(Reader *reader)
{
	Lines *lines = &reader->lines;
	int encoding = reader->dialect->encoding;

	if (!starts_with(lines, BYTE_ORDER_MARK))
		return;
	if (encoding != PG_UTF8 && encoding != PG_SQL_ASCII)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("%s is marked as UTF-8, but the table's encoding is \"%s\"",
					   storage_name(reader->file->storage, "file", reader->file->path),
					   pg_encoding_to_char(encoding)),
				errhint("Set the option \"encoding\" to 'UTF8'."));

	/* A file with nothing else has no lines, although it was given a line end. */
	lines->start = lines->supplied_end && lines->filled == 4 ? 4 : 3;
	lines->end = Max(lines->end, lines->start);
}

/* These are lines and not rows: a title may well hold a stray quote. */
static void
skip_lines(Reader *reader, int count)
{
	Lines *lines = &reader->lines;

	for (; count > 0; count--)
	{
		if (lines->start == lines->end)
			rows_extend(reader, lines, LINES_CHUNK);
		if (lines->start == lines->end)
			return;
		lines->start = lines_next(lines, lines->start);
	}
}

/* Excel's line would pass for a narrow row, or for a header that doesn't fit. */
static void
refuse_declared_delimiter(Reader *reader)
{
	const Dialect *dialect = reader->dialect;
	Lines *lines = &reader->lines;
	int length = 0;

	if (dialect->format != FORMAT_CSV || dialect->skip_header > 0 || reader->schema->count == 1 ||
		(reader_tolerates(reader) && !dialect->header))
		return;

	const char *line = lines_at(lines, lines->start);

	while (length < Min(lines->end - lines->start, 8) && !is_line_end(line[length]))
		length++;
	if (header_declared_delimiter(line, length) != '\0')
		report_row(reader, lines->start, ERRCODE_BAD_COPY_FILE_FORMAT,
				   "Excel's note of the separator",
				   "Set the option \"skip_header\" to '1', and \"delimiter\" to that separator.");
}

/* Makes the next row the whole of the batch, without moving past it. */
static bool
peek_row(Reader *reader, bool skip_blank)
{
	const Tokens *tokens = &reader->tokens;

	while (rows_tokenize(reader, TOKENIZE_ONE_ROW))
	{
		if (!skip_blank || !rows_is_empty(reader, reader->rows.data, tokens->consumed - 1))
		{
			reader->layout.width = reader->format ? line_rows_first(reader) : tokens->count;
			reader->rows.stride = reader->rows.width = reader->layout.width;
			return true;
		}
		reader->lines.start += tokens->consumed;
	}
	return false;
}

static int
count_unquoted(const Reader *reader, char wanted)
{
	const Syntax *syntax = &reader->dialect->syntax;
	int count = 0;

	for (int field = 0; field < reader->layout.width; field++)
	{
		int length;
		const char *text;

		fields_locate(reader, 0, field, &text, &length);
		if (length == 0 || *text == syntax->quote)
			continue;
		for (int i = 0; i < length; i++)
		{
			count += text[i] == wanted;
			i += syntax->lead_bytes != NULL && syntax->lead_bytes[(uint8) text[i]];
		}
	}
	return count;
}

/*
 * A row narrower than the table is fine, unless another separator explains it.  In a row that ours
 * does divide, the other must give the table's very width; and Ctrl-A is never there by chance.
 */
static void
refuse_other_separator(Reader *reader)
{
	static const char *const separators[][2] = {
		{"\x01", "E'\\x01'"}, {"\t", "E'\\t'"}, {";", "';'"}, {"|", "'|'"}, {",", "','"}};
	const Syntax *syntax = &reader->dialect->syntax;
	int width = reader->layout.width;
	int wanted = reader->schema->count - 1;
	const char *best = NULL;
	int most = 0;

	if (reader->dialect->hive_rules || width > wanted ||
		(width > 1 && syntax->delimiter[0] == '\x01'))
		return;
	for (size_t i = 0; i < lengthof(separators) && most != wanted; i++)
	{
		char separator = separators[i][0][0];
		int count = syntax->delimiter_length == 1 && separator == syntax->delimiter[0]
						? 0
						: count_unquoted(reader, separator);

		if (count == wanted || (width == 1 && count > most))
		{
			best = separators[i][1];
			most = count;
		}
	}
	if (best != NULL)
		report_row(reader, reader->rows.position, ERRCODE_BAD_COPY_FILE_FORMAT,
				   "another separator than the table's",
				   psprintf("Set the option \"delimiter\" to %s.", best));
}

/* A space after each separator keeps a quote from opening its field. */
static void
refuse_spaced_quotes(Reader *reader)
{
	const Syntax *syntax = &reader->dialect->syntax;
	bool has_quote = false;

	for (int field = 1; field < reader->rows.width; field++)
	{
		int length;
		const char *text = fields_raw(reader, 0, field, &length);

		if (length > 0 && text[0] != ' ')
			return;
		has_quote |= length > 2 && text[1] == syntax->quote;
	}
	if (has_quote)
		report_row(reader, reader->rows.position, ERRCODE_BAD_COPY_FILE_FORMAT,
				   "space between a separator and a quote",
				   "End the option \"delimiter\" with a space or, if the quotes are data, set "
				   "\"quote\" to ''.");
}

static void
refuse_quoted_text(Reader *reader)
{
	bool opened = false;

	for (int field = 0; field < reader->layout.width; field++)
	{
		int length;
		const char *text = fields_raw(reader, 0, field, &length);
		bool opens = length > 0 && text[0] == '"';

		if (length > 0 && text[length - 1] == '"' && (opened || (opens && length > 1)))
			report_row(
				reader, reader->rows.position, ERRCODE_BAD_COPY_FILE_FORMAT,
				"quoted fields in the format \"text\"",
				"Set the option \"format\" to 'csv' or, if the quotes are data, \"quote\" to "
				"''.");
		opened |= opens;
	}
}

/* Quotes that seem to enclose fields, and would be read as data. */
static void
refuse_idle_quotes(Reader *reader)
{
	const Dialect *dialect = reader->dialect;

	if (dialect->hive_rules || reader->schema->count == 1)
		return;
	if (dialect->format == FORMAT_TEXT && !dialect->quotes_are_data)
		refuse_quoted_text(reader);
	else if (dialect->format == FORMAT_CSV)
		refuse_spaced_quotes(reader);
}

static char *
extra_field_hint(Reader *reader, const char *remedy)
{
	int length;
	const char *text;

	fields_locate(reader, 0, reader->rows.width - 1, &text, &length);
	if (length == 0 && reader->dialect->extra_fields == EXTRA_FIELDS_ERROR)
		return "If the lines end in a separator, set the option \"extra_fields\" to 'empty'.";
	return psprintf("%s, or set the option \"extra_fields\" to 'ignore'.", remedy);
}

/*
 * The table's width, if one of the rows after the first has it; otherwise the one that most of them
 * have, of the first's and those that fit the table.  The first is peeked at again.
 */
static int
usual_width(Reader *reader)
{
	Lines *lines = &reader->lines;
	int64 start = lines->start;
	int count = reader->schema->count;
	int widths[LOOK_AHEAD + 1] = {reader->layout.width};
	int seen = 1;
	int best = widths[0];
	int most = 1;

	/* Each reader of the file must come to the same answer, however much of it it has read. */
	while (lines->end < start + LOOK_AHEAD_BYTES && !lines->at_eof)
		rows_extend(reader, lines, LINES_CHUNK);
	for (int row = 0; row < LOOK_AHEAD && best != count; row++)
	{
		Tokens *tokens = &reader->tokens;

		start += tokens->consumed;
		if (start >= Min(lines->end, lines->start + LOOK_AHEAD_BYTES))
			break;
		reader->rows.data = lines_at(lines, start);
		reader->simd->tokenize(&reader->syntax, reader->rows.data, lines->end - start,
							   TOKENIZE_ONE_ROW | (reader->format ? TOKENIZE_ROWS_ONLY : 0),
							   tokens);
		if (tokens->rows == 0 || start + tokens->consumed > lines->start + LOOK_AHEAD_BYTES)
			break;

		int width = reader->format ? line_rows_first(reader) : tokens->count;
		int votes = 0;

		if (width != count && (width == 0 || (width > count && width != widths[0]) ||
							   rows_is_empty(reader, reader->rows.data, tokens->consumed - 1)))
			continue;
		widths[seen++] = width;
		for (int i = 0; i < seen; i++)
			votes += widths[i] == width;
		if (width == count || votes > most)
		{
			best = width;
			most = votes;
		}
	}
	peek_row(reader, false);
	return best;
}

static void
match_by_position(Reader *reader)
{
	const Dialect *dialect = reader->dialect;
	Layout *layout = &reader->layout;
	int count = reader->schema->count;

	/* Where bad rows are expected, the first may be one. */
	int usual = layout->width == 0 ? count : layout->width;

	if (usual != count && reader_tolerates(reader))
		usual = usual_width(reader);
	if (usual == count && layout->width != count)
	{
		layout->width = count;
		return;
	}
	refuse_other_separator(reader);
	refuse_idle_quotes(reader);
	layout->width = usual;
	if (layout->width <= count || dialect->extra_fields == EXTRA_FIELDS_IGNORE)
		return;
	if (dialect->extra_fields == EXTRA_FIELDS_ERROR && !dialect->hive_rules)
		report_row(reader, reader->rows.position, ERRCODE_BAD_COPY_FILE_FORMAT,
				   psprintf("row with %d fields for %d column%s", layout->width, count,
							count == 1 ? "" : "s"),
				   extra_field_hint(reader, "Add columns to the table"));
	layout->width = count;
}

static char **
header_names(Reader *reader)
{
	char **names = palloc(reader->layout.width * sizeof(char *));
	Arena arena = {.memory = CurrentMemoryContext};

	for (int field = 0; field < reader->layout.width; field++)
	{
		int length;
		const char *text = fields_plain(reader, 0, field, &length, &arena);

		if (length > 0 && !charset_convert(&reader->charset, &text, &length, &arena))
			report_bad_encoding(reader, 0, field, NULL);
		names[field] = pnstrdup(length > 0 ? text : "", length);
	}
	return names;
}

static void
match_by_header(Reader *reader)
{
	MemoryContext caller = MemoryContextSwitchTo(reader->scratch);
	char **names = header_names(reader);
	int64 position = reader->rows.position;
	Layout *layout = &reader->layout;

	layout->header_width = layout->width;
	while (reader->dialect->extra_fields == EXTRA_FIELDS_EMPTY &&
		   layout->header_width > reader->schema->count &&
		   names[layout->header_width - 1][strspn(names[layout->header_width - 1], " ")] == '\0')
		layout->header_width--;

	HeaderMatch match = header_match(reader->schema, names, layout->header_width, layout->field_of);

	if (reader->reads_fields || !match.shares_a_name)
		refuse_other_separator(reader);
	if (!match.shares_a_name)
		report_row(reader, position, ERRCODE_BAD_COPY_FILE_FORMAT,
				   "header that shares no name with the table",
				   "To drop a title above the header, or to take the fields by position, use the "
				   "option \"skip_header\".");
	if (reader->reads_fields)
	{
		refuse_idle_quotes(reader);
		if (match.repeated_field >= 0)
			report_row(
				reader, position, ERRCODE_BAD_COPY_FILE_FORMAT,
				psprintf("repeated name in field %d of the header", match.repeated_field + 1),
				"To take the fields by position, use the option \"skip_header\" instead of "
				"\"header\".");
		if (match.extra_field >= 0 && reader->dialect->extra_fields != EXTRA_FIELDS_IGNORE)
			report_row(reader, position, ERRCODE_BAD_COPY_FILE_FORMAT,
					   psprintf("no column for field %d of the header", match.extra_field + 1),
					   extra_field_hint(reader, "Add a column of that name"));
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(reader->scratch);
}

static void
read_header(Reader *reader)
{
	StringInfo known = &reader->layout.header;
	int length = (int) reader->tokens.consumed;

	if (known->len != length || memcmp(known->data, reader->rows.data, length) != 0)
	{
		resetStringInfo(known);
		match_by_header(reader);
		appendBinaryStringInfo(known, reader->rows.data, length);
	}
	reader->lines.start += length;
}

void
head_read(Reader *reader)
{
	Layout *layout = &reader->layout;

	refuse_other_kinds(reader);
	drop_byte_order_mark(reader);
	refuse_declared_delimiter(reader);
	skip_lines(reader, reader->dialect->skip_header);

	if (reader->dialect->header && peek_row(reader, true))
	{
		read_header(reader);
		if (reader->reads_fields && peek_row(reader, !rows_keep_blank(reader)))
			refuse_idle_quotes(reader);
		layout->width = layout->header_width;
	}
	else if (reader->dialect->format == FORMAT_JSON || reader->dialect->format == FORMAT_REGEX)
	{
		/* Even a count of lines would mislead in a file that is not in the format at all. */
		if (!reader_tolerates(reader) && peek_row(reader, true) && layout->width == 0)
			line_rows_report_first(reader);
		layout->width = reader->schema->count;
	}
	else if (reader->reads_fields && peek_row(reader, !rows_keep_blank(reader)))
		match_by_position(reader);
	layout->data_start = reader->lines.start;
}
