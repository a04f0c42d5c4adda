/*
 * location.h
 *		A location as a user writes it.  Nothing here looks at a server.
 *
 * A location is text, in the database's encoding.  A path is bytes, and in UTF-8 as Hadoop's are, so
 * that databases of all encodings find the same files.
 */
#ifndef HIVE_STORAGE_LOCATION_H
#define HIVE_STORAGE_LOCATION_H

#include "compat.h"

typedef enum Scheme
{
	SCHEME_NONE,
	SCHEME_FILE,
	SCHEME_HDFS, /* hdfs:, webhdfs: or swebhdfs: */
	SCHEME_S3,	 /* s3:, s3a: or s3n: */
} Scheme;

typedef struct Location
{
	Scheme scheme;
	char *root; /* as a path has it; NULL if it names no NameNode or bucket */
	char *rest; /* starts with "/", and ends with none unless that is all */
} Location;

/* Has it neither a scheme nor a "/" at its start? */
extern bool location_is_relative(const char *location);

/* Raises an error unless it is absolute, and of a known scheme. */
extern Location location_parse(const char *location);

/*
 * A path, or a part of one, from its text; and back.  A local name that exists only in the database's
 * own encoding is kept as it is, and so are bytes that have no translation.
 */
extern char *location_bytes(const char *text);
extern char *location_text(const char *path);

/* The path of "rest" in a remote store. */
extern char *location_join(const char *root, const char *rest);

#endif
