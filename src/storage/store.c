/*
 * store.c
 *		From a location to its path, and from a path to the server that reaches it.
 */
#include "storage/store.h"

#include "access/xact.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_class.h"
#include "foreign/fdwapi.h"
#include "foreign/foreign.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "settings.h"
#include "storage/http.h"
#include "texts.h"

/* How a Storage has reached the paths of one root. */
typedef struct Route
{
	Storage storage;
	char *root;
	uint64 generation;
	int number;
	Store store;
} Route;

/* Of this transaction, the last used first. */
static List *routes;

/* Counts the changes to servers and user mappings. */
static uint64 generation;

static Storage *
make_storage(Oid table, Oid server)
{
	Storage *storage = palloc(sizeof(Storage));

	*storage = (Storage){.table = table, .server = server, .role = GetUserId()};
	return storage;
}

Storage *
storage_for_table(Oid table)
{
	return make_storage(table, OidIsValid(table) ? GetForeignServerIdByRelId(table) : InvalidOid);
}

void
storage_act_as(Storage *storage, Oid role)
{
	if (OidIsValid(role))
		storage->role = role;
}

Storage *
storage_for_server(Oid server)
{
	if (!server_is_usable(server, GetUserId()))
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FOREIGN_SERVER,
					   GetForeignServer(server)->servername);
	return make_storage(InvalidOid, server);
}

Storage *
storage_for_role(void)
{
	Storage *storage = make_storage(InvalidOid, InvalidOid);

	storage->conceals = !has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES);
	return storage;
}

Oid
storage_find_server(const char *name)
{
	const char *wanted = name ? name : settings.default_server;
	Oid server = get_foreign_server_oid(wanted, true);

	if (!OidIsValid(server) || !server_is_ours(server))
		ereport(ERROR,
				errcode(OidIsValid(server) ? ERRCODE_WRONG_OBJECT_TYPE : ERRCODE_UNDEFINED_OBJECT),
				OidIsValid(server) ? errmsg("\"%s\" is not a server of hive_fdw", wanted)
								   : errmsg("server \"%s\" does not exist", wanted),
				name ? 0 : errhint("Check the setting hive_fdw.default_server."));
	return server;
}

static const Server *
own_server(const Storage *storage)
{
	static const Server none = {.scheme = SCHEME_FILE};

	return OidIsValid(storage->server) ? server_describe(storage->server) : &none;
}

bool
storage_is_local(const Storage *storage)
{
	return own_server(storage)->scheme == SCHEME_FILE;
}

char *
storage_warehouse(const Storage *storage)
{
	return unconstify(char *, own_server(storage)->warehouse);
}

/* Hadoop takes "hdfs://namenode" and "hdfs://namenode:8020" for the same. */
static bool
is_named_by(const Server *server, const char *root)
{
	ListCell *cell;

	if (server->scheme != SCHEME_HDFS)
		return false;
	foreach(cell, strncmp(root, "webhdfs://", 10) == 0 ? server->endpoints : NIL)
	{
		const char *host = strstr(lfirst(cell), "://") + 3;

		if (pg_strcasecmp(pnstrdup(host, strcspn(host, "/")), root + 10) == 0)
			return true;
	}
	return strcmp(server->root, root) == 0 ||
		   strcmp(server->root, psprintf("%s:8020", root)) == 0 ||
		   strcmp(psprintf("%s:8020", server->root), root) == 0;
}

/* The one spelling of the root of an HDFS.  One that no server has is refused when it is used. */
static const char *
spell_root(const Server *own, const char *root)
{
	ListCell *cell;

	if (is_named_by(own, root))
		return own->root;
	foreach(cell, server_list_remote())
		if (is_named_by(lfirst(cell), root))
			return ((Server *) lfirst(cell))->root;
	return root;
}

char *
storage_locate(const Storage *storage, const char *location)
{
	Location parsed = location_parse(location);

	parsed.rest = location_bytes(parsed.rest);
	if (parsed.scheme == SCHEME_FILE)
		return parsed.rest;
	if (parsed.scheme == SCHEME_S3)
		return location_join(parsed.root, parsed.rest);

	const Server *own = own_server(storage);

	if (parsed.root != NULL)
		return location_join(spell_root(own, parsed.root), parsed.rest);
	if (parsed.scheme == SCHEME_NONE && own->scheme == SCHEME_FILE)
		return parsed.rest;
	if (own->root == NULL || (parsed.scheme == SCHEME_HDFS && own->scheme != SCHEME_HDFS))
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
				errmsg("location \"%s\" names no %s", location,
					   parsed.scheme == SCHEME_HDFS ? "NameNode" : "bucket"),
				errhint("Write it as \"%s%s\".",
						parsed.scheme == SCHEME_HDFS ? "hdfs://namenode:port" : "s3://bucket",
						location_text(parsed.rest)));
	return location_join(own->root, parsed.rest);
}

char *
storage_spell(const Storage *storage, const char *path)
{
	const Server *own = own_server(storage);

	if (path_is_local(path))
		return psprintf("%s%s", own->scheme == SCHEME_FILE ? "" : "file://", location_text(path));
	if (own->scheme == SCHEME_HDFS && path_same_root(own->root, path))
		return location_text(path_in_store(path));
	return location_text(path);
}

/* Whoever named the path. */
static Oid
author_of(const Storage *storage)
{
	HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(storage->table));

	if (!HeapTupleIsValid(row))
		return storage->role;

	Oid owner = ((Form_pg_class) GETSTRUCT(row))->relowner;

	ReleaseSysCache(row);
	return owner;
}

/* 0 if the server can't reach that root, and more for a better choice. */
static int
fitness(const Storage *storage, const Server *server, const char *root, Scheme scheme)
{
	bool has_root = server->root != NULL && strcmp(server->root, root) == 0;
	Credentials unused;

	if (server->scheme != scheme || (scheme == SCHEME_HDFS && !has_root))
		return 0;
	return 1 + has_root + 2 * server_credentials(server->oid, storage->role, &unused) +
		   4 * server_is_usable(server->oid, author_of(storage));
}

static const Server *
choose_server(const Storage *storage, const char *root)
{
	Scheme scheme = storage_ops(root) == &storage_s3 ? SCHEME_S3 : SCHEME_HDFS;
	const Server *best = own_server(storage);
	const Server *rival = NULL;
	int most = 0;
	ListCell *cell;

	if (fitness(storage, best, root, scheme) > 0)
		return best;
	foreach(cell, server_list_remote())
	{
		const Server *server = lfirst(cell);
		int fit = fitness(storage, server, root, scheme);

		if (fit > most)
		{
			best = server;
			rival = NULL;
			most = fit;
		}
		else if (fit > 0 && fit == most && scheme == SCHEME_S3 &&
				 strcmp(linitial(server->endpoints), linitial(best->endpoints)) != 0)
			rival = server;
	}
	if (most == 0)
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
				errmsg("no server reaches %s", storage_name(storage, "store", root)),
				scheme == SCHEME_S3
					? errhint("Create a server with the option storage 's3'.")
					: errhint("An \"hdfs://\" location must match a server's option \"fs_name\"."));
	if (!server_is_usable(best->oid, author_of(storage)))
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FOREIGN_SERVER, best->name);
	if (rival != NULL)
		ereport(ERROR, errcode(ERRCODE_AMBIGUOUS_PARAMETER),
				errmsg("servers \"%s\" and \"%s\" could both reach %s", best->name, rival->name,
					   storage_name(storage, "store", root)),
				errhint("Name the bucket in the option \"fs_name\" of one of them."));
	return best;
}

void
storage_check_reach(const Storage *storage, const char *path)
{
	if (!path_is_local(path))
		choose_server(storage, pnstrdup(path, path_root_length(path)));
}

Storage *
storage_for_location(const char *location)
{
	Storage *storage = make_storage(InvalidOid, storage_find_server(NULL));
	const char *path = storage_locate(storage, location);

	if (path_is_local(path))
		return storage;
	return storage_for_server(choose_server(storage, pnstrdup(path, path_root_length(path)))->oid);
}

static Habits *
habits_of(const char *endpoint)
{
	static List *known;
	ListCell *cell;

	foreach(cell, known)
		if (strcmp(((Habits *) lfirst(cell))->endpoint, endpoint) == 0)
			return lfirst(cell);

	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
	Habits *habits = palloc0(sizeof(Habits));

	habits->endpoint = pstrdup(endpoint);
	known = lappend(known, habits);
	MemoryContextSwitchTo(caller);
	return habits;
}

static void
note_change(Datum argument, int cache, uint32 hash)
{
	generation++;
}

static void
forget_routes(void *unused)
{
	http_abandon_all();
	routes = NIL;
}

static Route *
add_route(const Storage *storage, const char *path)
{
	static bool is_watching;

	if (!IsTransactionState())
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("a store cannot be reached for the first time as a transaction ends"));
	if (!is_watching)
	{
		CacheRegisterSyscacheCallback(FOREIGNSERVEROID, note_change, 0);
		CacheRegisterSyscacheCallback(USERMAPPINGOID, note_change, 0);
		is_watching = true;
	}

	Route route = {
		.storage = *storage, .generation = generation, .number = list_length(routes) + 1};
	Oid server = choose_server(storage, pnstrdup(path, path_root_length(path)))->oid;
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);

	route.root = pnstrdup(path, path_root_length(path));
	route.store.server = server_describe(server);
	route.store.habits = habits_of(linitial(route.store.server->endpoints));
	if (!server_credentials(server, storage->role, &route.store.credentials))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("user mapping not found for user \"%s\", server \"%s\"",
					   GetUserNameFromId(storage->role, false), route.store.server->name),
				errhint("Give the role its credentials with CREATE USER MAPPING."));
	if (routes == NIL)
	{
		MemoryContextCallback *callback = palloc0(sizeof(MemoryContextCallback));

		callback->func = forget_routes;
		MemoryContextRegisterResetCallback(TopTransactionContext, callback);
	}
	routes = lcons(memcpy(palloc(sizeof(Route)), &route, sizeof(Route)), routes);
	MemoryContextSwitchTo(caller);
	return linitial(routes);
}

static bool
serves(const Route *route, const Storage *storage, const char *path)
{
	if (!path_same_root(route->root, path))
		return false;
	if (storage->route != 0)
		return route->number == storage->route;
	if (!OidIsValid(storage->server))
		return true;

	/* The choice of another server than its own rests on the table's owner. */
	return route->storage.server == storage->server && route->storage.role == storage->role &&
		   (route->store.server->oid == storage->server ||
			route->storage.table == storage->table) &&
		   (route->generation == generation || !IsTransactionState());
}

const Store *
store_of(const Storage *storage, const char *path)
{
	ListCell *cell;

	foreach(cell, routes)
	{
		Route *route = lfirst(cell);

		if (!serves(route, storage, path))
			continue;
		memmove(list_head(routes) + 1, list_head(routes),
				foreach_current_index(cell) * sizeof(ListCell));
		linitial(routes) = route;
		return &route->store;
	}
	return &add_route(storage, path)->store;
}

Storage
storage_hold(const Storage *storage, const char *path)
{
	Storage held = *storage_for_role();

	if (path_is_local(path))
		return held;
	held.role = storage->role;
	held.server = store_of(storage, path)->server->oid;
	held.route = ((Route *) linitial(routes))->number;
	return held;
}

bool
storage_agree(const Storage *one, const Storage *other, const char *path)
{
	if (path_is_local(path))
		return true;

	const Store *left = store_of(one, path);
	const Store *right = store_of(other, path);

	return texts_equal(linitial(left->server->endpoints), linitial(right->server->endpoints)) &&
		   texts_equal(left->credentials.user, right->credentials.user) &&
		   texts_equal(left->credentials.delegation_token, right->credentials.delegation_token) &&
		   texts_equal(left->credentials.access_key, right->credentials.access_key);
}
