/*
 * trash.c
 *		Keeps what was removed, for hive_fdw.trash_retention.
 *
 * There is no background worker: every commit that changes files deletes what has expired.
 */
#include "commit/trash.h"

#include "access/htup_details.h"
#include "access/stratnum.h"
#include "access/xact.h"
#include "commands/sequence.h"
#include "tcop/utility.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/timestamp.h"

#include "commit/attempt.h"
#include "commit/catalog.h"
#include "commit/proof.h"
#include "commit/safety.h"
#include "table/listing.h"
#include "table/lock.h"
#include "table/view.h"
#include "table/warehouse.h"

#define TABLE "trash_entries"

enum
{
	ID,
	RELATION,
	SCHEMA,
	NAME,
	OWNER,
	OPERATION,
	LOCATION, /* this and the next are bytea, since a path may hold any bytes */
	DIRECTORY,
	REMOVED_AT,
	FILES,
	BYTES,
	DEFINITION,
	COMMIT,
	COLUMNS
};

int trash_retention;

static Oid bypassed;

void
trash_bypass(Oid table)
{
	bypassed = table;
}

bool
trash_is_bypassed(Oid table)
{
	return OidIsValid(table) && table == bypassed;
}

void
trash_insert(const TrashEntry *entry)
{
	const char *texts[COLUMNS] = {[SCHEMA] = entry->schema,
								  [NAME] = entry->name,
								  [OPERATION] = entry->operation,
								  [LOCATION] = entry->location,
								  [DIRECTORY] = entry->directory,
								  [DEFINITION] = entry->definition,
								  [COMMIT] = area_part_of(entry->directory)->id};
	Datum values[COLUMNS] = {
		[ID] = Int64GetDatum(nextval_internal(catalog_relation(TABLE "_id_seq"), false)),
		[RELATION] = ObjectIdGetDatum(entry->table),
		[OWNER] = ObjectIdGetDatum(entry->owner),
		[REMOVED_AT] = TimestampTzGetDatum(GetCurrentTimestamp()),
		[FILES] = Int64GetDatum(entry->files),
		[BYTES] = Int64GetDatum(entry->bytes)};
	bool nulls[COLUMNS] = {[SCHEMA] = entry->schema == NULL,
						   [NAME] = entry->name == NULL,
						   [FILES] = entry->definition != NULL,
						   [BYTES] = entry->definition != NULL,
						   [DEFINITION] = entry->definition == NULL};

	for (int i = 0; i < COLUMNS; i++)
		if (texts[i] != NULL)
			values[i] = CStringGetTextDatum(texts[i]);
	catalog_insert(TABLE, values, nulls);
}

static TrashEntry
start_entry(const Change *change)
{
	const Table *table = change->table;
	Oid oid = table_oid(table);
	const char *home = table->is_managed
						   ? storage_resolve(table->storage, warehouse_path(table->storage))
						   : change->root;

	return (TrashEntry){
		.table = oid,
		.schema = OidIsValid(oid) ? get_namespace_name(get_rel_namespace(oid)) : NULL,
		.name = OidIsValid(oid) ? table->name : NULL,
		.owner = OidIsValid(oid) ? catalog_owner(oid) : GetUserId(),
		.operation = change_operation(change->kind),
		.location = change->root,
		.directory = path_join(home, psprintf(TRASH_DIRECTORY "/%s", area_random_id()))};
}

void
trash_removal(Change *change, List *scopes, const Removal *removal)
{
	if (removal->files == NIL)
		return;

	TrashEntry entry = start_entry(change);
	bool keeps = trash_retention > 0 && !change->skips_trash && !trash_is_bypassed(entry.table);
	StringInfo index = record_start("trash");
	Edit edit = {.kind = EDIT_REMOVE, .staging = change->area->path};
	ListCell *cell;

	foreach(cell, scopes)
		record_add(index, "scope", lfirst(cell));
	foreach(cell, removal->directories)
		record_add(index, "directory", lfirst(cell));
	foreach(cell, removal->files)
	{
		const ChangedFile *file = lfirst(cell);
		char *slot =
			psprintf("%d%s", foreach_current_index(cell), change_suffix_of(file->place.name));

		edit.source = file->source;
		edit.path = keeps ? path_join(entry.directory, slot) : NULL;
		pending_add(&edit);
		record_add(index, "file", file->place.directory, file->place.name, slot);
		if (change->kind == CHANGE_FILES || !listing_is_hidden(file->place.name))
		{
			entry.files++;
			entry.bytes += file->version.size;
		}
	}
	if (!keeps)
		return;
	edit.kind = EDIT_ADD;
	edit.path = path_join(entry.directory, TRASH_INDEX);
	edit.source = psprintf("%s.trash", change->staging.prefix);
	storage_put(change->table->storage, edit.source, index->data);
	pending_add(&edit);
	trash_insert(&entry);
}

/* Entries from before this have expired. */
static TimestampTz
horizon(void)
{
	return GetCurrentTimestamp() - trash_retention * USECS_PER_SEC;
}

static char *
lock_of_trash(void)
{
	return psprintf(TABLE " %u", MyDatabaseId);
}

void
trash_lock(void)
{
	lock_name(LOCK_TIDYING, lock_of_trash(), true);
}

bool
trash_find(int64 id, TrashEntry *entry)
{
	CatalogScan scan;
	ScanKeyData key;
	bool found = false;

	ScanKeyInit(&key, ID + 1, BTEqualStrategyNumber, F_INT8EQ, Int64GetDatum(id));
	for (catalog_scan(&scan, TABLE, TABLE "_pkey", &key); catalog_next(&scan);)
	{
		found = DatumGetTimestampTz(scan.values[REMOVED_AT]) >= horizon();
		*entry = (TrashEntry){.table = DatumGetObjectId(scan.values[RELATION]),
							  .schema = catalog_text(&scan, SCHEMA),
							  .name = catalog_text(&scan, NAME),
							  .owner = DatumGetObjectId(scan.values[OWNER]),
							  .operation = catalog_text(&scan, OPERATION),
							  .location = catalog_text(&scan, LOCATION),
							  .directory = catalog_text(&scan, DIRECTORY),
							  .definition = catalog_text(&scan, DEFINITION)};
	}
	return found;
}

static bool
is_of_table(const CatalogScan *scan, Oid table)
{
	return DatumGetObjectId(scan->values[RELATION]) == table && scan->nulls[DEFINITION];
}

TrashTotal
trash_total(Oid table)
{
	TrashTotal total = {0};
	CatalogScan scan;

	for (catalog_scan(&scan, TABLE, NULL, NULL); catalog_next(&scan);)
	{
		if (!is_of_table(&scan, table))
			continue;
		total.entries++;
		total.expired += DatumGetTimestampTz(scan.values[REMOVED_AT]) < horizon();
		total.files += DatumGetInt64(scan.values[FILES]);
		total.bytes += DatumGetInt64(scan.values[BYTES]);
	}
	return total;
}

void
trash_forget(const char *directory)
{
	CatalogScan scan;

	trash_lock();
	for (catalog_scan(&scan, TABLE, NULL, NULL); catalog_next(&scan);)
		if (strcmp(catalog_text(&scan, DIRECTORY), directory) == 0)
			catalog_delete(&scan);
}

static void
relocate_files(Atlas *atlas, Overlay *overlay, const char *path, const char *target,
			   const Area *area)
{
	int count;
	StorageEntry *entries = atlas_list(atlas, path, &count);

	check_stack_depth();
	for (int i = 0; i < count; i++)
	{
		Edit edit = {.kind = EDIT_REMOVE,
					 .source = path_join(path, entries[i].name),
					 .path = path_join(target, entries[i].name),
					 .staging = area->path};

		if (atlas_inspect(atlas, edit.source).kind == STORAGE_DIRECTORY)
			relocate_files(atlas, overlay, edit.source, edit.path, area);
		else if (overlay_fate(overlay, edit.source) == NULL)
			pending_add(&edit);
	}
	pending_add(&(Edit){.kind = EDIT_UNMAKE, .path = path, .staging = area->path});
}

static void
relocate_rows(const char *trash, const char *target)
{
	CatalogScan scan;
	List *rows = NIL;
	ListCell *cell;

	for (catalog_scan(&scan, TABLE, NULL, NULL); catalog_next(&scan);)
	{
		const char *below = path_below(trash, catalog_text(&scan, DIRECTORY));

		if (below == NULL)
			continue;

		CatalogScan *row = memcpy(palloc(sizeof(scan)), &scan, sizeof(scan));

		for (int i = 0; i < COLUMNS; i++)
			if (!row->nulls[i] && TupleDescAttr(RelationGetDescr(scan.relation), i)->attlen == -1)
				row->values[i] = PointerGetDatum(PG_DETOAST_DATUM_COPY(row->values[i]));
		row->values[DIRECTORY] = CStringGetTextDatum(path_join(target, below));
		row->values[COMMIT] = CStringGetTextDatum(area_part_of(target)->id);
		rows = lappend(rows, row);
		catalog_delete(&scan);
	}
	foreach(cell, rows)
		catalog_insert(TABLE, ((CatalogScan *) lfirst(cell))->values,
					   ((CatalogScan *) lfirst(cell))->nulls);
}

void
trash_relocate(Storage *storage, const char *directory, const Area *area)
{
	char *trash = path_join(directory, TRASH_DIRECTORY);
	char *target = path_join(area->root, TRASH_DIRECTORY);
	Overlay *overlay = overlay_of_all();
	Atlas *atlas = atlas_create(storage);
	int count = list_length(pending_edits());

	/* What this transaction has removed there is not in it yet. */
	for (int i = 0; i < count; i++)
	{
		Edit edit = *(Edit *) list_nth(pending_edits(), i);
		const char *below = path_below(trash, edit.path);

		if (below == NULL || overlay_fate(overlay, edit.source) != list_nth(pending_edits(), i))
			continue;
		edit.path = path_join(target, below);
		pending_add(&edit);
	}
	if (list_length(pending_edits()) == count && !storage_exists(storage, trash))
		return;
	trash_lock();
	CommandCounterIncrement();
	atlas_load_tree(atlas, trash);
	relocate_files(atlas, overlay, trash, target, area);
	relocate_rows(trash, target);
}

typedef struct Expired
{
	Storage *storage;
	const char *directory;
} Expired;

/* It is renamed first, or else loses what a restore looks for, so that a part is never restored. */
static void
delete_directory(const void *argument)
{
	Storage *storage = ((const Expired *) argument)->storage;
	const char *directory = ((const Expired *) argument)->directory;
	const char *doomed = directory;

	safety_check_no_links(storage, directory);
	if (storage_traits(directory)->renames)
	{
		doomed = psprintf("%s.expired", directory);
		if (storage_remove_tree(storage, doomed) && storage_exists(storage, directory))
			storage_move(storage, directory, doomed);
	}
	else if (control_is(path_name(directory), CONTROL_MARKER))
		storage_remove_tree(storage, path_join(directory, PATH_CONTROL));
	else
		storage_remove(storage, path_join(directory, TRASH_INDEX));
	if (!storage_remove_tree(storage, doomed))
		ereport(ERROR, errcode(ERRCODE_IO_ERROR),
				errmsg("could not remove %s", storage_name(storage, "directory", doomed)));
}

/*
 * With a short retention, an entry may expire before its files are in it: it is this transaction's,
 * or its commit is still being published or recovered.
 */
static bool
is_unfinished(Storage *storage, const CatalogScan *scan)
{
	return TransactionIdIsCurrentTransactionId(HeapTupleHeaderGetXmin(scan->tuple->t_data)) ||
		   proof_is_unfinished(storage, catalog_text(scan, COMMIT));
}

/* The files go before the row, so whatever happens, none is left without one. */
static bool
delete_entry(Storage *storage, CatalogScan *scan, int level)
{
	if (is_unfinished(storage, scan))
		return false;

	ErrorData *error =
		attempt(delete_directory, &(Expired){storage, catalog_text(scan, DIRECTORY)});

	if (error != NULL)
		ereport(level, errcode(error->sqlerrcode),
				errmsg("could not empty the trash of hive_fdw: %s", error->message));
	else
		catalog_delete(scan);
	return error == NULL;
}

int64
trash_expire(bool waits)
{
	CatalogScan scan;
	ScanKeyData key;
	int64 count = 0;

	if (waits)
		trash_lock();
	ScanKeyInit(&key, REMOVED_AT + 1, BTLessStrategyNumber, F_TIMESTAMPTZ_LT,
				TimestampTzGetDatum(horizon()));
	if (!try_lock_name(LOCK_TIDYING, lock_of_trash(), true))
		return 0;
	for (catalog_scan(&scan, TABLE, TABLE "_removed_at_idx", &key); catalog_next(&scan);)
	{
		Storage *storage = area_storage_of(catalog_text(&scan, DIRECTORY));

		if (storage != NULL || waits)
			count += delete_entry(storage ? storage : storage_for_role(), &scan, LOG);
	}

	/* A commit may yet wait long for a scan, and should not hold up a restore meanwhile. */
	if (count == 0)
		unlock_name(LOCK_TIDYING, lock_of_trash(), true);
	return count;
}

SQL_FUNCTION(hive_trash_horizon);

Datum
hive_trash_horizon(PG_FUNCTION_ARGS)
{
	PG_RETURN_TIMESTAMPTZ(horizon());
}

SQL_FUNCTION(hive_expire_trash);

Datum
hive_expire_trash(PG_FUNCTION_ARGS)
{
	PreventCommandIfReadOnly("hive.expire_trash()");
	PreventCommandDuringRecovery("hive.expire_trash()");
	PG_RETURN_INT64(trash_expire(true));
}

SQL_FUNCTION(hive_empty_trash);

Datum
hive_empty_trash(PG_FUNCTION_ARGS)
{
	Table *table = catalog_table(PG_GETARG_OID(0), AccessShareLock);
	CatalogScan scan;
	int64 count = 0;

	PreventCommandIfReadOnly("hive.empty_trash()");
	PreventCommandDuringRecovery("hive.empty_trash()");
	if (!has_privs_of_role(GetUserId(), catalog_owner(table_oid(table))))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_FOREIGN_TABLE, table->name);
	view_recover_along(table->storage, storage_resolve(table->storage, table->path));
	trash_lock();
	for (catalog_scan(&scan, TABLE, NULL, NULL); catalog_next(&scan);)
	{
		if (!is_of_table(&scan, table_oid(table)))
			continue;

		Storage storage = storage_hold(table->storage, catalog_text(&scan, DIRECTORY));

		count += delete_entry(&storage, &scan, WARNING);
	}
	PG_RETURN_INT64(count);
}
