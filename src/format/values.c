/*
 * values.c
 *		Turns the texts of one column of a batch into values: convert, parse fast, parse the rest.
 *
 * A bad value is an error that names its place or, if the table's options say so, a NULL that is
 * counted.
 */
#include "format/reader_state.h"

#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "value/attempt.h"
#include "value/hive_rules.h"

/* One column on its way. */
typedef struct Decoding
{
	Reader *reader;
	int index;
	ValueParser *parser;
	Column *column;
	Arena *arena;
	Caution caution;
	bool is_check; /* only to find the rows to skip */
	int row;	   /* the one that a step is to work on */
} Decoding;

typedef struct RowSet
{
	RowList rows;
	int count;
} RowSet;

#define selection_of(set) ((Selection){(set).rows, (set).count})

static void
note_bad(Decoding *decoding, const char *problem, Selection rows)
{
	foreach_row(row, rows)
		decoding->column->nulls[row] = true;
	decoding->column->has_nulls |= rows.count > 0;
	flaw_note_values(decoding->reader,
					 decoding->is_check ? REMEDY_ROW_SKIPPED : REMEDY_VALUE_NULLED, problem,
					 decoding->index, rows);
}

/* A cut value leaves its row in, and is counted when it is read. */
static void
note_cut(Decoding *decoding, const char *problem, Selection rows)
{
	if (!decoding->is_check)
		flaw_note_values(decoding->reader, REMEDY_VALUE_CUT, problem, decoding->index, rows);
	else if (rows.count > 0)
		decoding->reader->checked->is_kept[decoding->index] = false;
}

/* One check of the whole batch usually spares the check of each field. */
static bool
text_is_ready(Reader *reader)
{
	Rows *rows = &reader->rows;

	if (rows->text == TEXT_UNCHECKED)
		rows->text = !reader->tokens.has_unusual_bytes ||
							 (reader->dialect->encoding == PG_UTF8 && !reader->charset.converts &&
							  reader->simd->valid_utf8(rows->data, reader->tokens.consumed))
						 ? TEXT_READY
						 : TEXT_MIXED;
	return rows->text == TEXT_READY;
}

/* Returns false if it gave up. */
static bool
convert(Decoding *decoding, Selection rows)
{
	Reader *reader = decoding->reader;
	Column *column = decoding->column;
	RowSet bad;
	RowSet mended;

	bad.count = mended.count = 0;
	foreach_row(row, rows)
	{
		const char **text = &column->values[row].text;

		if (charset_convert(&reader->charset, text, &column->sizes[row], decoding->arena))
			continue;
		if (decoding->caution != CAUTION_NONE)
			return false;
		if (!reader_tolerates(reader))
			report_bad_encoding(reader, (int) row, reader->layout.field_of[decoding->index],
								reader->schema->columns[decoding->index].name);
		if (reader->dialect->hive_rules &&
			charset_mend(&reader->charset, text, &column->sizes[row], decoding->arena))
			mended.rows[mended.count++] = row;
		else
			bad.rows[bad.count++] = row;
	}
	note_bad(decoding, "invalid encoding", selection_of(bad));
	note_cut(decoding, "invalid encoding", selection_of(mended));
	return true;
}

static bool
format_parses(const Decoding *decoding)
{
	const Reader *reader = decoding->reader;

	return reader->format != NULL && reader->format->parse != NULL &&
		   reader->format->has_parse(reader->format_state,
									 reader->layout.field_of[decoding->index]);
}

static void
parse_row(void *argument)
{
	Decoding *decoding = argument;
	const Reader *reader = decoding->reader;
	ValueParser *parser = decoding->parser;
	const char *text = decoding->column->values[decoding->row].text;
	int length = decoding->column->sizes[decoding->row];
	Datum value =
		format_parses(decoding)
			? reader->format->parse(reader->format_state, reader->layout.field_of[decoding->index],
									parser, text, length)
			: value_parse_general(parser, text, length);

	column_store(&parser->type, decoding->column, decoding->row, value, false, decoding->arena);
}

static void
check_row(void *argument)
{
	Decoding *decoding = argument;

	value_check_domain(decoding->parser,
					   column_datum(&decoding->parser->type, decoding->column, decoding->row),
					   decoding->column->nulls[decoding->row]);
}

typedef void (*RowStep)(void *decoding);

/* Runs a step that calls PostgreSQL on each row, and gives any error its place. */
static void
step_rows(Decoding *decoding, RowStep step, Selection rows)
{
	if (rows.count == 0)
		return;

	Reader *reader = decoding->reader;
	MemoryContext caller = MemoryContextSwitchTo(reader->scratch);
	volatile int current = 0;

	PG_TRY();
	{
		for (; current < rows.count; current++)
		{
			CHECK_FOR_INTERRUPTS();
			decoding->row = rows.rows[current];
			step(decoding);
			MemoryContextReset(reader->scratch);
		}
	}
	PG_CATCH();
	{
		report_bad_value(reader, rows.rows[current], decoding->index);
	}
	PG_END_TRY();
	MemoryContextSwitchTo(caller);
}

static bool
attempt_row(Decoding *decoding, RowStep step, int row)
{
	MemoryContext caller = MemoryContextSwitchTo(decoding->reader->scratch);

	CHECK_FOR_INTERRUPTS();
	decoding->row = row;

	bool is_good = value_attempt(&decoding->parser->type, step, decoding);

	MemoryContextSwitchTo(caller);
	MemoryContextReset(decoding->reader->scratch);
	return is_good;
}

/* Returns false if it gave up. */
static bool
step_cautiously(Decoding *decoding, RowStep step, Selection rows)
{
	if (decoding->caution == CAUTION_NONE)
		step_rows(decoding, step, rows);
	else
		foreach_row(row, rows)
			if (decoding->caution == CAUTION_SHUNS || !attempt_row(decoding, step, (int) row))
				return false;
	return true;
}

/* Returns the rows that still need the general path. */
static Selection
apply_hive_rules(Decoding *decoding, Selection rows, uint16 *space, uint8 *verdicts)
{
	Column *column = decoding->column;
	int count = 0;

	foreach_row(row, rows)
	{
		verdicts[row] =
			hive_respell(decoding->parser, &column->values[row].text, &column->sizes[row]);
		space[count] = row;
		count += verdicts[row] != VERDICT_BAD;
	}
	return value_parse_column(decoding->parser, column, (Selection){space, count}, space,
							  decoding->arena);
}

static void
parse_tolerantly(Decoding *decoding, Selection rows)
{
	ValueParser *parser = decoding->parser;
	const Column *column = decoding->column;
	Nested *nested = format_parses(decoding) ? NULL : parser->nested;
	uint8 verdicts[BATCH_ROWS] = {VERDICT_GOOD};
	RowList space;
	Selection rest =
		parser->spelling->hive_rules ? apply_hive_rules(decoding, rows, space, verdicts) : rows;
	RowSet bad;
	RowSet cut;

	foreach_row(row, rest)
		if (!value_may_be_good(parser, column->values[row].text, column->sizes[row]) ||
			!attempt_row(decoding, parse_row, (int) row))
			verdicts[row] = VERDICT_BAD;
		else if (nested != NULL && nested_dropped(nested))
			verdicts[row] = VERDICT_CUT;

	bad.count = cut.count = 0;
	foreach_row(row, rows)
	{
		bad.rows[bad.count] = cut.rows[cut.count] = row;
		bad.count += verdicts[row] == VERDICT_BAD;
		cut.count += verdicts[row] == VERDICT_CUT;
	}
	note_bad(decoding, "invalid value", selection_of(bad));
	note_cut(decoding, "value cut to fit", selection_of(cut));
}

/* Returns false if it gave up. */
static bool
decode(Decoding *decoding, Selection rows)
{
	Reader *reader = decoding->reader;
	ValueParser *parser = decoding->parser;
	Column *column = decoding->column;
	bool is_text = parser->type.kind == VALUE_TEXT;
	RowList present_space;
	RowList rejected_space;

	rows = fields_present(reader, decoding->index, rows, column, present_space);
	if (rows.count > 0)
		rows = fields_take_short(reader, decoding->index, rows, column, present_space);
	if (rows.count == 0)
		return true;

	column->is_ascii = !reader->tokens.has_unusual_bytes;

	bool has_new_bytes = fields_cut(reader, decoding->index, rows, column, decoding->arena);

	/* Other types' fast parsers take only ASCII, which is the same in every encoding. */
	rows = selection_not_null(rows, column, present_space);
	column->is_ascii &= !has_new_bytes;
	if (!is_text)
		rows = value_parse_column(parser, column, rows, rejected_space, decoding->arena);
	if (rows.count > 0 && !(parser->nested != NULL && nested_reads_bytes(parser->nested)) &&
		(has_new_bytes || !text_is_ready(reader)))
	{
		if (!convert(decoding, rows))
			return false;
		rows = selection_not_null(rows, column, present_space);
	}
	if (is_text)
		rows = value_parse_column(parser, column, rows, rejected_space, decoding->arena);
	else if (format_parses(decoding))
		rows = reader->format->parse_fast(reader->format_state,
										  reader->layout.field_of[decoding->index], column, rows,
										  rejected_space, decoding->arena);
	else if (parser->nested != NULL)
		rows = nested_parse_fast(parser->nested, column, rows, rejected_space, decoding->arena);

	if (rows.count == 0)
		return true;
	if (!reader_tolerates(reader))
		return step_cautiously(decoding, parse_row, rows);
	parse_tolerantly(decoding, rows);
	return true;
}

/* Where a domain refuses NULL too, a row that stays is an error in every mode. */
static bool
check_domain(Decoding *decoding, Selection rows)
{
	RowSet bad = {.count = 0};

	if (reader_tolerates(decoding->reader))
	{
		foreach_row(row, rows)
			if (!attempt_row(decoding, check_row, (int) row))
				bad.rows[bad.count++] = row;
		rows = selection_of(bad);
		note_bad(decoding, "refused by the domain", rows);
	}
	return decoding->is_check || step_cautiously(decoding, check_row, rows);
}

static ValueParser *
parser_of(Reader *reader, int index)
{
	if (reader->parsers[index] == NULL)
	{
		const SchemaColumn *column = &reader->schema->columns[index];
		MemoryContext caller = MemoryContextSwitchTo(reader->memory);

		reader->parsers[index] = palloc(sizeof(ValueParser));
		value_parser_spelled(reader->parsers[index], column->type, column->typmod,
							 &column->spelling);
		MemoryContextSwitchTo(caller);
	}
	return reader->parsers[index];
}

static bool
read_column(Decoding decoding, Selection rows)
{
	decoding.parser = parser_of(decoding.reader, decoding.index);
	column_clear(decoding.column);
	if (decode(&decoding, rows) &&
		(!OidIsValid(decoding.parser->domain) || check_domain(&decoding, rows)))
		return true;
	column_set_null(decoding.column);
	return false;
}

/* Takes the values from the check if it kept them, and else has the next check keep them. */
static bool
take_checked(Reader *reader, int index, Selection rows, Column *column)
{
	Checked *checked = reader->checked;
	const Column *from = checked->columns[index];

	/* A text costs little, and may lie in memory that dropping rows has used again. */
	if (from == NULL && parser_of(reader, index)->type.kind != VALUE_TEXT)
	{
		MemoryContext caller = MemoryContextSwitchTo(reader->memory);

		checked->columns[index] = column_create();
		MemoryContextSwitchTo(caller);
	}
	if (from == NULL || !checked->is_kept[index])
		return false;
	column_clear(column);
	column->has_nulls = from->has_nulls;
	foreach_row(row, rows)
	{
		size_t place = checked->places[row];

		column->nulls[row] = from->nulls[place];
		column->sizes[row] = from->sizes[place];
		column->values[row] = from->values[place];
	}
	return true;
}

bool
reader_column(Reader *reader, int index, Selection rows, Caution caution, Column *column,
			  Arena *arena)
{
	if (reader->checked != NULL && take_checked(reader, index, rows, column))
		return true;
	return read_column((Decoding){.reader = reader,
								  .index = index,
								  .column = column,
								  .arena = arena,
								  .caution = reader_tolerates(reader) ? CAUTION_NONE : caution},
					   rows);
}

static Checked *
create_checked(const Reader *reader)
{
	MemoryContext caller = MemoryContextSwitchTo(reader->memory);
	Checked *checked = palloc(sizeof(Checked));

	checked->columns = palloc0(reader->schema->count * sizeof(Column *));
	checked->is_kept = palloc0(reader->schema->count * sizeof(bool));
	checked->spare = column_create();
	arena_init(&checked->arena);
	arena_init(&checked->spare_arena);
	MemoryContextSwitchTo(caller);
	return checked;
}

/* Is no field of the batch bad for it?  In a line format, an escape may spell any byte. */
static bool
takes_any_field(Reader *reader, const ValueParser *parser)
{
	return parser->type.kind == VALUE_TEXT && parser->type.typmod < 0 &&
		   !OidIsValid(parser->domain) && reader->format == NULL && text_is_ready(reader);
}

Selection
values_check(Reader *reader, int count)
{
	Checked *checked = reader->checked = reader->checked ? reader->checked : create_checked(reader);
	int good = 0;

	arena_reset(&checked->arena);
	for (int index = 0; index < reader->schema->count; index++)
	{
		bool keeps = checked->is_kept[index] = checked->columns[index] != NULL;

		if (takes_any_field(reader, parser_of(reader, index)))
			continue;
		read_column((Decoding){.reader = reader,
							   .index = index,
							   .column = keeps ? checked->columns[index] : checked->spare,
							   .arena = keeps ? &checked->arena : &checked->spare_arena,
							   .is_check = true},
					selection_first(count));
		arena_reset(&checked->spare_arena);
	}
	for (int row = 0; row < count; row++)
	{
		checked->places[good] = row;
		good += !reader->row_is_flawed[row];
	}
	return (Selection){checked->places, good};
}
