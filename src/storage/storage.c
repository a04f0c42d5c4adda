/*
 * storage.c
 *		What is the same for every store: looking and reading.
 */
#include "storage/local.h"

#include "mb/pg_wchar.h"
#include "utils/lsyscache.h"

#include "storage/server.h"

/* A power of two. */
#define FIRST_ENTRIES 4

const StorageTraits *
storage_traits(const char *path)
{
	return &storage_ops(path)->traits;
}

void
storage_start_listing(StorageListing *listing)
{
	if (listing->entries == NULL)
		listing->entries = palloc(FIRST_ENTRIES * sizeof(StorageEntry));
}

void
storage_add_entry(StorageListing *listing, const StorageEntry *entry)
{
	size_t count = listing->count;

	if (count >= FIRST_ENTRIES && (count & (count - 1)) == 0)
		listing->entries = repalloc(listing->entries, 2 * count * sizeof(StorageEntry));
	listing->entries[listing->count++] = *entry;
}

StorageEntry *
storage_list_if_exists(Storage *storage, const char *path, int *count)
{
	StorageListing listing = {.path = path};

	storage_ops(path)->list(storage, list_make1(&listing));
	*count = listing.count;
	return listing.entries;
}

List *
storage_by_root(List *items, int path)
{
	List *groups = NIL;
	ListCell *cell;

#define path_of(item) (path < 0 ? (char *) (item) : *(char **) ((char *) (item) + path))
	foreach(cell, items)
	{
		ListCell *group;

		foreach(group, groups)
			if (path_same_root(path_of(linitial(lfirst(group))), path_of(lfirst(cell))))
				break;
		if (group == NULL)
			groups = lappend(groups, list_make1(lfirst(cell)));
		else
			lfirst(group) = lappend(lfirst(group), lfirst(cell));
	}
	return groups;
}

void
storage_list_all(Storage *storage, List *listings)
{
	ListCell *cell;

	foreach(cell, storage_by_root(listings, offsetof(StorageListing, path)))
		storage_ops(((StorageListing *) linitial(lfirst(cell)))->path)->list(storage, lfirst(cell));
}

StorageEntry *
storage_list(Storage *storage, const char *path, int *count)
{
	StorageEntry *entries = storage_list_if_exists(storage, path, count);

	if (entries == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FILE),
				errmsg("%s no longer exists", storage_name(storage, "directory", path)),
				errhint("Run the statement again once the files are at rest."));
	return entries;
}

void
storage_examine(Storage *storage, const char *path, StorageEntry *entry)
{
	if (entry->version.size < 0)
		storage_ops(path)->examine(storage, path, true, entry);
}

void
storage_report_missing(Storage *storage, const char *path)
{
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_FILE),
			errmsg("%s does not exist", storage_name(storage, "path", path)),
			errhint("Check the option \"location\".%s",
					path_is_local(path) ? " Paths are those of the database server." : ""));
}

/* The memory of a fetcher has gone before. */
static void
close_on_reset(void *file)
{
	((StorageFile *) file)->fetcher = NULL;
	storage_close(file);
}

StorageFile *
storage_handle(Storage *storage)
{
	StorageFile *file = palloc(sizeof(StorageFile));

	*file = (StorageFile){.storage = storage,
						  .memory = CurrentMemoryContext,
						  .cleanup = {.func = close_on_reset, .arg = file}};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &file->cleanup);
	return file;
}

void
storage_report_change(StorageFile *file, const char *what)
{
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("%s %s during the scan", storage_name(file->storage, "file", file->path), what),
			errhint("Run the statement again once the files are at rest."));
}

void
storage_open(StorageFile *file, const char *path, const StorageVersion *version)
{
	storage_close(file);
	file->path = path;
	file->version = *version;
	storage_ops(path)->open(file);
	file->ops = storage_ops(path);
	storage_verify(file);
}

size_t
storage_read(StorageFile *file, char *buffer, size_t length, int64 offset)
{
	length = Min(length, (size_t) Max(file->version.size - offset, 0));
	for (size_t done = 0; done < length;)
	{
		CHECK_FOR_INTERRUPTS();

		size_t got = file->ops->read(file, buffer + done, length - done, offset + done);

		if (got == 0)
			storage_report_change(file, "shrank");
		done += got;
	}
	return length;
}

bool
storage_compare(StorageFile *file, bool exists, const StorageVersion *now)
{
	if (!exists || now->identity != file->version.identity)
		storage_report_change(file, "was removed or replaced");
	if (now->size < file->version.size)
		storage_report_change(file, "shrank");
	if (now->size == file->version.size && now->modified != file->version.modified)
		storage_report_change(file, "was modified");
	return now->size > file->version.size;
}

bool
storage_verify(StorageFile *file)
{
	StorageVersion now;

	return storage_compare(file, file->ops->current(file, &now), &now);
}

void
storage_close(StorageFile *file)
{
	if (file->ops != NULL)
		file->ops->close(file);
	file->ops = NULL;
}

char *
storage_resolve(Storage *storage, const char *path)
{
	char *resolved = storage_ops(path) == &storage_local ? local_resolve(path) : pstrdup(path);
	const char *name = path_name(path);

	if (resolved != NULL)
		return resolved;
	check_stack_depth();
	resolved = storage_resolve(storage, path_parent(path));
	return strcmp(name, ".") == 0 ? resolved : path_join(resolved, name);
}

bool
storage_reaches(Storage *storage, const char *path)
{
	return storage_ops(path) == &storage_local ? local_reaches(path)
											   : storage_exists(storage, path);
}

StorageDetails
storage_details(const char *path, const StorageEntry *entry)
{
	bool is_file = entry->kind == STORAGE_FILE;

	if (entry->details != NULL)
		return *entry->details;
	return path_is_local(path) ? local_details(path)
							   : (StorageDetails){"", "", is_file ? 0666 : 0777, is_file};
}

StorageEntry
storage_inspect(Storage *storage, const char *path)
{
	StorageEntry entry = {0};

	storage_ops(path)->examine(storage, path, false, &entry);
	return entry;
}

char *
storage_get(Storage *storage, const char *path)
{
	StorageEntry entry = storage_inspect(storage, path);

	if (entry.kind != STORAGE_FILE)
		return NULL;

	StorageFile *file = storage_handle(storage);
	char *text = palloc(entry.version.size + 1);

	storage_open(file, path, &entry.version);
	text[storage_read(file, text, entry.version.size, 0)] = '\0';
	storage_close(file);
	return text;
}

StorageHealth
storage_health(Storage *storage, const char *path)
{
	StorageHealth health = {-1, -1, -1, -1, -1, -1, -1, -1};

	if (path == NULL)
	{
		const Server *server = server_describe(storage->server);

		/* A bucket must have a name, so that is the store as a whole. */
		path = server->root ? server->root : server->scheme == SCHEME_S3 ? "s3://" : "/";
	}
	storage_ops(path)->health(storage, path, &health);
	return health;
}

bool
storage_may_reveal(const Storage *storage)
{
	if (!OidIsValid(storage->table))
		return !storage->conceals;
	return pg_class_aclcheck(storage->table, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
}

char *
storage_name(const Storage *storage, const char *noun, const char *path)
{
	if (storage->conceals)
		return psprintf("a %s of a table", noun);
	if (!storage_may_reveal(storage))
		return psprintf("a %s of table \"%s\"", noun, get_rel_name(storage->table));

	/* A name may hold any bytes, but a message must be valid in the database's encoding. */
	char *name = psprintf("%s \"%s\"", noun, location_text(path));
	int length = (int) strlen(name);

	for (int at = 0;
		 (at += pg_encoding_verifymbstr(GetDatabaseEncoding(), name + at, length - at)) < length;)
		name[at] = '?';
	return name;
}
