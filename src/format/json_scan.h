/*
 * json_scan.h
 *		Checks JSON and finds the ends of its values.  Needs no server.
 *
 * The text lies within a line, and a line end follows it unless it is known to be valid.  The maps
 * of SimdLayer.mark_json tell where a run of characters or of digits ends, so a value costs the same
 * few instructions whatever its length.
 *
 * The grammar is that of RFC 8259, with NaN, Infinity and -Infinity, which Python writes.  Whether
 * the characters are valid is for whoever reads the value to check.
 */
#ifndef HIVE_FORMAT_JSON_SCAN_H
#define HIVE_FORMAT_JSON_SCAN_H

#include "format/tokenizer.h"

#define JSON_MAX_DEPTH 1000

typedef enum JsonFault
{
	JSON_FAULT_NONE,
	JSON_FAULT_SYNTAX,
	JSON_FAULT_UNFINISHED,
	JSON_FAULT_CONTROL, /* a control character in a string */
	JSON_FAULT_ESCAPE,
	JSON_FAULT_DEPTH,

	/* Of a whole line. */
	JSON_FAULT_ARRAY,
	JSON_FAULT_NOT_OBJECT,
	JSON_FAULT_TRAILING,
} JsonFault;

typedef struct JsonText
{
	const char *data;
	char *string_stops;
	char *digit_stops;
	const SimdLayer *simd;
} JsonText;

/* A value as it is written, quotes included.  An end of 0 means that there is none. */
typedef struct JsonSpan
{
	uint32_t start; /* plus JSON_ESCAPED, for a string with escapes */
	uint32_t end;
} JsonSpan;

#define JSON_ESCAPED (UINT32_C(1) << 31)

static ALWAYS_INLINE uint32_t
json_start(JsonSpan span)
{
	return span.start & ~JSON_ESCAPED;
}

/* The bytes that the maps of a text of that length take. */
static inline size_t
json_maps_size(size_t length)
{
	return 2 * (length / 8 + 24);
}

static inline JsonText
json_text(const char *data, size_t length, char *maps, const SimdLayer *simd)
{
	return (JsonText){data, maps, maps + json_maps_size(length) / 2, simd};
}

/* Fills the maps from one offset to another, both included. */
extern void json_mark(JsonText text, uint32_t first, uint32_t last);

static ALWAYS_INLINE size_t
json_next_stop(const char *map, size_t at)
{
	uint64_t bits;

	while (UNLIKELY((bits = load_word(map + at / 8) >> at % 8) == 0))
		at += 56;
	return at + (unsigned) __builtin_ctzll(bits);
}

static ALWAYS_INLINE size_t
json_skip_spaces(const char *data, size_t at)
{
	while (data[at] == ' ' || data[at] == '\t')
		at++;
	return at;
}

/* The fault of a byte that the grammar has no place for. */
static ALWAYS_INLINE JsonFault
json_unexpected(char byte)
{
	return is_line_end(byte) ? JSON_FAULT_UNFINISHED : JSON_FAULT_SYNTAX;
}

/* The end of a valid array or object without tabs or runs of spaces; else 0. */
extern size_t json_container_end(const JsonText *text, size_t at);

/* Scans any value. */
extern JsonFault json_scan_any(const JsonText *text, size_t at, JsonSpan *span);

/* The end of the string that starts there, if it has no escapes; or 0. */
static ALWAYS_INLINE size_t
json_string_end(const JsonText *text, size_t at)
{
	size_t stop = json_next_stop(text->string_stops, at + 1);

	return LIKELY(text->data[stop] == '"') ? stop + 1 : 0;
}

/* The end of the number that starts there, or 0. */
static ALWAYS_INLINE size_t
json_number_end(const JsonText *text, size_t at)
{
	const char *data = text->data;
	size_t first = at + (data[at] == '-');
	size_t end = json_next_stop(text->digit_stops, first);

	/* There must be a digit, and only one after a leading zero. */
	if (UNLIKELY(end - first - 1 > (size_t) (data[first] == '0') - 1 || end == first))
		return 0;
	if (data[end] == '.')
	{
		first = end + 1;
		end = json_next_stop(text->digit_stops, first);
		if (UNLIKELY(end == first))
			return 0;
	}
	if (UNLIKELY((data[end] | 0x20) == 'e'))
	{
		first = end + 1 + (data[end + 1] == '-' || data[end + 1] == '+');
		end = json_next_stop(text->digit_stops, first);
		if (end == first)
			return 0;
	}
	return end;
}

/* The end of the usual values: a string without escapes, a number, true, false and null; else 0. */
static ALWAYS_INLINE size_t
json_plain_end(const JsonText *text, size_t at)
{
	const char *data = text->data;

	if (data[at] == '"')
		return json_string_end(text, at);
	if (data[at] <= '9')
		return json_number_end(text, at);

	/* Whether a boolean is true can't be predicted, so no branch depends on it. */
	uint64_t word = load_word(data + at);
	bool is_false = (word & first_bytes(5)) == load_word("false\0\0");
	bool is_true = (uint32_t) word == load_word("true\0\0\0");
	bool is_null = (uint32_t) word == load_word("null\0\0\0");

	return LIKELY(is_false + is_true + is_null) ? at + 4 + is_false : 0;
}

static ALWAYS_INLINE JsonFault
json_scan_value(const JsonText *text, size_t at, JsonSpan *span)
{
	size_t end = json_plain_end(text, at);

	if (end == 0)
		return json_scan_any(text, at, span);
	*span = (JsonSpan){(uint32_t) at, (uint32_t) end};
	return JSON_FAULT_NONE;
}

/* Scans a key and its colon, and moves on to the value. */
static ALWAYS_INLINE JsonFault
json_scan_key(const JsonText *text, size_t *at, JsonSpan *key)
{
	const char *data = text->data;
	JsonFault fault =
		data[*at] == '"' ? json_scan_value(text, *at, key) : json_unexpected(data[*at]);

	if (UNLIKELY(fault != JSON_FAULT_NONE))
		return fault;
	*at = json_skip_spaces(data, key->end);
	if (UNLIKELY(data[*at] != ':'))
		return json_unexpected(data[*at]);
	*at = json_skip_spaces(data, *at + 1);
	return JSON_FAULT_NONE;
}

/*
 * Decodes the inside of a valid string into UTF-8, which is never longer, and returns its length.
 * Both must have TEXT_PADDING.  A NUL and half a surrogate pair are encoded like any other number,
 * which is not valid text: they set "*is_invalid", unless that is NULL.
 */
extern uint32_t json_unescape(const char *text, uint32_t length, char *out, bool *is_invalid);

#endif
