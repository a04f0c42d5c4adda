/*
 * path.c
 *		Paths as text.
 */
#include "storage/path.h"

#include "common/hashfn.h"

char *
path_join(const char *parent, const char *name)
{
	size_t length = strlen(parent);
	char *path = palloc(length + strlen(name) + 2);

	memcpy(path, parent, length + 1);
	if (length > 0 && parent[length - 1] != '/' && *name != '\0')
		path[length++] = '/';
	memcpy(path + length, name, strlen(name) + 1);
	return path;
}

size_t
path_root_length(const char *path)
{
	size_t scheme = strcspn(path, "/");

	if (scheme == 0)
		return path_is_local(path);
	if (strncmp(path + scheme - 1, "://", 3) != 0)
		return 0;
	return scheme + 2 + strcspn(path + scheme + 2, "/");
}

bool
path_same_root(const char *left, const char *right)
{
	size_t length = path_root_length(left);

	return length == path_root_length(right) && strncmp(left, right, length) == 0;
}

const char *
path_in_store(const char *path)
{
	return path_is_local(path) ? path : path_is_root(path) ? "/" : path + path_root_length(path);
}

char *
path_parent(const char *path)
{
	const char *slash = strrchr(path, '/');

	return pnstrdup(path, slash == NULL ? 0 : Max((size_t) (slash - path), path_root_length(path)));
}

const char *
path_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *
path_below(const char *directory, const char *path)
{
	size_t length = strlen(directory);

	if (strncmp(directory, path, length) != 0)
		return NULL;
	if (length == 0 || directory[length - 1] == '/' || path[length] == '\0')
		return path + length;
	return path[length] == '/' ? path + length + 1 : NULL;
}

const char *
path_common(const char *one, const char *other)
{
	while (path_below(one, other) == NULL)
		one = path_parent(one);
	return one;
}

List *
path_split(const char *path)
{
	List *names = NIL;
	char *position;

	for (char *name = strtok_r(pstrdup(path), "/", &position); name != NULL;
		 name = strtok_r(NULL, "/", &position))
		names = lappend(names, name);
	return names;
}

static int
rank(char byte)
{
	return byte == '\0' ? 0 : byte == '/' ? 1 : (unsigned char) byte + 1;
}

int
path_compare(const char *left, const char *right)
{
	while (*left != '\0' && *left == *right)
	{
		left++;
		right++;
	}
	return rank(*left) - rank(*right);
}

static uint32
hash_key(const void *key, Size size)
{
	const char *path = *(const char *const *) key;

	return hash_bytes((const unsigned char *) path, (int) strlen(path));
}

static int
compare_keys(const void *left, const void *right, Size size)
{
	return strcmp(*(const char *const *) left, *(const char *const *) right);
}

HTAB *
path_map(size_t entry_size)
{
	HASHCTL control = {.keysize = sizeof(char *),
					   .entrysize = entry_size,
					   .hash = hash_key,
					   .match = compare_keys,
					   .hcxt = CurrentMemoryContext};

	return hash_create("hive_fdw paths", 16, &control,
					   HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT);
}

void *
path_map_find(HTAB *map, const char *path)
{
	return map ? hash_search(map, &path, HASH_FIND, NULL) : NULL;
}

void *
path_map_enter(HTAB *map, const char *path, size_t entry_size)
{
	bool found;
	char *entry = hash_search(map, &path, HASH_ENTER, &found);

	if (!found)
		memset(entry + sizeof(char *), 0, entry_size - sizeof(char *));
	return entry;
}

bool
path_set_add(HTAB *set, const char *path)
{
	bool found;

	hash_search(set, &path, HASH_ENTER, &found);
	return !found;
}
