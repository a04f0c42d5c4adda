/*
 * short_avx2.c
 *		Short numbers for x86-64 CPUs with AVX2.
 */
#include "value/short.h"

#ifdef __x86_64__

#include <immintrin.h>

#define SIMD_TARGET __attribute__((target("avx2")))
#define LANES 4

#include "value/short_layer.h"

static SIMD_TARGET ALWAYS_INLINE Doubles
join_digits(Words digits)
{
	__m256i pairs = _mm256_maddubs_epi16((__m256i) digits, _mm256_set1_epi16(1 << 8 | 10));
	__m256i fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));

	return to_doubles((Words) _mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)) +
					  ((Words) fours >> 32));
}

static SIMD_TARGET ALWAYS_INLINE Words
sum_bytes(Words bytes)
{
	return (Words) _mm256_sad_epu8((__m256i) bytes, _mm256_setzero_si256());
}

static bool
available(void)
{
	return __builtin_cpu_supports("avx2");
}

const ShortLayer short_avx2 = SHORT_LAYER("avx2", available);

#endif
