/*
 * paths.h
 *		Paths for the join node, their costs, and their plans.
 */
#ifndef HIVE_JOIN_PATHS_H
#define HIVE_JOIN_PATHS_H

#include "compat.h"

/* One way to make a relation of two others. */
typedef struct Joining
{
	PlannerInfo *root;
	RelOptInfo *rel;
	int rules; /* of JoinRule */

	/* Lists of RestrictInfo. */
	List *keys;
	List *conditions; /* the rest of what makes a match */
	List *filters;	  /* on the joined rows */

	double wanted; /* the share of the rows that a LIMIT will take; 1 if there is none */
} Joining;

/* Can one joined row stand for the columns of both relations, as the conditions and the target see them? */
extern bool join_suits_columns(const RelOptInfo *rel, const RelOptInfo *outer,
							   const RelOptInfo *inner);

/* If either path is a partial one, so is the result. */
extern CustomPath *join_path(const Joining *joining, Path *outer, Path *inner);

#endif
