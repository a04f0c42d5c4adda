/*
 * hive_definition.h
 *		A table as Hive describes it, to and from a foreign table of ours.
 *
 * The SerDe's class and properties and the table's properties decide our options.  They are also kept
 * as they were given, in the option "hive_properties", so that those that mean nothing here can be
 * shown again.  An option that Hive has no word for is the table property "hive_fdw.OPTION".
 */
#ifndef HIVE_TABLE_HIVE_DEFINITION_H
#define HIVE_TABLE_HIVE_DEFINITION_H

#include "table/table.h"

#define HIVE_PROPERTIES_OPTION "hive_properties"
#define HIVE_OPTION_PREFIX "hive_fdw."

#define HIVE_TEXT_INPUT "org.apache.hadoop.mapred.TextInputFormat"
#define HIVE_TEXT_OUTPUT "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"
#define HIVE_SIMPLE_SERDE "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
#define HIVE_MULTI_SERDE "org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe"
#define HIVE_CSV_SERDE "org.apache.hadoop.hive.serde2.OpenCSVSerde"
#define HIVE_JSON_SERDE "org.apache.hive.hcatalog.data.JsonSerDe"
#define HIVE_REGEX_SERDE "org.apache.hadoop.hive.serde2.RegexSerDe"

#define HIVE_FORMATS_HINT \
	"Use STORED AS TEXTFILE, with ROW FORMAT DELIMITED or with OpenCSVSerde, JsonSerDe, " \
	"RegexSerDe or MultiDelimitSerDe."

typedef struct HiveColumn
{
	const char *name;
	const char *type;	 /* in Hive's syntax */
	const char *comment; /* or NULL */
} HiveColumn;

typedef struct HiveSortKey
{
	const char *name;
	bool is_descending;
} HiveSortKey;

typedef struct HiveDefinition
{
	List *columns; /* HiveColumns, without the keys */
	List *keys;	   /* HiveColumns */
	const char *comment;
	const char *location; /* as the option takes it; NULL for a managed table */

	const char *input_format; /* classes; NULL for text and for LazySimpleSerDe */
	const char *serde;
	List *serde_properties; /* DefElems of strings: see hive_property_set */
	List *properties;

	int buckets;		/* 0 or less for none */
	List *clustered_by; /* names */
	List *sorted_by;	/* HiveSortKeys */

	/* Only kept and shown. */
	bool is_declared_managed; /* it has a location, but was not called EXTERNAL */
	const char *skew;		  /* the clause SKEWED BY, as it was written */
} HiveDefinition;

/* Sets, or with NULL removes, a property in such a list.  options_find reads one. */
extern List *hive_property_set(List *properties, const char *name, const char *value);

/* Sets each of "added", with a prefix before its name; and finds those that have one, without it. */
extern List *hive_properties_add(List *properties, const char *prefix, List *added);
extern List *hive_properties_under(List *properties, const char *prefix);

/* As a JSON object of strings, and back. */
extern char *hive_properties_to_json(List *properties);
extern List *hive_properties_from_json(const char *json);

/* Why we cannot read such a table, as in "it is stored as ORC"; or NULL. */
extern const char *hive_definition_obstacle(const HiveDefinition *definition);

/* Is that property of the table or of its SerDe "true"? */
extern bool hive_definition_says(const HiveDefinition *definition, const char *name);

/* Does its SerDe make a string of every column that is not a key? */
extern bool hive_definition_has_only_strings(const HiveDefinition *definition);

/* May a table property "hive_fdw.OPTION" set it? */
extern bool hive_option_is_property(const char *option);

/* The rest raise an error if there is an obstacle, or if a type or a property is malformed. */

/* Our table options, as DefElems. */
extern List *hive_definition_options(const HiveDefinition *definition);

/* The SQL type of a column with its collation; and its option "hive_type", or NULL. */
extern char *hive_definition_column_type(const HiveDefinition *definition, const HiveColumn *column,
										 const char **hive_type);

/* A column as CREATE FOREIGN TABLE and ADD COLUMN take it. */
extern void hive_definition_append_column(StringInfo sql, const HiveDefinition *definition,
										  const HiveColumn *column);

/* CREATE FOREIGN TABLE, then any COMMENTs.  "more_options" are DefElems, such as placements. */
extern List *hive_definition_sql(const HiveDefinition *definition, const char *schema,
								 const char *name, const char *server, List *more_options);

/* Of any relation.  One that is not ours has only columns and comments. */
extern HiveDefinition *hive_definition_of(Relation relation);

#endif
