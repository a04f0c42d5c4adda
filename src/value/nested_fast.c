/*
 * nested_fast.c
 *		The fast path for nested text: flat arrays, and flat maps in jsonb, built in place.
 *
 * It takes only fields that need no decision: no escape, NULL, literal, repeated key or odd number.
 * The layouts are those that PostgreSQL stores on disk, so they cannot change.
 */
#include "value/nested_tree.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/jsonb.h"

#include "value/lanes.h"
#include "value/number.h"

#define MOST_BYTES 512

/* The sort is by insertion. */
#define MOST_ENTRIES 32

/* A numeric of 64 bits, and its alignment. */
#define NUMERIC_ROOM 24

/* The parts of a field.  Part i lies between the bytes at ends[i] and ends[i + 1]. */
typedef struct Cuts
{
	const char *text;
	int count;
	int32 ends[MOST_BYTES + 2];
} Cuts;

static ALWAYS_INLINE void
cut(Cuts *cuts, Span field, char one, char other)
{
	const Stops stops = lanes_stops(one, other, 0);
	int32 *end = cuts->ends;

	*end++ = -1;
	for (int at = 0; at < field.length; at += 64)
	{
		int left = field.length - at;
		uint64 found = 0;

		for (int lane = 0; lane < (left <= 32 ? 32 : 64); lane += 16)
			found |= (uint64) lanes_find(stops, lanes_load(field.text + at + lane)) << lane;
		for (found &= UINT64_MAX >> Max(64 - left, 0); found != 0; found &= found - 1)
			*end++ = at + __builtin_ctzll(found);
	}
	*end = field.length;
	cuts->text = field.text;
	cuts->count = (int) (end - cuts->ends);
}

static ALWAYS_INLINE Span
part_at(const Cuts *cuts, int place)
{
	return (Span){cuts->text + cuts->ends[place] + 1,
				  cuts->ends[place + 1] - cuts->ends[place] - 1};
}

static ALWAYS_INLINE char *
allocate_aligned(Arena *arena, size_t size)
{
	char *memory = arena_allocate(arena, size + MAXIMUM_ALIGNOF - 1);

	return memory + (-(uintptr_t) memory & (MAXIMUM_ALIGNOF - 1));
}

static ALWAYS_INLINE bool
read_integer(const Nested *nested, const Part *part, Span span, int64_t *number)
{
	return span.length > 0 && number_parse_integer(span.text, span.length, number) &&
		   *number <= part->most && *number >= -part->most - 1 &&
		   !span_equals(span, nested->null_marker);
}

/* Each returns the end of the elements, or NULL. */
static ALWAYS_INLINE char *
put_texts(const Nested *nested, const Cuts *cuts, char *out)
{
	for (int i = 0; i < cuts->count; i++)
	{
		Span span = part_at(cuts, i);

		if (UNLIKELY(span_equals(span, nested->null_marker)))
			return NULL;
		SET_VARSIZE(out, VARHDRSZ + span.length);
		copy_padded(out + VARHDRSZ, span.text, span.length);
		memset(out + VARHDRSZ + span.length, 0, ALIGNOF_INT);
		out += INTALIGN(VARHDRSZ + span.length);
	}
	return out;
}

static ALWAYS_INLINE char *
put_numbers(const Nested *nested, const Part *element, const Cuts *cuts, char *out)
{
	int16 width = element->parser.type.length;

	for (int i = 0; i < cuts->count; i++, out += width)
	{
		Span span = part_at(cuts, i);
		int64_t integer;
		double real;

		if (element->most > 0 && read_integer(nested, element, span, &integer))
			store_att_byval(out, Int64GetDatum(integer), width);
		else if (element->most == 0 && span.length > 0 && !span_equals(span, nested->null_marker) &&
				 number_parse_double(span.text, span.length, &real))
			memcpy(out, &real, sizeof(real));
		else
			return NULL;
	}
	return out;
}

static ALWAYS_INLINE bool
build_array(const Nested *nested, Span field, Arena *arena, Datum *value)
{
	const Part *element = nested->root.parts;
	Cuts cuts;

	if (*field.text == '{' || *field.text == '[')
		return false;
	cut(&cuts, field, nested->root.separator, nested->root.separator);

	char *start = allocate_aligned(arena, ARR_OVERHEAD_NONULLS(1) + field.length +
											  cuts.count * sizeof(int64));
	char *first = start + ARR_OVERHEAD_NONULLS(1);
	char *end = element->is_plain_text ? put_texts(nested, &cuts, first)
									   : put_numbers(nested, element, &cuts, first);
	ArrayType *array = (ArrayType *) start;

	if (end == NULL)
		return false;
	*array = (ArrayType){.ndim = 1, .elemtype = element->oid};
	SET_VARSIZE(array, end - start);
	ARR_DIMS(array)[0] = cuts.count;
	ARR_LBOUND(array)[0] = 1;
	*value = PointerGetDatum(array);
	return true;
}

/* jsonb has its keys by length, and then by bytes. */
static ALWAYS_INLINE int
compare_keys(Span left, Span right)
{
	return left.length != right.length ? left.length - right.length
									   : memcmp(left.text, right.text, left.length);
}

/* Lists the places of the keys in that order.  False if an entry is not one key and one value. */
static ALWAYS_INLINE bool
sort_keys(const Nested *nested, const Cuts *cuts, uint8 *places)
{
	for (int place = 0; place < cuts->count; place += 2)
	{
		Span key = part_at(cuts, place);
		int at = place / 2;
		int order = 1;

		if (key.text[key.length] != nested->root.key_separator ||
			(place > 0 && key.text[-1] != nested->root.separator) ||
			span_equals(key, nested->null_marker))
			return false;
		for (; at > 0 && (order = compare_keys(key, part_at(cuts, places[at - 1]))) < 0; at--)
			places[at] = places[at - 1];
		if (order == 0)
			return false;
		places[at] = place;
	}
	return true;
}

/* Returns its end.  A number starts with the padding that aligns it. */
static char *
put_numeric(int64 integer, char *out)
{
	Numeric numeric = int64_to_numeric(integer);

	memset(out, 0, ALIGNOF_INT);
	out = mempcpy(out + (-(uintptr_t) out & (ALIGNOF_INT - 1)), numeric, VARSIZE(numeric));
	pfree(numeric);
	return out;
}

static ALWAYS_INLINE bool
build_map(const Nested *nested, Span field, Arena *arena, Datum *value)
{
	const Part *values = nested->root.parts + 1;
	uint8 places[MOST_ENTRIES] = {0};
	Cuts cuts;

	cut(&cuts, field, nested->root.separator, nested->root.key_separator);
	if (cuts.count % 2 != 0 || cuts.count > 2 * MOST_ENTRIES || !sort_keys(nested, &cuts, places))
		return false;

	int count = cuts.count / 2;
	Jsonb *map = (Jsonb *) allocate_aligned(
		arena, sizeof(Jsonb) + field.length +
				   count * (2 * sizeof(JEntry) + (values->most > 0 ? NUMERIC_ROOM : 0)));
	JEntry *entries = map->root.children;
	char *const data = (char *) (entries + cuts.count);
	char *out = data;

	/* All the keys come first, and then all the values. */
	for (int i = 0; i < cuts.count; i++)
	{
		Span span = part_at(&cuts, i < count ? places[i] : places[i - count] + 1);
		char *start = out;
		JEntry kind = JENTRY_ISSTRING;
		int64_t integer;

		if (i >= count && values->most > 0)
		{
			if (!read_integer(nested, values, span, &integer))
				return false;
			out = put_numeric(integer, out);
			kind = JENTRY_ISNUMERIC;
		}
		else if (UNLIKELY(span_equals(span, nested->null_marker)))
			return false;
		else
		{
			copy_padded(out, span.text, span.length);
			out += span.length;
		}
		entries[i] = kind | (i % JB_OFFSET_STRIDE == 0 ? JENTRY_HAS_OFF | (JEntry) (out - data)
													   : (JEntry) (out - start));
	}
	map->root.header = JB_FOBJECT | count;
	SET_VARSIZE(map, out - (char *) map);
	*value = PointerGetDatum(map);
	return true;
}

static bool
is_simple(const Part *part, bool takes_double)
{
	const Spelling *spelling = &part->spelling;
	bool is_number =
		part->most > 0 || (takes_double && part->oid == FLOAT8OID && !spelling->decimal_comma);

	return !hive_kind_is_nested(part->kind) && !OidIsValid(part->parser.domain) &&
		   (part->is_plain_text ? part->kind != HIVE_CHAR
								: is_number && spelling->thousands_separator == '\0');
}

Selection
nested_parse_fast(const Nested *nested, Column *column, Selection rows, uint16 *space, Arena *arena)
{
	const Part *root = &nested->root;
	const char escape = nested->spelling->escape;
	bool is_array = root->kind == HIVE_ARRAY && !root->is_json && is_simple(root->parts, true);
	bool is_map = root->kind == HIVE_MAP && root->parser.type.oid == JSONBOID &&
				  root->parts->is_plain_text && is_simple(root->parts, false) &&
				  is_simple(root->parts + 1, false);
	int count = 0;

	if (!is_array && !is_map)
		return rows;
	foreach_row(row, rows)
	{
		Span field = {column->values[row].text, column->sizes[row]};
		Datum *value = &column->values[row].datum;

		if (field.length == 0 || field.length > MOST_BYTES ||
			(escape != '\0' && memchr(field.text, escape, field.length) != NULL) ||
			!(is_array ? build_array(nested, field, arena, value)
					   : build_map(nested, field, arena, value)))
			space[count++] = row;
	}
	return (Selection){space, count};
}
