/*
 * nested_fast.c
 *		The fast path for nested text: arrays, structs, and flat maps in jsonb.
 *
 * It takes only fields that need no decision: no escape, literal, repeated key or odd number.
 */
#include "value/nested_tree.h"

#include "catalog/pg_type.h"
#include "utils/memutils.h"

#include "value/assembly.h"
#include "value/jsonb_layout.h"
#include "value/lanes.h"

/* A part of the type that is made of others. */
struct Whole
{
	const Nested *nested;
	const Part *part;
	Assembly *assembly; /* of an array or a struct; NULL if it has no fast path */
	bool is_flat_map;
};

/* The separators of a text, in order. */
typedef struct Cutter
{
	Stops stops;
	Span text;
	int block;		/* the offset of the 64 bytes in hand */
	uint64 pending; /* their separators that are still ahead, and the end of the text */
	int start;		/* of the next part */
} Cutter;

static ALWAYS_INLINE uint64
find_in_block(const Cutter *cutter)
{
	const char *text = cutter->text.text + cutter->block;
	int left = cutter->text.length - cutter->block;
	uint64 found = 0;

	for (int lane = 0; lane < (left <= 32 ? 32 : 64); lane += LANES)
		found |= (uint64) lanes_find(cutter->stops, lanes_load(text + lane)) << lane;
	return left < 64 ? (found | UINT64_C(1) << left) : found;
}

static ALWAYS_INLINE Cutter
cutter_start(Span text, char one, char other)
{
	Cutter cutter = {.stops = lanes_stops(one, other, 0), .text = text};

	cutter.pending = find_in_block(&cutter);
	return cutter;
}

static ALWAYS_INLINE bool
cutter_has_more(const Cutter *cutter)
{
	return cutter->start <= cutter->text.length;
}

static ALWAYS_INLINE Span
cutter_next(Cutter *cutter)
{
	while (UNLIKELY(cutter->pending == 0))
	{
		cutter->block += 64;
		cutter->pending = find_in_block(cutter);
	}

	int end = cutter->block + __builtin_ctzll(cutter->pending);
	Span part = {cutter->text.text + cutter->start, end - cutter->start};

	cutter->pending &= cutter->pending - 1;
	cutter->start = end + 1;
	return part;
}

static ALWAYS_INLINE bool
is_simple_text(const Nested *nested, Span text)
{
	char escape = nested->spelling->escape;

	return text.length > 0 && (escape == '\0' || memchr(text.text, escape, text.length) == NULL);
}

/* An empty part that is no text is left by its parser. */
static bool
cut_parts(void *source, const char *text, int length, Parts *all)
{
	const Whole *whole = source;
	const Part *part = whole->part;
	const Span marker = whole->nested->null_marker;
	Span field = {text, length};
	Parts parts = *all;

	if (!is_simple_text(whole->nested, field) ||
		(UNLIKELY(*text == '{' || *text == '[' || *text == '(') &&
		 nested_looks_literal(whole->nested, field)))
		return false;
	for (Cutter cutter = cutter_start(field, part->separator, part->separator);
		 cutter_has_more(&cutter);)
	{
		Span span = cutter_next(&cutter);

		parts_add(&parts, span.text, UNLIKELY(span_equals(span, marker)) ? PART_NULL : span.length);
	}
	while (part->kind == HIVE_STRUCT && parts.count - all->count < (size_t) part->count)
		parts_add(&parts, text, PART_NULL);
	if (part->kind == HIVE_STRUCT && parts.count - all->count > (size_t) part->count)
		return false;
	all->count = parts.count;
	return true;
}

/* Returns how many there are; 0 unless each entry is one key and one value, and neither is null. */
static ALWAYS_INLINE int
cut_pairs(const Whole *whole, Span field, LayoutPair *pairs)
{
	const Part *map = whole->part;
	const Span marker = whole->nested->null_marker;
	Cutter cutter = cutter_start(field, map->separator, map->key_separator);
	int count = 0;

	for (; cutter_has_more(&cutter); count++)
	{
		Span key = cutter_next(&cutter);

		if (count == LAYOUT_MOST_KEYS || !cutter_has_more(&cutter) ||
			key.text[key.length] != map->key_separator)
			return 0;

		Span value = cutter_next(&cutter);

		if ((cutter_has_more(&cutter) && value.text[value.length] != map->separator) ||
			span_equals(key, marker) || span_equals(value, marker) ||
			!layout_insert(pairs, count, (LayoutPair){key, value}))
			return 0;
	}
	return count;
}

static ALWAYS_INLINE char *
put_map(void *source, Span field, char *out)
{
	const Whole *whole = source;
	const int64 most = whole->part->parts[1].most;
	LayoutPair pairs[LAYOUT_MOST_KEYS];
	int count = is_simple_text(whole->nested, field) ? cut_pairs(whole, field, pairs) : 0;

	if (count == 0)
		return NULL;

	Container map = layout_start_object(out, pairs, count);

	for (int i = 0; i < count; i++)
	{
		Span value = pairs[i].value;
		int64_t number;

		if (most == 0)
			layout_add_string(&map, value);
		else if (number_parse_integer(value.text, value.length, &number) && number <= most &&
				 number >= -most - 1)
			layout_add_number(&map, number, 0);
		else
			return NULL;
	}
	return map.out;
}

static Selection
parse_whole(void *source, Column *column, Selection rows, uint16 *space, Arena *arena)
{
	Whole *whole = source;

	if (whole->is_flat_map)
		return layout_column(put_map, whole, column, rows, space, arena);
	return whole->assembly ? assembly_parse(whole->assembly, column, rows, space, arena) : rows;
}

static bool
fits_flat_map(const Part *part, bool may_be_integer)
{
	return !OidIsValid(part->parser.domain) &&
		   (part->is_plain_text
				? part->kind != HIVE_CHAR
				: may_be_integer && part->most > 0 && part->spelling.thousands_separator == '\0');
}

static Whole *
create_whole(const Nested *nested, const Part *part)
{
	Whole *whole = palloc(sizeof(Whole));

	*whole = (Whole){nested, part, NULL,
					 part->kind == HIVE_MAP && part->parser.type.oid == JSONBOID &&
						 fits_flat_map(part->parts, false) && fits_flat_map(part->parts + 1, true)};
	if (part->is_json || !hive_kind_is_nested(part->kind) ||
		(part->descriptor != NULL && part->descriptor->natts != part->count))
		return whole;

	Member *members = palloc0(part->count * sizeof(Member));

	for (int i = 0; i < part->count; i++)
	{
		Part *inner = &part->parts[i];

		if (inner->kind == HIVE_BINARY || inner->is_dimension)
			return whole;
		members[i].parser = &inner->parser;
		if (hive_kind_is_nested(inner->kind))
			members[i] = (Member){&inner->parser, parse_whole, create_whole(nested, inner)};
	}
	whole->assembly = assembly_create(cut_parts, whole, members, part->descriptor);
	return whole;
}

Selection
nested_parse_fast(Nested *nested, Column *column, Selection rows, uint16 *space, Arena *arena)
{
	if (nested->whole == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(nested));

		nested->whole = create_whole(nested, &nested->root);
		MemoryContextSwitchTo(caller);
	}
	return parse_whole(nested->whole, column, rows, space, arena);
}
