/*
 * hive_properties.c
 *		Lists of Hive's properties, and the options that they come to.
 */
#include "table/hive_definition.h"

#include "catalog/pg_foreign_table.h"
#include "commands/defrem.h"
#include "mb/pg_wchar.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/json.h"

#include "table/placement.h"
#include "table/warehouse.h"
#include "texts.h"

/* It stands in for a separator that an outer one leaves no room for. */
#define UNUSED_SEPARATOR "\x1f"

typedef enum Serde
{
	SERDE_SIMPLE,
	SERDE_MULTI,
	SERDE_CSV,
	SERDE_JSON,
	SERDE_REGEX,
	SERDE_UNKNOWN,
} Serde;

/* Where a list names a property for the last time. */
typedef struct Last
{
	const char *name;
	const ListCell *cell;
} Last;

static const struct
{
	const char *class;
	Serde serde;
} serdes[] = {
	{HIVE_SIMPLE_SERDE, SERDE_SIMPLE},
	{"org.apache.hadoop.hive.serde2.MetadataTypedColumnsetSerDe", SERDE_SIMPLE},
	{HIVE_MULTI_SERDE, SERDE_MULTI},
	{"org.apache.hadoop.hive.serde2.MultiDelimitSerDe", SERDE_MULTI},
	{HIVE_CSV_SERDE, SERDE_CSV},
	{HIVE_JSON_SERDE, SERDE_JSON},
	{"org.apache.hadoop.hive.serde2.JsonSerDe", SERDE_JSON},
	{"org.openx.data.jsonserde.JsonSerDe", SERDE_JSON},
	{HIVE_REGEX_SERDE, SERDE_REGEX},
	{"org.apache.hadoop.hive.contrib.serde2.RegexSerDe", SERDE_REGEX},
};

List *
hive_property_set(List *properties, const char *name, const char *value)
{
	ListCell *cell;

	foreach(cell, properties)
		if (strcmp(lfirst_node(DefElem, cell)->defname, name) == 0)
			properties = foreach_delete_current(properties, cell);
	if (value == NULL)
		return properties;
	return lappend(properties, makeDefElem(pstrdup(name), (Node *) makeString(pstrdup(value)), -1));
}

List *
hive_properties_add(List *properties, const char *prefix, List *added)
{
	List *all = list_copy(properties);
	List *kept = NIL;
	HTAB *lasts = path_map(sizeof(Last));
	ListCell *cell;

	foreach(cell, added)
		all =
			lappend(all, makeDefElem(psprintf("%s%s", prefix, lfirst_node(DefElem, cell)->defname),
									 (Node *) makeString(pstrdup(defGetString(lfirst(cell)))), -1));
	foreach(cell, all)
		((Last *) path_map_enter(lasts, lfirst_node(DefElem, cell)->defname, sizeof(Last)))->cell =
			cell;
	foreach(cell, all)
		if (((Last *) path_map_find(lasts, lfirst_node(DefElem, cell)->defname))->cell == cell)
			kept = lappend(kept, lfirst(cell));
	hash_destroy(lasts);
	return kept;
}

List *
hive_properties_under(List *properties, const char *prefix)
{
	List *found = NIL;
	ListCell *cell;

	foreach(cell, properties)
	{
		DefElem *property = lfirst(cell);

		if (strncmp(property->defname, prefix, strlen(prefix)) == 0)
			found =
				lappend(found, makeDefElem(property->defname + strlen(prefix), property->arg, -1));
	}
	return found;
}

char *
hive_properties_to_json(List *properties)
{
	StringInfo json = makeStringInfo();
	ListCell *cell;

	appendStringInfoChar(json, '{');
	foreach(cell, properties)
	{
		appendStringInfoString(json, json->len > 1 ? ", " : "");
		escape_json(json, lfirst_node(DefElem, cell)->defname);
		appendStringInfoString(json, ": ");
		escape_json(json, defGetString(lfirst(cell)));
	}
	appendStringInfoChar(json, '}');
	return json->data;
}

List *
hive_properties_from_json(const char *json)
{
	return json ? options_from_json(DirectFunctionCall1(jsonb_in, CStringGetDatum(json))) : NIL;
}

static Serde
serde_of(const HiveDefinition *definition)
{
	for (size_t i = 0; definition->serde != NULL && i < lengthof(serdes); i++)
		if (strcmp(definition->serde, serdes[i].class) == 0)
			return serdes[i].serde;
	return definition->serde ? SERDE_UNKNOWN : SERDE_SIMPLE;
}

/* A SerDe sees the table's properties too, and they win. */
static const char *
property(const HiveDefinition *definition, const char *name)
{
	const char *value = options_find(definition->properties, name);

	return value ? value : options_find(definition->serde_properties, name);
}

bool
hive_definition_says(const HiveDefinition *definition, const char *name)
{
	const char *value = property(definition, name);

	return value != NULL && pg_strcasecmp(value, "true") == 0;
}

static const char *
format_named_by(const char *class)
{
	static const char *const formats[][2] = {
		{"Orc", "ORC"},		  {"Parquet", "Parquet"},			{"Avro", "Avro"},
		{"RCFile", "RCFile"}, {"SequenceFile", "SequenceFile"}, {"Columnar", "RCFile"}};

	for (size_t i = 0; class != NULL && i < lengthof(formats); i++)
		if (strstr(class, formats[i][0]) != NULL)
			return formats[i][1];
	return NULL;
}

const char *
hive_definition_obstacle(const HiveDefinition *definition)
{
	const char *input = definition->input_format;
	const char *format = format_named_by(input);
	const char *line_end = property(definition, "line.delim");
	const char *record_end = property(definition, "textinputformat.record.delimiter");

	if (property(definition, "storage_handler") != NULL)
		return psprintf("it is stored by %s", property(definition, "storage_handler"));
	if (format != NULL || (format = format_named_by(definition->serde)) != NULL)
		return psprintf("it is stored as %s", format);
	if (input != NULL && strcmp(input, HIVE_TEXT_INPUT) != 0)
		return psprintf("its input format is %s", input);
	if (serde_of(definition) == SERDE_UNKNOWN)
		return psprintf("its SerDe is %s", definition->serde);
	if (hive_definition_says(definition, "transactional"))
		return "it is transactional (ACID)";
	if ((line_end != NULL && strcmp(line_end, "\n") != 0 && strcmp(line_end, "10") != 0) ||
		(record_end != NULL && strcmp(record_end, "\n") != 0))
		return "its lines end with something other than a line feed";
	if (serde_of(definition) == SERDE_JSON &&
		hive_properties_under(definition->serde_properties, "mapping.") != NIL)
		return "its SerDe maps JSON keys to columns of other names";
	return NULL;
}

bool
hive_definition_has_only_strings(const HiveDefinition *definition)
{
	return serde_of(definition) == SERDE_CSV &&
		   property(definition, HIVE_OPTION_PREFIX "hive_rules") == NULL;
}

static const char *
first_character(const char *text)
{
	return text && *text ? pnstrdup(text, pg_mbcliplen(text, (int) strlen(text), pg_mblen(text)))
						 : NULL;
}

/* LazySimpleSerDe takes a number for the byte itself, and of any other text the first character. */
static const char *
separator(const HiveDefinition *definition, const char *name)
{
	const char *text = property(definition, name);
	char character[MAX_UNICODE_EQUIVALENT_STRING + 1];
	char *end = NULL;
	long number = text && !isspace((uint8) *text) ? strtol(text, &end, 10) : 0;

	if (end == NULL || end == text || *end != '\0' || number < INT8_MIN || number > INT8_MAX)
		return first_character(text);
	if (number == 0)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the property \"%s\" names the byte 0, which cannot be a separator", name));
	pg_unicode_to_server((uint8) number, (unsigned char *) character);
	return pstrdup(character);
}

static List *
add_delimited(List *options, const HiveDefinition *definition)
{
	const char *field = serde_of(definition) == SERDE_MULTI ? property(definition, "field.delim")
															: separator(definition, "field.delim");
	const char *item = separator(definition, "colelction.delim");
	const char *key = separator(definition, "mapkey.delim");
	const char *escape = separator(definition, "escape.delim");

	field = field ? field : separator(definition, "serialization.format");
	field = field ? field : "\x01";

	/* No line has a line end in it, so that is how a table of whole lines is declared. */
	bool is_whole = strcmp(field, "\n") == 0 && list_length(definition->columns) == 1;

	field = is_whole ? "\x01" : field;
	item = item ? item : separator(definition, "collection.delim");
	if (item != NULL && strcmp(item, field) == 0)
		item = NULL;
	if (strcmp(key ? key : "\x03", item ? item : "\x02") == 0 || (key && strcmp(key, field) == 0))
		key = UNUSED_SEPARATOR;
	if (escape == NULL && property(definition, "escape.delim") != NULL)
		escape = "\\";

	options = hive_property_set(options, "delimiter", strcmp(field, "\x01") ? field : NULL);
	options = hive_property_set(options, "collection_delimiter", item);
	options = hive_property_set(options, "map_key_delimiter", key);
	options = hive_property_set(options, "escape", escape);
	if (is_whole || hive_definition_says(definition, "serialization.last.column.takes.rest"))
		options = hive_property_set(options, "extra_fields", "rest");
	return hive_property_set(options, "null", property(definition, "serialization.null.format"));
}

/* With the byte 0 for it, which is kept as '', OpenCSVSerde has no such character. */
static const char *
csv_character(const HiveDefinition *definition, const char *name)
{
	const char *text = property(definition, name);

	return text != NULL && *text == '\0' ? text : first_character(text);
}

static List *
add_csv(List *options, const HiveDefinition *definition)
{
	const char *escape = csv_character(definition, "escapeChar");

	options = hive_property_set(options, "format", "opencsv");
	options = hive_property_set(options, "delimiter",
								first_character(property(definition, "separatorChar")));
	options = hive_property_set(options, "quote", csv_character(definition, "quoteChar"));

	/* OpenCSVSerde takes that one for "not set". */
	return hive_property_set(options, "escape", escape && *escape != '"' ? escape : NULL);
}

static List *
add_regex(List *options, const HiveDefinition *definition)
{
	const char *pattern = property(definition, "input.regex");

	if (pattern == NULL)
		ereport(ERROR, errcode(ERRCODE_FDW_OPTION_NAME_NOT_FOUND),
				errmsg("RegexSerDe needs the SerDe property \"input.regex\""));
	if (hive_definition_says(definition, "input.regex.case.insensitive"))
		pattern = psprintf("(?i)%s", pattern);
	return hive_property_set(hive_property_set(options, "format", "regex"), "pattern", pattern);
}

static char *
quote_name(const char *name)
{
	return pstrdup(quote_identifier(name));
}

static List *
add_names(List *options, const char *option, List *names)
{
	return hive_property_set(options, option, names ? texts_join(names, ", ") : NULL);
}

static List *
add_layout(List *options, const HiveDefinition *definition)
{
	List *keys = NIL;
	List *clustered = NIL;
	List *sorted = NIL;
	ListCell *cell;

	foreach(cell, definition->keys)
		keys = lappend(keys, quote_name(((HiveColumn *) lfirst(cell))->name));
	options = add_names(options, "partitioned_by", keys);
	if (definition->buckets <= 0 || definition->clustered_by == NIL)
		return options;

	foreach(cell, definition->clustered_by)
		clustered = lappend(clustered, quote_name(lfirst(cell)));
	foreach(cell, definition->sorted_by)
	{
		const HiveSortKey *key = lfirst(cell);

		sorted = lappend(
			sorted, psprintf("%s%s", quote_name(key->name), key->is_descending ? " DESC" : ""));
	}
	options = add_names(add_names(options, "clustered_by", clustered), "sorted_by", sorted);
	options = hive_property_set(options, "buckets", psprintf("%d", definition->buckets));
	return hive_property_set(options, "bucketing_version",
							 property(definition, "bucketing_version"));
}

/* PostgreSQL knows most of Java's names. */
static const char *
encoding_named(const char *name)
{
	static const char *const others[][2] = {{"US-ASCII", NULL},	  {"ASCII", NULL},
											{"GB2312", "EUC_CN"}, {"MS932", "SJIS"},
											{"MS936", "GBK"},	  {"MS949", "UHC"}};

	for (size_t i = 0; i < lengthof(others); i++)
		if (pg_strcasecmp(name, others[i][0]) == 0)
			return others[i][1];
	return pg_strncasecmp(name, "Cp", 2) == 0 ? psprintf("WIN%s", name + 2) : name;
}

static List *
add_spelling(List *options, const HiveDefinition *definition)
{
	const char *encoding = property(definition, "serialization.encoding");
	const char *times = property(definition, "timestamp.formats");

	if (encoding != NULL)
		options = hive_property_set(options, "encoding", encoding_named(encoding));

	/* Hive writes its own format, and reads that too. */
	if (times != NULL)
		options = hive_property_set(options, "timestamp_format",
									psprintf("yyyy-MM-dd HH:mm:ss.SSSSSS,%s", times));
	options =
		hive_property_set(options, "skip_header", property(definition, "skip.header.line.count"));
	return hive_property_set(options, "skip_footer",
							 property(definition, "skip.footer.line.count"));
}

bool
hive_option_is_property(const char *option)
{
	static const char *const others[] = {
		"location",		WAREHOUSE_ID_OPTION, PLACEMENT_OPTION, HIVE_PROPERTIES_OPTION,
		"clustered_by", "partitioned_by",	 "sorted_by",	   "buckets",
		"imported_from"};

	for (size_t i = 0; i < lengthof(others); i++)
		if (strcmp(option, others[i]) == 0)
			return false;
	return true;
}

static List *
add_own_options(List *options, const HiveDefinition *definition)
{
	List *own = hive_properties_under(definition->properties, HIVE_OPTION_PREFIX);
	ListCell *cell;

	options_check_names(own, ForeignTableRelationId);
	foreach(cell, own)
		if (!hive_option_is_property(lfirst_node(DefElem, cell)->defname))
			ereport(ERROR, errcode(ERRCODE_FDW_INVALID_OPTION_NAME),
					errmsg("the option \"%s\" cannot be set by a table property",
						   lfirst_node(DefElem, cell)->defname));
	return hive_properties_add(options, "", own);
}

/* What hive_definition_of reads back. */
static List *
kept_properties(const HiveDefinition *definition)
{
	List *kept = hive_property_set(NIL, "class", definition->serde);

	kept = hive_property_set(kept, "skew", definition->skew);
	kept = hive_property_set(kept, "managed", definition->is_declared_managed ? "true" : NULL);
	kept = hive_properties_add(kept, "serde.", definition->serde_properties);
	return hive_properties_add(kept, "table.", definition->properties);
}

List *
hive_definition_options(const HiveDefinition *definition)
{
	const char *obstacle = hive_definition_obstacle(definition);
	List *options = hive_property_set(NIL, "location", definition->location);
	List *kept = kept_properties(definition);
	Serde serde = serde_of(definition);

	if (obstacle != NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the table is not supported: %s", obstacle), errhint(HIVE_FORMATS_HINT));
	options = serde == SERDE_CSV	 ? add_csv(options, definition)
			  : serde == SERDE_REGEX ? add_regex(options, definition)
			  : serde == SERDE_JSON	 ? hive_property_set(options, "format", "json")
									 : add_delimited(options, definition);
	options = add_layout(add_spelling(options, definition), definition);
	options = add_own_options(hive_property_set(options, "hive_rules", "true"), definition);
	return hive_property_set(options, HIVE_PROPERTIES_OPTION,
							 kept ? hive_properties_to_json(kept) : NULL);
}
