/*
 * characters.h
 *		Counts the characters of a padded text that is valid in the database's encoding.
 */
#ifndef HIVE_VALUE_CHARACTERS_H
#define HIVE_VALUE_CHARACTERS_H

#include "compat.h"

/* What those below do with all but short runs of ASCII. */
extern int32 characters_count_any(const char *text, int32 size);
extern int32 characters_skip_any(const char *text, int32 size, int32 count);

static ALWAYS_INLINE int32
characters_count(const char *text, int32 size)
{
	return size <= 16 && is_plain_ascii(text, size) ? size : characters_count_any(text, size);
}

/* The bytes of the first characters; of all, if there are too few.  "count" is from 0 to "size". */
static ALWAYS_INLINE int32
characters_skip(const char *text, int32 size, int32 count)
{
	return is_plain_ascii(text, count) ? count : characters_skip_any(text, size, count);
}

#endif
