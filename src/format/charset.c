/*
 * charset.c
 *		Takes fields from a file's encoding to the database's.
 *
 * Fields are converted, and not the whole stream, so that a file in any encoding can be split, its
 * byte offsets are its own, and the columns that a query doesn't read cost nothing.
 */
#include "format/charset.h"

#include "catalog/namespace.h"

#include "utf8.h"

void
conversion_init(Conversion *conversion, int from, int to)
{
	Oid function = FindDefaultConversionProc(from, to);

	if (!OidIsValid(function))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("there is no conversion from encoding \"%s\" to \"%s\"",
					   pg_encoding_to_char(from), pg_encoding_to_char(to)),
				errhint("Check the option \"encoding\"."));
	conversion->from = from;
	conversion->to = to;
	fmgr_info(function, &conversion->function);
}

int
conversion_run(Conversion *conversion, const char *text, int length, char *out, bool must_convert)
{
	Datum used =
		FunctionCall6(&conversion->function, Int32GetDatum(conversion->from),
					  Int32GetDatum(conversion->to), CStringGetDatum(text), CStringGetDatum(out),
					  Int32GetDatum(length), BoolGetDatum(!must_convert));

	return DatumGetInt32(used) == length ? (int) strlen(out) : -1;
}

void
charset_init(Charset *charset, int encoding)
{
	int database = GetDatabaseEncoding();

	charset->encoding = encoding == PG_SQL_ASCII ? database : encoding;
	charset->has_table = false;
	charset->converts = charset->encoding != database && database != PG_SQL_ASCII;
	if (charset->converts)
		conversion_init(&charset->conversion, encoding, database);
}

static void
fill_table(Charset *charset)
{
	for (int byte = 0; byte < 256; byte++)
	{
		char spelling[MAX_CONVERSION_GROWTH + 1] = {0};
		int size = conversion_run(&charset->conversion, (const char[]){(char) byte, '\0'}, 1,
								  spelling, false);

		memcpy(charset->spellings[byte], spelling, MAX_CONVERSION_GROWTH);
		charset->sizes[byte] = Max(size, 0);
	}
	charset->has_table = true;
}

/* The same as conversion_run, with no branch for a character. */
static int
look_up(const Charset *charset, const char *text, int length, char *start)
{
	char *out = start;
	size_t lacking = 0;

#pragma GCC unroll 4
	for (int at = 0; at < length; at++)
	{
		uint8 byte = text[at];
		size_t size = charset->sizes[byte];

		memcpy(out, charset->spellings[byte], MAX_CONVERSION_GROWTH);
		out += size;
		lacking |= size - 1;
	}
	return lacking == SIZE_MAX ? -1 : (int) (out - start);
}

bool
charset_convert(Charset *charset, const char **text, int *length, Arena *arena)
{
	if (is_plain_ascii(*text, *length))
		return true;
	if (!charset->converts)
		return pg_encoding_verifymbstr(charset->encoding, *text, *length) == *length;
	if (!charset->has_table && pg_encoding_max_length(charset->encoding) == 1)
		fill_table(charset);

	size_t room = (size_t) *length * MAX_CONVERSION_GROWTH + 1;
	char *converted = arena_allocate(arena, room);
	int size = charset->has_table
				   ? look_up(charset, *text, *length, converted)
				   : conversion_run(&charset->conversion, *text, *length, converted, false);

	arena_give_back(arena, room - Max(size, 0));
	if (size < 0)
		return false;
	*text = converted;
	*length = size;
	return true;
}

/* The bytes of a character that began well and broke off.  To Java a surrogate is one such. */
static int
broken_length(const uint8 *text, int room)
{
	int most = Min(room, text[0] < 0xE0 || text[0] > 0xF4 ? 1 : pg_utf_mblen(text));
	uint8 least_second = text[0] == 0xE0 ? 0xA0 : text[0] == 0xF0 ? 0x90 : 0x80;
	int length = 1;

	if (most > 1 && (text[1] < least_second || (text[0] == 0xF4 && text[1] > 0x8F)))
		return 1;
	while (length < most && utf8_continues((char) text[length]))
		length++;
	return length;
}

bool
charset_mend(const Charset *charset, const char **text, int *length, Arena *arena)
{
	if (charset->encoding != PG_UTF8 || charset->converts || memchr(*text, '\0', *length))
		return false;

	char *mended = arena_allocate(arena, (size_t) *length * 3);
	char *out = mended;

	for (const char *at = *text, *end = at + *length; at < end;)
	{
		int valid = pg_encoding_verifymbstr(PG_UTF8, at, (int) Min(end - at, 64));

		out = valid > 0 ? mempcpy(out, at, valid) : mempcpy(out, "\xEF\xBF\xBD", 3);
		at += valid > 0 ? valid : broken_length((const uint8 *) at, (int) (end - at));
	}
	*text = mended;
	*length = (int) (out - mended);
	return true;
}

const bool *
charset_lead_bytes(int encoding)
{
	if (!PG_ENCODING_IS_CLIENT_ONLY(encoding))
		return NULL;

	bool *leads = palloc0(256 * sizeof(bool));

	/* A character of four bytes, in GB18030, is two such pairs. */
	for (int byte = 0x80; byte < 256; byte++)
		leads[byte] = pg_encoding_mblen(encoding, (const char[]){(char) byte, 'A'}) > 1;
	return leads;
}
