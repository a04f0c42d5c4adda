/*
 * dialect.h
 *		How a table's files are written, and which columns their fields belong to.
 */
#ifndef HIVE_FORMAT_DIALECT_H
#define HIVE_FORMAT_DIALECT_H

#include "compat.h"

#include "format/tokenizer.h"
#include "value/spelling.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef enum Format
{
	FORMAT_TEXT,
	FORMAT_CSV,
	FORMAT_OPENCSV,
	FORMAT_JSON,
	FORMAT_REGEX,
} Format;

typedef enum OnError
{
	ON_ERROR_STOP,
	ON_ERROR_IGNORE, /* skip the row */
	ON_ERROR_SET_NULL,
} OnError;

/* What becomes of the fields that have no column. */
typedef enum ExtraFields
{
	EXTRA_FIELDS_ERROR,
	EXTRA_FIELDS_IGNORE,
	EXTRA_FIELDS_EMPTY, /* they must be empty, as after a trailing separator */
	EXTRA_FIELDS_JOIN,	/* with their separators, they are part of the last column's field */
} ExtraFields;

/* Its texts are in the files' encoding. */
typedef struct Dialect
{
	Format format;
	Syntax syntax;
	bool quotes_are_data; /* the user said so, and fields that look quoted are no error */
	const char *null_marker;
	int null_length;
	bool has_null_option; /* the marker is the user's, and not the format's default */
	int encoding;
	int skip_header;
	int skip_footer;
	bool header;
	bool skip_empty_rows; /* rows of bare separators */
	ExtraFields extra_fields;
	OnError on_error;
	bool hive_rules;
	const char *pattern; /* of the format "regex" */
} Dialect;

typedef struct SchemaColumn
{
	const char *name;
	Oid type;
	int32 typmod;
	Spelling spelling;
} SchemaColumn;

typedef struct Schema
{
	/* The data columns: those that the files hold. */
	SchemaColumn *columns;
	int count;

	/* The names of the partition keys.  A header may have them too; such fields are passed over. */
	List *key_names;
} Schema;

#endif
