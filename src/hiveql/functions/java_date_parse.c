/*
 * java_date_parse.c
 *		Reads a time by a pattern of SimpleDateFormat's.
 */
#include "hiveql/functions/java_date.h"

#include "access/xact.h"

/* A year of two digits is one of the hundred that start this many years ago. */
#define SHORT_YEARS_BACK 80

/* What the text has said, by the letter of each field. */
typedef struct Reading
{
	int64 values['z' - 'A' + 1];
	uint64 letters;
	bool has_short_year;
} Reading;

#define VALUE(reading, letter) ((reading)->values[(letter) - 'A'])
#define HAS(reading, letter) (((reading)->letters >> ((letter) - 'A') & 1) != 0)
#define VALUE_OR(reading, letter, otherwise) \
	(HAS(reading, letter) ? VALUE(reading, letter) : (otherwise))

/* As Java reads them, in minutes east of UTC.  A name comes before those that it starts with. */
static const struct
{
	const char *name;
	int offset;
} zones[] = {
	{"UTC", 0},		{"Coordinated Universal Time", 0},
	{"PST", -480},	{"PDT", -420},
	{"MST", -420},	{"MDT", -360},
	{"CST", -360},	{"CDT", -300},
	{"EST", -300},	{"EDT", -240},
	{"AST", -240},	{"ADT", -180},
	{"HST", -600},	{"AKST", -540},
	{"AKDT", -480}, {"NST", -210},
	{"NDT", -150},	{"BRT", -180},
	{"WET", 0},		{"WEST", 60},
	{"BST", 60},	{"CET", 60},
	{"CEST", 120},	{"EET", 120},
	{"EEST", 180},	{"IST", 120},
	{"SAST", 120},	{"MSK", 180},
	{"PKT", 300},	{"HKT", 480},
	{"SGT", 480},	{"JST", 540},
	{"KST", 540},	{"AWST", 480},
	{"ACST", 570},	{"AEST", 600},
	{"AEDT", 660},	{"NZST", 720},
	{"NZDT", 780},
};

bool
java_date_lenient_day(int64 year, int64 month, int64 day, int64 *days)
{
	int64 years = cast_divide_down(month - 1, 12);

	year += years;
	if (year < 1 || year > JULIAN_MAXYEAR)
		return false;
	*days = calendar_days(year, month - 12 * years, 1) + day - 1;
	return *days >= JAVA_DATE_FIRST_DAY && *days < JAVA_DATE_END_DAY;
}

static bool
take_word(Cursor *cursor, const char *word)
{
	int64 length = (int64) strlen(word);

	if (length > cursor->end - cursor->at || pg_strncasecmp(cursor->at, word, length) != 0)
		return false;
	cursor->at += length;
	return true;
}

/* A sign and hours, and then minutes with a colon (3), without (2) or none (1).  In minutes. */
static bool
take_offset(Cursor *cursor, int form, int least_digits, int64 *offset)
{
	bool is_west = take_byte(cursor, '-');
	int64 hours;
	int64 minutes = 0;

	if ((!is_west && !take_byte(cursor, '+')) || take_number(cursor, 2, &hours) < least_digits ||
		(form == 3 && !take_byte(cursor, ':')) ||
		(form > 1 && take_number(cursor, 2, &minutes) < 2))
		return false;
	*offset = (hours * 60 + minutes) * (is_west ? -1 : 1);
	return hours <= 23 && minutes <= 59;
}

static bool
is_at_sign(const Cursor *cursor)
{
	return cursor->at < cursor->end && (*cursor->at == '+' || *cursor->at == '-');
}

static bool
take_zone(Cursor *cursor, JavaField field, int64 *offset)
{
	*offset = 0;
	if (field.letter == 'X')
		return take_byte(cursor, 'Z') || take_offset(cursor, field.count, 2, offset);
	if (is_at_sign(cursor))
		return take_offset(cursor, 2, 2, offset);
	if (take_word(cursor, "GMT"))
		return !is_at_sign(cursor) || take_offset(cursor, 3, 1, offset);
	for (size_t i = 0; i < lengthof(zones); i++)
		if (take_word(cursor, zones[i].name))
		{
			*offset = zones[i].offset;
			return true;
		}
	return false;
}

static bool
is_number(JavaField field)
{
	return strchr("GEazZX", field.letter) == NULL &&
		   !((field.letter == 'M' || field.letter == 'L') && field.count >= 3);
}

/* A number that another follows at once ends at "limit". */
static bool
take_integer(Cursor *cursor, const char *limit, int64 *number, int *digits)
{
	Cursor part = {cursor->at, limit};
	bool is_negative = take_byte(&part, '-');

	*digits = take_number(&part, 18, number);
	cursor->at = part.at;
	if (is_negative)
		*number = -*number;
	return *digits > 0 && *number == (int32) *number;
}

/* Fields that say the same thing are kept under one letter. */
static bool
take_field(Cursor *cursor, JavaField field, bool is_packed, Reading *reading)
{
	static const char *const eras[] = {"AD", NULL};
	const char *start = cursor->at;
	char letter = (char) (field.letter == 'L' ? 'M' : field.letter);
	int64 value = 0;
	int digits = 0;
	bool is_read;

	while (take_byte(cursor, ' ') || take_byte(cursor, '\t'))
		continue;
	if (is_number(field))
		is_read =
			(!is_packed ||
			 (field.count <= cursor->end - start && start + field.count > cursor->at)) &&
			take_integer(cursor, is_packed ? start + field.count : cursor->end, &value, &digits);
	else if (strchr("zZX", letter) != NULL)
	{
		is_read = take_zone(cursor, field, &value);
		letter = 'Z';
	}
	else
	{
		cursor->at = start;
		is_read = take_name(cursor,
							letter == 'M'	? date_month_names
							: letter == 'E' ? date_day_names
							: letter == 'a' ? date_half_day_names
											: eras,
							&value);
	}

	if ((letter | 0x20) == 'y')
		reading->has_short_year = field.count <= 2 && digits == 2 && value >= 0;
	else if (letter == 'E' || letter == 'u')
	{
		value = ((letter == 'E' ? value + 5 : value) % 7 + 7) % 7;
		letter = 'E';
	}
	else if (letter == 'k' || letter == 'h')
	{
		value = value == (letter == 'k' ? 24 : 12) ? 0 : value;
		letter = letter == 'k' ? 'H' : 'K';
	}
	VALUE(reading, letter) = value;
	reading->letters |= UINT64_C(1) << (letter - 'A');
	return is_read;
}

/* The day that the most exact of the fields name, as days after the first of their period. */
static bool
day_of(const Reading *reading, int64 year, int64 *days)
{
	bool by_day = !HAS(reading, 'Y') && (HAS(reading, 'd') || HAS(reading, 'D'));
	bool by_year = by_day ? !HAS(reading, 'd') : HAS(reading, 'Y') || HAS(reading, 'w');
	int64 weekday = VALUE_OR(reading, 'E', 0);

	if (!java_date_lenient_day(year, by_year ? 1 : VALUE_OR(reading, 'M', 1), 1, days))
		return false;
	if (by_day)
		*days += VALUE(reading, by_year ? 'D' : 'd') - 1;
	else if (by_year || HAS(reading, 'W'))
		*days += weekday - java_date_weekday(*days) +
				 7 * (VALUE_OR(reading, by_year ? 'w' : 'W', 1) - 1);
	else if (HAS(reading, 'E') || HAS(reading, 'F'))
		*days += (weekday - java_date_weekday(*days) + 7) % 7 + 7 * (VALUE_OR(reading, 'F', 1) - 1);
	return true;
}

static bool
time_of(const Reading *reading, int64 year, Timestamp *time)
{
	int64 days;

	if (!day_of(reading, year, &days))
		return false;

	int64 hour =
		VALUE_OR(reading, 'H', VALUE_OR(reading, 'K', 0) + 12 * (VALUE_OR(reading, 'a', 1) - 1));
	int64 minutes = (days * 24 + hour) * 60 + VALUE_OR(reading, 'm', 0) - VALUE_OR(reading, 'Z', 0);
	Wide microseconds = (Wide) (minutes * 60 + VALUE_OR(reading, 's', 0)) * USECS_PER_SEC +
						(Wide) VALUE_OR(reading, 'S', 0) * 1000;

	*time = (Timestamp) microseconds;
	return microseconds >= JAVA_DATE_FIRST_DAY * USECS_PER_DAY && microseconds < END_TIMESTAMP;
}

bool
java_date_parse(const JavaDate *pattern, Slice text, Timestamp *time)
{
	Cursor cursor = {text.bytes, text.bytes + text.size};
	Reading reading;

	reading.letters = 0;
	reading.has_short_year = false;
	for (int i = 0; i < pattern->count; i++)
	{
		JavaField field = pattern->fields[i];

		if (field.letter == '\0'
				? !take_byte(&cursor, field.count)
				: !take_field(&cursor, field,
							  i + 1 < pattern->count && pattern->fields[i + 1].letter != '\0',
							  &reading))
			return false;
	}

	int64 year = VALUE_OR(&reading, 'Y', VALUE_OR(&reading, 'y', 1970));

	if (!reading.has_short_year)
		return cursor.at > text.bytes && time_of(&reading, year, time);

	Timestamp start = GetCurrentStatementStartTimestamp() -
					  (int64) (SHORT_YEARS_BACK * DAYS_PER_YEAR) * USECS_PER_DAY;

	year += (int64) calendar_date((int32) cast_divide_down(start, USECS_PER_DAY)).year / 100 * 100;
	return time_of(&reading, year, time) && (*time >= start || time_of(&reading, year + 100, time));
}
