/*
 * ops.h
 *		The table of functions of a store.  Private to this folder; storage.h describes them.
 */
#ifndef HIVE_STORAGE_OPS_H
#define HIVE_STORAGE_OPS_H

#include "storage/storage.h"

typedef struct StorageOps
{
	StorageTraits traits;
	const struct HttpProtocol *protocol; /* of a remote store */

	/* The paths in a list all have one root. */
	void (*list)(Storage *storage, List *listings);
	void (*examine)(Storage *storage, const char *path, bool follow_link, StorageEntry *entry);

	void (*open)(StorageFile *file);

	/* Reads some bytes; returns 0 only at the end of the file. */
	size_t (*read)(StorageFile *file, char *buffer, size_t length, int64 offset);

	/* The version of the open file now; false if it has been removed. */
	bool (*current)(StorageFile *file, StorageVersion *version);

	/* Must not raise an error. */
	void (*close)(StorageFile *file);

	void (*create)(StorageOutput *output, bool may_exist);
	void (*write)(StorageOutput *output, const char *bytes, size_t length);
	void (*finish)(List *outputs);
	void (*move)(Storage *storage, List *transfers);
	List *(*remove)(Storage *storage, List *paths);

	void (*make_directories)(Storage *storage, List *paths);
	void (*health)(Storage *storage, const char *path, StorageHealth *health);

	/* The rest may be NULL, and are then done with those above, or not at all. */
	void (*copy)(Storage *storage, List *transfers);
	bool (*can_move)(Storage *storage, const char *path, const char *directory);
	List *(*remove_files)(Storage *storage, List *paths);
	bool (*remove_tree)(Storage *storage, const char *path);
	bool (*set_replication)(Storage *storage, const char *path, int replication);
	void (*set_access)(Storage *storage, const char *path, int permissions, const char *owner,
					   const char *group);
} StorageOps;

extern const StorageOps storage_local;
extern const StorageOps storage_webhdfs;
extern const StorageOps storage_s3;

static inline const StorageOps *
storage_ops(const char *path)
{
	return path[0] == '/' || path_root_length(path) == 0 ? &storage_local
		   : path[1] == '3'								 ? &storage_s3
														 : &storage_webhdfs;
}

/* An error unless a file that is now so is still the one listed.  Returns whether it has grown. */
extern bool storage_compare(StorageFile *file, bool exists, const StorageVersion *now);

/* The items of a list, in lists whose paths have one root.  "path" is its offset in an item, or -1. */
extern List *storage_by_root(List *items, int path);

/* A listing has entries, be they none, once it is started.  They grow in their memory context. */
extern void storage_start_listing(StorageListing *listing);
extern void storage_add_entry(StorageListing *listing, const StorageEntry *entry);

/* Copies the rest of an open file, and closes it. */
extern void storage_copy_rest(StorageFile *input, int64 offset, StorageOutput *output);

#endif
