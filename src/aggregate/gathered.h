/*
 * gathered.h
 *		The results of the aggregates that join all the values of a group, from a state_records.
 */
#ifndef HIVE_AGGREGATE_GATHERED_H
#define HIVE_AGGREGATE_GATHERED_H

#include "aggregate/functions.h"

/* An array.  With the variant set it leaves out nulls, and is empty rather than null. */
extern Datum gathered_array(const Parts *parts, int row, int variant, bool *is_null);

/* string_agg, whose separator must be a constant. */
extern bool gathered_accepts_text(const Aggref *call);
extern Datum gathered_text(const Parts *parts, int row, int variant, bool *is_null);

#endif
