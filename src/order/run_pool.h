/*
 * run_pool.h
 *		Brings the runs of each process's sorter to the one that merges them.
 *
 * The runs stay on their tapes.  Their descriptions pass through a shuffle without keys, which has
 * them all in one partition: so the first process to claim that gets them, and the others none.
 */
#ifndef HIVE_ORDER_RUN_POOL_H
#define HIVE_ORDER_RUN_POOL_H

#include "aggregate/shuffle.h"
#include "order/sorter.h"

/* The sorters must have the venue's files. */
extern Shuffle *run_pool_create(const ShuffleVenue *venue);

/* Each process gives before they meet, and any may take afterwards. */
extern void run_pool_give(Shuffle *pool, Sorter *sorter);
extern void run_pool_take(Shuffle *pool, Sorter *sorter);

#endif
