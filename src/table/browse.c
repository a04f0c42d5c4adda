/*
 * browse.c
 *		Files and directories at and below a path, as a statement sees them.
 */
#include "table/browse.h"

#include "table/atlas.h"
#include "table/view.h"

struct Browser
{
	Table table; /* with only a name, a Storage and a path */
	TableView seen;
	Atlas *atlas;
};

Browser *
browse_open(Storage *storage, const char *root)
{
	Browser *browser = palloc(sizeof(Browser));

	*browser = (Browser){.table = {.name = root, .storage = storage, .path = root},
						 .atlas = atlas_create(storage)};
	browser->seen = view_open_path(&browser->table);
	return browser;
}

void
browse_verify(Browser *browser)
{
	view_verify(&browser->table, browser->seen);
}

void
browse_close(Browser *browser)
{
	browse_verify(browser);
	view_close(browser->seen.view);
}

static PathItem *
make_item(Browser *browser, const char *path, StorageEntry entry)
{
	Storage *storage = browser->table.storage;
	PathItem *item = palloc(sizeof(PathItem));

	*item = (PathItem){.path = path, .source = entry.source ? entry.source : path, .entry = entry};
	if (entry.source != NULL)
		atlas_load_parents(browser->atlas, list_make1((void *) entry.source));
	if (entry.source != NULL || path_is_local(path))
	{
		StorageEntry found = atlas_inspect(browser->atlas, item->source);

		/* A directory that this transaction makes is not there yet. */
		if (found.kind != STORAGE_MISSING || entry.kind != STORAGE_DIRECTORY)
			item->entry = found;
	}
	if (item->entry.kind == STORAGE_SPECIAL)
	{
		StorageEntry target = {.version.size = -1};

		item->is_link = true;
		storage_examine(storage, item->source, &target);
		if (target.kind != STORAGE_MISSING)
			item->entry = target;
	}
	return item->entry.kind == STORAGE_MISSING ? NULL : item;
}

PathItem *
browse_find(Browser *browser, const char *path)
{
	StorageEntry entry = storage_inspect(browser->table.storage, path);

	view_amend(browser->seen.view, path, &entry);
	return entry.kind == STORAGE_MISSING ? NULL : make_item(browser, path, entry);
}

static int
compare_items(const ListCell *left, const ListCell *right)
{
	return strcmp(((PathItem *) lfirst(left))->path, ((PathItem *) lfirst(right))->path);
}

List *
browse_list(Browser *browser, const char *directory)
{
	int count;
	StorageEntry *entries = atlas_list(browser->atlas, directory, &count);
	List *items = NIL;

	/* The filter works in place. */
	if (entries != NULL)
		entries =
			memcpy(palloc(count * sizeof(StorageEntry)), entries, count * sizeof(StorageEntry));
	entries = view_filter(browser->seen.view, browser->table.storage, directory, directory, entries,
						  &count);
	for (int i = 0; i < count; i++)
	{
		PathItem *item = make_item(browser, path_join(directory, entries[i].name), entries[i]);

		CHECK_FOR_INTERRUPTS();
		if (item != NULL)
			items = lappend(items, item);
	}
	list_sort(items, compare_items);
	return items;
}

void
browse_expect(Browser *browser, List *items)
{
	List *directories = NIL;
	ListCell *cell;

	foreach(cell, items)
		if (item_is_tree((PathItem *) lfirst(cell)))
			directories = lappend(directories, (void *) ((PathItem *) lfirst(cell))->path);
	atlas_load(browser->atlas, directories);
}

void
browse_expect_tree(Browser *browser, const PathItem *item)
{
	if (item_is_tree(item))
		atlas_load_tree(browser->atlas, item->path);
}

void
browse_expect_directories(Browser *browser, List *paths)
{
	atlas_load(browser->atlas, paths);
}
