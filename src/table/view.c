/*
 * view.c
 *		The one state of its tables' files that a statement sees.
 */
#include "table/view.h"

#include "utils/timestamp.h"

#include "table/glob.h"
#include "table/lock.h"
#include "table/overlay.h"
#include "table/placement.h"
#include "table/publication.h"
#include "table/warehouse.h"

/* The lock table is small: more of a table's locations are locked by the directory above them. */
#define MAX_LOCATION_LOCKS 16

/* How often the directories are looked at again, while commits of other servers keep ending. */
#define MAX_SETTLINGS 4

/* A directory whose PATH_CONTROL has been looked at. */
typedef struct Watch
{
	const char *directory;
	const char *state; /* of its Control then */
	bool is_verified;  /* after each listing */
} Watch;

struct View
{
	MemoryContext memory;
	uint64 transaction;
	List *locked; /* paths */
	bool is_glance;
	bool holds_epoch;
	uint64 epoch;
	LatePaths late;
	HTAB *watches;	/* NULL while there are none */
	List *verified; /* Watches */
	int edit_count;
	Overlay *overlay; /* built if it is needed once there are later edits */
	MemoryContextCallback cleanup;
};

bool (*view_recover_areas)(Storage *storage, const Control *control);

/* Counts them, so that a view that outlives its own doesn't release the locks of another. */
static uint64 transaction;

static bool leader_has_view;
static uint64 leader_epoch;
static List *leader_watches; /* Records */

void
view_close(View *view)
{
	ListCell *cell;

	if (view->transaction == transaction)
	{
		foreach(cell, view->locked)
			unlock_path(LOCK_SCAN, lfirst(cell), false);
		if (view->holds_epoch)
			publication_release_epoch(view->epoch);
	}
	view->locked = NIL;
	view->holds_epoch = false;
}

static void
close_on_reset(void *view)
{
	view_close(view);
}

void
view_end_transaction(void)
{
	transaction++;
}

static View *
create_view(void)
{
	View *view = palloc(sizeof(View));

	*view = (View){.memory = CurrentMemoryContext,
				   .transaction = transaction,
				   .late.memory = CurrentMemoryContext,
				   .edit_count = list_length(pending_edits()),
				   .cleanup = {.func = close_on_reset, .arg = view}};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &view->cleanup);
	return view;
}

static TableView
view_table(View *view, const Table *table)
{
	return (TableView){view, glob_resolve_root(table)};
}

static int
compare_paths(const ListCell *left, const ListCell *right)
{
	return path_compare(lfirst(left), lfirst(right));
}

static const char *
common_directory(List *paths)
{
	const char *common = linitial(paths);
	ListCell *cell;

	foreach(cell, paths)
		common = path_common(common, lfirst(cell));
	return common;
}

List *
view_cover_placements(const Table *table)
{
	List *locations = placements_resolve(table);
	List *cover = NIL;
	List *store = NIL;
	ListCell *cell;

	list_sort(locations, compare_paths);
	if (list_length(locations) <= MAX_LOCATION_LOCKS)
		return locations;
	foreach(cell, locations)
	{
		const ListCell *next = lnext(locations, cell);

		store = lappend(store, lfirst(cell));
		if (next != NULL && path_same_root(lfirst(cell), lfirst(next)))
			continue;
		cover = lappend(cover, (void *) common_directory(store));
		store = NIL;
	}
	return cover;
}

/* Paths that cover all that a table may read, added to a list. */
static List *
add_paths(List *paths, const Table *table, const char *root)
{
	return lappend(list_concat(paths, view_cover_placements(table)), (void *) root);
}

static void
lock_paths(View *view, List *paths)
{
	ListCell *cell;

	list_sort(paths, compare_paths);
	foreach(cell, paths)
	{
		lock_path(LOCK_SCAN, lfirst(cell), false);
		view->locked = lappend(view->locked, lfirst(cell));
	}
}

/* The Controls of the directories, as they were at a time when no commit was half done there. */
static List *
settle(Storage *storage, List *directories, bool *has_moved)
{
	for (int round = 1;; round++)
	{
		List *controls = controls_read(storage, directories);
		bool is_stale = false;
		ListCell *cell;

		foreach(cell, controls)
			is_stale |= view_recover_areas(storage, lfirst(cell));
		*has_moved |= is_stale;
		if (!is_stale || round == MAX_SETTLINGS)
			return controls;
	}
}

bool
view_recover(Storage *storage, const char *directory)
{
	bool has_moved = false;

	settle(storage, list_make1((void *) directory), &has_moved);
	return has_moved;
}

/* A directory and those above it that the view, which may be NULL, has not looked at; from the top. */
static List *
unwatched_along(const View *view, const char *path)
{
	List *directories = NIL;

	for (;; path = path_parent(path))
	{
		if (view == NULL || path_map_find(view->watches, path) == NULL)
			directories = lcons((void *) path, directories);
		if (path_is_root(path))
			return directories;
	}
}

void
view_recover_along(Storage *storage, const char *path)
{
	bool has_moved = false;

	settle(storage, unwatched_along(NULL, path), &has_moved);
}

static void
add_watch(View *view, const char *directory, const char *state, bool is_verified)
{
	MemoryContext caller = MemoryContextSwitchTo(view->memory);

	if (view->watches == NULL)
		view->watches = path_map(sizeof(Watch));

	Watch *watch = path_map_enter(view->watches, pstrdup(directory), sizeof(Watch));

	if (watch->state == NULL)
		watch->state = pstrdup(state);
	if (is_verified && !watch->is_verified)
		view->verified = lappend(view->verified, watch);
	watch->is_verified |= is_verified;
	MemoryContextSwitchTo(caller);
}

/* Returns whether files may have moved lately, as they may wherever another server has a stamp. */
static bool
watch_all(View *view, Storage *storage, List *directories)
{
	bool has_moved = false;
	ListCell *cell;

	foreach(cell, directories ? settle(storage, directories, &has_moved) : NIL)
	{
		const Control *control = lfirst(cell);

		add_watch(view, control->directory, control->state, *control->state != '\0');
		has_moved |= strstr(control->state, "/" CONTROL_STAMP) != NULL;
	}
	return has_moved;
}

void
view_enter(View *view, Storage *storage, const char *location)
{
	if (!view->is_glance)
		watch_all(view, storage, unwatched_along(view, path_parent(location)));
}

/*
 * A half-done commit of this cluster comes with a new epoch, so while that stays the same the local
 * directories above a table are looked at only now and then, for another cluster's.
 */
static void
watch_root(View *view, Storage *storage, const char *root, bool is_busy)
{
	static struct
	{
		char directory[MAXPGPATH];
		uint64 epoch;
		TimestampTz time;
	} last;
	char *directory = path_parent(root);
	TimestampTz now = GetCurrentTimestamp();
	bool is_known = view->epoch == last.epoch && now >= last.time &&
					now < last.time + USECS_PER_SEC &&
					path_below(directory, last.directory) != NULL;
	bool is_lively = watch_all(view, storage,
							   is_known ? list_make1((void *) root) : unwatched_along(view, root));

	add_watch(view, root, "", true);
	if (is_known || is_busy || is_lively || !path_is_local(root) || strlen(directory) >= MAXPGPATH)
		return;
	strlcpy(last.directory, directory, MAXPGPATH);
	last.epoch = view->epoch;
	last.time = now;
}

/* No commit that removes can come between the locks and the epoch, so the state is one. */
static bool
start(View *view, List *paths)
{
	bool is_busy;
	ListCell *cell;

	lock_paths(view, paths);
	view->epoch = view->late.known = publication_hold_epoch(&is_busy);
	view->holds_epoch = true;
	foreach(cell, is_busy ? view->locked : NIL)
	{
		lock_path(LOCK_PUBLISH, lfirst(cell), false);
		unlock_path(LOCK_PUBLISH, lfirst(cell), false);
	}
	return is_busy;
}

static void
open_table(const Table *table, TableView seen, bool is_busy)
{
	watch_root(seen.view, table->storage, seen.root, is_busy);
	if (table->is_managed &&
		(table->managed_id == NULL ||
		 strstr(((Watch *) path_map_find(seen.view->watches, seen.root))->state,
				psprintf("/" CONTROL_MARKER "%s/", table->managed_id)) == NULL))
		warehouse_check_marker(table);
}

void
view_verify(const Table *table, TableView seen)
{
	List *directories = NIL;
	ListCell *cell;

	foreach(cell, seen.view->verified)
	{
		const char *directory = ((Watch *) lfirst(cell))->directory;

		if (path_below(directory, seen.root) || path_below(seen.root, directory))
			directories = lappend(directories, (void *) directory);
	}

	bool has_others = list_length(directories) < list_length(seen.view->verified);

	foreach(cell, has_others ? placements_resolve(table) : NIL)
	{
		const Watch *watch = path_map_find(seen.view->watches, lfirst(cell));

		if (watch != NULL && watch->is_verified)
			directories = lappend(directories, (void *) watch->directory);
	}
	foreach(cell, controls_read(table->storage, directories))
	{
		const Control *control = lfirst(cell);
		const Watch *watch = path_map_find(seen.view->watches, control->directory);

		if (strcmp(control->state, watch->state) != 0)
			ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
					errmsg("another server changed \"%s\" while its files were being listed",
						   table->name),
					errdetail("The statement might have read a part of that commit."),
					errhint("Run it again."));
	}
}

static List *
attach_tables(View *view, List *tables)
{
	List *paths = NIL;
	ListCell *cell;

	foreach(cell, tables)
	{
		Table *table = lfirst(cell);

		table->view = palloc(sizeof(TableView));
		*table->view = view_table(view, table);
		paths = add_paths(paths, table, table->view->root);
	}
	return paths;
}

View *
view_open(List *tables)
{
	View *view = create_view();
	bool is_busy = start(view, attach_tables(view, tables));
	ListCell *cell;

	foreach(cell, tables)
		open_table(lfirst(cell), *((Table *) lfirst(cell))->view, is_busy);
	return view;
}

TableView
view_open_one(const Table *table, bool is_glance)
{
	TableView seen = view_table(create_view(), table);
	List *paths = add_paths(NIL, table, seen.root);

	seen.view->is_glance = is_glance;
	if (is_glance)
		lock_paths(seen.view, paths);
	else
		open_table(table, seen, start(seen.view, paths));
	return seen;
}

TableView
view_open_path(const Table *table)
{
	TableView seen = {create_view(), table->path};

	open_table(table, seen, start(seen.view, list_make1((void *) table->path)));
	return seen;
}

static Overlay *
overlay_of(View *view)
{
	if (view->edit_count == list_length(pending_edits()))
		return overlay_of_all();

	MemoryContext caller = MemoryContextSwitchTo(view->memory);

	if (view->overlay == NULL)
		view->overlay = overlay_build(view->edit_count);
	MemoryContextSwitchTo(caller);
	return view->overlay;
}

/* Call it after looking: a commit says what it adds before it adds it. */
static bool
has_late_paths(View *view)
{
	if (!view->is_glance)
		publication_catch_up(&view->late);
	return view->late.paths != NULL;
}

bool
view_has_control(const StorageEntry *entries, int count)
{
	for (int i = 0; i < count; i++)
		if (entries[i].name[0] == '.' && strcmp(entries[i].name, PATH_CONTROL) == 0)
			return true;
	return false;
}

StorageEntry *
view_list(View *view, Storage *storage, const char *path, const char *resolved, int *count)
{
	StorageEntry *entries = storage_list_if_exists(storage, path, count);

	return view_filter(view, storage, path, resolved, entries, count);
}

/* Another table may lie inside this one.  Returns whether the directory must be listed again. */
static bool
watch_inner(View *view, Storage *storage, const char *resolved, const StorageEntry *entries,
			int count)
{
	return !view->is_glance && view_has_control(entries, count) &&
		   path_map_find(view->watches, resolved) == NULL &&
		   watch_all(view, storage, list_make1((void *) resolved));
}

RosterChoice
view_choose(View *view, const Table *table, int key, const char *resolved, List *names)
{
	RosterChoice choice = roster_choose(table, key, resolved, names);
	int kept = 0;

	if (watch_inner(view, table->storage, resolved, choice.entries, choice.count))
		return (RosterChoice){0};
	for (int i = 0; i < choice.count; i++)
	{
		view_amend(view, path_join(resolved, choice.entries[i].name), &choice.entries[i]);
		if (choice.entries[i].kind != STORAGE_MISSING)
			choice.entries[kept++] = choice.entries[i];
	}
	choice.count = kept;
	return choice;
}

StorageEntry *
view_filter(View *view, Storage *storage, const char *path, const char *resolved,
			StorageEntry *entries, int *count)
{
	if (watch_inner(view, storage, resolved, entries, *count))
		entries = storage_list_if_exists(storage, path, count);
	if (has_late_paths(view))
	{
		int kept = 0;

		for (int i = 0; i < *count; i++)
			if (!path_set_has(view->late.paths, path_join(resolved, entries[i].name)))
				entries[kept++] = entries[i];
		*count = kept;
	}
	return overlay_apply(overlay_of(view), resolved, entries, count);
}

void
view_examine(View *view, Storage *storage, const char *path, const char *resolved,
			 StorageEntry *entry)
{
	storage_examine(storage, path, entry);
	view_amend(view, resolved, entry);
}

void
view_amend(View *view, const char *resolved, StorageEntry *entry)
{
	if (has_late_paths(view) && path_set_has(view->late.paths, resolved))
		entry->kind = STORAGE_MISSING;
	overlay_apply_one(overlay_of(view), resolved, entry);
}

char *
view_export(const View *view)
{
	if (view == NULL && pending_edits() == NIL && pending_pins() == NIL)
		return NULL;

	StringInfo text = record_start("view");
	ListCell *cell;

	if (view != NULL)
		record_add(text, "epoch", record_number(view->epoch));
	foreach(cell, view ? view->verified : NIL)
		record_add(text, "watch", ((Watch *) lfirst(cell))->directory,
				   ((Watch *) lfirst(cell))->state);
	pending_export(text, view ? view->edit_count : list_length(pending_edits()));
	return text->data;
}

void
view_import(const char *text)
{
	ListCell *cell;

	foreach(cell, *text ? record_parse(text, "view") : NIL)
	{
		const Record *record = lfirst(cell);

		if (record_is(record, "epoch"))
		{
			leader_has_view = true;
			leader_epoch = record_integer(record, 1);
		}
		else if (record_is(record, "watch"))
			leader_watches = lappend(leader_watches, (void *) record);
		else
			pending_import(record);
	}
}

View *
view_join_leader(List *tables)
{
	if (!leader_has_view)
		return view_open(tables);

	View *view = create_view();
	ListCell *cell;

	view->epoch = view->late.known = leader_epoch;
	foreach(cell, leader_watches)
		add_watch(view, ((Record *) lfirst(cell))->fields[1], ((Record *) lfirst(cell))->fields[2],
				  true);
	attach_tables(view, tables);
	return view;
}
