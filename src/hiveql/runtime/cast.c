/*
 * cast.c
 *		Hive's casts between scalars, in general.  The fast cases are in cast_functions.c.
 */
#include "hiveql/runtime/cast.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "common/int.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "value/calendar.h"
#include "value/parse.h"

#define EPOCH_SECONDS ((int64) (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY)

void
runtime_refuse_range(HiveKind kind)
{
	ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("%s out of range", hive_kind_name(kind)),
			errhint("Hive would wrap the value around. Use a wider type."));
}

static NO_RETURN void
refuse_cast(HiveKind from, HiveKind to)
{
	ereport(ERROR, errcode(ERRCODE_CANNOT_COERCE),
			errmsg("cannot cast %s to %s", hive_kind_name(from), hive_kind_name(to)));
}

static HiveItem
trimmed(HiveItem text)
{
	while (text.size > 0 && (uint8) text.value.text[text.size - 1] <= ' ')
		text.size--;
	for (; text.size > 0 && (uint8) *text.value.text <= ' '; text.size--)
		text.value.text++;
	return text;
}

/* As a field of a table with Hive's rules.  The kind is bigint, float, double or decimal. */
static HiveItem
parse_number(HiveKind kind, HiveItem text, Arena *arena)
{
	static const Spelling spelling = {.hive_rules = true};
	static ValueParser parsers[HIVE_DECIMAL + 1];
	ValueParser *parser = &parsers[kind];
	Datum number;

	if (parser->memory == NULL)
	{
		Oid type = hive_type_scalar(kind)->oid;
		MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

		value_parser_spelled(parser, type, -1, &spelling);
		MemoryContextSwitchTo(caller);
	}
	if (value_parse_one(parser, text.value.text, text.size, &number) == VERDICT_BAD)
		return ITEM_NULL;
	return runtime_item(&parser->type, number, arena);
}

static Wide
power_of_ten(int exponent)
{
	int first = Min(exponent, 19);

	return (Wide) number_powers_of_ten[first] * number_powers_of_ten[exponent - first];
}

HiveItem
runtime_decimal(Wide digits, int scale)
{
	StepResult made;

	define_decimal_result(&made, digits, scale);
	return (HiveItem){.value = made.value, .size = made.size};
}

static bool
is_below(Datum number, Datum limit)
{
	return DatumGetBool(
		DirectFunctionCall2(numeric_lt, DirectFunctionCall1(numeric_abs, number), limit));
}

static HiveItem
fit_slowly(Numeric number, int precision, int scale)
{
	Datum limit = NumericGetDatum(decimal_make_numeric(power_of_ten(precision - scale), 0));
	HiveItem fitted = {0};

	if (!is_below(NumericGetDatum(number), limit))
		return ITEM_NULL;

	Datum rounded =
		DirectFunctionCall2(numeric_round, NumericGetDatum(number), Int32GetDatum(scale));

	if (!is_below(rounded, limit))
		return ITEM_NULL;
	if (!decimal_from_numeric(DatumGetNumeric(rounded), &fitted.value.integer, &fitted.size))
		fitted = (HiveItem){.value.datum = rounded, .size = DECIMAL_WIDE};
	return fitted;
}

HiveItem
runtime_fit_decimal(HiveItem value, int32 typmod)
{
	if (value.is_null || typmod < 0)
		return value;

	int precision = decimal_typmod_precision(typmod);
	int scale = decimal_typmod_scale(typmod);
	Wide digits = value.value.integer;

	if (value.size == DECIMAL_WIDE || scale - value.size > DECIMAL_DIGITS)
		return fit_slowly(decimal_numeric(value.value, value.size), precision, scale);
	if (scale >= value.size)
		digits = decimal_widen(value.value.integer, scale - value.size);
	else
	{
		int64 unit = (int64) number_powers_of_ten[value.size - scale];

		digits = (value.value.integer + (digits < 0 ? -unit : unit) / 2) / unit;
	}
	if ((digits < 0 ? -digits : digits) >= power_of_ten(precision))
		return ITEM_NULL;
	return runtime_decimal(digits, scale);
}

/* Without its fraction.  NULL if it is too big. */
static HiveItem
decimal_to_bigint(HiveItem value, Arena *arena)
{
	if (value.size != DECIMAL_WIDE)
		return ITEM_INTEGER(value.value.integer / (int64) number_powers_of_ten[value.size]);
	return parse_number(HIVE_BIGINT, runtime_spell(HIVE_DECIMAL, value, arena), arena);
}

/* Java takes the nearest int or long, and wraps that to a narrower type. */
static int64
real_to_integer(double real, HiveKind kind)
{
	int64 greatest = runtime_greatest(Max(kind, HIVE_INT));

	if (isnan(real))
		return 0;
	if (fabs(real) >= (double) greatest + 1)
		return real > 0 ? greatest : -greatest - 1;
	return (int64) real;
}

static HiveItem
as_integer(HiveKind from, HiveKind to, HiveItem value, Arena *arena)
{
	if (hive_kind_is_text(from) || from == HIVE_DECIMAL)
	{
		value = from == HIVE_DECIMAL ? decimal_to_bigint(value, arena)
									 : parse_number(HIVE_BIGINT, value, arena);
		return runtime_integer_fits(to, value.value.integer) ? value : ITEM_NULL;
	}
	if (from == HIVE_FLOAT || from == HIVE_DOUBLE)
		value = ITEM_INTEGER(real_to_integer(value.value.real, to));
	else if (from == HIVE_TIMESTAMP)
		value.value.integer = cast_divide_down(value.value.integer, USECS_PER_SEC) + EPOCH_SECONDS;
	if (!runtime_integer_fits(to, value.value.integer))
		runtime_refuse_range(to);
	return value;
}

static HiveItem
as_decimal(HiveKind from, HiveItem value, Arena *arena)
{
	if (from == HIVE_FLOAT || from == HIVE_DOUBLE)
		value = runtime_spell(from, value, arena);
	else if (from == HIVE_DECIMAL)
		return value;
	else if (from == HIVE_TIMESTAMP)
		return runtime_decimal((Wide) value.value.integer + EPOCH_SECONDS * USECS_PER_SEC, 6);
	else if (!hive_kind_is_text(from))
		return runtime_decimal(value.value.integer, 0);

	Spelled spelled;

	value = trimmed(value);
	if (value.size > 0 && number_parse_spelled(value.value.text, value.size, &spelled))
		return runtime_decimal(spelled.negative ? -(Wide) spelled.digits : spelled.digits,
							   spelled.scale);
	return parse_number(HIVE_DECIMAL, value, arena);
}

static HiveItem
as_real(HiveKind from, HiveKind to, HiveItem value, Arena *arena)
{
	if (from == HIVE_TIMESTAMP || from == HIVE_DECIMAL)
		return parse_number(to, runtime_spell(HIVE_DECIMAL, as_decimal(from, value, arena), arena),
							arena);
	if (hive_kind_is_text(from))
		return parse_number(to, value, arena);
	if (from == HIVE_FLOAT || from == HIVE_DOUBLE)
		return to == HIVE_FLOAT ? ITEM_REAL((float) value.value.real) : value;
	return ITEM_REAL(to == HIVE_FLOAT ? (float) value.value.integer : (double) value.value.integer);
}

static bool
as_boolean(HiveKind from, HiveItem value)
{
	if (hive_kind_is_text(from))
		return value.size > 0;
	if (from == HIVE_FLOAT || from == HIVE_DOUBLE)
		return value.value.real != 0;
	if (from == HIVE_DECIMAL)
		return decimal_compare(value.value, value.size, (Value){0}, 0) != 0;
	return value.value.integer != (from == HIVE_TIMESTAMP ? -EPOCH_SECONDS * USECS_PER_SEC : 0);
}

typedef struct Cursor
{
	const char *at;
	const char *end;
} Cursor;

/* Takes "before", unless it is NUL, and then from "least" to "most" digits.  -1 if it can't. */
static int64
take_number(Cursor *cursor, char before, int least, int most)
{
	int64 number = 0;
	int count = 0;

	if (before != '\0' && (cursor->at == cursor->end || *cursor->at++ != before))
		return -1;
	for (; count < most && cursor->at < cursor->end && isdigit((uint8) *cursor->at); count++)
		number = number * 10 + (*cursor->at++ - '0');
	return count >= least ? number : -1;
}

static int64
take_clock(Cursor *cursor)
{
	int64 hour = take_number(cursor, ' ', 1, 2);
	int64 minute = take_number(cursor, ':', 1, 2);
	int64 second = take_number(cursor, ':', 1, 2);
	int64 fraction = 0;

	if (cursor->at < cursor->end)
	{
		const char *point = cursor->at;

		fraction = take_number(cursor, '.', 1, 6);
		fraction *= (int64) number_powers_of_ten[7 - (cursor->at - point)];
		while (cursor->at < cursor->end && isdigit((uint8) *cursor->at))
			cursor->at++;
	}
	if (hour < 0 || minute < 0 || second < 0 || fraction < 0 || cursor->at != cursor->end)
		return -1;
	return ((hour * MINS_PER_HOUR + minute) * SECS_PER_MINUTE + second) * USECS_PER_SEC + fraction;
}

bool
runtime_parse_timestamp(const char *text, int length, int64 *microseconds)
{
	if (LIKELY(length >= 10 && text[10] != 'T' &&
			   calendar_parse_timestamp(text, length, 6, false, (int64_t *) microseconds)))
		return true;

	HiveItem rest = trimmed(ITEM_TEXT(text, length));
	Cursor cursor = {rest.value.text, rest.value.text + rest.size};
	int64 year = take_number(&cursor, '\0', 4, 4);
	int64 month = take_number(&cursor, '-', 1, 2);
	int64 day = take_number(&cursor, '-', 1, 2);
	int64 clock = cursor.at < cursor.end ? take_clock(&cursor) : 0;

	if (year < 1 || month < 1 || month > MONTHS_PER_YEAR || day < 1 || day > 31 || clock < 0)
		return false;
	*microseconds = calendar_days(year, month, day) * USECS_PER_DAY + clock;
	return true;
}

bool
runtime_parse_date(const char *text, int length, int64 *days)
{
	int64 time;

	if (LIKELY(calendar_parse_date(text, length, (int64_t *) days)))
		return true;
	if (!runtime_parse_timestamp(text, length, &time))
		return false;
	*days = cast_divide_down(time, USECS_PER_DAY);
	return true;
}

/* An integer counts milliseconds from 1970, and any other number seconds. */
static HiveItem
as_timestamp(HiveKind from, HiveItem value, Arena *arena)
{
	int64 time;

	if (hive_kind_is_text(from))
		return runtime_parse_timestamp(value.value.text, value.size, &time) ? ITEM_INTEGER(time)
																			: ITEM_NULL;
	if (from == HIVE_DATE)
		return ITEM_DATUM(DirectFunctionCall1(date_timestamp, value.value.datum));
	if (from == HIVE_BOOLEAN || hive_kind_is_integer(from))
		value.is_null = pg_mul_s64_overflow(value.value.integer, 1000, &time);
	else
	{
		value = runtime_fit_decimal(as_decimal(from, value, arena), runtime_decimal_typmod(18, 6));
		time = value.value.integer;
	}
	if (value.is_null || pg_sub_s64_overflow(time, EPOCH_SECONDS * USECS_PER_SEC, &time) ||
		!IS_VALID_TIMESTAMP(time))
		return ITEM_NULL;
	return ITEM_INTEGER(time);
}

static HiveItem
as_date(HiveKind from, HiveItem value)
{
	int64 days;

	if (from == HIVE_TIMESTAMP)
		return ITEM_INTEGER(
			DatumGetDateADT(DirectFunctionCall1(timestamp_date, value.value.datum)));
	if (!hive_kind_is_text(from))
		refuse_cast(from, HIVE_DATE);
	return runtime_parse_date(value.value.text, value.size, &days) ? ITEM_INTEGER(days) : ITEM_NULL;
}

static HiveItem
as_text(HiveKind from, HiveKind to, int32 typmod, HiveItem value, Arena *arena)
{
	if (from == HIVE_BOOLEAN)
		value =
			runtime_text(value.value.integer ? "TRUE" : "FALSE", 5 - value.value.integer, arena);
	else
		value = runtime_spell(from, value, arena);
	if (to == HIVE_STRING)
		return value;

	int length = typmod - VARHDRSZ;

	value.size = pg_mbcharcliplen(value.value.text, value.size, length);
	if (to == HIVE_VARCHAR)
		return value;

	int spaces = length - pg_mbstrlen_with_len(value.value.text, value.size);
	char *padded = arena_allocate(arena, value.size + spaces);

	memset(mempcpy(padded, value.value.text, value.size), ' ', spaces);
	return ITEM_TEXT(padded, value.size + spaces);
}

static HiveItem
as_binary(HiveKind from, HiveItem value)
{
	if (!hive_kind_is_text(from))
		refuse_cast(from, HIVE_BINARY);

	const char *bytes = GetDatabaseEncoding() == PG_SQL_ASCII
							? value.value.text
							: pg_server_to_any(value.value.text, value.size, PG_UTF8);
	int size = bytes == value.value.text ? value.size : (int) strlen(bytes);

	return ITEM_DATUM(PointerGetDatum(cstring_to_text_with_len(bytes, size)));
}

HiveItem
runtime_cast(HiveKind from, HiveKind to, int32 typmod, HiveItem value, Arena *arena)
{
	if (from == HIVE_VOID || to == HIVE_VOID)
		return ITEM_NULL;
	if (from == to && typmod < 0 && !hive_kind_is_integer(to))
		return value;
	if (to == HIVE_BINARY)
		return as_binary(from, value);
	if (from == HIVE_CHAR)
		value.size = bpchartruelen((char *) value.value.text, value.size);
	if (hive_kind_is_text(to) && !hive_kind_is_nested(from))
		return as_text(from, to, typmod, value, arena);
	if (from == HIVE_BINARY || from > HIVE_VOID || to > HIVE_VOID)
		refuse_cast(from, to);
	if (to == HIVE_TIMESTAMP)
		return as_timestamp(from, value, arena);
	if (to == HIVE_DATE)
		return as_date(from, value);
	if (from == HIVE_DATE)
		return ITEM_NULL;
	if (to == HIVE_BOOLEAN)
		return ITEM_INTEGER(as_boolean(from, value));
	if (to == HIVE_DECIMAL)
		return runtime_fit_decimal(as_decimal(from, value, arena), typmod);
	return hive_kind_is_integer(to) ? as_integer(from, to, value, arena)
									: as_real(from, to, value, arena);
}
