/*
 * s3_move.c
 *		S3: moving and removing objects, and marking directories.
 *
 * A move is a copy and a removal.  Not every store heeds a condition on a copy, so one that must not
 * replace anything first takes the key with an empty object.  That and the copy carry a mark made of
 * the move's token and source, by which the same move knows them after a lost reply or a crash.
 */
#include "storage/s3.h"

#include "common/hashfn.h"
#include "common/string.h"

#define KEYS_A_REQUEST 1000
#define RESERVED "-reserved"

typedef enum MovePhase
{
	MOVE_START,
	MOVE_RESERVING,
	MOVE_LOOKING_AT_TARGET,
	MOVE_LOOKING_AT_SOURCE,
	MOVE_COPYING,
	MOVE_MISSING_SOURCE,
	MOVE_RELEASING,
} MovePhase;

static void
ask(HttpRequest *request, MovePhase phase, const char *method, const char *path, List *headers)
{
	request->phase = phase;
	http_send(request, &(HttpQuestion){.method = method, .path = path, .headers = headers});
}

static S3Object *
object_of(HttpRequest *request, const StorageTransfer *transfer)
{
	const char *source = transfer->source;
	uint64 hash = hash_bytes_extended((const unsigned char *) source, (int) strlen(source), 0);
	S3Object *object = palloc(sizeof(S3Object));

	*object = (S3Object){
		.storage = request->storage,
		.path = transfer->target,
		.size = transfer->version.size,
		.source = source,
		.mark =
			psprintf("%s-%llx", transfer->token ? http_escape(transfer->token, "") : s3_new_mark(),
					 (unsigned long long) hash),
		.replaces = true};
	return object;
}

/* A copy in parts can't tell a missing source from a failure. */
static void
start_copy(HttpRequest *request, const S3Object *object, bool has_looked)
{
	if (!has_looked && s3_is_made_in_parts(object))
		ask(request, MOVE_LOOKING_AT_SOURCE, "HEAD", object->source, NIL);
	else
	{
		request->phase = MOVE_COPYING;
		s3_make(request, object);
	}
}

static void
move_step(HttpRequest *request)
{
	StorageTransfer *transfer = request->item;
	const S3Object *object = request->state =
		request->state ? request->state : object_of(request, transfer);
	const char *mark = http_header(request, S3_MARK);
	bool is_missing = request->status == 404;
	bool is_reserved = strcmp(mark, psprintf("%s" RESERVED, object->mark)) == 0;

	if (request->phase != MOVE_START && !is_missing &&
		!(request->phase == MOVE_RESERVING && request->status == 412))
		http_require(request);
	switch ((MovePhase) request->phase)
	{
		case MOVE_START:
			transfer->outcome = STORAGE_MOVED;
			if (transfer->replaces)
				start_copy(request, object, false);
			else
				ask(request, MOVE_RESERVING, "PUT", transfer->target,
					list_make2("If-None-Match: *",
							   psprintf(S3_MARK ": %s" RESERVED, object->mark)));
			break;
		case MOVE_RESERVING:
			if (is_missing)
				http_fail(request);
			if (request->status == 412)
				ask(request, MOVE_LOOKING_AT_TARGET, "HEAD", transfer->target, NIL);
			else
				start_copy(request, object, false);
			break;
		case MOVE_LOOKING_AT_TARGET:
			if (is_reserved)
				start_copy(request, object, false);
			else if (strcmp(mark, object->mark) != 0)
				transfer->outcome = storage_exists(&request->storage, transfer->source)
										? STORAGE_TAKEN
										: STORAGE_NO_SOURCE;
			break;
		case MOVE_LOOKING_AT_SOURCE:
		case MOVE_COPYING:
			if (is_missing)
				ask(request, MOVE_MISSING_SOURCE, "HEAD", transfer->target, NIL);
			else if (request->phase == MOVE_LOOKING_AT_SOURCE)
				start_copy(request, object, true);
			break;
		case MOVE_MISSING_SOURCE:
			transfer->outcome = STORAGE_NO_SOURCE;
			if (is_reserved)
				ask(request, MOVE_RELEASING, "DELETE", transfer->target, NIL);
			break;
		case MOVE_RELEASING:
			break;
	}
}

static NO_RETURN void
report_kept(Storage *storage, const char *path)
{
	ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("%s was copied, but the store would not remove it",
				   storage_name(storage, "file", path)),
			errhint("The keys in the user mapping must be allowed s3:DeleteObject."));
}

static void
move_files(Storage *storage, List *transfers)
{
	List *sources = NIL;
	ListCell *cell;

	if (transfers == NIL)
		return;
	http_run_all(&s3_protocol, storage, ((StorageTransfer *) linitial(transfers))->source,
				 "move a file to", transfers, move_step);
	foreach(cell, transfers)
		if (((StorageTransfer *) lfirst(cell))->outcome == STORAGE_MOVED)
			sources =
				lappend(sources, unconstify(char *, ((StorageTransfer *) lfirst(cell))->source));
	if (sources != NIL && (sources = s3_remove_files(storage, sources)) != NIL)
		report_kept(storage, linitial(sources));
}

static void
move_directory(Storage *storage, StorageTransfer *transfer)
{
	StorageListing all = s3_list_flat(storage, transfer->source);
	List *files = NIL;
	ListCell *cell;

	transfer->outcome = STORAGE_MOVED;
	for (int i = 0; i < all.count; i++)
	{
		StorageTransfer *file = palloc(sizeof(StorageTransfer));
		const char *name = all.entries[i].name;

		*file = *transfer;
		file->source = psprintf("%s/%s", transfer->source, name);
		file->target = psprintf("%s/%s", transfer->target, name);
		file->version = all.entries[i].version;
		if (*path_name(file->source) != '\0')
			files = lappend(files, file);
		else
			s3_make_directories(storage, list_make1(path_parent(file->target)));
	}
	move_files(storage, files);
	foreach(cell, files)
		if (((StorageTransfer *) lfirst(cell))->outcome == STORAGE_TAKEN)
			transfer->outcome = STORAGE_TAKEN;
	files = NIL;
	for (int i = 0; transfer->outcome == STORAGE_MOVED && i < all.count; i++)
		if (*path_name(all.entries[i].name) == '\0')
			files = lappend(files, psprintf("%s/%s", transfer->source, all.entries[i].name));
	if (files != NIL)
		s3_remove_files(storage, files);
}

void
s3_move(Storage *storage, List *transfers)
{
	List *files = NIL;
	ListCell *cell;

	foreach(cell, transfers)
	{
		StorageTransfer *transfer = lfirst(cell);
		StorageEntry entry = {.kind = STORAGE_FILE, .version = transfer->version};

		/* A directory is listed with the size 0, but has no identity. */
		if (entry.version.size < 0 || (entry.version.size == 0 && entry.version.identity == 0))
			entry = storage_inspect(storage, transfer->source);
		transfer->version.size = entry.kind == STORAGE_FILE ? entry.version.size : 0;
		if (path_below(transfer->source, transfer->target) != NULL)
			transfer->outcome = STORAGE_TAKEN;
		else if (entry.kind == STORAGE_DIRECTORY)
			move_directory(storage, transfer);
		else
			files = lappend(files, transfer);
	}
	move_files(storage, files);
}

/* Paths that one request removes. */
typedef struct Batch
{
	List *paths;
	List *left;
} Batch;

static void
ask_to_remove(HttpRequest *request, const Batch *batch)
{
	StringInfo text = makeStringInfo();
	ListCell *cell;

	if (list_length(batch->paths) == 1)
	{
		http_send(request, &(HttpQuestion){.method = "DELETE", .path = linitial(batch->paths)});
		return;
	}
	appendStringInfoString(text, "<Delete><Quiet>true</Quiet>");
	foreach(cell, batch->paths)
		appendStringInfo(text, "<Object><Key>%s</Key></Object>",
						 document_escape_xml(path_in_store(lfirst(cell)) + 1));
	appendStringInfoString(text, "</Delete>");
	http_send(request, &(HttpQuestion){.method = "POST",
									   .path = linitial(batch->paths),
									   .asks_bucket = true,
									   .query = "delete=",
									   .headers = list_make1(s3_checksum(text->data)),
									   .text = text->data,
									   .expects = "DeleteResult"});
}

static void
batch_step(HttpRequest *request)
{
	Batch *batch = request->item;

	if (request->phase++ == 0)
	{
		ask_to_remove(request, batch);
		return;
	}

	/* Some stores have no such request, and XML can't hold every key. */
	bool is_refused =
		request->status == 403 ||
		(list_length(batch->paths) > 1 && (request->status == 400 || request->status == 501));

	if (!is_refused && request->status != 404)
		http_require(request);
	if (is_refused || document_find(request->reply, "DeleteResult/Error") != NULL)
		batch->left = batch->paths;
}

/* Returns the paths of the batches in which not all went well. */
static List *
remove_in_batches(Storage *storage, List *paths, int size)
{
	List *batches = NIL;
	List *left = NIL;
	ListCell *cell;

	foreach(cell, paths)
	{
		if (foreach_current_index(cell) % size == 0)
			batches = lappend(batches, palloc0(sizeof(Batch)));
		((Batch *) llast(batches))->paths =
			lappend(((Batch *) llast(batches))->paths, lfirst(cell));
	}
	if (paths != NIL)
		http_run_all(&s3_protocol, storage, linitial(paths), "remove", batches, batch_step);
	foreach(cell, batches)
		left = list_concat(left, ((Batch *) lfirst(cell))->left);
	return left;
}

List *
s3_remove_files(Storage *storage, List *paths)
{
	return remove_in_batches(storage, remove_in_batches(storage, paths, KEYS_A_REQUEST), 1);
}

typedef struct Doomed
{
	char *path;
	bool has_entries;
	bool is_marked;
} Doomed;

static void
peek_step(HttpRequest *request)
{
	Doomed *doomed = request->item;

	if (request->phase++ == 0)
		s3_peek(request, doomed->path);
	else
		doomed->has_entries =
			s3_peeked(request, &doomed->is_marked) > 0 || path_is_root(doomed->path);
}

List *
s3_remove(Storage *storage, List *paths)
{
	List *items = NIL;
	List *keys = NIL;
	List *left = NIL;
	ListCell *cell;

	foreach(cell, paths)
	{
		items = lappend(items, palloc0(sizeof(Doomed)));
		((Doomed *) llast(items))->path = lfirst(cell);
	}
	http_run_all(&s3_protocol, storage, linitial(paths), "remove", items, peek_step);
	foreach(cell, items)
	{
		const Doomed *doomed = lfirst(cell);

		if (doomed->has_entries)
			left = lappend(left, doomed->path);
		else
			keys = lappend(keys, doomed->is_marked ? psprintf("%s/", doomed->path) : doomed->path);
	}
	foreach(cell, s3_remove_files(storage, keys))
		left = lappend(left, pg_str_endswith(lfirst(cell), "/") ? path_parent(lfirst(cell))
																: lfirst(cell));
	return left;
}

bool
s3_remove_tree(Storage *storage, const char *path)
{
	StorageListing all = s3_list_flat(storage, path);
	List *keys =
		all.entries == NULL && !path_is_root(path) ? list_make1(unconstify(char *, path)) : NIL;

	for (int i = 0; all.entries != NULL && i < all.count; i++)
	{
		keys = lappend(keys, psprintf("%s/%s", path, all.entries[i].name));
		s3_abort_noted_upload(storage, llast(keys));
	}
	return s3_remove_files(storage, keys) == NIL && !path_is_root(path);
}

static void
mark_step(HttpRequest *request)
{
	const char *path = request->item;

	if (request->phase++ > 0)
		http_require(request);
	else if (!path_is_root(path))
		http_send(request, &(HttpQuestion){.method = "PUT", .path = psprintf("%s/", path)});
}

void
s3_make_directories(Storage *storage, List *paths)
{
	http_run_all(&s3_protocol, storage, linitial(paths), "create", paths, mark_step);
}
