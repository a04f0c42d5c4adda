/*
 * http_report.c
 *		A request that failed, as an error.  No URL is shown, since it may hold a token.
 */
#include "storage/http_transfer.h"

#define MAX_QUOTED 300

char *
http_escape(const char *text, const char *kept)
{
	char *escaped = palloc(strlen(text) * 3 + 1);
	char *end = escaped;

	for (const char *at = text; *at != '\0'; at++)
	{
		if ((!IS_HIGHBIT_SET(*at) && isalnum((unsigned char) *at)) || strchr("-._~", *at) ||
			strchr(kept, *at))
			*end++ = *at;
		else
			end += sprintf(end, "%%%02X", (unsigned char) *at);
	}
	*end = '\0';
	return escaped;
}

static void
blot(char *text, const char *secret)
{
	for (char *at = text; (at = strstr(at, secret)) != NULL; at += strlen(secret))
		memset(at, '*', strlen(secret));
}

/* What a service says, as one short line of ASCII without the credentials that it may repeat. */
static char *
quote(const HttpRequest *request, const char *said)
{
	const Credentials *credentials = &request->store->credentials;
	const char *secrets[] = {credentials->delegation_token, credentials->access_key,
							 credentials->secret_key, credentials->session_token};
	char *text = pnstrdup(said, strcspn(said, "\r\n"));
	size_t length = Min(strlen(text), MAX_QUOTED);

	for (size_t i = 0; i < lengthof(secrets); i++)
		if (secrets[i] != NULL)
		{
			blot(text, secrets[i]);
			blot(text, http_escape(secrets[i], ""));
		}
	while (length > 0 && text[length - 1] == '.')
		length--;
	text[length] = '\0';
	for (char *at = text; *at != '\0'; at++)
		if (IS_HIGHBIT_SET(*at) || *at < ' ')
			*at = '?';
	return text;
}

static const char *
hint_for(const HttpRequest *request, int state)
{
	const char *server = request->store->server->name;

	if (state == ERRCODE_INSUFFICIENT_PRIVILEGE)
		return psprintf("Check the user mapping for server \"%s\", and what the store lets it do.",
						server);
	if (request->failure != NULL && strstr(request->failure, "certificate") != NULL)
		return psprintf("The option \"ca_file\" of server \"%s\" can name the authority to trust.",
						server);
	if (request->status / 100 == 3 || http_error_is(request, "AuthorizationHeaderMalformed"))
		return psprintf("Check the option \"endpoint\" of server \"%s\", and for S3 \"region\".",
						server);
	if (state == ERRCODE_CONNECTION_FAILURE || request->attempts > 1)
		return psprintf("Check that the store is up, and the options \"endpoint\" and \"timeout\" "
						"of server \"%s\".",
						server);
	return NULL;
}

static int
state_of(const HttpRequest *request, const char *code)
{
	if (request->status == 0)
		return ERRCODE_CONNECTION_FAILURE;
	if (request->status == 412 || strstr(code, "AlreadyExists") || strstr(code, "AlreadyBeing"))
		return ERRCODE_DUPLICATE_FILE;
	if (strstr(code, "Quota") || request->status == 507)
		return ERRCODE_DISK_FULL;

	/* HDFS says 403 for any IOException. */
	if (request->status == 401 || strcmp(code, "AccessControlException") == 0 ||
		strcmp(code, "SecurityException") == 0 ||
		(request->status == 403 && strstr(code, "Exception") == NULL))
		return ERRCODE_INSUFFICIENT_PRIVILEGE;
	return request->status == 404 ? ERRCODE_UNDEFINED_FILE : ERRCODE_IO_ERROR;
}

void
http_fail(const HttpRequest *request)
{
	const Storage *storage = &request->storage;
	const char *code = quote(request, document_text(request->reply, request->protocol->error_code));
	const char *said =
		quote(request, document_text(request->reply, request->protocol->error_message));
	int state = state_of(request, code);
	const char *hint = hint_for(request, state);
	char *cause = request->status == 0
					  ? quote(request, request->failure)
					  : psprintf("HTTP status %d%s%s", request->status, *code ? ", " : "", code);
	char *detail = psprintf(
		"The request went to %s, for server \"%s\"%s.", quote(request, request->transfer->host),
		request->store->server->name,
		request->attempts > 1 ? psprintf(", and was tried %d times", request->attempts) : "");

	/* The message may name files. */
	if (*said != '\0' && storage_may_reveal(storage))
		detail = psprintf("%s It said: %s.", detail, said);
	ereport(ERROR, errcode(state),
			errmsg("could not %s %s: %s", request->verb,
				   storage_name(storage, "path", request->question.path), cause),
			errdetail("%s", detail), hint ? errhint("%s", hint) : 0);
}

void
http_require(const HttpRequest *request)
{
	if (!http_succeeded(request))
		http_fail(request);
}

void
http_discard(HttpRequest *request, const char *why)
{
	request->status = 0;
	request->failure = why;
}

void
http_reject(HttpRequest *request, const char *why)
{
	http_discard(request, why);
	http_fail(request);
}
