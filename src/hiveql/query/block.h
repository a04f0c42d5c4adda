/*
 * block.h
 *		One SELECT of the SQL that is being made.
 *
 * Nothing is printed until the end, so a block that already stands in another's FROM can still be
 * asked for one more value.
 */
#ifndef HIVEQL_QUERY_BLOCK_H
#define HIVEQL_QUERY_BLOCK_H

#include "hiveql/expression/expression.h"
#include "texts.h"

#include "lib/stringinfo.h"

/* Equality under any search_path. */
#define SQL_EQUALS " OPERATOR(pg_catalog.=) "

/* An item of FROM.  Put it first in a struct of your own. */
typedef struct FromItem
{
	void (*print)(const struct FromItem *item, StringInfo sql);
} FromItem;

typedef struct SortKey
{
	Expression *value;
	bool descending;
	bool nulls_first;
} SortKey;

typedef struct SqlBlock
{
	FromItem item;
	const char *alias;

	List *values; /* Expressions */
	List *names;  /* of the values; if NIL, they are c1, c2 and so on */
	FromItem *from;
	List *where; /* the SQL of conditions */
	List *group_by;
	List *having;
	List *order_by; /* SortKeys */
	bool has_limit;
	int64 limit;
	int64 skip;
	bool is_fenced; /* the planner must not merge it into the query around it */

	/* It has aggregates, windows or table functions, so WHERE doesn't filter the rows that it gives. */
	bool changes_rows;
} SqlBlock;

extern SqlBlock *block_create(const char *alias, FromItem *from);

/* A column of the block, as the query around it has it.  The first may find one that is there. */
extern Expression *block_lift(SqlBlock *block, Expression *value);
extern Expression *block_add(SqlBlock *block, Expression *value);

/* Without parentheses. */
extern char *block_sql(const SqlBlock *block);

/* A call, or a query in parentheses, as an item with the columns c1 .. cN, and one of those. */
extern FromItem *block_of_text(const char *query, const char *alias, int columns);
extern Expression *block_column(const char *alias, int number, HiveType *type, int location);

extern SortKey *block_sort_key(Expression *value, bool descending, bool nulls_first);

/* Ascending keys for a list of Expressions. */
extern List *block_ascending(List *values);

/* Such as "a DESC NULLS LAST, b NULLS FIRST". */
extern char *block_sort_sql(List *keys);

#endif
