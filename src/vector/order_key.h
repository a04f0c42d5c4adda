/*
 * order_key.h
 *		Sort keys: PostgreSQL's order of the values in columns, and words that are in that order.
 *
 * A value's word is an unsigned number that never contradicts the ascending order.  An integer or a
 * float is told from every other by its word.  A text has a word for each eight bytes.  That of a
 * decimal tells six places, or from a trillion on none.
 */
#ifndef HIVE_VECTOR_ORDER_KEY_H
#define HIVE_VECTOR_ORDER_KEY_H

#include "vector/cell.h"
#include "vector/order.h"

#include "utils/sortsupport.h"

/* So that a number of keys fits a byte, even with one added. */
#define ORDER_MAX_KEYS 254

#define ORDER_SIGN_BIT (UINT64CONST(1) << 63)

typedef enum OrderForm
{
	ORDER_INTEGER,
	ORDER_FLOAT,
	ORDER_DECIMAL,
	ORDER_BYTES,
	ORDER_COLLATED, /* a text that only its collation can compare; it has no words */
	ORDER_OTHER,	/* compared by the type's own function; it has no words */
} OrderForm;

typedef struct OrderKey
{
	int column; /* counted from 0 */
	ValueType type;
	OrderForm form;
	bool descending;
	bool nulls_first;

	/* The rest is private. */
	bool is_padded;
	Oid collation;
	SortSupport support;
	MemoryContext scratch;
} OrderKey;

/* Can it sort a type by that operator? */
extern bool order_key_is_possible(Oid type, Oid ordering);
extern OrderForm order_key_form(ValueKind kind, Oid collation);
extern OrderKey order_key(int column, ValueType type, Oid ordering, Oid collation,
						  bool nulls_first);

extern int order_compare_other(const OrderKey *key, Datum left, Datum right);
extern uint64 order_decimal_word(Value value, int32 size);

/* The order_rough_word of each row, by place in the selection. */
extern void order_rough_words(const OrderKey *key, const Column *column, Selection rows,
							  uint64 *words);

static ALWAYS_INLINE int32
order_text_size(const OrderKey *key, Value value, int32 size)
{
	return UNLIKELY(key->is_padded) ? order_trim(value.text, size) : size;
}

/* Negative if "left" comes first. */
static ALWAYS_INLINE int
order_compare(const OrderKey *key, Cell left, Cell right)
{
	int order;

	if (UNLIKELY(left.is_null || right.is_null))
		return key->nulls_first ? right.is_null - left.is_null : left.is_null - right.is_null;
	if (key->form == ORDER_OTHER)
		order = order_compare_other(key, left.value.datum, right.value.datum);
	else
		order = order_values(key->type.kind, left.value,
							 order_text_size(key, left.value, left.size), right.value,
							 order_text_size(key, right.value, right.size), key->collation);
	return key->descending ? -order : order;
}

static ALWAYS_INLINE uint64
order_integer_word(int64 integer)
{
	return (uint64) integer ^ ORDER_SIGN_BIT;
}

/* The two zeros have one word, and so have all NaNs. */
static ALWAYS_INLINE uint64
order_float_word(double real)
{
	Value value = {.real = real + 0.0};

	return isnan(real) ? UINT64_MAX
					   : (uint64) value.integer ^ ((uint64) (value.integer >> 63) | ORDER_SIGN_BIT);
}

/* No text holds a zero byte, so zeros can stand for what is past its end. */
static ALWAYS_INLINE uint64
order_text_word(const char *text, int32 size, int32 offset)
{
	return size <= offset
			   ? 0
			   : __builtin_bswap64(load_word(text + offset) & first_bytes(size - offset));
}

/* The first word, in the key's own direction and with a null in its place.  Some forms have just one. */
static ALWAYS_INLINE uint64
order_rough_word(const OrderKey *key, OrderForm form, Cell cell)
{
	uint64 word = 0;

	if (cell.is_null)
		return key->nulls_first ? 0 : UINT64_MAX;
	if (form == ORDER_INTEGER)
		word = order_integer_word(cell.value.integer);
	else if (form == ORDER_FLOAT)
		word = order_float_word(cell.value.real);
	else if (form == ORDER_DECIMAL)
		word = order_decimal_word(cell.value, cell.size);
	else if (form == ORDER_BYTES)
		word = order_text_word(cell.value.text, order_text_size(key, cell.value, cell.size), 0);
	return key->descending ? ~word : word;
}

#endif
