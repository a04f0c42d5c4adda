/*
 * alter.c
 *		ALTER TABLE, TRUNCATE and ANALYZE.
 */
#include "hiveql/statement/partition.h"

#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "utils/builtins.h"

#include "commit/catalog.h"
#include "commit/change.h"
#include "hiveql/session/names.h"
#include "storage/path.h"
#include "table/pending.h"
#include "table/warehouse.h"

void
alter_properties(HiveDefinition *definition, const HqlStatement *statement)
{
	bool unsets = statement->alter == HQL_ALTER_UNSET_PROPERTIES;
	List *before =
		hive_property_set(list_copy(definition->properties), "comment", definition->comment);

	for (int i = 0; i < statement->properties.count; i++)
	{
		const HqlProperty *property = statement->properties.items[i];
		const char *key = run_text(&property->key);

		CHECK_FOR_INTERRUPTS();
		if (unsets && !statement->if_exists && strcmp(key, "EXTERNAL") != 0 &&
			options_find(before, key) == NULL)
			session_error(property->key.offset, ERRCODE_UNDEFINED_OBJECT,
						  "the property \"%s\" is not set", key);
		if (strcmp(key, "comment") == 0)
			definition->comment = run_text(&property->value);
		else
			definition->properties =
				hive_property_set(definition->properties, key, run_text(&property->value));
	}
}

/* Or a new table of its old name would share its files.  hive_fdw moves those that it manages. */
static void
move_files(Run *run, const Subject *subject, const char *schema, const char *name)
{
	Storage *storage = subject->table->storage;
	const char *from = subject->table->path;

	if (strcmp(from, location_in_database(storage, subject->schema, subject->name, false)) != 0)
		return;

	const char *to = location_in_database(storage, schema, name, true);
	HiveDefinition definition = *subject->definition;

	if (!location_is_vacant(storage, to))
		session_error(subject->offset, ERRCODE_DUPLICATE_FILE,
					  "cannot move the files of \"%s\" to %s, which is in use", subject->name,
					  storage_name(storage, "directory", to));
	definition.location = storage_spell(storage, to);
	from = storage_spell(storage, from);
	location_prepare(run, storage, to);
	run_sql(run, "SELECT hive.mv(%s, %s) WHERE EXISTS (SELECT FROM hive.ls(%s))",
			run_literal(path_join(from, "*")), run_literal(definition.location), run_literal(from));
	alter_definition(run, subject, &definition);
}

void
alter_rename(Run *run, const Subject *subject, const HqlTableName *new_name)
{
	const char *keyword = subject_keyword(subject);
	const char *schema;
	const char *name = subject_new_name(new_name, &schema);
	const char *sql = subject->sql;

	if (OidIsValid(subject->is_temporary ? session_find_temporary_table(schema, name)
										 : session_find_lasting_table(schema, name)))
		session_error(new_name->offset, ERRCODE_DUPLICATE_TABLE, "table \"%s.%s\" already exists",
					  session_database_of(schema), name);
	if (subject_owns_files(subject) && !subject->is_temporary)
		move_files(run, subject, schema, name);
	views_cut_loose(run, subject);
	if (subject->is_temporary && run_acts(run))
	{
		session_forget_temporary_table(subject->oid);
		name = session_name_temporary_table(schema, name);
	}
	else if (!subject->is_temporary && strcmp(schema, subject->schema) != 0)
	{
		/* Either name may be taken in the other schema. */
		const char *passing = psprintf("hiveql_renaming_%u", subject->oid);

		run_sql(run, "ALTER %s %s RENAME TO %s", keyword, sql, passing);
		run_sql(run, "ALTER %s %s SET SCHEMA %s", keyword,
				quote_qualified_identifier(subject->schema, passing), quote_identifier(schema));
		sql = quote_qualified_identifier(schema, passing);
	}
	run_sql(run, "ALTER %s %s RENAME TO %s", keyword, sql, quote_identifier(name));
	views_mend(run, name);
}

/* No ALTER in SQL does this, so that none can do it by mistake.  The files stay where they are. */
static void
stop_managing(Run *run, const Subject *subject, HiveDefinition *definition)
{
	const Table *table = subject->table;

	if (!table->is_managed)
		return;
	if (pending_find_pin(subject->oid) != NULL || subject->is_temporary)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("table \"%s\" cannot leave the warehouse's care", subject->name),
				errdetail("It is temporary, or this transaction has made or altered it."),
				errhint("Commit first, or make it with CREATE EXTERNAL TABLE."));
	definition->location = storage_spell(table->storage, table->path);
	definition->is_declared_managed = true;
	if (!run_acts(run))
		return;

	/* The ALTER that follows checks the privilege to name that place. */
	catalog_set_option(subject->oid, WAREHOUSE_ID_OPTION, NULL);
	catalog_set_option(subject->oid, "location", definition->location);
}

static void
set_properties(Run *run, const Subject *subject, HiveDefinition *definition,
			   const HqlStatement *statement)
{
	if (statement->partition != NULL)
		session_error(statement->partition->offset, ERRCODE_SYNTAX_ERROR,
					  "a partition has no table properties");
	alter_properties(definition, statement);
	for (int i = 0; i < statement->properties.count; i++)
	{
		const HqlProperty *property = statement->properties.items[i];

		if (strcmp(property->key.text, "EXTERNAL") != 0)
			continue;

		bool is_external = property->value.text && pg_strcasecmp(property->value.text, "TRUE") == 0;

		if (is_external)
			stop_managing(run, subject, definition);
		definition->is_declared_managed = !is_external && definition->location != NULL;
		definition->properties =
			hive_property_set(definition->properties, "EXTERNAL", is_external ? NULL : "FALSE");
	}
}

/* As in Hive, the partitions that it has stay where they are. */
static void
set_location(Run *run, const Subject *subject, HiveDefinition *definition,
			 const HqlString *location)
{
	Storage *storage = subject->table->storage;
	const char *path = location_path(storage, location);
	List *partitions = definition->keys ? partitions_matching(subject, NULL) : NIL;

	if (strcmp(path, location_of_table(subject) ? location_of_table(subject) : "") == 0)
		return;
	stop_managing(run, subject, definition);
	definition->location = storage_spell(storage, path);
	alter_definition(run, subject, definition);
	location_prepare(run, storage, path);
	partitions_place(run, subject, partitions);
}

static void
change_definition(Run *run, const Subject *subject, HiveDefinition *definition,
				  const HqlStatement *statement)
{
	switch (statement->alter)
	{
		case HQL_ALTER_SET_PROPERTIES:
		case HQL_ALTER_UNSET_PROPERTIES:
			set_properties(run, subject, definition, statement);
			break;
		case HQL_ALTER_SET_SERDE_PROPERTIES:
			definition->serde_properties =
				subject_set_properties(definition->serde_properties, statement->properties);
			break;
		case HQL_ALTER_SET_FILE_FORMAT:
			definition->serde = NULL;
			subject_set_format(definition, NULL, statement->file_format);
			break;
		case HQL_ALTER_SET_SERDE:
			subject_set_format(definition, statement->row_format, NULL);
			break;
		case HQL_ALTER_CLUSTER:
			subject_set_buckets(definition, statement->buckets);
			break;
		case HQL_ALTER_NOT_SORTED:
			definition->sorted_by = NIL;
			break;
		case HQL_ALTER_SKEW:
			definition->skew = subject_skew(run, statement);
			break;
		default:
			alter_columns(definition, statement);
	}
	subject_check_format(definition, statement->offset);
}

/* The options that say how a row is divided and spelt.  Buckets are checked by each scan. */
static List *
dialect_of(const HiveDefinition *definition)
{
	HiveDefinition bare = *definition;

	bare.location = NULL;
	bare.buckets = 0;
	return hive_property_set(hive_definition_options(&bare), HIVE_PROPERTIES_OPTION, NULL);
}

char *
alter_reading(const HiveDefinition *definition)
{
	List *options = dialect_of(definition);
	ListCell *cell;

	foreach(cell, definition->columns)
		options = hive_property_set(options, psprintf("%d", foreach_current_index(cell)),
									((HiveColumn *) lfirst(cell))->type);
	return hive_properties_to_json(show_sorted(options));
}

/* Hive would go on reading each of them as it was written. */
static void
warn_of_partitions(const Subject *subject, const HiveDefinition *after)
{
	ListCell *cell;

	if (after->keys == NIL ||
		equal(show_sorted(dialect_of(subject->definition)), show_sorted(dialect_of(after))))
		return;
	foreach(cell, partitions_matching(subject, NULL))
		if (((Partition *) lfirst(cell))->files != NIL)
		{
			ereport(WARNING,
					errmsg("the partitions that \"%s\" has are read in the new format too",
						   subject->name),
					errhint("If their files are in the old one, keep them in another table."));
			return;
		}
}

static void
alter_table(Run *run, const Subject *subject, const HqlStatement *statement)
{
	HiveDefinition *definition = subject_of(subject->oid, subject->offset)->definition;

	if (statement->alter == HQL_ALTER_SET_LOCATION)
	{
		set_location(run, subject, definition, &statement->location);
		return;
	}
	change_definition(run, subject, definition, statement);
	if (statement->partition != NULL)
	{
		if (strcmp(alter_reading(definition), alter_reading(subject->definition)) != 0)
			ereport(
				ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("a partition cannot have a format or columns of its own"),
				errhint("Alter the whole table: all its partitions are then read in the new way."),
				session_errposition(statement->partition->offset));
		return;
	}
	if (run->mode != RUN_DRY)
		warn_of_partitions(subject, definition);
	alter_definition(run, subject, definition);
}

void
statement_alter_table(Run *run, const HqlStatement *statement)
{
	Subject *subject = subject_named(&statement->table);

	subject_require_view(subject, false);
	subject_own(run, subject);
	if (statement->alter == HQL_ALTER_RENAME)
	{
		alter_rename(run, subject, &statement->new_name);
		return;
	}
	if (statement->alter == HQL_ALTER_SET_OWNER)
	{
		run_sql(run, "ALTER TABLE %s OWNER TO %s", subject->sql, subject_role(&statement->name));
		return;
	}
	subject_require_files(subject);
	if (statement->partition != NULL && partitions_matching(subject, statement->partition) == NIL)
		session_error(statement->partition->offset, ERRCODE_UNDEFINED_OBJECT,
					  "table \"%s\" has no such partition", subject->name);
	switch (statement->alter)
	{
		case HQL_ALTER_ADD_PARTITIONS:
			partitions_add(run, subject, statement);
			break;
		case HQL_ALTER_DROP_PARTITIONS:
			drop_purging(run, subject, statement, partitions_drop);
			break;
		case HQL_ALTER_RENAME_PARTITION:
			partitions_rename(run, subject, statement);
			break;
		case HQL_ALTER_EXCHANGE_PARTITION:
			partitions_exchange(run, subject, statement);
			break;
		case HQL_ALTER_CONCATENATE:
			run_call(run, "SELECT hive.compact(%s, partition => %s)", run_literal(subject->sql),
					 partition_argument(
						 subject, partition_clause_directory(subject, statement->partition, true)));
			break;
		case HQL_ALTER_TOUCH:
		case HQL_ALTER_UPDATE_STATISTICS:
		case HQL_ALTER_CONSTRAINT:
			break;
		default:
			if (statement->alter == HQL_ALTER_SET_LOCATION && statement->partition != NULL)
				partitions_relocate(run, subject, statement);
			else
				alter_table(run, subject, statement);
	}
}

void
statement_truncate(Run *run, const HqlStatement *statement)
{
	Subject *subject = subject_named(&statement->table);
	ListCell *cell;

	subject_require_view(subject, false);
	subject_require_right(subject, ACL_TRUNCATE);
	if (subject_is_external(subject))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot truncate the external table \"%s\"", subject->name),
				errhint("To remove its files, SET TBLPROPERTIES ('EXTERNAL' = 'FALSE') first."),
				session_errposition(subject->offset));
	if (subject->definition->keys == NIL && statement->partition == NULL)
	{
		run_sql(run, "TRUNCATE %s", subject->sql);
		return;
	}
	if (statement->partition != NULL && partition_clause_is_whole(subject, statement->partition))
		partition_named(subject, statement->partition);
	if (!run_acts(run))
		return;

	/* The partitions stay, and are empty. */
	Change *change = change_begin(catalog_table(subject->oid, RowExclusiveLock), CHANGE_OVERWRITE);

	foreach(cell, partitions_matching(subject, statement->partition))
		change_add_partition(change, ((Partition *) lfirst(cell))->directory);
	change_finish(change);
}

void
statement_analyze(Run *run, const HqlStatement *statement)
{
	Subject *subject = subject_named(&statement->table);

	subject_require_view(subject, false);
	if (statement->partition != NULL)
		partitions_matching(subject, statement->partition);
	for (int i = 0; i < statement->names.count; i++)
		if (subject_find_column(subject_columns(subject), statement->names.items[i]->text) == NULL)
			session_error(statement->names.items[i]->offset, ERRCODE_UNDEFINED_COLUMN,
						  "table \"%s\" has no column \"%s\"", subject->name,
						  statement->names.items[i]->text);
	if (!statement->noscan)
		run_sql(run, "ANALYZE %s", subject->sql);
}
