/*
 * filter.h
 *		The hashes of a join's keys, and a Bloom filter of them that drops most rows without a match.
 *
 * A hash's top bits choose both its partition and its word of a filter.  So processes that have
 * different partitions can fill one filter at once.
 *
 * Lone integer keys that differ only in as many low bits never share a partition.  So the rest of
 * their bits tell the keys of a partition apart, and those of close keys are close.
 */
#ifndef HIVE_JOIN_FILTER_H
#define HIVE_JOIN_FILTER_H

#include "aggregate/shuffle.h"
#include "join/spec.h"

typedef struct JoinHasher
{
	uint64 seed;
	int bits; /* that choose a partition */
} JoinHasher;

typedef struct JoinFilter
{
	uint64 *words; /* NULL if there is no filter */
	int shift;

	/* While it drops few rows it is tried only now and then. */
	int rows_tried;
	int rows_passed;
	int rows_to_skip;
} JoinFilter;

/* Hashes that are the same in every process, indexed by row. */
extern void join_hash(const JoinSpec *spec, JoinHasher hasher, const Column *const *keys,
					  Selection rows, uint64 *hashes, Arena *arena);

/* Adds rows to the partitions of their hashes. */
extern void join_deal(Shuffle *shuffle, const Column *const *columns, Selection rows,
					  const uint64 *hashes);

/* The bytes of a filter for that many rows; 0 if none within the limit would be of use. */
extern size_t join_filter_size(int64 rows, size_t limit);

/* Over memory of that size, which starts as zeros. */
extern JoinFilter join_filter(void *memory, size_t size);
extern void join_filter_add(JoinFilter *filter, Selection rows, const uint64 *hashes);

/* Should the next rows be tried? */
extern bool join_filter_is_due(JoinFilter *filter, int rows);

/* The rows that may have a match.  "space" may hold the selection itself. */
extern Selection join_filter_try(JoinFilter *filter, Selection rows, const uint64 *hashes,
								 uint16 *space);

#endif
