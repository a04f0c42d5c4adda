/*
 * claims.c
 *		The units that one process has claimed and not yet read.
 */
#include "scan/claims.h"

/* The most that is claimed ahead, in bytes of plain text and in files. */
#define MOST_WEIGHT ((int64) 32 * 1024 * 1024)
#define MOST_FILES 256

/* Where splits are taken in turn, each waits for the one before, so a long claim holds others up. */
#define MOST_WEIGHT_IN_TURN ((int64) 16 * 1024 * 1024)

/* What a reader takes from the start of a file, and past the end of a split, if rows are short. */
#define HEAD_BYTES 8192
#define OVERLAP_BYTES 32768

typedef struct Run
{
	int64 next; /* unit */
	int64 end;
	int64 weight;
	int files;
} Run;

static int64
sample(BlockSampler sampler)
{
	return BlockSampler_HasMore(sampler) ? (int64) BlockSampler_Next(sampler) : -1;
}

static void
announce(Claims *claims, const Work *work, Run *run, StorageFile *handle)
{
	for (int i = work_first_file(work, run->next);
		 i < work->file_count && work->files[i].first_unit < run->end; i++)
	{
		const WorkFile *file = &work->files[i];
		int64 start = work_split_start(work, i, run->next - file->first_unit);
		int64 end = run->end == file->first_unit + file->splits
						? file->wanted
						: work_split_start(work, i, run->end - file->first_unit);

		if (start > 0 && file != claims->last_file)
			storage_expect(handle, work_path(work, i), &file->version, 0, HEAD_BYTES);
		storage_expect(handle, work_path(work, i), &file->version, Max(start - 1, 0),
					   end + OVERLAP_BYTES);
		claims->last_file = file;
		run->weight += work_weight(work, i, end - start);
		run->files++;
	}
}

static void
claim_run(Claims *claims, Work *work, BlockSampler sampler, StorageFile *handle)
{
	int64 count = 1;
	int64 unit = sampler ? sample(sampler) : work_claim_run(work, &count);

	claims->has_all = unit < 0;
	if (unit < 0)
		return;

	MemoryContext caller = MemoryContextSwitchTo(handle->memory);
	Run *run = palloc(sizeof(Run));

	*run = (Run){.next = unit, .end = unit + count};
	claims->runs = lappend(claims->runs, run);
	MemoryContextSwitchTo(caller);
	announce(claims, work, run, handle);
	claims->weight += run->weight;
	claims->files += run->files;
}

/* Towards the end less is claimed ahead, so that the processes finish together. */
static bool
wants_more(const Claims *claims, Work *work)
{
	int64 most = work->runs == RUNS_OF_UNITS ? MOST_WEIGHT_IN_TURN : MOST_WEIGHT;

	return !claims->has_all &&
		   (claims->runs == NIL ||
			(claims->files < MOST_FILES && claims->weight < most &&
			 (work->processes == 1 || claims->weight < work_fair_share(work) * work->split_size)));
}

int64
claims_next(Claims *claims, Work *work, BlockSampler sampler, Reader *reader)
{
	if (!work->is_remote)
		return sampler ? sample(sampler) : work_claim(work);

	/* The unit before has now been read. */
	if (claims->runs != NIL)
	{
		Run *run = linitial(claims->runs);
		int64 read = run->weight / (run->end - run->next);

		run->weight -= read;
		claims->weight -= read;
		if (++run->next == run->end)
		{
			claims->files -= run->files;
			claims->runs = list_delete_first(claims->runs);
			pfree(run);
		}
	}
	while (wants_more(claims, work))
		claim_run(claims, work, sampler, reader_handle(reader));
	return claims->runs ? ((Run *) linitial(claims->runs))->next : -1;
}
