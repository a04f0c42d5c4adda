/*
 * rethrow.c
 *		Catches an error, and raises it again so that it outlives the memory of its copy.
 *
 * CopyErrorData copies the names of the source file and the like, but ReThrowError takes them for
 * constants.  A caller such as PL/pgSQL may free the copy before the error is reported.
 */
#include "rethrow.h"

#include "access/xact.h"
#include "nodes/pg_list.h"
#include "utils/memutils.h"
#include "utils/resowner.h"

/* They began as constants, so there are few. */
static List *kept;

static const char *
keep(const char *text)
{
	ListCell *cell;

	if (text == NULL)
		return NULL;
	foreach(cell, kept)
		if (strcmp(lfirst(cell), text) == 0)
			return lfirst(cell);

	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

	kept = lappend(kept, pstrdup(text));
	MemoryContextSwitchTo(caller);
	return llast(kept);
}

void
rethrow_error(ErrorData *error)
{
	error->filename = keep(error->filename);
	error->funcname = keep(error->funcname);
	error->domain = keep(error->domain);
	error->context_domain = keep(error->context_domain);
	error->message_id = keep(error->message_id);
	ReThrowError(error);
}

ErrorData *
rethrow_attempt(void (*work)(void *), void *argument)
{
	MemoryContext memory = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	ErrorData *volatile error = NULL;

	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(memory);
	PG_TRY();
	{
		work(argument);
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(memory);
		error = CopyErrorData();
		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(memory);
	CurrentResourceOwner = owner;
	return error;
}
