/*
 * without.c
 *		Stands in for the sources of each library that the build leaves out (see the Makefile).
 *
 * Tables and servers that need one can still be declared where possible, so that a dump restores.
 * Using them is an error that names the library.
 */
#include "hiveql/runtime/define.h"

#include "codec/methods.h"
#include "format/regex_engine.h"
#include "storage/http.h"
#include "storage/ops.h"

static inline NO_RETURN void
refuse(const char *feature, const char *library)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("%s needs %s, and hive_fdw was built without it", feature, library),
			errhint("Install that library's headers, and build hive_fdw again without naming it in "
					"WITHOUT."));
}

#define ABSENT_CODEC(codec, codec_name, library) \
	static void *codec##_reader(void) \
	{ \
		refuse("compression \"" codec_name "\"", library); \
	} \
	static void *codec##_writer(int level) \
	{ \
		return codec##_reader(); \
	} \
	static size_t codec##_compress(void *state, Sink *sink, const char *data, size_t length, \
								   char *output) \
	{ \
		refuse("compression \"" codec_name "\"", library); \
	} \
	const Codec codec = {.name = (codec_name), \
						 .create_reader = codec##_reader, \
						 .max_level = INT_MAX, \
						 .create_writer = codec##_writer, \
						 .compress = codec##_compress}

#ifdef WITHOUT_zstd
ABSENT_CODEC(codec_zstd, "zstd", "libzstd");
#endif

#ifdef WITHOUT_bz2
ABSENT_CODEC(codec_bzip2, "bzip2", "libbz2");
#endif

#ifdef WITHOUT_lz4
ABSENT_CODEC(codec_hadoop_lz4, "lz4", "liblz4");
ABSENT_CODEC(codec_framed_lz4, "lz4", "liblz4");
#endif

#ifdef WITHOUT_snappy
ABSENT_CODEC(codec_hadoop_snappy, "snappy", "libsnappy");
ABSENT_CODEC(codec_framed_snappy, "snappy", "libsnappy");
#endif

#ifdef WITHOUT_pcre2
const bool regex_engine_exists = false;

static NO_RETURN void
refuse_regex(void)
{
	refuse("a regular expression", "libpcre2");
}

RegexEngine *
regex_engine_create(const char *pattern, RegexUse use, bool is_utf8)
{
	refuse_regex();
}

int
regex_engine_match(RegexEngine *engine, const char *text, uint32 length, uint32 start,
				   bool as_bytes)
{
	refuse_regex();
}

const char **
regex_engine_group_names(const RegexEngine *engine)
{
	refuse_regex();
}

int
regex_engine_group_named(const RegexEngine *engine, const char *name)
{
	refuse_regex();
}
#endif

#ifdef WITHOUT_curl
static NO_RETURN void
refuse_store(void)
{
	refuse("HDFS or S3", "libcurl");
}

/* These are the operations that need no other to have succeeded. */
#define REFUSED(operation) .operation = (__typeof__(storage_local.operation)) refuse_store
#define ABSENT_STORE \
	{ \
		REFUSED(list), REFUSED(examine), REFUSED(open), REFUSED(create), REFUSED(move), \
			REFUSED(remove), REFUSED(make_directories), REFUSED(health) \
	}

const StorageOps storage_webhdfs = ABSENT_STORE;
const StorageOps storage_s3 = ABSENT_STORE;

/* A build that can use an endpoint checks it each time that it does. */
bool
http_is_bare_url(const char *text)
{
	return true;
}

void
http_abandon_all(void)
{
}

void
storage_expect(StorageFile *file, const char *path, const StorageVersion *version, int64 start,
			   int64 end)
{
}
#endif

#ifdef WITHOUT_xml2
#define ABSENT_XPATH(name) \
	DEFINE_FUNCTION(name, 0) \
	{ \
		refuse("XPath", "libxml2"); \
	}

ABSENT_XPATH(xpath)
ABSENT_XPATH(xpath_string)
ABSENT_XPATH(xpath_boolean)
ABSENT_XPATH(xpath_number)
#endif
