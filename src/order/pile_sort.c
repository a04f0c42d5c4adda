/*
 * pile_sort.c
 *		Sorts a pile.
 *
 * The bits in which the rows' words differ are packed above the row numbers, key after key, until
 * the items are full:
 *
 *		| null? | key 1 less its least value | the first bits of key 2 | row number |
 *
 * A radix sort orders the items.  Rows that are still tied are sorted again in the same way, from
 * the word at which packing stopped.  Keys without words, and very few rows, are compared instead.
 */
#include "order/pile.h"

#include "port/pg_bitutils.h"

#include "aggregate/keys.h"

#define DIGIT_BITS (64 - PILE_ROW_BITS)

/* Up to this many rows are compared; inserted one by one; sorted by bytes. */
#define FEW_ROWS 3
#define SOME_ROWS 40
#define MANY_ROWS 1000

#define WIDEST_PASS 11

/* The words of texts are ranked if there are no more than this, in a table of 2^SLOT_BITS. */
#define FEW_WORDS 256
#define SLOT_BITS 11

/* Past these, comparing is quicker than going on a word at a time. */
#define LONGEST_PREFIX 128
#define DEEPEST 48

/* Where the rows of a range may first differ. */
typedef struct Level
{
	int key;
	int32 offset; /* in a text */
	bool must_compare;
} Level;

/* The items of some places, while digits are being packed into them. */
typedef struct Range
{
	Pile *pile;
	uint64 *items;
	uint64 *words;
	uint8 *marks;
	uint32 count;
	int room; /* in bits */
	int used;
	Level level;
	uint8 key_of_bit[DIGIT_BITS]; /* from the first that was packed */
} Range;

static void
merge_sort(const Range *range, uint64 *items, uint32 count)
{
	uint32 half = count / 2;
	uint64 *left = range->words;
	uint32 from_left = 0;

	if (count < 2)
		return;
	merge_sort(range, items, half);
	merge_sort(range, items + half, count - half);
	if (count > 2 && pile_compare(range->pile, range->level.key, pile_row(items[half - 1]),
								  pile_row(items[half])) <= 0)
		return;
	memcpy(left, items, half * sizeof(uint64));
	for (uint32 from_right = half; from_left < half && from_right < count;)
	{
		uint64 *to = &items[from_left + from_right - half];

		CHECK_FOR_INTERRUPTS();
		if (pile_compare(range->pile, range->level.key, pile_row(left[from_left]),
						 pile_row(items[from_right])) <= 0)
			*to = left[from_left++];
		else
			*to = items[from_right++];
	}
	memcpy(items + count - (half - from_left), left + from_left,
		   (half - from_left) * sizeof(uint64));
}

static void
sort_by_comparing(const Range *range)
{
	merge_sort(range, range->items, range->count);
	for (uint32 i = 1; i < range->count; i++)
	{
		int order = pile_compare(range->pile, range->level.key, pile_row(range->items[i - 1]),
								 pile_row(range->items[i]));

		CHECK_FOR_INTERRUPTS();
		range->marks[i] = order == 0 ? range->pile->ordering->key_count : abs(order) - 1;
	}
}

/* Packs a field of each word, less "base", or its top if there is no more room: then false. */
static bool
pack(Range *range, uint64 base, int low, int bits, bool descending)
{
	const int taken = Min(bits, range->room - range->used);
	const int shift = low + bits - taken;
	const uint64 mask = (UINT64CONST(1) << taken) - 1;
	const uint64 flip = descending ? mask : 0;
	const int place = 64 - range->used - taken;
	uint64 *restrict items = range->items;
	const uint64 *restrict words = range->words;

	if (taken == 0)
		return bits == 0;
	for (uint32 i = 0, count = range->count; i < count; i++)
		items[i] |= ((((words[i] - base) >> shift) & mask) ^ flip) << place;
	memset(range->key_of_bit + range->used, range->level.key, taken);
	range->used += taken;
	return taken == bits;
}

static bool
pack_numbers(Range *range, bool descending)
{
	uint64 least = UINT64_MAX;
	uint64 greatest = 0;

	for (uint32 i = 0; i < range->count; i++)
	{
		least = Min(least, range->words[i]);
		greatest = Max(greatest, range->words[i]);
	}
	return least == greatest ||
		   pack(range, least, 0, pg_leftmost_one_pos64(greatest - least) + 1, descending);
}

static int
compare_words(const void *left, const void *right)
{
	return (*(const uint64 *) left > *(const uint64 *) right) -
		   (*(const uint64 *) left < *(const uint64 *) right);
}

/* Where a word is in a hash table whose free slots hold the word "free", or else belongs. */
static ALWAYS_INLINE uint32
slot_of(const uint64 *slots, uint64 word, uint64 free)
{
	uint32 slot = (uint32) (word * KEY_MULTIPLIER >> (64 - SLOT_BITS));

	while (UNLIKELY(slots[slot] != word) && slots[slot] != free)
		slot = (slot + 1) % (1 << SLOT_BITS);
	return slot;
}

/* If there are few different words, puts their ranks in their places. */
static __attribute__((noinline)) bool
rank_words(Range *range)
{
	uint64 *words = range->words;
	uint64 slots[1 << SLOT_BITS];
	uint16 ranks[1 << SLOT_BITS];
	uint64 found[FEW_WORDS];
	int count = 0;

	/* No word of a text has a zero byte before another. */
	const uint64 free = 1;

	for (size_t i = 0; i < lengthof(slots); i++)
		slots[i] = free;
	for (uint32 i = 0, end = range->count; i < end; i++)
	{
		uint32 slot = slot_of(slots, words[i], free);

		if (slots[slot] != free)
			continue;
		if (count == FEW_WORDS)
			return false;
		found[count++] = slots[slot] = words[i];
	}
	qsort(found, count, sizeof(uint64), compare_words);
	for (int i = 0; i < count; i++)
		ranks[slot_of(slots, found[i], free)] = i;
	for (uint32 i = 0, end = range->count; i < end; i++)
		words[i] = ranks[slot_of(slots, words[i], free)];
	return true;
}

/* Digits and letters differ only in the low bits of their bytes. */
static bool
pack_bytes(Range *range, bool descending)
{
	uint64 varying = 0;

	for (uint32 i = 0; i < range->count; i++)
		varying |= range->words[i] ^ range->words[0];
	if (range->count > MANY_ROWS && pg_popcount64(varying) > WIDEST_PASS && rank_words(range))
		return pack_numbers(range, descending);
	for (int low = 56; low >= 0; low -= 8)
		if ((uint8) (varying >> low) != 0 &&
			!pack(range, 0, low, pg_leftmost_one_pos32((uint8) (varying >> low)) + 1, descending))
			return false;
	return true;
}

/* The rows whose words are taken: for a null, some row that is not one. */
typedef struct Source
{
	const uint64 *items;
	const bool *nulls; /* NULL if no row is */
	uint32 substitute;
} Source;

static ALWAYS_INLINE uint32
source_row(Source source, uint32 place)
{
	uint32 row = pile_row(source.items[place]);

	return source.nulls != NULL && source.nulls[row] ? source.substitute : row;
}

/* Returns whether the words tell all the values apart. */
static bool
take_decimals(Range *range, const PileColumn *column, Source source)
{
	int32 scales = 0;
	int32 cut = 0;
	bool is_exact = true;

	for (uint32 i = 0; i < range->count; i++)
	{
		scales |= column->sizes[source_row(source, i)];
		cut = Max(cut, column->sizes[source_row(source, i)]);
	}
	for (uint32 i = 0; i < range->count && scales >= 0; i++)
	{
		uint32 row = source_row(source, i);
		Wide digits = decimal_widen(column->values[row].integer, cut - column->sizes[row]);

		is_exact &= digits == (int64) digits;
		range->words[i] = order_integer_word((int64) digits);
	}
	if (is_exact && scales >= 0)
		return true;
	for (uint32 i = 0; i < range->count; i++)
	{
		uint32 row = source_row(source, i);

		range->words[i] = order_decimal_word(column->values[row], column->sizes[row]);
	}
	return false;
}

/* Returns whether these are the last words. */
static bool
take_texts(Range *range, const OrderKey *key, const PileColumn *column, Source source)
{
	const int32 offset = range->level.offset;
	int32 longest = 0;

	for (uint32 i = 0, count = range->count; i < count; i++)
	{
		uint32 row = source_row(source, i);
		int32 size = order_text_size(key, column->values[row], column->sizes[row]);

		range->words[i] = order_text_word(column->values[row].text, size, offset);
		longest = Max(longest, size);
	}
	return longest <= offset + 8;
}

/* Returns how many rows are null. */
static uint32
take_nulls(Range *range, const PileColumn *column, Source *source)
{
	uint32 count = 0;

	for (uint32 i = 0; i < range->count; i++)
	{
		uint32 row = pile_row(range->items[i]);

		count += range->words[i] = column->nulls[row];
		source->substitute = column->nulls[row] ? source->substitute : row;
	}
	source->nulls = count > 0 ? column->nulls : NULL;
	return count;
}

/* Packs the word at the range's level, and moves that on.  False if no more can be packed. */
static bool
pack_word(Range *range)
{
	Level *level = &range->level;
	const OrderKey *key = &range->pile->ordering->keys[level->key];
	const PileColumn *column = &range->pile->columns[key->column];
	Source source = {.items = range->items};
	uint32 nulls = column->has_nulls ? take_nulls(range, column, &source) : 0;
	bool is_last = true;

	if (nulls == range->count)
	{
		*level = (Level){.key = level->key + 1};
		return true;
	}
	if (nulls > 0 && level->offset == 0 && !pack(range, 0, 0, 1, key->nulls_first))
		return false;

	if (key->form == ORDER_INTEGER)
		for (uint32 i = 0, count = range->count; i < count; i++)
			range->words[i] = order_integer_word(column->values[source_row(source, i)].integer);
	else if (key->form == ORDER_FLOAT)
		for (uint32 i = 0, count = range->count; i < count; i++)
			range->words[i] = order_float_word(column->values[source_row(source, i)].real);
	else if (key->form == ORDER_DECIMAL)
		is_last = take_decimals(range, column, source);
	else if (key->form == ORDER_BYTES)
		is_last = take_texts(range, key, column, source);
	else
	{
		level->must_compare = true;
		return false;
	}
	if (!(key->form == ORDER_BYTES ? pack_bytes : pack_numbers)(range, key->descending))
		return false;

	if (is_last)
		*level = (Level){.key = level->key + 1};
	else if (key->form == ORDER_BYTES && level->offset < LONGEST_PREFIX)
		level->offset += 8;
	else
		level->must_compare = true;
	return !level->must_compare;
}

static void
insertion_sort(uint64 *items, uint32 count)
{
	for (uint32 i = 1; i < count; i++)
	{
		uint64 item = items[i];
		uint32 at = i;

		for (; at > 0 && items[at - 1] > item; at--)
			items[at] = items[at - 1];
		items[at] = item;
	}
}

/* Not inlined, so that its counters are off the stack before ties are sorted. */
static __attribute__((noinline)) void
radix_sort(const Range *range)
{
	const uint32 count = range->count;
	const int widest = count > MANY_ROWS ? WIDEST_PASS : 8;
	const int passes = (range->used + widest - 1) / widest;
	const int width = (range->used + passes - 1) / passes;
	const uint32 mask = (1 << width) - 1;
	uint32 places[2][1 << WIDEST_PASS];
	uint64 *from = range->items;
	uint64 *to = range->words;
	int shift = 64 - passes * width;

	memset(places[0], 0, sizeof(uint32) << width);
	for (uint32 i = 0; i < count; i++)
		places[0][from[i] >> shift & mask]++;
	for (int pass = 0; pass < passes; pass++, shift += width)
	{
		uint32 *these = places[pass & 1];
		uint32 *next = places[~pass & 1];
		uint64 *sorted = to;

		for (uint32 digit = 0, total = 0; digit <= mask; digit++)
		{
			total += these[digit];
			these[digit] = total - these[digit];
			next[digit] = 0;
		}
		if (pass == passes - 1)
			for (uint32 i = 0; i < count; i++)
				to[these[from[i] >> shift]++] = from[i];
		else
			for (uint32 i = 0; i < count; i++)
			{
				uint64 item = from[i];

				to[these[item >> shift & mask]++] = item;
				next[item >> shift >> width & mask]++;
			}
		to = from;
		from = sorted;
	}
	if (from != range->items)
		memcpy(range->items, from, count * sizeof(uint64));
}

static bool
is_in_order(const uint64 *items, uint32 count)
{
	for (uint32 i = 1; i < count; i++)
		if (items[i - 1] > items[i])
			return false;
	return true;
}

/* The rows are in the order of their numbers.  It sets every mark but the first. */
static void
sort_range(Pile *pile, uint32 first, uint32 count, Level level, int depth)
{
	const int key_count = pile->ordering->key_count;
	uint64 *items = pile->items + first;
	Range range = {.pile = pile,
				   .items = items,
				   .words = pile->spare,
				   .marks = pile->marks + first,
				   .count = count,
				   .room = count > SOME_ROWS && count <= MANY_ROWS ? 24 : DIGIT_BITS,
				   .level = level};

	CHECK_FOR_INTERRUPTS();
	if (count <= FEW_ROWS || level.must_compare || depth > DEEPEST)
	{
		sort_by_comparing(&range);
		return;
	}
	for (uint32 i = 0; i < count; i++)
		items[i] &= PILE_ROW_MASK;
	while (range.level.key < key_count && range.used < range.room && pack_word(&range))
		;
	if (count <= SOME_ROWS)
		insertion_sort(items, count);
	else if (!is_in_order(items, count))
		radix_sort(&range);

	uint8 key_of_bit[64];
	uint8 *restrict marks = range.marks;

	memset(key_of_bit, key_count, sizeof(key_of_bit));
	memcpy(key_of_bit, range.key_of_bit, range.used);
	for (uint32 i = 1; i < count; i++)
		marks[i] = key_of_bit[__builtin_clzll((items[i - 1] ^ items[i]) | 1)];
	for (uint32 end = 1; end < count && range.level.key < key_count;)
	{
		const uint8 *tie = memchr(marks + end, key_count, count - end);

		if (tie == NULL)
			break;

		uint32 start = (uint32) (tie - marks) - 1;

		for (end = start + 2; end < count && marks[end] == key_count;)
			end++;
		sort_range(pile, first + start, end - start, range.level, depth + 1);
	}
}

void
pile_sort(Pile *pile)
{
	if (pile->count == 0)
		return;
	for (uint32 row = 0; row < pile->count; row++)
		pile->items[row] = row;
	pile->marks[0] = 0;
	sort_range(pile, 0, pile->count, (Level){0}, 0);
}
