/*
 * share.c
 *		The scan node's list of files, and its sharing among parallel processes.
 *
 * Only the leader lists, so that every process sees the same files.  The list goes in the query's
 * DSA and not in its fixed segment, because a rescan with new parameters changes its size.
 */
#include "scan/node_state.h"

#include <sched.h>

#include "optimizer/optimizer.h"
#include "optimizer/paths.h"
#include "utils/dsa.h"

#include "rewrite/nature.h"
#include "settings.h"
#include "storage/path.h"

/* In units of min_parallel_table_scan_size: see choose_workers. */
#define SPARE_WORKER_SHARES 32

/* What a worker makes of so much fits in its queue, so it need not wait for its turn. */
#define ORDERED_SPLIT (48 * 1024)

typedef struct SharedScan
{
	dsa_pointer work;
	dsa_pointer pipe;
	FeedCounters counters;
	JobId job;
} SharedScan;

static dsa_area *
area_of(const HiveScan *scan)
{
	return scan->base.ss.ps.state->es_query_dsa;
}

static bool
prunes(const HiveScan *scan)
{
	return ((CustomScan *) scan->base.ss.ps.plan)->custom_exprs != NIL ||
		   scan->lister.pruner.bucket_conditions != NIL;
}

bool
share_prunes_by(const HiveScan *scan, Bitmapset *parameters)
{
	return nature_depends_on(((CustomScan *) scan->base.ss.ps.plan)->custom_exprs, parameters) ||
		   nature_depends_on(scan->lister.pruner.bucket_conditions, parameters);
}

static void
end_run(HiveScan *scan, Tally *run)
{
	if (run->bad_rows == 0)
		return;
	if (run->bad_rows > scan->listing_flaws.bad_rows)
		scan->listing_flaws = *run;
	tally_init(run);
}

const Tally *
share_flaws(HiveScan *scan)
{
	end_run(scan, &scan->counters.flaws);
	if (scan->listing_flaws.bad_rows > 0)
	{
		tally_add(&scan->flaws, &scan->listing_flaws);
		tally_init(&scan->listing_flaws);
	}
	return &scan->flaws;
}

static void
begin_job(HiveScan *scan)
{
	job_begin(&scan->job, scan->base.ss.ps.state->es_query_cxt, "scan", table_oid(scan->table),
			  scan->table->name, JOB_LISTING);
}

static JobId
begin_reading(HiveScan *scan, Work *work)
{
	work_rewind(work);
	job_expect(scan->job.id, work->file_count, work->total_bytes);
	job_set_phase(scan->job.id, JOB_READING);
	return scan->job.id;
}

/* Adds the last listing to what EXPLAIN shows, or with -1 takes it off. */
static void
count_listing(HiveScan *scan, int sign)
{
	const Listing *listing = &scan->lister.pruner.listing;

	scan->partitions_read += sign * listing->partitions_kept;
	scan->partitions_pruned += sign * listing->partitions_pruned;
	scan->files_pruned += sign * listing->files_pruned;
}

static Work *
list_files(HiveScan *scan)
{
	MemoryContext caller = MemoryContextSwitchTo(scan->base.ss.ps.state->es_query_cxt);
	Work *work =
		work_list(&scan->lister, scan->keeps_order ? Min(settings.split_size, ORDERED_SPLIT)
												   : settings.split_size);

	MemoryContextSwitchTo(caller);
	share_flaws(scan);
	count_listing(scan, 1);
	return work;
}

void
share_start(HiveScan *scan)
{
	SharedScan *shared = scan->shared;
	Feed feed = {.counters = shared ? &shared->counters : &scan->counters};

	if (scan->stamps != NIL)
		shard_witness(scan->table, scan->stamps);
	if (shared != NULL)
	{
		feed.work = dsa_get_address(area_of(scan), shared->work);
		feed.job = shared->job;
		if (DsaPointerIsValid(shared->pipe))
			feed.pipe = pipe_enter(area_of(scan), shared->pipe);
	}
	else
	{
		begin_job(scan);
		feed.work = scan->work = scan->work ? scan->work : list_files(scan);
		feed.job = begin_reading(scan, feed.work);
	}

	MemoryContext caller = MemoryContextSwitchTo(scan->base.ss.ps.state->es_query_cxt);

	scan->source = source_create(scan->table, scan->reads_fields, feed);
	MemoryContextSwitchTo(caller);
}

void
share_stop(HiveScan *scan)
{
	if (scan->source != NULL)
		source_destroy(scan->source);
	scan->source = NULL;
	scan->pending.count = 0;
	if (scan->shared == NULL)
		job_end(&scan->job);
}

bool
share_list_more(HiveScan *scan)
{
	Work *before = scan->work;

	if (before == NULL || before->next_listing == 0)
		return false;
	share_stop(scan);
	count_listing(scan, -1);

	MemoryContext caller = MemoryContextSwitchTo(scan->base.ss.ps.state->es_query_cxt);

	scan->work = work_list_more(&scan->lister, before);
	MemoryContextSwitchTo(caller);
	count_listing(scan, 1);
	share_start(scan);
	work_skip_files(scan->work, before->file_count);
	pfree(before);
	return true;
}

/* A rescan reads the files that the first scan did, unless it prunes by new parameters. */
void
share_rescan(HiveScan *scan)
{
	share_stop(scan);
	end_run(scan, &scan->counters.flaws);
	scan->is_done = false;
	if (scan->work != NULL && scan->base.ss.ps.chgParam != NULL &&
		share_prunes_by(scan, scan->base.ss.ps.chgParam))
	{
		pfree(scan->work);
		scan->work = NULL;
	}
}

Size
share_estimate(CustomScanState *node, ParallelContext *parallel)
{
	return sizeof(SharedScan);
}

/* Gets the shared list ready for a run. */
static void
publish(HiveScan *scan, int processes)
{
	SharedScan *shared = scan->shared;
	dsa_area *area = area_of(scan);

	begin_job(scan);
	if (!DsaPointerIsValid(shared->work))
	{
		scan->lister.workers = processes - 1;

		Work *listed = list_files(scan);

		shared->work = dsa_allocate_extended(area, listed->size, DSA_ALLOC_HUGE);
		memcpy(dsa_get_address(area, shared->work), listed, listed->size);
		pfree(listed);
	}

	Work *work = dsa_get_address(area, shared->work);

	shared->job = begin_reading(scan, work);
	shared->pipe = work->stream_count > 0 ? pipe_create(area, processes, work->stream_count)
										  : InvalidDsaPointer;
}

int
scan_spare_cpus(void)
{
	cpu_set_t cpus;
	int count = sched_getaffinity(0, sizeof(cpus), &cpus) == 0 ? CPU_COUNT(&cpus) : CPU_SETSIZE;

	return Max(count - parallel_leader_participation, 1);
}

/*
 * A process beyond the number of CPUs can only fill the others' waits, and takes milliseconds to
 * start and end.  So it is launched only if the scans under the Gather are long, or remote.
 */
static void
choose_workers(ParallelContext *parallel, const Work *work)
{
	static dsm_handle gather;
	static int64 weight; /* of its scans so far */
	int64 enough = (int64) min_parallel_table_scan_size * BLCKSZ * SPARE_WORKER_SHARES;

	if (gather != dsm_segment_handle(parallel->seg))
		weight = 0;
	gather = dsm_segment_handle(parallel->seg);
	for (int i = 0; i < work->file_count && weight < enough; i++)
		weight += work->is_remote ? enough : work_weight(work, i, work->files[i].wanted);
	ReinitializeParallelWorkers(parallel, weight >= enough
											  ? parallel->nworkers
											  : Min(parallel->nworkers, scan_spare_cpus()));
}

/* A stream is one unit, so nothing could be done while it has its turn. */
static void
choose_ordered_workers(ParallelContext *parallel, const Work *work)
{
	int64 shares = work->total_bytes / Max((int64) min_parallel_table_scan_size * BLCKSZ, 1);

	ReinitializeParallelWorkers(parallel, work->stream_count > 0 || work->is_remote
											  ? 0
											  : (int) Min(shares, parallel->nworkers));
}

bool
scan_share_in_order(PlanState *node)
{
	HiveScan *scan = (HiveScan *) node;
	const Plan *plan = node->plan;

	if (!IsA(plan, CustomScan) || ((const CustomScan *) plan)->methods != &scan_methods ||
		!plan->parallel_safe || node->initPlan != NIL || node->subPlan != NIL ||
		!path_is_local(scan->table->path))
		return false;
	node->plan = memcpy(palloc(sizeof(CustomScan)), plan, sizeof(CustomScan));
	return node->plan->parallel_aware = scan->keeps_order = true;
}

int64
scan_unit(PlanState *node)
{
	return source_unit(((HiveScan *) node)->source);
}

void
share_initialize(CustomScanState *node, ParallelContext *parallel, void *memory)
{
	HiveScan *scan = (HiveScan *) node;
	SharedScan *shared = memory;

	/* If no segment could be had there will be no workers, and the leader scans alone. */
	if (area_of(scan) == NULL)
		return;
	shared->work = shared->pipe = InvalidDsaPointer;
	feed_counters_init(&shared->counters);
	scan->shared = shared;
	publish(scan, parallel->nworkers + 1);
	(scan->keeps_order ? choose_ordered_workers
					   : choose_workers)(parallel, dsa_get_address(area_of(scan), shared->work));
}

void
share_reinitialize(CustomScanState *node, ParallelContext *parallel, void *memory)
{
	HiveScan *scan = (HiveScan *) node;

	if (scan->shared == NULL)
		return;
	share_stop(scan);
	end_run(scan, &scan->shared->counters.flaws);
	if (DsaPointerIsValid(scan->shared->pipe))
		pipe_destroy(area_of(scan), scan->shared->pipe);
	if (prunes(scan))
	{
		dsa_free(area_of(scan), scan->shared->work);
		scan->shared->work = InvalidDsaPointer;
	}
	publish(scan, parallel->nworkers + 1);
}

void
share_attach(CustomScanState *node, shm_toc *contents, void *memory)
{
	((HiveScan *) node)->shared = memory;
	job_attach();
}

/* The shared memory is about to go.  A serial scan gets this call too, even between two fetches. */
void
share_shut_down(CustomScanState *node)
{
	HiveScan *scan = (HiveScan *) node;

	if (scan->shared == NULL)
		return;
	share_stop(scan);
	pg_atomic_add_fetch_u64(&scan->counters.files,
							(int64) pg_atomic_read_u64(&scan->shared->counters.files));
	pg_atomic_add_fetch_u64(&scan->counters.bytes,
							(int64) pg_atomic_read_u64(&scan->shared->counters.bytes));
	if (!IsParallelWorker())
	{
		Tally run = tally_read(&scan->shared->counters.flaws);

		end_run(scan, &run);
	}
	job_end(&scan->job);
	scan->shared = NULL;
	scan->is_done = true;
}
