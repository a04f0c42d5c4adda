/*
 * table.h
 *		A foreign table's definition: where its files are, and where each column comes from.
 */
#ifndef HIVE_TABLE_H
#define HIVE_TABLE_H

#include "storage/storage.h"
#include "table/options.h"

#include "access/tupdesc.h"
#include "utils/relcache.h"

typedef struct TableColumn
{
	ColumnRole role;
	int index; /* among the data columns, or among the keys */
} TableColumn;

typedef struct Table
{
	const char *name;
	Storage *storage;
	const char *path; /* a directory, a file or a glob */
	TableOptions options;
	Dialect dialect;
	Schema schema;
	TupleDesc descriptor;
	TableColumn *columns; /* by attribute number, less one */

	/* The partition keys, in directory order. */
	int key_count;
	AttrNumber *keys;

	bool is_managed;
	const char *managed_id; /* see warehouse.h; NULL until the CREATE has ended */
	List *placements;		/* see placement.h */
	struct TableView *view; /* see view.h; if NULL, each listing opens its own */
} Table;

/* Raises an error if the options don't fit the columns. */
extern Table *table_describe(Relation relation);

/* Among the options of a result, this and a column's name give that column's "hive_type". */
#define TABLE_RESULT_TYPE "hive_type."

/*
 * A table that is in no catalog, such as an export's.  "options" are a table's, as DefElems, with
 * the location among them.  The Storage is of no table.
 */
extern Table *table_of_result(Storage *storage, const char *name, TupleDesc descriptor,
							  List *options);

/* Is it a foreign table of this wrapper? */
extern bool table_is_ours(Oid relation);

/* The column, or the data column, with exactly that name or else with it in another case; or 0. */
extern AttrNumber table_find_column(const Table *table, const char *name, bool is_data);

/* The value of a file_name column. */
extern Datum table_file_name(const Table *table, const char *path);

#define table_oid(definition) ((definition)->storage->table)
#define table_attribute(table, number) TupleDescAttr((table)->descriptor, (number) -1)
#define table_key_name(table, key) NameStr(table_attribute(table, (table)->keys[key])->attname)

#endif
