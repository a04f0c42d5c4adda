/*
 * short.c
 *		Parses numbers of up to sixteen characters, each in one lane of a vector.
 */
#include "value/short.h"

#ifdef __x86_64__
#include <immintrin.h>

#define SIMD_TARGET __attribute__((target("avx2")))
#else
#define SIMD_TARGET
#endif

#define VECTOR __attribute__((vector_size(SHORT_LANES * sizeof(uint64_t))))

/* A comparison gives all ones in the lanes where it holds. */
typedef uint64_t Words VECTOR;
typedef int64_t Signed VECTOR;
typedef uint32_t Fours VECTOR;
typedef uint16_t Pairs VECTOR;
typedef uint8_t Bytes VECTOR;
typedef double Doubles VECTOR;

/* In a double of this size, the last bit of the fraction is worth 1. */
#define WHOLE 0x1p52
#define WHOLE_BITS UINT64_C(0x4330000000000000)

/* Half the last place of a float, among the bits of a double. */
#define HALF_A_FLOAT (UINT64_C(1) << 28)

bool
short_available(void)
{
#ifdef __x86_64__
	return __builtin_cpu_supports("avx2");
#else
	return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
#endif
}

/* Eight digits, a byte each, as their number. */
static SIMD_TARGET ALWAYS_INLINE Doubles
join_digits(Words digits)
{
#ifdef __x86_64__
	__m256i pairs = _mm256_maddubs_epi16((__m256i) digits, _mm256_set1_epi16(1 << 8 | 10));
	__m256i fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
	Words whole =
		(Words) _mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)) + ((Words) fours >> 32);

	return (Doubles) (whole | WHOLE_BITS) - WHOLE;
#else
	Fours pairs = (Fours) (((Pairs) digits * (10 << 8 | 1)) >> 8);
	Words fours = (Words) ((pairs * (100 << 16 | 1)) >> 16);

	return ((Doubles) ((fours & UINT32_MAX) | WHOLE_BITS) - WHOLE) * 10000 +
		   ((Doubles) (fours >> 32 | WHOLE_BITS) - WHOLE);
#endif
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

static SIMD_TARGET ALWAYS_INLINE Words
load_lanes(const uint64_t *array)
{
	Words lanes;

	memcpy(&lanes, array, sizeof(lanes));
	return lanes;
}

static SIMD_TARGET ALWAYS_INLINE bool
any_lane(Words lanes)
{
	for (int lane = 1; lane < SHORT_LANES; lane++)
		lanes[0] |= lanes[lane];
	return lanes[0] != 0;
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

	for (int at = 0; at < count; at += SHORT_LANES)
	{
		Words word = load_lanes(fields->words + at);
		Words size = load_lanes(fields->sizes + at);
		Words tail_size = has_tails ? (size - 8) & (Words) ((Signed) size > 8) : (Words){0};

		/* The sign becomes a leading zero. */
		Words negative = (Words) ((word & 0xFF) == '-');
		Words has_sign = negative | (Words) ((word & 0xFF) == '+');
		Piece piece =
			parse_piece(align_right((word ^ EACH_BYTE('0')) & ~(has_sign & 0xFF), size - tail_size),
						rules.mark);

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
			word = (((Words) (piece.number + WHOLE) - WHOLE_BITS) ^ negative) - negative;
		if (goal == SHORT_FLOAT)
		{
			/* Rounding twice is right unless the first gives a tie. */
			rejected |= (Words) ((word & (2 * HALF_A_FLOAT - 1)) == HALF_A_FLOAT);
			word = (word + HALF_A_FLOAT) & ~(2 * HALF_A_FLOAT - 1);
		}
		else if (goal == SHORT_INTEGER)
			rejected |= piece.has_point;
		else if (goal == SHORT_SCALED)
			rejected |= (Words) (piece.divisor > rules.unit);
		else if (goal == SHORT_DECIMAL)
		{
			Words scale = scale_of(piece.divisor);

			memcpy(fields->tails + at, &scale, sizeof(scale));
		}
		any_rejected |= rejected;
		memcpy(fields->words + at, &word, sizeof(word));
		memcpy(fields->sizes + at, &rejected, sizeof(rejected));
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

SIMD_TARGET bool
short_parse(ShortFields *fields, ShortGoal goal, double unit, double most, char point)
{
	Rules rules = {unit, most, point ^ '0'};
	Words has_tail = {0};

	for (int spare = fields->count; spare < fields->count + SHORT_LANES; spare++)
	{
		fields->words[spare] = fields->tails[spare] = '0';
		fields->sizes[spare] = 1;
	}
	for (int at = 0; at < fields->count; at += SHORT_LANES)
		has_tail |= (Words) ((Signed) load_lanes(fields->sizes + at) > 8);
	return any_lane(has_tail) ? parse_for_goal(fields, goal, rules, true)
							  : parse_for_goal(fields, goal, rules, false);
}
