/*
 * keys.h
 *		Grouping keys: from columns to a few machine words that are equal just when the values are.
 *
 * A key starts one word wide, and is widened when a value needs more: a null in an integer key, a
 * longer text.  Widening only appends zero words.  What fits no width is interned, and stands in
 * the words as a pointer to its one copy.
 */
#ifndef HIVE_AGGREGATE_KEYS_H
#define HIVE_AGGREGATE_KEYS_H

#include "value/column.h"

#define KEY_MAX_WIDTH 4

typedef struct KeySpec
{
	ValueType type;
	Oid equality; /* a hashable operator */
	Oid collation;
} KeySpec;

typedef enum KeyForm
{
	KEY_WORD, /* an integer, a time, or the bits of a float */
	KEY_DECIMAL,
	KEY_TEXT,
	KEY_UUID,
	KEY_OTHER, /* compared by the type's own functions */
} KeyForm;

typedef struct Key
{
	ValueType type;
	KeyForm form;

	/*
	 * Equal values look the same.  If not, as with 0 and -0, the words can't give the value back.
	 */
	bool is_exact;

	int width;

	/* The rest is private. */
	bool is_padded;
	bool is_closed; /* a value that is not interned yet is not added, and equals none */
	Oid collation;
	FmgrInfo hash_function;
	FmgrInfo equal_function;
	uint64 seed;
	Column *canonical;
	struct interned_hash *interned;
	uint32 interned_count; /* it outlasts a reset, since the next filling is likely to be alike */
	Arena copies;		   /* of what is interned */
	MemoryContext scratch;
} Key;

extern void key_init(Key *key, const KeySpec *spec);

/* Forgets what was interned; the caller resets the memory. */
extern void key_reset(Key *key);

/* The column with each value in the one form that stands for all its equals. */
extern const Column *key_canonical(Key *key, const Column *column, Selection rows, Arena *arena);

/* Mixes a canonical column into hashes that are the same in every process.  Indexed by row. */
extern void key_hash(Key *key, const Column *column, Selection rows, uint64 *hashes);

/*
 * Writes the words of a canonical column for the nth selected row at words[n * stride].  Returns
 * the width needed: if that is more than the key has, the words are not usable.
 */
extern int key_encode(Key *key, const Column *column, Selection rows, uint64 *words, size_t stride,
					  MemoryContext memory);

/* The other way, for row n from words[n * stride].  Texts point into the words. */
extern void key_decode(const Key *key, const uint64 *words, size_t stride, Selection rows,
					   Column *column);

static ALWAYS_INLINE uint64
key_mix(uint64 left, uint64 right)
{
	/* With the two halves from one product, GCC passes them through the stack. */
	return (left * right) ^ (uint64) ((UnsignedWide) left * right >> 64);
}

/* An odd number with no pattern in its bits: 2^64 over the golden ratio. */
#define KEY_MULTIPLIER UINT64CONST(0x9E3779B97F4A7C15)

#endif
