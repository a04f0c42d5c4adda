/*
 * intervals.c
 *		Kernels that take or give an interval, which a column holds as a Datum.
 */
#include "vector/clock.h"

#include <math.h>

#include "utils/datetime.h"

#include "vector/compare.h"

/* Bigger parts are rejected, so nothing overflows; the infinities of later versions are among them. */
#define MOST_MONTHS 100000
#define MOST_DAYS 3000000
#define MOST_TIME (INT64CONST(1) << 53)

#define ARG_INTERVAL(n) ((const Interval *) DatumGetPointer(ARG(n).datum))

static ALWAYS_INLINE bool
is_modest(const Interval *interval)
{
	return interval->month > -MOST_MONTHS && interval->month < MOST_MONTHS &&
		   interval->day > -MOST_DAYS && interval->day < MOST_DAYS && interval->time > -MOST_TIME &&
		   interval->time < MOST_TIME;
}

static ALWAYS_INLINE bool
store_interval(const KernelCall *call, Interval interval, Value *result)
{
	Interval *copy = arena_allocate_aligned(call->arena, sizeof(Interval));

	*copy = interval;
	result->datum = PointerGetDatum(copy);
	return true;
}

/* A day that the new month lacks becomes its last. */
static ALWAYS_INLINE bool
add_months(int64 *time, int32 months)
{
	int32 day = clock_day(*time);
	CalendarDate date = calendar_date(day);
	int32 count = (int32) (date.year * MONTHS_PER_YEAR + date.month) - 1 + months;
	uint32 year = count / MONTHS_PER_YEAR;
	uint32 month = count % MONTHS_PER_YEAR + 1;

	if (count < MONTHS_PER_YEAR)
		return false;
	while (!calendar_has(year, month, date.day))
		date.day--;
	*time += (calendar_days(year, month, date.day) - day) * USECS_PER_DAY;
	return true;
}

/* Months and then days are added to the local time, and the rest to the moment.  The variant is the sign. */
DEFINE_KERNEL(add_each)
{
	const Interval *interval = ARG_INTERVAL(1);
	int64 time;

	if (!is_modest(interval) || !clock_read(call, 0, row, &time) ||
		(interval->month != 0 && !(add_months(&time, call->variant * interval->month) &&
								   clock_store(call, time, result))) ||
		!clock_store(call, time + USECS_PER_DAY * call->variant * interval->day, result))
		return false;
	result->integer += call->variant * interval->time;
	return true;
}

PREPARED_KERNEL(add, -1, clock_prepare, add_each)

DEFINE_KERNEL(subtract_times)
{
	if (!clock_covers(ARG(0).integer) || !clock_covers(ARG(1).integer))
		return false;

	int64 span = ARG(0).integer - ARG(1).integer;

	return store_interval(
		call, (Interval){.time = span % USECS_PER_DAY, .day = (int32) (span / USECS_PER_DAY)},
		result);
}

/* By a whole number.  The variant says which argument is the interval. */
DEFINE_KERNEL(multiply)
{
	const Interval *interval = ARG_INTERVAL(call->variant);
	double factor = ARG(1 - call->variant).real;

	if (!is_modest(interval) || !(fabs(factor) < 1e15) || (double) (int64) factor != factor ||
		fabs(interval->month * factor) > MOST_MONTHS || fabs(interval->day * factor) > MOST_DAYS ||
		fabs((double) interval->time * factor) >= (double) MOST_TIME)
		return false;
	return store_interval(call,
						  (Interval){.time = interval->time * (int64) factor,
									 .day = (int32) (interval->day * factor),
									 .month = (int32) (interval->month * factor)},
						  result);
}

static ALWAYS_INLINE Wide
span_of(const Interval *interval)
{
	return ((Wide) interval->month * DAYS_PER_MONTH + interval->day) * USECS_PER_DAY +
		   interval->time;
}

DEFINE_KERNEL(compare)
{
	Wide apart = span_of(ARG_INTERVAL(0)) - span_of(ARG_INTERVAL(1));

	result->integer = call->variant >> (1 + (apart > 0) - (apart < 0)) & 1;
	return true;
}

DEFINE_KERNEL(extract_each)
{
	const Interval *interval = ARG_INTERVAL(1);
	int unit = ((const Clocks *) call->state)->unit;
	int64 part = unit == DTK_DAY ? interval->day : interval->time / USECS_PER_HOUR;

	if (!is_modest(interval) || interval->month != 0 ||
		(unit != DTK_EPOCH && unit != DTK_DAY && unit != DTK_HOUR))
		return false;
	*size = unit == DTK_EPOCH ? 6 : 0;
	if (call->expr->type.kind == VALUE_DECIMAL)
		result->integer = unit == DTK_EPOCH ? interval->time + interval->day * USECS_PER_DAY : part;
	else
		result->real = unit == DTK_EPOCH
						   ? (double) interval->time / 1e6 + (double) SECS_PER_DAY * interval->day
						   : (double) part;
	return true;
}

PREPARED_KERNEL(extract, 0, clock_prepare_unit, extract_each)

DEFINE_KERNEL(bin)
{
	const Interval *interval = ARG_INTERVAL(0);

	if (!is_modest(interval) || interval->month != 0 || span_of(interval) <= 0 ||
		!clock_covers(ARG(1).integer) || !clock_covers(ARG(2).integer))
		return false;

	int64 stride = (int64) span_of(interval);
	int64 rest = (ARG(1).integer - ARG(2).integer) % stride;

	/* Versions differ on a time that starts a bin before the origin. */
	result->integer = ARG(1).integer - (rest < 0 ? rest + stride : rest);
	return clock_covers(result->integer) && (rest != 0 || ARG(1).integer >= ARG(2).integer);
}

const Kernel interval_kernels[] = {
	KERNEL(F_DATE_PL_INTERVAL, add, 1),
	KERNEL(F_DATE_MI_INTERVAL, add, -1),
	KERNEL(F_TIMESTAMP_PL_INTERVAL, add, 1),
	KERNEL(F_TIMESTAMP_MI_INTERVAL, add, -1),
	KERNEL(F_TIMESTAMPTZ_PL_INTERVAL, add, 1),
	KERNEL(F_TIMESTAMPTZ_MI_INTERVAL, add, -1),
	KERNEL(F_TIMESTAMP_MI, subtract_times, 0),
	KERNEL(F_TIMESTAMPTZ_MI, subtract_times, 0),
	KERNEL(F_INTERVAL_MUL, multiply, 0),
	KERNEL(F_MUL_D_INTERVAL, multiply, 1),
	COMPARISONS(F_INTERVAL_, compare),
	KERNEL(F_EXTRACT_TEXT_INTERVAL, extract, 0),
	KERNEL(F_DATE_PART_TEXT_INTERVAL, extract, 0),
	KERNEL(F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP, bin, 0),
	KERNEL(F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ, bin, 0),
	{0},
};
