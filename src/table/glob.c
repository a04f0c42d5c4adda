/*
 * glob.c
 *		Locations with wildcards.
 *
 * glob(3) would list the whole tree before any pruning, and knows only local files.
 */
#include "table/glob.h"

#include <fnmatch.h>

#define MAX_PATTERNS 1024

/* Braces don't nest: the first "}" closes them. */
static List *
expand_braces(List *patterns, const char *done, const char *rest)
{
	const char *open = strchr(rest, '{');
	const char *close = open ? strchr(open, '}') : NULL;

	check_stack_depth();
	if (list_length(patterns) == MAX_PATTERNS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the braces in the location stand for more than %d names", MAX_PATTERNS),
				errhint("Use \"*\", or partitions and a WHERE clause."));
	if (close == NULL)
		return lappend(patterns, psprintf("%s%s", done, rest));

	for (const char *choice = open + 1; choice <= close;)
	{
		int length = (int) strcspn(choice, ",}");

		patterns = expand_braces(
			patterns, psprintf("%s%.*s%.*s", done, (int) (open - rest), rest, length, choice),
			close + 1);
		choice += length + 1;
	}
	return patterns;
}

Glob
glob_of_location(const Table *table)
{
	Glob glob = {.root = pstrdup(table->path)};
	char *rest =
		table->is_managed ? NULL : strpbrk(glob.root + path_root_length(glob.root), "*?[{");
	char *position;

	if (rest == NULL || storage_reaches(table->storage, table->path))
		return glob;
	while (*rest != '/')
		rest--;
	*rest++ = '\0';
	for (char *component = strtok_r(rest, "/", &position); component != NULL;
		 component = strtok_r(NULL, "/", &position))
		glob.components = lappend(glob.components, expand_braces(NIL, "", component));
	return glob;
}

char *
glob_resolve_root(const Table *table)
{
	const char *root = glob_of_location(table).root;

	return storage_resolve(table->storage, *root ? root : "/");
}

bool
glob_matches(const Glob *glob, int depth, const char *name)
{
	List *patterns = list_nth(glob->components, depth);
	ListCell *cell;

	foreach(cell, patterns)
		if (fnmatch(lfirst(cell), name, 0) == 0)
			return true;
	return false;
}
