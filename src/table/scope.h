/*
 * scope.h
 *		Some partitions of a table: all that lie at or below any of a list of directories.
 *
 * A directory here has only keys, as partition_respell_all spells them; "" is the whole table.
 */
#ifndef HIVE_TABLE_SCOPE_H
#define HIVE_TABLE_SCOPE_H

#include "compat.h"

typedef struct Scope Scope;

/* In the current memory context.  The directories are not copied. */
extern Scope *scope_of(List *directories);

/* Is all of the directory in the scope?  Is any of it? */
extern bool scope_covers(const Scope *scope, const char *directory);
extern bool scope_touches(const Scope *scope, const char *directory);

/* The names in a directory that lead into the scope; NIL if all do, or none. */
extern List *scope_names(const Scope *scope, const char *directory);

#endif
