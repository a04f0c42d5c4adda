/*
 * plan_windows.h
 *		Builds PostgreSQL's path for a query's windows again, from our nodes.
 *
 * Windows that can share a sort are computed by one window node.  If one of their calls is not ours,
 * PostgreSQL's own nodes compute them all, over a sort node.
 */
#ifndef HIVE_ORDER_PLAN_WINDOWS_H
#define HIVE_ORDER_PLAN_WINDOWS_H

#include "order/paths.h"

/* NULL if it can't be done, or would gain nothing.  Over a partial path, a partial path. */
extern Path *order_windows_path(PlannerInfo *root, const Path *stock, Path *input);

#endif
