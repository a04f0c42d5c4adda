/*
 * change.c
 *		What one statement does to the files of a table.
 *
 * Only a change that is finished becomes edits of the transaction.
 */
#include "commit/change_state.h"

#include "utils/memutils.h"

#include "commit/elsewhere.h"
#include "commit/locate.h"
#include "commit/partitions.h"
#include "commit/safety.h"
#include "commit/trash.h"
#include "table/lock.h"
#include "table/view.h"
#include "table/warehouse.h"

static bool
only_adds(ChangeKind kind)
{
	return kind == CHANGE_INSERT || kind == CHANGE_APPEND || kind == CHANGE_ADD_PARTITION;
}

const char *
change_operation(ChangeKind kind)
{
	static const char *const operations[] = {[CHANGE_INSERT] = "insert",
											 [CHANGE_APPEND] = "insert",
											 [CHANGE_OVERWRITE] = "overwrite",
											 [CHANGE_TRUNCATE] = "truncate",
											 [CHANGE_EXPORT] = "export",
											 [CHANGE_FILES] = "file command",
											 [CHANGE_COMPACT] = "compact",
											 [CHANGE_ADD_PARTITION] = "add partition",
											 [CHANGE_DROP_PARTITION] = "drop partition",
											 [CHANGE_RESTORE] = "restore"};

	return operations[kind];
}

/* Leaves its memory context current. */
static Change *
create_change(const Table *table, ChangeKind kind, const char *operation)
{
	Change *change = MemoryContextAlloc(TopTransactionContext, sizeof(Change));

	*change = (Change){.table = table,
					   .kind = kind,
					   .is_export = !OidIsValid(table_oid(table)) && kind != CHANGE_FILES,
					   .memory = AllocSetContextCreate(CurTransactionContext, "hive_fdw change",
													   ALLOCSET_DEFAULT_SIZES)};
	MemoryContextSwitchTo(change->memory);

	Job *job = palloc0(sizeof(Job));

	job_begin(job, change->memory, operation, table_oid(table),
			  kind == CHANGE_FILES ? "" : table->name, JOB_WAITING);
	change->staging.job = job->id;
	change->atlas = atlas_create(table->storage);
	return change;
}

/* Its query may read a partition that lies elsewhere, and then replace it. */
static void
lock_table(const Change *change)
{
	ListCell *cell;

	lock_path_for_work(change->root, !only_adds(change->kind));
	foreach(cell, change->kind == CHANGE_OVERWRITE ? view_cover_placements(change->table) : NIL)
		lock_path_for_work(lfirst(cell), true);
}

Change *
change_begin(const Table *table, ChangeKind kind)
{
	return change_begin_as(table, kind, change_operation(kind));
}

Change *
change_begin_as(const Table *table, ChangeKind kind, const char *operation)
{
	safety_check_change(table, kind);

	MemoryContext caller = CurrentMemoryContext;
	Change *change = create_change(table, kind, operation);

	change->root = safety_root_of(table);
	lock_table(change);
	view_recover_along(table->storage, change->root);
	warehouse_check_marker(table);
	if (change->is_export)
	{
		Removal present = removal_find(change, list_make1(""));

		export_check(change, &present);
	}

	Area *area = area_for(table->storage, change->root);

	area->is_tables = true;
	area->table = table_oid(table);
	change->area = area;
	staging_begin(change);
	MemoryContextSwitchTo(caller);
	return change;
}

Change *
change_begin_files(Storage *storage, const char *directory)
{
	MemoryContext caller = MemoryContextSwitchTo(CurTransactionContext);
	Table *table = palloc(sizeof(Table));

	*table = (Table){.name = pstrdup(directory),
					 .storage = memcpy(palloc(sizeof(Storage)), storage, sizeof(Storage))};
	table->path = table->name;

	Change *change = create_change(table, CHANGE_FILES, change_operation(CHANGE_FILES));

	change->root = table->path;

	/* Where a directory is only a part of a name, nothing else would notice. */
	for (const char *path = directory;
		 !storage_traits(path)->has_directories && !path_is_root(path); path = path_parent(path))
	{
		StorageKind kind = storage_inspect(storage, path).kind;

		if (kind == STORAGE_MISSING)
			continue;
		safety_require_directory(storage, path, kind);
		break;
	}
	change->area = area_for(storage, directory);
	staging_begin(change);
	MemoryContextSwitchTo(caller);
	return change;
}

static void
note_directory(Change *change, List **directories, const char *directory)
{
	MemoryContext caller = MemoryContextSwitchTo(change->memory);

	safety_check_directory(directory);
	*directories = lappend(*directories, pstrdup(directory));
	MemoryContextSwitchTo(caller);
}

void
change_add_partition(Change *change, const char *directory)
{
	note_directory(change, &change->partitions, directory);
}

void
change_remove(Change *change, const char *directory)
{
	Assert(!only_adds(change->kind));
	note_directory(change, &change->scopes, directory);
}

/* The directories that get files or must exist, each once. */
static List *
touched_directories(Change *change, List *files)
{
	HTAB *seen = path_set();
	List *directories = NIL;
	ListCell *cell;

	foreach(cell, change->partitions)
		if (path_set_add(seen, lfirst(cell)))
			directories = lappend(directories, lfirst(cell));
	foreach(cell, files)
	{
		const StagedFile *file = lfirst(cell);

		safety_check_name(file->name);
		if (path_set_add(seen, file->directory))
		{
			safety_check_directory(file->directory);
			directories = lappend(directories, (void *) file->directory);
		}
	}
	return directories;
}

static void
add_edit(const Change *change, EditKind kind, const char *path, const ChangedFile *file)
{
	CHECK_FOR_INTERRUPTS();
	pending_add(&(Edit){.kind = kind,
						.path = path,
						.source = file ? file->source : NULL,
						.staging = (file && file->area ? file->area : change->area)->path,
						.is_exact = kind == EDIT_ADD && change->kind == CHANGE_FILES,
						.is_restored = file && file->is_restored,
						.version = file ? file->version : (StorageVersion){0}});
}

static void
edit_removals(Change *change, List *scopes)
{
	Removal removal = scopes ? removal_find(change, scopes) : change->discarded;
	ListCell *cell;

	if (change->is_export)
		export_check(change, &removal);
	trash_removal(change, scopes, &removal);
	foreach(cell, removal.directories)
		add_edit(change, EDIT_UNMAKE, path_join(change->root, lfirst(cell)), NULL);
	foreach(cell, change->deleted)
		add_edit(change, EDIT_REMOVE, NULL, lfirst(cell));
	if (change->kind != CHANGE_FILES)
		area_claim(change->table->storage, change->root,
				   removal.files || removal.directories ||
					   (change->deleted && !only_adds(change->kind)));
}

static void
edit_additions(Change *change, List *files, List *directories)
{
	HTAB *paths =
		locate_directories(change->table, change->root, directories, only_adds(change->kind));
	ListCell *cell;

	foreach(cell, change->partitions)
		add_edit(change, EDIT_MAKE, locate_path(paths, lfirst(cell)), NULL);
	foreach(cell, files)
	{
		const ChangedFile *file = lfirst(cell);

		add_edit(change, EDIT_ADD,
				 path_join(locate_path(paths, file->place.directory), file->place.name), file);
	}
}

void
change_finish(Change *change)
{
	const Table *table = change->table;
	MemoryContext caller = MemoryContextSwitchTo(change->memory);
	List *files = change_files(change);
	List *scopes = change->scopes;
	List *diverted = elsewhere_divert(change, &files);

	change_copy_files(change);
	if (change->kind == CHANGE_EXPORT)
		files = export_seal(change, files);

	List *directories = touched_directories(change, files);

	if (change->is_export || (change->kind == CHANGE_OVERWRITE && table->key_count == 0))
		scopes = list_make1("");
	else if (change->kind == CHANGE_OVERWRITE)
		scopes = list_concat_copy(scopes, directories);
	if (change->kind != CHANGE_DROP_PARTITION && !change->is_export)
		partitions_before_write(table, directories);
	edit_removals(change, scopes);
	edit_additions(change, files, directories);
	elsewhere_finish(change, diverted);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(change->memory);
}
