/*
 * removal.c
 *		Finds the files that an overwrite, TRUNCATE or dropped partition removes.
 *
 * It takes all that a scan of those partitions would read, but follows no symbolic link: a link is
 * removed as a file is.
 */
#include "commit/change_state.h"

#include "common/string.h"

#include "commit/safety.h"
#include "table/listing.h"
#include "table/partition.h"
#include "table/placement.h"
#include "table/view.h"

typedef struct Search
{
	Change *change;
	const Table *table;
	Atlas *atlas;
	bool is_export;
	const Scope *scope;
	HTAB *spared; /* hidden partitions, when the whole table is emptied */
	Removal removal;
} Search;

typedef struct Level
{
	const char *directory;
	const char *partition; /* its keys, as partition_respell spells them */
	int key;
	bool is_in_scope;
} Level;

static bool search_directory(Search *search, Level level);

/* Hadoop would check a new file against the checksums of the old one with its name. */
static bool
goes_with_data(const Search *search, Level level, const char *name)
{
	return search->is_export || *level.directory != '\0' ||
		   (name[0] == '.' && pg_str_endswith(name, ".crc"));
}

static void
remove_file(Search *search, Level level, const char *name, const char *source, int64 size)
{
	ChangedFile *file = palloc(sizeof(ChangedFile));

	*file =
		(ChangedFile){.place = {level.directory, name, -1}, .source = source, .version.size = size};
	search->removal.files = lappend(search->removal.files, file);
}

/* Where a name that is not hidden leads, if it is a directory.  False if nothing below it goes. */
static bool
descend(const Search *search, Level *level, const char *name)
{
	const Table *table = search->table;

	level->directory = path_join(level->directory, name);
	if (level->key == table->key_count || partition_match(table, level->key, name) == NULL)
		return true;

	bool must_know = !level->is_in_scope || search->spared != NULL;
	const char *respelt = must_know ? partition_respell(table, level->key, name) : NULL;

	level->key++;
	level->partition = path_join(level->partition, respelt ? respelt : name);
	level->is_in_scope = level->is_in_scope || scope_covers(search->scope, level->partition);
	return !path_set_has(search->spared, level->partition) &&
		   (level->is_in_scope || scope_touches(search->scope, level->partition));
}

/* Returns whether the entry goes. */
static bool
search_entry(Search *search, Level level, const char *parent, const StorageEntry *listed)
{
	Storage *storage = search->table->storage;
	const char *name = listed->name;
	const char *path = listed->source ? listed->source : path_join(parent, name);
	bool is_hidden = listing_hides_directory(search->table, level.key, name);
	Level next = level;

	if (listed->kind != STORAGE_FILE && !is_hidden && !descend(search, &next, name))
		return false;

	if (listed->source != NULL)
		atlas_load_parents(search->atlas, list_make1((void *) path));

	StorageEntry entry = atlas_inspect(search->atlas, path);

	if (entry.kind == STORAGE_DIRECTORY ||
		(entry.kind == STORAGE_MISSING && listed->kind == STORAGE_DIRECTORY))
	{
		if (is_hidden && !(search->is_export && strchr(name, '=') != NULL))
		{
			search->removal.spares_any |= *level.directory || strcmp(name, PATH_CONTROL) != 0;
			return false;
		}
		next.directory = path_join(level.directory, name);
		listing_refuse_acid(search->table, path);
		if (!search_directory(search, next))
			return false;
		search->removal.directories = lappend(search->removal.directories, (void *) next.directory);
		return true;
	}
	if (!next.is_in_scope && !is_hidden && entry.kind == STORAGE_SPECIAL)
		safety_check_no_links(storage, path);
	if (!next.is_in_scope || (is_hidden && !goes_with_data(search, level, name)))
		return false;
	if (entry.kind != STORAGE_MISSING)
		remove_file(search, level, name, path, entry.version.size);
	return true;
}

/* Lists together the remote subdirectories that will be searched. */
static void
load_children(Search *search, Level level, const char *path, StorageEntry *entries, int count)
{
	List *children = NIL;

	for (int i = 0; i < count && !path_is_local(path); i++)
	{
		Level next = level;

		if (entries[i].kind == STORAGE_DIRECTORY &&
			!listing_hides_directory(search->table, level.key, entries[i].name) &&
			descend(search, &next, entries[i].name))
			children = lappend(children, path_join(path, entries[i].name));
	}
	atlas_load(search->atlas, children);
}

/* Of the root alone, since below it every entry tells whether its directory is left empty. */
static StorageEntry *
choose_entries(const Search *search, const char *root, int *count)
{
	RosterChoice choice = roster_choose(search->table, 0, root, scope_names(search->scope, ""));

	*count = 0;
	for (int i = 0; i < choice.count; i++)
	{
		StorageEntry *entry = &choice.entries[i];

		overlay_apply_one(overlay_of_all(), path_join(root, entry->name), entry);
		if (entry->kind != STORAGE_MISSING)
			choice.entries[(*count)++] = *entry;
	}
	return choice.entries;
}

static StorageEntry *
list_entries(Search *search, Level level, const char *path, int *count)
{
	Storage *storage = search->table->storage;
	StorageEntry *entries = *level.directory == '\0' ? choose_entries(search, path, count) : NULL;

	if (entries != NULL)
		return entries;
	entries = atlas_list(search->atlas, path, count);

	/* Another table may lie inside this one.  The root was seen to when it was locked. */
	if (*level.directory != '\0' && view_has_control(entries, *count) &&
		view_recover(storage, path))
	{
		search->atlas = atlas_create(storage);
		entries = atlas_list(search->atlas, path, count);
	}
	return overlay_apply(overlay_of_all(), path, entries, count);
}

/* Returns whether the directory is in a scope, or leads to one, and is left empty. */
static bool
search_directory(Search *search, Level level)
{
	check_stack_depth();

	char *path = path_join(search->change->root, level.directory);
	int count;
	StorageEntry *entries = list_entries(search, level, path, &count);

	load_children(search, level, path, entries, count);

	bool is_emptied = level.is_in_scope || count > 0;

	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		is_emptied &= search_entry(search, level, path, &entries[i]);
	}
	return is_emptied;
}

Removal
removal_find(Change *change, List *scopes)
{
	const Table *table = change->table;
	Search search = {.change = change,
					 .table = table,
					 .atlas = atlas_create(table->storage),
					 .is_export = change->is_export};
	List *respelt = NIL;
	ListCell *cell;

	foreach(cell, scopes)
	{
		char *scope = partition_respell_all(table, lfirst(cell));

		if (scope == NULL)
			ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
					errmsg("%s is no partition of \"%s\"",
						   storage_name(table->storage, "directory", lfirst(cell)), table->name));
		respelt = lappend(respelt, scope);
	}
	search.scope = scope_of(respelt);

	bool is_whole = scope_covers(search.scope, "");

	if (is_whole && table->placements != NIL)
	{
		search.spared = path_set();
		foreach(cell, table->placements)
			path_set_add(search.spared, ((Placement *) lfirst(cell))->directory);
	}
	search_directory(&search, (Level){"", "", 0, is_whole});
	return search.removal;
}
