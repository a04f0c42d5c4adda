/*
 * locate.h
 *		Finds the paths of the directories that a change writes to.
 */
#ifndef HIVE_COMMIT_LOCATE_H
#define HIVE_COMMIT_LOCATE_H

#include "storage/path.h"
#include "table/table.h"

/*
 * Finds the resolved path of each directory, and checks that it stays in the root.  With "reuse", a
 * directory that spells the same values in another way is taken rather than a second one made.
 */
extern HTAB *locate_directories(const Table *table, const char *root, List *directories,
								bool reuse);
extern const char *locate_path(HTAB *paths, const char *directory);

#endif
