/*
 * compat_copy.h
 *		The state of a COPY TO, which PostgreSQL has in no header, as versions 15 to 18 lay it out.
 */
#ifndef HIVE_COMPAT_COPY_H
#define HIVE_COMPAT_COPY_H

#include "compat.h"

#include "commands/copy.h"
#include "executor/execdesc.h"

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
