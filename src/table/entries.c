/*
 * entries.c
 *		Puts the entries of a directory in order.
 *
 * The names in a big one start alike and lie all over memory.  So each gets a key of the eight bytes
 * after those that all share, which settles most comparisons.
 */
#include "table/entries.h"

#include "port/pg_bswap.h"

typedef struct Keyed
{
	uint64 key;
	StorageEntry *entry;
} Keyed;

static inline int
compare_keyed(const Keyed *left, const Keyed *right)
{
	if (left->key != right->key)
		return left->key < right->key ? -1 : 1;

	const StorageEntry *one = left->entry;
	const StorageEntry *other = right->entry;
	int order = strcmp(one->name, other->name);

	return order ? order
				 : strcmp(one->source ? one->source : "", other->source ? other->source : "");
}

#define ST_SORT sort_keyed
#define ST_ELEMENT_TYPE Keyed
#define ST_COMPARE compare_keyed
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static size_t
shared_length(StorageEntry **entries, int count)
{
	const char *first = entries[0]->name;
	size_t length = strlen(first);

	for (int i = 1; i < count; i++)
		while (strncmp(first, entries[i]->name, length) != 0)
			length--;
	return length;
}

void
entries_sort(StorageEntry **entries, int count)
{
	if (count < 2)
		return;

	Keyed *keyed = palloc(count * sizeof(Keyed));
	size_t shared = shared_length(entries, count);

	for (int i = 0; i < count; i++)
	{
		const char *rest = entries[i]->name + shared;
		uint64 bytes = 0;

		memcpy(&bytes, rest, strnlen(rest, sizeof(bytes)));
		keyed[i] = (Keyed){pg_ntoh64(bytes), entries[i]};
	}
	sort_keyed(keyed, count);
	for (int i = 0; i < count; i++)
		entries[i] = keyed[i].entry;
	pfree(keyed);
}
