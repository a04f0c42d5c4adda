/*
 * band.h
 *		Spares a join without keys most of its pairs, if its conditions bound the rows from both ends.
 *
 * They must say that an inner "low" is at most an outer "ceiling", and an inner "high" at least an
 * outer "floor", as BETWEEN and a test for overlap do.  The inner rows are chained by falling lows.
 * An outer row enters the chain at its ceiling, and leaves it where no high that is left reaches its
 * floor.  The bounds are rounded outwards, and each pair must still meet the conditions.
 */
#ifndef HIVE_JOIN_BAND_H
#define HIVE_JOIN_BAND_H

#include "join/table.h"

typedef struct Band
{
	double *reach;			   /* by row of the table: the greatest high from there on */
	double floors[BATCH_ROWS]; /* by outer row */

	/* The rest is private. */
	VectorExpr *low;
	VectorExpr *high;
	VectorExpr *ceiling;
	VectorExpr *floor;
	MemoryContext memory;
	struct BandEntry *entries; /* by rising lows, after one for row 0 */
	uint32 count;
} Band;

/* NULL if the conditions, over a joined row with that many outer columns, are not like that. */
extern Band *band_create(VectorContext *context, List *conditions, int outer_count);

/* Starts on a table of that many rows, which must all be added as batches of joined rows. */
extern void band_begin(Band *band, uint32 rows);
extern void band_add(Band *band, Batch *batch, const uint32 *places);
extern void band_chain(Band *band, JoinTable *table);

/* As join_table_find.  It sets the floors too. */
extern Selection band_find(Band *band, Batch *outer, Selection rows, uint32 *matches,
						   uint16 *space);

#endif
