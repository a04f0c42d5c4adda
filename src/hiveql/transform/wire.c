/*
 * wire.c
 *		A script's lines, through the writer and the reader of tables.
 *
 * hive.transform.escape.input is not the option "escape": Hive applies it to whole lines, after the
 * NULL markers are in them, and writes a tab as \t.
 */
#include "hiveql/transform/wire.h"

#include "catalog/pg_foreign_table.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "format/lines.h"
#include "format/reader.h"
#include "format/writer.h"
#include "settings.h"
#include "table/options.h"

/* As much as stays in the cache between the pipe and the reader or writer. */
#define CHUNK ((size_t) 256 * 1024)

#define ESCAPED "\t\n\r\\"
#define ESCAPES "tnr\\"

typedef struct Side
{
	Dialect dialect;
	Schema schema;
	bool escapes;
	bool *is_text;
	bool *is_array;
	Column **columns;
	char *buffer; /* padded */
	size_t capacity;
} Side;

struct Encoder
{
	Side side;
	Writer *writer;
	const Column **values;
	Arena arena;
	Selection waiting; /* not yet in the buffer */
	WriterBuffer space;
	WriterBuffer *spaces[BATCH_ROWS];
	const char *unsent;
};

struct Decoder
{
	Side side;
	Reader *reader;
	Tally tally;
	FlawWatch watch;
	int file;
	int64 position; /* of the buffer in the output */
	size_t whole;	/* the bytes of whole lines, which the reader has */
	size_t filled;
	bool *is_decoded;
};

static SchemaColumn
describe_column(Form_pg_attribute attribute, int index, const ScriptSide *given,
				const Spelling *spelling)
{
	char *declared = index < list_length(given->types) ? list_nth(given->types, index) : NULL;
	List *options =
		declared ? list_make1(makeDefElem("hive_type", (Node *) makeString(declared), -1)) : NIL;

	if (get_typtype(attribute->atttypid) == TYPTYPE_PSEUDO)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("a script cannot have a column of type %s",
					   format_type_be(attribute->atttypid)));
	return (SchemaColumn){psprintf("%d", index + 1), attribute->atttypid, attribute->atttypmod,
						  options_column_spelling(options, spelling)};
}

static void
init_side(Side *side, const ScriptSide *given, TupleDesc descriptor, int first, int count)
{
	options_check_names(given->options, ForeignTableRelationId);

	TableOptions options = options_of_table(given->options);

	if (!options.dialect.hive_rules || options.dialect.format == FORMAT_CSV ||
		options.dialect.header || options.dialect.skip_footer > 0)
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("the row format of a script must be one of Hive's, with a row in each line"));
	side->dialect = options.dialect;
	side->schema = (Schema){palloc(count * sizeof(SchemaColumn)), count, NIL};
	side->is_text = palloc(count * sizeof(bool));
	side->is_array = palloc(count * sizeof(bool));
	side->columns = palloc0(count * sizeof(Column *));
	for (int i = 0; i < count; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, first + i);

		side->schema.columns[i] = describe_column(attribute, i, given, &options.spelling);
		side->is_text[i] = value_type(attribute->atttypid, -1).kind == VALUE_TEXT;
		side->is_array[i] = type_is_array(attribute->atttypid);
		side->columns[i] = column_create();
	}
	side->capacity = CHUNK;
	side->buffer = palloc0(side->capacity + PADDING);
}

static void
enlarge(Side *side, size_t capacity)
{
	side->buffer = repalloc(side->buffer, capacity + PADDING);
	side->capacity = capacity;
}

static char *
put_escaped(char *out, const char *text, int size)
{
	for (int i = 0; i < size; i++)
	{
		const char *special = text[i] != '\0' ? strchr(ESCAPED, text[i]) : NULL;

		if (special != NULL)
			*out++ = '\\';
		*out++ = (char) (special ? ESCAPES[special - ESCAPED] : text[i]);
	}
	return out;
}

Encoder *
wire_encoder(const Script *script, TupleDesc descriptor, int count)
{
	Encoder *encoder = palloc0(sizeof(Encoder));
	Side *side = &encoder->side;

	init_side(side, &script->input, descriptor, 0, count);
	side->escapes = script->escapes;
	if (side->escapes)
	{
		char *marker = palloc0(2 * (size_t) side->dialect.null_length + PADDING);

		put_escaped(marker, side->dialect.null_marker, side->dialect.null_length);
		side->dialect.null_marker = marker;
		side->dialect.null_length = (int) strlen(marker);
	}
	encoder->writer = writer_create(&side->dialect, &side->schema);
	encoder->values = palloc(count * sizeof(Column *));
	arena_init(&encoder->arena);
	for (int row = 0; row < BATCH_ROWS; row++)
		encoder->spaces[row] = &encoder->space;
	return encoder;
}

static const Column *
escape_column(const Column *from, Selection rows, Column *column, Arena *arena)
{
	RowList space;
	Selection present = selection_not_null(rows, from, space);

	column_clear(column);
	column_copy(column, from, rows);
	foreach_row(row, present)
	{
		char *text = arena_allocate(arena, 2 * (size_t) from->sizes[row]);

		column->sizes[row] =
			(int32) (put_escaped(text, from->values[row].text, from->sizes[row]) - text);
		column->values[row].text = text;
	}
	return column;
}

/* The writer's hints are about a table's options. */
static NO_RETURN void
report_unwritable(MemoryContext memory)
{
	MemoryContextSwitchTo(memory);

	ErrorData *cause = CopyErrorData();

	if (cause->sqlerrcode != ERRCODE_DATA_EXCEPTION)
		PG_RE_THROW();
	FlushErrorState();
	ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
			errmsg("%s of a script's input", cause->message),
			errdetail("The script could not tell it from the row's own structure."),
			errhint("Replace such characters in the query. In HiveQL, you can also SET "
					"hive.transform.escape.input=true, or give a ROW FORMAT."));
}

void
wire_encode(Encoder *encoder, Batch *batch)
{
	const Side *side = &encoder->side;
	Selection rows = batch->live;
	MemoryContext caller = CurrentMemoryContext;

	arena_reset(&encoder->arena);
	for (int i = 0; i < side->schema.count; i++)
	{
		encoder->values[i] = batch->column(batch, (AttrNumber) (i + 1));
		if (side->escapes && side->is_text[i])
			encoder->values[i] =
				escape_column(encoder->values[i], rows, side->columns[i], &encoder->arena);
	}
	PG_TRY();
	{
		writer_load(encoder->writer, encoder->values, rows);
	}
	PG_CATCH();
	{
		report_unwritable(caller);
	}
	PG_END_TRY();
	encoder->waiting = rows;
}

size_t
wire_unsent(Encoder *encoder, const char **bytes)
{
	Side *side = &encoder->side;
	Selection *waiting = &encoder->waiting;

	if (encoder->unsent == encoder->space.free && waiting->count > 0)
	{
		size_t first = writer_row_length(encoder->writer, waiting->rows[0]);

		if (first > side->capacity)
			enlarge(side, first);
		encoder->space = (WriterBuffer){side->buffer, side->buffer + side->capacity};
		encoder->unsent = side->buffer;

		int count = writer_put(encoder->writer, *waiting, encoder->spaces);

		*waiting = (Selection){waiting->rows + count, waiting->count - count};
	}
	*bytes = encoder->unsent;
	return encoder->space.free - encoder->unsent;
}

void
wire_sent(Encoder *encoder, size_t size)
{
	encoder->unsent += size;
}

Decoder *
wire_decoder(const Script *script, TupleDesc descriptor, int first)
{
	Decoder *decoder = palloc0(sizeof(Decoder));
	Side *side = &decoder->side;

	init_side(side, &script->output, descriptor, first, descriptor->natts - first);
	side->escapes = script->escapes;
	side->dialect.extra_fields = script->joins_rest ? EXTRA_FIELDS_JOIN : EXTRA_FIELDS_IGNORE;
	decoder->is_decoded = palloc(side->schema.count * sizeof(bool));
	decoder->reader = reader_for_stream("a script's output", &side->dialect, &side->schema);
	tally_init(&decoder->tally);
	decoder->watch = (FlawWatch){.tally = &decoder->tally, .file = &decoder->file};
	reader_watch(decoder->reader, &decoder->watch);
	return decoder;
}

size_t
wire_room(Decoder *decoder, char **room)
{
	Side *side = &decoder->side;

	if (decoder->whole > 0)
	{
		decoder->filled -= decoder->whole;
		decoder->position += (int64) decoder->whole;
		memmove(side->buffer, side->buffer + decoder->whole, decoder->filled);
		decoder->whole = 0;
	}
	if (decoder->filled > (size_t) settings.max_row_size + 1)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a script wrote a line longer than %d bytes", settings.max_row_size),
				errhint("Raise hive_fdw.max_row_size, if it writes text with line ends."));
	if (decoder->filled > side->capacity / 2)
		enlarge(side, Min(2 * side->capacity, settings.max_row_size + CHUNK));
	*room = side->buffer + decoder->filled;
	return side->capacity - decoder->filled;
}

void
wire_received(Decoder *decoder, size_t size)
{
	char *buffer = decoder->side.buffer;
	const char *fresh = buffer + decoder->filled - (decoder->filled > 0);

	if (size == 0 && decoder->filled > 0)
		buffer[decoder->filled++] = '\n';
	decoder->filled += size;

	char *end = buffer + decoder->filled;
	const char *last = lines_last_end(fresh, end);

	memset(end, ' ', PADDING);
	if (last == NULL)
		return;
	decoder->whole = last + 1 - buffer;
	reader_borrow(decoder->reader, &(RowChunk){buffer, decoder->position, (int64) decoder->whole});
}

int
wire_next(Decoder *decoder)
{
	memset(decoder->is_decoded, 0, decoder->side.schema.count * sizeof(bool));
	return decoder->whole > 0 ? reader_next(decoder->reader) : 0;
}

/* A backslash before any other character stays. */
static void
unescape_column(const Dialect *dialect, Column *column, Selection rows, Arena *arena)
{
	RowList space;
	Selection present = selection_not_null(rows, column, space);

	foreach_row(row, present)
	{
		const char *in = column->values[row].text;
		const char *end = in + column->sizes[row];
		char *text = arena_allocate(arena, end - in);
		int size = 0;

		for (; in < end; in++)
		{
			const char *special =
				*in == '\\' && in + 1 < end && in[1] != '\0' ? strchr(ESCAPES, in[1]) : NULL;

			text[size++] = (char) (special ? ESCAPED[special - ESCAPES] : *in);
			in += special != NULL;
		}
		column->values[row].text = text;
		column->sizes[row] = size;
		column->nulls[row] =
			size == dialect->null_length && memcmp(text, dialect->null_marker, size) == 0;
		column->has_nulls |= column->nulls[row];
	}
}

/* Hive's text can't tell an array of one NULL from NULL, so a field that is all bad comes to that. */
static void
collapse_arrays(Column *column, Selection rows)
{
	foreach_row(row, rows)
	{
		ArrayType *array =
			column->nulls[row] ? NULL : DatumGetArrayTypeP(column->values[row].datum);

		if (array != NULL && ARR_NDIM(array) == 1 && ARR_DIMS(array)[0] == 1 &&
			array_contains_nulls(array))
			column->has_nulls = column->nulls[row] = true;
	}
}

const Column *
wire_column(Decoder *decoder, int index, Selection rows, Arena *arena)
{
	const Side *side = &decoder->side;
	Column *column = side->columns[index];

	if (decoder->is_decoded[index])
		return column;
	reader_column(decoder->reader, index, rows, CAUTION_NONE, column, arena);
	if (side->escapes && side->is_text[index])
		unescape_column(&side->dialect, column, rows, arena);
	if (side->is_array[index] && side->dialect.format == FORMAT_TEXT)
		collapse_arrays(column, rows);
	decoder->is_decoded[index] = true;
	return column;
}

void
wire_report(Decoder *decoder)
{
	long long nulled = decoder->tally.counts[REMEDY_VALUE_NULLED];
	long long cut = decoder->tally.counts[REMEDY_VALUE_CUT];

	if (nulled + cut > 0)
		ereport(WARNING, errcode(ERRCODE_DATA_EXCEPTION),
				errmsg("a script wrote values that do not fit their columns"),
				errdetail("%lld became NULL, and %lld were cut.", nulled, cut));
	tally_init(&decoder->tally);
}
