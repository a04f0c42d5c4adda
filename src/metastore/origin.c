/*
 * origin.c
 *		The option "imported_from".
 */
#include "metastore/origin.h"

#include "access/heapam.h"
#include "catalog/pg_foreign_table.h"
#include "foreign/foreign.h"
#include "utils/lsyscache.h"

#include "table/hive_definition.h"

#define ORIGIN_OPTION "imported_from"
#define OPTION_PREFIX "option."

Origin
origin_of_statement(const ImportForeignSchemaStmt *statement, Oid server)
{
	StringInfo except = makeStringInfo();
	ListCell *cell;

	foreach(cell, statement->table_list)
		appendStringInfo(except, "%s,", lfirst_node(RangeVar, cell)->relname);
	return (Origin){.server = server,
					.database = statement->remote_schema,
					.except =
						statement->list_type == FDW_IMPORT_SCHEMA_LIMIT_TO ? NULL : except->data,
					.options = statement->options};
}

bool
origin_wants(const Origin *origin, const char *name)
{
	return origin->except != NULL &&
		   strstr(psprintf(",%s", origin->except), psprintf(",%s,", name)) == NULL;
}

List *
origin_options(const Origin *origin, const ImportedTable *table)
{
	List *record = hive_property_set(NIL, "database", origin->database);

	record = hive_property_set(record, "table", table->name);
	record = hive_property_set(record, "except", table->except);
	record = hive_properties_add(record, OPTION_PREFIX, table->options);
	return hive_property_set(copyObject(table->options), ORIGIN_OPTION,
							 hive_properties_to_json(record));
}

static Origin *
find_origin(List **origins, Oid server, const char *database)
{
	ListCell *cell;

	foreach(cell, *origins)
		if (((Origin *) lfirst(cell))->server == server &&
			strcmp(((Origin *) lfirst(cell))->database, database) == 0)
			return lfirst(cell);

	Origin *origin = palloc(sizeof(Origin));

	*origin = (Origin){.server = server, .database = database};
	*origins = lappend(*origins, origin);
	return origin;
}

static void
add_table(List **origins, const ForeignTable *foreign, List *record)
{
	const char *database = options_find(record, "database");
	ImportedTable *table = palloc(sizeof(ImportedTable));

	*table = (ImportedTable){.oid = foreign->relid,
							 .name = options_find(record, "table"),
							 .options = hive_properties_under(record, OPTION_PREFIX),
							 .except = options_find(record, "except")};

	/* A managed table's files would go if the refresh dropped it. */
	if (database == NULL || table->name == NULL || !options_find(foreign->options, "location"))
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
				errmsg("table \"%s\" has an invalid option \"" ORIGIN_OPTION "\"",
					   get_rel_name(foreign->relid)),
				errhint("Drop the option, or import the table again."));

	Origin *origin = find_origin(origins, foreign->serverid, database);

	origin->tables = lappend(origin->tables, table);
	if (table->except != NULL)
	{
		origin->except = table->except;
		origin->options = table->options;
	}
}

List *
origins_in(Oid schema)
{
	Relation catalog = table_open(ForeignTableRelationId, AccessShareLock);
	TableScanDesc scan = table_beginscan_catalog(catalog, 0, NULL);
	List *origins = NIL;

	for (HeapTuple row; (row = heap_getnext(scan, ForwardScanDirection)) != NULL;)
	{
		Oid oid = ((Form_pg_foreign_table) GETSTRUCT(row))->ftrelid;

		CHECK_FOR_INTERRUPTS();
		if (get_rel_namespace(oid) != schema || !table_is_ours(oid))
			continue;

		const ForeignTable *foreign = GetForeignTable(oid);
		const char *record = options_find(foreign->options, ORIGIN_OPTION);

		if (record != NULL)
			add_table(&origins, foreign, hive_properties_from_json(record));
	}
	table_endscan(scan);
	table_close(catalog, AccessShareLock);
	return origins;
}
