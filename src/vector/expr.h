/*
 * expr.h
 *		Expressions over batches.
 *
 * An expression is evaluated only at the rows selected, and passes on to its operands only the rows
 * at which PostgreSQL would evaluate them.  So no error comes from a row that was filtered out.
 * Whatever has no kernel "falls back": PostgreSQL's evaluator fills its column a row at a time.
 */
#ifndef HIVE_VECTOR_EXPR_H
#define HIVE_VECTOR_EXPR_H

#include "value/column.h"

#include "nodes/execnodes.h"

/* What the expressions over one kind of batch share. */
typedef struct VectorContext
{
	PlanState *parent;
	TupleDesc descriptor; /* Var n is Batch.column(n) */
	Oid table;			  /* for tableoid */
	List *fallbacks;	  /* the expressions that fell back */
	bool may_fail;		  /* something compiled so far may raise an error, or have an effect */

	/* Add one when parameters may have changed. */
	uint64 generation;

	/* Its per-tuple memory is scratch space, for whoever is not evaluating an operand. */
	ExprContext *row_context;

	/* The rest is private. */
	TupleTableSlot *row;
	int depth;			  /* of what is being compiled */
	bool makes_values;	  /* a part of it gives texts, or others whose size varies */
	bool may_be_huge;	  /* and an argument sets their size */
	bool is_spelling_out; /* an ANY or an ALL */
	Expr *subject;		  /* of the CASE x WHEN ... being compiled */
	struct VectorExpr *subject_owner;
} VectorContext;

typedef struct VectorExpr
{
	/* The result is good until this expression is evaluated again. */
	const Column *(*evaluate)(struct VectorExpr *expr, Batch *batch, Selection rows);
	VectorContext *context;
	ValueType type;
	bool is_scalar; /* the same at every row, selected or not, for a whole generation */
	Column *result;
	int arg_count;
	struct VectorExpr **args;
} VectorExpr;

extern VectorContext *vector_context(PlanState *parent, TupleDesc descriptor, Oid table);
extern VectorExpr *vector_compile(VectorContext *context, Expr *expr);

/* A list of conditions as one, which is false as soon as one of them is not true. */
extern VectorExpr *vector_compile_conditions(VectorContext *context, List *conditions);

static inline const Column *
vector_evaluate(VectorExpr *expr, Batch *batch, Selection rows)
{
	return expr->evaluate(expr, batch, rows);
}

/* The EXECUTE check that PostgreSQL's evaluator would have made. */
extern void vector_check_function(Oid function);

/* The rows at which a condition is true.  "space" may hold the selection itself. */
extern Selection vector_select(VectorExpr *condition, Batch *batch, Selection rows, uint16 *space);

/*
 * For EXPLAIN: expressions over the context's batches as texts, and the line that lists fallbacks.
 */
extern List *vector_deparse(const VectorContext *context, List *expressions, List *ancestors,
							ExplainState *explain);
extern void vector_explain_fallbacks(List *texts, ExplainState *explain);

/* Fills some attributes of a virtual tuple from the rows of a batch. */
typedef struct RowBuilder
{
	int count;
	AttrNumber *attributes;
	ValueType *types;
	const Column **columns;
} RowBuilder;

/* For the attributes that the expressions read. */
extern RowBuilder row_builder(TupleDesc descriptor, Node *expressions);
extern void row_builder_load(RowBuilder *builder, Batch *batch);

/* The other attributes are left alone.  Datums are made in the current memory context. */
static inline void
row_builder_store(const RowBuilder *builder, int row, TupleTableSlot *slot)
{
	for (int i = 0; i < builder->count; i++)
	{
		int at = builder->attributes[i] - 1;

		slot->tts_isnull[at] = builder->columns[i]->nulls[row];
		slot->tts_values[at] = column_datum(&builder->types[i], builder->columns[i], row);
	}
}

#endif
