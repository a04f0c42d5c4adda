/*
 * joins.h
 *		Lets a join on a partition key prune, in one of two ways.
 *
 * If the other table is a small heap, the scan gets the extra condition "key IN (SELECT ...)" on
 * it.  That serves every join method, parallel ones too.  Otherwise the planner is offered the scan
 * as the inner side of a nested loop.  One of our own tables is never read twice like that, since
 * no snapshot would hold it still between the two readings.
 */
#ifndef HIVE_SCAN_JOINS_H
#define HIVE_SCAN_JOINS_H

#include "table/table.h"

/* The column that an expression is, under any relabelling; or NULL. */
extern Var *joins_plain_column(Expr *expr);

/* The last key that a condition on keys alone reads, or -1. */
extern int joins_last_key(const RelOptInfo *rel, const Table *table, Expr *condition);

/* The equalities, as RestrictInfos, between a key and columns of other tables. */
extern List *joins_on_keys(PlannerInfo *root, RelOptInfo *rel, const Table *table);

/* The extra condition for one of them, or NULL.  "bytes" is what the scan reads without it. */
extern Expr *joins_condition(PlannerInfo *root, RelOptInfo *rel, RestrictInfo *join, double bytes);

#endif
