/*
 * aggregate_pairs.c
 *		Covariance, correlation and regression.
 *
 * PostgreSQL has them too, but keeps sums where Hive keeps running means, and so differs in the last
 * digits.
 */
#include "hiveql/functions/aggregate.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "libpq/pqformat.h"

#include "aggregate/functions.h"

/* The last three are sums of products of deviations from the means. */
typedef struct Pairs
{
	double count;
	double mean_x;
	double mean_y;
	double xx;
	double yy;
	double xy;
} Pairs;

static Pairs *
first_state(FunctionCallInfo fcinfo)
{
	return PG_ARGISNULL(0) ? MemoryContextAllocZero(aggregate_memory(fcinfo), sizeof(Pairs))
						   : aggregate_state(0);
}

static ALWAYS_INLINE void
add_pair(Pairs *pairs, double x, double y)
{
	double off_x = x - pairs->mean_x;
	double off_y = y - pairs->mean_y;

	pairs->count++;
	pairs->mean_x += off_x / pairs->count;
	pairs->mean_y += off_y / pairs->count;
	if (pairs->count > 1)
	{
		pairs->xx += off_x * (x - pairs->mean_x);
		pairs->yy += off_y * (y - pairs->mean_y);
		pairs->xy += off_x * (y - pairs->mean_y);
	}
}

static void
merge_pairs(Pairs *pairs, const Pairs *other)
{
	double count = pairs->count + other->count;
	double weight = pairs->count * other->count / count;
	double off_x = other->mean_x - pairs->mean_x;
	double off_y = other->mean_y - pairs->mean_y;

	if (pairs->count == 0)
		*pairs = *other;
	else
		*pairs = (Pairs){count,
						 pairs->mean_x + off_x * (other->count / count),
						 pairs->mean_y + off_y * (other->count / count),
						 pairs->xx + other->xx + off_x * off_x * weight,
						 pairs->yy + other->yy + off_y * off_y * weight,
						 pairs->xy + other->xy + off_x * off_y * weight};
}

static Datum
step(FunctionCallInfo fcinfo, int x_argument, int y_argument)
{
	if (PG_ARGISNULL(1) || PG_ARGISNULL(2))
		return aggregate_result(fcinfo, aggregate_state(0));

	Pairs *pairs = first_state(fcinfo);

	add_pair(pairs, PG_GETARG_FLOAT8(x_argument), PG_GETARG_FLOAT8(y_argument));
	PG_RETURN_POINTER(pairs);
}

SQL_FUNCTION(hiveql_covariance_step);
SQL_FUNCTION(hiveql_regression_step);
SQL_FUNCTION(hiveql_pairs_combine);
SQL_FUNCTION(hiveql_pairs_send);
SQL_FUNCTION(hiveql_pairs_receive);

Datum
hiveql_covariance_step(PG_FUNCTION_ARGS)
{
	return step(fcinfo, 1, 2);
}

Datum
hiveql_regression_step(PG_FUNCTION_ARGS)
{
	return step(fcinfo, 2, 1);
}

Datum
hiveql_pairs_combine(PG_FUNCTION_ARGS)
{
	const Pairs *other = aggregate_state(1);

	if (other == NULL)
		return aggregate_result(fcinfo, aggregate_state(0));

	Pairs *pairs = first_state(fcinfo);

	merge_pairs(pairs, other);
	PG_RETURN_POINTER(pairs);
}

Datum
hiveql_pairs_send(PG_FUNCTION_ARGS)
{
	StringInfoData message;

	pq_begintypsend(&message);
	pq_sendbytes(&message, aggregate_state(0), sizeof(Pairs));
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

Datum
hiveql_pairs_receive(PG_FUNCTION_ARGS)
{
	StringInfoData message = aggregate_message(fcinfo);

	PG_RETURN_POINTER(
		memcpy(palloc(sizeof(Pairs)), pq_getmsgbytes(&message, sizeof(Pairs)), sizeof(Pairs)));
}

static void
add_columns(State *state, char *const *groups, const Column *const *columns, Selection rows, int x)
{
	RowList space;

	rows = selection_not_null(rows, columns[1], space);
	foreach_row(row, rows)
		add_pair(state_of(Pairs, state->offset, groups, row), columns[x]->values[row].real,
				 columns[1 - x]->values[row].real);
}

static void
add_covariance(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	add_columns(state, groups, columns, rows, 0);
}

static void
add_regression(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	add_columns(state, groups, columns, rows, 1);
}

static Pairs
pairs_at(const Column *const *parts, size_t row)
{
	return (Pairs){parts[0]->values[row].real, parts[1]->values[row].real,
				   parts[2]->values[row].real, parts[3]->values[row].real,
				   parts[4]->values[row].real, parts[5]->values[row].real};
}

static void
merge_columns(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	foreach_row(row, rows)
	{
		Pairs other = pairs_at(columns, row);

		if (other.count > 0)
			merge_pairs(state_of(Pairs, state->offset, groups, row), &other);
	}
}

#define PAIRS_KIND(step) \
	{ \
		.words = 6, .update = (step), .merge = merge_columns, .export = state_export_words, \
		.part_count = 6, .part_type = FLOAT8OID \
	}

static const StateKind state_covariance = PAIRS_KIND(add_covariance);
static const StateKind state_regression = PAIRS_KIND(add_regression);

/* The final function, and the same on batches. */
#define PAIRS_RESULT(name, kind, is_defined, value) \
	static Datum name##_of(const Pairs *p, bool *is_null) \
	{ \
		*is_null = p->count == 0 || !(is_defined); \
		return Float8GetDatum(*is_null ? 0 : (value)); \
	} \
	SQL_FUNCTION(hiveql_##name##_final); \
	Datum hiveql_##name##_final(PG_FUNCTION_ARGS) \
	{ \
		return name##_of((const Pairs *) PG_GETARG_POINTER(0), &fcinfo->isnull); \
	} \
	static Datum finish_##name(const Parts *parts, int row, int variant, bool *is_null) \
	{ \
		Pairs pairs = pairs_at(parts->columns, row); \
\
		return name##_of(&pairs, is_null); \
	} \
	OWN_AGGREGATE(hiveql_##kind##_step, hiveql_##name##_final, .states = {&state_##kind}, \
				  .finish = finish_##name, .flags = AGGREGATE_PAIRS)

/* clang-format off */
PAIRS_RESULT(covar_pop, covariance, true, p->xy / p->count)
PAIRS_RESULT(covar_samp, covariance, p->count > 1, p->xy / (p->count - 1))
PAIRS_RESULT(corr, regression, p->xx != 0 && p->yy != 0, p->xy / sqrt(p->yy) / sqrt(p->xx))
PAIRS_RESULT(regr_slope, regression, p->xx != 0, p->xy / p->xx)
PAIRS_RESULT(regr_intercept, regression, p->xx != 0, p->mean_y - p->xy / p->xx * p->mean_x)
PAIRS_RESULT(regr_r2, regression, p->xx != 0, p->yy == 0 ? 1 : p->xy * p->xy / p->xx / p->yy)
PAIRS_RESULT(regr_sxy, regression, true, p->xy)
/* clang-format on */
