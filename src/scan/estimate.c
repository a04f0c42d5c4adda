/*
 * estimate.c
 *		How much a scan will read, from a small sample of its directories.
 */
#include "scan/estimate.h"

#include <math.h>

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"

#include "codec/codec.h"
#include "scan/prune.h"

#define SAMPLED_DIRECTORIES 32

/* The bytes looked at to measure a row, in a file that is big enough for it to matter. */
#define SAMPLED_BYTES 8192

/* The size assumed for a partition that only the executor can choose. */
#define UNSEEN_PARTITION (32.0 * 1024 * 1024)

typedef struct Survey
{
	Pruner pruner;
	Estimate estimate;
	MemoryContext memory; /* the caller's */

	/* By key, the share that conditions keep which can't be run yet; negative if there are none. */
	double *unknown;
	double analyzed_bytes;
	double row_bytes; /* 0 until it is measured */
	double unseen_bytes;
} Survey;

static double
measure_row(Storage *storage, const char *path, const StorageVersion *version)
{
	StorageFile *file = storage_handle(storage);
	char sample[1 + SAMPLED_BYTES];
	int lines = 1;

	storage_open(file, path, version);
	storage_read(file, sample + 1, SAMPLED_BYTES, (version->size - SAMPLED_BYTES) / 2);
	storage_close(file);

	/* With a round count and no branch, the compiler vectorizes this. */
	sample[0] = '\n';
	for (int i = 0; i < SAMPLED_BYTES; i++)
		lines += ((sample[i + 1] == '\n') | (sample[i + 1] == '\r')) & (sample[i] != '\n') &
				 (sample[i] != '\r');
	return (double) SAMPLED_BYTES / lines;
}

static void
remember_file(Survey *survey, const char *path, const StorageVersion *version)
{
	MemoryContext caller = MemoryContextSwitchTo(survey->memory);
	EstimateFile *file = palloc(sizeof(EstimateFile));

	*file = (EstimateFile){pstrdup(path), *version};
	survey->estimate.seen_files = lappend(survey->estimate.seen_files, file);
	MemoryContextSwitchTo(caller);
}

static void
note_file(Listing *listing, const char *path, const StorageVersion *version, double weight)
{
	Survey *survey = (Survey *) listing;
	Estimate *estimate = &survey->estimate;
	bool compressed = codec_named_by(path);

	weight /= Max(listing->table->options.shard.count, 1);
	estimate->files += weight;
	*(compressed ? &estimate->compressed_bytes : &estimate->plain_bytes) +=
		(double) version->size * weight;
	if (version->size > 0 && path_is_local(path))
		remember_file(survey, path, version);
	if (survey->row_bytes == 0 && !compressed && version->size >= SAMPLED_BYTES)
		survey->row_bytes = measure_row(listing->table->storage, path, version);
}

/* A partition that the executor may prune is not opened here either. */
static bool
note_partitions(Listing *listing, int key, int directories, int kept, double weight)
{
	Survey *survey = (Survey *) listing;
	double chosen = Min(kept, Max(1, kept * survey->unknown[key]));

	if (listing->is_rehearsal)
		return survey->unknown[key] < 0;
	survey->estimate.fan_out[key] = Max(survey->estimate.fan_out[key], kept);
	if (survey->unknown[key] < 0)
		return true;
	survey->estimate.files += chosen * weight;
	survey->unseen_bytes +=
		chosen * (key == 0 && survey->analyzed_bytes > 0 ? survey->analyzed_bytes / directories
				  : key == 0							 ? UNSEEN_PARTITION
														 : UNSEEN_PARTITION * weight);
	return false;
}

static bool
needs_executor(Node *node, void *unused)
{
	return node != NULL && (IsA(node, Param) || IsA(node, SubPlan) ||
							expression_tree_walker(node, needs_executor, NULL));
}

/* Returns the conditions that can be run now, and notes the others. */
static List *
sort_conditions(Survey *survey, PlannerInfo *root, RelOptInfo *rel, const Table *table,
				List *conditions)
{
	List *runnable = NIL;
	ListCell *cell;

	for (int key = 0; key < table->key_count; key++)
		survey->unknown[key] = -1;
	foreach(cell, conditions)
	{
		Node *condition = estimate_expression_value(root, lfirst(cell));
		int level = prune_level(table, 0, lfirst(cell));

		/* Privileges are checked only at execution: show no key to a function that may leak it. */
		if (!needs_executor(condition, NULL) &&
			(!contain_leaked_vars(condition) || storage_may_reveal(table->storage)))
			runnable = lappend(runnable, condition);
		else if (level >= 1 && level <= table->key_count)
			survey->unknown[level - 1] =
				fabs(survey->unknown[level - 1]) *
				clause_selectivity(root, condition, (int) rel->relid, JOIN_INNER, NULL);
	}
	fix_opfuncids((Node *) runnable);
	return runnable;
}

static double
guess_row_bytes(const Table *table)
{
	double bytes = 1;

	for (int i = 0; i < table->schema.count; i++)
		bytes += Min(get_typavgwidth(table->schema.columns[i].type, -1), 12) + 2;
	return bytes;
}

Estimate
estimate_scan(PlannerInfo *root, RelOptInfo *rel, const Table *table, List *conditions)
{
	Survey survey = {.estimate.fan_out = palloc0(table->key_count * sizeof(double)),
					 .memory = CurrentMemoryContext,
					 .unknown = palloc(table->key_count * sizeof(double)),
					 .analyzed_bytes = rel->tuples > 0 ? (double) rel->pages * BLCKSZ : 0};
	Estimate *estimate = &survey.estimate;
	Listing *listing = &survey.pruner.listing;
	List *runnable = sort_conditions(&survey, root, rel, table, conditions);
	EState *estate = runnable ? CreateExecutorState() : NULL;

	pruner_init(&survey.pruner, table, runnable, estate, NULL);
	listing->sample_size = SAMPLED_DIRECTORIES;
	listing->found = note_file;
	listing->enters = note_partitions;
	pruner_run(&survey.pruner);
	if (estate != NULL)
		FreeExecutorState(estate);

	estimate->entries = listing->entries;
	estimate->plain_bytes += survey.unseen_bytes;
	estimate->is_analyzed = survey.analyzed_bytes > 0 && rel->pages >= 4;

	/* ANALYZE's pages are whole, which is too coarse for a small table. */
	if (survey.analyzed_bytes > 0 && rel->pages < 4 && estimate->files > 0 && conditions == NIL &&
		estimate->plain_bytes + estimate->compressed_bytes <= survey.analyzed_bytes)
		estimate->rows = rel->tuples;
	else if (estimate->is_analyzed)
		estimate->rows = (estimate->plain_bytes + estimate->compressed_bytes) * rel->tuples /
						 survey.analyzed_bytes;
	else
		estimate->rows = estimate_text_bytes(estimate) /
						 (survey.row_bytes > 0 ? survey.row_bytes : guess_row_bytes(table));
	return *estimate;
}
