/*
 * json_scan.c
 *		The JSON values that are not scanned inline: strings with escapes, arrays and objects.
 */
#include "format/json_scan.h"

#include "utf8.h"

/* What each character stands for after a backslash. */
static const char escapes[256] = {['"'] = '"',	['\\'] = '\\', ['/'] = '/',	 ['b'] = '\b',
								  ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};

void
json_mark(JsonText text, const SimdLayer *simd, uint32_t first, uint32_t last)
{
	first -= first % 8;
	simd->mark_json(text.data + first, last + 1 - first, text.string_stops + first / 8,
					text.digit_stops + first / 8);
}

/* The number that four hexadecimal digits spell, or -1. */
static int
code_unit(const char *text)
{
	int unit = 0;

	for (int i = 0; i < 4; i++)
	{
		unsigned digit = (uint8_t) text[i] - '0';
		unsigned letter = ((uint8_t) text[i] | 0x20) - 'a';

		if (digit > 9 && letter > 5)
			return -1;
		unit = unit << 4 | (int) (digit <= 9 ? digit : letter + 10);
	}
	return unit;
}

static JsonFault
scan_string(const JsonText *text, size_t *place)
{
	const char *data = text->data;
	size_t at = json_next_stop(text->string_stops, *place + 1);

	for (; data[at] != '"'; at = json_next_stop(text->string_stops, at + 2))
	{
		if (data[at] != '\\')
			return is_line_end(data[at]) ? JSON_FAULT_UNFINISHED : JSON_FAULT_CONTROL;
		if (data[at + 1] == 'u' ? code_unit(data + at + 2) < 0 : !escapes[(uint8_t) data[at + 1]])
			return JSON_FAULT_ESCAPE;
	}
	*place = at + 1;
	return JSON_FAULT_NONE;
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
	JsonFault fault =
		first == '{' || first == '[' ? scan_container(text, &end) : scan_scalar(text, &end);
	bool escaped = first == '"' && json_next_stop(text->string_stops, at + 1) + 1 < end;

	*span = (JsonSpan){(uint32_t) at | (escaped ? JSON_ESCAPED : 0), (uint32_t) end};
	return fault;
}

uint32_t
json_unescape(const char *text, uint32_t length, char *out)
{
	const char *const end = text + length;
	const char *const first = out;
	const char *backslash;

	while ((backslash = memchr(text, '\\', end - text)) != NULL)
	{
		memcpy(out, text, backslash - text);
		out += backslash - text;
		text = backslash + 2;
		if (backslash[1] != 'u')
		{
			*out++ = escapes[(uint8_t) backslash[1]];
			continue;
		}

		uint32_t code = code_unit(text);

		text += 4;
		if (code >> 10 == 0xD800 >> 10 && text[0] == '\\' && text[1] == 'u' &&
			code_unit(text + 2) >> 10 == 0xDC00 >> 10)
		{
			code = 0x10000 + ((code & 0x3FF) << 10 | (code_unit(text + 2) & 0x3FF));
			text += 6;
		}
		out = utf8_put(out, code);
	}
	memcpy(out, text, end - text);
	return (uint32_t) (out - first + (end - text));
}
