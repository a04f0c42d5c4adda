/*
 * tape.h
 *		A temporary file of batches.
 *
 * Batches lie one after the other, each as its size and its records (aggregate/packing.h).  Reading
 * one also tells where the next is.
 */
#ifndef HIVE_ORDER_TAPE_H
#define HIVE_ORDER_TAPE_H

#include "aggregate/packing.h"

#include "storage/sharedfileset.h"

typedef struct Tape Tape;

typedef struct TapeBlock
{
	int64 offset;
	int64 size;
} TapeBlock;

/*
 * They live in the current memory context.  With a set of files, the tape has a number by which
 * other processes can open it once it is flushed.
 */
extern Tape *tape_create(const Layout *layout, SharedFileSet *files, int number);
extern Tape *tape_open(const Layout *layout, SharedFileSet *files, int number);
extern void tape_close(Tape *tape);

/* There must be a row. */
extern TapeBlock tape_write(Tape *tape, const Column *const *columns, Selection rows);
extern void tape_flush(Tape *tape);

/* The offset that the next block will have. */
extern int64 tape_end(const Tape *tape);

/* Gives up all that it holds, to use the room again. */
extern void tape_rewind(Tape *tape);

/* Returns the number of rows, and moves to the next block.  The values point into the arena. */
extern int tape_read(Tape *tape, TapeBlock *block, Column **columns, Arena *arena);

#endif
