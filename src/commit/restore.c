/*
 * restore.c
 *		hive.restore: puts back what an entry of the trash keeps.
 *
 * The table, or the partitions that were replaced, become as they were.  What they hold now goes to
 * the trash in its turn, so a restore loses nothing, and can itself be undone.
 */
#include "commit/trash.h"

#include "catalog/namespace.h"
#include "executor/spi.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "commit/catalog.h"
#include "commit/elsewhere.h"
#include "commit/files.h"
#include "commit/place.h"
#include "commit/safety.h"
#include "table/listing.h"
#include "table/view.h"

static NO_RETURN void
refuse(const char *detail)
{
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("cannot restore this entry of the trash"), errdetail_internal("%s", detail));
}

/* Returns how many data files it brings back. */
static int64
take_index(Change *change, const TrashEntry *entry)
{
	Storage *storage = change->table->storage;
	char *index = storage_get(storage, path_join(entry->directory, TRASH_INDEX));
	List *paths = NIL;
	int64 files = 0;
	ListCell *cell;

	foreach(cell, record_parse(index, "trash"))
	{
		const Record *record = lfirst(cell);

		if (record_is(record, "scope"))
			change_remove(change, record->fields[1]);
		else if (record_is(record, "directory"))
			change_add_partition(change, record->fields[1]);
		else
		{
			char *source = path_join(entry->directory, record->fields[3]);

			/* A file may have been gone before it could be put in the trash. */
			safety_check_name(record->fields[3]);
			if (change_inspect(change, source).kind == STORAGE_MISSING)
				continue;
			change_add_file(change, record->fields[1], record->fields[2], source)->is_restored =
				true;
			paths = lappend(paths, path_join(record->fields[1], record->fields[2]));
			files += change->kind == CHANGE_FILES || !listing_is_hidden(record->fields[2]);
		}
	}
	if (change->kind == CHANGE_FILES && paths != NIL)
		files_replace(change, paths);
	return files;
}

/* The same from a dropped table's directory.  Without a change, it only counts. */
static int64
take_directory(Change *change, Atlas *atlas, const char *root, const char *directory)
{
	char *path = path_join(root, directory);
	int count;
	StorageEntry *entries = atlas_list(atlas, path, &count);
	int64 files = 0;

	check_stack_depth();
	if (change != NULL)
		change_add_partition(change, directory);
	for (int i = 0; i < count; i++)
	{
		const char *name = entries[i].name;

		CHECK_FOR_INTERRUPTS();
		if (strcmp(name, PATH_CONTROL) == 0)
			continue;
		if (atlas_inspect(atlas, path_join(path, name)).kind == STORAGE_DIRECTORY)
			files += take_directory(change, atlas, root, path_join(directory, name));
		else
		{
			if (change != NULL)
				change_add_file(change, directory, name, path_join(path, name))->is_restored = true;
			files += !listing_is_hidden(name);
		}
	}
	return files;
}

/* Removes at the commit whatever is not taken out of it. */
static void
remove_rest(Overlay *overlay, const Change *change, Atlas *atlas, const char *path)
{
	int count;
	StorageEntry *entries = atlas_list(atlas, path, &count);

	check_stack_depth();
	for (int i = 0; i < count; i++)
	{
		char *child = path_join(path, entries[i].name);

		if (atlas_inspect(atlas, child).kind == STORAGE_DIRECTORY)
			remove_rest(overlay, change, atlas, child);
		else if (overlay_fate(overlay, child) == NULL)
			pending_add(
				&(Edit){.kind = EDIT_REMOVE, .source = child, .staging = change->area->path});
	}
	pending_add(&(Edit){.kind = EDIT_UNMAKE, .path = path, .staging = change->area->path});
}

static Atlas *
load_entry(Storage *storage, const TrashEntry *entry)
{
	Atlas *atlas = atlas_create(storage);

	safety_check_no_links(storage, entry->directory);
	view_recover_along(storage, entry->location);
	atlas_load_tree(atlas, entry->directory);
	if (!atlas_has(atlas, entry->definition ? path_join(entry->directory, PATH_CONTROL)
											: entry->directory))
		refuse("Its files are gone, or the transaction that removed them has not committed yet.");
	return atlas;
}

static int64
restore_files(Change *change, Atlas *atlas, const TrashEntry *entry)
{
	int64 files;

	if (!path_same_root(change->root, entry->location) ||
		(!change->table->is_managed && strcmp(change->root, entry->location) != 0))
		refuse("The table's location is no longer the one that the files were removed from.");
	if (entry->definition == NULL)
		files = take_index(change, entry);
	else
	{
		change_remove(change, "");
		files = take_directory(change, atlas, entry->directory, "");
	}
	change_finish(change);
	remove_rest(overlay_of_all(), change, atlas, entry->directory);
	trash_forget(entry->directory);
	return files;
}

/* The entry may be of a partition that has a location of its own. */
static int64
restore_to_table(const Table *table, const TrashEntry *entry)
{
	Atlas *atlas = load_entry(table->storage, entry);
	ListCell *cell;

	foreach(cell, table->placements)
	{
		const Placement *placement = lfirst(cell);

		if (placement->location != NULL &&
			strcmp(storage_resolve(table->storage, placement->location), entry->location) == 0)
			return restore_files(change_begin(elsewhere_table(table, placement), CHANGE_RESTORE),
								 atlas, entry);
	}
	if (table->is_managed && path_below(entry->location, entry->directory) != NULL)
		refuse("Its files were removed from a location that the table no longer has.");
	return restore_files(change_begin(table, CHANGE_RESTORE), atlas, entry);
}

/* What an export or a file command removed. */
static int64
restore_to_path(const TrashEntry *entry)
{
	char *url = place_url(entry->location);
	Storage *storage = place_find(url, storage_find_server(NULL), PLACE_UNCHECKED).storage;
	Atlas *atlas = load_entry(storage, entry);

	if (strcmp(entry->operation, change_operation(CHANGE_FILES)) != 0)
	{
		List *options = list_make1(makeDefElem("location", (Node *) makeString(url), -1));
		Table *table = table_of_result(storage, "export", CreateTemplateTupleDesc(0), options);

		return restore_files(change_begin(table, CHANGE_RESTORE), atlas, entry);
	}
	if (place_needs_role(storage, entry->location))
		safety_require_write_role("restore files to a local path");
	safety_check_files(storage, entry->location);
	safety_check_no_links(storage, entry->location);
	return restore_files(change_begin_files(storage, entry->location), atlas, entry);
}

static void
run(const char *command)
{
	if (SPI_execute(command, false, 0) != SPI_OK_UTILITY)
		elog(ERROR, "could not make the table again");
}

/* The definition has the table's id, by which CREATE finds its directory in the trash. */
static int64
restore_table(const TrashEntry *entry)
{
	const char *name = quote_qualified_identifier(entry->schema, entry->name);
	const char *owner = GetUserNameFromId(entry->owner, true);
	int64 files = take_directory(NULL, load_entry(storage_for_role(), entry), entry->directory, "");

	SPI_connect();
	if (!OidIsValid(get_namespace_oid(entry->schema, true)))
		run(psprintf("CREATE SCHEMA %s AUTHORIZATION %s", quote_identifier(entry->schema),
					 owner ? quote_identifier(owner) : "CURRENT_USER"));
	run(psprintf("CREATE FOREIGN TABLE %s %s", name, entry->definition));
	if (owner != NULL && entry->owner != GetUserId())
		run(psprintf("ALTER FOREIGN TABLE %s OWNER TO %s", name, quote_identifier(owner)));
	SPI_finish();
	return files;
}

static TrashEntry
find_entry(int64 id)
{
	TrashEntry entry;
	bool found = trash_find(id, &entry);

	if (!found ||
		!has_privs_of_role(GetUserId(),
						   table_is_ours(entry.table) ? catalog_owner(entry.table) : entry.owner))
		ereport(ERROR, errcode(found ? ERRCODE_INSUFFICIENT_PRIVILEGE : ERRCODE_UNDEFINED_OBJECT),
				found ? errmsg("must be owner of the table to restore its files")
					  : errmsg("the trash has no entry %lld", (long long) id),
				errhint("hive.trash shows the entries that you can restore."));
	return entry;
}

SQL_FUNCTION(hive_restore);

Datum
hive_restore(PG_FUNCTION_ARGS)
{
	/* Once for the privilege, and again for what another restore may have done meanwhile. */
	find_entry(PG_GETARG_INT64(0));
	trash_lock();

	TrashEntry entry = find_entry(PG_GETARG_INT64(0));

	if (entry.name == NULL)
		PG_RETURN_INT64(restore_to_path(&entry));

	Oid table = table_is_ours(entry.table)
					? entry.table
					: get_relname_relid(entry.name, get_namespace_oid(entry.schema, true));

	if (OidIsValid(table))
		PG_RETURN_INT64(restore_to_table(catalog_table(table, RowExclusiveLock), &entry));
	if (entry.definition == NULL)
		refuse("Its table has been dropped. Restore that, or make it again, first.");
	PG_RETURN_INT64(restore_table(&entry));
}
