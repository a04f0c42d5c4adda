/*
 * text.h
 *		What the kernels for texts share.
 */
#ifndef HIVE_VECTOR_TEXT_H
#define HIVE_VECTOR_TEXT_H

#include "vector/kernel.h"

/* A kernel that needs some times the room of a text, or long to go through it, rejects a bigger one. */
#define TEXT_MODEST_SIZE (1024 * 1024)

/* The characters that take up to three bytes in UTF-8. */
#define TEXT_BASIC_CHARACTERS 0x10000

/* For Kernel.accepts: is one text in another just where its bytes are? */
extern bool text_search_by_bytes(Oid collation, List *args);

extern bool text_is_integer_type(Oid type);

/* What the output function of its type gives for a value that is not null, or NULL if only that knows. */
extern const char *text_of_value(const ValueType *type, Value value, int32 *size, Arena *arena);

/* The first character of valid UTF-8; TEXT_BASIC_CHARACTERS for any that is not among those. */
static ALWAYS_INLINE uint32
text_character(const char *text, int32 *length)
{
	const uint8 *bytes = (const uint8 *) text;
	uint32 two = (bytes[0] & 0x1F) << 6 | (bytes[1] & 0x3F);

	*length = 1 + (bytes[0] >= 0x80);
	if (LIKELY(bytes[0] < 0xE0))
		return bytes[0] ^ ((bytes[0] ^ two) & -(uint32) (bytes[0] >> 7));
	*length = bytes[0] < 0xF0 ? 3 : 4;
	return bytes[0] < 0xF0 ? two << 6 | (bytes[2] & 0x3F) : TEXT_BASIC_CHARACTERS;
}

static ALWAYS_INLINE bool
text_is_ascii(const Column *column, size_t row)
{
	return column->is_ascii || is_plain_ascii(column->values[row].text, column->sizes[row]);
}

/* Do the first "size" bytes of two padded texts agree? */
static ALWAYS_INLINE bool
text_same_start(const char *left, const char *right, int32 size)
{
	return ((load_word(left) ^ load_word(right)) & first_bytes(size)) == 0 &&
		   (size <= 8 || memcmp(left + 8, right + 8, size - 8) == 0);
}

/* Where a padded text that is not empty first occurs in another, or -1. */
static ALWAYS_INLINE int32
text_find(const char *text, int32 size, const char *wanted, int32 wanted_size)
{
	/* Try eight places at a time, by their first and last bytes; but that could be quadratic. */
	if (UNLIKELY(size > 256 && wanted_size > 8))
	{
		const char *found = memmem(text, size, wanted, wanted_size);

		return found ? (int32) (found - text) : -1;
	}
	for (int32 at = 0; at <= size - wanted_size; at += 8)
	{
		uint64 apart =
			(load_word(text + at) ^ EACH_BYTE(wanted[0])) |
			(load_word(text + at + wanted_size - 1) ^ EACH_BYTE(wanted[wanted_size - 1]));

		for (uint64 places = (apart - EACH_BYTE(1)) & ~apart & EACH_BYTE(0x80); places != 0;
			 places &= places - 1)
		{
			int32 place = at + __builtin_ctzll(places) / 8;

			if (place <= size - wanted_size && text_same_start(text + place, wanted, wanted_size))
				return place;
		}
	}
	return -1;
}

#endif
