/*
 * groups.c
 *		The hash table of groups: open addressing, with linear probing.
 *
 * A slot is 0, or a group's number plus one under eight bits of its hash.  Those bits spare most
 * visits to a group that is not the one sought.
 */
#include "aggregate/groups.h"

#include "common/pg_prng.h"
#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#define NUMBER_BITS 24
#define NUMBER_MASK ((UINT32_C(1) << NUMBER_BITS) - 1)

StaticAssertDecl(GROUPS_MOST + BATCH_ROWS < NUMBER_MASK, "a slot must hold any group's number");

/*
 * A displaced key costs a mispredicted branch each time it is sought.  So the table is kept very
 * sparse while that is cheap, and half full at most after that.
 */
#define FEWEST_SLOTS (4 * BATCH_ROWS)
#define SPARSE_SLOTS (16 * 1024)
#define SPARSENESS 16

/* How many rows ahead of its use memory is asked for. */
#define LEAD ((size_t) 16)

#define RUN_SAMPLE ((size_t) 32)

#define group_words(groups) ((size_t) (groups)->key_words + (groups)->state_words)

static ALWAYS_INLINE uint32
hash_words(const uint64 *seeds, const uint64 *words, int width)
{
	uint64 hash = seeds[0];

#pragma GCC unroll 4
	for (int i = 0; i + 1 < width; i += 2)
		hash = key_mix(words[i] ^ hash, words[i + 1] ^ seeds[1]);
	if (width % 2 == 1)
		hash = key_mix(words[width - 1] ^ hash, KEY_MULTIPLIER);
	return (uint32) (hash ^ hash >> 32);
}

/* The low bits of a hash pick the slot, and the high ones go into it. */
#define hash_tag(hash) ((uint32) (hash) & ~NUMBER_MASK)

static uint32
slots_for(uint32 count)
{
	return pg_nextpower2_32(
		Max(Max(FEWEST_SLOTS, count * 2), Min(count * SPARSENESS, SPARSE_SLOTS)));
}

static void
rebuild_slots(Groups *groups, uint32 slot_count)
{
	if (groups->slots != NULL && slot_count != groups->slot_mask + 1)
	{
		pfree(groups->slots);
		groups->slots = NULL;
	}
	if (groups->slots == NULL)
		groups->slots = MemoryContextAlloc(groups->memory, slot_count * sizeof(uint32));
	memset(groups->slots, 0, slot_count * sizeof(uint32));
	groups->slot_mask = slot_count - 1;

	for (uint32 number = 0; number < groups->count; number++)
	{
		uint32 hash = hash_words(groups->seeds, groups->rows + number * group_words(groups),
								 groups->key_words);
		uint32 at = hash & groups->slot_mask;

		if (number % BATCH_ROWS == 0)
			CHECK_FOR_INTERRUPTS();
		while (groups->slots[at] != 0)
			at = (at + 1) & groups->slot_mask;
		groups->slots[at] = hash_tag(hash) | (number + 1);
	}
}

/* Untouched pages cost nothing, so doubling doesn't overshoot the limit in memory really used. */
static void
reserve_words(Groups *groups, size_t words)
{
	if (words <= groups->row_capacity)
		return;
	groups->row_capacity = Max(words, groups->row_capacity * 2);
	groups->rows = repalloc_huge(groups->rows, groups->row_capacity * sizeof(uint64) + PADDING);
}

void
groups_init(Groups *groups, Key *keys, int key_count, const uint64 *initial_states, int state_words)
{
	*groups = (Groups){
		.keys = keys,
		.key_count = key_count,
		.values =
			AllocSetContextCreate(CurrentMemoryContext, "hive_fdw groups", ALLOCSET_DEFAULT_MINSIZE,
								  ALLOCSET_DEFAULT_INITSIZE, (Size) 256 * 1024),
		.memory = CurrentMemoryContext,
		.initial_states = initial_states,
		.state_words = state_words,
		.rows = palloc(PADDING),
		.seeds = {pg_prng_uint64(&pg_global_prng_state), pg_prng_uint64(&pg_global_prng_state)},
		.probes = palloc(sizeof(uint64) * BATCH_ROWS * KEY_MAX_WIDTH * key_count)};
	for (int i = 0; i < key_count; i++)
		groups->key_words += keys[i].width;
	groups_reset(groups);
}

void
groups_reset(Groups *groups)
{
	/* The next filling is likely to be as big as the last. */
	uint32 slot_count = slots_for(groups->count);

	groups->count = 0;
	groups->is_closed = false;
	MemoryContextReset(groups->values);
	for (int i = 0; i < groups->key_count; i++)
		key_reset(&groups->keys[i]);
	if (groups->key_count > 0)
		rebuild_slots(groups, slot_count);
}

bool
groups_exceed(const Groups *groups, size_t limit)
{
	/* Sparse slots are a fixed cost: against a small limit they would leave room for no group. */
	uint32 slots = slots_for(groups->count + BATCH_ROWS);
	size_t bytes = groups->count * group_words(groups) * sizeof(uint64) +
				   (slots > SPARSE_SLOTS ? slots * sizeof(uint32) : 0) +
				   MemoryContextMemAllocated(groups->values, false);

	return groups->count > 1 && (bytes > limit || groups->count > GROUPS_MOST);
}

/* Gives one key more words, which start at "offset" in each group. */
static void
widen(Groups *groups, Key *key, int offset, int width)
{
	size_t before = group_words(groups);
	size_t added = width - key->width;
	size_t head = offset + key->width;

	reserve_words(groups, groups->count * (before + added));
	for (size_t number = groups->count; number-- > 0;)
	{
		uint64 *from = groups->rows + number * before;
		uint64 *to = from + number * added;

		memmove(to + head + added, from + head, (before - head) * sizeof(uint64));
		memmove(to, from, head * sizeof(uint64));
		memset(to + head, 0, added * sizeof(uint64));
	}
	key->width = width;
	groups->key_words += (int) added;
	rebuild_slots(groups, groups->slot_mask + 1);
}

static void
encode_keys(Groups *groups, const Column *const *columns, Selection rows)
{
	for (int i = 0, offset = 0; i < groups->key_count;)
	{
		Key *key = &groups->keys[i];
		int width = key_encode(key, columns[i], rows, groups->probes + offset, groups->key_words,
							   groups->values);

		if (width > key->width)
		{
			widen(groups, key, offset, width);
			i = offset = 0;
			continue;
		}
		offset += width;
		i++;
	}
}

static ALWAYS_INLINE bool
same_words(const uint64 *left, const uint64 *right, int width)
{
	uint64 difference = 0;

#pragma GCC unroll 6
	for (int i = 0; i < width; i++)
		difference |= left[i] ^ right[i];
	return difference == 0;
}

/* Finds or adds a group that is not in its first slot. */
static ALWAYS_INLINE uint64 *
search(Groups *groups, uint32 hash, const uint64 *words, int width)
{
	const size_t stride = group_words(groups);
	uint32 at = hash & groups->slot_mask;
	uint64 *group;

	for (uint32 slot; (slot = groups->slots[at]) != 0; at = (at + 1) & groups->slot_mask)
	{
		group = groups->rows + ((slot & NUMBER_MASK) - 1) * stride;
		if (hash_tag(slot) == hash_tag(hash) && same_words(group, words, width))
			return group;
	}
	group = groups->rows + groups->count * stride;
	if (!groups->is_closed)
		groups->slots[at] = hash_tag(hash) | ++groups->count;
	for (int i = 0; i < width; i++)
		group[i] = words[i];
	for (int i = 0; i < groups->state_words; i++)
		group[width + i] = groups->initial_states[i];
	return group;
}

/*
 * A row's slot is asked for, then its group, and then the group is compared, each step some rows
 * behind the one before.  Rows that aren't found that way are searched for afterwards.
 */
static ALWAYS_INLINE void
probe_big(Groups *groups, Selection rows, char **states, int width)
{
	const uint64 seeds[2] = {groups->seeds[0], groups->seeds[1]};
	const uint32 *const slots = groups->slots;
	const uint32 mask = groups->slot_mask;
	const size_t stride = group_words(groups);
	const uint64 *const probes = groups->probes;
	uint64 *const first_group = groups->rows;
	const size_t count = rows.count;
	uint32 hashes[BATCH_ROWS];
	uint64 *guesses[BATCH_ROWS];
	uint16 missed[BATCH_ROWS];
	size_t misses = 0;

	for (size_t i = 0; i < count + 2 * LEAD; i++)
	{
		if (i < count)
		{
			hashes[i] = hash_words(seeds, probes + i * width, width);
			__builtin_prefetch(&slots[hashes[i] & mask]);
		}

		/*
		 * If neither of two slots has the tag, the guess is the first group, whose key is another.
		 */
		if (i - LEAD < count)
		{
			uint32 hash = hashes[i - LEAD];
			uint32 first = slots[hash & mask] ^ hash_tag(hash);
			uint32 second = slots[(hash + 1) & mask] ^ hash_tag(hash);
			uint32 number = Min(first - 1, second - 1);
			uint64 *guess = first_group + (number & -(uint32) (number < NUMBER_MASK)) * stride;

			guesses[i - LEAD] = guess;
			__builtin_prefetch(guess);
			__builtin_prefetch(guess + stride - 1);
		}
		if (i >= 2 * LEAD)
		{
			size_t at = i - 2 * LEAD;

			states[rows.rows[at]] = (char *) (guesses[at] + width);
			missed[misses] = at;
			misses += !same_words(guesses[at], probes + at * width, width);
		}
	}
	for (size_t i = 0; i < misses; i++)
		states[rows.rows[missed[i]]] =
			(char *) (search(groups, hashes[missed[i]], probes + (size_t) missed[i] * width,
							 width) +
					  width);
}

/* Files are often in the order of a key.  Do most of the first rows repeat the one before? */
static ALWAYS_INLINE bool
comes_in_runs(const uint64 *probes, size_t count, int width)
{
	size_t repeats = 0;

	for (size_t i = 1; i < Min(count, RUN_SAMPLE); i++)
		repeats += same_words(probes + i * width, probes + (i - 1) * width, width);
	return repeats >= RUN_SAMPLE / 2;
}

/* Leaves the first row of each run, and its words.  The nth row is in run runs[n]. */
static ALWAYS_INLINE Selection
keep_heads(uint64 *probes, Selection rows, int width, uint16 *runs, uint16 *heads)
{
	size_t count = 1;

	heads[0] = rows.rows[0];
	runs[0] = 0;
	for (size_t at = 1; at < (size_t) rows.count; at++)
	{
		bool is_head = !same_words(probes + at * width, probes + (at - 1) * width, width);

		for (int i = 0; i < width; i++)
			probes[count * width + i] = probes[at * width + i];
		heads[count] = rows.rows[at];
		count += is_head;
		runs[at] = count - 1;
	}
	return (Selection){heads, (int) count};
}

static ALWAYS_INLINE void
probe_runs(Groups *groups, Selection rows, char **states, int width)
{
	const bool has_runs = comes_in_runs(groups->probes, rows.count, width);
	RowList runs;
	RowList heads;

	probe_big(groups, has_runs ? keep_heads(groups->probes, rows, width, runs, heads) : rows,
			  states, width);
	if (has_runs)
		foreach_row(row, rows)
			states[row] = states[heads[runs[row_at]]];
}

/* In a small, sparse table nearly every key is in its first slot. */
static ALWAYS_INLINE void
probe_small(Groups *groups, Selection rows, char **states, int width)
{
	const uint64 seeds[2] = {groups->seeds[0], groups->seeds[1]};
	const uint32 *const slots = groups->slots;
	const uint32 mask = groups->slot_mask;
	const size_t stride = group_words(groups);
	const uint64 *words = groups->probes;
	uint64 *const before_first = groups->rows - stride;

	foreach_row(row, rows)
	{
		uint32 hash = hash_words(seeds, words, width);
		uint32 slot = slots[hash & mask];
		uint64 *group = before_first + (slot & NUMBER_MASK) * stride;

		if (UNLIKELY(slot == 0 || !same_words(group, words, width)))
			group = search(groups, hash, words, width);
		states[row] = (char *) (group + width);
		words += width;
	}
}

#define PROBE_OF_WIDTH(name, width) \
	static void name(Groups *groups, Selection rows, char **states) \
	{ \
		if (groups->count * 4 > SPARSE_SLOTS) \
			probe_runs(groups, rows, states, width); \
		else \
			probe_small(groups, rows, states, width); \
	}

PROBE_OF_WIDTH(probe_1, 1)
PROBE_OF_WIDTH(probe_2, 2)
PROBE_OF_WIDTH(probe_3, 3)
PROBE_OF_WIDTH(probe_4, 4)
PROBE_OF_WIDTH(probe_5, 5)
PROBE_OF_WIDTH(probe_6, 6)
PROBE_OF_WIDTH(probe_any, groups->key_words)

static void (*const probe_of_width[])(Groups *, Selection, char **) = {
	probe_any, probe_1, probe_2, probe_3, probe_4, probe_5, probe_6};

void
groups_find(Groups *groups, const Column *const *keys, Selection rows, char **states)
{
	if (groups->key_count == 0)
	{
		reserve_words(groups, groups->state_words);
		if (groups->count == 0)
			memcpy(groups->rows, groups->initial_states, groups->state_words * sizeof(uint64));
		groups->count = 1;

		char *only = (char *) groups->rows;

		foreach_row(row, rows)
			states[row] = only;
		return;
	}

	encode_keys(groups, keys, rows);
	reserve_words(groups, (groups->count + rows.count) * group_words(groups));
	if (slots_for(groups->count) > groups->slot_mask + 1)
		rebuild_slots(groups, slots_for(groups->count));

	probe_of_width[groups->key_words < (int) lengthof(probe_of_width) ? groups->key_words : 0](
		groups, rows, states);
}

void
groups_close(Groups *groups)
{
	groups->is_closed = true;
	for (int i = 0; i < groups->key_count; i++)
		groups->keys[i].is_closed = true;
}

void
groups_states(const Groups *groups, uint32 first, int count, char **states)
{
	for (int row = 0; row < count; row++)
		states[row] =
			(char *) (groups->rows + (first + row) * group_words(groups) + groups->key_words);
}

void
groups_key(const Groups *groups, int key, uint32 first, Selection rows, Column *column)
{
	const uint64 *words = groups->rows + first * group_words(groups);

	for (int i = 0; i < key; i++)
		words += groups->keys[i].width;
	key_decode(&groups->keys[key], words, group_words(groups), rows, column);
}
