/*
 * line_format.h
 *		The formats that have a row a line, and find their own fields in it: opencsv, json, regex.
 *
 * The reader finds the lines, and does all that formats have in common: headers, blank lines, ragged
 * and bad rows, encodings, and parsing values.
 */
#ifndef HIVE_FORMAT_LINE_FORMAT_H
#define HIVE_FORMAT_LINE_FORMAT_H

#include "format/dialect.h"
#include "value/parse.h"

/*
 * 1 to BATCH_ROWS lines in the files' encoding, without their ends.  They lie in order in one run
 * of bytes, with only line ends and lines that were left out between them, and PADDING after.
 * The byte at each end is a CR or an LF.
 */
typedef struct LineBatch
{
	const char *data;
	int count;
	uint32 starts[BATCH_ROWS];
	uint32 ends[BATCH_ROWS];
} LineBatch;

/* Why a line is not a row.  The texts are constants, and repeat nothing of the file. */
typedef struct LineProblem
{
	int code; /* a SQLSTATE */
	const char *message;
	const char *hint;
} LineProblem;

typedef struct LineFormat
{
	/* A state in the current memory context. */
	void *(*create)(const Dialect *dialect, const Schema *schema, const SimdLayer *simd);

	/*
	 * Finds the fields of each line, and stores how many it has; or 0, and its problem.  If the
	 * format finds fields by name, field i is data column i, and every good line has them all.
	 */
	void (*split)(void *state, const LineBatch *lines, int *widths, const LineProblem **problems);

	/*
	 * Points the selected rows of the cleared column at their field's text, without quotes or
	 * escapes, in line_format_encoding and followed by TEXT_PADDING; or makes them null, as it does
	 * where the field is missing or the line has a problem.  Returns true if a text may hold bytes
	 * that its line doesn't, so that its encoding must be checked.  If they need no check, it only
	 * clears the column's is_ascii.
	 */
	bool (*cut)(void *state, int field, Selection rows, Column *column, Arena *arena);

	/*
	 * If not NULL, parses in place of value_parse_general the texts that value_parse_fast leaves.
	 * They are in the database's encoding by then.  A bad value raises an error of class 22.
	 */
	Datum (*parse)(void *state, int field, ValueParser *parser, const char *text, int length);

	/* What is tried before that, with the contract of value_parse_fast. */
	Selection (*parse_fast)(void *state, int field, Column *column, Selection rows, uint16 *space,
							Arena *arena);
	bool (*has_parse)(void *state, int field); /* do they serve this field? */
} LineFormat;

/* NULL for the delimited formats. */
extern const LineFormat *line_format_find(Format format);

/* Of the texts that "cut" gives. */
extern int line_format_encoding(const Dialect *dialect);

/* Raises an error if the dialect doesn't fit the columns, or has a bad pattern. */
extern void line_format_check(const Dialect *dialect, const Schema *schema);

#endif
