/*
 * texts.h
 *		Strings, and lists of them.
 */
#ifndef HIVE_TEXTS_H
#define HIVE_TEXTS_H

#include "compat.h"

#include "nodes/pg_list.h"

/* Either may be NULL, which equals only NULL. */
static inline bool
texts_equal(const char *one, const char *other)
{
	return one == NULL || other == NULL ? one == other : strcmp(one, other) == 0;
}

/* Passes the next byte of a text, and returns it.  %XX is that byte, and any other "%" is itself. */
extern char texts_unescape_byte(const char **text);

/* For list_sort, by bytes: strings, and DefElems by their names. */
extern int texts_compare(const ListCell *left, const ListCell *right);
extern int texts_compare_names(const ListCell *left, const ListCell *right);

#define texts_add(texts, text) lappend(texts, unconstify(char *, (const char *) (text)))

extern char *texts_join(List *texts, const char *separator);

#endif
