/*
 * row_sort.h
 *		Sorts finished rows by a table's option "sorted_by" and a tag, or by a query's ORDER BY.
 */
#ifndef HIVE_WRITE_ROW_SORT_H
#define HIVE_WRITE_ROW_SORT_H

#include "aggregate/shuffle.h"
#include "vector/order_key.h"
#include "table/bucket.h"

typedef struct RowSort RowSort;

typedef enum TagRole
{
	TAG_COMES_FIRST,
	TAG_BREAKS_TIES,
	TAG_NONE, /* it is not kept, and comes back as 0 */
} TagRole;

typedef struct SortedRow
{
	int64 tag;
	const char *bytes;
	size_t length;
} SortedRow;

extern RowSort *row_sort_create(const Table *table, const Buckets *buckets, TagRole role,
								int kilobytes);

/* For the parallel processes of a write, of which one gets all the rows.  It has no tags. */
extern RowSort *row_sort_create_shared(const OrderKey *keys, int count, const ShuffleVenue *venue);

/* For such a sort: after each process's last row, and once they have met. */
extern void row_sort_give(RowSort *sort);
extern void row_sort_take(RowSort *sort);

/* For each row of a batch.  Its bytes are padded, and last until the batch is added. */
extern void row_sort_put(RowSort *sort, int row, int64 tag, const char *bytes, size_t length);

/* "columns" are by attribute number, less one. */
extern void row_sort_add(RowSort *sort, const Column *const *columns, Selection rows);

/* Each row lasts until the next call.  After false, the sort is empty and may be used again. */
extern bool row_sort_next(RowSort *sort, SortedRow *row);

#endif
