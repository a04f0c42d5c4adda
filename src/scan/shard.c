/*
 * shard.c
 *		The option "shard".
 */
#include "scan/shard.h"

#include "common/hashfn.h"
#include "utils/hsearch.h"

#include "storage/path.h"
#include "table/control.h"
#include "table/glob.h"
#include "table/pending.h"
#include "table/placement.h"

/* Hashes of the directories' places, and of the files' places with their identities. */
struct ShardMemo
{
	Listing listing;
	HTAB *directories;
	HTAB *files;
};

/*
 * FNV-1a, and then MurmurHash3's last step, since names differ in few bits.  Servers of any version
 * and byte order must agree on it.
 */
static uint64
hash_place(const char *place, size_t length)
{
	uint64 hash = UINT64CONST(0xCBF29CE484222325);

	for (size_t i = 0; i < length; i++)
		hash = (hash ^ (uint8) place[i]) * UINT64CONST(0x100000001B3);
	hash = (hash ^ hash >> 33) * UINT64CONST(0xFF51AFD7ED558CCD);
	hash = (hash ^ hash >> 33) * UINT64CONST(0xC4CEB9FE1A85EC53);
	return hash ^ hash >> 33;
}

bool
shard_keeps(const Listing *listing)
{
	const Shard shard = listing->table->options.shard;
	const char *below = listing->place + listing->root_length;

	return shard.count == 0 || hash_place(below, strlen(below)) % shard.count == shard.remainder;
}

List *
shard_stamps(const Table *table)
{
	List *directories = lcons(glob_resolve_root(table), placements_resolve(table));
	List *stamps = NIL;
	ListCell *cell;

	foreach(cell, controls_read(table->storage, directories))
		stamps = lappend(stamps, makeString((char *) control_state(lfirst(cell), true)));
	return stamps;
}

void
shard_witness(const Table *table, const List *stamps)
{
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw witness", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);

	if (!equal(shard_stamps(table), stamps))
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("a commit changed a distributed table before all its servers had started"),
				errdetail("Only some of them might have read that commit."),
				errhint("Run the statement again."));
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
}

static HTAB *
create_set(void)
{
	HASHCTL control = {
		.keysize = sizeof(uint64), .entrysize = sizeof(uint64), .hcxt = CurrentMemoryContext};

	return hash_create("hive_fdw shard", 64, &control, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
}

ShardMemo *
shard_memo_create(void)
{
	ShardMemo *memo = palloc(sizeof(ShardMemo));

	*memo = (ShardMemo){.directories = create_set(), .files = create_set()};
	return memo;
}

/* Returns whether the key was there. */
static bool
look_up(HTAB *set, uint64 key, HASHACTION action)
{
	bool is_found;

	hash_search(set, &key, action, &is_found);
	return is_found;
}

static uint64
hash_file(const Listing *listing, const StorageVersion *version)
{
	return hash_combine64(hash_place(listing->place, strlen(listing->place)), version->identity);
}

void
shard_note(ShardMemo *memo, const Listing *listing, const StorageVersion *version)
{
	const char *place = listing->place;

	look_up(memo->files, hash_file(listing, version), HASH_ENTER);
	for (size_t end = strlen(place); end > listing->root_length; end--)
		if (place[end] == '/' && look_up(memo->directories, hash_place(place, end), HASH_ENTER))
			break;
}

static bool
was_entered(Listing *listing, int key, const char *parent, const char *name)
{
	const char *place = path_join(parent, name);

	return look_up(((ShardMemo *) listing)->directories, hash_place(place, strlen(place)),
				   HASH_FIND);
}

static void
strike_off(Listing *listing, const char *path, const StorageVersion *version, double weight)
{
	look_up(((ShardMemo *) listing)->files, hash_file(listing, version), HASH_REMOVE);
}

void
shard_verify(ShardMemo *memo, const Table *table)
{
	Table now = *table;

	/* A transaction that changes files is no server of a coordinator, and may remove these itself. */
	if (hash_get_num_entries(memo->files) == 0 || pending_edits() != NIL)
		return;
	now.view = NULL;
	memo->listing = (Listing){.table = &now, .keeps = was_entered, .found = strike_off};
	listing_run(&memo->listing);
	if (hash_get_num_entries(memo->files) > 0)
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("files of table \"%s\" were removed while its shares were being read",
					   table->name),
				errdetail("Another server may have read the files that took their place."),
				errhint("Run the statement again."));
}
