/*
 * roster.h
 *		Finds a few partitions among thousands, without listing their directory each time.
 *
 * A value may be spelt in any way, as day=06, so only a listing can tell where its partition is.
 * A roster is that listing with an index by value.  It is kept until the transaction ends, and used
 * for as long as the file system shows that the directory has not changed.
 */
#ifndef HIVE_TABLE_ROSTER_H
#define HIVE_TABLE_ROSTER_H

#include "table/table.h"

typedef struct RosterChoice
{
	StorageEntry *entries; /* NULL if the directory has no roster, and must be listed */
	int count;
	int left_out;
} RosterChoice;

/*
 * The entries of a resolved directory, less the directories of that key whose names, as
 * partition_respell spells them, are not among these.  Names that only this transaction's edits have
 * there come as STORAGE_MISSING, and are for overlay_apply_one to settle.
 */
extern RosterChoice roster_choose(const Table *table, int key, const char *directory, List *names);

#endif
