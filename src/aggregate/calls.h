/*
 * calls.h
 *		Reads the call of an aggregate: whether it can run on batches, and what its states are given.
 */
#ifndef HIVE_AGGREGATE_CALLS_H
#define HIVE_AGGREGATE_CALLS_H

#include "aggregate/functions.h"

/* NULL if the call can't run on batches.  Sets *fold to the function for state_fold, if any. */
extern const AggregateFunction *aggregate_function(const Aggref *call, Oid *fold);

/*
 * Can all of these Aggrefs and GroupingFuncs?  Rows that spill lose their order, so one whose
 * result shows that order can't if a subquery has sorted them.
 */
extern bool aggregate_calls_run(const PlannerInfo *root, List *calls);

/*
 * The expressions that its states read, which are null where its FILTER is not true.  A row counts
 * only if the first is not null, so where nulls matter that one is a mere mark.
 */
extern List *aggregate_inputs(const Expr *call);

/* Are its states given each set of inputs only once for a group? */
extern bool aggregate_is_distinct(const Aggref *call, const AggregateFunction *function);

/* Fills in what the finish of a call needs, but its columns and its state. */
extern void aggregate_prepare_parts(Parts *parts, const Aggref *call,
									const AggregateFunction *function);

/* An array of the call's type.  "nulls" may be NULL. */
extern Datum aggregate_array(const Parts *parts, Datum *values, bool *nulls, int count);

/* The expression where the condition is true, and else null.  The condition may be NULL. */
extern Expr *aggregate_only_where(Expr *condition, Expr *expr);

#endif
