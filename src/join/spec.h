/*
 * spec.h
 *		What a join is to do, and the columns of its two sides.
 *
 * The inner side is the one that goes into a table, whichever it is in the query.  A joined row has
 * the outer plan's columns and then the inner plan's.
 */
#ifndef HIVE_JOIN_SPEC_H
#define HIVE_JOIN_SPEC_H

#include "aggregate/keys.h"
#include "aggregate/packing.h"
#include "vector/expr.h"

/* An anti join keeps the rows of a side, and gives no pairs. */
typedef enum JoinRule
{
	JOIN_GIVES_PAIRS = 1,
	JOIN_KEEPS_OUTER = 2, /* a row without a match is given, with nulls for the other side */
	JOIN_KEEPS_INNER = 4,
	JOIN_OUTER_ONCE = 8, /* only a row's first match counts */
	JOIN_INNER_ONCE = 16,
} JoinRule;

/* The rules for which it must be known of each inner row whether it has had a match. */
#define JOIN_MARKS_INNER (JOIN_KEEPS_INNER | JOIN_INNER_ONCE)

/* A side's rows travel as their keys, and then those of its plan's columns that are read later. */
typedef struct JoinShape
{
	Layout layouts[PACKING_LAYOUTS]; /* only the first is used */
	int column_count;				 /* of the plan */
	int *place_of;					 /* by attribute number, less one; -1 if it is not read */
} JoinShape;

typedef struct JoinSpec
{
	int rules;
	int key_count;
	KeySpec *key_specs;
	Key *keys;			   /* for hashing */
	VectorExpr *condition; /* on a pair, beyond the keys; may be NULL */
	struct Band *band;	   /* may be NULL */
	JoinShape outer;
	JoinShape inner;
	size_t memory_limit;
} JoinSpec;

static inline bool
join_has_integer_key(const JoinSpec *spec)
{
	return spec->key_count == 1 && spec->key_specs[0].type.kind == VALUE_INTEGER;
}

#endif
