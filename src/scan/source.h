/*
 * source.h
 *		The rows of a feed as batches of the table's columns: data, partition keys and virtual ones.
 *
 * A source lives in a memory context of its own, which holds its buffers and its open file.
 */
#ifndef HIVE_SCAN_SOURCE_H
#define HIVE_SCAN_SOURCE_H

#include "scan/feed.h"

typedef struct Source Source;

/* "feed" has the user's part filled in, but for the reader. */
extern Source *source_create(const Table *table, bool reads_fields, Feed feed);
extern void source_destroy(Source *source);

/* The next batch, with every row live; NULL at the end. */
extern Batch *source_next(Source *source);

/*
 * Between these two calls no bad value is an error, so the rows may include some that will never be
 * asked for.  If the second returns false, a column was given as null and must be decoded again.
 */
extern void source_begin_tentative(Source *source, Caution caution);
extern bool source_end_tentative(Source *source);

/* The unit of work that the batch is from, unless another process lent its rows. */
extern int64 source_unit(const Source *source);

/* Forgets the columns that were decoded for this batch. */
extern void source_forget_columns(Source *source);

/* Makes these the live rows: some that the whole batch had, although they were not live last. */
extern void source_focus(Source *source, Selection rows);

#endif
