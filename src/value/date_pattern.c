/*
 * date_pattern.c
 *		Compiles a pattern to a list of steps, and runs them to read or to write a time.
 *
 * The three notations differ only in their words, so one table serves them all.  Where they clash,
 * over "mm" and "SS", the fields that came before decide.
 */
#include "value/date_pattern.h"

#include "utils/builtins.h"

#include "value/date_words.h"

#define MAX_PATTERN 200

/* A year of two digits is one of the hundred from here on, as in to_date. */
#define FIRST_SHORT_YEAR 1970

typedef enum Field
{
	FIELD_YEAR,
	FIELD_MONTH,
	FIELD_DAY,
	FIELD_HOUR,
	FIELD_MINUTE,
	FIELD_SECOND,
	FIELD_FRACTION,
	FIELD_HALF_DAY,
	FIELD_WEEKDAY,
	FIELD_OFFSET,
	FIELD_LITERAL,
} Field;

typedef struct Step
{
	Field field;
	int size; /* the digits or letters to write; of a literal, the byte */
	bool is_name;
	bool is_packed; /* a number follows at once, so this one has all its digits */
} Step;

/* A pattern of numbers alone, as it stands when each has all its digits. */
typedef struct Stencil
{
	int length;		 /* 0 if the pattern has none */
	char text[32];	 /* with '0' for each digit */
	char digits[32]; /* all ones there */
	uint8 places[FIELD_FRACTION + 1];
	int year_size;
	int fraction_size;
} Stencil;

struct DatePattern
{
	const char *text;
	DatePattern *next; /* another pattern to try */
	int64 epoch_unit;  /* in microseconds, if the time is a count since 1970 */
	uint32 fields;	   /* a bit for each that it has */
	Stencil stencil;
	int count;
	Step steps[MAX_PATTERN + 8]; /* "%F" and "%T" are more steps than bytes */
};

#define HAS(pattern, field) (((pattern)->fields >> (field)) & 1)
#define WHOLE_NAME 9

const char *const date_month_names[] = {"January",	"February", "March",  "April",	   "May",
										"June",		"July",		"August", "September", "October",
										"November", "December", NULL};
const char *const date_day_names[] = {"Saturday",  "Sunday",   "Monday", "Tuesday",
									  "Wednesday", "Thursday", "Friday", NULL};
const char *const date_half_day_names[] = {"AM", "PM", NULL};

#define NUMBER(word_, field_, size_) \
	{ \
		word_, \
		{ \
			.field = FIELD_##field_, .size = (size_) \
		} \
	}
#define NAME(word_, field_, size_) \
	{ \
		word_, \
		{ \
			.field = FIELD_##field_, .size = (size_), .is_name = true \
		} \
	}

/* A word comes before those that it starts with.  Case matters only after a "%". */
static const struct
{
	const char *word;
	Step step;
} words[] = {
	NUMBER("%Y", YEAR, 4),
	NUMBER("%y", YEAR, 2),
	NUMBER("%m", MONTH, 2),
	NUMBER("%-m", MONTH, 1),
	NAME("%b", MONTH, 3),
	NAME("%B", MONTH, WHOLE_NAME),
	NUMBER("%d", DAY, 2),
	NUMBER("%-d", DAY, 1),
	NUMBER("%e", DAY, 1),
	NUMBER("%H", HOUR, 2),
	NUMBER("%I", HOUR, 2),
	NUMBER("%M", MINUTE, 2),
	NUMBER("%S", SECOND, 2),
	NUMBER("%f", FRACTION, 6),
	NAME("%p", HALF_DAY, 2),
	NAME("%a", WEEKDAY, 3),
	NAME("%A", WEEKDAY, WHOLE_NAME),
	NUMBER("%z", OFFSET, 4),
	NUMBER("%%", LITERAL, '%'),
	NUMBER("YYYY", YEAR, 4),
	NUMBER("UUUU", YEAR, 4),
	NUMBER("YY", YEAR, 2),
	NAME("MONTH", MONTH, WHOLE_NAME),
	NAME("MON", MONTH, 3),
	NAME("MMMM", MONTH, WHOLE_NAME),
	NAME("MMM", MONTH, 3),
	NUMBER("MM", MONTH, 2),
	NUMBER("MI", MINUTE, 2),
	NUMBER("MS", FRACTION, 3),
	NUMBER("M", MONTH, 1),
	NAME("DAY", WEEKDAY, WHOLE_NAME),
	NAME("DY", WEEKDAY, 3),
	NAME("EEEE", WEEKDAY, WHOLE_NAME),
	NAME("EEE", WEEKDAY, 3),
	NUMBER("DD", DAY, 2),
	NUMBER("D", DAY, 1),
	NUMBER("HH24", HOUR, 2),
	NUMBER("HH12", HOUR, 2),
	NUMBER("HH", HOUR, 2),
	NUMBER("H", HOUR, 1),
	NUMBER("SS", SECOND, 2),
	NUMBER("S", SECOND, 1),
	NUMBER("US", FRACTION, 6),
	NUMBER("FF3", FRACTION, 3),
	NUMBER("FF6", FRACTION, 6),
	NAME("AM", HALF_DAY, 2),
	NAME("PM", HALF_DAY, 2),
	NAME("A", HALF_DAY, 2),
	NUMBER("TZH:TZM", OFFSET, 5),
	NUMBER("TZHTZM", OFFSET, 4),
	NUMBER("TZH", OFFSET, 5),
	NUMBER("OF", OFFSET, 5),
	NUMBER("XXX", OFFSET, 5),
	NUMBER("XX", OFFSET, 4),
	NUMBER("X", OFFSET, 4),
	NUMBER("Z", OFFSET, 4),
};

static bool
add_step(DatePattern *pattern, Step step)
{
	Step *last = pattern->count > 0 ? &pattern->steps[pattern->count - 1] : NULL;

	if (step.field == FIELD_MONTH && !step.is_name && HAS(pattern, FIELD_HOUR) &&
		!HAS(pattern, FIELD_MINUTE))
		step.field = FIELD_MINUTE;
	if (step.field != FIELD_LITERAL && HAS(pattern, step.field))
		return false;
	if (last != NULL && step.field <= FIELD_FRACTION && !step.is_name)
		last->is_packed = true;
	pattern->fields |= 1 << step.field;
	pattern->steps[pattern->count++] = step;
	return true;
}

static void
add_literal(DatePattern *pattern, char byte)
{
	add_step(pattern, (Step){.field = FIELD_LITERAL, .size = (uint8) byte});
}

/* Returns how much of the text the word takes, or 0 if it is none or repeats a field. */
static size_t
add_word(DatePattern *pattern, const char *text)
{
	size_t length = strspn(text, "S");

	if (length > 0 && length <= 9 && HAS(pattern, FIELD_SECOND))
		return add_step(pattern, (Step){.field = FIELD_FRACTION, .size = (int) length}) ? length
																						: 0;
	for (size_t i = 0; i < lengthof(words); i++)
	{
		length = strlen(words[i].word);
		if ((*text == '%' ? strncmp : pg_strncasecmp)(text, words[i].word, length) == 0)
			return add_step(pattern, words[i].step) ? length : 0;
	}
	return 0;
}

static bool
add_steps(DatePattern *pattern, const char *text, bool is_strftime)
{
	while (*text != '\0')
	{
		bool is_quote = !is_strftime && (*text == '\'' || *text == '"');
		bool is_word =
			is_strftime ? *text == '%' : isalpha((unsigned char) *text) && !IS_HIGHBIT_SET(*text);
		size_t length = 1;

		if (is_quote)
		{
			for (; text[length] != *text; length++)
				if (text[length] == '\0')
					return false;
				else
					add_literal(pattern, text[length]);
			length++;
		}
		else if (is_strftime && (strncmp(text, "%F", 2) == 0 || strncmp(text, "%T", 2) == 0))
			length = add_steps(pattern, text[1] == 'F' ? "%Y-%m-%d" : "%H:%M:%S", true) ? 2 : 0;
		else if (!is_strftime && pg_strncasecmp(text, "FM", 2) == 0)
			length = 2;
		else if (is_word && (*text != 'T' || text[1] == 'Z'))
			length = add_word(pattern, text);
		else
			add_literal(pattern, *text);
		if (length == 0)
			return false;
		text += length;
	}
	return true;
}

/* It has none if a number could run on into what follows, or its spaces are not rigid. */
static void
cut_stencil(DatePattern *pattern)
{
	Stencil stencil = {0};

	for (const Step *step = pattern->steps, *end = step + pattern->count; step < end; step++)
	{
		bool is_literal = step->field == FIELD_LITERAL;
		int size = step->field == FIELD_YEAR || step->field == FIELD_FRACTION ? step->size
																			  : 2 - is_literal;

		if (stencil.length + size > (int) sizeof(stencil.text) || step->is_name ||
			step->field == FIELD_OFFSET || (step->field == FIELD_FRACTION && step + 1 < end) ||
			(is_literal && step->size == ' ' &&
			 (stencil.length == 0 || stencil.text[stencil.length - 1] == ' ' || step + 1 == end)))
			return;
		memset(stencil.text + stencil.length, is_literal ? step->size : '0', size);
		memset(stencil.digits + stencil.length, is_literal ? 0 : 0xFF, size);
		if (!is_literal)
			stencil.places[step->field] = stencil.length;
		if (step->field == FIELD_YEAR)
			stencil.year_size = size;
		if (step->field == FIELD_FRACTION)
			stencil.fraction_size = size;
		stencil.length += size;
	}
	if (stencil.length >= 8)
		pattern->stencil = stencil;
}

static DatePattern *
compile_one(const char *text)
{
	DatePattern *pattern = palloc0(sizeof(DatePattern));

	pattern->text = pstrdup(text);
	if (pg_strcasecmp(text, "millis") == 0)
		pattern->epoch_unit = 1000;
	else if (pg_strcasecmp(text, "seconds") == 0 || strcmp(text, "%s") == 0)
		pattern->epoch_unit = CALENDAR_SECOND;
	else if (!add_steps(pattern, text, strchr(text, '%') != NULL) || !HAS(pattern, FIELD_YEAR) ||
			 !HAS(pattern, FIELD_MONTH))
		return NULL;
	cut_stencil(pattern);
	return pattern;
}

/* A comma divides patterns if what stands on each side is a whole one. */
DatePattern *
date_pattern_compile(const char *text, const char **hint)
{
	*hint = "Give a pattern with a year and a month, and no field twice, such as 'DD/MM/YYYY', "
			"'yyyy-MM-dd HH:mm:ss.SSS' or '%d %b %Y'; or 'seconds' or 'millis'. Put other letters "
			"in quotes.";
	if (strlen(text) > MAX_PATTERN)
		return NULL;
	for (const char *comma = text; (comma = strchr(comma, ',')) != NULL; comma++)
	{
		DatePattern *first = compile_one(pnstrdup(text, comma - text));

		if (first == NULL)
			continue;
		first->next = date_pattern_compile(comma + 1 + strspn(comma + 1, " "), hint);
		first->text = pstrdup(text);
		if (first->next != NULL)
			return first;
		break;
	}
	return compile_one(text);
}

const char *
date_pattern_text(const DatePattern *pattern)
{
	return pattern->text;
}

static bool
take_offset(Cursor *cursor, int64 *seconds)
{
	int64 hours;
	int64 minutes = 0;

	*seconds = 0;
	if (take_byte(cursor, 'Z'))
		return true;

	bool is_west = take_byte(cursor, '-');

	if ((!is_west && !take_byte(cursor, '+')) || take_number(cursor, 2, &hours) == 0)
		return false;

	bool has_colon = take_byte(cursor, ':');
	int digits = take_number(cursor, 2, &minutes);

	*seconds = (hours * 60 + minutes) * (is_west ? -60 : 60);
	return (digits == 2 || (digits == 0 && !has_colon)) && hours <= 15 && minutes <= 59;
}

bool
date_pattern_parse_offset(const char *text, int *seconds)
{
	Cursor cursor = {text, text + strlen(text)};
	int64 offset;
	bool is_offset = take_offset(&cursor, &offset) && cursor.at == cursor.end;

	*seconds = (int) offset;
	return is_offset;
}

static bool
take_microseconds(Cursor *cursor, int64 *microseconds)
{
	int digits = take_number(cursor, 9, microseconds);

	*microseconds = (*microseconds * (int64) number_powers_of_ten[9 - digits] + 500) / 1000;
	return digits > 0;
}

static const char *const *
names_of(Field field)
{
	return field == FIELD_MONTH		? date_month_names
		   : field == FIELD_WEEKDAY ? date_day_names
									: date_half_day_names;
}

static int64
full_year(int64 two_digits)
{
	return FIRST_SHORT_YEAR + (two_digits + 100 - FIRST_SHORT_YEAR % 100) % 100;
}

static ALWAYS_INLINE bool
take_field(Cursor *cursor, const Step *step, int64 *value)
{
	if (step->is_name)
		return take_name(cursor, names_of(step->field), value);
	if (step->field == FIELD_OFFSET)
		return take_offset(cursor, value);
	if (step->field == FIELD_FRACTION)
		return take_microseconds(cursor, value);
	if (step->field != FIELD_YEAR)
		return take_number(cursor, 2, value) > step->is_packed;
	if (take_number(cursor, step->size, value) != step->size)
		return false;
	if (step->size == 2)
		*value = full_year(*value);
	return true;
}

static bool
parse_count(int64 unit, Cursor cursor, ClockTime *time)
{
	bool is_negative = take_byte(&cursor, '-');
	int64 count;
	int64 fraction = 0;

	/* The digits reach to about the year 30,000. */
	if (take_number(&cursor, unit == CALENDAR_SECOND ? 12 : 15, &count) == 0 ||
		(take_byte(&cursor, '.') && !take_microseconds(&cursor, &fraction)))
		return false;
	count = count * unit + fraction * unit / CALENDAR_SECOND;
	*time = (ClockTime){.local = (is_negative ? -count : count) - SECONDS_TO_2000 * CALENDAR_SECOND,
						.has_offset = true};
	return cursor.at == cursor.end && IS_VALID_TIMESTAMP(time->local);
}

static ALWAYS_INLINE bool
join_fields(const DatePattern *pattern, const int64 *values, ClockTime *time)
{
	int64 hour = values[FIELD_HOUR];

	if (HAS(pattern, FIELD_HALF_DAY))
		hour = hour < 1 || hour > 12 ? 24 : hour % 12 + 12 * (values[FIELD_HALF_DAY] - 1);
	if (hour > 23 || values[FIELD_MINUTE] > 59 || values[FIELD_SECOND] > 59 ||
		!calendar_has(values[FIELD_YEAR], values[FIELD_MONTH], values[FIELD_DAY]))
		return false;

	int64 days = calendar_days(values[FIELD_YEAR], values[FIELD_MONTH], values[FIELD_DAY]);
	int64 seconds = ((days * 24 + hour) * 60 + values[FIELD_MINUTE]) * 60 + values[FIELD_SECOND];

	*time = (ClockTime){seconds * CALENDAR_SECOND + values[FIELD_FRACTION],
						HAS(pattern, FIELD_OFFSET), (int) values[FIELD_OFFSET]};
	return true;
}

static bool
parse_steps(const DatePattern *pattern, Cursor cursor, ClockTime *time)
{
	int64 values[FIELD_LITERAL] = {[FIELD_DAY] = 1};

	for (const Step *step = pattern->steps, *end = step + pattern->count; step < end; step++)
	{
		if (step->field != FIELD_LITERAL)
		{
			if (!take_field(&cursor, step, &values[step->field]))
				return false;
		}
		else if (step->size == ' ' && take_byte(&cursor, ' '))
			take_byte(&cursor, ' '); /* as before a day of one digit */
		else if (!take_byte(&cursor, step->size))
		{
			/* A whole second needs no fraction. */
			if (step + 1 == end || step[1].field != FIELD_FRACTION)
				return false;
			step++;
		}
	}
	return cursor.at == cursor.end && join_fields(pattern, values, time);
}

/* The last word overlaps the one before, so that nothing past the text is read. */
static ALWAYS_INLINE bool
fits_stencil(const Stencil *stencil, const char *text)
{
	uint64 wrong = 0;

	for (int next = 0; next < stencil->length; next += 8)
	{
		int at = Min(next, stencil->length - 8);
		uint64 word = load_word(text + at) ^ load_word(stencil->text + at);

		wrong |= number_non_digits(word) | (word & ~load_word(stencil->digits + at));
	}
	return wrong == 0;
}

static ALWAYS_INLINE int64
pair_at(const char *text)
{
	return (text[0] - '0') * 10 + (text[1] - '0');
}

/* What parse_steps makes of a text that fits the stencil. */
static ALWAYS_INLINE bool
parse_stencil(const DatePattern *pattern, const char *text, ClockTime *time)
{
	const Stencil *stencil = &pattern->stencil;
	int64 values[FIELD_LITERAL] = {[FIELD_DAY] = 1};

#pragma GCC unroll 6
	for (Field field = FIELD_YEAR; field <= FIELD_SECOND; field++)
		if (HAS(pattern, field))
			values[field] = pair_at(text + stencil->places[field]);
	values[FIELD_YEAR] =
		stencil->year_size == 2
			? full_year(values[FIELD_YEAR])
			: values[FIELD_YEAR] * 100 + pair_at(text + stencil->places[FIELD_YEAR] + 2);
	if (stencil->fraction_size > 0)
		take_microseconds(&(Cursor){text + stencil->places[FIELD_FRACTION], text + stencil->length},
						  &values[FIELD_FRACTION]);
	return join_fields(pattern, values, time);
}

bool
date_pattern_parse(const DatePattern *pattern, const char *text, int length, ClockTime *time)
{
	Cursor cursor = {text, text + length};

	if (length == pattern->stencil.length && length > 0 && fits_stencil(&pattern->stencil, text) &&
		parse_stencil(pattern, text, time))
		return true;
	while (take_byte(&cursor, ' '))
		continue;
	while (cursor.at < cursor.end && cursor.end[-1] == ' ')
		cursor.end--;
	for (; pattern != NULL; pattern = pattern->next)
		if (pattern->epoch_unit != 0 ? parse_count(pattern->epoch_unit, cursor, time)
									 : parse_steps(pattern, cursor, time))
			return true;
	return false;
}

static void
put_number(StringInfo out, int64 number, int digits)
{
	enlargeStringInfo(out, 16);
	out->len =
		(int) (pg_ultostr_zeropad(out->data + out->len, (uint32) number, digits) - out->data);
	out->data[out->len] = '\0';
}

static void
put_field(StringInfo out, const Step *step, int64 value)
{
	if (step->is_name)
		appendStringInfo(out, "%.*s", step->size, names_of(step->field)[value - 1]);
	else if (step->field == FIELD_OFFSET)
		appendStringInfo(out, step->size == 5 ? "%c%02d:%02d" : "%c%02d%02d", value < 0 ? '-' : '+',
						 abs((int) value) / 3600, abs((int) value) / 60 % 60);
	else if (step->field == FIELD_FRACTION)
		put_number(out, value * 1000 / (int64) number_powers_of_ten[9 - step->size], step->size);
	else if (step->field == FIELD_YEAR && step->size == 2)
		put_number(out, value % 100, 2);
	else
		put_number(out, value, Max(step->size, 1 + step->is_packed));
}

static void
print_steps(const DatePattern *pattern, ClockTime time, StringInfo out)
{
	int64 days = calendar_day_of(time.local);
	int64 clock = time.local - days * USECS_PER_DAY;
	int64 hour = clock / USECS_PER_HOUR;
	CalendarDate date = calendar_date((int32) days);
	int64 values[FIELD_LITERAL] = {[FIELD_YEAR] = date.year,
								   [FIELD_MONTH] = date.month,
								   [FIELD_DAY] = date.day,
								   [FIELD_HOUR] =
									   HAS(pattern, FIELD_HALF_DAY) ? (hour + 11) % 12 + 1 : hour,
								   [FIELD_MINUTE] = clock / USECS_PER_MINUTE % 60,
								   [FIELD_SECOND] = clock / USECS_PER_SEC % 60,
								   [FIELD_FRACTION] = clock % USECS_PER_SEC,
								   [FIELD_HALF_DAY] = hour / 12 + 1,
								   [FIELD_WEEKDAY] = (days % 7 + 7) % 7 + 1,
								   [FIELD_OFFSET] = time.offset};

	for (const Step *step = pattern->steps; step < pattern->steps + pattern->count; step++)
		if (step->field == FIELD_LITERAL)
			appendStringInfoCharMacro(out, (char) step->size);
		else
			put_field(out, step, values[step->field]);
}

bool
date_pattern_print(const DatePattern *pattern, ClockTime time, StringInfo out)
{
	int start = out->len;
	ClockTime again;

	if (time.local < calendar_days(1, 1, 1) * USECS_PER_DAY ||
		time.local >= calendar_days(10000, 1, 1) * USECS_PER_DAY)
		return false;
	time.offset = time.has_offset ? time.offset : 0;

	int64 instant = time.local - time.offset * CALENDAR_SECOND;

	if (pattern->epoch_unit != 0)
		appendStringInfo(out, INT64_FORMAT,
						 (instant + SECONDS_TO_2000 * CALENDAR_SECOND) / pattern->epoch_unit);
	else
		print_steps(pattern, time, out);
	return date_pattern_parse(pattern, out->data + start, out->len - start, &again) &&
		   (again.has_offset ? again.local - again.offset * CALENDAR_SECOND == instant
							 : again.local == time.local);
}
