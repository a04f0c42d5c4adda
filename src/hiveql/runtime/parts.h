/*
 * parts.h
 *		Takes nested values apart, and puts them together.
 *
 * An array of scalars is a PostgreSQL array, and the rest is json in the form of docs/nested.md.
 * JSON of another shape than its type's raises an error; a scalar in it that doesn't suit its type
 * is NULL.
 */
#ifndef HIVE_HIVEQL_RUNTIME_PARTS_H
#define HIVE_HIVEQL_RUNTIME_PARTS_H

#include "hiveql/runtime/item.h"
#include "value/nested_json.h"

/* An array's elements; a map's keys and values by turns; a struct's fields; a union's tag and value. */
typedef struct Parts
{
	HiveItem *items;
	int count;
} Parts;

extern Parts runtime_parts(int64 count);

/* The value is not null. */
extern Parts runtime_open(const HiveType *type, HiveItem value, Arena *arena);

/* A map loses its null keys, and a repeated key has its first place and its last value. */
extern HiveItem runtime_make(const HiveType *type, Parts parts, Arena *arena);

extern HiveItem runtime_make_array(const ValueType *element, char alignment, Parts parts);

/* The type of part n.  That of a union's value depends on its tag. */
extern const HiveType *runtime_part_type(const HiveType *type, Parts parts, int n);

/*
 * A cast of any value, null too; nested ones go part by part.  Its JSON is written anew, so values
 * that are equal come to have the same text.
 */
extern HiveItem runtime_convert(const HiveType *from, const HiveType *to, HiveItem value,
								Arena *arena);

/* Appends bytes that memcmp orders as Hive orders the values, with NULL first. */
extern void runtime_append_sort_key(const HiveType *type, HiveItem value, StringInfo out,
									Arena *arena);

/* The text of a json Datum, without the space around it. */
extern Span runtime_json_span(Datum json);

/* What is between the brackets of JSON for a type.  JSON's null has nothing there. */
extern Span runtime_json_inside(const HiveType *type, Span json);

/* The value that some JSON stands for. */
extern HiveItem runtime_json_read(const HiveType *type, Span json, Arena *arena);

/* The other way, as a json Datum. */
extern HiveItem runtime_json_write(const HiveType *type, HiveItem value, Arena *arena);

/* The JSON of a struct's field; "null" if it lacks it. */
extern Span runtime_json_field(const HiveType *type, Span json, const char *name);

/* How a kind of JSON spells the name of a field, and a part. */
typedef struct JsonSpelling
{
	void (*name)(const char *name, StringInfo out);
	void (*part)(const HiveType *type, HiveItem value, bool is_key, StringInfo out, Arena *arena);
} JsonSpelling;

/* Appends the parts of a value, with the brackets, commas and colons of its type. */
extern void runtime_append_parts(const HiveType *type, Parts parts, JsonSpelling spelling,
								 StringInfo out, Arena *arena);

extern void runtime_append_quoted(StringInfo out, HiveItem text);

#endif
