/*
 * paths.c
 *		Paths for the sort node and the window node, and their plans.
 */
#include "order/paths.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/tlist.h"
#include "utils/lsyscache.h"

#include "aggregate/paths.h"
#include "order/calls.h"
#include "scan/plan.h"

/* To sort a row, in operators on rows. */
#define ROW_COST 4

/* After the plan's own private lists, a path has these. */
#define PATH_CALLS (ORDER_CALLS + 1)
#define PATH_EXPRESSIONS (ORDER_CALLS + 2)
#define PATH_CONDITIONS (ORDER_CALLS + 3)

static Node *
key_of(const SortGroupClause *clause, const PathTarget *target)
{
	return list_nth(target->exprs, path_key_column(clause, target) - 1);
}

bool
order_is_possible(const Sorting *sorting, const PathTarget *input)
{
	ListCell *cell;

	/* A volatile column could not be told from another call that looks the same. */
	if (list_length(sorting->clauses) > ORDER_MAX_KEYS ||
		contain_volatile_functions((Node *) input->exprs))
		return false;
	foreach(cell, sorting->clauses)
	{
		const SortGroupClause *clause = lfirst(cell);

		if (path_key_column(clause, input) == 0)
			return false;

		Node *key = key_of(clause, input);

		if (!order_key_is_possible(exprType(key), clause->sortop) ||
			(type_is_collatable(exprType(key)) && !OidIsValid(exprCollation(key))))
			return false;
	}
	return true;
}

OrderForm
order_form_of(const SortGroupClause *clause, const PathTarget *input)
{
	Node *key = key_of(clause, input);

	return order_key_form(value_type(exprType(key), -1).kind, exprCollation(key));
}

static List *
hashable_groups(const Sorting *sorting)
{
	List *groups = list_truncate(list_copy(sorting->clauses), sorting->group_count);

	return grouping_is_hashable(groups) ? groups : NIL;
}

Sharing
order_sharing(const Sorting *sorting)
{
	return hashable_groups(sorting) != NIL ? SHARE_GROUPS : SHARE_TO_ANY;
}

static Plan *
make_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *target_list, List *clauses,
		  List *children)
{
	CustomScan *plan = makeNode(CustomScan);
	List *calls = list_nth(path->custom_private, PATH_CALLS);
	List *columns = get_tlist_exprs(((Plan *) linitial(children))->targetlist, true);
	ListCell *cell;

	foreach(cell, list_concat(columns, calls))
		plan->custom_scan_tlist =
			lappend(plan->custom_scan_tlist,
					makeTargetEntry(copyObject(lfirst(cell)),
									(AttrNumber) (foreach_current_index(cell) + 1), NULL, false));
	outerPlan(plan) = linitial(children);
	plan->scan.plan.targetlist = target_list;
	plan->scan.plan.qual = list_nth(path->custom_private, PATH_CONDITIONS);
	plan->custom_exprs = list_nth(path->custom_private, PATH_EXPRESSIONS);
	plan->custom_private = list_truncate(list_copy(path->custom_private), ORDER_CALLS + 1);
	plan->flags = path->flags;
	plan->methods = calls ? &order_window_methods : &order_sort_methods;
	return &plan->scan.plan;
}

static const CustomPathMethods path_methods = {.CustomName = "HiveSort",
											   .PlanCustomPath = make_plan};

/* Groups that come in no order anyway need only be told apart, and bytes do that quickest. */
static Oid
collation_for(Node *key, bool is_unordered)
{
	Oid collation = exprCollation(key);

	return is_unordered && value_type(exprType(key), -1).kind == VALUE_TEXT &&
				   get_collation_isdeterministic(collation)
			   ? C_COLLATION_OID
			   : collation;
}

static List *
describe(const Sorting *sorting, const PathTarget *input, Sharing sharing)
{
	List *items[PATH_CONDITIONS + 1] = {
		[STAGE_OPTIONS] =
			list_make4_int(sorting->group_count, sharing, sorting->cut, sorting->is_distinct),
		[ORDER_CALLS] = sorting->descriptions,
		[PATH_CALLS] = sorting->calls,
		[PATH_CONDITIONS] = sorting->conditions};
	Expr *null = &makeNullConst(INT8OID, -1, InvalidOid)->xpr;
	List *all = NIL;
	ListCell *cell;

	foreach(cell, hashable_groups(sorting))
	{
		const SortGroupClause *clause = lfirst(cell);

		items[STAGE_KEY_COLUMNS] =
			lappend_int(items[STAGE_KEY_COLUMNS], path_key_column(clause, input));
		items[STAGE_KEY_EQUALITIES] = lappend_oid(items[STAGE_KEY_EQUALITIES], clause->eqop);
	}
	foreach(cell, sorting->clauses)
	{
		const SortGroupClause *clause = lfirst(cell);
		bool is_unordered =
			sharing == SHARE_GROUPS && foreach_current_index(cell) < sorting->group_count;

		items[ORDER_COLUMNS] = lappend_int(items[ORDER_COLUMNS], path_key_column(clause, input));
		items[ORDER_OPERATORS] = lappend_oid(items[ORDER_OPERATORS], clause->sortop);
		items[ORDER_COLLATIONS] = lappend_oid(items[ORDER_COLLATIONS],
											  collation_for(key_of(clause, input), is_unordered));
		items[ORDER_NULLS_FIRST] = lappend_int(items[ORDER_NULLS_FIRST], clause->nulls_first);
	}
	items[PATH_EXPRESSIONS] =
		list_make2(sorting->count ? sorting->count : null, sorting->more ? sorting->more : null);
	foreach(cell, sorting->calls)
		items[PATH_EXPRESSIONS] =
			list_concat(items[PATH_EXPRESSIONS], call_expressions(lfirst(cell)));
	for (size_t i = 0; i < lengthof(items); i++)
		all = lappend(all, items[i]);
	return all;
}

Path *
order_path(const Sorting *sorting, Path *input, Sharing sharing)
{
	PlannerInfo *root = sorting->root;
	CustomPath *custom = makeNode(CustomPath);
	Path *path = &custom->path;

	path->pathtype = T_CustomScan;
	path->parent = sorting->rel;
	path->pathtarget = sorting->target ? sorting->target : input->pathtarget;
	path->parallel_safe = sorting->rel->consider_parallel && input->parallel_safe;
	path->parallel_aware = sharing != SHARE_NOTHING;
	path->parallel_workers = input->parallel_workers;
	path->rows = input->rows;
	path->total_cost = input->total_cost +
					   input->rows * (ROW_COST + list_length(sorting->calls)) * cpu_operator_cost;
	path->startup_cost = sorting->clauses ? path->total_cost : input->startup_cost;
	path->total_cost += input->rows * cpu_operator_cost;
	if (sorting->clauses == NIL)
		path->pathkeys = input->pathkeys;
	else if (sharing != SHARE_GROUPS)
		path->pathkeys =
			make_pathkeys_for_sortclauses(root, sorting->clauses, root->processed_tlist);
	compat_inherit_disabled(path, input);
	custom->flags = CUSTOMPATH_SUPPORT_PROJECTION;
	custom->custom_paths = list_make1(input);
	custom->custom_private = describe(sorting, input->pathtarget, sharing);
	custom->methods = &path_methods;
	return path;
}

Path *
order_gather(PlannerInfo *root, RelOptInfo *rel, Path *partial)
{
	Path *path =
		&create_gather_path(root, rel, partial, partial->pathtarget, NULL, &(double){0})->path;

	path->rows = clamp_row_est(partial->rows * scan_parallel_divisor(partial->parallel_workers));
	return path;
}

Path *
order_without_gather(const Path *path)
{
	if (IsA(path, GatherPath))
		return path->pathkeys != NIL && !((const GatherPath *) path)->single_copy
				   ? ((const GatherPath *) path)->subpath
				   : NULL;

	bool projects = IsA(path, ProjectionPath);

	if (!projects && (!IsA(path, SubqueryScanPath) || path->parent->subroot == NULL ||
					  path->parent->subroot->init_plans != NIL))
		return NULL;

	size_t size = projects ? sizeof(ProjectionPath) : sizeof(SubqueryScanPath);
	Path *copy = memcpy(palloc(size), path, size);
	Path **below =
		projects ? &((ProjectionPath *) copy)->subpath : &((SubqueryScanPath *) copy)->subpath;

	if (!path->parent->consider_parallel || (*below = order_without_gather(*below)) == NULL)
		return NULL;
	copy->parallel_safe = true;
	copy->parallel_workers = (*below)->parallel_workers;
	return copy;
}

bool
order_is_parallel_safe(PlannerInfo *root, Node *node)
{
	return is_parallel_safe(root, calls_as_functions(node, NULL));
}
