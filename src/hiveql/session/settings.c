/*
 * settings.c
 *		The settings that have an effect, and the namespaces of variables.
 */
#include "hiveql/session/settings.h"

#include "utils/guc.h"

#include "hiveql/session/state.h"
#include "table/hive_definition.h"
#include "table/warehouse.h"
#include "texts.h"

#define CODEC_SETTING "mapreduce.output.fileoutputformat.compress.codec"

static const struct
{
	const char *name;
	const char *value;
} defaults[] = {
	{"hive.cli.print.current.db", "false"},
	{"hive.cli.print.header", "false"},
	{"hive.default.fileformat", "TextFile"},
	{"hive.exec.compress.output", "false"},
	{"hive.exec.drop.ignorenonexistent", "true"},
	{"hive.exec.dynamic.partition", "true"},
	{"hive.exec.dynamic.partition.mode", "strict"},
	{"hive.groupby.orderby.position.alias", "false"},
	{"hive.groupby.position.alias", "false"},
	{"hive.metastore.disallow.incompatible.col.type.changes", "true"},
	{"hive.orderby.position.alias", "true"},
	{"hive.resultset.use.unique.column.names", "true"},
	{"hive.support.quoted.identifiers", "column"},
	{"hive.variable.substitute", "true"},
	{"mapreduce.job.reduces", "-1"},
	{CODEC_SETTING, "org.apache.hadoop.io.compress.DefaultCodec"},
};

/* Hadoop 1's names. */
static const char *
current_name(const char *name)
{
	static const char *const renamed[][2] = {
		{"mapred.output.compression.codec", CODEC_SETTING},
		{"mapred.output.compress", "mapreduce.output.fileoutputformat.compress"},
		{"mapred.output.compression.type", "mapreduce.output.fileoutputformat.compress.type"},
		{"mapred.reduce.tasks", "mapreduce.job.reduces"},
		{"mapred.map.tasks", "mapreduce.job.maps"},
		{"mapred.job.name", "mapreduce.job.name"},
		{"mapred.job.queue.name", "mapreduce.job.queuename"},
	};

	for (size_t i = 0; i < lengthof(renamed); i++)
		if (strcmp(name, renamed[i][0]) == 0)
			return renamed[i][1];
	return name;
}

static const char *
after_prefix(const char *name, const char *prefix)
{
	return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

static const char *
default_warehouse(void)
{
	const Storage *storage = storage_for_server(storage_find_server(NULL));

	return warehouse_find(storage) ? storage_spell(storage, warehouse_path(storage)) : NULL;
}

const char *
session_setting_default(const char *name)
{
	for (size_t i = 0; i < lengthof(defaults); i++)
		if (strcmp(current_name(name), defaults[i].name) == 0)
			return defaults[i].value;
	if (strcmp(name, "hive.metastore.warehouse.dir") == 0)
		return default_warehouse();
	return NULL;
}

const char *
session_setting(const char *name)
{
	if (after_prefix(name, HIVE_OPTION_PREFIX) != NULL)
		return GetConfigOptionByName(name, NULL, true);

	const char *value = state_get(STATE_SETTING, current_name(name));

	return value ? value : session_setting_default(name);
}

/* As in Hadoop, any other word leaves the default. */
bool
session_setting_is_on(const char *name)
{
	const char *value = session_setting(name);

	if (value != NULL && pg_strcasecmp(value, "true") != 0 && pg_strcasecmp(value, "false") != 0)
		value = session_setting_default(name);
	return value != NULL && pg_strcasecmp(value, "true") == 0;
}

bool
session_is_strict(StrictCheck check)
{
	static const char *const own[] = {[STRICT_LARGE_QUERY] = "hive.strict.checks.large.query",
									  [STRICT_TYPE_SAFETY] = "hive.strict.checks.type.safety",
									  [STRICT_CARTESIAN_PRODUCT] =
										  "hive.strict.checks.cartesian.product",
									  [STRICT_BUCKETING] = "hive.strict.checks.bucketing"};
	const char *mode = session_setting("hive.mapred.mode");

	return mode ? strcmp(mode, "strict") == 0 : session_setting_is_on(own[check]);
}

void
session_set(const char *name, const char *value)
{
	const char *rest;

	if ((rest = after_prefix(name, "hivevar:")) != NULL)
		state_set(STATE_VARIABLE, rest, value);
	else if ((rest = after_prefix(name, "system:")) != NULL)
		state_set(STATE_SYSTEM, rest, value);
	else if ((rest = after_prefix(name, "env:")) != NULL)
		state_set(STATE_ENVIRONMENT, rest, value);
	else if (after_prefix(name, HIVE_OPTION_PREFIX) != NULL)
		set_config_option(name, value, superuser() ? PGC_SUSET : PGC_USERSET, PGC_S_SESSION,
						  GUC_ACTION_SET, true, 0, false);
	else
	{
		rest = after_prefix(name, "hiveconf:");
		rest = rest ? rest : after_prefix(name, "metaconf:");
		state_set(STATE_SETTING, current_name(rest ? rest : name), value);
	}
}

const char *
session_variable(const char *name)
{
	const char *rest;
	const char *value;

	if ((rest = after_prefix(name, "hiveconf:")) != NULL)
		return session_setting(rest);
	if ((rest = after_prefix(name, "env:")) != NULL)
		return state_get(STATE_ENVIRONMENT, rest);
	if ((rest = after_prefix(name, "system:")) != NULL)
	{
		value = state_get(STATE_SYSTEM, rest);
		return value || strcmp(rest, "user.name") != 0 ? value
													   : GetUserNameFromId(GetUserId(), false);
	}
	rest = after_prefix(name, "hivevar:");
	return state_get(STATE_VARIABLE, rest ? rest : name);
}

List *
session_settings(bool with_defaults)
{
	List *all = state_list(STATE_SETTING);

	for (size_t i = 0; with_defaults && i < lengthof(defaults); i++)
		all = hive_property_set(all, defaults[i].name, session_setting(defaults[i].name));
	list_sort(all, texts_compare_names);
	return all;
}

const char *
session_compression(void)
{
	static const char *const codecs[][2] = {
		{"DefaultCodec", "deflate"}, {"DeflateCodec", "deflate"}, {"GzipCodec", "gzip"},
		{"BZip2Codec", "bzip2"},	 {"SnappyCodec", "snappy"},	  {"Lz4Codec", "lz4"},
		{"ZStandardCodec", "zstd"}};
	const char *class = session_setting(CODEC_SETTING);
	const char *name = after_prefix(class, "org.apache.hadoop.io.compress.");

	if (!session_setting_is_on("hive.exec.compress.output"))
		return NULL;
	for (size_t i = 0; name != NULL && i < lengthof(codecs); i++)
		if (strcmp(name, codecs[i][0]) == 0)
			return codecs[i][1];
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("the codec %s is not supported", class),
			errhint("Set " CODEC_SETTING " to org.apache.hadoop.io.compress.GzipCodec, or to its "
					"DefaultCodec, BZip2Codec, SnappyCodec, Lz4Codec or ZStandardCodec."));
}
