/*
 * nested_tree.h
 *		What the parts of nested.h share.  Private to them.
 *
 *		nested.c		the tree of a type, and what tells a literal from Hive's text
 *		nested_read.c	text to values
 *		nested_fast.c	the same for the commonest types, a column at a time
 *		nested_print.c	values to text
 *		nested_json.c	the walk over JSON that printing needs
 */
#ifndef HIVE_VALUE_NESTED_TREE_H
#define HIVE_VALUE_NESTED_TREE_H

#include "value/hive_type.h"
#include "value/nested_split.h"
#include "value/parse.h"
#include "value/print.h"

#include "access/tupdesc.h"

typedef struct Part
{
	HiveKind kind;
	Oid oid;			/* as in its HiveType */
	Span name;			/* of a struct's field */
	char separator;		/* between its own parts */
	char key_separator; /* of a map */
	int count;
	struct Part *parts;

	bool is_json;		  /* nested, and held as json or jsonb */
	bool is_dimension;	  /* an inner array that is one more dimension of the outer */
	bool is_plain_text;	  /* any text is its own value */
	char escape;		  /* of a scalar; NUL if it is not unescaped */
	char alignment;		  /* of its type */
	int64 most;			  /* of an integer; else 0 */
	TupleDesc descriptor; /* of a composite type */

	/* A scalar has the column's spelling.  The parser of any other part reads its literal. */
	Spelling spelling;
	ValueParser parser;
	ValuePrinter printer;

	/* A scalar as it is spelt inside JSON. */
	ValueParser json_parser;
	ValuePrinter json_printer;
} Part;

typedef struct Whole Whole;

struct Nested
{
	const Spelling *spelling;
	Span null_marker;
	Part root;
	char separators[HIVE_TYPE_LEVELS];
	int levels; /* how many of them the type uses */

	/* Hive's text for the type may be just one string, and so may look like a literal. */
	bool is_ambiguous;
	bool reads_literals;

	Whole *whole; /* for the fast path, once that is tried */

	/* For the field that is being read. */
	Column *column;
	Arena arena;
	bool dropped;
};

static inline bool
span_equals(Span left, Span right)
{
	return left.length == right.length &&
		   (left.length == 0 ||
			(*left.text == *right.text && memcmp(left.text, right.text, left.length) == 0));
}

static inline Span
nested_padded(Span span)
{
	return (Span){memcpy(palloc(span.length + TEXT_PADDING), span.text, span.length), span.length};
}

/* The text without its escapes, and with padding if it had that. */
extern Span nested_plain(Span span, char escape);

/* Has it the brackets of a literal, and no separator? */
extern bool nested_looks_literal(const Nested *nested, Span field);

/* If the field is to be read as a literal, gives its value. */
extern bool nested_read_literal(Nested *nested, Span field, Datum *value);

/* A scalar that is not null as the text of a JSON value or key, without quotes or escapes. */
extern Span nested_json_text(Part *part, Datum value);

/* The keys of one map. */
typedef struct KeySet
{
	Span *slots;
	uint32 mask;
} KeySet;

extern KeySet key_set_create(int most);

/* False if it is there already.  The set keeps the pointer. */
extern bool key_set_add(KeySet *set, Span key);

#endif
