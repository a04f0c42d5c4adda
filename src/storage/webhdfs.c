/*
 * webhdfs.c
 *		HDFS by its REST interface: looking at it.
 */
#include "storage/webhdfs.h"

#include "storage/fetch.h"

/* Enough for the million entries that HDFS allows a directory. */
#define MAX_WHOLE_LISTING ((size_t) 384 * 1024 * 1024)

#define NANOSECONDS_PER_MILLISECOND 1000000

enum
{
	LIST_START,
	LIST_BATCH,
	LIST_WHOLE,
};

/* In the current memory context. */
static StorageEntry
read_status(HttpRequest *request, const Element *status)
{
	const char *type = document_text(status, "type");
	StorageDetails *details = palloc(sizeof(StorageDetails));
	StorageEntry entry = {
		.name = pstrdup(document_text(status, "pathSuffix")),
		.kind = strcmp(type, "FILE") == 0		 ? STORAGE_FILE
				: strcmp(type, "DIRECTORY") == 0 ? STORAGE_DIRECTORY
												 : STORAGE_SPECIAL,
		.version = {.size = document_number(status, "length"),
					.identity = document_number(status, "fileId"),
					.modified = (int64) ((uint64) document_number(status, "modificationTime") *
										 NANOSECONDS_PER_MILLISECOND)},
		.details = details};

	if (*type == '\0' || entry.version.size < 0 || strchr(entry.name, '/') != NULL ||
		strcmp(entry.name, ".") == 0 || strcmp(entry.name, "..") == 0)
		http_reject(request, "the reply has a file status that is not valid");
	*details = (StorageDetails){
		.owner = pstrdup(document_text(status, "owner")),
		.group = pstrdup(document_text(status, "group")),
		.permissions = (int) (strtol(document_text(status, "permission"), NULL, 8) & 07777),
		.replication = (int) Max(document_number(status, "replication"), 0)};
	return entry;
}

static void
ask_for_list(HttpRequest *request, const char *after)
{
	HttpQuestion question = {.method = "GET", .path = ((StorageListing *) request->item)->path};

	request->phase =
		request->store->habits->lacks_batches && after == NULL ? LIST_WHOLE : LIST_BATCH;
	if (request->phase == LIST_WHOLE)
	{
		question.query = "op=LISTSTATUS";
		question.expects = "FileStatuses/FileStatus";
		question.most_bytes = MAX_WHOLE_LISTING;
	}
	else
	{
		question.query = after
							 ? psprintf("op=LISTSTATUS_BATCH&startAfter=%s", http_escape(after, ""))
							 : "op=LISTSTATUS_BATCH";
		question.expects = "DirectoryListing/partialListing/FileStatuses/FileStatus";
	}
	http_send(request, &question);
}

/* Returns false if what was listed is a file. */
static bool
add_entries(HttpRequest *request, StorageListing *listing)
{
	const Element *statuses = document_find(request->reply, request->question.expects);
	MemoryContext caller = MemoryContextSwitchTo(http_callers_memory(request));
	bool is_directory = true;

	storage_start_listing(listing);
	document_foreach(status, statuses)
	{
		StorageEntry entry = read_status(request, status);

		is_directory &= *entry.name != '\0';
		storage_add_entry(listing, &entry);
	}
	MemoryContextSwitchTo(caller);
	return is_directory;
}

static void
list_step(HttpRequest *request)
{
	StorageListing *listing = request->item;
	int before = listing->count;

	if (request->phase == LIST_START || (request->phase == LIST_BATCH && before == 0 &&
										 (request->status == 400 || request->status == 501)))
	{
		/* A path that is not valid gets the same status. */
		request->store->habits->lacks_batches |=
			request->phase == LIST_BATCH && !http_error_is(request, "InvalidPathException");
		if (request->phase == LIST_BATCH && !request->store->habits->lacks_batches)
			http_fail(request);
		*listing = (StorageListing){.path = listing->path, .may_be_denied = listing->may_be_denied};
		ask_for_list(request, NULL);
		return;
	}

	bool is_hidden = webhdfs_found_nothing(request) ||
					 (listing->may_be_denied && http_error_is(request, "AccessControlException"));

	if (!is_hidden)
		http_require(request);
	if (is_hidden || !add_entries(request, listing))
	{
		listing->entries = NULL;
		listing->count = 0;
	}
	else if (request->phase == LIST_BATCH &&
			 !document_says(request->reply, "DirectoryListing/remainingEntries", "0"))
	{
		if (listing->count == before ||
			(before > 0 && strcmp(listing->entries[before - 1].name,
								  listing->entries[listing->count - 1].name) == 0))
			http_reject(request, "the pages of the listing do not advance");
		ask_for_list(request, listing->entries[listing->count - 1].name);
	}
}

static void
webhdfs_list(Storage *storage, List *listings)
{
	ListCell *cell;

	foreach(cell, listings)
		((StorageListing *) lfirst(cell))->count = 0;
	http_run_all(&webhdfs_protocol, storage, ((StorageListing *) linitial(listings))->path, "list",
				 listings, list_step);
}

static HttpRequest *
get(Storage *storage, const char *verb, const char *path, const char *query, const char *expects)
{
	return http_call(
		&webhdfs_protocol, storage, verb,
		&(HttpQuestion){.method = "GET", .path = path, .query = query, .expects = expects});
}

static void
webhdfs_examine(Storage *storage, const char *path, bool follow_link, StorageEntry *entry)
{
	HttpRequest *request = get(storage, "examine", path, "op=GETFILESTATUS", "FileStatus");

	entry->kind = STORAGE_MISSING;
	if (!webhdfs_found_nothing(request))
	{
		http_require(request);

		StorageEntry found = read_status(request, document_find(request->reply, "FileStatus"));

		entry->kind = found.kind;
		entry->version = found.version;
		entry->details = found.details;
	}
	http_free(request);
}

static int64
figure(const Element *beans, const char *name)
{
	document_foreach(bean, beans)
	{
		if (document_find(bean, name) != NULL)
			return document_number(bean, name);
	}
	return -1;
}

static void
webhdfs_health(Storage *storage, const char *path, StorageHealth *health)
{
	/* A NameNode that stands by gives figures too, so this finds the active one first. */
	storage_inspect(storage, pnstrdup(path, path_root_length(path)));

	HttpRequest *request = get(storage, "get the health of", path,
							   "qry=Hadoop:service=NameNode,name=FSNamesystem*", "beans");
	const Element *beans = document_find(request->reply, "beans");

	http_require(request);
	*health = (StorageHealth){.capacity = figure(beans, "CapacityTotal"),
							  .used = figure(beans, "CapacityUsed"),
							  .remaining = figure(beans, "CapacityRemaining"),
							  .live_nodes = figure(beans, "NumLiveDataNodes"),
							  .dead_nodes = figure(beans, "NumDeadDataNodes"),
							  .under_replicated_blocks = figure(beans, "UnderReplicatedBlocks"),
							  .missing_blocks = figure(beans, "MissingBlocks"),
							  .corrupt_blocks = figure(beans, "CorruptBlocks")};
	http_free(request);
}

const StorageOps storage_webhdfs = {
	.traits = {.renames = true, .has_directories = true},
	.protocol = &webhdfs_protocol,
	.list = webhdfs_list,
	.examine = webhdfs_examine,
	.open = fetch_open,
	.read = fetch_read,
	.current = fetch_current,
	.close = fetch_close,
	.create = spool_create,
	.write = spool_write,
	.finish = webhdfs_finish,
	.move = webhdfs_move,
	.remove = webhdfs_remove,
	.make_directories = webhdfs_make_directories,
	.health = webhdfs_health,
	.can_move = webhdfs_can_move,
	.remove_tree = webhdfs_remove_tree,
	.set_replication = webhdfs_set_replication,
	.set_access = webhdfs_set_access,
};
