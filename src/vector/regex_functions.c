/*
 * regex_functions.c
 *		Kernels for the operators and functions that take a regular expression.
 */
#include "vector/regex.h"

#include "vector/builder.h"
#include "vector/text.h"
#include "vector/text_array.h"

#define REGEX_NEGATED 1
#define REGEX_ANY_CASE 2
#define REGEX_REPLACES 4 /* it has a replacement before its flags, and takes the flag g */
#define REGEX_COUNTS 8

typedef struct Prepared
{
	Regex *regex;
	bool is_global; /* it goes on after the first match */
} Prepared;

static void *
prepare(KernelCall *call, const char *pattern)
{
	Prepared *prepared = palloc0(sizeof(Prepared));
	int at = call->variant & REGEX_REPLACES ? 3 : 2;
	bool any_case = call->variant & REGEX_ANY_CASE;

	prepared->is_global = call->variant & REGEX_COUNTS;
	if (at < call->expr->arg_count && !call->expr->args[at]->is_scalar)
		return NULL;
	for (int i = 0; at < call->expr->arg_count && i < call->args[at]->sizes[0]; i++)
	{
		char flag = call->args[at]->values[0].text[i];

		if (flag != 'i' && (flag != 'g' || !(call->variant & REGEX_REPLACES)))
			return NULL;
		*(flag == 'i' ? &any_case : &prepared->is_global) = true;
	}
	prepared->regex = regex_create(pattern, any_case, call->collation);
	return prepared->regex ? prepared : NULL;
}

#define REGEX (((const Prepared *) call->state)->regex)

/* As regex_next.  For a kernel that needs places, a match whose place is in doubt fails. */
static ALWAYS_INLINE int
first_match(const KernelCall *call, size_t row, bool needs_places)
{
	bool as_ascii = (REGEX->is_of_ascii && !((const Prepared *) call->state)->is_global) ||
					text_is_ascii(call->args[0], row);

	if (!regex_start(REGEX, ARG(0).text, ARG_SIZE(0), as_ascii, call->arena))
		return REGEX_FAILED;

	int found = regex_next(REGEX);

	return found > 0 && needs_places && !REGEX->finds_places ? REGEX_FAILED : found;
}

DEFINE_KERNEL(test_each)
{
	int found = first_match(call, row, false);

	result->integer = found != (call->variant & REGEX_NEGATED);
	return found != REGEX_FAILED;
}

DEFINE_KERNEL(count_each)
{
	int found = first_match(call, row, true);

	for (result->integer = 0; found > 0; found = regex_next(REGEX))
		result->integer++;
	return found != REGEX_FAILED;
}

static ALWAYS_INLINE bool
extract(const KernelCall *call, size_t row, int group, Value *result, int32 *size)
{
	int found = first_match(call, row, true);
	int32 start = 0;
	int32 end = 0;

	if (found == 0 || (found > 0 && !regex_group(REGEX, group, &start, &end)))
		kernel_set_null(call, row);
	result->text = ARG(0).text + start;
	*size = end - start;
	return found != REGEX_FAILED;
}

DEFINE_KERNEL(substring_each)
{
	return extract(call, row, Min(REGEX->group_count, 1), result, size);
}

DEFINE_KERNEL(match_each)
{
	return extract(call, row, 0, result, size);
}

DEFINE_KERNEL(groups_each)
{
	int found = first_match(call, row, true);
	int32 start;
	int32 end;

	if (found == 0)
		kernel_set_null(call, row);
	if (found <= 0)
		return found != REGEX_FAILED;

	TextArray array = text_array_start(call->arena, 32);

	for (int group = Min(REGEX->group_count, 1); group <= REGEX->group_count; group++)
	{
		if (!regex_group(REGEX, group, &start, &end))
			return false;
		text_array_add(&array, ARG(0).text + start, end - start);
	}
	result->datum = text_array_finish(&array);
	return true;
}

/* A backslash before anything but a digit, an ampersand or another one stands for itself. */
static void
add_replacement(const KernelCall *call, size_t row, Builder *out)
{
	const char *at = ARG(2).text;
	const char *stop = at + ARG_SIZE(2);
	int32 start;
	int32 end;

	while (at < stop)
	{
		const char *plain = at;

		while (at < stop && *at != '\\')
			at++;
		builder_add_padded(out, plain, at - plain);
		if (at++ == stop)
			break;
		if (at < stop && ((*at >= '1' && *at <= '9') || *at == '&'))
		{
			if (regex_group(REGEX, *at == '&' ? 0 : *at - '0', &start, &end))
				builder_add_padded(out, ARG(0).text + start, end - start);
			at++;
			continue;
		}
		builder_add_byte(out, '\\');
		at += at < stop && *at == '\\';
	}
}

DEFINE_KERNEL(replace_each)
{
	int found = first_match(call, row, true);
	int32 copied = 0;
	int32 start = 0;
	int32 end = 0;

	*result = ARG(0);
	*size = ARG_SIZE(0);
	if (found <= 0)
		return found != REGEX_FAILED;

	Builder out = {call->arena, 0};

	for (; found > 0; found = ((const Prepared *) call->state)->is_global ? regex_next(REGEX) : 0)
	{
		regex_group(REGEX, 0, &start, &end);
		builder_add_padded(&out, ARG(0).text + copied, start - copied);
		add_replacement(call, row, &out);
		copied = end;
	}
	builder_add_padded(&out, ARG(0).text + copied, ARG_SIZE(0) - copied);
	*size = (int32) out.size;
	result->text = builder_finish(&out).bytes;
	return found != REGEX_FAILED;
}

PREPARED_KERNEL(test, 1, prepare, test_each)
PREPARED_KERNEL(count, 1, prepare, count_each)
PREPARED_KERNEL(substring, 1, prepare, substring_each)
PREPARED_KERNEL(match, 1, prepare, match_each)
PREPARED_KERNEL(groups, 1, prepare, groups_each)
PREPARED_KERNEL(replace, 1, prepare, replace_each)

const Kernel regex_kernels[] = {
	KERNEL(F_TEXTREGEXEQ, test, 0),
	KERNEL(F_TEXTREGEXNE, test, REGEX_NEGATED),
	KERNEL(F_TEXTICREGEXEQ, test, REGEX_ANY_CASE),
	KERNEL(F_TEXTICREGEXNE, test, REGEX_ANY_CASE | REGEX_NEGATED),
	KERNEL(F_REGEXP_LIKE_TEXT_TEXT, test, 0),
	KERNEL(F_REGEXP_LIKE_TEXT_TEXT_TEXT, test, 0),
	KERNEL(F_REGEXP_COUNT_TEXT_TEXT, count, REGEX_COUNTS),
	KERNEL(F_SUBSTRING_TEXT_TEXT, substring, 0),
	KERNEL(F_REGEXP_SUBSTR_TEXT_TEXT, match, 0),
	KERNEL(F_REGEXP_MATCH_TEXT_TEXT, groups, 0),
	KERNEL(F_REGEXP_MATCH_TEXT_TEXT_TEXT, groups, 0),
	KERNEL(F_REGEXP_REPLACE_TEXT_TEXT_TEXT, replace, REGEX_REPLACES),
	KERNEL(F_REGEXP_REPLACE_TEXT_TEXT_TEXT_TEXT, replace, REGEX_REPLACES),
	{0},
};
