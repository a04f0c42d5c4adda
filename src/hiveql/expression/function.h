/*
 * function.h
 *		Finds the function that a call means.
 *
 * A name is looked for in this order: the session's macros and temporary functions; the rules below;
 * the schema hiveql; the functions that CREATE FUNCTION bound in the current database; the
 * search_path.  Among the overloads in pg_proc, the one that needs the cheapest of Hive's implicit
 * conversions is taken, and its result is seen as a column of that type would be.  So an ordinary
 * function needs only its C and its CREATE FUNCTION.
 *
 * One whose type or SQL depends on its arguments has a rule: a row in its file's table.
 */
#ifndef HIVE_HIVEQL_EXPRESSION_FUNCTION_H
#define HIVE_HIVEQL_EXPRESSION_FUNCTION_H

#include "hiveql/expression/expression.h"

struct HqlStatement;

typedef enum FunctionKind
{
	FUNCTION_SCALAR,	/* also a name that is not known */
	FUNCTION_AGGREGATE, /* may have OVER */
	FUNCTION_WINDOW,	/* must have OVER */
	FUNCTION_TABLE,
} FunctionKind;

typedef struct FunctionCall
{
	const char *schema; /* NULL if the call names none */
	const char *name;	/* in lower case */
	List *args;			/* Expressions; none for count(*) */
	int location;
	bool distinct;
	const char *over;  /* "OVER (...)", which goes after each aggregate in the SQL; or NULL */
	const char *order; /* SQL to order the input of collect_list and collect_set by; or NULL */

	int variant; /* from the rule; the caller leaves it alone */
} FunctionCall;

/*
 * The result for a table function is of a struct type, whose fields are the columns.  Its SQL is an
 * item for FROM, with neither LATERAL before it nor an alias after it.
 */
extern Expression *function_call(const FunctionCall *call);

/* The same for a scalar function of Hive's, whatever the session has defined. */
extern Expression *function_call_builtin(const char *name, List *args, int location);

extern FunctionKind function_kind(const char *schema, const char *name);

/* Raises an error if the body of a CREATE TEMPORARY MACRO can't be translated. */
extern void function_check_macro(const struct HqlStatement *macro);

/* What a function or an operator of Hive's does, if it has no COMMENT to say so; or NULL. */
extern const char *function_summary(const char *name);

/* The types that a function in pg_proc takes, as "(int), (string, int)".  Its name is of Strings. */
extern char *function_overloads_text(List *name);

/* The names of Hive's functions, in order, for SHOW FUNCTIONS. */
extern List *function_names(void);

/*
 * Rules
 */

#define FUNCTION_ANY_COUNT INT_MAX

typedef struct FunctionRule
{
	const char *name; /* NULL ends a table */
	FunctionKind kind;
	int least_args; /* these, DISTINCT and OVER are checked before "translate" is called */
	int most_args;

	/* Returns NULL to leave the call to the overloads in the schema hiveql. */
	Expression *(*translate)(const FunctionCall *call);
	int variant;
} FunctionRule;

/* A new table is declared here, and listed in function.c. */
extern const FunctionRule conditional_rules[];
extern const FunctionRule collection_rules[];
extern const FunctionRule operator_rules[];
extern const FunctionRule scalar_rules[];
extern const FunctionRule aggregate_rules[];
extern const FunctionRule table_function_rules[];

#define function_arg(call, n) ((Expression *) list_nth((call)->args, n))

/* For a rule: the call of the best overload of hiveql.NAME, with the call's DISTINCT and OVER. */
extern Expression *function_overload(const FunctionCall *call, const char *name, List *args);

/* For a rule: FUNCTION(args) as it stands, for an immutable function with a qualified name. */
extern Expression *function_apply(const FunctionCall *call, const char *function, List *args,
								  HiveType *result);

/* Raises the error that argument n, from 0, must be "expected", such as "an array". */
extern NO_RETURN void function_wrong_argument(const FunctionCall *call, int n,
											  const char *expected);

#endif
