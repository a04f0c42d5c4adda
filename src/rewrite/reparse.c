/*
 * reparse.c
 *		The query that a plan was made from.
 */
#include "rewrite/reparse.h"

#include "parser/scansup.h"
#include "tcop/tcopprot.h"

/* The statement itself, or the one that it runs. */
static Node *
unwrap(Node *statement)
{
	switch (statement ? nodeTag(statement) : T_Invalid)
	{
		case T_CopyStmt:
			return ((CopyStmt *) statement)->query;
		case T_CreateTableAsStmt:
			return ((CreateTableAsStmt *) statement)->query;
		case T_ExplainStmt:
			return unwrap(((ExplainStmt *) statement)->query);
		case T_PrepareStmt:
			return ((PrepareStmt *) statement)->query;
		default:
			return statement;
	}
}

static RawStmt *
find_statement(const QueryDesc *query)
{
	List *parsed = pg_parse_query(query->sourceText);
	ListCell *cell;

	foreach(cell, parsed)
	{
		RawStmt *raw = lfirst_node(RawStmt, cell);

		if (list_length(parsed) == 1 || (raw->stmt_location == query->plannedstmt->stmt_location &&
										 raw->stmt_len == query->plannedstmt->stmt_len))
			return raw;
	}
	return NULL;
}

static bool
starts_with_word(const char *text, const char *word)
{
	text += strspn(text, " \t\r\n");
	return pg_strncasecmp(text, word, strlen(word)) == 0 && scanner_isspace(text[strlen(word)]);
}

/*
 * The text of a function's query may name parameters by the function's variables.  In PL/pgSQL it may
 * also be an expression or an assignment, but then it doesn't start with a reserved word.
 */
static bool
has_sql_text(const QueryDesc *query, int parameters)
{
	const char *text = query->sourceText;

	if (error_context_stack == NULL ||
		(debug_query_string != NULL && strcmp(text, debug_query_string) == 0))
		return parameters == 0 || query->params->paramFetch == NULL;
	return parameters == 0 && (query->operation == CMD_INSERT || starts_with_word(text, "select") ||
							   starts_with_word(text, "with"));
}

Query *
reparse_query(const QueryDesc *query)
{
	int count = query->params ? query->params->numParams : 0;

	if (query->sourceText == NULL || !query->plannedstmt->canSetTag || !has_sql_text(query, count))
		return NULL;

	RawStmt *raw = find_statement(query);

	if (raw == NULL || (raw->stmt = unwrap(raw->stmt)) == NULL ||
		nodeTag(raw->stmt) != (query->operation == CMD_INSERT ? T_InsertStmt : T_SelectStmt))
		return NULL;

	Oid *types = palloc(count * sizeof(Oid));

	for (int i = 0; i < count; i++)
		types[i] = query->params->params[i].ptype;

	List *queries =
		pg_analyze_and_rewrite_fixedparams(raw, query->sourceText, types, count, query->queryEnv);

	return list_length(queries) == 1 &&
				   linitial_node(Query, queries)->commandType == query->operation
			   ? linitial(queries)
			   : NULL;
}
