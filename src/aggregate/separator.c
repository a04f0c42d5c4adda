/*
 * separator.c
 *		Turns a delimiter or a simple regular expression into a set of bytes.
 *
 * Only the shape of a pattern is read here.  Which characters it matches is asked of PostgreSQL's
 * own engine, or of Hive's split, so classes and collations mean just what they do there.
 */
#include "aggregate/separator.h"

#include "common/hashfn.h"
#include "mb/pg_wchar.h"
#include "regex/regex.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "vector/regex.h"
#include "vector/text.h"

bool
separator_from_string(Separator *separator, const char *string, Oid collation)
{
	*separator = (Separator){.length = (int) strlen(string)};
	if (separator->length > 1)
		separator->string = string;
	else
		separator->only_byte = *string;
	return separator->length > 0 && text_search_by_bytes(collation, NIL);
}

static bool
class_has(const Separator *separator, const char *character, int length)
{
	CHECK_FOR_INTERRUPTS();
	if (separator->split != NULL)
	{
		Datum pieces =
			FunctionCall2Coll(separator->split, separator->collation,
							  PointerGetDatum(cstring_to_text_with_len(character, length)),
							  PointerGetDatum(separator->class));

		return ARR_DIMS(DatumGetArrayTypeP(pieces))[0] > 1;
	}
	return RE_compile_and_execute(separator->class, (char *) character, length, REG_ADVANCED,
								  separator->collation, 0, NULL);
}

bool
separator_from_pattern(Separator *separator, const char *pattern, Oid collation, FmgrInfo *split)
{
	const char *rest = regex_skip_atom(pattern);

	if (rest == NULL || (*rest != '\0' && strcmp(rest, "+") != 0) ||
		(split == NULL && !kernel_bytes_decide(collation, NIL)))
		return false;

	*separator = (Separator){
		.length = 1, .takes_runs = *rest == '+', .split = split, .collation = collation};
	if (*pattern != '[' && *pattern != '\\')
	{
		separator->only_byte = *pattern;
		return true;
	}
	separator->class = cstring_to_text(pattern);
	separator->bytes[0] = true;
	for (int byte = 1; byte < 128; byte++)
		separator->bytes[byte] = class_has(separator, &(char){(char) byte}, 1);
	return true;
}

/* A NUL, which no text holds, takes the place of each separator that is not ASCII. */
void
separator_simplify(Separator *separator, const char **text, int32 *size, Arena *arena)
{
	if (separator->class == NULL || is_plain_ascii(*text, *size))
		return;

	const char *in = *text;
	const char *end = in + *size;
	char *out = arena_allocate(arena, *size);

	for (*text = out; in < end;)
	{
		if (!IS_HIGHBIT_SET(*in))
		{
			*out++ = *in++;
			continue;
		}

		int length = pg_encoding_mblen(GetDatabaseEncoding(), in);
		uint32 character = load_word(in) & first_bytes(length);
		uint32 at = murmurhash32(character) % SEPARATOR_MEMO;

		if (separator->asked[at] != character)
		{
			MemoryContext caller = MemoryContextSwitchTo(arena->memory);

			separator->matched[at] = class_has(separator, in, length);
			MemoryContextSwitchTo(caller);
		}
		separator->asked[at] = character;
		if (separator->matched[at])
			*out++ = '\0';
		else
			out = (char *) memcpy(out, in, length) + length;
		in += length;
	}
	*size = (int32) (out - *text);
}
