/*
 * hive_definition.c
 *		Hive's description of a table as SQL, and a relation as such a description.
 */
#include "table/hive_definition.h"

#include "catalog/pg_class.h"
#include "commands/comment.h"
#include "commands/defrem.h"
#include "foreign/foreign.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "table/bucket.h"
#include "texts.h"
#include "value/hive_type.h"

char *
hive_definition_column_type(const HiveDefinition *definition, const HiveColumn *column,
							const char **hive_type)
{
	bool is_string =
		hive_definition_has_only_strings(definition) && !list_member_ptr(definition->keys, column);
	HiveType *type = hive_type_parse(is_string ? "string" : column->type);

	if (hive_type_contains(type, HIVE_VOID) || hive_type_contains(type, HIVE_INTERVAL_DAY_TIME) ||
		hive_type_contains(type, HIVE_INTERVAL_YEAR_MONTH))
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("column \"%s\" cannot be of type %s", column->name, column->type),
				errhint("Use CAST to give it another type."));
	*hive_type = hive_type_needs_option(type) ? hive_type_declaration(type) : NULL;
	return psprintf("%s%s", hive_type_sql(type),
					type_is_collatable(type->oid) ? " COLLATE pg_catalog.\"C\"" : "");
}

static const char *
checked_name(const char *name)
{
	if (strlen(name) >= NAMEDATALEN)
		ereport(ERROR, errcode(ERRCODE_NAME_TOO_LONG), errmsg("the name \"%s\" is too long", name),
				errdetail("A name may have %d bytes.", NAMEDATALEN - 1));
	return quote_identifier(name);
}

void
hive_definition_append_column(StringInfo sql, const HiveDefinition *definition,
							  const HiveColumn *column)
{
	const char *hive_type;
	char *type = hive_definition_column_type(definition, column, &hive_type);
	char *collation = strstr(type, " COLLATE ");

	/* The options stand between the type and its collation. */
	appendStringInfo(sql, "%s %.*s", checked_name(column->name),
					 (int) (collation ? (size_t) (collation - type) : strlen(type)), type);
	options_append_sql(sql, hive_property_set(NIL, "hive_type", hive_type));
	appendStringInfoString(sql, collation ? collation : "");
}

List *
hive_definition_sql(const HiveDefinition *definition, const char *schema, const char *name,
					const char *server, List *more_options)
{
	List *options = hive_properties_add(hive_definition_options(definition), "", more_options);
	char *table = psprintf("%s.%s", checked_name(schema), checked_name(name));
	StringInfo sql = makeStringInfo();
	List *comments = NIL;
	ListCell *cell;

	if (definition->comment != NULL)
		comments = list_make1(psprintf("COMMENT ON FOREIGN TABLE %s IS %s", table,
									   quote_literal_cstr(definition->comment)));
	appendStringInfo(sql, "CREATE FOREIGN TABLE %s (", table);
	foreach(cell, list_concat_copy(definition->columns, definition->keys))
	{
		const HiveColumn *column = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		appendStringInfoString(sql, foreach_current_index(cell) > 0 ? ", " : "");
		hive_definition_append_column(sql, definition, column);
		if (column->comment != NULL)
			comments = lappend(comments, psprintf("COMMENT ON COLUMN %s.%s IS %s", table,
												  quote_identifier(column->name),
												  quote_literal_cstr(column->comment)));
	}
	appendStringInfo(sql, ") SERVER %s", quote_identifier(server));
	options_append_sql(sql, options);
	return lcons(sql->data, comments);
}

static HiveColumn *
column_of(Relation relation, AttrNumber number, bool is_ours)
{
	Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(relation), number - 1);
	Oid oid = RelationGetRelid(relation);
	const char *declared =
		is_ours ? options_find(GetForeignColumnOptions(oid, number), "hive_type") : NULL;
	HiveColumn *column = palloc(sizeof(HiveColumn));

	*column = (HiveColumn){
		pstrdup(NameStr(attribute->attname)),
		hive_type_declaration(hive_type_of(attribute->atttypid, attribute->atttypmod, declared)),
		GetComment(oid, RelationRelationId, number)};
	return column;
}

static void
read_buckets(HiveDefinition *definition, const Table *table)
{
	const Buckets *buckets = buckets_describe(table);

	definition->buckets = table->options.buckets.count;
	definition->clustered_by = table->options.buckets.clustered_by;
	for (int i = 0; buckets != NULL && i < buckets->sort_count; i++)
	{
		const BucketSortKey *sort = &buckets->sort_keys[i];
		HiveSortKey *key = palloc(sizeof(HiveSortKey));

		*key = (HiveSortKey){NameStr(table_attribute(table, sort->attribute)->attname),
							 sort->descending};
		definition->sorted_by = lappend(definition->sorted_by, key);
	}
}

/* Are the options still what the definition comes to, but for those that it says nothing of? */
static bool
explains(const HiveDefinition *definition, List *options)
{
	ListCell *cell;

	foreach(cell, hive_definition_options(definition))
	{
		DefElem *option = lfirst(cell);

		if (hive_option_is_property(option->defname) &&
			options_find(options, option->defname) == NULL)
			return false;
	}
	return true;
}

/* For options that were set in SQL: Hive's words for them, where it has any. */
static void
derive_serde(HiveDefinition *definition, const Table *table, List *options)
{
	static const struct
	{
		Format format;
		const char *option;
		const char *property;
	} words[] = {
		{FORMAT_TEXT, "delimiter", "field.delim"},
		{FORMAT_TEXT, "collection_delimiter", "colelction.delim"},
		{FORMAT_TEXT, "map_key_delimiter", "mapkey.delim"},
		{FORMAT_TEXT, "escape", "escape.delim"},
		{FORMAT_TEXT, "null", "serialization.null.format"},
		{FORMAT_TEXT, "encoding", "serialization.encoding"},
		{FORMAT_OPENCSV, "delimiter", "separatorChar"},
		{FORMAT_OPENCSV, "quote", "quoteChar"},
		{FORMAT_OPENCSV, "escape", "escapeChar"},
		{FORMAT_REGEX, "pattern", "input.regex"},
	};
	static const char *const classes[] = {[FORMAT_CSV] = HIVE_CSV_SERDE,
										  [FORMAT_OPENCSV] = HIVE_CSV_SERDE,
										  [FORMAT_JSON] = HIVE_JSON_SERDE,
										  [FORMAT_REGEX] = HIVE_REGEX_SERDE};
	static const char *const counts[][2] = {{"skip_header", "skip.header.line.count"},
											{"skip_footer", "skip.footer.line.count"},
											{"bucketing_version", "bucketing_version"}};
	Format format = table->dialect.format == FORMAT_CSV ? FORMAT_OPENCSV : table->dialect.format;
	ListCell *cell;

	definition->serde = format == FORMAT_TEXT && table->dialect.syntax.delimiter_length > 1
							? HIVE_MULTI_SERDE
							: classes[format];
	definition->serde_properties = NIL;
	foreach(cell, hive_properties_under(definition->properties, HIVE_OPTION_PREFIX))
		definition->properties = hive_property_set(
			definition->properties,
			psprintf(HIVE_OPTION_PREFIX "%s", lfirst_node(DefElem, cell)->defname), NULL);
	for (size_t i = 0; i < lengthof(words); i++)
	{
		definition->properties = hive_property_set(definition->properties, words[i].property, NULL);
		if (words[i].format == format)
			definition->serde_properties =
				hive_property_set(definition->serde_properties, words[i].property,
								  options_find(options, words[i].option));
	}
	for (size_t i = 0; i < lengthof(counts); i++)
		definition->properties = hive_property_set(definition->properties, counts[i][1],
												   options_find(options, counts[i][0]));
}

static void
read_storage(HiveDefinition *definition, const Table *table)
{
	List *options = GetForeignTable(table_oid(table))->options;
	List *kept = hive_properties_from_json(options_find(options, HIVE_PROPERTIES_OPTION));
	ListCell *cell;

	definition->location = options_find(options, "location");
	definition->serde = options_find(kept, "class");
	definition->skew = options_find(kept, "skew");
	definition->is_declared_managed = options_find(kept, "managed") != NULL;
	definition->serde_properties = hive_properties_under(kept, "serde.");
	definition->properties = hive_properties_under(kept, "table.");
	read_buckets(definition, table);

	options =
		hive_property_set(options, "hive_rules", table->dialect.hive_rules ? "true" : "false");
	if (kept == NIL || hive_definition_obstacle(definition) || !explains(definition, options))
		derive_serde(definition, table, options);

	List *implied = hive_definition_options(definition);

	foreach(cell, options)
	{
		DefElem *option = lfirst(cell);

		if (hive_option_is_property(option->defname) &&
			!texts_equal(defGetString(option), options_find(implied, option->defname)))
			definition->properties = hive_property_set(
				definition->properties, psprintf(HIVE_OPTION_PREFIX "%s", option->defname),
				defGetString(option));
	}
}

HiveDefinition *
hive_definition_of(Relation relation)
{
	Oid oid = RelationGetRelid(relation);
	const Table *table = table_is_ours(oid) ? table_describe(relation) : NULL;
	HiveDefinition *definition = palloc0(sizeof(HiveDefinition));

	definition->comment = GetComment(oid, RelationRelationId, 0);
	for (int i = 0; i < RelationGetNumberOfAttributes(relation); i++)
		if (table ? table->columns[i].role == COLUMN_DATA
				  : !TupleDescAttr(RelationGetDescr(relation), i)->attisdropped)
			definition->columns = lappend(definition->columns,
										  column_of(relation, (AttrNumber) (i + 1), table != NULL));
	for (int key = 0; table != NULL && key < table->key_count; key++)
		definition->keys = lappend(definition->keys, column_of(relation, table->keys[key], true));
	if (table != NULL)
		read_storage(definition, table);
	return definition;
}
