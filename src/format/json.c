/*
 * json.c
 *		The format "json": an object a line, whose keys name the columns.
 */
#include "format/line_formats.h"

#include "mb/pg_wchar.h"

#include "format/json_lines.h"
#include "format/json_value.h"
#include "format/line_recode.h"

typedef struct Json
{
	const Schema *schema;
	const SimdLayer *simd;
	MemoryContext memory;
	LineRecoder *recoder;
	NullMarker marker;
	JsonLines *scanner;
	JsonTarget **targets; /* of each column, once it is read */
	StringInfoData maps;
	JsonText text;
} Json;

#define JSON_PROBLEM(message, hint) \
	{ \
		ERRCODE_INVALID_TEXT_REPRESENTATION, message, hint \
	}
#define ONE_A_LINE \
	"Each line must be one whole object. If the file is one JSON document, pretty-printed or " \
	"not, " \
	"rewrite it with jq -c '.[]' for an array, or jq -c . for objects."

static const LineProblem json_problems[] = {
	[JSON_FAULT_SYNTAX] =
		JSON_PROBLEM("invalid JSON", "Check its commas, colons, quotes, brackets and numbers."),
	[JSON_FAULT_UNFINISHED] = JSON_PROBLEM("unfinished JSON object", ONE_A_LINE),
	[JSON_FAULT_CONTROL] = JSON_PROBLEM("control character in a JSON string",
										"Such characters must be escaped, as in \\t or \\u0001."),
	[JSON_FAULT_ESCAPE] = JSON_PROBLEM("invalid escape in a JSON string",
									   "A backslash that stands for itself must be doubled."),
	[JSON_FAULT_DEPTH] = {ERRCODE_PROGRAM_LIMIT_EXCEEDED,
						  "JSON nested more than " CppAsString2(JSON_MAX_DEPTH) " deep",
						  "To see the line, read the file as one column in the format 'text'."},
	[JSON_FAULT_ARRAY] = JSON_PROBLEM("JSON array instead of an object", ONE_A_LINE),
	[JSON_FAULT_NOT_OBJECT] = JSON_PROBLEM("no JSON object", ONE_A_LINE),
	[JSON_FAULT_TRAILING] = JSON_PROBLEM("text after the JSON object", ONE_A_LINE),
};

static void *
create(const Dialect *dialect, const Schema *schema, const SimdLayer *simd)
{
	Json *state = palloc(sizeof(Json));
	const char **names = palloc(schema->count * sizeof(char *));

	for (int i = 0; i < schema->count; i++)
		names[i] = json_value_key(schema->columns[i].name);
	*state = (Json){.schema = schema,
					.simd = simd,
					.memory = CurrentMemoryContext,
					.recoder = line_recoder_create(dialect),
					.marker = null_marker(dialect, line_recode_text(dialect, dialect->null_marker)),
					.scanner = json_lines_create(names, schema->count, palloc),
					.targets = palloc0(schema->count * sizeof(JsonTarget *))};
	initStringInfo(&state->maps);
	return state;
}

static void
split(void *argument, const LineBatch *lines, int *widths, const LineProblem **problems)
{
	Json *state = argument;
	uint8 faults[BATCH_ROWS];

	lines = line_recode(state->recoder, lines, problems);

	size_t length = lines->ends[lines->count - 1];
	char *maps = scratch_space(&state->maps, json_maps_size(length));

	state->text = json_text(lines->data, length, maps, state->simd);
	json_lines_scan(state->scanner, state->text, lines->starts, lines->ends, lines->count, faults);
	for (int row = 0; row < lines->count; row++)
	{
		widths[row] = faults[row] == JSON_FAULT_NONE ? state->schema->count : 0;
		if (UNLIKELY(faults[row] != JSON_FAULT_NONE) && problems[row] == NULL)
			problems[row] = &json_problems[faults[row]];
	}
}

static JsonTarget *
target_of(Json *state, int field)
{
	if (state->targets[field] == NULL)
	{
		const SchemaColumn *column = &state->schema->columns[field];
		MemoryContext caller = MemoryContextSwitchTo(state->memory);

		state->targets[field] =
			json_target_create(column->type, column->typmod, &column->spelling, state->simd);
		MemoryContextSwitchTo(caller);
	}
	return state->targets[field];
}

static bool
has_parse(void *state, int field)
{
	return !json_target_is_scalar(target_of(state, field));
}

/* Returns whether any string has escapes; this leaves them in. */
static ALWAYS_INLINE bool
cut_values(const char *data, const JsonSpan *spans, Selection rows, Column *column, bool unquotes,
		   int null_below)
{
	uint32 starts = 0;
	bool has_nulls = false;

	foreach_row(row, rows)
	{
		JsonSpan span = spans[row];
		const char *text = data + json_start(span);
		int quoted = unquotes && *text == '"';
		int length = (int) (span.end - json_start(span)) - 2 * quoted;

		starts |= span.start;
		has_nulls |= put_text(column, row, text + quoted, length,
							  (span.end == 0) | (*text == 'n') | (length < null_below));
	}
	column->has_nulls |= has_nulls;
	return starts & JSON_ESCAPED;
}

/* Returns whether the texts must be checked or converted. */
static bool
unescape_column(const JsonSpan *spans, Selection rows, Column *column, Arena *arena)
{
	bool is_invalid = false;
	RowList listed = {0};
	int count = 0;

	foreach_row(row, rows)
	{
		listed[count] = row;
		count += spans[row].start >= JSON_ESCAPED;
	}
	foreach_row(row, ((Selection){listed, count}))
	{
		char *plain = arena_allocate(arena, column->sizes[row]);

		column->sizes[row] =
			(int) json_unescape(column->values[row].text, column->sizes[row], plain, &is_invalid);
		column->values[row].text = plain;
	}
	column->is_ascii = false;
	return is_invalid || GetDatabaseEncoding() != PG_UTF8;
}

/* Only a string can be the marker.  "quotes" is 1 if the column's texts still have theirs. */
static void
find_markers(const Json *state, const JsonSpan *spans, Selection rows, Column *column, int quotes)
{
	foreach_row(row, rows)
		if (!column->nulls[row] && state->text.data[json_start(spans[row])] == '"' &&
			is_null_marker(state->marker, column->values[row].text + quotes,
						   column->sizes[row] - 2 * quotes))
			column->has_nulls = column->nulls[row] = true;
}

/* A column that has a parser of its own gets its values as they are written. */
static bool
cut(void *argument, int field, Selection rows, Column *column, Arena *arena)
{
	Json *state = argument;
	const JsonSpan *spans = json_lines_column(state->scanner, field);
	const JsonTarget *target = target_of(state, field);
	bool is_scalar = json_target_is_scalar(target);
	bool has_escapes = false;

	if (is_scalar)
		has_escapes = cut_values(state->text.data, spans, rows, column, true,
								 json_target_empty_is_null(target));
	else
		cut_values(state->text.data, spans, rows, column, false, 0);

	bool has_new_bytes = has_escapes && unescape_column(spans, rows, column, arena);

	if (state->marker.length >= 0)
		find_markers(state, spans, rows, column, !is_scalar);
	return has_new_bytes;
}

static Datum
parse(void *state, int field, ValueParser *parser, const char *text, int length)
{
	return json_value_parse(target_of(state, field), text, length);
}

/* A value that was converted or mended no longer lies in its line. */
static Selection
parse_fast(void *argument, int field, Column *column, Selection rows, uint16 *space, Arena *arena)
{
	Json *state = argument;
	const JsonSpan *spans = json_lines_column(state->scanner, field);
	bool is_in_place = GetDatabaseEncoding() == PG_UTF8;

	foreach_row(row, rows)
		is_in_place &= column->values[row].text == state->text.data + json_start(spans[row]);
	if (!is_in_place)
		return rows;
	return json_value_parse_fast(target_of(state, field), &state->text, column, rows, space, arena);
}

const LineFormat json_format = {.create = create,
								.split = split,
								.cut = cut,
								.parse = parse,
								.parse_fast = parse_fast,
								.has_parse = has_parse};
