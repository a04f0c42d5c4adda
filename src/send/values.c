/*
 * values.c
 *		A loop over a column for each common type, and the type's own function for what those leave.
 */
#include "send/values.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "port/pg_bswap.h"
#include "utils/float.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "value/print_digits.h"

/* No fast spelling is longer. */
#define LONGEST 40

#define UNIX_EPOCH_SECONDS ((int64) (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY)

typedef enum Way
{
	AS_BOOLEAN,
	AS_REAL,
	AS_DOUBLE,
	AS_ZONED_TIME,
	AS_BINARY,
} Way;

void
speller_init(Speller *speller, Oid type, bool is_binary)
{
	static const Spelling plain = {0};
	Oid function;
	bool is_varlena;

	speller->is_binary = is_binary;
	value_printer_init(&speller->iso, type, -1, &plain);
	(is_binary ? getTypeBinaryOutputInfo : getTypeOutputInfo)(type, &function, &is_varlena);
	fmgr_info(function, &speller->function);
	digits_init();
}

/* Unlike Java, PostgreSQL gives a whole number no point. */
static ALWAYS_INLINE char *
spell_double(char *out, double number)
{
	char *end = digits_double(out, number);

	if (UNLIKELY(end == NULL))
		return out + double_to_shortest_decimal_bufn(number, out);
	return end - 2 * ((end[-1] == '0') & (end[-2] == '.'));
}

static char *
spell_two_digits(char *out, char before, long number)
{
	*out++ = before;
	*out++ = (char) ('0' + number / 10);
	*out++ = (char) ('0' + number % 10);
	return out;
}

static char *
spell_zoned_time(char *out, TimestampTz time)
{
	if (!IS_VALID_TIMESTAMP(time))
		return NULL;

	pg_time_t seconds = time / USECS_PER_SEC - (time % USECS_PER_SEC < 0) + UNIX_EPOCH_SECONDS;
	const struct pg_tm *clock = pg_localtime(&seconds, session_timezone);
	long east = clock ? clock->tm_gmtoff : 0;

	if (clock == NULL || east % SECS_PER_MINUTE != 0 || labs(east) >= SECS_PER_DAY ||
		clock->tm_isdst < 0 || (out = digits_timestamp(out, time + east * USECS_PER_SEC)) == NULL)
		return NULL;
	out = spell_two_digits(out, east < 0 ? '-' : '+', labs(east) / SECS_PER_HOUR);
	return east % SECS_PER_HOUR == 0
			   ? out
			   : spell_two_digits(out, ':', labs(east) % SECS_PER_HOUR / SECS_PER_MINUTE);
}

/* An integer's or a float's bytes, the highest first. */
static ALWAYS_INLINE char *
spell_binary(char *out, const ValueType *type, Value value)
{
	uint64 bits = value.integer;

	if (type->oid == FLOAT4OID)
		bits = Float4GetDatum((float4) value.real);
	bits = pg_hton64(bits << (64 - 8 * type->length));
	memcpy(out, &bits, sizeof(bits));
	return out + type->length;
}

/* Returns the end of the text, or NULL if the value needs its type's function. */
static ALWAYS_INLINE char *
spell_fast(Way way, const ValueType *type, char *out, Value value)
{
	switch (way)
	{
		case AS_BOOLEAN:
			*out = value.integer ? 't' : 'f';
			return out + 1;
		case AS_REAL:
			return out + float_to_shortest_decimal_bufn((float4) value.real, out);
		case AS_DOUBLE:
			return spell_double(out, value.real);
		case AS_ZONED_TIME:
			return spell_zoned_time(out, value.integer);
		default:
			return spell_binary(out, type, value);
	}
}

static void
spell_slowly(Speller *speller, const Column *column, int row, Column *texts, Arena *arena)
{
	Datum value = column_datum(&speller->iso.type, column, row);
	const char *text;
	size_t length;

	CHECK_FOR_INTERRUPTS();
	if (speller->is_binary)
	{
		const bytea *bytes = SendFunctionCall(&speller->function, value);

		text = VARDATA(bytes);
		length = VARSIZE(bytes) - VARHDRSZ;
	}
	else
	{
		text = OutputFunctionCall(&speller->function, value);
		length = strlen(text);
	}
	texts->values[row].text = memcpy(arena_allocate(arena, length), text, length);
	texts->sizes[row] = (int32) length;
}

static ALWAYS_INLINE void
spell_each(Way way, Speller *speller, const Column *column, Selection rows, Column *texts,
		   Arena *arena)
{
	char *out = arena_allocate(arena, (size_t) rows.count * LONGEST + DIGITS_ROOM);

	if (out == NULL)
		pg_unreachable();
	foreach_row(row, rows)
	{
		char *end = spell_fast(way, &speller->iso.type, out, column->values[row]);

		if (UNLIKELY(end == NULL))
		{
			spell_slowly(speller, column, (int) row, texts, arena);
			continue;
		}
		texts->values[row].text = out;
		texts->sizes[row] = (int32) (end - out);
		out = end;
	}
}

void
speller_spell(Speller *speller, const Column *column, Selection rows, Column *texts, Arena *arena)
{
	const ValueType *type = &speller->iso.type;
	bool is_text = !speller->is_binary;
	bool is_time = type->oid == DATEOID || type->oid == TIMESTAMPOID || type->oid == TIMESTAMPTZOID;
	bool is_shortest = is_text && extra_float_digits > 0;
	bool is_iso = is_text && (!is_time || DateStyle == USE_ISO_DATES);

	if (!is_text && (type->kind == VALUE_INTEGER || type->kind == VALUE_FLOAT))
		spell_each(AS_BINARY, speller, column, rows, texts, arena);
	else if (type->oid == BOOLOID)
		spell_each(AS_BOOLEAN, speller, column, rows, texts, arena);
	else if (type->oid == FLOAT4OID && is_shortest)
		spell_each(AS_REAL, speller, column, rows, texts, arena);
	else if (type->oid == FLOAT8OID && is_shortest)
		spell_each(AS_DOUBLE, speller, column, rows, texts, arena);
	else if (type->oid == TIMESTAMPTZOID && is_iso)
		spell_each(AS_ZONED_TIME, speller, column, rows, texts, arena);
	else if (type->kind == VALUE_TEXT ||
			 (is_iso && (type->kind == VALUE_INTEGER || type->kind == VALUE_DECIMAL)))
		value_print_column(&speller->iso, column, rows, texts, arena);
	else
		foreach_row(row, rows)
			spell_slowly(speller, column, (int) row, texts, arena);
}
