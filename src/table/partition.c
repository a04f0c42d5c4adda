/*
 * partition.c
 *		The names of key=value directories, and the values that they stand for.
 */
#include "table/partition.h"

#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/formatting.h"
#include "utils/guc.h"
#include "utils/jsonb.h"
#include "utils/lsyscache.h"

#include "storage/path.h"
#include "table/listing.h"
#include "texts.h"

#define DEFAULT_PARTITION "__HIVE_DEFAULT_PARTITION__"

const char *
partition_match(const Table *table, int key, const char *name)
{
	/* Hive writes the key in lower case, and other engines as it was declared. */
	for (const char *wanted = table_key_name(table, key); *wanted != '\0'; wanted++)
		if (*name == '\0' || *name == '=' ||
			pg_ascii_tolower(texts_unescape_byte(&name)) != pg_ascii_tolower(*wanted))
			return NULL;
	return *name == '=' ? name + 1 : NULL;
}

void
partition_parser_init(ValueParser *parser, const Table *table, int key)
{
	Form_pg_attribute attribute = table_attribute(table, table->keys[key]);

	value_parser_init(parser, attribute->atttypid, attribute->atttypmod);
}

static void
unescape(StringInfo bytes, const char *escaped)
{
	initStringInfo(bytes);
	while (*escaped != '\0')
		appendStringInfoChar(bytes, texts_unescape_byte(&escaped));
}

char *
partition_unescape(const char *escaped)
{
	StringInfoData bytes;

	unescape(&bytes, escaped);
	return strcmp(escaped, DEFAULT_PARTITION) == 0 ? NULL : bytes.data;
}

static Datum
parse_bytes(ValueParser *parser, const char *escaped)
{
	StringInfoData bytes;

	unescape(&bytes, escaped);

	char *text = pg_any_to_server(bytes.data, bytes.len, PG_UTF8);

	return value_parse_general(parser, text, (int) strlen(text));
}

bool
partition_spells_null(const ValueParser *parser, const char *escaped)
{
	return strcmp(escaped, DEFAULT_PARTITION) == 0 ||
		   (*escaped == '\0' && parser->type.kind != VALUE_TEXT);
}

/* To Hive, a value that is none of its type is NULL. */
static Datum
parse_value(const Table *table, ValueParser *parser, const char *escaped, bool *is_null)
{
	MemoryContext caller = CurrentMemoryContext;
	volatile Datum value = 0;

	*is_null = partition_spells_null(parser, escaped);
	PG_TRY();
	{
		if (!*is_null)
			value = parse_bytes(parser, escaped);
	}
	PG_CATCH();
	{
		if (!table->dialect.hive_rules)
			PG_RE_THROW();
		value_take_error(caller);
		*is_null = true;
	}
	PG_END_TRY();
	if (OidIsValid(parser->domain))
		value_check_domain(parser, value, *is_null);
	return value;
}

Datum
partition_value(const Table *table, int key, ValueParser *parser, const char *parent,
				const char *name, bool *is_null)
{
	MemoryContext caller = CurrentMemoryContext;
	volatile Datum value = 0;

	PG_TRY();
	{
		value = parse_value(table, parser, partition_match(table, key, name), is_null);
	}
	PG_CATCH();
	{
		ErrorData *cause = value_take_error(caller);
		char *place = storage_name(table->storage, "directory", psprintf("%s/%s", parent, name));

		ereport(
			ERROR, errcode(cause->sqlerrcode),
			errmsg("invalid value for partition key \"%s\" in %s", table_key_name(table, key),
				   place),
			storage_may_reveal(table->storage) ? errdetail("%s.", cause->message) : 0,
			errhint("Correct the name or the column's type. A name that starts with \"_\" hides "
					"the directory."));
	}
	PG_END_TRY();
	return value;
}

void
partition_escape(StringInfo name, const char *text)
{
	for (text = pg_server_to_any(text, (int) strlen(text), PG_UTF8); *text != '\0'; text++)
		if ((unsigned char) *text < ' ' || strchr("\"#%'*/:=?\\{[]^\x7F", *text) != NULL)
			appendStringInfo(name, "%%%02X", *text);
		else
			appendStringInfoChar(name, *text);
}

/* Changing the settings takes far longer than printing does. */
static bool
depends_on_settings(Oid type)
{
	return type == DATEOID || type == TIMESTAMPOID
			   ? DateStyle != USE_ISO_DATES
			   : type != INT2OID && type != INT4OID && type != INT8OID && type != NUMERICOID &&
					 type != TEXTOID && type != VARCHAROID && type != BPCHAROID;
}

static char *
print_value(Oid type, Datum value)
{
	static const char *const fixed_settings[][2] = {{"DateStyle", "ISO"},
													{"IntervalStyle", "postgres"},
													{"TimeZone", "UTC"},
													{"extra_float_digits", "1"},
													{"bytea_output", "hex"}};
	Oid output;
	bool is_varlena;

	if (type == BOOLOID)
		return pstrdup(DatumGetBool(value) ? "true" : "false");
	getTypeOutputInfo(type, &output, &is_varlena);

	int level = depends_on_settings(type) ? NewGUCNestLevel() : 0;

	for (size_t i = 0; level > 0 && i < lengthof(fixed_settings); i++)
		set_config_option(fixed_settings[i][0], fixed_settings[i][1], PGC_USERSET, PGC_S_SESSION,
						  GUC_ACTION_SAVE, true, 0, false);

	char *text = OidOutputFunctionCall(output, value);

	if (level > 0)
		AtEOXact_GUC(true, level);
	for (size_t end = strlen(text); type == BPCHAROID && end > 1 && text[end - 1] == ' ';)
		text[--end] = '\0';
	return text;
}

static char *
spell(const Table *table, int key, const char *text)
{
	const char *key_name = table_key_name(table, key);
	StringInfoData name;

	initStringInfo(&name);
	partition_escape(&name, asc_tolower(key_name, strlen(key_name)));
	appendStringInfoChar(&name, '=');
	partition_escape(&name, text ? text : DEFAULT_PARTITION);

	/* A value that ends as a temporary file does, or a key such as "__k", must not hide it. */
	if (listing_is_hidden(strchr(name.data, '=')))
	{
		char last = name.data[--name.len];

		appendStringInfo(&name, "%%%02X", last);
	}
	if (listing_hides_directory(table, key, name.data))
		return psprintf("%%%02X%s", name.data[0], name.data + 1);
	return name.data;
}

static char *
print_key(const Table *table, int key, Datum value, bool is_null)
{
	Oid type = table_attribute(table, table->keys[key])->atttypid;

	return is_null ? NULL : print_value(getBaseType(type), value);
}

char *
partition_name(const Table *table, int key, Datum value, bool is_null)
{
	const char *text = print_key(table, key, value, is_null);

	if (text != NULL && (*text == '\0' || strcmp(text, DEFAULT_PARTITION) == 0))
	{
		if (!table->dialect.hive_rules)
			ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
					errmsg("partition key \"%s\" cannot be %s", table_key_name(table, key),
						   *text ? DEFAULT_PARTITION : "an empty string"),
					errdetail("Hive gives it the directory of NULL."),
					errhint("Write NULL or another value, or set the option \"hive_rules\"."));
		text = NULL;
	}

	char *name = spell(table, key, text);

	if (strlen(name) > PATH_MAX_NAME)
		ereport(ERROR, errcode(ERRCODE_NAME_TOO_LONG),
				errmsg("a value of partition key \"%s\" is too long", table_key_name(table, key)),
				errdetail("Its directory's name would have %zu bytes, and the limit is %d.",
						  strlen(name), PATH_MAX_NAME));
	return name;
}

/* Some equal values are printed differently: 1.0 and 1, or -0 and 0. */
static Datum
plainest_equal(const ValueType *type, Datum value)
{
	if (type->oid == NUMERICOID && type->typmod < 0)
		return DirectFunctionCall1(numeric_trim_scale, value);
	if (type->oid == FLOAT8OID && DatumGetFloat8(value) == 0)
		return Float8GetDatum(0);
	if (type->oid == FLOAT4OID && DatumGetFloat4(value) == 0)
		return Float4GetDatum(0);
	return value;
}

char *
partition_spell(const Table *table, int key, const ValueParser *parser, Datum value, bool is_null)
{
	return spell(
		table, key,
		print_key(table, key, is_null ? 0 : plainest_equal(&parser->type, value), is_null));
}

char *
partition_respell(const Table *table, int key, const char *name)
{
	MemoryContext caller = CurrentMemoryContext;
	const char *escaped = partition_match(table, key, name);
	char *volatile respelt = NULL;
	ValueParser parser;

	if (escaped == NULL)
		return NULL;
	partition_parser_init(&parser, table, key);
	parser.domain = InvalidOid;
	PG_TRY();
	{
		bool is_null;
		Datum value = parse_value(table, &parser, escaped, &is_null);

		respelt = partition_spell(table, key, &parser, value, is_null);
	}
	PG_CATCH();
	{
		value_take_error(caller);
	}
	PG_END_TRY();
	return respelt;
}

char *
partition_respell_all(const Table *table, const char *directory)
{
	char *respelt = pstrdup("");
	ListCell *cell;

	foreach(cell, path_split(directory))
	{
		int key = foreach_current_index(cell);
		char *name = key < table->key_count ? partition_respell(table, key, lfirst(cell)) : NULL;

		if (name == NULL)
			return NULL;
		respelt = path_join(respelt, name);
	}
	return respelt;
}

static int
find_key(const Table *table, const char *name)
{
	for (int key = 0; key < table->key_count; key++)
		if (pg_strcasecmp(table_key_name(table, key), name) == 0)
			return key;
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
			errmsg("\"%s\" is not a partition key of table \"%s\"", name, table->name),
			table->key_count > 0 ? errhint("Its first key is \"%s\".", table_key_name(table, 0))
								 : errhint("The table has no option \"partitioned_by\"."));
}

static Datum
parse_json_value(const Table *table, int key, JsonbValue *json)
{
	ValueParser parser;
	Datum value = 0;

	partition_parser_init(&parser, table, key);
	if (json->type != jbvNull)
	{
		char *text = json->type == jbvString
						 ? pnstrdup(json->val.string.val, json->val.string.len)
						 : JsonbToCString(NULL, &JsonbValueToJsonb(json)->root, 0);

		value = value_parse_general(&parser, text, (int) strlen(text));
	}
	if (OidIsValid(parser.domain))
		value_check_domain(&parser, value, json->type == jbvNull);
	return value;
}

static NO_RETURN void
report_missing_key(const Table *table, int key, const char *hint)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("the partition has no value for key \"%s\"", table_key_name(table, key)),
			errhint("%s", hint));
}

NamedPartition
partition_from_json(const Table *table, NullableDatum object)
{
	NamedPartition named = {.values = palloc(table->key_count * sizeof(Datum)),
							.nulls = palloc(table->key_count * sizeof(bool)),
							.directory = pstrdup("")};

	if (object.isnull)
		return named;

	Jsonb *json = DatumGetJsonbP(object.value);
	JsonbIterator *iterator = JsonbIteratorInit(&json->root);
	JsonbIteratorToken token;
	JsonbValue value;
	bool *is_given = palloc0(table->key_count * sizeof(bool));
	int key = 0;

	if (!JB_ROOT_IS_OBJECT(json))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the partition must be a JSON object"),
				errhint("Write it as in '{\"year\": 2024, \"month\": 1}'."));
	while ((token = JsonbIteratorNext(&iterator, &value, true)) != WJB_DONE)
	{
		if (token == WJB_KEY)
			key = find_key(table, pnstrdup(value.val.string.val, value.val.string.len));
		if (token != WJB_VALUE)
			continue;
		if (is_given[key])
			ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
					errmsg("the partition names key \"%s\" twice", table_key_name(table, key)));
		is_given[key] = true;
		named.values[key] = parse_json_value(table, key, &value);
		named.nulls[key] = value.type == jbvNull;
		named.count++;
	}
	for (key = 0; key < named.count; key++)
	{
		if (!is_given[key])
			report_missing_key(table, key, "Only the last keys may be left out.");
		named.directory = path_join(
			named.directory, partition_name(table, key, named.values[key], named.nulls[key]));
	}
	return named;
}

void
partition_require_all(const Table *table, const NamedPartition *named)
{
	if (named->count < table->key_count)
		report_missing_key(table, named->count, "Give a value for every key.");
}
