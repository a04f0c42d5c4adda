/*
 * exact_sum.h
 *		A sum of decimals from which they can be taken out again.
 *
 * Its scale is the greatest among the values in it, as with PostgreSQL's.
 */
#ifndef HIVE_ORDER_EXACT_SUM_H
#define HIVE_ORDER_EXACT_SUM_H

#include "vector/cell.h"

typedef enum Special
{
	SPECIAL_NAN,
	SPECIAL_INFINITY,
	SPECIAL_MINUS_INFINITY,
	SPECIAL_COUNT,
} Special;

/* It starts as zeros, but for its memory. */
typedef struct ExactSum
{
	MemoryContext memory;
	int128 digits; /* at that scale; this type needs no more alignment than palloc gives */
	int32 scale;
	int64 at_scale; /* how many values have that scale */
	Numeric rest;	/* what the digits could not take; may be NULL */
	int64 specials[SPECIAL_COUNT];
} ExactSum;

extern void exact_sum_reset(ExactSum *sum);
extern bool exact_sum_change_slowly(ExactSum *sum, Value value, int32 scale, int sign);

/*
 * Adds a value, or with a sign of -1 takes it out.  False if it must be summed anew, because its
 * scale is no longer known.  Leaves garbage in the current memory context.
 */
static ALWAYS_INLINE bool
exact_sum_change(ExactSum *sum, Value value, int32 scale, int sign)
{
	if (UNLIKELY(scale != sum->scale))
		return exact_sum_change_slowly(sum, value, scale, sign);
	sum->digits += (Wide) sign * value.integer;
	sum->at_scale += sign;
	return sum->at_scale > 0 || scale == 0;
}

/* Stores the sum, or with a divisor that is not 0 the mean.  Leaves garbage likewise. */
extern void exact_sum_store(const ExactSum *sum, int64 divisor, Column *column, int row,
							Arena *arena);

#endif
