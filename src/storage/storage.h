/*
 * storage.h
 *		Lists directories, and reads, writes and moves files, in any store.
 *
 * A *location* is what a user writes, and means something only beside a server.  A *path* is what
 * storage_locate makes of it, and names its store itself: "/a/b" is local, and others are as
 * "hdfs://namenode:9000/a/b" or "s3://bucket/a/b".  So it can be a lock's name or be kept in a
 * file.  Every call here takes paths, of any store, and a Storage that says as whom to reach them.
 *
 * Every failure is an ERROR.  An open file belongs to a memory context, and is closed at the latest
 * when that is reset.  Once a transaction has reached a store, it needs no catalog to do so again.
 */
#ifndef HIVE_STORAGE_H
#define HIVE_STORAGE_H

#include "storage/path.h"

typedef enum StorageKind
{
	STORAGE_UNKNOWN, /* the listing didn't say: call storage_examine */
	STORAGE_FILE,
	STORAGE_DIRECTORY,
	STORAGE_SPECIAL, /* a pipe, socket or device; to storage_inspect, a symbolic link too */
	STORAGE_MISSING,
} StorageKind;

/* A file as it was when listed.  A reader gets exactly these bytes, or an error. */
typedef struct StorageVersion
{
	int64 size;		 /* -1 until the entry is examined */
	uint64 identity; /* an inode's number, or the hash of an ETag */
	int64 modified;	 /* in nanoseconds since 1970 */
} StorageVersion;

/* What only a listing for people shows. */
typedef struct StorageDetails
{
	const char *owner; /* "" if the store has none */
	const char *group;
	int permissions; /* as for chmod */
	int replication; /* 0 for a directory */
} StorageDetails;

typedef struct StorageEntry
{
	char *name;
	StorageKind kind;
	StorageVersion version;
	const char *source;			   /* NULL, or where a file is until its transaction commits */
	const StorageDetails *details; /* see storage_details */
} StorageEntry;

/* It holds no pointer, so a copy may be kept, or given to a worker. */
typedef struct Storage
{
	Oid table;	   /* whose privileges decide what an error may show; InvalidOid shows all */
	bool conceals; /* it has no table, and shows nothing */
	Oid server;	   /* gives locations their meaning, and is the first choice for a path */
	Oid role;	   /* whose user mappings are used */
	int route;	   /* see storage_hold */
} Storage;

typedef struct StorageFile
{
	Storage *storage;
	const char *path;
	StorageVersion version;

	/* The rest is private. */
	const struct StorageOps *ops; /* NULL when closed */
	int descriptor;				  /* of a local file */
	struct Fetcher *fetcher;	  /* of remote ones */
	MemoryContext memory;
	MemoryContextCallback cleanup;
} StorageFile;

/* A file that is being written.  It is closed at the latest with its memory context. */
typedef struct StorageOutput
{
	Storage storage;
	char *path;
	const struct StorageOps *ops;
	void *state; /* the store's */
} StorageOutput;

typedef struct StorageTraits
{
	/* A move is one step, and takes a directory too.  If not, it copies a file and removes it. */
	bool renames;

	/* If not, a directory exists while a file lies below it, or the mark of storage_mark_directory. */
	bool has_directories;
} StorageTraits;

typedef enum StorageOutcome
{
	STORAGE_MOVED,
	STORAGE_NO_SOURCE, /* which is also what a move finds that was made before */
	STORAGE_TAKEN,
} StorageOutcome;

/* A file to move or to copy. */
typedef struct StorageTransfer
{
	const char *source;
	const char *target;
	StorageVersion version; /* of the source; a move needs only the size, which may be -1 */

	/*
	 * For a move.  Where it takes several steps, the target is marked with the token, which is
	 * letters and digits.  So the move can be finished after a crash, by one with the same token.
	 */
	bool replaces;
	const char *token; /* may be NULL */
	StorageOutcome outcome;
} StorageTransfer;

/* A directory to list, and what storage_list_if_exists would give. */
typedef struct StorageListing
{
	const char *path;
	StorageEntry *entries;
	int count;
	bool may_be_denied; /* a remote one that is denied counts as missing */
} StorageListing;

/* What a store doesn't tell is -1. */
typedef struct StorageHealth
{
	int64 capacity; /* bytes, as are the next two */
	int64 used;
	int64 remaining;
	int64 live_nodes;
	int64 dead_nodes;
	int64 under_replicated_blocks;
	int64 missing_blocks;
	int64 corrupt_blocks;
} StorageHealth;

/* The table's server, as the current role.  With InvalidOid it is as storage_for_role, but shows all. */
extern Storage *storage_for_table(Oid table);

/* As with other wrappers, a view reads by its owner's user mapping.  InvalidOid changes nothing. */
extern void storage_act_as(Storage *storage, Oid role);

/* For what a role does in a store without a table.  It checks that the role may use the server. */
extern Storage *storage_for_server(Oid server);

/*
 * For a table that is to be made over a location: the server that reaches its store, if it names a
 * remote one, or else hive_fdw.default_server.  A local path needs no right to use that server.
 */
extern Storage *storage_for_location(const char *location);

/* The server that hive_fdw.default_server names; or that of this name, if it is not NULL. */
extern Oid storage_find_server(const char *name);

/*
 * For work on the files of any table.  Its errors need no catalog, and show what the role may see.
 * It has no server, so it reaches a store as the transaction last did, or else by any server that
 * the role may use.  Never give it a remote path that a user has named.
 */
extern Storage *storage_for_role(void);

/*
 * As storage_for_role, but until the transaction ends it reaches the store of that path as the given
 * one does now, even if the server or the user mapping is dropped.
 */
extern Storage storage_hold(const Storage *storage, const char *path);

/* Do they reach a path at the same endpoint, and with the same credentials? */
extern bool storage_agree(const Storage *one, const Storage *other, const char *path);

/*
 * The path that a location names, without a trailing slash.  One with no scheme is in the store of
 * the Storage's server.  It checks no privilege: see path_is_local.
 */
extern char *storage_locate(const Storage *storage, const char *location);

/* Raises now the error that a first request would, if no server may be used for the path. */
extern void storage_check_reach(const Storage *storage, const char *path);

/* The other way: a location to keep in the options of a table of that server. */
extern char *storage_spell(const Storage *storage, const char *path);

/* The path of a location that must be local. */
extern char *storage_path(const char *location);

/* The path of the server's option "warehouse", or NULL. */
extern char *storage_warehouse(const Storage *storage);

/* Do the server's locations without a scheme mean local files? */
extern bool storage_is_local(const Storage *storage);

extern const StorageTraits *storage_traits(const char *path);

/* The entries of a directory, in any order.  The second gives NULL if there is none. */
extern StorageEntry *storage_list(Storage *storage, const char *path, int *count);
extern StorageEntry *storage_list_if_exists(Storage *storage, const char *path, int *count);

/* Fills in the kind and version, unless the listing has. */
extern void storage_examine(Storage *storage, const char *path, StorageEntry *entry);
extern NO_RETURN void storage_report_missing(Storage *storage, const char *path);

/* What is at a path, without following a link at its end. */
extern StorageEntry storage_inspect(Storage *storage, const char *path);
#define storage_exists(storage, path) (storage_inspect(storage, path).kind != STORAGE_MISSING)

/* Of an entry that was listed or inspected at that path. */
extern StorageDetails storage_details(const char *path, const StorageEntry *entry);

/* Does a path lead to something?  A local one raises no error. */
extern bool storage_reaches(Storage *storage, const char *path);

/*
 * The one name of what a path leads to, with no link, "." or ".." in it.  The part that doesn't
 * exist is kept as it is.  A remote path is its own, and costs no request.
 */
extern char *storage_resolve(Storage *storage, const char *path);

/* A handle that can open one file after another.  The path must last while the file is open. */
extern StorageFile *storage_handle(Storage *storage);
extern void storage_open(StorageFile *file, const char *path, const StorageVersion *version);

/*
 * Tells a handle of a range that it will read, after those that it was told of before.  Remote ones
 * are fetched ahead, many at once, and each by one request.
 */
extern void storage_expect(StorageFile *file, const char *path, const StorageVersion *version,
						   int64 start, int64 end);

/* Reads all the bytes asked for, or up to the listed size; returns how many. */
extern size_t storage_read(StorageFile *file, char *buffer, size_t length, int64 offset);

/* An error unless the file is still the one listed, or may be.  Returns whether it has grown. */
extern bool storage_verify(StorageFile *file);
extern NO_RETURN void storage_report_change(StorageFile *file, const char *what);
extern void storage_close(StorageFile *file);

/*
 * A new file; or one that may exist, and to which each write of any process is added whole.  Any
 * number may be open at once.  A remote file is held in a temporary one, and is sent when finished.
 */
extern StorageOutput *storage_create(Storage *storage, const char *path);
extern StorageOutput *storage_extend(Storage *storage, const char *path); /* a local one only */
extern void storage_write(StorageOutput *output, const char *bytes, size_t length);

/* Closes and frees it.  Only storage_sync makes a local file last through a power cut. */
extern void storage_finish(StorageOutput *output);

/* A small text file, whole.  storage_get gives NULL unless there is a regular file. */
extern void storage_put(Storage *storage, const char *path, const char *text);
extern char *storage_get(Storage *storage, const char *path);

/* Makes a new file of the bytes that a regular file has in that version, in any store. */
extern void storage_copy_between(Storage *from, const char *source, const StorageVersion *version,
								 Storage *to, const char *target);

/* Makes the bytes of these files, and the names in these directories, last through a power cut. */
extern void storage_sync_all(Storage *storage, List *paths);
#define storage_sync(storage, path) storage_sync_all(storage, list_make1((void *) (path)))

/*
 * Makes the missing directories of a path.  Returns the highest that it made, or NULL.  In a store
 * that has none it does nothing; there, the second call makes an empty one show.
 */
extern char *storage_make_directories(Storage *storage, const char *path);
#define storage_mark_directory(storage, path) \
	storage_mark_directories(storage, list_make1((void *) (path)))

/*
 * Could what is at a path, or could be put there, be moved to that directory?  False if it is in
 * another store or file system, and an error if it is denied.
 */
extern bool storage_can_move(Storage *storage, const char *path, const char *directory);

/*
 * Within one store, to a directory that exists, and over any file at the target.  A store that
 * doesn't rename moves a directory a file at a time.
 */
extern void storage_move(Storage *storage, const char *source, const char *target);

/* A file or an empty directory.  Returns whether it is gone; only a remote one raises errors. */
extern bool storage_remove(Storage *storage, const char *path);

/* The same for a directory with all in it, as far as it can. */
extern bool storage_remove_tree(Storage *storage, const char *path);

/*
 * The same for many, in no order: a remote store is sent many requests at once.  The lists are of
 * StorageListing, of StorageOutput, of StorageTransfer, and of paths.  A move tells its outcome
 * instead of raising an error for it, and a removal returns the paths that stay.
 */
extern void storage_list_all(Storage *storage, List *listings);
extern void storage_finish_all(List *outputs);
extern void storage_copy_all(Storage *storage, List *transfers);
extern void storage_move_all(Storage *storage, List *transfers);
extern void storage_mark_directories(Storage *storage, List *paths);
extern List *storage_remove_all(Storage *storage, List *paths);

/* The same for paths that are known to be no directories, which S3 takes a thousand at a time. */
extern List *storage_remove_files(Storage *storage, List *paths);

/* Of one file.  Returns false if the store keeps no replicas that can be set. */
extern bool storage_set_replication(Storage *storage, const char *path, int replication);

/* Of one path, in HDFS alone: else it returns false.  -1 and NULL leave a part as it is. */
extern bool storage_set_access(Storage *storage, const char *path, int permissions,
							   const char *owner, const char *group);

/* Of the store that a path is in; with NULL, of the root of the server's own. */
extern StorageHealth storage_health(Storage *storage, const char *path);

/*
 * File names and raw values are shown only to a role that may read the whole table.  storage_name
 * gives the words for a path in a message: 'file "/a/b"', or 'a file of table "t"'.
 */
extern bool storage_may_reveal(const Storage *storage);
extern char *storage_name(const Storage *storage, const char *noun, const char *path);

#endif
