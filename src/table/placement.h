/*
 * placement.h
 *		The partitions that are not where the table's directory says: hidden, or somewhere else.
 *
 * They are kept in the table's option "partition_locations", so they commit, roll back and are dumped
 * with it.  It is a JSON object such as {"day=1": "/archive/1", "day=2": null}, where null hides.
 */
#ifndef HIVE_TABLE_PLACEMENT_H
#define HIVE_TABLE_PLACEMENT_H

#include "table/table.h"

#define PLACEMENT_OPTION "partition_locations"

typedef struct Placement
{
	const char *directory; /* of a whole partition, as partition_respell_all gives it */
	const char *location;  /* a path; NULL if it is hidden */
} Placement;

extern Placement *placement_make(const char *directory, const char *location);

/* The Placements in the option's value, which may be NULL.  With no Storage they are as written. */
extern List *placements_parse(const Storage *storage, const char *option);

/* The option's value; NULL for none. */
extern char *placements_print(const Storage *storage, List *placements);

/* The locations of those that are not hidden; and the same for a table's, resolved. */
extern List *placements_locations(List *placements);
extern List *placements_resolve(const Table *table);

/* Raises an error unless each is a whole partition of the table. */
extern void placements_check(const Table *table);

#endif
