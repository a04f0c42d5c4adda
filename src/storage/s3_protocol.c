/*
 * s3_protocol.c
 *		Requests to S3, signed by Signature Version 4.
 *
 * libcurl's own signing puts "x-amz-copy-source-range" before "x-amz-copy-source", which S3 refuses,
 * and its versions differ in how they escape a path.  The bucket is always in the path, so no host
 * is contacted but the endpoint.
 */
#include "storage/s3.h"

#include <time.h>

#include "common/base64.h"
#include "common/cryptohash.h"
#include "common/hashfn.h"
#include "common/hmac.h"
#include "common/md5.h"
#include "common/sha2.h"
#include "utils/builtins.h"

#define PAYLOAD "UNSIGNED-PAYLOAD"

typedef struct Digest
{
	uint8 bytes[PG_SHA256_DIGEST_LENGTH];
} Digest;

static Digest
hash(pg_cryptohash_type type, const char *text)
{
	pg_cryptohash_ctx *context = pg_cryptohash_create(type);
	Digest digest;

	if (pg_cryptohash_init(context) < 0 ||
		pg_cryptohash_update(context, (const uint8 *) text, strlen(text)) < 0 ||
		pg_cryptohash_final(context, digest.bytes, sizeof(digest)) < 0)
		elog(ERROR, "could not compute a hash: %s", pg_cryptohash_error(context));
	pg_cryptohash_free(context);
	return digest;
}

static Digest
hmac(const void *key, size_t length, const char *text)
{
	pg_hmac_ctx *context = pg_hmac_create(PG_SHA256);
	Digest digest;

	if (pg_hmac_init(context, key, length) < 0 ||
		pg_hmac_update(context, (const uint8 *) text, strlen(text)) < 0 ||
		pg_hmac_final(context, digest.bytes, sizeof(digest)) < 0)
		elog(ERROR, "could not compute a signature: %s", pg_hmac_error(context));
	pg_hmac_free(context);
	return digest;
}

static char *
hex(Digest digest)
{
	char *text = palloc0(2 * sizeof(digest) + 1);

	hex_encode((const char *) digest.bytes, sizeof(digest), text);
	return text;
}

char *
s3_new_mark(void)
{
	Digest random;

	if (!pg_strong_random(&random, sizeof(random)))
		elog(ERROR, "could not generate random bytes");
	return hex(random);
}

char *
s3_checksum(const char *text)
{
	Digest digest = hash(PG_MD5, text);
	char encoded[2 * MD5_DIGEST_LENGTH] = "";

	if (pg_b64_encode((void *) digest.bytes, MD5_DIGEST_LENGTH, encoded, sizeof(encoded) - 1) < 0)
		elog(ERROR, "could not encode a checksum");
	return psprintf("content-md5: %s", encoded);
}

/* A listing and a header quote it differently. */
uint64
s3_identity(const char *etag)
{
	const char *start = strchr(etag, '"') ? strchr(etag, '"') + 1 : etag;

	return hash_bytes_extended((const unsigned char *) start, (int) strcspn(start, "\""), 0);
}

char *
s3_resource(const char *path)
{
	return http_escape(strchr(path, '/') + 1, "/");
}

static int
compare_headers(const ListCell *left, const ListCell *right)
{
	const char *one = lfirst(left);
	const char *other = lfirst(right);

	return strcmp(pnstrdup(one, strcspn(one, ":")), pnstrdup(other, strcspn(other, ":")));
}

/* Signs the headers whose names are in lower case: the host, "content-md5" and "x-amz-*". */
static char *
authorization(const HttpRequest *request, const char *resource, List *headers, const char *time)
{
	const Credentials *keys = &request->store->credentials;
	const char *query = request->question.query;
	char *scope = psprintf("%.8s/%s/s3/aws4_request", time, request->store->server->region);
	StringInfo canonical = makeStringInfo();
	StringInfo names = makeStringInfo();
	ListCell *cell;

	appendStringInfo(canonical, "%s\n%s\n%s\n", request->method, resource, query ? query : "");
	list_sort(headers, compare_headers);
	foreach(cell, headers)
	{
		const char *header = lfirst(cell);
		int length = (int) strcspn(header, ":");

		if (!islower((unsigned char) *header))
			continue;
		appendStringInfo(canonical, "%.*s:%s\n", length, header, header + length + 2);
		appendStringInfo(names, "%s%.*s", names->len > 0 ? ";" : "", length, header);
	}
	appendStringInfo(canonical, "\n%s\n" PAYLOAD, names->data);

	char *secret = psprintf("AWS4%s", keys->secret_key);
	Digest key = hmac(secret, strlen(secret), pnstrdup(time, 8));

	foreach(cell, path_split(scope + 9))
		key = hmac(&key, sizeof(key), lfirst(cell));
	return psprintf(
		"Authorization: AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%s",
		keys->access_key, scope, names->data,
		hex(hmac(&key, sizeof(key),
				 psprintf("AWS4-HMAC-SHA256\n%s\n%s\n%s", time, scope,
						  hex(hash(PG_SHA256, canonical->data))))));
}

static char *
address(HttpRequest *request, List **headers)
{
	const Credentials *keys = &request->store->credentials;
	const HttpQuestion *question = &request->question;
	const char *endpoint = linitial(request->store->server->endpoints);
	const char *host = strstr(endpoint, "://") + 3;
	int host_length = (int) strcspn(host, "/");
	char *resource = s3_resource(question->asks_bucket
									 ? pnstrdup(question->path, path_root_length(question->path))
									 : question->path);
	time_t now = time(NULL);
	struct tm parts;
	char stamp[32];

	request->method = question->method;
	if (question->range != NULL)
		*headers = lappend(*headers, psprintf("Range: bytes=" INT64_FORMAT "-" INT64_FORMAT,
											  question->range->next, question->range->end - 1));
	if (keys->access_key != NULL)
	{
		strftime(stamp, sizeof(stamp), "%Y%m%dT%H%M%SZ", gmtime_r(&now, &parts));
		*headers = list_concat(*headers, list_make3(psprintf("host: %.*s", host_length, host),
													psprintf("x-amz-date: %s", stamp),
													"x-amz-content-sha256: " PAYLOAD));
		if (keys->session_token != NULL)
			*headers = lappend(*headers, psprintf("x-amz-security-token: %s", keys->session_token));
		*headers =
			lappend(*headers, authorization(request, psprintf("%s%s", host + host_length, resource),
											*headers, stamp));
	}
	return psprintf("%s%s%s%s", endpoint, resource, question->query ? "?" : "",
					question->query ? question->query : "");
}

/* Each reply names its version, so none is taken from another than the one listed. */
static int64
admit(HttpRequest *request)
{
	const StorageVersion *version = &request->question.range->version;
	const char *part = http_header(request, "Content-Range");
	const char *size =
		request->status == 206 ? strchr(part, '/') : http_header(request, "Content-Length");

	if (s3_identity(http_header(request, "ETag")) != version->identity || size == NULL ||
		(*size != '\0' && strtoi64(size + (*size == '/'), NULL, 10) != version->size))
		return -1;
	return request->status != 206			 ? 0
		   : strncmp(part, "bytes ", 6) == 0 ? strtoi64(part + 6, NULL, 10)
											 : -1;
}

static HttpVerdict
judge(HttpRequest *request, HttpVerdict usual)
{
	const HttpQuestion *question = &request->question;
	size_t unused;
	const char *body = http_body(request, &unused);

	if (request->status == 200 && !question->asks_bucket && question->expects == NULL &&
		question->range == NULL && *http_header(request, "ETag") == '\0' &&
		*question->method != 'D' && *body == '\0')
	{
		http_discard(request, "the reply has no ETag");
		return HTTP_RETRY;
	}

	/* A conflict with another request is for the moment, but it ends an upload in parts. */
	if (request->status == 409)
		return question->query != NULL && strncmp(question->query, "uploadId=", 9) == 0
				   ? HTTP_FINAL
				   : HTTP_RETRY;
	return request->status == 400 &&
				   (strstr(body, ">RequestTimeout<") || strstr(body, ">IncompleteBody<"))
			   ? HTTP_RETRY
			   : usual;
}

const HttpProtocol s3_protocol = {
	.address = address,
	.admit = admit,
	.judge = judge,
	.parse = document_from_xml,
	.error_code = "Error/Code",
	.error_message = "Error/Message",
};
