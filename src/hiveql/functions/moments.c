/*
 * moments.c
 *		Times from and to text and counts of seconds, and from zone to zone.
 */
#include "hiveql/functions/moments.h"

#include "access/xact.h"
#include "pgtime.h"
#include "utils/memutils.h"

#define PATTERN_HINT \
	"Write a pattern of Java's SimpleDateFormat, such as 'yyyy-MM-dd HH:mm:ss', with any other " \
	"letters in single quotes."

/* Java knows no history of a zone before 1900, and takes its standard offset of today. */
#define START_OF_1900 INT64_C(-2208988800)
#define JANUARY_2020 INT64_C(1579046400)
#define JULY_2020 INT64_C(1594771200)

typedef struct Zone
{
	pg_tz *rules; /* NULL if the offset never changes */
	int64 offset; /* seconds */
} Zone;

/* Java's names of three letters that the zone database lacks, or takes otherwise. */
static const char *const short_zones[][2] = {
	{"ACT", "Australia/Darwin"},
	{"AET", "Australia/Sydney"},
	{"AGT", "America/Argentina/Buenos_Aires"},
	{"ART", "Africa/Cairo"},
	{"AST", "America/Anchorage"},
	{"BET", "America/Sao_Paulo"},
	{"BST", "Asia/Dhaka"},
	{"CAT", "Africa/Harare"},
	{"CNT", "America/St_Johns"},
	{"CST", "America/Chicago"},
	{"CTT", "Asia/Shanghai"},
	{"EAT", "Africa/Addis_Ababa"},
	{"ECT", "Europe/Paris"},
	{"EST", "Etc/GMT+5"},
	{"HST", "Etc/GMT+10"},
	{"IET", "America/Indiana/Indianapolis"},
	{"IST", "Asia/Kolkata"},
	{"JST", "Asia/Tokyo"},
	{"MIT", "Pacific/Apia"},
	{"MST", "Etc/GMT+7"},
	{"NET", "Asia/Yerevan"},
	{"NST", "Pacific/Auckland"},
	{"PLT", "Asia/Karachi"},
	{"PNT", "America/Phoenix"},
	{"PRT", "America/Puerto_Rico"},
	{"PST", "America/Los_Angeles"},
	{"SST", "Pacific/Guadalcanal"},
	{"VST", "Asia/Ho_Chi_Minh"},
};

static const JavaDate *
pattern_of(MomentForm form)
{
	static const char *const texts[] = {"yyyy-MM-dd", "yyyy-MM-dd HH:mm:ss", "HH:mm:ss"};
	static const JavaDate *patterns[lengthof(texts)];

	if (UNLIKELY(patterns[form] == NULL))
	{
		MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

		patterns[form] = java_date_compile(texts[form]);
		MemoryContextSwitchTo(caller);
	}
	return patterns[form];
}

bool
moment_parse(MomentForm form, Slice text, Timestamp *time)
{
	if (form == MOMENT_WHOLE && text.size >= 19 && text.bytes[10] == ' ' &&
		(text.size == 19 || text.bytes[19] == '.') &&
		calendar_parse_timestamp(text.bytes, 19, 0, false, time))
		return true;
	return java_date_parse(pattern_of(form), text, time);
}

/* Has it the shape that Java's Timestamp.valueOf takes?  That is strict about the date alone. */
static bool
is_timestamp(Slice text, int64 *microseconds)
{
	static const struct
	{
		int digits;
		int64 most;
		char next;
	} parts[] = {{4, 9999, '-'}, {2, 12, '-'}, {2, 31, ' '}, {9, INT_MAX, ':'}, {9, INT_MAX, ':'}};
	Cursor cursor = {text.bytes, text.bytes + text.size};
	int64 number;

	while (cursor.at < cursor.end && cursor.end[-1] == ' ')
		cursor.end--;
	while (take_byte(&cursor, ' '))
		continue;
	for (size_t i = 0; i < lengthof(parts); i++)
		if (take_number(&cursor, parts[i].digits, &number) < (i == 0 ? 4 : 1) ||
			number > parts[i].most || (i < 3 && number == 0) || !take_byte(&cursor, parts[i].next))
			return false;
	*microseconds = 0;
	if (take_number(&cursor, 9, &number) == 0)
		return false;
	if (take_byte(&cursor, '.'))
	{
		int digits = take_number(&cursor, 9, &number);

		*microseconds = number * (int64) number_powers_of_ten[9 - digits] / 1000;
		return digits > 0 && cursor.at == cursor.end;
	}
	return cursor.at == cursor.end;
}

bool
moment_time(const ValueType *type, StepArg arg, Timestamp *time)
{
	Slice text = {arg.value.text, arg.size, false};
	int64 part;

	if (type->kind == VALUE_TEXT && is_timestamp(text, &part) &&
		moment_parse(MOMENT_WHOLE, text, time))
	{
		*time += part;
		return true;
	}
	if (!moment_day(type, arg, &part))
		return false;
	*time =
		type->kind == VALUE_TEXT || type->oid == DATEOID ? part * USECS_PER_DAY : arg.value.integer;
	return true;
}

static void *
prepare_pattern_or_null(StepCall *call, const Slice *text)
{
	return java_date_compile(text->bytes);
}

static void *
prepare_pattern(StepCall *call, const Slice *text)
{
	JavaDate *pattern = java_date_compile(text->bytes);

	if (pattern == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
				errmsg("invalid date pattern \"%s\"", text->bytes), errhint(PATTERN_HINT));
	return pattern;
}

static Slice
printed(StepCall *call, const JavaDate *pattern, Timestamp time)
{
	Builder out = builder_start(call);

	java_date_print(pattern, time, &out);
	return builder_finish(&out);
}

DEFINE_FUNCTION(date_format, STEP_KEEPS_ASCII)
{
	const JavaDate *pattern = PREPARED(1, prepare_pattern_or_null);

	TAKE_TIME(time, 0);
	if (pattern == NULL)
		RETURN_NULL();
	RETURN_SLICE(printed(call, pattern, time));
}

DEFINE_FUNCTION(from_unixtime, STEP_KEEPS_ASCII)
{
	const JavaDate *pattern =
		ARG_COUNT > 1 ? PREPARED(1, prepare_pattern) : pattern_of(MOMENT_WHOLE);

	if (!moment_is_in_range(cast_divide_down(ARG_INTEGER(0), SECS_PER_DAY) -
							SECONDS_TO_2000 / SECS_PER_DAY))
		RETURN_NULL();
	RETURN_SLICE(printed(call, pattern, (ARG_INTEGER(0) - SECONDS_TO_2000) * USECS_PER_SEC));
}

/* A fraction of a second is dropped towards 1970. */
DEFINE_FUNCTION(unix_timestamp, 0)
{
	Timestamp time = GetCurrentStatementStartTimestamp();

	if (ARG_COUNT > 0 &&
		!(ARG_TYPE(0)->kind != VALUE_TEXT ? moment_time(ARG_TYPE(0), args[0], &time)
		  : ARG_COUNT > 1 ? java_date_parse(PREPARED(1, prepare_pattern), ARG_TEXT(0), &time)
						  : moment_parse(MOMENT_WHOLE, ARG_TEXT(0), &time)))
		RETURN_NULL();
	RETURN_INTEGER((cast_divide_down(time, 1000) + SECONDS_TO_2000 * 1000) / 1000);
}

/* The start of the statement, in UTC and to the millisecond. */
DEFINE_FUNCTION(current_timestamp, STEP_NEVER_FAILS)
{
	Timestamp now = GetCurrentStatementStartTimestamp();

	RETURN_INTEGER(RESULT_TYPE->oid == DATEOID ? now / USECS_PER_DAY : now / 1000 * 1000);
}

/* GMT+1, GMT-0130 or GMT+1:30; anything else is 0. */
static int64
custom_offset(Slice name)
{
	Cursor cursor = {name.bytes + 4, name.bytes + name.size};
	int64 hours;
	int64 minutes = 0;
	int digits = take_number(&cursor, 4, &hours);

	if (digits > 2)
	{
		minutes = hours % 100;
		hours /= 100;
	}
	else if (take_byte(&cursor, ':') && take_number(&cursor, 2, &minutes) != 2)
		return 0;
	if (cursor.at != cursor.end || hours > 23 || minutes > 59)
		return 0;
	return (hours * 60 + minutes) * (name.bytes[3] == '-' ? -60 : 60);
}

/* The offset at an instant or, if "is_local", at a time that the zone's clocks show. */
static int64
offset_at(const pg_tz *rules, pg_time_t seconds, bool is_local)
{
	pg_time_t earlier = seconds - (is_local ? SECS_PER_DAY : 0);
	pg_time_t change;
	long before = 0, after = 0;
	int is_summer;

	return pg_next_dst_boundary(&earlier, &before, &is_summer, &change, &after, &is_summer, rules) >
					   0 &&
				   is_local && seconds - after >= change
			   ? after
			   : before;
}

/* To Java, a name that it doesn't know in just that case is UTC. */
static void *
prepare_zone(StepCall *call, const Slice *text)
{
	static const char *const named_with_digits[] = {"EST5EDT", "CST6CDT", "MST7MDT", "PST8PDT"};
	Zone *zone = palloc0(sizeof(Zone));
	const char *name = text->bytes;

	if (strncmp(name, "GMT+", 4) == 0 || strncmp(name, "GMT-", 4) == 0)
		zone->offset = custom_offset(*text);
	for (size_t i = 0; i < lengthof(short_zones); i++)
		if (strcmp(text->bytes, short_zones[i][0]) == 0)
			name = short_zones[i][1];

	/* PostgreSQL would take any other name with a digit for a rule of POSIX's. */
	bool may_be_known = strpbrk(name, "0123456789") == NULL || strncmp(name, "Etc/GMT", 7) == 0;

	for (size_t i = 0; i < lengthof(named_with_digits); i++)
		may_be_known |= strcmp(name, named_with_digits[i]) == 0;

	pg_tz *rules = may_be_known && *name != '\0' ? pg_tzset(name) : NULL;

	if (rules != NULL && strcmp(pg_get_timezone_name(rules), name) == 0)
		*zone = (Zone){
			rules, Min(offset_at(rules, JANUARY_2020, false), offset_at(rules, JULY_2020, false))};
	return zone;
}

static bool
shift(STEP_PARAMETERS, bool to_utc)
{
	const Zone *zone = PREPARED(1, prepare_zone);

	TAKE_TIME(time, 0);

	int64 seconds = cast_divide_down(time, USECS_PER_SEC) + SECONDS_TO_2000;
	int64 offset = zone->rules == NULL || seconds < START_OF_1900
					   ? zone->offset
					   : offset_at(zone->rules, seconds, to_utc);

	time += (to_utc ? -offset : offset) * USECS_PER_SEC;
	if (!moment_is_in_range(cast_divide_down(time, USECS_PER_DAY)))
		RETURN_NULL();
	RETURN_INTEGER(time);
}

DEFINE_FUNCTION(from_utc_timestamp, 0)
{
	return shift(STEP_ARGUMENTS, false);
}

DEFINE_FUNCTION(to_utc_timestamp, 0)
{
	return shift(STEP_ARGUMENTS, true);
}
