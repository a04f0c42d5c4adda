/*
 * node.h
 *		The join node: a stage with two inputs.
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
	JOIN_OPTION_OUTER_IS_WHOLE,
	JOIN_OPTION_INNER_IS_WHOLE,
	JOIN_OPTION_IS_EAGER,
} JoinOption;

extern const CustomScanMethods join_methods;

#endif
