/*
 * compact_merge.c
 *		Makes one file of several, or several of one, by copying the bytes of their rows.
 */
#include "write/compact_merge.h"

#include "utils/memutils.h"

#include "codec/codec.h"
#include "codec/sink.h"
#include "write/row_sort.h"

#define READ_SIZE ((size_t) 128 * 1024)
#define END_OF_FILE PG_INT64_MAX

/* A sorted row's tag is the number of its input, and then its own. */
#define ROW_BITS 40

typedef struct Merge
{
	StorageFile *file;
	CodecStream *stream;
	char *buffer;
	const char *next; /* the bytes that are read but not yet taken */
	size_t left;
	int64 position; /* of the first of them */

	JobId job;
	StorageOutput *output;
	Sink sink;
	size_t write_size;
	StringInfo pending; /* for the sink; never empty once a byte is written */
} Merge;

static void
open_input(Merge *merge, const MergeInput *input)
{
	storage_open(merge->file, input->path, &input->version);
	merge->left = codec_start(merge->stream, merge->buffer, READ_SIZE);
	merge->next = merge->buffer;
	merge->position = 0;
}

static void
close_input(Merge *merge)
{
	storage_verify(merge->file);
	storage_close(merge->file);
}

static void
flush(Merge *merge)
{
	sink_write(&merge->sink, merge->pending->data, merge->pending->len);
	job_advance(merge->job, 0, merge->pending->len, 0);
	resetStringInfo(merge->pending);
}

static void
put(Merge *merge, StringInfo to, const char *data, size_t length)
{
	if (to == merge->pending && (size_t) to->len >= merge->write_size)
		flush(merge);
	appendBinaryStringInfo(to, data, (int) length);
}

/* Moves on to a position, or to the end of the input.  With no place for the bytes it skips them. */
static void
take(Merge *merge, int64 until, StringInfo to)
{
	while (merge->position < until)
	{
		if (merge->left == 0)
		{
			merge->next = merge->buffer;
			if ((merge->left = codec_read(merge->stream, merge->buffer, READ_SIZE)) == 0)
				return;
		}

		size_t length = Min((int64) merge->left, until - merge->position);

		if (to != NULL)
			put(merge, to, merge->next, length);
		merge->next += length;
		merge->left -= length;
		merge->position += (int64) length;
	}
}

/* A lone CR gets an LF too, or it would swallow a blank line that came next. */
static void
take_lines(Merge *merge, int64 until, StringInfo to)
{
	take(merge, until, to);
	if (to->len > 0 && to->data[to->len - 1] != '\n')
		appendStringInfoChar(to, '\n');
}

static void
join_inputs(Merge *merge, const List *inputs)
{
	ListCell *cell;

	foreach(cell, inputs)
	{
		const MergeInput *input = lfirst(cell);

		storage_expect(merge->file, input->path, &input->version, 0, input->version.size);
	}
	foreach(cell, inputs)
	{
		const MergeInput *input = lfirst(cell);

		open_input(merge, input);
		take(merge, input->extent.start, input == linitial(inputs) ? merge->pending : NULL);
		take_lines(merge, input == llast(inputs) ? END_OF_FILE : input->extent.end, merge->pending);
		close_input(merge);
	}
}

typedef struct Sorting
{
	const Table *table;
	const Buckets *buckets;
	Reader *reader;
	Column **columns; /* of the sort keys, by attribute number less one */
	Arena arena;
	StringInfo bytes;
	RowSort *sort;
	int64 tag;
} Sorting;

/* Lines that are no rows travel with a row beside them. */
static void
sort_batch(Merge *merge, Sorting *sorting, int count)
{
	Reader *reader = sorting->reader;
	StringInfo bytes = sorting->bytes;
	MemoryContext caller = MemoryContextSwitchTo(sorting->arena.memory);

	for (int i = 0; i < sorting->buckets->sort_count; i++)
	{
		int place = sorting->buckets->sort_keys[i].attribute - 1;

		reader_column(reader, sorting->table->columns[place].index, selection_first(count),
					  CAUTION_NONE, sorting->columns[place], &sorting->arena);
	}
	for (int row = 0; row < count; row++)
	{
		int64 end =
			row + 1 < count ? reader_row_position(reader, row + 1) : extent_so_far(reader).end;

		resetStringInfo(bytes);
		take_lines(merge, end, bytes);
		row_sort_put(sorting->sort, row, sorting->tag++,
					 memcpy(arena_allocate(&sorting->arena, bytes->len), bytes->data, bytes->len),
					 bytes->len);
	}
	row_sort_add(sorting->sort, (const Column *const *) sorting->columns, selection_first(count));
	MemoryContextSwitchTo(caller);
	arena_reset(&sorting->arena);
}

static void
take_head(Merge *merge, const MergeInput *input)
{
	open_input(merge, input);
	take(merge, input->extent.start, merge->pending);
	close_input(merge);
}

/*
 * The sort is stable, and the head is that of the first row's input.  So the start of the file, by
 * which a reader judges it, is the start of an input.
 */
static void
sort_inputs(Merge *merge, const List *inputs, const Table *table, const Buckets *buckets)
{
	Sorting sorting = {
		.table = table,
		.buckets = buckets,
		.reader = reader_create(table->storage, &table->dialect, &table->schema, true),
		.columns = palloc0(table->descriptor->natts * sizeof(Column *)),
		.bytes = makeStringInfo(),
		.sort = row_sort_create(table, buckets, TAG_BREAKS_TIES, maintenance_work_mem)};
	StringInfo footer = makeStringInfo();
	SortedRow row;
	ListCell *cell;

	arena_init(&sorting.arena);
	for (int i = 0; i < buckets->sort_count; i++)
		sorting.columns[buckets->sort_keys[i].attribute - 1] = column_create();
	foreach(cell, inputs)
	{
		const MergeInput *input = lfirst(cell);

		open_input(merge, input);
		take(merge, input->extent.start, NULL);
		sorting.tag = (int64) foreach_current_index(cell) << ROW_BITS;
		reader_open(sorting.reader, input->path, &input->version, END_OF_FILE);
		for (int count; (count = reader_next(sorting.reader)) > 0;)
			sort_batch(merge, &sorting, count);
		reader_close(sorting.reader);
		take(merge, input->extent.end, NULL);
		if (input == llast(inputs))
			take(merge, END_OF_FILE, footer);
		close_input(merge);
	}
	while (row_sort_next(sorting.sort, &row))
	{
		CHECK_FOR_INTERRUPTS();
		if (merge->pending->len == 0)
			take_head(merge, list_nth(inputs, (int) (row.tag >> ROW_BITS)));
		put(merge, merge->pending, row.bytes, row.length);
	}
	put(merge, merge->pending, footer->data, footer->len);
}

/* Without a choice of the table's, that of the largest file keeps the size about the same. */
static Compressor *
choose_compressor(const Table *table, const List *inputs)
{
	const MergeInput *largest = NULL;
	ListCell *cell;

	if (table->options.compression != NULL)
		return compressor_create(table->options.compression, table->options.compression_level);
	foreach(cell, inputs)
	{
		const MergeInput *input = lfirst(cell);

		if (largest == NULL || merge_rows_size(input) > merge_rows_size(largest))
			largest = input;
	}
	return compressor_create(largest ? largest->extent.codec : NULL, 0);
}

static void
write_output(void *output, const char *data, size_t length)
{
	storage_write(output, data, length);
}

static Merge
create_merge(const Table *table)
{
	Merge merge = {.file = storage_handle(table->storage),
				   .buffer = palloc(READ_SIZE + PADDING),
				   .pending = makeStringInfo()};

	merge.stream = codec_stream(merge.file);
	return merge;
}

static void
start_output(Merge *merge, Change *change, const char *directory, int number,
			 Compressor *compressor)
{
	merge->job = change_staging(change)->job;
	merge->output =
		staging_create(change_staging(change), directory, number, compressor_suffix(compressor));
	merge->sink = sink_start(compressor, write_output, merge->output);
	merge->write_size = compressor_write_size(compressor);
}

static void
finish_output(Merge *merge)
{
	if (merge->pending->len > 0)
		flush(merge);
	sink_finish(&merge->sink);
	storage_finish(merge->output);
}

void
merge_files(const Table *table, const Buckets *buckets, Change *change, const char *directory,
			int bucket, const List *inputs)
{
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw merge", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Merge merge = create_merge(table);
	ListCell *cell;

	start_output(&merge, change, directory, bucket, choose_compressor(table, inputs));
	if (buckets != NULL && buckets->sort_count > 0)
		sort_inputs(&merge, inputs, table, buckets);
	else
		join_inputs(&merge, inputs);
	finish_output(&merge);
	foreach(cell, inputs)
		job_advance(merge.job, 0, 0, ((MergeInput *) lfirst(cell))->rows);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
}

/* Where each piece ends: at the first row that starts past its share of the bytes. */
static int
find_cuts(Reader *reader, const MergeInput *input, int pieces, int64 *ends)
{
	int64 share = (merge_rows_size(input) + pieces - 1) / pieces;
	int64 next = input->extent.start + share;
	int count = 0;
	bool has_row = false;

	reader_open(reader, input->path, &input->version, END_OF_FILE);
	for (int rows; count + 1 < pieces && (rows = reader_next(reader)) > 0;)
		for (int row = 0; row < rows && count + 1 < pieces; row++, has_row = true)
		{
			int64 position = reader_row_position(reader, row);

			if (position < next || !has_row)
				continue;
			ends[count++] = position;
			next = position + share;
		}
	reader_close(reader);
	ends[count++] = input->extent.end;
	return count;
}

/* A reader judges a file by its start, which was in the middle of the input. */
static void
check_piece(const Table *table, Reader *reader, const MergeInput *input, const char *path)
{
	StorageEntry piece = storage_inspect(table->storage, path);

	reader_open(reader, path, &piece.version, READ_SIZE);
	reader_next(reader);

	Extent extent = extent_so_far(reader);

	if (extent.start != input->extent.start ||
		(extent.width != input->extent.width && !table->dialect.hive_rules))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("cannot split %s", storage_name(table->storage, "file", input->path)),
				errdetail("A piece would start with a row that is unlike the file's first, and "
						  "would be read in another way."),
				errhint("Ask for another number of pieces."));
	reader_close(reader);
}

int
merge_split(const Table *table, Reader *reader, Change *change, const MergeInput *input, int pieces)
{
	int64 *ends = palloc(pieces * sizeof(int64));
	int count = find_cuts(reader, input, pieces, ends);

	if (count == 1)
		return count;

	Compressor *compressor = choose_compressor(table, list_make1((void *) input));
	Merge merge = create_merge(table);
	StringInfo head = makeStringInfo();
	StringInfo footer = makeStringInfo();

	if (table->dialect.skip_footer > 0)
	{
		open_input(&merge, input);
		take(&merge, input->extent.end, NULL);
		take(&merge, END_OF_FILE, footer);
		close_input(&merge);
	}
	storage_expect(merge.file, input->path, &input->version, 0, input->version.size);
	open_input(&merge, input);
	take(&merge, input->extent.start, head);
	for (int i = 0; i < count; i++)
	{
		start_output(&merge, change, input->directory,
					 table->options.buckets.count > 0 ? input->bucket : i, compressor);

		char *path = pstrdup(merge.output->path);

		put(&merge, merge.pending, head->data, head->len);
		take_lines(&merge, ends[i], merge.pending);
		put(&merge, merge.pending, footer->data, footer->len);
		finish_output(&merge);
		check_piece(table, reader, input, path);
	}
	close_input(&merge);
	job_advance(merge.job, 0, 0, input->rows);
	return count;
}
