/*
 * lanes.h
 *		Looks at text sixteen bytes at a time, with the vectors that every CPU has.  Needs no server.
 *
 * All of these read past the end of the text, which must be padded.
 */
#ifndef HIVE_VALUE_LANES_H
#define HIVE_VALUE_LANES_H

#include "portable.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define LANES 16

/* A comparison gives all ones in the lanes where it holds. */
typedef int8_t Lanes __attribute__((vector_size(LANES)));
typedef uint64_t Halves __attribute__((vector_size(LANES)));

static ALWAYS_INLINE Lanes
lanes_load(const char *text)
{
	Lanes lanes;

	memcpy(&lanes, text, sizeof(lanes));
	return lanes;
}

static ALWAYS_INLINE Lanes
lanes_of(int byte)
{
	return (Lanes){0} + (int8_t) byte;
}

/* Bit i is set if the comparison held in lane i. */
static ALWAYS_INLINE uint32_t
lanes_mask(Lanes found)
{
#ifdef __SSE2__
	return (uint32_t) _mm_movemask_epi8((__m128i) found);
#else
	const uint64_t gather = UINT64_C(0x0102040810204080);
	Halves ones = (Halves) (found & 1);

	return (little_endian(ones[0]) * gather >> 56) | (little_endian(ones[1]) * gather >> 56 << 8);
#endif
}

/* Bytes to stop at: two given ones, and all below a limit, which is at most 0x7F. */
typedef struct Stops
{
	Lanes one;
	Lanes other;
	Lanes limit; /* with its sign flipped, since only signed bytes can be compared everywhere */
} Stops;

static ALWAYS_INLINE Stops
lanes_stops(int one, int other, int limit)
{
	return (Stops){lanes_of(one), lanes_of(other), lanes_of(limit ^ 0x80)};
}

static ALWAYS_INLINE uint32_t
lanes_find(Stops stops, Lanes bytes)
{
	return lanes_mask((bytes == stops.one) | (bytes == stops.other) |
					  ((bytes ^ INT8_MIN) < stops.limit));
}

static ALWAYS_INLINE size_t
lanes_run(Stops stops, const char *text, size_t length, bool copies, char *copy)
{
	for (size_t at = 0;; at += 2 * (size_t) LANES)
	{
		Lanes first = lanes_load(text + at);
		Lanes second = lanes_load(text + at + LANES);
		uint64_t found = lanes_find(stops, first) | lanes_find(stops, second) << LANES;

		if (copies)
		{
			memcpy(copy + at, &first, LANES);
			memcpy(copy + at + LANES, &second, LANES);
		}
		found |= (uint64_t) (length - at <= 2 * (size_t) LANES) << ((length - at) & 63);
		if (found != 0)
			return at + (unsigned) __builtin_ctzll(found);
	}
}

/* The number of bytes before the first stop, or the length. */
static ALWAYS_INLINE size_t
lanes_span(Stops stops, const char *text, size_t length)
{
	return lanes_run(stops, text, length, false, NULL);
}

/* The same, and it copies them; and perhaps 2 * LANES more. */
static ALWAYS_INLINE size_t
lanes_copy(Stops stops, const char *text, size_t length, char *copy)
{
	return lanes_run(stops, text, length, true, copy);
}

#endif
