/*
 * webhdfs_protocol.c
 *		The way of a request to WebHDFS: to the NameNode that is active, and for data on to the
 *		DataNode that it names.
 *
 * Hadoop 2's DataNodes decode a path twice, so that "p=a%2Fb" would be read or written as "p=a/b",
 * which may exist too.  Before the first such path, a session asks a DataNode for a file that
 * doesn't exist, and learns from the name in the error how it decodes.
 */
#include "storage/webhdfs.h"

#define PREFIX "/webhdfs/v1"
#define PROBE ".hive_fdw_probe_"

enum
{
	TO_NAMENODE,
	TO_PROBE,
	TO_DATANODE,
};

static bool
is_upload(const HttpRequest *request)
{
	return request->question.spool != NULL;
}

/* Asked for without a length, a file shows by the length of the reply whether it is as listed. */
static bool
is_open_ended(const HttpRange *range)
{
	return !range->is_part && range->next == 0;
}

static char *
address_namenode(HttpRequest *request)
{
	const Store *store = request->store;
	const HttpQuestion *question = &request->question;
	const HttpRange *range = question->range;
	const char *query = range == NULL ? question->query
						: is_open_ended(range)
							? "op=OPEN"
							: psprintf("op=OPEN&offset=" INT64_FORMAT "&length=" INT64_FORMAT,
									   range->next, range->end - range->next);
	StringInfoData url;

	request->endpoint = store->habits->active % Max(list_length(store->server->endpoints), 1);
	initStringInfo(&url);
	appendStringInfoString(&url, list_nth(store->server->endpoints, request->endpoint));
	if (strncmp(query, "qry=", 4) == 0)
		appendStringInfo(&url, "/jmx?%s", query);
	else
		appendStringInfo(&url, PREFIX "%s?%s", http_escape(path_in_store(question->path), "/="),
						 query);
	if (store->credentials.delegation_token != NULL)
		appendStringInfo(&url, "&delegation=%s",
						 http_escape(store->credentials.delegation_token, ""));
	else if (store->credentials.user != NULL)
		appendStringInfo(&url, "&user.name=%s", http_escape(store->credentials.user, ""));
	return url.data;
}

static char *
address_probe(const char *location)
{
	const char *query = strchr(location, '?');
	const char *op = strstr(query, "op=");

	return psprintf("%.*s" PREFIX "/" PROBE "%%2541%.*sop=OPEN%s",
					(int) (strstr(location, PREFIX) - location), location, (int) (op - query),
					query, op + strcspn(op, "&"));
}

/* Such a DataNode leaves a path alone the second time unless it still has a "%". */
static bool
has_percent(const char *location)
{
	const char *found = strstr(location, "%25");

	return found != NULL && found < strchr(location, '?');
}

static char *
escape_again(const char *location)
{
	const char *path = strstr(location, PREFIX);
	const char *query = strchr(location, '?');
	StringInfoData url;

	initStringInfo(&url);
	appendBinaryStringInfo(&url, location, (int) (path - location));
	for (const char *at = path; at < query; at++)
		appendStringInfoString(&url, *at == '%'	  ? "%25"
									 : *at == '+' ? "%252B"
												  : (char[]){*at, '\0'});
	appendStringInfoString(&url, query);
	return url.data;
}

static char *
address(HttpRequest *request, List **headers)
{
	const Store *store = request->store;
	char *location = request->location;

	if (request->hop != TO_NAMENODE)
		request->hop =
			has_percent(location) && store->habits->decodings == 0 ? TO_PROBE : TO_DATANODE;
	request->method = request->hop == TO_PROBE ? "GET" : request->question.method;
	request->withholds_body = request->hop != TO_DATANODE;
	*headers = lappend(*headers, "X-XSRF-HEADER: hive_fdw");
	if (request->hop == TO_DATANODE && is_upload(request))
		*headers = lappend(*headers, "Content-Type: application/octet-stream");

	/* The NameNode gives a DataNode a token.  A gateway, which sends us back to itself, gives none. */
	request->negotiates =
		store->credentials.spnego && store->credentials.delegation_token == NULL &&
		(request->hop == TO_NAMENODE ||
		 path_same_root(location, list_nth(store->server->endpoints, request->endpoint)));
	return request->hop == TO_NAMENODE								? address_namenode(request)
		   : request->hop == TO_PROBE								? address_probe(location)
		   : has_percent(location) && store->habits->decodings == 2 ? escape_again(location)
																	: location;
}

static int64
admit(HttpRequest *request)
{
	HttpRange *range = request->question.range;
	const char *length = http_header(request, "Content-Length");
	const char *type = http_header(request, "Content-Type");

	/* A proxy's own page must not pass for the file.  Without a length, only the type tells. */
	if (request->status != 200 || request->hop == TO_PROBE || strstr(type, "json") ||
		strstr(type, "ml") ||
		(*length != '\0' ? strtoi64(length, NULL, 10) != range->end - range->next
						 : strstr(type, "octet-stream") == NULL))
		return -1;
	range->is_unproven |= !is_open_ended(range) || *length == '\0';
	return range->next;
}

/* It gets the user's data, and a token.  It must be WebHDFS, and as well protected as the endpoint. */
static bool
may_follow(const HttpRequest *request, const char *location)
{
	const char *endpoint = list_nth(request->store->server->endpoints, request->endpoint);
	const char *query = strchr(location, '?');
	const char *path = strstr(location, PREFIX "/");
	size_t root = path_root_length(location);

	return (strncmp(location, "https://", 8) == 0 ||
			(strncmp(location, "http://", 7) == 0 && endpoint[4] != 's')) &&
		   query != NULL && path != NULL && path >= location + root && path < query &&
		   strcspn(location, "@\\") >= root && strchr(location, '#') == NULL &&
		   strstr(location, "/../") == NULL &&
		   (strstr(query, "op=") != NULL || !has_percent(location));
}

static HttpVerdict
refuse(HttpRequest *request, const char *why, HttpVerdict verdict)
{
	http_discard(request, why);
	return verdict;
}

static HttpVerdict
judge_namenode(HttpRequest *request, const char *body, HttpVerdict usual)
{
	const char *location = http_header(request, "Location");

	if (request->status / 100 == 3 && (is_upload(request) || request->question.range != NULL))
	{
		if (!may_follow(request, location))
			return refuse(request,
						  "it redirects to a place that is not a DataNode, or not under TLS",
						  HTTP_FINAL);
		request->location = pstrdup(location);
		request->hop = TO_DATANODE;
		return HTTP_FOLLOW;
	}
	if (is_upload(request) && http_succeeded(request))
		return refuse(request, "the reply names no DataNode", HTTP_RETRY);
	if (strstr(body, "\"StandbyException\"") == NULL && usual != HTTP_RETRY)
		return usual;
	request->store->habits->active = request->endpoint + 1;
	return HTTP_RETRY;
}

static HttpVerdict
judge(HttpRequest *request, HttpVerdict usual)
{
	size_t unused;
	const char *body = http_succeeded(request) ? "" : http_body(request, &unused);
	HttpVerdict verdict = usual;

	if (usual == HTTP_FOLLOW)
		return usual;
	if (strstr(body, "\"RetriableException\"") != NULL)
		verdict = HTTP_RETRY;
	else if (request->hop == TO_NAMENODE)
		verdict = judge_namenode(request, body, usual);
	else if (request->hop == TO_PROBE && usual == HTTP_FINAL &&
			 (request->status == 404 || strstr(body, PROBE)))
	{
		request->store->habits->decodings = strstr(body, PROBE "A") ? 2 : 1;
		verdict = HTTP_FOLLOW;
	}
	else if (is_upload(request) && http_succeeded(request) &&
			 (request->status != 201 || request->hop == TO_PROBE))
		verdict = refuse(request, "the reply does not say that the file was made", HTTP_RETRY);

	/* A DataNode gets a second chance, and then the NameNode may name another. */
	if (verdict == HTTP_FINAL || (verdict == HTTP_RETRY && request->attempts % 2 == 0))
		request->hop = TO_NAMENODE;
	return verdict;
}

const HttpProtocol webhdfs_protocol = {
	.address = address,
	.admit = admit,
	.judge = judge,
	.parse = document_from_json,
	.error_code = "RemoteException/exception",
	.error_message = "RemoteException/message",
};

bool
webhdfs_found_nothing(const HttpRequest *request)
{
	const char *message = document_text(request->reply, webhdfs_protocol.error_message);

	/* A 404 with no exception is from something that is not WebHDFS. */
	return http_error_is(request, "FileNotFoundException") ||
		   http_error_is(request, "ParentNotDirectoryException") ||
		   (http_error_is(request, "AccessControlException") &&
			strstr(message, "is not a directory") != NULL);
}
