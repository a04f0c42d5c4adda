/*
 * node.h
 *		The join node: a stage with two inputs, which finds out as it runs how to join them.
 *
 * The inner rows are shuffled first, and measured.  If they fit, each process makes a table of them
 * all, and the outer rows stream past it.  If not, the outer rows that pass a filter of the inner
 * keys are shuffled too, and each process claims partitions.
 *
 * Its scan tuple is the joined row.  custom_exprs has the outer keys, the inner keys, and then the
 * other conditions of a match; "qual" filters the joined rows.
 */
#ifndef HIVE_JOIN_NODE_H
#define HIVE_JOIN_NODE_H

#include "aggregate/stage.h"

/* The lists of custom_private, after those of a stage, which has no keys of its own. */
typedef enum JoinPrivate
{
	JOIN_EQUALITIES = STAGE_OPTIONS + 1,
	JOIN_COLLATIONS,
} JoinPrivate;

typedef enum JoinOption
{
	JOIN_OPTION_RULES,

	/* In a parallel-aware node: its plan is not a partial one, so only one process may run it. */
	JOIN_OPTION_OUTER_IS_WHOLE,
	JOIN_OPTION_INNER_IS_WHOLE,
} JoinOption;

extern const CustomScanMethods join_methods;

#endif
