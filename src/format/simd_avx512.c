/*
 * simd_avx512.c
 *		The tokenizer for x86-64 CPUs with AVX-512 and its VBMI2.  Earlier ones slow their clocks for
 *		vectors this wide, and get AVX2.
 *
 * The unit tests can build this file over SIMDe, so that it is checked on CPUs without AVX-512.
 */
#include "format/tokenizer.h"

#ifdef __x86_64__

#ifdef SIMD_EMULATE_AVX512
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#define SIMD_TARGET
#else
#include <immintrin.h>
#define SIMD_TARGET __attribute__((target("avx512f,avx512bw,avx512vbmi2,bmi,bmi2,popcnt")))
#endif

typedef __m512i Block;
typedef __m512i Summary;

static SIMD_TARGET ALWAYS_INLINE Block
block_load(const char *data)
{
	return _mm512_loadu_si512(data);
}

static SIMD_TARGET ALWAYS_INLINE uint64_t
block_equal(Block block, uint8_t byte)
{
	return _mm512_cmpeq_epi8_mask(block, _mm512_set1_epi8((char) byte));
}

static SIMD_TARGET ALWAYS_INLINE uint64_t
block_at_least(Block block, uint8_t byte)
{
	return _mm512_cmpge_epu8_mask(block, _mm512_set1_epi8((char) byte));
}

static SIMD_TARGET ALWAYS_INLINE uint64_t
block_between(Block block, uint8_t least, uint8_t most)
{
	return ~block_at_least(_mm512_sub_epi8(block, _mm512_set1_epi8((char) least)),
						   most - least + 1);
}

static SIMD_TARGET ALWAYS_INLINE bool
block_has_any(Block block, uint8_t first, uint8_t second, uint8_t third)
{
	return (block_equal(block, first) | block_equal(block, second) | block_equal(block, third)) !=
		   0;
}

static SIMD_TARGET ALWAYS_INLINE Summary
summary_start(void)
{
	return _mm512_set1_epi8(1);
}

static SIMD_TARGET ALWAYS_INLINE Summary
summary_add(Summary summary, Block block)
{
	return _mm512_min_epi8(summary, block);
}

static SIMD_TARGET ALWAYS_INLINE bool
summary_unusual(Summary summary)
{
	return _mm512_cmpgt_epi8_mask(summary_start(), summary) != 0;
}

#ifdef SIMD_EMULATE_AVX512

/* SIMDe lacks BMI2 and VBMI2. */
#include "format/simd_common.h"
#define mask_prefix_xor common_prefix_xor
#define mask_offsets common_offsets

#else

/* Every second bit, less the one before it.  All of these CPUs deposit bits quickly. */
static SIMD_TARGET ALWAYS_INLINE uint64_t
mask_prefix_xor(uint64_t mask)
{
	return mask - 2 * _pdep_u64(EACH_BYTE(0x55), mask);
}

/* Packs the places of the set bits into bytes, and widens them sixteen at a time. */
static SIMD_TARGET ALWAYS_INLINE void
mask_offsets(uint32_t *out, uint32_t base, uint64_t mask, int density)
{
	const __m512i all = _mm512_set_epi64(0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928,
										 0x2726252423222120, 0x1F1E1D1C1B1A1918, 0x1716151413121110,
										 0x0F0E0D0C0B0A0908, 0x0706050403020100);
	const __m512i bases = _mm512_set1_epi32((int) base);
	const int count = __builtin_popcountll(mask);

	/* The merging form, because the zeroing one has a false dependency on AMD CPUs. */
	__m512i places = _mm512_mask_compress_epi8(all, mask, all);

#pragma GCC unroll 4
	for (int stored = 16; stored <= 64; stored += 16, out += 16)
	{
		_mm512_storeu_si512(
			out, _mm512_add_epi32(bases, _mm512_cvtepu8_epi32(_mm512_castsi512_si128(places))));
		if (LIKELY((count > density ? count : density) <= stored))
			break;
		places = _mm512_alignr_epi32(places, places, 4);
	}
}

#endif

#include "format/simd_layer.h"

static bool
available(void)
{
#ifdef SIMD_EMULATE_AVX512
	return true;
#else
	return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2");
#endif
}

const SimdLayer simd_avx512 = SIMD_LAYER("avx512", available);

#endif
