/*
 * block.c
 *		Builds and prints one SELECT.
 */
#include "hiveql/query/block.h"

#include "utils/builtins.h"

typedef struct TextItem
{
	FromItem item;
	const char *query;
	const char *alias;
	int columns;
} TextItem;

SortKey *
block_sort_key(Expression *value, bool descending, bool nulls_first)
{
	SortKey *key = palloc(sizeof(SortKey));

	*key = (SortKey){value, descending, nulls_first};
	return key;
}

List *
block_ascending(List *values)
{
	List *keys = NIL;
	ListCell *cell;

	foreach(cell, values)
		keys = lappend(keys, block_sort_key(lfirst(cell), false, true));
	return keys;
}

static char *
with_direction(const char *sql, const SortKey *key)
{
	return psprintf("%s%s NULLS %s", sql, key->descending ? " DESC" : "",
					key->nulls_first ? "FIRST" : "LAST");
}

char *
block_sort_sql(List *keys)
{
	List *texts = NIL;
	ListCell *cell;

	foreach(cell, keys)
	{
		const SortKey *key = lfirst(cell);

		texts = lappend(texts, with_direction(expression_sort_key(key->value), key));
	}
	return texts_join(texts, ", ");
}

/* From 1, or 0 if the block doesn't have it. */
static int
position_of(const SqlBlock *block, const Expression *value)
{
	int found = 0;
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	foreach(cell, block->values)
	{
		/* Two calls of rand() have the same SQL. */
		if (lfirst(cell) == value)
			return foreach_current_index(cell) + 1;
		if (found == 0 && strcmp(((Expression *) lfirst(cell))->sql, value->sql) == 0)
			found = foreach_current_index(cell) + 1;
	}
	return found;
}

/* A key that is among the values is named by its position, so that it is computed once. */
static List *
order_texts(const SqlBlock *block, const char **values)
{
	List *texts = NIL;
	ListCell *cell;

	foreach(cell, block->order_by)
	{
		const SortKey *key = lfirst(cell);
		const char *sql = expression_sort_key(key->value);
		HiveKind kind = key->value->type->kind;
		int position = position_of(block, key->value);

		if (key->value->is_constant)
			continue;
		if (position > 0 && (kind == HIVE_STRING || strcmp(sql, key->value->sql) == 0))
		{
			values[position - 1] = sql;
			sql = psprintf("%d", position);
		}
		texts = lappend(texts, with_direction(sql, key));
	}
	return texts;
}

static void
print_clause(StringInfo sql, const char *keyword, List *texts, const char *separator)
{
	if (texts != NIL)
		appendStringInfo(sql, " %s %s", keyword, texts_join(texts, separator));
}

static void
print_select(const SqlBlock *block, StringInfo sql)
{
	int count = list_length(block->values);
	const char **values = palloc(count * sizeof(char *));

	check_stack_depth();
	for (int i = 0; i < count; i++)
		values[i] = ((Expression *) list_nth(block->values, i))->sql;

	List *order_by = order_texts(block, values);

	appendStringInfoString(sql, "SELECT");
	for (int i = 0; i < count; i++)
		appendStringInfo(sql, "%s %s AS %s", i > 0 ? "," : "", values[i],
						 block->names ? quote_identifier(list_nth(block->names, i))
									  : psprintf("c%d", i + 1));
	if (block->from != NULL)
	{
		appendStringInfoString(sql, " FROM ");
		block->from->print(block->from, sql);
	}
	print_clause(sql, "WHERE", block->where, " AND ");
	print_clause(sql, "GROUP BY", block->group_by, ", ");
	print_clause(sql, "HAVING", block->having, " AND ");
	print_clause(sql, "ORDER BY", order_by, ", ");
	if (block->has_limit)
		appendStringInfo(sql, " LIMIT " INT64_FORMAT, block->limit);
	if (block->skip > 0 || block->is_fenced)
		appendStringInfo(sql, " OFFSET " INT64_FORMAT, block->skip);
}

static void
print_nested(const FromItem *item, StringInfo sql)
{
	const SqlBlock *block = (const SqlBlock *) item;

	appendStringInfoChar(sql, '(');
	print_select(block, sql);
	appendStringInfo(sql, ") %s", block->alias);
}

char *
block_sql(const SqlBlock *block)
{
	StringInfoData sql;

	initStringInfo(&sql);
	print_select(block, &sql);
	return sql.data;
}

SqlBlock *
block_create(const char *alias, FromItem *from)
{
	SqlBlock *block = palloc(sizeof(SqlBlock));

	*block = (SqlBlock){.item.print = print_nested, .alias = alias, .from = from};
	return block;
}

Expression *
block_column(const char *alias, int number, HiveType *type, int location)
{
	return expression_make(psprintf("%s.c%d", alias, number), type, location);
}

Expression *
block_add(SqlBlock *block, Expression *value)
{
	block->values = lappend(block->values, value);
	return block_column(block->alias, list_length(block->values), value->type, value->location);
}

Expression *
block_lift(SqlBlock *block, Expression *value)
{
	int position = position_of(block, value);

	return position > 0 ? block_column(block->alias, position, value->type, value->location)
						: block_add(block, value);
}

static void
print_text(const FromItem *item, StringInfo sql)
{
	const TextItem *text = (const TextItem *) item;

	appendStringInfo(sql, "%s %s(", text->query, text->alias);
	for (int i = 0; i < text->columns; i++)
		appendStringInfo(sql, "%sc%d", i > 0 ? ", " : "", i + 1);
	appendStringInfoChar(sql, ')');
}

FromItem *
block_of_text(const char *query, const char *alias, int columns)
{
	TextItem *text = palloc(sizeof(TextItem));

	*text = (TextItem){{print_text}, query, alias, columns};
	return &text->item;
}
