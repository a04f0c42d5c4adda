/*
 * sorter.h
 *		Sorts any number of rows within a limit on memory.
 *
 * Rows are gathered in a pile.  When that is full it is sorted, and goes to a tape as a run.  Runs
 * are merged by the same sort (merge.h).  Several processes may each make runs, for one to merge.
 */
#ifndef HIVE_ORDER_SORTER_H
#define HIVE_ORDER_SORTER_H

#include "order/merge.h"

typedef struct Sorter Sorter;

/*
 * It lives in the current memory context.  "files" is NULL unless another process may merge its
 * runs.  What it writes is added to *spilled.
 */
extern Sorter *sorter_create(const Ordering *ordering, size_t memory_limit, SharedFileSet *files,
							 int64 *spilled);

/* Closes its files. */
extern void sorter_close(Sorter *sorter);

/* Makes it empty, and ready for other rows. */
extern void sorter_reset(Sorter *sorter);

/* Only that many rows will be read, so it may drop the others. */
extern void sorter_bound(Sorter *sorter, int64 rows);

/*
 * Takes from a batch's live rows those that the bound already rules out, and asks only for the keys
 * that this needs.  "attributes" are the batch's for the keys.
 */
extern void sorter_screen(Sorter *sorter, Batch *batch, const AttrNumber *attributes,
						  uint16 *space);

extern void sorter_add(Sorter *sorter, const Column *const *columns, Selection rows);

/* Writes all its rows as runs, and hands the list of those over.  That leaves it empty. */
extern List *sorter_give_runs(Sorter *sorter);

/* Adds a run that some process has given, over the same set of files. */
extern void sorter_take_run(Sorter *sorter, Run run);

/* The next rows in order, or false at the end.  The first call ends the input. */
extern bool sorter_next(Sorter *sorter, Stretch *stretch);

#endif
