/*
 * matcher.h
 *		Matches batches of outer rows with a table, and gives batches of joined rows.
 *
 * If no outer row can have two matches that count, the rows keep their numbers: no outer column is
 * copied, and each is decoded only at the rows that are still live.  Otherwise pairs are gathered
 * into new batches, a match for each row in turn.
 */
#ifndef HIVE_JOIN_MATCHER_H
#define HIVE_JOIN_MATCHER_H

#include "join/table.h"

typedef struct Matcher Matcher;

extern Matcher *matcher_create(const JoinSpec *spec);

/*
 * Starts on a table.  If the rules need them, "marks" has a zero for each of its rows and row 0;
 * processes whose tables are alike may share them.  Such a table's chains are spoiled.
 */
extern void matcher_use(Matcher *matcher, JoinTable *table, uint8 *marks);

/* An outer batch, which has the outer plan's columns. */
typedef struct OuterRows
{
	Batch *batch;
	const Column *const *keys;
	Selection candidates; /* the live rows that may have a match */

	/* For rows that meet several tables, by row: has it had a match?  It is kept up to date. */
	bool *has_match;
	bool meets_more; /* so it is too early to give the rows without a match */
} OuterRows;

extern void matcher_take(Matcher *matcher, const OuterRows *outer);

/* After the last outer batch: takes the inner rows that have had no match, if they are kept. */
extern void matcher_take_lone_inner(Matcher *matcher);

/* The next batch of what was taken that has a live row, or NULL. */
extern Batch *matcher_next(Matcher *matcher);

#endif
