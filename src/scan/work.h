/*
 * work.h
 *		The files of one scan, divided into units that processes claim from one atomic cursor.
 *
 * A unit is a split of a big plain file, a big compressed file, or a run of small files.  A Work is
 * one block without pointers, so it can be copied into shared memory.
 */
#ifndef HIVE_SCAN_WORK_H
#define HIVE_SCAN_WORK_H

#include "format/reader.h"
#include "scan/prune.h"
#include "scan/shard.h"

#include "port/atomics.h"

#define WORK_EFFECTS 1024

typedef struct WorkFile
{
	StorageVersion version;
	int64 wanted; /* the rows that start before this are read; the size, but in a sample */
	int64 first_unit;
	int64 splits;	/* 1 for a file that is read whole */
	size_t path;	/* from the start of the Work */
	size_t place;	/* see Listing */
	bool is_stream; /* compressed, and big enough for others to help with */
} WorkFile;

typedef struct Work
{
	size_t size;
	size_t root_length; /* see Listing */
	int64 split_size;
	int64 first_split_size; /* of the first file */
	int64 total_bytes;
	int64 unit_count;
	int file_count;
	int stream_count;

	/* If there may be more files, how many to list next; -1 for all.  Otherwise 0. */
	int next_listing;

	/* For remote files: see claims.h. */
	bool is_remote;
	int processes;
	enum
	{
		RUNS_OF_FILES,
		RUNS_OF_SHARES, /* shorter ones as less is left */
		RUNS_OF_UNITS,
	} runs;

	pg_atomic_uint64 next_unit;

	/*
	 * The QuoteEffect of recent splits, each tagged with its unit.  It is only a cache: whoever
	 * doesn't find an effect here works it out from the file, so nobody ever waits.
	 */
	pg_atomic_uint64 effects[WORK_EFFECTS];

	WorkFile files[FLEXIBLE_ARRAY_MEMBER];
} Work;

typedef struct WorkLister
{
	Pruner pruner;
	int workers;	 /* that may help */
	ShardMemo *memo; /* may be NULL */
	ScanSample sample;

	/* If not 0, only so much may be wanted: it starts with some of the files, and a short split. */
	int64 limit_bytes;

	/* The rest is private. */
	StringInfoData files;
	StringInfoData paths;
	HTAB *known; /* the files that were listed before */
} WorkLister;

/* Lists the files now.  The pruner must be set up. */
extern Work *work_list(WorkLister *lister, int64 split_size);

/* For a Work that has a "next_listing": one that has more files after its own; and how to skip those. */
extern Work *work_list_more(WorkLister *lister, const Work *before);
extern void work_skip_files(Work *work, int count);

/* Makes every unit unclaimed. */
extern void work_rewind(Work *work);

/* The next unit, or -1. */
extern int64 work_claim(Work *work);

/* The same, and as many units after it as one request should fetch. */
extern int64 work_claim_run(Work *work, int64 *count);

/* How many of the units that are left a process may take, without leaving others idle at the end. */
extern int64 work_fair_share(Work *work);

/* What it costs to read so many bytes of a file, in bytes of plain text. */
extern int64 work_weight(const Work *work, int file, int64 bytes);

/* Where a split of a file starts, and so where the one before it ends. */
extern int64 work_split_start(const Work *work, int file, int64 split);

/* The first file that has a part in a unit. */
extern int work_first_file(const Work *work, int64 unit);

#define work_place(work, file) ((const char *) (work) + (work)->files[file].place)
#define work_path(work, file) ((const char *) (work) + (work)->files[file].path)

extern void work_publish_effect(Work *work, int64 unit, QuoteEffect effect);
extern bool work_find_effect(Work *work, int64 unit, QuoteEffect *effect);

#endif
