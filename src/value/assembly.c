/*
 * assembly.c
 *		Parses the parts of arrays and composite values a column at a time, and lays them out.
 *
 * The layouts are those that PostgreSQL stores on disk, so they cannot change.
 */
#include "value/assembly.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "value/decimal.h"

/* In place of the size of a part that its parser left. */
#define PART_LEFT (-2)

/* Longer fields are left, which bounds the memory for parts. */
#define MOST_BYTES (256 * 1024)

/* Calls that are not tried, after one that left every row. */
#define PAUSE 16

/* A member, and how it is stored. */
typedef struct Slot
{
	Member member;
	ValueType type;
	size_t alignment;
	bool may_be_short; /* its header may be one byte */
} Slot;

struct Assembly
{
	PartsCutter cut;
	void *source;
	HeapTupleHeader header; /* of a composite value with only NULLs; NULL for an array */
	Slot *slots;
	int slot_count;
	int pause;

	Column *column;
	Parts parts;
	size_t capacity;

	/* The fields that have been cut, and where the parts of each end. */
	RowList rows;
	uint32 ends[BATCH_ROWS];
	int count;
};

static Slot
slot_of(const Member *member, bool may_be_short)
{
	Slot slot = {.member = *member, .type = member->parser->type, .may_be_short = may_be_short};
	int16 length;
	bool by_value;
	char alignment;

	get_typlenbyvalalign(slot.type.oid, &length, &by_value, &alignment);
	slot.alignment = alignment == TYPALIGN_DOUBLE  ? ALIGNOF_DOUBLE
					 : alignment == TYPALIGN_INT   ? ALIGNOF_INT
					 : alignment == TYPALIGN_SHORT ? ALIGNOF_SHORT
												   : 1;
	return slot;
}

/* How a value names its type differs between releases, so PostgreSQL is left to say it. */
static HeapTupleHeader
form_header(TupleDesc descriptor)
{
	Datum *values = palloc0(descriptor->natts * sizeof(Datum));
	bool *nulls = memset(palloc(descriptor->natts), true, descriptor->natts);

	return DatumGetHeapTupleHeader(HeapTupleGetDatum(heap_form_tuple(descriptor, values, nulls)));
}

Assembly *
assembly_create(PartsCutter cut, void *source, const Member *members, TupleDesc descriptor)
{
	int count = descriptor ? descriptor->natts : 1;

	for (int i = 0; i < count; i++)
		if (members[i].parser == NULL || OidIsValid(members[i].parser->domain))
			return NULL;

	Assembly *assembly = palloc(sizeof(Assembly));

	*assembly = (Assembly){.cut = cut,
						   .source = source,
						   .header = descriptor ? form_header(descriptor) : NULL,
						   .slots = palloc(count * sizeof(Slot)),
						   .slot_count = count,
						   .column = column_create(),
						   .parts = {palloc(0), palloc(0)}};
	for (int i = 0; i < count; i++)
		assembly->slots[i] =
			slot_of(&members[i],
					descriptor && TupleDescAttr(descriptor, i)->attstorage != TYPSTORAGE_PLAIN);
	return assembly;
}

static void
make_room(Assembly *assembly, size_t count)
{
	Parts *parts = &assembly->parts;

	assembly->capacity = 2 * count + BATCH_ROWS;
	parts->values = repalloc(parts->values, assembly->capacity * sizeof(Value));
	parts->sizes = repalloc(parts->sizes, assembly->capacity * sizeof(int32));
}

/* Gives a value the bytes that it is stored as, and their number as its size. */
static ALWAYS_INLINE void
flatten(const ValueType *type, Value *value, int32 *size, Arena *arena)
{
	if (type->kind == VALUE_DECIMAL && *size != DECIMAL_WIDE)
	{
		char *numeric = arena_allocate_aligned(arena, DECIMAL_ROOM);

		*size = decimal_put_numeric(value->integer, *size, numeric) - VARHDRSZ;
		value->text = numeric + VARHDRSZ;
	}
	else if (type->kind != VALUE_TEXT && type->length == -1)
	{
		*size = (int32) VARSIZE(value->text) - VARHDRSZ;
		value->text += VARHDRSZ;
	}
	else if (type->kind != VALUE_TEXT)
	{
		if (type->oid == FLOAT4OID)
			value->datum = Float4GetDatum((float4) value->real);
		*size = type->length;
	}
}

/* Takes the short numbers among parts that lie a stride apart, and returns the other rows. */
static __attribute__((noinline)) Selection
take_short(const ValueParser *parser, const Value *values, const int32 *sizes, size_t stride,
		   Column *column, Selection rows, uint16 *space)
{
	ShortFields fields;

	foreach_row(row, rows)
		short_set(&fields, row_at, values[row * stride].text, sizes[row * stride]);
	return value_parse_short_column(parser, &fields, column, rows, space);
}

/* Parses up to BATCH_ROWS parts of one slot, which lie a stride apart. */
static void
parse_run(Assembly *assembly, const Slot *slot, size_t first, int count, Arena *arena)
{
	const Member *member = &slot->member;
	const ValueType type = slot->type;
	const size_t stride = assembly->slot_count;
	Value *const values = assembly->parts.values + first;
	int32 *const sizes = assembly->parts.sizes + first;
	Column *const column = assembly->column;
	RowList listed = {0};
	RowList space;
	Selection present = {listed, 0};

	for (int row = 0; row < count; row++)
	{
		listed[present.count] = row;
		present.count += sizes[row * stride] != PART_NULL;
	}

	Selection left = present;

	if (member->parse == NULL && left.count >= SHORT_LANES &&
		value_spelling_is_short(member->parser))
		left = take_short(member->parser, values, sizes, stride, column, left, space);
	foreach_row(row, left)
	{
		column->values[row] = values[row * stride];
		column->sizes[row] = sizes[row * stride];
	}
	left = member->parse ? member->parse(member->source, column, left, space, arena)
						 : value_parse_column(member->parser, column, left, space, arena);
	foreach_row(row, left)
		sizes[row * stride] = PART_LEFT;
	foreach_row(row, present)
		if (LIKELY(sizes[row * stride] != PART_LEFT))
		{
			Value value = column->values[row];
			int32 size = column->sizes[row];

			flatten(&type, &value, &size, arena);
			values[row * stride] = value;
			sizes[row * stride] = size;
		}
}

static void
parse_parts(Assembly *assembly, Arena *arena)
{
	for (int i = 0; i < assembly->slot_count; i++)
	{
		const Slot *slot = &assembly->slots[i];
		size_t count = assembly->parts.count / assembly->slot_count;

		/* Such a text is its own value. */
		if (slot->type.kind == VALUE_TEXT && slot->type.typmod < 0)
			continue;
		for (size_t done = 0; done < count; done += BATCH_ROWS)
			parse_run(assembly, slot, done * assembly->slot_count + i,
					  (int) Min(count - done, BATCH_ROWS), arena);
	}
}

static ALWAYS_INLINE char *
align(char *out, size_t alignment)
{
	store_word(out, 0);
	return out + (-(uintptr_t) out & (alignment - 1));
}

/* Returns its end.  It may spoil the bytes after that. */
static ALWAYS_INLINE char *
put_part(const Slot *slot, char *out, Value value, int32 size)
{
	if (slot->may_be_short && size + VARHDRSZ_SHORT <= VARATT_SHORT_MAX)
	{
		SET_VARSIZE_SHORT(out, size + VARHDRSZ_SHORT);
		copy_padded(out + VARHDRSZ_SHORT, value.text, size);
		return out + VARHDRSZ_SHORT + size;
	}
	out = align(out, slot->alignment);
	if (slot->type.by_value)
	{
		store_att_byval(out, value.datum, slot->type.length);
		return out + size;
	}
	if (slot->type.length == -1)
	{
		SET_VARSIZE(out, size + VARHDRSZ);
		out += VARHDRSZ;
	}
	copy_padded(out, value.text, size);
	return out + size;
}

/* Each returns the end of the value, or NULL if it can't be made. */
static ALWAYS_INLINE char *
put_array(const Slot *slot, Parts parts, char *start)
{
	ArrayType *array = (ArrayType *) start;
	char *out = start + ARR_OVERHEAD_NONULLS(1);

	*array = (ArrayType){.ndim = parts.count > 0, .elemtype = slot->type.oid};
	if (UNLIKELY(parts.count == 0))
		return start + sizeof(ArrayType);
	ARR_DIMS(array)[0] = (int) parts.count;
	ARR_LBOUND(array)[0] = 1;
	for (size_t i = 0; i < parts.count; i++)
	{
		if (UNLIKELY(parts.sizes[i] < 0))
			return NULL;
		out = put_part(slot, out, parts.values[i], parts.sizes[i]);
	}
	return align(out, slot->alignment);
}

static ALWAYS_INLINE char *
put_composite(const Assembly *assembly, Parts parts, char *start)
{
	HeapTupleHeader header = (HeapTupleHeader) start;
	int32 signs = 0;

	for (size_t i = 0; i < parts.count; i++)
		signs |= parts.sizes[i];

	size_t offset = MAXALIGN(SizeofHeapTupleHeader + (signs < 0 ? BITMAPLEN(parts.count) : 0));
	uint16 flags = signs < 0 ? HEAP_HASNULL : 0;
	char *out = start + offset;

	memcpy(start, assembly->header, MAXALIGN(SizeofHeapTupleHeader));
	if (signs < 0)
		memset(header->t_bits, 0, offset - SizeofHeapTupleHeader);
	for (size_t i = 0; i < parts.count; i++)
	{
		if (UNLIKELY(parts.sizes[i] == PART_LEFT))
			return NULL;
		if (parts.sizes[i] == PART_NULL)
			continue;
		if (signs < 0)
			header->t_bits[i / 8] |= 1 << i % 8;
		flags |= assembly->slots[i].type.length < 0 ? HEAP_HASVARWIDTH : 0;
		out = put_part(&assembly->slots[i], out, parts.values[i], parts.sizes[i]);
	}
	header->t_infomask = (header->t_infomask & ~HEAP_HASNULL) | flags;
	header->t_hoff = offset;
	return out;
}

/* No fewer bytes than the values of the fields that have been cut will take. */
static size_t
room_for_values(const Assembly *assembly)
{
	const size_t around = MAXALIGN(SizeofHeapTupleHeader) + 3 * (size_t) MAXIMUM_ALIGNOF;
	size_t room = assembly->count * around + assembly->parts.count * (VARHDRSZ + MAXIMUM_ALIGNOF);

	for (size_t i = 0; i < assembly->parts.count; i++)
		room += Max(assembly->parts.sizes[i], 0);
	return room;
}

/* Makes the values of the fields that have been cut, and marks their rows. */
static void
finish(Assembly *assembly, Column *column, bool *is_made, Arena *arena)
{
	CHECK_FOR_INTERRUPTS();
	parse_parts(assembly, arena);

	const Slot element = assembly->header ? (Slot){0} : assembly->slots[0];
	size_t room = room_for_values(assembly);
	char *out = arena_allocate_aligned(arena, room);
	char *const limit = out + room;
	size_t first = 0;

	for (int i = 0; i < assembly->count; first = assembly->ends[i++])
	{
		Parts parts = {assembly->parts.values + first, assembly->parts.sizes + first,
					   assembly->ends[i] - first};
		char *end = assembly->header ? put_composite(assembly, parts, out)
									 : put_array(&element, parts, out);

		if (UNLIKELY(end == NULL))
			continue;
		SET_VARSIZE(out, end - out);
		column->values[assembly->rows[i]].datum = PointerGetDatum(out);
		is_made[assembly->rows[i]] = true;
		out = align(end, MAXIMUM_ALIGNOF);
	}
	arena_give_back(arena, limit - out);
	assembly->parts.count = assembly->count = 0;
}

Selection
assembly_parse(Assembly *assembly, Column *column, Selection rows, uint16 *space, Arena *arena)
{
	Parts *parts = &assembly->parts;
	bool is_made[BATCH_ROWS] = {false};
	int count = 0;

	if (assembly->pause-- > 0)
		return rows;
	check_stack_depth();
	parts->count = assembly->count = 0;
	foreach_row(row, rows)
	{
		size_t first = parts->count;
		size_t most = first + column->sizes[row] + 1 + assembly->slot_count;

		if (UNLIKELY(column->sizes[row] > MOST_BYTES))
			continue;
		if (UNLIKELY(most > assembly->capacity))
			make_room(assembly, most);
		if (!assembly->cut(assembly->source, column->values[row].text, column->sizes[row], parts))
		{
			parts->count = first;
			continue;
		}
		assembly->rows[assembly->count] = row;
		assembly->ends[assembly->count++] = parts->count;
		if (parts->count >= BATCH_ROWS)
			finish(assembly, column, is_made, arena);
	}
	if (assembly->count > 0)
		finish(assembly, column, is_made, arena);
	foreach_row(row, rows)
	{
		space[count] = row;
		count += !is_made[row];
	}
	assembly->pause = count == rows.count && count >= PAUSE ? PAUSE : 0;
	return (Selection){space, count};
}
