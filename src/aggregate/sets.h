/*
 * sets.h
 *		GROUPING SETS, ROLLUP and CUBE: from the query to the plan, and from the plan to the node.
 *
 * The node has one key more than the query, which is the number of a group's set.  The keys that
 * are not in that set are null.
 */
#ifndef HIVE_AGGREGATE_SETS_H
#define HIVE_AGGREGATE_SETS_H

#include "value/column.h"

#include "nodes/plannodes.h"

/* Can the plan tell each of the query's keys from the others, and from a constant? */
extern bool sets_are_plannable(const PlannerInfo *root);

/* For the plan: a list of the keys' references, and one for each set.  NIL if there are no sets. */
extern List *sets_describe(const PlannerInfo *root);

/* Spells the keys in a plan's scan tuple and inputs as its target list does. */
extern void sets_respell_keys(const PlannerInfo *root, List *columns, CustomScan *plan);

/* From the description: for each set, a Bitmapset of the keys that it leaves out. */
extern List *sets_left_out(List *description);

/* The value of GROUPING() for each set.  Without sets it is 0, and this returns NULL. */
extern const int32 *sets_grouping_values(List *description, const GroupingFunc *call);

#endif
