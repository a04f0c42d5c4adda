/*
 * Says why a statement does not parse: a character that only looks right, a part of HiveQL that we
 * lack, or a slip.
 */
#include "hiveql/syntax/grammar.h"

#include "utf8.h"

#define COUNT(array) ((int) (sizeof(array) / sizeof((array)[0])))
#define MAX_SHOWN_BYTES 40
#define MAX_EXPECTED 6

/* What word processors and web pages put in place of ASCII. */
static const struct
{
	int first;
	int last;
	const char *name;
	const char *remedy;
} look_alikes[] = {
	{0x00A0, 0x00A0, "no-break space", "an ordinary space"},
	{0x00B4, 0x00B4, "lone accent", "a straight quote (')"},
	{0x00D7, 0x00D7, "multiplication sign", "an asterisk (*)"},
	{0x2000, 0x200A, "typographic space", "an ordinary space"},
	{0x200B, 0x200F, "hidden character", "nothing"},
	{0x2010, 0x2015, "typographic dash", "one hyphen (-) or two"},
	{0x2018, 0x201B, "curly quote", "a straight quote (')"},
	{0x201C, 0x201F, "curly quote", "a straight quote (\")"},
	{0x2028, 0x202F, "hidden character", "an ordinary space"},
	{0x2032, 0x2033, "prime", "a straight quote (')"},
	{0x2060, 0x2060, "hidden character", "nothing"},
	{0x2212, 0x2212, "minus sign", "a hyphen (-)"},
	{0x2260, 0x2265, "mathematical sign", "<>, <= or >="},
	{0x3000, 0x3000, "full-width space", "an ordinary space"},
	{0xFF01, 0xFF5E, "full-width character", "its ASCII form"},
};

#define IN_SQL "Use PostgreSQL's own statement."
#define BY_OVERWRITE "Write the rows that should remain with INSERT OVERWRITE."

typedef struct Refusal
{
	const char *pattern;
	const char *what;
	const char *hint;
} Refusal;

/* Known by a statement's first words. */
static const Refusal refused_statements[] = {
	{"update", "UPDATE", BY_OVERWRITE},
	{"delete", "DELETE", BY_OVERWRITE},
	{"merge", "MERGE", BY_OVERWRITE},
	{"create index|drop index|alter index|show index|show indexes|show formatted", "an index",
	 "Partitions and buckets let a query skip files."},
	{"create role|drop role|show roles|show role|show current|show principals",
	 "managing roles in HiveQL", IN_SQL},
	{"grant", "GRANT", IN_SQL},
	{"revoke", "REVOKE", IN_SQL},
	{"show grant", "SHOW GRANT", "Use psql's \\dp."},
	{"lock", "LOCK", NULL},
	{"unlock", "UNLOCK", NULL},
	{"show locks", "SHOW LOCKS", "See PostgreSQL's view pg_locks."},
	{"export", "EXPORT", "Use INSERT OVERWRITE DIRECTORY."},
	{"import", "IMPORT", "Use CREATE EXTERNAL TABLE or LOAD DATA."},
	{"repl", "REPL", NULL},
	{"start transaction|begin|commit|rollback|abort|show transactions",
	 "controlling transactions in HiveQL",
	 "Call hive.exec() or DO LANGUAGE hiveql inside a transaction of PostgreSQL."},
	{"show compactions", "SHOW COMPACTIONS", NULL},
	{"create materialized|drop materialized|alter materialized|show materialized",
	 "a materialized view", "Use CREATE TABLE AS SELECT."},
	{"create transactional", "a transactional table", NULL},
	{"create macro|drop macro", "a permanent macro", "Write TEMPORARY MACRO."},
	{"create temporary view|create or replace temporary view", "a temporary view",
	 "Use a view, or WITH."},
	{"create procedure|create or replace procedure|create or replace function|declare|call",
	 "HPL/SQL", NULL},
	{"compile", "COMPILE", "Write the function in PostgreSQL; HiveQL can call it by name."},
	{"kill query", "KILL QUERY", "Use PostgreSQL's pg_cancel_backend()."},
	{"create resource|alter resource|drop resource|show resource", "a resource plan", NULL},
	{"with recursive", "WITH RECURSIVE", "Put it in a view of PostgreSQL, which HiveQL can read."},
};

/* Known by words that begin at the token that does not fit, or one or two before it. */
static const Refusal refused_parts[] = {
	{"( on", "this partitioned table function", "Use window functions, or TRANSFORM."},
	{"anti join", "ANTI JOIN", "Use NOT EXISTS."},
	{"lateral table|lateral (", "LATERAL without VIEW", NULL},
	{"archive partition|unarchive partition", "archiving a partition", NULL},
	{"compact '", "ALTER TABLE COMPACT", "Use ALTER TABLE CONCATENATE."},
	{"enable no_drop|disable no_drop|enable offline|disable offline|enable readonly",
	 "a protection mode", "Use PostgreSQL's privileges."},
	{"skewed location", "SET SKEWED LOCATION", NULL},
	{"for replication|for metadata", "replication", NULL},
	{"cache metadata", "CACHE METADATA", NULL},
	{"inputdriver", "INPUTDRIVER", NULL},
	{"with local time|with time zone", "a timestamp with a time zone", NULL},
	{"default '|default 0|default null|default true|default false|default current_date|"
	 "default current_timestamp|default current_user",
	 "a column's DEFAULT", NULL},
	{"check (", "a CHECK constraint", NULL},
	{"columns (", "a list of columns here", NULL},
	{"all ( select|any ( select|some ( select", "a comparison with ALL, ANY or SOME",
	 "Use IN, EXISTS, min() or max()."},
	{"ignore nulls|respect nulls", "IGNORE NULLS or RESPECT NULLS",
	 "first_value and last_value skip NULLs if their second argument is true."},
	{"within group", "WITHIN GROUP", NULL},
	{"qualify", "QUALIFY", "Filter in an outer query."},
	{"leading|trailing|both", "TRIM with LEADING, TRAILING or BOTH", "Use ltrim, rtrim or trim."},
	{": :", "a cast by ::", "Write CAST(value AS type)."},
};

void
hql_bad_character(HqlParser *p, int offset)
{
	const char *text = p->text + offset;
	const char *hint = NULL;
	int length;
	int code = hql_decode_utf8(text, p->length - offset, &length);

	for (int i = 0; i < COUNT(look_alikes); i++)
		if (code >= look_alikes[i].first && code <= look_alikes[i].last)
			hql_fail(p, HQL_ERROR_SYNTAX, offset,
					 hql_format(p, "syntax error at a %s (U+%04X)", look_alikes[i].name, code),
					 hql_format(
						 p,
						 "Text from a web page or a word processor has these. Put %s in its place.",
						 look_alikes[i].remedy));
	if (code == '$' && offset + 1 < p->length && text[1] == '{')
	{
		while (length < MAX_SHOWN_BYTES && offset + length < p->length && text[length - 1] != '}' &&
			   text[length] > ' ' && text[length] < 0x7F)
			length++;
		hql_fail(p, HQL_ERROR_SYNTAX, offset,
				 hql_format(p, "variable %.*s is not set", length, text),
				 "Set it with SET hivevar:name=value, or the client's --hivevar name=value.");
	}
	if (code < ' ' || code == 0x7F)
		hql_reject(p, offset, hql_format(p, "syntax error at byte 0x%02X", (unsigned char) *text));
	if (code >= 0x80)
		hint = "A name with such characters needs backquotes.";
	else if (code == '#')
		hint = "A comment begins with --.";
	hql_fail(p, HQL_ERROR_SYNTAX, offset,
			 hql_format(p, "syntax error at or near \"%.*s\"", length, text), hint);
}

static void
refuse_if_known(HqlParser *p, int at, const Refusal *refusals, int count)
{
	for (int i = 0; i < count; i++)
		if (hql_tokens_match(p, at, refusals[i].pattern))
			hql_refuse(p, p->tokens[at].start, refusals[i].what, refusals[i].hint);
}

static bool
begins_line(const HqlParser *p, int at)
{
	return at > 0 && memchr(p->text + p->tokens[at - 1].end, '\n',
							p->tokens[at].start - p->tokens[at - 1].end);
}

static const char *
list_of_expected(HqlParser *p, const char *const *expected, int count)
{
	const char *list = "";

	for (int i = 0; i < count; i++)
		list = hql_format(p, "%s%s%s", list,
						  i == 0		  ? ""
						  : i + 1 < count ? ", "
										  : " or ",
						  expected[i]);
	return hql_format(p, "Expected %s.", list);
}

static const char *
hint_for(HqlParser *p, int at, const char *const *expected, int count, bool name_fits)
{
	const HqlToken *token = &p->tokens[at];
	const char *starts = "select|insert|create|drop|alter|load|use|set|show|describe|add";

	if (hql_tokens_match(p, at - 1, ", from|, )|, $|, where"))
		return "Remove the comma before it.";
	for (int i = at; i >= at - 1; i--)
		if (hql_tokens_match(p, i, starts) && begins_line(p, i) &&
			(i < at || !name_fits || count > MAX_EXPECTED))
			return "Is a semicolon missing after the statement before?";
	if (hql_tokens_match(p, at, "union|intersect|except|minus"))
		return "Before a set operation, a query with an order or a limit needs parentheses.";
	if (hql_tokens_match(p, at - 1, "limit"))
		return "LIMIT takes a whole number.";
	if (name_fits && hql_is_reserved(token) &&
		(count <= MAX_EXPECTED || hql_tokens_match(p, at + 1, ",|from|=")))
		return hql_format(p, "This word is reserved. As a name it needs backquotes: `%s`.",
						  token->word);
	return count > 0 && count <= MAX_EXPECTED ? list_of_expected(p, expected, count) : NULL;
}

void
hql_bad_token(HqlParser *p, const char *const *expected, int count, bool name_fits)
{
	int at = p->next_token - 1;
	const HqlToken *token = &p->tokens[at];
	const char *text = p->text + token->start;
	const char *message = "syntax error at end of statement";
	int length = token->end - token->start;
	int first = 0;

	while (p->tokens[first].kind == T_EXPLAIN || p->tokens[first].kind == T_EXPLAIN_OPTION)
		first++;
	refuse_if_known(p, first, refused_statements, COUNT(refused_statements));
	for (int i = at; i >= at - 2; i--)
		refuse_if_known(p, i, refused_parts, COUNT(refused_parts));

	if (length > MAX_SHOWN_BYTES)
		for (length = MAX_SHOWN_BYTES; length > 0 && utf8_continues(text[length]);)
			length--;
	if (token->kind != T_YYEOF)
		message = hql_format(p, "syntax error at or near \"%.*s\"", length, text);
	hql_fail(p, HQL_ERROR_SYNTAX, token->start, message,
			 hint_for(p, at, expected, count, name_fits));
}
