/*
 * plan.h
 *		Paths and plans for scans.
 *
 * The wrapper offers only custom paths: a ForeignScan can't give batches to its parent.  A plan
 * holds no list of files and no value of a parameter.
 */
#ifndef HIVE_SCAN_PLAN_H
#define HIVE_SCAN_PLAN_H

#include "compat.h"

#include "foreign/fdwapi.h"

/* An operator on a batch costs this much of one on a row. */
#define SCAN_BATCH_COST 0.25

extern void scan_estimate_size(PlannerInfo *root, RelOptInfo *rel, Oid table);
extern void scan_add_paths(PlannerInfo *root, RelOptInfo *rel, Oid table);

extern bool scan_is_ours(const RelOptInfo *rel);

/* Of one that is: about how much text it reads. */
extern double scan_estimated_bytes(const RelOptInfo *rel);

/* And its sample, or NULL. */
extern const struct Sample *scan_sample(const RelOptInfo *rel);

/* How many processes' worth of work a partial path gets, by the planner's own rule. */
extern double scan_parallel_divisor(int workers);

#endif
