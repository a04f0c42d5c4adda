/*
 * moments.h
 *		What the variance of floats is made from, in a group or in a window's frame.
 */
#ifndef HIVE_AGGREGATE_MOMENTS_H
#define HIVE_AGGREGATE_MOMENTS_H

#include "compat.h"

#include "utils/float.h"

typedef struct Moments
{
	double count;
	double sum;
	double squares; /* of the deviations from the mean */
} Moments;

/* The method of Youngs and Cramer, with PostgreSQL's order of operations. */
static ALWAYS_INLINE double
moments_add(Moments *moments, double value, bool by_reciprocal)
{
	Moments next = {moments->count + 1, moments->sum + value, moments->squares};
	double deviation = value * next.count - next.sum;

	if (moments->count > 0)
		next.squares += by_reciprocal
							? deviation * deviation * (1.0 / (next.count * moments->count))
							: deviation * deviation / (next.count * moments->count);
	else if (!isfinite(value))
		next.squares = get_float8_nan();
	if (UNLIKELY(isinf(next.sum) || isinf(next.squares)))
	{
		if (!isinf(moments->sum) && !isinf(value))
			float_overflow_error();
		next.squares = get_float8_nan();
	}
	*moments = next;
	return deviation;
}

#endif
