/*
 * internal.h
 *		What the files of this folder share.
 */
#ifndef HIVE_HIVEQL_EXPRESSION_INTERNAL_H
#define HIVE_HIVEQL_EXPRESSION_INTERNAL_H

#include "hiveql/expression/function.h"
#include "hiveql/session/session.h"

#define kind_of(expression) ((expression)->type->kind)
#define kind_is_real(kind) ((kind) == HIVE_FLOAT || (kind) == HIVE_DOUBLE)
#define kind_is_time(kind) ((kind) == HIVE_DATE || (kind) == HIVE_TIMESTAMP)

/* Raises an error at an offset, with a hint. */
#define expression_error(offset, code, hint, ...) \
	ereport(ERROR, errcode(code), errmsg(__VA_ARGS__), errhint("%s", hint), \
			session_errposition(offset))

/* Of one operand, and at its location. */
extern Expression *expression_wrap(const char *sql, HiveType *type, Expression *operand);

/* "left OPERATOR right" with one of PostgreSQL's own operators. */
extern Expression *expression_infix(Expression *left, const char *symbol, Expression *right,
									HiveType *type, int location);

/* The SQL for a type as a text argument, and for the NULL that gives a result its type. */
extern char *expression_type_argument(const HiveType *type);
extern char *expression_witness(const HiveType *type);

/* constant.c */
extern Expression *expression_literal(const HqlExpr *node);
extern Expression *expression_interval(Expression *amount, HqlIntervalUnit unit, int location);

/* A constant scalar, cast to a scalar type, as a literal.  NULL if that type has no literals. */
extern Expression *expression_fold(Expression *constant, HiveType *type);

/* An integer or a decimal as a decimal.  A constant gets just the digits that its value needs. */
extern Expression *expression_exact(Expression *number);

/* coerce.c: CAST, but that a boolean comes to "true" or "false", as an argument of a function does. */
extern Expression *expression_convert(Expression *value, HiveType *type);

/* operator.c */
extern Expression *expression_operator(HqlOperator op, List *operands, int location);
extern NO_RETURN void expression_refuse_operands(const char *symbol, List *operands, int location);

/* arithmetic.c, comparison.c and conditional.c */
extern Expression *expression_arithmetic(HqlOperator op, Expression *left, Expression *right,
										 int location);
extern Expression *expression_sign(HqlOperator op, Expression *value, int location);
extern Expression *expression_bitwise(HqlOperator op, List *operands, int location);
extern Expression *expression_between(List *operands, int location);
extern Expression *expression_in(List *operands, int location);

/* "operand" and "otherwise" may be NULL. */
extern Expression *expression_case(Expression *operand, List *tests, List *results,
								   Expression *otherwise, int location);

/* collection.c */
extern Expression *expression_field(Expression *value, const char *name, int location);
extern Expression *expression_index(Expression *value, Expression *subscript, int location);

/* scalars.c: what to do in place of a function that is refused; NULL for any other. */
extern const char *function_refusal(const char *name);

/* macro.c: NULL if the session has no macro of that name. */
extern Expression *function_expand_macro(const FunctionCall *call);

/*
 * overload.c: the functions in pg_proc.  A name is a list of Strings, with or without a schema.  The
 * first gives NULL if no overload takes the arguments.
 */
extern Expression *function_try_overloads(const FunctionCall *call, List *name, List *args,
										  bool skips_catalog);
extern bool function_is_in_catalog(List *name, FunctionKind *kind);
extern NO_RETURN void function_refuse_arguments(const FunctionCall *call, List *name, List *args);

/* "int, string" */
extern char *expression_types_text(List *expressions);

#endif
