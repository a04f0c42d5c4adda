/*
 * exchange.h
 *		What the processes of a parallel node share: its shuffles, their files, and one barrier.
 *
 * A process joins, does the phases that are not yet over, meeting the others after each, and leaves
 * before it gives its first row.  If it gave a row while others could wait for it, the leader and a
 * worker with a full tuple queue could wait for each other, unseen by the deadlock detector.
 */
#ifndef HIVE_AGGREGATE_EXCHANGE_H
#define HIVE_AGGREGATE_EXCHANGE_H

#include "aggregate/grouper.h"

#include "access/parallel.h"

typedef struct Exchange Exchange;

extern size_t exchange_size(const ParallelContext *parallel, int shuffles);
extern void exchange_init(Exchange *exchange, const ParallelContext *parallel, int shuffles);
extern void exchange_attach_worker(Exchange *exchange);

/* For a rescan, once the workers have gone and the leader's shuffles are destroyed. */
extern void exchange_reset(Exchange *exchange, dsa_area *area);

extern ShuffleVenue exchange_venue(Exchange *exchange, int shuffle, dsa_area *area);

/*
 * With a NULL exchange the process is alone, and these three only count the phases.  A meeting ends
 * with true in just one process.
 */
extern int exchange_join(Exchange *exchange);
extern bool exchange_meet(Exchange *exchange, int *phase);
extern void exchange_leave(Exchange *exchange);

/* Bytes for the node's own use, which start each run as zeros.  The lock is a spinlock. */
#define EXCHANGE_NOTES_SIZE 256
extern void *exchange_lock(Exchange *exchange);
extern void exchange_unlock(Exchange *exchange);

/* Once in a run, one process may make a block of zeros that all can see after the next meeting. */
extern void exchange_allocate(Exchange *exchange, dsa_area *area, size_t size);
extern void *exchange_memory(Exchange *exchange, dsa_area *area);

/* Each process hands its counters in; the leader takes the total. */
extern void exchange_hand_in(Exchange *exchange, GrouperCounters *counters);
extern void exchange_take_total(Exchange *exchange, GrouperCounters *counters);

#endif
