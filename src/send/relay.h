/*
 * relay.h
 *		A plan node that passes its input's rows on: as other expressions, or after all have come.
 */
#ifndef HIVE_SEND_RELAY_H
#define HIVE_SEND_RELAY_H

#include "compat.h"

/*
 * A path for "rel" that gives the input's rows.  "columns" are the expressions that they stand for,
 * from which the conditions and rel's target are computed.
 */
extern Path *relay_as(RelOptInfo *rel, Path *input, List *columns, List *conditions);

/*
 * One that runs its input to the end in parallel mode, which the rest of the statement stays out of.
 * So the plan must have no Gather that is not below such a node.
 */
extern Path *relay_whole(RelOptInfo *rel, Path *input);

extern void relay_register(void);

#endif
