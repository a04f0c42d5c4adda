/*
 * intake.c
 *		Files that exist, and that a change copies, moves or removes one by one.
 */
#include "commit/change_state.h"

#include "utils/memutils.h"

#include "commit/place.h"
#include "commit/safety.h"
#include "table/lock.h"
#include "table/view.h"

/* The lock table is small.  After so many files their directories are locked, and then one above. */
#define MAX_SOURCE_LOCKS 16

/* So that a long load shows its progress. */
#define COPIES_AT_ONCE 256

static ChangedFile *
note_file(Change *change, List **files, const char *directory, const char *name, const char *source)
{
	MemoryContext caller = MemoryContextSwitchTo(change->memory);
	ChangedFile *file = palloc(sizeof(ChangedFile));

	*file =
		(ChangedFile){.place = {pstrdup(directory), pstrdup(name), -1}, .source = pstrdup(source)};
	*files = lappend(*files, file);
	MemoryContextSwitchTo(caller);
	return file;
}

ChangedFile *
change_add_file(Change *change, const char *directory, const char *name, const char *source)
{
	return note_file(change, &change->taken, directory, name, source);
}

/* The path by which edits know a file, which may itself be a link. */
static char *
resolve_file(Storage *storage, const char *path)
{
	return path_join(storage_resolve(storage, path_parent(path)), path_name(path));
}

void
change_lock_path(Storage *storage, const char *path, bool removes)
{
	safety_check_not_servers(storage, path);
	lock_path_for_work(path, true);
	view_recover_along(storage, path);
	area_claim(storage, path, removes);
}

/* The source may be a file of another table, whose readers and writers must see it go in order. */
static void
lock_source(Change *change, Storage *from, const char *source)
{
	const char *locked = source;

	if (place_needs_role(from, source))
		safety_require_write_role("move a file");
	if (change->locked_directory != NULL && path_below(change->locked_directory, source) != NULL)
		return;
	if (++change->source_locks > MAX_SOURCE_LOCKS)
	{
		const char *last = change->locked_directory;

		locked = path_parent(source);
		if (change->source_locks > 2 * MAX_SOURCE_LOCKS && path_same_root(last, source))
			locked = path_common(locked, last);
		change->locked_directory = MemoryContextStrdup(change->memory, locked);
	}
	change_lock_path(from, locked, true);
}

static bool
is_gone(const char *source)
{
	const Edit *fate = overlay_fate(overlay_of_all(), source);

	return fate != NULL && (fate->kind == EDIT_REMOVE || !path_below(fate->staging, source));
}

/*
 * The area by which a reader of the source finds a commit that is half done.  A local file that goes
 * to a local table has the table's, so that nothing of ours is made beside it.
 */
static const Area *
source_area(Change *change, Storage *from, const char *source)
{
	const Edit *fate = overlay_fate(overlay_of_all(), source);
	const Part *part = area_part_of(source);
	ListCell *cell;

	if (path_is_local(source) && path_is_local(change->root))
		return change->area;
	foreach(cell, part ? part->areas : NIL)
	{
		const Area *area = lfirst(cell);

		if (fate != NULL ? strcmp(area->path, fate->staging) == 0
						 : !area->holds_tables && path_below(area->root, source) != NULL)
			return area_for(from, area->root);
	}
	return area_for(from, path_parent(source));
}

void
change_copy_files(Change *change)
{
	ListCell *cell;

	storage_copy_all(&change->copier, change->copies);
	foreach(cell, change->copies)
		job_advance(change->staging.job, 1, ((StorageTransfer *) lfirst(cell))->version.size, 0);
	change->copies = NIL;
}

static bool
are_same(const Storage *one, const Storage *other)
{
	return one->table == other->table && one->conceals == other->conceals &&
		   one->server == other->server && one->role == other->role && one->route == other->route;
}

/* Where one Storage reaches both ends, a remote copy waits to be made with others. */
static const char *
stage_copy(Change *change, Storage *from, const char *source, const StorageVersion *version,
		   const char *name)
{
	Storage *to = change->table->storage;
	char *copy = staging_new_path(&change->staging, name);
	Storage *copier =
		path_is_local(copy) ? from
		: path_is_local(source) || (path_same_root(source, copy) && storage_agree(from, to, copy))
			? to
			: NULL;

	if (copier == NULL || (path_is_local(source) && path_is_local(copy)))
	{
		storage_copy_between(from, source, version, to, copy);
		job_advance(change->staging.job, 1, version->size, 0);
		return copy;
	}
	if (!are_same(copier, &change->copier) || list_length(change->copies) >= COPIES_AT_ONCE)
		change_copy_files(change);

	MemoryContext caller = MemoryContextSwitchTo(change->memory);
	StorageTransfer *transfer = palloc(sizeof(StorageTransfer));

	*transfer =
		(StorageTransfer){.source = pstrdup(source), .target = pstrdup(copy), .version = *version};
	change->copier = *copier;
	change->copies = lappend(change->copies, transfer);
	MemoryContextSwitchTo(caller);
	return copy;
}

void
change_take_file(Change *change, const char *directory, const char *name, Storage *from,
				 const char *source, const StorageVersion *listed, bool move)
{
	StorageEntry content = {.version.size = -1};

	source = resolve_file(from, source);
	if (move)
		lock_source(change, from, source);
	if (listed != NULL && !path_is_local(source))
		content = (StorageEntry){.kind = STORAGE_FILE, .version = *listed};
	storage_examine(from, source, &content);
	if (content.kind != STORAGE_FILE || (move && change->kind != CHANGE_FILES && is_gone(source)))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FILE),
				errmsg("%s is not a regular file, or is gone", storage_name(from, "path", source)));

	StorageEntry entry = path_is_local(source) ? storage_inspect(from, source) : content;
	const Area *area = move ? source_area(change, from, source) : NULL;

	if (move && area->part == change->area->part &&
		(!path_is_local(source) || storage_can_move(from, source, change->area->path)) &&
		entry.kind == STORAGE_FILE)
	{
		change_add_file(change, directory, name, source)->version = entry.version;
		job_advance(change->staging.job, 1, content.version.size, 0);
		return;
	}
	change_add_file(change, directory, name,
					stage_copy(change, from, source, &content.version, name));
	if (!move)
		return;

	ChangedFile *deleted = note_file(change, &change->deleted, "", "", source);

	deleted->version = entry.version;
	deleted->area = area;
}

StorageEntry
change_inspect(Change *change, const char *path)
{
	atlas_load_parents(change->atlas, list_make1((void *) path));
	return atlas_inspect(change->atlas, path);
}

void
change_remove_file(Change *change, const char *path)
{
	Storage *storage = change->table->storage;
	char *source = resolve_file(storage, path);

	if (path_below(change->root, source) == NULL && overlay_fate(overlay_of_all(), source) == NULL)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot remove %s", storage_name(storage, "file", path)),
				errdetail("It lies outside the table's directory."),
				errhint("A write follows no symbolic link below a table's location."));
	note_file(change, &change->deleted, "", "", source)->version =
		change_inspect(change, source).version;
}
