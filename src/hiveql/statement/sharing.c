/*
 * sharing.c
 *		What the branches of FROM ... INSERT ... INSERT ... must read alike.
 *
 * Hive reads the FROM once.  Here each branch runs its own query, which gives the same rows unless a
 * subquery leaves something to chance: rand(), a script, a LIMIT, or ties in a window.  Such a one is
 * run first, into a temporary table.  So is one that joins or groups, if that costs less than to do it
 * again: such a table is slow to fill, and is read without workers.
 */
#include "hiveql/statement/statements.h"

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "tcop/tcopprot.h"
#include "utils/builtins.h"

/* In the planner's units: to make a table, and to put a value in it, against reading one back. */
#define TABLE_COST 1000.0
#define STORING_FACTOR 4

/* About what the planner charges for giving a row, which no table saves. */
#define GIVING_COST 0.25

typedef struct Sharing
{
	QuerySharing asked;
	int branches;
	bool has_conditions; /* a branch has a WHERE, or the FROM a join */
	List *tables;
	List *queries;
} Sharing;

static bool
chooses_rows(Node *node, void *unused)
{
	if (node == NULL || !IsA(node, Query))
		return expression_tree_walker(node, chooses_rows, NULL);

	Query *query = (Query *) node;

	return query->limitCount != NULL || query->hasWindowFuncs ||
		   query_tree_walker(query, chooses_rows, NULL, 0);
}

static bool
combines_rows(Node *node, void *unused)
{
	if (node == NULL || !IsA(node, Query))
		return node != NULL &&
			   (IsA(node, JoinExpr) || expression_tree_walker(node, combines_rows, NULL));

	Query *query = (Query *) node;

	return query->hasAggs || query->groupClause != NIL || query->distinctClause != NIL ||
		   query->hasSubLinks || list_length(query->jointree->fromlist) > 1 ||
		   (query->setOperations != NULL &&
			castNode(SetOperationStmt, query->setOperations)->op != SETOP_UNION) ||
		   query_tree_walker(query, combines_rows, NULL, 0);
}

static bool
may_make_table(void)
{
	return !InSecurityRestrictedOperation() &&
		   DatumGetBool(DirectFunctionCall2(has_database_privilege_id,
											ObjectIdGetDatum(MyDatabaseId),
											CStringGetTextDatum("TEMPORARY")));
}

static bool
costs_more_to_repeat(const Sharing *sharing, Query *query, const char *sql)
{
	if (!combines_rows((Node *) query, NULL) || !may_make_table())
		return false;

	/* Only the tables of a join are sampled (scan/statistics.h), which tells how many groups there are. */
	char *joined =
		psprintf("SELECT source.* FROM (%s) source, pg_catalog.generate_series(1, 1)", sql);
	const Plan *plan =
		pg_plan_query(linitial(run_analyze(joined)), joined, CURSOR_OPT_PARALLEL_OK, NULL)
			->planTree;
	Cost reading =
		plan->plan_rows * (cpu_tuple_cost + cpu_operator_cost * list_length(query->targetList));

	return (sharing->branches - 1) * (plan->total_cost - GIVING_COST * plan->plan_rows) >
		   TABLE_COST + (STORING_FACTOR + sharing->branches) * reading;
}

static const char *
keep(QuerySharing *asked, const char *sql, bool may_prune)
{
	static uint64 made;
	Sharing *sharing = (Sharing *) asked;
	Node *query = linitial(run_analyze(sql));

	if (!contain_volatile_functions(query) && !chooses_rows(query, NULL) &&
		((may_prune && sharing->has_conditions) ||
		 !costs_more_to_repeat(sharing, (Query *) query, sql)))
		return NULL;

	char *table = psprintf("pg_temp.hiveql_shared_" UINT64_FORMAT, ++made);
	List *columns = NIL;

	for (int i = 1; i <= ExecCleanTargetListLength(((Query *) query)->targetList); i++)
		columns = lappend(columns, psprintf("c%d", i));
	sharing->tables = lappend(sharing->tables, table);
	sharing->queries = lappend(sharing->queries, psprintf("(%s) AS %s", run_join(columns), sql));
	return table;
}

QuerySharing *
sharing_begin(const HqlFrom *from, HqlInsertList inserts)
{
	Sharing *sharing = palloc(sizeof(Sharing));

	*sharing = (Sharing){.asked = {.from = from, .keep = keep},
						 .branches = inserts.count,
						 .has_conditions = from != NULL && from->kind == HQL_FROM_JOIN};
	for (int i = 0; i < inserts.count; i++)
		sharing->has_conditions |= inserts.items[i]->query->where != NULL;
	return &sharing->asked;
}

void
sharing_fill(Run *run, const QuerySharing *asked)
{
	const Sharing *sharing = (const Sharing *) asked;
	ListCell *table;
	ListCell *query;

	forboth(table, sharing->tables, query, sharing->queries)
		run_sql(run, "CREATE TEMPORARY TABLE %s %s", (char *) lfirst(table),
				(char *) lfirst(query));
}

void
sharing_end(Run *run, const QuerySharing *asked)
{
	const Sharing *sharing = (const Sharing *) asked;

	if (sharing->tables != NIL)
		run_sql(run, "DROP TABLE %s", run_join(sharing->tables));
}
