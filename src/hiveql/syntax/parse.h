/*
 * HiveQL's text to a syntax tree.  It needs no server.
 *
 * The text is one statement or command as split.h gives it, in UTF-8, with its variables already
 * replaced.  Time and memory are linear in its length.
 */
#ifndef HIVEQL_SYNTAX_PARSE_H
#define HIVEQL_SYNTAX_PARSE_H

#include <stddef.h>

#include "hiveql/syntax/statement_tree.h"

#define HQL_MAX_STATEMENT_SIZE (64 * 1024 * 1024)
#define HQL_MAX_TOKENS 4000000

/*
 * Gives zeroed memory, as palloc0 does, and never NULL.  Nothing is freed and nothing else is held,
 * so it may leave by longjmp; it is called often enough to be the place that checks for a cancel.
 */
typedef void *(*HqlAllocate)(size_t size);

typedef enum HqlErrorKind
{
	HQL_ERROR_SYNTAX,
	HQL_ERROR_UNSUPPORTED, /* HiveQL that is refused by name */
	HQL_ERROR_LIMIT		   /* too deep or too long */
} HqlErrorKind;

typedef struct HqlError
{
	HqlErrorKind kind;
	int offset;
	const char *message;
	const char *hint; /* or NULL */
} HqlError;

/*
 * A tree's strings are in the encoding of the text.  If that is not UTF-8, set this: it is given the
 * UTF-8 of a character that an escape names, and returns up to four bytes, or does not return.
 */
extern const char *(*hql_recode_character)(const char *utf8);

/* Returns NULL after filling in *error. */
extern HqlStatement *hql_parse(const char *text, size_t length, HqlAllocate allocate,
							   HqlError *error);

/* As it is written: "+", "<=>", "IS NULL". */
extern const char *hql_operator_name(HqlOperator op);

#endif
