/*
 * text.c
 *		Kernels for texts.  A part of a text is just another pointer and size.
 */
#include "vector/text.h"

#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "value/characters.h"
#include "value/print.h"
#include "vector/order.h"

#define TRIM_LEFT 1
#define TRIM_RIGHT 2

bool
text_search_by_bytes(Oid collation, List *args)
{
	return (GetDatabaseEncoding() == PG_UTF8 || pg_database_encoding_max_length() == 1) &&
		   kernel_bytes_decide(collation, args);
}

bool
text_is_integer_type(Oid type)
{
	return type == INT2OID || type == INT4OID || type == INT8OID;
}

const char *
text_of_value(const ValueType *type, Value value, int32 *size, Arena *arena)
{
	if (type->kind == VALUE_TEXT)
		return value.text;

	char *text = arena_allocate(arena, VALUE_PRINT_ROOM);
	const char *end = NULL;

	if (text_is_integer_type(type->oid))
		end = value_print_integer(text, value.integer);
	else if (type->kind == VALUE_DECIMAL && *size != DECIMAL_WIDE)
		end = value_print_decimal(text, value.integer, *size);
	else if (type->oid == DATEOID && DateStyle == USE_ISO_DATES)
		end = value_print_date(text, value.integer);
	else if (type->oid == TIMESTAMPOID && DateStyle == USE_ISO_DATES)
		end = value_print_timestamp(text, value.integer);
	if (end == NULL)
		return NULL;
	*size = (int32) (end - text);
	return text;
}

static ALWAYS_INLINE int32
count_characters(const char *text, int32 size, bool is_ascii)
{
	return is_ascii ? size : characters_count(text, size);
}

/* The bytes of the first characters of a text; of all of them, if it has too few. */
static ALWAYS_INLINE int32
skip_characters(const char *text, int32 size, int64 count, bool is_ascii)
{
	count = Max(0, Min(count, size));
	return is_ascii ? (int32) count : characters_skip(text, size, (int32) count);
}

/* The characters of the first argument from one place up to another, counted from 0. */
static ALWAYS_INLINE bool
slice(const KernelCall *call, size_t row, int64 from, int64 to, Value *result, int32 *size)
{
	bool is_ascii = call->args[0]->is_ascii;
	int32 skipped = skip_characters(ARG(0).text, ARG_SIZE(0), from, is_ascii);

	result->text = ARG(0).text + skipped;
	*size = skip_characters(result->text, ARG_SIZE(0) - skipped, to - Max(from, 0), is_ascii);
	return true;
}

DEFINE_KERNEL(any_substring)
{
	return ARG(2).integer >= 0 &&
		   slice(call, row, ARG(1).integer - 1, ARG(1).integer - 1 + ARG(2).integer, result, size);
}

/* Fields of fixed width are cut so often that they get a loop of their own. */
static void
substring(KernelCall *call)
{
	const Column *texts = call->args[0];
	Column *result = call->result;
	const Selection rows = call->rows;

	result->is_ascii = texts->is_ascii;
	if (!texts->is_ascii || !call->expr->args[1]->is_scalar || !call->expr->args[2]->is_scalar ||
		call->args[1]->values[0].integer < 1 || call->args[2]->values[0].integer < 0)
	{
		any_substring(call);
		return;
	}

	const int32 from = (int32) call->args[1]->values[0].integer - 1;
	const int32 count = (int32) call->args[2]->values[0].integer;

	foreach_row(row, rows)
	{
		int32 skipped = Min(from, texts->sizes[row]);

		result->values[row].text = texts->values[row].text + skipped;
		result->sizes[row] = Min(count, texts->sizes[row] - skipped);
	}
}

DEFINE_KERNEL(substring_to_end)
{
	return slice(call, row, ARG(1).integer - 1, PG_INT32_MAX, result, size);
}

DEFINE_KERNEL(left_part)
{
	int64 count = ARG(1).integer;

	if (count < 0)
		count += count_characters(ARG(0).text, ARG_SIZE(0), call->args[0]->is_ascii);
	return slice(call, row, 0, count, result, size);
}

DEFINE_KERNEL(right_part)
{
	int64 count = ARG(1).integer;
	int64 from = count < 0
					 ? -count
					 : count_characters(ARG(0).text, ARG_SIZE(0), call->args[0]->is_ascii) - count;

	return count != PG_INT32_MIN && slice(call, row, from, PG_INT32_MAX, result, size);
}

DEFINE_KERNEL(split_part_of)
{
	const char *text = ARG(0).text;
	int32 left = ARG_SIZE(0);

	if (ARG(2).integer == -1 && ARG_SIZE(1) == 1)
	{
		while (left > 0 && text[left - 1] != *ARG(1).text)
			left--;
		result->text = text + left;
		*size = ARG_SIZE(0) - left;
		return true;
	}
	if (ARG(2).integer <= 0 || ARG_SIZE(1) == 0)
		return false;
	for (int64 part = 1;; part++)
	{
		int32 end = text_find(text, left, ARG(1).text, ARG_SIZE(1));

		if (part == ARG(2).integer || end < 0)
		{
			result->text = text;
			*size = part < ARG(2).integer ? 0 : end < 0 ? left : end;
			return true;
		}
		text += end + ARG_SIZE(1);
		left -= end + ARG_SIZE(1);
	}
}

DEFINE_KERNEL(position_in)
{
	int32 at = ARG_SIZE(1) == 0 ? 0 : text_find(ARG(0).text, ARG_SIZE(0), ARG(1).text, ARG_SIZE(1));

	result->integer = at < 0 ? 0 : 1 + count_characters(ARG(0).text, at, call->args[0]->is_ascii);
	return true;
}

DEFINE_KERNEL(starts_with)
{
	result->integer =
		ARG_SIZE(0) >= ARG_SIZE(1) && text_same_start(ARG(0).text, ARG(1).text, ARG_SIZE(1));
	return true;
}

/* With the variant set, trailing spaces don't count. */
DEFINE_KERNEL(character_length)
{
	result->integer = count_characters(
		ARG(0).text, call->variant ? order_trim(ARG(0).text, ARG_SIZE(0)) : ARG_SIZE(0),
		call->args[0]->is_ascii);
	return true;
}

DEFINE_KERNEL(byte_length)
{
	result->integer = ARG_SIZE(0);
	return true;
}

DEFINE_KERNEL(trim)
{
	bool has_set = call->expr->arg_count > 1;
	const char *set = has_set ? ARG(1).text : " ";
	int32 set_size = has_set ? ARG_SIZE(1) : 1;
	const char *start = ARG(0).text;
	const char *end = start + ARG_SIZE(0);

#define IN_SET(byte) (set_size == 1 ? (byte) == *set : memchr(set, byte, set_size) != NULL)
	if (has_set && !is_plain_ascii(set, set_size))
		return false;
	while ((call->variant & TRIM_LEFT) && start < end && IN_SET(*start))
		start++;
	while ((call->variant & TRIM_RIGHT) && start < end && IN_SET(end[-1]))
		end--;
#undef IN_SET
	result->text = start;
	*size = (int32) (end - start);
	return true;
}

DEFINE_KERNEL(join_two)
{
	size_t total = (size_t) ARG_SIZE(0) + ARG_SIZE(1);

	if (!AllocSizeIsValid(total + PADDING + 1))
		return false;

	char *joined = arena_allocate(call->arena, total);

	copy_padded(joined, ARG(0).text, ARG_SIZE(0));
	copy_padded(joined + ARG_SIZE(0), ARG(1).text, ARG_SIZE(1));
	result->text = joined;
	*size = (int32) total;
	return true;
}

/* concat, which skips nulls.  With the variant set, the first argument is a separator. */
DEFINE_KERNEL(join_many)
{
	const char *texts[KERNEL_MAX_ARGS];
	int32 sizes[KERNEL_MAX_ARGS];
	int32 gap = call->variant ? ARG_SIZE(0) : 0;
	size_t total = 0;
	int count = 0;

	if (call->variant && call->args[0]->nulls[row])
		return false;
	for (int i = call->variant; i < call->expr->arg_count; i++)
	{
		if (call->args[i]->nulls[row])
			continue;
		sizes[count] = ARG_SIZE(i);
		texts[count] =
			text_of_value(&call->expr->args[i]->type, ARG(i), &sizes[count], call->arena);
		if (texts[count] == NULL)
			return false;
		total += sizes[count] + (count > 0 ? gap : 0);
		count++;
	}
	if (!AllocSizeIsValid(total + PADDING + 1))
		return false;

	char *out = arena_allocate(call->arena, total);

	result->text = out;
	*size = (int32) total;
	for (int i = 0; i < count; out += sizes[i++])
	{
		if (i > 0 && gap > 0)
		{
			copy_padded(out, ARG(0).text, gap);
			out += gap;
		}
		copy_padded(out, texts[i], sizes[i]);
	}
	return true;
}

static bool
accepts_joining(Oid collation, List *args)
{
	ListCell *cell;

	foreach(cell, args)
	{
		ValueType type = value_type(exprType(lfirst(cell)), -1);

		if (type.kind == VALUE_DATUM)
			return false;
	}
	return true;
}

const Kernel text_kernels[] = {
	KERNEL(F_SUBSTR_TEXT_INT4_INT4, substring, 0),
	KERNEL(F_SUBSTRING_TEXT_INT4_INT4, substring, 0),
	KERNEL(F_SUBSTR_TEXT_INT4, substring_to_end, 0),
	KERNEL(F_SUBSTRING_TEXT_INT4, substring_to_end, 0),
	KERNEL(F_LEFT, left_part, 0),
	KERNEL(F_RIGHT, right_part, 0),
	{F_SPLIT_PART, split_part_of, 0, text_search_by_bytes},
	{F_STRPOS, position_in, 0, text_search_by_bytes},
	{F_POSITION_TEXT_TEXT, position_in, 0, text_search_by_bytes},
	{F_STARTS_WITH, starts_with, 0, text_search_by_bytes},
	KERNEL(F_LENGTH_TEXT, character_length, false),
	KERNEL(F_CHAR_LENGTH_TEXT, character_length, false),
	KERNEL(F_CHARACTER_LENGTH_TEXT, character_length, false),
	KERNEL(F_LENGTH_BPCHAR, character_length, true),
	KERNEL(F_CHAR_LENGTH_BPCHAR, character_length, true),
	KERNEL(F_CHARACTER_LENGTH_BPCHAR, character_length, true),
	KERNEL(F_OCTET_LENGTH_TEXT, byte_length, 0),
	KERNEL(F_OCTET_LENGTH_BPCHAR, byte_length, 0),
	KERNEL(F_BTRIM_TEXT, trim, TRIM_LEFT | TRIM_RIGHT),
	KERNEL(F_BTRIM_TEXT_TEXT, trim, TRIM_LEFT | TRIM_RIGHT),
	KERNEL(F_LTRIM_TEXT, trim, TRIM_LEFT),
	KERNEL(F_LTRIM_TEXT_TEXT, trim, TRIM_LEFT),
	KERNEL(F_RTRIM_TEXT, trim, TRIM_RIGHT),
	KERNEL(F_RTRIM_TEXT_TEXT, trim, TRIM_RIGHT),
	KERNEL(F_TEXT_BPCHAR, trim, TRIM_RIGHT),
	KERNEL(F_TEXTCAT, join_two, 0),
	{F_CONCAT, join_many, false, accepts_joining},
	{F_CONCAT_WS, join_many, true, accepts_joining},
	{0},
};
