/*
 * roster.c
 *		The listings of big local directories, by the value of a partition key.
 */
#include "table/roster.h"

#include <sys/stat.h>
#include <time.h>
#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

#include "utils/guc.h"
#include "utils/memutils.h"

#include "table/overlay.h"
#include "table/partition.h"

/* A smaller directory is as quickly listed. */
#define FEWEST_NAMES 64

/* In all the rosters: past this many, they are forgotten. */
#define MOST_NAMES 250000

/* A change in the same tick of the file system's clock as the last would not show in its time. */
#define TICK_SECONDS 0.025
#define COARSE_TICK_SECONDS 2.0

#define ZFS_MAGIC 0x2FC12FC1

/* Whatever changes a directory's names changes this.  It is zero for one that is missing. */
typedef struct State
{
	int64 device;
	int64 inode;
	struct timespec changed;
} State;

typedef struct Spellings
{
	const char *name; /* as partition_respell spells it */
	List *entries;
} Spellings;

typedef struct Roster
{
	const char *title; /* see title_of */
	State state;
	bool is_whole; /* no error has cut its filling short */
	HTAB *names;
	HTAB *by_value;
	List *others; /* the entries that are no directories of the key */
	EditCursor edits;
} Roster;

static MemoryContext memory;
static HTAB *rosters;
static int64 name_count;

/* Network and FUSE file systems may not keep a directory's time, or not by this machine's clock. */
static bool
keeps_time(const char *directory)
{
#ifdef __linux__
	static const uint32 types[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,		BTRFS_SUPER_MAGIC,
								   TMPFS_MAGIC,		 OVERLAYFS_SUPER_MAGIC, ZFS_MAGIC};
	struct statfs system;

	if (statfs(directory, &system) != 0)
		return false;
	for (size_t i = 0; i < lengthof(types); i++)
		if ((uint32) system.f_type == types[i])
			return true;
#endif
	return false;
}

/* False unless the next change to the directory is sure to show in its State. */
static bool
find_state(const char *directory, State *state)
{
	struct timespec now;
	struct stat status;

	*state = (State){0};
	clock_gettime(CLOCK_REALTIME, &now);
	if (stat(directory, &status) != 0)
		return errno == ENOENT && overlay_makes(overlay_of_all(), directory);
	*state = (State){(int64) status.st_dev, (int64) status.st_ino, status.st_ctim};

	double age = (double) (now.tv_sec - state->changed.tv_sec) +
				 (double) (now.tv_nsec - state->changed.tv_nsec) / 1e9;

	return age > (state->changed.tv_nsec == 0 ? COARSE_TICK_SECONDS : TICK_SECONDS) &&
		   keeps_time(directory);
}

/* The directory, and all that decides how its names are read. */
static char *
title_of(const Table *table, int key, const char *directory)
{
	Form_pg_attribute attribute = table_attribute(table, table->keys[key]);

	return psprintf("%u %d %d %s %s %s %s", attribute->atttypid, attribute->atttypmod,
					table->dialect.hive_rules, GetConfigOption("DateStyle", false, false),
					GetConfigOption("TimeZone", false, false), table_key_name(table, key),
					directory);
}

static void
forget_all(void *unused)
{
	memory = NULL;
	rosters = NULL;
	name_count = 0;
}

static Roster *
enter_roster(const char *title)
{
	if (name_count > MOST_NAMES)
		MemoryContextDelete(memory);
	if (memory == NULL)
	{
		static MemoryContextCallback cleanup = {.func = forget_all};

		memory = AllocSetContextCreate(TopTransactionContext, "hive_fdw rosters",
									   ALLOCSET_DEFAULT_SIZES);
		MemoryContextRegisterResetCallback(memory, &cleanup);
	}

	MemoryContext caller = MemoryContextSwitchTo(memory);

	rosters = rosters ? rosters : path_map(sizeof(Roster));

	Roster *roster = path_map_enter(rosters, pstrdup(title), sizeof(Roster));

	*roster = (Roster){
		.title = roster->title, .names = path_set(), .by_value = path_map(sizeof(Spellings))};
	MemoryContextSwitchTo(caller);
	return roster;
}

static void
add_entry(Roster *roster, const Table *table, int key, StorageEntry entry)
{
	CHECK_FOR_INTERRUPTS();
	if (path_set_has(roster->names, entry.name))
		return;

	const char *respelt = entry.kind == STORAGE_DIRECTORY || entry.kind == STORAGE_MISSING
							  ? partition_respell(table, key, entry.name)
							  : NULL;
	MemoryContext caller = MemoryContextSwitchTo(memory);
	StorageEntry *kept = palloc(sizeof(StorageEntry));
	List **list = &roster->others;

	*kept = entry;
	kept->name = pstrdup(entry.name);
	if (respelt != NULL)
	{
		respelt = strcmp(respelt, kept->name) == 0 ? kept->name : pstrdup(respelt);
		list =
			&((Spellings *) path_map_enter(roster->by_value, respelt, sizeof(Spellings)))->entries;
	}
	*list = lappend(*list, kept);
	path_set_add(roster->names, kept->name);
	name_count++;
	MemoryContextSwitchTo(caller);
}

/* The name of an edit that is rolled back may stay, since it comes as missing. */
static void
add_edits(Roster *roster, const Table *table, int key, const char *directory)
{
	if (!pending_stands(&roster->edits))
		roster->edits = (EditCursor){0};
	for (const Edit *edit; (edit = pending_next(&roster->edits)) != NULL;)
	{
		const char *below = path_below(directory, edit->path);

		if (below != NULL && *below != '\0')
			add_entry(roster, table, key,
					  (StorageEntry){.name = pnstrdup(below, strcspn(below, "/")),
									 .kind = STORAGE_MISSING,
									 .version.size = -1});
	}
}

/* NULL if the directory is small. */
static Roster *
fill_roster(const Table *table, int key, const char *directory, const char *title)
{
	int count;
	StorageEntry *entries = storage_list_if_exists(table->storage, directory, &count);

	if (count + overlay_count_children(overlay_of_all(), directory) < FEWEST_NAMES)
		return NULL;

	Roster *roster = enter_roster(title);

	for (int i = 0; i < count; i++)
		add_entry(roster, table, key, entries[i]);
	return roster;
}

static Roster *
find_roster(const Table *table, int key, const char *directory)
{
	State state;

	if (!find_state(directory, &state))
		return NULL;

	char *title = title_of(table, key, directory);
	Roster *roster = path_map_find(rosters, title);

	if (roster == NULL || !roster->is_whole || memcmp(&roster->state, &state, sizeof(State)) != 0)
		roster = fill_roster(table, key, directory, title);
	if (roster == NULL)
		return NULL;
	roster->state = state;
	roster->is_whole = false;
	add_edits(roster, table, key, directory);
	roster->is_whole = true;
	return roster;
}

RosterChoice
roster_choose(const Table *table, int key, const char *directory, List *names)
{
	if (names == NIL || !path_is_local(directory))
		return (RosterChoice){0};

	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw roster", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	const Roster *roster = find_roster(table, key, directory);
	List *chosen = roster ? list_copy(roster->others) : NIL;
	RosterChoice choice = {0};
	ListCell *cell;

	foreach(cell, roster ? names : NIL)
	{
		const Spellings *spellings = path_map_find(roster->by_value, lfirst(cell));

		chosen = list_concat(chosen, spellings ? spellings->entries : NIL);
	}
	MemoryContextSwitchTo(caller);
	if (roster != NULL)
		choice =
			(RosterChoice){palloc(list_length(chosen) * sizeof(StorageEntry)), list_length(chosen),
						   (int) hash_get_num_entries(roster->names) - list_length(chosen)};
	for (int i = 0; i < choice.count; i++)
	{
		choice.entries[i] = *(StorageEntry *) list_nth(chosen, i);
		choice.entries[i].name = pstrdup(choice.entries[i].name);
	}
	MemoryContextDelete(scratch);
	return choice;
}
