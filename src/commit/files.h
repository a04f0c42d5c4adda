/*
 * files.h
 *		Changes to files and directories that are named by their paths, and are of no table.
 *
 * They are Changes like any other: they lock, commit, roll back and recover as those of a table do,
 * and what they remove or replace goes to the trash.  The caller checks the role's privileges.  A
 * "directory" is resolved, and is made if it is missing.  The "names" of what is there may also be
 * paths from it, with no link on the way, if all are equally deep.
 */
#ifndef HIVE_COMMIT_FILES_H
#define HIVE_COMMIT_FILES_H

#include "commit/change.h"

typedef struct FilesRemoval
{
	bool is_recursive;
	bool only_empty; /* takes only directories, with nothing in them */
	bool skips_trash;
} FilesRemoval;

/* Removes those of these names that exist, and returns their paths. */
extern List *files_remove(Storage *storage, const char *directory, List *names, FilesRemoval how);

extern void files_make_directory(Storage *storage, const char *directory);

typedef struct FilesTransfer
{
	Storage *from;
	const char *source_directory;
	List *names; /* the last parts must differ */
	Storage *to;
	const char *target_directory;
	const char *new_name; /* of a single source; NULL keeps the names */
	bool moves;
	bool overwrites;
} FilesTransfer;

/* Copies or moves files, and directories with all in them.  Returns how many files that is. */
extern int64 files_transfer(const FilesTransfer *transfer);

/* A new file.  The caller finishes the output, and then the Change. */
extern StorageOutput *files_create(Storage *storage, const char *directory, const char *name,
								   bool overwrites, Change **change);

/* Has a Change of files replace what is at a path below its directory, if that is a file. */
extern void files_replace(Change *change, List *paths);

#endif
