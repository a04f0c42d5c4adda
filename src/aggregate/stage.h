/*
 * stage.h
 *		What the nodes that take batches and give batches have in common.
 *
 * A stage takes its outer plan in batches, and gives rows to any parent or batches to one of
 * ours.  If it is parallel-aware, each process gives a share of the groups, and each group
 * whole.  If it has an inner plan too, that is started, rescanned and ended with the outer one.
 *
 * Its scan tuple starts with the columns of the outer plan.  custom_private is a list of lists, by
 * StagePrivate.
 */
#ifndef HIVE_AGGREGATE_STAGE_H
#define HIVE_AGGREGATE_STAGE_H

#include "aggregate/exchange.h"
#include "aggregate/input.h"

#include "nodes/extensible.h"

typedef enum StagePrivate
{
	STAGE_KEY_COLUMNS, /* integers: attribute numbers */
	STAGE_KEY_EQUALITIES,
	STAGE_OPTIONS, /* integers, by AggregateOption */
} StagePrivate;

typedef struct Stage
{
	CustomScanState base;
	const struct StageOps *ops;
	VectorContext *vectors; /* over the scan tuple */
	InputTree inputs;
	Input *input;
	int input_count; /* the outer plan's columns */
	int key_count;
	AttrNumber *key_columns;
	KeySpec *keys;

	int shuffle_count;	/* set by "begin" */
	Exchange *exchange; /* NULL if the process works alone */
	GrouperCounters counters;
	const char *note;	 /* what "begin" leaves here in the leader, the workers have too */
	bool has_no_table;	 /* of groups, whose counters EXPLAIN would show */
	bool repeats_values; /* many of its rows may point to one value */
	List *ancestors;	 /* during "explain" */

	/* The rest is private. */
	MemoryContext run_memory;
	enum
	{
		STAGE_READY,
		STAGE_RUNNING,
		STAGE_DONE,
	} progress;
	RowBuilder builder;
	Selection pending;
} Stage;

typedef struct StageOps
{
	void (*begin)(Stage *stage);

	/* Gets ready for one run, in a memory context that lasts until after "stop". */
	void (*prepare)(Stage *stage);

	/* Takes all the input, or as much as must come before the first row. */
	void (*consume)(Stage *stage);

	/* A batch of scan tuples that has a live row, or NULL. */
	Batch *(*next)(Stage *stage);
	void (*stop)(Stage *stage);

	/* May be NULL. */
	void (*explain)(Stage *stage, ExplainState *explain);
} StageOps;

extern const CustomScanMethods stage_aggregate_methods;
extern const CustomScanMethods stage_exchange_methods;

extern bool stage_is(const PlanState *node);

/* A zeroed state of that size, which starts with a Stage. */
extern Node *stage_create(size_t size, const StageOps *ops);

extern Batch *stage_next_batch(PlanState *node);

/* Fills in the venue of one of the stage's shuffles; NULL if the process works alone. */
extern const ShuffleVenue *stage_venue(Stage *stage, int shuffle, ShuffleVenue *venue);

#define stage_private(stage, item) \
	((List *) list_nth(((CustomScan *) (stage)->base.ss.ps.plan)->custom_private, item))

#endif
