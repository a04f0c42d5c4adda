/*
 * feed.c
 *		One process's share of a scan.
 */
#include "scan/feed.h"

#include "storage/latch.h"
#include "utils/timestamp.h"
#include "utils/wait_event.h"

#include "waits.h"

/*
 * To prove that a split of a file without quotes starts outside them takes reading all before it.
 * A sample that has met no quote at all looks back only this far.
 */
#define SAMPLE_LOOK_BACK ((int64) 1024 * 1024)

/* Microseconds, beyond twice the time that a process took to load its own split. */
#define PATIENCE 20000

void
feed_counters_init(FeedCounters *counters)
{
	pg_atomic_init_u64(&counters->files, 0);
	pg_atomic_init_u64(&counters->bytes, 0);
	tally_init(&counters->flaws);
}

static void
close_file(Feed *feed)
{
	if (feed->is_open)
		reader_close(feed->reader);
	feed->is_open = false;
}

static void
open_file(Feed *feed, int file, int64 wanted)
{
	if (feed->is_open && feed->file == file)
		return;
	close_file(feed);
	feed->file = file;
	feed->watch.tally = &feed->counters->flaws;
	feed->watch.file = &feed->file;
	reader_watch(feed->reader, &feed->watch);
	reader_open(feed->reader, work_path(feed->work, file), &feed->work->files[file].version,
				wanted);
	feed->is_open = true;
}

/* The owner may be held up for ever, so this only spares a second fetch if it is not. */
static bool
await_effect(Feed *feed, int64 unit, QuoteEffect *effect)
{
	while (!work_find_effect(feed->work, unit, effect))
	{
		if (feed->patient_until == 0 || GetCurrentTimestamp() >= feed->patient_until)
			return false;
		WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, 1,
				  wait_event(WAIT_STORE));
		ResetLatch(MyLatch);
		CHECK_FOR_INTERRUPTS();
	}
	return true;
}

static QuoteEffect
effect_of_split(Feed *feed, int64 split)
{
	Work *work = feed->work;
	int64 unit = work->files[feed->file].first_unit + split;
	QuoteEffect effect;

	if (!await_effect(feed, unit, &effect))
	{
		effect = reader_probe_split(feed->reader, work_split_start(work, feed->file, split),
									work_split_start(work, feed->file, split + 1));
		work_publish_effect(work, unit, effect);
	}
	return effect;
}

/*
 * Goes back through the splits before this one until one of them settles the state.  That is nearly
 * always the one just before, since each process publishes the state that its split ends in.
 */
static bool
starts_in_quotes(Feed *feed, int64 split)
{
	bool flipped = false;

	for (int64 before = split - 1; before >= 0; before--)
	{
		CHECK_FOR_INTERRUPTS();
		if (feed->sampler != NULL && !feed->met_quotes &&
			(split - before) * feed->work->split_size > SAMPLE_LOOK_BACK)
			break;

		QuoteEffect effect = effect_of_split(feed, before);

		if (effect == QUOTES_END_INSIDE || effect == QUOTES_END_OUTSIDE)
			return (effect == QUOTES_END_INSIDE) != flipped;
		flipped ^= effect == QUOTES_FLIP;
	}
	return flipped;
}

static void
load_split(Feed *feed, int64 split, int64 start, int64 end)
{
	TimestampTz before = feed->work->runs == RUNS_OF_UNITS ? GetCurrentTimestamp() : 0;

	reader_load_split(feed->reader, start, end);
	if (!reader_has_quotes(feed->reader))
		return;
	if (before != 0)
		feed->patient_until = before + 3 * (GetCurrentTimestamp() - before) + PATIENCE;

	QuoteEffect effect = reader_split_effect(feed->reader);

	feed->met_quotes |= effect != QUOTES_UNCHANGED;
	work_publish_effect(feed->work, feed->unit, effect);

	bool inside = starts_in_quotes(feed, split);

	work_publish_effect(feed->work, feed->unit,
						quotes_apply(effect, inside) ? QUOTES_END_INSIDE : QUOTES_END_OUTSIDE);
	if (inside)
		reader_start_in_quotes(feed->reader);
}

/* Starts on the part of a file that belongs to the unit in hand. */
static void
start_piece(Feed *feed, int index)
{
	const WorkFile *file = &feed->work->files[index];
	int64 split = feed->unit - file->first_unit;
	int64 start = work_split_start(feed->work, index, split);
	int64 end =
		split + 1 == file->splits ? file->wanted : work_split_start(feed->work, index, split + 1);
	bool is_part = file->splits > 1 || end < file->version.size;

	open_file(feed, index, split > 0 ? 0 : is_part ? end : PG_INT64_MAX);
	if (split == 0)
		pg_atomic_add_fetch_u64(&feed->counters->files, 1);

	/* If no suffix gave a compressed file away it was divided, and its first split reads it all. */
	if (reader_is_compressed(feed->reader))
	{
		feed->ends_file = split == 0;
		feed->unreported = split == 0 ? file->version.size : 0;
		feed->reading = split == 0 ? FEED_COMPRESSED : FEED_IDLE;
		return;
	}
	if (is_part)
		load_split(feed, split, start, end);
	pg_atomic_add_fetch_u64(&feed->counters->bytes, end - start);
	feed->ends_file = split + 1 == file->splits;
	feed->unreported = end - start;
	feed->reading = FEED_PLAIN;
}

static bool
shares_stream(const Feed *feed)
{
	return feed->reading == FEED_COMPRESSED && feed->pipe.pipe != NULL &&
		   feed->work->files[feed->file].is_stream;
}

static void
finish_piece(Feed *feed)
{
	if (feed->reading == FEED_COMPRESSED)
		pg_atomic_add_fetch_u64(&feed->counters->bytes, reader_stream_progress(feed->reader));
	if (shares_stream(feed))
		pipe_end_stream(&feed->pipe);
	if (feed->reading == FEED_BORROWED)
		pipe_release(&feed->pipe, feed->slot);
	job_advance(feed->job, feed->ends_file, feed->unreported, 0);
	feed->ends_file = false;
	feed->unreported = 0;
	feed->reading = FEED_IDLE;
}

static bool
start_own_piece(Feed *feed)
{
	const Work *work = feed->work;
	int file = feed->next_file;

	if (file == 0 || file == work->file_count || work->files[file].first_unit != feed->unit)
	{
		feed->unit = claims_next(&feed->claims, feed->work, feed->sampler, feed->reader);
		if (feed->unit < 0)
			return false;
		file = work_first_file(work, feed->unit);
	}
	feed->next_file = file + 1;
	start_piece(feed, file);
	return true;
}

static bool
start_borrowed_piece(Feed *feed)
{
	RowChunk chunk;
	int file;

	feed->is_out_of_units = true;
	if (feed->pipe.pipe == NULL)
		return false;
	feed->slot = pipe_take(&feed->pipe, &file, &chunk);
	if (feed->slot < 0)
		return false;
	feed->reading = FEED_BORROWED;
	open_file(feed, file, 0);
	reader_borrow(feed->reader, &chunk);
	return true;
}

static int
read_piece(Feed *feed)
{
	if (feed->reading == FEED_COMPRESSED && feed->sampler != NULL &&
		reader_stream_progress(feed->reader) > feed->stream_limit)
		return 0;
	while (shares_stream(feed) && reader_is_drained(feed->reader) &&
		   pipe_offer(&feed->pipe, feed->reader, feed->file))
		continue;
	return reader_next(feed->reader);
}

/* A compressed file may be all of a scan, so its bytes count as they are read. */
static void
report_batch(Feed *feed, int rows)
{
	int64 left = feed->unreported;

	if (feed->reading == FEED_COMPRESSED)
		left = feed->work->files[feed->file].version.size - reader_stream_progress(feed->reader);
	job_advance(feed->job, 0, feed->unreported - left, rows);
	feed->unreported = left;
}

int
feed_next(Feed *feed)
{
	while (!feed->is_done)
	{
		int rows = feed->reading == FEED_IDLE ? 0 : read_piece(feed);

		if (rows > 0)
		{
			report_batch(feed, rows);
			return rows;
		}
		CHECK_FOR_INTERRUPTS();
		finish_piece(feed);
		if ((feed->is_out_of_units || !start_own_piece(feed)) && !start_borrowed_piece(feed))
		{
			close_file(feed);
			feed_stop(feed);
		}
	}
	return 0;
}

void
feed_stop(Feed *feed)
{
	finish_piece(feed);
	if (feed->pipe.pipe != NULL)
		pipe_leave(&feed->pipe);
	feed->is_done = true;
}
