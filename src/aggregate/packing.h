/*
 * packing.h
 *		Batches as records, for the trip through memory or a file to another process.
 *
 * The fields of a record lie at fixed places, so both directions work a column at a time.  Packing
 * numbers more tightly would cost more than writing them does.
 */
#ifndef HIVE_AGGREGATE_PACKING_H
#define HIVE_AGGREGATE_PACKING_H

#include "value/column.h"

/* Records of two layouts may share a buffer. */
#define PACKING_LAYOUTS 2

typedef struct Layout
{
	int count;
	const ValueType *types;
} Layout;

typedef struct Packer
{
	const Layout *layouts;
	uint8 format;	   /* starts as 0 */
	bool is_scattered; /* what the values point to lies anywhere, and not in the cache */
} Packer;

/* Gets ready to pack these rows, and gives the length of the nth one's record. */
extern void packing_measure(Packer *packer, int layout, const Column *const *columns,
							Selection rows, uint32 *lengths);

/*
 * Writes the record of the nth row at places[n].  It may spoil up to TEXT_PADDING bytes after a
 * record, unless they belong to a later one of this call.
 */
extern void packing_pack(const Packer *packer, const Column *const *columns, Selection rows,
						 char *const *places, const uint32 *lengths);

/*
 * Unpacks up to a batch of records of one layout from padded bytes, and moves *data past them.
 * Returns how many.  Texts point into the bytes.
 */
extern int packing_unpack(const char **data, const char *end, const Layout *layouts, int *layout,
						  Column **columns, Arena *arena);

#endif
