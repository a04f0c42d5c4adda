/*
 * percentiles.h
 *		The results of the aggregates that ask for places in the order of a group.
 */
#ifndef HIVE_AGGREGATE_PERCENTILES_H
#define HIVE_AGGREGATE_PERCENTILES_H

#include "aggregate/ranks.h"

/* "values" is what percentiles_of was given: a group's Ranks, as a rule. */
typedef Datum (*Percentile)(void *values, const Parts *parts, double fraction);

/* Are the fractions a constant, or a constant list, from 0 to 1?  Others are left to the stock node. */
extern bool percentiles_are_plain(const Aggref *call, bool allows_ends);

/* The percentile at the call's fraction, or an array of those at each of its fractions. */
extern Datum percentiles_of(void *values, const Parts *parts, Percentile percentile);

/* The same, of the bag that is a row's state. */
extern Datum percentiles_of_bag(const Parts *parts, int row, Percentile percentile);

/* For percentile_cont, and with the variant set percentile_disc. */
extern bool percentiles_accept(const Aggref *call);
extern Datum percentiles_finish(const Parts *parts, int row, int variant, bool *is_null);

#endif
