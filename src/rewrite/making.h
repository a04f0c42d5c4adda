/*
 * making.h
 *		Nodes of a query that PostgreSQL has no function to make.
 */
#ifndef HIVE_REWRITE_MAKING_H
#define HIVE_REWRITE_MAKING_H

#include "compat.h"

extern Node *making_link(SubLinkType type, Query *query);
extern Expr *making_null_test(Node *operand, NullTestType type);
extern Expr *making_integer(int32 value);
extern Expr *making_bigint(int64 value);

extern Expr *making_coalesce(Expr *value, Expr *otherwise);

/* The argument is NULL for count(*). */
extern Expr *making_aggregate(Oid function, Expr *argument);

/* Makes a subquery the whole FROM of a SELECT, and returns its columns as a target list. */
extern List *making_from(Query *query, Query *subquery, const char *alias);

#endif
