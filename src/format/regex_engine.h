/*
 * regex_engine.h
 *		Runs a pattern of Java's on PCRE2, so that a match has a limit and can be cancelled.
 */
#ifndef HIVE_FORMAT_REGEX_ENGINE_H
#define HIVE_FORMAT_REGEX_ENGINE_H

#include "compat.h"

#define REGEX_NO_MATCH (-1)
#define REGEX_UNSET SIZE_MAX /* in "found": the group took no part */

#define REGEX_BACKTRACKING_HINT \
	"Leave the pattern fewer ways to match: avoid nested repeats, and prefer [^,]* to .*."

typedef enum RegexUse
{
	REGEX_WHOLE_LINE, /* the option "pattern" */
	REGEX_SEARCH,	  /* an argument of a function */
} RegexUse;

typedef struct RegexEngine
{
	int group_count;
	bool takes_bytes;	 /* it can take each byte for a character */
	const size_t *found; /* the start and end of the last match, and then of each group */
} RegexEngine;

/* False in a build without PCRE2. */
extern const bool regex_engine_exists;

/* Raises an error if the pattern is bad.  It lasts as long as the current memory context. */
extern RegexEngine *regex_engine_create(const char *pattern, RegexUse use, bool is_utf8);

/*
 * Looks from "start" on.  Unless "as_bytes", which is faster, the text must be valid UTF-8.  Returns
 * a count above 0, REGEX_NO_MATCH, or a lower code if the match took too many steps.
 */
extern int regex_engine_match(RegexEngine *engine, const char *text, uint32 length, uint32 start,
							  bool as_bytes);

/* The name of each group by its number, in the pattern's encoding, or NULL. */
extern const char **regex_engine_group_names(const RegexEngine *engine);

/* The number of a group, or a negative one. */
extern int regex_engine_group_named(const RegexEngine *engine, const char *name);

#endif
