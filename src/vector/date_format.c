/*
 * date_format.c
 *		The kernel of to_char for timestamps, with the fields that reports use.
 */
#include "vector/clock.h"

#include "value/date_words.h"

typedef enum Field
{
	FIELD_END,
	FIELD_LITERAL,
	FIELD_YEAR,
	FIELD_ISO_YEAR,
	FIELD_QUARTER,
	FIELD_MONTH,
	FIELD_ISO_WEEK,
	FIELD_DAY,
	FIELD_HOUR,
	FIELD_HALF_DAY_HOUR,
	FIELD_MINUTE,
	FIELD_SECOND,
	FIELD_MILLISECOND,
	FIELD_MONTH_NAME,
	FIELD_DAY_NAME,
	FIELD_HALF_DAY_NAME,
} Field;

typedef struct Piece
{
	const char *name;
	Field field;
	int width;	   /* the last digits of a number, or the first letters of a name */
	bool is_upper; /* for a name */
	bool is_bare;  /* after FM, it is not padded */
	char literal;
} Piece;

#define LONGEST_NAME 9

/* clang-format off */
static const Piece fields[] = {
	{"YYYY", FIELD_YEAR, .width = 4}, {"IYYY", FIELD_ISO_YEAR, .width = 4},
	{"YY", FIELD_YEAR, .width = 2}, {"Q", FIELD_QUARTER, .width = 1},
	{"MM", FIELD_MONTH, .width = 2}, {"IW", FIELD_ISO_WEEK, .width = 2},
	{"DD", FIELD_DAY, .width = 2}, {"HH24", FIELD_HOUR, .width = 2},
	{"HH12", FIELD_HALF_DAY_HOUR, .width = 2}, {"HH", FIELD_HALF_DAY_HOUR, .width = 2},
	{"MI", FIELD_MINUTE, .width = 2}, {"SS", FIELD_SECOND, .width = 2},
	{"MS", FIELD_MILLISECOND, .width = 3},
	{"yyyy", FIELD_YEAR, .width = 4}, {"mm", FIELD_MONTH, .width = 2},
	{"dd", FIELD_DAY, .width = 2}, {"hh24", FIELD_HOUR, .width = 2},
	{"mi", FIELD_MINUTE, .width = 2}, {"ss", FIELD_SECOND, .width = 2},
	{"Month", FIELD_MONTH_NAME, .width = LONGEST_NAME}, {"Mon", FIELD_MONTH_NAME, .width = 3},
	{"MONTH", FIELD_MONTH_NAME, LONGEST_NAME, .is_upper = true},
	{"MON", FIELD_MONTH_NAME, 3, .is_upper = true},
	{"Day", FIELD_DAY_NAME, .width = LONGEST_NAME}, {"Dy", FIELD_DAY_NAME, .width = 3},
	{"DAY", FIELD_DAY_NAME, LONGEST_NAME, .is_upper = true},
	{"DY", FIELD_DAY_NAME, 3, .is_upper = true},
	{"AM", FIELD_HALF_DAY_NAME, 2, .is_upper = true}, {"PM", FIELD_HALF_DAY_NAME, 2, .is_upper = true},
	{0},
};
/* clang-format on */

static bool
take(const char **source, const char *start)
{
	bool is_there = strncmp(*source, start, strlen(start)) == 0;

	*source += is_there ? strlen(start) : 0;
	return is_there;
}

/* False for what is none of the fields, or may be a part of another, as SS is of SSSS. */
static bool
take_field(const char **source, Piece *piece)
{
	bool is_bare = take(source, "FM");
	const Piece *field = fields;

	while (field->name != NULL && !take(source, field->name))
		field++;
	*piece = *field;
	piece->is_bare = is_bare;
	return field->name != NULL &&
		   (pg_ascii_toupper(**source) != pg_ascii_toupper((*source)[-1]) ||
			(field->field == FIELD_MONTH && (*source)[1] != '\0' && strchr("Ii", (*source)[1])));
}

static void *
prepare_format(KernelCall *call, const char *source)
{
	Clocks *clocks = clock_prepare(call, NULL);
	bool is_quoted = false;

	if (*source == '\0' || strlen(source) > 1024 || strchr(source, '\\') != NULL)
		return NULL;

	Piece *piece = palloc0((strlen(source) + 1) * sizeof(Piece));

	for (clocks->plan = piece; *source != '\0';)
		if (take(&source, "\""))
			is_quoted = !is_quoted;
		else if (is_quoted || strchr(" -/:.,_", *source))
			*piece++ = (Piece){.field = FIELD_LITERAL, .literal = *source++};
		else if (!take_field(&source, piece++))
			return NULL;
	return clocks;
}

static ALWAYS_INLINE uint32
number_of(Field field, int32 day, CalendarDate date, uint64 in_day)
{
	uint32 seconds = in_day / USECS_PER_SEC;

	switch (field)
	{
		case FIELD_YEAR:
			return date.year;
		case FIELD_ISO_YEAR:
			return calendar_date(clock_thursday(day)).year;
		case FIELD_QUARTER:
			return (date.month + 2) / 3;
		case FIELD_MONTH:
			return date.month;
		case FIELD_ISO_WEEK:
			return (clock_day_of_year(clock_thursday(day)) + 6) / 7;
		case FIELD_DAY:
			return date.day;
		case FIELD_HOUR:
			return seconds / SECS_PER_HOUR;
		case FIELD_HALF_DAY_HOUR:
			return (seconds / SECS_PER_HOUR + 11) % 12 + 1;
		case FIELD_MINUTE:
			return seconds / SECS_PER_MINUTE % MINS_PER_HOUR;
		case FIELD_SECOND:
			return seconds % SECS_PER_MINUTE;
		default:
			return in_day / 1000 % 1000;
	}
}

static ALWAYS_INLINE char *
put_number(char *out, const Piece *piece, uint32 number)
{
	int width = piece->width;

	if (UNLIKELY(piece->is_bare) && piece->field != FIELD_MILLISECOND)
		while (width > 1 &&
			   number % number_powers_of_ten[piece->width] < number_powers_of_ten[width - 1])
			width--;
	for (int at = width - 1; at >= 0; at--, number /= 10)
		out[at] = (char) ('0' + number % 10);
	return out + width;
}

static ALWAYS_INLINE char *
put_name(char *out, const Piece *piece, const char *name)
{
	for (int at = 0; at < piece->width && (*name != '\0' || !piece->is_bare); at++)
		*out++ = (char) (*name == '\0'				  ? ' '
						 : at == 0 || piece->is_upper ? *name++ & ~0x20
													  : *name++ | 0x20);
	return out;
}

DEFINE_KERNEL(format_each)
{
	int64 time;

	if (!clock_read(call, 0, row, &time))
		return false;

	int32 day = clock_day(time);
	CalendarDate date = calendar_date(day);
	uint64 in_day = time - day * USECS_PER_DAY;

	/* No field is over three times as long as its name. */
	char *out = arena_allocate(call->arena, 3 * (size_t) ARG_SIZE(1));

	result->text = out;
	for (const Piece *piece = ((const Clocks *) call->state)->plan; piece->field != FIELD_END;
		 piece++)
		if (piece->field == FIELD_LITERAL)
			*out++ = piece->literal;
		else if (piece->field < FIELD_MONTH_NAME)
			out = put_number(out, piece, number_of(piece->field, day, date, in_day));
		else
			out = put_name(out, piece,
						   piece->field == FIELD_MONTH_NAME ? date_month_names[date.month - 1]
						   : piece->field == FIELD_DAY_NAME
							   ? date_day_names[(clock_days_since_monday(day) + 2) % 7]
							   : date_half_day_names[in_day >= USECS_PER_DAY / 2]);
	*size = (int32) (out - result->text);
	return true;
}

PREPARED_KERNEL(format, 1, prepare_format, format_each)

const Kernel date_format_kernels[] = {
	KERNEL(F_TO_CHAR_TIMESTAMP_TEXT, format, 0),
	KERNEL(F_TO_CHAR_TIMESTAMPTZ_TEXT, format, 0),
	{0},
};
