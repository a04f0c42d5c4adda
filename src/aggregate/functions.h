/*
 * functions.h
 *		The aggregates that run on batches: the states that each needs, and its result from them.
 *		To add one of PostgreSQL's, give it a row in functions.c; for one of ours, use OWN_AGGREGATE.
 */
#ifndef HIVE_AGGREGATE_FUNCTIONS_H
#define HIVE_AGGREGATE_FUNCTIONS_H

#include "aggregate/states.h"
#include "vector/order_key.h"

#include "nodes/primnodes.h"

#define FUNCTION_MAX_STATES 3

/* Its states read two arguments.  Else they read one, and "accepts" sees that the rest are constant. */
#define AGGREGATE_PAIRS 0x01
/* As if it were called with DISTINCT. */
#define AGGREGATE_DISTINCT 0x02
/* The same, and its states read how often each value came, in the column after it. */
#define AGGREGATE_TALLIES 0x04
/* Its finish is called for a group whose first part is null too. */
#define AGGREGATE_FINISHES_ALL 0x08

/* What a result is made from. */
typedef struct Parts
{
	/* The parts of the function's states, in order, with their types. */
	const Column *columns[FUNCTION_MAX_STATES * STATE_MAX_PARTS];
	const ValueType *types[FUNCTION_MAX_STATES * STATE_MAX_PARTS];
	const State *state; /* the first */

	const Aggref *call;
	const OrderKey *order; /* the call's ORDER BY, over the columns of a record */
	int order_count;
	Column **spare; /* one for each column of a record */
	int64 *work;	/* the finish's own; it starts at 0 */

	/* If the result is an array. */
	Oid element;
	int16 element_length;
	bool element_by_value;
	char element_alignment;
} Parts;

typedef struct AggregateFunction
{
	Oid oid;
	const StateKind *states[FUNCTION_MAX_STATES];

	/*
	 * The result for a row whose first part isn't null, in the current memory context.  NULL if the
	 * first part is the result.
	 */
	Datum (*finish)(const Parts *parts, int row, int variant, bool *is_null);
	int variant;
	int flags;

	/* May be NULL.  False leaves the call to PostgreSQL's node. */
	bool (*accepts)(const Aggref *call);
} AggregateFunction;

/* InvalidOid ends it. */
extern const AggregateFunction aggregate_functions[];

/* One of ours, whose OID varies, is known by the entries of two of its functions. */
typedef struct OwnAggregate
{
	PGFunction transition;
	PGFunction final;
	AggregateFunction function;
	struct OwnAggregate *next;
} OwnAggregate;

extern void aggregate_register(OwnAggregate *aggregate);

/* The last arguments are members of its AggregateFunction. */
#define OWN_AGGREGATE(transition, final, ...) \
	__attribute__((constructor)) static void transition##_##final(void) \
	{ \
		static OwnAggregate aggregate = {transition, final, {__VA_ARGS__}, NULL}; \
\
		aggregate_register(&aggregate); \
	}

#endif
