/*
 * prune.h
 *		Decides from a path alone that a directory or a file holds no row that a query wants.
 *
 * A condition's level is how much of a path it needs: 0 for none of it, k for the first k keys, and
 * one more than there are keys for the file's name.
 *
 * The files of a table with buckets are pruned by the scan's filter too, a directory at a time.
 */
#ifndef HIVE_SCAN_PRUNE_H
#define HIVE_SCAN_PRUNE_H

#include "scan/markers.h"
#include "table/listing.h"
#include "value/parse.h"

#include "nodes/execnodes.h"

/* The condition needs the rows. */
#define PRUNE_NEVER INT_MAX

/* "relation" is the table's place in the range table, or 0 if every Var is its own. */
extern int prune_level(const Table *table, Index relation, Expr *condition);

/* The strongest condition of at most that level that this one implies, or NULL. */
extern Expr *prune_implied(const Table *table, Index relation, Expr *condition, int level);

/* Do two files lie in the same directory? */
extern bool prune_share_directory(const char *first, const char *second);

/* A listing that prunes.  To collect the files, embed it first in a struct and set "found". */
typedef struct Pruner
{
	Listing listing;
	ExprState **tests; /* by level */
	ValueParser *parsers;
	bool *key_is_read;
	MemoryContext *key_memory;
	List *key_values; /* see prune_scope.h */
	MemoryContext scope_memory;
	ExprContext *context;
	TupleTableSlot *slot;
	List *bucket_conditions; /* those of the parent's filter that prune buckets */
	struct BucketPruner *buckets;
} Pruner;

/* "parent" is NULL at planning. */
extern void pruner_init(Pruner *pruner, const Table *table, List *conditions, EState *estate,
						PlanState *parent);

/* Lets it prune buckets too, by the node's filter and its sample. */
extern void pruner_init_buckets(Pruner *pruner, PlanState *parent, const ScanSample *sample);
extern void pruner_run(Pruner *pruner);

#endif
