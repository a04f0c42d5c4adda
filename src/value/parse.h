/*
 * parse.h
 *		Turns the text of fields into values.
 *
 * The fast path takes a column at a time and only the common spellings; it raises no error.  What
 * it rejects goes to the general path, which gives the value or the error that the type's input
 * function does, except that dates and times must be ISO and no session setting has a say.
 */
#ifndef HIVE_VALUE_PARSE_H
#define HIVE_VALUE_PARSE_H

#include "value/column.h"
#include "value/nested.h"
#include "value/short.h"

typedef struct ValueParser
{
	ValueType type;
	Oid domain; /* InvalidOid if the column's type is not one */
	const Spelling *spelling;
	Nested *nested; /* NULL for a scalar */

	/* The rest is private to this folder. */
	const DatePattern *pattern;
	int64 greatest; /* of an integer type, or of Hive's narrower one */
	FmgrInfo input;
	Oid input_parameter;
	bool holds_times; /* as an array, a range or a composite type may */
	void *domain_cache;
	MemoryContext memory;
} ValueParser;

extern void value_parser_init(ValueParser *parser, Oid type, int32 typmod);

/* The same for another spelling than PostgreSQL's.  The parser keeps the pointer. */
extern void value_parser_spelled(ValueParser *parser, Oid type, int32 typmod,
								 const Spelling *spelling);

typedef enum Verdict
{
	VERDICT_GOOD,
	VERDICT_CUT, /* Hive's rules dropped a part of it: 1.9 as an integer, or too long a varchar */
	VERDICT_BAD,
} Verdict;

/*
 * Parses one text, valid in the database's encoding, into the current memory context.  It raises no
 * error about the value; value_parse_general tells what is wrong with a bad one.
 */
extern Verdict value_parse_one(ValueParser *parser, const char *text, int length, Datum *value);

/*
 * Replaces the text at the selected rows, none of them null, with its value.  Returns the rows that
 * it left as they were, listed in "space".  Text must be valid in the database's encoding.
 */
extern Selection value_parse_fast(const ValueType *type, Column *column, Selection rows,
								  uint16 *space, Arena *arena);

/* The same in the parser's spelling. */
extern Selection value_parse_column(ValueParser *parser, Column *column, Selection rows,
									uint16 *space, Arena *arena);

/* False only if value_parse_general is sure to refuse the text.  It is much cheaper than an error. */
extern bool value_may_be_good(const ValueParser *parser, const char *text, int length);

/* Is there a still faster way for the type's short values, on this CPU? */
extern bool value_has_short_form(const ValueType *type);

/*
 * That way.  "fields" has a field for each selected row, in any ASCII-based encoding.  Returns the
 * rows at which it put no value in the column; "space" may hold the selection itself.
 */
extern Selection value_parse_short(const ValueType *type, ShortFields *fields, Column *column,
								   Selection rows, uint16 *space);

/* Both again, in the parser's spelling. */
extern bool value_spelling_is_short(const ValueParser *parser);
extern Selection value_parse_short_column(const ValueParser *parser, ShortFields *fields,
										  Column *column, Selection rows, uint16 *space);

/* Uses the current memory context, for the result and for scratch.  Knows no Hive's rules. */
extern Datum value_parse_general(ValueParser *parser, const char *text, int length);

/* Raises an error if the constraints of the parser's domain refuse the value. */
extern void value_check_domain(ValueParser *parser, Datum value, bool is_null);

/*
 * From PG_CATCH around those two: takes the error in hand, for the caller to raise again with its
 * place.  One that is not about the value, such as a cancel, goes on as it is.
 */
extern ErrorData *value_take_error(MemoryContext memory);

#endif
