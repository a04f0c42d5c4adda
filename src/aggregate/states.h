/*
 * states.h
 *		The running values that aggregates are made of: a count, a sum, an extreme, a list.
 *
 * A state takes some columns of input that lie side by side, and ignores the rows at which the first
 * is null.  It can be written out as ordinary columns, its "parts", and those can be merged into
 * another state.  So what crosses between processes, and what an aggregate's result is computed
 * from, is just a batch.
 */
#ifndef HIVE_AGGREGATE_STATES_H
#define HIVE_AGGREGATE_STATES_H

#include "aggregate/packing.h"
#include "aggregate/stash.h"

#define STATE_MAX_PARTS 6
#define STATE_MAX_WORDS 6

/* A state with no input counts rows. */
#define STATE_NO_INPUT (-1)

typedef struct State
{
	const struct StateKind *kind;
	int input; /* which of the grouper's columns */
	int input_count;
	ValueType type; /* of the first */
	Oid collation;
	Oid function; /* for state_fold */

	/* Set by the grouper. */
	bool is_ungrouped;		/* every row has the same group */
	size_t offset;			/* among a group's states */
	MemoryContext memory;	/* lasts as long as the groups */
	MemoryContext scratch;	/* the kind may reset it at any time */
	const ValueType *types; /* of all its inputs */
	Arena *arena;			/* in "memory" */
	size_t memory_limit;
	Stash *stash;
	FmgrInfo call;

	/* A list's own. */
	Packer packer;
	size_t usual_size;
} State;

/* groups[row] + state->offset is the state for a row.  No selected row of columns[0] is null. */
typedef void (*StateStep)(State *state, char *const *groups, const Column *const *columns,
						  Selection rows);

typedef struct StateKind
{
	int words;
	Value initial[STATE_MAX_WORDS];
	StateStep update;
	StateStep merge;

	/* Writes the parts.  The first is null if no input was seen; the others never are. */
	void (*export)(State *state, char *const *groups, Selection rows, Column **parts, Arena *arena);
	int part_count;
	Oid part_type; /* InvalidOid for those of the inputs */
	bool grows;	   /* with the rows of its group */
} StateKind;

/* sums.c */
extern void state_export_words(State *state, char *const *groups, Selection rows, Column **parts,
							   Arena *arena); /* for a state that is its parts, a word each */
extern const StateKind state_count;
extern const StateKind state_sum_narrow; /* of smallint or integer, as a bigint */
extern const StateKind state_sum_exact;	 /* of an integer or numeric, as a numeric */
extern const StateKind state_sum_squares;
extern const StateKind state_sum_real;
extern const StateKind state_sum_double;
extern const StateKind state_moments; /* count, sum, and sum of squared deviations */
extern const StateKind state_pairs;	  /* of y and x: the six numbers of float8_regr_accum */

/* extremes.c */
extern const StateKind state_least;
extern const StateKind state_greatest;
extern const StateKind state_first;
extern const StateKind state_fold;		/* by a strict function of two values of the type */
extern const StateKind state_commonest; /* of values that come once each, with their counts */

/* lists.c */
extern const StateKind state_bag;	  /* for ranks.h */
extern const StateKind state_records; /* of the inputs after the first, in the order they came */

static inline Layout
state_record_layout(const State *state)
{
	return (Layout){state->input_count - 1, state->types + 1};
}

#define state_of(type, state_offset, groups, row) ((type *) ((groups)[row] + (state_offset)))

#endif
