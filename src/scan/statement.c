/*
 * statement.c
 *		Opens a statement's view when it starts, and hands it to parallel workers.
 *
 * Only a parallel-aware node can share memory with workers, and the inner side of a join often is
 * none.  So the view travels as the value of a hidden setting, which the server copies to them.
 */
#include "scan/statement.h"

#include "catalog/pg_class.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "utils/guc.h"

#include "scan/node_state.h"
#include "table/view.h"

#define VIEW_SETTING "hive_fdw.leader_view"

static ExecutorStart_hook_type next_start_hook;
static ExecutorRun_hook_type next_run_hook;
static char *leader_view;

static bool
is_our_scan(const PlanState *node)
{
	return IsA(node, CustomScanState) && ((CustomScan *) node->plan)->methods == &scan_methods;
}

static bool
find_tables(PlanState *node, List **tables)
{
	if (is_our_scan(node) && !((HiveScan *) node)->table->options.shard.is_witness)
		*tables = lappend(*tables, ((HiveScan *) node)->table);
	return planstate_tree_walker(node, find_tables, tables);
}

static bool
has_foreign_table(const QueryDesc *query)
{
	ListCell *cell;

	foreach(cell, query->plannedstmt->rtable)
		if (lfirst_node(RangeTblEntry, cell)->relkind == RELKIND_FOREIGN_TABLE)
			return true;
	return false;
}

/* Those that the statement scans. */
static List *
tables_of(QueryDesc *query)
{
	List *tables = NIL;
	ListCell *subplan;

	if (!has_foreign_table(query))
		return NIL;

	/* Not every subplan hangs from a node: one that writes may have no reader. */
	find_tables(query->planstate, &tables);
	foreach(subplan, query->estate->es_subplanstates)
		if (lfirst(subplan) != NULL)
			find_tables(lfirst(subplan), &tables);
	return tables;
}

typedef struct Witnesses
{
	List *scans;
	List *servers; /* of the asynchronous scans */
	bool share_a_server;
} Witnesses;

static bool
find_witnesses(PlanState *node, Witnesses *found)
{
	if (is_our_scan(node) && ((HiveScan *) node)->stamps != NIL)
		found->scans = lappend(found->scans, node);
	if (IsA(node, ForeignScanState) && node->plan->async_capable)
	{
		Oid server = ((ForeignScan *) node->plan)->fs_server;

		found->share_a_server |= list_member_oid(found->servers, server);
		found->servers = lappend_oid(found->servers, server);
	}
	return planstate_tree_walker(node, find_witnesses, found);
}

/* postgres_fdw declares a cursor late if another has a request under way on its connection. */
static void
prolong_witnesses(QueryDesc *query)
{
	Witnesses found = {0};
	ListCell *cell;

	find_witnesses(query->planstate, &found);
	foreach(cell, found.scans)
		((HiveScan *) lfirst(cell))->watches_to_the_end = found.share_a_server;
}

static void
start_executor(QueryDesc *query, int flags)
{
	/* A worker's first statement is its part of the leader's.  Functions may run others. */
	static bool has_started;
	bool serves_leader = IsParallelWorker() && !has_started;

	has_started = true;
	if (serves_leader)
		view_import(leader_view);
	(next_start_hook ? next_start_hook : standard_ExecutorStart)(query, flags);
	if (flags & EXEC_FLAG_EXPLAIN_ONLY)
		return;

	MemoryContext caller = MemoryContextSwitchTo(query->estate->es_query_cxt);
	List *tables = tables_of(query);

	if (tables != NIL)
		(serves_leader ? view_join_leader : view_open)(tables);
	if (has_foreign_table(query))
		prolong_witnesses(query);
	MemoryContextSwitchTo(caller);
}

bool
statement_scans_ours(QueryDesc *query)
{
	return tables_of(query) != NIL;
}

static View *
view_of(List *tables)
{
	const TableView *seen = tables ? ((Table *) linitial(tables))->view : NULL;

	list_free(tables);
	return seen ? seen->view : NULL;
}

static int
export_view(List *tables, EState *estate)
{
	MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);
	const char *text = view_export(view_of(tables));

	MemoryContextSwitchTo(caller);
	if (text == NULL && *leader_view == '\0')
		return 0;

	int level = NewGUCNestLevel();

	set_config_option(VIEW_SETTING, text ? text : "", PGC_SUSET, PGC_S_SESSION, GUC_ACTION_SAVE,
					  true, 0, false);
	return level;
}

int
statement_export_view(PlanState *node)
{
	List *tables = NIL;

	find_tables(node, &tables);
	return export_view(tables, node->state);
}

/* A client's portal is not dropped until it sends its next statement, which may be never. */
static bool
has_read_all(const QueryDesc *query, ScanDirection direction, uint64 count)
{
	return query->operation == CMD_SELECT && !query->plannedstmt->hasModifyingCTE &&
		   !(query->estate->es_top_eflags & (EXEC_FLAG_REWIND | EXEC_FLAG_BACKWARD)) &&
		   ScanDirectionIsForward(direction) && (count == 0 || query->estate->es_processed < count);
}

static void
run_executor(QueryDesc *query, ScanDirection direction, uint64 count COMPAT_RUN_ONCE_PARAMETER)
{
	int level = query->plannedstmt->parallelModeNeeded && !IsParallelWorker()
					? export_view(tables_of(query), query->estate)
					: 0;

	(next_run_hook ? next_run_hook : standard_ExecutorRun)(query, direction,
														   count COMPAT_RUN_ONCE_ARGUMENT);
	if (level > 0)
		AtEOXact_GUC(true, level);

	View *view = has_read_all(query, direction, count) ? view_of(tables_of(query)) : NULL;

	if (view != NULL)
		view_close(view);
}

void
statement_install_hooks(void)
{
	DefineCustomStringVariable(
		VIEW_SETTING, "Carries a statement's view of files to its workers.", NULL, &leader_view, "",
		PGC_SUSET, GUC_NO_SHOW_ALL | GUC_NOT_IN_SAMPLE | GUC_DISALLOW_IN_FILE | GUC_SUPERUSER_ONLY,
		NULL, NULL, NULL);
	next_start_hook = ExecutorStart_hook;
	ExecutorStart_hook = start_executor;
	next_run_hook = ExecutorRun_hook;
	ExecutorRun_hook = run_executor;
}
