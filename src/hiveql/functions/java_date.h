/*
 * java_date.h
 *		The patterns of Java's SimpleDateFormat, in English and in UTC.
 *
 * Unlike the patterns of table options (value/date_pattern.h), these read leniently: February 30 is
 * in March, and whatever follows the pattern is ignored.  The calendar is Gregorian in all years, and
 * starts with the year 1.
 */
#ifndef HIVE_HIVEQL_FUNCTIONS_JAVA_DATE_H
#define HIVE_HIVEQL_FUNCTIONS_JAVA_DATE_H

#include "compat.h"

#include "datatype/timestamp.h"

#include "vector/builder.h"
#include "hiveql/runtime/cast.h"
#include "value/date_words.h"

#define JAVA_DATE_LETTERS "GyYMLwWDdFEuaHkKhmsSzZX"

/* As days from 2000. */
#define JAVA_DATE_FIRST_DAY (-730119)
#define JAVA_DATE_END_DAY (TIMESTAMP_END_JULIAN - POSTGRES_EPOCH_JDATE)

typedef struct JavaField
{
	char letter; /* NUL for a literal */
	int count;	 /* of the letter; of a literal, the byte */
} JavaField;

typedef struct JavaDate
{
	int count;
	JavaField fields[FLEXIBLE_ARRAY_MEMBER];
} JavaDate;

/* NULL if it is malformed. */
extern JavaDate *java_date_compile(const char *pattern);

/* For a time from JAVA_DATE_FIRST_DAY on. */
extern void java_date_print(const JavaDate *pattern, Timestamp time, Builder *out);

/* False also if the time would be out of range. */
extern bool java_date_parse(const JavaDate *pattern, Slice text, Timestamp *time);

/* The day, from 2000, of a date whose month and day may be out of their ranges. */
extern bool java_date_lenient_day(int64 year, int64 month, int64 day, int64 *days);

/* Sunday is 0. */
static ALWAYS_INLINE int
java_date_weekday(int64 days)
{
	return (int) (days + 6 - cast_divide_down(days + 6, 7) * 7);
}

#endif
