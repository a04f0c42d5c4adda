/*
 * order.h
 *		PostgreSQL's order and equality for the values in columns.  Each order is -1, 0 or 1.
 */
#ifndef HIVE_VECTOR_ORDER_H
#define HIVE_VECTOR_ORDER_H

#include "value/decimal.h"

#include <langinfo.h>
#include <math.h>

#include "catalog/pg_collation.h"
#include "utils/varlena.h"

static ALWAYS_INLINE int
order_integers(int64 left, int64 right)
{
	return (left > right) - (left < right);
}

/* NaN equals itself, and comes after every other value. */
static ALWAYS_INLINE int
order_floats(double left, double right)
{
	if (UNLIKELY(isunordered(left, right)))
		return (isnan(left) != 0) - (isnan(right) != 0);
	return (left > right) - (left < right);
}

/* char(n) compares without its trailing spaces. */
static ALWAYS_INLINE int32
order_trim(const char *text, int32 size)
{
	while (size > 0 && text[size - 1] == ' ')
		size--;
	return size;
}

/* In a locale that has no rules for it, such as C.UTF-8 since 2.35, glibc's strcoll is strcmp. */
static inline bool
order_lacks_rules(Oid collation)
{
#ifdef __GLIBC__
	pg_locale_t locale = pg_newlocale_from_collation(collation);
	union
	{
		const char *answer;
		uint32 count;
	} rules;

	if (locale != NULL && locale->provider != COLLPROVIDER_LIBC)
		return false;
	rules.answer = locale ? nl_langinfo_l(_NL_COLLATE_NRULES, locale->info.lt)
						  : nl_langinfo(_NL_COLLATE_NRULES);
	return rules.count == 0;
#else
	return false;
#endif
}

/* The collation to give order_texts: InvalidOid if it is the order of the bytes. */
static inline Oid
order_collation(Oid collation)
{
	return !OidIsValid(collation) || compat_collation_is_c(collation) ||
				   order_lacks_rules(collation)
			   ? InvalidOid
			   : collation;
}

static ALWAYS_INLINE int
order_texts(const char *left, int32 left_size, const char *right, int32 right_size, Oid collation)
{
	if (OidIsValid(collation))
		return order_integers(varstr_cmp(left, left_size, right, right_size, collation), 0);

	int32 shared = Min(left_size, right_size);
	uint64 first = __builtin_bswap64(load_word(left) & first_bytes(shared));
	uint64 second = __builtin_bswap64(load_word(right) & first_bytes(shared));

	if (first != second)
		return (first > second) - (first < second);

	int rest = shared > 8 ? memcmp(left + 8, right + 8, shared - 8) : 0;

	return order_integers(rest != 0 ? rest : left_size - right_size, 0);
}

/* For any kind but VALUE_DATUM. */
static ALWAYS_INLINE int
order_values(ValueKind kind, Value left, int32 left_size, Value right, int32 right_size,
			 Oid collation)
{
	switch (kind)
	{
		case VALUE_FLOAT:
			return order_floats(left.real, right.real);
		case VALUE_DECIMAL:
			return decimal_compare(left, left_size, right, right_size);
		case VALUE_TEXT:
			return order_texts(left.text, left_size, right.text, right_size, collation);
		default:
			return order_integers(left.integer, right.integer);
	}
}

/* Without a branch, for texts of up to 16 bytes. */
static ALWAYS_INLINE bool
order_same_bytes(const char *left, int32 left_size, const char *right, int32 right_size)
{
	uint64 difference = (uint32) (left_size ^ right_size) |
						((load_word(left) ^ load_word(right)) & first_bytes(right_size)) |
						((load_word(left + 8) ^ load_word(right + 8)) & next_bytes(right_size));

	if (UNLIKELY(right_size > 16) && difference == 0)
		return memcmp(left + 16, right + 16, right_size - 16) == 0;
	return difference == 0;
}

#endif
