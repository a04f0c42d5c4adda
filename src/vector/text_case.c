/*
 * text_case.c
 *		lower() and upper() under a collation.
 */
#include "vector/text_case.h"

#include "mb/pg_wchar.h"
#include "utils/formatting.h"
#include "utils/memutils.h"

#include "vector/text.h"

#define LEFT_ALONE 0xFF

/* A character's other case. */
typedef struct Mapped
{
	char bytes[3];
	uint8 size; /* 0 until it is asked for, or LEFT_ALONE */
} Mapped;

struct CaseMap
{
	Oid collation;
	bool upper;
	bool sees_neighbours; /* as ICU does, for a final sigma or a combining mark */
	Mapped *characters;	  /* NULL until a text is not ASCII */
};

static char *
convert(const CaseMap *map, const char *text, size_t size)
{
	return (map->upper ? str_toupper : str_tolower)(text, size, map->collation);
}

CaseMap *
text_case_map(Oid collation, bool upper)
{
	static const char small[] = "abcdefghijklmnopqrstuvwxyz";
	static const char capital[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
	static const char alpha_sigma[] = "\xCE\x91\xCE\xA3";
	static const char final_sigma[] = "\xCF\x82";

	if (!OidIsValid(collation) ||
		strcmp(str_tolower(capital, strlen(capital), collation), small) != 0 ||
		strcmp(str_toupper(small, strlen(small), collation), capital) != 0)
		return NULL;

	CaseMap *map = palloc(sizeof(CaseMap));

	*map = (CaseMap){
		collation, upper,
		GetDatabaseEncoding() == PG_UTF8 &&
			strstr(str_tolower(alpha_sigma, strlen(alpha_sigma), collation), final_sigma) != NULL,
		NULL};
	return map;
}

void
text_change_case(char *to, const char *from, int32 size, bool upper)
{
	const uint8 first = upper ? 'a' : 'A';

	/* Adding carries into the top bit of the bytes from "first" on, and of those after its 26. */
	for (int32 at = 0; at < size; at += 8)
	{
		uint64 word = load_word(from + at) & EACH_BYTE(0x7F);
		uint64 letters = (word + EACH_BYTE(0x80 - first)) & ~(word + EACH_BYTE(0x80 - first - 26));

		store_word(to + at, word ^ (letters & EACH_BYTE(0x80)) >> 2);
	}
}

/* No language has a rule on the neighbours of a Latin or Cyrillic letter, or of these scripts. */
static bool
stands_alone(uint32 code)
{
	return code < 0x2B0 || (code >= 0x400 && code < 0x483) || (code >= 0x48A && code < 0x530) ||
		   (code >= 0x1E00 && code < 0x1F00) || (code >= 0x2010 && code < 0x20D0) ||
		   (code >= 0x3041 && code < 0x3097) || (code >= 0x30A0 && code < 0xA000) ||
		   (code >= 0xAC00 && code < 0xD7A4);
}

static __attribute__((noinline)) void
learn(CaseMap *map, uint32 code, const char *character, int size)
{
	Mapped *mapped = &map->characters[code];
	char *other = convert(map, character, size);

	mapped->size = strlen(other);
	if (mapped->size == 0 || mapped->size > sizeof(mapped->bytes) || mapped->size > 2 * size ||
		(map->sees_neighbours && !stands_alone(code)))
		mapped->size = LEFT_ALONE;
	else
		memcpy(mapped->bytes, other, mapped->size);
	pfree(other);
}

bool
text_case_apply(CaseMap *map, const char **text, int32 *size, bool is_ascii, Arena *arena)
{
	const char *in = *text;
	const char *end = in + *size;

	if (is_ascii)
	{
		char *changed = arena_allocate(arena, *size);

		text_change_case(changed, in, *size, map->upper);
		*text = changed;
		return true;
	}
	if (GetDatabaseEncoding() != PG_UTF8 || *size > TEXT_MODEST_SIZE)
		return false;
	if (map->characters == NULL)
		map->characters = MemoryContextAllocZero(GetMemoryChunkContext(map),
												 TEXT_BASIC_CHARACTERS * sizeof(Mapped));

	char *start = arena_allocate(arena, 2 * (size_t) *size);
	char *out = start;

	for (int32 length; in < end; in += length)
	{
		uint32 code = text_character(in, &length);

		if (UNLIKELY(code >= TEXT_BASIC_CHARACTERS))
			return false;

		const Mapped *mapped = &map->characters[code];

		if (UNLIKELY(mapped->size == 0))
			learn(map, code, in, length);
		if (UNLIKELY(mapped->size == LEFT_ALONE))
			return false;
		memcpy(out, mapped, sizeof(Mapped));
		out += mapped->size;
	}
	*text = start;
	*size = (int32) (out - start);
	return true;
}
