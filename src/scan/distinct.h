/*
 * distinct.h
 *		How many values a column has, from a sample of runs of neighbouring rows.
 *
 * Files are often sorted or clustered, so a value that only repeats the row before it says nothing of
 * how often it occurs elsewhere.  Each run of equal values is therefore one draw.
 */
#ifndef HIVE_SCAN_DISTINCT_H
#define HIVE_SCAN_DISTINCT_H

#include "value/column.h"

typedef struct DistinctCounter DistinctCounter;

extern DistinctCounter *distinct_create(Oid type);

/* The first rows of a batch, which follow each other in a file. */
extern void distinct_add(DistinctCounter *counter, const Column *column, int rows);

/* For a table with "scale" times the sample's rows.  "has_range": the sample spans its values. */
extern double distinct_estimate(const DistinctCounter *counter, double scale, bool has_range);

extern double distinct_nulls(const DistinctCounter *counter);

#endif
