/*
 * router.c
 *		Finds the output of each row in a hash table of its keys and its bucket.
 */
#include "write/router.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "utils/memutils.h"

#include "aggregate/groups.h"
#include "table/partition.h"
#include "value/print.h"
#include "write/output.h"
#include "write/row_sort.h"

/* The partitions that a parallel process writes by itself. */
#define OWN_PARTITIONS 256

/* pg_operator has no name for = on bigint. */
#define INT8_EQUAL_OPERATOR 410

struct Router
{
	const Table *table;
	Buckets *buckets; /* may be NULL */
	Outputs *outputs;
	Output *only;	/* of a table that has neither keys nor buckets */
	RowSort *sort;	/* of sorted buckets; a row's tag is the address of its Output */
	RowSort *order; /* of router_sort */
	Arena arena;
	const Column **picked; /* room for any list of columns */

	/*
	 * The partition keys and then the bucket.  A key is compared as an integer or as the bytes of its
	 * text, since values that are equal, such as 1.0 and 1.00, may have different directories.
	 */
	int key_count;
	Key *keys;
	ValuePrinter *printers;
	Column **made_keys;
	Groups routes; /* the state of each is its Output, or NULL */

	/* Shuffled rows have those, and then the attributes that are written. */
	const Column **route_columns;
	bool may_shuffle;
	Shuffle *shuffle;
	Layout layouts[PACKING_LAYOUTS];
};

static void
init_keys(Router *router)
{
	static const Spelling plain;
	static const uint64 no_output = 0;
	const Table *table = router->table;
	int most = router->key_count + table->descriptor->natts;
	ValueType *types = palloc(most * sizeof(ValueType));
	int count = router->key_count;

	router->keys = palloc(count * sizeof(Key));
	router->printers = palloc(count * sizeof(ValuePrinter));
	router->made_keys = palloc(count * sizeof(Column *));
	router->route_columns = palloc(most * sizeof(Column *));
	for (int i = 0; i < count; i++)
	{
		Oid type =
			i < table->key_count ? table_attribute(table, table->keys[i])->atttypid : INT8OID;

		value_printer_init(&router->printers[i], type, -1, &plain);

		bool is_integer = router->printers[i].type.kind == VALUE_INTEGER;

		types[i] = value_type(is_integer ? INT8OID : TEXTOID, -1);
		key_init(&router->keys[i],
				 &(KeySpec){types[i], is_integer ? INT8_EQUAL_OPERATOR : TextEqualOperator,
							is_integer ? InvalidOid : C_COLLATION_OID});
		router->made_keys[i] = column_create();
	}
	groups_init(&router->routes, router->keys, count, &no_output, 1);

	for (int number = 1; number <= table->descriptor->natts; number++)
		if (router_reads(table, number))
			types[count++] = value_type(table_attribute(table, number)->atttypid, -1);
	router->layouts[0] = (Layout){count, types};
}

Router *
router_create(const Table *table, const Staging *staging, const ShuffleVenue *venue, int processes)
{
	Router *router = palloc0(sizeof(Router));

	router->table = table;
	router->buckets = buckets_describe(table);
	router->outputs = outputs_create(table, staging, processes);
	router->picked = palloc(table->descriptor->natts * sizeof(Column *));
	router->key_count = table->key_count + (router->buckets != NULL);
	arena_init(&router->arena);
	if (router->key_count > 0)
		init_keys(router);
	if (router->buckets != NULL && router->buckets->sort_count > 0)
		router->sort = row_sort_create(table, router->buckets, TAG_COMES_FIRST,
									   maintenance_work_mem / processes);

	/* Even with nothing to add, it must be there to take its share. */
	if (venue != NULL && router->key_count > 0)
		router->shuffle = shuffle_create(router->keys, router->key_count, router->layouts, venue);
	router->may_shuffle = router->shuffle != NULL;
	return router;
}

bool
router_has_one_output(const Router *router)
{
	return router->key_count == 0;
}

void
router_sort(Router *router, const OrderKey *keys, int count, const ShuffleVenue *venue)
{
	router->order = row_sort_create_shared(keys, count, venue);
}

static Output *
only_output(Router *router)
{
	if (router->only == NULL)
		router->only = outputs_add(router->outputs, "", OUTPUT_NO_BUCKET);
	return router->only;
}

static const Column *
make_key(Router *router, int key, const Column *column, Selection rows)
{
	ValuePrinter *printer = &router->printers[key];
	Column *texts = router->made_keys[key];
	RowList space;

	if (printer->type.kind == VALUE_INTEGER || printer->type.kind == VALUE_TEXT)
		return column;
	column_copy(texts, column, rows);
	value_print_column(printer, column, selection_not_null(rows, column, space), texts,
					   &router->arena);
	return texts;
}

static void
make_keys(Router *router, const Column *const *columns, Selection rows)
{
	const Table *table = router->table;
	uint32 numbers[BATCH_ROWS];

	for (int i = 0; i < table->key_count; i++)
		router->route_columns[i] = make_key(router, i, columns[table->keys[i] - 1], rows);
	if (router->buckets == NULL)
		return;

	Column *buckets = router->made_keys[table->key_count];

	for (int i = 0; i < router->buckets->key_count; i++)
		router->picked[i] = columns[router->buckets->keys[i].attribute - 1];
	buckets_of_rows(router->buckets, router->picked, rows, numbers);
	foreach_row(row, rows)
		buckets->values[row].integer = numbers[row];
	router->route_columns[table->key_count] = buckets;
}

static Output *
add_output(Router *router, const Column *const *columns, int row)
{
	const Table *table = router->table;
	StringInfoData directory;

	initStringInfo(&directory);
	for (int i = 0; i < table->key_count; i++)
	{
		const Column *column = columns[table->keys[i] - 1];

		appendStringInfo(&directory, "%s%s", i > 0 ? "/" : "",
						 partition_name(table, i,
										column_datum(&router->printers[i].type, column, row),
										column->nulls[row]));
	}
	return outputs_add(router->outputs, directory.data,
					   router->buckets
						   ? (int) router->route_columns[table->key_count]->values[row].integer
						   : OUTPUT_NO_BUCKET);
}

static void
shuffle_rows(Router *router, const Column *const *columns, Selection rows)
{
	int count = router->key_count;

	for (int number = 1; number <= router->table->descriptor->natts; number++)
		if (router_reads(router->table, number))
			router->route_columns[count++] = columns[number - 1];
	shuffle_add(router->shuffle, 0, router->route_columns, rows);
}

/* Returns the rows that it found a buffer for, and shuffles the rest. */
static Selection
route(Router *router, const Column *const *columns, Selection rows, WriterBuffer **buffers,
	  uint16 *space)
{
	char *routes[BATCH_ROWS];
	RowList others;
	int kept = 0;
	int other_count = 0;

	make_keys(router, columns, rows);
	if (router->may_shuffle && router->buckets != NULL)
	{
		shuffle_rows(router, columns, rows);
		return selection_first(0);
	}
	groups_find(&router->routes, router->route_columns, rows, routes);
	foreach_row(row, rows)
	{
		Output **output = (Output **) routes[row];

		if (UNLIKELY(*output == NULL))
		{
			if (router->may_shuffle && router->outputs->count >= OWN_PARTITIONS)
			{
				others[other_count++] = row;
				continue;
			}
			*output = add_output(router, columns, (int) row);
		}
		buffers[row] = &(*output)->buffer;
		space[kept++] = row;
	}
	if (other_count > 0)
		shuffle_rows(router, columns, (Selection){others, other_count});
	return (Selection){space, kept};
}

/* For rows that the writer has loaded. */
static void
sort_rows(Router *router, const Column *const *columns, Selection rows, WriterBuffer **buffers)
{
	const Writer *writer = router->outputs->writer;
	RowSort *sort = router->order ? router->order : router->sort;
	size_t lengths[BATCH_ROWS];
	size_t total = 0;
	WriterBuffer all;

	foreach_row(row, rows)
		total += lengths[row] = writer_row_length(writer, (int) row);
	all.free = all.end = MemoryContextAllocHuge(router->arena.memory, total + PADDING);
	foreach_row(row, rows)
	{
		row_sort_put(sort, (int) row, router->order ? 0 : (intptr_t) buffers[row], all.end,
					 lengths[row]);
		all.end += lengths[row];
		buffers[row] = &all;
	}
	writer_put(writer, rows, buffers);
	row_sort_add(sort, columns, rows);
}

static void
write_rows(Router *router, const Column *const *columns, Selection rows, WriterBuffer **buffers)
{
	const Table *table = router->table;
	Writer *writer = router->outputs->writer;

	for (int i = 0; i < table->descriptor->natts; i++)
		if (table->columns[i].role == COLUMN_DATA)
			router->picked[table->columns[i].index] = columns[i];
	writer_load(writer, router->picked, rows);
	job_advance(router->outputs->staging->job, 0, 0, rows.count);
	if (router->sort != NULL || router->order != NULL)
	{
		sort_rows(router, columns, rows, buffers);
		return;
	}
	for (int done; (done = writer_put(writer, rows, buffers)) < rows.count;)
	{
		rows = (Selection){rows.rows + done, rows.count - done};
		outputs_make_room(router->outputs, (Output *) buffers[*rows.rows],
						  writer_row_length(writer, *rows.rows));
	}
}

void
router_add(Router *router, const Column *const *columns, Selection rows)
{
	WriterBuffer *buffers[BATCH_ROWS];
	RowList space;

	CHECK_FOR_INTERRUPTS();
	arena_reset(&router->arena);

	MemoryContext caller = MemoryContextSwitchTo(router->arena.memory);

	if (router->key_count > 0)
		rows = route(router, columns, rows, buffers, space);
	else if (router->order == NULL)
	{
		WriterBuffer *buffer = &only_output(router)->buffer;

		foreach_row(row, rows)
			buffers[row] = buffer;
	}
	if (rows.count > 0)
		write_rows(router, columns, rows, buffers);
	MemoryContextSwitchTo(caller);
}

static void
finish_outputs(Router *router)
{
	SortedRow row;

	while (router->sort != NULL && row_sort_next(router->sort, &row))
		outputs_append(router->outputs, (Output *) row.tag, row.bytes, row.length);
	outputs_finish(router->outputs);
	if (router->key_count > 0 && router->routes.count > 0)
		groups_reset(&router->routes);
}

void
router_finish(Router *router)
{
	if (router->order != NULL)
		row_sort_give(router->order);
	else
		finish_outputs(router);
	if (router->shuffle != NULL)
		shuffle_finish(router->shuffle);
}

static void
write_in_order(Router *router)
{
	SortedRow row;

	row_sort_take(router->order);
	while (row_sort_next(router->order, &row))
		outputs_append(router->outputs, only_output(router), row.bytes, row.length);
	outputs_finish(router->outputs);
}

void
router_take_share(Router *router)
{
	const Table *table = router->table;
	const Column **columns = palloc(table->descriptor->natts * sizeof(Column *));
	const Column *const *shuffled;
	int layout;

	if (router->order != NULL)
		write_in_order(router);
	if (router->shuffle == NULL)
		return;
	router->may_shuffle = false;
	while (shuffle_claim(router->shuffle))
	{
		for (int count; (count = shuffle_read(router->shuffle, &layout, &shuffled)) > 0;)
		{
			for (int number = 1, next = router->key_count; number <= table->descriptor->natts;
				 number++)
				if (router_reads(table, number))
					columns[number - 1] = shuffled[next++];
			router_add(router, columns, selection_first(count));
		}
		finish_outputs(router);
	}
	shuffle_destroy(router->shuffle);
	router->shuffle = NULL;
}
