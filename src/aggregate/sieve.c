/*
 * sieve.c
 *		Drops rows that can't be among the first N of their group.
 */
#include "aggregate/sieve.h"

#include "aggregate/groups.h"

#define MOST_ROWS_OF_GROUP 256

/* It gives up if so many rows, beyond those that fill new heaps, have nearly all passed. */
#define TRIAL_ROWS 30000

struct Sieve
{
	const OrderKey *key;
	int size;
	bool is_dense;
	uint64 *heap; /* of the one group, or of a new one; its greatest word is first */
	RowList live;

	int group_count;
	Groups groups;
	const Column **columns;
	size_t memory_limit;
	bool is_full;
	char *homeless; /* from then on, the state that unknown groups get */
	int64 tried;
	int64 dropped;
	bool has_given_up;
};

Sieve *
sieve_create(const KeySpec *groups, int group_count, const OrderKey *key, int64 rows, bool is_dense,
			 size_t memory_limit)
{
	if (rows < 1 || rows > (group_count > 0 || is_dense ? MOST_ROWS_OF_GROUP : SIEVE_MOST_ROWS) ||
		(key != NULL && (key->form == ORDER_COLLATED || key->form == ORDER_OTHER)))
		return NULL;

	Sieve *sieve = palloc0(sizeof(Sieve));

	sieve->key = key;
	sieve->size = (int) rows;
	sieve->is_dense = is_dense;
	sieve->heap = memset(palloc(rows * sizeof(uint64)), 0xFF, rows * sizeof(uint64));
	sieve->group_count = group_count;
	sieve->memory_limit = memory_limit;
	if (group_count == 0)
		return sieve;

	Key *keys = palloc(group_count * sizeof(Key));

	for (int i = 0; i < group_count; i++)
		key_init(&keys[i], &groups[i]);
	groups_init(&sieve->groups, keys, group_count, sieve->heap, sieve->size);
	sieve->columns = palloc(group_count * sizeof(Column *));
	return sieve;
}

static void
find_heaps(Sieve *sieve, Batch *batch, const AttrNumber *attributes, char **heaps)
{
	Groups *groups = &sieve->groups;

	if (!sieve->is_full && groups_exceed(groups, sieve->memory_limit))
	{
		groups_close(groups);
		sieve->is_full = true;
	}
	for (int i = 0; i < sieve->group_count; i++)
		sieve->columns[i] = key_canonical(&groups->keys[i], batch->column(batch, attributes[i]),
										  batch->live, &batch->arena);
	groups_find(groups, sieve->columns, batch->live, heaps);
	if (sieve->is_full)
		groups_states(groups, groups->count, 1, &sieve->homeless);
}

static void
replace_greatest(const Sieve *sieve, uint64 *heap, uint64 word)
{
	int at = 0;

	for (int i = 0; i < sieve->size && sieve->is_dense; i++)
		if (heap[i] == word)
			return;
	for (int child; (child = 2 * at + 1) < sieve->size; at = child)
	{
		child += child + 1 < sieve->size && heap[child + 1] > heap[child];
		if (heap[child] <= word)
			break;
		heap[at] = heap[child];
	}
	heap[at] = word;
}

/* Keeps the rows whose words are not greater than the greatest in their heaps, and those words. */
static Selection
keep_candidates(Sieve *sieve, Selection rows, uint64 *words, char *const *heaps)
{
	int count = 0;

	foreach_row(row, rows)
	{
		uint64 word = words[row_at];

		words[count] = word;
		sieve->live[count] = row;
		count += word <= (heaps ? *(const uint64 *) heaps[row] : *sieve->heap);
	}
	return (Selection){sieve->live, count};
}

static Selection
keep_least(Sieve *sieve, const Column *column, Selection rows, char *const *heaps)
{
	uint64 words[BATCH_ROWS];

	order_rough_words(sieve->key, column, rows, words);
	rows = keep_candidates(sieve, rows, words, heaps);

	/* Files are often in the order of a key: starting at the better end, few words get in. */
	bool goes_back = rows.count > 0 && words[rows.count - 1] < words[0];

	for (int i = 0; i < rows.count; i++)
	{
		int at = goes_back ? rows.count - 1 - i : i;
		uint64 *heap = heaps ? (uint64 *) heaps[rows.rows[at]] : sieve->heap;

		if (words[at] < *heap && (char *) heap != sieve->homeless)
			replace_greatest(sieve, heap, words[at]);
	}
	return keep_candidates(sieve, rows, words, heaps);
}

/* A heap's first word counts down from its initial value. */
static Selection
keep_first(Sieve *sieve, Selection rows, char *const *heaps)
{
	int count = 0;

	foreach_row(row, rows)
	{
		uint64 *heap = heaps ? (uint64 *) heaps[row] : sieve->heap;

		sieve->live[count] = row;
		count += ~*heap < (uint64) sieve->size;
		*heap -= (char *) heap != sieve->homeless;
	}
	return (Selection){sieve->live, count};
}

void
sieve_select(Sieve *sieve, Batch *batch, const AttrNumber *attributes)
{
	char *found[BATCH_ROWS];
	char **heaps = sieve->group_count > 0 ? found : NULL;
	Selection rows = batch->live;
	uint32 groups_before = sieve->groups.count;

	if (sieve->has_given_up)
		return;
	if (heaps != NULL)
		find_heaps(sieve, batch, attributes, heaps);
	batch->live =
		sieve->key
			? keep_least(sieve, batch->column(batch, attributes[sieve->group_count]), rows, heaps)
			: keep_first(sieve, rows, heaps);

	int64 filling = (int64) (sieve->groups.count - groups_before) * sieve->size;

	sieve->tried += rows.count - filling;
	sieve->dropped += rows.count - batch->live.count;
	if (sieve->tried >= TRIAL_ROWS)
	{
		sieve->has_given_up = heaps != NULL && sieve->dropped < sieve->tried / 8;
		sieve->tried = sieve->dropped = 0;
	}
}
