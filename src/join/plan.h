/*
 * plan.h
 *		Gives the joins that read our tables to the join node.
 *
 * Its paths replace PostgreSQL's hash joins, merge joins and plain nested loops.  Those are never
 * faster, but would be chosen where a guess at the rows is far too low.  A nested loop that looks
 * rows up, in an index or among partitions, competes by its cost.
 */
#ifndef HIVE_JOIN_PLAN_H
#define HIVE_JOIN_PLAN_H

#include "compat.h"

/* Are the operands held alike, and equal just when their keys (aggregate/keys.h) are? */
extern bool join_can_hash(const OpExpr *equality);

extern void join_install_planner_hook(void);

#endif
