/*
 * dates.c
 *		The parts of dates and times, and reckoning with days and months.
 */
#include "hiveql/functions/moments.h"

#include <math.h>

#include "utils/timestamp.h"

#include "value/print.h"

#define QUICK (STEP_INLINE | STEP_NEVER_FAILS)

/* The unit of months_between's fraction, and its places. */
#define SECONDS_PER_LONG_MONTH (31 * SECS_PER_DAY)
#define MONTHS_ROUNDING 1e8

#define IS_INTERVAL (ARG_TYPE(0)->kind == VALUE_DATUM)
#define ARG_INTERVAL ((const Interval *) DatumGetPointer(args[0].value.datum))

/* Its days and its time together. */
static int64
seconds_of(const Interval *interval)
{
	return (int64) (((Wide) interval->day * USECS_PER_DAY + interval->time) / USECS_PER_SEC);
}

DEFINE_FUNCTION(year, QUICK)
{
	if (UNLIKELY(IS_INTERVAL))
		RETURN_INTEGER(ARG_INTERVAL->month / MONTHS_PER_YEAR);
	TAKE_DAY(days, 0);
	RETURN_INTEGER(calendar_date((int32) days).year);
}

DEFINE_FUNCTION(quarter, STEP_NEVER_FAILS)
{
	TAKE_DAY(days, 0);
	RETURN_INTEGER((calendar_date((int32) days).month + 2) / 3);
}

DEFINE_FUNCTION(month, QUICK)
{
	if (UNLIKELY(IS_INTERVAL))
		RETURN_INTEGER(ARG_INTERVAL->month % MONTHS_PER_YEAR);
	TAKE_DAY(days, 0);
	RETURN_INTEGER(calendar_date((int32) days).month);
}

DEFINE_FUNCTION(day, QUICK)
{
	if (UNLIKELY(IS_INTERVAL))
		RETURN_INTEGER((int32) (seconds_of(ARG_INTERVAL) / SECS_PER_DAY));
	TAKE_DAY(days, 0);
	RETURN_INTEGER(calendar_date((int32) days).day);
}

DEFINE_FUNCTION(dayofweek, QUICK)
{
	TAKE_DAY(days, 0);
	RETURN_INTEGER(java_date_weekday(days) + 1);
}

static int64
monday_of(int64 days)
{
	return days - java_date_weekday(days - 1);
}

/* ISO 8601's: a week belongs to the year of its Thursday. */
DEFINE_FUNCTION(weekofyear, STEP_NEVER_FAILS)
{
	TAKE_DAY(days, 0);

	int64 thursday = monday_of(days) + 3;

	RETURN_INTEGER((thursday - calendar_days(calendar_date((int32) thursday).year, 1, 1)) / 7 + 1);
}

/* A string may be a time alone.  A date has no time of day, not even midnight. */
static ALWAYS_INLINE bool
clock_part(STEP_PARAMETERS, int64 seconds, int64 count)
{
	Timestamp time = ARG_INTEGER(0);

	if (UNLIKELY(IS_INTERVAL))
		RETURN_INTEGER(seconds_of(ARG_INTERVAL) / seconds % count);
	if (ARG_TYPE(0)->kind == VALUE_TEXT ? !moment_parse(MOMENT_WHOLE, ARG_TEXT(0), &time) &&
											  !moment_parse(MOMENT_CLOCK, ARG_TEXT(0), &time)
										: ARG_TYPE(0)->oid == DATEOID || TIMESTAMP_NOT_FINITE(time))
		RETURN_NULL();
	RETURN_INTEGER(((uint64) time - MIN_TIMESTAMP) / (seconds * USECS_PER_SEC) % count);
}

DEFINE_FUNCTION(hour, QUICK)
{
	return clock_part(STEP_ARGUMENTS, SECS_PER_HOUR, HOURS_PER_DAY);
}

DEFINE_FUNCTION(minute, QUICK)
{
	return clock_part(STEP_ARGUMENTS, SECS_PER_MINUTE, MINS_PER_HOUR);
}

DEFINE_FUNCTION(second, STEP_NEVER_FAILS)
{
	return clock_part(STEP_ARGUMENTS, 1, SECS_PER_MINUTE);
}

/* Some functions give a date as a string. */
static ALWAYS_INLINE bool
give_day(StepCall *call, StepResult *result, int64 days)
{
	if (!moment_is_in_range(days))
		RETURN_NULL();
	if (RESULT_TYPE->kind != VALUE_TEXT)
		RETURN_INTEGER(days);

	Builder out = builder_start(call);
	char *start = builder_room(&out, VALUE_PRINT_ROOM);
	const char *end = value_print_date(start, days);

	if (end == NULL)
		RETURN_NULL();
	out.size = end - start;
	RETURN_SLICE(builder_finish(&out));
}

DEFINE_FUNCTION(to_date, QUICK)
{
	TAKE_DAY(days, 0);
	RETURN_INTEGER(days);
}

DEFINE_FUNCTION(date_add, QUICK)
{
	TAKE_DAY(days, 0);
	return give_day(call, result, days + ARG_INTEGER(1));
}

DEFINE_FUNCTION(date_sub, QUICK)
{
	TAKE_DAY(days, 0);
	return give_day(call, result, days - ARG_INTEGER(1));
}

DEFINE_FUNCTION(datediff, QUICK)
{
	TAKE_DAY(end, 0);
	TAKE_DAY(start, 1);
	RETURN_INTEGER(end - start);
}

static bool
is_last_of_month(int64 days)
{
	return calendar_date((int32) days + 1).day == 1;
}

DEFINE_FUNCTION(last_day, STEP_NEVER_FAILS | STEP_KEEPS_ASCII)
{
	TAKE_DAY(days, 0);

	CalendarDate date = calendar_date((int32) days);

	return java_date_lenient_day(date.year, date.month + 1, 0, &days) &&
		   give_day(call, result, days);
}

/* The last day of a month stays the last. */
DEFINE_FUNCTION(add_months, STEP_NEVER_FAILS | STEP_KEEPS_ASCII)
{
	TAKE_DAY(days, 0);

	CalendarDate date = calendar_date((int32) days);
	int64 last;

	if (!java_date_lenient_day(date.year, date.month + ARG_INTEGER(1) + 1, 0, &last))
		RETURN_NULL();

	int64 length = calendar_date((int32) last).day;

	return give_day(call, result, is_last_of_month(days) ? last : last - Max(length - date.day, 0));
}

DEFINE_FUNCTION(months_between, STEP_NEVER_FAILS)
{
	TAKE_TIME(end, 0);
	TAKE_TIME(start, 1);

	int64 end_day = cast_divide_down(end, USECS_PER_DAY);
	int64 start_day = cast_divide_down(start, USECS_PER_DAY);
	CalendarDate to = calendar_date((int32) end_day);
	CalendarDate from = calendar_date((int32) start_day);
	int64 months = ((int64) to.year - from.year) * MONTHS_PER_YEAR + to.month - from.month;

	if (to.day == from.day || (is_last_of_month(end_day) && is_last_of_month(start_day)))
		RETURN_REAL((double) months);

	int64 seconds = cast_divide_down(end, USECS_PER_SEC) - cast_divide_down(start, USECS_PER_SEC) -
					(end_day - to.day - start_day + from.day) * SECS_PER_DAY;
	double exact = (double) months + (double) seconds / SECONDS_PER_LONG_MONTH;

	RETURN_REAL(round(exact * MONTHS_ROUNDING) / MONTHS_ROUNDING);
}

/* The day is named by two letters, three, or all. */
DEFINE_FUNCTION(next_day, STEP_NEVER_FAILS | STEP_KEEPS_ASCII)
{
	Slice name = ARG_TEXT(1);

	TAKE_DAY(days, 0);
	for (int i = 0; date_day_names[i] != NULL; i++)
		if ((name.size == 2 || name.size == 3 || name.size == (int32) strlen(date_day_names[i])) &&
			pg_strncasecmp(name.bytes, date_day_names[i], name.size) == 0)
			return give_day(call, result, days + 7 - java_date_weekday(days - i + 1));
	RETURN_NULL();
}

static ALWAYS_INLINE int64
start_of_months(int64 days, uint32 months)
{
	CalendarDate date = calendar_date((int32) days);

	return calendar_days(date.year, (date.month - 1) / months * months + 1, 1);
}

static void *
prepare_unit(StepCall *call, const Slice *name)
{
	static struct
	{
		uint32 months;
		const char *name;
	} units[] = {{1, "MONTH"}, {1, "MON"},	 {1, "MM"},	   {3, "QUARTER"},
				 {3, "Q"},	   {12, "YEAR"}, {12, "YYYY"}, {12, "YY"}};

	for (size_t i = 0; i < lengthof(units); i++)
		if (strcmp(name->bytes, units[i].name) == 0)
			return &units[i].months;
	return NULL;
}

DEFINE_FUNCTION(trunc, STEP_NEVER_FAILS | STEP_KEEPS_ASCII)
{
	const uint32 *months = PREPARED(1, prepare_unit);

	TAKE_DAY(days, 0);
	return months != NULL && give_day(call, result, start_of_months(days, *months));
}

/* The value is reckoned from "time" and its "days". */
#define DEFINE_FLOOR(name, value) \
	DEFINE_FUNCTION(name, STEP_NEVER_FAILS) \
	{ \
		Timestamp time = ARG_INTEGER(0); \
		int64 days = cast_divide_down(time, USECS_PER_DAY); \
\
		if (!moment_is_in_range(days)) \
			RETURN_NULL(); \
		RETURN_INTEGER(value); \
	}

DEFINE_FLOOR(floor_year, start_of_months(days, 12) * USECS_PER_DAY)
DEFINE_FLOOR(floor_quarter, start_of_months(days, 3) * USECS_PER_DAY)
DEFINE_FLOOR(floor_month, start_of_months(days, 1) * USECS_PER_DAY)
DEFINE_FLOOR(floor_week, monday_of(days) * USECS_PER_DAY)
DEFINE_FLOOR(floor_day, (days * USECS_PER_DAY))
DEFINE_FLOOR(floor_hour, cast_divide_down(time, USECS_PER_HOUR) * USECS_PER_HOUR)
DEFINE_FLOOR(floor_minute, cast_divide_down(time, USECS_PER_MINUTE) * USECS_PER_MINUTE)
DEFINE_FLOOR(floor_second, cast_divide_down(time, USECS_PER_SEC) * USECS_PER_SEC)
