/*
 * locate.c
 *		Finds the paths of the directories that a change writes to.
 */
#include "commit/locate.h"

#include "commit/safety.h"
#include "table/atlas.h"
#include "table/listing.h"
#include "table/partition.h"
#include "table/roster.h"

typedef struct Located
{
	const char *directory;
	const char *path;
	bool is_listed; /* the other spellings in it are in the map */
} Located;

static Located *
enter(HTAB *paths, const char *directory)
{
	return path_map_enter(paths, directory, sizeof(Located));
}

/* Those in a directory: of this name, and perhaps of all others. */
static void
note_spellings(const Table *table, Atlas *atlas, HTAB *paths, Located *parent, const char *wanted)
{
	int key = list_length(path_split(parent->directory));

	if (parent->is_listed || key >= table->key_count)
		return;

	RosterChoice choice = roster_choose(table, key, parent->path, list_make1((void *) wanted));
	int count = choice.count;
	StorageEntry *entries =
		choice.entries ? choice.entries : atlas_list(atlas, parent->path, &count);

	parent->is_listed = choice.entries == NULL;
	for (int i = 0; i < count; i++)
	{
		const char *name = entries[i].name;
		const char *respelt = partition_respell(table, key, name);

		CHECK_FOR_INTERRUPTS();

		/* Under Hive's rules any nonsense stands for NULL, but is no place for new rows. */
		if (respelt == NULL || strcmp(respelt, name) == 0 ||
			partition_unescape(strchr(respelt, '=') + 1) == NULL ||
			entries[i].kind != STORAGE_DIRECTORY || listing_hides_directory(table, key, name) ||
			atlas_has(atlas, path_join(parent->path, respelt)))
			continue;
		enter(paths, path_join(parent->directory, respelt))->path = path_join(parent->path, name);
	}
}

static Located *
locate(const Table *table, Atlas *atlas, HTAB *paths, const char *directory, bool reuse)
{
	Located *located = enter(paths, directory);

	if (located->path != NULL)
		return located;
	check_stack_depth();

	Located *parent = locate(table, atlas, paths, path_parent(directory), reuse);
	char *path = path_join(parent->path, path_name(directory));
	StorageKind kind = atlas_inspect(atlas, path).kind;

	if (kind != STORAGE_MISSING)
		safety_require_directory(table->storage, path, kind);
	else if (reuse)
		note_spellings(table, atlas, paths, parent, path_name(directory));
	if (located->path == NULL)
		located->path = path;
	return located;
}

HTAB *
locate_directories(const Table *table, const char *root, List *directories, bool reuse)
{
	HTAB *paths = path_map(sizeof(Located));
	Atlas *atlas = atlas_create(table->storage);
	List *wanted = NIL;
	ListCell *cell;

	foreach(cell, path_is_local(root) ? NIL : directories)
		for (char *directory = lfirst(cell); *directory != '\0'; directory = path_parent(directory))
			wanted = lappend(wanted, path_join(root, directory));
	atlas_load(atlas, wanted);
	enter(paths, "")->path = root;
	foreach(cell, directories)
	{
		CHECK_FOR_INTERRUPTS();
		locate(table, atlas, paths, lfirst(cell), reuse);
	}
	return paths;
}

const char *
locate_path(HTAB *paths, const char *directory)
{
	return ((Located *) path_map_find(paths, directory))->path;
}
