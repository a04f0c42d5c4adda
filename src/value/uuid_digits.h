/*
 * uuid_digits.h
 *		A uuid from and to its usual 36 characters.  Needs no server.
 */
#ifndef HIVE_VALUE_UUID_DIGITS_H
#define HIVE_VALUE_UUID_DIGITS_H

#include "portable.h"

#define UUID_BYTES 16
#define UUID_CHARACTERS 36

/* Eight hexadecimal digits as four bytes.  Any other character leaves a bit in "wrong". */
static ALWAYS_INLINE uint64_t
uuid_join(uint64_t word, uint64_t *wrong)
{
	uint64_t lower = word | EACH_BYTE(0x20);
	uint64_t digits = (word + EACH_BYTE(0x80 - '0')) & ~(word + EACH_BYTE(0x7F - '9'));
	uint64_t letters = (lower + EACH_BYTE(0x80 - 'a')) & ~(lower + EACH_BYTE(0x7F - 'f'));

	*wrong |= (word | ~(digits | letters)) & EACH_BYTE(0x80);
	word = (word & EACH_BYTE(0x0F)) + (word >> 6 & EACH_BYTE(1)) * 9;
	word = (word << 4 | word >> 8) & UINT64_C(0x00FF00FF00FF00FF);
	word = (word | word >> 8) & UINT64_C(0x0000FFFF0000FFFF);
	return (uint32_t) (word | word >> 16);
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
	uint64_t wrong = 0;

	if (length != UUID_CHARACTERS || text[8] != '-' || text[13] != '-' || text[18] != '-' ||
		text[23] != '-')
		return false;

	uint64_t first = uuid_join(load_word(text), &wrong);
	uint64_t second = uuid_join(uuid_load_groups(text + 9), &wrong);
	uint64_t third = uuid_join(uuid_load_groups(text + 19), &wrong);
	uint64_t fourth = uuid_join(load_word(text + 28), &wrong);

	store_word(bytes, first | second << 32);
	store_word(bytes + 8, third | fourth << 32);
	return wrong == 0;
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
