/*
 * change.h
 *		What one statement does to the files of a table, or of an export's directory.
 *
 *		change = change_begin(...)				the leader, before the query and parallel mode
 *		file = staging_create(change_staging(change), ...)		any process
 *		storage_write(file, ...);  storage_finish(file)
 *		change_finish(change)					the leader, after parallel mode
 *
 * The later statements of the transaction see a finished change, and everyone sees it from the
 * commit on.  After an error there is nothing to clean up.  A Change lasts as long as its
 * transaction.  docs/transactions.md has the protocol.
 *
 * A "directory" here is relative to the table's, as "year=2024/month=1", and "" for the table's own.
 */
#ifndef HIVE_COMMIT_CHANGE_H
#define HIVE_COMMIT_CHANGE_H

#include "table/job.h"
#include "table/table.h"

/* What an export writes beside its data. */
#define EXPORT_MARKER ".hive_fdw_export"
#define EXPORT_SUCCESS "_SUCCESS"

typedef enum ChangeKind
{
	/* These two add files, beside other such writers. */
	CHANGE_INSERT, /* INSERT and COPY, whose privileges PostgreSQL checks */
	CHANGE_APPEND, /* needs INSERT on the table */

	/*
	 * The rest shut other writers out until the transaction ends.  An overwrite needs INSERT and
	 * TRUNCATE.  It replaces an unpartitioned table, or else the partitions that get a file or are
	 * given to change_add_partition, however their directories are spelt.
	 */
	CHANGE_OVERWRITE,
	CHANGE_TRUNCATE, /* PostgreSQL checks the privileges */
	CHANGE_EXPORT,	 /* see place.h for the privileges; replaces all, and adds _SUCCESS */
	CHANGE_FILES,	 /* see files.h */

	/* These need the table's owner. */
	CHANGE_COMPACT, /* what it removes is not kept in the trash */
	CHANGE_ADD_PARTITION,
	CHANGE_DROP_PARTITION,
	CHANGE_RESTORE,
} ChangeKind;

typedef struct Change Change;

/*
 * Checks the privileges, the option "updatable" and the path, takes the locks, and makes the staging
 * directory.  The caller holds RowExclusiveLock on the relation, and keeps the Table until
 * change_finish.  For an export the Table is from table_of_result.
 */
extern Change *change_begin(const Table *table, ChangeKind kind);

/* The same, with another word than the kind's for hive.jobs to show. */
extern Change *change_begin_as(const Table *table, ChangeKind kind, const char *operation);

/* All that a process needs to stage files.  It has no pointers, so it can be copied to workers. */
typedef struct Staging
{
	Storage storage;
	JobId job; /* a worker calls job_attach before it stages anything */
	char prefix[MAXPGPATH];
	char index[128];
} Staging;

extern const Staging *change_staging(const Change *change);

/*
 * Makes a staged file, which will be named as Hive does: number 3 with the suffix ".gz" is
 * 000003_0.gz, or 000003_0_copy_N.gz if the directory has that name already, from this change or
 * another.  So in a table with buckets the number is the bucket.  The files of an export are in
 * the order of their numbers, if no two share one.
 *
 * Any number of files may be open at once: each takes some 400 bytes of the current memory context,
 * and descriptors are lent to those in use.  Writes are not buffered.  The commit does the fsync.
 * Remote files are best finished together, by storage_finish_all.
 */
extern StorageOutput *staging_create(const Staging *staging, const char *directory, int number,
									 const char *suffix);

typedef struct StagedFile
{
	const char *directory;
	const char *name; /* before any _copy_N */
	int number;		  /* -1 if it is not from staging_create */
} StagedFile;

/* The StagedFiles that all processes have made so far. */
extern List *change_files(Change *change);

/*
 * Stages a regular file that exists, under that name, with _copy_N before its first "." if the name
 * is taken.  It may be in any store, which "from" reaches; "listed" is its version, or NULL.  The
 * caller checks that the role may read it, and it must last until change_finish.  A move needs the
 * right to write there (place.h); the source goes at the commit, and is copied only if it is in another
 * store or file system.
 */
extern void change_take_file(Change *change, const char *directory, const char *name, Storage *from,
							 const char *source, const StorageVersion *listed, bool move);

/* The partition will exist even if it gets no file, and an overwrite replaces it. */
extern void change_add_partition(Change *change, const char *directory);

/*
 * Removes every partition that lies at or below this directory, however it is spelt; with "", all
 * the table's data.  Files staged by this change stay.
 */
extern void change_remove(Change *change, const char *directory);

/* Removes a file, by the path that a listing made after change_begin gave for it. */
extern void change_remove_file(Change *change, const char *path);

/* As storage_inspect, for many files of few directories, each of which a store is asked for once. */
extern StorageEntry change_inspect(Change *change, const char *path);

/* Every staged file must be finished, and the workers too. */
extern void change_finish(Change *change);

#endif
