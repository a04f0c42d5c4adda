/*
 * digits.h
 *		A finite number as decimal digits, to be rounded and laid out as Java does.
 */
#ifndef HIVE_HIVEQL_FUNCTIONS_DIGITS_H
#define HIVE_HIVEQL_FUNCTIONS_DIGITS_H

#include "vector/builder.h"
#include "hiveql/runtime/define.h"

/* 0.DIGITS times ten to the power "point".  Neither end is a zero, so 0 has none. */
typedef struct Digits
{
	char *digits;
	int count;
	int point;
	bool is_negative;
	double binary; /* the double that Java prints so, or 0 */
} Digits;

typedef enum Halves
{
	HALVES_UP, /* away from zero */
	HALVES_EVEN,
	HALVES_EXACT, /* as HALVES_EVEN, unless the double lies to one side of the half */
} Halves;

/* Of an integer, a real or a decimal.  False for NaN and the infinities. */
extern bool digits_of(const ValueType *type, const StepArg *number, Digits *digits);

/* Of any of those. */
extern double digits_nearest_double(const ValueType *type, const StepArg *number);

extern void digits_round(Digits *digits, int64 places, Halves halves);

/* In scientific notation, for strtod or numeric_in. */
extern char *digits_text(const Digits *digits);

/* The digit for that power of ten. */
static inline char
digits_at(const Digits *digits, int64 power)
{
	int64 at = digits->point - 1 - power;

	return (char) (at >= 0 && at < digits->count ? digits->digits[at] : '0');
}

/* At least that many digits before the point, with commas between groups of a size unless it is 0. */
extern void digits_add_whole(Builder *out, const Digits *digits, int least, int group);

/* That many after the point. */
extern void digits_add_fraction(Builder *out, const Digits *digits, int64 places);

#endif
