/*
 * uuid_digits.h
 *		A uuid from and to its usual 36 characters.  Needs no server.
 */
#ifndef HIVE_VALUE_UUID_DIGITS_H
#define HIVE_VALUE_UUID_DIGITS_H

#include "value/lanes.h"

#define UUID_BYTES 16
#define UUID_CHARACTERS 36

typedef uint8_t UuidDigits __attribute__((vector_size(LANES)));
typedef uint16_t UuidPairs __attribute__((vector_size(LANES)));
typedef uint8_t UuidHalf __attribute__((vector_size(LANES / 2)));

/* Sixteen hexadecimal digits as eight bytes.  Returns the lanes that hold such a digit. */
static ALWAYS_INLINE Lanes
uuid_join(uint64_t front, uint64_t back, char *bytes)
{
	UuidDigits text = (UuidDigits) (Halves){little_endian(front), little_endian(back)};
	Lanes letters = (UuidDigits) ((text | 0x20) - 'a') < 6;
	UuidPairs pairs = (UuidPairs) ((text & 0x0F) + ((UuidDigits) letters & 9));
	UuidHalf joined = __builtin_convertvector(
		little_endian(1) == 1 ? pairs << 4 | pairs >> 8 : pairs >> 4 | pairs, UuidHalf);

	memcpy(bytes, &joined, sizeof(joined));
	return letters | ((UuidDigits) (text - '0') < 10);
}

/* Two groups of four characters, with a hyphen between them. */
static ALWAYS_INLINE uint64_t
uuid_load_groups(const char *text)
{
	return (uint32_t) load_word(text) | load_word(text + 5) << 32;
}

/* Keeps the contract of number.h. */
static ALWAYS_INLINE bool
uuid_parse(const char *text, uint32_t length, char *bytes)
{
	if (length != UUID_CHARACTERS || text[8] != '-' || text[13] != '-' || text[18] != '-' ||
		text[23] != '-')
		return false;

	return lanes_mask(uuid_join(load_word(text), uuid_load_groups(text + 9), bytes) &
					  uuid_join(uuid_load_groups(text + 19), load_word(text + 28), bytes + 8)) ==
		   0xFFFF;
}

/* Four bytes as eight hexadecimal digits. */
static ALWAYS_INLINE uint64_t
uuid_split(uint32_t bytes)
{
	uint64_t word = (bytes | (uint64_t) bytes << 16) & UINT64_C(0x0000FFFF0000FFFF);

	word = (word | word << 8) & UINT64_C(0x00FF00FF00FF00FF);
	word = (word >> 4 | word << 8) & EACH_BYTE(0x0F);
	return word + EACH_BYTE('0') + ((word + EACH_BYTE(6)) >> 4 & EACH_BYTE(1)) * ('a' - '9' - 1);
}

static ALWAYS_INLINE void
uuid_store_groups(char *out, uint64_t digits)
{
	store_word(out, digits << 8 | '-');
	store_word(out + 5, digits >> 32 << 8 | '-');
}

/* Returns the end of the text. */
static ALWAYS_INLINE char *
uuid_print(char *out, const char *bytes)
{
	uint64_t front = load_word(bytes);
	uint64_t back = load_word(bytes + 8);

	store_word(out, uuid_split((uint32_t) front));
	uuid_store_groups(out + 8, uuid_split(front >> 32));
	uuid_store_groups(out + 18, uuid_split((uint32_t) back));
	store_word(out + 28, uuid_split(back >> 32));
	return out + UUID_CHARACTERS;
}

#endif
