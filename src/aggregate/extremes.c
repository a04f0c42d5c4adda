/*
 * extremes.c
 *		The states that hold one value of the input's type.
 */
#include "aggregate/states.h"

#include "catalog/pg_type.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "vector/order.h"

typedef struct Held
{
	Value value;
	int32 size;
	bool seen;
	bool is_copy; /* the value points to memory of its own */
} Held;

typedef struct Commonest
{
	Held held;
	int64 count;
} Commonest;

static __attribute__((noinline)) void
hold_copy(State *state, Held *held, Value value, int32 size)
{
	const ValueType *type = &state->type;
	const char *outdated = held->is_copy ? held->value.text : NULL;

	held->is_copy = !type->by_value && (type->kind != VALUE_DECIMAL || size == DECIMAL_WIDE);
	if (held->is_copy)
	{
		size_t bytes = type->kind == VALUE_TEXT ? (size_t) size
												: datumGetSize(value.datum, false, type->length);

		value.text =
			memcpy(MemoryContextAlloc(state->memory, bytes + TEXT_PADDING), value.text, bytes);
	}
	if (outdated != NULL)
		pfree((void *) outdated);
	held->value = value;
	held->size = size;
	held->seen = true;
}

/* Of two that are equal, PostgreSQL keeps the later; but of two char(n), the earlier. */
static ALWAYS_INLINE bool
replaces(const Held *held, Value value, int32 size, ValueKind kind, bool padded, Oid collation,
		 int direction)
{
	if (kind == VALUE_INTEGER)
		return direction < 0 ? value.integer < held->value.integer
							 : value.integer > held->value.integer;
	if (kind == VALUE_FLOAT &&
		LIKELY(direction < 0 ? value.real > held->value.real : value.real < held->value.real))
		return false;
	if (padded)
		return order_texts(value.text, order_trim(value.text, size), held->value.text,
						   order_trim(held->value.text, held->size), collation) == direction;
	return order_values(kind, value, size, held->value, held->size, collation) != -direction;
}

static ALWAYS_INLINE void
keep_extremes_of(State *state, char *const *groups, const Column *input, Selection rows,
				 ValueKind kind, int direction)
{
	const size_t offset = state->offset;
	const bool padded = kind == VALUE_TEXT && state->type.oid == BPCHAROID;
	const Oid collation = kind == VALUE_TEXT ? order_collation(state->collation) : InvalidOid;

	foreach_row(row, rows)
	{
		Held *held = state_of(Held, offset, groups, row);
		Value value = input->values[row];

		if (LIKELY(held->seen &&
				   !replaces(held, value, input->sizes[row], kind, padded, collation, direction)))
			continue;
		if (kind == VALUE_INTEGER || kind == VALUE_FLOAT)
			*held = (Held){.value = value, .seen = true};
		else
			hold_copy(state, held, value, input->sizes[row]);
	}
}

static ALWAYS_INLINE void
keep_extremes(State *state, char *const *groups, const Column *input, Selection rows, int direction)
{
	switch (state->type.kind)
	{
		case VALUE_INTEGER:
			keep_extremes_of(state, groups, input, rows, VALUE_INTEGER, direction);
			break;
		case VALUE_FLOAT:
			keep_extremes_of(state, groups, input, rows, VALUE_FLOAT, direction);
			break;
		case VALUE_DECIMAL:
			keep_extremes_of(state, groups, input, rows, VALUE_DECIMAL, direction);
			break;
		default:
			keep_extremes_of(state, groups, input, rows, VALUE_TEXT, direction);
	}
}

static void
keep_least(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	keep_extremes(state, groups, columns[0], rows, -1);
}

static void
keep_greatest(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	keep_extremes(state, groups, columns[0], rows, 1);
}

static void
keep_first(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	foreach_row(row, rows)
	{
		Held *held = state_of(Held, state->offset, groups, row);

		if (!held->seen)
			hold_copy(state, held, columns[0]->values[row], columns[0]->sizes[row]);
	}
}

/* Only for types that a column holds as integers or as Datums. */
static void
fold(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	MemoryContext caller = MemoryContextSwitchTo(state->scratch);

	foreach_row(row, rows)
	{
		Held *held = state_of(Held, state->offset, groups, row);
		Value value = columns[0]->values[row];

		if (held->seen)
			value.datum =
				FunctionCall2Coll(&state->call, state->collation, held->value.datum, value.datum);
		if (!held->seen || value.datum != held->value.datum)
			hold_copy(state, held, value, 0);
		MemoryContextReset(state->scratch);
	}
	MemoryContextSwitchTo(caller);
}

static void
export_held(State *state, char *const *groups, Selection rows, Column **parts, Arena *arena)
{
	foreach_row(row, rows)
	{
		const Held *held = state_of(Held, state->offset, groups, row);

		parts[0]->values[row] = held->value;
		parts[0]->sizes[row] = held->size;
		parts[0]->nulls[row] = !held->seen;
		parts[0]->has_nulls |= !held->seen;
	}
}

#define HELD_KIND(step) \
	{ \
		.words = sizeof(Held) / sizeof(Value), .update = (step), .merge = (step), \
		.export = export_held, .part_count = 1 \
	}

const StateKind state_least = HELD_KIND(keep_least);
const StateKind state_greatest = HELD_KIND(keep_greatest);
const StateKind state_first = HELD_KIND(keep_first);
const StateKind state_fold = HELD_KIND(fold);

/* Of two that are as common, PostgreSQL's mode() gives the first in order. */
static void
keep_commonest(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	const ValueKind kind = state->type.kind;
	const Oid collation = kind == VALUE_TEXT ? order_collation(state->collation) : InvalidOid;

	foreach_row(row, rows)
	{
		Commonest *best = state_of(Commonest, state->offset, groups, row);
		Value value = columns[0]->values[row];
		int32 size = columns[0]->sizes[row];
		int64 count = columns[1]->values[row].integer;

		if (count < best->count ||
			(count == best->count && !replaces(&best->held, value, size, kind,
											   state->type.oid == BPCHAROID, collation, -1)))
			continue;
		hold_copy(state, &best->held, value, size);
		best->count = count;
	}
}

static void
export_commonest(State *state, char *const *groups, Selection rows, Column **parts, Arena *arena)
{
	export_held(state, groups, rows, parts, arena);
	foreach_row(row, rows)
		parts[1]->values[row].integer = state_of(Commonest, state->offset, groups, row)->count;
}

const StateKind state_commonest = {.words = sizeof(Commonest) / sizeof(Value),
								   .update = keep_commonest,
								   .merge = keep_commonest,
								   .export = export_commonest,
								   .part_count = 2};
