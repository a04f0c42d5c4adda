/*
 * parsers_test.c
 *		The fast parsers and printers against the C library: right when they answer, and answering the common
 *		spellings.
 */
#define _GNU_SOURCE
#include "value/print_digits.h"
#include "value/short.h"
#include "value/uuid_digits.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <time.h>

#include "unit.h"

#define SECONDS_TO_2000 946684800

/* The field, followed by bytes that a parser must not take for part of it. */
static const char *
padded(const char *text)
{
	static char buffer[64 + PADDING];
	size_t length = strlen(text);

	for (size_t i = 0; i < length + 32; i++)
		buffer[i] = i < length ? text[i] : "0123456789.-e:Z"[random_below(15)];
	return buffer;
}

/* Returns whether it answered for a double. */
static bool
check_short(const ShortLayer *layer, const char *text)
{
	static ShortFields fields;
	bool answered = false;
	char *end;
	double expected = strtod(text, &end);

	for (ShortGoal goal = SHORT_DOUBLE; goal <= SHORT_DECIMAL; goal++)
	{
		double value;
		int lane = (int) random_below(SHORT_LANES);

		fields.count = lane + 1;
		short_set(&fields, lane, padded(text), (int) strlen(text));
		layer->parse(&fields, goal, 1000, goal == SHORT_SCALED ? 999999999 : 1e15 - 1, '.');
		if (fields.sizes[lane] != 0)
			continue;
		memcpy(&value, &fields.words[lane], sizeof(value));
		answered |= goal == SHORT_DOUBLE;
		CHECK(*end == '\0' && end > text, "%s", text);
		CHECK(goal != SHORT_DOUBLE || (value == expected && !signbit(value) == !signbit(expected)),
			  "%s", text);
		CHECK(goal != SHORT_FLOAT || value == strtof(text, NULL), "%s", text);
		CHECK(
			goal != SHORT_DECIMAL ||
				(fields.tails[lane] == (strchr(text, '.') ? strlen(strchr(text, '.') + 1) : 0) &&
				 (double) (int64_t) fields.words[lane] / number_double_powers[fields.tails[lane]] ==
					 expected),
			"%s", text);
		CHECK(goal != SHORT_INTEGER ||
				  ((int64_t) fields.words[lane] == strtoll(text, &end, 10) && *end == '\0'),
			  "%s", text);
		CHECK(goal != SHORT_SCALED || ((double) (int64_t) fields.words[lane] / 1000 == expected &&
									   fabs(expected) < 1e6),
			  "%s", text);
	}
	return answered;
}

/* Likewise. */
static bool
check_short_real(const ShortLayer *layer, const char *text)
{
	static ShortFields fields;
	bool answered = false;

	for (int is_single = 0; is_single <= 1; is_single++)
	{
		int lane = (int) random_below(SHORT_LANES);
		double value;
		char *end;

		fields.count = lane + 1;
		short_set_real(&fields, lane, padded(text), (int) strlen(text));

		bool any_rejected = layer->parse_reals(&fields, is_single);

		CHECK(any_rejected || fields.sizes[lane] == 0, "%s: %s", layer->name, text);
		if (fields.sizes[lane] != 0)
			continue;
		errno = 0;

		double expected = is_single ? strtof(text, &end) : strtod(text, &end);

		memcpy(&value, &fields.words[lane], sizeof(value));
		answered |= !is_single;
		CHECK(value == expected && !signbit(value) == !signbit(expected) && *end == '\0' &&
				  end > text && errno == 0,
			  "%s: %s", layer->name, text);
	}
	return answered;
}

#define foreach_layer(layer) \
	for (const ShortLayer *const *(layer) = short_layers; *(layer) != NULL; (layer)++) \
		if ((*(layer))->available())

/* Returns whether the double parser answered. */
static bool
check_number(const char *text)
{
	uint32_t length = strlen(text);
	int64_t integer;
	double value;
	char *end;

	foreach_layer(layer)
		check_short_real(*layer, text);
	errno = 0;
	if (number_parse_integer(padded(text), length, &integer))
		CHECK(integer == strtoll(text, &end, 10) && *end == '\0' && end > text && errno == 0, "%s",
			  text);
	if (number_parse_float(padded(text), length, &value))
		CHECK(value == strtof(text, &end) && *end == '\0' && end > text && errno == 0, "%s", text);
	if (!number_parse_double(padded(text), length, &value))
		return false;

	double expected = strtod(text, &end);

	CHECK(value == expected && signbit(value) == signbit(expected) && *end == '\0' && end > text,
		  "%s", text);
	return true;
}

static void
check_numbers(void)
{
	char text[64];

	for (int round = 0; round < 300000; round++)
	{
		uint32_t length = random_below(random_below(2) ? 9 : 24);
		uint32_t odds = 2 + random_below(20);

		for (uint32_t i = 0; i < length; i++)
			text[i] = random_below(odds) ? (char) ('0' + random_below(10))
										 : "...--eE+/: \xB0\xFF"[random_below(13)];
		text[length] = '\0';

		bool is_short = check_number(text) && length <= 15 && !strpbrk(text, "eE");

		foreach_layer(layer)
			CHECK(check_short(*layer, text) || !is_short, "%s", text);

		double value = (random_below(1U << 31) * 2147483648.0 + random_below(1U << 31)) / 1e11;

		snprintf(text, sizeof(text), "%.*f", (int) random_below(12), round & 1 ? value : -value);
		CHECK(check_number(text), "%s", text);
		snprintf(text, sizeof(text), "%.*e", (int) random_below(18), value);
		CHECK(check_number(text), "%s", text);

		/* Halfway between two doubles, and between two floats. */
		snprintf(text, sizeof(text), "%llu.5", (1ULL << 52) + random_below(1U << 31));
		CHECK(check_number(text), "%s", text);
		snprintf(text, sizeof(text), "%u.5000000000%u", (1U << 23) + random_below(1000), round & 1);
		CHECK(check_number(text), "%s", text);
	}
}

static uint64_t
random_word(void)
{
	return (uint64_t) random_below(UINT32_MAX) << 32 | random_below(UINT32_MAX);
}

/* Doubles of any size and any number of digits.  Nearly all are answered. */
static void
check_far_numbers(void)
{
	const int rounds = 200000;
	int answered = 0;
	char text[64];

	for (int round = 0; round < rounds; round++)
	{
		uint64_t bits = random_word();
		double value;

		memcpy(&value, &bits, sizeof(value));
		snprintf(text, sizeof(text), "%.*e", (int) random_below(19), value);
		answered += check_number(text);
		snprintf(text, sizeof(text), "%.17g", (double) (bits >> 11) * 0x1p-63);
		CHECK(check_number(text), "%s", text);
	}
	CHECK(answered > rounds * 0.98, "%d", answered);
}

/* Up to 23 digits, with a point anywhere, and as near as they can be to halfway between two doubles. */
static void
check_long_reals(const ShortLayer *layer)
{
	const int rounds = 50000;
	int answered = 0;
	char text[64];

	for (int round = 0; round < rounds; round++)
	{
		double value = (1 + (double) (random_word() >> 12) * 0x1p-52) * (round & 1 ? 1 : -1);
		int whole = (int) random_below(24);
		char *out = text;

		for (int digit = 0, count = 1 + (int) random_below(26); digit < count; digit++)
			*out++ = (char) (digit == whole ? '.' : '0' + random_below(10));
		stpcpy(out, round & 1 ? "" : round & 2 ? "E-7" : "e+021");
		check_short_real(layer, text);

		for (int left = (int) random_below(1600) - 800; left != 0; left /= 2)
			value *= left % 2 == 0 ? 1 : left > 0 ? 0x1p77 : 0x1p-77;
		snprintf(text, sizeof(text), "%.*g", 1 + (int) random_below(21), value);
		answered += check_short_real(layer, text);

		uint64_t bits;
		double next;

		memcpy(&bits, &value, sizeof(bits));
		bits++;
		memcpy(&next, &bits, sizeof(bits));
		snprintf(text, sizeof(text), "%.*Le", 16 + (int) random_below(7),
				 ((long double) value + next) / 2);
		check_short_real(layer, text);
	}
	CHECK(answered > rounds * 0.95, "%s: %d", layer->name, answered);
}

/* The shortest digits that are read back the same, and of those the nearest.  Did all printers answer? */
static bool
check_shortest(double value, bool is_single)
{
	static ShortFields fields;
	char text[DIGITS_ROOM] = "";
	char expected[64];
	Shortest shortest = digits_find_shortest(value, is_single);
	bool answered = shortest.digits != 0;

	for (int decimals = 1;; decimals++)
	{
		snprintf(expected, sizeof(expected), "%.*f", decimals, value);
		if ((is_single ? strtof(expected, NULL) : strtod(expected, NULL)) == value)
			break;
	}
	if (answered)
		*digits_put_shortest(text, shortest, value < 0, is_single) = '\0';
	CHECK(!answered || strcmp(text, expected) == 0, "%s for %s", text, expected);
	foreach_layer(layer)
	{
		int lane = (int) random_below(SHORT_LANES);

		fields.count = lane + 1;
		memcpy(&fields.words[lane], &value, sizeof(value));
		(*layer)->print_reals(&fields, is_single);
		*short_get_real(&fields, lane, text) = '\0';
		CHECK(*text == '\0' ||
				  (strcmp(text, expected) == 0 && fabs(value) >= 1e-3 && fabs(value) < 1e7),
			  "%s: %s for %s", (*layer)->name, text, expected);
		answered &= *text != '\0';
	}
	return answered;
}

static void
check_printing(void)
{
	const int rounds = 20000;
	int answered = 0;

	digits_init();
	for (int power = -10; power < 24; power++)
	{
		check_shortest((double) (INT64_C(1) << (power + 10)) / 1024, false);
		check_shortest((double) (INT64_C(1) << (power + 10)) / 1024, true);
	}
	for (int round = 0; round < rounds; round++)
	{
		double value = (1 + (double) (random_word() >> 12) * 0x1p-52) * 0x1p-9 *
					   (double) (UINT64_C(1) << random_below(32)) * (round & 1 ? 1 : -1);
		double brief = random_below(1000000) / number_double_powers[random_below(9)];

		answered += check_shortest(value, false);
		answered += check_shortest((float) value, true);
		check_shortest(brief, false);
		check_shortest((float) brief, true);

		/* Beside a power of ten. */
		double edge = number_double_powers[random_below(12)] / 1e4;
		int steps = (int) random_below(9) - 4;

		check_shortest(edge * (1 + steps * 0x1p-53), false);
		check_shortest((float) (edge * (1 + steps * 0x1p-24)), true);
	}
	CHECK(answered > 2 * rounds * 0.9, "%d", answered);
}

static void
check_uuids(void)
{
	for (int round = 0; round < 50000; round++)
	{
		unsigned long long front = random_word();
		unsigned long long back = random_word();
		uint32_t place = random_below(UUID_CHARACTERS);
		char text[DIGITS_ROOM];
		char printed[DIGITS_ROOM];
		char bytes[UUID_BYTES];

		snprintf(text, sizeof(text), "%08llx-%04llx-%04llx-%04llx-%012llx", front >> 32,
				 front >> 16 & 0xFFFF, front & 0xFFFF, back >> 48, back << 16 >> 16);
		CHECK(uuid_parse(padded(text), UUID_CHARACTERS, bytes) &&
				  __builtin_bswap64(load_word(bytes)) == front &&
				  __builtin_bswap64(load_word(bytes + 8)) == back,
			  "%s", text);
		*uuid_print(printed, bytes) = '\0';
		CHECK(strcmp(printed, text) == 0, "%s", text);

		bool is_hyphen = text[place] == '-';

		text[place] = (char) (1 + random_below(255));
		CHECK(uuid_parse(padded(text), UUID_CHARACTERS, bytes) ==
				  (is_hyphen ? text[place] == '-' : isxdigit((uint8_t) text[place]) != 0),
			  "%s", text);
	}
}

static void
check_calendar(void)
{
	for (int round = 0; round < 300000; round++)
	{
		struct tm wanted = {.tm_year = (int) random_below(9999) - 1899,
							.tm_mon = (int) random_below(14) - 1,
							.tm_mday = (int) random_below(33),
							.tm_hour = (int) random_below(25),
							.tm_min = (int) random_below(61),
							.tm_sec = (int) random_below(61)};
		struct tm got = wanted;
		int64_t expected = (timegm(&got) - SECONDS_TO_2000) * CALENDAR_SECOND;
		bool exists = got.tm_mday == wanted.tm_mday && got.tm_mon == wanted.tm_mon &&
					  got.tm_year == wanted.tm_year && got.tm_hour == wanted.tm_hour &&
					  got.tm_min == wanted.tm_min && got.tm_sec == wanted.tm_sec;
		static const struct
		{
			const char *text;
			int64_t microseconds;
		} tails[] = {{"", 0},
					 {".5", 500000},
					 {".123456789", 123457},
					 {"Z", 0},
					 {"+02", -7200 * CALENDAR_SECOND},
					 {".25-05:30", 19800 * CALENDAR_SECOND + 250000}};
		uint32_t tail = random_below(COUNT(tails));
		char text[96];
		int64_t value = 0;
		uint32_t length = snprintf(text, sizeof(text), "%04d-%02d-%02d %02d:%02d:%02d%s",
								   wanted.tm_year + 1900, wanted.tm_mon + 1, wanted.tm_mday,
								   wanted.tm_hour, wanted.tm_min, wanted.tm_sec, tails[tail].text);

		CHECK(calendar_parse_timestamp(padded(text), length, 9, true, &value) == exists, "%s",
			  text);
		CHECK(!exists || value == expected + tails[tail].microseconds, "%s", text);
		CHECK(calendar_parse_timestamp(padded(text), length, 9, false, &value) ==
				  (exists && tail < 3),
			  "%s", text);
		text[random_below(length)] = "x/;"[random_below(3)];
		CHECK(!calendar_parse_timestamp(padded(text), length, 9, true, &value), "%s", text);
	}
}

static void
check_booleans(void)
{
	static const char *const spellings[] = {"f", "t", "0", "1", "False", "TRUE", "F", "T"};
	static const char *const others[] = {"", "2", "\x10", "\x11", "tr", "truee", "falsefalse"};
	int64_t value;

	for (uint32_t i = 0; i < COUNT(spellings); i++)
		CHECK(number_parse_boolean(padded(spellings[i]), strlen(spellings[i]), &value) &&
				  value == i % 2,
			  "%s", spellings[i]);
	for (uint32_t i = 0; i < COUNT(others); i++)
		CHECK(!number_parse_boolean(padded(others[i]), strlen(others[i]), &value), "%s", others[i]);
}

int
main(void)
{
	check_numbers();
	check_far_numbers();
	foreach_layer(layer)
		check_long_reals(*layer);
	check_printing();
	check_uuids();
	check_calendar();
	check_booleans();
	printf("parsers: numbers, dates, booleans, uuids\n");
	return 0;
}
