/*
 * builder.c
 *		Moves a result that has outgrown its block of the arena.
 */
#include "vector/builder.h"

#include "utils/memutils.h"

void
builder_grow(Builder *builder, uint64 more)
{
	const char *written = builder->arena->free;
	uint64 needed = builder->size + more;

	CHECK_FOR_INTERRUPTS();
	step_check_room(builder->arena, needed);
	arena_grow(builder->arena, Max(needed, Min(2 * builder->size, MaxAllocSize - PADDING - 1)));
	if (builder->size > 0)
		memcpy(builder->arena->free, written, builder->size);
}
