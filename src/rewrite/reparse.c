/*
 * reparse.c
 *		The query that a plan was made from.
 */
#include "rewrite/reparse.h"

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

Query *
reparse_query(const QueryDesc *query)
{
	int count = query->params ? query->params->numParams : 0;

	/* Only the client's own text is sure to name its parameters by number, and to be SQL. */
	if (query->sourceText == NULL || !query->plannedstmt->canSetTag ||
		(count > 0 && (query->params->paramFetch != NULL || debug_query_string == NULL ||
					   strcmp(query->sourceText, debug_query_string) != 0)))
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
