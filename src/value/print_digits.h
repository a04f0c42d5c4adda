/*
 * print_digits.h
 *		Fast printers for the common numbers, dates and timestamps.  Needs no server.
 *
 * Each returns the end of its text, or NULL if the value needs the general path.  They may write
 * anything in the DIGITS_ROOM bytes that they are given.
 */
#ifndef HIVE_VALUE_PRINT_DIGITS_H
#define HIVE_VALUE_PRINT_DIGITS_H

#include "value/calendar.h"

#define DIGITS_ROOM 48
#define DIGITS_WORD UINT64_C(100000000) /* the least number that needs more than a word */

/* The days of 0001-01-01 and 10000-01-01. */
#define DIGITS_FIRST_DAY (-730119)
#define DIGITS_END_DAY 2921940

/* Four numbers below 100, in 16 bits each, as the values of their eight digits. */
static ALWAYS_INLINE uint64_t
digits_split_pairs(uint64_t pairs)
{
	uint64_t tens = (pairs * 103) >> 10 & UINT64_C(0x000F000F000F000F);

	return (pairs << 8) - tens * (10 * 256 - 1);
}

static uint32_t digits_of_fours[10000];

/* It must come before the rest. */
static inline void
digits_init(void)
{
	if (digits_of_fours[1] == 0)
		for (uint32_t number = 0; number < 10000; number++)
			digits_of_fours[number] = digits_split_pairs(number / 100 | number % 100 << 16);
}

/* The values of a number's eight digits, the first of them lowest. */
static ALWAYS_INLINE uint64_t
digits_split(uint32_t number)
{
	return digits_of_fours[number / 10000] | (uint64_t) digits_of_fours[number % 10000] << 32;
}

/* Up to eight digits, with no leading zero. */
static ALWAYS_INLINE char *
digits_short(char *out, uint32_t number)
{
	uint64_t word = digits_split(number);
	int zeros = __builtin_ctzll(word | UINT64_C(1) << 56) / 8;

	store_word(out, (word | EACH_BYTE('0')) >> zeros * 8);
	return out + 8 - zeros;
}

static ALWAYS_INLINE char *
digits_eight(char *out, uint32_t number)
{
	store_word(out, digits_split(number) | EACH_BYTE('0'));
	return out + 8;
}

static ALWAYS_INLINE char *
digits_unsigned(char *out, uint64_t number)
{
	if (LIKELY(number < DIGITS_WORD))
		return digits_short(out, number);

	uint64_t high = number / DIGITS_WORD;

	out = high < DIGITS_WORD
			  ? digits_short(out, high)
			  : digits_eight(digits_short(out, high / DIGITS_WORD), high % DIGITS_WORD);
	return digits_eight(out, number % DIGITS_WORD);
}

static ALWAYS_INLINE uint64_t
digits_take_sign(char **out, int64_t number)
{
	**out = '-';
	*out += number < 0;
	return number < 0 ? -(uint64_t) number : (uint64_t) number;
}

static ALWAYS_INLINE char *
digits_integer(char *out, int64_t number)
{
	uint64_t magnitude = digits_take_sign(&out, number);

	return digits_unsigned(out, magnitude);
}

/* digits / 10^scale, for a scale of up to 18. */
static ALWAYS_INLINE char *
digits_decimal(char *out, int64_t digits, int scale)
{
	uint64_t magnitude = digits_take_sign(&out, digits);

	if (LIKELY(magnitude < DIGITS_WORD && (unsigned) scale - 1 < 7))
	{
		uint64_t word = digits_split(magnitude);
		int zeros = __builtin_ctzll(word | UINT64_C(1) << (7 - scale) * 8) / 8;

		word |= EACH_BYTE('0');
		store_word(out, word >> zeros * 8);
		out += 8 - scale - zeros;
		store_word(out, word >> (8 - scale) * 8 << 8 | '.');
		return out + 1 + scale;
	}
	if (scale == 0)
		return digits_unsigned(out, magnitude);

	/* The fraction is printed behind a 1, which keeps its zeros and then gives way to the point. */
	uint64_t unit = number_powers_of_ten[scale];
	char *point = digits_unsigned(out, magnitude / unit);

	out = digits_unsigned(point, magnitude % unit + unit);
	*point = '.';
	return out;
}

/* A point and hundred-millionths, without the zeros at their end but with at least one digit. */
static ALWAYS_INLINE char *
digits_fraction(char *out, uint32_t fraction)
{
	uint64_t word = digits_split(fraction);

	*out = '.';
	store_word(out + 1, word | EACH_BYTE('0'));
	return out + 9 - __builtin_clzll(word | 1) / 8;
}

/*
 * A double that Java writes without an exponent, and that has at most eight decimals.  No two
 * numbers of 15 digits give the same double, so one that does give it is the shortest.
 */
static ALWAYS_INLINE char *
digits_double(char *out, double number)
{
	double magnitude = __builtin_fabs(number);

	if (UNLIKELY(!(magnitude < 1e7)))
		return NULL;

	int64_t digits = (int64_t) (magnitude * 1e8 + 0.5);

	if (UNLIKELY((double) digits / 1e8 != magnitude || (uint64_t) digits - 1 < 100000 - 1))
		return NULL;
	*out = '-';
	out = digits_short(out + (__builtin_signbit(number) != 0), (uint64_t) digits / DIGITS_WORD);
	return digits_fraction(out, (uint64_t) digits % DIGITS_WORD);
}

/* A number's 17 digits, or a float's 9, and the power of ten of the first. */
typedef struct Shortest
{
	uint64_t digits; /* 0 if they were not found */
	int decade;
} Shortest;

/*
 * The shortest digits of a number that Java writes without an exponent.  All its first digits and
 * the rest are worked out exactly.  They are rounded to fewer and fewer, and the last rounding that
 * stays nearer than half the gap to the next double, or float, is taken.
 */
static ALWAYS_INLINE Shortest
digits_find_shortest(double number, bool is_single)
{
	static const double decades[] = {1e-3, 1e-2, 1e-1, 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
	const uint64_t hidden = UINT64_C(1) << 52;
	const int unused = is_single ? 29 : 0;
	double magnitude = __builtin_fabs(number);
	uint64_t bits;

	/* The gap below a power of two is half that above, which matters only if it has many digits. */
	memcpy(&bits, &magnitude, sizeof(bits));
	if (UNLIKELY(!(magnitude >= 1e-3 && magnitude < 1e7) ||
				 (bits % hidden == 0 && magnitude < 0x1p-8)))
		return (Shortest){0};

	int exponent = (int) (bits >> 52) - 1023;
	int shift = 52 - unused - exponent;
	int decade = (exponent * 1233) >> 12;

	decade += magnitude >= decades[decade + 4];

	uint64_t one = number_powers_of_ten[(is_single ? 8 : 16) - decade];
	uint64_t mantissa = (bits % hidden + hidden) >> unused;
	uint64_t low = mantissa * one;
	uint64_t first =
		is_single ? low >> shift : (uint64_t) ((UnsignedWide) mantissa * one >> (shift & 63));

	/* Distances are in 2^-20 of the last digit, rounded down; a close call is not made. */
	int64_t rest = (int64_t) (low << 1 << (63 - shift) >> 44);
	int64_t reach = (int64_t) (is_single ? one << 19 >> shift : one >> (shift - 19));
	const int most_dropped = is_single ? 9 - 6 : 17 - 15;
	uint64_t digits = 0;
	bool is_close = false;

#pragma GCC unroll 4
	for (int dropped = 0; dropped <= most_dropped; dropped++)
	{
		uint32_t unit = (uint32_t) number_powers_of_ten[dropped];
		uint64_t excess = is_single ? (uint32_t) first % unit : first % unit;
		int64_t past_middle = (int64_t) (excess << 20) + rest - (unit << 19);
		int64_t slack = reach - (unit << 19) + (past_middle < 0 ? -past_middle : past_middle);
		uint64_t rounded = first - excess + (unit & ~(uint64_t) (past_middle >> 63));
		uint64_t misses = (uint64_t) (slack >> 63);

		is_close |= ((uint64_t) (slack + 2) <= 4) | ((past_middle | misses) == 0);
		digits = (rounded & ~misses) | (digits & misses);
	}
	if (UNLIKELY(digits == number_powers_of_ten[is_single ? 9 : 17]))
		return (Shortest){is_close ? 0 : digits / 10, decade + 1};
	return (Shortest){is_close ? 0 : digits, decade};
}

/* Those digits are put behind zeros, and taken from there in two pieces. */
static ALWAYS_INLINE char *
digits_put_shortest(char *out, Shortest shortest, bool is_negative, bool is_single)
{
	uint64_t leading = is_single ? shortest.digits : shortest.digits / DIGITS_WORD;
	uint64_t middle = digits_split((uint32_t) leading % DIGITS_WORD);
	uint64_t last = is_single ? 0 : digits_split(shortest.digits % DIGITS_WORD);
	int count = last != 0 ? 17 - __builtin_clzll(last) / 8
						  : 9 - __builtin_clzll(middle | 1) / 8 - (middle == 0);
	int zeros = -shortest.decade & shortest.decade >> 31;
	int whole = shortest.decade + zeros + 1;
	int decimals = zeros + count - whole;
	char all[48];

	store_word(all, EACH_BYTE('0') | (uint64_t) ((uint32_t) leading / DIGITS_WORD) << 56);
	store_word(all + 8, middle | EACH_BYTE('0'));
	store_word(all + 16, last | EACH_BYTE('0'));
	memset(all + 24, '0', 24);
	*out = '-';
	out += is_negative;
	memcpy(out, all + 7 - zeros, 8);
	out[whole] = '.';
	memcpy(out + whole + 1, all + 7 - zeros + whole, 24);
	return out + whole + 1 + (decimals > 1 ? decimals : 1);
}

/* The dates of a table are few, so the text of each is kept: eleven years' worth. */
typedef struct KnownDate
{
	char text[12];
	uint32_t day; /* from 1, so that no date is known at first */
} KnownDate;

static KnownDate digits_known_dates[4096];

static inline void
digits_spell_date(char *out, int32_t days)
{
	CalendarDate date = calendar_date(days);
	uint64_t word = digits_split_pairs(date.year / 100 | date.year % 100 << 16 |
									   (uint64_t) date.month << 32 | (uint64_t) date.day << 48);

	store_word(out, (uint32_t) word | (word >> 32 & 0xFFFF) << 40 | load_word("0000-00-"));
	store_word(out + 8, word >> 48 | EACH_BYTE('0'));
}

static ALWAYS_INLINE char *
digits_date(char *out, int64_t days)
{
	if (UNLIKELY(days < DIGITS_FIRST_DAY || days >= DIGITS_END_DAY))
		return NULL;

	uint32_t day = days - DIGITS_FIRST_DAY + 1;
	KnownDate *known = &digits_known_dates[day % 4096];

	if (LIKELY(known->day == day))
		memcpy(out, known, sizeof(KnownDate));
	else
	{
		digits_spell_date(out, (int32_t) days);
		memcpy(known->text, out, 10);
		known->day = day;
	}
	return out + 10;
}

/* Microseconds since midnight. */
static ALWAYS_INLINE char *
digits_time(char *out, uint64_t time)
{
	uint32_t seconds = time / CALENDAR_SECOND;
	uint32_t fraction = time % CALENDAR_SECOND;
	uint64_t word = digits_split_pairs(seconds / 3600 | seconds / 60 % 60 << 16 |
									   (uint64_t) (seconds % 60) << 32);

	store_word(out, (word & 0xFFFF) | (word >> 16 & 0xFFFF) << 24 | word >> 32 << 48 |
						load_word("00:00:00"));
	return fraction == 0 ? out + 8 : digits_fraction(out + 8, fraction * 100);
}

static ALWAYS_INLINE char *
digits_timestamp(char *out, int64_t time)
{
	const uint64_t day = 86400 * CALENDAR_SECOND;
	uint64_t since = (uint64_t) time - (uint64_t) DIGITS_FIRST_DAY * day;

	if (UNLIKELY(digits_date(out, (int64_t) (since / day) + DIGITS_FIRST_DAY) == NULL))
		return NULL;
	out[10] = ' ';
	return digits_time(out + 11, since % day);
}

#endif
