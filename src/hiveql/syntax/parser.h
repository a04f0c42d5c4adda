/*
 * What the parts of the parser share.
 *
 * The lexer cuts the whole statement into tokens.  keywords.c then decides, from its neighbours,
 * which word is a keyword and which parenthesis opens a query; that is what leaves the grammar
 * LALR(1), though Hive lets most keywords be names.  The grammar's actions call the builders below.
 * Any of them may fail, which leaves by longjmp.
 */
#ifndef HIVEQL_SYNTAX_PARSER_H
#define HIVEQL_SYNTAX_PARSER_H

#include <setjmp.h>

#include "hiveql/syntax/parse.h"
#include "portable.h"

typedef struct HqlToken
{
	int kind;
	int start;
	int end;
	/* A word in lower case, or a symbol.  For the rest: ' (string), 0 (number), ` and $ (the end). */
	const char *word;
} HqlToken;

/* The text of a grammar's symbol, and how deep its tree is. */
typedef struct HqlPlace
{
	int start;
	int end;
	int depth;
} HqlPlace;

typedef struct HqlParser
{
	const char *text;
	int length;
	HqlAllocate allocate;
	char *spare;
	size_t spare_size;
	HqlError *error;
	jmp_buf failure;

	HqlToken *tokens; /* ends with the end token */
	int token_count;
	int next_token;

	HqlStatement *statement; /* the grammar's actions fill it in */
	int last_like_any;
} HqlParser;

/* ---- parse.c ---- */

extern void *hql_alloc(HqlParser *p, size_t size);
extern char *hql_copy(HqlParser *p, const char *text, size_t length);
extern char *hql_copy_lower(HqlParser *p, const char *text, size_t length);
extern char *hql_format(HqlParser *p, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Returns an array of count items that has room for one more. */
extern void *hql_grow(HqlParser *p, void *items, int count, size_t item_size);

#define HQL_NEW(p, Type, ...) \
	((Type *) memcpy(hql_alloc(p, sizeof(Type)), &(Type){__VA_ARGS__}, sizeof(Type)))
#define HQL_APPEND(p, list, item) \
	((list).items = hql_grow(p, (list).items, (list).count, sizeof(void *)), \
	 (list).items[(list).count] = (item), (void) (list).count++)

extern NO_RETURN void hql_fail(HqlParser *p, HqlErrorKind kind, int offset, const char *message,
							   const char *hint);
extern NO_RETURN void hql_reject(HqlParser *p, int offset, const char *message);
extern NO_RETURN void hql_refuse(HqlParser *p, int offset, const char *what, const char *hint);
extern NO_RETURN void hql_too_deep(HqlParser *p, int offset);

static inline bool
hql_is_blank(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

/* ---- lexer.l, keywords.c, complaints.c, commands.c ---- */

extern void hql_tokenize(HqlParser *p);
extern void hql_classify(HqlParser *p);
extern bool hql_is_reserved(const HqlToken *token);

/* Do the tokens from this one on have these words?  "a b|c" has two choices; "_" is any token. */
extern bool hql_tokens_match(const HqlParser *p, int first, const char *pattern);

extern NO_RETURN void hql_bad_character(HqlParser *p, int offset);

/* At the token that the grammar read last.  Takes the names of the tokens that would fit. */
extern NO_RETURN void hql_bad_token(HqlParser *p, const char *const *expected, int count,
									bool name_fits);

/* Does this begin a command of the client, whose text is not made of tokens? */
extern bool hql_is_command(const char *text, size_t length);
extern void hql_parse_command(HqlParser *p, int start);
extern HqlResourceKind hql_resource_kind(HqlParser *p, int offset, const char *word);

/* Passes blanks and comments, up to a comment that is not closed. */
extern size_t hql_skip_blanks(const char *text, size_t length, size_t at);

/* At a line break before a line that is all comment, passes both. */
extern size_t hql_skip_comment_line(const char *text, size_t length, size_t at);

/* ---- literals.c ---- */

/* The character that is here, or -1 if the bytes are not UTF-8. */
extern int hql_decode_utf8(const char *text, int available, int *length);

extern HqlName hql_name(HqlParser *p, const HqlToken *token);
extern HqlTableName hql_table_name(HqlParser *p, HqlName name);
extern HqlString hql_name_as_string(HqlName name);
extern HqlString hql_text_as_string(HqlParser *p, HqlPlace place); /* in lower case */
extern HqlString hql_string(HqlParser *p, const HqlToken *token);
extern HqlString hql_joined_strings(HqlParser *p, const HqlToken *first, const HqlToken *last);
extern HqlString hql_charset_string(HqlParser *p, const HqlToken *token);
extern HqlString hql_command_string(HqlParser *p, const HqlToken *token);
extern HqlExpr *hql_number(HqlParser *p, const HqlToken *token);
extern int64_t hql_integer(HqlParser *p, const HqlToken *token, const char *what, int64_t least,
						   int64_t most);
extern HqlSample *hql_bucket_sample(HqlParser *p, const HqlToken *bucket, const HqlToken *buckets);
extern HqlSample *hql_size_sample(HqlParser *p, const HqlToken *size);
extern HqlSample *hql_percent_sample(HqlParser *p, const HqlToken *percent);

/* ---- types.c ---- */

/* A type's text in pieces, so that nesting copies nothing. */
typedef struct HqlTypeText
{
	struct HqlTypePiece *first;
	struct HqlTypePiece *last;
	int members; /* of a list */
	int named;	 /* members that have a name */
} HqlTypeText;

extern HqlTypeText hql_simple_type(HqlParser *p, const HqlToken *name, const HqlToken *size,
								   const HqlToken *scale);
extern HqlTypeText hql_nested_type(HqlParser *p, const HqlToken *name, HqlTypeText members);
extern HqlTypeText hql_type_member(HqlParser *p, const HqlName *name, HqlTypeText type);
extern HqlTypeText hql_type_members(HqlParser *p, HqlTypeText list, HqlTypeText member);
extern HqlType hql_type(HqlParser *p, int offset, HqlTypeText text);

/* ---- expressions.c ---- */

extern HqlExpr *hql_expr(HqlParser *p, HqlExprKind kind, int offset, HqlExpr *first,
						 HqlExpr *second);
extern HqlExpr *hql_literal(HqlParser *p, HqlLiteralKind kind, int offset, HqlString value);
extern HqlExpr *hql_operator(HqlParser *p, HqlOperator op, int offset, HqlExpr *left,
							 HqlExpr *right);
extern HqlExpr *hql_negated(HqlParser *p, bool negate, HqlExpr *expr);
extern HqlExpr *hql_in_list(HqlParser *p, int offset, HqlExpr *value, HqlExprList list);
extern HqlExpr *hql_like_any(HqlParser *p, HqlPlace place, HqlExpr *value,
							 const HqlToken *quantifier, HqlExprList patterns);
extern HqlExpr *hql_row(HqlParser *p, int offset, HqlExprList items);
extern HqlExpr *hql_field(HqlParser *p, HqlExpr *of, HqlName name);
extern HqlExpr *hql_star(HqlParser *p, int offset, const HqlExpr *qualifier);
extern HqlExpr *hql_call(HqlParser *p, HqlExpr *function, bool distinct, HqlExprList args);
extern HqlExpr *hql_call_from(HqlParser *p, HqlExpr *function, HqlExpr *first, HqlExpr *from,
							  HqlExpr *length);
extern HqlExpr *hql_call_to(HqlParser *p, HqlExpr *function, HqlExpr *value, HqlName unit);
extern HqlExpr *hql_interval(HqlParser *p, int offset, HqlExpr *value, HqlIntervalUnit unit);
extern HqlIntervalUnit hql_interval_unit(HqlParser *p, const HqlToken *from, const HqlToken *to);

/* AND, OR and ||.  Each lengthens the left side if that is of its kind, and then returns it. */
extern HqlExpr *hql_chain(HqlParser *p, HqlOperator op, int offset, HqlExpr *left, HqlExpr *right);
extern HqlExpr *hql_concatenate(HqlParser *p, int offset, HqlExpr *left, HqlExpr *right);

/* ---- queries.c ---- */

extern HqlSortKey *hql_sort_key(HqlParser *p, HqlExpr *expr, bool descending);
extern HqlSortKeyList hql_ascending(HqlParser *p, HqlExprList keys);

/* BY (a, b) is BY a, b. */
extern HqlExprList hql_unwrap_keys(HqlExprList keys);
extern HqlSortKeyList hql_unwrap_sort_keys(HqlParser *p, HqlSortKeyList keys);

extern HqlWindow *hql_frame(HqlWindow *window, int offset, HqlFrameKind kind, HqlBound start,
							HqlBound end);

/* GROUP BY is gathered in a query of its own. */
extern HqlQuery *hql_group_by_sets(HqlParser *p, HqlExprList keys, HqlExprList sets);
extern HqlQuery *hql_finish_select(HqlQuery *query, HqlFrom *from, HqlExpr *where,
								   const HqlQuery *group_by, HqlExpr *having,
								   HqlWindowList windows);

extern void hql_add_values_row(HqlParser *p, HqlQuery *query, HqlExpr *row);
extern HqlFrom *hql_join(HqlParser *p, int offset, HqlFrom *left, HqlJoinKind kind, HqlFrom *right);

/* [PRESERVE] table (keys) */
HQL_NODE(HqlUniqueSource);
struct HqlUniqueSource
{
	bool preserve;
	HqlFrom *table;
	HqlExprList keys;
};

extern HqlFrom *hql_unique_join(HqlParser *p, HqlUniqueSourceList sources);

/* noop(ON source keys) alias, which only sorts. */
extern HqlFrom *hql_noop(HqlParser *p, int offset, HqlFrom *source, const HqlWindow *keys,
						 HqlName alias);

/* Puts a source under the lateral views, if any, that a FROM-first query has after its SELECT. */
extern HqlQuery *hql_from_first(HqlFrom *from, HqlQuery *query);

/* Like hql_chain. */
extern HqlQuery *hql_set_operation(HqlParser *p, HqlQueryKind kind, bool all, HqlQuery *left,
								   HqlQuery *right);

/* ORDER BY and the clauses after it are gathered in a query of their own, the tail. */
extern HqlQuery *hql_limit(HqlParser *p, int offset, const HqlToken *limit, const HqlToken *skip);
extern HqlQuery *hql_merge_tails(HqlParser *p, HqlQuery *tail, const HqlQuery *clause);
extern HqlQuery *hql_add_tail(HqlParser *p, HqlQuery *query, const HqlQuery *tail);
extern HqlQuery *hql_add_with(HqlParser *p, int offset, HqlCteList with, HqlQuery *query);

extern HqlBuckets *hql_buckets(HqlParser *p, int offset, HqlNameList columns,
							   HqlSortKeyList sorted_by, const HqlToken *count);

/* Fails unless all its keys are compared by "=". */
extern HqlPartition *hql_exact_partition(HqlParser *p, HqlPartition *partition);
extern HqlExpr *hql_partition_value(HqlParser *p, HqlExpr *value);

#endif
