/*
 * plan_items.h
 *		What the plans of the sort node and the window node hold.
 *
 * The scan tuple has the columns of the outer plan, and then a window node's calls.  The stage's
 * keys are the group keys, if these can be hashed.
 */
#ifndef HIVE_ORDER_PLAN_ITEMS_H
#define HIVE_ORDER_PLAN_ITEMS_H

#include "aggregate/stage.h"

/* The rest of custom_private.  The first four have an item for each sort key. */
typedef enum OrderPrivate
{
	ORDER_COLUMNS = STAGE_OPTIONS + 1,
	ORDER_OPERATORS,
	ORDER_COLLATIONS,
	ORDER_NULLS_FIRST,
	ORDER_CALLS, /* for each, integers by CallItem (calls.h) */
} OrderPrivate;

/* The stage's options. */
typedef enum OrderOption
{
	ORDER_GROUP_KEYS, /* how many of the first sort keys make a group: a window's partition */
	ORDER_SHARING,
	ORDER_CUT,
	ORDER_IS_DISTINCT, /* only the first row of each group is given */
} OrderOption;

/* How the processes of a parallel node share the rows that they give. */
typedef enum Sharing
{
	SHARE_NOTHING,	/* each gives those that it has read */
	SHARE_GROUPS,	/* each gives some groups, whole and in no order */
	SHARE_TO_ANY,	/* one gives all */
	SHARE_TO_LEADER /* the same, for a node right under a Gather, which then passes on no row */
} Sharing;

/* What is counted, if only the first of each group are wanted.  The node may give others too. */
typedef enum Cut
{
	CUT_NOTHING,
	CUT_ROWS,
	CUT_ROWS_WITH_TIES,
	CUT_VALUES,
} Cut;

/* custom_exprs.  After these, each call has its input and its default. */
typedef enum OrderExpr
{
	ORDER_CUT_COUNT, /* with the next, how many are wanted; all if it is null */
	ORDER_CUT_MORE,
	ORDER_CALL_EXPRS,
} OrderExpr;

#define order_option(stage, option) list_nth_int(stage_private(stage, STAGE_OPTIONS), option)
#define order_expr(stage, item) \
	((Expr *) list_nth(((CustomScan *) (stage)->base.ss.ps.plan)->custom_exprs, item))

extern const CustomScanMethods order_sort_methods;
extern const CustomScanMethods order_window_methods;

#endif
