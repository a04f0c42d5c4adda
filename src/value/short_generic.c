/*
 * short_generic.c
 *		Short numbers for other CPUs, such as those with NEON.
 */
#include "value/short.h"

#ifndef __x86_64__

#define SIMD_TARGET
#define LANES 2

#include "value/short_layer.h"

static ALWAYS_INLINE Doubles
join_digits(Words digits)
{
	Fours pairs = (Fours) (((Pairs) digits * (10 << 8 | 1)) >> 8);
	Words fours = (Words) ((pairs * (100 << 16 | 1)) >> 16);

	return to_doubles(fours & UINT32_MAX) * 10000 + to_doubles(fours >> 32);
}

static ALWAYS_INLINE Words
sum_bytes(Words bytes)
{
	return (Words) ((Fours) (bytes + (bytes << 32)) * 0x01010101) >> 56;
}

static bool
available(void)
{
	return true;
}

const ShortLayer short_generic = SHORT_LAYER("generic", available);

#endif
