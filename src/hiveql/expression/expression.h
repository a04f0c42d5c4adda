/*
 * expression.h
 *		Translates HiveQL's expressions to SQL, and knows the Hive type of each.
 *
 * The SQL is of the type's natural PostgreSQL type (hive_type.h), is safe as an operand, and is the
 * same each time for the same expression.  It holds each operand's SQL as it was given, so
 * PostgreSQL finds a key of GROUP BY inside it.  It depends on no setting.  A string may have any
 * collation: whoever orders by one takes expression_sort_key.
 *
 * A location is a byte offset in the user's text, or -1.  Errors are raised there.  Everything is
 * made in the current memory context, and never changed afterwards.
 */
#ifndef HIVE_HIVEQL_EXPRESSION_EXPRESSION_H
#define HIVE_HIVEQL_EXPRESSION_EXPRESSION_H

#include "value/hive_type.h"

#include "hiveql/syntax/tree.h"

typedef struct Expression
{
	const char *sql;
	HiveType *type;
	int location;

	/* It is made of literals and immutable functions alone; see expression_value. */
	bool is_constant;

	/* The rest is private. */
	bool has_value;
	bool is_null;
	Datum value;
	bool is_bound_to_level; /* it has an aggregate, a window function or a key of GROUP BY */
} Expression;

/* What the names in an expression mean.  Put it first in a struct of your own. */
typedef struct Scope Scope;
struct Scope
{
	/*
	 * Is asked first about every node, and returns NULL to leave the node to the translator.  It
	 * must take columns, subqueries (with their IN or EXISTS), aggregates and calls with OVER: the
	 * translator refuses those.
	 */
	Expression *(*intercept)(Scope *scope, const HqlExpr *node);

	/* The Expressions for a * or a t.* among a call's arguments.  May be NULL. */
	List *(*star)(Scope *scope, const HqlExpr *node);
};

/* The scope may be NULL, where there are no columns. */
extern Expression *expression_translate(Scope *scope, const HqlExpr *node);

/* The size of the current memory context, and an error if it has grown too far since it was that. */
extern Size expression_memory(void);
extern void expression_check_memory(Size before, int location);

/* The arguments of a call, with each * expanded. */
extern List *expression_arguments(Scope *scope, const HqlExpr *call);

/*
 * Making expressions
 */

/* From SQL that is safe as an operand. */
extern Expression *expression_make(const char *sql, HiveType *type, int location);

/* The same for an immutable function of these Expressions: it is constant if they all are. */
extern Expression *expression_derive(const char *sql, HiveType *type, List *operands, int location);

extern Expression *expression_null(HiveType *type, int location);
extern Expression *expression_string(const char *text, int location);
extern Expression *expression_integer(int64 number, int location); /* an int, if it fits one */

/* A text as a SQL literal without a type, which means the same under any setting. */
extern char *expression_quote(const char *text);

/* The SQL of Expressions, with commas between. */
extern char *expression_join(List *expressions);

/*
 * A value of any PostgreSQL type, such as a column, as HiveQL sees it.  "declared" is its option
 * "hive_type", or NULL.  What is already in its natural type stays bare.
 */
extern Expression *expression_from_native(const char *sql, Oid type, int32 typmod,
										  const char *declared, int location);

/* Only the type of that. */
extern HiveType *expression_type_of_native(Oid type, int32 typmod, const char *declared);

/* The other way: SQL to store in such a column, converted as INSERT converts. */
extern const char *expression_to_native(Expression *value, Oid type, int32 typmod,
										const char *declared);

/* A value from the SQL of its JSON (docs/nested.md), and back.  NULL stays NULL. */
extern Expression *expression_from_json(const char *json, HiveType *type, int location);
extern const char *expression_json(const Expression *value);

/*
 * Constants
 */

/* Of an expression that is constant.  False if it is NULL. */
extern bool expression_value(Expression *constant, Datum *value);

/* The same, cast to a string or a bigint.  NULL, or false, also if it is not constant. */
extern char *expression_string_value(Expression *expression);
extern bool expression_integer_value(Expression *expression, int64 *value);

/*
 * Types
 */

/* CAST.  It also converts nested types part by part.  Raises an error if there is no such cast. */
extern Expression *expression_coerce(Expression *value, HiveType *type);
#define expression_as(value, kind) expression_coerce(value, hive_type_scalar(kind))

/* Would Hive convert an argument of this type by itself? */
extern bool expression_converts_implicitly(const HiveType *from, const HiveType *to);

typedef enum CommonPurpose
{
	COMMON_FOR_CHOICE, /* CASE, if, coalesce, the elements of an array */
	COMMON_FOR_COMPARISON,
	COMMON_FOR_UNION,
} CommonPurpose;

/* NULL if they have none. */
extern HiveType *expression_common_type(HiveType *one, HiveType *other, CommonPurpose purpose);

/* Of a list of Expressions, which it returns converted.  Raises an error that names "what". */
extern List *expression_unify(List *expressions, CommonPurpose purpose, const char *what);

/* For WHERE, ON, HAVING and WHEN.  Raises an error that names "clause" unless it is a boolean. */
extern Expression *expression_condition(Expression *value, const char *clause);

/*
 * Comparing, grouping, ordering and showing values of any type
 */

/* "symbol" is one of = <> < <= > >= <=> */
extern Expression *expression_compare(const char *symbol, Expression *left, Expression *right,
									  int location);

/* SQL that PostgreSQL can test for equality and hash: the value's own, unless that is json. */
extern const char *expression_group_key(const Expression *value);

/* The value again, from the SQL of such a key. */
extern Expression *expression_from_group_key(const char *key, HiveType *type, int location);

/* SQL that PostgreSQL orders as Hive orders the value, but for NULL.  It has its COLLATE. */
extern const char *expression_sort_key(const Expression *value);

/* SQL for the text that Hive shows (runtime/print.h), or NULL for NULL. */
extern const char *expression_printed(const Expression *value);

#endif
