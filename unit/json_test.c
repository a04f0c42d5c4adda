/*
 * json_test.c
 *		JSON lines under every instruction set, against a recursive reading of the grammar.
 */
#include "format/json_lines.h"

#include <strings.h>

#include "unit.h"

#define MAX_LINES 200
#define MAX_LINE 4000
#define PICK(array) ((array)[random_below(COUNT(array))])

static const char *const columns[] = {"id", "e", "E", "City", "a_rather_long_name_of_a_column",
									  "é"};

static const char *const keys[] = {"id",
								   "ID",
								   "i\\u0064",
								   "e",
								   "E",
								   "city",
								   "City",
								   "a_rather_long_name_of_a_column",
								   "a_rather_LONG_name_of_a_column",
								   "a_rather_wide_name_of_a_column",
								   "\\u00e9",
								   "other",
								   ""};

static const char *const scalars[] = {
	"0",
	"-0",
	"7",
	"-12.50",
	"1e5",
	"0.1E-7",
	"true",
	"false",
	"null",
	"NaN",
	"-Infinity",
	"\"\"",
	"\"a,b}\"",
	"\"\\\\\"",
	"\"\\\":é\"",
	"\"\\ud83d\\uDE00\\n\"",
	"1234567890123456789012345678901234567890123456789012345678901234567890",
	"\"a string that is longer than one look at the map of its stops can see\""};

static char *out;

static void
put(const char *text)
{
	out = stpcpy(out, text);
}

static void
put_value(int depth)
{
	bool is_object = random_below(2);

	if (depth > 2 || random_below(6) != 0)
	{
		put(PICK(scalars));
		return;
	}
	put(is_object ? "{" : "[ ");
	for (int left = (int) random_below(3); left > 0; left--)
	{
		put(is_object ? "\"id\" :" : "");
		put_value(depth + 1);
		put(left > 1 ? ", " : "");
	}
	put(is_object ? "}" : "]");
}

/* What the lines of a batch have in common. */
typedef struct Style
{
	uint32_t order[8];
	const char *colon;
	const char *comma;
	const char *padding;
	uint32_t oddity; /* one in so many things is unusual */
} Style;

static void
put_line(const Style *style)
{
	static const char damage[] = "\"\\{}[],: \t\1.-+0eux\0\xff";
	char *start = out;
	bool is_first = true;

	put(style->padding);
	put("{");
	put(style->padding);
	for (size_t i = 0; i < COUNT(style->order); i++)
	{
		if (random_below(style->oddity) == 0)
			continue;
		put(is_first ? "\"" : style->comma);
		put(random_below(style->oddity * 8) ? keys[style->order[i]] : PICK(keys));
		put(style->colon);
		put(random_below(style->oddity * 8) ? "" : " ");
		put_value(0);
		is_first = false;
	}
	put(style->padding);
	put("}");
	put(style->padding);
	if (random_below(4) != 0)
		return;

	char *place = start + random_below(out - start);

	switch (random_below(4))
	{
		case 0:
			out = place;
			break;
		case 1:
			memmove(place, place + 1, --out - place);
			break;
		case 2:
			memmove(place + 1, place, out++ - place);
			/* fall through */
		default:
			*place = damage[random_below(sizeof(damage) - 1)];
	}
}

static bool
take(const char **at, const char *word)
{
	if (strncmp(*at, word, strlen(word)) != 0)
		return false;
	*at += strlen(word);
	return true;
}

static bool
take_mark(const char **at, const char *mark)
{
	const char *place = *at + strspn(*at, " \t");

	if (!take(&place, mark))
		return false;
	*at = place + strspn(place, " \t");
	return true;
}

static bool
take_digits(const char **at)
{
	size_t count = strspn(*at, "0123456789");

	*at += count;
	return count > 0;
}

static bool
take_string(const char **at)
{
	if (!take(at, "\""))
		return false;
	for (; !take(at, "\""); (*at)++)
		if (take(at, "\\u")	 ? strspn(*at, "0123456789abcdefABCDEF") < 4
			: take(at, "\\") ? **at == '\0' || !strchr("\"\\/bfnrt", **at)
							 : (uint8_t) * *at < ' ')
			return false;
	return true;
}

static bool
take_number(const char **at)
{
	take(at, "-");
	if (!(take(at, "0") || take_digits(at)) || (take(at, ".") && !take_digits(at)))
		return false;
	if (!take(at, "e") && !take(at, "E"))
		return true;
	*at += **at == '+' || **at == '-';
	return take_digits(at);
}

typedef struct Found
{
	const char *start;
	const char *end;
	bool is_exact;
} Found;

static void
note_member(const char *key, const char *key_end, Found value, Found *found)
{
	char name[MAX_LINE];
	int column = -1;
	uint32_t length = json_unescape(key + 1, key_end - key - 2, name, NULL);

	name[length] = '\0';
	if (strlen(name) != length)
		return;
	for (int i = COUNT(columns) - 1; i >= 0 && !value.is_exact; i--)
		if (strcasecmp(name, columns[i]) == 0)
		{
			column = i;
			value.is_exact = strcmp(name, columns[i]) == 0;
		}
	if (column >= 0 && value.is_exact >= found[column].is_exact)
		found[column] = value;
}

static bool
take_value(const char **at, Found *found)
{
	bool is_object = **at == '{';
	const char *closer = is_object ? "}" : "]";

	if (!take_mark(at, is_object ? "{" : "["))
		return **at == '"'
				   ? take_string(at)
				   : take(at, "true") || take(at, "false") || take(at, "null") || take(at, "NaN") ||
						 take(at, "Infinity") || take(at, "-Infinity") || take_number(at);
	if (take(at, closer))
		return true;
	do
	{
		const char *key = *at;

		if (is_object && !take_string(at))
			return false;

		const char *key_end = *at;

		if (is_object && !take_mark(at, ":"))
			return false;

		const char *start = *at;

		if (!take_value(at, NULL))
			return false;
		if (found != NULL)
			note_member(key, key_end, (Found){start, *at, false}, found);
	} while (take_mark(at, ","));
	*at += strspn(*at, " \t");
	return take(at, closer);
}

static bool
check_line(JsonLines *lines, const char *data, const char *line, int row, JsonFault fault)
{
	Found found[COUNT(columns)] = {0};
	const char *at = line + strspn(line, " \t");
	bool is_valid = *at == '{' && take_value(&at, found) && at[strspn(at, " \t")] == '\n';
	int length = (int) strcspn(line, "\n");

	CHECK(is_valid == (fault == JSON_FAULT_NONE), "fault %d in %.*s", fault, length, line);
	for (size_t i = 0; i < COUNT(columns); i++)
	{
		JsonSpan span = json_lines_column(lines, (int) i)[row];
		const char *start = found[i].start;

		if (!is_valid || start == NULL)
			CHECK(span.end == 0, "%s in %.*s", columns[i], length, line);
		else
			CHECK(data + json_start(span) == start && data + span.end == found[i].end &&
					  (span.start >= JSON_ESCAPED) ==
						  (*start == '"' && memchr(start, '\\', found[i].end - start) != NULL),
				  "%s in %.*s", columns[i], length, line);
	}
	return is_valid;
}

static void *
allocate(size_t size)
{
	static _Alignas(16) char pool[4 * 1024 * 1024];
	static size_t used;

	used += (size + 15) & ~(size_t) 15;
	CHECK(used <= sizeof(pool), "the pool is too small");
	return pool + sizeof(pool) - used;
}

static char data[MAX_LINES * MAX_LINE + PADDING];
static char maps[sizeof(data) / 4 + 64];

static void
check_batches(const SimdLayer *simd)
{
	static const char *const colons[] = {"\":", "\": ", "\"\t: "};
	static const char *const commas[] = {",\"", ", \"", " ,  \""};
	static const char *const paddings[] = {"", "", " "};
	static const uint32_t oddities[] = {2, 10, 1000};
	JsonLines *lines = json_lines_create(columns, COUNT(columns), allocate);
	int valid = 0;

	for (int batch = 0; batch < 300; batch++)
	{
		Style style = {{0}, PICK(colons), PICK(commas), PICK(paddings), PICK(oddities)};
		int count = 1 + (int) random_below(MAX_LINES);
		uint32_t starts[MAX_LINES];
		uint32_t ends[MAX_LINES];
		uint8_t faults[MAX_LINES];

		for (size_t i = 0; i < COUNT(style.order); i++)
			style.order[i] = random_below(COUNT(keys));
		out = data;
		for (int row = 0; row < count; row++)
		{
			starts[row] = out - data;
			put_line(&style);
			ends[row] = out - data;
			put(random_below(10) ? "\n" : "\n\r\n");
		}
		json_lines_scan(lines, json_text(data, ends[count - 1], maps, simd), starts, ends, count,
						faults);
		for (int row = 0; row < count; row++)
			valid += check_line(lines, data, data + starts[row], row, faults[row]);
	}
	CHECK(valid > 20000, "only %d lines are valid", valid);
}

/* Short arrays and objects, a few bytes of which are changed. */
static void
check_flat(const SimdLayer *simd)
{
	static const char *const plain[] = {"0",	"-0",	"7",		  "120",   "-12.50",
										"0.03", "\"\"", "\"a,b}]:\"", "\" é\""};
	static const char damage[] = "\"\"\\{}[],,::  \t\n.-+001e";

	for (int round = 0; round < 200000; round++)
	{
		bool is_object = random_below(2);
		bool is_damaged = random_below(8) != 0;
		uint64_t expected = 0;

		out = stpcpy(data, is_object ? "{" : "[");
		for (int left = (1 + (int) random_below(1 + random_below(9))) << is_object; left > 0;
			 left--)
		{
			bool is_key = is_object && left % 2 == 0;

			put(random_below(3) ? "" : " ");
			put(is_key ? "\"k\"" : PICK(plain));
			expected = out - data < 64 ? expected | UINT64_C(1) << (out - data) : 0;
			put(is_key ? ":" : left > 1 ? "," : is_object ? "}" : "]");
		}
		for (int left = is_damaged ? 1 + (int) random_below(2) : 0; left > 0; left--)
			data[1 + random_below(out - data - 1)] = damage[random_below(sizeof(damage) - 1)];
		put(random_below(2) ? "\n" : ",\"]}");

		uint64_t ends = simd->flat_json(data);
		const char *at = data;

		CHECK(is_damaged || ends == expected, "%s: %s", simd->name, data);
		CHECK(ends == 0 || (take_value(&at, NULL) && at - data == 64 - __builtin_clzll(ends)),
			  "%s: %s", simd->name, data);
	}
}

static void
check_depth(int depth, JsonFault expected)
{
	JsonText text = json_text(data, 2 * depth, maps, &simd_scalar);
	JsonSpan span;

	memset(data, '[', depth);
	memset(data + depth, ']', depth);
	data[2 * depth] = '\n';
	json_mark(text, 0, 2 * depth);
	CHECK(json_scan_value(&text, 0, &span) == expected, "depth %d", depth);
}

static void
check_unescape(const char *escaped, const char *expected)
{
	char padded[64 + TEXT_PADDING] = "";
	char plain[64 + TEXT_PADDING];

	stpcpy(padded, escaped);
	plain[json_unescape(padded, strlen(escaped), plain, NULL)] = '\0';
	CHECK(strcmp(plain, expected) == 0, "%s", escaped);
}

int
main(void)
{
	for (const SimdLayer *const *layer = simd_layers; *layer != NULL; layer++)
		if ((*layer)->available())
		{
			check_batches(*layer);
			check_flat(*layer);
		}
	check_depth(JSON_MAX_DEPTH, JSON_FAULT_NONE);
	check_depth(JSON_MAX_DEPTH + 1, JSON_FAULT_DEPTH);
	check_unescape("a\\\"\\\\\\/\\b\\f\\n\\r\\tz", "a\"\\/\b\f\n\r\tz");
	check_unescape("\\u007F\\u0080\\u07ff\\u0800\\uFFFF",
				   "\x7F\xC2\x80\xDF\xBF\xE0\xA0\x80\xEF\xBF\xBF");
	check_unescape("\\ud83d\\ude00\\uDBFF\\uDFFF", "\xF0\x9F\x98\x80\xF4\x8F\xBF\xBF");
	check_unescape("\\ud83d\\u0041\\ude00", "\xED\xA0\xBD"
											"A\xED\xB8\x80");
	return 0;
}
