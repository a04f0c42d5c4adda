/*
 * characters.c
 *		In UTF-8, characters are counted by the bytes that continue them, many at a time.
 */
#include "value/characters.h"

#include "mb/pg_wchar.h"

#include "value/lanes.h"

/* So many bytes can be counted before the sum of the lanes outgrows a byte. */
#define RUN 224

static ALWAYS_INLINE Lanes
continuing(const char *text)
{
	return lanes_load(text) < (int8) 0xC0;
}

static int32
count_utf8(const char *text, int32 size)
{
	int32 count = size;

	for (; size > 0; text += RUN, size -= RUN)
	{
		int32 length = Min(size, RUN);
		Lanes sums = {0};

		for (int32 at = 0; at < length; at += 2 * LANES)
		{
			const char *wanted = leading_ones(length - at);

			sums -= continuing(text + at) & lanes_load(wanted);
			sums -= continuing(text + at + LANES) & lanes_load(wanted + LANES);
		}
		count -= (int32) ((((Halves) sums)[0] + ((Halves) sums)[1]) * EACH_BYTE(1) >> 56);
		if (size <= RUN)
			break;
	}
	return count;
}

int32
characters_count_any(const char *text, int32 size)
{
	if (GetDatabaseEncoding() == PG_UTF8)
		return count_utf8(text, size);
	return is_plain_ascii(text, size) ? size : pg_mbstrlen_with_len(text, size);
}

int32
characters_skip_any(const char *text, int32 size, int32 count)
{
	int32 at = 0;

	if (GetDatabaseEncoding() != PG_UTF8)
		return pg_mbcharcliplen(text, size, count);

	/* No character is shorter than a byte, so a step of "count" bytes never goes too far. */
	while (count > 8 && at < size)
	{
		int32 step = Min(count, size - at);

		count -= count_utf8(text + at, step);
		at += step;
	}
	for (; at < size; at++)
		if ((count -= (int8) text[at] >= (int8) 0xC0) < 0)
			break;
	return at;
}
