/*
 * packing.c
 *		Batches as records.
 *
 *		format		one byte
 *		length		of the record, if any column points to bytes
 *		fields		for each column a null flag, if the format has them, and then the value or the
 *					size of the bytes that it points to; a decimal has its scale after that
 *		bytes		all those, in the order of the columns
 *
 * Once a packer has needed more room for something it keeps them, so that the records which
 * follow each other in a buffer are alike and make full batches.
 */
#include "aggregate/packing.h"

#include "utils/datum.h"
#include "utils/memutils.h"

#include "value/decimal.h"

#define FORMAT_LAYOUT 1
#define FORMAT_NULLS 2
#define FORMAT_LARGE 4 /* sizes and the length take four bytes, not one and two */
#define FORMAT_LONG 8  /* decimals and integers of eight bytes take eight, not four */

/* So many rows ahead, scattered bytes are asked for. */
#define LOOKAHEAD 12

static int
null_width(uint8 format)
{
	return format & FORMAT_NULLS ? 1 : 0;
}

static int
value_width(const ValueType *type, uint8 format)
{
	if (type->kind == VALUE_INTEGER)
		return format & FORMAT_LONG ? type->length : Min(type->length, 4);
	if (type->kind == VALUE_DECIMAL)
		return format & FORMAT_LONG ? 8 : 4;
	if (type->by_value)
		return sizeof(Value);
	return format & FORMAT_LARGE ? 4 : 1;
}

static int
field_width(const ValueType *type, uint8 format)
{
	return null_width(format) + value_width(type, format) + (type->kind == VALUE_DECIMAL);
}

static int
length_width(const Layout *layout, uint8 format)
{
	for (int i = 0; i < layout->count; i++)
		if (!layout->types[i].by_value)
			return format & FORMAT_LARGE ? 4 : 2;
	return 0;
}

/* Of a record without the bytes at its end. */
static size_t
fixed_width(const Layout *layout, uint8 format)
{
	size_t width = 1 + length_width(layout, format);

	for (int i = 0; i < layout->count; i++)
		width += field_width(&layout->types[i], format);
	return width;
}

static ALWAYS_INLINE void
put_number(char *place, uint64 number, int width)
{
	number = little_endian(number);
	memcpy(place, &number, width);
}

static ALWAYS_INLINE uint64
get_unsigned(const char *place, int width)
{
	return load_word(place) & UINT64_MAX >> (64 - 8 * width);
}

static ALWAYS_INLINE int64
get_signed(const char *place, int width)
{
	return (int64) (load_word(place) << (64 - 8 * width)) >> (64 - 8 * width);
}

/* The bytes that a value of a type passed by reference points to. */
static ALWAYS_INLINE size_t
pointed_size(const ValueType *type, const Column *column, size_t row)
{
	if (type->kind == VALUE_TEXT)
		return column->nulls[row] ? 0 : column->sizes[row];
	if (column->nulls[row] || (type->kind == VALUE_DECIMAL && column->sizes[row] != DECIMAL_WIDE))
		return 0;
	return datumGetSize(column->values[row].datum, false, type->length);
}

static bool
all_are_narrow(const Column *column, Selection rows)
{
	RowList space;
	uint64 high = 0;

	rows = selection_not_null(rows, column, space);
	foreach_row(row, rows)
		high |= (uint64) column->values[row].integer - PG_INT32_MIN;
	return high >> 32 == 0;
}

void
packing_measure(Packer *packer, int layout, const Column *const *columns, Selection rows,
				uint32 *lengths)
{
	const Layout *shape = &packer->layouts[layout];
	size_t totals[BATCH_ROWS];
	size_t all_sizes = 0;
	size_t longest = 0;
	bool points = length_width(shape, 0) > 0;

	packer->format = (packer->format & ~FORMAT_LAYOUT) | layout;
	memset(totals, 0, points ? rows.count * sizeof(size_t) : 0);
	for (int i = 0; i < shape->count; i++)
	{
		const ValueType type = shape->types[i];
		const Column *column = columns[i];

		packer->format |= column->has_nulls ? FORMAT_NULLS : 0;
		if (value_width(&type, packer->format) < value_width(&type, packer->format | FORMAT_LONG) &&
			!all_are_narrow(column, rows))
			packer->format |= FORMAT_LONG;
		if (!points || type.by_value)
			continue;
		foreach_row(row, rows)
		{
			size_t size = pointed_size(&type, column, row);

			totals[row_at] += size;
			all_sizes |= size;
		}
	}
	if (all_sizes > UINT8_MAX ||
		fixed_width(shape, packer->format) + shape->count * all_sizes > UINT16_MAX)
		packer->format |= FORMAT_LARGE;

	size_t fixed = fixed_width(shape, packer->format);

	for (int i = 0; i < rows.count; i++)
	{
		lengths[i] = fixed + (points ? totals[i] : 0);
		longest |= points ? totals[i] : 0;
	}
	if (longest > MaxAllocSize)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a row of more than 1 GB cannot be grouped, joined or sorted"));
}

/* A column that points to bytes. */
typedef struct Pointing
{
	ValueType type;
	const Column *column;
} Pointing;

/* A row at a time, since each copy may run over into the next record. */
static ALWAYS_INLINE void
copy_bytes(const Pointing *sources, int count, Selection rows, char *const *places, size_t offset,
		   bool is_scattered)
{
	for (int at = 0; at < rows.count; at++)
	{
		size_t row = rows.rows[at];
		size_t later = rows.rows[Min(at + LOOKAHEAD, rows.count - 1)];
		char *out = places[at] + offset;

		for (int i = 0; i < count; i++)
		{
			const Column *column = sources[i].column;
			size_t size = pointed_size(&sources[i].type, column, row);

			if (size == 0)
				continue;
			if (is_scattered)
			{
				__builtin_prefetch(column->values[later].text);
				__builtin_prefetch(DatumGetPointer(column->values[later].datum + 64));
			}
			if (sources[i].type.kind == VALUE_TEXT)
				copy_padded(out, column->values[row].text, size);
			else
				memcpy(out, column->values[row].text, size);
			out += size;
		}
	}
}

static void
pack_bytes(const Layout *layout, const Column *const *columns, Selection rows, char *const *places,
		   size_t offset, bool is_scattered)
{
	Pointing *sources = palloc(layout->count * sizeof(Pointing));
	int count = 0;

	for (int i = 0; i < layout->count; i++)
		if (!layout->types[i].by_value)
			sources[count++] = (Pointing){layout->types[i], columns[i]};
	if (count == 1 && sources[0].type.kind == VALUE_TEXT && !is_scattered)
		copy_bytes(&(Pointing){{.kind = VALUE_TEXT}, sources[0].column}, 1, rows, places, offset,
				   false);
	else if (count > 0)
		copy_bytes(sources, count, rows, places, offset, is_scattered);
	pfree(sources);
}

static ALWAYS_INLINE void
pack_values(const ValueType type, const Column *column, Selection rows, char *const *places,
			size_t offset, int width)
{
	if (type.by_value)
		foreach_row(row, rows)
			put_number(places[row_at] + offset, column->values[row].integer, width);
	else if (type.kind != VALUE_DECIMAL)
		foreach_row(row, rows)
			put_number(places[row_at] + offset, pointed_size(&type, column, row), width);
	else
		foreach_row(row, rows)
		{
			put_number(places[row_at] + offset,
					   column->sizes[row] == DECIMAL_WIDE ? (int64) pointed_size(&type, column, row)
														  : column->values[row].integer,
					   width);
			places[row_at][offset + width] = (char) (column->nulls[row] ? 0 : column->sizes[row]);
		}
}

void
packing_pack(const Packer *packer, const Column *const *columns, Selection rows,
			 char *const *places, const uint32 *lengths)
{
	const uint8 format = packer->format;
	const Layout *layout = &packer->layouts[format & FORMAT_LAYOUT];
	const int length_bytes = length_width(layout, format);
	size_t offset = 1 + length_bytes;

	pack_bytes(layout, columns, rows, places, fixed_width(layout, format), packer->is_scattered);
	for (int at = 0; at < rows.count; at++)
	{
		*places[at] = (char) format;
		if (length_bytes == 2)
			put_number(places[at] + 1, lengths[at], 2);
		else if (length_bytes == 4)
			put_number(places[at] + 1, lengths[at], 4);
	}

	for (int i = 0; i < layout->count; offset += field_width(&layout->types[i++], format))
	{
		const ValueType type = layout->types[i];
		const Column *column = columns[i];
		size_t value_offset = offset + null_width(format);
		int width = value_width(&type, format);

		if (format & FORMAT_NULLS)
			foreach_row(row, rows)
				places[row_at][offset] = column->nulls[row];
		if (width == 8)
			pack_values(type, column, rows, places, value_offset, 8);
		else if (width == 4)
			pack_values(type, column, rows, places, value_offset, 4);
		else if (width == 2)
			pack_values(type, column, rows, places, value_offset, 2);
		else
			pack_values(type, column, rows, places, value_offset, 1);
	}
}

/* The records of a batch, and how far the bytes at the end of each have been read. */
typedef struct Records
{
	int count;
	const char *starts[BATCH_ROWS];
	const char *bytes[BATCH_ROWS];
} Records;

static void
unpack_values(const ValueType type, Records *records, size_t offset, int width, Column *column,
			  Arena *arena)
{
	const int count = records->count;

	if (type.by_value)
	{
		for (int row = 0; row < count; row++)
			column->values[row].integer = get_signed(records->starts[row] + offset, width);
		return;
	}
	for (int row = 0; row < count; row++)
	{
		const char *field = records->starts[row] + offset;
		size_t size = get_unsigned(field, width);
		Value value = {.text = records->bytes[row]};

		column->sizes[row] =
			type.kind == VALUE_DECIMAL ? (int32) get_signed(field + width, 1) : (int32) size;
		if (type.kind == VALUE_DECIMAL && column->sizes[row] != DECIMAL_WIDE)
			value.integer = get_signed(field, width);
		else
		{
			/* A Datum must be aligned. */
			if (type.kind != VALUE_TEXT && size > 0)
				value.text = memcpy(MemoryContextAlloc(arena->memory, size), value.text, size);
			records->bytes[row] += size;
		}
		column->values[row] = value;
	}
}

int
packing_unpack(const char **data, const char *end, const Layout *layouts, int *layout,
			   Column **columns, Arena *arena)
{
	const char *in = *data;
	const uint8 format = *in;
	const Layout *shape = &layouts[format & FORMAT_LAYOUT];
	const size_t fixed = fixed_width(shape, format);
	const int length_bytes = length_width(shape, format);
	size_t offset = 1 + length_bytes;
	Records records;
	int count = 0;

	for (; count < BATCH_ROWS && in < end && (uint8) *in == format; count++)
	{
		records.starts[count] = in;
		records.bytes[count] = in + fixed;
		if (length_bytes == 0)
			in += fixed;
		else
			in += get_unsigned(in + 1, length_bytes);
	}
	records.count = count;
	*data = in;
	*layout = format & FORMAT_LAYOUT;

	for (int i = 0; i < shape->count; offset += field_width(&shape->types[i++], format))
	{
		Column *column = columns[i];

		column_clear(column);
		for (int row = 0; row < count && (format & FORMAT_NULLS); row++)
			column->has_nulls |= column->nulls[row] = records.starts[row][offset];
		unpack_values(shape->types[i], &records, offset + null_width(format),
					  value_width(&shape->types[i], format), column, arena);
	}
	return count;
}
