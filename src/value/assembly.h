/*
 * assembly.h
 *		The fast path for arrays and composite values, in any format.
 *
 * The format cuts each field into parts.  The parts of many fields are then parsed together, as
 * columns, and the values are laid out in place as PostgreSQL would store them.  A field with any
 * part that the fast path doesn't take is left for the general one.
 */
#ifndef HIVE_VALUE_ASSEMBLY_H
#define HIVE_VALUE_ASSEMBLY_H

#include "value/parse.h"

#include "access/tupdesc.h"

#define PART_NULL (-1)

/* The padded texts of parts; or, as their size, PART_NULL. */
typedef struct Parts
{
	Value *values;
	int32 *sizes;
	size_t count;
} Parts;

/* There is room for one more than the field has bytes, and for each attribute. */
static ALWAYS_INLINE void
parts_add(Parts *parts, const char *text, int32 size)
{
	parts->values[parts->count].text = text;
	parts->sizes[parts->count++] = size;
}

/* Adds a part for each element of a field, or for each attribute.  False leaves the field. */
typedef bool (*PartsCutter)(void *source, const char *text, int length, Parts *parts);

/* Keeps the contract of value_parse_fast. */
typedef Selection (*ColumnParser)(void *source, Column *column, Selection rows, uint16 *space,
								  Arena *arena);

/* An element or an attribute. */
typedef struct Member
{
	ValueParser *parser;
	ColumnParser parse; /* in place of the parser's own fast path, or NULL */
	void *source;
} Member;

typedef struct Assembly Assembly;

/*
 * For an array of one dimension if "descriptor" is NULL, and else for a composite type with a
 * member for each attribute.  It keeps the pointers, and lasts as long as the current memory
 * context.  NULL if a member is a domain, or has no parser.
 */
extern Assembly *assembly_create(PartsCutter cut, void *source, const Member *members,
								 TupleDesc descriptor);

/* Keeps the contract of value_parse_fast. */
extern Selection assembly_parse(Assembly *assembly, Column *column, Selection rows, uint16 *space,
								Arena *arena);

#endif
