/*
 * node.h
 *		The executor's writer node: writes all the batches of its outer plan, and gives no rows.
 *
 * Under a Gather, every process stages files, and the leader alone begins and finishes the change.
 * The outer plan starts with the table's attributes, in order.  custom_private is by WritePrivate.
 */
#ifndef HIVE_WRITE_NODE_H
#define HIVE_WRITE_NODE_H

#include "compat.h"

#include "nodes/extensible.h"

typedef enum WritePrivate
{
	WRITE_RELATION,	  /* an Integer: the table's place in the range table, or 0 for an export */
	WRITE_COLUMNS,	  /* of an export: a target list with their names and types */
	WRITE_OPTIONS,	  /* of an export */
	WRITE_IS_ORDERED, /* a Boolean: of the parallel processes, only one gets rows */
} WritePrivate;

#define WRITE_EXPORT_NAME "export"

extern const CustomScanMethods write_node_methods;

#endif
