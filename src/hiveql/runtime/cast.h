/*
 * cast.h
 *		Hive's casts between scalars.
 *
 * A value that has no counterpart gives NULL.  An integer that Hive would wrap raises an error.
 */
#ifndef HIVE_HIVEQL_RUNTIME_CAST_H
#define HIVE_HIVEQL_RUNTIME_CAST_H

#include "hiveql/runtime/item.h"

/* The value is not null.  "typmod" is the target's.  Raises an error if there is no such cast. */
extern HiveItem runtime_cast(HiveKind from, HiveKind to, int32 typmod, HiveItem value,
							 Arena *arena);

/* Rounds a decimal to the scale of a typmod, which may be -1.  NULL if it has too many digits. */
extern HiveItem runtime_fit_decimal(HiveItem value, int32 typmod);

/* From a function's arguments.  A precision of 0 sets no bounds. */
static inline int32
runtime_decimal_typmod(int64 precision, int64 scale)
{
	if (UNLIKELY(scale < 0 || scale > precision || precision > HIVE_MAX_PRECISION))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("Hive has no type decimal(%d,%d)", (int) precision, (int) scale));
	return precision == 0 ? -1 : (int32) (precision << 16 | scale) + VARHDRSZ;
}

/* digits / 10^scale, for a scale of up to 38. */
extern HiveItem runtime_decimal(Wide digits, int scale);

/*
 * A padded text as a date or a timestamp; either may be spelt as the other.  Days, hours, minutes
 * and seconds past their ends roll over, as in Java.  Both count from 2000.
 */
extern bool runtime_parse_date(const char *text, int length, int64 *days);
extern bool runtime_parse_timestamp(const char *text, int length, int64 *microseconds);

/* A scalar as its cast to a string has it, but that a boolean is in lower case and a char padded. */
extern HiveItem runtime_spell(HiveKind kind, HiveItem value, Arena *arena);

/* The greatest value of an integer type. */
static ALWAYS_INLINE int64
runtime_greatest(HiveKind kind)
{
	return PG_INT64_MAX >> (64 - (8 << (kind - HIVE_TINYINT)));
}

static ALWAYS_INLINE bool
runtime_integer_fits(HiveKind kind, int64 number)
{
	return number <= runtime_greatest(kind) && number >= -runtime_greatest(kind) - 1;
}

extern NO_RETURN void runtime_refuse_range(HiveKind kind);

/* Rounds down, as the day of a time before the epoch needs. */
static ALWAYS_INLINE int64
cast_divide_down(int64 number, int64 unit)
{
	return number / unit - (number % unit < 0);
}

#endif
