/*
 * aggregate_histogram.c
 *		histogram_numeric and percentile_approx: the streaming histogram of Ben-Haim and Tom-Tov.
 *
 * Each value makes a bin, and with one bin too many the two closest are joined.  That costs a pass
 * over the bins for each value.  It gives Hive's very numbers, so it is done up to a budget of steps.
 * After that, values are gathered and their bins joined in bulk.
 *
 * On batches percentile_approx keeps its values in a bag.  Past the budget it joins no bins at all,
 * and finds among the values the two that the answer lies between.
 */
#include "hiveql/functions/aggregate.h"

#include <math.h>

#include "libpq/pqformat.h"
#include "utils/builtins.h"
#include "utils/float.h"

#include "aggregate/percentiles.h"

#define DEFAULT_BINS 10000
#define MAX_BINS 10000000
#define EXACT_STEPS 50000000

/* Hive breaks ties with java.util.Random, from this seed. */
#define RANDOM_SEED 31183
#define RANDOM_MULTIPLIER UINT64CONST(0x5DEECE66D)

typedef struct Bin
{
	double center;
	double height;
} Bin;

#define ST_SORT sort_bins
#define ST_ELEMENT_TYPE Bin
#define ST_COMPARE(one, other) \
	(float8_gt((one)->center, (other)->center) - float8_lt((one)->center, (other)->center))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

typedef struct Histogram
{
	Fractions fractions;
	int limit;
	int count;
	int capacity;
	Bin *bins;
	bool is_in_bulk; /* until then, the bins are in order */
	uint64 random;
} Histogram;

static Histogram *
create_histogram(int limit, Fractions fractions)
{
	Histogram *histogram = palloc(sizeof(Histogram));

	if (limit < 2 || limit > MAX_BINS)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a histogram needs from 2 to %d bins", MAX_BINS));
	*histogram = (Histogram){.fractions = fractions,
							 .limit = limit,
							 .capacity = 8,
							 .bins = palloc(8 * sizeof(Bin)),
							 .random = RANDOM_SEED ^ RANDOM_MULTIPLIER};
	return histogram;
}

static uint64
random_bits(Histogram *histogram, int bits)
{
	histogram->random = (histogram->random * RANDOM_MULTIPLIER + 11) & ((UINT64CONST(1) << 48) - 1);
	return histogram->random >> (48 - bits);
}

static double
random_fraction(Histogram *histogram)
{
	uint64 high = random_bits(histogram, 26);

	return (double) (high << 27 | random_bits(histogram, 27)) * 0x1p-53;
}

static Bin
join_bins(Bin left, Bin right)
{
	double height = left.height + right.height;

	return (Bin){left.center * (left.height / height) + right.center / height * right.height,
				 height};
}

/* Beside a NaN, or between two infinities, it is infinite. */
static double
gap_after(const Bin *bin)
{
	double gap = bin[1].center - bin[0].center;

	return isnan(gap) ? INFINITY : gap;
}

static void
join_closest(Histogram *histogram)
{
	Bin *bins = histogram->bins;
	double least = gap_after(bins);
	int place = 0;
	int ties = 1;

	for (int i = 1; i < histogram->count - 1; i++)
	{
		double gap = gap_after(&bins[i]);

		if (gap < least)
		{
			least = gap;
			place = i;
			ties = 1;
		}
		else if (gap == least && random_fraction(histogram) <= 1.0 / ++ties)
			place = i;
	}
	bins[place] = join_bins(bins[place], bins[place + 1]);
	histogram->count--;
	memmove(&bins[place + 1], &bins[place + 2], (histogram->count - place - 1) * sizeof(Bin));
}

/* Joins up to "most" pairs of neighbours, of those that are as close as the "most" closest. */
static void
join_close(Histogram *histogram, int most, Bin *gaps)
{
	Bin *bins = histogram->bins;
	int kept = 0;

	for (int i = 0; i < histogram->count - 1; i++)
		gaps[i].center = gap_after(&bins[i]);
	sort_bins(gaps, histogram->count - 1);

	double widest = gaps[most - 1].center;

	for (int i = 0; i < histogram->count; i++)
	{
		bool joins = i - kept < most && i + 1 < histogram->count && gap_after(&bins[i]) <= widest;

		bins[kept++] = joins ? join_bins(bins[i], bins[i + 1]) : bins[i];
		i += joins;
	}
	histogram->count = kept;
}

/* Puts the bins in order, and brings them down to the limit. */
static void
settle(Histogram *histogram)
{
	Bin *bins = histogram->bins;
	int kept = 0;

	sort_bins(bins, histogram->count);
	for (int i = 0; i < histogram->count; i++)
		if (kept > 0 && float8_eq(bins[kept - 1].center, bins[i].center))
			bins[kept - 1].height += bins[i].height;
		else
			bins[kept++] = bins[i];
	histogram->count = kept;
	if (kept <= histogram->limit)
		return;

	Bin *gaps = palloc0(kept * sizeof(Bin));

	while (histogram->count > histogram->limit)
		join_close(histogram, histogram->count - histogram->limit, gaps);
	pfree(gaps);
}

static void
insert_bin(Histogram *histogram, Bin bin, int place)
{
	if (histogram->count == histogram->capacity)
	{
		histogram->capacity *= 2;
		histogram->bins = repalloc(histogram->bins, histogram->capacity * sizeof(Bin));
	}
	memmove(&histogram->bins[place + 1], &histogram->bins[place],
			(histogram->count - place) * sizeof(Bin));
	histogram->bins[place] = bin;
	histogram->count++;
}

static void
add_in_bulk(Histogram *histogram, Bin bin)
{
	histogram->is_in_bulk = true;
	insert_bin(histogram, bin, histogram->count);
	if (histogram->count >= 2 * histogram->limit)
		settle(histogram);
}

/* Returns about how many steps it took. */
static int
add_exactly(Histogram *histogram, Bin bin)
{
	int low = 0;

	for (int high = histogram->count; low < high;)
	{
		int middle = (low + high) / 2;

		if (float8_lt(histogram->bins[middle].center, bin.center))
			low = middle + 1;
		else
			high = middle;
	}
	if (low < histogram->count && float8_eq(histogram->bins[low].center, bin.center))
	{
		histogram->bins[low].height += bin.height;
		return 0;
	}
	insert_bin(histogram, bin, low);
	if (histogram->count <= histogram->limit)
		return (histogram->count - low) / 4;
	join_closest(histogram);
	return histogram->count;
}

/* The arguments are the value, any fractions, and perhaps the number of bins. */
static Datum
step(FunctionCallInfo fcinfo, bool has_fractions)
{
	Histogram *histogram = aggregate_state(0);

	for (int i = 1; i < PG_NARGS(); i++)
		if (PG_ARGISNULL(i))
			return aggregate_result(fcinfo, histogram);
	if (histogram == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(aggregate_memory(fcinfo));
		int last = 2 + has_fractions;

		histogram = create_histogram(PG_NARGS() > last ? PG_GETARG_INT32(last) : DEFAULT_BINS,
									 has_fractions ? aggregate_fractions(fcinfo, 2, false)
												   : (Fractions){0});
		MemoryContextSwitchTo(caller);
	}
	if (fcinfo->flinfo->fn_extra == NULL)
		fcinfo->flinfo->fn_extra = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(int64));

	int64 *steps = fcinfo->flinfo->fn_extra; /* of all the groups */
	Bin bin = {PG_GETARG_FLOAT8(1), 1};

	if (histogram->is_in_bulk || *steps >= EXACT_STEPS)
		add_in_bulk(histogram, bin);
	else
		*steps += add_exactly(histogram, bin);
	PG_RETURN_POINTER(histogram);
}

/* Within a bin that is not the first, above "passed" of all the values. */
static double
within(Bin bin, double center_before, double passed, double wanted)
{
	return center_before + (wanted - passed) * (bin.center - center_before) / bin.height;
}

static double
quantile(const void *state, double fraction)
{
	const Histogram *histogram = state;
	const Bin *bin = histogram->bins;
	double total = 0;
	double passed = 0;

	for (int i = 0; i < histogram->count; i++)
		total += bin[i].height;
	while ((passed + bin->height) / total < fraction)
		passed += bin++->height;
	if (bin == histogram->bins)
		return bin->center;
	return within(*bin, bin[-1].center, passed, fraction * total);
}

SQL_FUNCTION(hiveql_histogram_step);
SQL_FUNCTION(hiveql_percentile_approx_step);
SQL_FUNCTION(hiveql_histogram_combine);
SQL_FUNCTION(hiveql_histogram_send);
SQL_FUNCTION(hiveql_histogram_receive);
SQL_FUNCTION(hiveql_histogram_final);
SQL_FUNCTION(hiveql_percentile_approx_final);

Datum
hiveql_histogram_step(PG_FUNCTION_ARGS)
{
	return step(fcinfo, false);
}

Datum
hiveql_percentile_approx_step(PG_FUNCTION_ARGS)
{
	return step(fcinfo, true);
}

Datum
hiveql_histogram_combine(PG_FUNCTION_ARGS)
{
	MemoryContext caller = MemoryContextSwitchTo(aggregate_memory(fcinfo));
	Histogram *histogram = aggregate_state(0);
	const Histogram *other = aggregate_state(1);

	if (histogram == NULL && other != NULL)
		histogram = create_histogram(other->limit, aggregate_copy_fractions(other->fractions));
	for (int i = 0; other != NULL && i < other->count; i++)
		add_in_bulk(histogram, other->bins[i]);
	MemoryContextSwitchTo(caller);
	return aggregate_result(fcinfo, histogram);
}

Datum
hiveql_histogram_send(PG_FUNCTION_ARGS)
{
	Histogram *histogram = aggregate_state(0);
	StringInfoData message;

	settle(histogram);
	pq_begintypsend(&message);
	pq_sendint32(&message, histogram->limit);
	aggregate_send_fractions(&message, histogram->fractions);
	pq_sendbytes(&message, (const char *) histogram->bins, histogram->count * (int) sizeof(Bin));
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

Datum
hiveql_histogram_receive(PG_FUNCTION_ARGS)
{
	StringInfoData message = aggregate_message(fcinfo);
	int limit = (int) pq_getmsgint(&message, sizeof(int32));
	Histogram *histogram = create_histogram(limit, aggregate_receive_fractions(&message));
	int size = message.len - message.cursor;

	histogram->count = size / (int) sizeof(Bin);
	histogram->bins = memcpy(palloc(size), pq_getmsgbytes(&message, size), size);
	PG_RETURN_POINTER(histogram);
}

Datum
hiveql_histogram_final(PG_FUNCTION_ARGS)
{
	Histogram *histogram = aggregate_state(0);
	StringInfoData json;

	settle(histogram);
	initStringInfo(&json);
	for (int i = 0; i < histogram->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		appendStringInfoString(&json, i == 0 ? "[{\"x\":" : "},{\"x\":");
		aggregate_json_double(&json, histogram->bins[i].center);
		appendStringInfoString(&json, ",\"y\":");
		aggregate_json_double(&json, histogram->bins[i].height);
	}
	appendStringInfoString(&json, "}]");
	PG_RETURN_TEXT_P(cstring_to_text_with_len(json.data, json.len));
}

Datum
hiveql_percentile_approx_final(PG_FUNCTION_ARGS)
{
	Histogram *histogram = aggregate_state(0);

	settle(histogram);
	return aggregate_quantiles(fcinfo, histogram->fractions, quantile, histogram);
}

static double
value_of(const Parts *parts, uint64 word)
{
	return DatumGetFloat8(ranks_datum(&parts->state->type, word));
}

static Datum
quantile_of_ranks(void *values, const Parts *parts, double fraction)
{
	Ranks *ranks = values;
	double total = (double) ranks->count;
	int64 place = Max((int64) (fraction * total) - 2, 0);
	int64 below;
	int64 equal;

	while ((double) (place + 1) / total < fraction)
		place++;
	ranks_count(ranks, place, &below, &equal);

	Bin bin = {value_of(parts, ranks_at(ranks, place)), (double) equal};

	return Float8GetDatum(below == 0 ? bin.center
									 : within(bin, value_of(parts, ranks_at(ranks, below - 1)),
											  (double) below, fraction * total));
}

static Datum
quantile_of_bins(void *histogram, const Parts *parts, double fraction)
{
	return Float8GetDatum(quantile(histogram, fraction));
}

/* 0 unless it is a constant. */
static int
bins_of(const Aggref *call)
{
	const Const *bins = (Const *) llast_node(TargetEntry, call->args)->expr;

	if (list_length(call->args) == 2)
		return DEFAULT_BINS;
	return IsA(bins, Const) && !bins->constisnull ? DatumGetInt32(bins->constvalue) : 0;
}

static bool
accepts(const Aggref *call)
{
	return bins_of(call) >= 2 && bins_of(call) <= MAX_BINS && percentiles_are_plain(call, false);
}

static Datum
finish(const Parts *parts, int row, int variant, bool *is_null)
{
	Ranks ranks = ranks_open(parts, row);
	int bins = bins_of(parts->call);
	int64 steps = ranks.count * bins / 4 + (ranks.count - bins) * bins;

	if (ranks.count <= bins || ranks.arrivals == NULL || *parts->work + steps > EXACT_STEPS)
		return percentiles_of(&ranks, parts, quantile_of_ranks);

	Histogram *histogram = create_histogram(bins, (Fractions){0});

	*parts->work += steps;
	for (int64 i = 0; i < ranks.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		add_exactly(histogram, (Bin){value_of(parts, ranks.arrivals[i]), 1});
	}
	return percentiles_of(histogram, parts, quantile_of_bins);
}

OWN_AGGREGATE(hiveql_percentile_approx_step, hiveql_percentile_approx_final, .states = {&state_bag},
			  .finish = finish, .accepts = accepts)
