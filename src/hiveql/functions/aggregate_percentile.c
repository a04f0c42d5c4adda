/*
 * aggregate_percentile.c
 *		percentile: exact, of integers.
 *
 * Values are appended, and when there is no room they are sorted and the equal ones joined.  So
 * memory goes by the number of different values.  On batches they are kept in a bag instead.
 */
#include "hiveql/functions/aggregate.h"

#include <math.h>

#include "libpq/pqformat.h"

#include "aggregate/percentiles.h"

typedef struct Run
{
	int64 value;
	int64 count;
} Run;

#define ST_SORT sort_runs
#define ST_ELEMENT_TYPE Run
#define ST_COMPARE(one, other) (((one)->value > (other)->value) - ((one)->value < (other)->value))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

typedef struct Counts
{
	Fractions fractions;
	int64 total;
	size_t sorted; /* the first runs, which are in order and all differ */
	size_t used;
	size_t capacity;
	Run *runs;
} Counts;

/* Past this many runs a search costs more than the sorting that it may spare. */
#define MOST_SEARCHED 4096

static Counts *
create_counts(Fractions fractions)
{
	Counts *counts = palloc(sizeof(Counts));

	*counts = (Counts){.fractions = fractions, .capacity = 8, .runs = palloc(8 * sizeof(Run))};
	return counts;
}

static void
settle(Counts *counts)
{
	Run *runs = counts->runs;
	size_t kept = 0;

	if (counts->sorted == counts->used)
		return;
	sort_runs(runs, counts->used);
	for (size_t i = 0; i < counts->used; i++)
		if (kept > 0 && runs[kept - 1].value == runs[i].value)
			runs[kept - 1].count += runs[i].count;
		else
			runs[kept++] = runs[i];
	counts->sorted = counts->used = kept;
}

static Run *
find_run(const Counts *counts, int64 value)
{
	Run *run = counts->runs;

	if (counts->sorted == 0 || counts->sorted > MOST_SEARCHED)
		return NULL;
	for (size_t left = counts->sorted; left > 1; left -= left / 2)
		run += run[left / 2].value <= value ? left / 2 : 0;
	return run->value == value ? run : NULL;
}

static void
add_run(Counts *counts, Run run)
{
	Run *known = find_run(counts, run.value);

	counts->total += run.count;
	if (known != NULL)
	{
		known->count += run.count;
		return;
	}
	if (counts->used == counts->capacity)
	{
		settle(counts);
		if (counts->used > counts->capacity / 2)
		{
			counts->runs = repalloc_huge(counts->runs, 4 * counts->capacity * sizeof(Run));
			counts->capacity *= 4;
		}
	}
	counts->runs[counts->used++] = run;
}

/* At a place that is not whole, from the values before and after it. */
static double
between(double place, int64 before, int64 after)
{
	return before == after
			   ? (double) before
			   : (ceil(place) - place) * (double) before + (place - floor(place)) * (double) after;
}

static double
quantile(const void *state, double fraction)
{
	const Counts *counts = state;
	double place = (double) (counts->total - 1) * fraction;
	const Run *run = counts->runs;
	int64 passed = run->count;

	while (passed <= (int64) place)
		passed += (++run)->count;
	return between(place, run->value, run[passed <= (int64) ceil(place)].value);
}

SQL_FUNCTION(hiveql_percentile_step);
SQL_FUNCTION(hiveql_percentile_combine);
SQL_FUNCTION(hiveql_percentile_send);
SQL_FUNCTION(hiveql_percentile_receive);
SQL_FUNCTION(hiveql_percentile_final);

Datum
hiveql_percentile_step(PG_FUNCTION_ARGS)
{
	Counts *counts = aggregate_state(0);

	if (PG_ARGISNULL(1) || PG_ARGISNULL(2))
		return aggregate_result(fcinfo, counts);
	if (counts == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(aggregate_memory(fcinfo));

		counts = create_counts(aggregate_fractions(fcinfo, 2, true));
		MemoryContextSwitchTo(caller);
	}
	add_run(counts, (Run){PG_GETARG_INT64(1), 1});
	PG_RETURN_POINTER(counts);
}

Datum
hiveql_percentile_combine(PG_FUNCTION_ARGS)
{
	MemoryContext caller = MemoryContextSwitchTo(aggregate_memory(fcinfo));
	Counts *counts = aggregate_state(0);
	const Counts *other = aggregate_state(1);

	if (counts == NULL && other != NULL)
		counts = create_counts(aggregate_copy_fractions(other->fractions));
	for (size_t i = 0; other != NULL && i < other->used; i++)
		add_run(counts, other->runs[i]);
	MemoryContextSwitchTo(caller);
	return aggregate_result(fcinfo, counts);
}

Datum
hiveql_percentile_send(PG_FUNCTION_ARGS)
{
	Counts *counts = aggregate_state(0);
	StringInfoData message;

	settle(counts);
	pq_begintypsend(&message);
	aggregate_send_fractions(&message, counts->fractions);
	for (size_t i = 0; i < counts->used; i++)
		pq_sendbytes(&message, (const char *) &counts->runs[i], sizeof(Run));
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

Datum
hiveql_percentile_receive(PG_FUNCTION_ARGS)
{
	StringInfoData message = aggregate_message(fcinfo);
	Counts *counts = create_counts(aggregate_receive_fractions(&message));
	int size = message.len - message.cursor;

	counts->used = size / sizeof(Run);
	counts->runs = memcpy(palloc(size), pq_getmsgbytes(&message, size), size);
	PG_RETURN_POINTER(counts);
}

Datum
hiveql_percentile_final(PG_FUNCTION_ARGS)
{
	Counts *counts = aggregate_state(0);

	settle(counts);
	return aggregate_quantiles(fcinfo, counts->fractions, quantile, counts);
}

static Datum
quantile_of_ranks(void *values, const Parts *parts, double fraction)
{
	Ranks *ranks = values;
	const ValueType *type = &parts->state->type;
	double place = (double) (ranks->count - 1) * fraction;
	int64 before = DatumGetInt64(ranks_datum(type, ranks_at(ranks, (int64) place)));
	int64 after = DatumGetInt64(ranks_datum(type, ranks_at(ranks, (int64) ceil(place))));

	return Float8GetDatum(between(place, before, after));
}

static Datum
finish(const Parts *parts, int row, int variant, bool *is_null)
{
	return percentiles_of_bag(parts, row, quantile_of_ranks);
}

OWN_AGGREGATE(hiveql_percentile_step, hiveql_percentile_final, .states = {&state_bag},
			  .finish = finish, .accepts = percentiles_accept)
