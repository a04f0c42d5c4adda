/*
 * sums.c
 *		The states that add up: counts, sums and moments.
 *
 * Floats are added one at a time in the order of the rows, so that a serial scan rounds just as
 * PostgreSQL does.
 */
#include "aggregate/states.h"

#include "catalog/pg_type.h"
#include "utils/float.h"
#include "utils/fmgrprotos.h"
#include "utils/memutils.h"

#include "aggregate/moments.h"
#include "vector/decimal_math.h"

typedef struct Sum
{
	Value total;
	bool seen;
} Sum;

/* The total is digits / 10^scale, plus the rest. */
typedef struct __attribute__((packed, aligned(8))) ExactSum
{
	Wide digits;
	int32 scale_plus_one; /* 0 before any input */
	Numeric rest;		  /* NULL until something doesn't fit */
} ExactSum;

static void
count_rows(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	const size_t offset = state->offset;

	if (state->is_ungrouped && rows.count > 0)
		*state_of(int64, offset, groups, rows.rows[0]) += rows.count;
	else
		foreach_row(row, rows)
			++*state_of(int64, offset, groups, row);
}

static void
add_counts(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	foreach_row(row, rows)
		*state_of(int64, state->offset, groups, row) += columns[0]->values[row].integer;
}

void
state_export_words(State *state, char *const *groups, Selection rows, Column **parts, Arena *arena)
{
	for (int part = 0; part < state->kind->part_count; part++)
		foreach_row(row, rows)
			parts[part]->values[row] = state_of(Value, state->offset, groups, row)[part];
}

const StateKind state_count = {.words = 1,
							   .update = count_rows,
							   .merge = add_counts,
							   .export = state_export_words,
							   .part_count = 1,
							   .part_type = INT8OID};

static void
add_integers(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	const size_t offset = state->offset;
	const Column *input = columns[0];

	foreach_row(row, rows)
	{
		Sum *sum = state_of(Sum, offset, groups, row);

		sum->total.integer += input->values[row].integer;
		sum->seen = true;
	}
}

static ALWAYS_INLINE void
add_floats(State *state, char *const *groups, const Column *input, Selection rows, bool is_real)
{
	const size_t offset = state->offset;

	foreach_row(row, rows)
	{
		Sum *sum = state_of(Sum, offset, groups, row);
		double before = sum->total.real;
		double value = input->values[row].real;

		sum->total.real =
			is_real ? float4_pl((float) before, (float) value) : float8_pl(before, value);
		sum->seen = true;
	}
}

static void
add_reals(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	add_floats(state, groups, columns[0], rows, true);
}

static void
add_doubles(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	add_floats(state, groups, columns[0], rows, false);
}

static void
export_sums(State *state, char *const *groups, Selection rows, Column **parts, Arena *arena)
{
	foreach_row(row, rows)
	{
		const Sum *sum = state_of(Sum, state->offset, groups, row);

		parts[0]->values[row] = sum->total;
		parts[0]->nulls[row] = !sum->seen;
		parts[0]->has_nulls |= !sum->seen;
	}
}

#define SUM_KIND(step, start, type) \
	{ \
		.words = 2, .initial = {start}, .update = (step), .merge = (step), .export = export_sums, \
		.part_count = 1, .part_type = (type) \
	}

/* Adding to -0 leaves any value as it is, -0 included. */
const StateKind state_sum_narrow = SUM_KIND(add_integers, {.integer = 0}, INT8OID);
const StateKind state_sum_real = SUM_KIND(add_reals, {.real = -0.0}, FLOAT4OID);
const StateKind state_sum_double = SUM_KIND(add_doubles, {.real = -0.0}, FLOAT8OID);

/* "value" is in the scratch context or outlives the call. */
static void
add_to_rest(State *state, ExactSum *sum, Numeric value)
{
	Numeric before = sum->rest;

	if (before != NULL)
		value = DatumGetNumeric(
			DirectFunctionCall2(numeric_add, NumericGetDatum(before), NumericGetDatum(value)));
	sum->rest = memcpy(MemoryContextAlloc(state->memory, VARSIZE(value)), value, VARSIZE(value));
	if (before != NULL)
		pfree(before);
	sum->scale_plus_one = Max(sum->scale_plus_one, 1);
}

static __attribute__((noinline)) void
add_at_other_scale(State *state, ExactSum *sum, Wide digits, int scale)
{
	int common = Max(scale, sum->scale_plus_one - 1);
	Wide total = sum->digits;
	Wide addend = digits;

	if (scaled_shift(&total, common - Max(sum->scale_plus_one - 1, 0)) &&
		scaled_shift(&addend, common - scale) && !__builtin_add_overflow(total, addend, &total))
	{
		sum->digits = total;
		sum->scale_plus_one = common + 1;
		return;
	}

	MemoryContext caller = MemoryContextSwitchTo(state->scratch);

	add_to_rest(state, sum, decimal_make_numeric(sum->digits, sum->scale_plus_one - 1));
	sum->digits = digits;
	sum->scale_plus_one = scale + 1;
	MemoryContextSwitchTo(caller);
	MemoryContextReset(state->scratch);
}

static __attribute__((noinline)) void
add_wide(State *state, ExactSum *sum, Value value, bool square)
{
	Scaled scaled;

	if (!square && scaled_from(value, DECIMAL_WIDE, &scaled))
	{
		add_at_other_scale(state, sum, scaled.digits, scaled.scale);
		return;
	}

	MemoryContext caller = MemoryContextSwitchTo(state->scratch);

	CHECK_FOR_INTERRUPTS();
	if (square)
		value.datum = DirectFunctionCall2(numeric_mul, value.datum, value.datum);
	add_to_rest(state, sum, value.numeric);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(state->scratch);
}

static ALWAYS_INLINE void
add_exactly(State *state, char *const *groups, const Column *input, Selection rows, bool is_decimal,
			bool square)
{
	const size_t offset = state->offset;

	foreach_row(row, rows)
	{
		ExactSum *sum = state_of(ExactSum, offset, groups, row);
		int64 value = input->values[row].integer;
		int scale = is_decimal ? input->sizes[row] : 0;
		Wide digits = square ? (Wide) value * value : value;
		Wide total;

		if (UNLIKELY(scale == DECIMAL_WIDE))
		{
			add_wide(state, sum, input->values[row], square);
			continue;
		}
		scale *= square ? 2 : 1;

		/* A group's first value and one of a smaller scale are common, and take no branch. */
		int32 scale_plus_one = sum->scale_plus_one + (scale + 1) * (sum->scale_plus_one == 0);
		uint32 places = scale_plus_one - (scale + 1);

		if (LIKELY(places <= (square ? 0 : DECIMAL_DIGITS) &&
				   !__builtin_add_overflow(
					   sum->digits, square ? digits : decimal_widen(value, (int) places), &total)))
		{
			sum->digits = total;
			sum->scale_plus_one = scale_plus_one;
		}
		else
			add_at_other_scale(state, sum, digits, scale);
	}
}

static void
add_decimals(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	add_exactly(state, groups, columns[0], rows, true, false);
}

static void
add_values(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	if (state->type.kind == VALUE_DECIMAL)
		add_decimals(state, groups, columns, rows);
	else
	{
		const size_t offset = state->offset;

		/* It would take 2^64 rows to overflow. */
		foreach_row(row, rows)
		{
			state_of(ExactSum, offset, groups, row)->digits += columns[0]->values[row].integer;
			state_of(ExactSum, offset, groups, row)->scale_plus_one = 1;
		}
	}
}

static void
add_squares(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	add_exactly(state, groups, columns[0], rows, state->type.kind == VALUE_DECIMAL, true);
}

static void
export_exact_sums(State *state, char *const *groups, Selection rows, Column **parts, Arena *arena)
{
	Column *part = parts[0];

	foreach_row(row, rows)
	{
		const ExactSum *sum = state_of(ExactSum, state->offset, groups, row);
		int scale = sum->scale_plus_one - 1;

		if (scale < 0)
			part->nulls[row] = part->has_nulls = true;
		else if (sum->rest == NULL)
			decimal_store(part, row, sum->digits, scale, arena);
		else
		{
			MemoryContext caller = MemoryContextSwitchTo(state->scratch);

			column_store(
				&decimal_type, part, (int) row,
				DirectFunctionCall2(numeric_add, NumericGetDatum(sum->rest),
									NumericGetDatum(decimal_make_numeric(sum->digits, scale))),
				false, arena);
			MemoryContextSwitchTo(caller);
			MemoryContextReset(state->scratch);
		}
	}
}

#define EXACT_KIND(step) \
	{ \
		.words = sizeof(ExactSum) / sizeof(Value), .update = (step), .merge = add_decimals, \
		.export = export_exact_sums, .part_count = 1, .part_type = NUMERICOID \
	}

const StateKind state_sum_exact = EXACT_KIND(add_values);
const StateKind state_sum_squares = EXACT_KIND(add_squares);

static void
add_to_moments(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	foreach_row(row, rows)
		moments_add(state_of(Moments, state->offset, groups, row), columns[0]->values[row].real,
					false);
}

/* Returns how far apart the two means were.  Neither count is 0. */
static double
merge_moment(Moments *own, Moments other)
{
	double count = own->count + other.count;
	double apart = own->sum / own->count - other.sum / other.count;
	double squares =
		own->squares + other.squares + own->count * other.count * apart * apart / count;

	if (isinf(squares) && !isinf(own->squares) && !isinf(other.squares))
		float_overflow_error();
	*own = (Moments){count, float8_pl(own->sum, other.sum), squares};
	return apart;
}

static void
merge_moments(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	foreach_row(row, rows)
	{
		Moments *own = state_of(Moments, state->offset, groups, row);
		Moments other = {columns[0]->values[row].real, columns[1]->values[row].real,
						 columns[2]->values[row].real};

		if (own->count == 0)
			*own = other;
		else if (other.count > 0)
			merge_moment(own, other);
	}
}

const StateKind state_moments = {.words = 3,
								 .update = add_to_moments,
								 .merge = merge_moments,
								 .export = state_export_words,
								 .part_count = 3,
								 .part_type = FLOAT8OID};

typedef struct Pairs
{
	Moments x;
	double y_sum;
	double y_squares;
	double products; /* of the deviations */
} Pairs;

static void
add_to_pairs(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	RowList space;

	rows = selection_not_null(rows, columns[1], space);
	foreach_row(row, rows)
	{
		Pairs *pairs = state_of(Pairs, state->offset, groups, row);
		Moments y = {pairs->x.count, pairs->y_sum, pairs->y_squares};
		double before = y.count;
		double x_deviation = moments_add(&pairs->x, columns[1]->values[row].real, true);
		double y_deviation = moments_add(&y, columns[0]->values[row].real, true);

		pairs->y_sum = y.sum;
		pairs->y_squares = y.squares;
		if (before > 0)
			pairs->products += x_deviation * y_deviation * (1.0 / (y.count * before));
		else if (isnan(pairs->x.squares) || isnan(y.squares))
			pairs->products = get_float8_nan();

		/* An infinite value makes its deviation NaN, so this is an overflow. */
		if (UNLIKELY(isinf(pairs->products)))
			float_overflow_error();
	}
}

static void
merge_pairs(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	foreach_row(row, rows)
	{
		Pairs *own = state_of(Pairs, state->offset, groups, row);
		Pairs other = {{columns[0]->values[row].real, columns[1]->values[row].real,
						columns[2]->values[row].real},
					   columns[3]->values[row].real,
					   columns[4]->values[row].real,
					   columns[5]->values[row].real};
		Moments y = {own->x.count, own->y_sum, own->y_squares};
		double weight = own->x.count * other.x.count;

		if (own->x.count == 0)
			*own = other;
		if (weight == 0)
			continue;

		double x_apart = merge_moment(&own->x, other.x);
		double y_apart = merge_moment(&y, (Moments){other.x.count, other.y_sum, other.y_squares});

		own->y_sum = y.sum;
		own->y_squares = y.squares;
		own->products = own->products + other.products + weight * x_apart * y_apart / y.count;
		if (isinf(own->products))
			float_overflow_error();
	}
}

const StateKind state_pairs = {.words = 6,
							   .update = add_to_pairs,
							   .merge = merge_pairs,
							   .export = state_export_words,
							   .part_count = 6,
							   .part_type = FLOAT8OID};
