/*
 * print.c
 *		From values to text: a loop over a column for each common type, and the type's own output
 *		function, kept from the session's settings, for what those leave.
 */
#include "value/print.h"

#include <float.h>
#include <math.h>

#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "utils/builtins.h"
#include "utils/bytea.h"
#include "utils/date.h"
#include "utils/datetime.h"
#include "utils/float.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"

#include "value/decimal.h"
#include "value/hive_rules.h"
#include "value/print_digits.h"
#include "value/short.h"
#include "value/uuid_digits.h"

/* The settings that output functions consult. */
typedef struct OutputSettings
{
	int date_style;
	int interval_style;
	pg_tz *zone;
	int float_digits;
	int bytea_output;
} OutputSettings;

static OutputSettings
swap_settings(OutputSettings next)
{
	OutputSettings previous = {DateStyle, IntervalStyle, session_timezone, extra_float_digits,
							   bytea_output};

	DateStyle = next.date_style;
	IntervalStyle = next.interval_style;
	session_timezone = next.zone;
	extra_float_digits = next.float_digits;
	bytea_output = next.bytea_output;
	return previous;
}

/* These types leave out a schema that is on the search_path, which a reader's may not be. */
static bool
names_object(Oid type)
{
	return type == REGCLASSOID || type == REGTYPEOID || type == REGPROCOID ||
		   type == REGPROCEDUREOID || type == REGOPEROID || type == REGOPERATOROID ||
		   type == REGCONFIGOID || type == REGDICTIONARYOID || type == REGCOLLATIONOID;
}

static char *
qualified_name(ValuePrinter *printer, Datum value)
{
	int level = NewGUCNestLevel();

	set_config_option("search_path", "pg_catalog", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE,
					  true, 0, false);

	char *text = OutputFunctionCall(&printer->output, value);

	AtEOXact_GUC(true, level);
	return text;
}

static char *
call_output(ValuePrinter *printer, Datum value)
{
	static pg_tz *utc;
	char *volatile text = NULL;

	if (names_object(printer->type.oid))
		return qualified_name(printer, value);
	if (utc == NULL)
		utc = pg_tzset_offset(0);

	OutputSettings session =
		swap_settings((OutputSettings){USE_ISO_DATES, INTSTYLE_POSTGRES, utc, 1, BYTEA_OUTPUT_HEX});

	PG_TRY();
	{
		text = OutputFunctionCall(&printer->output, value);
	}
	PG_FINALLY();
	{
		swap_settings(session);
	}
	PG_END_TRY();
	return text;
}

static NO_RETURN void
refuse(ValuePrinter *printer, Datum value, int code, const char *why, const char *hint)
{
	ereport(ERROR, errcode(code),
			errmsg("cannot write \"%s\": %s", call_output(printer, value), why),
			errhint("%s", hint));
}

/* Java's layout of the shortest digits: an exponent only outside 0.001 to 9999999. */
static char *
print_float(char *out, double number, bool is_single)
{
	char shortest[DOUBLE_SHORTEST_DECIMAL_LEN];
	char digits[2 * DOUBLE_SHORTEST_DECIMAL_LEN];
	int count = 0;
	int whole = 0; /* the digits before the point; less than one if zeros follow it */
	bool after_point = false;
	const char *next = shortest;

	if (isnan(number))
		return stpcpy(out, "NaN");
	if (signbit(number))
		*out++ = '-';
	number = fabs(number);
	if (isinf(number) || number == 0)
		return stpcpy(out, number == 0 ? "0.0" : "Infinity");

	/* There PostgreSQL lays a fraction out as Java does. */
	if (number >= 1e-3 && number < 1e6 && number != (int) number)
		return out + (is_single ? float_to_shortest_decimal_bufn((float) number, out)
								: double_to_shortest_decimal_bufn(number, out));

	if (is_single)
		float_to_shortest_decimal_buf((float) number, shortest);
	else
		double_to_shortest_decimal_buf(number, shortest);
	memset(digits, '0', sizeof(digits));
	for (; *next != '\0' && *next != 'e'; next++)
	{
		if (*next == '.')
			after_point = true;
		else if (*next == '0' && count == 0)
			whole -= after_point;
		else
		{
			digits[count++] = *next;
			whole += !after_point;
		}
	}
	if (*next == 'e')
		whole += pg_strtoint32(next + 1);
	while (count > 1 && digits[count - 1] == '0')
		count--;

	bool has_exponent = whole < 1 || whole > 7;
	int before = has_exponent ? 1 : whole;
	int after = Max(count - before, 1);

	memcpy(out, digits, before);
	out[before] = '.';
	memcpy(out + before + 1, digits + before, after);
	out += before + 1 + after;
	if (!has_exponent)
		return out;
	*out = 'E';
	return digits_integer(out + 1, whole - 1);
}

static char *
print_any_float(char *out, double number, bool is_single)
{
	char *end = is_single ? NULL : digits_double(out, number);

	if (LIKELY(end != NULL))
		return end;

	Shortest shortest = digits_find_shortest(number, is_single);

	if (UNLIKELY(shortest.digits == 0))
		return print_float(out, number, is_single);
	return digits_put_shortest(out, shortest, number < 0, is_single);
}

/*
 * Java 8 spells a whole number that fits a long by rounding off only as many digits as a quarter of
 * the gap to its neighbor has, which may leave more than the shortest has.
 */
static char *
print_whole_float(char *out, double number, bool is_single)
{
	int spare_bits = ilogb(number) - (is_single ? FLT_MANT_DIG : DBL_MANT_DIG) - 1;
	int dropped = spare_bits > 0 ? (int) (spare_bits * M_LN2 / M_LN10) : 0;
	uint64 unit = number_powers_of_ten[dropped];
	char *first = out + (number < 0);
	char *end = digits_unsigned(first + 1, ((uint64) fabs(number) + unit / 2) / unit);
	int exponent = (int) (end - first) - 2 + dropped;

	*out = '-';
	first[0] = first[1];
	first[1] = '.';
	while (end > first + 3 && end[-1] == '0')
		end--;
	*end = 'E';
	return digits_integer(end + 1, exponent);
}

char *
value_print_float(char *out, double number, bool is_single)
{
	digits_init();
	if (fabs(number) >= (is_single ? 0x1p24 : 0x1p53) && fabs(number) < 0x1p63)
		return print_whole_float(out, number, is_single);
	return print_any_float(out, number, is_single);
}

char *
value_print_integer(char *out, int64 number)
{
	digits_init();
	return digits_integer(out, number);
}

char *
value_print_decimal(char *out, int64 digits, int scale)
{
	digits_init();
	return digits_decimal(out, digits, scale);
}

char *
value_print_date(char *out, int64 days)
{
	return digits_date(out, days);
}

char *
value_print_timestamp(char *out, int64 time)
{
	digits_init();
	return digits_timestamp(out, time);
}

static ALWAYS_INLINE char *
print_timestamp(const ValuePrinter *printer, char *out, Timestamp time)
{
	if (printer->spelling->hive_rules && hive_lacks_day(calendar_day_of(time)))
		return NULL;
	return digits_timestamp(out, time);
}

/* Those of the types that have a fast printer.  It is inlined for each. */
static ALWAYS_INLINE char *
print_fast(Oid type, const ValuePrinter *printer, char *out, Value value, int32 size)
{
	char *end;

	switch (type)
	{
		case BOOLOID:
			store_word(out, value.integer ? load_word("true    ") : load_word("false   "));
			return out + 5 - value.integer;
		case INT2OID:
			if (printer->is_tinyint && value.integer != (int8) value.integer)
				return NULL;
			return digits_integer(out, value.integer);
		case INT4OID:
		case INT8OID:
			return digits_integer(out, value.integer);
		case FLOAT4OID:
			return print_any_float(out, value.real, true);
		case FLOAT8OID:
			return print_any_float(out, value.real, false);
		case TIMEOID:
			return digits_time(out, value.integer);
		case UUIDOID:
			return uuid_print(out, DatumGetPointer(value.datum));
		case NUMERICOID:
			return UNLIKELY(size == DECIMAL_WIDE) ? NULL : digits_decimal(out, value.integer, size);
		case DATEOID:
			if (printer->spelling->hive_rules && hive_lacks_day(value.integer))
				return NULL;
			return digits_date(out, value.integer);
		case TIMESTAMPOID:
			return print_timestamp(printer, out, value.integer);
		case TIMESTAMPTZOID:
			end = printer->spelling->zone ? NULL : print_timestamp(printer, out, value.integer);
			return end && printer->shows_offset ? stpcpy(end, "+00") : end;
		default:
			return NULL;
	}
}

static void
use_decimal_comma(const ValuePrinter *printer, char *text, size_t length)
{
	char *point = printer->spelling->decimal_comma ? memchr(text, '.', length) : NULL;

	if (point != NULL && (printer->type.kind == VALUE_FLOAT || printer->type.kind == VALUE_DECIMAL))
		*point = ',';
}

/* What the clocks of a zone showed.  Returns false if they showed the same at another time. */
static bool
read_clock(TimestampTz time, pg_tz *zone, ClockTime *clock)
{
	struct pg_tm parts;
	fsec_t fraction;
	int west = 0;

	*clock = (ClockTime){.local = time, .has_offset = true};
	if (zone == NULL || timestamp2tm(time, &west, &parts, &fraction, NULL, zone) != 0)
		return zone == NULL;
	clock->offset = -west;
	clock->local += clock->offset * USECS_PER_SEC;
	return DetermineTimeZoneOffset(&parts, zone) == west;
}

static void
print_by_pattern(ValuePrinter *printer, Datum value, StringInfo out)
{
	ClockTime clock = {0};
	ClockTime read_back;
	int start = out->len;
	int overflow = 0;
	bool is_certain = true;

	clock.local = printer->type.oid == DATEOID
					  ? date2timestamp_opt_overflow(DatumGetDateADT(value), &overflow)
					  : DatumGetTimestamp(value);

	bool is_finite = !TIMESTAMP_NOT_FINITE(clock.local);

	if (is_finite && printer->type.oid == TIMESTAMPTZOID)
		is_certain = read_clock(clock.local, printer->spelling->zone, &clock);
	if (!is_finite || !date_pattern_print(printer->pattern, clock, out) ||
		!(is_certain ||
		  (date_pattern_parse(printer->pattern, out->data + start, out->len - start, &read_back) &&
		   read_back.has_offset)))
		refuse(printer, value, ERRCODE_DATETIME_FIELD_OVERFLOW,
			   psprintf("the pattern \"%s\" would lose a part of it",
						date_pattern_text(printer->pattern)),
			   "Round the value, or change the option \"date_format\" or \"timestamp_format\".");
}

static void
print_general(ValuePrinter *printer, Datum value, StringInfo out)
{
	const ValueType *type = &printer->type;
	int start = out->len;
	ClockTime clock;

	if (printer->pattern != NULL)
	{
		print_by_pattern(printer, value, out);
		return;
	}
	if (type->oid == TIMESTAMPTZOID && !TIMESTAMP_NOT_FINITE(DatumGetTimestampTz(value)) &&
		read_clock(DatumGetTimestampTz(value), printer->spelling->zone, &clock))
	{
		char text[DIGITS_ROOM];
		char *end = print_timestamp(printer, text, clock.local);

		if (end != NULL)
		{
			appendBinaryStringInfo(out, text, (int) (end - text));
			return;
		}
	}

	/* An integer, a date or a timestamp comes this far only if it is one that Hive doesn't have. */
	if (type->oid == INT2OID)
		refuse(printer, value, ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE, "it is out of range for tinyint",
			   "Change the column's option \"hive_type\".");
	if (printer->spelling->hive_rules &&
		(type->kind == VALUE_INTEGER ||
		 (type->kind == VALUE_DECIMAL &&
		  (numeric_is_nan(DatumGetNumeric(value)) || numeric_is_inf(DatumGetNumeric(value))))))
		refuse(printer, value, ERRCODE_DATA_EXCEPTION, "Hive has no way to spell it",
			   "Write NULL in its place, or drop the table's option \"hive_rules\".");
	appendStringInfoString(out, call_output(printer, value));
	use_decimal_comma(printer, out->data + start, out->len - start);
}

void
value_printer_init(ValuePrinter *printer, Oid type, int32 typmod, const Spelling *spelling)
{
	Oid function;
	bool is_varlena;

	*printer = (ValuePrinter){.type = value_type(type, typmod), .spelling = spelling};
	type = printer->type.oid;
	printer->pattern = spelling_pattern(spelling, type);
	printer->is_tinyint = spelling_is_tinyint(spelling);

	/* Hive takes no offset, and other readers would take a time without one for their own. */
	printer->shows_offset = !spelling->hive_rules && !spelling->hive_nesting;
	digits_init();
	getTypeOutputInfo(type, &function, &is_varlena);
	fmgr_info(function, &printer->output);
}

bool
value_prints_plainly(const ValuePrinter *printer)
{
	return printer->type.kind != VALUE_TEXT && printer->type.kind != VALUE_DATUM &&
		   printer->pattern == NULL;
}

void
value_print_one(ValuePrinter *printer, Datum datum, StringInfo out)
{
	const ValueType *type = &printer->type;
	Value value = {.datum = datum};
	int32 scale = 0;
	char digits[DIGITS_ROOM];

	if (type->kind == VALUE_TEXT)
	{
		text *plain = DatumGetTextPP(datum);

		appendBinaryStringInfo(out, VARDATA_ANY(plain), VARSIZE_ANY_EXHDR(plain));
		return;
	}
	if (type->kind == VALUE_INTEGER && type->length < 8)
		value.integer = type->length == 4	? DatumGetInt32(datum)
						: type->length == 2 ? DatumGetInt16(datum)
											: DatumGetBool(datum);
	else if (type->kind == VALUE_FLOAT)
		value.real = type->oid == FLOAT4OID ? DatumGetFloat4(datum) : DatumGetFloat8(datum);
	else if (type->kind == VALUE_DECIMAL &&
			 !decimal_from_numeric(DatumGetNumeric(datum), &value.integer, &scale))
		scale = DECIMAL_WIDE;

	char *end = printer->pattern ? NULL : print_fast(type->oid, printer, digits, value, scale);

	if (end == NULL)
	{
		print_general(printer, datum, out);
		return;
	}
	use_decimal_comma(printer, digits, end - digits);
	appendBinaryStringInfo(out, digits, (int) (end - digits));
}

/* The texts of a column, as they are put one after another. */
typedef struct Printing
{
	const ValuePrinter *printer;
	const Column *column;
	Column *texts;
	char *out;
} Printing;

static ALWAYS_INLINE char *
keep_text(Column *texts, size_t row, char *start, char *end)
{
	texts->values[row].text = start;
	texts->sizes[row] = (int32) (end - start);
	return end;
}

/* Returns the rows that it left. */
static ALWAYS_INLINE Selection
print_each(Oid type, Printing *printing, Selection rows, uint16 *rejects)
{
	const Column *const column = printing->column;
	const ValuePrinter *const printer = printing->printer;
	Column *const texts = printing->texts;
	char *out = printing->out;
	int count = 0;

	foreach_row(row, rows)
	{
		char *end = print_fast(type, printer, out, column->values[row], column->sizes[row]);

		if (UNLIKELY(end == NULL))
		{
			rejects[count++] = row;
			end = out;
		}
		out = keep_text(texts, row, out, end);
	}
	printing->out = out;
	return (Selection){rejects, count};
}

/* Returns the rows that it left. */
static Selection
print_many_reals(bool is_single, Printing *printing, Selection rows, uint16 *rejects)
{
	const Value *const values = printing->column->values;
	Column *const texts = printing->texts;
	char *out = printing->out;
	ShortFields fields;
	int count = 0;

	if (rows.count < SHORT_LANES || short_layer() == NULL)
		return rows;
	fields.count = rows.count;
	foreach_row(row, rows)
		fields.words[row_at] = values[row].integer;
	short_layer()->print_reals(&fields, is_single);
	foreach_row(row, rows)
	{
		rejects[count] = row;
		count += fields.sizes[row_at] == 0;
		out = keep_text(texts, row, out, short_get_real(&fields, row_at, out));
	}
	printing->out = out;
	return (Selection){rejects, count};
}

static Selection
print_typed(Printing *printing, Selection rows, uint16 *rejects)
{
#define PRINT_TYPE(type) \
	case type: \
		return print_each(type, printing, rows, rejects)

	switch (printing->printer->type.oid)
	{
		PRINT_TYPE(BOOLOID);
		PRINT_TYPE(INT2OID);
		PRINT_TYPE(NUMERICOID);
		PRINT_TYPE(UUIDOID);
		PRINT_TYPE(TIMEOID);
		PRINT_TYPE(DATEOID);
		PRINT_TYPE(TIMESTAMPOID);
		PRINT_TYPE(TIMESTAMPTZOID);
		case FLOAT4OID:
			return print_each(FLOAT4OID, printing, print_many_reals(true, printing, rows, rejects),
							  rejects);
		case FLOAT8OID:
			return print_each(FLOAT8OID, printing, print_many_reals(false, printing, rows, rejects),
							  rejects);
		default:
			return print_each(INT8OID, printing, rows, rejects);
	}
}

/* Returns the rows that need the general path. */
static Selection
print_common(const ValuePrinter *printer, const Column *column, Selection rows, Column *texts,
			 Arena *arena, uint16 *rejects)
{
	size_t longest = printer->type.oid == UUIDOID ? UUID_CHARACTERS : 32;
	size_t room = rows.count * longest + DIGITS_ROOM;
	char *start = arena_allocate(arena, room);
	Printing printing = {printer, column, texts, start};
	Selection left = print_typed(&printing, rows, rejects);

	arena_give_back(arena, start + room - printing.out);
	if (printer->spelling->decimal_comma)
		foreach_row(row, rows)
			use_decimal_comma(printer, (char *) texts->values[row].text, texts->sizes[row]);
	return left;
}

void
value_print_column(ValuePrinter *printer, const Column *column, Selection rows, Column *texts,
				   Arena *arena)
{
	RowList rejects;
	StringInfoData text;

	if (printer->type.kind == VALUE_TEXT)
	{
		column_copy(texts, column, rows);
		return;
	}
	if (rows.count > 0 && (value_prints_plainly(printer) || printer->type.oid == UUIDOID ||
						   printer->type.oid == TIMEOID))
		rows = print_common(printer, column, rows, texts, arena, rejects);
	if (rows.count == 0)
		return;

	initStringInfo(&text);
	foreach_row(row, rows)
	{
		CHECK_FOR_INTERRUPTS();
		resetStringInfo(&text);
		print_general(printer, column_datum(&printer->type, column, (int) row), &text);
		texts->values[row].text = memcpy(arena_allocate(arena, text.len), text.data, text.len);
		texts->sizes[row] = text.len;
	}
	pfree(text.data);
}
