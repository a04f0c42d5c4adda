/*
 * http_library.c
 *		libcurl, loaded when it is first called.
 */
#include "compat.h"

#include <dlfcn.h>

#include "storage/http_library.h"

static void *
load(void)
{
	void *library = dlopen("libcurl.so.4", RTLD_NOW);

	if (library != NULL)
		return library;

	char *cause = pstrdup(dlerror());

	/* Debian has a name of its own for the build on GnuTLS. */
	library = dlopen("libcurl-gnutls.so.4", RTLD_NOW);
	if (library == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FILE), errmsg("could not load libcurl: %s", cause),
				errhint("HDFS and S3 need it. Install it on the server."));
	return library;
}

void *
http_library_function(const char *name, void **cache)
{
	static void *library;

	if (*cache != NULL)
		return *cache;
	if (library == NULL)
		library = load();
	*cache = dlsym(library, name);
	if (*cache == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("libcurl has no function %s", name),
				errhint("Install a version as recent as the one that hive_fdw was built with."));
	return *cache;
}
