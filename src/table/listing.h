/*
 * listing.h
 *		Finds a table's data files, level by level, and never opens a directory that is pruned.
 */
#ifndef HIVE_TABLE_LISTING_H
#define HIVE_TABLE_LISTING_H

#include "table/scope.h"
#include "table/table.h"

/* Why a scan passes something over, as it does the first, or fails at it. */
typedef enum StrayKind
{
	STRAY_HIDDEN,
	STRAY_NO_LOCATION,
	STRAY_NO_FILE,
	STRAY_NO_PARTITION,
	STRAY_BAD_KEY,
	STRAY_ACID,
} StrayKind;

typedef struct Listing
{
	const Table *table;

	/*
	 * The only partitions to look at, or NULL.  A directory whose value can't be read is left to
	 * "keeps", unless strays are ignored.
	 */
	const Scope *scope;

	/*
	 * Should the directory of this key be entered?  It is asked again just before it is, so the
	 * answer for a key may rest on the last questions about the keys before it.  May be NULL.
	 */
	bool (*keeps)(struct Listing *listing, int key, const char *parent, const char *name);

	/* The same for a file, which is not examined unless it is kept.  May be NULL. */
	bool (*keeps_file)(struct Listing *listing, const char *path);

	/* Told of each whole partition, before its files, and of where it lies.  May be NULL. */
	void (*found_partition)(struct Listing *listing, const char *place, const char *path);

	/* Gets each file, in the order of the places, and copies what it keeps.  It stands for "weight". */
	void (*found)(struct Listing *listing, const char *path, const StorageVersion *version,
				  double weight);

	/* Told of what is no data, which is then no error, and is not entered.  May be NULL. */
	void (*found_stray)(struct Listing *listing, StrayKind kind, const char *path,
						const StorageEntry *entry);

	bool stays_inside;	 /* leaves out the partitions that have a location of their own */
	bool ignores_strays; /* what is out of place, or no regular file, is no error */
	bool may_be_missing; /* a location that doesn't exist has no files */

	/* If not 0, it stops after this many files. */
	int most_files;

	/*
	 * If not 0, only about this many directories are entered, and only a few files in each are
	 * looked at; and what is missing or out of place is left for a real listing to report.
	 */
	int sample_size;

	/* When sampling: so are the first and the last of each directory's files and subdirectories. */
	bool samples_ends;

	/*
	 * When sampling: told of the directories of a key before they are entered, and may forbid it.
	 */
	bool (*enters)(struct Listing *listing, int key, int directories, int kept, double weight);

	/*
	 * For "found": the file's path in the table, which has the keys and the name that it is known by.
	 * It lies elsewhere if it is not committed yet, or if its partition has a location of its own.
	 * Such partitions come last.
	 */
	const char *place;
	bool is_elsewhere; /* by its partition's location; for "found_partition" too */

	/* For "found_partition", if there is a scope: its keys, as partition_respell_all spells them. */
	const char *partition;

	/* For "keeps" and "enters": they will be asked again.  See lookahead.h. */
	bool is_rehearsal;

	/* Results. */
	size_t root_length; /* of the part of each place that holds no key */
	int64 partitions_kept;
	int64 partitions_pruned;
	int64 files_pruned;
	double entries; /* in the directories entered, by weight */
	bool is_cut;	/* by "most_files" */
} Listing;

/* Unless it samples, the files found stay until the current memory context is reset. */
extern void listing_run(Listing *listing);

/* Is a file or a directory of that name no data? */
extern bool listing_is_hidden(const char *name);

/* The same for a directory that lies below those of this many keys. */
extern bool listing_hides_directory(const Table *table, int key, const char *name);

/* Raises an error if a directory is named as the parts of Hive's transactional tables are. */
extern void listing_refuse_acid(const Table *table, const char *path);

#endif
