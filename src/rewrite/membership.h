/*
 * membership.h
 *		Turns IN and NOT IN into EXISTS and NOT EXISTS, which the planner makes joins of.
 *
 * It would run a correlated IN for each row, and any other that is not a conjunct of WHERE too, unless the
 * subquery's values fit in memory.
 */
#ifndef HIVE_REWRITE_MEMBERSHIP_H
#define HIVE_REWRITE_MEMBERSHIP_H

#include "compat.h"

/* For a conjunct of WHERE, where null is as good as false: the conjuncts for its place, or NIL. */
extern List *membership_conditions(Node *condition);

/* For an IN anywhere else, as grouped_join does. */
extern Node *membership_join(Query *query, const SubLink *link);

#endif
