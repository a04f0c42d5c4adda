/*
 * decimal_math.c
 *		Kernels for numeric.  What doesn't fit 128 bits is rejected.
 */
#include "vector/decimal_math.h"

#include <float.h>
#include <math.h>

#include "port/pg_bitutils.h"

#include "vector/kernel.h"
#include "vector/range.h"

/* PostgreSQL gives a quotient at least so many digits, and counts them in groups of four. */
#define QUOTIENT_DIGITS 16
#define GROUP_DIGITS 4

/* Rounded down: 1233 / 4096 is about the logarithm of 2. */
#define DIGITS_IN_BITS(bits) (1233 * (bits) >> 12)

#define ARG_SCALED(n, scaled) scaled_from(ARG(n), ARG_SIZE(n), scaled)
#define BOTH_ARE_NARROW ((ARG_SIZE(0) | ARG_SIZE(1)) >= 0)

typedef enum Rounding
{
	ROUND_NEAREST, /* a half goes away from zero */
	ROUND_TO_ZERO,
	ROUND_DOWN,
	ROUND_UP,
} Rounding;

static ALWAYS_INLINE bool
store(const KernelCall *call, size_t row, Wide digits, int scale)
{
	if (LIKELY(decimal_fits(digits) && scale <= DECIMAL_DIGITS))
	{
		call->result->values[row].integer = (int64) digits;
		call->result->sizes[row] = scale;
	}
	else if (scale <= DECIMAL_WIDE_DIGITS)
		decimal_store(call->result, row, digits, scale, call->arena);
	return scale <= DECIMAL_WIDE_DIGITS;
}

static ALWAYS_INLINE bool
at_one_scale(const KernelCall *call, size_t row, Scaled *left, Scaled *right)
{
	if (!ARG_SCALED(0, left) || !ARG_SCALED(1, right))
		return false;

	int apart = left->scale - right->scale;

	left->scale = right->scale = Max(left->scale, right->scale);
	return scaled_shift(&left->digits, -apart) && scaled_shift(&right->digits, apart);
}

static __attribute__((noinline)) bool
add_wide(const KernelCall *call, size_t row)
{
	Scaled left;
	Scaled right;

	return at_one_scale(call, row, &left, &right) &&
		   !__builtin_add_overflow(left.digits, right.digits * call->variant, &left.digits) &&
		   store(call, row, left.digits, left.scale);
}

/* The variant is the sign of the second term. */
DEFINE_KERNEL(add_decimals)
{
	int scale = Max(ARG_SIZE(0), ARG_SIZE(1));

	if (UNLIKELY(!BOTH_ARE_NARROW))
		return add_wide(call, row);
	return store(call, row,
				 decimal_widen(ARG(0).integer, scale - ARG_SIZE(0)) +
					 decimal_widen(ARG(1).integer * call->variant, scale - ARG_SIZE(1)),
				 scale);
}

static __attribute__((noinline)) bool
multiply_wide(const KernelCall *call, size_t row)
{
	Scaled left;
	Scaled right;

	return ARG_SCALED(0, &left) && ARG_SCALED(1, &right) &&
		   !__builtin_mul_overflow(left.digits, right.digits, &left.digits) &&
		   store(call, row, left.digits, left.scale + right.scale);
}

DEFINE_KERNEL(multiply_decimals)
{
	if (UNLIKELY(!BOTH_ARE_NARROW))
		return multiply_wide(call, row);
	return store(call, row, (Wide) ARG(0).integer * ARG(1).integer, ARG_SIZE(0) + ARG_SIZE(1));
}

static ALWAYS_INLINE UnsignedWide
magnitude_of(Wide digits)
{
	return digits < 0 ? -(UnsignedWide) digits : (UnsignedWide) digits;
}

/* By a unit that is above 0. */
static ALWAYS_INLINE Wide
divide_rounding(Wide digits, UnsignedWide unit, Rounding rounding)
{
	UnsignedWide magnitude = magnitude_of(digits);
	UnsignedWide quotient =
		(magnitude | unit) >> 64 ? magnitude / unit : (uint64) magnitude / (uint64) unit;
	UnsignedWide rest = magnitude - quotient * unit;

	quotient += rounding == ROUND_NEAREST
					? rest >= unit - rest
					: rest > 0 && rounding == (digits < 0 ? ROUND_DOWN : ROUND_UP);
	return digits < 0 ? -(Wide) quotient : (Wide) quotient;
}

/*
 * The place of the first group of digits that is not 0, as a power of 10,000; and how many digits
 * come after that group, which is negative if it goes on past the scale.
 */
static ALWAYS_INLINE int
leading_group(uint64 magnitude, int scale, int *after)
{
	int estimate = DIGITS_IN_BITS(pg_leftmost_one_pos64(magnitude | 1) + 1);
	int highest = estimate - (magnitude < number_powers_of_ten[estimate]) - scale;
	int weight = (int) ((uint32) (highest + GROUP_DIGITS * DECIMAL_WIDE_DIGITS) / GROUP_DIGITS) -
				 DECIMAL_WIDE_DIGITS;

	*after = magnitude == 0 ? 0 : weight * GROUP_DIGITS + scale;
	return magnitude == 0 ? 0 : weight;
}

/* PostgreSQL estimates the quotient's size from the first groups. */
static ALWAYS_INLINE int
quotient_scale(uint64 above, int above_scale, uint64 below, int below_scale)
{
	int after_above;
	int after_below;
	int weight = leading_group(above, above_scale, &after_above) -
				 leading_group(below, below_scale, &after_below);
	uint64 first_below = after_below > 0 ? below / number_powers_of_ten[after_below]
										 : below * number_powers_of_ten[-after_below];
	bool is_not_greater =
		above * number_powers_of_ten[Max(-after_above, 0)] <
		(UnsignedWide) (first_below + 1) * number_powers_of_ten[Max(after_above, 0)];
	int scale = QUOTIENT_DIGITS - (weight - is_not_greater) * GROUP_DIGITS;

	return Max(scale, Max(above_scale, below_scale));
}

static ALWAYS_INLINE bool
divide(int64 dividend, int dividend_scale, int64 divisor, int divisor_scale, Scaled *quotient)
{
	uint64 above = dividend < 0 ? -(uint64) dividend : (uint64) dividend;
	uint64 below = divisor < 0 ? -(uint64) divisor : (uint64) divisor;

	if (below == 0)
		return false;
	quotient->scale = quotient_scale(above, dividend_scale, below, divisor_scale);

	int places = quotient->scale + divisor_scale - dividend_scale;
	UnsignedWide digits = (UnsignedWide) above * number_powers_of_ten[Min(places, DECIMAL_DIGITS)];

	if (UNLIKELY(places > DECIMAL_DIGITS))
	{
		Wide shifted = (Wide) digits;

		if (!scaled_shift(&shifted, places - DECIMAL_DIGITS))
			return false;
		digits = shifted;
	}
	digits += below / 2;
	digits = digits >> 64 ? digits / below : (uint64) digits / below;
	quotient->digits = (dividend ^ divisor) < 0 ? -(Wide) digits : (Wide) digits;
	return quotient->scale <= DECIMAL_WIDE_DIGITS;
}

bool
scaled_divide(Scaled dividend, Scaled divisor, Scaled *quotient)
{
	return dividend.digits == (int64) dividend.digits && divisor.digits == (int64) divisor.digits &&
		   divide((int64) dividend.digits, dividend.scale, (int64) divisor.digits, divisor.scale,
				  quotient);
}

static __attribute__((noinline)) bool
divide_wide(const KernelCall *call, size_t row)
{
	Scaled left;
	Scaled right;

	return ARG_SCALED(0, &left) && ARG_SCALED(1, &right) && scaled_divide(left, right, &left) &&
		   store(call, row, left.digits, left.scale);
}

DEFINE_KERNEL(divide_decimals)
{
	Scaled quotient;

	if (UNLIKELY(!BOTH_ARE_NARROW))
		return divide_wide(call, row);
	return divide(ARG(0).integer, ARG_SIZE(0), ARG(1).integer, ARG_SIZE(1), &quotient) &&
		   store(call, row, quotient.digits, quotient.scale);
}

DEFINE_KERNEL(decimal_remainder)
{
	Scaled left;
	Scaled right;

	return at_one_scale(call, row, &left, &right) && right.digits != 0 &&
		   store(call, row, left.digits % right.digits, left.scale);
}

/* With the variant set, only a negative value changes its sign. */
DEFINE_KERNEL(negate_decimal)
{
	result->integer = call->variant && ARG(0).integer > 0 ? ARG(0).integer : -ARG(0).integer;
	*size = ARG_SIZE(0);
	return *size != DECIMAL_WIDE;
}

/* Of the first argument. */
static ALWAYS_INLINE bool
rescale(const KernelCall *call, size_t row, int64 to, Rounding rounding, Wide *result)
{
	Scaled value;
	Wide unit = 1;

	if (!ARG_SCALED(0, &value) || to < 0 || to > DECIMAL_WIDE_DIGITS)
		return false;
	*result = value.digits;
	if (to >= value.scale)
		return scaled_shift(result, (int) to - value.scale);
	scaled_shift(&unit, value.scale - (int) to);
	*result = divide_rounding(value.digits, unit, rounding);
	return true;
}

/* The variant is a Rounding. */
DEFINE_KERNEL(round_decimal)
{
	int64 scale = call->expr->arg_count > 1 ? ARG(1).integer : 0;
	Wide digits;

	return rescale(call, row, scale, call->variant, &digits) &&
		   store(call, row, digits, (int) scale);
}

DEFINE_KERNEL(apply_typmod)
{
	int32 typmod = (int32) ARG(1).integer;
	int scale = decimal_typmod_scale(typmod);
	Wide limit = 1;
	Wide digits;

	scaled_shift(&limit, Min(decimal_typmod_precision(typmod), DECIMAL_WIDE_DIGITS));
	return typmod >= VARHDRSZ && rescale(call, row, scale, ROUND_NEAREST, &digits) &&
		   digits > -limit && digits < limit && store(call, row, digits, scale);
}

/* The variant is the size of the integer. */
DEFINE_KERNEL(decimal_to_integer)
{
	Wide digits;

	if (!rescale(call, row, 0, ROUND_NEAREST, &digits) || !decimal_fits(digits))
		return false;
	result->integer = (int64) digits;
	return range_holds(result->integer, call->variant);
}

/* It lies between two numbers of 63 bits, which nearly always round alike. */
static __attribute__((noinline)) bool
wide_to_double(Value value, double *result)
{
	Scaled scaled;
	double above;

	if (!scaled_from(value, DECIMAL_WIDE, &scaled))
		return false;

	UnsignedWide magnitude = magnitude_of(scaled.digits);
	uint64 excess = magnitude >> 63;
	int dropped = excess == 0 ? 0 : DIGITS_IN_BITS(pg_leftmost_one_pos64(excess) + 1) + 1;
	Spelled spelled = {magnitude / number_powers_of_ten[dropped], scaled.scale - dropped,
					   scaled.digits < 0};

	if (!number_spelled_to_double(spelled, result))
		return false;
	spelled.digits += dropped > 0;
	return number_spelled_to_double(spelled, &above) && above == *result;
}

DEFINE_KERNEL(decimal_to_double)
{
	int64 digits = ARG(0).integer;

	if (UNLIKELY(ARG_SIZE(0) == DECIMAL_WIDE))
		return wide_to_double(ARG(0), &result->real);
	return number_spelled_to_double(
		(Spelled){digits < 0 ? -digits : digits, ARG_SIZE(0), digits < 0}, &result->real);
}

DEFINE_KERNEL(integer_to_decimal)
{
	return store(call, row, ARG(0).integer, 0);
}

/* PostgreSQL prints it with DBL_DIG digits.  A value that is too near a tie to call is rejected. */
DEFINE_KERNEL(double_to_decimal)
{
	double magnitude = fabs(ARG(0).real);
	int scale = DECIMAL_DIGITS;

	if (!(magnitude >= 1e-4 && magnitude < 1e15))
		return magnitude == 0 && store(call, row, 0, 0);
	while (magnitude * (double) number_powers_of_ten[scale] >= 1e15)
		scale--;

	double unit = (double) number_powers_of_ten[scale];
	int64 digits = (int64) (magnitude * unit + 0.5);
	double error = fma(magnitude, unit, -(double) digits);

	if (fabs(error) > 0.4999 || digits < (int64) number_powers_of_ten[DBL_DIG - 1] + (error < 0))
		return false;
	for (; scale >= GROUP_DIGITS && digits % 10000 == 0; scale -= GROUP_DIGITS)
		digits /= 10000;
	for (; scale > 0 && digits % 10 == 0; scale--)
		digits /= 10;
	return store(call, row, ARG(0).real < 0 ? -digits : digits, scale);
}

const Kernel decimal_kernels[] = {
	KERNEL(F_NUMERIC_ADD, add_decimals, 1),
	KERNEL(F_NUMERIC_SUB, add_decimals, -1),
	KERNEL(F_NUMERIC_MUL, multiply_decimals, 0),
	KERNEL(F_NUMERIC_DIV, divide_decimals, 0),
	KERNEL(F_NUMERIC_MOD, decimal_remainder, 0),
	KERNEL(F_MOD_NUMERIC_NUMERIC, decimal_remainder, 0),
	KERNEL(F_NUMERIC_FLOAT8, double_to_decimal, 0),
	KERNEL(F_NUMERIC_UMINUS, negate_decimal, false),
	KERNEL(F_ABS_NUMERIC, negate_decimal, true),
	KERNEL(F_ROUND_NUMERIC_INT4, round_decimal, ROUND_NEAREST),
	KERNEL(F_TRUNC_NUMERIC_INT4, round_decimal, ROUND_TO_ZERO),
	KERNEL(F_FLOOR_NUMERIC, round_decimal, ROUND_DOWN),
	KERNEL(F_CEIL_NUMERIC, round_decimal, ROUND_UP),
	KERNEL(F_CEILING_NUMERIC, round_decimal, ROUND_UP),
	KERNEL(F_NUMERIC_NUMERIC_INT4, apply_typmod, 0),
	KERNEL(F_INT2_NUMERIC, decimal_to_integer, 2),
	KERNEL(F_INT4_NUMERIC, decimal_to_integer, 4),
	KERNEL(F_INT8_NUMERIC, decimal_to_integer, 8),
	KERNEL(F_FLOAT8_NUMERIC, decimal_to_double, 0),
	KERNEL(F_NUMERIC_INT2, integer_to_decimal, 0),
	KERNEL(F_NUMERIC_INT4, integer_to_decimal, 0),
	KERNEL(F_NUMERIC_INT8, integer_to_decimal, 0),
	{0},
};
