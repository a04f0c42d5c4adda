/*
 * path.h
 *		Paths as text.  Nothing here looks at a store.
 *
 * A path starts with its root: "/" for a local one, or as "hdfs://namenode:9000" or "s3://bucket".
 */
#ifndef HIVE_STORAGE_PATH_H
#define HIVE_STORAGE_PATH_H

#include "compat.h"

#include "utils/hsearch.h"

/* The bytes in a name that every file system takes. */
#define PATH_MAX_NAME 255

/* The hidden directory, in a table's or in the warehouse, that holds all that is ours. */
#define PATH_CONTROL ".hive_fdw"

/* Either part may be "". */
extern char *path_join(const char *parent, const char *name);

/* The length of a path's root; 0 if it is relative. */
extern size_t path_root_length(const char *path);
#define path_is_local(path) ((path)[0] == '/')
#define path_is_root(path) ((path)[path_root_length(path)] == '\0')
extern bool path_same_root(const char *left, const char *right);

/* The path within its store, which starts with "/". */
extern const char *path_in_store(const char *path);

/* Of "/a" it is "/", of "a" it is "", and of a root it is that root. */
extern char *path_parent(const char *path);
extern const char *path_name(const char *path);

/* The rest of a path that is at or below a directory, or NULL. */
extern const char *path_below(const char *directory, const char *path);

/* The lowest path that two of one root are at or below. */
extern const char *path_common(const char *one, const char *other);

/* The names in a path. */
extern List *path_split(const char *path);

/* An order in which a directory is followed at once by all that is in it. */
extern int path_compare(const char *left, const char *right);

/*
 * A hash table in the current memory context, whose entries start with a "const char *" that is not
 * copied.  A new entry is zero after that.
 */
extern HTAB *path_map(size_t entry_size);
extern void *path_map_find(HTAB *map, const char *path);
extern void *path_map_enter(HTAB *map, const char *path, size_t entry_size);

/* The same with nothing but the paths.  path_set_add returns whether the path is new. */
#define path_set() path_map(sizeof(char *))
#define path_set_has(set, path) (path_map_find(set, path) != NULL)
extern bool path_set_add(HTAB *set, const char *path);

#endif
