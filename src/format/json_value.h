/*
 * json_value.h
 *		Turns a JSON value into an array, a composite value, json, jsonb or bytea.
 */
#ifndef HIVE_FORMAT_JSON_VALUE_H
#define HIVE_FORMAT_JSON_VALUE_H

#include "value/parse.h"

#include "format/json_scan.h"

/* A type, made ready to receive JSON. */
typedef struct JsonTarget JsonTarget;

/* The spelling is that of the scalars within. */
extern JsonTarget *json_target_create(Oid type, int32 typmod, const Spelling *spelling,
									  const SimdLayer *simd);

/* Is it none of those types, so that the text inside a string is all that it needs? */
extern bool json_target_is_scalar(const JsonTarget *target);

/* Is "" NULL?  It is in a scalar that is not text. */
extern bool json_target_empty_is_null(const JsonTarget *target);

/*
 * Parses valid JSON other than null, in the database's encoding, into the current memory context.  A
 * value that doesn't fit raises an error.  If the type itself is a domain, the caller checks that.
 */
extern Datum json_value_parse(JsonTarget *target, const char *text, int length);

/*
 * Keeps the contract of value_parse_fast.  The values lie in "text", which is in the database's
 * encoding, has been scanned, and stays at that address from call to call.
 */
extern Selection json_value_parse_fast(JsonTarget *target, const JsonText *text, Column *column,
									   Selection rows, uint16 *space, Arena *arena);

/* A name in the database's encoding, as a key would spell it. */
extern const char *json_value_key(const char *name);

#endif
