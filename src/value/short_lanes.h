/*
 * short_lanes.h
 *		Vectors with a number in each lane, as the compiler's own types.  See short_layer.h.
 */
#ifndef HIVE_VALUE_SHORT_LANES_H
#define HIVE_VALUE_SHORT_LANES_H

#include "value/short.h"

#define VECTOR __attribute__((vector_size(LANES * sizeof(uint64_t))))

/* A comparison gives all ones in the lanes where it holds. */
typedef uint64_t Words VECTOR;
typedef int64_t Signed VECTOR;
typedef uint32_t Fours VECTOR;
typedef uint16_t Pairs VECTOR;
typedef uint8_t Bytes VECTOR;
typedef double Doubles VECTOR;

#define SIGN_BIT (UINT64_C(1) << 63)

/* In a double of this size, the last bit of the fraction is worth 1. */
#define WHOLE 0x1p52
#define WHOLE_BITS UINT64_C(0x4330000000000000)

/* Eight digits, a byte each, as their number. */
static SIMD_TARGET ALWAYS_INLINE Doubles join_digits(Words digits);

/* The sum of each word's bytes, if it is below 256. */
static SIMD_TARGET ALWAYS_INLINE Words sum_bytes(Words bytes);

/* For numbers below 2^52. */
static SIMD_TARGET ALWAYS_INLINE Doubles
to_doubles(Words whole)
{
	return (Doubles) (whole | WHOLE_BITS) - WHOLE;
}

static SIMD_TARGET ALWAYS_INLINE Words
to_words(Doubles whole)
{
	return (Words) (whole + WHOLE) - WHOLE_BITS;
}

/* The first bits of a number.  The product of two heads is exact. */
static SIMD_TARGET ALWAYS_INLINE Doubles
head_of(Doubles number)
{
	return (Doubles) ((Words) number & UINT64_MAX << (53 - SHORT_HEAD_BITS));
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
	for (int lane = 1; lane < LANES; lane++)
		lanes[0] |= lanes[lane];
	return lanes[0] != 0;
}

/* A mask of the first "size" bytes of each word; the size may be any number. */
static SIMD_TARGET ALWAYS_INLINE Words
bytes_below(Words size)
{
	return (Words) ((Signed) size > 7) |
		   (~(~(Words){0} << (size * 8 & 63)) & (Words) ((Signed) size > 0));
}

static SIMD_TARGET ALWAYS_INLINE void
store_lanes(uint64_t *array, Words lanes)
{
	memcpy(array, &lanes, sizeof(lanes));
}

#endif
