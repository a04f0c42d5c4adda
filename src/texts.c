/*
 * texts.c
 *		Strings, and lists of them.
 */
#include "texts.h"

#include "nodes/parsenodes.h"
#include "utils/builtins.h"

char
texts_unescape_byte(const char **text)
{
	const char *at = (*text)++;
	char byte;

	if (at[0] != '%' || !isxdigit((unsigned char) at[1]) || !isxdigit((unsigned char) at[2]))
		return at[0];
	hex_decode(at + 1, 2, &byte);
	*text += 2;
	return byte;
}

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
