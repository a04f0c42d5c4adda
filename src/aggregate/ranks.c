/*
 * ranks.c
 *		Finds the values at some places in the order of a group.
 */
#include "aggregate/ranks.h"

#include "common/pg_prng.h"
#include "port/pg_bitutils.h"
#include "utils/float.h"
#include "utils/fmgrprotos.h"

/* A pass divides a range into this many parts. */
#define BUCKET_BITS 16

/* A search takes a few passes, so after this many a sort is cheaper than more of them. */
#define MOST_SEARCHES 16

#define SHORT_RUN 8

#define ST_SORT sort_words
#define ST_ELEMENT_TYPE uint64
#define ST_COMPARE(one, other) ((*(one) > *(other)) - (*(one) < *(other)))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* The words from "low" to "high", which have the places from "first" on. */
typedef struct Range
{
	uint64 low;
	uint64 high;
	int64 first;
	int64 count;
} Range;

bool
ranks_takes(const ValueType *type)
{
	int scale = decimal_typmod_scale(type->typmod);

	if (type->kind != VALUE_DECIMAL)
		return type->kind == VALUE_INTEGER || type->kind == VALUE_FLOAT;
	return type->typmod >= VARHDRSZ && decimal_typmod_precision(type->typmod) <= DECIMAL_DIGITS &&
		   scale >= 0 && scale <= DECIMAL_DIGITS;
}

Datum
ranks_datum(const ValueType *type, uint64 word)
{
	Value value = {.integer = (int64) (word ^ ORDER_SIGN_BIT)};

	if (type->kind == VALUE_DECIMAL && word == UINT64_MAX)
		return DirectFunctionCall1(float8_numeric, Float8GetDatum(get_float8_nan()));
	if (type->kind == VALUE_FLOAT && word < ORDER_SIGN_BIT)
		value.integer = (int64) ~word;
	return value_to_datum(type, value, decimal_typmod_scale(type->typmod));
}

/* The parts are a copy that is made for each result, so they may be put in another order. */
Ranks
ranks_open(const Parts *parts, int row)
{
	Ranks ranks = {.state = parts->state,
				   .kept = (uint64 *) parts->columns[0]->values[row].text,
				   .kept_count = parts->columns[0]->sizes[row] / sizeof(uint64),
				   .receipts = (const Receipt *) parts->columns[1]->values[row].text,
				   .receipt_count = parts->columns[1]->sizes[row] / sizeof(Receipt),
				   .settled = -1};

	ranks.count = (int64) ranks.kept_count;
	for (size_t i = 0; i < ranks.receipt_count; i++)
		ranks.count += ranks.receipts[i].size / (int64) sizeof(uint64);
	if (ranks.receipt_count > 0)
		ranks.block = palloc(STASH_BLOCK);
	else
	{
		ranks.arrivals = ranks.window = ranks.kept;
		ranks.end = ranks.count;
	}
	return ranks;
}

/* For a pass over all the words: the nth run of them, or NULL after the last. */
static const uint64 *
run_of(Ranks *ranks, size_t n, size_t *count)
{
	*count = ranks->kept_count;
	if (n >= ranks->receipt_count)
		return n == ranks->receipt_count ? ranks->kept : NULL;
	stash_get(ranks->state->stash, ranks->receipts[n], (char *) ranks->block);
	*count = ranks->receipts[n].size / sizeof(uint64);
	return ranks->block;
}

/* The part of a range that holds a place. */
static Range
narrow(Ranks *ranks, Range range, int64 place)
{
	const uint64 low = range.low;
	const uint64 span = range.high - low;
	const int shift = Max(0, pg_leftmost_one_pos64(span) + 1 - BUCKET_BITS);
	int64 *buckets = palloc0(sizeof(int64) << BUCKET_BITS);
	uint64 least = span;
	uint64 greatest = 0;
	uint64 bucket = 0;
	const uint64 *words;
	size_t count;

	for (size_t n = 0; (words = run_of(ranks, n, &count)) != NULL; n++)
		for (size_t i = 0; i < count; i++)
		{
			uint64 above = words[i] - low;

			if (above > span)
				continue;
			buckets[above >> shift]++;
			least = Min(least, above);
			greatest = Max(greatest, above);
		}
	while (range.first + buckets[bucket] <= place)
		range.first += buckets[bucket++];
	range.count = buckets[bucket];
	range.low = low + Max(least, bucket << shift);
	range.high = low + Min(greatest, ((bucket + 1) << shift) - 1);
	pfree(buckets);
	return range;
}

static void
load_window(Ranks *ranks, int64 place)
{
	int64 room = (int64) (ranks->state->memory_limit / sizeof(uint64));
	Range range = {0, UINT64_MAX, 0, ranks->count};
	const uint64 *words;
	size_t count;

	if (ranks->window != NULL)
		pfree(ranks->window);
	ranks->window = NULL;
	while (range.count > room && range.low < range.high)
		range = narrow(ranks, range, place);
	ranks->only = range.low;
	ranks->first = range.first;
	ranks->end = range.first + range.count;
	ranks->settled = -1;
	ranks->searches = 0;
	if (range.low == range.high)
		return;

	uint64 *out = ranks->window =
		palloc_extended((range.count + 1) * sizeof(uint64), MCXT_ALLOC_HUGE);

	for (size_t n = 0; (words = run_of(ranks, n, &count)) != NULL; n++)
		for (size_t i = 0; i < count; i++)
		{
			*out = words[i];
			out += words[i] - range.low <= range.high - range.low;
		}
}

/* Moves the words that are below the bound to the front, without a branch.  Returns how many. */
static size_t
divide(uint64 *words, size_t count, uint64 bound)
{
	size_t below = 0;

	for (size_t i = 0; i < count; i++)
	{
		uint64 word = words[i];

		words[i] = words[below];
		words[below] = word;
		below += word < bound;
	}
	return below;
}

/* The middle one of three words that are picked at random, so that no order of them is slow. */
static uint64
pick_pivot(const uint64 *words, size_t count)
{
	uint64 random = pg_prng_uint64(&pg_global_prng_state);
	uint64 picks[3];

	for (int i = 0; i < 3; i++)
		picks[i] = words[(UnsignedWide) (random << 21 * i) * count >> 64];
	return Max(Min(picks[0], picks[1]), Min(Max(picks[0], picks[1]), picks[2]));
}

/* Gives a place its word, with none that is greater before it and none that is less after it. */
static void
settle(uint64 *words, size_t count, size_t place)
{
	if (place == 0)
	{
		size_t least = 0;
		uint64 word = words[0];

		for (size_t i = 1; i < count; i++)
			if (words[i] < word)
				word = words[least = i];
		words[least] = words[0];
		words[0] = word;
		return;
	}
	while (count > SHORT_RUN)
	{
		uint64 pivot = pick_pivot(words, count);
		size_t below = divide(words, count, pivot);

		CHECK_FOR_INTERRUPTS();
		if (below == 0)
		{
			below = pivot == UINT64_MAX ? count : divide(words, count, pivot + 1);
			if (place < below)
				return;
		}
		if (place < below)
			count = below;
		else
		{
			words += below;
			count -= below;
			place -= below;
		}
	}
	sort_words(words, count);
}

uint64
ranks_at(Ranks *ranks, int64 place)
{
	if (place < ranks->first || place >= ranks->end)
		load_window(ranks, place);
	if (ranks->window == NULL)
		return ranks->only;

	int64 at = place - ranks->first;
	int64 count = ranks->end - ranks->first;

	if (at == ranks->settled || ranks->searches > MOST_SEARCHES)
		return ranks->window[at];
	if (ranks->searches++ == MOST_SEARCHES)
		sort_words(ranks->window, count);
	else if (at < ranks->settled)
		settle(ranks->window, ranks->settled, at);
	else
		settle(ranks->window + ranks->settled + 1, count - ranks->settled - 1,
			   at - ranks->settled - 1);
	ranks->settled = at;
	return ranks->window[at];
}

void
ranks_count(Ranks *ranks, int64 place, int64 *below, int64 *equal)
{
	uint64 word = ranks_at(ranks, place);
	int64 count = ranks->end - ranks->first;
	int64 less = 0;
	int64 same = 0;

	/* A window has all the words that are equal to one in it. */
	for (int64 i = 0; ranks->window != NULL && i < count; i++)
	{
		less += ranks->window[i] < word;
		same += ranks->window[i] == word;
	}
	*below = ranks->first + less;
	*equal = ranks->window ? same : count;
}
