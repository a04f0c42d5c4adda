/*
 * unicode.c
 *		Reads and writes UTF-8, and takes the classes and cases of characters from the C library.
 */
#include "hiveql/functions/unicode.h"

#include <locale.h>
#include <wctype.h>

#include "mb/pg_wchar.h"

#include "vector/text.h"

#define CAPITAL_SIGMA 0x3A3
#define FINAL_SIGMA 0x3C2

/* The characters of up to two bytes. */
#define SHORT_CHARACTERS 0x800

/* The other case of one of those, once it is known to be alike wherever it stands. */
typedef struct OtherCase
{
	char bytes[3];
	uint8 size;
} OtherCase;

/* The characters whose other case is more than one. */
static const struct
{
	uint32 code;
	bool upper;
	const char *text;
} expansions[] = {
	{0xDF, true, "SS"},
	{0x130, false, "i\u0307"},
	{0x149, true, "\u02BCN"},
	{0x1F0, true, "J\u030C"},
	{0x390, true, "\u0399\u0308\u0301"},
	{0x3B0, true, "\u03A5\u0308\u0301"},
	{0x587, true, "\u0535\u0552"},
	{0xFB00, true, "FF"},
	{0xFB01, true, "FI"},
	{0xFB02, true, "FL"},
	{0xFB03, true, "FFI"},
	{0xFB04, true, "FFL"},
	{0xFB05, true, "ST"},
	{0xFB06, true, "ST"},
};

int32
unicode_count_slowly(Slice text)
{
	int32 count = text.size > 0;

	for (int32 at = 1; at < text.size; at++)
		count += !utf8_continues(text.bytes[at]);
	return count;
}

int32
unicode_skip_slowly(Slice text, int64 count)
{
	int32 at = 0;

	for (; count > 0 && at < text.size; count--)
		at = unicode_end(text, at);
	return at;
}

uint32
unicode_take(Slice text, int32 *at)
{
	const unsigned char *first = (const unsigned char *) text.bytes + *at;
	int32 size = unicode_end(text, *at) - *at;

	*at += size;
	if (size == 1 && !IS_HIGHBIT_SET(*first))
		return *first;
	CHECK_FOR_INTERRUPTS();
	return size == pg_utf_mblen(first) && pg_utf8_islegal(first, size) ? utf8_to_unicode(first)
																	   : UNICODE_REPLACEMENT;
}

uint32 *
unicode_codes(Slice text, int32 *count)
{
	uint32 *codes = MemoryContextAllocHuge(CurrentMemoryContext, text.size * sizeof(uint32));

	*count = 0;
	for (int32 at = 0; at < text.size;)
		codes[(*count)++] = unicode_take(text, &at);
	return codes;
}

void
unicode_add(Builder *out, uint32 code)
{
	unsigned char *bytes = (unsigned char *) builder_room(out, MAX_MULTIBYTE_CHAR_LEN);

	if (code == 0)
		ereport(ERROR, errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
				errmsg("a string cannot hold the character NUL"),
				errhint("Use the type binary, as in unhex('00')."));
	out->size += pg_utf_mblen(unicode_to_utf8(code, bytes));
}

static locale_t
unicode_locale(void)
{
	static locale_t locale;

	if (locale == (locale_t) 0)
		locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t) 0);
	if (locale == (locale_t) 0)
		locale = newlocale(LC_CTYPE_MASK, "en_US.UTF-8", (locale_t) 0);
	if (locale == (locale_t) 0)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the case of a character outside ASCII is not known"),
				errhint("Install the locale C.UTF-8 or en_US.UTF-8 on the server."));
	return locale;
}

UnicodeClass
unicode_class(uint32 code)
{
	if (code < 0x80)
		return code - 'A' < 26					  ? UNICODE_UPPER
			   : code - 'a' < 26				  ? UNICODE_LOWER
			   : code - '0' < 10				  ? UNICODE_DIGIT
			   : code - '\t' < 5 || code - 28 < 5 ? UNICODE_SPACE
												  : UNICODE_OTHER;

	locale_t locale = unicode_locale();

	return iswupper_l(code, locale)	  ? UNICODE_UPPER
		   : iswlower_l(code, locale) ? UNICODE_LOWER
		   : iswalpha_l(code, locale) ? UNICODE_CASELESS
		   : iswspace_l(code, locale) ? UNICODE_SPACE
									  : UNICODE_OTHER;
}

uint32
unicode_upper(uint32 code)
{
	return code < 0x80 ? pg_ascii_toupper(code) : towupper_l(code, unicode_locale());
}

static const char *
expansion_of(uint32 code, bool upper)
{
	for (size_t i = 0; i < lengthof(expansions) && expansions[i].code <= code; i++)
		if (expansions[i].code == code && expansions[i].upper == upper)
			return expansions[i].text;
	return NULL;
}

static bool
has_case_at(Slice text, int32 at)
{
	return at < text.size && unicode_class(unicode_take(text, &at)) <= UNICODE_LOWER;
}

/* Returns where the character that starts there ends. */
static int32
add_one_in_case(Builder *out, Slice text, int32 before, int32 start, bool upper)
{
	int32 at = start;
	uint32 code = unicode_take(text, &at);
	const char *expansion = expansion_of(code, upper);

	if (expansion != NULL)
		builder_add_string(out, expansion);
	else if (code == UNICODE_REPLACEMENT)
		builder_add(out, text.bytes + start, at - start);
	else if (upper)
		unicode_add(out, unicode_upper(code));
	else if (code == CAPITAL_SIGMA && has_case_at(text, before) && !has_case_at(text, at))
		unicode_add(out, FINAL_SIGMA);
	else
		unicode_add(out, code < 0x80 ? pg_ascii_tolower(code) : towlower_l(code, unicode_locale()));
	return at;
}

void
unicode_add_in_case(Builder *out, Slice text, bool upper)
{
	static OtherCase known[2][SHORT_CHARACTERS];
	const bool is_valid = GetDatabaseEncoding() != PG_SQL_ASCII;

	for (int32 at = 0, before = text.size, length; at < text.size; before = at, at += length)
	{
		uint32 code = text_character(text.bytes + at, &length);
		OtherCase *other = is_valid && code < SHORT_CHARACTERS ? &known[upper][code] : NULL;
		size_t size = out->size;

		if (LIKELY(other != NULL && other->size > 0))
		{
			memcpy(builder_room(out, sizeof(OtherCase)), other, sizeof(OtherCase));
			out->size += other->size;
			continue;
		}
		length = add_one_in_case(out, text, before, at, upper) - at;
		size = out->size - size;
		if (other != NULL && code != CAPITAL_SIGMA && size <= sizeof(other->bytes))
			memcpy(other->bytes, builder_room(out, 0) - size, other->size = size);
	}
}
