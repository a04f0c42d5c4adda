/*
 * builder.h
 *		A text whose size is not known beforehand.
 *
 * It is written in the free end of an arena, so nothing else may be taken from the arena
 * until it is finished.  One that is abandoned costs nothing.
 */
#ifndef HIVE_VECTOR_BUILDER_H
#define HIVE_VECTOR_BUILDER_H

#include "vector/step.h"

typedef struct Builder
{
	Arena *arena;
	size_t size;
} Builder;

extern void builder_grow(Builder *builder, uint64 more);

static ALWAYS_INLINE Builder
builder_start(StepCall *call)
{
	return (Builder){call->arena, 0};
}

/* Where up to that many more bytes may be written; add to the size those that were. */
static ALWAYS_INLINE char *
builder_room(Builder *builder, uint64 more)
{
	if (UNLIKELY(builder->size + more >= builder->arena->room))
		builder_grow(builder, more);
	return builder->arena->free + builder->size;
}

static ALWAYS_INLINE void
builder_add(Builder *builder, const char *bytes, size_t size)
{
	memcpy(builder_room(builder, size), bytes, size);
	builder->size += size;
}

static ALWAYS_INLINE void
builder_add_padded(Builder *builder, const char *text, size_t size)
{
	copy_padded(builder_room(builder, size), text, size);
	builder->size += size;
}

static ALWAYS_INLINE void
builder_add_byte(Builder *builder, char byte)
{
	*builder_room(builder, 1) = byte;
	builder->size++;
}

static inline void
builder_add_string(Builder *builder, const char *string)
{
	builder_add(builder, string, strlen(string));
}

static inline void
builder_repeat(Builder *builder, char byte, int64 count)
{
	if (count <= 0)
		return;
	memset(builder_room(builder, count), byte, count);
	builder->size += count;
}

static ALWAYS_INLINE Slice
builder_finish(Builder *builder)
{
	return (Slice){arena_allocate(builder->arena, builder->size), (int32) builder->size, false};
}

#endif
