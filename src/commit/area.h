/*
 * area.h
 *		This transaction's staging areas, and the paths that its commit will change.
 *
 * An area is <root>/.hive_fdw/stage-<home>-<id>, where the root is a table's directory or the
 * warehouse.  The home is a hash of the cluster and the database.
 *
 * The areas in one store make up a Part, which has a random id, a manifest and a proof of its own.  So
 * a store that is down holds up no other.  The transaction holds LOCK_OWNER on each id.
 */
#ifndef HIVE_COMMIT_AREA_H
#define HIVE_COMMIT_AREA_H

#include "storage/path.h"
#include "storage/storage.h"

/* One of these is in every area from just before the commit until its files are in place. */
#define AREA_PREPARED "manifest"
#define AREA_PUBLISHING "publishing"

/* From just before the commit: it has other Parts, which may be published before this one. */
#define AREA_SHARED "shared"

typedef struct Part
{
	const char *root; /* of the store */
	const char *id;
	Storage storage; /* see storage_hold */
	List *areas;
} Part;

typedef struct Area
{
	Part *part;
	const char *root;
	const char *path;
	const char *made;  /* the highest directory that was made for it */
	bool holds_tables; /* whole directories of managed tables pass through it */
	bool is_tables;	   /* the root is known for a table's, and so gets a stamp */
	Oid table;		   /* which one, if it is in the catalog */
	SubTransactionId made_in;
} Area;

typedef struct Claim
{
	const char *path;
	bool removes;
	Storage storage;
	SubTransactionId made_in;
} Claim;

/* Makes it, and the root too, if they are missing.  The root is resolved. */
extern Area *area_for(Storage *storage, const char *root);

/* A new path in an area.  What has a name that starts so may go if the subtransaction aborts. */
extern char *area_new_path(const Area *area);

/* Has the commit lock a resolved path, and wait for its scans if it removes anything there. */
extern void area_claim(const Storage *storage, const char *path, bool removes);

extern List *area_list(void);
extern List *area_claims(void);

/* The Parts that have areas; and that of a path's store, or NULL. */
extern List *area_parts(void);
extern Part *area_part_of(const char *path);

/* What reaches a local path, or one in the store of a Part; else NULL. */
extern Storage *area_storage_of(const char *path);

/* Is it the id of a Part of this transaction? */
extern bool area_owns(const char *id);

/* 32 hexadecimal digits. */
extern char *area_random_id(void);

/* The id in a name in a PATH_CONTROL, or NULL if it is not an area's. */
extern const char *area_parse_name(const char *name, bool *is_of_this_database);

/* Removes an area, and its PATH_CONTROL if that is then empty. */
extern void area_remove(Storage *storage, const char *path);

/* For the callbacks.  They raise no error. */
extern void area_roll_back(SubTransactionId since);
extern void area_end_transaction(void);

#endif
