/*
 * fields.c
 *		Finds the texts of one column of a batch: cut, unescape, trim.  Each step is a loop over the
 *		column, and is skipped if the tokenizer saw no call for it.
 */
#include "format/reader_state.h"

#include "value/lanes.h"

#define NUMBER_CHARACTERS "0123456789.,+-"

/* Batches for which a column is not tried as short numbers, after one that had few. */
#define SHORT_PAUSE 16

/* The bytes between the start of the separator before a field and the field itself. */
static int
gap_before(const Reader *reader, int field)
{
	return field == 0 ? 1 : reader->dialect->syntax.delimiter_length;
}

static ALWAYS_INLINE const char *
cut(const char *data, const uint32 *ends, uint32 gap, bool trim_cr, int *length)
{
	uint32 start = ends[0] + gap;

	*length = (int) (ends[1] - start);
	if (trim_cr && *length > 0)
		*length -= data[ends[1] - 1] == '\r';
	return data + start;
}

const char *
fields_raw(const Reader *reader, int row, int field, int *length)
{
	const Rows *rows = &reader->rows;

	return cut(rows->data, rows->ends + row * rows->stride + field, gap_before(reader, field),
			   field == reader->rows.width - 1, length);
}

/* The bytes that may not stand for themselves. */
static ALWAYS_INLINE Stops
escaping_bytes(const Syntax *syntax)
{
	return lanes_stops(syntax->quote != SYNTAX_NONE ? syntax->quote : syntax->escape,
					   syntax->escape != SYNTAX_NONE ? syntax->escape : syntax->quote, 0);
}

/* A text with nothing to undo stays where it is. */
static ALWAYS_INLINE const char *
unescape(const Syntax *syntax, Stops stops, const char *text, int *length, Arena *arena)
{
	if (lanes_span(stops, text, *length) == (size_t) *length)
		return text;

	char *plain = arena_allocate(arena, *length);
	char *out = plain;

	for (const char *end = text + *length; text < end;)
	{
		size_t run = syntax->lead_bytes ? 0 : lanes_copy(stops, text, end - text, out);

		out += run;
		text += run;
		if (text == end)
			break;

		char byte = *text++;

		if (text < end && syntax->quote == SYNTAX_NONE && byte == syntax->escape)
		{
			byte = *text++;
			byte = (char) (byte == 'n' ? '\n' : byte == 'r' ? '\r' : byte);
		}
		else if (text < end && syntax->quote != SYNTAX_NONE &&
				 (byte == syntax->quote ||
				  (byte == syntax->escape && (*text == syntax->quote || *text == byte))))
			byte = *text++;
		*out++ = byte;
		if (syntax->lead_bytes && syntax->lead_bytes[(uint8) byte] && text < end)
			*out++ = *text++;
	}
	*length = (int) (out - plain);
	return plain;
}

/* Takes a field out of its quotes, if it has them.  Outside them, nothing is escaped. */
static ALWAYS_INLINE const char *
unquote(const Syntax *syntax, Stops stops, const char *text, int *length, Arena *arena)
{
	if (syntax->quote == SYNTAX_NONE)
		return syntax->escape == SYNTAX_NONE ? text : unescape(syntax, stops, text, length, arena);
	if (*text != syntax->quote)
		return text;
	*length -= 2;
	return unescape(syntax, stops, text + 1, length, arena);
}

/* The text lasts until the next call. */
static const char *
cut_one(const Reader *reader, int row, int field, int *length)
{
	Column *column = reader->single;

	arena_reset(reader->single_arena);
	column_clear(column);
	reader->format->cut(reader->format_state, field, (Selection){selection_first(0).rows + row, 1},
						column, reader->single_arena);
	*length = column->nulls[row] ? 0 : column->sizes[row];
	return column->nulls[row] ? NULL : column->values[row].text;
}

int64
fields_locate(const Reader *reader, int row, int field, const char **text, int *length)
{
	const Rows *rows = &reader->rows;

	*text = NULL;
	*length = 0;
	if (field >= 0 && reader->format != NULL)
		*text = cut_one(reader, row, field, length);
	else if (field >= 0 && field < rows->width &&
			 (!rows->is_ragged || field < reader->row_widths[row]))
	{
		*text = fields_raw(reader, row, field, length);
		return rows->position + (*text - rows->data);
	}
	return reader_row_position(reader, row);
}

const char *
fields_plain(const Reader *reader, int row, int field, int *length, Arena *arena)
{
	if (reader->format != NULL)
		return cut_one(reader, row, field, length);

	const Syntax *syntax = &reader->dialect->syntax;

	return unquote(syntax, escaping_bytes(syntax), fields_raw(reader, row, field, length), length,
				   arena);
}

/* Which fields of a column are NULL. */
typedef struct Nulls
{
	const char *marker;
	int length;
	bool if_empty;
} Nulls;

static Nulls
nulls_of(const Reader *reader, int index)
{
	const ValueParser *parser = reader->parsers[index];
	const char *own = parser->spelling->own_null;

	return (Nulls){own ? own : reader->dialect->null_marker,
				   own ? (int) strlen(own) : reader->dialect->null_length,
				   parser->type.kind != VALUE_TEXT && reader->dialect->format != FORMAT_JSON &&
					   !(parser->nested != NULL && nested_reads_empty(parser->nested))};
}

/*
 * Points each row at its field, inside any quotes.  The NULL marker is compared with the field as
 * it stands in the file, so quoting or escaping it makes it data.
 */
static ALWAYS_INLINE void
cut_column_variant(const Reader *reader, int field, Nulls nulls, Selection selection,
				   Column *column, bool has_marker, bool quoted, bool trim_cr)
{
	const char *const data = reader->rows.data;
	const uint32 *const ends = reader->rows.ends + field;
	const size_t stride = reader->rows.stride;
	const uint32 gap = gap_before(reader, field);
	const char quote = (char) reader->dialect->syntax.quote;
	const char *const marker = nulls.marker;
	const int marker_length = nulls.length;
	const uint64 marker_mask = first_bytes(marker_length);
	const uint64 marker_word = load_word(marker) & marker_mask;
	const int null_below = nulls.if_empty;
	bool has_nulls = false;

	foreach_row(row, selection)
	{
		int length;
		const char *text = cut(data, ends + row * stride, gap, trim_cr, &length);
		bool is_null = length == 0;

		if (has_marker)
		{
			is_null =
				(((load_word(text) & marker_mask) ^ marker_word) | (length ^ marker_length)) == 0;
			if (UNLIKELY(marker_length > 8) && is_null)
				is_null = memcmp(text, marker, length) == 0;
		}
		if (quoted)
		{
			int has_quotes = *text == quote;

			text += has_quotes;
			length -= 2 * has_quotes;
		}
		if (has_marker || quoted)
			is_null |= length < null_below;
		column->values[row].text = text;
		column->sizes[row] = length;
		column->nulls[row] = is_null;
		has_nulls |= is_null;
	}
	column->has_nulls |= has_nulls;
}

static void
cut_column(const Reader *reader, int field, Nulls nulls, Selection rows, Column *column)
{
	bool has_marker = nulls.length > 0;
	bool quoted = reader->tokens.has_quotes;
	bool trim_cr = reader->tokens.has_cr && field == reader->rows.width - 1;

	if (!trim_cr && !quoted && !has_marker)
		cut_column_variant(reader, field, nulls, rows, column, false, false, false);
	else if (!trim_cr && !quoted)
		cut_column_variant(reader, field, nulls, rows, column, true, false, false);
	else if (!trim_cr && !has_marker)
		cut_column_variant(reader, field, nulls, rows, column, false, true, false);
	else
		cut_column_variant(reader, field, nulls, rows, column, has_marker, quoted, trim_cr);
}

static ALWAYS_INLINE void
gather_short_variant(const Reader *reader, int field, Selection rows, ShortFields *fields,
					 bool quoted, bool trim_cr)
{
	const char *const data = reader->rows.data;
	const uint32 *const ends = reader->rows.ends + field;
	const size_t stride = reader->rows.stride;
	const uint32 gap = gap_before(reader, field);
	const char quote = (char) reader->dialect->syntax.quote;

	foreach_row(row, rows)
	{
		int length;
		const char *text = cut(data, ends + row * stride, gap, trim_cr, &length);
		int has_quotes = quoted && *text == quote;

		short_set(fields, row_at, text + has_quotes, length - 2 * has_quotes);
	}
}

/* The rows that turn out not to be short numbers are cut again. */
static void
gather_short_lines(const Reader *reader, int field, Selection rows, Column *column,
				   ShortFields *fields)
{
	arena_reset(reader->single_arena);
	reader->format->cut(reader->format_state, field, rows, column, reader->single_arena);
	foreach_row(row, rows)
		short_set(fields, row_at, column->values[row].text,
				  column->nulls[row] ? 0 : column->sizes[row]);
}

/* NULLs are among the rest, unless the marker could be part of a number; so are escapes. */
Selection
fields_take_short(Reader *reader, int index, Selection rows, Column *column, uint16 *space)
{
	const Syntax *syntax = &reader->syntax;
	const ValueParser *parser = reader->parsers[index];
	Nulls nulls = nulls_of(reader, index);
	int field = reader->layout.field_of[index];
	bool quoted = reader->tokens.has_quotes;
	bool trim_cr = reader->tokens.has_cr && field == reader->rows.width - 1;
	ShortFields fields;

	if (rows.count < SHORT_LANES || !value_spelling_is_short(parser) ||
		(nulls.length > 0 && (strchr(NUMBER_CHARACTERS, nulls.marker[nulls.length - 1]) ||
							  (nulls.length > 2 && nulls.marker[0] == syntax->quote))) ||
		(syntax->escape != SYNTAX_NONE && strchr(NUMBER_CHARACTERS, syntax->escape)) ||
		(quoted && strchr(NUMBER_CHARACTERS, syntax->quote)) || reader->short_pauses[index]-- > 0)
		return rows;

	if (reader->format != NULL)
		gather_short_lines(reader, field, rows, column, &fields);
	else if (!quoted && !trim_cr)
		gather_short_variant(reader, field, rows, &fields, false, false);
	else
		gather_short_variant(reader, field, rows, &fields, quoted, trim_cr);

	Selection rest = value_parse_short_column(parser, &fields, column, rows, space);

	reader->short_pauses[index] = rest.count > rows.count * 3 / 4 ? SHORT_PAUSE : 0;
	return rest;
}

Selection
fields_present(const Reader *reader, int index, Selection rows, Column *column, uint16 *space)
{
	int field = reader->layout.field_of[index];

	if (field < 0 || (reader->format == NULL && field >= reader->rows.width))
	{
		column_set_null(column);
		return selection_first(0);
	}
	if (!reader->rows.is_ragged)
		return rows;
	foreach_row(row, rows)
		column->has_nulls |= column->nulls[row] = field >= reader->row_widths[row];
	return selection_not_null(rows, column, space);
}

static void
unescape_column(const Reader *reader, int field, Selection rows, Column *column, Arena *arena)
{
	const Syntax syntax = reader->dialect->syntax;
	const Stops stops = escaping_bytes(&syntax);
	RowList listed = {0};
	int count = 0;

	foreach_row(row, rows)
	{
		listed[count] = row;
		count += reader->tokens.row_has_escapes[row] & !column->nulls[row];
	}
	foreach_row(row, ((Selection){listed, count}))
	{
		int32 *size = &column->sizes[row];

		column->values[row].text =
			unquote(&syntax, stops, fields_raw(reader, (int) row, field, size), size, arena);
	}
}

static void
trim(Column *column, int row)
{
	while (column->sizes[row] > 0 && column->values[row].text[column->sizes[row] - 1] == ' ')
		column->sizes[row]--;
	for (; column->sizes[row] > 0 && *column->values[row].text == ' '; column->sizes[row]--)
		column->values[row].text++;
}

static void
find_null(Nulls nulls, Column *column, int row)
{
	column->nulls[row] = (nulls.if_empty && column->sizes[row] == 0) ||
						 (column->sizes[row] == nulls.length &&
						  memcmp(column->values[row].text, nulls.marker, nulls.length) == 0);
	column->has_nulls |= column->nulls[row];
}

/* Spaces inside quotes are data. */
static void
trim_column(const Reader *reader, int field, Nulls nulls, Selection rows, Column *column)
{
	foreach_row(row, rows)
	{
		int length;
		const char *raw = fields_raw(reader, (int) row, field, &length);

		if (column->nulls[row] || length == 0 || (*raw != ' ' && raw[length - 1] != ' '))
			continue;
		trim(column, (int) row);
		find_null(nulls, column, (int) row);
	}
}

/* The format has seen to the table's marker. */
static bool
cut_lines(Reader *reader, int index, Selection rows, Column *column, Arena *arena)
{
	const Spelling *spelling = reader->parsers[index]->spelling;
	bool trims = spelling->trim && reader->dialect->format != FORMAT_JSON;
	bool has_new_bytes = reader->format->cut(reader->format_state, reader->layout.field_of[index],
											 rows, column, arena);
	Nulls nulls = nulls_of(reader, index);

	if (spelling->own_null == NULL && !(trims && reader->dialect->has_null_option))
		nulls.length = -1;
	if (trims || nulls.if_empty || nulls.length >= 0)
		foreach_row(row, rows)
		{
			if (column->nulls[row])
				continue;
			if (trims)
				trim(column, (int) row);
			find_null(nulls, column, (int) row);
		}
	return has_new_bytes;
}

bool
fields_cut(Reader *reader, int index, Selection rows, Column *column, Arena *arena)
{
	const ValueParser *parser = reader->parsers[index];
	int field = reader->layout.field_of[index];

	if (reader->format != NULL)
		return cut_lines(reader, index, rows, column, arena);
	cut_column(reader, field, nulls_of(reader, index), rows, column);

	/* In nested text, escapes protect its separators too. */
	if (reader->tokens.has_escapes && !(parser->nested != NULL && parser->spelling->escape != '\0'))
		unescape_column(reader, field, rows, column, arena);
	if (parser->spelling->trim)
		trim_column(reader, field, nulls_of(reader, index), rows, column);
	return false;
}
