/*
 * plan_windows.c
 *		Builds PostgreSQL's path for a query's windows again, from our nodes.
 */
#include "order/plan_windows.h"

#include "access/stratnum.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/tlist.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "compat_window.h"
#include "order/calls.h"

/* From the lowest to the top one. */
static List *
windows_of(const Path *path)
{
	List *windows = NIL;

	for (;;)
	{
		if (IsA(path, SortPath) || IsA(path, IncrementalSortPath))
			path = ((const SortPath *) path)->subpath;
		if (!IsA(path, WindowAggPath))
			return windows;
		windows = lcons(unconstify(Path *, path), windows);
		path = ((const WindowAggPath *) path)->subpath;
	}
}

static List *
clauses_of(const WindowAggPath *window)
{
	return list_concat_copy(window->winclause->partitionClause, window->winclause->orderClause);
}

static bool
shares_sort(const Sorting *sorting, const WindowAggPath *window)
{
	List *clauses = clauses_of(window);

	return list_length(window->winclause->partitionClause) == sorting->group_count &&
		   equal(clauses, list_truncate(list_copy(sorting->clauses), list_length(clauses)));
}

/* Adds the calls of a window; false if one is not ours. */
static bool
add_calls(Sorting *sorting, const WindowAggPath *window, bool skips_rows)
{
	List *found = pull_var_clause((Node *) window->path.pathtarget->exprs,
								  PVC_INCLUDE_AGGREGATES | PVC_INCLUDE_WINDOWFUNCS |
									  PVC_INCLUDE_PLACEHOLDERS);
	ListCell *cell;

	foreach(cell, found)
	{
		WindowFunc *call = lfirst(cell);

		if (!IsA(call, WindowFunc) || call->winref != window->winclause->winref ||
			list_member(sorting->calls, call))
			continue;
		sorting->calls = lappend(sorting->calls, call);
		sorting->descriptions = lappend(
			sorting->descriptions,
			call_describe(call, window->winclause, list_length(clauses_of(window)), skips_rows));
		if (llast(sorting->descriptions) == NIL)
			return false;
	}
	return true;
}

/* For an operator with a call on one side: 0 if it says "at most", -1 for "less than", or else 1. */
static int
limiting_offset(Oid operator_oid, bool call_is_left)
{
	Oid less = call_is_left ? operator_oid : get_commutator(operator_oid);

	switch (OidIsValid(less) ? get_opcode(less) : InvalidOid)
	{
		case F_INT8LE:
		case F_INT84LE:
		case F_INT82LE:
		case F_INT4LE:
		case F_INT48LE:
		case F_INT42LE:
			return 0;
		case F_INT8LT:
		case F_INT84LT:
		case F_INT82LT:
		case F_INT4LT:
		case F_INT48LT:
		case F_INT42LT:
			return -1;
		default:
			return 1;
	}
}

static void
consider_cut(Sorting *sorting, const OpExpr *condition)
{
	static const Cut cuts[] = {[CALL_ROW_NUMBER] = CUT_ROWS,
							   [CALL_RANK] = CUT_ROWS_WITH_TIES,
							   [CALL_DENSE_RANK] = CUT_VALUES};
	bool call_is_left = IsA(linitial(condition->args), WindowFunc);
	Expr *count = list_nth(condition->args, call_is_left);
	int offset = limiting_offset(condition->opno, call_is_left);
	ListCell *call;
	ListCell *description;

	forboth(call, sorting->calls, description, sorting->descriptions)
		if (equal(lfirst(call), list_nth(condition->args, !call_is_left)) && offset <= 0 &&
			!contain_subplans((Node *) count) &&
			list_nth_int(lfirst(description), CALL_PEER_KEYS) == list_length(sorting->clauses))
		{
			sorting->cut = cuts[list_nth_int(lfirst(description), CALL_KIND)];
			sorting->count = count;
			sorting->more = &makeConst(INT4OID, -1, InvalidOid, sizeof(int32),
									   Int32GetDatum(offset), false, true)
								 ->xpr;
		}
}

/* Rows may be dropped early only if no call looks at the rows after its own. */
static void
find_cut(Sorting *sorting)
{
	ListCell *cell;

	foreach(cell, sorting->descriptions)
		if (list_nth_int(lfirst(cell), CALL_KIND) > CALL_DENSE_RANK)
			return;
	foreach(cell, sorting->conditions)
		if (is_opclause(lfirst(cell)))
			consider_cut(sorting, lfirst(cell));
}

static Path *
stock_over(const WindowAggPath *window, Path *input)
{
	WindowAggPath *copy = memcpy(palloc(sizeof(WindowAggPath)), window, sizeof(WindowAggPath));
	Path *path = &copy->path;

	copy->subpath = input;
	path->parallel_safe = input->parallel_safe;
	path->parallel_workers = input->parallel_workers;
	path->pathkeys = input->pathkeys;
	path->rows = input->rows;
	path->startup_cost = input->startup_cost;
	path->total_cost = input->total_cost + (window->path.total_cost - window->subpath->total_cost) *
											   input->rows / window->subpath->rows;
	return path;
}

/* For windows that share a sort.  The conditions are applied only if the last is the top one. */
static Path *
shared_path(Sorting *sorting, const List *windows, List *conditions, Path *input)
{
	const WindowAggPath *last = llast(windows);
	bool is_partial = input->parallel_workers > 0;
	Sharing sharing = is_partial ? order_sharing(sorting) : SHARE_NOTHING;
	Sorting only_sort = *sorting;
	bool is_ours = true;
	ListCell *cell;

	if (!order_is_possible(sorting, input->pathtarget) || (is_partial && sorting->clauses == NIL))
		return NULL;
	foreach(cell, windows)
		is_ours = is_ours && add_calls(sorting, lfirst(cell), conditions != NIL);
	if (is_ours && sorting->calls != NIL)
	{
		sorting->target = last->path.pathtarget;
		sorting->conditions = last->topwindow ? conditions : NIL;
		find_cut(sorting);
		return order_path(sorting, input, sharing);
	}
	if (sorting->clauses != NIL)
		input = order_path(&only_sort, input, sharing);
	foreach(cell, windows)
		input = stock_over(lfirst(cell), input);
	return input;
}

/* Run conditions only ever turn from true to false, so they can be applied as a filter. */
Path *
order_windows_path(PlannerInfo *root, const Path *stock, Path *input)
{
	List *windows = windows_of(stock);
	List *conditions = NIL;
	ListCell *cell;

	if (windows == NIL)
		return NULL;
	foreach(cell, windows)
		conditions = list_concat(conditions, compat_run_condition((WindowAggPath *) lfirst(cell)));
	if (input->parallel_workers > 0 && !order_is_parallel_safe(root, (Node *) conditions))
		return NULL;
	while (windows != NIL && input != NULL)
	{
		const WindowAggPath *first = linitial(windows);
		Sorting sorting = {.root = root,
						   .rel = stock->parent,
						   .clauses = clauses_of(first),
						   .group_count = list_length(first->winclause->partitionClause)};
		List *sharers = NIL;

		for (; windows != NIL && shares_sort(&sorting, linitial(windows));
			 windows = list_delete_first(windows))
			sharers = lappend(sharers, linitial(windows));
		input = shared_path(&sorting, sharers, conditions, input);
	}
	return input;
}
