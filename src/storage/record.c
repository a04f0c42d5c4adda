/*
 * record.c
 *		Lines of fields, under a line with their kind and version.
 */
#include "storage/record.h"

#include "texts.h"

#define VERSION "1"

StringInfo
record_start(const char *kind)
{
	StringInfo text = makeStringInfo();

	record_add(text, "hive_fdw", kind, VERSION);
	return text;
}

void
record_append(StringInfo text, const Record *record)
{
	for (int i = 0; i < RECORD_FIELDS && record->fields[i] != NULL; i++)
	{
		if (i > 0)
			appendStringInfoChar(text, '\t');
		for (const char *at = record->fields[i]; *at != '\0';)
		{
			int plain = (int) strcspn(at, "\t\n%");

			appendBinaryStringInfo(text, at, plain);
			at += plain;
			if (*at != '\0')
				appendStringInfo(text, "%%%02X", *at++);
		}
	}
	appendStringInfoChar(text, '\n');
}

/* In place. */
static const char *
unescape(char *field)
{
	char *to = field;

	for (const char *from = field; *from != '\0';)
		*to++ = texts_unescape_byte(&from);
	*to = '\0';
	return field;
}

List *
record_parse(const char *text, const char *kind)
{
	StringInfo first = record_start(kind);
	List *records = NIL;

	if (text == NULL || strncmp(text, first->data, first->len) != 0 ||
		text[strlen(text) - 1] != '\n')
		ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
				errmsg("a stored %s of hive_fdw is missing, damaged, or of another version", kind),
				errdetail("This release reads version " VERSION "."));
	for (char *rest = pstrdup(text + first->len); *rest != '\0';)
	{
		char *line = strsep(&rest, "\n");
		Record *record = palloc(sizeof(Record));

		for (int i = 0; i < RECORD_FIELDS; i++)
			record->fields[i] = line ? unescape(strsep(&line, "\t")) : "";
		records = lappend(records, record);
	}
	return records;
}
