/*
 * location.c
 *		A location as a user writes it.
 */
#include "storage/location.h"

#include <sys/stat.h>

#include "access/xact.h"
#include "catalog/namespace.h"
#include "common/string.h"
#include "mb/pg_wchar.h"
#include "utils/formatting.h"

#include "storage/storage.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_"

static const struct
{
	const char *written;
	Scheme scheme;
	const char *canonical;
} schemes[] = {
	{"file:", SCHEME_FILE, NULL},
	{"hdfs:", SCHEME_HDFS, "hdfs"},
	{"webhdfs:", SCHEME_HDFS, "webhdfs"},
	{"swebhdfs:", SCHEME_HDFS, "webhdfs"},
	{"s3:", SCHEME_S3, "s3"},
	{"s3a:", SCHEME_S3, "s3"},
	{"s3n:", SCHEME_S3, "s3"},
};

static NO_RETURN void
refuse(const char *location)
{
	ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
			errmsg("location \"%s\" is not an absolute path", location),
			errhint("Start it with \"/\", \"file:/\", \"hdfs://\" or \"s3://\"."));
}

/* Hadoop once took keys there, so what is refused is not shown. */
static char *
read_root(const char *scheme, bool is_bucket, const char *authority, size_t length)
{
	if (strspn(authority, is_bucket ? NAME_CHARACTERS : NAME_CHARACTERS ":[]") != length ||
		authority[0] == '.' || length > PATH_MAX_NAME)
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
				errmsg("a location has an invalid %s", is_bucket ? "bucket" : "host"),
				errhint("Credentials belong in a user mapping, and an endpoint in a server."));
	return psprintf("%s://%s", scheme,
					is_bucket ? pnstrdup(authority, length) : asc_tolower(authority, length));
}

Location
location_parse(const char *location)
{
	Location parsed = {0};
	const char *rest = location;

	for (size_t i = 0; i < lengthof(schemes) && parsed.scheme == SCHEME_NONE; i++)
	{
		if (pg_strncasecmp(location, schemes[i].written, strlen(schemes[i].written)) != 0)
			continue;
		parsed.scheme = schemes[i].scheme;
		rest += strlen(schemes[i].written);
		if (strncmp(rest, "//", 2) != 0)
			continue;
		rest += 2;

		size_t length = strcspn(rest, "/");

		if (length > 0 && parsed.scheme != SCHEME_FILE)
		{
			parsed.root = read_root(schemes[i].canonical, parsed.scheme == SCHEME_S3, rest, length);
			rest = rest[length] == '\0' ? "/" : rest + length;
		}
	}
	if (*rest != '/' || (parsed.scheme == SCHEME_S3 && parsed.root == NULL))
		refuse(location);

	size_t length = strlen(rest);

	while (length > 1 && rest[length - 1] == '/')
		length--;
	parsed.rest = pnstrdup(rest, length);
	return parsed;
}

static bool
needs_conversion(const char *text)
{
	return GetDatabaseEncoding() != PG_UTF8 && GetDatabaseEncoding() != PG_SQL_ASCII &&
		   !pg_is_ascii(text);
}

/* Is there a local file by the path up to its first name that is not ASCII? */
static bool
starts_with_a_file(const char *path)
{
	size_t length = 0;
	struct stat unused;

	while (path[length] != '\0' && !IS_HIGHBIT_SET(path[length]))
		length++;
	return *path == '/' &&
		   lstat(pnstrdup(path, length + strcspn(path + length, "/")), &unused) == 0;
}

char *
location_bytes(const char *text)
{
	if (!needs_conversion(text))
		return pstrdup(text);

	char *path = pg_server_to_any(text, (int) strlen(text), PG_UTF8);

	return starts_with_a_file(text) && !starts_with_a_file(path) ? pstrdup(text) : path;
}

char *
location_text(const char *path)
{
	Oid conversion = needs_conversion(path) && IsTransactionState()
						 ? FindDefaultConversionProc(PG_UTF8, GetDatabaseEncoding())
						 : InvalidOid;

	if (!OidIsValid(conversion))
		return pstrdup(path);

	int length = (int) strlen(path);
	int size = length * MAX_CONVERSION_GROWTH + 1;
	char *text = palloc(size);
	int converted = pg_do_encoding_conversion_buf(conversion, PG_UTF8, GetDatabaseEncoding(),
												  (unsigned char *) pstrdup(path), length,
												  (unsigned char *) text, size, true);

	return converted == length ? text : pstrdup(path);
}

/* A remote store has no links, so the text alone gives the one name. */
char *
location_join(const char *root, const char *rest)
{
	StringInfoData path;
	ListCell *cell;

	initStringInfo(&path);
	appendStringInfoString(&path, root);
	foreach(cell, path_split(rest))
	{
		if (strcmp(lfirst(cell), "..") == 0)
		{
			path.len = Max((int) (strrchr(path.data, '/') - path.data), (int) strlen(root));
			path.data[path.len] = '\0';
		}
		else if (strcmp(lfirst(cell), ".") != 0)
			appendStringInfo(&path, "/%s", (char *) lfirst(cell));
	}
	return path.data;
}

char *
storage_path(const char *location)
{
	Location parsed = location_parse(location);

	if (parsed.scheme > SCHEME_FILE)
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
				errmsg("location \"%s\" is not a local path", location),
				errhint("Give a path on the database server that starts with \"/\"."));
	return location_bytes(parsed.rest);
}

bool
location_is_relative(const char *location)
{
	return *location != '/' && location[strcspn(location, ":/")] != ':';
}
