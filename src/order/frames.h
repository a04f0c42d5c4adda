/*
 * frames.h
 *		For each row of a page, where its partition, its peers and its frame start and end.
 *
 * An end is the position after the last row.  From one row to the next, neither bound goes back.
 */
#ifndef HIVE_ORDER_FRAMES_H
#define HIVE_ORDER_FRAMES_H

#include "order/reel.h"

#define REACH_ALL (PG_INT64_MAX / 2)

typedef struct Spans
{
	int64 starts[BATCH_ROWS];
	int64 ends[BATCH_ROWS];
} Spans;

/* The spans of rows that are equal in the first keys. */
typedef struct Equals
{
	int keys;
	int64 reach; /* an end that is further than this past the page may be given as nearer */
	Spans spans;

	/* The rest is private. */
	Cursor *cursor;
	int64 start;
	int64 searched;
	bool is_found;
} Equals;

typedef enum BoundKind
{
	BOUND_PARTITION,
	BOUND_PEERS,
	BOUND_ROW,
} BoundKind;

typedef struct Bound
{
	BoundKind kind;
	int offset; /* of that row from the current one */
} Bound;

typedef struct Frame
{
	Bound start;
	Bound end;
} Frame;

extern Equals *equals_create(Reel *reel, int keys);

/* For each page in turn.  It looks ahead in the reel. */
extern void equals_find(Equals *equals, const ReelPage *page);

/* Lengthens their reach to what the frame needs. */
extern void frame_reach(Frame frame, Equals *partitions, Equals *peers);

extern void frame_find(Frame frame, const ReelPage *page, const Spans *partitions,
					   const Spans *peers, Spans *frames);

#endif
