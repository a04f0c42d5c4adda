/*
 * statistics.h
 *		What the planner needs to order joins, for tables that have not been analyzed.
 *
 * PostgreSQL would take every column to have 200 values, and a condition to keep a fixed share.
 */
#ifndef HIVE_SCAN_STATISTICS_H
#define HIVE_SCAN_STATISTICS_H

#include "scan/sample.h"

/* NULL if the scan is in no join, where its plan is the same whatever it holds. */
extern Sample *statistics_sample(PlannerInfo *root, RelOptInfo *rel, const Table *table,
								 const Estimate *estimate, List *clauses);

/* The share of the rows that pass the RestrictInfos.  The sample may be NULL. */
extern Selectivity statistics_selectivity(PlannerInfo *root, const Sample *sample, List *clauses);

/*
 * Takes a join on several columns to refer to a key of the smaller table.  PostgreSQL would take them
 * to be independent, and expect almost no rows.  The sizes of all tables must be known.
 */
extern void statistics_assume_keys(PlannerInfo *root, const RelOptInfo *rel);

extern void statistics_install_hook(void);

#endif
