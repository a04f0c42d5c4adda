/*
 * server.c
 *		The options of servers and of user mappings.
 */
#include "storage/server.h"

#include "access/genam.h"
#include "access/table.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_foreign_server.h"
#include "catalog/pg_user_mapping.h"
#include "foreign/foreign.h"
#include "utils/builtins.h"
#include "utils/formatting.h"
#include "utils/guc.h"
#include "utils/syscache.h"
#include "utils/varlena.h"

#include "storage/http.h"
#include "storage/option.h"
#include "storage/path.h"

#define DEFAULT_CONNECT_TIMEOUT 10000
#define DEFAULT_TIMEOUT 30000
#define DEFAULT_RETRIES 8
#define MAX_RETRIES 100
#define DEFAULT_CONNECTIONS 64
#define MAX_CONNECTIONS 128

bool
server_is_ours(Oid server)
{
	Oid function = GetForeignDataWrapper(GetForeignServer(server)->fdwid)->fdwhandler;
	HeapTuple handler = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
	bool is_null;

	if (!HeapTupleIsValid(handler))
		return false;

	char *symbol =
		TextDatumGetCString(SysCacheGetAttr(PROCOID, handler, Anum_pg_proc_prosrc, &is_null));

	ReleaseSysCache(handler);
	return strcmp(symbol, "hive_handler") == 0;
}

/* What is refused may hold a password, and is not shown. */
static char *
read_endpoint(char *text)
{
	size_t length = strlen(text);
	bool is_plain = (strncmp(text, "http://", 7) == 0 || strncmp(text, "https://", 8) == 0) &&
					strstr(text, ":///") == NULL && strpbrk(text, "?#") == NULL &&
					http_is_bare_url(text);

	if (!is_plain)
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
				errmsg("invalid value for option \"endpoint\""),
				errhint("Write it as 'http://host:port' or 'https://host'. Credentials belong in a "
						"user mapping."));
	while (text[length - 1] == '/')
		text[--length] = '\0';
	return text;
}

static List *
read_endpoints(List *options, Scheme scheme)
{
	const char *value = options_find(options, "endpoint");
	List *endpoints = NIL;
	ListCell *cell;

	if (value == NULL)
		ereport(ERROR, errcode(ERRCODE_FDW_OPTION_NAME_NOT_FOUND),
				errmsg("a server of this storage needs the option \"endpoint\""),
				errhint("Give it as in '%s'.", scheme == SCHEME_S3
												   ? "https://s3.us-east-1.amazonaws.com"
												   : "http://namenode:9870"));
	if (scheme == SCHEME_S3 || !SplitGUCList(pstrdup(value), ',', &endpoints) || endpoints == NIL)
		endpoints = list_make1(pstrdup(value));
	foreach(cell, endpoints)
		read_endpoint(lfirst(cell));
	return endpoints;
}

static List *
read_metastores(List *options)
{
	const char *value = options_find(options, "metastore");
	List *addresses = NIL;
	ListCell *cell;

	if (value != NULL && (!SplitGUCList(pstrdup(value), ',', &addresses) || addresses == NIL))
		addresses = list_make1("");
	foreach(cell, addresses)
	{
		char host[256];
		char port[6] = "9083";
		int end = 0;
		int more = 0;
		const char *text = lfirst(cell);

		if (sscanf(text, "thrift://[%255[0-9a-fA-F:.]]%n", host, &end) == 1 ||
			sscanf(text, "thrift://%255[0-9a-zA-Z._-]%n", host, &end) == 1)
			end += sscanf(text + end, ":%5[0-9]%n", port, &more) == 1 ? more : 0;
		if (end == 0 || text[end + (text[end] == '/')] != '\0' || pg_strtoint32(port) > 65535)
			option_refuse(options, "metastore",
						  "Write it as 'thrift://host:9083', or as several with commas between.");

		HostPort *address = palloc(sizeof(HostPort));

		*address = (HostPort){pstrdup(host), pstrdup(port)};
		lfirst(cell) = address;
	}
	return addresses;
}

static int
read_time(List *options, const char *name, int absent)
{
	const char *value = options_find(options, name);
	double seconds;

	if (value == NULL)
		return absent;

	/* With a unit, that would round to whole seconds. */
	bool has_unit = !parse_real(value, &seconds, 0, NULL);
	int time = 0;

	if (has_unit ? !parse_int(value, &time, GUC_UNIT_MS, NULL) || time < 1
				 : !(seconds >= 0.001 && seconds * 1000 < INT_MAX))
		option_refuse(options, name, "Give a number of seconds, or a time such as '500ms'.");
	return has_unit ? time : (int) (seconds * 1000);
}

static int
read_count(List *options, const char *name, int least, int most, int absent)
{
	const char *value = options_find(options, name);
	int count = absent;

	if (value != NULL && (!parse_int(value, &count, 0, NULL) || count < least || count > most))
		option_refuse(options, name, psprintf("Use a whole number, from %d to %d.", least, most));
	return count;
}

static const char *
read_root(List *options, const Server *server)
{
	const char *fs_name = options_find(options, "fs_name");
	const char *warehouse = options_find(options, "warehouse");

	if (fs_name != NULL)
	{
		Location parsed = path_root_length(fs_name) > 1 ? location_parse(fs_name) : (Location){0};

		if (parsed.scheme != server->scheme || parsed.root == NULL || parsed.rest[1] != '\0')
			option_refuse(options, "fs_name",
						  server->scheme == SCHEME_S3
							  ? "Write it as 's3://bucket'."
							  : "Give the cluster's fs.defaultFS, as in 'hdfs://namenode:9000'.");
		return parsed.root;
	}
	if (server->scheme == SCHEME_S3)
		return warehouse ? location_parse(warehouse).root : NULL;

	const char *host = strstr(linitial(server->endpoints), "://") + 3;

	return psprintf("webhdfs://%s", asc_tolower(host, strcspn(host, "/")));
}

static const char *
read_warehouse(List *options, const Server *server)
{
	const char *warehouse = options_find(options, "warehouse");

	if (warehouse == NULL)
		return NULL;

	Location parsed = location_parse(warehouse);
	const char *root = parsed.root ? parsed.root : server->root;

	parsed.rest = location_bytes(parsed.rest);
	if (server->scheme == SCHEME_FILE && parsed.scheme <= SCHEME_FILE)
		return parsed.rest;
	if ((parsed.scheme != SCHEME_NONE && parsed.scheme != server->scheme) || root == NULL ||
		(server->scheme == SCHEME_HDFS && strcmp(root, server->root) != 0))
		option_refuse(options, "warehouse",
					  server->scheme == SCHEME_S3 ? "Write it as 's3://bucket/warehouse'."
												  : "Give a path in the server's own store.");
	return location_join(root, parsed.rest);
}

static void
refuse_if_set(List *options, const char *name, const char *storages)
{
	if (options_find(options, name) != NULL)
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_OPTION_NAME),
				errmsg("the option \"%s\" does not apply to this storage", name),
				errhint("Set the option \"storage\" to %s.", storages));
}

static Server
read_options(List *options)
{
	static const char *const storages[] = {"local", "webhdfs", "s3", NULL};
	const char *region = options_find(options, "region");
	int storage = option_choice(options, "storage", storages, 0);
	Server server = {
		.storage = storages[storage],
		.scheme = SCHEME_FILE + storage,
		.metastores = read_metastores(options),
		.region = region ? region : "us-east-1",
		.ca_file = options_find(options, "ca_file"),
		.connect_timeout = read_time(options, "connect_timeout", DEFAULT_CONNECT_TIMEOUT),
		.timeout = read_time(options, "timeout", DEFAULT_TIMEOUT),
		.retries = read_count(options, "retries", 0, MAX_RETRIES, DEFAULT_RETRIES),
		.connections = read_count(options, "connections", 1, MAX_CONNECTIONS, DEFAULT_CONNECTIONS)};

	if (server.scheme != SCHEME_S3)
		refuse_if_set(options, "region", "'s3'");
	if (region != NULL &&
		(*region == '\0' || strlen(region) >= NAMEDATALEN ||
		 region[strspn(region,
					   "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")]))
		option_refuse(options, "region", "Give a name such as 'us-east-1'.");
	if (server.ca_file != NULL && !path_is_local(server.ca_file))
		option_refuse(options, "ca_file", "Give an absolute path on the database server.");
	if (server.scheme == SCHEME_FILE)
	{
		refuse_if_set(options, "endpoint", "'webhdfs' or 's3'");
		refuse_if_set(options, "fs_name", "'webhdfs' or 's3'");
	}
	else
	{
		server.endpoints = read_endpoints(options, server.scheme);
		server.root = read_root(options, &server);
	}
	server.warehouse = read_warehouse(options, &server);
	return server;
}

Server *
server_describe(Oid oid)
{
	ForeignServer *foreign = GetForeignServer(oid);
	Server *server = palloc(sizeof(Server));

	*server = read_options(foreign->options);
	server->oid = oid;
	server->name = foreign->servername;
	return server;
}

List *
server_list_remote(void)
{
	Relation catalog = table_open(ForeignServerRelationId, AccessShareLock);
	SysScanDesc scan = systable_beginscan(catalog, ForeignServerOidIndexId, true, NULL, 0, NULL);
	List *servers = NIL;

	for (HeapTuple row; (row = systable_getnext(scan)) != NULL;)
	{
		Oid oid = ((Form_pg_foreign_server) GETSTRUCT(row))->oid;
		Server *server = server_is_ours(oid) ? server_describe(oid) : NULL;

		if (server != NULL && server->scheme != SCHEME_FILE)
			servers = lappend(servers, server);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return servers;
}

/* It goes into a header or a URL.  What is refused is not shown. */
static const char *
read_secret(List *options, const char *name)
{
	const char *value = options_find(options, name);
	const char *at = value;

	while (at != NULL && (unsigned char) *at >= ' ' && *at != '\x7f')
		at++;
	if (at != NULL && (*at != '\0' || at == value))
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
				errmsg("invalid value for option \"%s\"", name),
				errdetail("It is empty, or holds a control character."), errhidestmt(true));
	return value;
}

static Credentials
read_mapping(List *options)
{
	Credentials read = {.user = read_secret(options, "user"),
						.delegation_token = read_secret(options, "delegation_token"),
						.spnego = option_boolean(options, "spnego", false),
						.access_key = read_secret(options, "access_key"),
						.secret_key = read_secret(options, "secret_key"),
						.session_token = read_secret(options, "session_token")};

	if ((read.access_key == NULL) != (read.secret_key == NULL) ||
		(read.session_token != NULL && read.access_key == NULL))
		ereport(ERROR, errcode(ERRCODE_FDW_OPTION_NAME_NOT_FOUND),
				errmsg("a user mapping for S3 needs both \"access_key\" and \"secret_key\""),
				errhint("With no option at all, requests are not signed."), errhidestmt(true));
	return read;
}

bool
server_credentials(Oid server, Oid role, Credentials *credentials)
{
	if (!SearchSysCacheExists2(USERMAPPINGUSERSERVER, role, server) &&
		!SearchSysCacheExists2(USERMAPPINGUSERSERVER, InvalidOid, server))
		return false;
	*credentials = read_mapping(GetUserMapping(role, server)->options);
	return true;
}

bool
server_has_trusted_mapping(Oid server)
{
	Relation catalog = table_open(UserMappingRelationId, AccessShareLock);
	SysScanDesc scan = systable_beginscan(catalog, InvalidOid, false, NULL, 0, NULL);
	bool has = false;

	for (HeapTuple row; !has && (row = systable_getnext(scan)) != NULL;)
	{
		Form_pg_user_mapping mapping = (Form_pg_user_mapping) GETSTRUCT(row);
		Credentials read;

		has = mapping->umserver == server && server_credentials(server, mapping->umuser, &read) &&
			  (read.user != NULL || read.spnego);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return has;
}

bool
server_is_usable(Oid server, Oid role)
{
	return compat_server_aclcheck(server, role, ACL_USAGE) == ACLCHECK_OK;
}

static NO_RETURN void
deny(const char *option, const char *detail)
{
	ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("permission denied to set the option \"%s\"", option), errdetail("%s", detail),
			errhidestmt(true));
}

void
server_check_options(List *options)
{
	Server server = read_options(options);

	if (server.warehouse != NULL && path_is_local(server.warehouse) && !superuser())
		deny("warehouse", "Only a superuser may put a warehouse on the database server's disks.");
	if (server.ca_file != NULL && !has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES))
		deny("ca_file", "Only roles with privileges of \"pg_read_server_files\" may name a file.");
}

void
server_check_mapping(List *options)
{
	Credentials credentials = read_mapping(options);

	if (credentials.user != NULL && !superuser())
		deny("user", "Only a superuser may, since HDFS believes the name.");
	if (credentials.spnego && !superuser())
		deny("spnego", "Only a superuser may lend the database server's Kerberos ticket.");
}
