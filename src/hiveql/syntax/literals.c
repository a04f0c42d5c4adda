/*
 * The values of tokens: names, strings and numbers.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "hiveql/syntax/grammar.h"

#include "utf8.h"

HqlName
hql_name(HqlParser *p, const HqlToken *token)
{
	const char *text = p->text + token->start;
	int length = token->end - token->start;
	char *written;
	int used = 0;

	if (token->kind != T_QUOTED_NAME)
		return (HqlName){token->start, token->word, hql_copy(p, text, length), false};
	if (length == 2)
		hql_reject(p, token->start, "a name cannot be empty");
	written = hql_alloc(p, length);
	for (int i = 1; i < length - 1; i += text[i] == '`' ? 2 : 1)
		written[used++] = text[i];
	return (HqlName){token->start, hql_copy_lower(p, written, used), written, true};
}

/* Hive reads `database.table` as two names, and SHOW CREATE TABLE prints that. */
HqlTableName
hql_table_name(HqlParser *p, HqlName name)
{
	const char *dot = strchr(name.text, '.');
	size_t length = dot ? dot - name.text : 0;

	if (length == 0 || dot[1] == '\0' || strchr(dot + 1, '.'))
		return (HqlTableName){.offset = name.offset, .name = name};
	return (HqlTableName){
		name.offset,
		{name.offset, hql_copy(p, name.text, length), hql_copy(p, name.written, length), true},
		{name.offset, dot + 1, name.written + length + 1, true}};
}

HqlString
hql_name_as_string(HqlName name)
{
	return (HqlString){name.offset, name.text, (int) strlen(name.text)};
}

HqlString
hql_text_as_string(HqlParser *p, HqlPlace place)
{
	int length = place.end - place.start;

	return (HqlString){place.start, hql_copy_lower(p, p->text + place.start, length), length};
}

/* The number that so many digits of this base spell, or -1.  Stops at the first that is none. */
static int
digits_value(const char *text, int count, int base)
{
	int value = 0;

	for (int i = 0; i < count; i++)
	{
		int letter = text[i] | 0x20;
		int digit = base;

		if (text[i] >= '0' && text[i] <= '9')
			digit = text[i] - '0';
		else if (letter >= 'a' && letter <= 'f')
			digit = letter - 'a' + 10;
		if (digit >= base)
			return -1;
		value = value * base + digit;
	}
	return value;
}

const char *(*hql_recode_character)(const char *utf8);

static char *
put_character(char *out, int code)
{
	char utf8[5] = "";

	if (code < 0x80 || hql_recode_character == NULL)
		return utf8_put(out, code);
	utf8_put(utf8, code);
	for (const char *bytes = hql_recode_character(utf8); *bytes != '\0'; bytes++)
		*out++ = *bytes;
	return out;
}

static int
utf16_unit(const char *text)
{
	return text[0] == '\\' && text[1] == 'u' ? digits_value(text + 2, 4, 16) : -1;
}

/* Reads \uXXXX, or a pair of them.  Half a pair is '?', which is how Java encodes it. */
static int
read_unicode_escape(const char **text)
{
	int high = utf16_unit(*text);
	int low;

	*text += 6;
	if (high < 0xD800 || high > 0xDFFF)
		return high;
	low = utf16_unit(*text);
	if (high > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
		return '?';
	*text += 6;
	return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

/* The closing quote ends every look ahead, as it is no digit. */
static char *
unescape(char *out, const char *text, const char *closing_quote)
{
	static const char letters[] = "0bnrtZ";
	static const char meanings[] = "\0\b\n\r\t\x1A";

	while (text < closing_quote)
	{
		const char *letter;

		if (*text != '\\')
			*out++ = *text++;
		else if (utf16_unit(text) >= 0)
			out = put_character(out, read_unicode_escape(&text));
		else if (text[1] <= '1' && digits_value(text + 1, 3, 8) >= 0)
		{
			*out++ = (char) digits_value(text + 1, 3, 8);
			text += 4;
		}
		else
		{
			/* LIKE needs to see these two escaped. */
			if (text[1] == '%' || text[1] == '_')
				*out++ = '\\';
			letter = strchr(letters, text[1]);
			*out++ = *(letter ? &meanings[letter - letters] : &text[1]);
			text += 2;
		}
	}
	return out;
}

HqlString
hql_joined_strings(HqlParser *p, const HqlToken *first, const HqlToken *last)
{
	char *value = hql_alloc(p, last->end - first->start);
	char *end = value;

	for (const HqlToken *token = first; token <= last; token++)
		end = unescape(end, p->text + token->start + 1, p->text + token->end - 1);
	return (HqlString){first->start, value, (int) (end - value)};
}

HqlString
hql_string(HqlParser *p, const HqlToken *token)
{
	return hql_joined_strings(p, token, token);
}

HqlString
hql_command_string(HqlParser *p, const HqlToken *token)
{
	char *value = hql_alloc(p, token->end - token->start);
	int length = 0;

	for (int at = token->start + 1; at < token->end - 1; at++)
		if (p->text[at] != '\\' || p->text[at + 1] != ';')
			value[length++] = p->text[at];
	return (HqlString){token->start, value, length};
}

int
hql_decode_utf8(const char *text, int available, int *length)
{
	int code = (unsigned char) text[0];
	char again[4];

	*length = 1 + (code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0);
	if (code < 0x80)
		return code;
	if (*length > available)
		return -1;
	code &= 0x7F >> *length;
	for (int i = 1; i < *length; i++)
		code = code << 6 | (text[i] & 0x3F);
	if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ||
		utf8_put(again, code) - again != *length || memcmp(again, text, *length) != 0)
		return -1;
	return code;
}

/* _charset 0xDIGITS */
HqlString
hql_charset_string(HqlParser *p, const HqlToken *token)
{
	char *charset = hql_copy_lower(p, p->text + token->start + 1, token->end - token->start - 1);
	char *gap = charset + strcspn(charset, " \t\r\n\f\v");
	const char *digits = strchr(gap, '0') + 2;
	int count = (int) strlen(digits) / 2;
	char *bytes = hql_alloc(p, count);
	char *value = hql_alloc(p, (size_t) count * 4 + 1);
	char *end = value;
	bool is_latin1;

	*gap = '\0';
	is_latin1 = strcmp(charset, "iso-8859-1") == 0 || strcmp(charset, "latin1") == 0;
	if (!is_latin1 && strcmp(charset, "utf-8") != 0 && strcmp(charset, "utf8") != 0)
		hql_refuse(p, token->start, hql_format(p, "the character set \"%s\" in a literal", charset),
				   "Use _UTF-8, _ISO-8859-1, or decode(unhex('...'), 'charset').");
	for (int i = 0; i < count; i++, digits += 2)
		bytes[i] = (char) digits_value(digits, 2, 16);
	for (int i = 0, length = 1; i < count; i += length)
	{
		int code =
			is_latin1 ? (unsigned char) bytes[i] : hql_decode_utf8(bytes + i, count - i, &length);

		if (code < 0)
			hql_reject(p, token->start, "these bytes are not valid UTF-8");
		end = put_character(end, code);
	}
	return (HqlString){token->start, value, (int) (end - value)};
}

HqlExpr *
hql_number(HqlParser *p, const HqlToken *token)
{
	int length = token->end - token->start;
	char *text = hql_copy_lower(p, p->text + token->start, length);
	HqlLiteralKind kind = HQL_LITERAL_NUMBER;

	switch (text[length - 1])
	{
		case 'y':
			kind = HQL_LITERAL_TINYINT;
			break;
		case 's':
			kind = HQL_LITERAL_SMALLINT;
			break;
		case 'l':
			kind = HQL_LITERAL_BIGINT;
			break;
		case 'd':
			kind = text[length - 2] == 'b' ? HQL_LITERAL_DECIMAL : HQL_LITERAL_DOUBLE;
			break;
		default:
			break;
	}
	length -= (kind != HQL_LITERAL_NUMBER) + (kind == HQL_LITERAL_DECIMAL);
	text[length] = '\0';
	return hql_literal(p, kind, token->start, (HqlString){token->start, text, length});
}

int64_t
hql_integer(HqlParser *p, const HqlToken *token, const char *what, int64_t least, int64_t most)
{
	char *text = hql_copy(p, p->text + token->start, token->end - token->start);
	int64_t value;

	errno = 0;
	value = strtoll(text, &text, 10);
	if (errno != 0 || *text != '\0' || value < least || value > most)
		hql_reject(p, token->start,
				   hql_format(p, "%s must be a whole number from %" PRId64 " to %" PRId64, what,
							  least, most));
	return value;
}

HqlSample *
hql_bucket_sample(HqlParser *p, const HqlToken *bucket, const HqlToken *buckets)
{
	int64_t count = hql_integer(p, buckets, "number of buckets", 1, INT32_MAX);

	return HQL_NEW(p, HqlSample, .kind = HQL_SAMPLE_BUCKET, .buckets = count,
				   .bucket = hql_integer(p, bucket, "bucket", 1, count));
}

/* 100M, which is a word to the lexer. */
HqlSample *
hql_size_sample(HqlParser *p, const HqlToken *size)
{
	static const char units[] = "bkmg";
	const char *suffix = size->word + strspn(size->word, "0123456789");
	const char *unit = strchr(units, *suffix);
	HqlToken digits = *size;
	int shift;

	if (suffix == size->word || !unit || strlen(suffix) != 1)
		hql_fail(p, HQL_ERROR_SYNTAX, size->start, "invalid sample",
				 "Write BUCKET 1 OUT OF 8, 10 ROWS, 5 PERCENT, or a size such as 100M.");
	shift = 10 * (int) (unit - units);
	digits.end--;
	return HQL_NEW(p, HqlSample, .kind = HQL_SAMPLE_BYTES,
				   .amount = hql_integer(p, &digits, "size", 0, INT64_MAX >> shift) << shift);
}

HqlSample *
hql_percent_sample(HqlParser *p, const HqlToken *percent)
{
	double value = strtod(hql_number(p, percent)->value.text, NULL);

	if (value > 100)
		hql_reject(p, percent->start, "a percentage must be from 0 to 100");
	return HQL_NEW(p, HqlSample, .kind = HQL_SAMPLE_PERCENT, .percent = value);
}
