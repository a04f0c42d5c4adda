/*
 * mirror.c
 *		Makes a foreign table say what the metastore says of a Hive table.
 */
#include "metastore/mirror.h"

#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_class.h"
#include "commands/comment.h"
#include "commands/defrem.h"
#include "executor/spi.h"
#include "foreign/foreign.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "commit/catalog.h"
#include "commit/partitions.h"
#include "table/partition.h"
#include "table/placement.h"
#include "texts.h"

/* What a user may set on an imported table.  They don't change what its files mean. */
static const char *const own_options[] = {"updatable", "shard", "compression", "compression_level"};

static void
run(const char *sql)
{
	if (SPI_execute(sql, false, 0) != SPI_OK_UTILITY)
		elog(ERROR, "could not run: %s", sql);
}

static char *
name_of(Oid table)
{
	return quote_qualified_identifier(get_namespace_name(get_rel_namespace(table)),
									  get_rel_name(table));
}

static Table *
describe(Oid oid)
{
	Relation relation = relation_open(oid, AccessShareLock);
	Table *table = table_describe(relation);

	relation_close(relation, NoLock);
	return table;
}

/* "OPTIONS (...)" that turns one list into the other; NULL if they agree. */
static char *
option_changes(List *present, List *wanted)
{
	StringInfo sql = makeStringInfo();
	ListCell *cell;

	foreach(cell, present)
		if (options_find(wanted, lfirst_node(DefElem, cell)->defname) == NULL)
			appendStringInfo(sql, ", DROP %s",
							 quote_identifier(lfirst_node(DefElem, cell)->defname));
	foreach(cell, wanted)
	{
		DefElem *option = lfirst(cell);
		const char *value = options_find(present, option->defname);

		if (!texts_equal(value, defGetString(option)))
			appendStringInfo(sql, ", %s %s %s", value ? "SET" : "ADD",
							 quote_identifier(option->defname),
							 quote_literal_cstr(defGetString(option)));
	}
	return sql->len > 0 ? psprintf("OPTIONS (%s)", sql->data + 2) : NULL;
}

/* All in one command, since a definition is checked as a whole at the end of each. */
static bool
alter(Oid table, List *actions)
{
	StringInfo sql = makeStringInfo();
	ListCell *cell;

	foreach(cell, actions)
		if (lfirst(cell) != NULL)
			appendStringInfo(sql, ", %s", (char *) lfirst(cell));
	if (sql->len > 0)
		run(psprintf("ALTER FOREIGN TABLE %s %s", name_of(table), sql->data + 2));
	return sql->len > 0;
}

static int
compare_placements(const ListCell *left, const ListCell *right)
{
	return strcmp(((Placement *) lfirst(left))->directory,
				  ((Placement *) lfirst(right))->directory);
}

/* Those of the metastore's partitions that are not where their keys would put them. */
static List *
find_relocated(const Table *table, List *partitions, HTAB *known)
{
	HTAB *relocated = path_set();
	List *placements = NIL;
	ListCell *cell;

	foreach(cell, partitions)
	{
		const MetastorePartition *partition = lfirst(cell);
		const char *directory = partition_respell_all(table, partition->name);
		const char *path = storage_locate(table->storage, partition->location);
		const char *below = path_below(table->path, path);
		bool is_in_place = below != NULL && list_length(path_split(below)) == table->key_count &&
						   texts_equal(partition_respell_all(table, below), directory);

		CHECK_FOR_INTERRUPTS();
		if (directory == NULL || (!path_set_add(known, directory) &&
								  (!is_in_place || path_set_has(relocated, directory))))
			ereport(
				ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("its partition %s has the same keys as another, but lies elsewhere",
					   pg_any_to_server(partition->name, (int) strlen(partition->name), PG_UTF8)));
		if (is_in_place)
			continue;
		storage_check_reach(table->storage, path);
		path_set_add(relocated, directory);
		placements = lappend(placements, placement_make(directory, path));
	}
	return placements;
}

/* Hive reads no directory that the metastore doesn't know, such as a dropped partition's. */
static List *
find_unknown(Table table, HTAB *known)
{
	List *placements = NIL;
	ListCell *cell;

	table.placements = NIL;
	foreach(cell, partitions_in_place(&table))
		if (!path_set_has(known, lfirst(cell)))
			placements = lappend(placements, placement_make(lfirst(cell), NULL));
	if (placements != NIL)
	{
		const char *first = ((Placement *) linitial(placements))->directory;

		ereport(WARNING,
				errmsg_plural("table \"%s\" hides %d directory that the metastore does not know",
							  "table \"%s\" hides %d directories that the metastore does not know",
							  list_length(placements), table.name, list_length(placements)),
				errdetail("The first is \"%s\".",
						  pg_any_to_server(first, (int) strlen(first), PG_UTF8)),
				errhint("Hive does not read them either. To add them, run MSCK REPAIR TABLE in "
						"Hive, and then hive.refresh."));
	}
	return placements;
}

static bool
update_placements(Oid oid, List *partitions)
{
	Table *table = describe(oid);

	if (table->key_count == 0)
		return false;

	HTAB *known = path_set();
	List *placements = find_relocated(table, partitions, known);
	List *present = GetForeignTable(oid)->options;

	placements = list_concat(placements, find_unknown(*table, known));
	list_sort(placements, compare_placements);
	return alter(oid,
				 list_make1(option_changes(
					 present, hive_property_set(copyObject(present), PLACEMENT_OPTION,
												placements_print(table->storage, placements)))));
}

static void
locate(const Mirror *mirror, HiveDefinition *definition)
{
	Storage *storage = storage_for_server(mirror->server);
	const char *path = storage_locate(storage, definition->location);

	storage_check_reach(storage, path);
	definition->location = storage_spell(storage, path);
}

void
mirror_create(const Mirror *mirror, MetastoreTable *source)
{
	ListCell *cell;

	locate(mirror, &source->definition);
	foreach(cell,
			hive_definition_sql(&source->definition, mirror->schema, mirror->name,
								GetForeignServer(mirror->server)->servername, mirror->options))
		run(lfirst(cell));
	update_placements(get_relname_relid(mirror->name, get_namespace_oid(mirror->schema, false)),
					  source->partitions);
}

static int
place_of(List *columns, const char *name)
{
	ListCell *cell;

	foreach(cell, columns)
		if (strcmp(((HiveColumn *) lfirst(cell))->name, name) == 0)
			return foreach_current_index(cell);
	return -1;
}

static HiveDefinition *
definition_now(Oid table)
{
	Relation relation = relation_open(table, AccessShareLock);
	HiveDefinition *definition = hive_definition_of(relation);

	relation_close(relation, NoLock);
	return definition;
}

/* An option that names a renamed column would be wrong between the two commands. */
static bool
is_named_by_option(const HiveDefinition *definition, const char *name)
{
	ListCell *cell;
	bool is_named = false;

	foreach(cell, definition->clustered_by)
		is_named |= strcmp(lfirst(cell), name) == 0;
	foreach(cell, definition->sorted_by)
		is_named |= strcmp(((HiveSortKey *) lfirst(cell))->name, name) == 0;
	return is_named;
}

/* A column was renamed if a new name stands where a name stood that is gone. */
static bool
rename_columns(Oid table, const HiveDefinition *wanted)
{
	const HiveDefinition *present = definition_now(table);
	List *old_names = list_concat_copy(present->columns, present->keys);
	List *new_names = list_concat_copy(wanted->columns, wanted->keys);
	bool has_renamed = false;
	ListCell *old;
	ListCell *new;

	forboth(old, present->columns, new, wanted->columns)
	{
		const char *from = ((HiveColumn *) lfirst(old))->name;
		const char *to = ((HiveColumn *) lfirst(new))->name;

		if (place_of(new_names, from) >= 0 || place_of(old_names, to) >= 0 ||
			is_named_by_option(present, from))
			continue;
		run(psprintf("ALTER FOREIGN TABLE %s RENAME %s TO %s", name_of(table),
					 quote_identifier(from), quote_identifier(to)));
		has_renamed = true;
	}
	return has_renamed;
}

static List *
alter_column(Oid table, const HiveDefinition *present, const HiveColumn *old,
			 const HiveDefinition *wanted, const HiveColumn *new)
{
	const char *hive_type;
	const char *old_type = hive_definition_column_type(present, old, &hive_type);
	const char *type = hive_definition_column_type(wanted, new, &hive_type);
	const char *name = quote_identifier(new->name);
	List *options = GetForeignColumnOptions(table, get_attnum(table, new->name));
	const char *changes =
		option_changes(options, hive_property_set(copyObject(options), "hive_type", hive_type));

	return list_make2(!texts_equal(old_type, type) ? psprintf("ALTER %s TYPE %s", name, type)
												   : NULL,
					  changes ? psprintf("ALTER %s %s", name, changes) : NULL);
}

static char *
add_column(const HiveDefinition *wanted, const HiveColumn *column)
{
	StringInfo sql = makeStringInfo();

	appendStringInfoString(sql, "ADD ");
	hive_definition_append_column(sql, wanted, column);
	return sql->data;
}

/* Fields are found by position, and a column can only be added last.  Those in order stay. */
static List *
column_actions(Oid table, const HiveDefinition *present, List *old, const HiveDefinition *wanted,
			   List *new)
{
	List *actions = NIL;
	int kept = 0;
	ListCell *cell;

	foreach(cell, old)
	{
		const HiveColumn *column = lfirst(cell);

		if (kept < list_length(new) &&
			strcmp(((HiveColumn *) list_nth(new, kept))->name, column->name) == 0)
			actions = list_concat(
				actions, alter_column(table, present, column, wanted, list_nth(new, kept++)));
		else
			actions = lappend(actions, psprintf("DROP %s", quote_identifier(column->name)));
	}
	for_each_from(cell, new, kept) actions = lappend(actions, add_column(wanted, lfirst(cell)));
	return actions;
}

static bool
has_action(List *actions)
{
	ListCell *cell;

	foreach(cell, actions)
		if (lfirst(cell) != NULL)
			return true;
	return false;
}

static bool
update_definition(const Mirror *mirror, Oid table, const HiveDefinition *wanted)
{
	const HiveDefinition *present = definition_now(table);
	List *present_options = GetForeignTable(table)->options;
	List *options = hive_properties_add(hive_definition_options(wanted), "", mirror->options);
	List *key_actions = column_actions(table, present, present->keys, wanted, wanted->keys);

	for (size_t i = 0; i < lengthof(own_options); i++)
		if (options_find(present_options, own_options[i]) != NULL)
			options = hive_property_set(options, own_options[i],
										options_find(present_options, own_options[i]));
	if (!has_action(key_actions))
		options = hive_property_set(options, PLACEMENT_OPTION,
									options_find(present_options, PLACEMENT_OPTION));
	return alter(table, lappend(list_concat(column_actions(table, present, present->columns, wanted,
														   wanted->columns),
											key_actions),
								option_changes(present_options, options)));
}

/* "column" is NULL for the table's own. */
static bool
update_comment(Oid table, const char *column, const char *comment)
{
	if (texts_equal(GetComment(table, RelationRelationId, column ? get_attnum(table, column) : 0),
					comment && *comment ? comment : NULL))
		return false;
	run(psprintf("COMMENT ON %s %s%s%s IS %s", column ? "COLUMN" : "FOREIGN TABLE", name_of(table),
				 column ? "." : "", column ? quote_identifier(column) : "",
				 comment ? quote_literal_cstr(comment) : "NULL"));
	return true;
}

static List *
local_paths(Oid oid)
{
	const Table *table = describe(oid);
	List *paths = path_is_local(table->path) ? list_make1(makeString(pstrdup(table->path))) : NIL;
	ListCell *cell;

	foreach(cell, table->placements)
	{
		const char *path = ((Placement *) lfirst(cell))->location;

		if (path != NULL && path_is_local(path))
			paths = lappend(paths, makeString(pstrdup(path)));
	}
	return paths;
}

/* The owner chose the metastore's table, so a refresh by another role must not name a path for it. */
static void
check_owner(Oid table, List *paths_before)
{
	if (has_privs_of_role(catalog_owner(table), ROLE_PG_READ_SERVER_FILES))
		return;

	HTAB *known = path_set();
	ListCell *cell;

	foreach(cell, paths_before)
		path_set_add(known, strVal(lfirst(cell)));
	foreach(cell, local_paths(table))
		if (!path_set_has(known, strVal(lfirst(cell))))
			ereport(
				ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied to give table \"%s\" a local path", get_rel_name(table)),
				errdetail("Its owner needs the privileges of \"pg_read_server_files\"."));
}

bool
mirror_update(const Mirror *mirror, Oid table, MetastoreTable *source)
{
	HiveDefinition *wanted = &source->definition;
	List *paths_before = local_paths(table);
	ListCell *cell;

	locate(mirror, wanted);

	bool has_changed = rename_columns(table, wanted);

	has_changed |= update_definition(mirror, table, wanted);
	has_changed |= update_comment(table, NULL, wanted->comment);
	foreach(cell, list_concat_copy(wanted->columns, wanted->keys))
		has_changed |= update_comment(table, ((HiveColumn *) lfirst(cell))->name,
									  ((HiveColumn *) lfirst(cell))->comment);
	has_changed |= update_placements(table, source->partitions);
	check_owner(table, paths_before);
	return has_changed;
}

void
mirror_drop(Oid table)
{
	run(psprintf("DROP FOREIGN TABLE %s", name_of(table)));
}
