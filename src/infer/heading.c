/*
 * heading.c
 *		Tells a header from a row of data.
 *
 * A word above a column of figures is nearly proof of a header, and a figure there nearly proof of
 * none.  Columns of text give only hints: the words themselves, and their shapes.
 */
#include "infer/heading.h"

#include "infer/names.h"
#include "infer/nulls.h"

#define ROWS_COMPARED 200
#define LONGEST_NAME 200

typedef enum Trait
{
	TRAIT_FIGURE,
	TRAIT_YEAR,
	TRAIT_DATE,
	TRAIT_DIGIT,
	TRAIT_AT_SIGN,
	TRAIT_UNDERSCORE,
	TRAIT_CAPITAL, /* it starts with one */
	TRAIT_LOWER_CASE,
	TRAIT_COUNT,
} Trait;

#define has_trait(traits, trait) (((traits) >> (trait) &1) != 0)

/* What the values under a field are like. */
typedef struct Profile
{
	int count;
	int with[TRAIT_COUNT];
	int repeats; /* the values that equal the field */
} Profile;

static int
traits_of(Field field)
{
	bool is_figure = field_is_figure(field) || field_is_word(field, "true") ||
					 field_is_word(field, "false") || field_is_word(field, "nan") ||
					 field_is_word(field, "inf") || field_is_word(field, "infinity");
	bool is_year = is_figure && field.length == 4 && strspn(field.text, "0123456789") >= 4 &&
				   (memcmp(field.text, "19", 2) == 0 || memcmp(field.text, "20", 2) == 0);
	int traits = is_figure << TRAIT_FIGURE | is_year << TRAIT_YEAR |
				 (*field.text >= 'A' && *field.text <= 'Z') << TRAIT_CAPITAL;

	for (int i = 0; i < field.length; i++)
	{
		char byte = field.text[i];

		traits |= (byte >= '0' && byte <= '9') << TRAIT_DIGIT | (byte == '@') << TRAIT_AT_SIGN |
				  (byte == '_') << TRAIT_UNDERSCORE |
				  (byte >= 'a' && byte <= 'z') << TRAIT_LOWER_CASE;
		traits |= (is_figure && i > 0 && (byte == '-' || byte == '/') &&
				   isdigit((unsigned char) field.text[i - 1]))
				  << TRAIT_DATE;
	}
	return traits;
}

static bool
is_missing(Field field)
{
	return field.length == 0 || nulls_find_marker(field) >= 0;
}

/* The rows to compare one with.  Files that were joined end to end repeat their header. */
static int
find_rows_below(const Grid *grid, int row, const Row **below)
{
	int count = 0;

	for (int i = row + 1; i < Min(grid->count, row + ROWS_COMPARED); i++)
	{
		const Row *other = &grid->rows[i];

		if (other->width == grid->width &&
			(other->width == 1 || !field_equals(other->line, grid->rows[row].line)))
			below[count++] = other;
	}
	return count;
}

static Profile
profile_of(const Row *const *rows, int count, int field, Field top)
{
	Profile profile = {0};

	for (int i = 0; i < count && field < rows[i]->width; i++)
	{
		Field value = field_trim(rows[i]->fields[field]);

		if (is_missing(value))
			continue;
		profile.count++;
		profile.repeats += field_equals(value, top);
		for (int trait = 0, traits = traits_of(value); trait < TRAIT_COUNT; trait++)
			profile.with[trait] += has_trait(traits, trait);
	}
	return profile;
}

/* One exception is allowed even among a few: it may be a footer. */
static bool
is_of_figures(const Profile *profile)
{
	int figures = profile->with[TRAIT_FIGURE];

	return figures > 0 && profile->count - figures <= Max(profile->count / 5, figures > 1);
}

bool
heading_has_only_names(const Row *row)
{
	for (int i = 0; i < row->width; i++)
		if (row->fields[i].length > LONGEST_NAME || field_is_figure(row->fields[i]))
			return false;
	return row->filled > 0;
}

int
heading_known_names(const Row *row)
{
	int count = 0;

	for (int i = 0; i < row->width; i++)
		count += name_is_known(row->fields[i]);
	return count;
}

/* Such as a, b, c; or col1, col2; or 2019, 2020. */
static bool
follows(Field field, Field before)
{
	int last = field.length - 1;

	if (field.length == 0 || field.length != before.length)
		return false;
	for (; last > 0 && field.text[last] == '0' && before.text[last] == '9'; last--)
		continue;
	return memcmp(field.text, before.text, last) == 0 && field.text[last] == before.text[last] + 1;
}

static bool
is_in_series(const Row *row, int field)
{
	return (field > 0 &&
			follows(field_trim(row->fields[field]), field_trim(row->fields[field - 1]))) ||
		   (field + 1 < row->width &&
			follows(field_trim(row->fields[field + 1]), field_trim(row->fields[field])));
}

/* From -2, for a field that is surely like the text below it, to 2 for one that is surely a name. */
static int
weigh_text(Field field, int traits, const Profile *below, bool in_series)
{
	int all = below->count;

	if (name_is_known(field))
		return below->repeats > 0 ? 0 : 2;
	if (below->repeats > 0 || has_trait(traits, TRAIT_FIGURE) || has_trait(traits, TRAIT_AT_SIGN))
		return -2;

	if (all > 0 && !has_trait(traits, TRAIT_DIGIT) &&
		(below->with[TRAIT_DIGIT] == all || below->with[TRAIT_AT_SIGN] == all))
		return 1 + (all > 2);
	if (has_trait(traits, TRAIT_DIGIT) && below->with[TRAIT_DIGIT] > 0)
		return -1;
	return (in_series && (field.length == 1 || has_trait(traits, TRAIT_DIGIT))) ||
		   (has_trait(traits, TRAIT_UNDERSCORE) && below->with[TRAIT_UNDERSCORE] == 0) ||
		   (all > 0 && below->with[TRAIT_CAPITAL] == all && *field.text >= 'a' &&
			*field.text <= 'z') ||
		   (all > 2 &&
			below->with[TRAIT_LOWER_CASE] == (has_trait(traits, TRAIT_LOWER_CASE) ? 0 : all));
}

/* Years and dates head the columns of a wide table. */
static bool
differs_from_figures(int traits, const Profile *below, bool in_series)
{
	return !has_trait(traits, TRAIT_FIGURE) ||
		   (has_trait(traits, TRAIT_DATE) && below->with[TRAIT_DATE] == 0) ||
		   (has_trait(traits, TRAIT_YEAR) && in_series &&
			2 * below->with[TRAIT_YEAR] < below->count);
}

Heading
heading_judge(const Grid *grid, int index)
{
	const Row *row = &grid->rows[index];
	const Row *rows_below[ROWS_COMPARED];
	int count = find_rows_below(grid, index, rows_below);
	int words = 0; /* above figures */
	int codes = 0; /* those of them that have digits, as a value there may */
	int figures = 0;
	int hints = 0;

	for (int i = 0; i < row->width; i++)
	{
		Field field = field_trim(row->fields[i]);

		if (is_missing(field))
			continue;

		Profile below = profile_of(rows_below, count, i, field);
		int traits = traits_of(field);

		CHECK_FOR_INTERRUPTS();
		if (!is_of_figures(&below))
			hints += weigh_text(field, traits, &below, is_in_series(row, i));
		else if (differs_from_figures(traits, &below, is_in_series(row, i)))
		{
			words++;
			codes += has_trait(traits, TRAIT_DIGIT) && !is_in_series(row, i);
		}
		else
			figures++;
	}
	if (figures == 0 && words > 0)
		return hints + 2 * (words - codes) > 0 || codes == row->filled ? HEADING_YES
																	   : HEADING_UNLIKELY;
	if (figures > 0 && words == 0)
		return hints >= 2 && heading_known_names(row) > 0 ? HEADING_UNLIKELY : HEADING_NO;
	if (figures > 0)
		return words + heading_known_names(row) > figures ? HEADING_LIKELY : HEADING_UNLIKELY;
	if (hints >= 2)
		return hints >= row->filled ? HEADING_YES : HEADING_LIKELY;
	return hints < 0 || !heading_has_only_names(row) ? HEADING_NO : HEADING_UNLIKELY;
}

bool
heading_breaks_figures(const Grid *grid, int index)
{
	const Row *row = &grid->rows[index];
	const Row *rows_below[ROWS_COMPARED];
	int count = find_rows_below(grid, index, rows_below);
	bool breaks = false;

	for (int i = 0; i < row->width; i++)
	{
		Field field = field_trim(row->fields[i]);

		if (is_missing(field))
			continue;
		if (has_trait(traits_of(field), TRAIT_FIGURE))
			return false;

		Profile below = profile_of(rows_below, count, i, field);

		CHECK_FOR_INTERRUPTS();
		breaks |= is_of_figures(&below) && below.repeats == 0;
	}
	return breaks;
}
