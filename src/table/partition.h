/*
 * partition.h
 *		The names of key=value directories, and the values that they stand for.
 */
#ifndef HIVE_TABLE_PARTITION_H
#define HIVE_TABLE_PARTITION_H

#include "table/table.h"
#include "value/parse.h"

/* The still escaped value in a directory's name, or NULL if it is not a directory of that key. */
extern const char *partition_match(const Table *table, int key, const char *name);

/* The bytes that such a value stands for; NULL for the default partition. */
extern char *partition_unescape(const char *escaped);

extern void partition_parser_init(ValueParser *parser, const Table *table, int key);

/* For what partition_match gives.  Under Hive's rules, a bad value is NULL too. */
extern bool partition_spells_null(const ValueParser *parser, const char *escaped);

/*
 * The value of such a directory, in the current memory context.  "parent" is the path that it lies
 * in, for an error.
 */
extern Datum partition_value(const Table *table, int key, ValueParser *parser, const char *parent,
							 const char *name, bool *is_null);

/*
 * The name of the directory for a value, as Hive writes it and whatever the session's settings.  It
 * is an error if the value would not be read back from it.  Too slow to call for every row.
 */
extern char *partition_name(const Table *table, int key, Datum value, bool is_null);

/* The one name that stands for all directories of an equal value; NULL if it has none of that key. */
extern char *partition_respell(const Table *table, int key, const char *name);

/* The same from the value. */
extern char *partition_spell(const Table *table, int key, const ValueParser *parser, Datum value,
							 bool is_null);

/* The same for the directories of the first keys, as in "year=2024/month=01". */
extern char *partition_respell_all(const Table *table, const char *directory);

/* The values of the first "count" keys. */
typedef struct NamedPartition
{
	int count;
	Datum *values;
	bool *nulls;
	char *directory; /* such as "year=2024/month=1"; "" if the count is 0 */
} NamedPartition;

/* From a jsonb argument such as {"year": 2024, "month": 1}.  An SQL NULL names no key. */
extern NamedPartition partition_from_json(const Table *table, NullableDatum object);

/* Raises an error unless every key has a value. */
extern void partition_require_all(const Table *table, const NamedPartition *named);

/* Appends a part of a file's name, in UTF-8 and with Hive's %XX escapes. */
extern void partition_escape(StringInfo name, const char *text);

#endif
