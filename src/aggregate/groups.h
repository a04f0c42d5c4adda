/*
 * groups.h
 *		The hash table of groups.
 *
 * Groups lie side by side in the order they came, each its key words and then its states.  The
 * table itself holds only their numbers, so growing it moves no group and scanning it needs no
 * table.
 */
#ifndef HIVE_AGGREGATE_GROUPS_H
#define HIVE_AGGREGATE_GROUPS_H

#include "aggregate/keys.h"

/* A table can hold this many, and a batch more. */
#define GROUPS_MOST ((1 << 24) - 1 - 2 * BATCH_ROWS)

typedef struct Groups
{
	Key *keys;
	int key_count;
	uint32 count;
	MemoryContext values; /* for what keys and states point to; emptied with the table */

	/* The rest is private. */
	MemoryContext memory;
	const uint64 *initial_states;
	int state_words;
	int key_words;
	uint64 *rows;
	size_t row_capacity; /* in words */
	uint32 *slots;
	uint32 slot_mask;
	uint64 seeds[2];
	bool is_closed;
	uint64 *probes; /* the key words of a batch */
} Groups;

/* The states of a new group are a copy of "initial_states". */
extern void groups_init(Groups *groups, Key *keys, int key_count, const uint64 *initial_states,
						int state_words);
extern void groups_reset(Groups *groups);

/* Is it using more than this many bytes, or unable to take another batch? */
extern bool groups_exceed(const Groups *groups, size_t limit);

/*
 * Finds or adds the group of each row, from canonical key columns, and points states[row] at its
 * states.  The pointers are good until the next call.
 */
extern void groups_find(Groups *groups, const Column *const *keys, Selection rows, char **states);

/* Until a reset, a key that has no group gets none, but states that are still the initial ones. */
extern void groups_close(Groups *groups);

/* For reading out: row n is group first + n. */
extern void groups_states(const Groups *groups, uint32 first, int count, char **states);
extern void groups_key(const Groups *groups, int key, uint32 first, Selection rows, Column *column);

#endif
