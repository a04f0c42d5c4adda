/*
 * location.c
 *		The paths in statements.
 */
#include "hiveql/statement/partition.h"

#include "catalog/pg_authid.h"

#include "commit/place.h"
#include "commit/safety.h"
#include "storage/location.h"
#include "storage/path.h"
#include "table/control.h"
#include "table/listing.h"
#include "table/warehouse.h"

char *
location_path(const Storage *storage, const HqlString *location)
{
	const char *text = run_text(location);

	if (*text == '\0')
		session_error(location->offset, ERRCODE_INVALID_PARAMETER_VALUE, "the path is empty");
	if (location_is_relative(text))
		return place_find(text, storage->server, PLACE_UNCHECKED).path;
	return storage_locate(storage, text);
}

char *
location_on_server(const HqlString *path)
{
	const char *text = run_text(path);

	if (*text != '/' && strncmp(text, "file:", 5) != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a local path must be absolute here: \"%s\"", text),
				errdetail("Outside the client hiveql, local files are the database server's."),
				session_errposition(path->offset));
	return location_shown(storage_path(text));
}

char *
location_in_warehouse(const Storage *storage, const char *schema, const char *name, bool is_needed)
{
	char *place = warehouse_place(schema, name ? name : "_");

	return path_join(is_needed || warehouse_find(storage) ? warehouse_path(storage) : "",
					 name ? place : path_parent(place));
}

char *
location_shown(const char *path)
{
	return psprintf("%s%s", path && path_is_local(path) ? "file:" : "",
					location_text(path ? path : ""));
}

const char *
location_of_table(const Subject *subject)
{
	const Table *table = subject->table;

	if (table == NULL || !storage_may_reveal(table->storage))
		return NULL;

	/* Not where it lies until the commit. */
	return table->is_managed && !subject->is_temporary
			   ? location_in_warehouse(table->storage, subject->schema, subject->name, true)
			   : table->path;
}

void
location_prepare(Run *run, Storage *storage, const char *path)
{
	bool is_local = path_is_local(path);

	if (run->mode == RUN_DRY || strpbrk(path, "*?[{") != NULL ||
		(is_local && !has_privs_of_role(GetUserId(), ROLE_PG_WRITE_SERVER_FILES)) ||
		storage_reaches(storage, path))
		return;
	path = storage_resolve(storage, path);
	if (is_local)
		safety_check_not_servers(storage, path);
	storage_make_directories(storage, path);
	storage_mark_directory(storage, path);
}

const char *
location_in_database(const Storage *storage, const char *schema, const char *name, bool is_needed)
{
	const char *home = database_location(schema);
	char *usual = location_in_warehouse(storage, schema, name, is_needed && home == NULL);

	return home ? path_join(home, path_name(usual)) : usual;
}

typedef struct Survey
{
	Listing listing;
	bool has_files;
} Survey;

static bool
note_file(Listing *listing, const char *path)
{
	((Survey *) listing)->has_files = true;
	return false;
}

bool
location_is_vacant(Storage *storage, const char *path)
{
	Table table = {.name = path_name(path), .storage = storage, .path = path};
	Survey survey = {.listing = {.table = &table,
								 .keeps_file = note_file,
								 .ignores_strays = true,
								 .may_be_missing = true}};
	int count;
	StorageEntry *entries = storage_list_if_exists(storage, path_join(path, PATH_CONTROL), &count);

	for (int i = 0; i < count; i++)
		if (control_is(entries[i].name, CONTROL_MARKER))
			return false;
	partitions_list(&survey.listing);
	return !survey.has_files;
}

bool
location_is_left_over(Storage *storage, const char *path)
{
	return !location_is_relative(path) &&
		   (!path_is_local(path) || (has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES) &&
									 has_privs_of_role(GetUserId(), ROLE_PG_WRITE_SERVER_FILES))) &&
		   storage_reaches(storage, path) && location_is_vacant(storage, path);
}

bool
location_awaits_client(Run *run, const char *path)
{
	return location_is_relative(path) && !run_acts(run);
}
