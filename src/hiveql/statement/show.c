/*
 * show.c
 *		SHOW, and how names, strings and properties are printed.
 */
#include "hiveql/statement/partition.h"

#include "catalog/pg_collation.h"
#include "commands/defrem.h"
#include "utils/builtins.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"

#include "commit/catalog.h"
#include "hiveql/session/names.h"
#include "value/hive_type.h"

/* Hive makes ".*" of each "*", and takes the rest as a regular expression. */
static text *
expression_of(const char *pattern)
{
	StringInfo expression = makeStringInfo();

	appendStringInfoString(expression, "^(?:");
	for (const char *at = pattern; *at != '\0'; at++)
		if (*at == '*')
			appendStringInfoString(expression, at > pattern && at[-1] == '.' ? "*" : ".*");
		else if (*at != ' ')
			appendStringInfoChar(expression, *at);
	appendStringInfoString(expression, ")$");
	return cstring_to_text(expression->data);
}

List *
show_matching(List *names, const HqlString *pattern)
{
	text *expression = run_text(pattern) ? expression_of(pattern->text) : NULL;
	List *kept = NIL;
	ListCell *cell;

	list_sort(names, texts_compare);
	foreach(cell, names)
	{
		CHECK_FOR_INTERRUPTS();
		if ((kept == NIL || strcmp(llast(kept), lfirst(cell)) != 0) &&
			(expression == NULL ||
			 DatumGetBool(DirectFunctionCall2Coll(texticregexeq, C_COLLATION_OID,
												  CStringGetTextDatum(lfirst(cell)),
												  PointerGetDatum(expression)))))
			kept = lappend(kept, lfirst(cell));
	}
	return kept;
}

void
show_names(Run *run, List *names, const HqlString *pattern)
{
	ListCell *cell;

	foreach(cell, show_matching(names, pattern))
		run_print(run, "%s", (char *) lfirst(cell));
}

void
show_lines(Run *run, const char *text)
{
	for (const char *line = text; *line != '\0'; line += *line != '\0')
	{
		int length = (int) strcspn(line, "\n");

		run_print(run, "%.*s", length, line);
		line += length;
	}
}

char *
show_name(const char *name)
{
	StringInfo quoted = makeStringInfo();

	appendStringInfoChar(quoted, '`');
	for (; *name != '\0'; name++)
		appendBinaryStringInfo(quoted, *name == '`' ? "``" : name, *name == '`' ? 2 : 1);
	appendStringInfoChar(quoted, '`');
	return quoted->data;
}

char *
show_string(const char *text)
{
	static const char plain[] = "\\';\t\n\r";
	static const char escaped[] = "\\';tnr";
	StringInfo quoted = makeStringInfo();

	appendStringInfoChar(quoted, '\'');
	for (; *text != '\0'; text++)
		if (strchr(plain, *text) != NULL)
			appendStringInfo(quoted, "\\%c", escaped[strchr(plain, *text) - plain]);
		else
			appendStringInfoChar(quoted, *text);
	appendStringInfoChar(quoted, '\'');
	return quoted->data;
}

List *
show_sorted(List *properties)
{
	List *sorted = list_copy(properties);

	list_sort(sorted, texts_compare_names);
	return sorted;
}

char *
show_property_lines(List *properties)
{
	StringInfo lines = makeStringInfo();
	ListCell *cell;

	foreach(cell, show_sorted(properties))
		appendStringInfo(lines, "%s  %s=%s", lines->len > 0 ? ", \n" : "",
						 show_string(lfirst_node(DefElem, cell)->defname),
						 show_string(defGetString(lfirst(cell))));
	return lines->data;
}

char *
show_property_map(List *properties)
{
	List *pairs = NIL;
	ListCell *cell;

	foreach(cell, show_sorted(properties))
		pairs = lappend(pairs, psprintf("%s=%s", lfirst_node(DefElem, cell)->defname,
										defGetString(lfirst(cell))));
	return psprintf("{%s}", run_join(pairs));
}

typedef struct Tally
{
	int64 files;
	int64 bytes;
	int64 smallest;
	int64 largest;
	int64 modified; /* in milliseconds */
} Tally;

static Tally
tally_of(List *partitions)
{
	Tally tally = {0};
	ListCell *partition;
	ListCell *cell;

	foreach(partition, partitions)
		foreach(cell, ((Partition *) lfirst(partition))->files)
		{
			const StorageVersion *version = &((PartitionFile *) lfirst(cell))->version;

			tally.smallest =
				tally.files++ == 0 ? version->size : Min(tally.smallest, version->size);
			tally.largest = Max(tally.largest, version->size);
			tally.bytes += version->size;
			tally.modified = Max(tally.modified, version->modified / 1000000);
		}
	return tally;
}

List *
show_add_sizes(List *properties, List *partitions)
{
	Tally tally = tally_of(partitions);

	properties = hive_property_set(properties, "numFiles", psprintf(INT64_FORMAT, tally.files));
	return hive_property_set(properties, "totalSize", psprintf(INT64_FORMAT, tally.bytes));
}

List *
show_table_properties(const Subject *subject)
{
	const HiveDefinition *definition = subject->definition;
	List *properties =
		hive_property_set(list_copy(definition->properties), "comment", definition->comment);

	if (subject_is_external(subject))
		properties = hive_property_set(properties, "EXTERNAL", "TRUE");
	if (location_of_table(subject) != NULL && definition->keys == NIL)
		properties = show_add_sizes(properties, partitions_matching(subject, NULL));
	return show_sorted(properties);
}

static List *
table_names(const char *schema, bool only_views)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, database_relations(schema))
		if (!only_views || get_rel_relkind(lfirst_oid(cell)) == RELKIND_VIEW)
			names = lappend(names, (void *) session_table_name(lfirst_oid(cell), &schema));
	return list_delete_ptr(names, NULL);
}

void
statement_show_tables(Run *run, const HqlStatement *statement)
{
	show_names(
		run, table_names(database_schema(&statement->database), statement->kind == HQL_SHOW_VIEWS),
		&statement->pattern);
}

void
statement_show_columns(Run *run, const HqlStatement *statement)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, subject_columns(subject_named(&statement->table)))
		names = lappend(names, pstrdup(((HiveColumn *) lfirst(cell))->name));
	foreach(cell, statement->pattern.text ? show_matching(names, &statement->pattern) : names)
		run_print(run, "%s", show_padded(lfirst(cell)));
}

void
statement_show_partitions(Run *run, const HqlStatement *statement)
{
	Subject *subject = subject_named(&statement->table);
	ListCell *cell;

	if (subject->kind == RELKIND_VIEW)
	{
		show_names(run, view_partitions_matching(subject, statement->partition), &(HqlString){0});
		return;
	}
	partitions_require_sight(subject);
	foreach(cell, partitions_matching(subject, statement->partition
												   ? statement->partition
												   : &(HqlPartition){.offset = subject->offset}))
		run_print(run, "%s", partition_shown(subject, ((Partition *) lfirst(cell))->directory));
}

void
statement_show_properties(Run *run, const HqlStatement *statement)
{
	Subject *subject = subject_named(&statement->table);
	List *properties = show_table_properties(subject);
	const char *key = run_text(&statement->key);
	ListCell *cell;

	if (key != NULL && options_find(properties, key) != NULL)
		run_print(run, "%s\t ", options_find(properties, key));
	else if (key != NULL)
		run_print(run, "Table %s.%s does not have property: %s\t ",
				  session_database_of(subject->schema), subject->name, key);
	foreach(cell, key ? NIL : properties)
		run_print(run, "%s\t%s", lfirst_node(DefElem, cell)->defname, defGetString(lfirst(cell)));
}

static char *
thrift_type(const HiveType *type)
{
	static const char *const names[] = {[HIVE_BOOLEAN] = "bool",
										[HIVE_TINYINT] = "byte",
										[HIVE_SMALLINT] = "i16",
										[HIVE_INT] = "i32",
										[HIVE_BIGINT] = "i64"};
	StringInfo text = makeStringInfo();
	ListCell *cell;

	if (type->kind <= HIVE_BIGINT)
		return pstrdup(names[type->kind]);
	if (!hive_kind_is_nested(type->kind))
		return hive_type_text(type);
	appendStringInfo(text, "%s<", type->kind == HIVE_ARRAY ? "list" : hive_kind_name(type->kind));
	foreach(cell, type->parts)
	{
		const HiveType *part = lfirst(cell);
		bool is_field = type->kind == HIVE_STRUCT;

		appendStringInfo(text, "%s%s%s%s", foreach_current_index(cell) > 0 ? "," : "",
						 is_field ? part->name : "", is_field ? ":" : "", thrift_type(part));
	}
	return psprintf("%s>", text->data);
}

static char *
thrift_struct(const char *name, List *columns)
{
	List *fields = NIL;
	ListCell *cell;

	foreach(cell, columns)
		fields = lappend(fields,
						 psprintf("%s %s",
								  thrift_type(hive_type_parse(((HiveColumn *) lfirst(cell))->type)),
								  ((HiveColumn *) lfirst(cell))->name));
	return columns ? psprintf("struct %s { %s}", name, run_join(fields)) : "";
}

static void
show_extended(Run *run, const Subject *subject, const HqlPartition *clause)
{
	const HiveDefinition *definition = subject_shape(subject);
	const char *path = location_of_table(subject);
	List *partitions = path ? partitions_matching(subject, clause) : NIL;
	Tally tally = tally_of(partitions);

	if (clause != NULL && path != NULL)
		path = partition_named(subject, clause)->path;
	run_print(run, "tableName:%s", subject->name);
	run_print(run, "owner:%s", GetUserNameFromId(catalog_owner(subject->oid), false));
	run_print(run, "location:%s", path ? location_shown(path) : "null");
	show_lines(run, "inputformat:" HIVE_TEXT_INPUT "\noutputformat:" HIVE_TEXT_OUTPUT);
	run_print(run, "columns:%s", thrift_struct("columns", definition->columns));
	run_print(run, "partitioned:%s", definition->keys ? "true" : "false");
	run_print(run, "partitionColumns:%s", thrift_struct("partition_columns", definition->keys));
	if (partitions != NIL)
		show_lines(run, psprintf("totalNumberFiles:" INT64_FORMAT "\ntotalFileSize:" INT64_FORMAT
								 "\nmaxFileSize:" INT64_FORMAT "\nminFileSize:" INT64_FORMAT
								 "\nlastAccessTime:unknown\nlastUpdateTime:" INT64_FORMAT,
								 tally.files, tally.bytes, tally.largest, tally.smallest,
								 tally.modified));
	run_print(run, "%s", "");
}

void
statement_show_table_extended(Run *run, const HqlStatement *statement)
{
	const char *schema = database_schema(&statement->database);
	ListCell *cell;

	foreach(cell, show_matching(table_names(schema, false), &statement->pattern))
		show_extended(run, subject_of(session_table(schema, lfirst(cell), -1), statement->offset),
					  statement->partition);
}

static char *
column_lines(List *columns)
{
	StringInfo lines = makeStringInfo();
	ListCell *cell;

	foreach(cell, columns)
	{
		const HiveColumn *column = lfirst(cell);

		appendStringInfo(lines, "%s  %s %s", lines->len > 0 ? ", \n" : "", show_name(column->name),
						 column->type);
		if (column->comment != NULL)
			appendStringInfo(lines, " COMMENT %s", show_string(column->comment));
	}
	return lines->data;
}

/* Hive prints these without backquotes. */
static const char *
bare_name(const char *name)
{
	return quote_identifier(name) == name && *name != '_' ? name : show_name(name);
}

static void
append_buckets(StringInfo text, const HiveDefinition *definition)
{
	ListCell *cell;

	foreach(cell, definition->clustered_by)
		appendStringInfo(text, "%s  %s", foreach_current_index(cell) ? ", \n" : "CLUSTERED BY ( \n",
						 bare_name(lfirst(cell)));
	foreach(cell, definition->sorted_by)
		appendStringInfo(text, "%s  %s %s",
						 foreach_current_index(cell) ? ", \n" : ") \nSORTED BY ( \n",
						 bare_name(((HiveSortKey *) lfirst(cell))->name),
						 ((HiveSortKey *) lfirst(cell))->is_descending ? "DESC" : "ASC");
	appendStringInfo(text, ") \nINTO %d BUCKETS\n", definition->buckets);
}

static void
append_storage(StringInfo text, const Subject *subject)
{
	const HiveDefinition *definition = subject->definition;
	const char *path =
		subject->is_temporary && !definition->location ? NULL : location_of_table(subject);

	if (definition->buckets > 0)
		append_buckets(text, definition);
	if (definition->skew != NULL)
		appendStringInfo(text, "%s\n", definition->skew);
	appendStringInfo(text, "ROW FORMAT SERDE \n  %s \n",
					 show_string(definition->serde ? definition->serde : HIVE_SIMPLE_SERDE));
	if (definition->serde_properties != NIL)
		appendStringInfo(text, "WITH SERDEPROPERTIES ( \n%s) \n",
						 show_property_lines(definition->serde_properties));
	appendStringInfoString(text, "STORED AS INPUTFORMAT \n  '" HIVE_TEXT_INPUT
								 "' \nOUTPUTFORMAT \n  '" HIVE_TEXT_OUTPUT "'\n");
	if (path != NULL)
		appendStringInfo(text, "LOCATION\n  %s\n", show_string(location_shown(path)));
	if (definition->properties != NIL)
		appendStringInfo(text, "TBLPROPERTIES (\n%s)", show_property_lines(definition->properties));
}

const char *
show_view_text(const Subject *view)
{
	const char *own = options_find(view->view_facts, "text");

	return own ? own
			   : TextDatumGetCString(
					 DirectFunctionCall1(pg_get_viewdef, ObjectIdGetDatum(view->oid)));
}

static void
append_view(StringInfo text, const Subject *view, const char *name)
{
	List *names = NIL;
	bool renames = false;
	ListCell *cell;

	foreach(cell, view->definition->columns)
	{
		const char *column = ((HiveColumn *) lfirst(cell))->name;
		const char *source =
			options_find(view->view_facts, psprintf("source.%d", foreach_current_index(cell) + 1));

		names = lappend(names, show_name(column));
		renames |= source != NULL && strcmp(source, column) != 0;
	}

	List *keys = list_copy_tail(names, list_length(subject_shape(view)->columns));

	appendStringInfo(
		text, "CREATE VIEW %s%s%s AS %s", name, renames ? psprintf(" (%s)", run_join(names)) : "",
		keys ? psprintf(" PARTITIONED ON (%s)", run_join(keys)) : "", show_view_text(view));
}

void
statement_show_create_table(Run *run, const HqlStatement *statement)
{
	Subject *subject = subject_named(&statement->table);
	const HiveDefinition *definition = subject->definition;
	const char *database = statement->table.database.text;
	char *name = show_name(database ? psprintf("%s.%s", database, subject->name) : subject->name);
	StringInfo text = makeStringInfo();

	if (subject->kind == RELKIND_VIEW || subject->kind == RELKIND_MATVIEW)
		append_view(text, subject, name);
	else
	{
		appendStringInfo(text, "CREATE %s%sTABLE %s(\n%s)\n",
						 subject->is_temporary ? "TEMPORARY " : "",
						 subject_is_external(subject) ? "EXTERNAL " : "", name,
						 column_lines(show_described(definition)));
		if (definition->comment != NULL)
			appendStringInfo(text, "COMMENT %s\n", show_string(definition->comment));
		if (definition->keys != NIL)
			appendStringInfo(text, "PARTITIONED BY ( \n%s)\n", column_lines(definition->keys));
		if (subject->table != NULL)
			append_storage(text, subject);
	}
	show_lines(run, text->data);
}
