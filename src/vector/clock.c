/*
 * clock.c
 *		Finds how the dates and timestamps of a call become local times.
 */
#include "vector/clock.h"

#include "catalog/pg_type.h"
#include "parser/scansup.h"
#include "utils/datetime.h"

static Clock
make_clock(Oid type, const pg_tz *zone)
{
	int64 unit = type == DATEOID ? USECS_PER_DAY : 1;
	Clock clock = {.unit = unit,
				   .first = (FIRST_DAY + 2) * USECS_PER_DAY / unit,
				   .end = (END_DAY - 2) * USECS_PER_DAY / unit,
				   .zone = zone};
	long seconds;

	if (type == TIMESTAMPTZOID && pg_get_timezone_offset(zone, &seconds))
		clock.offset = seconds * USECS_PER_SEC;
	else if (type == TIMESTAMPTZOID)
		clock.days = palloc0(CLOCK_DAYS * sizeof(ZoneDay));
	return clock;
}

Clocks *
clock_prepare_in(const KernelCall *call, const pg_tz *zone)
{
	Clocks *clocks = palloc0(sizeof(Clocks));

	clocks->result = make_clock(call->expr->type.oid, zone);
	for (int i = 0; i < call->expr->arg_count; i++)
		clocks->args[i] = make_clock(call->expr->args[i]->type.oid, zone);
	return clocks;
}

void *
clock_prepare(KernelCall *call, const char *unused)
{
	return clock_prepare_in(call, session_timezone);
}

void *
clock_prepare_unit(KernelCall *call, const char *name)
{
	Clocks *clocks = clock_prepare(call, NULL);
	char *lower = downcase_truncate_identifier(name, (int) strlen(name), false);
	int type = DecodeUnits(0, lower, &clocks->unit);

	if (type == UNKNOWN_FIELD && call->expr->type.kind != VALUE_INTEGER)
		type = DecodeSpecial(0, lower, &clocks->unit);
	return type == UNITS || (type == RESERV && clocks->unit == DTK_EPOCH) ? clocks : NULL;
}

/* No offset is as much as a day, so the days on either side cover both ways of reading this one. */
void
clock_learn_day(const Clock *clock, ZoneDay *known, int32 day)
{
	pg_time_t start = (pg_time_t) (day - 1 - UNIX_DAY) * SECS_PER_DAY;
	pg_time_t change;
	long before = 0;
	long after;
	int is_summer;
	int found =
		pg_next_dst_boundary(&start, &before, &is_summer, &change, &after, &is_summer, clock->zone);
	bool is_sure = found == 0 || (found > 0 && change > start + 3 * (pg_time_t) SECS_PER_DAY);

	*known = (ZoneDay){day - FIRST_DAY,
					   is_sure && labs(before) < SECS_PER_DAY ? (int32) before : CLOCK_UNSURE};
}
