/*
 * node.h
 *		The executor's node that prints the rows of its outer plan, or makes tuples of them, and gives
 *		them in chunks.
 *
 * The planner does not know where rows go, so the node is put over a plan that has been started.
 */
#ifndef HIVE_SEND_NODE_H
#define HIVE_SEND_NODE_H

#include "send/printer.h"

#include "nodes/extensible.h"

/* The attributes of a chunk. */
enum
{
	CHUNK_ROWS,	 /* integer */
	CHUNK_UNIT,	 /* bigint: if the order is kept, that of the scan's units of work */
	CHUNK_BYTES, /* bytea */
};

extern const CustomScanMethods print_node_methods;

/* Ending the node ends the one below it. */
extern PlanState *print_node_over(PlanState *input, const RowStyle *style);

/* After scan_share_in_order: a Gather Merge of the chunks of the scan's processes. */
extern PlanState *print_node_in_order(PlanState *scan, const RowStyle *style, int workers);

#endif
