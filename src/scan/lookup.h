/*
 * lookup.h
 *		Spares a scan that is run again for each outer row from reading its files each time.
 *
 * Such a scan is in a subquery, and has conditions like "k = $1".  When its runs have cost about as
 * much as an index would, it reads the files once more and makes one.  Later runs get from that the
 * rows that may have the key, in the order of the files, and filter them as before.
 *
 * It gives up at a bad value, since no run might have asked for that row.
 */
#ifndef HIVE_SCAN_LOOKUP_H
#define HIVE_SCAN_LOOKUP_H

#include "vector/expr.h"

typedef struct RowIndex RowIndex;

/* Rows by their keys.  A later folder has the means to keep them. */
typedef struct RowIndexOps
{
	bool (*takes_equality)(const OpExpr *equality);

	/* It lives in the current memory context, and adds the bytes of its files to *spilled. */
	RowIndex *(*create)(List *equalities, const RowBuilder *columns, int64 *spilled);
	void (*add)(RowIndex *index, const Column *const *keys, const Column *const *columns,
				Selection rows);

	/* Ends the adding.  False if there are no rows. */
	bool (*finish)(RowIndex *index);

	/* To the key at row 0. */
	void (*seek)(RowIndex *index, const Column *const *keys);

	/* The next rows that may have that key; none at their end. */
	Selection (*next)(RowIndex *index, Column **columns, Arena *arena);

	/* Closes its files. */
	void (*close)(RowIndex *index);
} RowIndexOps;

extern const RowIndexOps *lookup_index_ops;

#endif
