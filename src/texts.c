/*
 * texts.c
 *		Lists of strings.
 */
#include "texts.h"

#include "nodes/parsenodes.h"

int
texts_compare(const ListCell *left, const ListCell *right)
{
	return strcmp(lfirst(left), lfirst(right));
}

int
texts_compare_names(const ListCell *left, const ListCell *right)
{
	return strcmp(lfirst_node(DefElem, left)->defname, lfirst_node(DefElem, right)->defname);
}

char *
texts_join(List *texts, const char *separator)
{
	StringInfoData joined;
	ListCell *cell;

	initStringInfo(&joined);
	foreach(cell, texts)
	{
		if (foreach_current_index(cell) > 0)
			appendStringInfoString(&joined, separator);
		appendStringInfoString(&joined, lfirst(cell));
	}
	return joined.data;
}
