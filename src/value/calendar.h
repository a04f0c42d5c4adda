/*
 * calendar.h
 *		Fast parsers for ISO dates and timestamps, and the calendar behind them.  Needs no server.
 *
 * Days and microseconds count from 2000-01-01, as PostgreSQL's do.  The parsers keep the contract
 * of number.h.
 */
#ifndef HIVE_VALUE_CALENDAR_H
#define HIVE_VALUE_CALENDAR_H

#include "value/number.h"

#define CALENDAR_SECOND INT64_C(1000000)

/* Days from 0000-03-01 to 2000-01-01.  Years that start in March have their leap day last. */
#define CALENDAR_EPOCH 730425

static ALWAYS_INLINE bool
calendar_has(uint32_t year, uint32_t month, uint32_t day)
{
	static const uint8_t month_lengths[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

	return LIKELY(year != 0 && month - 1 < 12) &&
		   (LIKELY(day - 1 < month_lengths[month - 1]) ||
			(month == 2 && day == 29 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)));
}

/* For years from 1. */
static ALWAYS_INLINE int32_t
calendar_days(uint32_t year, uint32_t month, uint32_t day)
{
	uint32_t early = month <= 2;
	uint32_t years = year - early;
	uint32_t months = month - 3 + early * 12;
	uint32_t centuries = years / 100;

	return (int32_t) (years * 365 + years / 4 - centuries + centuries / 4 + (months * 153 + 2) / 5 +
					  day - 1 - CALENDAR_EPOCH);
}

/* The day of a timestamp. */
static ALWAYS_INLINE int32_t
calendar_day_of(int64_t time)
{
	const int64_t day = 86400 * CALENDAR_SECOND;

	return (int32_t) (time / day - (time % day < 0));
}

typedef struct CalendarDate
{
	uint32_t year;
	uint32_t month;
	uint32_t day;
} CalendarDate;

/* The inverse.  Counted in quarter days, the centuries, and the years in each, are equally long. */
static ALWAYS_INLINE CalendarDate
calendar_date(int32_t days)
{
	uint32_t quarters = 4 * (uint32_t) (days + CALENDAR_EPOCH) + 3;
	uint32_t in_century = quarters % 146097 | 3;
	uint32_t in_year = in_century % 1461 / 4;
	uint32_t months = (5 * in_year + 2) / 153;
	uint32_t early = months >= 10;

	return (CalendarDate){quarters / 146097 * 100 + in_century / 1461 + early,
						  months + 3 - early * 12, in_year - (months * 153 + 2) / 5 + 1};
}

/*
 * Checks eight bytes against a pattern in which '0' stands for any digit, and joins each digit with
 * the next into a number of two digits, in the place of the first.
 */
static ALWAYS_INLINE bool
calendar_match(const char *text, const char *pattern, uint64_t *pairs)
{
	uint64_t word = load_word(text) ^ load_word(pattern);
	uint64_t digit_places = (equal_bytes(load_word(pattern), '0') >> 7) * 0xFF;

	*pairs = word * 10 + (word >> 8);
	return (number_non_digits(word) | (word & ~digit_places)) == 0;
}

#define CALENDAR_PAIR(pairs, place) ((uint32_t) ((pairs) >> 8 * (place)) & 0xFF)

/* YYYY-MM-DD */
static ALWAYS_INLINE bool
calendar_parse_date(const char *text, uint32_t length, int64_t *result)
{
	uint64_t front;
	uint64_t back;

	if (UNLIKELY(length != 10 || !calendar_match(text, "0000-00-", &front) ||
				 !calendar_match(text + 2, "00-00-00", &back)))
		return false;

	uint32_t year = CALENDAR_PAIR(front, 0) * 100 + CALENDAR_PAIR(front, 2);
	uint32_t month = CALENDAR_PAIR(front, 5);
	uint32_t day = CALENDAR_PAIR(back, 6);

	if (UNLIKELY(!calendar_has(year, month, day)))
		return false;
	*result = calendar_days(year, month, day);
	return true;
}

/* A sign and two digits, and two more for the minutes, as microseconds east of UTC. */
static ALWAYS_INLINE bool
calendar_read_offset(const char *hours, const char *minutes, int64_t *offset)
{
	uint32_t digits[4] = {(uint8_t) (hours[1] - '0'), (uint8_t) (hours[2] - '0'),
						  (uint8_t) (minutes[0] - '0'), (uint8_t) (minutes[1] - '0')};
	uint32_t hour = digits[0] * 10 + digits[1];

	/* "+" and "-" lie on either side of ",". */
	*offset = (hour * 60 + digits[2] * 10 + digits[3]) * 60 * CALENDAR_SECOND * (',' - *hours);
	return ((uint8_t) (*hours - '+') & ~2) == 0 && digits[1] <= 9 && hour <= 15 && digits[2] <= 5 &&
		   digits[3] <= 9;
}

/* Takes Z, [+-]HH or [+-]HH:MM off the end of a timestamp, if it is there. */
static ALWAYS_INLINE int64_t
calendar_take_offset(const char *text, uint32_t *length)
{
	const char *end = text + *length;
	bool has_minutes = end[-3] == ':';
	int64_t offset;

	if (end[-1] == 'Z')
	{
		*length -= 1;
		return 0;
	}
	if (!calendar_read_offset(end - (has_minutes ? 6 : 3), has_minutes ? end - 2 : "00", &offset))
		return 0;
	*length -= has_minutes ? 6 : 3;
	return offset;
}

/* HH:MM:SS, and then up to "decimals" digits of a second */
static ALWAYS_INLINE bool
calendar_parse_time(const char *text, uint32_t length, uint32_t decimals, int64_t *result)
{
	uint64_t clock;
	uint64_t fraction = 0;

	if (length < 8 || !calendar_match(text, "00:00:00", &clock))
		return false;
	if (length > 8)
	{
		uint32_t digits = length - 9;

		if (text[8] != '.' || digits - 1 >= decimals ||
			!number_append_digits(text + 9, digits, &fraction))
			return false;
		if (digits <= 6)
			fraction *= number_powers_of_ten[6 - digits];
		else
		{
			/* PostgreSQL rounds through a double, which leaves only an exact half in doubt. */
			fraction *= number_powers_of_ten[9 - digits];
			if (fraction % 1000 == 500)
				return false;
			fraction = (fraction + 500) / 1000;
		}
	}

	uint32_t hour = CALENDAR_PAIR(clock, 0);
	uint32_t minute = CALENDAR_PAIR(clock, 3);
	uint32_t second = CALENDAR_PAIR(clock, 6);

	*result = ((hour * 60 + minute) * 60 + second) * CALENDAR_SECOND + (int64_t) fraction;
	return LIKELY(hour <= 23 && minute <= 59 && second <= 59);
}

/* A date alone, or with a space or a T and a time, and then, if the type takes one, an offset. */
static ALWAYS_INLINE bool
calendar_parse_timestamp(const char *text, uint32_t length, uint32_t decimals, bool takes_offset,
						 int64_t *result)
{
	int64_t days;
	int64_t time = 0;
	bool has_time = length != 10;
	int64_t offset = length > 19 && takes_offset ? calendar_take_offset(text, &length) : 0;

	if (has_time && (length < 19 || (text[10] != ' ' && text[10] != 'T') ||
					 !calendar_parse_time(text + 11, length - 11, decimals, &time)))
		return false;
	if (!calendar_parse_date(text, 10, &days))
		return false;
	*result = days * 86400 * CALENDAR_SECOND + time - offset;
	return true;
}

/*
 * The rarer spellings of a timestamp: without seconds, or with a space before the offset, or with
 * [+-]HHMM or UTC for one.
 */
static inline bool
calendar_parse_rare_timestamp(const char *text, uint32_t length, uint32_t decimals,
							  bool takes_offset, int64_t *result)
{
	char usual[32];
	int64_t offset = 0;

	if (length < 16)
		return false;

	uint32_t whole = length;

	if (takes_offset && memcmp(text + length - 3, "UTC", 3) == 0)
		length -= 3;
	else if (takes_offset)
		offset = calendar_take_offset(text, &length);
	if (takes_offset && length == whole && (text[length - 5] == '+' || text[length - 5] == '-'))
	{
		if (!calendar_read_offset(text + length - 5, text + length - 2, &offset))
			return false;
		length -= 5;
	}
	length -= length < whole && text[length - 1] == ' ';
	if (length == 16)
	{
		memcpy(usual, text, 16);
		store_word(usual + 16, load_word(":00    "));
		text = usual;
		length = 19;
	}
	if (length < 19 || !calendar_parse_timestamp(text, length, decimals, false, result))
		return false;
	*result -= offset;
	return true;
}

static ALWAYS_INLINE bool
calendar_parse_any_timestamp(const char *text, uint32_t length, uint32_t decimals,
							 bool takes_offset, int64_t *result)
{
	return LIKELY(calendar_parse_timestamp(text, length, decimals, takes_offset, result)) ||
		   calendar_parse_rare_timestamp(text, length, decimals, takes_offset, result);
}

/* The most digits of a second that the parsers may take for a type with that modifier. */
static inline int
calendar_decimals(int32_t typmod)
{
	return typmod < 0 || typmod >= 6 ? 9 : typmod;
}

#endif
