/*
 * unicode.h
 *		The characters of texts in UTF-8.
 *
 * A SQL_ASCII database may hold any bytes, so nothing here trusts them: a character is a byte and
 * the continuation bytes after it.
 */
#ifndef HIVE_HIVEQL_FUNCTIONS_UNICODE_H
#define HIVE_HIVEQL_FUNCTIONS_UNICODE_H

#include "vector/builder.h"
#include "hiveql/runtime/define.h"
#include "utf8.h"

#define UNICODE_REPLACEMENT 0xFFFD

/* The flags of a quick step that makes a text of the characters of others. */
#define STEP_ON_CHARACTERS (STEP_INLINE | STEP_UTF8 | STEP_KEEPS_ASCII)

/* Where the character that starts there ends. */
static ALWAYS_INLINE int32
unicode_end(Slice text, int32 at)
{
	for (at++; at < text.size && utf8_continues(text.bytes[at]);)
		at++;
	return at;
}

extern int32 unicode_count_slowly(Slice text);
extern int32 unicode_skip_slowly(Slice text, int64 count);

static ALWAYS_INLINE int32
unicode_count(Slice text)
{
	return slice_is_ascii(text) ? text.size : unicode_count_slowly(text);
}

/* The bytes of its first characters; of all of them, if it has too few. */
static ALWAYS_INLINE int32
unicode_skip(Slice text, int64 count)
{
	count = Min(count, text.size);
	return slice_is_ascii(slice_part(text, 0, Min(count + 1, text.size)))
			   ? (int32) count
			   : unicode_skip_slowly(text, count);
}

/* Reads a character and moves past it.  What is not valid is UNICODE_REPLACEMENT. */
extern uint32 unicode_take(Slice text, int32 *at);

/* All of them, in the current memory context. */
extern uint32 *unicode_codes(Slice text, int32 *count);

/* Raises an error for NUL, which no text may hold. */
extern void unicode_add(Builder *out, uint32 code);

typedef enum UnicodeClass
{
	UNICODE_UPPER,
	UNICODE_LOWER,
	UNICODE_CASELESS, /* any other letter */
	UNICODE_DIGIT,
	UNICODE_SPACE,
	UNICODE_OTHER,
} UnicodeClass;

#define unicode_is_letter(kind) ((kind) <= UNICODE_CASELESS)

/* Neither the database's locale nor a collation has a say in these. */
extern UnicodeClass unicode_class(uint32 code);
extern uint32 unicode_upper(uint32 code);

/* As Java's String does it, so a character may become several. */
extern void unicode_add_in_case(Builder *out, Slice text, bool upper);

#endif
