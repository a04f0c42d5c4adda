/*
 * characters.c
 *		Hive's functions that look at each character of a string.
 */
#include "hiveql/functions/unicode.h"

#include <math.h>

#include "vector/text_case.h"

/* What translate does with a character. */
typedef struct Translation
{
	uint32 from;
	uint32 to;	 /* 0 drops it */
	int32 place; /* of several for one character, the first counts */
} Translation;

typedef struct Translations
{
	uint32 ascii[128];
	int32 count;
	Translation *others; /* in order */
} Translations;

static ALWAYS_INLINE Slice
in_case(StepCall *call, Slice text, bool upper)
{
	if (LIKELY(slice_is_ascii(text)))
	{
		char *out = step_allocate(call, text.size);

		text_change_case(out, text.bytes, text.size, upper);
		return (Slice){out, text.size, true};
	}

	Builder out = builder_start(call);

	unicode_add_in_case(&out, text, upper);
	return builder_finish(&out);
}

DEFINE_FUNCTION(lower, STEP_ON_CHARACTERS | STEP_NEVER_FAILS)
{
	RETURN_SLICE(in_case(call, ARG_TEXT(0), false));
}

DEFINE_FUNCTION(upper, STEP_ON_CHARACTERS | STEP_NEVER_FAILS)
{
	RETURN_SLICE(in_case(call, ARG_TEXT(0), true));
}

/* Only white space ends a word. */
DEFINE_FUNCTION(initcap, STEP_UTF8 | STEP_KEEPS_ASCII)
{
	Slice text = in_case(call, ARG_TEXT(0), false);
	Builder out = builder_start(call);
	bool starts_word = true;

	for (int32 at = 0; at < text.size;)
	{
		int32 start = at;
		uint32 code = unicode_take(text, &at);
		UnicodeClass kind = unicode_class(code);

		if (starts_word && kind == UNICODE_LOWER)
			unicode_add(&out, unicode_upper(code));
		else
			builder_add(&out, text.bytes + start, at - start);
		starts_word = kind == UNICODE_SPACE;
	}
	RETURN_SLICE(builder_finish(&out));
}

DEFINE_FUNCTION(reverse, STEP_UTF8 | STEP_KEEPS_ASCII | STEP_NEVER_FAILS)
{
	Slice text = ARG_TEXT(0);
	char *out = step_allocate(call, text.size);

	if (slice_is_ascii(text))
		for (int32 at = 0; at < text.size; at++)
			out[at] = text.bytes[text.size - 1 - at];
	else
		for (int32 at = 0, end; at < text.size; at = end)
		{
			end = unicode_end(text, at);
			memcpy(out + text.size - end, text.bytes + at, end - at);
		}
	RETURN_TEXT(out, text.size);
}

DEFINE_FUNCTION(chr, STEP_UTF8)
{
	bool is_real = ARG_TYPE(0)->kind == VALUE_FLOAT;
	Builder out = builder_start(call);

	if (is_real && !isfinite(ARG_REAL(0)))
		RETURN_NULL();
	if (is_real ? ARG_REAL(0) >= 0 : ARG_INTEGER(0) >= 0)
		unicode_add(&out, is_real ? (uint32) fmod(ARG_REAL(0), 256) : ARG_INTEGER(0) % 256);
	RETURN_SLICE(builder_finish(&out));
}

static int
compare_characters(const void *left, const void *right)
{
	return (int) ((const Translation *) left)->from - (int) ((const Translation *) right)->from;
}

static int
compare_translations(const void *left, const void *right)
{
	int order = compare_characters(left, right);

	return order ? order
				 : ((const Translation *) left)->place - ((const Translation *) right)->place;
}

static void *
prepare_translations(StepCall *call, const Slice *texts)
{
	Translations *table = palloc0(sizeof(Translations));
	Translation *all = table->others = palloc(unicode_count(texts[0]) * sizeof(Translation));
	int32 count = 0;

	for (int32 from = 0, to = 0; from < texts[0].size; count++)
		all[count] = (Translation){unicode_take(texts[0], &from),
								   to < texts[1].size ? unicode_take(texts[1], &to) : 0, count};
	qsort(all, count, sizeof(Translation), compare_translations);
	for (uint32 code = 0; code < lengthof(table->ascii); code++)
		table->ascii[code] = code;
	for (uint32 i = 0, last = 0; i < (uint32) count; i++)
	{
		if (all[i].from == last)
			continue;
		last = all[i].from;
		if (last < lengthof(table->ascii))
			table->ascii[last] = all[i].to;
		else
			table->others[table->count++] = all[i];
	}
	return table;
}

DEFINE_FUNCTION(translate, STEP_UTF8 | STEP_KEEPS_ASCII)
{
	const Translations *table = PREPARED_PAIR(1, prepare_translations);
	Slice text = ARG_TEXT(0);
	Builder out = builder_start(call);

	for (int32 at = 0; at < text.size;)
	{
		int32 start = at;
		uint32 to;

		if (LIKELY(!IS_HIGHBIT_SET(text.bytes[at])))
			to = table->ascii[(uint8) text.bytes[at++]];
		else
		{
			Translation key = {.from = unicode_take(text, &at)};
			const Translation *found =
				bsearch(&key, table->others, table->count, sizeof(key), compare_characters);

			if (found == NULL)
				builder_add(&out, text.bytes + start, at - start);
			to = found ? found->to : 0;
		}
		if (to >= 0x80)
			unicode_add(&out, to);
		else if (to != 0)
			builder_add_byte(&out, (char) to);
	}
	RETURN_SLICE(builder_finish(&out));
}

DEFINE_FUNCTION(levenshtein, STEP_UTF8)
{
	int32 width, height;
	uint32 *across = unicode_codes(ARG_TEXT(0), &width);
	uint32 *down = unicode_codes(ARG_TEXT(1), &height);
	int32 *costs = MemoryContextAllocHuge(CurrentMemoryContext, (width + 1) * sizeof(int32));

	for (int32 x = 0; x <= width; x++)
		costs[x] = x;
	for (int32 y = 0; y < height; y++)
	{
		int32 diagonal = costs[0]++;

		CHECK_FOR_INTERRUPTS();
		for (int32 x = 0; x < width; x++)
		{
			int32 changed = diagonal + (across[x] != down[y]);

			diagonal = costs[x + 1];
			costs[x + 1] = Min(changed, Min(costs[x], diagonal) + 1);
		}
	}

	int32 distance = costs[width];

	pfree(across);
	pfree(down);
	pfree(costs);
	RETURN_INTEGER(distance);
}

/*
 * A consonant is dropped after one of the same code, even with one H or W between them.  A letter
 * outside ASCII has no code, and gives NULL if it comes before the result is whole.
 */
DEFINE_FUNCTION(soundex, STEP_UTF8)
{
	static const char codes[] = "01230120022455012623010202";
	Slice text = in_case(call, ARG_TEXT(0), true);
	char *out = memset(step_allocate(call, 4), '0', 4);
	int count = 0;
	char last = '0';
	uint32 before[2] = {'A', 'A'};

	for (int32 at = 0; at < text.size && count < 4;)
	{
		uint32 letter = unicode_take(text, &at);

		if (!unicode_is_letter(unicode_class(letter)))
			continue;
		if (letter > 'Z')
			RETURN_NULL();

		char code = codes[letter - 'A'];
		bool is_bridged = code != '0' && (before[0] == 'H' || before[0] == 'W') &&
						  (codes[before[1] - 'A'] == code || before[1] == 'H' || before[1] == 'W');

		if (count == 0)
			out[count++] = (char) letter;
		else if (!is_bridged && code != '0' && code != last)
			out[count++] = code;
		if (!is_bridged)
			last = code;
		before[1] = before[0];
		before[0] = letter;
	}
	RETURN_TEXT(out, count == 0 ? 0 : 4);
}
