/*
 * ranks.h
 *		Finds the values at some places in the order of a group, without sorting it.
 *
 * A state_bag keeps each value as a word that is in the same order.  If a group's words don't fit in
 * memory, passes over them narrow the range that holds the place, until those in it do.
 */
#ifndef HIVE_AGGREGATE_RANKS_H
#define HIVE_AGGREGATE_RANKS_H

#include "aggregate/functions.h"

#include <math.h>

#include "value/decimal.h"

typedef struct Ranks
{
	int64 count;

	/* The group's words in the order that they came, unless some are stashed: then NULL. */
	const uint64 *arrivals; /* good until the first search */

	/* The rest is private. */
	const State *state;
	uint64 *kept;
	size_t kept_count;
	const Receipt *receipts;
	size_t receipt_count;
	uint64 *block;

	/* The words of some places in a row, in any order; or NULL if they are all "only". */
	uint64 *window;
	uint64 only;
	int64 first;
	int64 end;
	int64 settled; /* a place in the window that has its word, and divides the others; or -1 */
	int searches;
} Ranks;

/* Can a bag keep the values of this type? */
extern bool ranks_takes(const ValueType *type);

/*
 * Unlike the word of a sort key, it gives the value back, even -0.  Decimals all have one scale, and
 * the only one that is wide is NaN, which comes last.
 */
static ALWAYS_INLINE uint64
ranks_word(ValueKind kind, Value value, int32 size)
{
	uint64 bits = value.integer;

	if (kind == VALUE_FLOAT ? isnan(value.real) : kind == VALUE_DECIMAL && size == DECIMAL_WIDE)
		return UINT64_MAX;
	return bits ^
		   (kind == VALUE_FLOAT ? (uint64) (value.integer >> 63) | ORDER_SIGN_BIT : ORDER_SIGN_BIT);
}

/* The other way. */
extern Datum ranks_datum(const ValueType *type, uint64 word);

/* Of a row whose first part is not null.  It allocates in the current memory context. */
extern Ranks ranks_open(const Parts *parts, int row);

/* The word that has "place" others before it. */
extern uint64 ranks_at(Ranks *ranks, int64 place);

/* How many words are below the one at that place, and how many are equal to it. */
extern void ranks_count(Ranks *ranks, int64 place, int64 *below, int64 *equal);

#endif
