/*
 * json_fast.c
 *		The fast path for JSON arrays and objects, as arrays, composite values or jsonb.
 *
 * Their lines have been scanned, so they are valid and the maps are filled.  It takes only values
 * that need no decision: no inner array as a dimension, loose key, repeated key or odd number.
 */
#include "format/json_target.h"

#include "catalog/pg_type.h"
#include "utils/memutils.h"

#include "value/jsonb_layout.h"

/* A container is scanned once for each that holds it, so deeper ones are left. */
#define MOST_DEPTH 8

/* A place in an array or an object. */
typedef struct Walk
{
	size_t at;
	size_t start;
	uint64 ends; /* of the keys and values ahead, if it is flat */
} Walk;

static ALWAYS_INLINE Walk
walk_from(const JsonText *text, const char *bracket)
{
	return (Walk){bracket - text->data, bracket - text->data, text->simd->flat_json(bracket)};
}

/* Moves from an opening bracket or the end of a member to the next member; false at the end. */
static ALWAYS_INLINE bool
step(const char *data, Walk *walk, char closer)
{
	if (walk->ends != 0)
	{
		walk->at += 1 + (data[walk->at + 1] == ' ');
		return true;
	}

	size_t mark = json_skip_spaces(data, walk->at);

	if (data[mark] == closer)
		return false;
	walk->at = json_skip_spaces(data, mark + 1);
	return data[walk->at] != closer;
}

static ALWAYS_INLINE JsonSpan
take_value(const JsonText *text, Walk *walk)
{
	size_t end = walk->ends != 0 ? walk->start + __builtin_ctzll(walk->ends)
								 : json_plain_end(text, walk->at);
	JsonSpan span = {(uint32) walk->at, (uint32) end};

	if (UNLIKELY(end == 0))
	{
		JsonSpan any;

		json_scan_any(text, walk->at, &any);
		span = any;
	}
	walk->at = span.end;
	walk->ends &= walk->ends - 1;
	return span;
}

/* Its colon is passed like a comma. */
static ALWAYS_INLINE JsonSpan
take_key(const JsonText *text, Walk *walk)
{
	JsonSpan key = take_value(text, walk);

	step(text->data, walk, '}');
	return key;
}

static ALWAYS_INLINE Span
text_of(const JsonText *text, JsonSpan span)
{
	return (Span){text->data + json_start(span), (int) (span.end - json_start(span))};
}

/* Gives the text that a member is parsed from.  False if the whole value is to be left. */
static ALWAYS_INLINE bool
find_part(const JsonTarget *member, const JsonText *text, JsonSpan span, Arena *arena, Span *part)
{
	bool is_invalid = false;

	*part = text_of(text, span);
	if (UNLIKELY(*part->text == 'n'))
		part->length = PART_NULL;
	else if (member->kind != TARGET_SCALAR)
		return true;
	else if (*part->text != '"')
		return *part->text != '[';
	else if (LIKELY(span.start < JSON_ESCAPED))
		*part = (Span){part->text + 1, part->length - 2};
	else
	{
		char *plain = arena_allocate(arena, part->length);

		*part = (Span){plain,
					   (int) json_unescape(part->text + 1, part->length - 2, plain, &is_invalid)};
	}
	return !is_invalid;
}

static bool
cut_elements(void *source, const char *value, int length, Parts *all)
{
	const JsonTarget *target = source;
	const JsonText *text = target->text;
	Parts parts = *all;
	Span part;

	if (*value != '[')
		return false;
	for (Walk walk = walk_from(text, value); step(text->data, &walk, ']');)
	{
		if (!find_part(target->element, text, take_value(text, &walk), target->values, &part))
			return false;
		parts_add(&parts, part.text, part.length);
	}
	all->count = parts.count;
	return true;
}

static bool
cut_attributes(void *source, const char *value, int length, Parts *parts)
{
	const JsonTarget *target = source;
	const JsonText *text = target->text;
	const int count = target->descriptor->natts;
	const size_t first = parts->count;
	Span part;

	if (*value != '{')
		return false;
	for (int i = 0; i < count; i++)
		parts_add(parts, value, PART_NULL);
	for (Walk walk = walk_from(text, value); step(text->data, &walk, '}');)
	{
		int slot = json_names_slot(target->names, text->data, take_key(text, &walk));
		JsonSpan span = take_value(text, &walk);

		if (slot == JSON_SLOTS(count) - 1)
			continue;
		if (slot != JSON_EXACT_SLOT(slot / 2) ||
			!find_part(target->attributes[slot / 2], text, span, target->values, &part))
			return false;
		parts->values[first + slot / 2].text = part.text;
		parts->sizes[first + slot / 2] = part.length;
	}
	return true;
}

static char *put_container(const JsonText *text, const char *value, char *out, int depth);

static ALWAYS_INLINE bool
add_string(Container *container, Span value)
{
	bool is_invalid = false;
	uint32 length = json_unescape(value.text + 1, value.length - 2, container->out, &is_invalid);

	layout_add(container, JENTRY_ISSTRING, container->out + length);
	return !is_invalid;
}

static ALWAYS_INLINE bool
add_value(const JsonText *text, Container *container, Span value, int depth)
{
	Spelled number;
	char *end;

	switch (*value.text)
	{
		case '"':
			return add_string(container, value);
		case 'n':
		case 't':
		case 'f':
			layout_add(container,
					   *value.text == 'n'	? JENTRY_ISNULL
					   : *value.text == 't' ? JENTRY_ISBOOL_TRUE
											: JENTRY_ISBOOL_FALSE,
					   container->out);
			return true;
		case '[':
		case '{':
			if ((end = put_container(text, value.text, container->out, depth + 1)) == NULL)
				return false;
			layout_add(container, JENTRY_ISCONTAINER, end);
			return true;
		default:
			if (!number_parse_spelled(value.text, value.length, &number) ||
				number.digits > PG_INT64_MAX)
				return false;
			layout_add_number(container,
							  number.negative ? -(int64) number.digits : (int64) number.digits,
							  number.scale);
			return true;
	}
}

static char *
put_object(const JsonText *text, Walk walk, char *out, int depth)
{
	LayoutPair pairs[LAYOUT_MOST_KEYS];
	int count = 0;

	for (; step(text->data, &walk, '}'); count++)
	{
		JsonSpan key = take_key(text, &walk);
		Span quoted = text_of(text, key);
		LayoutPair pair = {{quoted.text + 1, quoted.length - 2},
						   text_of(text, take_value(text, &walk))};

		if (count == LAYOUT_MOST_KEYS || key.start >= JSON_ESCAPED ||
			!layout_insert(pairs, count, pair))
			return NULL;
	}

	Container object = layout_start_object(out, pairs, count);

	for (int i = 0; i < count; i++)
		if (!add_value(text, &object, pairs[i].value, depth))
			return NULL;
	return object.out;
}

/* The entries come before the elements, which are therefore counted first. */
static char *
put_list(const JsonText *text, Walk start, char *out, int depth)
{
	int count = 0;

	for (Walk walk = start; step(text->data, &walk, ']'); count++)
		take_value(text, &walk);

	Container list = layout_start(out, JB_FARRAY, count);

	for (Walk walk = start; step(text->data, &walk, ']');)
		if (!add_value(text, &list, text_of(text, take_value(text, &walk)), depth))
			return NULL;
	return list.out;
}

static char *
put_container(const JsonText *text, const char *value, char *out, int depth)
{
	if (depth > MOST_DEPTH || (*value != '{' && *value != '['))
		return NULL;
	return (*value == '{' ? put_object : put_list)(text, walk_from(text, value), out, depth);
}

static char *
put_document(void *source, Span value, char *out)
{
	return put_container(((const JsonTarget *) source)->text, value.text, out, 1);
}

static Selection
parse_target(void *source, Column *column, Selection rows, uint16 *space, Arena *arena)
{
	JsonTarget *target = source;

	if (target->parser.type.oid == JSONBOID)
		return layout_column(put_document, target, column, rows, space, arena);
	target->values = arena;
	return target->assembly ? assembly_parse(target->assembly, column, rows, space, arena) : rows;
}

static void
prepare(JsonTarget *target, const JsonText *text)
{
	bool is_array = target->kind == TARGET_ARRAY;

	check_stack_depth();
	target->text = text;
	if (!is_array && target->kind != TARGET_COMPOSITE)
		return;

	int count = is_array ? 1 : target->descriptor->natts;
	Member *members = palloc0(count * sizeof(Member));

	for (int i = 0; i < count; i++)
	{
		JsonTarget *member = is_array ? target->element : target->attributes[i];

		if (member == NULL)
			continue;
		prepare(member, text);
		members[i] =
			(Member){&member->parser, member->kind == TARGET_SCALAR ? NULL : parse_target, member};
	}
	target->assembly = assembly_create(is_array ? cut_elements : cut_attributes, target, members,
									   target->descriptor);
}

Selection
json_value_parse_fast(JsonTarget *target, const JsonText *text, Column *column, Selection rows,
					  uint16 *space, Arena *arena)
{
	if (target->text == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(target));

		prepare(target, text);
		MemoryContextSwitchTo(caller);
	}
	return parse_target(target, column, rows, space, arena);
}
