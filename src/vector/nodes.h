/*
 * nodes.h
 *		The kinds of node that an expression is compiled to.  Private to this folder.
 */
#ifndef HIVE_VECTOR_NODES_H
#define HIVE_VECTOR_NODES_H

#include "vector/expr.h"

/* A zeroed struct of that size that starts with a VectorExpr, with its operands compiled. */
extern void *vector_node(VectorContext *context, Expr *expr, size_t size, List *args,
						 const Column *(*evaluate)(VectorExpr *, Batch *, Selection));

extern void vector_compile_operands(VectorExpr *node, List *args);

/*
 * Evaluates the operands into "columns" and clears the result.  Returns the rows that are left to
 * compute: if it is strict, the result is null at the others.
 */
extern Selection vector_evaluate_operands(VectorExpr *expr, Batch *batch, Selection rows,
										  bool is_strict, const Column **columns, uint16 *space);

/* Has it no column in it, and one value for a whole scan? */
extern bool vector_is_scalar(Expr *expr);
extern VectorExpr *vector_compile_scalar(VectorContext *context, Expr *expr);

extern VectorExpr *vector_compile_fallback(VectorContext *context, Expr *expr);

/* With constant counts up to a few hundred, what repeat makes is in proportion to its text. */
extern bool vector_has_modest_counts(List *args);

/* A literal that is passed as "any" has no type, and is taken for text.  NIL if another has none. */
extern List *vector_with_known_types(List *args);

/* Can its values be of any size? */
static inline bool
vector_type_points(const ValueType *type)
{
	return type->kind == VALUE_TEXT || (type->kind == VALUE_DATUM && !type->by_value);
}

/* Puts a whole expression that makes such values under the rules of pace.h. */
extern VectorExpr *vector_pace(VectorExpr *inner, Expr *expr, bool may_be_huge);

/* Each returns NULL if it has no kernel for the expression. */
extern VectorExpr *vector_compile_call(VectorContext *context, Expr *expr, Oid function,
									   Oid collation, List *args);
extern VectorExpr *vector_compile_step(VectorContext *context, Expr *expr, Oid function,
									   List *args);
extern VectorExpr *vector_compile_in_list(VectorContext *context, ScalarArrayOpExpr *expr);
extern VectorExpr *vector_compile_any(VectorContext *context, ScalarArrayOpExpr *expr);
extern VectorExpr *vector_compile_bool(VectorContext *context, BoolExpr *expr);
extern VectorExpr *vector_compile_null_test(VectorContext *context, NullTest *expr);
extern VectorExpr *vector_compile_boolean_test(VectorContext *context, BooleanTest *expr);
extern VectorExpr *vector_compile_text_cast(VectorContext *context, CoerceViaIO *cast);
extern VectorExpr *vector_compile_case(VectorContext *context, CaseExpr *expr);
extern VectorExpr *vector_compile_null_if(VectorContext *context, NullIfExpr *expr);
extern VectorExpr *vector_compile_extreme(VectorContext *context, MinMaxExpr *expr);
extern VectorExpr *vector_compile_distinct(VectorContext *context, DistinctExpr *expr);
extern VectorExpr *vector_compile_coalesce(VectorContext *context, CoalesceExpr *expr);
extern VectorExpr *vector_compile_subscript(VectorContext *context, SubscriptingRef *expr);
extern VectorExpr *vector_compile_field(VectorContext *context, FieldSelect *expr);

/* A reference to the values of context->subject, which its owner has computed already. */
extern VectorExpr *vector_compile_subject(VectorContext *context);

#endif
