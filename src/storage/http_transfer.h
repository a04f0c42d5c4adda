/*
 * http_transfer.h
 *		One attempt of a request, on a handle of libcurl.  Private to the files http*.c.
 */
#ifndef HIVE_STORAGE_HTTP_TRANSFER_H
#define HIVE_STORAGE_HTTP_TRANSFER_H

#include "storage/http.h"

#include "lib/ilist.h"

#include "storage/http_library.h"

/* From malloc, since no error may be raised inside libcurl.  It ends with a zero byte. */
typedef struct HttpBytes
{
	char *data;
	size_t length;
	size_t capacity;
} HttpBytes;

typedef struct HttpTransfer
{
	HttpRequest *request;
	dlist_node link; /* while it is running */
	MemoryContextCallback cleanup;
	int64 starts_at; /* if it has no handle */
	int time_outs;
	MemoryContext reply_memory; /* NULL until a reply is parsed */

	/* Of the attempt. */
	CURL *handle;
	int socket; /* the last that libcurl had watched for it */
	struct curl_slist *headers;
	struct curl_slist *addresses;
	char *host;
	HttpBytes head; /* its lines end with zero bytes */
	HttpBytes body;
	int64 sent;
	int times_sent;
	int64 first_byte; /* of the range */
	int64 unwanted;	  /* bytes before it */
	bool has_body;
	bool is_admitted;
	bool is_paused;
	bool has_moved;
	int64 idle;			 /* milliseconds that were waited since it last moved */
	const char *refusal; /* why we broke it off, for good */
	char error[CURL_ERROR_SIZE];
} HttpTransfer;

/* Makes the handle.  Returns false, with the error set, if the host has no address. */
extern bool transfer_prepare(HttpTransfer *transfer);

/* Frees what libcurl has; and the reply.  They raise no error. */
extern void transfer_drop_handle(HttpTransfer *transfer);
extern void transfer_drop_reply(HttpTransfer *transfer);

/* Milliseconds, from any start. */
extern int64 transfer_clock(void);

#define HASTY_TIMEOUT 2000

#endif
