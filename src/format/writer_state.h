/*
 * writer_state.h
 *		What the files of the writer share.
 */
#ifndef HIVE_FORMAT_WRITER_STATE_H
#define HIVE_FORMAT_WRITER_STATE_H

#include "format/charset.h"
#include "format/writer.h"
#include "value/nested.h"
#include "value/print.h"

/* Followed by TEXT_PADDING readable bytes. */
typedef struct Bytes
{
	const char *data;
	int length;
} Bytes;

typedef struct JsonPrinter JsonPrinter;

typedef struct Field
{
	const SchemaColumn *column;
	bool is_last;
	Bytes before; /* the delimiter, or the key */
	Bytes null;

	/* Its values are printed by the first of these that is set. */
	JsonPrinter *json;
	Nested *nested;
	ValuePrinter printer;

	bool is_harmless; /* no value has a byte that matters to the dialect */
	bool is_delicate; /* a value without such a byte may need care too */
	bool is_enclosed; /* every value goes in quotes */
	Column *texts;
} Field;

struct Writer
{
	const Dialect *dialect;
	int count;
	Field *fields;
	Bytes row_end;
	const char *delimiter; /* in the database's encoding */
	bool escapes_quotes;   /* or the reader might take the file for one with quoting */

	Charset charset; /* the way back */
	Conversion conversion;
	bool recodes; /* what is not ASCII must be converted or checked */

	/* Of the batch. */
	const Column **texts;
	int32 *longest;		/* of each */
	size_t longest_row; /* or more */
	Arena arena;
	char *first_block;
	size_t first_block_size;

	StringInfoData scratch;
	StringInfoData margin; /* a head or a foot */
};

/* writer_fields.c */
extern void writer_init_fields(Writer *writer, const Schema *schema);
extern const Column *writer_load_field(Writer *writer, Field *field, const Column *column,
									   Selection rows, int32 *longest);
extern Bytes writer_name(Writer *writer, const Field *field);

/* writer_escape.c: each takes and gives text in the files' encoding. */
extern Bytes writer_protect(Writer *writer, const Field *field, Bytes text);
extern void writer_check_raw(const Writer *writer, const Field *field, Bytes text,
							 const char *what);
extern NO_RETURN void writer_refuse(const Field *field, const char *what, const char *hint);

/* writer_json.c: they give text in the database's encoding. */
extern void writer_json_string(Bytes text, StringInfo out);
extern JsonPrinter *writer_json_printer(Oid type, int32 typmod, const Spelling *spelling);
extern void writer_json_print(JsonPrinter *printer, const Field *field, Datum value,
							  StringInfo out);

#endif
