/*
 * s3_upload.c
 *		S3: making an object, from a spool or from another, in one request or in parts.
 *
 * Each object that we make has a mark of its own.  So when a request is repeated and finds the key
 * taken, it can tell whether by itself.
 *
 * The parts of an upload that was never completed are kept, and paid for, and not every store can
 * list such uploads by a prefix.  So a hidden, empty object lies beside the key while one is open.
 */
#include "storage/s3.h"

#define MAX_SINGLE_UPLOAD ((int64) 32 * 1024 * 1024)
#define UPLOADED_PART ((int64) 16 * 1024 * 1024)
#define MAX_SINGLE_COPY ((int64) 512 * 1024 * 1024)
#define COPIED_PART ((int64) 128 * 1024 * 1024)
#define MAX_PARTS 10000

#define NOTE_PREFIX ".upload."

typedef struct Part
{
	const S3Object *object;
	const char *upload; /* its id, escaped */
	int number;
	int64 offset;
	int64 length;
	const char *etag;
} Part;

static List *
source_headers(const S3Object *object)
{
	List *headers = list_make1(psprintf("x-amz-copy-source: %s", s3_resource(object->source)));

	return object->source_etag
			   ? lappend(headers, psprintf("x-amz-copy-source-if-match: %s", object->source_etag))
			   : headers;
}

#define mark_header(object) psprintf(S3_MARK ": %s", (object)->mark)
#define condition(object) ((object)->replaces ? NIL : list_make1("If-None-Match: *"))

static HttpRequest *
call(const S3Object *object, HttpQuestion question)
{
	question.path = question.path ? question.path : object->path;
	return http_call(&s3_protocol, &object->storage, "write", &question);
}

static void
part_step(HttpRequest *request)
{
	Part *part = request->item;
	const S3Object *object = part->object;
	HttpQuestion question = {.method = "PUT",
							 .path = object->path,
							 .query =
								 psprintf("partNumber=%d&uploadId=%s", part->number, part->upload)};

	if (request->phase++ > 0)
	{
		http_require(request);
		part->etag = MemoryContextStrdup(
			http_callers_memory(request),
			object->source ? document_text(request->reply, request->question.expects)
						   : http_header(request, "ETag"));
		return;
	}
	if (object->source != NULL)
	{
		question.expects = "CopyPartResult/ETag";
		question.headers =
			lappend(source_headers(object),
					psprintf("x-amz-copy-source-range: bytes=" INT64_FORMAT "-" INT64_FORMAT,
							 part->offset, part->offset + part->length - 1));
	}
	else
	{
		question.spool = object->spool;
		question.offset = part->offset;
		question.length = part->length;
	}
	http_send(request, &question);
}

/* Returns the request that completes them. */
static HttpRequest *
send_parts(const S3Object *object, const char *upload)
{
	int64 length = Max(object->source ? COPIED_PART : UPLOADED_PART, object->size / MAX_PARTS + 1);
	StringInfo text = makeStringInfo();
	List *parts = NIL;
	ListCell *cell;

	for (int64 offset = 0; offset < object->size; offset += length)
	{
		Part *part = palloc(sizeof(Part));

		*part = (Part){
			object, upload, list_length(parts) + 1, offset, Min(length, object->size - offset),
			NULL};
		parts = lappend(parts, part);
	}
	http_run_all(&s3_protocol, &object->storage, object->path, "write", parts, part_step);
	appendStringInfoString(text, "<CompleteMultipartUpload>");
	foreach(cell, parts)
		appendStringInfo(text, "<Part><PartNumber>%d</PartNumber><ETag>%s</ETag></Part>",
						 ((Part *) lfirst(cell))->number,
						 document_escape_xml(((Part *) lfirst(cell))->etag));
	appendStringInfoString(text, "</CompleteMultipartUpload>");
	return call(object, (HttpQuestion){.method = "POST",
									   .query = psprintf("uploadId=%s", upload),
									   .headers = condition(object),
									   .text = text->data,
									   .expects = "CompleteMultipartUploadResult/ETag"});
}

/* Returns whether none of that key is left.  It raises no error for a request that fails. */
static bool
abort_uploads(const S3Object *object, bool is_hasty)
{
	const char *key = path_in_store(object->path) + 1;
	HttpRequest *request =
		call(object, (HttpQuestion){.method = "GET",
									.asks_bucket = true,
									.is_hasty = is_hasty,
									.query = psprintf("prefix=%s&uploads=", http_escape(key, "")),
									.expects = "ListMultipartUploadsResult"});
	const Element *uploads = document_find(request->reply, "ListMultipartUploadsResult");
	bool are_gone = uploads != NULL;

	document_foreach(upload, uploads)
	{
		if (are_gone && document_says(upload, "Key", key))
		{
			request = call(
				object, (HttpQuestion){
							.method = "DELETE",
							.is_hasty = is_hasty,
							.query = psprintf("uploadId=%s",
											  http_escape(document_text(upload, "UploadId"), ""))});
			are_gone = http_succeeded(request) || request->status == 404;
		}
	}
	return are_gone;
}

void
s3_abort_noted_upload(Storage *storage, const char *path)
{
	const char *name = path_name(path);

	if (strncmp(name, NOTE_PREFIX, strlen(NOTE_PREFIX)) == 0)
		abort_uploads(&(S3Object){.storage = *storage,
								  .path = path_join(path_parent(path), name + strlen(NOTE_PREFIX))},
					  false);
}

/* After a request that made it, or tried to. */
static void
require_made(HttpRequest *request, const S3Object *object)
{
	if (request->was_repeated && (request->status == 412 || request->status == 404))
	{
		HttpRequest *head = call(object, (HttpQuestion){.method = "HEAD"});

		if (head->status != 404)
			http_require(head);
		if (strcmp(http_header(head, S3_MARK), object->mark) == 0)
			return;
	}
	http_require(request);
}

/* After a conflict with another request, S3 wants a new upload, with all its parts. */
static void
upload_parts(const S3Object *object)
{
	static const char *const id = "InitiateMultipartUploadResult/UploadId";
	HttpRequest *end;
	bool was_repeated = false;
	int attempts = 0;

	do
	{
		HttpRequest *start = call(object, (HttpQuestion){.method = "POST",
														 .query = "uploads=",
														 .headers = list_make1(mark_header(object)),
														 .expects = id});

		http_require(start);
		end = send_parts(object, http_escape(document_text(start->reply, id), ""));
		was_repeated |= end->was_repeated;
	} while (end->status == 409 && attempts++ < end->store->server->retries);
	end->was_repeated = was_repeated;
	require_made(end, object);
}

static void
make_in_parts(const S3Object *object)
{
	const char *note =
		path_join(path_parent(object->path), psprintf(NOTE_PREFIX "%s", path_name(object->path)));
	MemoryContext memory = CurrentMemoryContext;
	uint32 holdoff = InterruptHoldoffCount;

	http_require(call(object, (HttpQuestion){.method = "PUT", .path = note}));
	PG_TRY();
	{
		upload_parts(object);

		/* An attempt before, or a process that crashed, may have opened another. */
		abort_uploads(object, false);
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(memory);
		InterruptHoldoffCount = holdoff + 1;
		if (abort_uploads(object, true))
			call(object, (HttpQuestion){.method = "DELETE", .path = note, .is_hasty = true});
		InterruptHoldoffCount = 0;
		PG_RE_THROW();
	}
	PG_END_TRY();
	http_require(call(object, (HttpQuestion){.method = "DELETE", .path = note}));
}

void
s3_make(HttpRequest *request, const S3Object *object)
{
	HttpQuestion question = {.method = "PUT",
							 .path = object->path,
							 .headers = lappend(condition(object), mark_header(object))};

	if (s3_is_made_in_parts(object))
	{
		make_in_parts(object);
		return;
	}
	if (object->source != NULL)
	{
		question.expects = "CopyObjectResult/ETag";
		question.headers = list_concat(
			lappend(question.headers, "x-amz-metadata-directive: REPLACE"), source_headers(object));
	}
	else
	{
		question.spool = object->spool;
		question.length = object->size;
	}
	http_send(request, &question);
}

bool
s3_is_made_in_parts(const S3Object *object)
{
	return object->size > (object->source ? MAX_SINGLE_COPY : MAX_SINGLE_UPLOAD);
}

static void
upload_step(HttpRequest *request)
{
	StorageOutput *output = request->item;
	S3Object object = {.storage = output->storage,
					   .path = output->path,
					   .size = spool_size(output->state),
					   .spool = output->state,
					   .mark = request->state = request->state ? request->state : s3_new_mark()};

	if (request->phase++ == 0)
	{
		http_act_as(request, &output->storage, output->path);
		s3_make(request, &object);
	}
	else
		require_made(request, &object);
	if (!request->is_running)
		spool_release(output->state);
}

void
s3_finish(List *outputs)
{
	const StorageOutput *first = linitial(outputs);

	http_run_all(&s3_protocol, &first->storage, first->path, "write", outputs, upload_step);
}

enum
{
	COPY_START,
	COPY_LOOKED_AT_TARGET,
	COPY_LOOKED_AT_SOURCE,
	COPY_MADE,
};

/* Not every store heeds If-None-Match on a copy.  Only the hash of the source's ETag was kept. */
static void
copy_step(HttpRequest *request)
{
	const StorageTransfer *transfer = request->item;
	StorageFile source = {.storage = &request->storage, .path = transfer->source};
	S3Object object = {.storage = request->storage,
					   .path = transfer->target,
					   .size = transfer->version.size,
					   .source = transfer->source,
					   .mark = request->state = request->state ? request->state : s3_new_mark()};

	switch (request->phase++)
	{
		case COPY_START:
			http_send(request, &(HttpQuestion){.method = "HEAD", .path = transfer->target});
			break;
		case COPY_LOOKED_AT_TARGET:
			if (http_succeeded(request))
				ereport(ERROR, errcode(ERRCODE_DUPLICATE_FILE),
						errmsg("%s already exists",
							   storage_name(&request->storage, "file", transfer->target)));
			if (request->status != 404)
				http_fail(request);
			http_send(request, &(HttpQuestion){.method = "HEAD", .path = transfer->source});
			break;
		case COPY_LOOKED_AT_SOURCE:
			if (request->status != 404)
				http_require(request);
			object.source_etag = pstrdup(http_header(request, "ETag"));
			if (request->status == 404 ||
				s3_identity(object.source_etag) != transfer->version.identity)
				storage_report_change(&source, "was removed or replaced");
			s3_make(request, &object);
			break;
		default:
			require_made(request, &object);
	}
}

void
s3_copy(Storage *storage, List *transfers)
{
	http_run_all(&s3_protocol, storage, ((StorageTransfer *) linitial(transfers))->source, "copy",
				 transfers, copy_step);
}
