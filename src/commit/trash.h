/*
 * trash.h
 *		Keeps what was removed, for hive_fdw.trash_retention.
 *
 * An entry is a row of hive.trash_entries and a directory in a PATH_CONTROL/trash: the table's own, or
 * for a managed table the warehouse's.  The directory is that of a dropped table, or it has the
 * removed files under numbers, and an index of where they were.
 */
#ifndef HIVE_COMMIT_TRASH_H
#define HIVE_COMMIT_TRASH_H

#include "commit/change_state.h"
#include "table/control.h"

#define TRASH_DIRECTORY PATH_CONTROL "/" CONTROL_TRASH
#define TRASH_INDEX "index"

/* The setting, in seconds. */
extern int trash_retention;

/* Until it is called with InvalidOid, what is removed from this table, or dropped with it, is not kept. */
extern void trash_bypass(Oid table);
extern bool trash_is_bypassed(Oid table);

typedef struct TrashEntry
{
	Oid table; /* InvalidOid for an export */
	const char *schema;
	const char *name;
	Oid owner;
	const char *operation;
	const char *location; /* resolved */
	const char *directory;
	int64 files; /* with the bytes, not known of a dropped table */
	int64 bytes;
	const char *definition; /* a dropped table's, from its columns on */
} TrashEntry;

/* Makes the edits that remove the files, and the entry that keeps them. */
extern void trash_removal(Change *change, List *scopes, const Removal *removal);

extern void trash_insert(const TrashEntry *entry);

/* Keeps entries from expiring, and others from restoring any, until the transaction ends. */
extern void trash_lock(void);

/* False if there is none, or it has expired. */
extern bool trash_find(int64 id, TrashEntry *entry);

/* What hive.empty_trash would delete. */
typedef struct TrashTotal
{
	int64 entries;
	int64 expired;
	int64 files;
	int64 bytes;
} TrashTotal;

extern TrashTotal trash_total(Oid table);

/* Deletes the row of a directory that leaves the trash. */
extern void trash_forget(const char *directory);

/* Moves the trash of a directory that is removed to that of an area's root. */
extern void trash_relocate(Storage *storage, const char *directory, const Area *area);

/*
 * Deletes the entries that have expired, and returns how many.  Unless it waits, it leaves those in
 * remote stores that this transaction doesn't write to.
 */
extern int64 trash_expire(bool waits);

#endif
