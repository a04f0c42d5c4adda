/*
 * plan_edits.c
 *		The steps for the files and directories that statements add and remove.
 */
#include "commit/plan_state.h"

#include "commit/change.h"
#include "commit/safety.h"

/* The names with _copy_N that are tried one by one. */
#define COPIES_IN_TURN 64

typedef struct Directory
{
	const char *path;
	bool is_checked;
	bool exists;
} Directory;

/* A path that a file gets, or would like to. */
typedef struct Target
{
	const char *path;
	bool is_given;
	int copies; /* the last N that was given for it, as _copy_N */
} Target;

typedef struct Parked
{
	const char *source;
	const char *path;
} Parked;

static bool
is_staged(const Edit *edit)
{
	return path_below(edit->staging, edit->source) != NULL;
}

static bool
is_in_control(const char *path)
{
	return strstr(psprintf("%s/", path), "/" PATH_CONTROL "/") != NULL;
}

void
plan_load_edits(Planner *planner)
{
	List *directories = NIL;
	ListCell *cell;

	planner->directories = path_map(sizeof(Directory));
	planner->names = path_map(sizeof(Target));
	planner->parked = path_map(sizeof(Parked));
	if (planner->is_local)
		return;
	foreach(cell, planner->part->areas)
		directories = lappend(directories, path_parent(((Area *) lfirst(cell))->path));
	foreach(cell, planner->edits)
	{
		const Edit *edit = lfirst(cell);

		if (edit->kind == EDIT_ADD || edit->kind == EDIT_REMOVE)
			directories = lappend(directories, path_parent(edit->source));
		if (edit->kind != EDIT_REMOVE)
			directories = lappend(directories, edit->kind == EDIT_MAKE ? (void *) edit->path
																	   : path_parent(edit->path));
	}
	atlas_load(planner->atlas, directories);
}

/*
 * A new local directory is made now and moved later, so that a full disk fails the commit.  A remote
 * one comes with its first file.
 */
static void
plan_directory(Planner *planner, const char *path, const char *staging)
{
	Directory *directory = path_map_enter(planner->directories, path, sizeof(Directory));

	if (directory->is_checked)
		return;
	check_stack_depth();
	directory->is_checked = true;

	StorageKind kind = atlas_inspect(planner->atlas, path).kind;

	directory->exists = kind != STORAGE_MISSING;
	if (directory->exists)
	{
		safety_check_no_links(planner->storage, path);
		safety_require_directory(planner->storage, path, kind);
		plan_require_movable(planner, path_join(path, PATH_CONTROL "_file"), staging);
		return;
	}

	/* Where directories are only names, that of an area may not show yet. */
	if (!planner->is_local && path_below(path, staging) != NULL)
		return;

	char *parent = path_parent(path);

	safety_check_target(planner->storage, path);
	plan_directory(planner, parent, staging);
	plan_will_sync(planner, parent);

	/* Commits share these without a lock, so they are made by whoever moves something in. */
	if (strcmp(path_name(path), PATH_CONTROL) == 0 || strcmp(path_name(parent), PATH_CONTROL) == 0)
		return;
	planner->added = lappend(planner->added, (void *) path);
	if (!planner->is_local)
		return;

	char *spare = psprintf("%s/directory-%d", staging, ++planner->spare_count);

	storage_make_directories(planner->storage, spare);
	manifest_add(planner->manifest, STEP_MAKE, spare, path, NULL);
}

static bool
is_occupied(Planner *planner, const char *path)
{
	const Edit *fate = overlay_fate(planner->overlay, path);

	return strlen(path_name(path)) <= PATH_MAX_NAME &&
		   (fate == NULL || fate->kind != EDIT_REMOVE) && !path_set_has(planner->parked, path) &&
		   atlas_has(planner->atlas, path);
}

static char *
copy_path(const Directory *directory, const Edit *edit, int copy)
{
	return path_join(directory->path, manifest_copy_name(path_name(edit->path), copy));
}

/* Hadoop would check a new file against the checksums of an old one. */
static bool
is_taken(Planner *planner, const Directory *directory, const Edit *edit, int copy)
{
	const char *path = copy_path(directory, edit, copy);
	const Target *name = path_map_find(planner->names, path);

	CHECK_FOR_INTERRUPTS();
	return (name != NULL && name->is_given) ||
		   (directory->exists &&
			(is_occupied(planner, path) ||
			 is_occupied(planner,
						 path_join(directory->path, psprintf(".%s.crc", path_name(path))))));
}

/* As in Hive it is the first free one; but a long run of taken ones is crossed in leaps. */
static int
find_free_copy(Planner *planner, const Directory *directory, const Edit *edit, int first)
{
	int taken = first - 1;
	int free = first;

	while (is_taken(planner, directory, edit, free))
	{
		taken = free;
		free += free - first < COPIES_IN_TURN || free > INT_MAX / 4 ? 1 : free - first;
	}
	while (free - taken > 1)
	{
		int middle = taken + (free - taken) / 2;

		*(is_taken(planner, directory, edit, middle) ? &taken : &free) = middle;
	}
	return free;
}

static const char *
choose_path(Planner *planner, const Edit *edit)
{
	const Directory *directory = path_map_find(planner->directories, path_parent(edit->path));
	Target *wanted = path_map_enter(planner->names, edit->path, sizeof(Target));

	wanted->copies = find_free_copy(planner, directory, edit, wanted->copies);

	const char *path =
		wanted->copies == 0 ? edit->path : copy_path(directory, edit, wanted->copies);

	if (edit->is_exact && path != edit->path)
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_FILE),
				errmsg("%s already exists", storage_name(planner->storage, "path", edit->path)),
				errdetail("It has come since the command, is a directory that this transaction "
						  "removes, or has a file of Hadoop's checksums beside it."));
	if (strlen(path_name(path)) > PATH_MAX_NAME)
		ereport(ERROR, errcode(ERRCODE_NAME_TOO_LONG),
				errmsg("%s exists, and its name leaves no room for \"_copy_N\"",
					   storage_name(planner->storage, "file", edit->path)),
				errhint("Give the new file a shorter name."));
	((Target *) path_map_enter(planner->names, path, sizeof(Target)))->is_given = true;
	plan_will_sync(planner, directory->path);
	return path;
}

/* A file that is to be removed may be missing. */
static StorageEntry
inspect_source(Planner *planner, const Edit *edit)
{
	StorageEntry entry = atlas_inspect(planner->atlas, edit->source);

	if (entry.kind == STORAGE_MISSING
			? edit->kind == EDIT_ADD
			: edit->version.size != 0 &&
				  memcmp(&entry.version, &edit->version, sizeof(StorageVersion)) != 0)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("%s was changed or removed before the commit",
					   storage_name(planner->storage, "file", edit->source)),
				errhint("Run the transaction again once the files are at rest."));
	if (entry.kind == STORAGE_MISSING || is_staged(edit))
		return entry;

	char *directory = path_parent(edit->source);

	safety_check_no_links(planner->storage, directory);
	if (*edit->path == '\0' && planner->is_local)
		storage_can_move(planner->storage, edit->source, edit->staging);
	else
		plan_require_movable(planner, edit->source, edit->staging);
	plan_will_sync(planner, directory);
	return entry;
}

static void
plan_removal(Planner *planner, const Edit *edit)
{
	StorageEntry source = inspect_source(planner, edit);

	if (source.kind == STORAGE_MISSING)
		return;
	manifest_add(planner->manifest, *edit->path ? STEP_MOVE : STEP_DELETE, edit->source, edit->path,
				 &source);
	if (*edit->path)
		plan_will_sync(planner, path_parent(edit->path));
}

/* A file that is moved waits in the area, if another comes to its place. */
static void
plan_parking(Planner *planner)
{
	HTAB *wanted = NULL;
	ListCell *cell;
	ListCell *other;

	foreach(cell, planner->edits)
	{
		const Edit *edit = lfirst(cell);

		if (edit->kind != EDIT_ADD || is_staged(edit) || strcmp(edit->source, edit->path) == 0)
			continue;
		if (wanted == NULL)
		{
			wanted = path_set();
			foreach(other, planner->edits)
				if (((Edit *) lfirst(other))->is_exact)
					path_set_add(wanted, ((Edit *) lfirst(other))->path);
		}
		if (!path_set_has(wanted, edit->source) &&
			(plan_carrier(planner, edit->source) == NULL || is_in_control(edit->source)))
			continue;

		StorageEntry source = inspect_source(planner, edit);
		Parked *parked = path_map_enter(planner->parked, edit->source, sizeof(Parked));

		parked->path = psprintf("%s/parked-%d", edit->staging, ++planner->spare_count);
		manifest_add(planner->manifest, STEP_MOVE, edit->source, parked->path, &source);
	}
}

void
plan_removals(Planner *planner)
{
	ListCell *cell;

	foreach(cell, planner->edits)
	{
		const Edit *edit = lfirst(cell);

		if (edit->kind == EDIT_MAKE)
			plan_directory(planner, edit->path, edit->staging);
		else if (edit->kind == EDIT_ADD)
			plan_directory(planner, path_parent(edit->path), edit->staging);
	}

	int length = planner->manifest->len;

	/* Those that are kept, and then those that are not, so that each run is a long one. */
	plan_parking(planner);
	for (int is_kept = 1; is_kept >= 0; is_kept--)
		foreach(cell, planner->edits)
		{
			const Edit *edit = lfirst(cell);

			if (edit->kind == EDIT_REMOVE && (*edit->path != '\0') == is_kept)
				plan_removal(planner, edit);
		}

	/* A new file may take an old one's name, which neither a power cut nor recovery may take away. */
	if (!planner->renames && planner->manifest->len > length)
		plan_pass(planner);
	plan_syncs(planner);
}

static void
plan_addition(Planner *planner, const Edit *edit)
{
	const Parked *parked = path_map_find(planner->parked, edit->source);
	StorageEntry source = inspect_source(planner, edit);
	const char *from = parked ? parked->path : edit->source;
	const StorageEntry *meant = is_staged(edit) || parked ? NULL : &source;
	bool stays = strcmp(edit->source, edit->path) == 0;

	if (stays && plan_carrier(planner, edit->path) == NULL)
		return;

	const char *path = plan_relocate(planner, stays ? edit->path : choose_path(planner, edit));

	if (path == NULL)
	{
		manifest_add(planner->manifest, STEP_DELETE, from, NULL, meant);
		return;
	}
	safety_check_target(planner->storage, path);
	if (strcmp(path_name(path), EXPORT_SUCCESS) == 0 && !planner->is_local)
		plan_syncs(planner);
	manifest_add(planner->manifest, STEP_ADD, from, path, meant);
	planner->files++;
	planner->bytes += source.version.size;
	planner->added = lappend(planner->added, (void *) path);
}

static void
plan_mark(Planner *planner, HTAB *filled, const char *directory)
{
	const char *path = plan_relocate(planner, directory);

	if (path != NULL && !path_is_root(path) && path_set_add(filled, directory))
		manifest_add(planner->manifest, STEP_MAKE, "", path, NULL);
}

/* Where a directory is only the start of its files' names, it must not go with the last of them. */
static void
plan_remote_directories(Planner *planner)
{
	bool has_directories = storage_traits(planner->part->root)->has_directories;
	HTAB *filled = path_set();
	ListCell *cell;

	foreach(cell, planner->edits)
		if (((Edit *) lfirst(cell))->kind == EDIT_ADD)
			path_set_add(filled, path_parent(((Edit *) lfirst(cell))->path));
	foreach(cell, planner->edits)
	{
		const Edit *edit = lfirst(cell);

		if (edit->kind == EDIT_MAKE)
		{
			plan_mark(planner, filled, edit->path);
			continue;
		}

		char *left = path_parent(edit->kind == EDIT_UNMAKE ? edit->path : edit->source);

		if (!has_directories && !is_in_control(left) && !overlay_unmakes(planner->overlay, left))
			plan_mark(planner, filled, left);
	}
}

void
plan_additions(Planner *planner)
{
	ListCell *cell;

	if (!planner->is_local)
		plan_remote_directories(planner);
	foreach(cell, planner->edits)
		if (((Edit *) lfirst(cell))->kind == EDIT_ADD)
			plan_addition(planner, lfirst(cell));
	foreach(cell, planner->edits)
	{
		const Edit *edit = lfirst(cell);

		/* A table that is moved a file at a time has left its directories by now. */
		if (edit->kind != EDIT_UNMAKE || plan_carrier(planner, edit->path) != NULL)
			continue;

		StorageEntry entry = atlas_inspect(planner->atlas, edit->path);

		if (entry.kind != STORAGE_DIRECTORY)
			continue;
		manifest_add(planner->manifest, STEP_DELETE, edit->path, NULL,
					 planner->is_local ? &entry : NULL);
		plan_will_sync(planner, path_parent(edit->path));
	}
	plan_syncs(planner);
}
