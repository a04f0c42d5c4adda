/*
 * stash.c
 *		Where the values of big groups wait.
 */
#include "aggregate/stash.h"

#include "access/parallel.h"
#include "utils/memutils.h"

struct Stash
{
	SharedFileSet *set;
	int writer;
	int64 size;
	int64 *written;
	List *files; /* integers, by writer; 0 until opened */
};

Stash *
stash_create(SharedFileSet *set, int64 *written)
{
	Stash *stash = palloc(sizeof(Stash));

	*stash = (Stash){set, set ? ParallelWorkerNumber + 1 : 0, 0, written, list_make1_int(0)};
	return stash;
}

void
stash_close(Stash *stash)
{
	ListCell *cell;

	foreach(cell, stash->files)
		if (lfirst_int(cell) > 0)
			FileClose(lfirst_int(cell));
}

static File
file_of(Stash *stash, int writer)
{
	char name[32];

	while (list_length(stash->files) <= writer)
		stash->files = lappend_int(stash->files, 0);

	ListCell *cell = list_nth_cell(stash->files, writer);

	if (lfirst_int(cell) == 0)
	{
		snprintf(name, sizeof(name), "stash.%d", writer);
		lfirst_int(cell) = spill_open(stash->set, name, writer == stash->writer);
	}
	return lfirst_int(cell);
}

Receipt
stash_put(Stash *stash, char *data, size_t size)
{
	Receipt receipt = {stash->size, (int32) size, stash->writer};

	spill_write(file_of(stash, stash->writer), data, size, stash->size);
	stash->size += (int64) size;
	*stash->written += (int64) size;
	return receipt;
}

void
stash_get(Stash *stash, Receipt receipt, char *data)
{
	CHECK_FOR_INTERRUPTS();
	spill_read(file_of(stash, receipt.writer), data, receipt.size, receipt.offset);
}
