/*
 * clock.h
 *		What the kernels for dates and timestamps share: each works on the local time in microseconds.
 *
 * They reject what lies outside the years 1 to 9999, and a timestamptz within a day or so of a change
 * in its zone's offset.  So every local time that they see means just one moment.
 */
#ifndef HIVE_VECTOR_CLOCK_H
#define HIVE_VECTOR_CLOCK_H

#include "vector/kernel.h"

#include "datatype/timestamp.h"

#include "value/calendar.h"

/* From 0001-01-01 up to 10000-01-01, and 1970-01-01, in days. */
#define FIRST_DAY (-730119)
#define END_DAY 2921940
#define UNIX_DAY (UNIX_EPOCH_JDATE - POSTGRES_EPOCH_JDATE)

#define CLOCK_DAYS 8192
#define CLOCK_UNSURE PG_INT32_MIN

/* A zone's offset on a day, in seconds, or CLOCK_UNSURE. */
typedef struct ZoneDay
{
	int32 number; /* from FIRST_DAY, so 0 is none */
	int32 offset;
} ZoneDay;

/* How a type's values become local times. */
typedef struct Clock
{
	int64 unit;
	int64 offset;
	int64 first;
	int64 end;

	/* For a zone that has had more than one offset: the days that were last asked about. */
	const pg_tz *zone;
	ZoneDay *days;
} Clock;

/* A kernel's state. */
typedef struct Clocks
{
	Clock args[3];
	Clock result;
	int unit;		  /* a DTK_ code */
	const void *plan; /* the kernel's own */
} Clocks;

/* For kernel_prepared: Clocks in the session's zone, or in another. */
extern void *clock_prepare(KernelCall *call, const char *unused);
extern Clocks *clock_prepare_in(const KernelCall *call, const pg_tz *zone);

/* The same, with the unit of that name.  NULL if it is not one that a kernel might know. */
extern void *clock_prepare_unit(KernelCall *call, const char *name);

extern void clock_learn_day(const Clock *clock, ZoneDay *known, int32 day);

/* Counted from a day that is a Monday and before all others, so that division rounds down. */
static ALWAYS_INLINE int32
clock_day(int64 time)
{
	return (int32) ((uint64) (time - FIRST_DAY * USECS_PER_DAY) / USECS_PER_DAY) + FIRST_DAY;
}

#define clock_days_since_monday(day) ((uint32) ((day) -FIRST_DAY) % 7)

/* The ISO week of a day is the week of the year that its Thursday is in. */
#define clock_thursday(day) ((day) - (int32) clock_days_since_monday(day) + 3)

static ALWAYS_INLINE int32
clock_day_of_year(int32 day)
{
	return day - calendar_days(calendar_date(day).year, 1, 1) + 1;
}

static ALWAYS_INLINE bool
clock_covers(int64 time)
{
	return time >= (FIRST_DAY + 2) * USECS_PER_DAY && time < (END_DAY - 2) * USECS_PER_DAY;
}

/* At a time that is covered, whether it is local or not. */
static ALWAYS_INLINE bool
clock_offset(const Clock *clock, int64 time, int64 *offset)
{
	*offset = clock->offset;
	if (LIKELY(clock->days == NULL))
		return true;

	int32 day = clock_day(time);
	ZoneDay *known = &clock->days[(uint32) day % CLOCK_DAYS];

	if (UNLIKELY(known->number != day - FIRST_DAY))
		clock_learn_day(clock, known, day);
	*offset = known->offset * USECS_PER_SEC;
	return known->offset != CLOCK_UNSURE;
}

static ALWAYS_INLINE bool
clock_read(const KernelCall *call, int arg, size_t row, int64 *time)
{
	const Clock *clock = &((const Clocks *) call->state)->args[arg];
	int64 offset;

	if (ARG(arg).integer < clock->first || ARG(arg).integer >= clock->end ||
		!clock_offset(clock, ARG(arg).integer, &offset))
		return false;
	*time = ARG(arg).integer * clock->unit + offset;
	return true;
}

static ALWAYS_INLINE bool
clock_store(const KernelCall *call, int64 time, Value *result)
{
	const Clock *clock = &((const Clocks *) call->state)->result;
	int64 offset;

	if (!clock_covers(time) || !clock_offset(clock, time, &offset))
		return false;
	result->integer = clock->unit == 1 ? time - offset : clock_day(time);
	return true;
}

#endif
