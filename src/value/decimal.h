/*
 * decimal.h
 *		numeric as a scaled integer.
 *
 * In a column, a decimal is an integer of up to DECIMAL_DIGITS digits, and its size is its display
 * scale, from 0 to DECIMAL_DIGITS.  Each value has its own scale, as a numeric does.  Any other
 * value, NaN and the infinities among them, is "wide": it points to a Numeric.
 */
#ifndef HIVE_VALUE_DECIMAL_H
#define HIVE_VALUE_DECIMAL_H

#include "value/column.h"
#include "value/number.h"

#define DECIMAL_DIGITS 18
#define DECIMAL_LIMIT INT64CONST(1000000000000000000)
#define DECIMAL_WIDE (-1)
#define DECIMAL_WIDE_DIGITS 36

/* numeric with no precision. */
extern const ValueType decimal_type;

/* digits / 10^scale, for a scale of up to 36. */
extern Numeric decimal_make_numeric(Wide digits, int scale);

/* The same in aligned memory of DECIMAL_ROOM bytes.  Returns how many it took. */
#define DECIMAL_ROOM 32
extern int decimal_put_numeric(int64 digits, int scale, char *out);

/* The other way.  False for NaN, the infinities, and more digits than that. */
extern bool decimal_read_numeric(Numeric numeric, Wide *digits, int *scale);

/* False if the value must be wide. */
extern bool decimal_from_numeric(Numeric numeric, int64_t *digits, int32 *scale);

/* Stores digits / 10^scale, for a scale of up to 36, in whichever form it needs. */
extern void decimal_store(Column *column, size_t row, Wide digits, int scale, Arena *arena);

extern int decimal_compare_slowly(Value left, int32 left_scale, Value right, int32 right_scale);

/* The precision and scale of numeric(p,s). */
#define decimal_typmod_precision(typmod) ((((typmod) -VARHDRSZ) >> 16) & 0xFFFF)
#define decimal_typmod_scale(typmod) (((((typmod) -VARHDRSZ) & 0x7FF) ^ 1024) - 1024)

static inline bool
decimal_fits(Wide digits)
{
	return digits > -DECIMAL_LIMIT && digits < DECIMAL_LIMIT;
}

static inline Numeric
decimal_numeric(Value value, int32 scale)
{
	return scale == DECIMAL_WIDE ? value.numeric : decimal_make_numeric(value.integer, scale);
}

/* The digits at a scale that is "places" greater. */
static ALWAYS_INLINE Wide
decimal_widen(int64 digits, int places)
{
	return (Wide) digits * (int64) number_powers_of_ten[places];
}

static ALWAYS_INLINE int
decimal_compare(Value left, int32 left_scale, Value right, int32 right_scale)
{
	if (UNLIKELY((left_scale | right_scale) < 0))
		return decimal_compare_slowly(left, left_scale, right, right_scale);

	Wide first = decimal_widen(left.integer, right_scale);
	Wide second = decimal_widen(right.integer, left_scale);

	return (first > second) - (first < second);
}

#endif
