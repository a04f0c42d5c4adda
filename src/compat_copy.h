/*
 * compat_copy.h
 *		COPY's state in PostgreSQL 15 to 18.  That of a COPY TO is in none of its headers.
 */
#ifndef HIVE_COMPAT_COPY_H
#define HIVE_COMPAT_COPY_H

#include "compat.h"

#include "commands/copyfrom_internal.h"
#include "executor/execdesc.h"

/* Does a COPY FROM stop at a bad value, and take no field for a column's default? */
#if PG_VERSION_NUM >= 170000
#define compat_copy_is_strict(options) \
	((options)->default_print == NULL && (options)->on_error == COPY_ON_ERROR_STOP)
#elif PG_VERSION_NUM >= 160000
#define compat_copy_is_strict(options) ((options)->default_print == NULL)
#else
#define compat_copy_is_strict(options) true
#endif

typedef struct CompatCopyTo
{
#if PG_VERSION_NUM >= 180000
	const void *routine;
#endif
	enum
	{
		COMPAT_COPY_TO_FILE,
		COMPAT_COPY_TO_CLIENT,
	} destination;
	FILE *file;
	StringInfo waiting; /* bytes that go out with the next row */
	int encoding;
	bool unused_flags[2];
	Relation relation;
	QueryDesc *query;
	List *attributes;
	char *file_name;
	bool is_program;
#if PG_VERSION_NUM >= 160000
	void *callback;
#endif
	CopyFormatOptions options;
	Node *condition;
	MemoryContext memory;
	FmgrInfo *functions;
	MemoryContext row_memory;
	uint64 bytes;
} CompatCopyTo;

typedef struct CompatCopyReceiver
{
	DestReceiver receiver;
	CompatCopyTo *state;
	uint64 rows;
} CompatCopyReceiver;

/* Of a query whose destination is DestCopyOut; NULL if this server's is not laid out so. */
static inline CompatCopyTo *
compat_copy_to(QueryDesc *query)
{
	CompatCopyTo *state = ((CompatCopyReceiver *) query->dest)->state;

	return PG_VERSION_NUM < 190000 && state->query == query &&
				   state->memory == GetMemoryChunkContext(query)
			   ? state
			   : NULL;
}

#endif
