/*
 * Substitution of variables.
 */
#include "hiveql/syntax/variables.h"
#include "hiveql/syntax/parser.h"

/* In all passes, besides one for each byte of the text. */
#define MOST_REFERENCES 100000

/* Its offsets hold once all earlier ones are made.  They are linked from the last to the first. */
typedef struct HqlReplacement
{
	int offset;
	int removed;
	int inserted;
	const char *value;
	struct HqlReplacement *earlier;
} HqlReplacement;

typedef struct Substitution
{
	HqlParser parser; /* for its memory and its errors */
	HqlLookup lookup;
	void *context;
	HqlSubstituted *result;
	size_t work;	/* bytes of all passes so far */
	size_t allowed; /* how many more references may be looked up */
} Substitution;

/* The length of the ${name} that is here, or 0. */
static int
reference_length(const char *text, const char *end)
{
	const char *at = text + 2;

	if (end - text < 4 || text[0] != '$' || text[1] != '{')
		return 0;
	while (at < end && !strchr("}$ ", *at))
		at++;
	return at < end && *at == '}' && at > text + 2 ? (int) (at + 1 - text) : 0;
}

static NO_RETURN void
too_long(Substitution *s, int offset)
{
	hql_fail(&s->parser, HQL_ERROR_LIMIT, hql_original_offset(s->result, offset),
			 "statement is too long with its variables replaced",
			 "Does a variable's value name the variable itself?");
}

/* Adds the replacements of one pass to the result's list.  Returns the new length. */
static size_t
find_replacements(Substitution *s)
{
	HqlSubstituted *result = s->result;
	const char *end = result->text + result->length;
	size_t length = result->length;

	for (const char *at = result->text; (at = memchr(at, '$', end - at)); at++)
	{
		int removed = reference_length(at, end);
		int offset = (int) (length - (end - at));
		const char *value;
		size_t inserted;

		if (removed == 0)
			continue;
		if (s->allowed-- == 0)
			too_long(s, offset);
		if (!(value = s->lookup(hql_copy(&s->parser, at + 2, removed - 3), s->context)))
			continue;
		inserted = strlen(value);
		length += inserted - removed;
		if (length > HQL_MAX_STATEMENT_SIZE || s->work > (size_t) HQL_MAX_STATEMENT_SIZE * 4)
			too_long(s, offset);
		result->replacements = HQL_NEW(&s->parser, HqlReplacement, offset, removed, (int) inserted,
									   value, result->replacements);
	}
	return length;
}

/* Builds the new text from its end, since the list runs that way. */
static void
apply_replacements(Substitution *s, const HqlReplacement *done, size_t length)
{
	HqlSubstituted *result = s->result;
	char *text = hql_alloc(&s->parser, length + 1);
	size_t old_end = result->length;
	size_t end = length;

	for (const HqlReplacement *r = result->replacements; r != done; r = r->earlier)
	{
		size_t kept = end - (r->offset + r->inserted);

		memcpy(text + end - kept, result->text + old_end - kept, kept);
		memcpy(text + r->offset, r->value, r->inserted);
		old_end -= kept + r->removed;
		end = r->offset;
	}
	memcpy(text, result->text, end);
	result->text = text;
	result->length = length;
	s->work += length;
}

static void
substitute(Substitution *s)
{
	for (int pass = 0;; pass++)
	{
		const HqlReplacement *done = s->result->replacements;
		size_t length = find_replacements(s);

		if (s->result->replacements == done)
			return;
		if (pass == HQL_MAX_SUBSTITUTION_DEPTH)
			hql_fail(&s->parser, HQL_ERROR_LIMIT,
					 hql_original_offset(s->result, s->result->replacements->offset),
					 hql_format(&s->parser, "variables are nested more than %d levels deep",
								HQL_MAX_SUBSTITUTION_DEPTH),
					 "Does a variable's value name the variable itself?");
		apply_replacements(s, done, length);
	}
}

bool
hql_substitute(const char *text, size_t length, HqlLookup lookup, void *context,
			   HqlAllocate allocate, HqlSubstituted *result, HqlError *error)
{
	Substitution s = {{.allocate = allocate, .error = error},
					  lookup,
					  context,
					  result,
					  0,
					  MOST_REFERENCES + length};

	*result = (HqlSubstituted){text, length, NULL};
	if (setjmp(s.parser.failure) != 0)
		return false;
	/* The parser refuses a longer one. */
	if (length <= HQL_MAX_STATEMENT_SIZE)
		substitute(&s);
	return true;
}

int
hql_original_offset(const HqlSubstituted *result, int offset)
{
	for (const HqlReplacement *r = result->replacements; r; r = r->earlier)
	{
		if (offset >= r->offset + r->inserted)
			offset += r->removed - r->inserted;
		else if (offset > r->offset)
			offset = r->offset;
	}
	return offset;
}
