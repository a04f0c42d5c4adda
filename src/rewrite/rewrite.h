/*
 * rewrite.h
 *		Makes joins of the subqueries that would read our tables again for each row, and GROUP BY
 *		of set operations.
 *
 * With an index, PostgreSQL runs such a subquery quickly; files have none.  Queries are changed before
 * the planner sees them, and only where they name one of our tables.
 */
#ifndef HIVE_REWRITE_H
#define HIVE_REWRITE_H

#include "compat.h"

/* Called for a statement that has missed the planner's hooks.  It may plan it again (reparse.h). */
extern void (*rewrite_first_statement_hook)(QueryDesc *query);

extern void rewrite_install_hooks(void);

#endif
