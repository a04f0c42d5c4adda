/*
 * compare.c
 *		Kernels for =, <>, <, <=, > and >=.
 */
#include "vector/compare.h"

#include "utils/uuid.h"

#include "vector/order.h"

typedef int (*Order)(const Column *left, const Column *right, size_t row, Oid collation);

static ALWAYS_INLINE void
compare_each(KernelCall *call, Order order, Oid collation)
{
	const Column *left = call->args[0];
	const Column *right = call->args[1];
	Column *result = call->result;
	const int accepted = call->variant;
	const Selection rows = call->rows;

	foreach_row(row, rows)
		result->values[row].integer = accepted >> (1 + order(left, right, row, collation)) & 1;
}

static ALWAYS_INLINE int
by_integer(const Column *left, const Column *right, size_t row, Oid collation)
{
	return order_integers(left->values[row].integer, right->values[row].integer);
}

static ALWAYS_INLINE int
by_float(const Column *left, const Column *right, size_t row, Oid collation)
{
	return order_floats(left->values[row].real, right->values[row].real);
}

static ALWAYS_INLINE int
by_decimal(const Column *left, const Column *right, size_t row, Oid collation)
{
	return decimal_compare(left->values[row], left->sizes[row], right->values[row],
						   right->sizes[row]);
}

static ALWAYS_INLINE int
by_text(const Column *left, const Column *right, size_t row, Oid collation)
{
	return order_texts(left->values[row].text, left->sizes[row], right->values[row].text,
					   right->sizes[row], collation);
}

static ALWAYS_INLINE int
by_padded_text(const Column *left, const Column *right, size_t row, Oid collation)
{
	const char *first = left->values[row].text;
	const char *second = right->values[row].text;

	return order_texts(first, order_trim(first, left->sizes[row]), second,
					   order_trim(second, right->sizes[row]), collation);
}

/* Good only for = and <>. */
static ALWAYS_INLINE int
by_bytes(const Column *left, const Column *right, size_t row, Oid collation)
{
	return !order_same_bytes(left->values[row].text, left->sizes[row], right->values[row].text,
							 right->sizes[row]);
}

static ALWAYS_INLINE int
by_uuid(const Column *left, const Column *right, size_t row, Oid collation)
{
	return order_integers(memcmp(left->values[row].text, right->values[row].text, UUID_LEN), 0);
}

static void
compare_uuids(KernelCall *call)
{
	compare_each(call, by_uuid, InvalidOid);
}

static void
compare_integers(KernelCall *call)
{
	compare_each(call, by_integer, InvalidOid);
}

static void
compare_floats(KernelCall *call)
{
	compare_each(call, by_float, InvalidOid);
}

static void
compare_decimals(KernelCall *call)
{
	compare_each(call, by_decimal, InvalidOid);
}

static void
compare_texts(KernelCall *call)
{
	int orders = call->variant & COMPARE_ORDERS;
	bool by_equality = orders == COMPARE_EQUAL || orders == COMPARE_UNEQUAL;
	Oid collation = by_equality ? InvalidOid : order_collation(call->collation);

	if (call->variant & COMPARE_PADDED)
		compare_each(call, by_padded_text, collation);
	else if (by_equality)
		compare_each(call, by_bytes, collation);
	else
		compare_each(call, by_text, collation);
}

const Kernel compare_kernels[] = {
	COMPARISONS(F_BOOL, compare_integers),
	COMPARISONS(F_INT2, compare_integers),
	COMPARISONS(F_INT24, compare_integers),
	COMPARISONS(F_INT28, compare_integers),
	COMPARISONS(F_INT4, compare_integers),
	COMPARISONS(F_INT42, compare_integers),
	COMPARISONS(F_INT48, compare_integers),
	COMPARISONS(F_INT8, compare_integers),
	COMPARISONS(F_INT82, compare_integers),
	COMPARISONS(F_INT84, compare_integers),
	COMPARISONS(F_DATE_, compare_integers),
	COMPARISONS(F_TIMESTAMP_, compare_integers),
	COMPARISONS(F_TIMESTAMPTZ_, compare_integers),
	COMPARISONS(F_FLOAT4, compare_floats),
	COMPARISONS(F_FLOAT48, compare_floats),
	COMPARISONS(F_FLOAT8, compare_floats),
	COMPARISONS(F_FLOAT84, compare_floats),
	COMPARISONS(F_NUMERIC_, compare_decimals),
	EQUALITIES(F_TEXT, compare_texts, 0, kernel_bytes_decide),
	INEQUALITIES(F_TEXT_, compare_texts, 0, kernel_bytes_decide),
	EQUALITIES(F_BPCHAR, compare_texts, COMPARE_PADDED, kernel_bytes_decide),
	INEQUALITIES(F_BPCHAR, compare_texts, COMPARE_PADDED, kernel_bytes_decide),
	{0},
};

/* For types that a column holds as Datums, which order.h knows nothing of. */
const Kernel compare_datum_kernels[] = {
	COMPARISONS(F_TIME_, compare_integers),
	COMPARISONS(F_UUID_, compare_uuids),
	{0},
};

int
compare_variant(Oid function, Oid collation)
{
	const Kernel *kernel = compare_kernels;

	while (OidIsValid(kernel->function) && kernel->function != function)
		kernel++;
	return kernel->accepts == NULL || kernel->accepts(collation, NIL) ? kernel->variant : 0;
}
