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

/* Over a partial path, each gives a partial path. */
extern Path *aggregate_path(const Grouping *grouping, Path *input, bool is_partial);
extern Path *exchange_path(const Grouping *grouping, Path *input);

#endif
