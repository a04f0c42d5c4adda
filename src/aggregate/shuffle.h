/*
 * shuffle.h
 *		Deals rows out to partitions by the hash of their keys, and gives each partition back whole.
 *
 * Each writer fills a tray for each partition.  A full tray goes to the writer's temporary file
 * as a block, linked to the partition's block before it.  When the writer finishes, what is left in
 * the trays goes to memory that the readers can see, or to the file if it is too much.  Readers
 * then claim partitions from a counter, and follow each writer's chain.
 *
 * A shuffle is either shared by the processes of a parallel plan, which must all have finished
 * before any reads, or private to one that has run out of memory.
 */
#ifndef HIVE_AGGREGATE_SHUFFLE_H
#define HIVE_AGGREGATE_SHUFFLE_H

#include "aggregate/keys.h"
#include "aggregate/packing.h"

#include "storage/sharedfileset.h"
#include "utils/dsa.h"

typedef struct ShuffleBoard ShuffleBoard;
typedef struct Shuffle Shuffle;

/* Where a shared shuffle keeps things. */
typedef struct ShuffleVenue
{
	ShuffleBoard *board;
	SharedFileSet *files;
	dsa_area *area;
} ShuffleVenue;

extern size_t shuffle_board_size(int writers);

/* For one of a node's shuffles, which share a set of files and a budget of memory. */
extern void shuffle_board_init(ShuffleBoard *board, int writers, int number, int shuffles);

/* Frees the memory of the last run.  Its files go with their set. */
extern void shuffle_board_reset(ShuffleBoard *board, dsa_area *area);

/* The first columns of each layout are the keys.  "venue" is NULL for a private shuffle. */
extern Shuffle *shuffle_create(Key *keys, int key_count, const Layout *layouts,
							   const ShuffleVenue *venue);

/* A private shuffle for shuffle_deal, with as many partitions as another has. */
extern Shuffle *shuffle_create_beside(const Shuffle *other, const Layout *layouts);
extern void shuffle_destroy(Shuffle *shuffle);

extern void shuffle_add(Shuffle *shuffle, int layout, const Column *const *columns, Selection rows);

/* There are 1 << bits partitions. */
extern int shuffle_bits(const Shuffle *shuffle);

/* For a caller that chooses the partitions: that of the nth row is partitions[n]. */
extern void shuffle_deal(Shuffle *shuffle, int layout, const Column *const *columns, Selection rows,
						 const uint8 *partitions);

/* Returns the bytes that this process wrote to its file. */
extern int64 shuffle_finish(Shuffle *shuffle);

/* Takes the next partition that nobody has.  After false, it must not be called again. */
extern bool shuffle_claim(Shuffle *shuffle);
extern int shuffle_claimed(const Shuffle *shuffle);

/*
 * Goes to the start of a partition without claiming it; its rows come in the same order each time.
 * They are gone once every partition has been claimed, and each claim followed by another.
 */
extern void shuffle_open(Shuffle *shuffle, int partition);

/* The next batch of that partition, good until the next call; 0 rows at its end. */
extern int shuffle_read(Shuffle *shuffle, int *layout, const Column *const **columns);

#endif
