/*
 * decimal.c
 *		Between scaled integers and numeric.
 *
 * This reads and writes numeric's short on-disk form, which pg_upgrade keeps from ever changing: a
 * 16-bit header, then groups of four decimal digits, with none that is zero at either end.  The
 * weight is the power of 10,000 of the first group.
 */
#include "value/decimal.h"

#include "catalog/pg_type.h"
#include "utils/fmgrprotos.h"

#define HEADER_FORM 0xC000
#define HEADER_SHORT 0x8000
#define HEADER_NEGATIVE 0x2000
#define HEADER_SCALE_SHIFT 7
#define HEADER_SCALE 0x3F
#define HEADER_WEIGHT 0x7F /* in two's complement */

#define GROUP 10000
#define FOUR_GROUPS UINT64CONST(10000000000000000)
#define MAX_GROUPS 11

const ValueType decimal_type = {NUMERICOID, -1, VALUE_DECIMAL, -1, false};

static ALWAYS_INLINE int
put_numeric(Wide digits, int scale, char *numeric)
{
	UnsignedWide rest = digits < 0 ? -(UnsignedWide) digits : (UnsignedWide) digits;
	uint16 groups[MAX_GROUPS];
	int first = MAX_GROUPS;
	int end = MAX_GROUPS;
	int partial = scale % 4;

	/* Dividing 128 bits is slow, so each step does it only while it must. */
	if (partial != 0)
	{
		uint32 divisor = number_powers_of_ten[partial];
		UnsignedWide quotient = rest >> 64 ? rest / divisor : (uint64) rest / divisor;

		groups[--first] = (uint32) (rest - quotient * divisor) * number_powers_of_ten[4 - partial];
		rest = quotient;
	}
	while (rest >> 64)
	{
		UnsignedWide quotient = rest / FOUR_GROUPS;
		uint64 low = rest - quotient * FOUR_GROUPS;

		for (int i = 0; i < 4; i++, low /= GROUP)
			groups[--first] = low % GROUP;
		rest = quotient;
	}
	for (uint64 narrow = rest; narrow != 0; narrow /= GROUP)
		groups[--first] = narrow % GROUP;

	int weight = digits == 0 ? 0 : end - first - (scale + 3) / 4 - 1;

	while (end > first && groups[end - 1] == 0)
		end--;

	int size = VARHDRSZ + (1 + end - first) * (int) sizeof(uint16);
	uint16 *words = (uint16 *) VARDATA(numeric);

	SET_VARSIZE(numeric, size);
	*words++ = HEADER_SHORT | (digits < 0 ? HEADER_NEGATIVE : 0) | scale << HEADER_SCALE_SHIFT |
			   (weight & HEADER_WEIGHT);
	while (first < end)
		*words++ = groups[first++];
	return size;
}

int
decimal_put_numeric(int64 digits, int scale, char *out)
{
	return put_numeric(digits, scale, out);
}

Numeric
decimal_make_numeric(Wide digits, int scale)
{
	char *numeric = palloc(DECIMAL_ROOM);

	put_numeric(digits, scale, numeric);
	return (Numeric) numeric;
}

bool
decimal_read_numeric(Numeric numeric, Wide *digits, int *scale)
{
	const uint16 *words = (const uint16 *) VARDATA(numeric);
	int count = (int) ((VARSIZE(numeric) - VARHDRSZ) / sizeof(uint16)) - 1;
	int weight = ((words[0] & HEADER_WEIGHT) ^ 64) - 64;
	int places = words[0] >> HEADER_SCALE_SHIFT & HEADER_SCALE;
	int fraction_groups = (places + 3) / 4;
	int all_groups = weight + 1 + fraction_groups;
	UnsignedWide magnitude = 0;

	if ((words[0] & HEADER_FORM) != HEADER_SHORT || places > DECIMAL_WIDE_DIGITS ||
		all_groups > DECIMAL_WIDE_DIGITS / 4)
		return false;

	/* Of the last group, only the digits within the scale are taken. */
	for (int i = 0; i < all_groups; i++)
	{
		int taken = i == all_groups - 1 && places % 4 != 0 ? places % 4 : 4;
		uint32 group = i < count ? words[1 + i] : 0;

		magnitude = taken == 4 ? magnitude * GROUP + group
							   : magnitude * number_powers_of_ten[taken] +
									 group / (uint32) number_powers_of_ten[4 - taken];
	}
	*digits = words[0] & HEADER_NEGATIVE ? -(Wide) magnitude : (Wide) magnitude;
	*scale = places;
	return true;
}

bool
decimal_from_numeric(Numeric numeric, int64_t *digits, int32 *scale)
{
	Wide wide;
	int places;

	if (!decimal_read_numeric(numeric, &wide, &places) || !decimal_fits(wide) ||
		places > DECIMAL_DIGITS)
		return false;
	*digits = (int64) wide;
	*scale = places;
	return true;
}

void
decimal_store(Column *column, size_t row, Wide digits, int scale, Arena *arena)
{
	if (decimal_fits(digits) && scale <= DECIMAL_DIGITS)
	{
		column->values[row].integer = (int64) digits;
		column->sizes[row] = scale;
		return;
	}

	column->values[row].numeric = arena_allocate_aligned(arena, DECIMAL_ROOM);
	column->sizes[row] = DECIMAL_WIDE;
	put_numeric(digits, scale, (char *) column->values[row].numeric);
}

static Datum
numeric_in_room(Value value, int32 scale, int64 *room)
{
	if (scale == DECIMAL_WIDE)
		return value.datum;
	decimal_put_numeric(value.integer, scale, (char *) room);
	return PointerGetDatum(room);
}

int
decimal_compare_slowly(Value left, int32 left_scale, Value right, int32 right_scale)
{
	int64 rooms[2][DECIMAL_ROOM / sizeof(int64)];
	int order =
		DatumGetInt32(DirectFunctionCall2(numeric_cmp, numeric_in_room(left, left_scale, rooms[0]),
										  numeric_in_room(right, right_scale, rooms[1])));

	return (order > 0) - (order < 0);
}
