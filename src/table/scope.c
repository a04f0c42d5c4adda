/*
 * scope.c
 *		Some partitions of a table.
 */
#include "table/scope.h"

#include "storage/path.h"

/* One of the directories, or one above them. */
typedef struct Branch
{
	const char *directory;
	bool is_covered;
	List *names;
} Branch;

struct Scope
{
	HTAB *branches;
};

static Branch *
enter(Scope *scope, const char *directory)
{
	Branch *branch = path_map_find(scope->branches, directory);

	if (branch != NULL)
		return branch;
	if (*directory != '\0')
	{
		check_stack_depth();

		Branch *parent = enter(scope, path_parent(directory));

		parent->names = lappend(parent->names, (void *) path_name(directory));
	}
	return path_map_enter(scope->branches, directory, sizeof(Branch));
}

Scope *
scope_of(List *directories)
{
	Scope *scope = palloc(sizeof(Scope));
	ListCell *cell;

	scope->branches = path_map(sizeof(Branch));
	foreach(cell, directories)
		enter(scope, lfirst(cell))->is_covered = true;
	return scope;
}

bool
scope_covers(const Scope *scope, const char *directory)
{
	for (;; directory = path_parent(directory))
	{
		const Branch *branch = path_map_find(scope->branches, directory);

		if (branch != NULL && branch->is_covered)
			return true;
		if (*directory == '\0')
			return false;
	}
}

bool
scope_touches(const Scope *scope, const char *directory)
{
	return path_set_has(scope->branches, directory) || scope_covers(scope, directory);
}

List *
scope_names(const Scope *scope, const char *directory)
{
	const Branch *branch = path_map_find(scope->branches, directory);

	return branch == NULL || scope_covers(scope, directory) ? NIL : branch->names;
}
