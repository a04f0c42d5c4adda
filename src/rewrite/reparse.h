/*
 * reparse.h
 *		The query that a plan was made from.
 *
 * Nothing is preloaded, so the statement that loads the library is already in the planner by then, and
 * has missed its hook.  That statement is often all that a session runs.  It can be planned again when
 * it starts, from its text.
 */
#ifndef HIVE_REWRITE_REPARSE_H
#define HIVE_REWRITE_REPARSE_H

#include "compat.h"

/* Of a SELECT or an INSERT, ready for the planner; NULL if it is not certain which query it was. */
extern Query *reparse_query(const QueryDesc *query);

#endif
