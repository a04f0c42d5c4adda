/*
 * Replaces each ${name} in a statement, as Hive does: also in strings, and again in the result.  A
 * name that has no value stays as it is.  It needs no server.
 */
#ifndef HIVEQL_SYNTAX_VARIABLES_H
#define HIVEQL_SYNTAX_VARIABLES_H

#include "hiveql/syntax/parse.h"

#define HQL_MAX_SUBSTITUTION_DEPTH 40

/* Gets all that is between the braces, such as "hivevar:day".  Returns a value that lasts, or NULL. */
typedef const char *(*HqlLookup)(const char *name, void *context);

typedef struct HqlSubstituted
{
	const char *text; /* ends with a NUL, unless it is the original */
	size_t length;
	struct HqlReplacement *replacements;
} HqlSubstituted;

/* Returns false after filling in *error: the result would be too deep or too long. */
extern bool hql_substitute(const char *text, size_t length, HqlLookup lookup, void *context,
						   HqlAllocate allocate, HqlSubstituted *result, HqlError *error);

/* Where an offset in the result came from.  All of a value came from its "${". */
extern int hql_original_offset(const HqlSubstituted *result, int offset);

#endif
