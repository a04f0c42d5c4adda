/*
 * files.c
 *		Changes to files and directories that are named by their paths.
 */
#include "commit/files.h"

#include "commit/safety.h"
#include "commit/trash.h"
#include "table/browse.h"
#include "table/control.h"

/* For more names, their directory is locked and listed. */
#define FEW_NAMES 4

/* All at and below some names of a directory. */
typedef struct Tree
{
	List *files;	   /* PathItems */
	List *directories; /* paths, each after those in it */
	List *controls;	   /* the paths of PATH_CONTROLs */
} Tree;

static void
lock_names(Storage *storage, const char *directory, List *names, bool removes)
{
	ListCell *cell;

	foreach(cell, names)
	{
		safety_check_directory(path_parent(lfirst(cell)));
		safety_check_name(path_name(lfirst(cell)));
		if (list_length(names) <= FEW_NAMES)
			change_lock_path(storage, path_join(directory, lfirst(cell)), removes);
	}
	if (list_length(names) > FEW_NAMES)
		change_lock_path(storage, directory, removes);
}

static Browser *
open_names(Storage *storage, const char *directory, List *names)
{
	return browse_open(storage,
					   list_length(names) == 1 ? path_join(directory, linitial(names)) : directory);
}

/* The PathItems of those that exist. */
static List *
find_names(Browser *browser, const char *directory, List *names)
{
	HTAB *wanted = path_set();
	HTAB *seen = path_set();
	List *parents = NIL;
	List *items = NIL;
	ListCell *parent;
	ListCell *cell;

	foreach(cell, names)
	{
		char *path = path_join(directory, lfirst(cell));
		PathItem *item = path_set_add(wanted, path) && list_length(names) <= FEW_NAMES
							 ? browse_find(browser, path)
							 : NULL;

		if (item != NULL)
			items = lappend(items, item);
		if (list_length(names) > FEW_NAMES && path_set_add(seen, path_parent(path)))
			parents = lappend(parents, path_parent(path));
	}
	browse_expect_directories(browser, parents);
	foreach(parent, parents)
		foreach(cell, browse_list(browser, lfirst(parent)))
			if (path_set_has(wanted, ((PathItem *) lfirst(cell))->path))
				items = lappend(items, lfirst(cell));
	return items;
}

static void
add_items(Tree *tree, Browser *browser, List *items)
{
	ListCell *cell;

	check_stack_depth();
	browse_expect(browser, items);
	foreach(cell, items)
	{
		PathItem *item = lfirst(cell);

		if (!item_is_tree(item))
			tree->files = lappend(tree->files, item);
		else if (strcmp(path_name(item->path), PATH_CONTROL) == 0)
			tree->controls = lappend(tree->controls, (void *) item->path);
		else
		{
			browse_expect_tree(browser, item);
			add_items(tree, browser, browse_list(browser, item->path));
			tree->directories = lappend(tree->directories, (void *) item->path);
		}
	}
}

static NO_RETURN void
refuse_vacating(Storage *storage, const char *control, const char *detail, const char *hint)
{
	ereport(ERROR, errcode(ERRCODE_OBJECT_IN_USE),
			errmsg("cannot remove or move %s",
				   storage_name(storage, "directory", path_parent(control))),
			errdetail_internal("%s", detail), errhint("%s", hint));
}

static void
check_area(Storage *storage, const char *control, const char *name)
{
	char *path = path_join(control, name);
	ListCell *cell;

	foreach(cell, area_list())
	{
		const Area *area = lfirst(cell);

		if (strcmp(area->path, path) == 0 && !area->holds_tables)
			return;
	}
	refuse_vacating(storage, control, "A transaction has files staged in it.",
					"If that is another server's or database's, and has ended, use the directory "
					"there first.");
}

/* What is ours in a directory that goes.  Its trash is kept in that of the area's root. */
static void
vacate_control(const Area *area, Storage *storage, const char *control)
{
	int count;
	StorageEntry *entries = storage_list_if_exists(storage, control, &count);

	for (int i = 0; i < count; i++)
	{
		const char *name = entries[i].name;

		if (control_is(name, CONTROL_MARKER))
			refuse_vacating(storage, control, "It belongs to a managed table.",
							"Drop, truncate or rename the table instead.");
		if (control_is(name, CONTROL_AREA))
			check_area(storage, control, name);
		else if (control_is(name, CONTROL_STAMP))
			pending_add(&(Edit){
				.kind = EDIT_REMOVE, .source = path_join(control, name), .staging = area->path});
	}
	trash_relocate(storage, path_parent(control), area);
	pending_add(&(Edit){.kind = EDIT_UNMAKE, .path = control, .staging = area->path});
}

/* Once its files are taken care of. */
static void
vacate(const Area *area, Storage *storage, const Tree *tree)
{
	ListCell *cell;

	foreach(cell, tree->controls)
		vacate_control(area, storage, lfirst(cell));
	foreach(cell, tree->directories)
		pending_add(&(Edit){.kind = EDIT_UNMAKE, .path = lfirst(cell), .staging = area->path});
}

static void
discard(Change *change, const PathItem *item)
{
	MemoryContext caller = MemoryContextSwitchTo(change->memory);
	const char *below = pstrdup(path_below(change->root, item->path));
	ChangedFile *file = palloc(sizeof(ChangedFile));

	*file = (ChangedFile){.place = {path_parent(below), path_name(below), -1},
						  .source = pstrdup(item->source),
						  .version.size = item->is_link ? 0 : item->entry.version.size};
	change->discarded.files = lappend(change->discarded.files, file);
	MemoryContextSwitchTo(caller);
}

static void
check_removable(Storage *storage, Browser *browser, const PathItem *item, FilesRemoval how)
{
	ListCell *cell;

	if (how.only_empty ? !item_is_tree(item) : item_is_tree(item) && !how.is_recursive)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg(how.only_empty ? "%s is not a directory" : "%s is a directory",
					   storage_name(storage, "path", item->path)),
				how.only_empty ? 0 : errhint("To remove it with all in it, ask for recursion."));
	foreach(cell, how.only_empty ? browse_list(browser, item->path) : NIL)
		if (strcmp(path_name(((PathItem *) lfirst(cell))->path), PATH_CONTROL) != 0)
			ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
					errmsg("%s is not empty", storage_name(storage, "directory", item->path)));
}

List *
files_remove(Storage *storage, const char *directory, List *names, FilesRemoval how)
{
	safety_check_files(storage, directory);
	lock_names(storage, directory, names, true);

	Browser *browser = open_names(storage, directory, names);
	List *items = find_names(browser, directory, names);
	Tree tree = {0};
	List *paths = NIL;
	ListCell *cell;

	foreach(cell, items)
	{
		check_removable(storage, browser, lfirst(cell), how);
		paths = lappend(paths, (void *) ((PathItem *) lfirst(cell))->path);
	}
	add_items(&tree, browser, items);
	browse_close(browser);
	if (items == NIL)
		return NIL;

	Change *change = change_begin_files(storage, directory);
	const Area *area = change->area;

	change->skips_trash = how.skips_trash;
	foreach(cell, tree.files)
		discard(change, lfirst(cell));
	foreach(cell, tree.directories)
		change->discarded.directories =
			lappend(change->discarded.directories, (void *) path_below(directory, lfirst(cell)));
	change_finish(change);
	vacate(area, storage, &tree);
	return paths;
}

void
files_make_directory(Storage *storage, const char *directory)
{
	safety_check_files(storage, directory);
	change_lock_path(storage, directory, false);

	Change *change = change_begin_files(storage, directory);

	change_add_partition(change, "");
	change_finish(change);
}

static NO_RETURN void
report_taken(Storage *storage, const PathItem *item, bool is_file)
{
	ereport(ERROR, errcode(ERRCODE_DUPLICATE_FILE),
			errmsg("%s already exists",
				   storage_name(storage, item_is_tree(item) ? "directory" : "file", item->path)),
			is_file && !item_is_tree(item) ? errhint("To replace it, ask for an overwrite.") : 0);
}

/* The PathItems at and below some names of a Change's directory, by their paths from there. */
typedef struct Present
{
	const char *path;
	const PathItem *item;
} Present;

static HTAB *
find_present(Change *change, List *names)
{
	Browser *browser = open_names(change->table->storage, change->root, names);
	HTAB *present = path_map(sizeof(Present));
	Tree tree = {0};
	ListCell *cell;

	add_items(&tree, browser, find_names(browser, change->root, names));
	browse_close(browser);
	foreach(cell, tree.directories)
	{
		PathItem *item = palloc(sizeof(PathItem));

		*item = (PathItem){.path = lfirst(cell), .entry.kind = STORAGE_DIRECTORY};
		tree.files = lappend(tree.files, item);
	}
	foreach(cell, tree.files)
		((Present *) path_map_enter(
			 present, path_below(change->root, ((PathItem *) lfirst(cell))->path), sizeof(Present)))
			->item = lfirst(cell);
	return present;
}

static void
make_room(Change *change, HTAB *present, const char *path, bool is_file, bool overwrites)
{
	const Present *found = path_map_find(present, path);

	if (found == NULL)
		return;
	if (!overwrites || item_is_tree(found->item) == is_file)
		report_taken(change->table->storage, found->item, is_file);
	if (is_file)
		discard(change, found->item);
}

static char *
first_name(const char *path)
{
	return pnstrdup(path, strcspn(path, "/"));
}

void
files_replace(Change *change, List *paths)
{
	HTAB *seen = path_set();
	List *names = NIL;
	ListCell *cell;

	foreach(cell, paths)
		if (path_set_add(seen, first_name(lfirst(cell))))
			names = lappend(names, first_name(lfirst(cell)));
	lock_names(change->table->storage, change->root, names, true);

	HTAB *present = find_present(change, names);

	foreach(cell, paths)
		make_room(change, present, lfirst(cell), true, true);
}

StorageOutput *
files_create(Storage *storage, const char *directory, const char *name, bool overwrites,
			 Change **change)
{
	List *names = list_make1((void *) name);

	safety_check_files(storage, directory);
	safety_check_target(storage, path_join(directory, name));
	lock_names(storage, directory, names, overwrites);
	*change = change_begin_files(storage, directory);
	make_room(*change, find_present(*change, names), name, true, overwrites);

	char *staged = staging_new_path(change_staging(*change), name);

	change_add_file(*change, "", name, staged);
	return storage_create(storage, staged);
}

/* Where a source goes, from the target's directory. */
static const char *
target_of(const FilesTransfer *transfer, const char *source)
{
	const char *below = path_below(transfer->source_directory, source);

	for (const char *name = linitial(transfer->names); (name = strchr(name, '/')) != NULL; name++)
		below = strchr(below, '/') + 1;
	return transfer->new_name ? psprintf("%s%s", transfer->new_name, below + strcspn(below, "/"))
							  : below;
}

static List *
target_names(const FilesTransfer *transfer)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, transfer->names)
	{
		char *source = path_join(transfer->source_directory, lfirst(cell));
		const char *name = target_of(transfer, source);
		char *target = path_join(transfer->target_directory, name);

		names = lappend(names, (void *) name);
		if (path_below(source, target) != NULL)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("cannot %s %s %s itself", transfer->moves ? "move" : "copy",
						   storage_name(transfer->from, "path", source),
						   strcmp(source, target) == 0 ? "onto" : "into"));
	}
	return names;
}

int64
files_transfer(const FilesTransfer *transfer)
{
	List *names = target_names(transfer);
	const char *origin = transfer->source_directory;
	Tree tree = {0};
	ListCell *cell;

	safety_check_files(transfer->to, transfer->target_directory);
	if (transfer->moves)
	{
		safety_check_files(transfer->from, origin);
		lock_names(transfer->from, origin, transfer->names, true);
	}
	lock_names(transfer->to, transfer->target_directory, names, transfer->overwrites);

	Change *change = change_begin_files(transfer->to, transfer->target_directory);
	HTAB *present = find_present(change, names);
	const Area *left = transfer->moves ? area_for(transfer->from, origin) : NULL;
	Browser *browser = open_names(transfer->from, origin, transfer->names);

	/* All that is moved is locked, and what is staged is this transaction's own. */
	change->locked_directory = "";
	add_items(&tree, browser, find_names(browser, origin, transfer->names));
	foreach(cell, tree.directories)
	{
		const char *target = target_of(transfer, lfirst(cell));

		make_room(change, present, target, false, transfer->overwrites);
		change_add_partition(change, target);
	}
	foreach(cell, tree.files)
	{
		const PathItem *item = lfirst(cell);
		const char *target = target_of(transfer, item->path);

		CHECK_FOR_INTERRUPTS();
		make_room(change, present, target, true, transfer->overwrites);
		change_take_file(change, path_parent(target), path_name(target), transfer->from,
						 item->source, &item->entry.version, transfer->moves);
	}
	change_finish(change);
	browse_close(browser);
	if (transfer->moves)
		vacate(left, transfer->from, &tree);
	return list_length(tree.files);
}
