/*
 * json_scan.c
 *		The JSON values that are not scanned inline: strings with escapes, arrays and objects.
 */
#include "format/json_scan.h"

#include "utf8.h"
#include "value/lanes.h"

/* How deep json_container_end goes. */
#define USUAL_DEPTH 16

/* What each character stands for after a backslash. */
static const char escapes[256] = {['"'] = '"',	['\\'] = '\\', ['/'] = '/',	 ['b'] = '\b',
								  ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};

void
json_mark(JsonText text, uint32_t first, uint32_t last)
{
	first -= first % 8;
	text.simd->mark_json(text.data + first, last + 1 - first, text.string_stops + first / 8,
						 text.digit_stops + first / 8);
}

/* One more than the value of each hexadecimal digit. */
static const uint8_t hexadecimals[256] = {
	['0'] = 1, 2,  3,  4,  5,  6,		   7,  8,  9,  10, ['A'] = 11,
	12,		   13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};

/* The number that four hexadecimal digits spell, or one above 0xFFFF. */
static ALWAYS_INLINE uint32_t
code_unit(const char *text)
{
	const uint8_t *digits = (const uint8_t *) text;

	return (hexadecimals[digits[0]] - 1U) << 12 | (hexadecimals[digits[1]] - 1U) << 8 |
		   (hexadecimals[digits[2]] - 1U) << 4 | (hexadecimals[digits[3]] - 1U);
}

static ALWAYS_INLINE bool
is_code_escape(const char *text)
{
	return memcmp(text, "\\u", 2) == 0;
}

static JsonFault
scan_string(const JsonText *text, size_t *place)
{
	const char *data = text->data;
	size_t at = json_next_stop(text->string_stops, *place + 1);

	for (; data[at] != '"'; at = json_next_stop(text->string_stops, at))
	{
		if (data[at] != '\\')
			return is_line_end(data[at]) ? JSON_FAULT_UNFINISHED : JSON_FAULT_CONTROL;
		if (escapes[(uint8_t) data[at + 1]])
		{
			at += 2;
			continue;
		}

		/* Text outside ASCII is often a run of these. */
		do
		{
			if (data[at + 1] != 'u' || code_unit(data + at + 2) > 0xFFFF)
				return JSON_FAULT_ESCAPE;
			at += 6;
		} while (is_code_escape(data + at));
	}
	*place = at + 1;
	return JSON_FAULT_NONE;
}

static size_t usual_container_end(const JsonText *text, size_t at, int depth);

/* The end of a string with escapes, an array or an object; else 0. */
static size_t
unplain_end(const JsonText *text, size_t at, int depth)
{
	if (text->data[at] == '"')
		return scan_string(text, &at) == JSON_FAULT_NONE ? at : 0;
	return depth < USUAL_DEPTH ? usual_container_end(text, at, depth + 1) : 0;
}

static ALWAYS_INLINE size_t
members_end(const JsonText *whole, size_t at, int depth, char closer)
{
	const JsonText text = *whole;
	const char *const data = text.data;

	if (data[at + 1] == closer)
		return at + 2;
	do
	{
		at++;
		if (UNLIKELY(data[at] == ' '))
			at++;
		if (closer == '}')
		{
			if (data[at] != '"' || (at = json_string_end(&text, at)) == 0 || data[at++] != ':')
				return 0;
			if (UNLIKELY(data[at] == ' '))
				at++;
		}

		size_t end = json_plain_end(&text, at);

		if (UNLIKELY(end == 0) && (end = unplain_end(whole, at, depth)) == 0)
			return 0;
		at = end;
	} while (data[at] == ',');
	return data[at] == closer ? at + 1 : 0;
}

static size_t
usual_container_end(const JsonText *text, size_t at, int depth)
{
	if (text->data[at] != '[' && text->data[at] != '{')
		return 0;

	uint64_t ends = text->simd->flat_json(text->data + at);

	if (ends != 0)
		return at + 64 - __builtin_clzll(ends);
	return text->data[at] == '[' ? members_end(text, at, depth, ']')
								 : members_end(text, at, depth, '}');
}

size_t
json_container_end(const JsonText *text, size_t at)
{
	return usual_container_end(text, at, 1);
}

static ALWAYS_INLINE JsonFault
scan_scalar(const JsonText *text, size_t *at)
{
	static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
	size_t end = json_plain_end(text, *at);

	if (LIKELY(end != 0))
	{
		*at = end;
		return JSON_FAULT_NONE;
	}
	if (text->data[*at] == '"')
		return scan_string(text, at);
	for (size_t i = 0; i < sizeof(words) / sizeof(words[0]); i++)
		if (memcmp(text->data + *at, words[i], strlen(words[i])) == 0)
		{
			*at += strlen(words[i]);
			return JSON_FAULT_NONE;
		}
	return json_unexpected(text->data[*at]);
}

/* Each turn takes what opens before a scalar or an empty container, that, and what closes after. */
static JsonFault
scan_container(const JsonText *text, size_t *place)
{
	const char *data = text->data;
	char closers[JSON_MAX_DEPTH + 1];
	int depth = 0;
	size_t at = *place;
	JsonFault fault;
	JsonSpan key;

	closers[0] = '\0';
	for (;;)
	{
		if (closers[depth] == '}' && (fault = json_scan_key(text, &at, &key)) != JSON_FAULT_NONE)
			return fault;
		if (data[at] == '{' || data[at] == '[')
		{
			if (depth == JSON_MAX_DEPTH)
				return JSON_FAULT_DEPTH;
			closers[++depth] = (char) (data[at] + '}' - '{');
			at = json_skip_spaces(data, at + 1);
			if (data[at] != closers[depth])
				continue;
		}
		else if ((fault = scan_scalar(text, &at)) != JSON_FAULT_NONE)
			return fault;

		for (; data[at = json_skip_spaces(data, at)] != ','; at++)
		{
			if (data[at] != closers[depth])
				return json_unexpected(data[at]);
			if (--depth <= 0)
			{
				*place = at + 1;
				return JSON_FAULT_NONE;
			}
		}
		at = json_skip_spaces(data, at + 1);
	}
}

JsonFault
json_scan_any(const JsonText *text, size_t at, JsonSpan *span)
{
	char first = text->data[at];
	size_t end = at;
	size_t usual_end;
	JsonFault fault = JSON_FAULT_NONE;

	if (first == '"')
		fault = scan_string(text, &end);
	else if (first != '{' && first != '[')
		fault = scan_scalar(text, &end);
	else if ((usual_end = json_container_end(text, at)) != 0)
		end = usual_end;
	else
		fault = scan_container(text, &end);

	bool escaped = first == '"' && json_next_stop(text->string_stops, at + 1) + 1 < end;

	*span = (JsonSpan){(uint32_t) at | (escaped ? JSON_ESCAPED : 0), (uint32_t) end};
	return fault;
}

uint32_t
json_unescape(const char *text, uint32_t length, char *out, bool *is_invalid)
{
	const Stops stops = lanes_stops('\\', '\\', 0);
	const char *const end = text + length;
	const char *const first = out;

	for (;;)
	{
		size_t run = lanes_copy(stops, text, end - text, out);

		out += run;
		text += run;
		if (text == end)
			return (uint32_t) (out - first);
		if (text[1] != 'u')
		{
			*out++ = escapes[(uint8_t) text[1]];
			text += 2;
			continue;
		}
		do
		{
			uint32_t code = code_unit(text + 2);

			text += 6;
			if (UNLIKELY(code == 0 || code >> 11 == 0xD800 >> 11))
			{
				if (code >> 10 == 0xD800 >> 10 && text < end && is_code_escape(text) &&
					code_unit(text + 2) >> 10 == 0xDC00 >> 10)
				{
					code = 0x10000 + ((code & 0x3FF) << 10 | (code_unit(text + 2) & 0x3FF));
					text += 6;
				}
				else if (is_invalid != NULL)
					*is_invalid = true;
			}
			out = utf8_put(out, code);
		} while (text < end && is_code_escape(text));
	}
}
