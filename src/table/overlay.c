/*
 * overlay.c
 *		Directories as they will be once edits are done.
 */
#include "table/overlay.h"

#include "utils/memutils.h"

#include "storage/path.h"

typedef struct Fate
{
	const char *source;
	const Edit *edit;
} Fate;

/* A directory that an edit names, or that lies above one. */
typedef struct Directory
{
	const char *path;
	bool is_linked; /* it is among its parent's children */
	bool is_made;
	bool is_unmade;
	List *children; /* Directories */
	List *added;	/* Edits */
} Directory;

struct Overlay
{
	HTAB *fates;
	HTAB *directories;
	EditCursor applied;
};

/* Of overlay_of_all. */
static MemoryContext shared_memory;
static Overlay *shared;

static Directory *
enter_directory(Overlay *overlay, const char *path)
{
	return path_map_enter(overlay->directories, path, sizeof(Directory));
}

static Directory *
make_directory(Overlay *overlay, const char *path)
{
	Directory *lowest = enter_directory(overlay, path);

	for (Directory *directory = lowest; !directory->is_made && !path_is_root(directory->path);)
	{
		Directory *parent = enter_directory(overlay, path_parent(directory->path));

		if (!directory->is_linked)
			parent->children = lappend(parent->children, directory);
		directory->is_linked = directory->is_made = true;
		directory->is_unmade = false;
		directory = parent;
	}
	return lowest;
}

static void
apply_edit(Overlay *overlay, const Edit *edit)
{
	Directory *directory;

	if (edit->kind == EDIT_ADD || edit->kind == EDIT_REMOVE)
		((Fate *) path_map_enter(overlay->fates, edit->source, sizeof(Fate)))->edit = edit;
	if (edit->kind == EDIT_ADD)
	{
		directory = make_directory(overlay, path_parent(edit->path));
		directory->added = lappend(directory->added, (void *) edit);
	}
	else if (edit->kind == EDIT_MAKE)
		make_directory(overlay, edit->path);
	else if (edit->kind == EDIT_UNMAKE)
	{
		directory = enter_directory(overlay, edit->path);
		directory->is_made = false;
		directory->is_unmade = true;
	}
}

/* Makes one if it is NULL. */
static Overlay *
advance(Overlay *overlay, int edit_count)
{
	if (overlay == NULL)
	{
		overlay = palloc(sizeof(Overlay));
		*overlay =
			(Overlay){.fates = path_map(sizeof(Fate)), .directories = path_map(sizeof(Directory))};
	}
	while (overlay->applied.count < edit_count)
		apply_edit(overlay, pending_next(&overlay->applied));
	return overlay;
}

Overlay *
overlay_build(int edit_count)
{
	return edit_count == 0 ? NULL : advance(NULL, edit_count);
}

static void
forget_shared(void *unused)
{
	shared_memory = NULL;
	shared = NULL;
}

Overlay *
overlay_of_all(void)
{
	static MemoryContextCallback cleanup = {.func = forget_shared};

	if (pending_edits() == NIL)
		return NULL;
	if (shared_memory != NULL && (shared == NULL || !pending_stands(&shared->applied)))
		MemoryContextDelete(shared_memory);
	if (shared_memory == NULL)
	{
		shared_memory = AllocSetContextCreate(TopTransactionContext, "hive_fdw overlay",
											  ALLOCSET_DEFAULT_SIZES);
		MemoryContextRegisterResetCallback(shared_memory, &cleanup);
	}

	MemoryContext caller = MemoryContextSwitchTo(shared_memory);
	Overlay *behind = shared;

	/* An error must not leave one with half of an edit. */
	shared = NULL;
	shared = advance(behind, list_length(pending_edits()));
	MemoryContextSwitchTo(caller);
	return shared;
}

const Edit *
overlay_fate(Overlay *overlay, const char *source)
{
	const Fate *fate = overlay ? path_map_find(overlay->fates, source) : NULL;

	return fate ? fate->edit : NULL;
}

static const Directory *
find_directory(Overlay *overlay, const char *path)
{
	return overlay ? path_map_find(overlay->directories, path) : NULL;
}

int
overlay_count_children(Overlay *overlay, const char *path)
{
	const Directory *directory = find_directory(overlay, path);

	return directory ? list_length(directory->children) : 0;
}

bool
overlay_makes(Overlay *overlay, const char *path)
{
	const Directory *directory = find_directory(overlay, path);

	return directory != NULL && directory->is_made;
}

bool
overlay_unmakes(Overlay *overlay, const char *path)
{
	const Directory *directory = find_directory(overlay, path);

	return directory != NULL && directory->is_unmade;
}

void
overlay_apply_one(Overlay *overlay, const char *path, StorageEntry *entry)
{
	if (overlay == NULL)
		return;
	if (overlay_makes(overlay, path))
		entry->kind = STORAGE_DIRECTORY;
	else if (overlay_unmakes(overlay, path) || overlay_fate(overlay, path) != NULL)
		entry->kind = STORAGE_MISSING;

	const Directory *parent = find_directory(overlay, path_parent(path));
	ListCell *cell;

	foreach(cell, parent && entry->kind == STORAGE_MISSING ? parent->added : NIL)
	{
		const Edit *edit = lfirst(cell);

		if (strcmp(edit->path, path) != 0 || overlay_fate(overlay, edit->source) != edit)
			continue;
		*entry = (StorageEntry){
			.name = entry->name, .kind = STORAGE_FILE, .version.size = -1, .source = edit->source};
		return;
	}
}

StorageEntry *
overlay_apply(Overlay *overlay, const char *path, StorageEntry *entries, int *count)
{
	const Directory *directory = find_directory(overlay, path);
	List *children = directory ? directory->children : NIL;
	List *added = directory ? directory->added : NIL;
	ListCell *cell;

	if (overlay == NULL || (entries == NULL && !overlay_makes(overlay, path)))
		return entries;

	StorageEntry *result =
		palloc((*count + list_length(children) + list_length(added)) * sizeof(StorageEntry));
	int kept = 0;

	for (int i = 0; entries != NULL && i < *count; i++)
	{
		char *child = path_join(path, entries[i].name);

		if (find_directory(overlay, child) == NULL && overlay_fate(overlay, child) == NULL)
			result[kept++] = entries[i];
		pfree(child);
	}
	foreach(cell, children)
		if (((Directory *) lfirst(cell))->is_made)
			result[kept++] =
				(StorageEntry){.name = pstrdup(path_name(((Directory *) lfirst(cell))->path)),
							   .kind = STORAGE_DIRECTORY,
							   .version.size = -1};
	foreach(cell, added)
	{
		const Edit *edit = lfirst(cell);

		if (overlay_fate(overlay, edit->source) == edit)
			result[kept++] = (StorageEntry){.name = pstrdup(path_name(edit->path)),
											.kind = STORAGE_FILE,
											.version.size = -1,
											.source = edit->source};
	}
	*count = kept;
	return result;
}
