/*
 * short.h
 *		Parses and prints short numbers, several at a time.  Needs no server.
 *
 * Most numbers in most files have up to sixteen characters, and nearly every float up to 24 before
 * its exponent.  The parsers keep the contract of number.h.
 */
#ifndef HIVE_VALUE_SHORT_H
#define HIVE_VALUE_SHORT_H

#include "portable.h"

/* The most that any layer takes at a time. */
#define SHORT_LANES 8

/* The excess spreads a field over the cache's sets. */
#define SHORT_ROOM (BATCH_ROWS + SHORT_LANES)

typedef struct ShortFields
{
	_Alignas(64) uint64_t words[SHORT_ROOM]; /* the first eight bytes; then the result */
	uint64_t tails[SHORT_ROOM];				 /* the next eight; then the scale of a SHORT_DECIMAL */
	uint64_t sizes[SHORT_ROOM];				 /* then nonzero if the field is rejected */

	/* Only for parse_reals and print_reals. */
	uint64_t thirds[SHORT_ROOM];
	uint64_t lasts[SHORT_ROOM];

	int count;
} ShortFields;

static ALWAYS_INLINE void
short_set(ShortFields *fields, size_t at, const char *text, int size)
{
	fields->words[at] = load_word(text);
	fields->tails[at] = load_word(text + 8);
	fields->sizes[at] = size;
}

#define SHORT_REAL_SIZE 24

static ALWAYS_INLINE void
short_set_real(ShortFields *fields, size_t at, const char *text, int size)
{
	short_set(fields, at, text, size);
	fields->thirds[at] = load_word(text + 16);
	fields->lasts[at] = load_word(text + (size < 8 ? 0 : size - 8));
}

/* Stores SHORT_REAL_SIZE bytes, and returns the end of the text. */
static ALWAYS_INLINE char *
short_get_real(const ShortFields *fields, size_t at, char *out)
{
	store_word(out, fields->words[at]);
	store_word(out + 8, fields->tails[at]);
	store_word(out + 16, fields->thirds[at]);
	return out + fields->sizes[at];
}

typedef enum ShortGoal
{
	SHORT_DOUBLE,
	SHORT_FLOAT,   /* held in a double */
	SHORT_INTEGER, /* without a point */
	SHORT_SCALED,  /* an integer: the number times "unit", if that is whole */
	SHORT_DECIMAL, /* its digits, and their scale */
} ShortGoal;

/* A double holds integers of this many digits exactly. */
#define SHORT_DIGITS 15

/* All that, built for one instruction set.  A parser returns whether it rejected any field. */
typedef struct ShortLayer
{
	const char *name;
	bool (*available)(void);

	/*
	 * For up to sixteen characters.  It rejects a field whose digits, once scaled, come to more than
	 * "most", which has at most SHORT_DIGITS.  "point" is a full stop or a comma.
	 */
	bool (*parse)(ShortFields *fields, ShortGoal goal, double unit, double most, char point);

	/* For the fields of short_set_real, which may have exponents.  It takes twice as long. */
	bool (*parse_reals)(ShortFields *fields, bool is_single);

	/*
	 * Takes the bits of doubles in "words", and leaves their texts for short_get_real.  Those are
	 * empty where Java writes an exponent, for zero, and seldom else.
	 */
	void (*print_reals)(ShortFields *fields, bool is_single);
} ShortLayer;

extern const ShortLayer short_avx512;
extern const ShortLayer short_avx2;
extern const ShortLayer short_generic;

/* Those of this build, fastest first, ending with NULL. */
extern const ShortLayer *const short_layers[];

/* The fastest.  NULL without vector shifts, which x86-64 has from AVX2 on: number.h is faster then. */
extern const ShortLayer *short_layer(void);

/* For the parsers: the first SHORT_HEAD_BITS bits of a power of ten, and the rest. */
typedef struct ShortPower
{
	double head;
	double tail;
} ShortPower;

#define SHORT_HEAD_BITS 26

/* From 10^-SHORT_MOST_POWER to 10^SHORT_MOST_POWER, where no step overflows or loses bits. */
#define SHORT_MOST_POWER 270
#define SHORT_POWERS (2 * SHORT_MOST_POWER + 1)
extern const ShortPower *short_powers(void);

#endif
