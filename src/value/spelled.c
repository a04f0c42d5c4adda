/*
 * spelled.c
 *		The fast path for a column with a spelling of its own: a pattern, a zone, or separators in
 *		its numbers.
 */
#include "value/spelled.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/datetime.h"

#include "value/calendar.h"

/* A day on which a zone's clocks are not changed. */
typedef struct SteadyDay
{
	const pg_tz *zone;
	int32 day;
	int32 east; /* seconds */
} SteadyDay;

/* Eleven years' worth.  A zone lasts as long as the process. */
static SteadyDay steady_days[4096];

/* No zone is a whole day from UTC, so a day is steady if those around it are so in UTC. */
static bool
learn_day(const pg_tz *zone, int32 day, SteadyDay *steady)
{
	pg_time_t before = ((int64) day - 1 + POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY;
	pg_time_t change;
	long east;
	long next_east;
	int is_summer;
	int changes =
		pg_next_dst_boundary(&before, &east, &is_summer, &change, &next_east, &is_summer, zone);

	if (changes < 0 || (changes > 0 && change <= before + (int64) 3 * SECS_PER_DAY))
		return false;
	*steady = (SteadyDay){zone, day, (int32) east};
	return true;
}

/* In an hour that is skipped or repeated, PostgreSQL's choice stands. */
static int64
local_to_utc(pg_tz *zone, int64 local)
{
	struct pg_tm fields;
	fsec_t fraction;

	if (zone == NULL)
		return local;

	int32 day = calendar_day_of(local);
	SteadyDay *steady = &steady_days[(uint32) day % lengthof(steady_days)];

	if (LIKELY(steady->zone == zone && steady->day == day) || learn_day(zone, day, steady))
		return local - steady->east * USECS_PER_SEC;
	timestamp2tm(local, NULL, &fields, &fraction, NULL, NULL);
	return local + DetermineTimeZoneOffset(&fields, zone) * USECS_PER_SEC;
}

bool
spelled_time(const ValueParser *parser, const char *text, int length, int64 *value)
{
	const ValueType *type = &parser->type;
	ClockTime time;

	if (!date_pattern_parse(parser->pattern, text, length, &time) ||
		(type->oid == TIMESTAMPOID && time.offset != 0))
		return false;
	if (type->oid == DATEOID)
		*value = calendar_day_of(time.local);
	else if (type->oid == TIMESTAMPOID || time.has_offset)
		*value = time.local - time.offset * USECS_PER_SEC;
	else
		*value = local_to_utc(parser->spelling->zone, time.local);
	if (type->oid != DATEOID && type->typmod >= 0)
		*value = DatumGetTimestamp(DirectFunctionCall2(timestamp_scale, TimestampGetDatum(*value),
													   Int32GetDatum(type->typmod)));
	return true;
}

static bool
zoned_time(const ValueParser *parser, const char *text, int length, int64 *value)
{
	int decimals = calendar_decimals(parser->type.typmod);

	if (!calendar_parse_any_timestamp(text, length, decimals, false, value))
		return calendar_parse_any_timestamp(text, length, decimals, true, value);
	*value = local_to_utc(parser->spelling->zone, *value);
	return true;
}

static Selection
parse_times(const ValueParser *parser, Column *column, Selection rows, uint16 *rejects)
{
	int count = 0;

	foreach_row(row, rows)
	{
		int64 value;

		if ((parser->pattern ? spelled_time : zoned_time)(parser, column->values[row].text,
														  column->sizes[row], &value))
			column->values[row].integer = value;
		else
			rejects[count++] = row;
	}
	return (Selection){rejects, count};
}

static int
count_digits(const char *text, const char *end)
{
	int count = 0;

	while (text + count < end && (uint8) (text[count] - '0') <= 9)
		count++;
	return count;
}

int
spelled_number(const Spelling *spelling, const char *text, int length, char *plain)
{
	const char *end = text + length;
	char thousands = spelling->thousands_separator;
	char *out = plain;

	while (text < end && (*text == ' ' || *text == '-' || *text == '+'))
		*out++ = *text++;

	int digits = thousands != '\0' ? count_digits(text, end) : 0;

	/* In 0,125 and 1234,567 the comma divides no thousands. */
	if (digits > 0 && digits <= 3 && *text != '0')
		for (; text + digits < end && text[digits] == thousands &&
			   count_digits(text + digits + 1, end) == 3;
			 text += digits + 1, digits = 3)
			out = mempcpy(out, text, digits);
	for (; text < end; text++)
	{
		if (*text == '.' && spelling->decimal_comma)
			return -1;
		*out++ = (char) (*text == ',' && spelling->decimal_comma ? '.' : *text);
	}
	return (int) (out - plain);
}

static Selection
parse_plain(const ValueParser *parser, Column *column, Selection rows, uint16 *space, Arena *arena)
{
	return parser->spelling->hive_rules
			   ? value_parse_fast_as_hive(parser, column, rows, space, arena)
			   : value_parse_fast(&parser->type, column, rows, space, arena);
}

static Selection
parse_numbers(const ValueParser *parser, Column *column, Selection rows, uint16 *space,
			  Arena *arena)
{
	Value texts[BATCH_ROWS];
	int32 sizes[BATCH_ROWS];

	memcpy(texts, column->values, sizeof(texts));
	memcpy(sizes, column->sizes, sizeof(sizes));
	foreach_row(row, rows)
	{
		char *plain = arena_allocate(arena, sizes[row]);
		int length = spelled_number(parser->spelling, texts[row].text, sizes[row], plain);

		column->values[row].text = length > 0 ? plain : memset(plain, '?', sizes[row]);
		column->sizes[row] = length > 0 ? length : sizes[row];
	}
	rows = parse_plain(parser, column, rows, space, arena);
	foreach_row(row, rows)
	{
		column->values[row] = texts[row];
		column->sizes[row] = sizes[row];
	}
	return rows;
}

bool
spelled_like_code(const ValueParser *parser, const char *text, int length)
{
	int at = 0;

	while (at < length && text[at] == ' ')
		at++;
	return length - at > 1 && text[at] == '0' && (uint8) (text[at + 1] - '0') <= 9 &&
		   parser->spelling->refuses_leading_zeros && spelled_as_integer(parser);
}

/* May one of the fields start with a zero that the spelling refuses? */
static bool
short_has_code(const ValueParser *parser, const ShortFields *fields, int count)
{
	uint64 found = 0;

	if (!parser->spelling->refuses_leading_zeros || !spelled_as_integer(parser))
		return false;
	for (int i = 0; i < count; i++)
		found |= (uint64) ((uint8) fields->words[i] == '0') & (fields->sizes[i] > 1);
	return found != 0;
}

static bool
has_code(const ValueParser *parser, const Column *column, Selection rows)
{
	foreach_row(row, rows)
		if (spelled_like_code(parser, column->values[row].text, column->sizes[row]))
			return true;
	return false;
}

Selection
value_parse_column(ValueParser *parser, Column *column, Selection rows, uint16 *space, Arena *arena)
{
	if (parser->pattern != NULL && parser->type.oid == DATEOID &&
		pg_strcasecmp(date_pattern_text(parser->pattern), "YYYY-MM-DD") == 0)
		rows = parse_plain(parser, column, rows, space, arena);
	if (parser->pattern != NULL ||
		(parser->type.oid == TIMESTAMPTZOID && parser->spelling->zone != NULL))
		return parse_times(parser, column, rows, space);
	if (parser->spelling->refuses_leading_zeros && spelled_as_integer(parser) &&
		has_code(parser, column, rows))
		return rows;
	if (spelled_with_separators(parser))
		return parse_numbers(parser, column, rows, space, arena);
	return parse_plain(parser, column, rows, space, arena);
}

static char
point_of(const Spelling *spelling)
{
	return spelling->decimal_comma ? ',' : '.';
}

/* A number with a thousands separator is rejected, like any other with a stray character. */
bool
value_spelling_is_short(const ValueParser *parser)
{
	return value_has_short_form(&parser->type) && parser->greatest != PG_INT8_MAX &&
		   parser->spelling->thousands_separator != point_of(parser->spelling);
}

Selection
value_parse_short_column(const ValueParser *parser, ShortFields *fields, Column *column,
						 Selection rows, uint16 *space)
{
	if (short_has_code(parser, fields, rows.count))
		return rows;
	return value_parse_short_with(&parser->type, point_of(parser->spelling), fields, column, rows,
								  space);
}
