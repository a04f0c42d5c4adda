/*
 * router.h
 *		Takes a table's rows to the files of their partitions and buckets.
 *
 * A process that is alone keeps the order of the rows in each.  Parallel processes each write their
 * own files for the first partitions that they meet.  The rows of further partitions, and of all
 * buckets, are shuffled, so that each of those has one file from one process.
 */
#ifndef HIVE_WRITE_ROUTER_H
#define HIVE_WRITE_ROUTER_H

#include "aggregate/shuffle.h"
#include "commit/change.h"
#include "vector/order_key.h"

typedef struct Router Router;

/* "venue" is NULL for a process that is alone.  It lasts as long as the current memory context. */
extern Router *router_create(const Table *table, const Staging *staging, const ShuffleVenue *venue,
							 int processes);

/* Has the table neither partitions nor buckets? */
extern bool router_has_one_output(const Router *router);

/*
 * For such a router, made without a venue: the rows of all the processes are to be written in this
 * order by one of them.  The keys may be among further columns, after the table's.
 */
extern void router_sort(Router *router, const OrderKey *keys, int count, const ShuffleVenue *venue);

/* "columns" are by attribute number, less one; only data columns and keys are looked at. */
extern void router_add(Router *router, const Column *const *columns, Selection rows);

/* After the last row.  A process that is alone is then done. */
extern void router_finish(Router *router);

/* Once every process has done that: writes a share of what was shuffled. */
extern void router_take_share(Router *router);

static inline bool
router_reads(const Table *table, int attribute)
{
	ColumnRole role = table->columns[attribute - 1].role;

	return role == COLUMN_DATA || role == COLUMN_KEY;
}

#endif
