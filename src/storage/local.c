/*
 * local.c
 *		The database server's own file system: reading.
 */
#include "storage/local.h"

#include <dirent.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>
#ifdef SYS_openat2
#include <linux/openat2.h>
#endif

#include "access/xact.h"
#include "storage/fd.h"
#include "utils/wait_event.h"

#include "waits.h"

void
local_fail(Storage *storage, const char *verb, const char *noun, const char *path)
{
	int cause = errno;
	char *name = storage_name(storage, noun, path);

	errno = cause;
	ereport(ERROR,
			cause == ELOOP ? errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED) : errcode_for_file_access(),
			errmsg("could not %s %s: %m", verb, name),
			storage_may_reveal(storage) ? 0 : errdetail_log("The path is \"%s\".", path),
			cause == EACCES
				? errhint("The operating-system user that runs PostgreSQL must be able to %s it.",
						  strstr("open read examine", verb) ? "read" : "write")
			: cause == ELOOP  ? errhint("Look for a loop of symbolic links.")
			: cause == ENOENT ? errhint("Run the statement again once the files are at rest.")
							  : 0);
}

static void
list_directory(Storage *storage, StorageListing *listing)
{
	const char *path = listing->path;
	DIR *directory = AllocateDir(path);

	listing->entries = NULL;
	listing->count = 0;
	if (directory == NULL && errno == ENOENT)
		return;
	if (directory == NULL)
		local_fail(storage, "open", "directory", path);
	storage_start_listing(listing);
	for (;;)
	{
		CHECK_FOR_INTERRUPTS();
		errno = 0;

		struct dirent *found = readdir(directory);

		if (found == NULL)
			break;
		if (strcmp(found->d_name, ".") == 0 || strcmp(found->d_name, "..") == 0)
			continue;
		storage_add_entry(listing,
						  &(StorageEntry){.name = pstrdup(found->d_name),
										  .kind = found->d_type == DT_DIR	? STORAGE_DIRECTORY
												  : found->d_type == DT_REG ? STORAGE_FILE
																			: STORAGE_UNKNOWN,
										  .version.size = -1});
	}
	if (errno != 0)
		local_fail(storage, "read", "directory", path);
	FreeDir(directory);
}

static void
local_list(Storage *storage, List *listings)
{
	ListCell *cell;

	foreach(cell, listings)
		list_directory(storage, lfirst(cell));
}

static StorageVersion
version_of(const struct stat *status)
{
	return (StorageVersion){.size = status->st_size,
							.identity = status->st_ino,
							.modified = status->st_mtim.tv_sec * INT64CONST(1000000000) +
										status->st_mtim.tv_nsec};
}

static void
local_examine(Storage *storage, const char *path, bool follow_link, StorageEntry *entry)
{
	struct stat status;

	if ((follow_link ? stat : lstat)(path, &status) == 0)
	{
		entry->kind = S_ISREG(status.st_mode)	? STORAGE_FILE
					  : S_ISDIR(status.st_mode) ? STORAGE_DIRECTORY
												: STORAGE_SPECIAL;
		entry->version = version_of(&status);
	}
	else if (errno == ENOENT || errno == ENOTDIR)
		entry->kind = STORAGE_MISSING;
	else
		local_fail(storage, "examine", "path", path);
}

bool
local_reaches(const char *path)
{
	return access(path, F_OK) == 0;
}

/* Every query resolves its locations, and realpath makes a system call for each name in one. */
static bool
is_resolved(const char *path)
{
#ifdef SYS_openat2
	struct open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};

	if (*path != '/' || strstr(path, "//") || strstr(path, "/.") || path[strlen(path) - 1] == '/')
		return false;

	int descriptor = (int) syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof(how));

	return descriptor >= 0 && close(descriptor) == 0;
#else
	return false;
#endif
}

char *
local_resolve(const char *path)
{
	char resolved[PATH_MAX];

	if (is_resolved(path))
		return pstrdup(path);
	return realpath(path, resolved) ? pstrdup(resolved) : NULL;
}

/*
 * A descriptor from OpenTransientFile would be closed when a subtransaction aborts, although the
 * cursor that is reading it may live on.
 */
static void
local_open(StorageFile *file)
{
	if (!AcquireExternalFD())
		local_fail(file->storage, "open", "file", file->path);

	/* Without O_NONBLOCK, a pipe put in the file's place would make this wait for ever. */
	file->descriptor = BasicOpenFile(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (file->descriptor < 0)
	{
		ReleaseExternalFD();
		local_fail(file->storage, "open", "file", file->path);
	}
}

static size_t
local_read(StorageFile *file, char *buffer, size_t length, int64 offset)
{
	for (;;)
	{
		pgstat_report_wait_start(wait_event(WAIT_FILE_READ));

		ssize_t got = pread(file->descriptor, buffer, length, offset);

		pgstat_report_wait_end();
		if (got >= 0)
			return got;
		if (errno != EINTR)
			local_fail(file->storage, "read", "file", file->path);
		CHECK_FOR_INTERRUPTS();
	}
}

static bool
local_current(StorageFile *file, StorageVersion *version)
{
	struct stat status;

	if (fstat(file->descriptor, &status) != 0)
		local_fail(file->storage, "examine", "file", file->path);
	*version = version_of(&status);
	return status.st_nlink > 0;
}

static void
local_close(StorageFile *file)
{
	close(file->descriptor);
	ReleaseExternalFD();
}

/* A look-up may read all of a file or ask a server, so a statement remembers its last. */
typedef struct Account
{
	TimestampTz statement;
	uint32 id;
	char name[256];
} Account;

static char *
account_name(uint32 id, bool is_group)
{
	static Account accounts[2];
	Account *last = &accounts[is_group];

	if (last->id != id || last->statement != GetCurrentStatementStartTimestamp())
	{
		const struct passwd *owner = is_group ? NULL : getpwuid(id);
		const struct group *group = is_group ? getgrgid(id) : NULL;

		*last = (Account){.statement = GetCurrentStatementStartTimestamp(), .id = id};
		strlcpy(last->name,
				owner	? owner->pw_name
				: group ? group->gr_name
						: psprintf("%u", id),
				sizeof(last->name));
	}
	return pstrdup(last->name);
}

StorageDetails
local_details(const char *path)
{
	struct stat status;

	if (lstat(path, &status) != 0)
		return (StorageDetails){"", "", 0, 0};
	return (StorageDetails){account_name(status.st_uid, false), account_name(status.st_gid, true),
							(int) (status.st_mode & 07777), !S_ISDIR(status.st_mode)};
}

static void
local_health(Storage *storage, const char *path, StorageHealth *health)
{
	struct statvfs status;

	/* A warehouse is made by its first table, on the file system of what is above it. */
	while (!local_reaches(path) && !path_is_root(path))
		path = path_parent(path);
	if (statvfs(path, &status) != 0)
		local_fail(storage, "examine", "path", path);
	health->capacity = (int64) (status.f_blocks * status.f_frsize);
	health->used = health->capacity - (int64) (status.f_bfree * status.f_frsize);
	health->remaining = (int64) (status.f_bavail * status.f_frsize);
}

const StorageOps storage_local = {
	.traits = {.renames = true, .has_directories = true},
	.list = local_list,
	.examine = local_examine,
	.open = local_open,
	.read = local_read,
	.current = local_current,
	.close = local_close,
	.create = local_create,
	.write = local_write,
	.finish = local_finish,
	.copy = local_copy,
	.health = local_health,
	.make_directories = local_make_directories,
	.can_move = local_can_move,
	.move = local_move,
	.remove = local_remove,
};
