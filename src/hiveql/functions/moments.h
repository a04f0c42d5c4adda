/*
 * moments.h
 *		An argument that is a string, a date or a timestamp, as Hive's date functions read it.
 *
 * Each returns false if it is none, or lies before the year 1 or after the last timestamp.
 */
#ifndef HIVE_HIVEQL_FUNCTIONS_MOMENTS_H
#define HIVE_HIVEQL_FUNCTIONS_MOMENTS_H

#include "hiveql/functions/java_date.h"

#include "catalog/pg_type.h"

#include "hiveql/runtime/define.h"

/* By the patterns yyyy-MM-dd, yyyy-MM-dd HH:mm:ss and HH:mm:ss. */
typedef enum MomentForm
{
	MOMENT_DAY,
	MOMENT_WHOLE,
	MOMENT_CLOCK,
} MomentForm;

extern bool moment_parse(MomentForm form, Slice text, Timestamp *time);

/* A string that is not a whole timestamp stands for the date that it starts with. */
extern bool moment_time(const ValueType *type, StepArg arg, Timestamp *time);

static ALWAYS_INLINE bool
moment_is_in_range(int64 days)
{
	return days >= JAVA_DATE_FIRST_DAY && days < JAVA_DATE_END_DAY;
}

/* As days from 2000. */
static ALWAYS_INLINE bool
moment_day(const ValueType *type, StepArg arg, int64 *days)
{
	if (type->kind == VALUE_TEXT)
	{
		const char *text = arg.value.text;
		Timestamp time;

		if (LIKELY(arg.size == 10 || (arg.size > 10 && (uint8) (text[10] - '0') > 9)) &&
			LIKELY(calendar_parse_date(text, 10, days)))
			return true;
		if (!moment_parse(MOMENT_DAY, (Slice){text, arg.size, false}, &time))
			return false;
		*days = cast_divide_down(time, USECS_PER_DAY);
		return true;
	}
	*days = type->oid == DATEOID ? arg.value.integer
								 : cast_divide_down(arg.value.integer, USECS_PER_DAY);
	return moment_is_in_range(*days);
}

/* In a step: declares a variable for an argument, or returns NULL. */
#define TAKE_DAY(variable, n) \
	int64 variable; \
	if (UNLIKELY(!moment_day(ARG_TYPE(n), args[n], &(variable)))) \
	RETURN_NULL()

#define TAKE_TIME(variable, n) \
	Timestamp variable; \
	if (UNLIKELY(!moment_time(ARG_TYPE(n), args[n], &(variable)))) \
	RETURN_NULL()

#endif
