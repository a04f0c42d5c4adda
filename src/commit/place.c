/*
 * place.c
 *		A path that a role names in a call, and whether it may.
 */
#include "commit/place.h"

#include "catalog/pg_authid.h"

#include "storage/location.h"
#include "storage/server.h"
#include "table/warehouse.h"

static bool
climbs(const char *path)
{
	return strstr(psprintf("%s/", path), "/../") != NULL;
}

bool
place_needs_role(const Storage *storage, const char *path)
{
	if (!path_is_local(path))
		return false;
	if (!OidIsValid(storage->server) || !server_is_usable(storage->server, GetUserId()) ||
		warehouse_find(storage) == NULL || climbs(path))
		return true;

	Storage *plain = storage_for_role();
	char *home = warehouse_home(storage);
	char *resolved = storage_resolve(plain, home);

	/* By the text first, so that no error tells of a path elsewhere. */
	return (path_below(home, path) == NULL && path_below(resolved, path) == NULL) ||
		   path_below(resolved, storage_resolve(plain, path)) == NULL;
}

static void
require_role(Oid role, const char *name, const char *verb)
{
	if (!has_privs_of_role(GetUserId(), role))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied to name a local path"),
				errdetail("Only roles with privileges of \"%s\" may %s the server's files.", name,
						  verb),
				errhint("A relative path lies in your home directory, and needs no such role."));
}

static char *
path_in_home(const Storage *storage, const char *location)
{
	char *home = warehouse_home(storage);
	int depth = 0;
	ListCell *cell;

	foreach(cell, path_split(location))
		if ((depth += strcmp(lfirst(cell), "..") == 0 ? -1 : strcmp(lfirst(cell), ".") != 0) < 0)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("relative path \"%s\" leads out of the home directory", location),
					errhint("Give an absolute path."));
	return location_join(home, location_bytes(location));
}

Place
place_find(const char *location, Oid server, int access)
{
	Place place = {.storage = storage_for_table(InvalidOid)};

	place.storage->server = server;

	/* Without a warehouse there is no home, and a relative path is refused as any location is. */
	if (!location_is_relative(location) ||
		(storage_is_local(place.storage) && warehouse_find(place.storage) == NULL))
		place.path = storage_locate(place.storage, location);
	if (place.path == NULL || (!path_is_local(place.path) && !storage_is_local(place.storage)))
		place.storage = storage_for_server(server);
	if (place.path == NULL)
		place.path = path_in_home(place.storage, location);
	if (access != PLACE_UNCHECKED && place_needs_role(place.storage, place.path))
	{
		if (access & PLACE_READ)
			require_role(ROLE_PG_READ_SERVER_FILES, "pg_read_server_files", "read");
		if (access & PLACE_WRITE)
			require_role(ROLE_PG_WRITE_SERVER_FILES, "pg_write_server_files", "change");
	}
	return place;
}

char *
place_url(const char *path)
{
	return psprintf("%s%s", path_is_local(path) ? "file://" : "", location_text(path));
}
