/*
 * exact_sum.c
 *		A sum of decimals from which they can be taken out again.
 */
#include "order/exact_sum.h"

#include "utils/float.h"
#include "utils/fmgrprotos.h"

#include "vector/decimal_math.h"

/* Digits below this can take any number of rows more, or be multiplied by DECIMAL_LIMIT. */
#define is_modest(digits) ((digits) == (int64) (digits))

static void
set_rest(ExactSum *sum, Numeric rest)
{
	MemoryContext caller = MemoryContextSwitchTo(sum->memory);

	if (sum->rest != NULL)
		pfree(sum->rest);
	sum->rest = rest ? DatumGetNumericCopy(NumericGetDatum(rest)) : NULL;
	MemoryContextSwitchTo(caller);
}

void
exact_sum_reset(ExactSum *sum)
{
	if (sum->rest != NULL)
		set_rest(sum, NULL);
	*sum = (ExactSum){.memory = sum->memory};
}

static Numeric
plus(Numeric left, Numeric right, int sign)
{
	return DatumGetNumeric(DirectFunctionCall2(
		sign > 0 ? numeric_add : numeric_sub,
		NumericGetDatum(left ? left : decimal_make_numeric(0, 0)), NumericGetDatum(right)));
}

static void
raise_scale(ExactSum *sum, int32 scale)
{
	if (scale <= DECIMAL_DIGITS && is_modest(sum->digits))
		sum->digits = decimal_widen((int64) sum->digits, scale - sum->scale);
	else if (sum->digits != 0)
	{
		set_rest(sum, plus(sum->rest, decimal_make_numeric(sum->digits, sum->scale), 1));
		sum->digits = 0;
	}
	sum->scale = scale;
	sum->at_scale = 0;
}

bool
exact_sum_change_slowly(ExactSum *sum, Value value, int32 size, int sign)
{
	int32 scale = size;

	if (size == DECIMAL_WIDE && (numeric_is_nan(value.numeric) || numeric_is_inf(value.numeric)))
	{
		sum->specials[numeric_is_nan(value.numeric)						? SPECIAL_NAN
					  : decimal_compare(value, size, (Value){0}, 0) > 0 ? SPECIAL_INFINITY
																		: SPECIAL_MINUS_INFINITY] +=
			sign;
		return true;
	}
	if (size == DECIMAL_WIDE)
		scale = DatumGetInt32(DirectFunctionCall1(numeric_scale, value.datum));
	if (scale > sum->scale)
		raise_scale(sum, scale);
	if (size != DECIMAL_WIDE && sum->scale <= DECIMAL_DIGITS &&
		is_modest(decimal_widen(value.integer, sum->scale - scale)))
		sum->digits += sign * decimal_widen(value.integer, sum->scale - scale);
	else
		set_rest(sum, plus(sum->rest, decimal_numeric(value, size), sign));
	sum->at_scale += scale == sum->scale ? sign : 0;
	return sum->at_scale > 0 || sum->scale == 0;
}

static Numeric
whole_sum(const ExactSum *sum)
{
	const int64 *specials = sum->specials;
	double special = (specials[SPECIAL_NAN] ? get_float8_nan() : 0) +
					 (specials[SPECIAL_INFINITY] ? get_float8_infinity() : 0) -
					 (specials[SPECIAL_MINUS_INFINITY] ? get_float8_infinity() : 0);

	if (special != 0)
		return DatumGetNumeric(DirectFunctionCall1(float8_numeric, Float8GetDatum(special)));
	return plus(sum->rest, decimal_make_numeric(sum->digits, Min(sum->scale, DECIMAL_DIGITS)), 1);
}

void
exact_sum_store(const ExactSum *sum, int64 divisor, Column *column, int row, Arena *arena)
{
	bool is_plain = sum->rest == NULL && !sum->specials[SPECIAL_NAN] &&
					!sum->specials[SPECIAL_INFINITY] && !sum->specials[SPECIAL_MINUS_INFINITY];
	Scaled plain = {sum->digits, sum->scale};

	if (is_plain && (divisor == 0 || scaled_divide(plain, (Scaled){divisor, 0}, &plain)))
		decimal_store(column, row, plain.digits, plain.scale, arena);
	else
	{
		Datum result = NumericGetDatum(whole_sum(sum));

		if (divisor != 0)
			result = DirectFunctionCall2(numeric_div, result,
										 NumericGetDatum(decimal_make_numeric(divisor, 0)));
		column_store(&decimal_type, column, row, result, false, arena);
	}
}
