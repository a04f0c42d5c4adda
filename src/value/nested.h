/*
 * nested.h
 *		Hive's nested text: arrays, maps and structs.  And binary, as Base64.
 *
 * Outside Hive's rules, a field that is plainly PostgreSQL's literal or a JSON document is read as
 * that, and nothing is written that would be mistaken for one.
 */
#ifndef HIVE_VALUE_NESTED_H
#define HIVE_VALUE_NESTED_H

#include "value/column.h"
#include "value/spelling.h"

#include "lib/stringinfo.h"

typedef struct Nested Nested;

/*
 * NULL if a value of this type is spelt as its input function has it.  Raises an error if the
 * spelling's hive_type doesn't fit the type.  It keeps the pointer to the spelling.
 */
extern Nested *nested_create(const ValueType *type, const Spelling *spelling);

/* Is an empty field a value, such as an empty array, and so to be parsed?  If not, it is NULL. */
extern bool nested_reads_empty(const Nested *nested);

/* Is a field to be parsed as it stands in the file, whatever its encoding? */
extern bool nested_reads_bytes(const Nested *nested);

/*
 * Parses a field that is not null.  It is valid in the database's encoding and, if the spelling has
 * an escape, still has its escapes.  A bad value raises an error of class 22.
 */
extern Datum nested_parse(Nested *nested, const char *text, int length);

/* The same for a column, as value_parse_fast: it raises no error, and returns the rows it left. */
extern Selection nested_parse_fast(Nested *nested, Column *column, Selection rows, uint16 *space,
								   Arena *arena);

/* Did Hive's rules null or cut a part of the value that was parsed last? */
extern bool nested_dropped(const Nested *nested);

/*
 * Appends the field for a value that is not null, in the database's encoding.  It uses the current
 * memory context for scratch.  A value that would not read back the same is an error of class 22.
 *
 * If the spelling has an escape, the field is finished: "delimiter", the table's, and line ends are
 * escaped in it too.  If not, the caller checks or quotes it like any text.
 */
extern void nested_print(Nested *nested, Datum value, const char *delimiter, StringInfo out);

#endif
