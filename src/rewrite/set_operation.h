/*
 * set_operation.h
 *		Turns UNION, INTERSECT and EXCEPT into GROUP BY, which runs on batches and in the workers.
 *
 *		SELECT x FROM a EXCEPT SELECT x FROM b
 *		SELECT x FROM (SELECT x, 1 AS side FROM a UNION ALL SELECT x, 2 FROM b) u
 *			GROUP BY x HAVING bool_or(side = 1) AND NOT bool_or(side = 2)
 */
#ifndef HIVE_REWRITE_SET_OPERATION_H
#define HIVE_REWRITE_SET_OPERATION_H

#include "compat.h"

/* In a query and its subqueries, those that read our tables.  Returns whether there was one. */
extern bool set_operations_group(Query *query);

#endif
