/*
 * cluster.h
 *		Several servers that divide a table, behind postgres_fdw.  The parts of this folder:
 *
 *		cluster.sql	sets a coordinator up, and makes the shares on its servers
 *		combine.c	on the coordinator: aggregates each share where it lies, and combines the groups
 */
#ifndef HIVE_CLUSTER_H
#define HIVE_CLUSTER_H

#include "compat.h"

/* The partition key on the coordinator, by which its table is known. */
#define CLUSTER_KEY "hive_shard"

extern void cluster_init(void);

/* The rest is private to the folder. */

extern void combine_add_paths(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output,
							  GroupPathExtraData *extra);

#endif
