/*
 * s3.c
 *		S3: looking at it.
 */
#include "storage/s3.h"

#include <time.h>

#include "storage/fetch.h"
#include "storage/http_library.h"
#include "texts.h"

#define NANOSECONDS_PER_SECOND INT64CONST(1000000000)

static char *
prefix_of(const char *path)
{
	return path_is_root(path) ? "" : psprintf("%s/", path_in_store(path) + 1);
}

/* Keys are asked for escaped, since XML cannot hold every character. */
static void
ask_for_keys(HttpRequest *request, const char *path, const char *token, bool is_flat, int most)
{
	char *query = psprintf("%s%s%s%sencoding-type=url&list-type=2&max-keys=%d&prefix=%s",
						   token ? "continuation-token=" : "", token ? http_escape(token, "") : "",
						   token ? "&" : "", is_flat ? "" : "delimiter=%2F&", most,
						   http_escape(prefix_of(path), ""));

	http_send(request, &(HttpQuestion){.method = "GET",
									   .path = path,
									   .asks_bucket = true,
									   .query = query,
									   .expects = "ListBucketResult/IsTruncated"});
}

/* What follows the prefix in the key of an object, or in a common prefix.  NULL for other elements. */
static char *
name_in(HttpRequest *request, const Element *element, const char *prefix, bool is_escaped)
{
	bool is_object = strcmp(element->name, "Contents") == 0;

	if (!is_object && strcmp(element->name, "CommonPrefixes") != 0)
		return NULL;

	char *key = pstrdup(document_text(element, is_object ? "Key" : "Prefix"));
	char *to = key;

	for (const char *from = key; *from != '\0'; to++)
	{
		bool is_blank = is_escaped && *from == '+';

		*to = (char) (is_escaped ? texts_unescape_byte(&from) : *from++);
		if (is_blank)
			*to = ' ';
		if (*to == '\0')
			http_reject(request, "a key holds a zero byte");
	}
	*to = '\0';
	if (strncmp(key, prefix, strlen(prefix)) != 0)
		http_reject(request, "the listing has a key that lies outside it");
	return key + strlen(prefix);
}

/* A listing gives milliseconds and a header doesn't, so they are left out. */
static StorageVersion
read_version(HttpRequest *request, const Element *object)
{
	struct tm time = {0};
	StorageVersion version = {.size = document_number(object, "Size"),
							  .identity = s3_identity(document_text(object, "ETag"))};

	if (version.size < 0)
		http_reject(request, "the listing has an object without a size");
	if (strptime(document_text(object, "LastModified"), "%Y-%m-%dT%H:%M:%S", &time) != NULL)
		version.modified = (int64) ((uint64) timegm(&time) * NANOSECONDS_PER_SECOND);
	return version;
}

static void
add_page(HttpRequest *request, StorageListing *listing, bool is_flat)
{
	const Element *page = document_find(request->reply, "ListBucketResult");
	bool is_escaped = document_says(page, "EncodingType", "url");
	const char *prefix = prefix_of(listing->path);

	document_foreach(element, page)
	{
		char *name = name_in(request, element, prefix, is_escaped);
		bool is_object = strcmp(element->name, "Contents") == 0;

		if (name == NULL)
			continue;

		MemoryContext caller = MemoryContextSwitchTo(http_callers_memory(request));
		StorageEntry entry = {
			.name = pnstrdup(name, is_flat ? strlen(name) : strcspn(name, "/")),
			.kind = is_flat || strchr(name, '/') == NULL ? STORAGE_FILE : STORAGE_DIRECTORY,
			.version = is_object ? read_version(request, element) : (StorageVersion){0}};

		/* No path leads to the keys with "//", "/./" or "/../" in them. */
		if (!is_flat &&
			(*entry.name == '\0' || strcmp(entry.name, ".") == 0 || strcmp(entry.name, "..") == 0))
			entry = (StorageEntry){.name = psprintf("%s/", entry.name), .kind = STORAGE_SPECIAL};
		storage_start_listing(listing);
		if (*name != '\0' || is_flat)
			storage_add_entry(listing, &entry);
		MemoryContextSwitchTo(caller);
	}
}

/* Some tools mark a directory by an empty object of the same name. */
static void
drop_twins(StorageListing *listing)
{
	HTAB *directories = NULL;
	int kept = 0;

	for (int i = 0; i < listing->count; i++)
		if (listing->entries[i].kind == STORAGE_DIRECTORY)
			path_set_add(directories = directories ? directories : path_set(),
						 listing->entries[i].name);
	for (int i = 0; i < listing->count; i++)
	{
		const StorageEntry *entry = &listing->entries[i];

		if (entry->kind != STORAGE_FILE || entry->version.size > 0 ||
			!path_set_has(directories, entry->name))
			listing->entries[kept++] = *entry;
	}
	listing->count = kept;
}

static void
take_page(HttpRequest *request, bool is_flat)
{
	StorageListing *listing = request->item;
	const char *token = document_text(request->reply, "ListBucketResult/NextContinuationToken");

	if (request->phase++ == 0)
	{
		*listing = (StorageListing){.path = listing->path, .may_be_denied = listing->may_be_denied};
		ask_for_keys(request, listing->path, NULL, is_flat, 1000);
		return;
	}
	if (request->phase == 2 && (http_error_is(request, "NoSuchBucket") ||
								(listing->may_be_denied && request->status == 403)))
		return;
	http_require(request);
	add_page(request, listing, is_flat);
	if (document_says(request->reply, "ListBucketResult/IsTruncated", "true"))
	{
		if (*token == '\0' || (request->state != NULL && strcmp(request->state, token) == 0))
			http_reject(request, "the pages of the listing do not advance");
		request->state = pstrdup(token);
		ask_for_keys(request, listing->path, token, is_flat, 1000);
		return;
	}
	drop_twins(listing);
	MemoryContextSwitchTo(http_callers_memory(request));
	if (path_is_root(listing->path))
		storage_start_listing(listing);
}

static void
list_step(HttpRequest *request)
{
	take_page(request, false);
}

static void
flat_step(HttpRequest *request)
{
	take_page(request, true);
}

static void
s3_list(Storage *storage, List *listings)
{
	http_run_all(&s3_protocol, storage, ((StorageListing *) linitial(listings))->path, "list",
				 listings, list_step);
}

StorageListing
s3_list_flat(Storage *storage, const char *path)
{
	StorageListing listing = {.path = path};

	http_run_all(&s3_protocol, storage, path, "list", list_make1(&listing), flat_step);
	return listing;
}

void
s3_peek(HttpRequest *request, const char *path)
{
	ask_for_keys(request, path, NULL, false, 2);
}

int
s3_peeked(HttpRequest *request, bool *is_marked)
{
	const Element *page = document_find(request->reply, "ListBucketResult");
	const char *path = request->question.path;

	/* A page may be empty although more follow. */
	int count = document_says(page, "IsTruncated", "true");

	*is_marked = path_is_root(path) && page != NULL;
	if (!http_error_is(request, "NoSuchBucket"))
		http_require(request);
	document_foreach(element, page)
	{
		const char *name =
			name_in(request, element, prefix_of(path), document_says(page, "EncodingType", "url"));

		*is_marked |= name != NULL && *name == '\0';
		count += name != NULL && *name != '\0';
	}
	return count;
}

static bool
read_head(HttpRequest *request, StorageEntry *entry)
{
	const Element length = {.name = "length", .text = http_header(request, "Content-Length")};

	if (request->status == 404)
		return false;
	http_require(request);
	entry->kind = STORAGE_FILE;
	entry->version = (StorageVersion){
		.size = document_number(&(Element){.first = unconstify(Element *, &length)}, "length"),
		.identity = s3_identity(http_header(request, "ETag")),
		.modified =
			(int64) ((uint64) Max(curl_getdate(http_header(request, "Last-Modified"), NULL), 0) *
					 NANOSECONDS_PER_SECOND)};
	if (entry->version.size < 0)
		http_reject(request, "the reply has no length");
	return true;
}

static void
s3_examine(Storage *storage, const char *path, bool follow_link, StorageEntry *entry)
{
	HttpRequest *head = path_is_root(path)
							? NULL
							: http_call(&s3_protocol, storage, "examine",
										&(HttpQuestion){.method = "HEAD", .path = path});

	/* A HEAD has no body to say why it is refused, and keys for a prefix are refused its own name. */
	bool is_object =
		head != NULL && head->status != 403 && head->status != 400 && read_head(head, entry);

	/* An empty one may be a directory's twin: see drop_twins. */
	if (!is_object || entry->version.size == 0)
	{
		HttpRequest *peek = http_create(&s3_protocol, storage, path, "examine");
		bool is_marked = false;

		s3_peek(peek, path);
		http_finish(peek);
		if (!(is_object && peek->status == 403) && (s3_peeked(peek, &is_marked) > 0 || is_marked))
		{
			entry->kind = STORAGE_DIRECTORY;
			entry->version = (StorageVersion){0};
		}
		else if (!is_object && head != NULL && head->status != 404)
			http_fail(head);
		else if (!is_object)
			entry->kind = STORAGE_MISSING;
		http_free(peek);
	}
	if (head != NULL)
		http_free(head);
}

/* Of all at and below a path, which must exist. */
static int64
bytes_at(Storage *storage, const char *path)
{
	StorageListing all = s3_list_flat(storage, path);
	int64 bytes = 0;

	if (all.entries == NULL)
	{
		StorageEntry entry = storage_inspect(storage, path);

		if (entry.kind != STORAGE_FILE)
			storage_report_missing(storage, path);
		return entry.version.size;
	}
	for (int i = 0; i < all.count; i++)
		bytes += all.entries[i].version.size;
	return bytes;
}

/* S3 has no capacity.  This shows that it answers, and what is used where the server has a bucket. */
static void
s3_health(Storage *storage, const char *path, StorageHealth *health)
{
	const char *warehouse = store_of(storage, path)->server->warehouse;

	if (strcmp(path, "s3://") == 0)
		http_require(http_call(&s3_protocol, storage, "list the buckets of",
							   &(HttpQuestion){.method = "GET",
											   .path = path,
											   .asks_bucket = true,
											   .expects = "ListAllMyBucketsResult"}));
	else if (warehouse == NULL || !path_same_root(warehouse, path))
		health->used = bytes_at(storage, path);
	else
		health->used = storage_exists(storage, warehouse) ? bytes_at(storage, warehouse) : 0;
}

const StorageOps storage_s3 = {
	.protocol = &s3_protocol,
	.list = s3_list,
	.examine = s3_examine,
	.open = fetch_open,
	.read = fetch_read,
	.current = fetch_current,
	.close = fetch_close,
	.create = spool_create,
	.write = spool_write,
	.finish = s3_finish,
	.move = s3_move,
	.remove = s3_remove,
	.make_directories = s3_make_directories,
	.health = s3_health,
	.copy = s3_copy,
	.remove_files = s3_remove_files,
	.remove_tree = s3_remove_tree,
};
