/*
 * run.h
 *		One run of a join, alone or with other processes, which finds out as it goes how to join.
 *
 * The inner rows are shuffled first, and measured.  If they fit, each process makes a table of them
 * all, and the outer rows stream past it.  If not, the outer rows that pass a filter of the inner
 * keys are shuffled too, and each process claims partitions.  A process has left the barrier before
 * it gives a row, so joins can stand on one another in any way.
 */
#ifndef HIVE_JOIN_RUN_H
#define HIVE_JOIN_RUN_H

#include "aggregate/stage.h"
#include "join/filter.h"
#include "join/matcher.h"
#include "join/side.h"

/* What lasts from run to run. */
typedef struct Joiner
{
	Stage stage;
	JoinSpec spec;
	JoinSide outer;
	JoinSide inner;
	Matcher *matcher;

	/*
	 * Few rows may be wanted.  Instead of shuffling all the outer rows together, each process takes
	 * its own in growing instalments, and goes through all the partitions for each.
	 */
	bool is_eager;

	/* The table of all the inner rows.  Unless it is set to NULL, it serves the next run too. */
	JoinTable *table;
	MemoryContext table_memory;

	JoinHasher hasher;
	JoinFilter filter;
	bool has_sieve; /* so a filter is of use even beside an array */
} Joiner;

typedef struct JoinRun JoinRun;

#define JOIN_SHUFFLES 2

/* It lives in the current memory context. */
extern JoinRun *join_run_create(Joiner *joiner);

/* Takes all the input that must come before the first row. */
extern void join_run_start(JoinRun *run);

/* Has the matcher take its next rows; false at the end. */
extern bool join_run_feed(JoinRun *run);

/* Closes its files. */
extern void join_run_close(JoinRun *run);

#endif
