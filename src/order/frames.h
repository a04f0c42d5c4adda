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
	BOUND_VALUE, /* of the one key that orders a partition, which is an integer, a date or a time */
} BoundKind;

typedef struct Bound
{
	BoundKind kind;
	int offset; /* from the current row: in rows, or in units, days or seconds */
} Bound;

typedef struct Frame
{
	Bound start;
	Bound end;
} Frame;

/* Where the search for a bound by value has got to. */
typedef struct Search
{
	const OrderKey *key;
	int column; /* the key's, in the reel */
	Cursor *cursor;
	int64 position;
} Search;

/* What the frames of one call are found from. */
typedef struct Framing
{
	Frame frame;
	Equals *partitions;
	Equals *peers;
	Search start;
	Search end;
} Framing;

extern Equals *equals_create(Reel *reel, int keys);

/* For each page in turn.  It looks ahead in the reel. */
extern void equals_find(Equals *equals, const ReelPage *page);

#define frame_has(frame, bound_kind) \
	((frame).start.kind == (bound_kind) || (frame).end.kind == (bound_kind))

/* Lengthens the reach of its Equals to what the frame needs. */
extern void framing_reach(const Framing *framing);

/* For each page in turn, after its Equals. */
extern void framing_find(Framing *framing, const ReelPage *page, Spans *frames);

#endif
