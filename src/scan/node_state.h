/*
 * node_state.h
 *		What the parts of the scan node share.  Private to this folder.
 *
 *		node.c		filters, rows and batches
 *		share.c		the list of files, and its sharing among parallel processes
 *		lookup.c	the index of a scan that is run again and again
 *		explain.c	EXPLAIN
 */
#ifndef HIVE_SCAN_NODE_STATE_H
#define HIVE_SCAN_NODE_STATE_H

#include "scan/node.h"
#include "scan/source.h"
#include "scan/summary.h"

#include "access/parallel.h"

typedef struct HiveScan
{
	CustomScanState base;
	int flags;
	Table *table;
	bool reads_fields;
	bool keeps_order; /* see scan_share_in_order */

	/* The filters before "batch_filters" run on batches, and the others a row at a time. */
	VectorContext *vectors;
	VectorExpr **filters;
	int filter_count;
	int batch_filters;
	ExprState *recheck;

	RowBuilder builder;

	WorkLister lister;
	Work *work;				   /* if it is not shared */
	struct SharedScan *shared; /* NULL outside a parallel scan */
	FeedCounters counters;
	Job job; /* a parallel scan's is its leader's */
	int64 partitions_read;
	int64 partitions_pruned;
	int64 files_pruned;

	/* A rescan of the same files meets the same flaws, so its run with the most stands for all. */
	Tally listing_flaws;
	Tally flaws;	  /* of the listings before */
	Summary *summary; /* NULL in a worker, and where a flaw is an error */

	struct Lookup *lookup; /* NULL until it is rescanned */
	int64 lookups;
	int64 index_bytes;

	Source *source; /* NULL before the first batch and after the last, and for those of an index */
	bool is_done;
	Batch *batch;
	Selection pending;	/* the rows of the batch that are still to be given */
	int filters_passed; /* by those rows */
	bool is_loaded;		/* the builder's columns are decoded at all of them */
	RowList live;
	List *stamps; /* of a witness, when its statement started */
	bool watches_to_the_end;
} HiveScan;

/* Makes the node's source, listing the files if that is still to do. */
extern void share_start(HiveScan *scan);
extern void share_stop(HiveScan *scan);
extern void share_rescan(HiveScan *scan);

/* Does the list of files depend on one of those parameters? */
extern bool share_prunes_by(const HiveScan *scan, Bitmapset *parameters);

/* At the end of the source: makes one for more files, unless all have been listed. */
extern bool share_list_more(HiveScan *scan);

/* Of all the runs, once they are over. */
extern const Tally *share_flaws(HiveScan *scan);

extern Size share_estimate(CustomScanState *node, ParallelContext *parallel);
extern void share_initialize(CustomScanState *node, ParallelContext *parallel, void *memory);
extern void share_reinitialize(CustomScanState *node, ParallelContext *parallel, void *memory);
extern void share_attach(CustomScanState *node, shm_toc *contents, void *memory);
extern void share_shut_down(CustomScanState *node);

extern void lookup_note_rescan(HiveScan *scan);

/* Do the batches of this run come from an index?  It makes one if that is due. */
extern bool lookup_serves(HiveScan *scan);

/* The next of those, or NULL; and how many of the first filters its rows have passed. */
extern Batch *lookup_next(HiveScan *scan, int *filters_passed);
extern void lookup_drop(HiveScan *scan);

extern void scan_explain(CustomScanState *node, List *ancestors, ExplainState *explain);

#endif
