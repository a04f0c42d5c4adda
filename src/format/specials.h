/*
 * specials.h
 *		Finds the bytes of padded texts that a writer may have to quote, escape or convert.
 */
#ifndef HIVE_FORMAT_SPECIALS_H
#define HIVE_FORMAT_SPECIALS_H

#include "value/column.h"
#include "value/lanes.h"

/* The bytes that call for a closer look, each in every lane. */
typedef struct Specials
{
	Lanes flip; /* the sign bit, unless bytes outside ASCII are special */
	Lanes limit;
	Lanes bytes[3];
} Specials;

/* Those below a limit, perhaps those outside ASCII, and three more, of which a NUL is none. */
static inline Specials
specials_of(char limit, bool non_ascii, const char bytes[3])
{
	Lanes zeros = {0};
	int8 flip = non_ascii ? 0 : INT8_MIN;

	return (Specials){zeros + flip,
					  zeros + (int8) (limit ^ flip),
					  {zeros + (int8) bytes[0], zeros + (int8) bytes[1], zeros + (int8) bytes[2]}};
}

/* Looks at 16 bytes, but at none past the length. */
static ALWAYS_INLINE Lanes
special_lanes(const Specials *specials, const char *text, const char *mask)
{
	Lanes bytes = lanes_load(text);

	return lanes_load(mask) &
		   ((specials->limit > (bytes ^ specials->flip)) | (bytes == specials->bytes[0]) |
			(bytes == specials->bytes[1]) | (bytes == specials->bytes[2]));
}

/* "bound" is 16 or 32 if no text is longer, and otherwise 0. */
static ALWAYS_INLINE Lanes
special_bytes(const Specials *specials, const char *text, uint32 length, int bound)
{
	Lanes found = {0};

	if (bound != 0 && length > 32)
		__builtin_unreachable();
	for (; bound == 0 && length > 32; text += 16, length -= 16)
		found |= special_lanes(specials, text, leading_ones(16));
	found |= special_lanes(specials, text, leading_ones(length));
	if (bound != 16)
		found |= special_lanes(specials, text + 16, leading_ones(length) + 16);
	return found;
}

static ALWAYS_INLINE bool
any_lane(Lanes lanes)
{
	return (((Halves) lanes)[0] | ((Halves) lanes)[1]) != 0;
}

static ALWAYS_INLINE bool
any_special(Specials specials, const Column *texts, Selection rows, int bound)
{
	Lanes found = {0};

	foreach_row(row, rows)
		found |= special_bytes(&specials, texts->values[row].text, texts->sizes[row], bound);
	return any_lane(found);
}

static ALWAYS_INLINE bool
specials_in_text(const Specials *specials, const char *text, uint32 length)
{
	return any_lane(special_bytes(specials, text, length, 0));
}

/* In one pass without branches. */
static inline bool
specials_in_column(Specials specials, const Column *texts, Selection rows, int32 longest)
{
	return longest <= 16   ? any_special(specials, texts, rows, 16)
		   : longest <= 32 ? any_special(specials, texts, rows, 32)
						   : any_special(specials, texts, rows, 0);
}

typedef struct SizeRange
{
	int32 least;
	int32 most;
} SizeRange;

static inline SizeRange
size_range(const Column *texts, Selection rows)
{
	SizeRange range = {PG_INT32_MAX, 0};
	int32 least[4] = {PG_INT32_MAX, PG_INT32_MAX, PG_INT32_MAX, PG_INT32_MAX};
	int32 most[4] = {0};
	int done = selection_is_dense(rows) ? rows.count & ~3 : 0;

	/* The compiler makes vector instructions of this. */
	for (int row = 0; row < done; row += 4)
		for (int lane = 0; lane < 4; lane++)
		{
			least[lane] = Min(least[lane], texts->sizes[row + lane]);
			most[lane] = Max(most[lane], texts->sizes[row + lane]);
		}
	for (int lane = 0; lane < 4; lane++)
		range = (SizeRange){Min(range.least, least[lane]), Max(range.most, most[lane])};
	for (; done < rows.count; done++)
	{
		int32 size = texts->sizes[rows.rows[done]];

		range = (SizeRange){Min(range.least, size), Max(range.most, size)};
	}
	return range;
}

#endif
