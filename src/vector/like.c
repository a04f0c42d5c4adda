/*
 * like.c
 *		Kernels for LIKE and ILIKE.
 *
 * A pattern is its pieces between the "%"s.  The first and the last are tied to the ends of the
 * text, and each other is best matched as early as it can be.
 */
#include "vector/text.h"

#include "utils/formatting.h"

#include "vector/text_case.h"

#define LIKE_NEGATED 1
#define LIKE_ANY_CASE 2

typedef struct Piece
{
	const char *text; /* NUL, which no text holds, stands for "_" */
	int32 size;
	bool has_wildcard;
} Piece;

typedef struct Pattern
{
	bool needs_ascii; /* it takes a byte for a character */
	CaseMap *lower;	  /* for ILIKE */
	int count;
	Piece pieces[FLEXIBLE_ARRAY_MEMBER];
} Pattern;

static void *
prepare_pattern(KernelCall *call, const char *source)
{
	CaseMap *lower = call->variant & LIKE_ANY_CASE ? text_case_map(call->collation, false) : NULL;

	if (lower != NULL)
		source = str_tolower(source, strlen(source), call->collation);
	else if (call->variant & LIKE_ANY_CASE)
		return NULL;

	size_t length = strlen(source);
	Pattern *pattern = palloc(offsetof(Pattern, pieces) + (length + 1) * sizeof(Piece));
	char *out = palloc0(length + PADDING);
	Piece *piece = pattern->pieces;

	pattern->lower = lower;
	pattern->needs_ascii = false;
	for (*piece = (Piece){.text = out}; *source != '\0'; source++)
	{
		char byte = *source;

		if (byte == '%')
		{
			piece += piece == pattern->pieces || piece->size > 0;
			*piece = (Piece){.text = out};
			continue;
		}
		if (byte == '_')
		{
			byte = '\0';
			piece->has_wildcard = pattern->needs_ascii = true;
		}
		else if (byte == '\\' && (byte = *++source) == '\0')
			return NULL;
		*out++ = byte;
		piece->size++;
	}
	pattern->count = (int) (piece - pattern->pieces) + 1;
	return pattern;
}

static ALWAYS_INLINE bool
piece_is_at(const Piece *piece, const char *text)
{
	if (LIKELY(!piece->has_wildcard))
		return text_same_start(text, piece->text, piece->size);
	for (int32 i = 0; i < piece->size; i++)
		if (piece->text[i] != text[i] && piece->text[i] != '\0')
			return false;
	return true;
}

static ALWAYS_INLINE int32
find_piece(const Piece *piece, const char *text, int32 size)
{
	if (LIKELY(!piece->has_wildcard))
		return text_find(text, size, piece->text, piece->size);
	for (int32 at = 0; at <= size - piece->size; at++)
	{
		CHECK_FOR_INTERRUPTS();
		if (piece_is_at(piece, text + at))
			return at;
	}
	return -1;
}

static ALWAYS_INLINE bool
matches(const Pattern *pattern, const char *text, int32 size)
{
	const Piece *first = pattern->pieces;
	const Piece *last = first + pattern->count - 1;

	if (first == last)
		return size == first->size && piece_is_at(first, text);
	size -= first->size + last->size;
	if (size < 0 || (first->size > 0 && !piece_is_at(first, text)) ||
		(last->size > 0 && !piece_is_at(last, text + first->size + size)))
		return false;
	text += first->size;
	for (const Piece *piece = first + 1; piece < last; piece++)
	{
		int32 at = find_piece(piece, text, size);

		if (at < 0)
			return false;
		text += at + piece->size;
		size -= at + piece->size;
	}
	return true;
}

DEFINE_KERNEL(match_pattern)
{
	const Pattern *pattern = call->state;
	const char *text = ARG(0).text;
	int32 length = ARG_SIZE(0);

	if (pattern->needs_ascii && !text_is_ascii(call->args[0], row))
		return false;
	if (pattern->lower != NULL && !text_case_apply(pattern->lower, &text, &length,
												   text_is_ascii(call->args[0], row), call->arena))
		return false;
	result->integer = matches(pattern, text, length) != (call->variant & LIKE_NEGATED);
	return true;
}

PREPARED_KERNEL(like, 1, prepare_pattern, match_pattern)

const Kernel like_kernels[] = {
	{F_TEXTLIKE, like, 0, text_search_by_bytes},
	{F_TEXTNLIKE, like, LIKE_NEGATED, text_search_by_bytes},
	{F_TEXTICLIKE, like, LIKE_ANY_CASE, text_search_by_bytes},
	{F_TEXTICNLIKE, like, LIKE_ANY_CASE | LIKE_NEGATED, text_search_by_bytes},
	{F_BPCHARLIKE, like, 0, text_search_by_bytes},
	{F_BPCHARNLIKE, like, LIKE_NEGATED, text_search_by_bytes},
	{F_BPCHARICLIKE, like, LIKE_ANY_CASE, text_search_by_bytes},
	{F_BPCHARICNLIKE, like, LIKE_ANY_CASE | LIKE_NEGATED, text_search_by_bytes},
	{0},
};
