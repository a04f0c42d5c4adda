/*
 * parse.c
 *		The fast path from text to values: a loop over a column for each type.
 */
#include "value/spelled.h"

#include "catalog/pg_type.h"

#include "value/calendar.h"
#include "value/characters.h"
#include "value/decimal.h"
#include "value/hive_rules.h"
#include "value/uuid_digits.h"

/* What a type's modifier comes to, worked out once for a column. */
typedef struct Limits
{
	int64 most;
	int scale;
	bool keeps_spaces;
	Arena *arena;
} Limits;

typedef bool (*FieldParser)(const char *text, uint32 length, Limits limits, Value *value,
							int32 *size);

/* Every type but the texts ignores the spaces around a value, as in a field of fixed width. */
static __attribute__((noinline)) bool
parse_trimmed(FieldParser parse, const Limits *limits, Value *value, int32 *size)
{
	const char *start = value->text;
	const char *end = start + *size;
	Value parsed;
	int32 parsed_size = 0;

	while (start < end && *start == ' ')
		start++;
	while (start < end && end[-1] == ' ')
		end--;
	if (end - start == *size || !parse(start, end - start, *limits, &parsed, &parsed_size))
		return false;
	*value = parsed;
	*size = parsed_size;
	return true;
}

static ALWAYS_INLINE Selection
parse_each(FieldParser parse, Limits limits, Column *column, Selection rows, uint16 *rejects)
{
	const Limits kept = limits;
	int count = 0;

	foreach_row(row, rows)
	{
		Value value = column->values[row];
		int32 size = column->sizes[row];

		if (LIKELY(parse(value.text, size, limits, &value, &size)))
		{
			column->values[row] = value;
			column->sizes[row] = size;
		}
		else if (limits.keeps_spaces ||
				 !parse_trimmed(parse, &kept, &column->values[row], &column->sizes[row]))
			rejects[count++] = row;
	}
	return (Selection){rejects, count};
}

static ALWAYS_INLINE bool
parse_boolean(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	return number_parse_boolean(text, length, &value->integer);
}

static ALWAYS_INLINE bool
parse_integer(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	return number_parse_integer(text, length, &value->integer) && value->integer <= limits.most &&
		   value->integer >= -limits.most - 1;
}

static ALWAYS_INLINE bool
parse_float(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	return number_parse_float(text, length, &value->real);
}

static ALWAYS_INLINE bool
parse_double(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	return number_parse_double(text, length, &value->real);
}

/* Returns the rows that it left. */
static Selection
parse_many_reals(bool is_single, Column *column, Selection rows, uint16 *rejects)
{
	ShortFields fields;
	int count = 0;

	if (rows.count < SHORT_LANES || short_layer() == NULL)
		return rows;
	fields.count = rows.count;
	foreach_row(row, rows)
		short_set_real(&fields, row_at, column->values[row].text, column->sizes[row]);
	if (!short_layer()->parse_reals(&fields, is_single) && selection_is_dense(rows))
		memcpy(column->values, fields.words, rows.count * sizeof(Value));
	else
		foreach_row(row, rows)
			if (LIKELY(fields.sizes[row_at] == 0))
				column->values[row].integer = (int64) fields.words[row_at];
			else
				rejects[count++] = row;
	return (Selection){rejects, count};
}

static ALWAYS_INLINE bool
store_decimal(Spelled spelled, Limits limits, Value *value, int32 *size)
{
	uint64 sign = -(uint64) spelled.negative;

	value->integer = (int64) ((spelled.digits ^ sign) - sign);
	*size = spelled.scale;
	return spelled.digits <= (uint64) limits.most;
}

static ALWAYS_INLINE bool
parse_any_decimal(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	Spelled spelled;

	return number_parse_spelled(text, length, &spelled) && spelled.scale <= DECIMAL_DIGITS &&
		   store_decimal(spelled, limits, value, size);
}

static ALWAYS_INLINE bool
parse_fixed_decimal(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	Spelled spelled;

	if (!number_parse_spelled(text, length, &spelled))
		return false;
	if (UNLIKELY(spelled.scale > limits.scale))
	{
		uint64 unit = number_powers_of_ten[spelled.scale - limits.scale];

		spelled.digits = spelled.digits / unit + (spelled.digits % unit >= unit / 2);
	}
	else if (__builtin_mul_overflow(spelled.digits,
									number_powers_of_ten[limits.scale - spelled.scale],
									&spelled.digits))
		return false;
	spelled.scale = limits.scale;
	return store_decimal(spelled, limits, value, size);
}

static ALWAYS_INLINE bool
parse_date(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	return calendar_parse_date(text, length, &value->integer);
}

static ALWAYS_INLINE bool
parse_time(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	return calendar_parse_time(text, length, limits.scale, &value->integer);
}

static ALWAYS_INLINE bool
parse_timestamp(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	return calendar_parse_any_timestamp(text, length, limits.scale, false, &value->integer);
}

static ALWAYS_INLINE bool
parse_timestamptz(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	return calendar_parse_any_timestamp(text, length, limits.scale, true, &value->integer);
}

static ALWAYS_INLINE bool
parse_uuid(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	char *bytes = arena_allocate(limits.arena, UUID_BYTES);

	value->datum = PointerGetDatum(bytes);
	return uuid_parse(text, length, bytes);
}

static ALWAYS_INLINE bool
parse_varchar(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	return length <= limits.most || characters_count(text, *size) <= limits.most;
}

static ALWAYS_INLINE bool
parse_char(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	int64 spaces = limits.most - characters_count(text, *size);

	if (spaces > 0)
	{
		char *padded = arena_allocate(limits.arena, length + spaces);

		copy_padded(padded, text, length);
		memset(padded + length, ' ', 32);
		if (spaces > 32)
			memset(padded + length, ' ', spaces);
		value->text = padded;
		*size += (int32) spaces;
	}
	return spaces >= 0;
}

/* Up to DECIMAL_DIGITS on each side of the point, and none to be rounded off. */
static bool
parse_wide_decimal(const char *text, uint32 length, int32 typmod, Wide *digits, int *scale)
{
	bool is_negative = *text == '-';
	uint64 whole = 0;
	uint64 fraction = 0;

	if (length < 2)
		return false;
	number_skip_sign(&text, &length);

	const char *point = memchr(text, '.', length);
	int before = (int) (point ? point - text : length);
	int after = point ? (int) length - before - 1 : 0;

	*scale = typmod < VARHDRSZ ? after : decimal_typmod_scale(typmod);
	if (before == 0 || before > DECIMAL_DIGITS || after > *scale || *scale > DECIMAL_DIGITS ||
		(typmod >= VARHDRSZ && before > decimal_typmod_precision(typmod) - *scale) ||
		!number_append_digits(text, before, &whole) ||
		!number_append_digits(text + before + 1, after, &fraction))
		return false;
	*digits =
		decimal_widen((int64) whole, *scale) + decimal_widen((int64) fraction, *scale - after);
	*digits = is_negative ? -*digits : *digits;
	return true;
}

static Selection
parse_wide_decimals(int32 typmod, Column *column, Selection rows, uint16 *space, Arena *arena)
{
	int count = 0;

	foreach_row(row, rows)
	{
		Wide digits;
		int scale;

		if (parse_wide_decimal(column->values[row].text, column->sizes[row], typmod, &digits,
							   &scale))
			decimal_store(column, row, digits, scale, arena);
		else
			space[count++] = row;
	}
	return (Selection){space, count};
}

static Selection
parse_narrow_decimals(int32 typmod, Limits limits, Column *column, Selection rows, uint16 *space)
{
	limits.most = DECIMAL_LIMIT - 1;
	if (typmod < VARHDRSZ)
		return parse_each(parse_any_decimal, limits, column, rows, space);

	limits.scale = decimal_typmod_scale(typmod);
	if (limits.scale < 0 || limits.scale > DECIMAL_DIGITS)
		return rows;
	limits.most =
		(int64) number_powers_of_ten[Min(decimal_typmod_precision(typmod), DECIMAL_DIGITS)] - 1;
	return parse_each(parse_fixed_decimal, limits, column, rows, space);
}

/* The caller sets the limit of an integer. */
static Selection
parse_typed(const ValueType *type, Limits limits, Column *column, Selection rows, uint16 *space)
{
	switch (type->oid)
	{
		case BOOLOID:
			return parse_each(parse_boolean, limits, column, rows, space);
		case INT2OID:
		case INT4OID:
		case INT8OID:
			return parse_each(parse_integer, limits, column, rows, space);
		case FLOAT4OID:
			return parse_each(parse_float, limits, column,
							  parse_many_reals(true, column, rows, space), space);
		case FLOAT8OID:
			return parse_each(parse_double, limits, column,
							  parse_many_reals(false, column, rows, space), space);
		case NUMERICOID:
			rows = parse_narrow_decimals(type->typmod, limits, column, rows, space);
			return parse_wide_decimals(type->typmod, column, rows, space, limits.arena);
		case DATEOID:
			return parse_each(parse_date, limits, column, rows, space);
		case UUIDOID:
			return parse_each(parse_uuid, limits, column, rows, space);
		case TIMEOID:
			limits.scale = calendar_decimals(type->typmod);
			return parse_each(parse_time, limits, column, rows, space);
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			limits.scale = calendar_decimals(type->typmod);
			return type->oid == TIMESTAMPOID
					   ? parse_each(parse_timestamp, limits, column, rows, space)
					   : parse_each(parse_timestamptz, limits, column, rows, space);
		case TEXTOID:
		case VARCHAROID:
		case BPCHAROID:
			if (type->typmod < VARHDRSZ)
				return selection_first(0);
			limits.most = type->typmod - VARHDRSZ;
			return type->oid == VARCHAROID ? parse_each(parse_varchar, limits, column, rows, space)
										   : parse_each(parse_char, limits, column, rows, space);
		default:
			return rows;
	}
}

Selection
value_parse_fast(const ValueType *type, Column *column, Selection rows, uint16 *space, Arena *arena)
{
	Limits limits = {
		.most = value_greatest(type), .keeps_spaces = type->kind == VALUE_TEXT, .arena = arena};

	return parse_typed(type, limits, column, rows, space);
}

static ALWAYS_INLINE bool
parse_hive_boolean(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	return length > 1 && parse_boolean(text, length, limits, value, size);
}

static ALWAYS_INLINE bool
parse_hive_date(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	return parse_date(text, length, limits, value, size) && !hive_lacks_day(value->integer);
}

static ALWAYS_INLINE bool
parse_hive_timestamp(const char *text, uint32 length, Limits limits, Value *value, int32 *size)
{
	return length >= 19 && text[10] == ' ' &&
		   calendar_parse_timestamp(text, length, limits.scale, false, &value->integer) &&
		   value->integer > calendar_days(1583, 1, 1) * USECS_PER_DAY;
}

Selection
value_parse_fast_as_hive(const ValueParser *parser, Column *column, Selection rows, uint16 *space,
						 Arena *arena)
{
	const ValueType *type = &parser->type;
	Limits limits = {.most = parser->greatest, .keeps_spaces = true, .arena = arena};

	switch (type->oid)
	{
		case BOOLOID:
			return parse_each(parse_hive_boolean, limits, column, rows, space);
		case DATEOID:
			return parse_each(parse_hive_date, limits, column, rows, space);
		case TIMESTAMPOID:
			limits.scale = Min(calendar_decimals(type->typmod), 6);
			return parse_each(parse_hive_timestamp, limits, column, rows, space);
		default:
			return parse_typed(type, limits, column, rows, space);
	}
}

bool
value_has_short_form(const ValueType *type)
{
	int scale = decimal_typmod_scale(type->typmod);

	return (type->oid == INT2OID || type->oid == INT4OID || type->oid == INT8OID ||
			type->kind == VALUE_FLOAT ||
			(type->oid == NUMERICOID &&
			 (type->typmod < VARHDRSZ || (scale >= 0 && scale <= SHORT_DIGITS)))) &&
		   short_layer() != NULL;
}

static ShortGoal
short_goal(const ValueType *type)
{
	if (type->kind == VALUE_DECIMAL)
		return type->typmod < VARHDRSZ ? SHORT_DECIMAL : SHORT_SCALED;
	return type->oid == FLOAT8OID	? SHORT_DOUBLE
		   : type->oid == FLOAT4OID ? SHORT_FLOAT
									: SHORT_INTEGER;
}

Selection
value_parse_short_with(const ValueType *type, char point, ShortFields *fields, Column *column,
					   Selection rows, uint16 *space)
{
	ShortGoal goal = short_goal(type);
	int scale = goal == SHORT_SCALED ? decimal_typmod_scale(type->typmod) : 0;
	int digits = goal == SHORT_SCALED ? Min(decimal_typmod_precision(type->typmod), SHORT_DIGITS)
									  : SHORT_DIGITS;
	double most = type->oid == INT2OID	 ? PG_INT16_MAX
				  : type->oid == INT4OID ? PG_INT32_MAX
										 : number_double_powers[digits] - 1;
	int count = 0;

	fields->count = rows.count;

	bool any_rejected =
		short_layer()->parse(fields, goal, number_double_powers[scale], most, point);

	if (type->kind == VALUE_DECIMAL)
		foreach_row(row, rows)
			column->sizes[row] = goal == SHORT_SCALED ? scale : (int32) fields->tails[row_at];
	if (selection_is_dense(rows))
		memcpy(column->values, fields->words, rows.count * sizeof(Value));
	else
		foreach_row(row, rows)
			column->values[row].integer = (int64) fields->words[row_at];
	if (any_rejected)
		foreach_row(row, rows)
		{
			space[count] = row;
			count += fields->sizes[row_at] != 0;
		}
	return (Selection){space, count};
}

Selection
value_parse_short(const ValueType *type, ShortFields *fields, Column *column, Selection rows,
				  uint16 *space)
{
	return value_parse_short_with(type, '.', fields, column, rows, space);
}
