/*
 * grouper.h
 *		Groups rows within a limit on memory, alone or with other processes.
 *
 * Rows are aggregated in a hash table.  When that is full its groups go to a shuffle, and if it did
 * not much reduce the rows, the next rows go there as they are.  Afterwards each partition of the
 * shuffle is grouped by the same rules, so one that is too big is divided again.
 *
 * For grouping sets a second table stands in front, and groups by all the keys.  What it would send
 * to a shuffle goes to the first table instead, once for each set.
 */
#ifndef HIVE_AGGREGATE_GROUPER_H
#define HIVE_AGGREGATE_GROUPER_H

#include "aggregate/shuffle.h"
#include "aggregate/states.h"

typedef struct GrouperSpec
{
	/* The columns of the input: the keys, and then what the states read. */
	Layout input;
	const KeySpec *keys;
	int key_count;
	bool has_one_group; /* even of no rows; there are no keys */

	/* For each grouping set, a Bitmapset of the keys that it leaves out; NIL if there are no sets. */
	List *sets;
	int set_key; /* the number of the set, which is 0 in the input; the keys after it are in all */

	List *states; /* of State */
	size_t memory_limit;
} GrouperSpec;

typedef struct GrouperCounters
{
	int64 flushes;
	int64 rows_passed; /* to a shuffle, without being aggregated first */
	int64 bytes_spilled;
} GrouperCounters;

typedef struct Grouper Grouper;

/* It lives in the current memory context.  "venue" is NULL if the process works alone. */
extern Grouper *grouper_create(const GrouperSpec *spec, const ShuffleVenue *venue,
							   GrouperCounters *counters);

/* Closes its files. */
extern void grouper_close(Grouper *grouper);

extern void grouper_add(Grouper *grouper, const Column *const *columns, Selection rows);

/* For rows that another grouper has put in their sets. */
extern void grouper_add_in_sets(Grouper *grouper, const Column *const *columns, Selection rows);

/* Ends the input.  A process that comes too late to add any doesn't call this. */
extern void grouper_finish(Grouper *grouper);

/* Once every process has finished: the number of groups in the next batch of them, 0 at the end. */
extern int grouper_next(Grouper *grouper);

/* The keys and the parts of the states of those groups. */
extern const Column *grouper_key(Grouper *grouper, int key, Selection rows);
extern const Column *const *grouper_parts(Grouper *grouper, int state, Selection rows);
extern const ValueType *grouper_part_types(const Grouper *grouper, int state);
extern const State *grouper_state(const Grouper *grouper, int state);

#endif
