/*
 * prune_trust.c
 *		Whether the names of a directory's files tell which bucket each holds.
 */
#include "scan/prune_trust.h"

#include "utils/memutils.h"

#include "format/reader.h"
#include "value/parse.h"

#define ENOUGH_KEYS 64
#define MOST_FILES 8
#define SAMPLED_BYTES 16384

bool
bucket_names_are_complete(const Buckets *buckets, const List *files)
{
	int each = list_length(files) / buckets->count;
	ListCell *cell;

	if (each == 0 || list_length(files) % buckets->count != 0)
		return false;

	int *counts = palloc0(buckets->count * sizeof(int));

	foreach(cell, files)
	{
		int bucket = ((BucketFile *) lfirst(cell))->bucket;

		if (bucket < 0 || bucket >= buckets->count || ++counts[bucket] > each)
			return false;
	}
	return true;
}

/* Rows of one key, as at the start of a sorted file, prove no more than one of them does. */
static int
count_changes(const Buckets *buckets, const Column *column, Selection rows)
{
	uint32 previous = BUCKET_NULL_HASH;
	int changes = 0;

	foreach_row(row, rows)
		if (!column->nulls[row])
		{
			uint32 hash = bucket_hash_value(buckets, 0, column->values[row], column->sizes[row]);

			changes += hash != previous;
			previous = hash;
		}
	return changes;
}

/* A domain's checks may run any code, whose errors can't be caught without a subtransaction. */
static Schema
without_domains(const Table *table, const Buckets *buckets)
{
	Schema schema = table->schema;
	size_t size = schema.count * sizeof(SchemaColumn);

	schema.columns = memcpy(palloc(size), schema.columns, size);
	for (const BucketKey *key = buckets->keys; key < buckets->keys + buckets->key_count; key++)
	{
		SchemaColumn *column = &schema.columns[table->columns[key->attribute - 1].index];

		column->type = key->type.oid;
		column->typmod = key->type.typmod;
	}
	return schema;
}

/* How many keys the first batch has; -1 if one belongs in another bucket. */
static int
sample_file(const Table *table, const Buckets *buckets, const BucketFile *file)
{
	Dialect dialect = table->dialect;
	Schema schema = without_domains(table, buckets);
	const Column **columns = palloc(buckets->key_count * sizeof(Column *));
	uint32 numbers[BATCH_ROWS];
	Arena arena;

	/* What is wrong with a row is for the scan to report or to count. */
	dialect.on_error = ON_ERROR_STOP;
	dialect.hive_rules = false;
	dialect.extra_fields = EXTRA_FIELDS_IGNORE;

	Reader *reader = reader_create(table->storage, &dialect, &schema, true);

	arena_init(&arena);
	reader_open(reader, file->path, &file->version, SAMPLED_BYTES);

	Selection rows = selection_first(reader_next(reader));

	for (int key = 0; key < buckets->key_count && rows.count > 0; key++)
	{
		Column *column = column_create();

		reader_column(reader, table->columns[buckets->keys[key].attribute - 1].index, rows,
					  CAUTION_NONE, column, &arena);
		columns[key] = column;
	}
	if (rows.count == 0)
		return 0;
	buckets_of_rows(buckets, columns, rows, numbers);
	foreach_row(row, rows)
		if (numbers[row] != (uint32) file->bucket)
			return -1;
	return Max(1, count_changes(buckets, columns[0], rows));
}

/* A file that can't be read proves nothing.  If it is wanted, the scan will raise the error. */
static int
try_file(const Table *table, const Buckets *buckets, const BucketFile *file)
{
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw sample", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	volatile int keys = 0;

	PG_TRY();
	{
		keys = sample_file(table, buckets, file);
	}
	PG_CATCH();
	{
		value_take_error(memory);
	}
	PG_END_TRY();
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
	return keys;
}

bool
bucket_rows_agree(const Table *table, const Buckets *buckets, const List *files, const bool *wanted,
				  int64 *evidence)
{
	int opened = 0;
	ListCell *cell;

	for (int pass = 0; pass < 2; pass++)
		foreach(cell, files)
		{
			const BucketFile *file = lfirst(cell);

			if (file->version.size == 0 || wanted[file->bucket] != (pass == 0))
				continue;

			int keys = try_file(table, buckets, file);

			if (keys < 0)
				return false;
			*evidence += keys;
			if ((keys > 0 && *evidence >= ENOUGH_KEYS) || ++opened == MOST_FILES)
				return true;
		}
	return true;
}
