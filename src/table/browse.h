/*
 * browse.h
 *		Files and directories at and below a path, as a statement sees them, whatever table they are of.
 */
#ifndef HIVE_TABLE_BROWSE_H
#define HIVE_TABLE_BROWSE_H

#include "storage/storage.h"

typedef struct Browser Browser;

typedef struct PathItem
{
	const char *path;
	const char *source; /* where its bytes are: the same, unless it is not committed yet */
	StorageEntry entry; /* of what a link leads to */
	bool is_link;
} PathItem;

/* A link to a directory is never entered on the way down. */
#define item_is_tree(item) ((item)->entry.kind == STORAGE_DIRECTORY && !(item)->is_link)

/* Opens a view (view.h) of a resolved path, in the current memory context. */
extern Browser *browse_open(Storage *storage, const char *root);

/* Raises an error if another server's commit came between the listings. */
extern void browse_verify(Browser *browser);
extern void browse_close(Browser *browser);

/* Of a path whose parent is resolved.  NULL if nothing is there. */
extern PathItem *browse_find(Browser *browser, const char *path);

/* The PathItems of a resolved directory by name, with any PATH_CONTROL; none if it is missing. */
extern List *browse_list(Browser *browser, const char *directory);

/* Says what will be listed: these PathItems, all below this one too, or these paths.  See atlas.h. */
extern void browse_expect(Browser *browser, List *items);
extern void browse_expect_tree(Browser *browser, const PathItem *item);
extern void browse_expect_directories(Browser *browser, List *paths);

#endif
