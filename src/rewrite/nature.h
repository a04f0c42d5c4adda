/*
 * nature.h
 *		What must be known of a query or an expression before it is moved.
 */
#ifndef HIVE_REWRITE_NATURE_H
#define HIVE_REWRITE_NATURE_H

#include "compat.h"

/* Does it or a subquery of it name one of our tables? */
extern bool nature_reads_ours(Node *node);

/*
 * May it be evaluated at more rows than it was written for?  So it has no effect, and raises no
 * error that depends on a row, unless a float or a numeric overflows.
 */
extern bool nature_is_harmless(Node *node);

/* Does it refer to a column or an aggregate of a query that is at least so many levels up? */
extern bool nature_refers_up(Node *node, int levels);

/* Of a planned expression: may it change with one of the executor's parameters?  A subplan may. */
extern bool nature_depends_on(void *expression, Bitmapset *parameters);

/* May its result depend on the order in which rows come, as with LIMIT or a window? */
extern bool nature_picks_rows(Node *node);

/* Are a query's rows just those of its FROM and WHERE, each once? */
extern bool nature_is_plain(const Query *query);

/* The operands of a tree of ANDs, as a new list. */
extern List *nature_conjuncts(Node *condition);

#endif
