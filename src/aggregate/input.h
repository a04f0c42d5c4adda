/*
 * input.h
 *		Any plan as a stream of batches of its target list.
 *
 * The planner builds ordinary plans; this looks at them when they start.  Our own nodes give
 * batches.  Over those, an Append, a Result, a SubqueryScan and the nodes that split or unnest values
 * are not run but stood in for, on batches.  From any other node rows are fetched and gathered into
 * batches.
 */
#ifndef HIVE_AGGREGATE_INPUT_H
#define HIVE_AGGREGATE_INPUT_H

#include "vector/expr.h"

/* What the inputs under one node share. */
typedef struct InputTree
{
	List *inputs;
	bool has_batch_source;
	bool has_row_source;
} InputTree;

typedef struct Input
{
	PlanState *node;
	Batch *(*next)(struct Input *input);

	/* Each may be NULL. */
	void (*rewind)(struct Input *input);
	List *(*fallbacks)(struct Input *input, List *ancestors, ExplainState *explain);

	/* A node further up may set this, to narrow each batch to the rows that can matter to it. */
	struct InputSieve *sieve;
} Input;

typedef struct InputSieve
{
	void (*narrow)(struct InputSieve *sieve, Batch *batch);
} InputSieve;

extern Input *input_open(InputTree *tree, PlanState *node);

/* The next batch that has a live row, or NULL.  The caller may narrow the live rows. */
extern Batch *input_next(Input *input);

/* To go with a rescan of the nodes. */
extern void input_rewind(InputTree *tree);

/* Shows whether rows come in, and what fell back: the node's own texts, and those of its stand-ins. */
extern void input_explain(InputTree *tree, List *fallbacks, List *ancestors, ExplainState *explain);

#endif
