/*
 * utf8.h
 *		The bytes of UTF-8, for code that must also build without a server.
 */
#ifndef HIVE_UTF8_H
#define HIVE_UTF8_H

#include <stdbool.h>
#include <stdint.h>

/* Is it a byte of a character other than its first? */
static inline bool
utf8_continues(char byte)
{
	return (byte & 0xC0) == 0x80;
}

/* Writes up to four bytes, and returns their end. */
static inline char *
utf8_put(char *out, uint32_t code)
{
	static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
	int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	*out++ = (char) (leads[following] | code >> 6 * following);
	while (following-- > 0)
		*out++ = (char) (0x80 | (code >> 6 * following & 0x3F));
	return out;
}

#endif
