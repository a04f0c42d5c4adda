/*
 * overlay.h
 *		Directories as they will be once some of this transaction's edits are done.
 */
#ifndef HIVE_TABLE_OVERLAY_H
#define HIVE_TABLE_OVERLAY_H

#include "table/pending.h"

typedef struct Overlay Overlay;

/* Of the first edits, in the current memory context.  With none it is NULL, which all here take. */
extern Overlay *overlay_build(int edit_count);

/*
 * Of all the edits.  There is only one, which each call brings up to date; so a transaction of many
 * statements applies each edit once.  It may not be kept beyond a subtransaction's abort.
 */
extern Overlay *overlay_of_all(void);

/*
 * Turns the entries that a directory has, or NULL if it is missing, into those that it will have.
 * Files that are added may share a name, and have a source.
 */
extern StorageEntry *overlay_apply(Overlay *overlay, const char *path, StorageEntry *entries,
								   int *count);

/* The same for one path, which has been examined.  A file that is added there has a source. */
extern void overlay_apply_one(Overlay *overlay, const char *path, StorageEntry *entry);

/* How many directories the edits name in this one. */
extern int overlay_count_children(Overlay *overlay, const char *path);

/* The edit that decides what becomes of a file, or NULL. */
extern const Edit *overlay_fate(Overlay *overlay, const char *source);

/* Does an edit need this directory, which no later one removes? */
extern bool overlay_makes(Overlay *overlay, const char *path);

/* Is the directory emptied and removed? */
extern bool overlay_unmakes(Overlay *overlay, const char *path);

#endif
