/*
 * line_recode.c
 *		Converts lines whole.  A pattern or an escape may name a character that the files' encoding
 *		lacks, and in some encodings the second byte of a character looks like a backslash.
 */
#include "format/line_recode.h"

#include "lib/stringinfo.h"

#include "format/charset.h"

struct LineRecoder
{
	Conversion conversion;
	StringInfoData bytes;
	LineBatch lines;
};

const LineProblem line_bad_encoding = {
	ERRCODE_CHARACTER_NOT_IN_REPERTOIRE, "invalid byte sequence for the table's encoding",
	"Set the option \"encoding\" to that of the file, such as 'LATIN1' or 'WIN1252'."};

static int
files_encoding(const Dialect *dialect)
{
	return dialect->encoding == PG_SQL_ASCII ? GetDatabaseEncoding() : dialect->encoding;
}

int
line_recode_encoding(const Dialect *dialect)
{
	return files_encoding(dialect) == PG_SQL_ASCII ? PG_SQL_ASCII : PG_UTF8;
}

const char *
line_recode_text(const Dialect *dialect, const char *text)
{
	return (const char *) pg_do_encoding_conversion((unsigned char *) unconstify(char *, text),
													(int) strlen(text), files_encoding(dialect),
													line_recode_encoding(dialect));
}

LineRecoder *
line_recoder_create(const Dialect *dialect)
{
	int from = files_encoding(dialect);

	if (from == line_recode_encoding(dialect))
		return NULL;

	LineRecoder *recoder = palloc(sizeof(LineRecoder));

	conversion_init(&recoder->conversion, from, PG_UTF8);
	initStringInfo(&recoder->bytes);
	return recoder;
}

/* Appends nothing, and returns false, if the text is not valid. */
static bool
append_converted(LineRecoder *recoder, const char *text, int length)
{
	StringInfo bytes = &recoder->bytes;

	enlargeStringInfo(
		bytes, (int) Min((int64) length * MAX_CONVERSION_GROWTH + 1 + PADDING, PG_INT32_MAX));
	if (is_plain_ascii(text, length))
	{
		appendBinaryStringInfo(bytes, text, length);
		return true;
	}

	int size = conversion_run(&recoder->conversion, text, length, bytes->data + bytes->len, false);

	bytes->len += Max(size, 0);
	return size >= 0;
}

const LineBatch *
line_recode(LineRecoder *recoder, const LineBatch *lines, const LineProblem **problems)
{
	memset(problems, 0, lines->count * sizeof(*problems));
	if (recoder == NULL)
		return lines;

	LineBatch *recoded = &recoder->lines;

	resetStringInfo(&recoder->bytes);
	for (int row = 0; row < lines->count; row++)
	{
		recoded->starts[row] = recoder->bytes.len;
		if (!append_converted(recoder, lines->data + lines->starts[row],
							  (int) (lines->ends[row] - lines->starts[row])))
			problems[row] = &line_bad_encoding;
		recoded->ends[row] = recoder->bytes.len;
		appendStringInfoChar(&recoder->bytes, '\n');
	}
	recoded->data = recoder->bytes.data;
	recoded->count = lines->count;
	return recoded;
}
