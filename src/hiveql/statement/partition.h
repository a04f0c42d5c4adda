/*
 * partition.h
 *		PARTITION (...) clauses, and the partitions that they name.
 */
#ifndef HIVE_HIVEQL_STATEMENT_PARTITION_H
#define HIVE_HIVEQL_STATEMENT_PARTITION_H

#include "hiveql/statement/statements.h"

#include "table/listing.h"

#define DEFAULT_PARTITION "__HIVE_DEFAULT_PARTITION__"

typedef struct PartitionFile
{
	const char *path;
	const char *name;
	StorageVersion version;
} PartitionFile;

typedef struct Partition
{
	const char *directory; /* such as "year=2024/month=1"; "" for a table without keys */
	const char *path;
	List *files;	   /* PartitionFiles */
	bool is_elsewhere; /* it has a location of its own */
} Partition;

/*
 * The directory of the leading keys that have values.  If "is_whole", all must; otherwise the rest
 * must be named without one.  The clause is NULL for a table without keys.
 */
extern char *partition_clause_directory(const Subject *subject, const HqlPartition *clause,
										bool is_whole);

extern bool partition_clause_is_whole(const Subject *subject, const HqlPartition *clause);

/* A directory, which is in UTF-8, as a text to print. */
extern const char *partition_label(const char *directory);

/* The same, with its floats and decimals as Hive would spell them. */
extern const char *partition_shown(const Subject *subject, const char *directory);

/* The text of each value in such a directory; NULL for the default partition. */
extern List *partition_texts(const char *directory);

/* The argument "partition" of the functions in the schema hive: as an SQL literal, and as jsonb. */
extern const char *partition_argument(const Subject *subject, const char *directory);
extern NullableDatum partition_object(const Subject *subject, const char *directory);

/*
 * The Partitions that meet the conditions of a clause, which may be NULL; in order.  No privilege is
 * checked.
 */
extern List *partitions_matching(const Subject *subject, const HqlPartition *clause);

/* The same for all of a statement's clauses: a List for each.  Whole ones share a listing. */
extern List *partitions_matching_each(const Subject *subject, const HqlStatement *statement);

/* Runs a listing, and then ends its view, which keeps others from committing. */
extern void partitions_list(Listing *listing);

/* The one that a whole clause names, or an error. */
extern Partition *partition_named(const Subject *subject, const HqlPartition *clause);

/* Raises an error unless the role may see the table's partitions and files. */
extern void partitions_require_sight(const Subject *subject);

/* The forms of ALTER TABLE that are about partitions. */
extern void partitions_add(Run *run, const Subject *subject, const HqlStatement *statement);
extern void partitions_drop(Run *run, const Subject *subject, const HqlStatement *statement);
extern void partitions_rename(Run *run, const Subject *subject, const HqlStatement *statement);
extern void partitions_exchange(Run *run, const Subject *subject, const HqlStatement *statement);
extern void partitions_relocate(Run *run, const Subject *subject, const HqlStatement *statement);

/* Has the table read each of the Partitions from its path. */
extern void partitions_place(Run *run, const Subject *subject, List *partitions);

/*
 * A view's partitions are only names, which change no result (view_partitions.c).  The first gives
 * the view's new facts.
 */
extern List *view_partitions_alter(const Subject *view, const HqlStatement *statement);
extern List *view_partitions_matching(const Subject *view, const HqlPartition *clause);

#endif
