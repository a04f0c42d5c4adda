/*
 * short_parse.h
 *		The parsers of a ShortLayer, written once for any number of lanes.
 */
#ifndef HIVE_VALUE_SHORT_PARSE_H
#define HIVE_VALUE_SHORT_PARSE_H

#include "value/short_lanes.h"

/* Half the last place of a float, among the bits of a double. */
#define HALF_A_FLOAT (UINT64_C(1) << 28)

/* The bits of a double, rounded to those of a float.  Rounding twice is right unless the first gave a tie. */
static SIMD_TARGET ALWAYS_INLINE Words
round_to_float(Words bits, Words *rejected)
{
	*rejected |= (Words) ((bits & (2 * HALF_A_FLOAT - 1)) == HALF_A_FLOAT);
	return (bits + HALF_A_FLOAT) & ~(2 * HALF_A_FLOAT - 1);
}

/* The digits that a word starts with.  A sign becomes a leading zero. */
static SIMD_TARGET ALWAYS_INLINE Words
take_sign(Words word, Words *negative, Words *has_sign)
{
	*negative = (Words) ((word & 0xFF) == '-');
	*has_sign = *negative | (Words) ((word & 0xFF) == '+');
	return (word ^ EACH_BYTE('0')) & ~(*has_sign & 0xFF);
}

/* Up to eight characters of a number. */
typedef struct Piece
{
	Doubles number;	 /* without its point */
	Doubles divisor; /* what the point divides it by */
	Words has_point;
	Words rejected;
} Piece;

/* Keeps the first "size" bytes of each word, behind as many zeros as fill it. */
static SIMD_TARGET ALWAYS_INLINE Words
align_right(Words word, Words size)
{
	return word << (-(size * 8) & 63) & (Words) (size != 0);
}

static SIMD_TARGET ALWAYS_INLINE Piece
parse_piece(Words digits, uint8_t mark)
{
	Words dots = (Words) ((Bytes) digits == mark);
	Words point = dots & EACH_BYTE(1);
	Words has_point = (Words) (point != 0);

	/* Move the digits before the point up.  Read as a digit 1, the point is the divisor. */
	Words before = point + has_point;

	return (Piece){join_digits((digits & ~(before | dots)) | (digits & before) << 8),
				   join_digits(point | (~has_point & UINT64_C(1) << 56)), has_point,
				   ((Words) ((Bytes) digits > 9) ^ dots) | (point & (point - 1))};
}

static SIMD_TARGET ALWAYS_INLINE Piece
append_piece(Piece head, Words digits, Words size, uint8_t mark)
{
	Piece tail = parse_piece(align_right(digits, size), mark);
	Doubles weight = join_digits(align_right((Words){0} + EACH_BYTE(9), size + tail.has_point)) + 1;
	Words divisor = ((Words) (head.divisor * weight) & head.has_point) |
					((Words) tail.divisor & ~head.has_point);

	return (Piece){head.number * weight + tail.number, (Doubles) divisor,
				   head.has_point | tail.has_point,
				   head.rejected | tail.rejected | (head.has_point & tail.has_point)};
}

/* What a number must keep to. */
typedef struct Rules
{
	double unit;
	double most;
	uint8_t mark; /* the point, as if it were a digit */
} Rules;

/* The power of ten, from the power of two: 77 / 256 is about log 2. */
static SIMD_TARGET ALWAYS_INLINE Words
scale_of(Doubles divisor)
{
	return ((Words) ((Pairs) (((Words) divisor >> 52) - 1023) * 77) + 128) >> 8;
}

static SIMD_TARGET ALWAYS_INLINE bool
parse_all(ShortFields *fields, ShortGoal goal, Rules rules, bool has_tails)
{
	const int count = fields->count;
	Words any_rejected = {0};

	for (int at = 0; at < count; at += LANES)
	{
		Words word = load_lanes(fields->words + at);
		Words size = load_lanes(fields->sizes + at);
		Words tail_size = has_tails ? (size - 8) & (Words) ((Signed) size > 8) : (Words){0};
		Words negative;
		Words has_sign;
		Piece piece = parse_piece(
			align_right(take_sign(word, &negative, &has_sign), size - tail_size), rules.mark);

		if (has_tails)
			piece = append_piece(piece, load_lanes(fields->tails + at) ^ EACH_BYTE('0'), tail_size,
								 rules.mark);
		if (goal == SHORT_SCALED)
			piece.number *= rules.unit / piece.divisor;

		Words rejected = piece.rejected | (Words) ((Signed) tail_size > 8) |
						 (Words) ((Signed) (size + has_sign + piece.has_point) < 1) |
						 (Words) (piece.number > rules.most);

		if (goal == SHORT_DOUBLE || goal == SHORT_FLOAT)
			word = (Words) (piece.number / piece.divisor) | negative << 63;
		else
			word = (to_words(piece.number) ^ negative) - negative;
		if (goal == SHORT_FLOAT)
			word = round_to_float(word, &rejected);
		else if (goal == SHORT_INTEGER)
			rejected |= piece.has_point;
		else if (goal == SHORT_SCALED)
			rejected |= (Words) (piece.divisor > rules.unit);
		else if (goal == SHORT_DECIMAL)
		{
			Words scale = scale_of(piece.divisor);

			store_lanes(fields->tails + at, scale);
		}
		any_rejected |= rejected;
		store_lanes(fields->words + at, word);
		store_lanes(fields->sizes + at, rejected);
	}
	return any_lane(any_rejected);
}

static SIMD_TARGET ALWAYS_INLINE bool
parse_for_goal(ShortFields *fields, ShortGoal goal, Rules rules, bool has_tails)
{
	switch (goal)
	{
		case SHORT_DOUBLE:
			return parse_all(fields, SHORT_DOUBLE, rules, has_tails);
		case SHORT_FLOAT:
			return parse_all(fields, SHORT_FLOAT, rules, has_tails);
		case SHORT_INTEGER:
			return parse_all(fields, SHORT_INTEGER, rules, has_tails);
		case SHORT_SCALED:
			return parse_all(fields, SHORT_SCALED, rules, has_tails);
		default:
			return parse_all(fields, SHORT_DECIMAL, rules, has_tails);
	}
}

/* The lanes past the last field get a number that is not rejected. */
static ALWAYS_INLINE void
fill_lanes(ShortFields *fields)
{
	static const char zero[SHORT_REAL_SIZE] = "0";

	for (int spare = fields->count; spare % LANES != 0; spare++)
		short_set_real(fields, spare, zero, 1);
}

static SIMD_TARGET bool
parse(ShortFields *fields, ShortGoal goal, double unit, double most, char point)
{
	Rules rules = {unit, most, point ^ '0'};
	Words has_tail = {0};

	fill_lanes(fields);
	for (int at = 0; at < fields->count; at += LANES)
		has_tail |= (Words) ((Signed) load_lanes(fields->sizes + at) > 8);
	return any_lane(has_tail) ? parse_for_goal(fields, goal, rules, true)
							  : parse_for_goal(fields, goal, rules, false);
}

/* Takes [eE][+-]?[0-9]+ off the size of a number that ends with these bytes, and returns its value. */
static SIMD_TARGET ALWAYS_INLINE Words
take_exponent(Words last, Words *size, Words *rejected)
{
	Words marks = (Words) ((Bytes) (last | EACH_BYTE(0x20)) == 'e');
	Words mark = marks & EACH_BYTE(1);
	Words minus = (Words) ((Bytes) last == '-') & marks << 8;
	Words plus = (Words) ((Bytes) last == '+') & marks << 8;
	Words places = -(mark << 8) & ~(minus | plus);
	Words digits = (last ^ EACH_BYTE('0')) & places;
	Words negative = (Words) (minus != 0);

	*rejected |=
		(Words) ((Bytes) digits > 9) | (mark & (mark - 1)) | (mark & (Words) (places == 0));
	*size -= sum_bytes(-mark & EACH_BYTE(1));
	return (to_words(join_digits(digits)) ^ negative) - negative;
}

/* 24 digits, the first of them 0, of which "whole" come before the point. */
typedef struct Mantissa
{
	Doubles eights[3];
	Words whole;
} Mantissa;

/* The digits before the point, or all if there is none, move up a place.  Zeros fill the end. */
static SIMD_TARGET ALWAYS_INLINE Mantissa
take_mantissa(Words digits[3], Words size, Words has_sign, Words *rejected)
{
	Mantissa mantissa;
	Words is_past = {0};
	Words moved = {0};
	Words places = {0};
	Words points = {0};

#pragma GCC unroll 3
	for (int i = 0; i < 3; i++)
	{
		Words inside = bytes_below(size - 8 * i);
		Words word = digits[i] & inside;
		Words dots = (Words) ((Bytes) word == ('.' ^ '0'));
		Words point = dots & EACH_BYTE(1);
		Words before = (point - 1) & inside & ~is_past;

		*rejected |= (Words) ((Bytes) word > 9) ^ dots;
		mantissa.eights[i] = join_digits((word & ~(before | dots)) | (word & before) << 8 | moved);
		moved = (word & before) >> 56;
		is_past |= (Words) (point != 0);
		places += before & EACH_BYTE(1);
		points += point;
	}
	points = sum_bytes(points);
	mantissa.whole = sum_bytes(places) + 1;
	*rejected |= (Words) ((Signed) points > 1) | (Words) ((Signed) (size - points) > 23) |
				 (Words) ((Signed) (size - points + has_sign) < 1);
	return mantissa;
}

/*
 * (first + rest) * power, for a whole "first" and a "rest" below 1.  The product of the heads of both
 * factors is exact.  The other terms are small and positive, so a few of their last places bound
 * the error, and the result is right if it would be the same at either bound.
 */
static SIMD_TARGET ALWAYS_INLINE Doubles
multiply(Doubles first, Doubles rest, Doubles power_head, Doubles power_tail, Words *rejected)
{
	Doubles head = head_of(first);
	Doubles great = head * power_head;
	Doubles small = head * power_tail + (first - head + rest) * (power_head + power_tail);
	Doubles doubt = (small + great * 0x1p-30) * 0x1p-48;
	Doubles product = great + (small + doubt);

	*rejected |= (Words) (product != great + (small - doubt));
	return product;
}

/* Leaves the exponents in "lasts".  A field with a bad one gets no size. */
static SIMD_TARGET void
take_exponents(ShortFields *fields)
{
	for (int at = 0, count = fields->count; at < count; at += LANES)
	{
		Words size = load_lanes(fields->sizes + at);
		Words last = load_lanes(fields->lasts + at)
					 << ((-size * 8 & 63) & (Words) ((Signed) size < 8));
		Words rejected = {0};

		store_lanes(fields->lasts + at, take_exponent(last, &size, &rejected));
		store_lanes(fields->sizes + at, size & (Words) (rejected == 0));
	}
}

/*
 * Leaves the first sixteen digits in "words", as a whole number with the sign; the others in "tails",
 * as a fraction; and in "lasts" the place of the power of ten that they are to be multiplied by.
 */
static SIMD_TARGET void
take_mantissas(ShortFields *fields)
{
	for (int at = 0, count = fields->count; at < count; at += LANES)
	{
		Words rejected = {0};
		Words negative;
		Words has_sign;
		Words digits[3] = {take_sign(load_lanes(fields->words + at), &negative, &has_sign),
						   load_lanes(fields->tails + at) ^ EACH_BYTE('0'),
						   load_lanes(fields->thirds + at) ^ EACH_BYTE('0')};
		Mantissa mantissa =
			take_mantissa(digits, load_lanes(fields->sizes + at), has_sign, &rejected);
		Words place = load_lanes(fields->lasts + at) + mantissa.whole - 16 + SHORT_MOST_POWER;
		Words is_far = (Words) (place >= SHORT_POWERS);

		store_lanes(fields->words + at,
					(Words) (mantissa.eights[0] * 1e8 + mantissa.eights[1]) | negative << 63);
		store_lanes(fields->tails + at, (Words) (mantissa.eights[2] * 1e-8));
		store_lanes(fields->lasts + at, place & ~is_far);
		store_lanes(fields->sizes + at, rejected | is_far);
	}
}

/* Each value is one long chain of steps.  In several loops, the processor overlaps more of them. */
static SIMD_TARGET bool
parse_reals(ShortFields *fields, bool is_single)
{
	const ShortPower *const powers = short_powers();
	const int count = fields->count;
	Words any_rejected = {0};

	fill_lanes(fields);
	take_exponents(fields);
	take_mantissas(fields);
	for (int at = 0; at < count; at += LANES)
	{
		Words first = load_lanes(fields->words + at);
		Words rejected = load_lanes(fields->sizes + at);
		Doubles head = {0};
		Doubles tail = {0};

#pragma GCC unroll 8
		for (int lane = 0; lane < LANES; lane++)
		{
			head[lane] = powers[fields->lasts[at + lane]].head;
			tail[lane] = powers[fields->lasts[at + lane]].tail;
		}

		Doubles magnitude =
			multiply((Doubles) (first & ~SIGN_BIT), (Doubles) load_lanes(fields->tails + at), head,
					 tail, &rejected);
		Words bits = (Words) magnitude | (first & SIGN_BIT);

		if (is_single)
		{
			rejected |=
				(Words) (magnitude > 3e38) | ((Words) (magnitude < 2e-38) & (Words) magnitude);
			bits = round_to_float(bits, &rejected);
		}
		any_rejected |= rejected;
		store_lanes(fields->words + at, bits);
		store_lanes(fields->sizes + at, rejected);
	}
	return any_lane(any_rejected);
}

#endif
