/*
 * regex.h
 *		Runs PostgreSQL's regular expressions on PCRE2, where that is sure to give the same answer.
 *
 * Only the shape of a pattern is read here.  Which characters each of its atoms matches is asked of
 * PostgreSQL's own engine, so classes, cases and collations mean just what they do there.  PCRE2 sees
 * a byte for each character: one outside ASCII stands for all that the pattern can't tell apart.
 */
#ifndef HIVE_VECTOR_REGEX_H
#define HIVE_VECTOR_REGEX_H

#include "value/column.h"

#define REGEX_FAILED (-1)

typedef struct Regex
{
	int group_count;

	/* Its matches and groups are PostgreSQL's too.  If not, it tells only whether there is a match. */
	bool finds_places;

	/* No atom matches a character outside ASCII, so for its first match any text may pass for ASCII. */
	bool is_of_ascii;
} Regex;

/* Moves past something that matches exactly one character; NULL if there is no such thing. */
extern const char *regex_skip_atom(const char *pattern);

/* In the current memory context; NULL if it is left to PostgreSQL.  May raise the pattern's error. */
extern Regex *regex_create(const char *pattern, bool ignores_case, Oid collation);

/* Starts on a text.  False leaves that to PostgreSQL. */
extern bool regex_start(Regex *regex, const char *text, int32 size, bool is_ascii, Arena *arena);

/* Finds the next match: 1 if there is one, 0 if not, or REGEX_FAILED to leave it to PostgreSQL. */
extern int regex_next(Regex *regex);

/* The bytes of a group of that match, or of all of it for 0.  False if it took no part. */
extern bool regex_group(const Regex *regex, int group, int32 *start, int32 *end);

#endif
