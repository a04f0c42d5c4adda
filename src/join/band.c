/*
 * band.c
 *		Finds the inner rows whose range can hold an outer row's.
 */
#include "join/band.h"

#include <math.h>

#include "access/transam.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "value/decimal.h"

/* A decimal's double is off by far less than this share of it. */
#define SLACK 1e-14

typedef struct BandEntry
{
	double low;
	uint32 place;
} BandEntry;

typedef enum Sides
{
	READS_OUTER = 1,
	READS_INNER = 2,
} Sides;

static int
sides_of(Node *expression, int outer_count)
{
	int sides = 0;
	ListCell *cell;

	foreach(cell, pull_var_clause(expression, 0))
		sides |= lfirst_node(Var, cell)->varattno <= outer_count ? READS_OUTER : READS_INNER;
	return sides;
}

/* Are they in the order of the numbers that their columns hold? */
static bool
are_numbers(Node *left, Node *right)
{
	ValueType one = value_type(exprType(left), -1);
	ValueType other = value_type(exprType(right), -1);

	return one.kind != VALUE_TEXT && one.kind != VALUE_DATUM && one.kind == other.kind &&
		   (one.oid == other.oid || TypeCategory(one.oid) == TYPCATEGORY_NUMERIC);
}

/* Finds a condition that has the lesser value on that side, and the greater on the other. */
static bool
find_bound(List *conditions, int outer_count, Sides side, Expr **lesser, Expr **greater)
{
	ListCell *cell;

	foreach(cell, conditions)
	{
		const OpExpr *test = lfirst(cell);

		if (!IsA(test, OpExpr) || list_length(test->args) != 2 ||
			test->opno >= FirstGenbkiObjectId ||
			!are_numbers(linitial(test->args), lsecond(test->args)) ||
			contain_subplans(lfirst(cell)))
			continue;

		const char *name = get_opname(test->opno);
		bool falls = strcmp(name, ">") == 0 || strcmp(name, ">=") == 0;

		*lesser = list_nth(test->args, falls);
		*greater = list_nth(test->args, !falls);
		if ((falls || strcmp(name, "<") == 0 || strcmp(name, "<=") == 0) &&
			sides_of((Node *) *lesser, outer_count) == (int) side &&
			sides_of((Node *) *greater, outer_count) == (int) (READS_OUTER + READS_INNER - side))
			return true;
	}
	return false;
}

Band *
band_create(VectorContext *context, List *conditions, int outer_count)
{
	Expr *low, *ceiling, *floor, *high;

	if (!find_bound(conditions, outer_count, READS_INNER, &low, &ceiling) ||
		!find_bound(conditions, outer_count, READS_OUTER, &floor, &high))
		return NULL;

	Band *band = palloc0(sizeof(Band));
	List *fallbacks = list_copy(context->fallbacks);

	band->low = vector_compile(context, low);
	band->high = vector_compile(context, high);
	band->ceiling = vector_compile(context, ceiling);
	band->floor = vector_compile(context, floor);
	band->memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw band", ALLOCSET_SMALL_SIZES);

	/* EXPLAIN has them as parts of the conditions. */
	context->fallbacks = fallbacks;
	return band;
}

static double
decimal_bound(Value value, int32 scale, double direction)
{
	double rough =
		scale == DECIMAL_WIDE
			? DatumGetFloat8(DirectFunctionCall1(numeric_float8_no_overflow, value.datum))
			: (double) value.integer / (double) decimal_widen(1, scale);

	return isfinite(rough) ? rough + direction * SLACK * fabs(rough) : rough;
}

/*
 * Sets numbers[row] at the rows where the bound is not null, and returns those.  If a value is at
 * most another, its number in the direction -1 is at most the other's in the direction 1.
 */
static Selection
compute_bound(VectorExpr *bound, Batch *batch, Selection rows, double direction, double *numbers,
			  uint16 *space)
{
	const Column *column = vector_evaluate(bound, batch, rows);
	const Value *values = column->values;
	MemoryContext caller = MemoryContextSwitchTo(batch->arena.memory);

	rows = selection_not_null(rows, column, space);
	if (bound->type.kind == VALUE_INTEGER)
		foreach_row(row, rows)
			numbers[row] = (double) values[row].integer;
	else
		foreach_row(row, rows)
		{
			double number = bound->type.kind == VALUE_FLOAT
								? values[row].real
								: decimal_bound(values[row], column->sizes[row], direction);

			numbers[row] = isnan(number) ? INFINITY : number;
		}
	MemoryContextSwitchTo(caller);
	return rows;
}

void
band_begin(Band *band, uint32 rows)
{
	MemoryContextReset(band->memory);
	band->entries = MemoryContextAllocHuge(band->memory, ((size_t) rows + 1) * sizeof(BandEntry));
	band->reach = MemoryContextAllocHuge(band->memory, ((size_t) rows + 1) * sizeof(double));
	band->entries[0] = (BandEntry){-INFINITY, 0};
	band->reach[0] = -INFINITY;
	band->count = 0;
}

void
band_add(Band *band, Batch *batch, const uint32 *places)
{
	double lows[BATCH_ROWS];
	double highs[BATCH_ROWS];
	RowList space;
	Selection rows = compute_bound(band->low, batch, batch->live, -1, lows, space);

	rows = compute_bound(band->high, batch, rows, 1, highs, space);
	foreach_row(row, rows)
	{
		band->entries[++band->count] = (BandEntry){lows[row], places[row]};
		band->reach[places[row]] = highs[row];
	}
}

static int
compare_entries(const void *left, const void *right, void *unused)
{
	double one = ((const BandEntry *) left)->low;
	double other = ((const BandEntry *) right)->low;

	return (one > other) - (one < other);
}

void
band_chain(Band *band, JoinTable *table)
{
	qsort_interruptible(band->entries + 1, band->count, sizeof(BandEntry), compare_entries, NULL);
	for (uint32 i = 1; i <= band->count; i++)
	{
		uint32 place = band->entries[i].place;
		uint32 before = table->next[place] = band->entries[i - 1].place;

		band->reach[place] = Max(band->reach[place], band->reach[before]);
	}
}

Selection
band_find(Band *band, Batch *outer, Selection rows, uint32 *matches, uint16 *space)
{
	const BandEntry *const entries = band->entries;
	double ceilings[BATCH_ROWS];
	int count = 0;

	if (band->count == 0)
		return (Selection){space, 0};
	rows = compute_bound(band->ceiling, outer, rows, 1, ceilings, space);
	rows = compute_bound(band->floor, outer, rows, -1, band->floors, space);

	/* A binary search, a step for all the rows at a time. */
	foreach_row(row, rows)
		matches[row] = 0;
	for (uint32 left = band->count + 1, half; (half = left / 2) > 0; left -= half)
		foreach_row(row, rows)
			matches[row] += half & -(uint32) (entries[matches[row] + half].low <= ceilings[row]);
	foreach_row(row, rows)
	{
		matches[row] = entries[matches[row]].place;
		space[count] = row;
		count += (matches[row] != 0) & (band->reach[matches[row]] >= band->floors[row]);
	}
	return (Selection){space, count};
}
