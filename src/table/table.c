/*
 * table.c
 *		A foreign table's definition, from the catalogs.
 */
#include "table/table.h"

#include "catalog/pg_type.h"
#include "foreign/fdwapi.h"
#include "foreign/foreign.h"
#include "mb/pg_wchar.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "storage/server.h"
#include "table/placement.h"
#include "table/validate.h"
#include "table/warehouse.h"

bool
table_is_ours(Oid relation)
{
	return SearchSysCacheExists1(FOREIGNTABLEREL, ObjectIdGetDatum(relation)) &&
		   server_is_ours(GetForeignServerIdByRelId(relation));
}

static List *
column_options(Oid table, Form_pg_attribute attribute, List *table_options)
{
	if (OidIsValid(table))
		return GetForeignColumnOptions(table, attribute->attnum);

	const char *type =
		options_find(table_options, psprintf(TABLE_RESULT_TYPE "%s", NameStr(attribute->attname)));

	return type ? list_make1(makeDefElem("hive_type", (Node *) makeString(pstrdup(type)), -1))
				: NIL;
}

static ColumnRole
role_of(Form_pg_attribute attribute, List *options)
{
	/* 'v' is a virtual generated column, from PostgreSQL 18 on. */
	if (attribute->attisdropped || attribute->attgenerated == 'v')
		return COLUMN_ABSENT;

	ColumnRole role = options_of_column(options);
	Oid type = attribute->atttypid;
	bool is_text = type == TEXTOID || (type == VARCHAROID && attribute->atttypmod < 0);

	if ((role == COLUMN_FILE_NAME && !is_text) || (role == COLUMN_BYTE_OFFSET && type != INT8OID))
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_DATA_TYPE),
				errmsg("virtual column \"%s\" has the wrong type", NameStr(attribute->attname)),
				errhint("Declare it as %s.", role == COLUMN_FILE_NAME ? "text" : "bigint"));
	return role;
}

AttrNumber
table_find_column(const Table *table, const char *name, bool is_data)
{
	AttrNumber found = InvalidAttrNumber;

	for (int number = 1; number <= table->descriptor->natts; number++)
	{
		const char *candidate = NameStr(table_attribute(table, number)->attname);
		ColumnRole role = table->columns[number - 1].role;

		if ((is_data ? role == COLUMN_DATA : role != COLUMN_ABSENT) &&
			(found == InvalidAttrNumber ? pg_strcasecmp : strcmp)(candidate, name) == 0)
			found = (AttrNumber) number;
	}
	return found;
}

static AttrNumber
find_key(const Table *table, const char *name)
{
	AttrNumber found = table_find_column(table, name, false);

	if (found == InvalidAttrNumber)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
				errmsg("partition key \"%s\" is not a column of foreign table \"%s\"", name,
					   table->name),
				errhint("Each name in the option \"partitioned_by\" must be a column."));
	if (table->columns[found - 1].role != COLUMN_DATA)
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
				errmsg("column \"%s\" is %s", name,
					   table->columns[found - 1].role == COLUMN_KEY
						   ? "a partition key twice"
						   : "virtual and a partition key"),
				errhint("Correct the option \"partitioned_by\"."));
	return found;
}

static Table *
describe(Storage *storage, const char *name, TupleDesc descriptor, List *option_list)
{
	Oid oid = storage->table;
	TableOptions options = options_of_table(option_list);
	int count = descriptor->natts;
	Table *table = palloc(sizeof(Table));
	List **own_options = palloc(count * sizeof(List *));
	ListCell *cell;

	*table = (Table){
		.name = pstrdup(name),
		.storage = storage,
		.path = options.location  ? storage_locate(storage, options.location)
				: OidIsValid(oid) ? warehouse_table_directory(oid)
								  : NULL,
		.is_managed = options.location == NULL,
		.managed_id = options_find(option_list, WAREHOUSE_ID_OPTION),
		.placements = placements_parse(storage, options_find(option_list, PLACEMENT_OPTION)),
		.options = options,
		.dialect = options.dialect,
		.schema = {.columns = palloc(count * sizeof(SchemaColumn)), .key_names = options.key_names},
		.descriptor = CreateTupleDescCopy(descriptor),
		.columns = palloc(count * sizeof(TableColumn)),
		.keys = palloc(list_length(options.key_names) * sizeof(AttrNumber))};

	for (int i = 0; i < count; i++)
	{
		own_options[i] = column_options(oid, TupleDescAttr(descriptor, i), option_list);
		table->columns[i].role = role_of(TupleDescAttr(descriptor, i), own_options[i]);
	}
	foreach(cell, options.key_names)
	{
		AttrNumber key = find_key(table, lfirst(cell));

		table->columns[key - 1] = (TableColumn){COLUMN_KEY, table->key_count};
		table->keys[table->key_count++] = key;
	}
	for (int i = 0; i < count; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(table->descriptor, i);

		if (table->columns[i].role != COLUMN_DATA)
			continue;
		table->columns[i].index = table->schema.count;
		table->schema.columns[table->schema.count++] =
			(SchemaColumn){NameStr(attribute->attname), attribute->atttypid, attribute->atttypmod,
						   options_column_spelling(own_options[i], &options.spelling)};
	}
	return table;
}

Table *
table_describe(Relation relation)
{
	Oid oid = RelationGetRelid(relation);
	List *options = GetForeignTable(oid)->options;
	Table *table = describe(storage_for_table(oid), RelationGetRelationName(relation),
							RelationGetDescr(relation), options);

	validate_locations(table, options);
	return table;
}

Table *
table_of_result(Storage *storage, const char *name, TupleDesc descriptor, List *options)
{
	if (options_find(options, WAREHOUSE_ID_OPTION) || options_find(options, PLACEMENT_OPTION))
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_OPTION_NAME),
				errmsg("only a foreign table has the options \"" WAREHOUSE_ID_OPTION
					   "\" and \"" PLACEMENT_OPTION "\""));
	return describe(storage, name, descriptor, options);
}

Datum
table_file_name(const Table *table, const char *path)
{
	char *name = location_text(path);

	if (!pg_verifymbstr(name, (int) strlen(name), true))
		ereport(ERROR, errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
				errmsg("the name of %s is not valid in encoding \"%s\"",
					   storage_name(table->storage, "file", path), GetDatabaseEncodingName()),
				errhint("Rename the file."));

	Datum result = CStringGetTextDatum(name);

	pfree(name);
	return result;
}
