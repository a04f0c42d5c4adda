/*
 * storage_write.c
 *		What is the same for every store: writing, copying, moving and removing.
 */
#include "storage/local.h"

#include "utils/memutils.h"

/* How often a directory is made again, if others remove it as soon as it is empty. */
#define MAX_ATTEMPTS 100

#define FILES_COPIED_AT_ONCE 256
#define BYTES_COPIED_AT_ONCE ((int64) 64 * 1024 * 1024)
#define COPY_BUFFER ((size_t) 256 * 1024)

static StorageOutput *
open_output(Storage *storage, const char *path, bool may_exist)
{
	StorageOutput *output = palloc(sizeof(StorageOutput));

	*output = (StorageOutput){.storage = *storage, .path = pstrdup(path), .ops = storage_ops(path)};
	output->ops->create(output, may_exist);
	return output;
}

StorageOutput *
storage_create(Storage *storage, const char *path)
{
	return open_output(storage, path, false);
}

StorageOutput *
storage_extend(Storage *storage, const char *path)
{
	return open_output(storage, path, true);
}

void
storage_write(StorageOutput *output, const char *bytes, size_t length)
{
	output->ops->write(output, bytes, length);
}

void
storage_finish_all(List *outputs)
{
	List *groups = storage_by_root(outputs, offsetof(StorageOutput, path));
	ListCell *cell;

	foreach(cell, groups)
	{
		((StorageOutput *) linitial(lfirst(cell)))->ops->finish(lfirst(cell));
		list_free(lfirst(cell));
	}
	list_free(groups);
	foreach(cell, outputs)
	{
		pfree(((StorageOutput *) lfirst(cell))->path);
		pfree(lfirst(cell));
	}
}

void
storage_finish(StorageOutput *output)
{
	List *one = list_make1(output);

	storage_finish_all(one);
	list_free(one);
}

void
storage_put(Storage *storage, const char *path, const char *text)
{
	StorageOutput *output = storage_create(storage, path);

	storage_write(output, text, strlen(text));
	storage_finish(output);
}

void
storage_copy_rest(StorageFile *input, int64 offset, StorageOutput *output)
{
	char *buffer = palloc(COPY_BUFFER);

	while (offset < input->version.size)
	{
		size_t length = storage_read(input, buffer, COPY_BUFFER, offset);

		storage_write(output, buffer, length);
		offset += (int64) length;
	}
	if (storage_verify(input))
		storage_report_change(input, "grew");
	storage_close(input);
	pfree(buffer);
}

/* Small files are fetched together, and sent together. */
static void
copy_through(Storage *from, List *transfers, Storage *to)
{
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw copy", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);

	for (int first = 0, end = 0; first < list_length(transfers); first = end)
	{
		StorageFile *input = storage_handle(from);
		List *outputs = NIL;

		for (int64 bytes = 0; end < list_length(transfers) && end - first < FILES_COPIED_AT_ONCE &&
							  bytes < BYTES_COPIED_AT_ONCE;)
		{
			const StorageTransfer *transfer = list_nth(transfers, end++);

			storage_expect(input, transfer->source, &transfer->version, 0, transfer->version.size);
			bytes += transfer->version.size;
		}
		for (int i = first; i < end; i++)
		{
			const StorageTransfer *transfer = list_nth(transfers, i);

			storage_open(input, transfer->source, &transfer->version);
			outputs = lappend(outputs, storage_create(to, transfer->target));
			storage_copy_rest(input, 0, llast(outputs));
		}
		storage_finish_all(outputs);
		MemoryContextReset(memory);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
}

void
storage_copy_all(Storage *storage, List *transfers)
{
	List *within = NIL;
	List *through = NIL;
	ListCell *cell;

	foreach(cell, transfers)
	{
		StorageTransfer *transfer = lfirst(cell);

		if (path_same_root(transfer->source, transfer->target) &&
			storage_ops(transfer->source)->copy != NULL)
			within = lappend(within, transfer);
		else
			through = lappend(through, transfer);
	}
	if (through != NIL)
		copy_through(storage, through, storage);
	foreach(cell, storage_by_root(within, offsetof(StorageTransfer, source)))
		storage_ops(((StorageTransfer *) linitial(lfirst(cell)))->source)
			->copy(storage, lfirst(cell));
}

void
storage_copy_between(Storage *from, const char *source, const StorageVersion *version, Storage *to,
					 const char *target)
{
	StorageTransfer transfer = {.source = source, .target = target, .version = *version};

	if ((from->server == to->server && from->role == to->role) ||
		(path_is_local(source) && path_is_local(target)))
		storage_copy_all(from, list_make1(&transfer));
	else
		copy_through(from, list_make1(&transfer), to);
}

/* A remote store has made a change last before it answers. */
void
storage_sync_all(Storage *storage, List *paths)
{
	ListCell *cell;

	foreach(cell, storage_by_root(paths, -1))
		if (storage_ops(linitial(lfirst(cell))) == &storage_local)
			local_sync(storage, lfirst(cell));
}

bool
storage_can_move(Storage *storage, const char *path, const char *directory)
{
	const StorageOps *ops = storage_ops(path);

	return path_same_root(path, directory) &&
		   (ops->can_move == NULL || ops->can_move(storage, path, directory));
}

void
storage_move_all(Storage *storage, List *transfers)
{
	ListCell *cell;

	foreach(cell, transfers)
	{
		StorageTransfer *transfer = lfirst(cell);

		if (!path_same_root(transfer->source, transfer->target))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("%s cannot be moved to another store",
						   storage_name(storage, "path", transfer->source)),
					errhint("Copy it, and remove it."));
	}
	foreach(cell, storage_by_root(transfers, offsetof(StorageTransfer, source)))
		storage_ops(((StorageTransfer *) linitial(lfirst(cell)))->source)
			->move(storage, lfirst(cell));
}

void
storage_move(Storage *storage, const char *source, const char *target)
{
	StorageTransfer transfer = {
		.source = source, .target = target, .version.size = -1, .replaces = true};

	storage_move_all(storage, list_make1(&transfer));
	if (transfer.outcome == STORAGE_MOVED)
		return;
	errno = transfer.outcome == STORAGE_TAKEN ? EEXIST : ENOENT;
	local_fail(storage, "move a file to", "path", target);
}

static List *
remove_all(Storage *storage, List *paths, bool are_files)
{
	List *left = NIL;
	ListCell *cell;

	foreach(cell, storage_by_root(paths, -1))
	{
		const StorageOps *ops = storage_ops(linitial(lfirst(cell)));

		left = list_concat(left, (are_files && ops->remove_files ? ops->remove_files : ops->remove)(
									 storage, lfirst(cell)));
	}
	return left;
}

List *
storage_remove_all(Storage *storage, List *paths)
{
	return remove_all(storage, paths, false);
}

List *
storage_remove_files(Storage *storage, List *paths)
{
	return remove_all(storage, paths, true);
}

bool
storage_remove(Storage *storage, const char *path)
{
	return storage_ops(path)->remove(storage, list_make1((void *) path)) == NIL;
}

/* Returns false if the name is taken, or its parent is missing. */
static bool
make_directory(Storage *storage, const char *path)
{
	if (storage_ops(path) == &storage_local)
		return local_make_directory(storage, path);
	storage_mark_directory(storage, path);
	return true;
}

char *
storage_make_directories(Storage *storage, const char *path)
{
	char *highest = NULL;

	if (!storage_traits(path)->has_directories)
		return NULL;
	check_stack_depth();
	for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++)
	{
		StorageKind kind = storage_inspect(storage, path).kind;

		if (kind == STORAGE_DIRECTORY)
			return highest;
		if (kind != STORAGE_MISSING || path_is_root(path))
			break;
		highest = storage_make_directories(storage, path_parent(path));
		if (make_directory(storage, path))
			return highest ? highest : pstrdup(path);
	}
	ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
			errmsg("%s is not a directory", storage_name(storage, "path", path)),
			errhint("A write follows no symbolic link below a table's location."));
}

bool
storage_remove_tree(Storage *storage, const char *path)
{
	if (storage_ops(path)->remove_tree != NULL)
		return storage_ops(path)->remove_tree(storage, path);
	if (storage_remove(storage, path))
		return true;
	if (storage_inspect(storage, path).kind != STORAGE_DIRECTORY)
		return false;
	check_stack_depth();

	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw removal", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	int count;
	StorageEntry *entries = storage_list_if_exists(storage, path, &count);

	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		storage_remove_tree(storage, path_join(path, entries[i].name));
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
	return storage_remove(storage, path);
}

void
storage_mark_directories(Storage *storage, List *paths)
{
	ListCell *cell;

	foreach(cell, storage_by_root(paths, -1))
		storage_ops(linitial(lfirst(cell)))->make_directories(storage, lfirst(cell));
}

bool
storage_set_access(Storage *storage, const char *path, int permissions, const char *owner,
				   const char *group)
{
	const StorageOps *ops = storage_ops(path);

	if (ops->set_access != NULL)
		ops->set_access(storage, path, permissions, owner, group);
	return ops->set_access != NULL;
}

bool
storage_set_replication(Storage *storage, const char *path, int replication)
{
	const StorageOps *ops = storage_ops(path);

	return ops->set_replication != NULL && ops->set_replication(storage, path, replication);
}
