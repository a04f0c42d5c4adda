/*
 * arithmetic.c
 *		Kernels for integers and floats.  What overflows, underflows or divides by zero is rejected.
 */
#include "vector/kernel.h"

#include <math.h>

#include "vector/range.h"

/* For integers, the variant is the size of the result's type. */

DEFINE_KERNEL(add_integers)
{
	return !__builtin_add_overflow(ARG(0).integer, ARG(1).integer, &result->integer) &&
		   range_holds(result->integer, call->variant);
}

DEFINE_KERNEL(subtract_integers)
{
	return !__builtin_sub_overflow(ARG(0).integer, ARG(1).integer, &result->integer) &&
		   range_holds(result->integer, call->variant);
}

DEFINE_KERNEL(multiply_integers)
{
	return !__builtin_mul_overflow(ARG(0).integer, ARG(1).integer, &result->integer) &&
		   range_holds(result->integer, call->variant);
}

DEFINE_KERNEL(divide_integers)
{
	if (ARG(1).integer == 0 || ARG(1).integer == -1)
		return false;
	result->integer = ARG(0).integer / ARG(1).integer;
	return true;
}

DEFINE_KERNEL(integer_remainder)
{
	if (ARG(1).integer == 0 || ARG(1).integer == -1)
		return false;
	result->integer = ARG(0).integer % ARG(1).integer;
	return true;
}

DEFINE_KERNEL(negate_integer)
{
	return !__builtin_sub_overflow(0, ARG(0).integer, &result->integer) &&
		   range_holds(result->integer, call->variant);
}

DEFINE_KERNEL(integer_magnitude)
{
	result->integer = ARG(0).integer < 0 ? -ARG(0).integer : ARG(0).integer;
	return result->integer >= 0 && range_holds(result->integer, call->variant);
}

/* Likewise for floats.  A double has enough bits that rounding it to a real rounds only once. */
static ALWAYS_INLINE bool
store_float(const KernelCall *call, double value, bool may_be_zero, Value *result)
{
	result->real = call->variant == sizeof(float4) ? (float4) value : value;
	return isfinite(result->real) && (result->real != 0 || may_be_zero);
}

DEFINE_KERNEL(add_floats)
{
	return store_float(call, ARG(0).real + ARG(1).real, true, result);
}

DEFINE_KERNEL(subtract_floats)
{
	return store_float(call, ARG(0).real - ARG(1).real, true, result);
}

DEFINE_KERNEL(multiply_floats)
{
	return store_float(call, ARG(0).real * ARG(1).real, ARG(0).real == 0 || ARG(1).real == 0,
					   result);
}

DEFINE_KERNEL(divide_floats)
{
	return store_float(call, ARG(0).real / ARG(1).real, ARG(0).real == 0, result);
}

DEFINE_KERNEL(negate_float)
{
	result->real = -ARG(0).real;
	return true;
}

DEFINE_KERNEL(float_magnitude)
{
	result->real = fabs(ARG(0).real);
	return true;
}

static double (*const float_functions[])(double) = {rint, floor, ceil, trunc, sqrt};

DEFINE_KERNEL(float_function)
{
	result->real = float_functions[call->variant](ARG(0).real);
	return isfinite(result->real);
}

static double (*const smooth_functions[])(double) = {log, log10, exp, cbrt, sin, cos};

/* At 0, an underflow can't be told from a true result. */
DEFINE_KERNEL(smooth_function)
{
	result->real = smooth_functions[call->variant](ARG(0).real);
	return isfinite(ARG(0).real) && isnormal(result->real);
}

DEFINE_KERNEL(float_power)
{
	return isfinite(ARG(0).real) && isfinite(ARG(1).real) &&
		   store_float(call, pow(ARG(0).real, ARG(1).real), ARG(0).real == 0, result);
}

/* The variant is the operator. */
DEFINE_KERNEL(combine_bits)
{
	result->integer = call->variant == '&'	 ? ARG(0).integer & ARG(1).integer
					  : call->variant == '|' ? ARG(0).integer | ARG(1).integer
											 : ARG(0).integer ^ ARG(1).integer;
	return true;
}

/* clang-format off */
#define OPERATORS(prefix, kind, size) \
	KERNEL(prefix##PL, add_##kind, size), \
	KERNEL(prefix##MI, subtract_##kind, size), \
	KERNEL(prefix##MUL, multiply_##kind, size), \
	KERNEL(prefix##DIV, divide_##kind, size)
#define INTEGER_TYPE(type, size) \
	OPERATORS(F_##type, integers, size), \
	KERNEL(F_##type##MOD, integer_remainder, size), \
	KERNEL(F_MOD_##type##_##type, integer_remainder, size), \
	KERNEL(F_##type##AND, combine_bits, '&'), \
	KERNEL(F_##type##OR, combine_bits, '|'), \
	KERNEL(F_##type##XOR, combine_bits, '^'), \
	KERNEL(F_##type##UM, negate_integer, size), \
	KERNEL(F_ABS_##type, integer_magnitude, size)
#define FLOAT_TYPE(type, size) \
	OPERATORS(F_##type, floats, size), \
	KERNEL(F_##type##UM, negate_float, size), \
	KERNEL(F_ABS_##type, float_magnitude, size)
/* clang-format on */

const Kernel arithmetic_kernels[] = {
	INTEGER_TYPE(INT2, 2),
	INTEGER_TYPE(INT4, 4),
	INTEGER_TYPE(INT8, 8),
	OPERATORS(F_INT24, integers, 4),
	OPERATORS(F_INT42, integers, 4),
	OPERATORS(F_INT28, integers, 8),
	OPERATORS(F_INT82, integers, 8),
	OPERATORS(F_INT48, integers, 8),
	OPERATORS(F_INT84, integers, 8),
	FLOAT_TYPE(FLOAT4, 4),
	FLOAT_TYPE(FLOAT8, 8),
	OPERATORS(F_FLOAT48, floats, 8),
	OPERATORS(F_FLOAT84, floats, 8),
	KERNEL(F_ROUND_FLOAT8, float_function, 0),
	KERNEL(F_FLOOR_FLOAT8, float_function, 1),
	KERNEL(F_CEIL_FLOAT8, float_function, 2),
	KERNEL(F_CEILING_FLOAT8, float_function, 2),
	KERNEL(F_TRUNC_FLOAT8, float_function, 3),
	KERNEL(F_SQRT_FLOAT8, float_function, 4),
	KERNEL(F_LN_FLOAT8, smooth_function, 0),
	KERNEL(F_LOG_FLOAT8, smooth_function, 1),
	KERNEL(F_LOG10_FLOAT8, smooth_function, 1),
	KERNEL(F_EXP_FLOAT8, smooth_function, 2),
	KERNEL(F_CBRT, smooth_function, 3),
	KERNEL(F_SIN, smooth_function, 4),
	KERNEL(F_COS, smooth_function, 5),
	KERNEL(F_DPOW, float_power, 8),
	KERNEL(F_POW_FLOAT8_FLOAT8, float_power, 8),
	KERNEL(F_POWER_FLOAT8_FLOAT8, float_power, 8),
	{0},
};
