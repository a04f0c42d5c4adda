/*
 * window_totals.c
 *		Aggregates over frames.
 *
 * A total covers a span of rows.  Rows are added at its end as the frame moves on.  They are taken
 * out at its start where that gives the same as leaving them out, and otherwise it starts again: so
 * floats are added in the order in which PostgreSQL adds them.
 */
#include "order/window.h"

#include "utils/float.h"
#include "utils/memutils.h"

#include "aggregate/moments.h"
#include "order/exact_sum.h"

typedef enum Method
{
	BY_COUNTING,
	BY_INTEGERS,
	BY_DECIMALS,
	BY_DOUBLES,
	BY_REALS,
	BY_MOMENTS,
	BY_COMPARING,
	BY_CANDIDATES,
} Method;

/* A value that may become the best, since no later one is as good. */
typedef struct Candidate
{
	int64 position;
	Value value;
} Candidate;

typedef struct Total
{
	int64 start;
	int64 end;
	int64 count; /* of the values that are not null; for an extreme, 0 just if there are none */
	double real;
	Moments moments;
	ExactSum exact;

	/* For the least or greatest number in a frame whose start moves: a queue, the best first. */
	Candidate *candidates; /* NULL if there is none */
	size_t first;
	size_t last;
	size_t capacity;

	MemoryContext scratch;
} Total;

Total *
window_total_create(const CallSpec *spec)
{
	Total *total = palloc0(sizeof(Total));

	total->exact.memory = CurrentMemoryContext;
	total->scratch =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw total", ALLOCSET_SMALL_SIZES);
	if ((spec->kind == CALL_MIN || spec->kind == CALL_MAX) && spec->input.by_value &&
		spec->frame.start.kind != BOUND_PARTITION)
	{
		total->capacity = 2 * (size_t) BATCH_ROWS;
		total->candidates = palloc(total->capacity * sizeof(Candidate));
	}
	return total;
}

static ALWAYS_INLINE void
start_again(const Call *call, Total *total, Method method, int64 start)
{
	total->start = total->end = start;
	total->count = 0;

	/* A sum starts with its first value, even if that is -0, and the sum of a mean with 0. */
	total->real = call->spec.kind == CALL_SUM ? -0.0 : 0.0;
	if (method == BY_MOMENTS)
		total->moments = (Moments){0};
	else if (method == BY_CANDIDATES)
		total->first = total->last = 0;
	else if (method == BY_INTEGERS)
		total->exact.digits = 0;
	else if (method == BY_DECIMALS)
		exact_sum_reset(&total->exact);
}

/* Keeps the best of some rows, if it is no worse than the one kept: of equals, the last. */
static ALWAYS_INLINE void
compare_rows(Call *call, Total *total, ValueKind kind, const ReelPage *page, int first, int end)
{
	const Column *input = page->columns[call->spec.column];
	const int sign = call->spec.kind == CALL_MAX ? 1 : -1;
	Cell best = call->kept.cell;
	int found = -1;

	for (int row = first; row < end; row++)
		if (!input->nulls[row] &&
			(total->count++ == 0 ||
			 sign * order_values(kind, input->values[row], input->sizes[row], best.value, best.size,
								 call->spec.collation) >=
				 0))
			best = cell_at(input, found = row);
	if (found >= 0)
		window_keep(call, page->start + found, best);
}

/* False if the queue would outgrow work_mem. */
static bool
make_room(Total *total)
{
	size_t count = total->last - total->first;

	memmove(total->candidates, total->candidates + total->first, count * sizeof(Candidate));
	total->first = 0;
	total->last = count;
	if (count <= total->capacity / 2)
		return true;
	total->capacity *= 2;
	if (total->capacity * sizeof(Candidate) > (size_t) work_mem * 1024)
		return false;
	total->candidates = repalloc_huge(total->candidates, total->capacity * sizeof(Candidate));
	return true;
}

static ALWAYS_INLINE bool
add_candidates(const Call *call, Total *total, const ReelPage *page, int first, int end)
{
	const Column *input = page->columns[call->spec.column];
	const int sign = call->spec.kind == CALL_MAX ? 1 : -1;

	if (total->last + (end - first) > total->capacity && !make_room(total))
		return false;
	for (int row = first; row < end; row++)
	{
		Value value = input->values[row];

		if (input->nulls[row])
			continue;
		while (total->last > total->first &&
			   sign * (call->spec.input.kind == VALUE_FLOAT
						   ? order_floats(value.real, total->candidates[total->last - 1].value.real)
						   : order_integers(value.integer,
											total->candidates[total->last - 1].value.integer)) >=
				   0)
			total->last--;
		total->candidates[total->last++] = (Candidate){page->start + row, value};
	}
	total->count = (int64) (total->last - total->first);
	return true;
}

/* Adds some rows of a page, or takes them out.  False if the total must start again. */
static ALWAYS_INLINE bool
change_rows(Call *call, Total *total, Method method, const ReelPage *page, int first, int end,
			int sign)
{
	const Column *input = page->columns[call->spec.column];

	if (method == BY_CANDIDATES)
		return add_candidates(call, total, page, first, end);
	if (method == BY_COMPARING)
	{
		if (call->spec.input.kind == VALUE_INTEGER)
			compare_rows(call, total, VALUE_INTEGER, page, first, end);
		else if (call->spec.input.kind == VALUE_FLOAT)
			compare_rows(call, total, VALUE_FLOAT, page, first, end);
		else
			compare_rows(call, total, call->spec.input.kind, page, first, end);
		return true;
	}

	double real = total->real;
	int64 count = 0;

	for (int row = first; row < end; row++)
	{
		Value value = input->values[row];

		if (input->nulls[row])
			continue;
		count++;
		if (method == BY_INTEGERS)
			total->exact.digits += (Wide) sign * value.integer;
		else if (method == BY_DOUBLES)
			real = float8_pl(real, value.real);
		else if (method == BY_MOMENTS)
			moments_add(&total->moments, value.real, false);
		else if (method == BY_REALS)
			real = float4_pl((float4) real, (float4) value.real);
		else if (method == BY_DECIMALS &&
				 !exact_sum_change(&total->exact, value, input->sizes[row], sign))
			return false;
	}
	total->real = real;
	total->count += sign * count;
	return true;
}

/* Moves the total's end, or with a sign of -1 its start. */
static ALWAYS_INLINE bool
move_to(Call *call, Total *total, Method method, int64 target, int sign)
{
	for (int64 *at = sign > 0 ? &total->end : &total->start; *at < target;)
	{
		const ReelPage *page = cursor_seek(sign > 0 ? call->head : call->tail, *at);
		int64 end = Min(target, page->end);

		if (!change_rows(call, total, method, page, (int) (*at - page->start),
						 (int) (end - page->start), sign))
			return false;
		if (method == BY_DECIMALS && !total->scratch->isReset)
			MemoryContextReset(total->scratch);
		*at = end;
	}
	return true;
}

static ALWAYS_INLINE bool
can_move_start(Call *call, Total *total, Method method, int64 start)
{
	if (start >= total->end || method == BY_DOUBLES || method == BY_REALS || method == BY_MOMENTS)
		return false;
	if (method == BY_CANDIDATES)
	{
		while (total->first < total->last && total->candidates[total->first].position < start)
			total->first++;
		total->start = start;
		total->count = (int64) (total->last - total->first);
		return true;
	}
	if (method != BY_COMPARING)
		return move_to(call, total, method, start, -1);
	total->start = start;
	return total->count == 0 || call->kept.position >= start;
}

static Cell
spread_of(const Total *total, CallKind kind)
{
	int64 freedom = total->count - (kind == CALL_VAR_SAMP || kind == CALL_STDDEV_SAMP);
	double variance = total->moments.squares / (double) Max(freedom, 1);

	return (Cell){.value.real = kind >= CALL_STDDEV_POP ? sqrt(variance) : variance,
				  .is_null = freedom == 0};
}

static ALWAYS_INLINE void
store(const Call *call, const Total *total, Method method, int row, Arena *arena)
{
	Column *result = call->spec.result;
	bool is_mean = call->spec.kind == CALL_AVG;

	if (method == BY_COUNTING)
		result->values[row].integer = total->count;
	else if (total->count == 0)
		result->has_nulls = result->nulls[row] = true;
	else if (method == BY_MOMENTS)
		cell_put(result, row, spread_of(total, call->spec.kind));
	else if (method == BY_CANDIDATES)
		result->values[row] = total->candidates[total->first].value;
	else if (method == BY_COMPARING)
		cell_put(result, row, cell_copy(&call->spec.input, call->kept.cell, arena));
	else if (method == BY_DOUBLES || method == BY_REALS)
		result->values[row].real = is_mean ? total->real / (double) total->count : total->real;
	else if (call->spec.output.kind == VALUE_INTEGER)
		result->values[row].integer = (int64) total->exact.digits;
	else
		exact_sum_store(&total->exact, is_mean ? total->count : 0, result, row, arena);
}

/* False only if the candidates are too many. */
static ALWAYS_INLINE bool
total_rows(Call *call, Method method, int count, const Spans *frames, Arena *arena)
{
	Total *total = call->total;
	Column *result = call->spec.result;

	for (int row = 0; row < count; row++)
	{
		int64 start = frames->starts[row];
		int64 end = frames->ends[row];
		int64 best = total->count > 0 ? call->kept.position : -1;
		bool is_same = start == total->start && end == total->end;

		if (total->start == total->end ||
			(start != total->start && !can_move_start(call, total, method, start)))
			start_again(call, total, method, start);
		if (!move_to(call, total, method, end, 1))
			return false;
		if (method == BY_COMPARING)
			is_same = best == (total->count > 0 ? call->kept.position : -1);
		if (is_same && row > 0)
			cell_put(result, row, cell_at(result, row - 1));
		else
			store(call, total, method, row, arena);
	}
	return true;
}

static void
find_extremes(Call *call, int count, const Spans *frames, Arena *arena)
{
	Total *total = call->total;

	if (total->candidates != NULL)
	{
		if (total_rows(call, BY_CANDIDATES, count, frames, arena))
			return;
		pfree(total->candidates);
		total->candidates = NULL;
		total->start = total->end = -1;
	}
	total_rows(call, BY_COMPARING, count, frames, arena);
}

void
window_totals(Call *call, const ReelPage *page, const Spans *frames, Arena *arena)
{
	const CallSpec *spec = &call->spec;
	const int count = (int) (page->end - page->start);
	MemoryContext caller = MemoryContextSwitchTo(call->total->scratch);

	if (spec->kind == CALL_COUNT_ROWS)
		for (int row = 0; row < count; row++)
			spec->result->values[row].integer = frames->ends[row] - frames->starts[row];
	else if (spec->kind == CALL_COUNT)
		total_rows(call, BY_COUNTING, count, frames, arena);
	else if (spec->kind == CALL_MIN || spec->kind == CALL_MAX)
		find_extremes(call, count, frames, arena);
	else if (spec->kind >= CALL_VAR_POP)
		total_rows(call, BY_MOMENTS, count, frames, arena);
	else if (spec->input.kind == VALUE_INTEGER)
		total_rows(call, BY_INTEGERS, count, frames, arena);
	else if (spec->input.kind == VALUE_DECIMAL)
		total_rows(call, BY_DECIMALS, count, frames, arena);
	else if (spec->output.length == sizeof(float4))
		total_rows(call, BY_REALS, count, frames, arena);
	else
		total_rows(call, BY_DOUBLES, count, frames, arena);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(call->total->scratch);
}
