/*
 * functions.c
 *		The aggregates that run on batches, and their results.
 */
#include "aggregate/functions.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"
#include "utils/typcache.h"

#include "aggregate/gathered.h"
#include "aggregate/percentiles.h"
#include "vector/decimal_math.h"

#define OF_SAMPLE 1
#define AS_DEVIATION 2

/* A square root with this many more digits rounds as the exact one does. */
#define GUARD_DIGITS 20

static Datum
numeric_part(const Parts *parts, int part, int row)
{
	const Column *column = parts->columns[part];

	return NumericGetDatum(parts->types[part]->kind == VALUE_INTEGER
							   ? decimal_make_numeric(column->values[row].integer, 0)
							   : decimal_numeric(column->values[row], column->sizes[row]));
}

/* sum, count */
static Datum
exact_mean(const Parts *parts, int row, int variant, bool *is_null)
{
	const Column *sums = parts->columns[0];
	Scaled mean;

	if (scaled_from(sums->values[row],
					parts->types[0]->kind == VALUE_INTEGER ? 0 : sums->sizes[row], &mean) &&
		scaled_divide(mean, (Scaled){parts->columns[1]->values[row].integer, 0}, &mean))
		return NumericGetDatum(decimal_make_numeric(mean.digits, mean.scale));
	return DirectFunctionCall2(numeric_div, numeric_part(parts, 0, row),
							   numeric_part(parts, 1, row));
}

/* sum, count.  PostgreSQL starts this sum from +0. */
static Datum
float_mean(const Parts *parts, int row, int variant, bool *is_null)
{
	return Float8GetDatum((parts->columns[0]->values[row].real + 0.0) /
						  (double) parts->columns[1]->values[row].integer);
}

/* count, sum, sum of squared deviations */
static Datum
float_spread(const Parts *parts, int row, int variant, bool *is_null)
{
	double freedom = parts->columns[0]->values[row].real - (variant & OF_SAMPLE);
	double variance = freedom > 0 ? parts->columns[2]->values[row].real / freedom : 0;

	*is_null = freedom <= 0;
	return Float8GetDatum(variant & AS_DEVIATION ? sqrt(variance) : variance);
}

/* sum, count, sum of squares */
static Datum
exact_spread(const Parts *parts, int row, int variant, bool *is_null)
{
	Datum sum = numeric_part(parts, 0, row);
	int64 count = parts->columns[1]->values[row].integer;
	Datum zero = NumericGetDatum(decimal_make_numeric(0, 0));

	*is_null = count <= (variant & OF_SAMPLE);
	if (*is_null)
		return (Datum) 0;

	/* With an infinity among the values this is NaN, as it should be. */
	Datum spread = DirectFunctionCall2(
		numeric_sub,
		DirectFunctionCall2(numeric_mul, numeric_part(parts, 1, row), numeric_part(parts, 2, row)),
		DirectFunctionCall2(numeric_mul, sum, sum));

	if (numeric_is_nan(DatumGetNumeric(spread)))
		return spread;
	if (DatumGetBool(DirectFunctionCall2(numeric_le, spread, zero)))
		return zero;

	Datum variance = DirectFunctionCall2(
		numeric_div, spread,
		NumericGetDatum(decimal_make_numeric((Wide) count * (count - (variant & OF_SAMPLE)), 0)));

	if (!(variant & AS_DEVIATION))
		return variance;

	/* The deviation has the scale of the variance, which sqrt() would not pick by itself. */
	Datum scale = DirectFunctionCall1(numeric_scale, variance);
	Datum guarded = DirectFunctionCall2(numeric_round, variance,
										Int32GetDatum(DatumGetInt32(scale) + GUARD_DIGITS));

	return DirectFunctionCall2(numeric_round, DirectFunctionCall1(numeric_sqrt, guarded), scale);
}

/* The variant is PostgreSQL's final function, whose state is an array of these parts. */
static Datum
pair_statistic(const Parts *parts, int row, int variant, bool *is_null)
{
	Datum numbers[STATE_MAX_PARTS];
	FmgrInfo function;
	LOCAL_FCINFO(call, 1);

	for (int i = 0; i < state_pairs.part_count; i++)
		numbers[i] = Float8GetDatum(parts->columns[i]->values[row].real);
	fmgr_info((Oid) variant, &function);
	InitFunctionCallInfoData(*call, &function, 1, InvalidOid, NULL, NULL);
	call->args[0] = (NullableDatum){
		.value = PointerGetDatum(construct_array(numbers, state_pairs.part_count, FLOAT8OID,
												 sizeof(float8), true, TYPALIGN_DOUBLE))};

	Datum result = FunctionCallInvoke(call);

	*is_null = call->isnull;
	return result;
}

static bool
ascends(const Aggref *call)
{
	return linitial_node(SortGroupClause, call->aggorder)->sortop ==
		   lookup_type_cache(call->aggtype, TYPECACHE_LT_OPR)->lt_opr;
}

/* clang-format off */
#define OF_PAIRS(name) \
	{F_##name, {&state_pairs}, pair_statistic, .variant = F_FLOAT8_##name, .flags = AGGREGATE_PAIRS}
#define PERCENTILE(name, is_discrete) \
	{F_PERCENTILE_##name, {&state_bag}, percentiles_finish, is_discrete, 0, percentiles_accept}
#define EXTREMES(type) \
	{F_MIN_##type, .states = {&state_least}}, \
	{F_MAX_##type, .states = {&state_greatest}}
#define SPREADS(type, finish, ...) \
	{F_VAR_POP_##type, {__VA_ARGS__}, finish, .variant = 0}, \
	{F_VAR_SAMP_##type, {__VA_ARGS__}, finish, .variant = OF_SAMPLE}, \
	{F_VARIANCE_##type, {__VA_ARGS__}, finish, .variant = OF_SAMPLE}, \
	{F_STDDEV_POP_##type, {__VA_ARGS__}, finish, .variant = AS_DEVIATION}, \
	{F_STDDEV_SAMP_##type, {__VA_ARGS__}, finish, .variant = AS_DEVIATION | OF_SAMPLE}, \
	{F_STDDEV_##type, {__VA_ARGS__}, finish, .variant = AS_DEVIATION | OF_SAMPLE}
#define EXACT_TYPE(type, sum) \
	{F_SUM_##type, .states = {&(sum)}}, \
	{F_AVG_##type, {&(sum), &state_count}, exact_mean, .variant = 0}, \
	EXTREMES(type), \
	SPREADS(type, exact_spread, &(sum), &state_count, &state_sum_squares)
#define FLOAT_TYPE(type, sum) \
	{F_SUM_##type, .states = {&(sum)}}, \
	{F_AVG_##type, {&state_sum_double, &state_count}, float_mean, .variant = 0}, \
	EXTREMES(type), \
	SPREADS(type, float_spread, &state_moments)
/* clang-format on */

const AggregateFunction aggregate_functions[] = {
	{F_COUNT_, .states = {&state_count}},
	{F_COUNT_ANY, .states = {&state_count}},
	EXACT_TYPE(INT2, state_sum_narrow),
	EXACT_TYPE(INT4, state_sum_narrow),
	EXACT_TYPE(INT8, state_sum_exact),
	EXACT_TYPE(NUMERIC, state_sum_exact),
	FLOAT_TYPE(FLOAT4, state_sum_real),
	FLOAT_TYPE(FLOAT8, state_sum_double),
	EXTREMES(DATE),
	EXTREMES(TIMESTAMP),
	EXTREMES(TIMESTAMPTZ),
	EXTREMES(TEXT),
	EXTREMES(BPCHAR),
	OF_PAIRS(CORR),
	OF_PAIRS(COVAR_POP),
	OF_PAIRS(COVAR_SAMP),
	OF_PAIRS(REGR_AVGX),
	OF_PAIRS(REGR_AVGY),
	OF_PAIRS(REGR_INTERCEPT),
	OF_PAIRS(REGR_R2),
	OF_PAIRS(REGR_SLOPE),
	OF_PAIRS(REGR_SXX),
	OF_PAIRS(REGR_SXY),
	OF_PAIRS(REGR_SYY),
	{F_BOOL_AND, .states = {&state_least}},
	{F_EVERY, .states = {&state_least}},
	{F_BOOL_OR, .states = {&state_greatest}},
	PERCENTILE(CONT_FLOAT8_FLOAT8, false),
	PERCENTILE(CONT__FLOAT8_FLOAT8, false),
	PERCENTILE(DISC_FLOAT8_ANYELEMENT, true),
	PERCENTILE(DISC__FLOAT8_ANYELEMENT, true),
	{F_MODE, {&state_commonest}, .flags = AGGREGATE_TALLIES, .accepts = ascends},
	{F_ARRAY_AGG_ANYNONARRAY, {&state_records}, .finish = gathered_array},
	{F_STRING_AGG_TEXT_TEXT, {&state_records}, gathered_text, .accepts = gathered_accepts_text},
	{0},
};
