/*
 * estimate.h
 *		How much a scan will read, from a small sample of its directories.
 *
 * The files are the truth, so the size comes from them on every planning and not from ANALYZE.
 */
#ifndef HIVE_SCAN_ESTIMATE_H
#define HIVE_SCAN_ESTIMATE_H

#include "table/table.h"

typedef struct EstimateFile
{
	const char *path;
	StorageVersion version;
} EstimateFile;

/* All are after pruning. */
typedef struct Estimate
{
	double entries; /* in the directories that are listed */
	double files;
	double plain_bytes;
	double compressed_bytes; /* as stored */
	double rows;
	bool is_analyzed; /* the bytes of a row are ANALYZE's */
	List *seen_files; /* the local ones that were looked at, as EstimateFiles */
	double *fan_out;  /* for each key, its directories in one parent */
} Estimate;

/* How many bytes of text a compressed byte is taken to stand for. */
#define ESTIMATE_COMPRESSION 4

static inline double
estimate_text_bytes(const Estimate *estimate)
{
	return estimate->plain_bytes + estimate->compressed_bytes * ESTIMATE_COMPRESSION;
}

extern Estimate estimate_scan(PlannerInfo *root, RelOptInfo *rel, const Table *table,
							  List *conditions);

#endif
