/*
 * spelled.h
 *		What the fast and the general path share about spellings.  Private to this folder.
 */
#ifndef HIVE_VALUE_SPELLED_H
#define HIVE_VALUE_SPELLED_H

#include "value/parse.h"

#include "catalog/pg_type.h"

/* value_parse_fast, for only those texts of which Hive makes the same. */
extern Selection value_parse_fast_as_hive(const ValueParser *parser, Column *column, Selection rows,
										  uint16 *space, Arena *arena);

/* value_parse_short, with a full stop or a comma for the point. */
extern Selection value_parse_short_with(const ValueType *type, char point, ShortFields *fields,
										Column *column, Selection rows, uint16 *space);

/* A date or a timestamp by the parser's pattern. */
extern bool spelled_time(const ValueParser *parser, const char *text, int length, int64 *value);

static inline bool
spelled_as_integer(const ValueParser *parser)
{
	return parser->type.oid == INT2OID || parser->type.oid == INT4OID ||
		   parser->type.oid == INT8OID;
}

/* Is it an integer that starts with a zero which the spelling refuses? */
extern bool spelled_like_code(const ValueParser *parser, const char *text, int length);

static inline bool
spelled_with_separators(const ValueParser *parser)
{
	Oid type = parser->type.oid;

	if (spelled_as_integer(parser))
		return parser->spelling->thousands_separator != '\0';
	return (type == FLOAT4OID || type == FLOAT8OID || type == NUMERICOID) &&
		   (parser->spelling->decimal_comma || parser->spelling->thousands_separator != '\0');
}

/* Copies a number as PostgreSQL spells it; returns its length, or -1 if a separator is amiss. */
extern int spelled_number(const Spelling *spelling, const char *text, int length, char *plain);

#endif
