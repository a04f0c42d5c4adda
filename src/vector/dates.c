/*
 * dates.c
 *		Kernels for dates and timestamps.
 */
#include "vector/clock.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "utils/datetime.h"

#include "vector/compare.h"
#include "vector/order.h"

/* The variant says which argument. */
DEFINE_KERNEL(convert_time)
{
	int64 time;

	return clock_read(call, call->variant, row, &time) && clock_store(call, time, result);
}

DEFINE_KERNEL(compare_times)
{
	int64 left;
	int64 right;

	if (!clock_read(call, 0, row, &left) || !clock_read(call, 1, row, &right))
		return false;
	result->integer = call->variant >> (1 + order_integers(left, right)) & 1;
	return true;
}

/* In millionths, for the two units that have a fraction. */
static ALWAYS_INLINE bool
part_of(int unit, int64 time, int64 moment, bool is_date, int64 *part)
{
	int32 day = clock_day(time);
	uint64 in_day = time - day * USECS_PER_DAY;

	switch (unit)
	{
		case DTK_YEAR:
			*part = calendar_date(day).year;
			return true;
		case DTK_QUARTER:
			*part = (calendar_date(day).month + 2) / 3;
			return true;
		case DTK_MONTH:
			*part = calendar_date(day).month;
			return true;
		case DTK_DAY:
			*part = calendar_date(day).day;
			return true;
		case DTK_DOY:
			*part = clock_day_of_year(day);
			return true;
		case DTK_WEEK:
			*part = (clock_day_of_year(clock_thursday(day)) + 6) / 7;
			return true;
		case DTK_ISOYEAR:
			*part = calendar_date(clock_thursday(day)).year;
			return true;
		case DTK_DOW:
			*part = (clock_days_since_monday(day) + 1) % 7;
			return true;
		case DTK_ISODOW:
			*part = clock_days_since_monday(day) + 1;
			return true;
		case DTK_HOUR:
			*part = (int64) (in_day / USECS_PER_HOUR);
			return !is_date;
		case DTK_MINUTE:
			*part = (int64) (in_day / USECS_PER_MINUTE % 60);
			return !is_date;
		case DTK_SECOND:
			*part = (int64) (in_day % USECS_PER_MINUTE);
			return !is_date;
		case DTK_EPOCH:
			*part = moment - UNIX_DAY * USECS_PER_DAY;
			return true;
		default:
			return false;
	}
}

DEFINE_KERNEL(extract_part)
{
	const Clocks *state = call->state;
	bool is_date = state->args[1].unit != 1;
	bool has_fraction = state->unit == DTK_SECOND || state->unit == DTK_EPOCH;
	int64 time;
	int64 part;

	if (!clock_read(call, 1, row, &time) ||
		!part_of(state->unit, time, is_date ? time : ARG(1).integer, is_date, &part))
		return false;
	if (call->expr->type.kind == VALUE_DECIMAL)
	{
		result->integer = has_fraction && is_date ? part / USECS_PER_SEC : part;
		*size = has_fraction && !is_date ? 6 : 0;
	}
	else if (state->unit == DTK_SECOND)
	{
		int64 seconds = part / USECS_PER_SEC;

		result->real = (double) seconds + (double) (part % USECS_PER_SEC) / 1e6;
	}
	else
		result->real = has_fraction ? (double) part / 1e6 : (double) part;
	return true;
}

DEFINE_KERNEL(truncate_time)
{
	int unit = ((const Clocks *) call->state)->unit;
	int64 time;

	if (!clock_read(call, 1, row, &time))
		return false;

	int32 day = clock_day(time);
	uint64 in_day = time - day * USECS_PER_DAY;

	if (unit == DTK_YEAR || unit == DTK_QUARTER || unit == DTK_MONTH)
	{
		CalendarDate date = calendar_date(day);

		day = calendar_days(date.year,
							unit == DTK_MONTH  ? date.month
							: unit == DTK_YEAR ? 1
											   : (date.month - 1) / 3 * 3 + 1,
							1);
		time = day * USECS_PER_DAY;
	}
	else if (unit == DTK_WEEK || unit == DTK_DAY)
		time =
			(day - (unit == DTK_WEEK ? (int32) clock_days_since_monday(day) : 0)) * USECS_PER_DAY;
	else if (unit == DTK_HOUR)
		time -= (int64) (in_day % USECS_PER_HOUR);
	else if (unit == DTK_MINUTE)
		time -= (int64) (in_day % USECS_PER_MINUTE);
	else if (unit == DTK_SECOND)
		time -= (int64) (in_day % USECS_PER_SEC);
	else
		return false;
	return clock_store(call, time, result);
}

/* PostgreSQL looks among the abbreviations first, and none of those has a slash. */
static void *
prepare_zone(KernelCall *call, const char *name)
{
	bool is_known =
		strchr(name, '/') || pg_strcasecmp(name, "UTC") == 0 || pg_strcasecmp(name, "GMT") == 0;
	const pg_tz *zone = is_known ? pg_tzset(name) : NULL;

	return zone ? clock_prepare_in(call, zone) : NULL;
}

DEFINE_KERNEL(time_from_epoch)
{
	if (!(fabs(ARG(0).real) < 1e11))
		return false;
	result->integer = (int64) rint((ARG(0).real + UNIX_DAY * SECS_PER_DAY) * USECS_PER_SEC);
	return true;
}

/* The variant is the sign of the second term, which is a number of days or a date. */
DEFINE_KERNEL(add_days)
{
	result->integer = ARG(0).integer + call->variant * ARG(1).integer;
	return ARG(0).integer >= FIRST_DAY && ARG(0).integer < END_DAY &&
		   result->integer >= FIRST_DAY && result->integer < END_DAY;
}

PREPARED_KERNEL(convert, -1, clock_prepare, convert_time)
PREPARED_KERNEL(compare, -1, clock_prepare, compare_times)
PREPARED_KERNEL(extract, 0, clock_prepare_unit, extract_part)
PREPARED_KERNEL(truncate_to, 0, clock_prepare_unit, truncate_time)
PREPARED_KERNEL(at_zone, 0, prepare_zone, convert_time)

/* clang-format off */
#define MIXED_COMPARISONS(left, right) \
	KERNEL(F_##left##_EQ_##right, compare, COMPARE_EQUAL), \
	KERNEL(F_##left##_NE_##right, compare, COMPARE_UNEQUAL), \
	KERNEL(F_##left##_LT_##right, compare, COMPARE_LESS), \
	KERNEL(F_##left##_LE_##right, compare, COMPARE_LESS | COMPARE_EQUAL), \
	KERNEL(F_##left##_GT_##right, compare, COMPARE_GREATER), \
	KERNEL(F_##left##_GE_##right, compare, COMPARE_GREATER | COMPARE_EQUAL)
#define BETWEEN_TYPES(one, other) \
	MIXED_COMPARISONS(one, other), \
	MIXED_COMPARISONS(other, one), \
	KERNEL(F_##one##_##other, convert, 0), \
	KERNEL(F_##other##_##one, convert, 0)
#define TIMESTAMP_TYPE(type) \
	KERNEL(F_EXTRACT_TEXT_##type, extract, 0), \
	KERNEL(F_DATE_PART_TEXT_##type, extract, 0), \
	KERNEL(F_DATE_TRUNC_TEXT_##type, truncate_to, 0), \
	KERNEL(F_TIMEZONE_TEXT_##type, at_zone, 1)
/* clang-format on */

const Kernel date_kernels[] = {
	BETWEEN_TYPES(DATE, TIMESTAMP),
	BETWEEN_TYPES(DATE, TIMESTAMPTZ),
	BETWEEN_TYPES(TIMESTAMP, TIMESTAMPTZ),
	TIMESTAMP_TYPE(TIMESTAMP),
	TIMESTAMP_TYPE(TIMESTAMPTZ),
	KERNEL(F_EXTRACT_TEXT_DATE, extract, 0),
	KERNEL(F_TO_TIMESTAMP_FLOAT8, time_from_epoch, 0),
	KERNEL(F_DATE_PLI, add_days, 1),
	KERNEL(F_DATE_MII, add_days, -1),
	KERNEL(F_DATE_MI, add_days, -1),
	{0},
};
