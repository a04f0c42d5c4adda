/*
 * sieve.h
 *		Drops rows that can't be among the first N of their group, as they come.
 *
 * For each group it remembers the N least words of the first sort key (vector/order_key.h).  It keeps ties, so a
 * sort must do the rest.  Groups for which there is no memory left keep all their rows.
 */
#ifndef HIVE_AGGREGATE_SIEVE_H
#define HIVE_AGGREGATE_SIEVE_H

#include "aggregate/keys.h"
#include "vector/order_key.h"

#define SIEVE_MOST_ROWS 100000

typedef struct Sieve Sieve;

/*
 * It lives in the current memory context; NULL if it would be of no use.  With no group keys all
 * rows are one group.  With no sort key the first rows to come are kept.  If "is_dense", N counts
 * values and not rows.
 */
extern Sieve *sieve_create(const KeySpec *groups, int group_count, const OrderKey *key, int64 rows,
						   bool is_dense, size_t memory_limit);

/* Narrows the live rows.  "attributes" are those of the group keys, and then the sort key's. */
extern void sieve_select(Sieve *sieve, Batch *batch, const AttrNumber *attributes);

#endif
