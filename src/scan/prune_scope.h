/*
 * prune_scope.h
 *		Names the one directory that conditions such as day = $1 can keep.
 *
 * To test every directory is quickest once.  But a subquery or a loop asks again for each of its
 * rows, and then the listing is better told where to look (table/roster.h).
 */
#ifndef HIVE_SCAN_PRUNE_SCOPE_H
#define HIVE_SCAN_PRUNE_SCOPE_H

#include "table/scope.h"
#include "table/table.h"
#include "value/parse.h"

#include "nodes/execnodes.h"

/* An ExprState for each of the leading keys that the conditions give one value. */
extern List *prune_scope_compile(const Table *table, List *conditions, PlanState *parent);

/* From those, and a parser for each key.  NULL if it is not worth it, or a value is null. */
extern Scope *prune_scope(const Table *table, List *values, const ValueParser *parsers,
						  ExprContext *context);

#endif
