/*
 * short_avx512.c
 *		Short numbers for x86-64 CPUs with AVX-512.
 */
#include "value/short.h"

#ifdef __x86_64__

#include <immintrin.h>

#define SIMD_TARGET __attribute__((target("avx512f,avx512bw,avx512dq")))
#define LANES 8

#include "value/short_layer.h"

static SIMD_TARGET ALWAYS_INLINE Doubles
join_digits(Words digits)
{
	__m512i pairs = _mm512_maddubs_epi16((__m512i) digits, _mm512_set1_epi16(1 << 8 | 10));
	__m512i fours = _mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 100));

	return to_doubles((Words) _mm512_mul_epu32(fours, _mm512_set1_epi64(10000)) +
					  ((Words) fours >> 32));
}

static SIMD_TARGET ALWAYS_INLINE Words
sum_bytes(Words bytes)
{
	return (Words) _mm512_sad_epu8((__m512i) bytes, _mm512_setzero_si512());
}

/* The CPUs that lack VBMI2 slow their clocks for vectors this wide. */
static bool
available(void)
{
	return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vbmi2");
}

const ShortLayer short_avx512 = SHORT_LAYER("avx512", available);

#endif
