/*
 * writer_escape.c
 *		Quotes or escapes one text, or says why the dialect can't hold it.
 */
#include "format/writer_state.h"

#include "catalog/pg_type.h"

#include "value/lanes.h"

#define HINT_ESCAPE "Set the option \"escape\" to '\\', or \"format\" to 'csv'."

void
writer_refuse(const Field *field, const char *what, const char *hint)
{
	ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
			errmsg("cannot write %s in column \"%s\"", what, field->column->name),
			errdetail("It would not be read back the same."), errhint("%s", hint));
}

static int
character_length(const Syntax *syntax, Bytes text, int at)
{
	return 1 + (syntax->lead_bytes != NULL && syntax->lead_bytes[(uint8) text.data[at]] &&
				at + 1 < text.length);
}

/* A long delimiter may also start in the text and end in the one that follows the text. */
static bool
has_delimiter_at(const Syntax *syntax, const Field *field, Bytes text, int at)
{
	const char *delimiter = syntax->delimiter;
	int inside = Min(text.length - at, syntax->delimiter_length);
	int outside = syntax->delimiter_length - inside;

	return text.data[at] == *delimiter && memcmp(text.data + at, delimiter, inside) == 0 &&
		   (outside == 0 ||
			(!field->is_last && memcmp(delimiter + inside, delimiter, outside) == 0));
}

static bool
is_null_marker(const Field *field, Bytes text)
{
	return text.length == field->null.length &&
		   memcmp(text.data, field->null.data, text.length) == 0;
}

static bool
would_be_trimmed(const Field *field, Bytes text)
{
	return field->column->spelling.trim && text.length > 0 &&
		   (text.data[0] == ' ' || text.data[text.length - 1] == ' ');
}

void
writer_check_raw(const Writer *writer, const Field *field, Bytes text, const char *what)
{
	const Syntax *syntax = &writer->dialect->syntax;

	for (int at = 0; at < text.length; at += character_length(syntax, text, at))
		if (syntax->quote == SYNTAX_NONE && (uint8) text.data[at] == syntax->escape
				? ++at == text.length
				: has_delimiter_at(syntax, field, text, at))
			writer_refuse(field, what, "Change the option \"null\", \"delimiter\" or \"escape\".");
	if (would_be_trimmed(field, text))
		writer_refuse(field, what, "Drop the option \"trim\".");
}

/* How many bytes may be passed over many at a time: none, where a character's second may be a stop. */
static size_t
rest_to_search(const Syntax *syntax, Bytes text, int at)
{
	return syntax->lead_bytes ? 0 : text.length - at;
}

static bool
needs_quotes(const Syntax *syntax, const Field *field, Bytes text)
{
	Stops stops = lanes_stops(syntax->quote, syntax->delimiter[0], '\r' + 1);

	for (int at = 0; (at += (int) lanes_span(stops, text.data + at,
											 rest_to_search(syntax, text, at))) < text.length;
		 at += character_length(syntax, text, at))
		if (text.data[at] == syntax->quote || is_line_end(text.data[at]) ||
			has_delimiter_at(syntax, field, text, at))
			return true;
	return is_null_marker(field, text) || would_be_trimmed(field, text);
}

static Bytes
quote(Writer *writer, const Field *field, Bytes text)
{
	const Syntax *syntax = &writer->dialect->syntax;
	bool is_opencsv = writer->dialect->format == FORMAT_OPENCSV;
	size_t room = 2 * (size_t) text.length + 2;
	char *start = arena_allocate(&writer->arena, room);
	char *out = start;

	/* Every reader of opencsv takes a doubled quote, whatever it thinks the escape is. */
	int before_quote = syntax->escape == SYNTAX_NONE || is_opencsv ? syntax->quote : syntax->escape;
	Stops stops = lanes_stops(syntax->quote, syntax->escape, is_opencsv ? '\r' + 1 : 0);

	*out++ = (char) syntax->quote;
	for (int at = 0; at < text.length; at++)
	{
		int run = (int) lanes_copy(stops, text.data + at, rest_to_search(syntax, text, at), out);

		out += run;
		at += run;
		if (at == text.length)
			break;

		char byte = text.data[at];

		if (is_opencsv && is_line_end(byte))
			writer_refuse(field, "a line break", "Set the option \"format\" to 'csv'.");
		if (byte == syntax->quote || (uint8) byte == syntax->escape)
			*out++ = (char) (byte == syntax->quote ? before_quote : byte);
		*out++ = byte;
		if (character_length(syntax, text, at) > 1)
			*out++ = text.data[++at];
	}
	*out++ = (char) syntax->quote;
	arena_give_back(&writer->arena, start + room - out);
	return (Bytes){start, (int) (out - start)};
}

/* With "is_disguised", it also escapes the first byte that it can and otherwise would not. */
static Bytes
escape(Writer *writer, const Field *field, Bytes text, bool is_disguised)
{
	const Syntax *syntax = &writer->dialect->syntax;
	bool can_escape = syntax->escape != SYNTAX_NONE && writer->dialect->format != FORMAT_OPENCSV;
	char *start = arena_allocate(&writer->arena, 2 * (size_t) text.length);
	char *out = start;

	for (int at = 0; at < text.length; at++)
	{
		char byte = text.data[at];
		bool means_line_end = byte == 'n' || byte == 'r';
		bool is_special = is_line_end(byte) || has_delimiter_at(syntax, field, text, at) ||
						  (uint8) byte == syntax->escape;

		if (is_special && !can_escape)
			writer_refuse(field, is_line_end(byte) ? "a line break" : "the delimiter", HINT_ESCAPE);
		if (is_special && means_line_end)
			writer_refuse(field, psprintf("the letter \"%c\"", byte),
						  "Change the option \"delimiter\" or \"escape\".");
		if (!is_special && can_escape && !means_line_end)
		{
			is_special = is_disguised || (at == 0 && byte == '"' && writer->escapes_quotes);
			is_disguised = false;
		}
		if (is_special)
			*out++ = (char) syntax->escape;
		*out++ = (char) (byte == '\n' ? 'n' : byte == '\r' ? 'r' : byte);
		if (character_length(syntax, text, at) > 1)
			*out++ = text.data[++at];
	}
	return (Bytes){start, (int) (out - start)};
}

Bytes
writer_protect(Writer *writer, const Field *field, Bytes text)
{
	const Syntax *syntax = &writer->dialect->syntax;
	const ValueType *type = &field->printer.type;

	bool can_quote = syntax->quote != SYNTAX_NONE;
	Bytes result;

	/* The reader will pad it again. */
	while (field->column->spelling.trim && type->oid == BPCHAROID && type->typmod >= 0 &&
		   text.length > 0 && text.data[text.length - 1] == ' ')
		text.length--;
	if (would_be_trimmed(field, text) && (!can_quote || field->is_enclosed))
		writer_refuse(field, "a space at the start or the end of a value",
					  "Drop the option \"trim\", or set \"format\" to 'csv'.");

	if (can_quote)
		result = field->is_enclosed || needs_quotes(syntax, field, text)
					 ? quote(writer, field, text)
					 : text;
	else if (field->nested != NULL && field->column->spelling.escape != '\0')
	{
		/* Hive's nested text comes with its escapes. */
		writer_check_raw(writer, field, text, "this value");
		result = text;
	}
	else
	{
		result = escape(writer, field, text, false);
		if (is_null_marker(field, result))
			result = escape(writer, field, text, true);
	}
	if (is_null_marker(field, result))
		writer_refuse(field, "the NULL marker as a value",
					  can_quote ? "Change the option \"null\"."
								: "Change the option \"null\", or set \"format\" to 'csv'.");
	return result;
}
