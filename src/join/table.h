/*
 * table.h
 *		Inner rows of a join in memory, by their keys.
 *
 * Rows are numbered from 1, in the order that they came.  Row 0 has a null in every column, and
 * stands for no match.  A row with a null in a key is never found.
 */
#ifndef HIVE_JOIN_TABLE_H
#define HIVE_JOIN_TABLE_H

#include "aggregate/groups.h"
#include "join/spec.h"

/* What some inner rows would take as a table.  It starts as zeros. */
typedef struct JoinSize
{
	int64 rows;
	int64 bytes;
	int64 key_bytes; /* more, if the keys are hashed */

	/* The range of a lone integer key, if any row has one. */
	bool has_range;
	int64 least;
	int64 greatest;
} JoinSize;

typedef struct JoinTable
{
	uint32 count;
	uint32 key_count;	 /* of distinct ones */
	bool has_duplicates; /* of a key */
	uint32 *next;		 /* by row: another with its key, or 0 */

	/* Close integer keys are not hashed: this has the first row of each, from the least. */
	uint32 *firsts;

	/* The rest is private. */
	const JoinSpec *spec;
	MemoryContext memory;
	int shift; /* the low bits that the array leaves out of a key, and of the least */
	int64 least;
	uint64 span;
	Groups groups;
	const Column **canonical;
	uint32 capacity;
	struct JoinColumn *columns;
	Arena values;
	Arena scratch;
} JoinTable;

extern void join_size_add_rows(JoinSize *size, const JoinSpec *spec, const Column *const *columns,
							   Selection rows);
extern void join_size_add(JoinSize *size, const JoinSize *more);

/* Would the rows fit: in a table that was made for just them, or else in any? */
extern bool join_size_fits(const JoinSize *size, const JoinSpec *spec, bool is_foreseen);

/* It lives in the current memory context.  "size" is that of all its rows to come, or NULL. */
extern JoinTable *join_table_create(const JoinSpec *spec, const JoinSize *size);

/* For one partition at a time, of the 1 << bits into which rows of that size were dealt. */
extern JoinTable *join_table_create_for_partitions(const JoinSpec *spec, const JoinSize *size,
												   int bits);

extern void join_table_reset(JoinTable *table);

/* Adds the first rows of a batch of the inner shape. */
extern void join_table_add(JoinTable *table, const Column *const *columns, int count);

/*
 * Returns the rows that have a match, and sets matches[row] to the first.  Nothing is added after.
 * No key may be null at the rows.  "space" may hold the selection itself.
 */
extern Selection join_table_find(JoinTable *table, const Column *const *keys, Selection rows,
								 uint32 *matches, uint16 *space);

/* Gives each selected row the value that the table's row places[row] has. */
extern void join_table_fetch(const JoinTable *table, AttrNumber attribute, const uint32 *places,
							 Selection rows, Column *column);

/* The rows that have no null in a key.  "space" may hold the selection itself. */
extern Selection join_keyed_rows(const JoinSpec *spec, const Column *const *keys, Selection rows,
								 uint16 *space);

#endif
