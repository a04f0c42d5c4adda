/*
 * pending.h
 *		What this transaction's finished statements will do to files when it commits.
 *
 * Edits and pins go when their subtransaction aborts.  A parallel worker has its leader's.  Every
 * path is resolved.
 */
#ifndef HIVE_TABLE_PENDING_H
#define HIVE_TABLE_PENDING_H

#include "storage/record.h"
#include "storage/storage.h"

typedef enum EditKind
{
	EDIT_ADD,	 /* the file at "source" goes to "path", or to a free name like it */
	EDIT_REMOVE, /* the file at "source" goes to "path" in the trash; with "" it is deleted */
	EDIT_MAKE,	 /* the directory "path" will exist */
	EDIT_UNMAKE, /* the directory "path" has been emptied, and goes */
} EditKind;

/* Of the edits that have one source, the last alone has any effect. */
typedef struct Edit
{
	EditKind kind;
	const char *path;
	const char *source;

	/* The rest is not given to workers. */
	const char *staging;	/* of the change that made it */
	StorageVersion version; /* if the size is not 0, the source must still be this at the commit */
	bool is_exact;			/* a file that is added may take no other name */
	bool is_restored;		/* it comes from the trash, and needs no sync */
	SubTransactionId made_in;
} Edit;

/* Copies the edit. */
extern void pending_add(const Edit *edit);

/* In order.  The list grows in place. */
extern List *pending_edits(void);

/* For those who keep up with the edits.  It starts as zeros. */
typedef struct EditCursor
{
	int count;
	const Edit *last;
} EditCursor;

/* NULL after the last. */
extern const Edit *pending_next(EditCursor *cursor);

/* False if an edit that it has passed was rolled back. */
extern bool pending_stands(const EditCursor *cursor);

/*
 * A managed table that this transaction has made, altered or dropped stays in one directory until
 * the commit, whatever it is called meanwhile.
 */
typedef struct Pin
{
	Oid table;
	const char *directory;
	struct Managed *managed; /* the commit's; not given to workers */
	SubTransactionId made_in;
} Pin;

extern void pending_pin(Oid table, const char *directory, struct Managed *managed);
extern List *pending_pins(void);
extern const Pin *pending_find_pin(Oid table);

/* For the transaction's callbacks: forgets what was made in this subtransaction or since. */
extern void pending_forget(SubTransactionId since);

/* The pins and the first edits, as records for a worker; and how it takes one. */
extern void pending_export(StringInfo text, int edit_count);
extern void pending_import(const Record *record);

#endif
