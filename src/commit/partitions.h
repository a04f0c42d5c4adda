/*
 * partitions.h
 *		Adds, hides, places and drops partitions.
 */
#ifndef HIVE_COMMIT_PARTITIONS_H
#define HIVE_COMMIT_PARTITIONS_H

#include "table/table.h"

/* As in Hive, a hidden partition that is written to is shown again. */
extern void partitions_before_write(const Table *table, List *directories);

/* The names, as partition_respell_all gives them, of those in the table's directory. */
extern List *partitions_in_place(const Table *table);

typedef struct NewPartition
{
	const char *directory; /* of all the keys */
	const char *location;  /* as a user writes it, or NULL */
	bool is_new;		   /* the result */
} NewPartition;

/* As hive.add_partition on each of the NewPartitions, with one listing and one change. */
extern void partitions_make(Oid table, List *partitions);

/* As hive.drop_partition on each, in one change.  They are whole partitions that exist, so named. */
extern void partitions_remove(Oid table, List *directories, bool purges);

#endif
