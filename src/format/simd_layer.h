/*
 * simd_layer.h
 *		Builds a SimdLayer from the primitives of one instruction set.
 *
 * Each simd_*.c includes this after defining SIMD_TARGET and these primitives.  Bit i of a mask
 * stands for byte i of a block.
 *
 *		block_load(data)				64 bytes, as a Block
 *		block_equal(block, byte)		the mask of the bytes equal to that one
 *		block_at_least(block, byte)		the mask of the bytes not below it; it is 0x80 or more
 *		block_between(block, a, b)		the mask of the bytes from a to b, which are below 0x7F
 *		block_has_any(block, a, b, c)	whether any byte is one of these
 *		summary_start, _add, _unusual	whether any block held a NUL or a byte outside ASCII
 *		mask_prefix_xor(mask)			bit i is the XOR of bits 0 to i
 *		mask_offsets(out, base, mask, density)
 *										base + i for each set bit; may store up to 64 entries
 */
#ifndef HIVE_FORMAT_SIMD_LAYER_H
#define HIVE_FORMAT_SIMD_LAYER_H

#include "format/tokenizer_blocks.h"

static SIMD_TARGET void
mark_json(const char *data, uint32_t length, char *string_stops, char *digit_stops)
{
	for (size_t at = 0; at < length; at += 64)
	{
		Block block = block_load(data + at);

		store_word(string_stops + at / 8, block_equal(block, '"') | block_equal(block, '\\') |
											  block_between(block, 0, 0x1F));
		store_word(digit_stops + at / 8, ~block_between(block, '0', '9'));
	}
}

/* Or the compiler makes a comparison wait for the mask that its result is joined with. */
static ALWAYS_INLINE uint64_t
as_word(uint64_t mask)
{
	__asm__("" : "+r"(mask));
	return mask;
}

static SIMD_TARGET ALWAYS_INLINE uint64_t
bytes_equal(Block block, uint8_t byte)
{
	return as_word(block_equal(block, byte));
}

/* The bytes at fault among numbers, given all their bytes and the first of each. */
static SIMD_TARGET ALWAYS_INLINE uint64_t
wrong_in_numbers(Block block, uint64_t numbers, uint64_t starts)
{
	uint64_t digits = as_word(block_between(block, '0', '9')) & numbers;
	uint64_t signs = bytes_equal(block, '-') & starts;
	uint64_t points = bytes_equal(block, '.') & numbers;
	uint64_t firsts = (starts & ~signs) | signs << 1;

	/* The sum carries from each point to the byte after its digits. */
	return (numbers & ~(digits | signs | points)) | ((firsts | points << 1) & ~digits) |
		   ((firsts & bytes_equal(block, '0')) << 1 & digits) | ((digits + (points << 1)) & points);
}

static SIMD_TARGET uint64_t
flat_json(const char *data)
{
	const bool is_object = *data == '{';
	Block block = block_load(data);
	uint64_t quotes = bytes_equal(block, '"');
	uint64_t inside = mask_prefix_xor(quotes);
	uint64_t strings = inside | quotes;
	uint64_t closers = bytes_equal(block, is_object ? '}' : ']') & ~strings;
	uint64_t within = (closers - 1) & ~closers & ~UINT64_C(1);
	uint64_t bare = within & ~strings;
	uint64_t commas = bytes_equal(block, ',') & bare;
	uint64_t colons = is_object ? bytes_equal(block, ':') & bare : 0;
	uint64_t ends = commas | colons | (closers & -closers);
	uint64_t after = (1 | commas | colons) << 1;
	uint64_t spaces = bytes_equal(block, ' ') & after;
	uint64_t starts = after + spaces;
	uint64_t wrong = (bytes_equal(block, '\\') | as_word(block_between(block, 0, 0x1F))) & within;

	wrong |= (quotes & inside & within & ~starts) | ((quotes & ~inside & within) << 1 & ~ends) |
			 (after & ends) | wrong_in_numbers(block, bare & ~(ends | spaces), starts & ~quotes);
	if (is_object)
	{
		/* Every other end is a colon, and follows a string. */
		wrong |= ((mask_prefix_xor(ends) & ends) ^ colons) | (colons & ~(quotes << 1));
	}
	return wrong == 0 && closers != 0 ? ends : 0;
}

static SIMD_TARGET int
split_line(const Syntax *syntax, const char *data, uint32_t start, uint32_t end, uint32_t *ends,
		   bool *has_doubled_quotes)
{
	const uint8_t delimiter = syntax->delimiter[0];
	const uint8_t quote = syntax->quote != SYNTAX_NONE ? syntax->quote : '\n';
	const uint8_t escape = syntax->escape != SYNTAX_NONE ? syntax->escape : '\n';
	Carry carry = {.field_start = 1};
	uint64_t doubled = 0;
	uint32_t *out = ends;

	for (uint32_t at = start; at < end; at += 64)
	{
		uint64_t valid = UINT64_MAX >> (end - at < 64 ? 64 - (end - at) : 0);
		Block block = block_load(data + at);
		Marks marks = {.delimiters = block_equal(block, delimiter) & valid};

		if (UNLIKELY((block_equal(block, escape) & valid) != 0 ||
					 !resolve_quotes(block_equal(block, quote) & valid, valid, &carry, &marks) ||
					 out - ends >= TOKENS_MAX_FIELDS))
			return 0;
		doubled |= marks.escapes;
		mask_offsets(out, at, marks.delimiters, 8);
		out += __builtin_popcountll(marks.delimiters);
	}
	*out++ = end;
	*has_doubled_quotes = doubled != 0;
	return carry.in_quotes || out - ends > TOKENS_MAX_FIELDS ? 0 : (int) (out - ends);
}

#define SIMD_LAYER(name, available) \
	{ \
		name, available, tokenize, find_all, valid_utf8, mark_json, flat_json, split_line \
	}

#endif
