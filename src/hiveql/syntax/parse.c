/*
 * The parser's entry points, its memory and its way of failing.
 */
#include <stdarg.h>
#include <stdio.h>

#include "hiveql/syntax/grammar.h"

#define BLOCK_SIZE 8000

void *
hql_alloc(HqlParser *p, size_t size)
{
	void *memory;

	size = (size + 7) & ~(size_t) 7;
	if (size > BLOCK_SIZE / 4)
		return p->allocate(size);
	if (size >= p->spare_size)
	{
		p->spare = p->allocate(BLOCK_SIZE);
		p->spare_size = BLOCK_SIZE;
	}
	memory = p->spare;
	p->spare += size;
	p->spare_size -= size;
	return memory;
}

char *
hql_copy(HqlParser *p, const char *text, size_t length)
{
	return memcpy(hql_alloc(p, length + 1), text, length);
}

char *
hql_copy_lower(HqlParser *p, const char *text, size_t length)
{
	char *copy = hql_copy(p, text, length);

	for (size_t i = 0; i < length; i++)
		if (copy[i] >= 'A' && copy[i] <= 'Z')
			copy[i] += 'a' - 'A';
	return copy;
}

char *
hql_format(HqlParser *p, const char *format, ...)
{
	va_list arguments;
	size_t size;
	char *text;

	va_start(arguments, format);
	size = vsnprintf(NULL, 0, format, arguments) + 1;
	va_end(arguments);
	text = hql_alloc(p, size);
	va_start(arguments, format);
	(void) vsnprintf(text, size, format, arguments);
	va_end(arguments);
	return text;
}

/* An array's capacity is its count, rounded up to a power of two. */
void *
hql_grow(HqlParser *p, void *items, int count, size_t item_size)
{
	if (count == 0)
		return hql_alloc(p, item_size);
	if ((count & (count - 1)) != 0)
		return items;
	return memcpy(hql_alloc(p, item_size * count * 2), items, item_size * count);
}

void
hql_fail(HqlParser *p, HqlErrorKind kind, int offset, const char *message, const char *hint)
{
	*p->error = (HqlError){kind, offset, message, hint};
	longjmp(p->failure, 1);
}

void
hql_reject(HqlParser *p, int offset, const char *message)
{
	hql_fail(p, HQL_ERROR_SYNTAX, offset, message, NULL);
}

void
hql_refuse(HqlParser *p, int offset, const char *what, const char *hint)
{
	hql_fail(p, HQL_ERROR_UNSUPPORTED, offset, hql_format(p, "%s is not supported", what), hint);
}

void
hql_too_deep(HqlParser *p, int offset)
{
	hql_fail(p, HQL_ERROR_LIMIT, offset,
			 hql_format(p, "statement is nested more than %d levels deep", HQL_MAX_DEPTH), NULL);
}

static void
parse_text(HqlParser *p, size_t length)
{
	const char *nul;
	int start;

	if (length > HQL_MAX_STATEMENT_SIZE)
		hql_fail(p, HQL_ERROR_LIMIT, 0,
				 hql_format(p, "statement is longer than %d MB", HQL_MAX_STATEMENT_SIZE >> 20),
				 "Put the data in a file, and use LOAD DATA.");
	p->length = (int) length;
	if ((nul = memchr(p->text, '\0', length)))
		hql_bad_character(p, (int) (nul - p->text));

	start = (int) hql_skip_blanks(p->text, length, 0);
	p->statement = HQL_NEW(p, HqlStatement, .kind = HQL_EMPTY, .offset = start);
	if (hql_is_command(p->text + start, length - start))
		hql_parse_command(p, start);
	else
	{
		hql_tokenize(p);
		hql_classify(p);
		hql_yyparse(p);
	}
}

static bool
parse(HqlParser *p, size_t length)
{
	if (setjmp(p->failure) != 0)
		return false;
	parse_text(p, length);
	return true;
}

HqlStatement *
hql_parse(const char *text, size_t length, HqlAllocate allocate, HqlError *error)
{
	HqlParser p = {.text = text, .allocate = allocate, .error = error};

	return parse(&p, length) ? p.statement : NULL;
}
