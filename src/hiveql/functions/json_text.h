/*
 * json_text.h
 *		JSON in a string, as Hive's functions read and write it.  Needs no server but its memory.
 *
 * The grammar is looser than that of the format "json": a string may hold control characters and
 * escape any character, and whatever follows the first value is ignored.  Texts are in UTF-8, and
 * padded.
 */
#ifndef HIVE_HIVEQL_FUNCTIONS_JSON_TEXT_H
#define HIVE_HIVEQL_FUNCTIONS_JSON_TEXT_H

#include "vector/builder.h"

/* Walks an object or an array, and checks it on the way. */
typedef struct JsonWalk
{
	Slice key; /* of an object's member, with its quotes */
	Slice value;
	bool is_valid; /* once the walk has ended */

	/* The rest is private. */
	const char *at;
	const char *end;
	char closer;
} JsonWalk;

/* The text from its first byte that is not white space. */
extern Slice json_text_start(Slice text);

static inline bool
json_text_starts(Slice value, char byte)
{
	return value.size > 0 && value.bytes[0] == byte;
}

/* For a text that starts with a bracket or a brace. */
extern JsonWalk json_walk(Slice container);
extern bool json_walk_next(JsonWalk *walk);

/* The value of the last member with that key.  False also if the object is not valid. */
extern bool json_text_member(StepCall *call, Slice object, Slice key, Slice *value);

/* The value that a text starts with; false if it is not valid. */
extern bool json_text_value(Slice text, Slice *value);

/* Writes a valid value without spaces, with numbers as Java has them, and with each key once. */
extern void json_text_write(Builder *out, Slice value);

/* The same as a function's result: a string has neither quotes nor escapes, and null is false. */
extern bool json_text_result(StepCall *call, Slice value, Slice *result);

#endif
