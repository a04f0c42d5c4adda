/*
 * strays.c
 *		What lies among a table's files and is no data: scans pass it over, or stop at it.
 *
 * What stops a scan may well hold rows, so its command moves it to SET_ASIDE, where nothing expires.
 */
#include "health/checkup.h"

#include "common/string.h"

#include "codec/registry.h"
#include "commit/change.h"
#include "table/placement.h"

#define SET_ASIDE "_set_aside"

/* Hidden names that engines leave beside the data on purpose. */
static bool
is_expected(const char *name)
{
	static const char *const names[] = {SET_ASIDE, EXPORT_MARKER, EXPORT_SUCCESS, "_metadata",
										"_common_metadata"};

	for (size_t i = 0; i < lengthof(names); i++)
		if (strcmp(name, names[i]) == 0)
			return true;
	return (*name == '.' && pg_str_endswith(name, ".crc")) || pg_str_endswith(name, "_$folder$");
}

static bool
holds_placement(const Table *table, const char *path)
{
	ListCell *cell;

	foreach(cell, table->placements)
	{
		const char *location = ((Placement *) lfirst(cell))->location;

		if (location != NULL && path_below(path, location) != NULL)
			return true;
	}
	return false;
}

/* What is in the table's directory keeps its path from there. */
static char *
command_to_set_aside(const Checkup *checkup, const char *path)
{
	size_t root = checkup->listing.root_length;

	if (strncmp(path, checkup->table->path, root) != 0 || path[root] != '/')
		root = strlen(path_parent(path));

	return checkup_file_command(
		checkup, "mv", path, psprintf("%.*s/" SET_ASIDE "%s", (int) root, path, path + root), NULL);
}

static void
report(const Checkup *checkup, const char *path, const StorageEntry *entry, const char *detail,
	   const char *command)
{
	bool is_file = entry->kind == STORAGE_FILE;

	checkup_report(checkup,
				   (Finding){entry->kind != STORAGE_DIRECTORY ? "stray file" : "stray directory",
							 path, is_file ? 1 : -1, is_file ? entry->version.size : -1, detail,
							 command});
}

static void
report_hidden(const Checkup *checkup, const char *path, StorageEntry entry)
{
	if (is_expected(path_name(path)) || holds_placement(checkup->table, path))
		return;
	storage_examine(checkup->table->storage, path, &entry);
	report(checkup, path, &entry,
		   "Scans skip it for its name. Unless a job is still writing it, it only takes space.",
		   checkup_file_command(checkup, "rm", path, NULL,
								entry.kind == STORAGE_DIRECTORY ? "recursive" : NULL));
}

void
checkup_stray(Checkup *checkup, StrayKind kind, const char *path, const StorageEntry *entry)
{
	static const char *const details[] = {
		[STRAY_NO_LOCATION] = "Scans fail, since nothing is there. If the path is right, the "
							  "command makes it an empty directory.",
		[STRAY_NO_FILE] = "Scans fail, since it is a broken link or no regular file.",
		[STRAY_NO_PARTITION] = "Scans fail, since it lies in no partition. Once it is set aside, "
							   "hive.load can add it to one.",
		[STRAY_BAD_KEY] = "Scans that use its key fail, since the value is not of the key's type.",
		[STRAY_ACID] = "Scans fail, since it is named as a part of a Hive ACID table. If the table "
					   "is one, leave it, and in Hive copy the table to one that is not "
					   "transactional."};

	switch (kind)
	{
		case STRAY_HIDDEN:
			report_hidden(checkup, path, *entry);
			break;
		case STRAY_NO_LOCATION:
			checkup_report(
				checkup, (Finding){"missing location", path, -1, -1, details[kind],
								   checkup_file_command(checkup, "mkdir", path, NULL, "parents")});
			break;
		case STRAY_NO_FILE:
			report(checkup, path, entry, details[kind],
				   checkup_file_command(checkup, "rm", path, NULL, NULL));
			break;
		case STRAY_NO_PARTITION:
		case STRAY_BAD_KEY:
		case STRAY_ACID:
			report(checkup, path, entry, details[kind], command_to_set_aside(checkup, path));
			break;
	}
}

bool
checkup_refuses_name(Checkup *checkup, const char *path, const StorageVersion *version)
{
	const Compression *compression = compression_by_suffix(path, "", 0);
	const char *what = pg_str_endswith(path, ".parquet") ? "Parquet"
					   : pg_str_endswith(path, ".orc")	 ? "ORC"
					   : pg_str_endswith(path, ".avro")	 ? "Avro"
					   : compression != NULL			 ? compression->unsupported
														 : NULL;

	if (what == NULL || version->size == 0)
		return false;
	report(checkup, path, &(StorageEntry){.kind = STORAGE_FILE, .version = *version},
		   psprintf("By its name it is in the format %s, at which scans fail.", what),
		   command_to_set_aside(checkup, path));
	return true;
}
