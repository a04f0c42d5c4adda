/*
 * matching.c
 *		Hive's functions that take a pattern: RLIKE, regexp_extract, regexp_replace, split and LIKE.
 */
#include "hiveql/functions/pattern.h"

#include "hiveql/functions/pieces.h"
#include "hiveql/functions/unicode.h"

/* A LIKE pattern that Hive takes for a plain string, with a "%" at either end or none. */
typedef struct Like
{
	Slice string;
	bool has_any_start;
	bool has_any_end;
	Pattern *pattern; /* for any other */
} Like;

DEFINE_FUNCTION(rlike, STEP_UTF8)
{
	Search search = pattern_search(PREPARED(1, pattern_prepare), ARG_TEXT(0));

	RETURN_BOOL(ARG_TEXT(1).size > 0 && pattern_next(&search));
}

static void
check_group(const Pattern *pattern, int64 group)
{
	if (group < 0 || group > pattern_group_count(pattern))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("the regular expression has no group " INT64_FORMAT, group),
			errhint("Groups are in parentheses, and count from 1. Group 0 is the whole match."));
}

DEFINE_FUNCTION(regexp_extract, STEP_UTF8 | STEP_KEEPS_ASCII)
{
	Search search = pattern_search(PREPARED(1, pattern_prepare), ARG_TEXT(0));
	int64 number = ARG_COUNT > 2 ? ARG_INTEGER(2) : 1;

	if (!pattern_next(&search))
		RETURN_TEXT(search.text.bytes, 0);
	check_group(search.pattern, number);

	Slice group = pattern_group(&search, (int) number);

	if (group.bytes == NULL)
		RETURN_NULL();
	RETURN_SLICE(group);
}

static NO_RETURN void
refuse_replacement(const char *cause)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid replacement for regexp_replace: %s", cause),
			errhint("Write $1 or ${name} for a group, and a backslash before any other $ or \\."));
}

/* Reads what follows a "$".  A number takes as many digits as leave it a group's. */
static int
take_group(const Pattern *pattern, const char **at, const char *end)
{
	const char *close = *at < end && **at == '{' ? memchr(*at, '}', end - *at) : NULL;
	int group;

	if (close != NULL)
	{
		char *name = pnstrdup(*at + 1, close - *at - 1);

		if ((group = pattern_group_named(pattern, name)) < 0)
			refuse_replacement("no group has that name");
		pfree(name);
		*at = close + 1;
		return group;
	}
	if (*at == end || !isdigit((uint8) * *at))
		refuse_replacement("no group follows a $");
	group = *(*at)++ - '0';
	check_group(pattern, group);
	while (*at < end && isdigit((uint8) * *at) &&
		   group * 10 + (**at - '0') <= pattern_group_count(pattern))
		group = group * 10 + (*(*at)++ - '0');
	return group;
}

static void
add_replacement(Builder *out, const Search *search, Slice replacement)
{
	for (const char *at = replacement.bytes, *end = at + replacement.size; at < end;)
	{
		char byte = *at++;

		if (byte == '$')
		{
			Slice group = pattern_group(search, take_group(search->pattern, &at, end));

			if (group.bytes != NULL)
				builder_add(out, group.bytes, group.size);
		}
		else if (byte == '\\' && at == end)
			refuse_replacement("it ends with a backslash");
		else
			builder_add_byte(out, (char) (byte == '\\' ? *at++ : byte));
	}
}

DEFINE_FUNCTION(regexp_replace, STEP_UTF8 | STEP_KEEPS_ASCII)
{
	Slice text = ARG_TEXT(0);
	Search search = pattern_search(PREPARED(1, pattern_prepare), text);
	Builder out = builder_start(call);
	int32 copied = 0;

	if (!pattern_next(&search))
		RETURN_ARG(0);
	do
	{
		builder_add(&out, text.bytes + copied, search.start - copied);
		add_replacement(&out, &search, ARG_TEXT(2));
		copied = search.end;
	} while (pattern_next(&search));
	builder_add(&out, text.bytes + copied, text.size - copied);
	RETURN_SLICE(builder_finish(&out));
}

/* An empty match at the very start makes no piece. */
DEFINE_FUNCTION(split, STEP_UTF8)
{
	Slice text = ARG_TEXT(0);
	Search search = pattern_search(PREPARED(1, pattern_prepare), text);
	TextArray pieces = text_array_start(call->arena, 2 * (size_t) text.size);
	int32 cut = 0;

	while (pattern_next(&search))
	{
		if (search.end > 0)
			pieces_add(call, &pieces, slice_part(text, cut, search.start));
		cut = search.end;
	}
	pieces_add(call, &pieces, slice_part(text, cut, text.size));
	RETURN_DATUM(text_array_finish(&pieces));
}

/* A backslash escapes only "_" and "%".  In a regular expression, they match no line end. */
static void *
prepare_like(StepCall *call, const Slice *source)
{
	Like *like = palloc0(sizeof(Like));
	char *string = palloc(source->size + PADDING);
	bool is_simple = true;
	StringInfoData regex;

	like->string.bytes = string;
	initStringInfo(&regex);
	appendStringInfoString(&regex, "\\A");
	for (const char *at = source->bytes; *at != '\0'; at++)
	{
		if (*at == '%' || *at == '_')
		{
			bool is_first = at == source->bytes;

			like->has_any_start |= is_first;
			like->has_any_end |= !is_first;
			is_simple &= *at == '%' && (is_first || at[1] == '\0');
			if (*at == '_' || at[1] != '%')
				appendStringInfoString(&regex, *at == '%' ? ".*" : ".");
			continue;
		}
		at += *at == '\\' && (at[1] == '%' || at[1] == '_');
		string[like->string.size++] = *at;
		if (!IS_HIGHBIT_SET(*at) && !isalnum((uint8) *at))
			appendStringInfoChar(&regex, '\\');
		appendStringInfoChar(&regex, *at);
	}
	appendStringInfoString(&regex, "\\z");
	if (!is_simple)
		like->pattern = pattern_prepare(call, &(Slice){regex.data, regex.len, false});
	return like;
}

DEFINE_FUNCTION(like, STEP_INLINE | STEP_UTF8)
{
	const Like *like = PREPARED(1, prepare_like);
	Slice text = ARG_TEXT(0);
	int32 spare = text.size - like->string.size;

	if (like->pattern != NULL)
	{
		Search search = pattern_search(like->pattern, text);

		RETURN_BOOL(pattern_next(&search));
	}
	if (like->has_any_start && like->has_any_end)
		RETURN_BOOL(pieces_find(text, 0, like->string) >= 0);
	RETURN_BOOL((like->has_any_start || like->has_any_end ? spare >= 0 : spare == 0) &&
				text_same_start(text.bytes + (like->has_any_start ? spare : 0), like->string.bytes,
								like->string.size));
}
