/*
 * numbers.c
 *		Finds the columns of numbers, and whether a point or a comma starts their fractions.
 */
#include "infer/types.h"

#include "catalog/pg_type.h"
#include "port/pg_bitutils.h"

#include "infer/names.h"

/* A plus sign before so many digits starts a telephone number. */
#define TELEPHONE_DIGITS 8

/* The ways to write a number.  Most texts can be read in several; the first is preferred. */
static const struct
{
	char decimal;
	char thousands;
	bool is_rare; /* it is used only if the caller says so */
} styles[] = {
	{'.', 0, false},	{',', 0, false},  {'.', ',', false}, {',', '.', false}, {',', ' ', false},
	{'.', '\'', false}, {'.', ' ', true}, {',', '\'', true}, {'.', '_', true},	{',', '_', true},
};

#define STYLE_COUNT ((int) lengthof(styles))

/* The readings of a text have a bit for each style that fits it, and these. */
#define ANY_STYLE ((1 << STYLE_COUNT) - 1)
#define WITH_POINT (1 << 0)
#define IS_BIGINT (1 << STYLE_COUNT)
#define IS_WHOLE (IS_BIGINT << 1) /* it has no fraction, if its separators group thousands */
#define IS_CODE (IS_BIGINT << 2)
#define IS_DOUBTFUL (IS_BIGINT << 3) /* NaN, 12E3 or 100,200,300: a number only among others */

typedef struct Scanner
{
	const char *at;
	const char *end;
} Scanner;

static bool
take(Scanner *scanner, char byte)
{
	bool is_next = scanner->at < scanner->end && *scanner->at == byte;

	scanner->at += is_next;
	return is_next;
}

static int
take_digits(Scanner *scanner)
{
	const char *start = scanner->at;

	while (scanner->at < scanner->end && *scanner->at >= '0' && *scanner->at <= '9')
		scanner->at++;
	return (int) (scanner->at - start);
}

static int
read_in_style(Scanner scanner, int style)
{
	bool starts_with_zero = *scanner.at == '0';
	int digits = take_digits(&scanner);
	int groups = 0;
	int flags = 1 << style;

	for (; styles[style].thousands != '\0' && take(&scanner, styles[style].thousands); groups++)
		if (digits < 1 || digits > 3 || starts_with_zero || take_digits(&scanner) != 3)
			return 0;
	if (take(&scanner, styles[style].decimal))
	{
		/* "3." is an ordinal, and ",5" a slip. */
		if (take_digits(&scanner) == 0 || (digits == 0 && styles[style].decimal == ','))
			return 0;
	}
	else if (digits == 0)
		return 0;
	else if (groups == 0)
		flags |= scanner.end - scanner.at > 1 && isdigit((unsigned char) scanner.at[1])
					 ? IS_DOUBTFUL
					 : 0;
	else
		flags |= (groups < 6 ? IS_WHOLE : 0) |
				 (digits == 3 && (groups > 1 || styles[style].thousands == ' ') ? IS_DOUBTFUL : 0);
	if (groups == 0 && (take(&scanner, 'e') || take(&scanner, 'E')))
	{
		(void) (take(&scanner, '-') || take(&scanner, '+'));
		digits = take_digits(&scanner);
		if (digits < 1 || digits > 3)
			return 0;
	}
	return scanner.at == scanner.end ? flags : 0;
}

static bool
fits_bigint(Field digits, bool is_negative)
{
	const char *most = is_negative ? "9223372036854775808" : "9223372036854775807";

	return digits.length < 19 || (digits.length == 19 && memcmp(digits.text, most, 19) <= 0);
}

/* Only the styles among "wanted" are tried. */
static int
readings_of(Field field, int wanted, bool keeps_zeros)
{
	field = field_trim(field);

	Scanner scanner = {field.text, field.text + field.length};
	bool is_negative = take(&scanner, '-');
	bool has_plus = !is_negative && take(&scanner, '+');
	Field body = field_at(scanner.at, (int) (scanner.end - scanner.at));
	Scanner start = scanner;
	int digits = take_digits(&scanner);
	int code = keeps_zeros && digits > 1 && *body.text == '0' ? IS_CODE : 0;
	int readings = 0;

	if (digits > 0 && digits == body.length)
		return ANY_STYLE | (has_plus && digits >= TELEPHONE_DIGITS ? IS_CODE : code) |
			   (fits_bigint(body, is_negative) ? IS_BIGINT | IS_WHOLE : 0);
	if (field_is_word(field, "nan") || field_is_word(body, "inf") ||
		field_is_word(body, "infinity"))
		return ANY_STYLE | IS_DOUBTFUL;
	for (int style = 0; style < STYLE_COUNT; style++)
		if (wanted & (1 << style))
			readings |= read_in_style(start, style);
	return readings != 0 ? readings | code : 0;
}

/* The readings that suit all the values.  Text that is no number at all may be tolerated. */
static int
common_readings(const Fields *values, int wanted, int tolerance, bool keeps_zeros)
{
	int common = wanted | IS_BIGINT | IS_WHOLE;
	bool has_certain = false;

	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < values->count; i++)
	{
		int readings = readings_of(values->items[i], tolerance > 0 ? wanted : common, keeps_zeros);

		if (readings == 0 && tolerance-- > 0)
			continue;
		common &= readings;
		if ((readings & IS_CODE) || (common & ANY_STYLE) == 0)
			return 0;
		has_certain |= !(readings & IS_DOUBTFUL);
	}
	return has_certain ? common : 0;
}

Oid
numbers_type(const Fields *values)
{
	int readings = common_readings(values, WITH_POINT, 0, true);

	return readings & IS_BIGINT ? INT8OID : readings != 0 ? NUMERICOID : TEXTOID;
}

/* The styles with that decimal separator, or with any for NUL, that the options allow. */
static int
styles_with(const Draft *draft, char decimal)
{
	const char *thousands = draft_given(draft, "thousands_separator");
	int found = 0;

	if (draft_parse(draft, true).dialect.hive_rules)
		thousands = "";
	for (int style = 0; style < STYLE_COUNT; style++)
		if ((decimal == '\0' || styles[style].decimal == decimal) &&
			(thousands ? styles[style].thousands == *thousands : !styles[style].is_rare))
			found |= 1 << style;
	return found;
}

static int
readings_of_column(const Draft *draft, const DraftColumn *column, int tolerance)
{
	static const char *const calendar_words = " month mon mm m day dd d hour hr hh h minute week ";
	static const char *const code_words =
		" zip zipcode zip_code postcode postal_code postalcode plz isbn issn ean upc gtin fips ssn "
		"phone telephone phone_number ";
	const char *name = name_from(field_from(column->name));

	/* The zero of month=06 is padding.  The zeros of a code may all lie outside the sample. */
	if (column->is_string || (draft->is_partial && name_ends_with(name, code_words) &&
							  draft_parse(draft, true).dialect.format != FORMAT_JSON))
		return 0;

	int readings = common_readings(&column->values, styles_with(draft, '\0'), tolerance,
								   !(column->is_key && name_ends_with(name, calendar_words)));

	return column->is_key && !(readings & IS_BIGINT) ? 0 : readings;
}

/* The one that most of the columns that tell have; NUL if none tells. */
static char
choose_decimal(const Draft *draft, const int *readings, int count)
{
	const char *given = draft_given(draft, "decimal_separator");
	const char *delimiter = draft_option(draft, "delimiter");
	int with_point = styles_with(draft, '.');
	int with_comma = styles_with(draft, ',');
	int points = 0;
	int commas = 0;

	if (given != NULL)
		return *given;
	if (with_point == 0)
		return ',';
	for (int i = 0; i < count; i++)
	{
		points += (readings[i] & with_point) && !(readings[i] & with_comma);
		commas += (readings[i] & with_comma) && !(readings[i] & with_point);
	}
	if (points + commas == 0)
		return '\0';

	/* Semicolons are for where the comma is taken. */
	return commas > points || (commas == points && delimiter != NULL && *delimiter == ';') ? ','
																						   : '.';
}

/* Nothing has told whether such as 1.234 or 1,234 have fractions.  A point is taken to start one. */
static void
take_unsettled(const Draft *draft, DraftColumn *column, int readings)
{
	const char *delimiter = draft_option(draft, "delimiter");

	if (!(readings & WITH_POINT) && draft_given(draft, "thousands_separator") == NULL)
	{
		draft_leave_as_text(column, "its commas may start fractions or group thousands",
							"Set the option \"decimal_separator\" to ',' or '.'.");
		return;
	}
	column->type = NUMERICOID;
	if ((readings & IS_WHOLE) && delimiter != NULL && *delimiter == ';')
		ereport(
			NOTICE,
			errmsg("the points in column \"%s\" are taken to start fractions, though they may "
				   "group thousands",
				   column->name),
			errhint(
				"If fractions start with a comma, set the option \"decimal_separator\" to ','."));
}

static void
take_in_style(Draft *draft, DraftColumn *column, int readings, int style)
{
	const char *thousands = psprintf("%c", styles[style].thousands);
	bool is_grouped = *thousands != '\0';

	/* 1.234 is whole only if the point is what groups it. */
	bool is_whole = is_grouped && (readings & IS_WHOLE);

	for (int i = 0; is_whole && i < column->values.count; i++)
		is_whole = !field_has(column->values.items[i], styles[style].decimal);
	column->type = is_whole ? INT8OID : NUMERICOID;
	if (!is_grouped)
		return;
	draft_set(draft, "thousands_separator", thousands);
	if (strcmp(draft_option(draft, "thousands_separator"), thousands) != 0)
		draft_set_column_option(column, "thousands_separator", thousands);
}

/* Such as $12, 12 % or 1 234 with a no-break space.  The signs are matched by their bytes in UTF-8. */
static bool
are_adorned_numbers(const Fields *values)
{
	static const char *const signs = "$%\u20AC\u00A3\u00A5\u00A0\u202F";
	bool has_sign = false;

	for (int i = 0; i < values->count; i++)
	{
		const char *text = values->items[i].text;
		int digits = 0;

		for (int at = 0; at < values->items[i].length; at++)
			if (isdigit((unsigned char) text[at]))
				digits++;
			else if (strchr(signs, text[at]) != NULL)
				has_sign = true;
			else if (strchr(" .,+-()", text[at]) == NULL)
				return false;
		if (digits == 0)
			return false;
	}
	return has_sign;
}

/* The 12 of (12), of 12-, and of a 12 after Unicode's minus sign; any other text as it is. */
static Field
without_odd_minus(Field field)
{
	static const char minus[] = "\u2212";
	const int length = (int) strlen(minus);

	if (field.length > length && memcmp(field.text, minus, length) == 0)
		return field_at(field.text + length, field.length - length);
	if (field.length > 2 && *field.text == '(' && field.text[field.length - 1] == ')')
		return field_at(field.text + 1, field.length - 2);
	return field_at(field.text,
					field.length - (field.length > 1 && field.text[field.length - 1] == '-'));
}

static bool
are_numbers_with_odd_minus(const Fields *values)
{
	bool has_minus = false;

	for (int i = 0; i < values->count; i++)
	{
		Field value = field_trim(values->items[i]);
		Field number = without_odd_minus(value);

		if (readings_of(number, ANY_STYLE, false) == 0)
			return false;
		has_minus |= number.length < value.length;
	}
	return has_minus;
}

/* The sample may have missed the only fraction. */
static Oid
whole_type(const Draft *draft, const DraftColumn *column)
{
	static const char *const measures =
		" amount balance cost discount fee price rate revenue salary tax total ";

	return draft->is_partial && !column->is_key && name_ends_with(column->name, measures)
			   ? NUMERICOID
			   : INT8OID;
}

void
numbers_infer(Draft *draft, List *columns)
{
	int *readings = palloc(list_length(columns) * sizeof(int));
	ListCell *cell;

	foreach(cell, columns)
		readings[foreach_current_index(cell)] =
			readings_of_column(draft, lfirst(cell), types_tolerance(draft, lfirst(cell)));

	char decimal = choose_decimal(draft, readings, list_length(columns));
	int allowed = styles_with(draft, decimal);

	if (decimal == ',')
		draft_set(draft, "decimal_separator", ",");
	foreach(cell, columns)
	{
		DraftColumn *column = lfirst(cell);
		int own = readings[foreach_current_index(cell)];

		if (own & IS_BIGINT)
			column->type = whole_type(draft, column);
		else if (decimal == '\0' && own != 0)
			take_unsettled(draft, column, own);
		else if (own & allowed)
			take_in_style(draft, column, own, pg_rightmost_one_pos32(own & allowed));
		else if (own != 0)
			draft_leave_as_text(column, "its decimal separator is not that of the table",
								"Give it a numeric type and its own option \"decimal_separator\".");
		else if (!column->is_key && are_adorned_numbers(&column->values))
			draft_leave_as_text(column, "its numbers have signs such as $ or %, or no-break spaces",
								"Take them out with translate(), and cast the result to numeric.");
		else if (!column->is_key && are_numbers_with_odd_minus(&column->values))
			draft_leave_as_text(column, "its negative numbers don't start with a plain \"-\"",
								"Put that in place of the brackets or the other sign with "
								"regexp_replace(), and cast the result to numeric.");
		else if (!column->is_key && readings_of_column(draft, column, types_few(column)) != 0)
			draft_leave_as_text(column, "a few of its values are not numbers",
								"If they stand for NULL, set the option \"null\" or \"on_error\".");

		/* Or the only code among whole numbers. */
		if (column->type == INT8OID && !column->is_key && draft->is_partial &&
			draft_parse(draft, true).dialect.format != FORMAT_JSON &&
			!draft_parse(draft, true).dialect.hive_rules)
			draft_set(draft, "leading_zeros", "error");
	}
}
