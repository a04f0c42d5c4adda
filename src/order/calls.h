/*
 * calls.h
 *		The window functions that run on batches, as the planner describes them to the node.
 */
#ifndef HIVE_ORDER_CALLS_H
#define HIVE_ORDER_CALLS_H

#include "compat.h"

typedef enum CallKind
{
	/* These have no frame. */
	CALL_ROW_NUMBER,
	CALL_RANK,
	CALL_DENSE_RANK,
	CALL_PERCENT_RANK,
	CALL_CUME_DIST,
	CALL_NTILE,

	CALL_COUNT_ROWS,

	/* These have an input.  To lag or lead is to take the first value of a frame of one row. */
	CALL_NTH_VALUE,
	CALL_LAST_VALUE,
	CALL_COUNT,
	CALL_SUM,
	CALL_AVG,
	CALL_MIN,
	CALL_MAX,
	CALL_VAR_POP,
	CALL_VAR_SAMP,
	CALL_STDDEV_POP,
	CALL_STDDEV_SAMP,
} CallKind;

#define call_has_frame(kind) ((kind) >= CALL_COUNT_ROWS)
#define call_has_input(kind) ((kind) > CALL_COUNT_ROWS)

typedef enum CallItem
{
	CALL_KIND,
	CALL_NUMBER,	/* the argument of ntile or nth_value */
	CALL_PEER_KEYS, /* in how many of the sort keys peers are equal */
	CALL_START_KIND,
	CALL_START_OFFSET,
	CALL_END_KIND,
	CALL_END_OFFSET,
} CallItem;

/*
 * Integers by CallItem, or NIL if the call is left to PostgreSQL.  "skips_rows" says that
 * PostgreSQL would not evaluate it for every row.
 */
extern List *call_describe(const WindowFunc *call, const WindowClause *window, int peer_keys,
						   bool skips_rows);

/* Of a call that has a description: its input, and its value for an empty frame. */
extern List *call_expressions(const WindowFunc *call);

/* A copy of an expression with plain calls for its window functions, to be looked at but not run. */
extern Node *calls_as_functions(Node *node, void *unused);

#endif
