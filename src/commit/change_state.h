/*
 * change_state.h
 *		What the parts of a change share.  Private to this folder.
 *
 *		change.c	its beginning and its end
 *		staging.c	the files that it writes
 *		intake.c	those that it copies or moves
 *		elsewhere.c	its partitions that have a location of their own
 *		files.c		a change by paths, to no table
 *		removal.c	the walk that finds what it removes
 *		export.c	the marker of an export's directory
 *		restore.c	a change that brings back an entry of the trash
 */
#ifndef HIVE_COMMIT_CHANGE_STATE_H
#define HIVE_COMMIT_CHANGE_STATE_H

#include "commit/area.h"
#include "commit/change.h"
#include "table/atlas.h"
#include "table/overlay.h"

/* A file that the change adds or removes. */
typedef struct ChangedFile
{
	StagedFile place;
	const char *source;
	StorageVersion version; /* see Edit; of a removed file, only its size counts */
	const Area *area;		/* of a source that is deleted, if not the change's own */
	bool is_restored;		/* see Edit */
} ChangedFile;

typedef struct Removal
{
	List *files;	   /* ChangedFiles */
	List *directories; /* that are left empty, each after those in it */
	bool spares_any; /* there is a hidden file or directory, other than PATH_CONTROL, that stays */
} Removal;

struct Change
{
	const Table *table;
	ChangeKind kind;
	bool is_export;	  /* or the restore of one */
	const char *root; /* resolved */
	const Area *area;
	Staging staging;
	MemoryContext memory; /* for the rest, until it is finished */

	List *taken;	   /* ChangedFiles that are not from staging_create */
	List *deleted;	   /* ChangedFiles that go with no trace */
	List *partitions;  /* directories that will exist */
	List *scopes;	   /* directories whose data goes */
	Removal discarded; /* by a change of files, which has no scopes */
	bool skips_trash;
	List *copies; /* StorageTransfers that are still to be made */
	Storage copier;
	Atlas *atlas;
	int source_locks;
	const char *locked_directory; /* that files are moved from */
};

/* As hive.jobs and hive.trash show it. */
extern const char *change_operation(ChangeKind kind);

/* A CHANGE_FILES, which takes no lock but those of change_lock_path. */
extern Change *change_begin_files(Storage *storage, const char *directory);

/* Shuts other writers out of a resolved path, and has the commit lock it. */
extern void change_lock_path(Storage *storage, const char *path, bool removes);

extern void staging_begin(Change *change);
extern char *staging_new_path(const Staging *staging, const char *name);
extern void change_copy_files(Change *change);

/* Adds a file that is on the table's file system, with no check and no lock. */
extern ChangedFile *change_add_file(Change *change, const char *directory, const char *name,
									const char *source);

/* Of a name, the part that may tell its codec: a file that waits under another name keeps it. */
extern const char *change_suffix_of(const char *name);

/* What lies in the scopes now. */
extern Removal removal_find(Change *change, List *scopes);

/* Raises an error unless an export may replace what the directory holds. */
extern void export_check(Change *change, const Removal *removal);

/* Settles the names of an export's ChangedFiles, and adds its marker and _SUCCESS to them. */
extern List *export_seal(Change *change, List *files);

#endif
