/*
 * header.c
 *		Matches the names in a file's header to the columns of a table.
 */
#include "format/header.h"

#include "catalog/pg_collation.h"
#include "common/string.h"
#include "mb/pg_wchar.h"
#include "utils/formatting.h"

#define NO_COLUMN (-1)
#define KEY_COLUMN (-2)

char
header_declared_delimiter(const char *line, int length)
{
	int quotes = length == 7 && line[0] == '"' && line[6] == '"';

	line += quotes;
	if (length - 2 * quotes != 5 || pg_strncasecmp(line, "sep=", 4) != 0 || IS_HIGHBIT_SET(line[4]))
		return '\0';
	return line[4];
}

/* No-break space, and the block of dashes, typographic quotes and other spaces. */
static bool
is_utf8_punctuation(const unsigned char *text)
{
	return GetDatabaseEncoding() == PG_UTF8 &&
		   ((text[0] == 0xC2 && text[1] == 0xA0) || (text[0] == 0xE2 && text[1] == 0x80));
}

bool
header_is_letter(const char *text)
{
	return IS_HIGHBIT_SET(*text) ? !is_utf8_punctuation((const unsigned char *) text)
								 : isalnum((unsigned char) *text);
}

static char *
simplify(const char *name)
{
	char *simple = pg_is_ascii(name) ? asc_tolower(name, strlen(name))
									 : str_tolower(name, strlen(name), DEFAULT_COLLATION_OID);
	char *out = simple;

	for (const char *in = simple; *in != '\0';)
	{
		int length = pg_encoding_mblen(GetDatabaseEncoding(), in);

		if (header_is_letter(in))
		{
			memmove(out, in, length);
			out += length;
		}
		in += length;
	}
	*out = '\0';

	/* A name such as "#" or "%" is all there is to tell it by. */
	return out == simple ? pstrdup(name) : simple;
}

/* The column named exactly so; else, of those named alike, the one in its place or the first. */
static int
find_column(const Schema *schema, char **simple_columns, const char *name, int place)
{
	char *simple = simplify(name);
	int found = NO_COLUMN;
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	for (int column = 0; column < schema->count; column++)
	{
		if (strcmp(simple, simple_columns[column]) != 0)
			continue;
		if (strcmp(name, schema->columns[column].name) == 0)
			return column;
		if (found == NO_COLUMN || column == place)
			found = column;
	}
	foreach(cell, schema->key_names)
		if (found == NO_COLUMN && strcmp(simple, simplify(lfirst(cell))) == 0)
			found = KEY_COLUMN;
	return found;
}

HeaderMatch
header_match(const Schema *schema, char **names, int width, int *field_of)
{
	HeaderMatch match = {.extra_field = -1, .repeated_field = -1};
	int same = 0;

	/* Most headers have just the columns' names. */
	for (; same < Min(width, schema->count) && strcmp(names[same], schema->columns[same].name) == 0;
		 same++)
		field_of[same] = same;
	match.shares_a_name = same > 0;
	if (same == width && same == schema->count)
		return match;

	char **simple_columns = palloc(schema->count * sizeof(char *));
	int *column_of = palloc(width * sizeof(int));
	bool *in_place = palloc0(schema->count * sizeof(bool));
	bool by_position = true;

	for (int column = 0; column < schema->count; column++)
	{
		simple_columns[column] = simplify(schema->columns[column].name);
		field_of[column] = -1;
	}

	/* A field's place is its position among the fields that are not partition keys. */
	for (int field = 0, place = 0; field < width; field++)
	{
		int column = column_of[field] = find_column(schema, simple_columns, names[field], place);

		match.shares_a_name |= column != NO_COLUMN;
		if (column == place)
			in_place[column] = true;
		else if (column >= 0 && !in_place[column])
			by_position = false;
		place += column != KEY_COLUMN;
	}

	for (int field = 0, place = 0; field < width; field++)
	{
		if (column_of[field] == KEY_COLUMN)
			continue;

		int column = by_position ? place++ : column_of[field];

		if (column == NO_COLUMN || column >= schema->count)
			match.extra_field = match.extra_field < 0 ? field : match.extra_field;
		else if (field_of[column] >= 0)
			match.repeated_field = match.repeated_field < 0 ? field : match.repeated_field;
		else
			field_of[column] = field;
	}
	return match;
}
