/*
 * arrange.c
 *		hive.cp, mv, put, get, mkdir, rm and rmdir.
 */
#include "dfs/operand.h"

#include "common/string.h"
#include "funcapi.h"

#include "commit/files.h"

/* Each change has its locks and its staging area, so the matches in more directories share one. */
#define MOST_CHANGES 16

/* The matches of an operand that lie in one directory, or else below one. */
typedef struct Siblings
{
	const char *directory;
	List *names;
} Siblings;

/* The browser is closed, since the locks of a change come before those of a reader. */
static List *
find_siblings(Operand *operand, bool may_be_missing)
{
	List *groups = NIL;
	ListCell *cell;

	foreach(cell, operand_match(operand, may_be_missing))
	{
		const char *path = ((PathItem *) lfirst(cell))->path;
		Siblings *group = groups ? llast(groups) : NULL;

		if (path_is_root(path))
			ereport(
				ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s is the root of its store", storage_name(operand->storage, "path", path)),
				errhint("Name what is in it."));
		if (group == NULL || strcmp(group->directory, path_parent(path)) != 0)
		{
			group = palloc(sizeof(Siblings));
			*group = (Siblings){path_parent(path), NIL};
			groups = lappend(groups, group);
		}
		group->names = lappend(group->names, (void *) path_name(path));
	}
	browse_close(operand->browser);
	return groups;
}

static List *
merge_siblings(List *groups)
{
	if (list_length(groups) <= MOST_CHANGES)
		return groups;

	Siblings *all = palloc(sizeof(Siblings));
	ListCell *group;
	ListCell *cell;

	*all = (Siblings){((Siblings *) linitial(groups))->directory, NIL};
	foreach(group, groups)
		all->directory = path_common(all->directory, ((Siblings *) lfirst(group))->directory);
	foreach(group, groups)
	{
		const char *below = path_below(all->directory, ((Siblings *) lfirst(group))->directory);

		foreach(cell, ((Siblings *) lfirst(group))->names)
			all->names = lappend(all->names, path_join(below, lfirst(cell)));
	}
	return list_make1(all);
}

/* Of two with one name, the second must find the first in its way. */
static bool
have_own_names(List *groups)
{
	HTAB *names = path_set();
	ListCell *group;
	ListCell *cell;

	foreach(group, groups)
		foreach(cell, ((Siblings *) lfirst(group))->names)
			if (!path_set_add(names, lfirst(cell)))
				return false;
	return true;
}

static bool
is_directory(const PathItem *item)
{
	return item != NULL && item->entry.kind == STORAGE_DIRECTORY;
}

typedef Operand (*OperandReader)(FunctionCallInfo fcinfo, int argument, int access);

static Datum
transfer(FunctionCallInfo fcinfo, OperandReader source_of, OperandReader target_of, bool moves)
{
	operand_require(fcinfo, 3);

	Operand source = source_of(fcinfo, 0, PLACE_READ | (moves ? PLACE_WRITE : 0));
	Operand target = target_of(fcinfo, 1, PLACE_WRITE);
	List *groups = find_siblings(&source, false);
	const PathItem *present = operand_look(target.storage, target.path);
	bool goes_inside = present != NULL ? is_directory(present)
									   : pg_str_endswith(target.written, "/") ||
											 operand_is_home(target.storage, target.path);
	int64 files = 0;
	ListCell *cell;

	if (!goes_inside &&
		(list_length(groups) > 1 || list_length(((Siblings *) linitial(groups))->names) > 1))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("%s is not a directory", storage_name(target.storage, "path", target.path)),
				errdetail("The source matches several paths."),
				present ? 0 : errhint("To have it made, end it in \"/\"."));
	foreach(cell, have_own_names(groups) ? merge_siblings(groups) : groups)
	{
		const Siblings *group = lfirst(cell);

		files += files_transfer(&(FilesTransfer){
			.from = source.storage,
			.source_directory = group->directory,
			.names = group->names,
			.to = target.storage,
			.target_directory = goes_inside ? storage_resolve(target.storage, target.path)
											: path_parent(target.path),
			.new_name = goes_inside ? NULL : path_name(target.path),
			.moves = moves,
			.overwrites = PG_GETARG_BOOL(2)});
	}
	PG_RETURN_INT64(files);
}

SQL_FUNCTION(hive_cp);

Datum
hive_cp(PG_FUNCTION_ARGS)
{
	return transfer(fcinfo, operand_of, operand_of, false);
}

SQL_FUNCTION(hive_mv);

Datum
hive_mv(PG_FUNCTION_ARGS)
{
	return transfer(fcinfo, operand_of, operand_of, true);
}

SQL_FUNCTION(hive_put);

Datum
hive_put(PG_FUNCTION_ARGS)
{
	return transfer(fcinfo, operand_of_local, operand_of, false);
}

SQL_FUNCTION(hive_get);

Datum
hive_get(PG_FUNCTION_ARGS)
{
	return transfer(fcinfo, operand_of, operand_of_local, false);
}

SQL_FUNCTION(hive_mkdir);

Datum
hive_mkdir(PG_FUNCTION_ARGS)
{
	operand_require(fcinfo, 2);

	Operand operand = operand_of(fcinfo, 0, PLACE_WRITE);
	Storage *storage = operand.storage;
	const PathItem *present = operand_look(storage, operand.path);
	char *parent = path_parent(operand.path);
	bool makes_parents = PG_GETARG_BOOL(1);

	if (is_directory(present) && makes_parents)
		PG_RETURN_VOID();
	if (present != NULL)
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_FILE),
				errmsg("%s already exists", storage_name(storage, "path", operand.path)));
	if (!makes_parents && !operand_is_home(storage, parent) &&
		!operand_is_home(storage, operand.path) && operand_look(storage, parent) == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FILE),
				errmsg("%s does not exist", storage_name(storage, "directory", parent)),
				errhint("To have it made too, ask for the parents."));
	files_make_directory(storage, operand.path);
	PG_RETURN_VOID();
}

/* Returns the paths. */
static List *
remove_matches(Operand *operand, bool may_be_missing, FilesRemoval how)
{
	List *paths = NIL;
	ListCell *cell;

	/* A variable that is not set must not cost anyone their home. */
	if (*operand->written == '\0')
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the path to remove is empty"));
	foreach(cell, merge_siblings(find_siblings(operand, may_be_missing)))
	{
		const Siblings *group = lfirst(cell);

		paths =
			list_concat(paths, files_remove(operand->storage, group->directory, group->names, how));
	}
	return paths;
}

SQL_FUNCTION(hive_rm);

Datum
hive_rm(PG_FUNCTION_ARGS)
{
	operand_require(fcinfo, 4);
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);

	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Operand operand = operand_of(fcinfo, 0, PLACE_WRITE);
	FilesRemoval how = {.is_recursive = PG_GETARG_BOOL(1), .skips_trash = PG_GETARG_BOOL(3)};
	ListCell *cell;

	foreach(cell, remove_matches(&operand, PG_GETARG_BOOL(2), how))
	{
		Datum path = operand_show(operand.storage, lfirst(cell));

		tuplestore_putvalues(result->setResult, result->setDesc, &path, &(bool){false});
	}
	return (Datum) 0;
}

SQL_FUNCTION(hive_rmdir);

Datum
hive_rmdir(PG_FUNCTION_ARGS)
{
	operand_require(fcinfo, 1);

	Operand operand = operand_of(fcinfo, 0, PLACE_WRITE);

	remove_matches(&operand, false, (FilesRemoval){.only_empty = true});
	PG_RETURN_VOID();
}
