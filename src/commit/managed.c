/*
 * managed.c
 *		The directories of managed tables.
 */
#include "commit/managed.h"

#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "foreign/foreign.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "commit/catalog.h"
#include "commit/safety.h"
#include "commit/trash.h"
#include "storage/server.h"
#include "table/lock.h"
#include "table/view.h"
#include "table/warehouse.h"

/* In TopTransactionContext.  Of a table's pins, the last counts. */
typedef struct Managed
{
	const char *id;
	Storage storage;	   /* see storage_hold */
	const char *warehouse; /* resolved */
	const char *schema;	   /* that its directory is named for; NULL if that is in none */
	TrashEntry *dropped;
	bool skips_trash;
} Managed;

const char *
managed_id_of(Oid relation)
{
	if (!table_is_ours(relation))
		return NULL;
	return options_find(GetForeignTable(relation)->options, WAREHOUSE_ID_OPTION);
}

static char *
schema_of(Oid table)
{
	return get_namespace_name(get_rel_namespace(table));
}

static char *
place_of(Oid table, const char *warehouse)
{
	return path_join(warehouse, warehouse_place_of(table));
}

static char *
trash_place_of(const Managed *managed)
{
	return path_join(managed->warehouse,
					 psprintf(TRASH_DIRECTORY "/" CONTROL_MARKER "%s", managed->id));
}

static Managed *
make_managed(Oid table, const char *id, const char *schema)
{
	const Storage *own = storage_for_table(table);
	char *path = warehouse_path(own);
	Storage storage = storage_hold(own, path);
	char *warehouse = storage_resolve(&storage, path);
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	Managed *managed = palloc(sizeof(Managed));

	*managed = (Managed){pstrdup(id), storage, pstrdup(warehouse), schema ? pstrdup(schema) : NULL,
						 NULL,		  false};
	MemoryContextSwitchTo(caller);
	return managed;
}

static bool
is_last(const Pin *pin)
{
	return pending_find_pin(pin->table) == pin;
}

/* Is the table that has this directory now leaving it? */
static bool
is_vacated(const char *directory)
{
	ListCell *cell;

	foreach(cell, pending_pins())
	{
		const Pin *pin = lfirst(cell);

		if (strcmp(pin->directory, directory) == 0 && is_last(pin))
			return true;
	}
	return false;
}

void
managed_report_taken(Storage *storage, const char *directory)
{
	ereport(
		ERROR, errcode(ERRCODE_DUPLICATE_FILE),
		errmsg("%s already exists", storage_name(storage, "directory", directory)),
		errdetail("A managed table's directory must be new, or have that table's marker."),
		errhint("Choose another name, or make an external table with the option \"location\"."));
}

void
managed_check_place(Oid table)
{
	const Pin *pin = pending_find_pin(table);

	if (pin == NULL || pin->managed->dropped != NULL)
		return;

	Storage *storage = &pin->managed->storage;
	char *place = place_of(table, pin->managed->warehouse);

	view_recover_along(storage, place);
	safety_check_no_links(storage, path_parent(place));
	if (storage_exists(storage, place) && !is_vacated(place))
		managed_report_taken(storage, place);
}

/* The id is no secret, so the marker says who may claim the directory with it. */
static char *
marker_text(Oid table)
{
	StringInfo text = record_start("marker");

	record_add(text, "owner", GetUserNameFromId(catalog_owner(table), false));
	return text->data;
}

static void
check_may_claim(const char *marker)
{
	List *records = record_parse(marker, "marker");
	Oid owner =
		records ? get_role_oid(((Record *) linitial(records))->fields[1], true) : InvalidOid;

	if (!(OidIsValid(owner) && has_privs_of_role(GetUserId(), owner)) &&
		!(has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES) &&
		  has_privs_of_role(GetUserId(), ROLE_PG_WRITE_SERVER_FILES)))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied to take over the files of a managed table"),
				errdetail("Only its owner may, or a role with privileges of "
						  "\"pg_read_server_files\" and \"pg_write_server_files\"."));
}

/* Where the table with this id was before a dump or a DROP, or NULL. */
static const char *
find_former_directory(Oid table, Managed *managed)
{
	Storage *storage = &managed->storage;
	List *places = NIL;
	ListCell *cell;

	foreach(cell, pending_pins())
	{
		const Pin *pin = lfirst(cell);

		if (strcmp(pin->managed->id, managed->id) != 0 || !is_last(pin))
			continue;
		if (pin->managed->dropped == NULL)
			return NULL;
		places = lappend(places, (void *) pin->directory);
	}
	places = lappend(lappend(places, place_of(table, managed->warehouse)), trash_place_of(managed));
	foreach(cell, places)
	{
		if (cell == list_last_cell(places))
			trash_lock();
		view_recover_along(storage, lfirst(cell));

		char *marker = storage_get(storage, warehouse_marker(lfirst(cell), managed->id));

		if (marker == NULL)
			continue;
		check_may_claim(marker);
		if (cell == list_last_cell(places))
			trash_forget(lfirst(cell));
		return lfirst(cell);
	}
	return NULL;
}

static Area *
warehouse_area(Managed *managed)
{
	Storage *storage = &managed->storage;

	safety_check_not_servers(storage, managed->warehouse);

	Area *area = area_for(storage, managed->warehouse);

	area->holds_tables = true;
	return area;
}

static char *
make_directory(Oid table, Managed *managed)
{
	Storage *storage = &managed->storage;
	char *directory = area_new_path(warehouse_area(managed));
	char *marker = warehouse_marker(directory, managed->id);

	if (path_is_local(marker))
		storage_make_directories(storage, path_parent(marker));
	storage_put(storage, marker, marker_text(table));
	storage_sync(storage, marker);
	storage_sync(storage, path_parent(marker));
	storage_sync(storage, directory);
	return directory;
}

void
managed_create(Oid table)
{
	const char *id = managed_id_of(table);
	Managed *managed = id ? make_managed(table, id, NULL) : NULL;
	const char *directory = id ? find_former_directory(table, managed) : NULL;

	/* An id that finds no directory is replaced, since another table may have it. */
	if (directory == NULL)
	{
		managed = make_managed(table, area_random_id(), NULL);
		catalog_set_option(table, WAREHOUSE_ID_OPTION, managed->id);
		directory = make_directory(table, managed);
	}
	pending_pin(table, directory, managed);
	managed_check_place(table);
}

/* Returns false if the table's directory is not where it should be. */
static bool
pin_in_place(Oid table)
{
	if (pending_find_pin(table) != NULL)
		return true;

	Managed *managed = make_managed(table, managed_id_of(table), schema_of(table));
	Storage *storage = &managed->storage;
	char *place = place_of(table, managed->warehouse);

	view_recover_along(storage, place);
	if (!storage_exists(storage, warehouse_marker(place, managed->id)))
		return false;
	pending_pin(table, storage_resolve(storage, place), managed);
	return true;
}

void
managed_before_alter(Oid table)
{
	if (!pin_in_place(table))
		warehouse_check_marker(catalog_table(table, NoLock));
}

/* A table can be dropped without, as it must be if its store is gone for good. */
static bool
can_reach_warehouse(const Storage *storage)
{
	const char *warehouse = warehouse_find(storage);
	Credentials unused;

	return warehouse != NULL && (path_is_local(warehouse) || storage_is_local(storage) ||
								 server_credentials(storage->server, storage->role, &unused));
}

void
managed_before_drop(Oid table, const char *definition)
{
	const Storage *storage = storage_for_table(table);

	if (pending_find_pin(table) == NULL && (!can_reach_warehouse(storage) || !pin_in_place(table)))
	{
		ereport(WARNING,
				errmsg("the files of managed table \"%s\" were not found", get_rel_name(table)),
				errdetail("If there are any, they stay where they are."),
				errhint("Check %s%s.", warehouse_source(storage),
						storage_is_local(storage) ? "" : ", and your user mapping"));
		return;
	}

	const Pin *pin = pending_find_pin(table);
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	Managed *managed = palloc(sizeof(Managed));

	*managed = *pin->managed;
	managed->skips_trash = isAnyTempNamespace(get_rel_namespace(table)) || trash_is_bypassed(table);
	managed->dropped = palloc(sizeof(TrashEntry));
	*managed->dropped = (TrashEntry){.table = table,
									 .schema = schema_of(table),
									 .name = get_rel_name(table),
									 .owner = catalog_owner(table),
									 .operation = "drop",
									 .location = place_of(table, managed->warehouse),
									 .directory = trash_place_of(managed),
									 .definition = pstrdup(definition)};
	MemoryContextSwitchTo(caller);
	pending_pin(table, pin->directory, managed);
}

static void
update_marker(Storage *storage, const Pin *pin)
{
	char *marker = warehouse_marker(pin->directory, pin->managed->id);
	char *present = storage_get(storage, marker);
	char *text = marker_text(pin->table);

	if (present == NULL || strcmp(present, text) == 0)
		return;

	const Area *area = area_for(storage, pin->directory);
	char *staged = area_new_path(area);

	storage_put(storage, staged, text);
	pending_add(&(Edit){.kind = EDIT_REMOVE, .source = marker, .staging = area->path});
	pending_add(&(Edit){.kind = EDIT_ADD, .path = marker, .source = staged, .staging = area->path});
	area_claim(storage, pin->directory, true);
}

static void
claim(const Storage *storage, const char *directory)
{
	lock_path_for_work(directory, true);
	area_claim(storage, directory, true);
}

/* NULL if the directory stays. */
static TableMove *
move_of(const Pin *pin)
{
	Managed *managed = pin->managed;
	Storage *storage = &managed->storage;
	const char *target = managed->dropped == NULL ? place_of(pin->table, managed->warehouse)
						 : trash_retention > 0 && !managed->skips_trash
							 ? managed->dropped->directory
							 : NULL;

	if (managed->dropped == NULL)
		update_marker(storage, pin);
	if (managed->dropped == NULL && strcmp(target, pin->directory) == 0)
		return NULL;

	const Area *area = warehouse_area(managed);
	bool is_new = path_below(area->path, pin->directory) != NULL;
	TableMove *move = palloc(sizeof(TableMove));

	/* A table that was never committed goes with the area, unless files may have been moved in. */
	if (is_new && managed->dropped != NULL && pending_edits() == NIL)
		return NULL;
	if (!is_new)
		claim(storage, pin->directory);
	if (managed->dropped == NULL)
		claim(storage, target);
	else if (target != NULL && OidIsValid(catalog_relation("trash_entries")))
		trash_insert(managed->dropped);
	*move =
		(TableMove){.area = area,
					.source = pin->directory,
					.stopover = area_new_path(area),
					.target = target,
					.leaves_schema_directory =
						managed->schema && !OidIsValid(get_namespace_oid(managed->schema, true))};
	return move;
}

List *
managed_moves(void)
{
	HTAB *seen = path_set();
	List *moves = NIL;

	/* The last pin of a directory counts: a new table may have taken it from a dropped one. */
	for (int i = list_length(pending_pins()) - 1; i >= 0; i--)
	{
		const Pin *pin = list_nth(pending_pins(), i);
		TableMove *move = path_set_add(seen, pin->directory) ? move_of(pin) : NULL;

		if (move != NULL)
			moves = lappend(moves, move);
	}
	return moves;
}
