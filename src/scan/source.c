/*
 * source.c
 *		The rows of a feed as batches of the table's columns.
 */
#include "scan/source.h"

#include "utils/memutils.h"

#include "table/partition.h"

typedef struct SourceColumn
{
	Column *column;
	uint64 decoded_at; /* a reading of the source's clock */

	/* For a column that is the same throughout a file, its value is kept at row 0 of this. */
	Column *constant;
	ValueParser *parser;
	uint64 loaded_at;
	bool is_nulled; /* a key whose directory has a bad value */
} SourceColumn;

struct Source
{
	Batch batch;
	const Table *table;
	MemoryContext memory;
	Feed feed;
	SourceColumn *columns;

	/*
	 * Ticks for each batch and each focus: a column decoded for a whole batch serves every focus.
	 */
	uint64 clock;
	uint64 batch_began;
	uint64 file_began;

	Caution caution;
	bool gave_up; /* on a column, since it became tentative */

	int file;
	Arena file_arena; /* for the constants */
};

/* Finds a key's directory in a path just as the listing did. */
static Datum
key_value(const Source *source, const char *path, int key, SourceColumn *state, bool *is_null)
{
	char *parent = pstrdup(path);
	char *slash = parent + source->feed.work->root_length;

	for (int found = 0;;)
	{
		char *name = slash + 1;
		char *next = strchr(name, '/');

		*next = '\0';

		const char *escaped = partition_match(source->table, found, name);

		if (escaped != NULL && found++ == key)
		{
			*slash = '\0';

			Datum value = partition_value(source->table, key, state->parser, parent, name, is_null);

			state->is_nulled = *is_null && !partition_spells_null(state->parser, escaped);
			return value;
		}
		*next = '/';
		slash = next;
	}
}

static void
load_constant(Source *source, AttrNumber attribute)
{
	const Table *table = source->table;
	TableColumn origin = table->columns[attribute - 1];
	SourceColumn *state = &source->columns[attribute - 1];
	const Work *work = source->feed.work;
	int file = source->feed.file;
	MemoryContext caller = MemoryContextSwitchTo(source->memory);
	bool is_null = false;

	if (state->constant == NULL)
	{
		state->constant = column_create();
		state->parser = palloc(sizeof(ValueParser));
		value_parser_init(state->parser, table_attribute(table, attribute)->atttypid,
						  table_attribute(table, attribute)->atttypmod);
	}
	state->loaded_at = source->clock;
	MemoryContextSwitchTo(source->file_arena.memory);

	Datum value = origin.role == COLUMN_KEY
					  ? key_value(source, work_place(work, file), origin.index, state, &is_null)
					  : table_file_name(table, work_path(work, file));

	column_store(&state->parser->type, state->constant, 0, value, is_null, &source->file_arena);
	MemoryContextSwitchTo(caller);
}

static const Column *
get_column(Batch *batch, AttrNumber attribute)
{
	Source *source = (Source *) batch;
	SourceColumn *state = &source->columns[attribute - 1];
	TableColumn origin = source->table->columns[attribute - 1];

	if (state->decoded_at == source->clock || state->decoded_at == source->batch_began)
		return state->column;
	if (state->column == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(source->memory);

		state->column = column_create();
		MemoryContextSwitchTo(caller);
	}

	if (origin.role == COLUMN_DATA)
	{
		if (!reader_column(source->feed.reader, origin.index, batch->live, source->caution,
						   state->column, &batch->arena))
		{
			source->gave_up = true;
			return state->column;
		}
	}
	else if (origin.role == COLUMN_BYTE_OFFSET)
		foreach_row(row, batch->live)
			state->column->values[row].integer =
				reader_row_position(source->feed.reader, (int) row);
	else if (origin.role == COLUMN_ABSENT)
		column_set_null(state->column);
	else
	{
		if (state->loaded_at < source->file_began)
			load_constant(source, attribute);
		column_clear(state->column);
		column_repeat(state->column, batch->live, state->constant, 0);
		if (state->is_nulled)
			reader_note_nulled_key(source->feed.reader, batch->live);
	}
	state->decoded_at = source->clock;
	return state->column;
}

Source *
source_create(const Table *table, bool reads_fields, Feed feed)
{
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw source", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Source *source = palloc(sizeof(Source));

	*source = (Source){.batch.column = get_column,
					   .table = table,
					   .memory = memory,
					   .feed = feed,
					   .file = -1,
					   .columns = palloc0(table->descriptor->natts * sizeof(SourceColumn))};
	source->feed.reader =
		reader_create(table->storage, &table->dialect, &table->schema, reads_fields);
	arena_init(&source->batch.arena);
	arena_init(&source->file_arena);
	MemoryContextSwitchTo(caller);
	return source;
}

void
source_destroy(Source *source)
{
	feed_stop(&source->feed);
	MemoryContextDelete(source->memory);
}

Batch *
source_next(Source *source)
{
	int rows = feed_next(&source->feed);

	arena_reset(&source->batch.arena);
	source->batch.live = selection_first(rows);
	source_forget_columns(source);
	if (source->file != source->feed.file)
	{
		arena_reset(&source->file_arena);
		source->file = source->feed.file;
		source->file_began = source->clock;
	}
	return rows > 0 ? &source->batch : NULL;
}

void
source_begin_tentative(Source *source, Caution caution)
{
	source->caution = caution;
	source->gave_up = false;
}

bool
source_end_tentative(Source *source)
{
	source->caution = CAUTION_NONE;
	return !source->gave_up;
}

int64
source_unit(const Source *source)
{
	return source->feed.unit;
}

void
source_forget_columns(Source *source)
{
	source->batch_began = ++source->clock;
}

void
source_focus(Source *source, Selection rows)
{
	source->batch.live = rows;
	source->clock++;
}
