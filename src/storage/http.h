/*
 * http.h
 *		Requests to a remote store, many at once, in one process and without threads.  Private to
 *		this folder.
 *
 * Whoever waits for one request drives them all.  While it does, it repeats those that fail in a way
 * that may pass, with growing pauses, and raises no error for any: a request is judged, and acted
 * on, only by its owner.  Every request may be repeated, so its owner must look at "was_repeated"
 * wherever the second answer could differ from the first.
 *
 * A request has a memory context of its own, and is abandoned when that goes.
 */
#ifndef HIVE_STORAGE_HTTP_H
#define HIVE_STORAGE_HTTP_H

#include "storage/document.h"
#include "storage/spool.h"
#include "storage/store.h"

typedef struct HttpRequest HttpRequest;

/* The part of a file that a GET streams.  An attempt that breaks off is resumed. */
typedef struct HttpRange
{
	StorageVersion version;
	int64 next; /* the first byte that has not come yet */
	int64 end;

	/* Takes the bytes at "next", or returns false to have them again after http_resume. */
	bool (*take)(struct HttpRange *range, const char *bytes, size_t length);

	/* Other replies give other parts of the file, so this one can't vouch for itself by its size. */
	bool is_part;

	/* A reply has begun that doesn't prove the version of its file. */
	bool is_unproven;
} HttpRange;

typedef enum HttpVerdict
{
	HTTP_FINAL,
	HTTP_RETRY,	 /* after a pause, if attempts are left */
	HTTP_FOLLOW, /* at once: the protocol has a next step */
} HttpVerdict;

/* The first three are called by whoever waits, and raise no error. */
typedef struct HttpProtocol
{
	/* Gives the URL of the next attempt, and adds to the headers, which are as "Name: value". */
	char *(*address)(HttpRequest *request, List **headers);

	/* Where in its file the body of a reply starts; -1 unless it is the range that was asked for. */
	int64 (*admit)(HttpRequest *request);

	/* Of an attempt that has ended.  "usual" is what its status or failure says in any protocol. */
	HttpVerdict (*judge)(HttpRequest *request, HttpVerdict usual);

	Element *(*parse)(const char *text, size_t length);

	/* Where a reply has the name of an error, and its message. */
	const char *error_code;
	const char *error_message;
} HttpProtocol;

/* What a request asks.  Its strings must last as long as it runs. */
typedef struct HttpQuestion
{
	const char *method;
	const char *path;
	const char *query; /* escaped, and for S3 sorted; may be NULL */
	List *headers;
	bool asks_bucket; /* of S3, about the path */
	bool is_hasty;	  /* it is tried once, and briefly */

	/* The body: a text, or a part of a spool, or none. */
	const char *text;
	Spool *spool;
	int64 offset;
	int64 length;

	HttpRange *range;

	/* The element that a reply of success must have, or else the request is repeated.  May be NULL. */
	const char *expects;
	size_t most_bytes; /* of the reply; 0 for a few megabytes */
} HttpQuestion;

struct HttpRequest
{
	const HttpProtocol *protocol;
	Storage storage;
	const Store *store;
	MemoryContext memory;
	const char *verb; /* for an error: could not VERB "path" */
	HttpQuestion question;

	/* For the owner, and for the protocol. */
	int phase;
	void *item;
	void *state;
	int hop;
	char *location;
	int endpoint;
	const char *method; /* of this attempt */
	bool negotiates;	/* by SPNEGO */
	bool withholds_body;

	/* The outcome. */
	bool is_running;
	bool was_repeated;	  /* an earlier attempt may have had its effect */
	bool is_misfit;		  /* the reply was not the range that was asked for */
	int status;			  /* 0 if there is a failure */
	const char *failure;  /* why there is no reply, or none that can be used */
	const Element *reply; /* it lasts until the request is next finished */
	int attempts;

	struct HttpTransfer *transfer; /* private */
};

extern HttpRequest *http_create(const HttpProtocol *protocol, const Storage *storage,
								const char *path, const char *verb);
#define http_free(request) MemoryContextDelete((request)->memory)

/* For a step: the context in which http_run_all was called. */
#define http_callers_memory(request) ((request)->memory->parent->parent)

/* Has it go by another Storage from now on. */
extern void http_act_as(HttpRequest *request, const Storage *storage, const char *path);

/* Starts it, anew if it has run before. */
extern void http_send(HttpRequest *request, const HttpQuestion *question);

/* Starts one that has ended again, after a pause.  Returns false if no attempt is left. */
extern bool http_retry(HttpRequest *request);

/* Offers a range the bytes that it would not take. */
extern void http_resume(HttpRequest *request);

/* Drives all requests.  If told to, it first waits until there is something to do. */
extern void http_drive(bool waits);

/* Has the process fewer requests under way than the server's option "connections"? */
extern bool http_has_room(const Store *store);

/* Waits for a request, and parses its reply. */
extern void http_finish(HttpRequest *request);

/*
 * Does something for each item, of one store, many at once.  The step is first called with a new
 * request, and again whenever that has finished, until it doesn't send it again.  It runs in the
 * request's memory context.  "path" is any of the store.
 */
typedef void (*HttpStep)(HttpRequest *request);
extern void http_run_all(const HttpProtocol *protocol, const Storage *storage, const char *path,
						 const char *verb, List *items, HttpStep step);

/* One request.  It is finished, and belongs to the current memory context. */
extern HttpRequest *http_call(const HttpProtocol *protocol, const Storage *storage,
							  const char *verb, const HttpQuestion *question);

/* At the end of a transaction, after which no Store is valid. */
extern void http_abandon_all(void);

#define http_succeeded(request) ((request)->status / 100 == 2)

/* Of the last reply.  A header that it lacks is "". */
extern const char *http_header(const HttpRequest *request, const char *name);
extern const char *http_body(const HttpRequest *request, size_t *length);
#define http_error_is(request, code) \
	(!http_succeeded(request) && \
	 document_says((request)->reply, (request)->protocol->error_code, code))

/* Reports the outcome; the second, unless it is a success.  No credential is ever shown. */
extern NO_RETURN void http_fail(const HttpRequest *request);
extern void http_require(const HttpRequest *request);

/* Makes a failure of a reply that makes no sense.  The second reports it too. */
extern void http_discard(HttpRequest *request, const char *why);
extern NO_RETURN void http_reject(HttpRequest *request, const char *why);

/* Is it a URL, and one without a user or a password? */
extern bool http_is_bare_url(const char *text);

/* For a URL: all but letters, digits, "-._~" and the characters in "kept" becomes %XX. */
extern char *http_escape(const char *text, const char *kept);

#endif
