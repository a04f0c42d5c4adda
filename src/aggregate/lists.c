/*
 * lists.c
 *		The states that keep every value: a bag of ordered words, and a list of records.
 *
 * Both are chains of bytes, and their parts are those bytes, held as a text is.
 */
#include "aggregate/states.h"

#include "catalog/pg_type.h"
#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#include "aggregate/ranks.h"

#define FIRST_CHUNK ((size_t) 16)

/* Up to this size a chunk is twice the chain before it, and lies in the arena.  Later ones are half. */
#define SMALL_CHUNK ((size_t) 1024)

/* So many lists tell what size is usual. */
#define USUAL_SAMPLE 256

typedef struct __attribute__((packed)) Chunk
{
	const struct Chunk *before; /* which is full */
	uint64 total;				/* the bytes of the chain, when this is full too */
	char bytes[FLEXIBLE_ARRAY_MEMBER];
} Chunk;

typedef struct Chain
{
	Chunk *last;
	uint32 used;
	uint32 capacity;
} Chain;

typedef struct Bag
{
	Chain words;
	Chain receipts; /* for those in the stash */
} Bag;

static void
add_chunk(State *state, Chain *chain, size_t wanted)
{
	uint64 total = chain->last ? chain->last->total : 0;
	size_t grown = total == 0				 ? Max(state->usual_size, FIRST_CHUNK)
				   : total < SMALL_CHUNK / 2 ? 2 * total
											 : TYPEALIGN(8, total / 2);
	size_t size = Min(Max(grown, wanted), STASH_BLOCK);

	/* The allocator rounds these up anyway. */
	if (size > SMALL_CHUNK && size + sizeof(Chunk) <= ALLOCSET_SEPARATE_THRESHOLD)
		size = pg_nextpower2_32(size + sizeof(Chunk)) - sizeof(Chunk);

	Chunk *chunk = size > SMALL_CHUNK
					   ? MemoryContextAlloc(state->memory, sizeof(Chunk) + size)
					   : (Chunk *) arena_allocate(state->arena, sizeof(Chunk) + size);

	chunk->before = chain->last;
	chunk->total = total + size;
	*chain = (Chain){chunk, 0, size};
}

static bool
memory_is_short(const State *state)
{
	return MemoryContextMemAllocated(state->memory, false) > state->memory_limit / 2;
}

/* With a chain for receipts, a chunk of the greatest size may be stashed and filled again. */
static void
append(State *state, Chain *chain, const char *bytes, size_t size, Chain *receipts)
{
	while (size > 0)
	{
		if (chain->used == STASH_BLOCK && receipts != NULL && memory_is_short(state))
		{
			Receipt receipt = stash_put(state->stash, chain->last->bytes, STASH_BLOCK);

			append(state, receipts, (const char *) &receipt, sizeof(receipt), NULL);
			chain->used = 0;
		}
		else if (chain->used == chain->capacity)
			add_chunk(state, chain, size);

		size_t taken = Min(size, chain->capacity - chain->used);

		memcpy(chain->last->bytes + chain->used, bytes, taken);
		chain->used += taken;
		bytes += taken;
		size -= taken;
	}
}

static void
export_chain(const Chain *chain, Column *part, size_t row, Arena *arena)
{
	uint64 size = chain->last ? chain->last->total - (chain->capacity - chain->used) : 0;

	if (!AllocSizeIsValid(size + 2 * PADDING))
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the values that an aggregate keeps for one group take more than 1 GB"),
				errhint("Group by more keys, or filter the rows."));

	char *bytes = arena_allocate_aligned(arena, size);

	part->values[row].text = bytes;
	part->sizes[row] = (int32) size;
	for (const Chunk *chunk = chain->last; chunk != NULL; chunk = chunk->before)
	{
		uint64 start = chunk->before ? chunk->before->total : 0;

		memcpy(bytes + start, chunk->bytes, size - start);
		size = start;
	}
}

/*
 * The first part is null for a list that is empty.  The lists to come are likely to be of the size of
 * these, of which a few big ones must not count for much.
 */
static void
export_chains(State *state, char *const *groups, Selection rows, Column **parts, Arena *arena)
{
	int logarithms = 0;

	foreach_row(row, rows)
		__builtin_prefetch(state_of(Chain, state->offset, groups, row)->last);
	foreach_row(row, rows)
		if (state_of(Chain, state->offset, groups, row)->last != NULL)
			__builtin_prefetch(state_of(Chain, state->offset, groups, row)->last->before);
	foreach_row(row, rows)
	{
		const Chain *chains = state_of(Chain, state->offset, groups, row);

		parts[0]->has_nulls |= parts[0]->nulls[row] = chains->last == NULL;
		for (int part = 0; part < state->kind->part_count; part++)
			export_chain(&chains[part], parts[part], row, arena);
		logarithms += pg_leftmost_one_pos32(parts[0]->sizes[row] | 1);
	}
	if (rows.count >= USUAL_SAMPLE)
		state->usual_size = Min((size_t) 2 << logarithms / rows.count, SMALL_CHUNK);
}

static ALWAYS_INLINE void
add_words(State *state, char *const *groups, const Column *input, Selection rows, ValueKind kind)
{
	const size_t offset = state->offset;

	if (!state->is_ungrouped)
		foreach_row(row, rows)
		{
			const Chain *chain = state_of(Chain, offset, groups, row);

			__builtin_prefetch(
				(const void *) ((uintptr_t) chain->last + sizeof(Chunk) + chain->used));
		}
	foreach_row(row, rows)
	{
		Bag *bag = state_of(Bag, offset, groups, row);
		uint64 word = ranks_word(kind, input->values[row], input->sizes[row]);
		uint32 used = bag->words.used;

		if (LIKELY(used < bag->words.capacity))
		{
			memcpy(bag->words.last->bytes + used, &word, sizeof(word));
			bag->words.used = used + sizeof(word);
		}
		else
			append(state, &bag->words, (const char *) &(uint64){word}, sizeof(word),
				   &bag->receipts);
	}
}

static void
add_to_bags(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	if (state->type.kind == VALUE_FLOAT)
		add_words(state, groups, columns[0], rows, VALUE_FLOAT);
	else
		add_words(state, groups, columns[0], rows, state->type.kind);
}

static void
merge_bags(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	foreach_row(row, rows)
	{
		Bag *bag = state_of(Bag, state->offset, groups, row);

		append(state, &bag->words, columns[0]->values[row].text, columns[0]->sizes[row],
			   &bag->receipts);
		append(state, &bag->receipts, columns[1]->values[row].text, columns[1]->sizes[row], NULL);
	}
}

const StateKind state_bag = {.words = sizeof(Bag) / sizeof(Value),
							 .update = add_to_bags,
							 .merge = merge_bags,
							 .export = export_chains,
							 .part_count = 2,
							 .part_type = TEXTOID,
							 .grows = true};

static void
add_records(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	Layout layouts[PACKING_LAYOUTS] = {state_record_layout(state)};
	uint32 lengths[BATCH_ROWS];
	char *places[BATCH_ROWS];
	size_t total = 0;

	if (rows.count == 0)
		return;
	state->packer.layouts = layouts;
	packing_measure(&state->packer, 0, columns + 1, rows, lengths);
	for (int i = 0; i < rows.count; i++)
		total += lengths[i];

	char *records = MemoryContextAllocHuge(state->scratch, total + TEXT_PADDING);

	for (int i = 0; i < rows.count; records += lengths[i++])
		places[i] = records;
	packing_pack(&state->packer, columns + 1, rows, places, lengths);
	foreach_row(row, rows)
		append(state, state_of(Chain, state->offset, groups, row), places[row_at], lengths[row_at],
			   NULL);
	state->packer.layouts = NULL;
	MemoryContextReset(state->scratch);
}

static void
merge_records(State *state, char *const *groups, const Column *const *columns, Selection rows)
{
	foreach_row(row, rows)
		append(state, state_of(Chain, state->offset, groups, row), columns[0]->values[row].text,
			   columns[0]->sizes[row], NULL);
}

const StateKind state_records = {.words = sizeof(Chain) / sizeof(Value),
								 .update = add_records,
								 .merge = merge_records,
								 .export = export_chains,
								 .part_count = 1,
								 .part_type = TEXTOID,
								 .grows = true};
