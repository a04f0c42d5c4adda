/*
 * stash.h
 *		Where the values of big groups wait, when memory has no room for them.
 *
 * Each process of a node appends to a file of its own.  The receipt is good in all of them, so only
 * that goes through the shuffle, and the values are written once.
 */
#ifndef HIVE_AGGREGATE_STASH_H
#define HIVE_AGGREGATE_STASH_H

#include "aggregate/spill.h"

/* The most bytes for one receipt. */
#define STASH_BLOCK ((size_t) 64 * 1024)

typedef struct Receipt
{
	int64 offset;
	int32 size;
	int32 writer;
} Receipt;

typedef struct Stash Stash;

/* "set" is NULL if the process works alone.  The bytes written are added to *written. */
extern Stash *stash_create(SharedFileSet *set, int64 *written);
extern void stash_close(Stash *stash);

extern Receipt stash_put(Stash *stash, char *data, size_t size);
extern void stash_get(Stash *stash, Receipt receipt, char *data);

#endif
