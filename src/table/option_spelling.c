/*
 * option_spelling.c
 *		The options that say how values are written.
 */
#include "table/option_values.h"

#include "common/string.h"
#include "mb/pg_wchar.h"

static const DatePattern *
get_date_pattern(List *options, const char *name, const DatePattern *absent)
{
	const char *value = options_find(options, name);
	const char *hint;

	if (value == NULL)
		return absent;
	if (pg_strcasecmp(value, "ISO") == 0)
		return NULL;

	const DatePattern *pattern = date_pattern_compile(value, &hint);

	if (pattern == NULL)
		option_refuse(options, name, hint);
	return pattern;
}

/* POSIX reads the "+02" of a zone as two hours west, and everyone else as east. */
static pg_tz *
get_zone(List *options, pg_tz *absent)
{
	const char *value = options_find(options, "timezone");
	int seconds;

	if (value == NULL)
		return absent;
	if (date_pattern_parse_offset(value, &seconds))
		return seconds == 0 ? NULL : pg_tzset_offset(-seconds);

	pg_tz *zone = strchr(value, '/') || !strpbrk(value, "+-0123456789") ? pg_tzset(value) : NULL;

	if (zone == NULL || !pg_tz_acceptable(zone))
		option_refuse(options, "timezone",
					  "Use a name such as 'Europe/Paris', or an offset such as '+02:00'.");
	return zone;
}

/* What a table and a column can both say. */
static Spelling
read_value_options(List *options, const Spelling *table)
{
	static const char *const thousands[] = {"", ",", ".", " ", "'", "_", NULL};
	static const char *const zeros[] = {"ignore", "error", NULL};
	static const char *const separators[] = {".", ",", NULL};
	Spelling spelling = *table;

	spelling.date_format = get_date_pattern(options, "date_format", table->date_format);
	spelling.timestamp_format =
		get_date_pattern(options, "timestamp_format", table->timestamp_format);
	spelling.zone = get_zone(options, table->zone);
	spelling.refuses_leading_zeros =
		option_choice(options, "leading_zeros", zeros, table->refuses_leading_zeros);
	spelling.decimal_comma =
		option_choice(options, "decimal_separator", separators, table->decimal_comma);
	spelling.thousands_separator =
		*thousands[option_choice(options, "thousands_separator", thousands, 0)];
	if (options_find(options, "thousands_separator") == NULL)
		spelling.thousands_separator = table->thousands_separator;
	if (spelling.hive_rules && spelling.thousands_separator != '\0')
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
				errmsg("Hive's rules know no thousands separator"),
				errhint("Drop the option \"thousands_separator\" or \"hive_rules\"."));
	return spelling;
}

Spelling
options_column_spelling(List *options, const Spelling *table)
{
	Spelling spelling = options != NIL ? read_value_options(options, table) : *table;
	const char *marker = options_find(options, "null");

	/* The validator of a column knows nothing of the table, not even its marker. */
	if (table->null_marker != NULL &&
		spelling.thousands_separator == (spelling.decimal_comma ? ',' : '.'))
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
				errmsg("the decimal separator and the thousands separator must differ"),
				errhint("Change the option \"decimal_separator\" or \"thousands_separator\"."));
	if (marker != NULL && (!pg_is_ascii(marker) || strpbrk(marker, "\r\n")))
		option_refuse(options, "null",
					  "A column's own marker must be ASCII, and hold no line end.");
	spelling.own_null = marker ? option_encode(options, "null", marker, PG_SQL_ASCII) : NULL;
	spelling.hive_type = options_find(options, "hive_type");
	spelling.hive_nesting |= spelling.hive_type != NULL;
	return spelling;
}

static char
get_nested_delimiter(List *options, const char *name, char absent, const Syntax *syntax)
{
	int character = option_character(options, name, absent);

	if (options_find(options, name) != NULL &&
		(character == SYNTAX_NONE || character == syntax->quote || character == syntax->escape ||
		 (syntax->quote == SYNTAX_NONE && syntax->delimiter_length == 1 &&
		  character == syntax->delimiter[0])))
		option_refuse(options, name,
					  "Use a character other than the delimiter, the quote and the escape.");
	return (char) character;
}

Spelling
options_spelling(List *options, const Dialect *dialect)
{
	const Syntax *syntax = &dialect->syntax;
	const char *marker = options_find(options, "null");
	bool is_text = dialect->format == FORMAT_TEXT;
	Spelling spelling = {
		.hive_rules = dialect->hive_rules,
		.trim = option_boolean(options, "trim", false),
		.hive_nesting = is_text || options_find(options, "collection_delimiter") != NULL ||
						options_find(options, "map_key_delimiter") != NULL,
		.collection_delimiter = get_nested_delimiter(options, "collection_delimiter", 2, syntax),
		.map_key_delimiter = get_nested_delimiter(options, "map_key_delimiter", 3, syntax),
		.escape = (char) (is_text && syntax->escape != SYNTAX_NONE ? syntax->escape : '\0'),
		.null_marker = marker ? marker : "\\N"};

	if (spelling.collection_delimiter == spelling.map_key_delimiter)
		ereport(ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
				errmsg("the collection delimiter and the map key delimiter must differ"),
				errhint("Change the option \"collection_delimiter\" or \"map_key_delimiter\"."));
	return read_value_options(options, &spelling);
}
