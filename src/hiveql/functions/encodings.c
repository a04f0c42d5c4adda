/*
 * encodings.c
 *		Other spellings of numbers and bytes: bases, hexadecimal, Base64 and character sets.
 */
#include "hiveql/runtime/define.h"

#include <iconv.h>

#include "common/int.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"

#include "vector/builder.h"
#include "value/base64.h"

#define MAX_BASE 36

static const char digit_letters[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

typedef struct Converter
{
	const char *name;
	bool is_marked;		/* Java's UTF-16: big-endian, unless a mark says otherwise */
	iconv_t handles[2]; /* the second is for a mark of little-endian */
	MemoryContextCallback release;
} Converter;

#define NO_HANDLE ((iconv_t) -1)

/* MAX_BASE if it is no digit. */
static int
digit_value(char byte)
{
	uint8 letter = (byte | 0x20) - 'a';

	return (uint8) (byte - '0') <= 9 ? byte - '0' : letter < 26 ? letter + 10 : MAX_BASE;
}

static Slice
in_base(StepCall *call, uint64 number, int base, bool has_sign)
{
	char text[65];
	char *start = text + sizeof(text);

	do
		*--start = digit_letters[number % base];
	while ((number /= base) != 0);
	if (has_sign)
		*--start = '-';
	return step_copy(call, start, text + sizeof(text) - start);
}

DEFINE_FUNCTION(bin, STEP_NEVER_FAILS | STEP_KEEPS_ASCII)
{
	RETURN_SLICE(in_base(call, ARG_INTEGER(0), 2, false));
}

/* Reads up to the first byte that is no digit.  A negative base to write in asks for a sign. */
DEFINE_FUNCTION(conv, STEP_NEVER_FAILS)
{
	Slice text = ARG_TEXT(0);
	int64 from = ARG_INTEGER(1);
	int64 to = llabs(ARG_INTEGER(2));
	bool is_negative = text.size > 0 && text.bytes[0] == '-';
	uint64 number = 0;

	if (from < 2 || from > MAX_BASE || to < 2 || to > MAX_BASE || text.size == 0)
		RETURN_NULL();
	for (int32 at = is_negative; at < text.size && digit_value(text.bytes[at]) < from; at++)
		if (pg_mul_u64_overflow(number, from, &number) ||
			pg_add_u64_overflow(number, digit_value(text.bytes[at]), &number))
			number = PG_UINT64_MAX;
	if (ARG_INTEGER(2) > 0)
		RETURN_SLICE(in_base(call,
							 !is_negative		  ? number
							 : (int64) number < 0 ? PG_UINT64_MAX
												  : -number,
							 (int) to, false));
	RETURN_SLICE(in_base(call, (int64) number < 0 ? -number : number, (int) to,
						 is_negative || (int64) number < 0));
}

DEFINE_FUNCTION(hex, STEP_UTF8 | STEP_KEEPS_ASCII)
{
	if (ARG_TYPE(0)->kind == VALUE_INTEGER)
		RETURN_SLICE(in_base(call, ARG_INTEGER(0), 16, false));

	Slice bytes = ARG_BYTES(0);
	size_t size = 2 * (size_t) bytes.size;
	char *out = step_allocate(call, size);

	for (size_t at = 0; at < size; at++)
		out[at] = digit_letters[(uint8) bytes.bytes[at / 2] >> (at % 2 ? 0 : 4) & 0xF];
	RETURN_TEXT(out, size);
}

/* An odd count of digits has a zero before it. */
DEFINE_FUNCTION(unhex, STEP_NEVER_FAILS)
{
	Slice text = ARG_TEXT(0);
	int32 size = (text.size + 1) / 2;
	bytea *bytes = palloc0(VARHDRSZ + size);
	uint8 *out = (uint8 *) VARDATA(bytes);

	SET_VARSIZE(bytes, VARHDRSZ + size);
	for (int32 at = 0; at < text.size; at++)
	{
		int digit = digit_value(text.bytes[at]);
		uint8 *byte = &out[(at + text.size % 2) / 2];

		if (digit >= 16)
			RETURN_NULL();
		*byte = *byte << 4 | digit;
	}
	RETURN_DATUM(PointerGetDatum(bytes));
}

DEFINE_FUNCTION(base64, STEP_KEEPS_ASCII)
{
	StringInfoData out;

	initStringInfo(&out);
	base64_encode(DatumGetByteaPP(ARG_DATUM(0)), &out);

	Slice text = step_copy(call, out.data, out.len);

	pfree(out.data);
	RETURN_SLICE(text);
}

/* Whatever is no digit of Base64 is passed over, and the first "=" is the end. */
DEFINE_FUNCTION(unbase64, 0)
{
	Slice text = ARG_TEXT(0);
	char *digits = step_allocate(call, text.size);
	int count = 0;

	for (int32 at = 0; at < text.size && text.bytes[at] != '='; at++)
		if (digit_value(text.bytes[at]) < MAX_BASE || strchr("+/-_", text.bytes[at]) != NULL)
			digits[count++] = text.bytes[at];
	RETURN_DATUM(PointerGetDatum(base64_decode_loosely(digits, count > 1 ? count : 0)));
}

static void
close_converter(void *argument)
{
	Converter *converter = argument;

	for (size_t i = 0; i < lengthof(converter->handles); i++)
		if (converter->handles[i] != NO_HANDLE)
			iconv_close(converter->handles[i]);
}

static void *
prepare_converter(StepCall *call, const Slice *name)
{
	Converter *converter = palloc(sizeof(Converter));
	bool is_marked =
		pg_strcasecmp(name->bytes, "UTF-16") == 0 || pg_strcasecmp(name->bytes, "UTF16") == 0;
	const char *charset = is_marked ? "UTF-16BE" : name->bytes;
	bool encodes = RESULT_TYPE->kind != VALUE_TEXT;
	bool is_name = name->size > 0 && name->size < NAMEDATALEN;

	*converter = (Converter){name->bytes,
							 is_marked,
							 {NO_HANDLE, NO_HANDLE},
							 .release = {.func = close_converter, .arg = converter}};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &converter->release);

	/* To iconv, an empty name is the locale's, and a slash starts its options. */
	for (const char *at = name->bytes; *at != '\0'; at++)
		is_name &= digit_value(*at) < MAX_BASE || (at > name->bytes && strchr("-_.:", *at) != NULL);
	if (is_name)
		converter->handles[0] =
			encodes ? iconv_open(charset, "UTF-8") : iconv_open("UTF-8", charset);
	if (is_marked)
		converter->handles[1] = iconv_open("UTF-8", "UTF-16LE");
	if (converter->handles[0] == NO_HANDLE || (is_marked && converter->handles[1] == NO_HANDLE))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("there is no character set \"%s\"", step_from_utf8(call, *name).bytes),
				errhint("Name one such as UTF-8, UTF-16, ISO-8859-1 or US-ASCII."));
	return converter;
}

/* False if a character is invalid, or has no equivalent. */
static bool
convert(iconv_t handle, Slice from, Builder *out)
{
	char *in = unconstify(char *, from.bytes);
	size_t left = from.size;

	iconv(handle, NULL, NULL, NULL, NULL);
	for (bool is_done = false; !is_done;)
	{
		size_t room = left + 64;
		char *start = builder_room(out, room);
		char *end = start;

		/* The last round writes what ends a shift state. */
		is_done = left == 0;
		if (iconv(handle, is_done ? NULL : &in, &left, &end, &room) == (size_t) -1 &&
			errno != E2BIG)
			return false;
		out->size += end - start;
	}
	return true;
}

DEFINE_FUNCTION(encode, STEP_UTF8)
{
	const Converter *converter = PREPARED(1, prepare_converter);
	Builder out = builder_start(call);

	if (converter->is_marked && ARG_TEXT(0).size > 0)
		builder_add_string(&out, "\xFE\xFF");
	if (!convert(converter->handles[0], ARG_TEXT(0), &out))
		ereport(ERROR, errcode(ERRCODE_UNTRANSLATABLE_CHARACTER),
				errmsg("a character of the string has no equivalent in %s", converter->name));
	RETURN_DATUM(
		PointerGetDatum(cstring_to_text_with_len(builder_finish(&out).bytes, (int) out.size)));
}

DEFINE_FUNCTION(decode, STEP_UTF8)
{
	const Converter *converter = PREPARED(1, prepare_converter);
	Slice bytes = ARG_BYTES(0);
	bool may_be_marked = converter->is_marked && bytes.size >= 2;
	bool is_little = may_be_marked && memcmp(bytes.bytes, "\xFF\xFE", 2) == 0;
	Builder out = builder_start(call);

	if (is_little || (may_be_marked && memcmp(bytes.bytes, "\xFE\xFF", 2) == 0))
		bytes = slice_part(bytes, 2, bytes.size);
	if (!convert(converter->handles[is_little], bytes, &out))
		ereport(ERROR, errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
				errmsg("the bytes are not valid in %s", converter->name));

	Slice text = builder_finish(&out);

	pg_verify_mbstr(PG_UTF8, text.bytes, text.size, false);
	RETURN_SLICE(text);
}
