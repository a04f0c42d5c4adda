/*
 * spelling.h
 *		How the values of one column are written in a table's files.
 *
 * All zeroes mean PostgreSQL's own spelling, with ISO dates.  Texts are in the database's encoding.
 */
#ifndef HIVE_VALUE_SPELLING_H
#define HIVE_VALUE_SPELLING_H

#include "compat.h"

#include "catalog/pg_type.h"
#include "pgtime.h"

#include "value/date_pattern.h"

typedef struct Spelling
{
	bool hive_rules;
	bool trim; /* spaces around an unquoted field are not part of it */
	const DatePattern *date_format;
	const DatePattern *timestamp_format;
	pg_tz *zone;				/* of a timestamptz without an offset; NULL for UTC */
	bool refuses_leading_zeros; /* in an integer, where they would be a code's */
	bool decimal_comma;
	char thousands_separator; /* or NUL */
	const char *own_null;	  /* padded ASCII, in place of the table's marker; or NULL */
	const char *hive_type;	  /* as the user wrote it, or NULL */

	/* Arrays, maps and structs are Hive's nested text, and not PostgreSQL's literals. */
	bool hive_nesting;
	char collection_delimiter;
	char map_key_delimiter;
	char escape;			 /* of the format "text", which protects those too; or NUL */
	const char *null_marker; /* of an element */
} Spelling;

/* The pattern of the values of a base type, or NULL. */
static inline const DatePattern *
spelling_pattern(const Spelling *spelling, Oid type)
{
	return type == DATEOID									? spelling->date_format
		   : type == TIMESTAMPOID || type == TIMESTAMPTZOID ? spelling->timestamp_format
															: NULL;
}

static inline bool
spelling_is_tinyint(const Spelling *spelling)
{
	return spelling->hive_type != NULL && pg_strcasecmp(spelling->hive_type, "tinyint") == 0;
}

#endif
