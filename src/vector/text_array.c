/*
 * text_array.c
 *		Writes an array of texts.
 */
#include "vector/text_array.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/memutils.h"

#include "vector/step.h"

#define HEADER_SIZE ARR_OVERHEAD_NONULLS(1)

TextArray
text_array_start(Arena *arena, size_t expected_bytes)
{
	size_t room = Min(HEADER_SIZE + expected_bytes + 64, MaxAllocSize);

	return (TextArray){arena, memset(MemoryContextAlloc(arena->memory, room), 0, HEADER_SIZE),
					   HEADER_SIZE, room, 0};
}

static void
grow(TextArray *array, size_t end)
{
	CHECK_FOR_INTERRUPTS();
	step_check_room(array->arena, end);
	array->room = Min(2 * end, MaxAllocSize);
	array->data = repalloc(array->data, array->room);
}

void
text_array_add(TextArray *array, const char *bytes, size_t size)
{
	size_t end = array->size + INTALIGN(VARHDRSZ + size);

	if (UNLIKELY(end > array->room))
		grow(array, end);

	char *element = array->data + array->size;

	/* Arrays are compared and hashed as bytes in places, so the padding is zeros. */
	memset(array->data + end - sizeof(int32), 0, sizeof(int32));
	SET_VARSIZE(element, VARHDRSZ + size);
	memcpy(VARDATA(element), bytes, size);
	array->size = end;
	array->count++;
}

Datum
text_array_finish(TextArray *array)
{
	ArrayType *header = (ArrayType *) array->data;

	SET_VARSIZE(header, array->count > 0 ? array->size : sizeof(ArrayType));
	header->ndim = array->count > 0;
	header->elemtype = TEXTOID;
	if (array->count > 0)
	{
		ARR_DIMS(header)[0] = ArrayGetNItems(1, &array->count);
		ARR_LBOUND(header)[0] = 1;
	}
	return PointerGetDatum(header);
}
