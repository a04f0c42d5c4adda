/*
 * grouped.h
 *		Turns a correlated subquery that gives one value, or an EXISTS, into a join to its groups.
 *
 *		SELECT ... FROM a WHERE x < (SELECT 2 * avg(y) FROM b WHERE b.k = a.k)
 *		SELECT ... FROM a LEFT JOIN (SELECT k, avg(y) FROM b GROUP BY k) g ON g.k = a.k
 *			WHERE x < 2 * g.avg
 *
 * ORDER BY ... LIMIT 1 becomes DISTINCT ON in the same way.
 *
 * That makes groups which no row asks for, so all that goes into them must be harmless (nature.h).
 * What is computed from the aggregates stays with the outer row, and may be anything.
 */
#ifndef HIVE_REWRITE_GROUPED_H
#define HIVE_REWRITE_GROUPED_H

#include "compat.h"

/*
 * For a SubLink that is evaluated at the rows of the query's FROM: adds the join, and returns the
 * expression that takes its place.  NULL, with nothing changed, if it is not of that kind.
 */
extern Node *grouped_join(Query *query, const SubLink *link);

#endif
