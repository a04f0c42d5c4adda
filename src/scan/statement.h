/*
 * statement.h
 *		Gives all the scans of a statement one view of the files, in its workers too.
 */
#ifndef HIVE_SCAN_STATEMENT_H
#define HIVE_SCAN_STATEMENT_H

#include "compat.h"

#include "executor/execdesc.h"

extern void statement_install_hooks(void);

extern bool statement_scans_ours(QueryDesc *query);

/*
 * For a node that starts workers in a statement that is not run in parallel mode.  Returns the level
 * of settings to leave afterwards, or 0.
 */
extern int statement_export_view(PlanState *node);

#endif
