/*
 * window.h
 *		Computes one call of a window function, a page at a time.
 */
#ifndef HIVE_ORDER_WINDOW_H
#define HIVE_ORDER_WINDOW_H

#include "order/calls.h"
#include "order/frames.h"

/* A value that outlasts its page. */
typedef struct Kept
{
	int64 position; /* -1 for none */
	Cell cell;
	Arena arena;
} Kept;

/* What a call is, for all runs of the node. */
typedef struct CallSpec
{
	CallKind kind;
	int number;
	int peer_keys;
	Frame frame;
	int column;		/* the input's, in the reel */
	int key_column; /* likewise, for a bound by value */
	ValueType input;
	ValueType output;
	Oid collation;
	VectorExpr *otherwise; /* for an empty frame; NULL for a null */
	Column *result;
} CallSpec;

/* What it has reached in one run. */
typedef struct Call
{
	CallSpec spec;
	Framing framing;
	Cursor *head;
	Cursor *tail;
	int64 rank;
	Kept kept;
	struct Total *total; /* for an aggregate */
} Call;

/* These fill the call's result for the rows of the page.  What it points to may be in the arena. */
extern void window_ranks(Call *call, const ReelPage *page);
extern void window_values(Call *call, const ReelPage *page, const Spans *frames, Arena *arena);
extern void window_totals(Call *call, const ReelPage *page, const Spans *frames, Arena *arena);

extern struct Total *window_total_create(const CallSpec *spec);

/* Remembers the input at a position. */
extern void window_keep(Call *call, int64 position, Cell cell);

#endif
