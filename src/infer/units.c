/*
 * units.c
 *		Tells a row of units or types from data, by its words.
 */
#include "infer/units.h"

#include "infer/nulls.h"

#define LONGEST_UNIT 32

/* In lower case, each between spaces.  A letter beyond ASCII parts words, so that "µg" is "g". */
static const char words[] =
	" s ms us ns sec secs second seconds min mins minutes h hr hrs hours d day days weeks months"
	" y yr year years yyyy yy dd hh ss hhmm yyyymmdd utc gmt iso"
	" m mm cm km um nm meter meters metre metres in inch inches ft feet mi mile miles ha acres"
	" g mg ug ng kg t gram grams tonnes tons lb lbs oz l ml dl litres liters gal cfs"
	" mol mmol umol ppm ppb ppt psu ntu c f k deg degc degf degree degrees celsius kelvin rad"
	" north east pa hpa kpa mpa bar mbar psi atm mmhg n kn w kw mw gw wh kwh mwh j kj mj kcal"
	" v mv kv a ma ah mah ohm hz khz mhz rpm bpm db dbm lux mph kph kmh knots kt"
	" b kb mb gb bytes usd eur gbp chf jpy percent pct per count counts pcs unit units unitless"
	" string text int integer float double decimal number numeric date datetime timestamp boolean ";

static bool
is_known(const char *word, int length)
{
	char wanted[LONGEST_UNIT + 3] = " ";

	for (int i = 0; i < length; i++)
		wanted[i + 1] = (char) pg_ascii_tolower(word[i]);
	wanted[length + 1] = ' ';
	return strstr(words, wanted) != NULL;
}

static bool
is_letter(char byte)
{
	return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

/* A digit may be an exponent, or the 1 of 1/s. */
static bool
is_unit(Field field)
{
	char last = field.text[field.length - 1];
	int known = 0;

	if (field.length > LONGEST_UNIT)
		return false;
	if ((*field.text == '(' && last == ')') || (*field.text == '[' && last == ']'))
		return true;
	if (isdigit((unsigned char) *field.text) && strncmp(field.text, "1/", 2) != 0)
		return false;
	for (int at = 0, start = 0; at <= field.length; at++)
	{
		if (at < field.length && is_letter(field.text[at]))
			continue;
		if (at > start && !is_known(field.text + start, at - start))
			return false;
		known += at > start;
		start = at + 1;
	}
	return known > 0 || (field.length <= 3 && !field_is_figure(field));
}

bool
units_fill(const Row *row)
{
	int balance = 0;

	for (int i = 0; i < row->width; i++)
	{
		Field field = field_trim(row->fields[i]);

		if (field.length > 0 && nulls_find_marker(field) < 0)
			balance += is_unit(field) ? 1 : -1;
	}
	return balance > 0;
}

bool
units_are_dashes(const Row *row)
{
	int dashes = 0;

	for (int i = 0; i < row->width; i++)
		dashes += field_is(field_trim(row->fields[i]), "-");
	return dashes > 0 && dashes == row->filled;
}
