/*
 * control.c
 *		What a directory's PATH_CONTROL holds, and the stamps of commits.
 */
#include "table/control.h"

#ifdef __linux__
#include <sys/xattr.h>
#endif

#include "access/xlog.h"
#include "common/hashfn.h"

#include "texts.h"

#define ATTRIBUTE "user.hive_fdw."
#define MAX_ID 64

/* A copy of a cluster has its identifier, but not its data directory. */
static const char *
own_prefix(void)
{
	static char prefix[sizeof(CONTROL_STAMP) + 17];

	if (*prefix == '\0')
	{
		char *cluster = psprintf(UINT64_FORMAT " %s", GetSystemIdentifier(), DataDir);

		snprintf(prefix, sizeof(prefix), CONTROL_STAMP "%016llx-",
				 (unsigned long long) hash_bytes_extended((unsigned char *) cluster,
														  (int) strlen(cluster), 0));
	}
	return prefix;
}

char *
control_stamp_path(const char *directory, const char *id)
{
	return path_join(directory, psprintf(PATH_CONTROL "/%s%s", own_prefix(), id));
}

bool
control_is_own_stamp(const char *name)
{
	return control_is(name, own_prefix());
}

/* A standby may have its primary's data directory, but has none of its locks. */
static bool
is_stamp(const char *name, bool with_own)
{
	return control_is(name, CONTROL_STAMP) &&
		   (with_own || !control_is_own_stamp(name) || RecoveryInProgress());
}

/* The attribute is named for the cluster, and its value is the id. */
bool
control_stamp_as_attribute(const char *path)
{
#ifdef __linux__
	const char *name = path_name(path);
	const char *id = strrchr(name, '-') + 1;

	return path_is_local(path) &&
		   setxattr(path_parent(path_parent(path)),
					psprintf(ATTRIBUTE "%.*s", (int) (id - name), name), id, strlen(id), 0) == 0;
#else
	return false;
#endif
}

static List *
attribute_stamps(const char *directory, bool with_own)
{
	List *stamps = NIL;

#ifdef __linux__
	char names[8192];
	char id[MAX_ID];
	ssize_t length = path_is_local(directory) ? listxattr(directory, names, sizeof(names)) : 0;

	for (const char *name = names; name < names + length; name += strlen(name) + 1)
	{
		ssize_t size = control_is(name, ATTRIBUTE) && is_stamp(name + strlen(ATTRIBUTE), with_own)
						   ? getxattr(directory, name, id, sizeof(id))
						   : -1;

		if (size >= 0)
			stamps = lappend(stamps, psprintf("%s%.*s", name + strlen(ATTRIBUTE), (int) size, id));
	}
#endif
	return stamps;
}

const char *
control_state(const Control *control, bool with_own)
{
	List *names = attribute_stamps(control->directory, with_own);
	const char *state = "";
	ListCell *cell;

	for (int i = 0; i < control->count; i++)
		if (is_stamp(control->entries[i].name, with_own) ||
			control_is(control->entries[i].name, CONTROL_MARKER))
			names = lappend(names, control->entries[i].name);
	list_sort(names, texts_compare);
	foreach(cell, names)
		state = psprintf("%s/%s/", state, (char *) lfirst(cell));
	return state;
}

/* A path above the table's is shown only to a role that may name such paths. */
static void
list_local(StorageListing *listing)
{
	Storage plain = {0};

	if (!storage_reaches(&plain, listing->path))
		return;

	Storage *storage = storage_for_role();

	if (storage_inspect(storage, listing->path).kind == STORAGE_DIRECTORY)
		listing->entries = storage_list_if_exists(storage, listing->path, &listing->count);
}

List *
controls_read(Storage *storage, List *directories)
{
	StorageListing *listings = palloc(list_length(directories) * sizeof(StorageListing));
	List *remote = NIL;
	List *controls = NIL;
	ListCell *cell;

	foreach(cell, directories)
	{
		StorageListing *listing = &listings[foreach_current_index(cell)];

		*listing =
			(StorageListing){.path = path_join(lfirst(cell), PATH_CONTROL), .may_be_denied = true};
		if (path_is_local(listing->path))
			list_local(listing);
		else
			remote = lappend(remote, listing);
	}
	storage_list_all(storage, remote);
	foreach(cell, directories)
	{
		const StorageListing *listing = &listings[foreach_current_index(cell)];
		Control *control = palloc(sizeof(Control));

		*control = (Control){lfirst(cell), listing->entries, listing->count, NULL};
		control->state = control_state(control, false);
		controls = lappend(controls, control);
	}
	return controls;
}
