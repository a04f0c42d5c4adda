/*
 * filter.c
 *		The hashes of a join's keys, and a Bloom filter that has four bits of one word for each.
 */
#include "join/filter.h"

#include "port/pg_bitutils.h"

#define GOOD_BITS_PER_ROW 12
#define LEAST_BITS_PER_ROW 3

/* At least a word for each partition; and at most what a small /dev/shm can spare. */
#define LEAST_BYTES ((size_t) 4096)
#define MOST_BYTES ((size_t) 4 * 1024 * 1024)

/* A filter that passes over two thirds of a trial's rows is left out for a pause. */
#define TRIAL_ROWS (4 * BATCH_ROWS)
#define PAUSE_ROWS (32 * TRIAL_ROWS)

void
join_hash(const JoinSpec *spec, JoinHasher hasher, const Column *const *keys, Selection rows,
		  uint64 *hashes, Arena *arena)
{
	/* A null matches nothing, so any partition will do for it. */
	if (join_has_integer_key(spec))
	{
		const Value *const values = keys[0]->values;

		foreach_row(row, rows)
		{
			uint64 key = values[row].integer;

			hashes[row] =
				key_mix(key >> hasher.bits ^ hasher.seed, KEY_MULTIPLIER) * KEY_MULTIPLIER +
				(key << (64 - hasher.bits));
		}
		return;
	}
	foreach_row(row, rows)
		hashes[row] = hasher.seed;
	for (int i = 0; i < spec->key_count; i++)
		key_hash(&spec->keys[i], key_canonical(&spec->keys[i], keys[i], rows, arena), rows, hashes);
	foreach_row(row, rows)
		hashes[row] *= KEY_MULTIPLIER;
}

void
join_deal(Shuffle *shuffle, const Column *const *columns, Selection rows, const uint64 *hashes)
{
	const int shift = 64 - shuffle_bits(shuffle);
	uint8 partitions[BATCH_ROWS] = {0};

	foreach_row(row, rows)
		partitions[row_at] = hashes[row] >> shift;
	shuffle_deal(shuffle, 0, columns, rows, partitions);
}

size_t
join_filter_size(int64 rows, size_t limit)
{
	size_t size = Min(pg_nextpower2_64(Max(rows * GOOD_BITS_PER_ROW / 8, (int64) LEAST_BYTES)),
					  pg_prevpower2_64(Min(limit / 2, MOST_BYTES)));

	return (int64) size * 8 >= rows * LEAST_BITS_PER_ROW ? size : 0;
}

JoinFilter
join_filter(void *memory, size_t size)
{
	return (JoinFilter){.words = memory,
						.shift = 64 - pg_leftmost_one_pos64(size / sizeof(uint64))};
}

static ALWAYS_INLINE uint64
bits_of(uint64 hash)
{
	return UINT64CONST(1) << (hash >> 16 & 63) | UINT64CONST(1) << (hash >> 22 & 63) |
		   UINT64CONST(1) << (hash >> 28 & 63) | UINT64CONST(1) << (hash >> 34 & 63);
}

void
join_filter_add(JoinFilter *filter, Selection rows, const uint64 *hashes)
{
	uint64 *const words = filter->words;
	const int shift = filter->shift;

	foreach_row(row, rows)
		words[hashes[row] >> shift] |= bits_of(hashes[row]);
}

bool
join_filter_is_due(JoinFilter *filter, int rows)
{
	if (filter->rows_to_skip <= 0)
		return filter->words != NULL;
	filter->rows_to_skip -= rows;
	return false;
}

Selection
join_filter_try(JoinFilter *filter, Selection rows, const uint64 *hashes, uint16 *space)
{
	const uint64 *const words = filter->words;
	const int shift = filter->shift;
	int count = 0;

	foreach_row(row, rows)
		__builtin_prefetch(&words[hashes[row] >> shift]);
	foreach_row(row, rows)
	{
		space[count] = row;
		count += (bits_of(hashes[row]) & ~words[hashes[row] >> shift]) == 0;
	}
	filter->rows_tried += rows.count;
	filter->rows_passed += count;
	if (filter->rows_tried >= TRIAL_ROWS)
	{
		filter->rows_to_skip = filter->rows_passed * 3 > filter->rows_tried * 2 ? PAUSE_ROWS : 0;
		filter->rows_tried = filter->rows_passed = 0;
	}
	return (Selection){space, count};
}
