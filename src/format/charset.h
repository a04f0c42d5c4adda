/*
 * charset.h
 *		Takes fields from a file's encoding to the database's.
 */
#ifndef HIVE_FORMAT_CHARSET_H
#define HIVE_FORMAT_CHARSET_H

#include "value/column.h"

#include "mb/pg_wchar.h"

/* One of PostgreSQL's. */
typedef struct Conversion
{
	int from;
	int to;
	FmgrInfo function;
} Conversion;

/* An error if there is none. */
extern void conversion_init(Conversion *conversion, int from, int to);

/*
 * "out" has room for MAX_CONVERSION_GROWTH times the length, and a NUL.  Returns the length of the
 * result.  A text that can't be converted gives -1 or, with "must_convert", PostgreSQL's error.
 */
extern int conversion_run(Conversion *conversion, const char *text, int length, char *out,
						  bool must_convert);

typedef struct Charset
{
	int encoding; /* what the text must be valid in */
	bool converts;
	Conversion conversion;

	/* What each character of an encoding of single bytes becomes, once that is needed. */
	bool has_table;
	char spellings[256][MAX_CONVERSION_GROWTH];
	uint8 sizes[256]; /* 0 if it has no counterpart */
} Charset;

/* An error if PostgreSQL has no conversion from that encoding to the database's. */
extern void charset_init(Charset *charset, int encoding);

/* Checks a padded text, and replaces it if it must change.  False if it can't be converted. */
extern bool charset_convert(Charset *charset, const char **text, int *length, Arena *arena);

/* Puts U+FFFD in place of each broken character of UTF-8, as Java does.  False if it cannot. */
extern bool charset_mend(const Charset *charset, const char **text, int *length, Arena *arena);

/* For Syntax.lead_bytes. */
extern const bool *charset_lead_bytes(int encoding);

#endif
