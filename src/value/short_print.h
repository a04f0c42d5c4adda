/*
 * short_print.h
 *		The printer of a ShortLayer: digits_find_shortest and digits_put_shortest, in lanes.
 */
#ifndef HIVE_VALUE_SHORT_PRINT_H
#define HIVE_VALUE_SHORT_PRINT_H

#include "value/number.h"
#include "value/short_lanes.h"

/* The power of ten of the least number that Java writes without an exponent, and of the first past them. */
#define FIRST_DECADE (-3)
#define END_DECADE 7

/* In units of the last digit: several times the error of the digits, as they are worked out. */
#define CLOSE_CALL 0x1p-17

#define EXPONENT_BITS UINT64_C(0x7FF0000000000000)

static SIMD_TARGET ALWAYS_INLINE Doubles
choose(Words mask, Doubles if_set, Doubles if_clear)
{
	return (Doubles) (((Words) if_set & mask) | ((Words) if_clear & ~mask));
}

static SIMD_TARGET ALWAYS_INLINE Doubles
absolute(Doubles number)
{
	return (Doubles) ((Words) number & ~SIGN_BIT);
}

static SIMD_TARGET ALWAYS_INLINE Doubles
nearest_whole(Doubles number)
{
	return number + 1.5 * WHOLE - 1.5 * WHOLE;
}

/* Of a whole number by a power of ten, rounded down. */
static SIMD_TARGET ALWAYS_INLINE Doubles
quotient(Doubles number, double divisor)
{
	return nearest_whole((number - (divisor - 1) / 2) * (1 / divisor));
}

/* Rounds to fewer and fewer digits, and takes the last rounding that stays within reach. */
static SIMD_TARGET ALWAYS_INLINE Doubles
round_shortest(Doubles exact, Doubles reach, int most_dropped, Words *rejected)
{
	Doubles best = exact;
	Words is_tie = {0};

#pragma GCC unroll 4
	for (int dropped = 0; dropped <= most_dropped; dropped++)
	{
		double unit = number_double_powers[dropped];
		Doubles rounded = nearest_whole(exact * (1 / unit)) * unit;
		Doubles distance = absolute(exact - rounded);
		Words is_within = (Words) (distance < reach);

		best = choose(is_within, rounded, best);
		is_tie = (is_tie & ~is_within) | ((Words) (distance > unit / 2 - CLOSE_CALL) & is_within);
		*rejected |= (Words) (absolute(distance - reach) < CLOSE_CALL);
	}
	*rejected |= is_tie;
	return best;
}

/*
 * Leaves each number's first nine digits in "tails" and the next eight in "thirds", as doubles; in
 * "lasts" the power of ten of the first; and a nonzero size if they were not found.
 */
static SIMD_TARGET ALWAYS_INLINE void
find_digits(ShortFields *fields, bool is_single)
{
	static const double decades[] = {1e-3, 1e-2, 1e-1, 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
	const double *const units = number_double_powers + (is_single ? 8 : 16);
	const Doubles zero = {0};

	for (int at = 0, count = fields->count; at < count; at += LANES)
	{
		Doubles number = absolute((Doubles) load_lanes(fields->words + at));
		Words rejected =
			~(Words) ((number >= decades[0]) & (number < decades[END_DECADE - FIRST_DECADE]));
		Signed decade = (Signed){0} + FIRST_DECADE;
		Doubles unit = zero + units[-FIRST_DECADE];

#pragma GCC unroll 9
		for (int next = FIRST_DECADE + 1; next < END_DECADE; next++)
		{
			Signed reaches = number >= decades[next - FIRST_DECADE];

			decade -= reaches;
			unit = choose((Words) reaches, zero + units[-next], unit);
		}

		/* Half the gap to the next double, or float. */
		Doubles reach =
			(Doubles) ((Words) number & EXPONENT_BITS) * (is_single ? 0x1p-24 : 0x1p-53) * unit;
		Doubles front;
		Doubles back = zero;

		if (is_single)
			front = round_shortest(number * unit, reach, 9 - 6, &rejected);
		else
		{
			Doubles head = head_of(number);

			front = nearest_whole(number * 1e-8 * unit);
			back = (head * head_of(unit) - front * 1e8) +
				   (head * (unit - head_of(unit)) + (number - head) * unit);
			back = round_shortest(back, reach, 17 - 15, &rejected);

			Doubles borrowed = choose((Words) (back < 0), zero + 1, zero);

			front -= borrowed;
			back += borrowed * 1e8;
		}
		store_lanes(fields->tails + at, (Words) front);
		store_lanes(fields->thirds + at, (Words) back);
		store_lanes(fields->lasts + at, (Words) decade);
		store_lanes(fields->sizes + at, rejected | (Words) (front >= 1e9));
	}
}

/* The inverse of join_digits. */
static SIMD_TARGET ALWAYS_INLINE Words
split_digits(Doubles number)
{
	Doubles front = quotient(number, 1e4);
	Fours fours = (Fours) (to_words(front) | to_words(number - front * 1e4) << 32);
	Fours hundreds = fours * 5243 >> 19;
	Pairs pairs = (Pairs) (hundreds | (Fours) ((Pairs) fours - (Pairs) hundreds * 100) << 16);
	Pairs tens = pairs * 103 >> 10;

	return (Words) (tens | (pairs - tens * 10) << 8);
}

/* How many there are, without the zeros at their end. */
static SIMD_TARGET ALWAYS_INLINE Words
count_digits(Words digits)
{
	digits |= digits >> 8;
	digits |= digits >> 16;
	digits |= digits >> 32;
	return sum_bytes((Words) ((Bytes) digits != 0) & EACH_BYTE(1));
}

/* Moves a text of three words up by as many as seven bytes. */
static SIMD_TARGET ALWAYS_INLINE void
move_up(Words text[3], Words bytes)
{
	Words bits = bytes * 8;

	text[2] = text[2] << bits | text[1] >> 1 >> (63 - bits);
	text[1] = text[1] << bits | text[0] >> 1 >> (63 - bits);
	text[0] <<= bits;
}

static SIMD_TARGET ALWAYS_INLINE void
spell_digits(ShortFields *fields, bool is_single)
{
	const Words one = (Words){0} + 1;

	for (int at = 0, count = fields->count; at < count; at += LANES)
	{
		Doubles front = (Doubles) load_lanes(fields->tails + at);
		Doubles first = quotient(front, 1e8);
		Words middle = split_digits(front - first * 1e8);
		Words last =
			is_single ? (Words){0} : split_digits((Doubles) load_lanes(fields->thirds + at));
		Words has_last = (Words) (last != 0);
		Words decade = load_lanes(fields->lasts + at);
		Words zeros = -decade & (Words) ((Signed) decade < 0);
		Words whole = decade + zeros + 1;
		Words before = ~(~(Words){0} << whole * 8);
		Words decimals =
			zeros + 1 + (has_last & 8) + count_digits(last | (middle & ~has_last)) - whole;
		Words has_decimals = (Words) ((Signed) decimals > 0);
		Words negative = load_lanes(fields->words + at) >> 63;
		Words text[3] = {to_words(first) | middle << 8, middle >> 56 | last << 8, last >> 56};

		move_up(text, zeros);

		Words integer = (text[0] & before) | (one * ('.' ^ '0')) << whole * 8;

		text[0] &= ~before;
		move_up(text, one);
		text[0] |= integer;
		move_up(text, negative);
		store_lanes(fields->words + at, (text[0] | (-negative & ('-' ^ '0'))) ^ EACH_BYTE('0'));
		store_lanes(fields->tails + at, text[1] ^ EACH_BYTE('0'));
		store_lanes(fields->thirds + at, text[2] ^ EACH_BYTE('0'));
		store_lanes(fields->sizes + at, (negative + whole + 2 + ((decimals - 1) & has_decimals)) &
											(Words) (load_lanes(fields->sizes + at) == 0));
	}
}

static SIMD_TARGET ALWAYS_INLINE void
print_all(ShortFields *fields, bool is_single)
{
	find_digits(fields, is_single);
	spell_digits(fields, is_single);
}

static SIMD_TARGET void
print_reals(ShortFields *fields, bool is_single)
{
	for (int spare = fields->count; spare % LANES != 0; spare++)
		fields->words[spare] = 0;
	if (is_single)
		print_all(fields, true);
	else
		print_all(fields, false);
}

#endif
