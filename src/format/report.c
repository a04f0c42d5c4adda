/*
 * report.c
 *		Errors that name their file, line, column and value.
 *
 * A reader of a split doesn't know how many lines came before it.  Counting them when an error
 * happens costs a good file nothing.
 */
#include "format/reader_state.h"

#include "mb/pg_wchar.h"
#include "parser/parse_coerce.h"

#include "format/line_counter.h"

/* The most bytes of a file, and of another function's message, that an error repeats. */
#define QUOTATION_SIZE 100
#define CAUSE_SIZE 300

/* 'line 3 of file "/a/b"'.  Counting the lines takes a second reading of the file. */
static char *
report_place(Reader *reader, int64 position)
{
	if (reader->is_stream)
		return psprintf("byte %lld of %s", (long long) position, reader->file->path);

	/* If the file changed under us, that is the cause to report. */
	reader_verify(reader);
	return psprintf("line %lld of %s",
					(long long) line_counter_at(line_counter(reader->file), position),
					storage_name(reader->file->storage, "file", reader->file->path));
}

/* Bytes of a file as a short quotation that is safe in a message. */
static char *
report_quote(const char *data, int64 length, int encoding)
{
	StringInfoData quotation;
	int64 at = 0;

	initStringInfo(&quotation);
	appendStringInfoChar(&quotation, '"');
	while (at < Min(length, QUOTATION_SIZE))
	{
		uint8 byte = data[at];
		int size = byte < 0x20 || byte == 0x7F ? -1
				   : byte < 0x80			   ? 1
				   : encoding != GetDatabaseEncoding()
					   ? -1
					   : pg_encoding_verifymbchar(encoding, data + at, (int) (length - at));

		if (size > 0)
			appendBinaryStringInfo(&quotation, data + at, size);
		else
			appendStringInfo(&quotation, "\\x%02X", byte);
		at += Max(size, 1);
	}
	appendStringInfoString(&quotation, at < length ? "\"..." : "\"");
	return quotation.data;
}

void
report_row(Reader *reader, int64 position, int code, const char *problem, const char *hint)
{
	char *place = report_place(reader, position);
	char line[QUOTATION_SIZE + MAX_MULTIBYTE_CHAR_LEN + 1];
	const Lines *lines = &reader->lines;
	int length = 0;

	/* The row is out of the window only if it was met while probing another split. */
	for (int64 at = position; at >= lines->start && at < lines->filled &&
							  length < (int) sizeof(line) && !is_line_end(*lines_at(lines, at));
		 at++)
		line[length++] = *lines_at(lines, at);

	ereport(ERROR, errcode(code), errmsg("%s at %s", problem, place),
			length > 0 ? report_detail(reader, "The line is %s.",
									   report_quote(line, length, reader->dialect->encoding))
					   : 0,
			errhint("%s", hint));
}

/* Returns the field's place, and its quotation. */
static char *
locate_field(Reader *reader, int row, int field, char **quotation)
{
	const char *text;
	int length;
	int64 position = fields_locate(reader, row, field, &text, &length);

	*quotation = text ? report_quote(text, length, reader->charset.encoding) : "missing";
	return report_place(reader, position);
}

static bool
has_surrogate(const char *text, int length)
{
	int at = pg_encoding_verifymbstr(PG_UTF8, text, length);

	return length - at >= 3 && (uint8) text[at] == 0xED && (text[at + 1] & 0xE0) == 0xA0;
}

void
report_bad_encoding(Reader *reader, int row, int field, const char *column)
{
	char *quotation;
	char *place = locate_field(reader, row, field, &quotation);
	char *where = column ? psprintf("column \"%s\"", column) : "the header";
	const char *encoding = pg_encoding_to_char(reader->charset.encoding);
	int length;
	const char *text;

	fields_locate(reader, row, field, &text, &length);
	if (pg_encoding_verifymbstr(reader->charset.encoding, text, length) == length)
		ereport(ERROR, errcode(ERRCODE_UNTRANSLATABLE_CHARACTER),
				errmsg("a character of encoding \"%s\" has no equivalent in \"%s\" in %s at %s",
					   encoding, GetDatabaseEncodingName(), where, place),
				report_detail(reader, "The field is %s.", quotation),
				errhint("Check the option \"encoding\"."));
	ereport(ERROR, errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
			errmsg("invalid byte sequence for encoding \"%s\" in %s at %s", encoding, where, place),
			report_detail(reader, "The field is %s.", quotation),
			memchr(text, '\0', length)
				? errhint("PostgreSQL's text cannot hold a NUL. If the file is in UTF-16, save it "
						  "as UTF-8.")
			: reader->dialect->format == FORMAT_JSON && has_surrogate(text, length)
				? errhint("A \\u escape is half of a surrogate pair. To read on, set \"on_error\".")
				: errhint("Set the option \"encoding\" to that of the file, such as 'LATIN1' or "
						  "'WIN1252'."));
}

/* A field of a file's first row that starts like a word, and not like a number or a date. */
static bool
may_be_name(const Reader *reader, int row, int field)
{
	int length;
	const char *text;

	fields_locate(reader, row, field, &text, &length);
	if (length == 0 || reader->dialect->format == FORMAT_JSON ||
		reader->dialect->format == FORMAT_REGEX)
		return false;
	text += length > 1 && *text == reader->dialect->syntax.quote;
	return !reader->dialect->header &&
		   reader_row_position(reader, row) == reader->layout.data_start &&
		   (isalpha((unsigned char) *text) || IS_HIGHBIT_SET(*text) || *text == '_');
}

/* Such as 1,5 or 1,234.50. */
static bool
has_comma_in_number(const Reader *reader, int row, int index)
{
	const ValueParser *parser = reader->parsers[index];
	const char *text;
	int length;

	fields_locate(reader, row, reader->layout.field_of[index], &text, &length);
	if (TypeCategory(parser->type.oid) != TYPCATEGORY_NUMERIC)
		return false;
	for (int i = 1; i < length - 1; i++)
		if (text[i] == (parser->spelling->decimal_comma ? '.' : ',') &&
			isdigit((unsigned char) text[i - 1]) && isdigit((unsigned char) text[i + 1]))
			return true;
	return false;
}

static const char *
value_hint(const Reader *reader, int row, int index, const ErrorData *cause)
{
	bool may_reveal = storage_may_reveal(reader->file->storage);
	bool is_nested = reader->parsers[index]->nested != NULL;

	if (ERRCODE_TO_CATEGORY(cause->sqlerrcode) == ERRCODE_INTEGRITY_CONSTRAINT_VIOLATION)
		return "Correct the file, or declare the column with the domain's base type.";
	if (may_be_name(reader, row, reader->layout.field_of[index]) && !is_nested)
		return "If this line names the fields, set the option \"header\" to 'true'. If the value "
			   "stands for NULL, name it in the option \"null\". To read on, set \"on_error\".";

	/* The hints of other input functions may repeat the value. */
	if (cause->hint != NULL && may_reveal &&
		(is_nested || cause->sqlerrcode == ERRCODE_INVALID_DATETIME_FORMAT))
		return cause->hint;
	if (may_reveal && has_comma_in_number(reader, row, index))
		return "Check the options \"decimal_separator\" and \"thousands_separator\", or set "
			   "\"on_error\".";
	return "Correct the file or the column's type or, if the value stands for NULL, name it in the "
		   "option \"null\". To read on, set \"on_error\" to 'set_null' or 'ignore'.";
}

void
report_bad_value(Reader *reader, int row, int index)
{
	ErrorData *cause = value_take_error(reader->memory);
	char *quotation;
	char *place = locate_field(reader, row, reader->layout.field_of[index], &quotation);

	ereport(
		ERROR, errcode(cause->sqlerrcode),
		errmsg("invalid value in column \"%s\" at %s", reader->schema->columns[index].name, place),
		report_detail(reader, "The field is %s: %.*s.", quotation,
					  pg_mbcliplen(cause->message, (int) strlen(cause->message), CAUSE_SIZE),
					  cause->message),
		errhint("%s", value_hint(reader, row, index, cause)));
}
