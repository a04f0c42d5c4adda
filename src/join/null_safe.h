/*
 * null_safe.h
 *		Keys for a join in which a null matches a null.
 *
 * "a IS NOT DISTINCT FROM b" and "a = b OR a IS NULL AND b IS NULL" both imply
 * "coalesce(a, 0) = coalesce(b, 0)", which can be hashed.
 */
#ifndef HIVE_JOIN_NULL_SAFE_H
#define HIVE_JOIN_NULL_SAFE_H

#include "compat.h"

/* The equality that such a condition implies; NULL for any other. */
extern OpExpr *null_safe_key(Expr *condition);

#endif
