/*
 * paths.h
 *		Paths for the aggregate node and the exchange node, and their plans.
 */
#ifndef HIVE_AGGREGATE_PATHS_H
#define HIVE_AGGREGATE_PATHS_H

#include "compat.h"

/* One step of a query that groups: GROUP BY, aggregates alone, or DISTINCT. */
typedef struct Grouping
{
	PlannerInfo *root;
	RelOptInfo *rel;
	List *clauses; /* of SortGroupClause */
	List *sets;	   /* as sets_describe gives them */
	PathTarget *target;
	List *having;
	List *calls;   /* the Aggrefs and GroupingFuncs of those two */
	List *options; /* by AggregateOption */
	double groups;
	bool reads_batches; /* the input is expected to come without being made into rows */
} Grouping;

/* Where a target has a key, counted from 1; 0 if it has not. */
extern int path_key_column(const SortGroupClause *clause, const PathTarget *target);

/* The cheapest partial path of a step's input, if the step may run in workers; else NULL. */
extern Path *path_partial_input(const RelOptInfo *input, const RelOptInfo *step);

/* Over a partial path, each gives a partial path. */
extern Path *aggregate_path(const Grouping *grouping, Path *input, bool is_partial);
extern Path *exchange_path(const Grouping *grouping, Path *input);

#endif
