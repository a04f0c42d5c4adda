/*
 * opencsv.c
 *		The format "opencsv".  Splitting only finds the ends of the fields; a value is rewritten if
 *		its column is read and its line is not plain.
 */
#include "format/line_formats.h"

#include "mb/pg_wchar.h"

#include "format/opencsv_scan.h"
#include "value/lanes.h"

/* Batches that are not tokenized whole, after one of which little was regular. */
#define PAUSE 16

typedef struct Opencsv
{
	OpencsvDialect dialect;
	const SimdLayer *simd;
	NullMarker marker;
	bool hive_rules;

	/* A line's entries in "ends" are one as if a delimiter came before it, and one for each field. */
	const LineBatch *lines;
	StringInfoData ends;
	uint32 first_end[BATCH_ROWS];
	int widths[BATCH_ROWS];
	bool is_plain[BATCH_ROWS];

	int regular; /* so many of the first lines lie as the tokenizer left them */
	Tokens tokens;
	int pause;
} Opencsv;

static const LineProblem unclosed = {ERRCODE_BAD_COPY_FILE_FORMAT, "unclosed quote",
									 "If quoted fields hold line breaks, or backslashes that are "
									 "not escapes, set \"format\" to 'csv'."};

static const LineProblem too_wide = {
	ERRCODE_PROGRAM_LIMIT_EXCEEDED, "row with more than " CppAsString2(TOKENS_MAX_FIELDS) " fields",
	"Check the option \"delimiter\"."};

static void *
create(const Dialect *dialect, const Schema *schema, const SimdLayer *simd)
{
	Opencsv *state = palloc0(sizeof(Opencsv));

	state->dialect = (OpencsvDialect){dialect->syntax, dialect->encoding == PG_UTF8};
	state->simd = simd;
	state->marker = null_marker(dialect, dialect->null_marker);
	state->hive_rules = dialect->hive_rules;
	initStringInfo(&state->ends);
	return state;
}

static ALWAYS_INLINE OpencsvLine
line_at(const LineBatch *lines, size_t row)
{
	return (OpencsvLine){lines->data, lines->starts[row], lines->ends[row]};
}

/*
 * Regular CSV has the same fields by either rule, and the tokenizer finds them faster.  Returns how many
 * of the first lines are such, and all of one width; and the entries that they use.
 */
static int
split_regular(Opencsv *state, const LineBatch *lines, size_t *used)
{
	const Syntax *syntax = &state->dialect.syntax;
	Tokens *tokens = &state->tokens;
	uint32 length = lines->ends[lines->count - 1] + 1;
	int width = 1;
	int row = 0;

	if (lines->count == 1 || lines->starts[0] != 0 || syntax->delimiter_length > 1 ||
		state->pause-- > 0)
		return 0;
	scratch_space(&state->ends, Min(length + 128, TOKENS_CAPACITY) * sizeof(uint32));
	tokens->ends = (uint32 *) state->ends.data;
	state->simd->tokenize(syntax, lines->data, length, 0, tokens);
	while (width < tokens->count && tokens->ends[width] < lines->ends[0])
		width++;
	for (int most =
			 Min(Min(tokens->rows, tokens->regular_rows), Min(lines->count, tokens->count / width));
		 row < most; row++)
	{
		const uint32 *ends = tokens->ends + row * width;

		/* The tokenizer's end of a CRLF is its LF. */
		if (ends[0] + 1 != lines->starts[row] || ends[width] - lines->ends[row] > 1 ||
			!is_line_end(lines->data[ends[width]]) ||
			(width > 1 && ends[width - 1] >= lines->ends[row]) ||
			lines->starts[row] == lines->ends[row])
			break;
		state->widths[row] = width;
		state->is_plain[row] = !tokens->has_escapes || !tokens->row_has_escapes[row];
		state->first_end[row] = row * width;
	}
	state->pause = row < lines->count / 2 ? PAUSE : 0;
	*used = row * width + 1;
	return row;
}

static void
split(void *argument, const LineBatch *lines, int *widths, const LineProblem **problems)
{
	Opencsv *state = argument;
	size_t used = 0;
	int regular = split_regular(state, lines, &used);

	state->lines = lines;
	state->regular = regular;
	memcpy(widths, state->widths, regular * sizeof(int));
	for (int row = regular; row < lines->count; row++)
	{
		OpencsvLine line = line_at(lines, row);
		size_t size = (used + 1 + opencsv_room(line)) * sizeof(uint32);

		if (UNLIKELY(size >= (size_t) state->ends.maxlen))
			scratch_space(&state->ends, size);

		uint32 *ends = (uint32 *) state->ends.data + used;
		OpencsvShape shape =
			opencsv_split(&state->dialect, state->simd, line, ends + 1, &widths[row]);

		/* Hive keeps the fields before an open quote, and finds none in a blank line. */
		problems[row] = shape == OPENCSV_TOO_WIDE ? &too_wide
						: shape == OPENCSV_UNCLOSED && (!state->hive_rules || widths[row] == 0)
							? &unclosed
							: NULL;
		if (problems[row] != NULL)
			widths[row] = 0;
		state->widths[row] = state->hive_rules && line.start == line.end ? 0 : widths[row];
		state->is_plain[row] = shape == OPENCSV_PLAIN;
		state->first_end[row] = used;
		ends[0] = line.start - state->dialect.syntax.delimiter_length;
		used += 1 + widths[row];
	}
}

/* Takes the field as if every line were plain, and returns the rows that are not. */
static ALWAYS_INLINE Selection
cut_as_plain(const Opencsv *state, int field, Selection rows, Column *column, uint16 *space,
			 bool is_regular)
{
	const char *const data = state->lines->data;
	const uint32 *const all_ends = (const uint32 *) state->ends.data + field;
	const uint32 *const line_ends = state->lines->ends;
	const size_t width = state->widths[0];
	const int quote = state->dialect.syntax.quote;
	const uint32 gap = state->dialect.syntax.delimiter_length;
	const NullMarker marker = state->marker;
	bool has_nulls = false;
	int count = 0;

	foreach_row(row, rows)
	{
		if (!is_regular && UNLIKELY(field >= state->widths[row]))
		{
			has_nulls = put_text(column, row, data, 0, true);
			continue;
		}

		const uint32 *ends = all_ends + (is_regular ? row * width : state->first_end[row]);
		uint32 start = ends[0] + gap;
		int length = (int) (Min(ends[1], line_ends[row]) - start);
		int quoted = (uint8) data[start] == quote;

		/* The marker is compared with the field as it stands, so quoting it makes it data. */
		has_nulls |= put_text(column, row, data + start + quoted, length - 2 * quoted,
							  !is_regular && is_null_marker(marker, data + start, length));
		space[count] = row;
		count += !state->is_plain[row];
	}
	column->has_nulls |= has_nulls;
	return (Selection){space, count};
}

static bool
cut(void *argument, int field, Selection rows, Column *column, Arena *arena)
{
	const Opencsv *state = argument;
	const int quote = state->dialect.syntax.quote;
	RowList space = {0};

	if (state->regular == state->lines->count && field < state->widths[0] &&
		state->marker.length < 0)
		rows = cut_as_plain(state, field, rows, column, space, true);
	else
		rows = cut_as_plain(state, field, rows, column, space, false);
	foreach_row(row, rows)
	{
		const uint32 *ends = (const uint32 *) state->ends.data + state->first_end[row] + field;
		uint32 start = ends[0] + state->dialect.syntax.delimiter_length;
		size_t size = column->sizes[row];

		/* In a regular line, only a field with doubled quotes is not plain. */
		if ((int) row < state->regular &&
			lanes_span(lanes_stops(quote, quote, 0), column->values[row].text, size) == size)
			continue;

		char *value = arena_allocate(arena, ends[1] - start);

		column->values[row].text = value;
		column->sizes[row] =
			(int) opencsv_value(&state->dialect, line_at(state->lines, row), start, value);
	}
	return false;
}

const LineFormat opencsv_format = {.create = create, .split = split, .cut = cut};
