/*
 * glob.h
 *		Locations with wildcards: * ? [abc] and {a,b}, each within one component of the path.
 */
#ifndef HIVE_TABLE_GLOB_H
#define HIVE_TABLE_GLOB_H

#include "table/table.h"

typedef struct Glob
{
	char *root; /* the part before the first component with a wildcard; "" stands for "/" */

	/* For each component after it, the list of the patterns that its braces stand for. */
	List *components;
} Glob;

/* A location that exists is meant as it stands, whatever characters it has. */
extern Glob glob_of_location(const Table *table);
extern bool glob_matches(const Glob *glob, int depth, const char *name);

/* The root of a table's location, resolved. */
extern char *glob_resolve_root(const Table *table);

#endif
