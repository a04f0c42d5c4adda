/*
 * placement.c
 *		The option "partition_locations".
 */
#include "table/placement.h"

#include "commands/defrem.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/jsonb.h"

#include "storage/path.h"
#include "table/partition.h"
#include "texts.h"

static NO_RETURN void
refuse(const char *detail)
{
	ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
			errmsg("invalid value for option \"" PLACEMENT_OPTION "\""), errdetail("%s", detail),
			errhint("Leave the option to hive.add_partition and hive.drop_partition."));
}

List *
placements_parse(const Storage *storage, const char *option)
{
	if (option == NULL)
		return NIL;

	Jsonb *json = DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(option)));
	JsonbIterator *iterator = JsonbIteratorInit(&json->root);
	JsonbIteratorToken token;
	JsonbValue value;
	List *placements = NIL;

	if (!JB_ROOT_IS_OBJECT(json))
		refuse("It must be a JSON object.");
	while ((token = JsonbIteratorNext(&iterator, &value, true)) != WJB_DONE)
	{
		if (token != WJB_KEY)
			continue;

		Placement *placement = palloc0(sizeof(Placement));

		placement->directory = pg_server_to_any(
			pnstrdup(value.val.string.val, value.val.string.len), value.val.string.len, PG_UTF8);
		JsonbIteratorNext(&iterator, &value, true);
		if (value.type == jbvString)
		{
			char *location = pnstrdup(value.val.string.val, value.val.string.len);

			placement->location = storage ? storage_locate(storage, location) : location;
		}
		else if (value.type != jbvNull)
			refuse("Each value must be a path or null.");
		placements = lappend(placements, placement);
	}
	return placements;
}

char *
placements_print(const Storage *storage, List *placements)
{
	StringInfoData text;
	ListCell *cell;

	if (placements == NIL)
		return NULL;
	initStringInfo(&text);
	foreach(cell, placements)
	{
		const Placement *placement = lfirst(cell);

		appendStringInfoString(&text, text.len == 0 ? "{" : ", ");
		escape_json(&text, pg_any_to_server(placement->directory,
											(int) strlen(placement->directory), PG_UTF8));
		appendStringInfoString(&text, ": ");
		if (placement->location == NULL)
			appendStringInfoString(&text, "null");
		else
			escape_json(&text, storage_spell(storage, placement->location));
	}
	appendStringInfoChar(&text, '}');
	return text.data;
}

List *
placements_locations(List *placements)
{
	List *locations = NIL;
	ListCell *cell;

	foreach(cell, placements)
		if (((Placement *) lfirst(cell))->location != NULL)
			locations = texts_add(locations, ((Placement *) lfirst(cell))->location);
	return locations;
}

List *
placements_resolve(const Table *table)
{
	List *locations = placements_locations(table->placements);
	ListCell *cell;

	foreach(cell, locations)
	{
		CHECK_FOR_INTERRUPTS();
		lfirst(cell) = storage_resolve(table->storage, lfirst(cell));
	}
	return locations;
}

void
placements_check(const Table *table)
{
	ListCell *cell;

	foreach(cell, table->placements)
	{
		const char *directory = ((Placement *) lfirst(cell))->directory;
		char *respelt = partition_respell_all(table, directory);

		if (respelt == NULL || strcmp(respelt, directory) != 0 || table->key_count == 0 ||
			list_length(path_split(directory)) != table->key_count)
			refuse(psprintf("\"%s\" is not the name of a partition of the table.",
							pg_any_to_server(directory, (int) strlen(directory), PG_UTF8)));
	}
}

Placement *
placement_make(const char *directory, const char *location)
{
	Placement *placement = palloc(sizeof(Placement));

	*placement = (Placement){directory, location};
	return placement;
}
