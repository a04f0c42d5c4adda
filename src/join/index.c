/*
 * index.c
 *		Rows in a temporary file, in the order of the hashes of their keys.
 */
#include "join/index.h"

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "common/pg_prng.h"
#include "executor/nodeHash.h"
#include "nodes/nodeFuncs.h"
#include "utils/memutils.h"

#include "join/filter.h"
#include "join/plan.h"
#include "join/table.h"
#include "order/sorter.h"

#define NUMBER_BITS 36
#define NUMBER_MASK ((INT64CONST(1) << NUMBER_BITS) - 1)

/* As the rows are held while they are sorted; they take less in the file. */
#define BLOCK_BYTES 2048

#define LEAST_POSTS 64

/* Where a search may start. */
typedef struct Post
{
	int64 word;
	TapeBlock block;
} Post;

struct RowIndex
{
	JoinSpec spec; /* only its keys */
	JoinHasher hasher;
	MemoryContext memory;
	Arena scratch;
	int64 *spilled;
	RowList live;

	/* The words are the last column. */
	Ordering ordering;
	OrderKey order;
	const Column **given;
	Column **columns;
	Column *words;
	int64 row_count;
	MemoryContext sort_memory;
	Sorter *sorter; /* NULL once the rows are in order */
	Tape *tape;		/* NULL until then, and if there are none */

	Post *posts;
	int post_count;
	int post_room;
	int64 block_count;
	int64 blocks_per_post;

	int64 wanted;	/* the least word of the key that was sought */
	TapeBlock next; /* its size is 0 after the last that may have the key */
};

static void
begin_keys(JoinSpec *spec, List *equalities)
{
	ListCell *cell;

	spec->key_specs = palloc(list_length(equalities) * sizeof(KeySpec));
	spec->keys = palloc(list_length(equalities) * sizeof(Key));
	foreach(cell, equalities)
	{
		const OpExpr *equality = lfirst(cell);
		KeySpec *key = &spec->key_specs[spec->key_count];

		*key = (KeySpec){value_type(exprType(linitial(equality->args)), -1), equality->opno,
						 equality->inputcollid};
		key_init(&spec->keys[spec->key_count++], key);
	}
}

static RowIndex *
create(List *equalities, const RowBuilder *columns, int64 *spilled)
{
	RowIndex *index = palloc0(sizeof(RowIndex));
	int count = columns->count + 1;
	ValueType *types = palloc(count * sizeof(ValueType));

	begin_keys(&index->spec, equalities);
	index->hasher = (JoinHasher){pg_prng_uint64(&pg_global_prng_state), 1};
	index->memory = CurrentMemoryContext;
	index->spilled = spilled;
	arena_init(&index->scratch);

	memcpy(types, columns->types, columns->count * sizeof(ValueType));
	types[count - 1] = value_type(INT8OID, -1);
	index->order = order_key(count - 1, types[count - 1], Int8LessOperator, InvalidOid, false);
	index->ordering = (Ordering){{count, types}, &index->order, 1};
	index->given = palloc(count * sizeof(Column *));
	index->columns = palloc(count * sizeof(Column *));
	column_clear(index->words = column_create());
	index->blocks_per_post = 1;
	index->posts = palloc((index->post_room = LEAST_POSTS) * sizeof(Post));

	index->sort_memory =
		AllocSetContextCreate(index->memory, "hive_fdw index sort", ALLOCSET_DEFAULT_SIZES);
	MemoryContextSwitchTo(index->sort_memory);
	index->sorter = sorter_create(&index->ordering, get_hash_memory_limit(), NULL, spilled);
	MemoryContextSwitchTo(index->memory);
	return index;
}

/* Gives the rows that have no null in a key their least words, and returns them. */
static Selection
make_words(RowIndex *index, const Column *const *keys, Selection rows)
{
	uint64 hashes[BATCH_ROWS];

	arena_reset(&index->scratch);
	rows = join_keyed_rows(&index->spec, keys, rows, index->live);
	join_hash(&index->spec, index->hasher, keys, rows, hashes, &index->scratch);
	foreach_row(row, rows)
		index->words->values[row].integer = (int64) hashes[row] & ~NUMBER_MASK;
	return rows;
}

static void
add(RowIndex *index, const Column *const *keys, const Column *const *columns, Selection rows)
{
	int last = index->ordering.layout.count - 1;

	rows = make_words(index, keys, rows);
	if (rows.count == 0)
		return;
	foreach_row(row, rows)
		index->words->values[row].integer |= index->row_count++ & NUMBER_MASK;
	memcpy(index->given, columns, last * sizeof(Column *));
	index->given[last] = index->words;
	sorter_add(index->sorter, index->given, rows);
}

/* When the posts would take more than work_mem, every other one goes. */
static void
add_post(RowIndex *index, Post post)
{
	if (index->post_count == index->post_room)
	{
		if (index->post_room * sizeof(Post) * 2 <= Min((size_t) work_mem * 1024, MaxAllocSize))
			index->posts = repalloc(index->posts, (index->post_room *= 2) * sizeof(Post));
		else
		{
			index->post_count /= 2;
			index->blocks_per_post *= 2;
			for (size_t i = 0; i < (size_t) index->post_count; i++)
				index->posts[i] = index->posts[2 * i];
		}
	}
	index->posts[index->post_count++] = post;
}

static void
write_blocks(RowIndex *index, Stretch stretch)
{
	const Pile *pile = stretch.pile;
	int count = index->ordering.layout.count;
	uint32 most = Max(BLOCK_BYTES / (pile_bytes(pile) / pile->count), 1);

	for (uint32 first = stretch.first; first < stretch.end; first += most)
	{
		Selection rows = selection_first((int) Min(most, stretch.end - first));

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < count; i++)
			pile_gather(pile, i, first, rows.count, index->columns[i]);

		TapeBlock block = tape_write(index->tape, (const Column *const *) index->columns, rows);

		if (index->block_count++ % index->blocks_per_post == 0)
			add_post(index, (Post){index->columns[count - 1]->values[0].integer, block});
		*index->spilled += block.size;
	}
}

static bool
finish(RowIndex *index)
{
	MemoryContext caller = MemoryContextSwitchTo(index->memory);

	if (index->row_count > 0)
		index->tape = tape_create(&index->ordering.layout, NULL, 0);
	MemoryContextSwitchTo(index->sort_memory);
	for (int i = 0; i < index->ordering.layout.count; i++)
		index->columns[i] = column_create();
	for (Stretch stretch; sorter_next(index->sorter, &stretch);)
		write_blocks(index, stretch);
	sorter_close(index->sorter);
	index->sorter = NULL;
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(index->sort_memory);
	return index->tape != NULL;
}

static void
seek(RowIndex *index, const Column *const *keys)
{
	int before = 0;

	index->next.size = 0;
	if (make_words(index, keys, selection_first(1)).count == 0)
		return;
	index->wanted = index->words->values[0].integer;
	for (int left = index->post_count, half; (half = left / 2) > 0; left -= half)
		before += index->posts[before + half].word <= index->wanted ? half : 0;
	index->next = index->posts[before].block;
}

static Selection
next(RowIndex *index, Column **columns, Arena *arena)
{
	const Value *const words = index->words->values;
	int last = index->ordering.layout.count - 1;
	int found = 0;

	memcpy(index->columns, columns, last * sizeof(Column *));
	index->columns[last] = index->words;
	while (found == 0 && index->next.size > 0)
	{
		arena_reset(arena);

		int count = tape_read(index->tape, &index->next, index->columns, arena);

		for (int row = 0; row < count; row++)
		{
			index->live[found] = row;
			found += (words[row].integer & ~NUMBER_MASK) == index->wanted;
		}
		if (words[count - 1].integer > (index->wanted | NUMBER_MASK))
			index->next.size = 0;
	}
	return (Selection){index->live, found};
}

static void
close_files(RowIndex *index)
{
	if (index->sorter != NULL)
		sorter_close(index->sorter);
	if (index->tape != NULL)
		tape_close(index->tape);
}

const RowIndexOps join_index_ops = {join_can_hash, create, add, finish, seek, next, close_files};
