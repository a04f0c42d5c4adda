/*
 * catalog.c
 *		The metastore's calls, and the structs of their replies.  The numbers are those of the
 *		fields in Hive's hive_metastore.thrift.
 */
#include "metastore/catalog.h"

#include "mb/pg_wchar.h"
#include "nodes/makefuncs.h"
#include "utils/memutils.h"

#include "table/partition.h"
#include "texts.h"

/* Hive's own clients ask for this many at a time. */
#define PARTITIONS_A_CALL 300

#define UNKNOWN_METHOD 1

enum
{
	RESULT_VALUE = 0, /* any other field is an exception */
	EXCEPTION_MESSAGE = 1,
	FAILURE_KIND = 2,

	TABLE_STORAGE = 7,
	TABLE_KEYS = 8,
	TABLE_PARAMETERS = 9,
	TABLE_TYPE = 12,

	PARTITION_VALUES = 1,
	PARTITION_STORAGE = 6,

	STORAGE_COLUMNS = 1,
	STORAGE_LOCATION = 2,
	STORAGE_INPUT_FORMAT = 3,
	STORAGE_BUCKETS = 6,
	STORAGE_SERDE = 7,
	STORAGE_BUCKET_COLUMNS = 8,
	STORAGE_SORT_COLUMNS = 9,

	SERDE_CLASS = 2,
	SERDE_PARAMETERS = 3,

	COLUMN_NAME = 1,
	COLUMN_TYPE = 2,
	COLUMN_COMMENT = 3,

	ORDER_COLUMN = 1,
	ORDER_ASCENDING = 2,

	TABLE_RESULT_TABLE = 1,
	TABLE_NO_SUCH_OBJECT = 2, /* among the exceptions of get_table and get_table_req */
};

/* Of columns or properties: far more than a table has. */
#define MAX_ITEMS 10000

static char *
to_hive(const char *text)
{
	return pg_server_to_any(text, (int) strlen(text), PG_UTF8);
}

/* NULL if it is absent. */
static char *
text_of(ThriftValue value)
{
	int length;
	char *text = thrift_string(value, &length);

	return text ? pg_any_to_server(text, length, PG_UTF8) : NULL;
}

static char *
required_text(ThriftValue value)
{
	if (value.type == THRIFT_NONE)
		thrift_refuse("A field that it must have is missing.");
	return text_of(value);
}

static ThriftItems
items_up_to(ThriftValue value, int limit, const char *noun)
{
	ThriftItems items = thrift_items(value);

	if (items.count > limit)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the metastore lists more than %d %s", limit, noun));
	return items;
}

static List *
texts_of(ThriftValue value, int limit, const char *noun)
{
	List *texts = NIL;

	for (ThriftItems items = items_up_to(value, limit, noun); thrift_next(&items);)
		texts = lappend(texts, required_text(items.item));
	return texts;
}

/* Hive keeps these up itself, and they would make every write look like a new definition. */
static bool
is_statistic(const char *name)
{
	static const char *const names[] = {"numFiles",
										"numRows",
										"totalSize",
										"rawDataSize",
										"COLUMN_STATS_ACCURATE",
										"numPartitions",
										"transient_lastDdlTime",
										"last_modified_by",
										"last_modified_time",
										"numFilesErasureCoded"};

	for (size_t i = 0; i < lengthof(names); i++)
		if (strcmp(name, names[i]) == 0)
			return true;
	return false;
}

/* Sorted.  A NUL, which no option can hold, is given as the number that Hive also takes for it. */
static List *
properties_of(ThriftValue map)
{
	List *properties = NIL;

	for (ThriftItems items = items_up_to(map, 2 * MAX_ITEMS, "properties and values");
		 thrift_next(&items);)
	{
		char *name = required_text(items.item);
		int length;

		if (!thrift_next(&items))
			thrift_refuse("Its properties are not a map.");

		char *value = thrift_string(items.item, &length);

		value = length == 1 && *value == '\0' ? "0" : required_text(items.item);
		if (!is_statistic(name))
			properties = lappend(properties, makeDefElem(name, (Node *) makeString(value), -1));
	}
	list_sort(properties, texts_compare_names);
	return properties;
}

static List *
columns_of(ThriftValue list)
{
	List *columns = NIL;

	for (ThriftItems items = items_up_to(list, MAX_ITEMS, "columns"); thrift_next(&items);)
	{
		HiveColumn *column = palloc(sizeof(HiveColumn));

		*column = (HiveColumn){required_text(thrift_field(items.item, COLUMN_NAME)),
							   required_text(thrift_field(items.item, COLUMN_TYPE)),
							   text_of(thrift_field(items.item, COLUMN_COMMENT))};
		if (column->comment != NULL && strcmp(column->comment, "from deserializer") == 0)
			column->comment = NULL;
		columns = lappend(columns, column);
	}
	return columns;
}

static List *
sort_keys_of(ThriftValue list)
{
	List *keys = NIL;

	for (ThriftItems items = items_up_to(list, MAX_ITEMS, "columns"); thrift_next(&items);)
	{
		HiveSortKey *key = palloc(sizeof(HiveSortKey));

		*key = (HiveSortKey){required_text(thrift_field(items.item, ORDER_COLUMN)),
							 thrift_i32(thrift_field(items.item, ORDER_ASCENDING)) == 0};
		keys = lappend(keys, key);
	}
	return keys;
}

/* What a partition may have of its own. */
static void
read_format(HiveDefinition *definition, ThriftValue storage)
{
	ThriftValue serde = thrift_field(storage, STORAGE_SERDE);

	definition->input_format = text_of(thrift_field(storage, STORAGE_INPUT_FORMAT));
	definition->serde = text_of(thrift_field(serde, SERDE_CLASS));
	definition->serde_properties = properties_of(thrift_field(serde, SERDE_PARAMETERS));
}

static HiveDefinition
definition_of(ThriftValue table)
{
	ThriftValue storage = thrift_field(table, TABLE_STORAGE);
	List *properties = properties_of(thrift_field(table, TABLE_PARAMETERS));
	HiveDefinition definition = {
		.columns = columns_of(thrift_field(storage, STORAGE_COLUMNS)),
		.keys = columns_of(thrift_field(table, TABLE_KEYS)),
		.comment = options_find(properties, "comment"),
		.location = text_of(thrift_field(storage, STORAGE_LOCATION)),
		.buckets = thrift_i32(thrift_field(storage, STORAGE_BUCKETS)),
		.clustered_by =
			texts_of(thrift_field(storage, STORAGE_BUCKET_COLUMNS), MAX_ITEMS, "columns"),
		.sorted_by = sort_keys_of(thrift_field(storage, STORAGE_SORT_COLUMNS))};

	definition.properties =
		hive_property_set(hive_property_set(properties, "comment", NULL), "EXTERNAL", NULL);
	read_format(&definition, storage);
	return definition;
}

/* NULL if the call succeeded. */
static const char *
failure_of(ThriftValue result)
{
	ThriftValue exception = result;

	if (!result.reply->is_failure)
	{
		if (thrift_field(result, RESULT_VALUE).type != THRIFT_NONE)
			return NULL;
		exception = thrift_field(result, 1);
		if (exception.type == THRIFT_NONE)
			exception = thrift_field(result, 2);
	}

	const char *message = text_of(thrift_field(exception, EXCEPTION_MESSAGE));

	return message ? pnstrdup(message, pg_mbcliplen(message, (int) strlen(message), 1000))
				   : "it gave no reason";
}

static ThriftValue
call_for_value(Metastore *metastore, const char *what)
{
	ThriftValue result = metastore_call(metastore);
	const char *failure = failure_of(result);

	if (failure != NULL)
		ereport(ERROR, errcode(ERRCODE_FDW_ERROR),
				errmsg("the metastore could not list the %s: %s", what, failure),
				errhint("See its log, and run the statement again."));
	return thrift_field(result, RESULT_VALUE);
}

List *
metastore_table_names(Metastore *metastore, const char *database)
{
	thrift_put_string(metastore_begin(metastore, "get_database"), 1, to_hive(database));

	ThriftValue result = metastore_call(metastore);

	/* For one that is missing, get_all_tables just gives no tables. */
	if (!result.reply->is_failure && thrift_field(result, 1).type != THRIFT_NONE)
		ereport(ERROR, errcode(ERRCODE_FDW_SCHEMA_NOT_FOUND),
				errmsg("the metastore has no database \"%s\"", database),
				errhint("SHOW DATABASES in Hive lists those that it has."));
	thrift_put_string(metastore_begin(metastore, "get_all_tables"), 1, to_hive(database));

	List *names = texts_of(call_for_value(metastore, "tables"), METASTORE_MAX_TABLES, "tables");

	list_sort(names, texts_compare);
	return names;
}

static void
put_table(StringInfo call, const char *database, const char *name)
{
	thrift_put_string(call, 1, to_hive(database));
	thrift_put_string(call, 2, to_hive(name));
}

static const char *
obstacle_of(ThriftValue table, const HiveDefinition *definition)
{
	const char *type = text_of(thrift_field(table, TABLE_TYPE));
	const char *handler = options_find(definition->properties, "storage_handler");
	const char *transactional = options_find(definition->properties, "transactional");
	ListCell *cell;

	if (type != NULL && strstr(type, "VIEW") != NULL)
		return "it is a view";
	if (type != NULL && strcmp(type, "INDEX_TABLE") == 0)
		return "it is an index";
	if (handler != NULL)
		return psprintf("its rows are kept by the storage handler %s", handler);
	if (transactional != NULL && pg_strcasecmp(transactional, "true") == 0)
		return "it is transactional (ACID)";
	if (definition->location == NULL || *definition->location == '\0')
		return "it has no location";
	foreach(cell, list_concat_copy(definition->columns, definition->keys))
		if (strlen(((HiveColumn *) lfirst(cell))->name) >= NAMEDATALEN)
			return "a column's name is longer than PostgreSQL allows";
	return hive_definition_obstacle(definition);
}

/* A table has one dialect.  Properties that mean nothing here may differ. */
static const char *
obstacle_of_partition(const HiveDefinition *table, ThriftValue storage)
{
	HiveDefinition own = *table;

	read_format(&own, storage);
	if (texts_equal(own.input_format, table->input_format) &&
		texts_equal(own.serde, table->serde) &&
		equal(own.serde_properties, table->serde_properties))
		return NULL;

	const char *obstacle = hive_definition_obstacle(&own);

	if (obstacle == NULL &&
		!equal(hive_property_set(hive_definition_options(&own), HIVE_PROPERTIES_OPTION, NULL),
			   hive_property_set(hive_definition_options(table), HIVE_PROPERTIES_OPTION, NULL)))
		return "its row format is not the table's";
	return obstacle;
}

static char *
name_of_partition(const HiveDefinition *table, ThriftValue partition)
{
	List *values = texts_of(thrift_field(partition, PARTITION_VALUES), MAX_ITEMS, "values");
	StringInfo name = makeStringInfo();
	ListCell *key;
	ListCell *value;

	if (list_length(values) != list_length(table->keys))
		thrift_refuse("A partition has not one value for each key.");
	forboth(key, table->keys, value, values)
	{
		appendStringInfoString(name, name->len > 0 ? "/" : "");
		partition_escape(name, ((HiveColumn *) lfirst(key))->name);
		appendStringInfoChar(name, '=');
		partition_escape(name, lfirst(value));
	}
	return name->data;
}

/* What is kept goes in "memory". */
static void
add_partition(MetastoreTable *table, ThriftValue reply, MemoryContext memory)
{
	ThriftValue storage = thrift_field(reply, PARTITION_STORAGE);
	const char *name = name_of_partition(&table->definition, reply);
	const char *location = text_of(thrift_field(storage, STORAGE_LOCATION));
	const char *obstacle = location == NULL || *location == '\0'
							   ? "it has no location"
							   : obstacle_of_partition(&table->definition, storage);
	MemoryContext caller = MemoryContextSwitchTo(memory);

	if (obstacle != NULL)
		table->obstacle = psprintf("of its partition %s, %s",
								   pg_any_to_server(name, (int) strlen(name), PG_UTF8), obstacle);
	else
	{
		MetastorePartition *partition = palloc(sizeof(MetastorePartition));

		*partition = (MetastorePartition){pstrdup(name), pstrdup(location)};
		table->partitions = lappend(table->partitions, partition);
	}
	MemoryContextSwitchTo(caller);
}

static void
read_partitions(Metastore *metastore, const char *database, const char *name, MetastoreTable *table)
{
	StringInfo call = metastore_begin(metastore, "get_partition_names");

	put_table(call, database, name);
	thrift_put_i16(call, 3, -1);

	List *names =
		texts_of(call_for_value(metastore, "partitions"), METASTORE_MAX_PARTITIONS, "partitions");
	MemoryContext batch =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw partitions", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(batch);

	for (int next = 0; next < list_length(names) && table->obstacle == NULL;)
	{
		List *wanted = NIL;

		while (next < list_length(names) && list_length(wanted) < PARTITIONS_A_CALL)
			wanted = lappend(wanted, to_hive(list_nth(names, next++)));
		call = metastore_begin(metastore, "get_partitions_by_names");
		put_table(call, database, name);
		thrift_put_strings(call, 3, wanted);
		for (ThriftItems items = items_up_to(call_for_value(metastore, "partitions"),
											 PARTITIONS_A_CALL, "partitions in one reply");
			 table->obstacle == NULL && thrift_next(&items);)
			add_partition(table, items.item, caller);
		MemoryContextReset(batch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(batch);
}

/* Hive 4 has only get_table_req, and those before 2.3 only get_table. */
static ThriftValue
ask_for_table(Metastore *metastore, const char *database, const char *name, ThriftValue *table)
{
	StringInfo call = metastore_begin(metastore, "get_table_req");

	thrift_begin_struct(call, 1);
	put_table(call, database, name);
	thrift_end_struct(call);

	ThriftValue result = metastore_call(metastore);

	if (result.reply->is_failure &&
		thrift_i32(thrift_field(result, FAILURE_KIND)) == UNKNOWN_METHOD)
	{
		put_table(metastore_begin(metastore, "get_table"), database, name);
		result = metastore_call(metastore);
		*table = thrift_field(result, RESULT_VALUE);
	}
	else
		*table = thrift_field(thrift_field(result, RESULT_VALUE), TABLE_RESULT_TABLE);
	return result;
}

MetastoreTable *
metastore_table(Metastore *metastore, const char *database, const char *name)
{
	ThriftValue reply;
	ThriftValue result = ask_for_table(metastore, database, name, &reply);
	const char *failure = failure_of(result);
	MetastoreTable *table = palloc0(sizeof(MetastoreTable));

	if (!result.reply->is_failure && thrift_field(result, TABLE_NO_SUCH_OBJECT).type != THRIFT_NONE)
		return NULL;
	if (failure != NULL)
	{
		table->obstacle = psprintf("the metastore could not describe it: %s", failure);
		table->is_unknown = true;
		return table;
	}
	if (reply.type == THRIFT_NONE)
		thrift_refuse("It has no table.");
	table->definition = definition_of(reply);
	table->obstacle = obstacle_of(reply, &table->definition);
	if (table->obstacle == NULL && table->definition.keys != NIL)
		read_partitions(metastore, database, name, table);
	return table;
}
