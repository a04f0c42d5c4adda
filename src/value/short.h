/*
 * short.h
 *		Parses numbers of up to sixteen characters, several at a time.  Needs no server.
 *
 * Most numbers in most files are that short.  This is written on the compiler's own vector types,
 * so one text serves AVX2 and NEON.  It keeps the contract of number.h.
 */
#ifndef HIVE_VALUE_SHORT_H
#define HIVE_VALUE_SHORT_H

#include "portable.h"

#ifdef __x86_64__
#define SHORT_LANES 4
#else
#define SHORT_LANES 2
#endif

typedef struct ShortFields
{
	int count;
	uint64_t words[BATCH_ROWS + SHORT_LANES]; /* the first eight bytes; then the result */
	uint64_t
		tails[BATCH_ROWS + SHORT_LANES]; /* the next eight; then the scale of a SHORT_DECIMAL */
	uint64_t sizes[BATCH_ROWS + SHORT_LANES]; /* then nonzero if the field is rejected */
} ShortFields;

static ALWAYS_INLINE void
short_set(ShortFields *fields, size_t at, const char *text, int size)
{
	fields->words[at] = load_word(text);
	fields->tails[at] = load_word(text + 8);
	fields->sizes[at] = size;
}

typedef enum ShortGoal
{
	SHORT_DOUBLE,
	SHORT_FLOAT,   /* held in a double */
	SHORT_INTEGER, /* without a point */
	SHORT_SCALED,  /* an integer: the number times "unit", if that is whole */
	SHORT_DECIMAL, /* its digits, and their scale */
} ShortGoal;

/* Without vector shifts, which x86-64 has only from AVX2 on, number.h is faster. */
extern bool short_available(void);

/* A double holds integers of this many digits exactly. */
#define SHORT_DIGITS 15

/*
 * Returns whether it rejected any field.  It rejects one whose digits, once scaled, come to more
 * than "most", which has at most SHORT_DIGITS.  "point" is a full stop or a comma.
 */
extern bool short_parse(ShortFields *fields, ShortGoal goal, double unit, double most, char point);

#endif
