/*
 * java_date.c
 *		Compiles a pattern of SimpleDateFormat's, and writes a time by it.
 *
 * A week starts on Sunday, and the first of a year or a month is the one that has its first day.
 */
#include "hiveql/functions/java_date.h"

#include "utils/builtins.h"

#include "vector/clock.h"

typedef struct Moment
{
	int64 days;
	int64 clock; /* microseconds since midnight */
	CalendarDate date;
} Moment;

JavaDate *
java_date_compile(const char *text)
{
	JavaDate *pattern = palloc(offsetof(JavaDate, fields) + strlen(text) * sizeof(JavaField));
	bool is_quoted = false;

	for (pattern->count = 0; *text != '\0'; text++)
	{
		JavaField field = {*text, 1};

		if (*text == '\'' && text[1] != '\'')
		{
			is_quoted = !is_quoted;
			continue;
		}
		if (is_quoted || (uint8) ((*text | 0x20) - 'a') >= 26)
		{
			field = (JavaField){'\0', (uint8) *text};
			text += *text == '\'';
		}
		for (; field.letter != '\0' && text[1] == field.letter; text++)
			field.count++;
		if (strchr(JAVA_DATE_LETTERS, field.letter) == NULL ||
			(field.letter == 'X' && field.count > 3))
			return NULL;
		pattern->fields[pattern->count++] = field;
	}
	return is_quoted ? NULL : pattern;
}

static int64
saturday_of(int64 days)
{
	return days + 6 - java_date_weekday(days);
}

static ALWAYS_INLINE int64
number_of(char letter, const Moment *moment)
{
	int64 hour = moment->clock / USECS_PER_HOUR;

	switch (letter)
	{
		case 'y':
			return moment->date.year;
		case 'Y':
			return calendar_date((int32) saturday_of(moment->days)).year;
		case 'M':
		case 'L':
			return moment->date.month;
		case 'w':
			return (clock_day_of_year((int32) saturday_of(moment->days)) + 6) / 7;
		case 'W':
			return (moment->date.day + saturday_of(moment->days) - moment->days + 6) / 7;
		case 'D':
			return clock_day_of_year((int32) moment->days);
		case 'd':
			return moment->date.day;
		case 'F':
			return (moment->date.day + 6) / 7;
		case 'u':
			return java_date_weekday(moment->days - 1) + 1;
		case 'H':
			return hour;
		case 'k':
			return hour == 0 ? 24 : hour;
		case 'K':
			return hour % 12;
		case 'h':
			return (hour + 11) % 12 + 1;
		case 'm':
			return moment->clock / USECS_PER_MINUTE % 60;
		case 's':
			return moment->clock / USECS_PER_SEC % 60;
		default:
			return moment->clock / 1000 % 1000;
	}
}

/* NULL if the field is a number. */
static ALWAYS_INLINE const char *
name_of(JavaField field, const Moment *moment)
{
	switch (field.letter)
	{
		case 'G':
			return "AD";
		case 'M':
		case 'L':
			return field.count < 3 ? NULL : date_month_names[moment->date.month - 1];
		case 'E':
			return date_day_names[(java_date_weekday(moment->days) + 1) % 7];
		case 'a':
			return date_half_day_names[moment->clock >= USECS_PER_DAY / 2];
		case 'z':
			return field.count < 4 ? "UTC" : "Coordinated Universal Time";
		case 'Z':
			return "+0000";
		case 'X':
			return "Z";
		default:
			return NULL;
	}
}

void
java_date_print(const JavaDate *pattern, Timestamp time, Builder *out)
{
	Moment moment = {.days = cast_divide_down(time, USECS_PER_DAY)};

	moment.clock = time - moment.days * USECS_PER_DAY;
	moment.date = calendar_date((int32) moment.days);
	for (int i = 0; i < pattern->count; i++)
	{
		JavaField field = pattern->fields[i];
		const char *name;

		if (field.letter == '\0')
			builder_add_byte(out, (char) field.count);
		else if ((name = name_of(field, &moment)) != NULL)
			builder_add(out, name, strnlen(name, field.count < 4 && field.letter != 'Z' ? 3 : 99));
		else
		{
			uint32 number = number_of(field.letter, &moment);
			char *start = builder_room(out, field.count + 10);

			if (field.count == 2 && (field.letter | 0x20) == 'y')
				number %= 100;
			out->size += pg_ultostr_zeropad(start, number, field.count) - start;
		}
	}
}
