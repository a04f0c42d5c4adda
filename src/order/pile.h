/*
 * pile.h
 *		Any number of rows in memory, held a column at a time, and their order once they are sorted.
 *
 * Sorting moves no row.  It gives each place in the order a row and a mark: the number of leading
 * keys in which that row equals the one before it.
 */
#ifndef HIVE_ORDER_PILE_H
#define HIVE_ORDER_PILE_H

#include "aggregate/packing.h"
#include "vector/order_key.h"

/* An item has a row's number in these low bits, and above them what the sort needs. */
#define PILE_ROW_BITS 24
#define PILE_ROW_MASK ((UINT64CONST(1) << PILE_ROW_BITS) - 1)

/* What is sorted, and by what. */
typedef struct Ordering
{
	Layout layout;
	const OrderKey *keys;
	int key_count;
} Ordering;

typedef struct PileColumn
{
	Value *values;
	int32 *sizes; /* NULL if the type has none */
	bool *nulls;  /* meaningful only if it has any */
	bool has_nulls;
} PileColumn;

typedef struct Pile
{
	const Ordering *ordering;
	uint32 count;
	PileColumn *columns;

	/* By place. */
	uint64 *items;
	uint8 *marks;

	/* The rest is private. */
	MemoryContext memory;
	uint32 capacity;
	size_t row_bytes;
	uint64 *spare; /* as long as the items */
	Arena arena;
} Pile;

/* It lives in the current memory context. */
extern Pile *pile_create(const Ordering *ordering);
extern void pile_reset(Pile *pile);

/* Copies the rows, and all that they point to. */
extern void pile_add(Pile *pile, const Column *const *columns, Selection rows);

extern size_t pile_bytes(const Pile *pile);

/* Is it using more than this many bytes, or has it half the rows that it can number? */
extern bool pile_exceeds(const Pile *pile, size_t limit);

/* Equal rows stay in the order they came.  The first mark is 0. */
extern void pile_sort(Pile *pile);

/* Renumbers the rows of a sorted pile by their places, if it is too big to be read at random. */
extern void pile_settle(Pile *pile);

/* Fills the first rows of a column from that many places.  The values point into the pile. */
extern void pile_gather(const Pile *pile, int column, uint32 first, int count, Column *into);

/* 0 for equal rows.  Otherwise negative if "left" comes first, and as great as the first key that differs, counted from 1. */
extern int pile_compare(const Pile *pile, int first_key, uint32 left, uint32 right);

static ALWAYS_INLINE uint32
pile_row(uint64 item)
{
	return (uint32) (item & PILE_ROW_MASK);
}

static ALWAYS_INLINE Cell
pile_cell(const PileColumn *column, uint32 row)
{
	return (Cell){column->values[row], column->sizes ? column->sizes[row] : 0,
				  column->has_nulls && column->nulls[row]};
}

/* For a text that will soon be read: in the order of the places they lie anywhere. */
static ALWAYS_INLINE void
pile_prefetch(Cell text)
{
	__builtin_prefetch(text.value.text);
	__builtin_prefetch(DatumGetPointer(text.value.datum + text.size));
}

#endif
