/*
 * look.c
 *		hive.ls, hive.stat, hive.du and hive.store_health.
 */
#include "dfs/operand.h"

#include <sys/stat.h>

#include "funcapi.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "storage/server.h"
#include "table/warehouse.h"

/* For a command that gives rows about its first argument. */
static Operand
start_looking(FunctionCallInfo fcinfo, int required)
{
	operand_require(fcinfo, required);
	InitMaterializedSRF(fcinfo, 0);
	return operand_of(fcinfo, 0, PLACE_READ);
}

static void
put_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

static char *
permission_text(bool is_directory, int permissions)
{
	char *text = pstrdup(is_directory ? "drwxrwxrwx" : "-rwxrwxrwx");

	for (int bit = 0; bit < 9; bit++)
		if (!(permissions & (1 << bit)))
			text[9 - bit] = '-';
	if (permissions & S_ISVTX)
		text[9] = text[9] == 'x' ? 't' : 'T';
	return text;
}

static bool
is_showable(const char *name)
{
	return *name != '\0' && pg_verifymbstr(name, (int) strlen(name), true);
}

static void
put_status(const Operand *operand, const PathItem *item, void *fcinfo)
{
	const StorageVersion *version = &item->entry.version;
	StorageDetails details = storage_details(item->source, &item->entry);
	bool is_directory = item->entry.kind == STORAGE_DIRECTORY;
	Datum values[] = {operand_show(operand->storage, item->path),
					  BoolGetDatum(is_directory),
					  Int64GetDatum(is_directory ? 0 : version->size),
					  TimestampTzGetDatum(time_t_to_timestamptz(0) + version->modified / 1000),
					  CStringGetTextDatum(permission_text(is_directory, details.permissions)),
					  Int32GetDatum(details.replication),
					  CStringGetTextDatum(details.owner),
					  CStringGetTextDatum(details.group)};
	bool nulls[] = {false,
					false,
					false,
					version->modified == 0,
					false,
					is_directory,
					!is_showable(details.owner),
					!is_showable(details.group)};

	put_row(fcinfo, values, nulls);
}

static List *
match_to_list(Operand *operand)
{
	List *matches = operand_match(operand, operand_is_home(operand->storage, operand->path));

	browse_expect(operand->browser, matches);
	return matches;
}

SQL_FUNCTION(hive_ls);

Datum
hive_ls(PG_FUNCTION_ARGS)
{
	Operand operand = start_looking(fcinfo, 3);
	bool is_recursive = PG_GETARG_BOOL(1);
	bool enters = !PG_GETARG_BOOL(2);
	List *matches = enters ? match_to_list(&operand) : operand_match(&operand, false);
	ListCell *cell;
	ListCell *child;

	/* As Hadoop does, the files that were named come before the directories. */
	foreach(cell, matches)
		if (!enters || !item_is_tree((PathItem *) lfirst(cell)))
			put_status(&operand, lfirst(cell), fcinfo);
	foreach(cell, enters ? matches : NIL)
	{
		const PathItem *item = lfirst(cell);

		if (is_recursive)
			browse_expect_tree(operand.browser, item);
		foreach(child, item_is_tree(item) ? operand_children(&operand, item) : NIL)
			if (is_recursive)
				operand_walk(&operand, lfirst(child), put_status, fcinfo);
			else
				put_status(&operand, lfirst(child), fcinfo);
	}
	browse_close(operand.browser);
	return (Datum) 0;
}

SQL_FUNCTION(hive_stat);

Datum
hive_stat(PG_FUNCTION_ARGS)
{
	Operand operand = start_looking(fcinfo, 1);
	ListCell *cell;

	foreach(cell, operand_match(&operand, true))
		put_status(&operand, lfirst(cell), fcinfo);
	browse_close(operand.browser);
	return (Datum) 0;
}

typedef struct Usage
{
	int64 files;
	int64 directories; /* with the one asked about */
	int64 bytes;
} Usage;

static void
count_item(const Operand *operand, const PathItem *item, void *state)
{
	Usage *usage = state;

	if (item_is_tree(item))
		usage->directories++;
	else
	{
		usage->files++;
		usage->bytes += item->entry.kind == STORAGE_FILE ? item->entry.version.size : 0;
	}
}

SQL_FUNCTION(hive_du);

Datum
hive_du(PG_FUNCTION_ARGS)
{
	Operand operand = start_looking(fcinfo, 2);
	ListCell *cell;
	ListCell *part;

	foreach(cell, match_to_list(&operand))
	{
		PathItem *item = lfirst(cell);
		bool is_whole = PG_GETARG_BOOL(1) || !item_is_tree(item);

		browse_expect_tree(operand.browser, item);
		foreach(part, is_whole ? list_make1(item) : operand_children(&operand, item))
		{
			Usage usage = {0};

			operand_walk(&operand, lfirst(part), count_item, &usage);

			Datum values[] = {operand_show(operand.storage, ((PathItem *) lfirst(part))->path),
							  Int64GetDatum(usage.directories), Int64GetDatum(usage.files),
							  Int64GetDatum(usage.bytes)};
			bool nulls[lengthof(values)] = {0};

			put_row(fcinfo, values, nulls);
		}
	}
	browse_close(operand.browser);
	return (Datum) 0;
}

SQL_FUNCTION(hive_store_health);

Datum
hive_store_health(PG_FUNCTION_ARGS)
{
	InitMaterializedSRF(fcinfo, 0);

	Storage *storage = storage_for_server(operand_server(fcinfo));
	const Server *server = server_describe(storage->server);
	StorageHealth health =
		storage_health(storage, server->scheme == SCHEME_FILE ? warehouse_find(storage) : NULL);
	int64 figures[] = {health.capacity,		  health.used,			health.remaining,
					   health.live_nodes,	  health.dead_nodes,	health.under_replicated_blocks,
					   health.missing_blocks, health.corrupt_blocks};
	Datum values[1 + lengthof(figures)] = {CStringGetTextDatum(server->storage)};
	bool nulls[lengthof(values)] = {0};

	for (size_t i = 0; i < lengthof(figures); i++)
	{
		values[i + 1] = Int64GetDatum(figures[i]);
		nulls[i + 1] = figures[i] < 0;
	}
	put_row(fcinfo, values, nulls);
	return (Datum) 0;
}
