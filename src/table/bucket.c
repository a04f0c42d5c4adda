/*
 * bucket.c
 *		A table's bucket options, and the names of its buckets' files.
 */
#include "table/bucket.h"

#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/typcache.h"

#define DIGITS "0123456789"

static AttrNumber
find_column(const Table *table, const char *name, const char *option)
{
	AttrNumber found = table_find_column(table, name, true);

	if (found == InvalidAttrNumber)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
				errmsg("\"%s\" in option \"%s\" is not a data column of foreign table \"%s\"", name,
					   option, table->name),
				errhint("Name columns that the files hold: no partition key or virtual column."));
	return found;
}

/* Version 2 hashes a decimal, a timestamp or a binary by the state of Hive's buffers. */
static bool
has_hash(const BucketKey *key, int version)
{
	if (key->kind == HIVE_DECIMAL || key->kind == HIVE_TIMESTAMP || key->kind == HIVE_BINARY)
		return version == 1;
	return key->type.kind != VALUE_DATUM;
}

static void
describe_keys(const Table *table, Buckets *buckets)
{
	ListCell *cell;

	buckets->keys = palloc(list_length(table->options.buckets.clustered_by) * sizeof(BucketKey));
	foreach(cell, table->options.buckets.clustered_by)
	{
		AttrNumber attribute = find_column(table, lfirst(cell), "clustered_by");
		const SchemaColumn *column = &table->schema.columns[table->columns[attribute - 1].index];
		BucketKey next = {
			.attribute = attribute,
			.type = value_type(column->type, column->typmod),
			.kind = hive_type_of(column->type, column->typmod, column->spelling.hive_type)->kind};

		for (int key = 0; key < buckets->key_count; key++)
			if (buckets->keys[key].attribute == attribute)
				ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
						errmsg("column \"%s\" is a bucket key twice", column->name),
						errhint("Correct the option \"clustered_by\"."));
		next.has_hash = has_hash(&next, buckets->version);
		buckets->keys[buckets->key_count++] = next;
	}
}

static NO_RETURN void
refuse_order(const Table *table)
{
	ereport(
		ERROR, errcode(ERRCODE_FDW_INVALID_ATTRIBUTE_VALUE),
		errmsg("invalid value for option \"sorted_by\": \"%s\"", table->options.buckets.sorted_by),
		errhint("List columns, each perhaps with ASC or DESC, as in 'day DESC, id'."));
}

static void
skip_spaces(const char **text)
{
	while (scanner_isspace(**text))
		(*text)++;
}

/* A word, or a name in double quotes.  Empty if there is neither. */
static char *
take_name(const char **text)
{
	StringInfoData name;
	const char *at;

	initStringInfo(&name);
	skip_spaces(text);
	if (**text != '"')
	{
		while (**text != '\0' && **text != ',' && !scanner_isspace(**text))
			appendStringInfoChar(&name, *(*text)++);
		return name.data;
	}
	for (at = *text + 1; *at != '"' || *++at == '"'; at++)
	{
		if (*at == '\0')
			return "";
		appendStringInfoChar(&name, *at);
	}
	*text = at;
	return name.data;
}

static bool
take_keyword(const char **text, const char *keyword)
{
	const char *after = *text;

	if (pg_strcasecmp(take_name(&after), keyword) != 0)
		return false;
	*text = after;
	return true;
}

static BucketSortKey
take_sort_key(const Table *table, const char **text)
{
	const char *name = take_name(text);

	if (*name == '\0')
		refuse_order(table);

	BucketSortKey key = {.attribute = find_column(table, name, "sorted_by")};
	Oid type = table_attribute(table, key.attribute)->atttypid;

	if (!OidIsValid(lookup_type_cache(type, TYPECACHE_LT_OPR)->lt_opr))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("column \"%s\" in option \"sorted_by\" is of type %s, which has no order",
					   name, format_type_be(type)),
				errhint("Sort by other columns."));
	key.descending = !take_keyword(text, "ASC") && take_keyword(text, "DESC");
	key.nulls_first = !key.descending;
	if (take_keyword(text, "NULLS"))
	{
		key.nulls_first = take_keyword(text, "FIRST");
		if (!key.nulls_first && !take_keyword(text, "LAST"))
			refuse_order(table);
	}
	skip_spaces(text);
	if (**text != ',' && **text != '\0')
		refuse_order(table);
	return key;
}

Buckets *
buckets_describe(const Table *table)
{
	const BucketOptions *options = &table->options.buckets;
	const char *order = options->sorted_by;

	if (options->count == 0)
		return NULL;

	Buckets *buckets = palloc(sizeof(Buckets));

	*buckets = (Buckets){.count = options->count, .version = options->version};
	describe_keys(table, buckets);
	if (order == NULL)
		return buckets;
	buckets->sort_keys = palloc(strlen(order) * sizeof(BucketSortKey));
	do
		buckets->sort_keys[buckets->sort_count++] = take_sort_key(table, &order);
	while (*order++ == ',');
	return buckets;
}

void
buckets_check_writable(const Table *table, const Buckets *buckets)
{
	for (const BucketKey *key = buckets->keys; key < buckets->keys + buckets->key_count; key++)
		if (!key->has_hash)
			ereport(
				ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot write buckets by column \"%s\" of type %s",
					   NameStr(table_attribute(table, key->attribute)->attname),
					   format_type_be(key->type.oid)),
				errdetail("Bucketing version %d has no dependable hash for it.", buckets->version),
				errhint("Cluster by integers, texts or dates%s.",
						has_hash(key, 1) ? ", or set \"bucketing_version\" to '1'" : ""));
}

/*
 * Hive's and Trino's names.  Spark's part-00000-*_00003.c000 is not among them: it has another hash.
 */
int
bucket_of_file(const char *name)
{
	const char *slash = strrchr(name, '/');

	name = slash ? slash + 1 : name;
	if (name[0] != '0' || strspn(name, DIGITS) != 6 || name[6] != '_')
		return -1;

	size_t attempt = strspn(name + 7, DIGITS);

	return attempt > 0 && strchr("_.", name[7 + attempt]) ? (int) strtol(name, NULL, 10) : -1;
}
