/*
 * values_fuzz.c
 *		The fast parsers of numbers, booleans and times: whatever they accept, the C library reads
 *		the same.
 */
#include "value/calendar.h"
#include "value/short.h"

#include <errno.h>
#include <math.h>
#include <strings.h>
#include <time.h>

#include "fuzz.h"

#define SECONDS_TO_2000 946684800

/* One field, padded for us and terminated for the C library. */
typedef struct Field
{
	char *padded;
	char *string;
	uint32_t length;
} Field;

static bool
is_whole(const Field *field, const char *end)
{
	return field->length > 0 && end == field->string + field->length && errno == 0;
}

static void
require_integer(const Field *field, int64_t value)
{
	char *end;

	errno = 0;
	REQUIRE(value == strtoll(field->string, &end, 10) && is_whole(field, end));
}

static void
require_real(const Field *field, double value, bool is_float)
{
	char *end;

	errno = 0;

	double expected = is_float ? strtof(field->string, &end) : strtod(field->string, &end);

	REQUIRE(value == expected && !signbit(value) == !signbit(expected) && is_whole(field, end));
}

static void
check_numbers(const Field *field)
{
	int64_t integer;
	double real;

	if (number_parse_integer(field->padded, field->length, &integer))
		require_integer(field, integer);
	if (number_parse_double(field->padded, field->length, &real))
		require_real(field, real, false);
	if (number_parse_float(field->padded, field->length, &real))
		require_real(field, real, true);
	if (number_parse_boolean(field->padded, field->length, &integer))
		REQUIRE(strlen(field->string) == field->length &&
				(strcasecmp(field->string, integer ? "true" : "false") == 0 ||
				 (field->length == 1 && strchr(integer ? "tT1" : "fF0", *field->string))));
}

static void
check_short(const ShortLayer *layer, const Field *fields, int count, ShortGoal goal, int scale)
{
	static ShortFields parsed;
	double unit = number_double_powers[scale];
	bool any_rejected = false;

	parsed.count = count;
	for (int i = 0; i < count; i++)
		short_set(&parsed, i, fields[i].padded, (int) fields[i].length);

	bool says_rejected = layer->parse(&parsed, goal, unit, 1e15 - 1, '.');

	for (int i = 0; i < count; i++)
	{
		int64_t integer = (int64_t) parsed.words[i];
		double real;

		memcpy(&real, &integer, sizeof(real));
		if (parsed.sizes[i] != 0)
			any_rejected = true;
		else if (goal == SHORT_INTEGER)
			require_integer(&fields[i], integer);
		else if (goal == SHORT_DOUBLE || goal == SHORT_FLOAT)
			require_real(&fields[i], real, goal == SHORT_FLOAT);
		else /* Fifteen digits survive a double, but a scaled integer has no minus zero. */
			require_real(&fields[i],
						 integer == 0 && *fields[i].string == '-'
							 ? -0.0
							 : (double) integer / (goal == SHORT_SCALED
													   ? unit
													   : number_double_powers[parsed.tails[i]]),
						 false);
	}
	REQUIRE(any_rejected == says_rejected);
}

static void
check_short_reals(const ShortLayer *layer, const Field *fields, int count, bool is_single)
{
	static ShortFields parsed;
	bool any_rejected = false;

	parsed.count = count;
	for (int i = 0; i < count; i++)
		short_set_real(&parsed, i, fields[i].padded, (int) fields[i].length);

	bool says_rejected = layer->parse_reals(&parsed, is_single);

	for (int i = 0; i < count; i++)
	{
		double real;

		memcpy(&real, &parsed.words[i], sizeof(real));
		if (parsed.sizes[i] != 0)
			any_rejected = true;
		else
			require_real(&fields[i], real, is_single);
	}
	REQUIRE(any_rejected == says_rejected);
}

/* The time as the C library reads it, rounded to microseconds as PostgreSQL does. */
static void
require_timestamp(const Field *field, bool takes_offset, int64_t value)
{
	struct tm written = {0};
	char *rest = strptime(field->string, "%Y-%m-%d", &written);
	double fraction = 0;

	REQUIRE(rest == field->string + 10);
	if (field->length > 10)
	{
		REQUIRE(*rest == ' ' || *rest == 'T');
		rest = strptime(rest + 1, "%H:%M:%S", &written);
		REQUIRE(rest == field->string + 19);
	}
	if (*rest == '.')
		fraction = strtod(rest, &rest);
	if (takes_offset && *rest != '\0')
		rest = strptime(rest, "%z", &written);
	REQUIRE(rest == field->string + field->length);

	struct tm normal = written;
	int64_t seconds = timegm(&normal) - written.tm_gmtoff - SECONDS_TO_2000;

	REQUIRE(normal.tm_mday == written.tm_mday && normal.tm_sec == written.tm_sec);
	REQUIRE(value == seconds * CALENDAR_SECOND + (int64_t) rint(fraction * 1e6));
}

static void
check_calendar(const Field *field)
{
	int64_t value;

	if (calendar_parse_date(field->padded, field->length, &value))
	{
		CalendarDate date = calendar_date((int32_t) value);

		require_timestamp(field, false, value * 86400 * CALENDAR_SECOND);
		REQUIRE(calendar_days(date.year, date.month, date.day) == value);
	}
	for (int takes_offset = 0; takes_offset <= 1; takes_offset++)
		if (calendar_parse_timestamp(field->padded, field->length, 9, takes_offset, &value))
			require_timestamp(field, takes_offset, value);
}

FUZZ_TARGET(input)
{
	static const char *const fillers[] = {"7", ".5", "e1", "-1", ":00", "\xFF"};
	const char *filler = FUZZ_PICK(&input, fillers);
	int scale = (int) fuzz_choose(&input, SHORT_DIGITS + 1);
	Field fields[SHORT_LANES + 1];
	int count = 0;

	for (; count <= SHORT_LANES && input.length > 0; count++)
	{
		FuzzCase text = fuzz_take_until(&input, ',');

		fields[count] = (Field){fuzz_copy(text, "", TEXT_PADDING, filler),
								fuzz_copy(text, "", 1, " "), text.length};
		fields[count].string[text.length] = '\0';
		check_numbers(&fields[count]);
		check_calendar(&fields[count]);
	}
	for (const ShortLayer *const *layer = short_layers; *layer != NULL; layer++)
	{
		if (!(*layer)->available())
			continue;
		for (ShortGoal goal = SHORT_DOUBLE; goal <= SHORT_DECIMAL; goal++)
			check_short(*layer, fields, count, goal, scale);
		check_short_reals(*layer, fields, count, false);
		check_short_reals(*layer, fields, count, true);
	}
	while (count-- > 0)
	{
		free(fields[count].padded);
		free(fields[count].string);
	}
}
