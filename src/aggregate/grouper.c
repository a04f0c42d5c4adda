/*
 * grouper.c
 *		Groups rows within a limit on memory.
 */
#include "aggregate/grouper.h"

#include "utils/memutils.h"

#include "aggregate/groups.h"

/* Whatever the settings, the table may hold a few batches. */
#define LEAST_MEMORY ((size_t) 128 * 1024)

/* The table is worth its while if it makes this many rows into one. */
#define GOOD_REDUCTION 2

/* If not, this many times the rows that filled it pass it by; and twice as many the next time. */
#define FIRST_PAUSE 32

/* So many rows pass a front table by at first: their floats are then added as PostgreSQL adds them. */
#define FIRST_ROWS_IN_SETS (4 * BATCH_ROWS)

/* Keys whose hashes are all alike can't be divided; by this depth the table is left to grow. */
#define MAX_DEPTH 6

/* What the shuffle carries. */
#define LAYOUT_ROWS 0
#define LAYOUT_GROUPS 1

struct Grouper
{
	MemoryContext memory;
	size_t memory_limit;
	GrouperCounters *counters;

	Key *keys;
	int key_count;
	bool has_one_group;
	State *states; /* the spec's, and then those that stand in for inexact keys */
	int state_count;
	int *stand_in;	 /* by key, its state, or -1 */
	int *first_part; /* by state, its place in LAYOUT_GROUPS */
	Layout layouts[PACKING_LAYOUTS];

	Groups groups;
	Arena values; /* in the table's memory */
	Stash *stash; /* NULL unless a state grows */
	char *pointers[BATCH_ROWS];
	const Column **canonical;
	Column **exported; /* in LAYOUT_GROUPS */
	Arena arena;

	Shuffle *target; /* where the table spills; NULL until it must */
	List *sources;	 /* the shuffles being read, each dividing a partition of the one before */
	int64 rows_in_table;
	int64 rows_to_pass;
	int64 pause;

	/* For grouping sets.  All but the first are the front's. */
	Grouper *front;
	Grouper *back;
	List *sets;
	int set_key;
	const Column **masked;
	Column *nulls;
	Column *set_numbers;

	bool is_reading_out;
	uint32 first_out; /* the batch of groups in hand */
	uint32 end_out;
};

static void
set_up_states(Grouper *grouper, const GrouperSpec *spec)
{
	ListCell *cell;

	grouper->states = palloc((list_length(spec->states) + spec->key_count) * sizeof(State));
	foreach(cell, spec->states)
	{
		State *state = &grouper->states[grouper->state_count++];

		*state = *(State *) lfirst(cell);
		state->types = state->input == STATE_NO_INPUT ? NULL : spec->input.types + state->input;
	}
	for (int key = 0; key < spec->key_count; key++)
	{
		key_init(&grouper->keys[key], &spec->keys[key]);
		grouper->stand_in[key] = grouper->keys[key].is_exact ? -1 : grouper->state_count;
		if (grouper->stand_in[key] >= 0)
			grouper->states[grouper->state_count++] =
				(State){.kind = &state_first, .input = key, .type = spec->keys[key].type};
	}
}

static void
set_up_table(Grouper *grouper)
{
	Value *initial = palloc(sizeof(Value) * STATE_MAX_WORDS * grouper->state_count);
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw scratch", ALLOCSET_START_SMALL_SIZES);
	int words = 0;

	for (State *state = grouper->states; state < grouper->states + grouper->state_count; state++)
	{
		memcpy(initial + words, state->kind->initial, state->kind->words * sizeof(Value));
		state->offset = words * sizeof(Value);
		words += state->kind->words;
	}
	groups_init(&grouper->groups, grouper->keys, grouper->key_count, (uint64 *) initial, words);
	grouper->values.memory = grouper->groups.values;
	for (State *state = grouper->states; state < grouper->states + grouper->state_count; state++)
	{
		state->memory = grouper->groups.values;
		state->arena = &grouper->values;
		state->memory_limit = grouper->memory_limit;
		state->stash = grouper->stash;
		state->scratch = scratch;
		state->is_ungrouped = grouper->key_count == 0;
		if (OidIsValid(state->function))
			fmgr_info(state->function, &state->call);
	}
}

static void
set_up_layouts(Grouper *grouper, const GrouperSpec *spec)
{
	int most = grouper->key_count + grouper->state_count * STATE_MAX_PARTS;
	ValueType *types = palloc(most * sizeof(ValueType));
	int count = grouper->key_count;

	memcpy(types, spec->input.types, count * sizeof(ValueType));
	grouper->first_part = palloc(grouper->state_count * sizeof(int));
	for (int i = 0; i < grouper->state_count; i++)
	{
		const State *state = &grouper->states[i];
		Oid type = state->kind->part_type;

		grouper->first_part[i] = count;
		for (int part = 0; part < state->kind->part_count; part++)
			types[count++] = OidIsValid(type) ? value_type(type, -1)
							 : part == 0	  ? state->type
											  : state->types[part];
	}
	grouper->layouts[LAYOUT_ROWS] = spec->input;
	grouper->layouts[LAYOUT_GROUPS] = (Layout){count, types};
	grouper->exported = palloc(count * sizeof(Column *));
	for (int i = 0; i < count; i++)
		grouper->exported[i] = column_create();
}

static Grouper *
make_grouper(const GrouperSpec *spec, size_t memory_limit, Stash *stash, GrouperCounters *counters)
{
	Grouper *grouper = palloc0(sizeof(Grouper));

	grouper->memory = CurrentMemoryContext;
	grouper->memory_limit = Max(memory_limit, LEAST_MEMORY);
	grouper->stash = stash;
	grouper->counters = counters;
	grouper->key_count = spec->key_count;
	grouper->has_one_group = spec->has_one_group;
	grouper->keys = palloc(spec->key_count * sizeof(Key));
	grouper->stand_in = palloc(spec->key_count * sizeof(int));
	grouper->canonical = palloc(spec->key_count * sizeof(Column *));
	grouper->pause = FIRST_PAUSE;
	arena_init(&grouper->arena);
	set_up_states(grouper, spec);
	set_up_table(grouper);
	set_up_layouts(grouper, spec);
	return grouper;
}

static Grouper *
make_front(Grouper *back, const GrouperSpec *spec)
{
	Grouper *front = make_grouper(spec, back->memory_limit, back->stash, back->counters);
	int widest = Max(spec->input.count, back->layouts[LAYOUT_GROUPS].count);

	front->back = back;
	front->sets = spec->sets;
	front->set_key = spec->set_key;
	front->masked = palloc(widest * sizeof(Column *));
	front->set_numbers = column_create();
	column_set_null(front->nulls = column_create());
	front->rows_to_pass = FIRST_ROWS_IN_SETS;
	return front;
}

Grouper *
grouper_create(const GrouperSpec *spec, const ShuffleVenue *venue, GrouperCounters *counters)
{
	Stash *stash = NULL;
	ListCell *cell;

	foreach(cell, spec->states)
		if (((State *) lfirst(cell))->kind->grows && stash == NULL)
			stash = stash_create(venue ? venue->files : NULL, &counters->bytes_spilled);

	Grouper *grouper =
		make_grouper(spec, spec->memory_limit / (spec->sets ? 2 : 1), stash, counters);

	if (spec->sets != NIL)
		grouper->front = make_front(grouper, spec);
	if (venue != NULL)
		grouper->target = shuffle_create(grouper->keys, spec->key_count, grouper->layouts, venue);
	return grouper;
}

void
grouper_close(Grouper *grouper)
{
	ListCell *cell;

	if (grouper->target != NULL)
		shuffle_destroy(grouper->target);
	foreach(cell, grouper->sources)
		shuffle_destroy(lfirst(cell));
	if (grouper->stash != NULL)
		stash_close(grouper->stash);
}

/* Makes the next groups of the table the batch in hand. */
static int
next_in_table(Grouper *grouper)
{
	int count = (int) Min(grouper->groups.count - grouper->end_out, BATCH_ROWS);

	CHECK_FOR_INTERRUPTS();
	arena_reset(&grouper->arena);
	grouper->first_out = grouper->end_out;
	grouper->end_out += count;
	groups_states(&grouper->groups, grouper->first_out, count, grouper->pointers);
	return count;
}

static void
empty_table(Grouper *grouper)
{
	groups_reset(&grouper->groups);
	grouper->values.room = 0;
	grouper->rows_in_table = 0;
	grouper->end_out = 0;
}

static void add_batch(Grouper *grouper, int layout, const Column *const *columns, Selection rows);

/* The columns with the keys that a set leaves out made null, and what stands in for those too. */
static const Column *const *
mask_keys(Grouper *front, int set, int layout, const Column *const *columns, Selection rows)
{
	const Bitmapset *left_out = list_nth(front->sets, set);

	memcpy(front->masked, columns, front->layouts[layout].count * sizeof(Column *));
	for (int key = -1; (key = bms_next_member(left_out, key)) >= 0;)
	{
		front->masked[key] = front->nulls;
		if (layout == LAYOUT_GROUPS && front->stand_in[key] >= 0)
			front->masked[front->first_part[front->stand_in[key]]] = front->nulls;
	}
	foreach_row(row, rows)
		front->set_numbers->values[row].integer = set;
	front->masked[front->set_key] = front->set_numbers;
	return front->masked;
}

/* For what the table won't keep. */
static void
pass_on(Grouper *grouper, int layout, const Column *const *columns, Selection rows)
{
	for (int set = 0; set < list_length(grouper->sets); set++)
	{
		CHECK_FOR_INTERRUPTS();
		add_batch(grouper->back, layout, mask_keys(grouper, set, layout, columns, rows), rows);
	}
	if (grouper->back != NULL)
		return;
	if (grouper->target == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(grouper->memory);

		grouper->target = shuffle_create(grouper->keys, grouper->key_count, grouper->layouts, NULL);
		MemoryContextSwitchTo(caller);
	}
	shuffle_add(grouper->target, layout, columns, rows);
}

static void
flush_table(Grouper *grouper)
{
	for (int count; (count = next_in_table(grouper)) > 0;)
	{
		Selection rows = selection_first(count);

		for (int key = 0; key < grouper->key_count; key++)
			groups_key(&grouper->groups, key, grouper->first_out, rows, grouper->exported[key]);
		for (int state = 0; state < grouper->state_count; state++)
			grouper_parts(grouper, state, rows);
		pass_on(grouper, LAYOUT_GROUPS, (const Column *const *) grouper->exported, rows);
	}
	empty_table(grouper);
}

static void
step_states(Grouper *grouper, int layout, const Column *const *columns, Selection rows)
{
	for (int i = 0; i < grouper->state_count; i++)
	{
		State *state = &grouper->states[i];
		int input = layout == LAYOUT_ROWS ? state->input : grouper->first_part[i];
		StateStep step = layout == LAYOUT_ROWS ? state->kind->update : state->kind->merge;
		RowList space;

		if (input == STATE_NO_INPUT)
			step(state, grouper->pointers, NULL, rows);
		else
			step(state, grouper->pointers, columns + input,
				 selection_not_null(rows, columns[input], space));
	}
}

static void
find_groups(Grouper *grouper, const Column *const *columns, Selection rows)
{
	arena_reset(&grouper->arena);
	for (int key = 0; key < grouper->key_count; key++)
		grouper->canonical[key] =
			key_canonical(&grouper->keys[key], columns[key], rows, &grouper->arena);
	groups_find(&grouper->groups, grouper->canonical, rows, grouper->pointers);
}

static void
add_batch(Grouper *grouper, int layout, const Column *const *columns, Selection rows)
{
	if (grouper->rows_to_pass > 0)
	{
		pass_on(grouper, layout, columns, rows);
		grouper->rows_to_pass -= rows.count;
		grouper->counters->rows_passed += rows.count;
		return;
	}

	find_groups(grouper, columns, rows);
	step_states(grouper, layout, columns, rows);
	grouper->rows_in_table += rows.count;

	if (!groups_exceed(&grouper->groups, list_length(grouper->sources) < MAX_DEPTH
											 ? grouper->memory_limit
											 : SIZE_MAX))
		return;
	if (grouper->rows_in_table < (int64) grouper->groups.count * GOOD_REDUCTION)
	{
		grouper->rows_to_pass = grouper->rows_in_table * grouper->pause;
		grouper->pause *= 2;
	}
	else
		grouper->pause = FIRST_PAUSE;
	grouper->counters->flushes++;
	flush_table(grouper);
}

void
grouper_add(Grouper *grouper, const Column *const *columns, Selection rows)
{
	add_batch(grouper->front ? grouper->front : grouper, LAYOUT_ROWS, columns, rows);
}

void
grouper_add_in_sets(Grouper *grouper, const Column *const *columns, Selection rows)
{
	add_batch(grouper, LAYOUT_ROWS, columns, rows);
}

static void
read_target_next(Grouper *grouper)
{
	MemoryContext caller = MemoryContextSwitchTo(grouper->memory);

	grouper->sources = lappend(grouper->sources, grouper->target);
	grouper->target = NULL;
	grouper->rows_to_pass = 0;
	grouper->pause = FIRST_PAUSE;
	MemoryContextSwitchTo(caller);
}

/* If anything went to a shuffle, the rest must follow it; if not, the table has the answer. */
static void
end_input(Grouper *grouper)
{
	grouper->is_reading_out = grouper->target == NULL;
	if (grouper->is_reading_out)
		return;
	flush_table(grouper);
	grouper->counters->bytes_spilled += shuffle_finish(grouper->target);
	read_target_next(grouper);
}

/* A set of no keys has its group even if there were no rows. */
static void
finish_front(Grouper *front)
{
	Selection row = selection_first(1);

	flush_table(front);
	if (front->set_key < front->key_count - 1)
		return;
	for (int key = 0; key < front->set_key; key++)
		front->masked[key] = front->nulls;
	front->masked[front->set_key] = front->set_numbers;
	for (int set = 0; set < list_length(front->sets); set++)
	{
		front->set_numbers->values[0].integer = set;
		if (bms_num_members(list_nth(front->sets, set)) == front->set_key)
			find_groups(front->back, front->masked, row);
	}
}

void
grouper_finish(Grouper *grouper)
{
	if (grouper->front != NULL)
		finish_front(grouper->front);
	if (grouper->has_one_group)
		groups_find(&grouper->groups, NULL, selection_first(0), grouper->pointers);
	end_input(grouper);
}

/*
 * Groups partitions of the innermost shuffle.  Those with few groups are taken together, to fill a
 * batch, unless a few groups may be all that memory holds.
 */
static void
group_partitions(Grouper *grouper)
{
	Shuffle *source = llast(grouper->sources);
	const Column *const *columns;
	int layout;

	while (grouper->groups.count < (grouper->stash ? 1 : BATCH_ROWS) && grouper->target == NULL)
	{
		if (!shuffle_claim(source))
		{
			grouper->sources = list_delete_last(grouper->sources);
			shuffle_destroy(source);
			break;
		}
		for (int count; (count = shuffle_read(source, &layout, &columns)) > 0;)
			add_batch(grouper, layout, columns, selection_first(count));
	}
	end_input(grouper);
}

int
grouper_next(Grouper *grouper)
{
	if (grouper->target != NULL)
		read_target_next(grouper);
	for (;;)
	{
		int count = grouper->is_reading_out ? next_in_table(grouper) : 0;

		if (count > 0 || grouper->sources == NIL)
			return count;
		if (grouper->is_reading_out)
			empty_table(grouper);
		group_partitions(grouper);
	}
}

const Column *
grouper_key(Grouper *grouper, int key, Selection rows)
{
	if (grouper->stand_in[key] >= 0)
		return *grouper_parts(grouper, grouper->stand_in[key], rows);
	groups_key(&grouper->groups, key, grouper->first_out, rows, grouper->exported[key]);
	return grouper->exported[key];
}

const Column *const *
grouper_parts(Grouper *grouper, int state, Selection rows)
{
	Column **parts = grouper->exported + grouper->first_part[state];

	column_clear(parts[0]);
	grouper->states[state].kind->export(&grouper->states[state], grouper->pointers, rows, parts,
										&grouper->arena);
	return (const Column *const *) parts;
}

const ValueType *
grouper_part_types(const Grouper *grouper, int state)
{
	return &grouper->layouts[LAYOUT_GROUPS].types[grouper->first_part[state]];
}

const State *
grouper_state(const Grouper *grouper, int state)
{
	return &grouper->states[state];
}
