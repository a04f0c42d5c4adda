/*
 * work.c
 *		The files of one scan, divided into units.
 */
#include "scan/work.h"

#include "utils/memutils.h"

#include "codec/codec.h"
#include "format/line_format.h"
#include "format/lines.h"

/* A split is held in memory whole. */
#define MAX_SPLIT ((int64) 8 * 1024 * 1024)

/* Under a LIMIT.  A shorter one is no quicker. */
#define SHORTEST_FIRST_SPLIT 1024

/* Of the range that one request to a remote store fetches, when processes share a file. */
#define SHORTEST_RUN ((int64) 4 * 1024 * 1024)
#define LONGEST_RUN ((int64) 64 * 1024 * 1024)

/* In bytes of plain text: about what it costs to open a file, and to inflate a byte. */
#define FILE_WEIGHT 8192
#define COMPRESSED_WEIGHT 8

/* A sample that is not exact takes whole blocks, of HDFS's usual size. */
#define SAMPLE_BLOCK ((int64) 128 * 1024 * 1024)

/* Under a LIMIT.  Each listing starts from the first file again, so there are only three. */
#define FIRST_LISTING 256
#define SECOND_LISTING 8192

static void
keep_file(WorkLister *lister, const char *path, const char *place, const StorageVersion *version)
{
	WorkFile file = {.version = *version,
					 .wanted = version->size,
					 .path = lister->paths.len,
					 .place = lister->paths.len};

	appendBinaryStringInfo(&lister->paths, path, (int) strlen(path) + 1);
	if (strcmp(place, path) != 0)
	{
		file.place = lister->paths.len;
		appendBinaryStringInfo(&lister->paths, place, (int) strlen(place) + 1);
	}
	appendBinaryStringInfo(&lister->files, (char *) &file, sizeof(file));
}

/* Files that are not committed may share a place, and partitions that lie elsewhere a path. */
static char *
title_of(const char *path, const char *place)
{
	return psprintf("%zu %s%s", strlen(path), path, place);
}

static void
add_file(Listing *listing, const char *path, const StorageVersion *version, double weight)
{
	WorkLister *lister = (WorkLister *) listing;

	if (lister->memo != NULL)
		shard_note(lister->memo, listing, version);
	if (shard_keeps(listing) &&
		(lister->known == NULL || !path_set_has(lister->known, title_of(path, listing->place))))
		keep_file(lister, path, listing->place, version);
}

/* Shares a sample out among some files, from the first on. */
static void
sample_files(Work *work, int first, int end, const ScanSample *sample)
{
	int64 total = 0;

	for (int i = first; i < end; i++)
		total += work->files[i].version.size;

	int64 left = Min(sample->bytes, total) + (int64) ((double) total * sample->percent / 100);

	if (sample->percent > 0)
		left = Max(left, 1);
	for (int i = first; i < end; i++)
	{
		WorkFile *file = &work->files[i];

		if (left <= 0)
			file->wanted = 0;
		else if (!codec_named_by(work_path(work, i)))
			file->wanted = Min(file->wanted,
							   sample->is_exact ? left : (int64) TYPEALIGN64(SAMPLE_BLOCK, left));
		left -= file->wanted;
	}
}

static void
take_sample(Work *work, const ScanSample *sample)
{
	int first = 0;
	int kept = 0;

	for (int end = 1; end <= work->file_count; end++)
		if (end == work->file_count ||
			(sample->is_exact &&
			 !prune_share_directory(work_place(work, first), work_place(work, end))))
		{
			sample_files(work, first, end, sample);
			first = end;
		}
	for (int i = 0; i < work->file_count; i++)
		if (work->files[i].wanted > 0)
			work->files[kept++] = work->files[i];
	work->file_count = kept;
}

static int64
weigh(int64 bytes, bool is_compressed)
{
	return FILE_WEIGHT + bytes * (is_compressed ? COMPRESSED_WEIGHT : 1);
}

int64
work_weight(const Work *work, int file, int64 bytes)
{
	return weigh(bytes, codec_named_by(work_path(work, file)));
}

/*
 * A split of a quoted file needs the effect of the splits before it, perhaps of all.  In another
 * process's run they are not yet known, and would be fetched twice.  So such files are read whole
 * if there are enough of them, and else in the largest splits, which the processes take in turn.
 */
static void
choose_runs(Work *work, const Table *table)
{
	int64 largest = 0;
	int64 total = 0;

	for (int i = 0; i < work->file_count; i++)
	{
		work->is_remote |= !path_is_local(work_path(work, i));
		largest = Max(largest, work->files[i].version.size);
		total += work->files[i].version.size;
	}
	if (!work->is_remote || work->processes == 1)
		work->runs = RUNS_OF_FILES;
	else if (work->split_size != LINES_CHUNK)
		work->runs = RUNS_OF_UNITS;
	else if (table->dialect.syntax.quote == SYNTAX_NONE || line_format_find(table->dialect.format))
		work->runs = RUNS_OF_SHARES;
	else if (largest > Max(MAX_SPLIT, total / work->processes / 2))
	{
		work->runs = RUNS_OF_UNITS;
		work->split_size = MAX_SPLIT;
	}
}

int64
work_split_start(const Work *work, int file, int64 split)
{
	return file == 0 && split > 0 ? work->first_split_size + (split - 1) * work->split_size
								  : split * work->split_size;
}

/* The first new file starts a unit. */
static void
divide(Work *work, int first_new)
{
	int64 room = 0; /* in the last unit */

	for (int i = 0; i < work->file_count; i++)
	{
		WorkFile *file = &work->files[i];
		int64 size = file->wanted;
		int64 rest = Max(size - work_split_start(work, i, 1), 0);
		bool compressed = codec_named_by(work_path(work, i));
		int64 weight = weigh(size, compressed);

		file->splits = compressed ? 1 : 1 + (rest + work->split_size - 1) / work->split_size;
		file->is_stream = compressed && weight > work->split_size;
		if (weight > room || i == first_new)
		{
			work->unit_count += file->splits;
			room = work->split_size;
		}
		room -= weight;
		file->first_unit = work->unit_count - file->splits;
		work->stream_count += file->is_stream;
		work->total_bytes += size;
	}
}

/* Lists up to so many files, or with 0 all, and keeps those of an earlier Work first. */
static void
list_files(WorkLister *lister, const Work *before, int most_files)
{
	initStringInfo(&lister->files);
	initStringInfo(&lister->paths);

	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw known", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);

	lister->known = before ? path_set() : NULL;
	for (int i = 0; before != NULL && i < before->file_count; i++)
	{
		keep_file(lister, work_path(before, i), work_place(before, i), &before->files[i].version);
		path_set_add(lister->known, title_of(work_path(before, i), work_place(before, i)));
	}
	MemoryContextSwitchTo(caller);
	lister->pruner.listing.found = add_file;
	lister->pruner.listing.most_files = most_files;
	lister->pruner.listing.is_cut = false;
	pruner_run(&lister->pruner);
	MemoryContextDelete(memory);
}

static Work *
make_work(WorkLister *lister, int64 split_size, int first_new)
{
	const Listing *listing = &lister->pruner.listing;
	size_t paths = offsetof(Work, files) + lister->files.len;
	Work *work = palloc_extended(paths + lister->paths.len, MCXT_ALLOC_HUGE);

	memset(work, 0, offsetof(Work, effects));
	work->size = paths + lister->paths.len;
	work->root_length = listing->root_length;
	if (listing->is_cut)
		work->next_listing = listing->most_files == FIRST_LISTING ? SECOND_LISTING : -1;
	work->split_size = Min(split_size, MAX_SPLIT);
	work->file_count = (int) (lister->files.len / sizeof(WorkFile));
	memcpy(work->files, lister->files.data, lister->files.len);
	memcpy((char *) work + paths, lister->paths.data, lister->paths.len);
	pfree(lister->files.data);
	pfree(lister->paths.data);

	for (int i = 0; i < work->file_count; i++)
	{
		work->files[i].path += paths;
		work->files[i].place += paths;
	}
	if (lister->sample.kind == MARKER_SAMPLE_SIZE)
	{
		int listed = work->file_count;

		take_sample(work, &lister->sample);
		lister->pruner.listing.files_pruned += listed - work->file_count;
	}
	work->processes = lister->workers + 1;
	choose_runs(work, listing->table);
	work->first_split_size =
		lister->limit_bytes > 0 && !work->is_remote
			? Min(Max(lister->limit_bytes, SHORTEST_FIRST_SPLIT), work->split_size)
			: work->split_size;
	divide(work, first_new);
	work_rewind(work);
	return work;
}

/* A shard's memo, a sample and the buckets of a directory are each judged from all the files. */
Work *
work_list(WorkLister *lister, int64 split_size)
{
	bool is_lazy = lister->limit_bytes > 0 && lister->memo == NULL &&
				   lister->pruner.buckets == NULL && lister->sample.kind != MARKER_SAMPLE_SIZE;

	list_files(lister, NULL, is_lazy ? FIRST_LISTING : 0);
	return make_work(lister, split_size, 0);
}

Work *
work_list_more(WorkLister *lister, const Work *before)
{
	list_files(lister, before, Max(before->next_listing, 0));
	return make_work(lister, before->split_size, before->file_count);
}

void
work_skip_files(Work *work, int count)
{
	pg_atomic_write_u64(&work->next_unit, count < work->file_count ? work->files[count].first_unit
																   : work->unit_count);
}

void
work_rewind(Work *work)
{
	pg_atomic_init_u64(&work->next_unit, 0);
	for (int i = 0; i < Min(work->unit_count, WORK_EFFECTS); i++)
		pg_atomic_init_u64(&work->effects[i], 0);
}

int64
work_claim(Work *work)
{
	int64 unit = (int64) pg_atomic_fetch_add_u64(&work->next_unit, 1);

	return unit < work->unit_count ? unit : -1;
}

int64
work_fair_share(Work *work)
{
	return (work->unit_count - (int64) pg_atomic_read_u64(&work->next_unit)) / work->processes / 2;
}

int64
work_claim_run(Work *work, int64 *count)
{
	uint64 unit = pg_atomic_read_u64(&work->next_unit);

	while ((int64) unit < work->unit_count)
	{
		const WorkFile *file = &work->files[work_first_file(work, (int64) unit)];
		int64 rest = file->first_unit + file->splits - (int64) unit;
		int64 share = Min(Max(work_fair_share(work), SHORTEST_RUN / work->split_size),
						  LONGEST_RUN / work->split_size);

		*count = work->runs == RUNS_OF_UNITS							? 1
				 : work->runs == RUNS_OF_SHARES && rest > share * 3 / 2 ? share
																		: rest;
		if (pg_atomic_compare_exchange_u64(&work->next_unit, &unit, unit + *count))
			return (int64) unit;
	}
	return -1;
}

int
work_first_file(const Work *work, int64 unit)
{
	int low = 0;
	int high = work->file_count - 1;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (work->files[middle].first_unit + work->files[middle].splits <= unit)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Each word is a whole fact, so writers need no order among themselves. */
void
work_publish_effect(Work *work, int64 unit, QuoteEffect effect)
{
	pg_atomic_write_u64(&work->effects[unit % WORK_EFFECTS], (uint64) (unit + 1) << 2 | effect);
}

bool
work_find_effect(Work *work, int64 unit, QuoteEffect *effect)
{
	uint64 entry = pg_atomic_read_u64(&work->effects[unit % WORK_EFFECTS]);

	*effect = entry & 3;
	return entry >> 2 == (uint64) unit + 1;
}
