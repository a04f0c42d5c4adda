/*
 * directory.c
 *		INSERT OVERWRITE [LOCAL] DIRECTORY.
 *
 * What goes to the client is no part of the transaction, so it is written straight to the spool.
 */
#include "hiveql/statement/partition.h"

#include "catalog/pg_authid.h"
#include "utils/memutils.h"

#include "codec/sink.h"
#include "format/writer.h"
#include "hiveql/expression/expression.h"
#include "hiveql/session/settings.h"
#include "hiveql/session/spool.h"
#include "write/target.h"

/* It only writes: delimited fields, in which a nested value is JSON. */
#define DELIMITED_JSON_SERDE "org.apache.hadoop.hive.serde2.DelimitedJSONSerDe"

#define BATCH_BYTES ((size_t) 4 * 1024 * 1024)

typedef struct Download
{
	DestReceiver receiver;
	const Table *table;
	const char *directory;
	const char *name;
	Writer *writer;
	Sink sink;
	bool has_head;

	ValueType *types;
	Column **columns;
	Arena arena;
	int rows;
	StringInfoData buffer;
	MemoryContext scratch;
} Download;

static void
store(void *argument, const char *bytes, size_t length)
{
	const Download *download = argument;

	spool_append(download->directory, download->name, bytes, length);
}

static void
write_batch(Download *download)
{
	Selection rows = selection_first(download->rows);
	StringInfo buffer = &download->buffer;
	WriterBuffer *buffers[BATCH_ROWS];
	WriterBuffer room;
	size_t length = 0;

	writer_load(download->writer, (const Column *const *) download->columns, rows);
	for (int row = 0; row < rows.count; row++)
	{
		length += writer_row_length(download->writer, row);
		buffers[row] = &room;
	}
	enlargeStringInfo(buffer, (int) Min(length + PADDING, MaxAllocSize));
	room = (WriterBuffer){buffer->data, buffer->data + length};
	writer_put(download->writer, rows, buffers);
	if (!download->has_head)
	{
		const StringInfoData *head = writer_head(download->writer, buffer->data, length);

		if (head->len > 0)
			sink_write(&download->sink, head->data, head->len);
	}
	download->has_head = true;
	sink_write(&download->sink, buffer->data, length);
	download->rows = 0;
	for (int i = 0; i < download->table->schema.count; i++)
		column_clear(download->columns[i]);
	arena_reset(&download->arena);
}

static bool
take_row(TupleTableSlot *slot, DestReceiver *receiver)
{
	Download *download = (Download *) receiver;
	MemoryContext caller = MemoryContextSwitchTo(download->scratch);

	slot_getallattrs(slot);
	for (int i = 0; i < download->table->schema.count; i++)
		column_store(&download->types[i], download->columns[i], download->rows, slot->tts_values[i],
					 slot->tts_isnull[i], &download->arena);
	if (++download->rows == BATCH_ROWS || download->arena.memory->mem_allocated > BATCH_BYTES)
		write_batch(download);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(download->scratch);
	return true;
}

static void
write_download(const char *path, const Table *table, const char *sql)
{
	int count = table->schema.count;
	Compressor *compressor = compressor_create(table->options.compression, 0);
	Download download = {.receiver = *None_Receiver,
						 .table = table,
						 .directory = spool_directory(SPOOL_DOWNLOAD, path, true),
						 .name = psprintf("000000_0%s", compressor_suffix(compressor)),
						 .types = palloc(count * sizeof(ValueType)),
						 .columns = palloc(count * sizeof(Column *))};

	writer_check(&table->dialect, &table->schema);
	download.writer = writer_create(&table->dialect, &table->schema);
	download.receiver.receiveSlot = take_row;
	download.sink = sink_start(compressor, store, &download);
	download.scratch =
		AllocSetContextCreate(CurrentMemoryContext, "hiveql download", ALLOCSET_DEFAULT_SIZES);
	initStringInfo(&download.buffer);
	arena_init(&download.arena);
	for (int i = 0; i < count; i++)
	{
		download.types[i] = value_type(table->schema.columns[i].type, -1);
		download.columns[i] = column_create();
	}
	store(&download, "", 0);
	run_execute(sql, &download.receiver, NULL);
	if (download.rows > 0)
		write_batch(&download);
	sink_finish(&download.sink);
}

static TupleDesc
descriptor_of(List *values)
{
	TupleDesc descriptor = CreateTemplateTupleDesc(list_length(values));
	ListCell *cell;

	foreach(cell, values)
	{
		const HiveType *type = ((Expression *) lfirst(cell))->type;
		int index = foreach_current_index(cell);

		TupleDescInitEntry(descriptor, (AttrNumber) (index + 1), psprintf("_col%d", index),
						   type->oid, type->typmod, 0);
	}
	return descriptor;
}

void
directory_write(Run *run, const HqlInsert *insert, const QueryResult *query)
{
	HiveDefinition definition = {.columns = subject_columns_of_query(query)};
	StringInfo list = makeStringInfo();
	List *values;
	char *from = run_from(run, query, &values);
	ListCell *cell;

	HqlRowFormat row = insert->row_format ? *insert->row_format : (HqlRowFormat){0};
	bool nests_json = row.serde.text != NULL && strcmp(row.serde.text, DELIMITED_JSON_SERDE) == 0;

	if (nests_json)
		row.serde = (HqlString){0};
	subject_set_format(&definition, &row, insert->file_format);

	List *options =
		hive_property_set(hive_definition_options(&definition), HIVE_PROPERTIES_OPTION, NULL);
	bool is_csv = hive_definition_has_only_strings(&definition);

	options = hive_property_set(options, "compression", session_compression());
	foreach(cell, values)
	{
		Expression *value = lfirst(cell);
		int index = foreach_current_index(cell);

		if (nests_json && hive_kind_is_nested(value->type->kind))
			value = expression_make(expression_printed(value), hive_type_parse("string"), -1);
		if (is_csv || hive_kind_is_interval(value->type->kind))
			value = expression_as(value, HIVE_STRING);
		lfirst(cell) = value;
		if (value->type->oid == JSONOID)
			options = hive_property_set(options, psprintf(TABLE_RESULT_TYPE "_col%d", index),
										hive_type_declaration(value->type));
		appendStringInfo(list, "%s%s AS _col%d", index > 0 ? ", " : "",
						 is_csv ? insert_csv_field(value->sql) : value->sql, index);
	}

	char *sql = psprintf("SELECT %s FROM %s", list->data, from);
	const char *path = run_text(&insert->directory);

	if (insert->local && location_awaits_client(run, path))
		return;
	if (insert->local && run->mode == RUN_FOR_CLIENT)
	{
		target_hold_next(NULL);
		options = hive_property_set(options, "location", "file:/");
		write_download(path, table_of_result(spool_storage(), path, descriptor_of(values), options),
					   sql);
		run_tell(run, PROTOCOL_DOWNLOAD, path);
		return;
	}
	run_call(run, "SELECT hive.export(%s, %s, %s)", run_literal(sql),
			 run_literal(insert->local ? location_on_server(&insert->directory) : path),
			 run_literal(hive_properties_to_json(options)));
}
