/*
 * jsonb_layout.h
 *		Lays out a container of jsonb in place, as PostgreSQL stores it on disk.
 *
 * Texts are padded, and up to 32 bytes past the end of the result may be spoilt.
 */
#ifndef HIVE_VALUE_JSONB_LAYOUT_H
#define HIVE_VALUE_JSONB_LAYOUT_H

#include "value/decimal.h"
#include "value/nested_split.h"

#include "utils/jsonb.h"

/* The most keys of an object, which are sorted by insertion. */
#define LAYOUT_MOST_KEYS 64

/* No text makes more than so many bytes of jsonb, if a separator follows each of its values. */
#define layout_room(length) (16 * (size_t) (length) + 64)

typedef struct LayoutPair
{
	Span key;
	Span value;
} LayoutPair;

/* A container under way. */
typedef struct Container
{
	JEntry *entries;
	int count; /* of those that are filled */
	char *data;
	char *out; /* where the next value goes */
} Container;

static ALWAYS_INLINE char *
layout_align(char *out)
{
	memset(out, 0, ALIGNOF_INT);
	return out + (-(uintptr_t) out & (ALIGNOF_INT - 1));
}

/* "kind" is JB_FARRAY or JB_FOBJECT. */
static ALWAYS_INLINE Container
layout_start(char *out, uint32 kind, int count)
{
	JsonbContainer *container = (JsonbContainer *) layout_align(out);
	char *data = (char *) (container->children + (kind == JB_FOBJECT ? 2 * count : count));

	container->header = kind | count;
	return (Container){container->children, 0, data, data};
}

/* Adds a value that has been put from container->out up to "end". */
static ALWAYS_INLINE void
layout_add(Container *container, JEntry kind, char *end)
{
	container->entries[container->count] =
		kind | (container->count % JB_OFFSET_STRIDE == 0
					? JENTRY_HAS_OFF | (JEntry) (end - container->data)
					: (JEntry) (end - container->out));
	container->count++;
	container->out = end;
}

static ALWAYS_INLINE void
layout_add_string(Container *container, Span text)
{
	copy_padded(container->out, text.text, text.length);
	layout_add(container, JENTRY_ISSTRING, container->out + text.length);
}

static ALWAYS_INLINE void
layout_add_number(Container *container, int64 digits, int scale)
{
	char *start = layout_align(container->out);

	layout_add(container, JENTRY_ISNUMERIC, start + decimal_put_numeric(digits, scale, start));
}

/* jsonb's order of keys: by length, then by bytes. */
static ALWAYS_INLINE int
layout_compare(Span one, Span other)
{
	if (one.length != other.length || one.length == 0)
		return one.length - other.length;
	return *one.text != *other.text ? (uint8) *one.text - (uint8) *other.text
									: memcmp(one.text, other.text, one.length);
}

/* Adds a pair to those that are in that order.  False if its key repeats. */
static ALWAYS_INLINE bool
layout_insert(LayoutPair *pairs, int count, LayoutPair pair)
{
	for (; count > 0; count--)
	{

		int order = layout_compare(pair.key, pairs[count - 1].key);

		if (order == 0)
			return false;
		if (order > 0)
			break;
		pairs[count] = pairs[count - 1];
	}
	pairs[count] = pair;
	return true;
}

/* Starts an object with its keys.  The values are to follow in the same order. */
static ALWAYS_INLINE Container
layout_start_object(char *out, const LayoutPair *pairs, int count)
{
	Container container = layout_start(out, JB_FOBJECT, count);

	for (int i = 0; i < count; i++)
		layout_add_string(&container, pairs[i].key);
	return container;
}

/* Puts the root container of a text after "out", and returns its end; or NULL to leave the text. */
typedef char *(*LayoutRoot)(void *source, Span text, char *out);

/* Keeps the contract of value_parse_fast. */
static ALWAYS_INLINE Selection
layout_column(LayoutRoot put_root, void *source, Column *column, Selection rows, uint16 *space,
			  Arena *arena)
{
	const int most_bytes = 64 * 1024;
	int count = 0;

	foreach_row(row, rows)
	{
		Span text = {column->values[row].text, column->sizes[row]};
		size_t room = layout_room(Min(text.length, most_bytes));

		/* Most of the room is given back, so a new block has room for many. */
		if (room + MAXIMUM_ALIGNOF >= arena->room)
			arena_grow(arena, 4 * room);

		char *start = arena_allocate_aligned(arena, room);
		char *end = text.length <= most_bytes ? put_root(source, text, start + VARHDRSZ) : NULL;

		arena_give_back(arena, start + room - (end ? end : start));
		if (end == NULL)
		{
			space[count++] = row;
			continue;
		}
		SET_VARSIZE(start, end - start);
		column->values[row].datum = PointerGetDatum(start);
	}
	return (Selection){space, count};
}

#endif
