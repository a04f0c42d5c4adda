/*
 * view.h
 *		The one state of its tables' files that a statement sees.
 *
 * That is what was committed when the view was opened, and what the transaction's earlier statements
 * did.  An open view keeps commits from removing the files of its tables, and leaves out what they
 * add.  It is closed at the latest with its memory context or its transaction.
 */
#ifndef HIVE_TABLE_VIEW_H
#define HIVE_TABLE_VIEW_H

#include "table/control.h"
#include "table/roster.h"

typedef struct View View;

/* A table's part in a view. */
typedef struct TableView
{
	View *view;
	const char *root; /* its location, resolved; of a glob, the part before the wildcards */
} TableView;

/* Sets the "view" of each of the Tables.  In the current memory context. */
extern View *view_open(List *tables);

/* For one table.  A glance, as for an estimate, may see a part of a commit that only adds. */
extern TableView view_open_one(const Table *table, bool is_glance);

/* For a Table that has only a name, a Storage and a resolved path, which is no glob. */
extern TableView view_open_path(const Table *table);
extern void view_close(View *view);

/* As storage_list_if_exists and storage_examine.  "resolved" is the path from TableView.root on. */
extern StorageEntry *view_list(View *view, Storage *storage, const char *path, const char *resolved,
							   int *count);
extern void view_examine(View *view, Storage *storage, const char *path, const char *resolved,
						 StorageEntry *entry);

/* As roster_choose, with the entries that view_list would give. */
extern RosterChoice view_choose(View *view, const Table *table, int key, const char *resolved,
								List *names);

/* What view_list makes of the entries that storage_list_if_exists gave. */
extern StorageEntry *view_filter(View *view, Storage *storage, const char *path,
								 const char *resolved, StorageEntry *entries, int *count);

/* What view_examine makes of an entry that has been examined. */
extern void view_amend(View *view, const char *resolved, StorageEntry *entry);

/* Before a resolved location that lies outside the table's root is listed. */
extern void view_enter(View *view, Storage *storage, const char *location);

/* After a listing: raises an error if it may have seen a part of another server's commit. */
extern void view_verify(const Table *table, TableView seen);

/* A few resolved paths that cover the locations of a table's partitions. */
extern List *view_cover_placements(const Table *table);

/* For the workers of a statement, which need not have a view; NULL if they need nothing. */
extern char *view_export(const View *view);

/* In a worker, before anything is described: what its leader exported, or "". */
extern void view_import(const char *text);

/* The leader's view of the Tables, if it has one; or else as view_open. */
extern View *view_join_leader(List *tables);

/* For the transaction's callback. */
extern void view_end_transaction(void);

/*
 * Finishes or undoes what transactions that are gone left in a PATH_CONTROL, and waits for the
 * commits of other servers.  Returns whether files may have moved.
 */
extern bool (*view_recover_areas)(Storage *storage, const Control *control);

/* The same for a resolved directory; and for one and every directory above it. */
extern bool view_recover(Storage *storage, const char *directory);
extern void view_recover_along(Storage *storage, const char *path);

extern bool view_has_control(const StorageEntry *entries, int count);

#endif
