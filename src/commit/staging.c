/*
 * staging.c
 *		The files that the processes of a statement stage.
 *
 * Each notes its files in the change's index, from which the leader learns of them.  That is a local
 * file whatever the store, since they all append to it.
 */
#include "commit/change_state.h"

#include <unistd.h>

#include "utils/memutils.h"

#include "commit/safety.h"
#include "table/publication.h"

#define MAX_SUFFIX 16

/* Room in a path for the names of staged files. */
#define MAX_STAGED_NAME 64

static void
remove_index(void *path)
{
	unlink(path);
}

/* As an append, which doesn't set the disk to work on a file that will be gone in a moment. */
static void
add_to_index(const Staging *staging, const StringInfoData *text)
{
	StorageOutput *index = storage_extend(storage_for_table(InvalidOid), staging->index);

	storage_write(index, text->data, text->len);
	storage_finish(index);
}

void
staging_begin(Change *change)
{
	Staging *staging = &change->staging;

	job_set_phase(staging->job, JOB_WRITING);
	staging->storage = *change->table->storage;
	if (strlcpy(staging->prefix, area_new_path(change->area), MAXPGPATH) >=
		MAXPGPATH - MAX_STAGED_NAME)
		ereport(ERROR, errcode(ERRCODE_NAME_TOO_LONG),
				errmsg("the location of \"%s\" is too long to write to", change->table->name));
	strlcpy(staging->index,
			publication_scratch_path(psprintf("index.%s", path_name(staging->prefix))),
			sizeof(staging->index));

	MemoryContextCallback *cleanup = palloc(sizeof(MemoryContextCallback));

	*cleanup = (MemoryContextCallback){.func = remove_index, .arg = pstrdup(staging->index)};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, cleanup);
	add_to_index(staging, record_start("index"));
}

const Staging *
change_staging(const Change *change)
{
	return &change->staging;
}

const char *
change_suffix_of(const char *name)
{
	const char *suffix = strrchr(name, '.');

	/* Not every store takes every character. */
	return suffix != NULL && strlen(suffix) <= MAX_SUFFIX && strpbrk(suffix, ":%") == NULL ? suffix
																						   : "";
}

char *
staging_new_path(const Staging *staging, const char *name)
{
	static int count;

	return psprintf("%s-%d-%08d%s", staging->prefix, MyProcPid, ++count, change_suffix_of(name));
}

StorageOutput *
staging_create(const Staging *staging, const char *directory, int number, const char *suffix)
{
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw index", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Storage storage = staging->storage;
	char *name = psprintf("%06d_0%s", number, suffix ? suffix : "");
	char *path = staging_new_path(staging, name);
	StringInfo line = makeStringInfo();

	record_add(line, directory, name, record_number(number), path_name(path));
	add_to_index(staging, line);
	MemoryContextSwitchTo(caller);

	StorageOutput *output = storage_create(&storage, path);

	MemoryContextDelete(memory);
	job_advance(staging->job, 1, 0, 0);
	return output;
}

/* A ChangedFile starts with a StagedFile. */
List *
change_files(Change *change)
{
	char *index = storage_get(storage_for_table(InvalidOid), change->staging.index);
	List *files = NIL;
	ListCell *cell;

	foreach(cell, record_parse(index, "index"))
	{
		const Record *record = lfirst(cell);
		ChangedFile *file = palloc(sizeof(ChangedFile));

		safety_check_name(record->fields[3]);
		*file = (ChangedFile){
			.place = {record->fields[0], record->fields[1], (int) record_integer(record, 2)},
			.source = path_join(change->area->path, record->fields[3])};
		files = lappend(files, file);
	}
	return list_concat(files, change->taken);
}
