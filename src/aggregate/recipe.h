/*
 * recipe.h
 *		Works out, from the plan of an aggregate node, the columns and states that it needs.
 *
 * The scan tuple of the plan is the outer plan's columns and then the calls of aggregates and of
 * GROUPING().  custom_exprs has a List for each call: its aggregate_inputs.
 */
#ifndef HIVE_AGGREGATE_RECIPE_H
#define HIVE_AGGREGATE_RECIPE_H

#include "aggregate/functions.h"
#include "aggregate/stage.h"

/* The plan's private list after the stage's: what sets_describe gave. */
#define AGGREGATE_SETS (STAGE_OPTIONS + 1)

typedef enum AggregateOption
{
	AGGREGATE_HAS_GROUP_BY,
	AGGREGATE_TOP_COLUMN, /* 0 if there is no top N, and the rest is left out */
	AGGREGATE_TOP_ROWS,
	AGGREGATE_TOP_DESCENDING,
	AGGREGATE_TOP_NULLS_FIRST,
} AggregateOption;

/* Some columns of the grouper's input that lie side by side, after the keys. */
typedef struct Ingredient
{
	List *exprs;
	VectorExpr **compiled;
	int column; /* the first */

	/*
	 * For the inputs of DISTINCT aggregates: what they go through first.  Else NULL.  If that has a
	 * state, it is a count, which has the column after theirs.
	 */
	GrouperSpec *distinct;
} Ingredient;

/* Where a column of the scan tuple comes from: a key, states, or else it is a GROUPING(). */
typedef struct Output
{
	int key; /* or -1 */
	const AggregateFunction *function;
	int states[FUNCTION_MAX_STATES];
	Parts *parts;
	const int32 *by_set; /* as sets_grouping_values gives */
	ValueType type;
} Output;

typedef struct Recipe
{
	GrouperSpec grouper;
	List *ingredients;
	int distinct_count;
	Output *outputs; /* by attribute number, less one; set for those that are read */
} Recipe;

extern Recipe recipe_make(Stage *stage);

#endif
