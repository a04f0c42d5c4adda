/*
 * printer.c
 *		Spells each column, escapes or quotes the few fields that need it, and joins them into rows.
 */
#include "send/printer.h"

#include "catalog/pg_type.h"
#include "port/pg_bswap.h"
#include "utils/memutils.h"

#include "format/specials.h"
#include "send/values.h"

/* What a column of numbers or dates may ask of the arena, for each row. */
#define SHORT_FIELD 48

/* If a row may be longer than this, each is measured. */
#define LONG_ROW 16384

/* The control characters from '\b' on that COPY's text format has letters for. */
#define CONTROL_LETTERS "btnvfr"

typedef struct PrintedField
{
	AttrNumber attribute;
	bool is_quoted;
	bool is_harmless; /* no text of its type needs protecting */
	Speller speller;
	Column *texts; /* the size of a null is -1 if counted */
} PrintedField;

struct RowPrinter
{
	const RowStyle *style;
	int count;
	PrintedField *fields;
	const Column **texts;
	bool *are_short; /* by field: no text of the batch has over 16 bytes */
	char *null;		 /* padded */
	int32 null_length;
	size_t overhead; /* the bytes of a row besides its fields', or more */

	/* Of the batch. */
	size_t longest_row;
	Arena arena;
	char *first_block;
	size_t first_block_size;
};

/* Could it be in a number, a boolean, a date or a time? */
static bool
is_of_numbers(char sign)
{
	return sign != '\0' && (isalnum((uint8) sign) || strchr(" +-.:/", sign) != NULL);
}

RowPrinter *
printer_create(const RowStyle *style, TupleDesc descriptor)
{
	RowPrinter *printer = palloc0(sizeof(RowPrinter));
	int count = list_length(style->attributes);
	bool is_csv = style->layout == LAYOUT_CSV;

	printer->style = style;
	printer->count = count;
	printer->fields = palloc(count * sizeof(PrintedField));
	printer->texts = palloc(count * sizeof(Column *));
	printer->are_short = palloc(count * sizeof(bool));
	printer->null = palloc0(strlen(style->null) + PADDING);
	printer->null_length = (int32) strlcpy(printer->null, style->null, strlen(style->null) + 1);
	printer->overhead = (count + 2) * sizeof(int32);
	arena_init(&printer->arena);
	printer->first_block_size = (size_t) Min(count, 64) * BATCH_ROWS * SHORT_FIELD;
	printer->first_block = palloc(printer->first_block_size + PADDING);
	for (int i = 0; i < count; i++)
	{
		PrintedField *field = &printer->fields[i];
		bool is_marked = list_nth_int(style->marks, i);

		field->attribute = (AttrNumber) list_nth_int(style->attributes, i);
		field->is_quoted = is_marked && is_csv;
		printer->texts[i] = field->texts = column_create();
		speller_init(&field->speller, TupleDescAttr(descriptor, field->attribute - 1)->atttypid,
					 is_marked && !is_csv);

		/* The name of a zone may be nearly anything. */
		field->is_harmless = value_prints_plainly(&field->speller.iso) &&
							 field->speller.iso.type.oid != TIMESTAMPTZOID &&
							 !is_of_numbers(style->delimiter) && !is_of_numbers(style->quote);
	}
	return printer;
}

static char *
escape_text(const RowStyle *style, char *out, const char *text, const char *end)
{
	for (; text < end; text++)
	{
		bool has_letter = *text >= '\b' && *text <= '\r';

		if (has_letter || *text == '\\' || *text == style->delimiter)
			*out++ = '\\';
		*out++ = (char) (has_letter ? CONTROL_LETTERS[*text - '\b'] : *text);
	}
	return out;
}

static char *
quote_text(const RowStyle *style, char *out, const char *text, const char *end)
{
	*out++ = style->quote;
	for (; text < end; text++)
	{
		*out = style->escape;
		out += *text == style->quote || *text == style->escape;
		*out++ = *text;
	}
	*out++ = style->quote;
	return out;
}

/* In CSV it would be read as a null, or as the end of the data. */
static ALWAYS_INLINE bool
is_ambiguous(const RowPrinter *printer, const char *text, int32 size)
{
	return (size == printer->null_length && memcmp(text, printer->null, size) == 0) ||
		   (size == 2 && printer->count == 1 && memcmp(text, "\\.", 2) == 0);
}

static bool
needs_quotes(const RowStyle *style, const char *text, const char *end)
{
	for (; text < end; text++)
		if (*text == style->delimiter || *text == style->quote || is_line_end(*text))
			return true;
	return false;
}

/* Returns the size of the longest field, or more. */
static size_t
protect_fields(RowPrinter *printer, PrintedField *field, Selection rows, SizeRange sizes)
{
	const RowStyle *style = printer->style;
	bool is_csv = style->layout == LAYOUT_CSV;
	Specials specials = specials_of(
		'\r' + 1, false, (char[]){style->delimiter, (char) (is_csv ? style->quote : '\\'), '\0'});
	Column *texts = field->texts;
	bool may_be_ambiguous = is_csv && (sizes.least <= printer->null_length || printer->count == 1);

	if (!field->is_quoted && !may_be_ambiguous &&
		(field->is_harmless || !specials_in_column(specials, texts, rows, sizes.most)))
		return sizes.most;
	foreach_row(row, rows)
	{
		const char *text = texts->values[row].text;
		int32 size = texts->sizes[row];

		if (!field->is_quoted && !(may_be_ambiguous && is_ambiguous(printer, text, size)) &&
			(!specials_in_text(&specials, text, size) ||
			 (is_csv && !needs_quotes(style, text, text + size))))
			continue;

		size_t room = 2 * (size_t) size + 2;
		char *out = room < MaxAllocSize / 2 ? arena_allocate(&printer->arena, room)
											: palloc_extended(room + PADDING, MCXT_ALLOC_HUGE);
		char *end = (is_csv ? quote_text : escape_text)(style, out, text, text + size);

		texts->values[row].text = out;
		texts->sizes[row] = (int32) (end - out);
	}
	return 2 * (size_t) sizes.most + 2;
}

/* The same. */
static size_t
load_field(RowPrinter *printer, PrintedField *field, const Column *column, Selection rows)
{
	bool is_counted = printer->style->layout == LAYOUT_COUNTED;
	Column *texts = field->texts;
	RowList space;
	Selection present = selection_not_null(rows, column, space);

	speller_spell(&field->speller, column, present, texts, &printer->arena);

	SizeRange sizes = size_range(texts, present);
	size_t longest = is_counted || printer->style->layout == LAYOUT_LINES
						 ? (size_t) sizes.most
						 : protect_fields(printer, field, present, sizes);

	if (present.count < rows.count)
		foreach_row(row, rows)
			if (column->nulls[row])
			{
				texts->values[row].text = printer->null;
				texts->sizes[row] = is_counted ? -1 : printer->null_length;
			}
	return Max(longest, (size_t) printer->null_length);
}

void
printer_load(RowPrinter *printer, Batch *batch)
{
	arena_reset(&printer->arena);
	printer->arena.free = printer->first_block;
	printer->arena.room = printer->first_block_size;
	printer->longest_row = printer->overhead;
	for (PrintedField *field = printer->fields; field < printer->fields + printer->count; field++)
	{
		const Column *column = batch->column(batch, field->attribute);
		MemoryContext caller = MemoryContextSwitchTo(printer->arena.memory);

		size_t longest = load_field(printer, field, column, batch->live);

		printer->longest_row += longest;
		printer->are_short[field - printer->fields] = longest <= 16;
		MemoryContextSwitchTo(caller);
	}
}

static size_t
room_for_row(const RowPrinter *printer, size_t row)
{
	size_t room = printer->overhead;

	if (LIKELY(printer->longest_row <= LONG_ROW))
		return printer->longest_row;
	for (int i = 0; i < printer->count; i++)
		room += Max(printer->texts[i]->sizes[row], 0);
	return Min(room, MaxAllocSize);
}

static ALWAYS_INLINE char *
put_row(const RowPrinter *printer, size_t row, char *out, bool is_counted)
{
	const Column *const *const texts = printer->texts;
	const bool *const are_short = printer->are_short;
	const int count = printer->count;
	const char delimiter = printer->style->delimiter;

	if (is_counted)
		out = mempcpy(out, &(uint16){pg_hton16(count)}, sizeof(uint16));
#pragma GCC unroll 4
	for (int i = 0; i < count; i++)
	{
		int32 size = texts[i]->sizes[row];

		if (is_counted)
		{
			out = mempcpy(out, &(uint32){pg_hton32(size)}, sizeof(uint32));
			size = Max(size, 0);
		}
		if (LIKELY(are_short[i]))
			memcpy(out, texts[i]->values[row].text, 16);
		else
			copy_padded(out, texts[i]->values[row].text, size);
		out += size;
		if (!is_counted)
			*out++ = delimiter;
	}
	if (!is_counted)
		out[-1] = '\n';
	return out;
}

int
printer_put(const RowPrinter *printer, Selection rows, StringInfo out, int enough)
{
	const RowStyle *style = printer->style;
	int done = 0;

	for (; done < rows.count && out->len < enough; done++)
	{
		size_t row = rows.rows[done];
		int room = (int) room_for_row(printer, row) + PADDING;

		if (UNLIKELY(out->maxlen - out->len <= room))
			enlargeStringInfo(out, room);

		char *frame = out->data + out->len;
		char *start = frame + (style->is_framed ? sizeof(int32) : 0);
		char *end = style->layout == LAYOUT_COUNTED ? put_row(printer, row, start, true)
													: put_row(printer, row, start, false);

		if (style->is_framed)
			memcpy(frame, &(int32){(int32) (end - start)}, sizeof(int32));
		out->len = (int) (end - out->data);
	}
	return done;
}
