/*
 * sort_node.h
 *		The sort node: for ORDER BY, for DISTINCT ON, and under PostgreSQL's own window node.
 */
#ifndef HIVE_ORDER_SORT_NODE_H
#define HIVE_ORDER_SORT_NODE_H

#include "vector/order_key.h"

#include "nodes/execnodes.h"

/*
 * For a parent that can sort the rows more cheaply once it has worked on them, before the first is
 * fetched.  If its child is a sort node of a whole ORDER BY, or only projects one and keeps the keys,
 * that node will pass its input on as it comes.  Returns the keys over the child's columns, or NULL.
 */
extern OrderKey *sort_node_hand_over(PlanState *child, int *key_count);

#endif
