/*
 * sample.h
 *		What a few thousand rows tell the planner about a scan's conditions and columns.
 *
 * It takes under a millisecond, so it is taken for each planning and never kept.  It runs no code of
 * a user's, and a failure only means that nothing is learnt: the scan reports what it meets itself.
 */
#ifndef HIVE_SCAN_SAMPLE_H
#define HIVE_SCAN_SAMPLE_H

#include "scan/estimate.h"

typedef struct SampledColumn
{
	double distinct; /* in the whole scan; 0 if it is not known */
	double null_share;
} SampledColumn;

typedef struct Sample
{
	double rows;
	double bytes; /* that those take, if they are not compressed */
	int pieces;	  /* that they were read in */
	bool is_whole;

	/* The RestrictInfos that could be tried, how many rows pass each, and how many pass them all. */
	List *clauses;
	double *passes;
	double passes_all;

	SampledColumn *columns; /* by attribute number, less one */
} Sample;

/* Counts the values of the attributes in "counted".  NULL if there is no sample to be had. */
extern Sample *sample_take(PlannerInfo *root, const Table *table, const Estimate *estimate,
						   List *clauses, const Bitmapset *counted);

/* The rows of the whole scan, as the sample corrects them. */
extern double sample_table_rows(const Sample *sample, const Estimate *estimate);

#endif
