/*
 * query.h
 *		Translates a HiveQL query into the text of a SELECT.
 *
 * Every name is resolved here, so the SQL means the same under any search_path.  Errors point into
 * the statement's text (see session.h).
 */
#ifndef HIVEQL_QUERY_H
#define HIVEQL_QUERY_H

#include "hiveql/syntax/tree.h"
#include "value/hive_type.h"

/* A CTE counts at each place that names it, as Hive computes it there. */
#define QUERY_MAX_BLOCKS 10000

typedef enum QueryUse
{
	/* The SQL is run at once.  Rows from tiny tables come in the order that Hive's shuffles give. */
	QUERY_TO_RUN,

	/* The SQL is kept, as a view's is, so nothing in it depends on the files of today. */
	QUERY_TO_KEEP,
} QueryUse;

typedef struct QueryColumn
{
	const char *name;	 /* for a new table or view, such as "i" or "_c1".  Two may be alike */
	const char *heading; /* for hive.cli.print.header, such as "t.i" */
	const HiveType *type;
} QueryColumn;

typedef struct QueryResult
{
	const char *sql; /* each column has the natural PostgreSQL type of its Hive type */
	List *columns;	 /* QueryColumns */
} QueryResult;

extern QueryResult query_translate(const HqlQuery *query, QueryUse use);

/* The FROM of several INSERTs, whose subqueries must give them all the same rows. */
typedef struct QuerySharing
{
	const HqlFrom *from;

	/*
	 * Asked once for each subquery: the name of a table that will hold its rows, or NULL.  It "may_prune"
	 * if it gives a partition key on which it has no condition itself.
	 */
	const char *(*keep)(struct QuerySharing *sharing, const char *sql, bool may_prune);

	List *answers; /* private */
} QuerySharing;

/*
 * The same for an INSERT.  Each value of a VALUES is converted by itself to its column's type in
 * "types", since the rows need have no type in common.  Any other query keeps its own types.
 * "sharing" may be NULL.
 */
extern QueryResult query_translate_into(const HqlQuery *query, List *types, QuerySharing *sharing);

#endif
