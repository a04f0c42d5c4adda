/*
 * json_target.h
 *		What the parts of json_value.h share.  Private to them.
 *
 *		json_value.c	any value, one at a time
 *		json_fast.c		the usual ones, a column at a time
 */
#ifndef HIVE_FORMAT_JSON_TARGET_H
#define HIVE_FORMAT_JSON_TARGET_H

#include "format/json_names.h"
#include "format/json_value.h"
#include "value/assembly.h"

typedef enum TargetKind
{
	TARGET_SCALAR,
	TARGET_BINARY,
	TARGET_JSON,
	TARGET_ARRAY,
	TARGET_COMPOSITE,
} TargetKind;

struct JsonTarget
{
	TargetKind kind;
	Oid type;
	char alignment;
	Spelling spelling;
	ValueParser parser;
	const SimdLayer *simd;

	/* For a scalar within another value; made when first needed. */
	Column *column;
	Arena arena;

	JsonTarget *element;

	TupleDesc descriptor;
	JsonNames *names;
	JsonTarget **attributes; /* NULL for one that was dropped */

	/* For the fast path; set when it is first tried. */
	const JsonText *text;
	Assembly *assembly; /* NULL if there is none */
	Arena *values;		/* of the call in hand */
};

#endif
