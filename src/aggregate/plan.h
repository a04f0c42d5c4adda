/*
 * plan.h
 *		Offers our aggregation to the planner, for queries that read one of our tables.
 *
 * A parallel path gives each group whole in one process, so it is also a partial path: a Sort for a
 * top N, or an outer query's aggregate, can go on in the workers.
 */
#ifndef HIVE_AGGREGATE_PLAN_H
#define HIVE_AGGREGATE_PLAN_H

#include "compat.h"

/* What a query reads, its subqueries included. */
typedef struct Sources
{
	bool ours;
	bool others;
} Sources;

extern Sources aggregate_sources(const PlannerInfo *root);

extern void aggregate_install_planner_hook(void);

/* Keeps the JIT compiler, which takes long to load, away from plans that would not use its code. */
extern void aggregate_install_jit_hook(void);

#endif
