/*
 * merge.h
 *		Merges sorted runs by sorting a pile of their first blocks.
 *
 * The next block always comes from the run that is furthest behind, until the pile is full.  Once
 * that is sorted, no row still on tape can come before the last one that was read from that run.
 * The rows up to there are given, and the others, a block of each run at most, stay for the next
 * round.
 */
#ifndef HIVE_ORDER_MERGE_H
#define HIVE_ORDER_MERGE_H

#include "order/pile.h"
#include "order/tape.h"

typedef struct Run
{
	int writer; /* the number of its tape */
	TapeBlock next;
	int64 end;
	int64 block_bytes; /* the most that a block takes in a pile */
	Tape *tape;
} Run;

/* Places of a sorted pile.  The mark of the first tells how it differs from the row given before. */
typedef struct Stretch
{
	const Pile *pile;
	uint32 first;
	uint32 end;
} Stretch;

typedef struct Merger Merger;

/* It lives in the current memory context, and works in the pile that it is lent. */
extern Merger *merger_create(Pile *pile, Column **columns, size_t memory_limit);

/* How many of the first runs of a list it can merge at once. */
extern int merger_capacity(const Merger *merger, const List *runs);
extern void merger_start(Merger *merger, const List *runs, int count);

/* The rows last until the next call.  False at the end. */
extern bool merger_next(Merger *merger, Stretch *stretch);

/* Drops all but some places of a sorted pile, whose rows are then numbered in that order. */
extern void merger_keep(Merger *merger, uint32 first, uint32 end);

#endif
