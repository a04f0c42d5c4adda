/*
 * decimal_math.h
 *		numeric as up to 38 digits and a scale, which holds the quotients that a column must keep wide.
 */
#ifndef HIVE_VECTOR_DECIMAL_MATH_H
#define HIVE_VECTOR_DECIMAL_MATH_H

#include "value/decimal.h"

typedef struct Scaled
{
	Wide digits;
	int scale; /* up to DECIMAL_WIDE_DIGITS */
} Scaled;

/* Each of these is false if it leaves the case to PostgreSQL. */
static ALWAYS_INLINE bool
scaled_from(Value value, int32 size, Scaled *scaled)
{
	Scaled wide;

	*scaled = (Scaled){value.integer, size};
	if (LIKELY(size != DECIMAL_WIDE))
		return true;
	if (!decimal_read_numeric(value.numeric, &wide.digits, &wide.scale))
		return false;
	*scaled = wide;
	return true;
}

/* Multiplies by a power of ten. */
static ALWAYS_INLINE bool
scaled_shift(Wide *digits, int places)
{
	for (; places > 0; places -= DECIMAL_DIGITS)
		if (__builtin_mul_overflow(
				*digits, (Wide) number_powers_of_ten[Min(places, DECIMAL_DIGITS)], digits))
			return false;
	return true;
}

/* At the scale that PostgreSQL picks. */
extern bool scaled_divide(Scaled dividend, Scaled divisor, Scaled *quotient);

#endif
