/*
 * node.h
 *		The executor's scan node.  It gives rows to any parent, or batches to one of ours.
 *
 * In its plan, "qual" is the filter on rows, custom_exprs are the conditions that prune, and
 * custom_private has the ScanItems.
 */
#ifndef HIVE_SCAN_NODE_H
#define HIVE_SCAN_NODE_H

#include "vector/expr.h"

#include "nodes/extensible.h"

typedef enum ScanFlag
{
	SCAN_MAY_STOP_EARLY = 1, /* there is a LIMIT or the like above it */
	SCAN_HAS_KEY_CONDITION = 2,
} ScanFlag;

typedef enum ScanItem
{
	SCAN_ITEM_FLAGS,
	SCAN_ITEM_SAMPLE,	   /* the call that asks for one (markers.h), or NULL */
	SCAN_ITEM_ROLE,		   /* whose user mappings are used; 0 for the current one */
	SCAN_ITEM_LIMIT_BYTES, /* about how much text a LIMIT needs; 0 if there is none */
} ScanItem;

extern const CustomScanMethods scan_methods;

/*
 * Makes a serial scan that has not begun parallel-aware, if its plan allows that and its files are
 * local.  Sorted by scan_unit, the batches of all its processes are in the order of the serial scan.
 */
extern bool scan_share_in_order(PlanState *node);

/* Those that the leader leaves, but at least one. */
extern int scan_spare_cpus(void);

/* Of the last batch. */
extern int64 scan_unit(PlanState *node);

/*
 * For a parent that will take every row, in batches.  Returns the context in which to compile the
 * node's target list, since the batches have the table's columns.
 */
extern VectorContext *scan_give_batches(PlanState *node);

/* The next batch that has a live row, or NULL. */
extern Batch *scan_next_batch(PlanState *node);

/* Makes some of that batch's rows the live ones, so that it can be taken in parts. */
extern void scan_focus(PlanState *node, Selection rows);

#endif
