/*
 * partitions.h
 *		Joins two sides that were shuffled alike, a partition at a time and within the limit on memory.
 *
 * A partition whose inner rows don't fit is divided again.  If that can't help, as when they have
 * one key, they are taken a table at a time, and the outer rows are read once for each.
 */
#ifndef HIVE_JOIN_PARTITIONS_H
#define HIVE_JOIN_PARTITIONS_H

#include "aggregate/shuffle.h"
#include "join/matcher.h"

typedef struct Partitions Partitions;

/* It lives in the current memory context, and adds the bytes of its own files to *bytes_spilled. */
extern Partitions *partitions_create(const JoinSpec *spec, Matcher *matcher, Shuffle *inner,
									 const JoinSize *size, int64 *bytes_spilled);

/* Starts on outer rows.  Unless inner rows are marked, more may follow when those are done. */
extern void partitions_begin(Partitions *partitions, Shuffle *outer);

/* Closes its own files, and leaves the two shuffles. */
extern void partitions_close(Partitions *partitions);

/* Has the matcher take its next rows; false once at their end. */
extern bool partitions_feed(Partitions *partitions);

#endif
