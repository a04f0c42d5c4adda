/*
 * listing.c
 *		Finds a table's data files, level by level.
 */
#include "table/listing.h"

#include "common/string.h"
#include "utils/memutils.h"

#include "storage/path.h"
#include "table/entries.h"
#include "table/glob.h"
#include "table/lookahead.h"
#include "table/partition.h"
#include "table/placement.h"

#define MAX_DEPTH 64
#define SAMPLED_FILES 4

typedef struct Walk
{
	Listing *listing;
	Lookahead *ahead;
	MemoryContext memory;
	HTAB *placed;	 /* the partitions that are hidden or elsewhere; NULL for none */
	HTAB *locations; /* of those, resolved; NULL until they are needed */
	Glob glob;
	bool is_elsewhere;
	bool matched; /* something has matched the whole glob */
	int64 files;  /* so far; in a rehearsal, a directory that is not yet listed counts for one */
} Walk;

/* A directory, and how the walk came to it. */
typedef struct Level
{
	const char *path;
	const char *place;
	const char *resolved;
	const char *partition; /* its keys, as partition_respell spells them; see knows_partitions */
	int depth;			   /* below the root */
	int key;			   /* how many keys its path has given */
	int budget;
	double weight;
} Level;

/* The entries of a directory that matter. */
typedef struct Chosen
{
	StorageEntry **entries;
	int count;
	int files;
	int partitions; /* pruned or not */
	int partitions_kept;
} Chosen;

static void walk_directory(Walk *walk, Level level);

bool
listing_is_hidden(const char *name)
{
	return name[0] == '_' || name[0] == '.' || pg_str_endswith(name, "._COPYING_") ||
		   pg_str_endswith(name, "_$folder$");
}

static bool
take_number(const char **name, const char *prefix)
{
	size_t length = strlen(prefix);

	if (strncmp(*name, prefix, length) != 0 || !isdigit((unsigned char) (*name)[length]))
		return false;
	*name += length + strspn(*name + length, "0123456789");
	return true;
}

/* base_N, or delta_N_N[_N] or delete_delta_N_N[_N]; then perhaps _vN. */
static bool
is_acid_directory(const char *name)
{
	if (take_number(&name, "delta_") || take_number(&name, "delete_delta_"))
	{
		if (!take_number(&name, "_"))
			return false;
		take_number(&name, "_");
	}
	else if (!take_number(&name, "base_"))
		return false;
	take_number(&name, "_v");
	return *name == '\0';
}

void
listing_refuse_acid(const Table *table, const char *path)
{
	if (is_acid_directory(path_name(path)))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("%s is part of a Hive ACID table",
					   storage_name(table->storage, "directory", path)),
				errdetail("Only Hive knows which of its rows are committed."),
				errhint("In Hive, copy the table to one that is not transactional."));
}

/* A key may start with "_"; its directories are not hidden. */
bool
listing_hides_directory(const Table *table, int key, const char *name)
{
	return listing_is_hidden(name) && (key == table->key_count || listing_is_hidden(name + 1) ||
									   partition_match(table, key, name) == NULL);
}

static bool
is_partition(const Table *table, Level level, const StorageEntry *entry)
{
	return level.key < table->key_count && entry->kind != STORAGE_FILE &&
		   partition_match(table, level.key, entry->name) != NULL;
}

static bool
keeps(Listing *listing, Level level, const StorageEntry *entry)
{
	return listing->keeps == NULL || listing->keeps(listing, level.key, level.place, entry->name);
}

/* Unlike path_join, it takes "" for "/", as a Glob's root does. */
static char *
join_path(const char *parent, const char *name)
{
	size_t length = strlen(parent);
	char *path = palloc(length + strlen(name) + 2);

	memcpy(path, parent, length + 1);
	path[length] = '/';
	memcpy(path + length + 1, name, strlen(name) + 1);
	return path;
}

/* Where an entry of a directory leads. */
static Level
descend(Level level, const StorageEntry *entry)
{
	bool is_in_place = level.place == level.path && entry->source == NULL;

	level.path = entry->source ? entry->source : join_path(level.path, entry->name);
	level.place = is_in_place ? level.path : join_path(level.place, entry->name);
	if (entry->kind == STORAGE_DIRECTORY)
		level.resolved = path_join(level.resolved, entry->name);
	return level;
}

static bool
knows_partitions(const Walk *walk)
{
	return walk->placed != NULL || walk->listing->scope != NULL;
}

static char *
respell(const Walk *walk, Level level, const StorageEntry *entry)
{
	char *name = partition_respell(walk->listing->table, level.key, entry->name);

	return path_join(level.partition, name ? name : entry->name);
}

static bool
is_placed(const Walk *walk, Level level, const StorageEntry *entry)
{
	return walk->placed != NULL && level.key + 1 == walk->listing->table->key_count &&
		   path_set_has(walk->placed, respell(walk, level, entry));
}

static bool
is_in_scope(const Listing *listing, Level level, const StorageEntry *entry)
{
	if (listing->scope == NULL)
		return true;

	char *name = partition_respell(listing->table, level.key, entry->name);

	return name ? scope_touches(listing->scope, path_join(level.partition, name))
				: !listing->ignores_strays;
}

/* Returns whether the listing wants to hear of such. */
static bool
tell_stray(Listing *listing, StrayKind kind, const char *path, const StorageEntry *entry)
{
	if (listing->found_stray != NULL && !listing->is_rehearsal)
		listing->found_stray(listing, kind, path, entry);
	return listing->found_stray != NULL;
}

/* Partitions that are out of the scope may be left out, and only counted. */
static StorageEntry *
list_entries(Walk *walk, Level level, int *count, int *left_out)
{
	Listing *listing = walk->listing;
	const Table *table = listing->table;

	if (listing->scope != NULL && level.key < table->key_count && !listing->is_rehearsal &&
		level.depth >= list_length(walk->glob.components))
	{
		RosterChoice choice = view_choose(walk->ahead->view, table, level.key, level.resolved,
										  scope_names(listing->scope, level.partition));

		*left_out = choice.left_out;
		*count = choice.count;
		if (choice.entries != NULL)
			return choice.entries;
	}

	StorageEntry *entries =
		lookahead_list(walk->ahead, *level.path ? level.path : "/", level.resolved, count);

	if (entries == NULL && listing->sample_size == 0 && !listing->is_rehearsal)
		storage_report_missing(table->storage, level.path);
	walk->files += entries == NULL;
	return entries;
}

static Chosen
choose_entries(Walk *walk, Level level)
{
	Listing *listing = walk->listing;
	const Table *table = listing->table;
	int glob_depth = list_length(walk->glob.components);
	int count;
	int left_out = 0;
	StorageEntry *entries = list_entries(walk, level, &count, &left_out);
	Chosen chosen = {.entries = palloc(count * sizeof(StorageEntry *)), .partitions = left_out};

	listing->entries += (count + left_out) * level.weight;
	listing->partitions_pruned += left_out;
	for (StorageEntry *entry = entries; entry < entries + count; entry++)
	{
		CHECK_FOR_INTERRUPTS();

		if (entry->kind == STORAGE_FILE ? listing_is_hidden(entry->name)
										: listing_hides_directory(table, level.key, entry->name))
		{
			if (listing->found_stray != NULL && level.depth >= glob_depth)
				tell_stray(listing, STRAY_HIDDEN, join_path(level.path, entry->name), entry);
			continue;
		}
		if (level.depth < glob_depth && !glob_matches(&walk->glob, level.depth, entry->name))
			continue;
		if (is_partition(table, level, entry))
		{
			if (is_placed(walk, level, entry))
				continue;
			chosen.partitions++;
			if (!is_in_scope(listing, level, entry) || !keeps(listing, level, entry))
			{
				listing->partitions_pruned++;
				walk->matched = true;
				continue;
			}
			chosen.partitions_kept++;
		}
		if (entry->kind == STORAGE_UNKNOWN)
			storage_examine(table->storage, join_path(level.path, entry->name), entry);
		if (level.depth + 1 < glob_depth && entry->kind != STORAGE_DIRECTORY)
			continue;
		walk->matched |= level.depth + 1 >= glob_depth;
		chosen.files += entry->kind != STORAGE_DIRECTORY;
		chosen.entries[chosen.count++] = entry;
	}
	entries_sort(chosen.entries, chosen.count);
	return chosen;
}

static void
visit_file(Walk *walk, Level level, StorageEntry *entry)
{
	Listing *listing = walk->listing;
	const Table *table = listing->table;
	const char *path = level.path;

	walk->files++;
	if (listing->is_rehearsal)
		return;
	if (entry->kind == STORAGE_FILE && level.key == table->key_count && listing->keeps_file &&
		!listing->keeps_file(listing, path))
	{
		listing->files_pruned++;
		return;
	}
	storage_examine(table->storage, path, entry);
	listing->place = level.place;
	listing->is_elsewhere = walk->is_elsewhere;
	if (entry->kind == STORAGE_FILE && level.key == table->key_count)
		listing->found(listing, path, &entry->version, level.weight);
	else if (listing->sample_size > 0 || listing->ignores_strays)
		return;
	else if (listing->found_stray != NULL)
		tell_stray(listing,
				   entry->kind == STORAGE_FILE							   ? STRAY_NO_PARTITION
				   : entry->kind == STORAGE_MISSING && entry->name == NULL ? STRAY_NO_LOCATION
																		   : STRAY_NO_FILE,
				   path, entry);
	else if (entry->kind == STORAGE_MISSING && entry->name == NULL)
		storage_report_missing(table->storage, path);
	else if (entry->kind == STORAGE_MISSING)
		ereport(
			ERROR, errcode(ERRCODE_UNDEFINED_FILE),
			errmsg("%s is listed but does not exist", storage_name(table->storage, "path", path)),
			errhint("If it is a broken link, remove it. Otherwise run the statement again once the "
					"files are at rest."));
	else if (entry->kind != STORAGE_FILE)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("%s is not a regular file", storage_name(table->storage, "path", path)),
				errhint("Move it away, or hide it by a name that starts with \"_\"."));
	else
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("%s lies in no partition", storage_name(table->storage, "file", path)),
				errdetail("Its path has no directory for the key \"%s\".",
						  table_key_name(table, level.key)),
				errhint("The option \"partitioned_by\" must list the keys in the order of the "
						"key=value directories. A name that starts with \"_\" hides a file."));
}

static void
enter_partition(Walk *walk, Level level)
{
	Listing *listing = walk->listing;

	listing->is_elsewhere = walk->is_elsewhere;
	listing->partitions_kept++;
	listing->partition = level.partition;
	if (listing->found_partition != NULL && !listing->is_rehearsal)
		listing->found_partition(listing, level.place, level.path);
}

/* An empty string can be read, though it has no name to be written under. */
static bool
has_bad_key(const Table *table, Level level, const StorageEntry *entry)
{
	return is_partition(table, level, entry) &&
		   *partition_match(table, level.key, entry->name) != '\0' &&
		   partition_respell(table, level.key, entry->name) == NULL;
}

static bool
is_location(Walk *walk, const char *resolved)
{
	if (walk->locations == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(walk->memory);
		ListCell *cell;

		walk->locations = path_set();
		foreach(cell, placements_resolve(walk->listing->table))
			path_set_add(walk->locations, lfirst(cell));
		MemoryContextSwitchTo(caller);
	}
	return path_set_has(walk->locations, resolved);
}

static void
visit_directory(Walk *walk, Level level, const StorageEntry *entry)
{
	Listing *listing = walk->listing;
	const Table *table = listing->table;
	Level next = descend(level, entry);
	const char *path = next.path;

	/* A partition may have a location of its own within the table's. */
	if (walk->placed != NULL && level.key < table->key_count &&
		!is_partition(table, level, entry) && is_location(walk, next.resolved))
		return;
	if (is_acid_directory(entry->name) && tell_stray(listing, STRAY_ACID, path, entry))
		return;
	if (listing->found_stray != NULL && has_bad_key(table, level, entry) &&
		tell_stray(listing, STRAY_BAD_KEY, path, entry))
		return;
	listing_refuse_acid(table, path);
	if (level.depth == MAX_DEPTH)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("%s lies more than %d levels deep",
					   storage_name(table->storage, "directory", path), MAX_DEPTH),
				errhint("Look for a loop of symbolic links."));
	if (is_partition(table, level, entry))
	{
		keeps(listing, level, entry);
		if (knows_partitions(walk))
			next.partition = respell(walk, level, entry);
		if (++next.key == table->key_count)
			enter_partition(walk, next);
	}
	next.depth++;
	walk_directory(walk, next);
}

/* Picks "wanted" of "all" things, evenly spread, when it is asked about each in turn. */
typedef struct Sampler
{
	int64 all;
	int64 wanted;
	int64 seen;
} Sampler;

static bool
sampler_picks(Sampler *sampler)
{
	int64 before = sampler->seen++ * sampler->wanted + sampler->all / 2;

	return sampler->all > 0 && (before + sampler->wanted) / sampler->all != before / sampler->all;
}

/* Asked before each further thing. */
static bool
has_enough(Walk *walk)
{
	Listing *listing = walk->listing;

	return listing->is_cut = listing->most_files > 0 && walk->files >= listing->most_files;
}

static void
walk_directory(Walk *walk, Level level)
{
	Listing *listing = walk->listing;
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw directory", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Chosen chosen = choose_entries(walk, level);
	Sampler files = {chosen.files, chosen.files, 0};
	Sampler directories = {chosen.count - chosen.files, chosen.count - chosen.files, 0};

	if (listing->sample_size > 0)
	{
		files.wanted = Min(files.all, Max(level.budget, SAMPLED_FILES));
		directories.wanted = Min(directories.all, level.budget);
		if (chosen.partitions > 0 && !listing->enters(listing, level.key, chosen.partitions,
													  chosen.partitions_kept, level.weight))
			directories.wanted = 0;
		level.budget = Max(1, level.budget / Max(directories.wanted, 1));
	}
	for (int i = 0; i < chosen.count && !has_enough(walk); i++)
	{
		StorageEntry *entry = chosen.entries[i];
		Sampler *sampler = entry->kind == STORAGE_DIRECTORY ? &directories : &files;
		Level next = level;
		bool is_end =
			sampler->wanted > 1 && (sampler->seen == 0 || sampler->seen == sampler->all - 1);

		CHECK_FOR_INTERRUPTS();
		if (!sampler_picks(sampler) && !(listing->samples_ends && is_end))
			continue;
		next.weight *= (double) sampler->all / (double) sampler->wanted;
		if (sampler == &directories)
		{
			visit_directory(walk, next, entry);
			continue;
		}
		next = descend(next, entry);
		visit_file(walk, next, entry);
		pfree(unconstify(char *, next.place));
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
}

static void
walk_root(Walk *walk, Level level)
{
	StorageEntry root =
		lookahead_examine(walk->ahead, *level.path ? level.path : "/", level.resolved);

	/* The keys are found in the directories of a place, so a file needs a name after them. */
	if (walk->is_elsewhere && root.kind == STORAGE_FILE)
		level.place = join_path(level.place, path_name(level.path));
	if (root.source != NULL)
		level.path = root.source;
	if (root.kind == STORAGE_DIRECTORY)
		walk_directory(walk, level);
	else if (walk->glob.components == NIL &&
			 !(root.kind == STORAGE_MISSING && walk->listing->may_be_missing))
		visit_file(walk, level, &root);
}

/* Asks about each key of a partition, as a walk down to it would. */
static bool
keeps_placement(Listing *listing, Level *level, const Placement *placement)
{
	ListCell *cell;

	if (listing->scope != NULL && !scope_covers(listing->scope, placement->directory))
		return false;
	level->partition = placement->directory;
	foreach(cell, path_split(placement->directory))
	{
		StorageEntry entry = {.name = lfirst(cell)};

		if (!keeps(listing, *level, &entry))
			return false;
		level->place = join_path(level->place, entry.name);
		level->key++;
	}
	return true;
}

static void
walk_placements(Walk *walk, Level root)
{
	Listing *listing = walk->listing;
	List *kept = NIL;
	ListCell *cell;

	placements_check(listing->table);
	foreach(cell, listing->table->placements)
	{
		Level level = root;

		CHECK_FOR_INTERRUPTS();
		if (((Placement *) lfirst(cell))->location == NULL)
			continue;
		if (keeps_placement(listing, &level, lfirst(cell)))
			kept = lappend(kept, lfirst(cell));
		else
			listing->partitions_pruned++;
	}

	Sampler sampler = {list_length(kept), list_length(kept), 0};

	if (listing->sample_size > 0)
		sampler.wanted = Min(sampler.all, listing->sample_size);
	walk->glob.components = NIL;
	walk->is_elsewhere = true;
	foreach(cell, kept)
	{
		Level level = root;

		if (!sampler_picks(&sampler) || has_enough(walk))
			continue;
		keeps_placement(listing, &level, lfirst(cell));
		level.path = ((Placement *) lfirst(cell))->location;
		level.resolved = storage_resolve(listing->table->storage, level.path);
		view_enter(walk->ahead->view, listing->table->storage, level.resolved);
		level.weight = (double) sampler.all / (double) sampler.wanted;
		level.budget = Min(level.budget, 1);
		enter_partition(walk, level);
		walk_root(walk, level);
	}
}

static void
walk_table(Listing *listing, const char *resolved, Glob glob, Lookahead *ahead)
{
	const Table *table = listing->table;
	Walk walk = {.listing = listing,
				 .ahead = ahead,
				 .memory = CurrentMemoryContext,
				 .placed = table->placements ? path_set() : NULL,
				 .glob = glob};
	Level root = {.path = walk.glob.root,
				  .place = walk.glob.root,
				  .resolved = resolved,
				  .partition = "",
				  .budget = listing->sample_size,
				  .weight = 1};
	ListCell *cell;

	foreach(cell, table->placements)
		path_set_add(walk.placed, ((Placement *) lfirst(cell))->directory);
	listing->root_length = strlen(root.path);
	listing->is_cut = false;
	walk_root(&walk, root);
	if (walk.glob.components != NIL && !walk.matched && listing->sample_size == 0 &&
		!listing->is_rehearsal)
		ereport(
			ERROR, errcode(ERRCODE_UNDEFINED_FILE),
			errmsg("%s matches nothing", storage_name(table->storage, "glob", table->path)),
			errhint("Check the option \"location\".%s",
					path_is_local(table->path) ? " Paths are those of the database server." : ""));
	if (table->placements != NIL && !listing->stays_inside)
		walk_placements(&walk, root);
}

static bool
has_remote_path(const Table *table)
{
	ListCell *cell;

	foreach(cell, placements_locations(table->placements))
		if (!path_is_local((char *) lfirst(cell)))
			return true;
	return !path_is_local(table->path);
}

static void
walk_remote_table(Listing *listing, const char *resolved, Glob glob, Lookahead *ahead)
{
	Listing before = *listing;

	ahead->memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw lookahead", ALLOCSET_DEFAULT_SIZES);
	ahead->is_rehearsal = true;
	do
	{
		listing->is_rehearsal = true;
		walk_table(listing, resolved, glob, ahead);
		*listing = before;
	} while (lookahead_fetch(ahead));
	ahead->is_rehearsal = false;
	walk_table(listing, resolved, glob, ahead);
	MemoryContextDelete(ahead->memory);
}

void
listing_run(Listing *listing)
{
	const Table *table = listing->table;
	bool is_glance = table->view == NULL && listing->sample_size > 0;
	TableView seen = table->view ? *table->view : view_open_one(table, is_glance);
	Lookahead ahead = {
		.view = seen.view, .storage = table->storage, .memory = CurrentMemoryContext};

	(has_remote_path(table) ? walk_remote_table : walk_table)(listing, seen.root,
															  glob_of_location(table), &ahead);
	view_verify(table, seen);
	if (is_glance)
		view_close(seen.view);
}
