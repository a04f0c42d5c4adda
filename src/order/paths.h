/*
 * paths.h
 *		Paths for the sort node and the window node, and their plans.
 */
#ifndef HIVE_ORDER_PATHS_H
#define HIVE_ORDER_PATHS_H

#include "vector/order_key.h"
#include "order/plan_items.h"

/* One sort, and what is computed from it. */
typedef struct Sorting
{
	PlannerInfo *root;
	RelOptInfo *rel;
	List *clauses; /* of SortGroupClause */
	int group_count;
	bool is_distinct;

	Cut cut;
	Expr *count; /* as in OrderExpr; either may be NULL */
	Expr *more;

	/* Only for a window node. */
	List *calls;
	List *descriptions;
	List *conditions;
	PathTarget *target;
} Sorting;

/* Can one of the nodes do that sort over rows of that target? */
extern bool order_is_possible(const Sorting *sorting, const PathTarget *input);

extern OrderForm order_form_of(const SortGroupClause *clause, const PathTarget *input);

/* How a partial path is best shared, for a node whose rows need to be in order only within groups. */
extern Sharing order_sharing(const Sorting *sorting);

/* Over a partial path it gives a partial path.  Others are SHARE_NOTHING. */
extern Path *order_path(const Sorting *sorting, Path *input, Sharing sharing);

/* A Gather whose rows cost nothing: they stop below it, or would cost more in one process. */
extern Path *order_gather(PlannerInfo *root, RelOptInfo *rel, Path *partial);

/*
 * If a path's rows come from a Gather under which one process gives them all, in order: the same path
 * without the Gather, for the caller to put one above it.  Otherwise NULL.
 */
extern Path *order_without_gather(const Path *path);

/* As is_parallel_safe, but for the window functions themselves. */
extern bool order_is_parallel_safe(PlannerInfo *root, Node *node);

#endif
