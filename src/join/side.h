/*
 * side.h
 *		One input of a join: its batches, their keys, and the columns that travel with those.
 */
#ifndef HIVE_JOIN_SIDE_H
#define HIVE_JOIN_SIDE_H

#include "aggregate/input.h"
#include "join/spec.h"

typedef struct JoinSide
{
	Input *input;
	bool is_whole; /* its plan is not a partial one, so only one process may run it */
	const JoinShape *shape;
	List *key_expressions;	/* over the joined row */
	Batch *below;			/* the batch in hand */
	const Column **columns; /* of that, by its shape; at first only the keys */

	/* The rest is private. */
	Batch batch; /* the batch in hand, with its columns numbered as in the joined row */
	int offset;
	VectorExpr **keys;
} JoinSide;

/*
 * Sets up a side and its shape.  The joined row has "offset" columns before the side's, and "read"
 * are those of its columns that are needed after the keys have matched.
 */
extern void join_side_init(JoinSide *side, JoinShape *shape, VectorContext *context, Input *input,
						   int offset, List *keys, const RowBuilder *read);

/* Takes the next batch and computes its keys; false at the end. */
extern bool join_side_next(JoinSide *side);

/* Narrows that batch to some rows, and computes the rest of "columns" at those. */
extern void join_side_load(JoinSide *side, Selection rows);

#endif
