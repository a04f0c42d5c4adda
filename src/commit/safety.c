/*
 * safety.c
 *		Who may write, and where a write may lead.
 */
#include "commit/safety.h"

#include "catalog/objectaddress.h"
#include "catalog/pg_authid.h"
#include "mb/pg_wchar.h"
#include "postmaster/syslogger.h"
#include "tcop/utility.h"
#include "utils/guc.h"

#include "commit/catalog.h"
#include "commit/place.h"
#include "table/glob.h"

/* In bytes: of a key in S3, and a little less than HDFS takes. */
#define MAX_KEY 1024
#define MAX_HDFS_PATH 8000

/* A file whose name is taken after the commit needs room for "_copy_N". */
#define MAX_LOCAL_PATH (PATH_MAX - 96)

void
safety_require_write_role(const char *action)
{
	if (!has_privs_of_role(GetUserId(), ROLE_PG_WRITE_SERVER_FILES))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied to %s", action),
				errdetail("Only roles with privileges of \"pg_write_server_files\" may do so."));
}

static void
require_privilege(const Table *table, AclMode privilege)
{
	if (pg_class_aclcheck(table_oid(table), GetUserId(), privilege) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FOREIGN_TABLE, table->name);
}

static void
require_writable_transaction(void)
{
	static const char *const command = "a write of hive_fdw";

	PreventCommandIfReadOnly(command);
	PreventCommandIfParallelMode(command);
	PreventCommandDuringRecovery(command);
}

void
safety_check_table(const Table *table, ChangeKind kind)
{
	require_writable_transaction();
	if (!OidIsValid(table_oid(table)))
	{
		if (place_needs_role(table->storage, table->path))
			safety_require_write_role("export to a local path");
		return;
	}
	if (kind == CHANGE_APPEND || kind == CHANGE_OVERWRITE)
		require_privilege(table, ACL_INSERT);
	if (kind == CHANGE_OVERWRITE)
		require_privilege(table, ACL_TRUNCATE);
	if (kind >= CHANGE_COMPACT && !has_privs_of_role(GetUserId(), catalog_owner(table_oid(table))))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_FOREIGN_TABLE, table->name);
	if (!table->options.updatable)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("foreign table \"%s\" is read-only", table->name),
				table->options.shard.count > 0
					? errhint("Write through a table that has no option \"shard\".")
					: errhint("Its option \"updatable\" is false."));
}

void
safety_check_change(const Table *table, ChangeKind kind)
{
	safety_check_table(table, kind);
	if (OidIsValid(table_oid(table)) && !table->is_managed && path_is_local(table->path) &&
		!has_privs_of_role(catalog_owner(table_oid(table)), ROLE_PG_WRITE_SERVER_FILES))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied to write to the location of table \"%s\"", table->name),
				errdetail("The owner of a table that has a location needs the privileges of "
						  "\"pg_write_server_files\"."));
}

/* Directories and files, not yet resolved.  Relative ones are in the data directory. */
static List *
servers_paths(Storage *storage)
{
	char share[MAXPGPATH];
	int count;
	StorageEntry *tablespaces = storage_list_if_exists(storage, "pg_tblspc", &count);

	get_share_path(my_exec_path, share);

	List *paths = list_make5(DataDir, pstrdup("pg_wal"), path_parent(my_exec_path), pkglib_path,
							 pstrdup(share));

	for (int i = 0; i < count; i++)
		paths = lappend(paths, path_join("pg_tblspc", tablespaces[i].name));
	if (Logging_collector)
		paths = lappend(paths, Log_directory);
	paths = lappend(paths, path_parent(ConfigFileName));

	static const char *const files[] = {"hba_file",		"ident_file",	 "external_pid_file",
										"ssl_key_file", "ssl_cert_file", "ssl_ca_file"};

	for (size_t i = 0; i < lengthof(files); i++)
	{
		const char *file = GetConfigOption(files[i], true, false);

		if (file != NULL && is_absolute_path(file))
			paths = lappend(paths, pstrdup(file));
	}
	return paths;
}

void
safety_check_not_servers(Storage *storage, const char *path)
{
	ListCell *cell;

	foreach(cell, path_is_local(path) ? servers_paths(storage) : NIL)
	{
		const char *own = lfirst(cell);

		own = storage_resolve(storage, is_absolute_path(own) ? own : path_join(DataDir, own));
		if (path_below(own, path) != NULL || path_below(path, own) != NULL)
			ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
					errmsg("cannot write to %s", storage_name(storage, "path", path)),
					errdetail("It holds, or lies among, the database server's own files."),
					errhint("Keep tables in a directory apart from PostgreSQL's."));
	}
}

void
safety_check_no_links(Storage *storage, const char *path)
{
	if (path_is_local(path) && strcmp(storage_resolve(storage, path), path) != 0)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot write to %s", storage_name(storage, "directory", path)),
				errdetail("A symbolic link on the way to it leads somewhere else."),
				errhint("A write follows no symbolic link below a table's location."));
}

static bool
is_plain_name(const char *name)
{
	return *name != '\0' && strchr(name, '/') == NULL && strcmp(name, ".") != 0 &&
		   strcmp(name, "..") != 0 && strlen(name) <= PATH_MAX_NAME;
}

void
safety_require_directory(Storage *storage, const char *path, StorageKind kind)
{
	if (kind != STORAGE_DIRECTORY)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("%s is not a directory", storage_name(storage, "path", path)),
				kind == STORAGE_SPECIAL
					? errhint("A write follows no symbolic link below a table's location.")
					: 0);
}

void
safety_check_target(Storage *storage, const char *path)
{
	if (path_is_local(path) && strlen(path) > MAX_LOCAL_PATH)
		ereport(ERROR, errcode(ERRCODE_NAME_TOO_LONG),
				errmsg("a local path to write to may have at most %d bytes", MAX_LOCAL_PATH),
				errdetail("There are more in %s.", storage_name(storage, "path", path)),
				errhint("Use shorter names or partition values."));
	if (path_is_local(path))
		return;

	const char *inner = path_in_store(path);
	int length = (int) strlen(inner);
	bool is_hdfs = storage_traits(path)->has_directories;

	if (length > (is_hdfs ? MAX_HDFS_PATH : MAX_KEY) || (is_hdfs && strchr(inner, ':') != NULL) ||
		!pg_verify_mbstr(PG_UTF8, inner, length, true))
		ereport(ERROR, errcode(ERRCODE_INVALID_NAME),
				errmsg("the store does not take %s", storage_name(storage, "path", path)),
				is_hdfs ? errdetail("A path in HDFS is UTF-8, of up to %d bytes, with no \":\".",
									MAX_HDFS_PATH)
						: errdetail("A key in S3 is UTF-8, of up to %d bytes.", MAX_KEY));
}

void
safety_check_files(Storage *storage, const char *directory)
{
	require_writable_transaction();
	safety_check_directory(path_in_store(directory) + 1);
	safety_check_target(storage, directory);
}

char *
safety_root_of(const Table *table)
{
	char *root = storage_resolve(table->storage, table->path);
	StorageKind kind = storage_inspect(table->storage, root).kind;
	bool is_plain = glob_of_location(table).components == NIL &&
					(kind == STORAGE_DIRECTORY || kind == STORAGE_MISSING);
	ListCell *cell;

	/* What is still there after resolving is in a part that doesn't exist. */
	foreach(cell, path_split(path_in_store(root)))
		is_plain &= is_plain_name(lfirst(cell)) &&
					(table->is_managed || strcmp(lfirst(cell), PATH_CONTROL) != 0);
	if (!is_plain)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot write to %s", storage_name(table->storage, "location", table->path)),
				errdetail("It is not a directory for data, nor the plain path of a new one."),
				errhint("A table on a single file or on a glob can only be read."));
	safety_check_not_servers(table->storage, root);
	safety_check_target(table->storage, root);
	return root;
}

void
safety_check_name(const char *name)
{
	if (!is_plain_name(name) || strcmp(name, PATH_CONTROL) == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_NAME),
				errmsg("invalid name for a table's file or directory"));
}

void
safety_check_directory(const char *directory)
{
	ListCell *cell;

	if (*directory == '/')
		safety_check_name(directory);
	foreach(cell, path_split(directory))
		safety_check_name(lfirst(cell));
}
