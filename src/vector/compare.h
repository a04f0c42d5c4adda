/*
 * compare.h
 *		The variants of the comparison kernels.
 */
#ifndef HIVE_VECTOR_COMPARE_H
#define HIVE_VECTOR_COMPARE_H

#include "vector/kernel.h"

/* The orders at which an operator is true.  Bit 1 + order, so one kernel serves all six. */
#define COMPARE_LESS 1
#define COMPARE_EQUAL 2
#define COMPARE_GREATER 4
#define COMPARE_UNEQUAL (COMPARE_LESS | COMPARE_GREATER)
#define COMPARE_ORDERS 7

/* Trailing spaces don't count. */
#define COMPARE_PADDED 8

/* The variant of a comparison function, or 0 if it has no kernel. */
extern int compare_variant(Oid function, Oid collation);

/* Rows of a table of kernels. */
/* clang-format off */
#define EQUALITIES(prefix, kernel, flags, accepts) \
	{prefix##EQ, kernel, (flags) | COMPARE_EQUAL, accepts}, \
	{prefix##NE, kernel, (flags) | COMPARE_UNEQUAL, accepts}
#define INEQUALITIES(prefix, kernel, flags, accepts) \
	{prefix##LT, kernel, (flags) | COMPARE_LESS, accepts}, \
	{prefix##LE, kernel, (flags) | COMPARE_LESS | COMPARE_EQUAL, accepts}, \
	{prefix##GT, kernel, (flags) | COMPARE_GREATER, accepts}, \
	{prefix##GE, kernel, (flags) | COMPARE_GREATER | COMPARE_EQUAL, accepts}
#define COMPARISONS(prefix, kernel) \
	EQUALITIES(prefix, kernel, 0, NULL), INEQUALITIES(prefix, kernel, 0, NULL)
/* clang-format on */

#endif
