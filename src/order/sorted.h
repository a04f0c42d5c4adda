/*
 * sorted.h
 *		A stage's input in order: what the sort node and the window node have in common.
 *
 *		input -> sieve -> sorter								a process on its own
 *		input -> sieve -> shuffle | a partition -> sorter		groups shared among processes
 *		input -> sieve -> sorter -> runs | merge				one process gives all
 *
 * With no sort keys, the rows are given as they come.
 */
#ifndef HIVE_ORDER_SORTED_H
#define HIVE_ORDER_SORTED_H

#include "order/plan_items.h"
#include "aggregate/sieve.h"
#include "order/sorter.h"

/* The state of either node starts with this. */
typedef struct Sorted
{
	Stage stage;
	Ordering ordering;

	/* The rest is private. */
	List *expressions; /* of the ordering's columns */
	VectorExpr **compiled;
	const Column **columns;
	AttrNumber *key_attributes;
	Key *group_keys;
	Layout layouts[PACKING_LAYOUTS];
	ExprState *counts[ORDER_CALL_EXPRS];

	Sharing sharing;
	Sieve *sieve;
	Sorter *sorter;
	Shuffle *shuffle; /* of the rows, or of the descriptions of runs */
	RowList live;
} Sorted;

/*
 * For the node's "begin": after sorted_begin it names each expression over the input that is to be
 * carried along, and gets its column.
 */
extern void sorted_begin(Sorted *sorted);
extern int sorted_carry(Sorted *sorted, Expr *expr);
extern void sorted_finish_columns(Sorted *sorted);

/* By attribute number less one, the columns of those inputs that the node gives or filters by; else -1. */
extern int *sorted_carry_outputs(Sorted *sorted, Node *others);

/* As in StageOps. */
extern void sorted_prepare(Stage *stage);
extern void sorted_consume(Stage *stage);
extern void sorted_stop(Stage *stage);
extern void sorted_explain(Stage *stage, ExplainState *explain);

/* The rows last until the next call.  After false, it must not be called again. */
extern bool sorted_next(Sorted *sorted, Stretch *stretch);

#endif
