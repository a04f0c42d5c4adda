/*
 * plan.c
 *		Decides which of our paths a step that groups can have.
 */
#include "aggregate/paths.h"

#include "access/stratnum.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/planner.h"
#include "optimizer/prep.h"
#include "optimizer/tlist.h"
#include "utils/fmgroids.h"
#include "utils/selfuncs.h"
#include "utils/typcache.h"

#include "aggregate/calls.h"
#include "aggregate/plan.h"
#include "aggregate/sets.h"
#include "aggregate/sieve.h"
#include "aggregate/union.h"
#include "scan/plan.h"
#include "settings.h"

static create_upper_paths_hook_type next_hook;

static void
find_sources(const PlannerInfo *root, Sources *sources)
{
	check_stack_depth();
	for (int i = 1; i < root->simple_rel_array_size; i++)
	{
		RelOptInfo *rel = root->simple_rel_array[i];

		if (rel == NULL || root->simple_rte_array[i]->inh || rel->rtekind == RTE_FUNCTION)
			continue;
		if (rel->subroot != NULL)
			find_sources(rel->subroot, sources);
		else
			*(scan_is_ours(rel) ? &sources->ours : &sources->others) = true;
	}
}

Sources
aggregate_sources(const PlannerInfo *root)
{
	Sources sources = {0};

	find_sources(root, &sources);
	return sources;
}

static List *
find_calls(const Grouping *grouping)
{
	List *found = pull_var_clause((Node *) list_make2(grouping->target->exprs, grouping->having),
								  PVC_INCLUDE_AGGREGATES | PVC_RECURSE_WINDOWFUNCS |
									  PVC_INCLUDE_PLACEHOLDERS);
	List *calls = NIL;
	ListCell *cell;

	foreach(cell, found)
		if (!IsA(lfirst(cell), Var) && !IsA(lfirst(cell), PlaceHolderVar))
			calls = list_append_unique(calls, lfirst(cell));
	return calls;
}

/*
 * A LIMIT or OFFSET as a number, "absent" if it is left out, or -1 if only the executor will know.
 */
static int64
constant_count(Node *count, int64 absent)
{
	if (count != NULL && !IsA(count, Const))
		return -1;
	return count == NULL || ((Const *) count)->constisnull
			   ? absent
			   : Min(DatumGetInt64(((Const *) count)->constvalue), SIEVE_MOST_ROWS + 1);
}

/* The rows that a sort right above this step needs at most; 0 if that is not known. */
static int
top_rows(const Query *query, bool is_distinct_step)
{
	int64 count = constant_count(query->limitCount, -1);
	int64 offset = constant_count(query->limitOffset, 0);

	if (query->sortClause == NIL || query->hasTargetSRFs || count <= 0 || offset < 0 ||
		count + offset > SIEVE_MOST_ROWS ||
		(!is_distinct_step && (query->distinctClause != NIL || query->hasWindowFuncs)))
		return 0;
	return (int) (count + offset);
}

static int
position_in(List *list, const void *wanted)
{
	ListCell *cell;

	foreach(cell, list)
		if (equal(lfirst(cell), wanted))
			return foreach_current_index(cell) + 1;
	return 0;
}

/* A sum of bigints is a numeric, which is in the same order as the bigint that it is cast to. */
static Node *
without_exact_cast(Node *key)
{
	Node *operand = IsA(key, FuncExpr) && ((FuncExpr *) key)->funcid == F_INT8_NUMERIC
						? linitial(((FuncExpr *) key)->args)
						: key;

	return IsA(operand, Aggref) && ((Aggref *) operand)->aggfnoid == F_SUM_INT8 ? operand : key;
}

/* The options for a top N, if the first sort key is a key or an aggregate that it can compare. */
static List *
top_options(const Grouping *grouping, const PathTarget *input, int rows)
{
	if (rows == 0 || grouping->clauses == NIL)
		return list_make1_int(0);

	SortGroupClause *clause = linitial(grouping->root->parse->sortClause);
	Node *key = get_sortgroupclause_expr(clause, grouping->root->processed_tlist);
	ValueType type = value_type(exprType(key), -1);
	TypeCacheEntry *orders = lookup_type_cache(type.oid, TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);
	int call = position_in(grouping->calls, without_exact_cast(key));
	int column = call > 0 ? list_length(input->exprs) + call : position_in(input->exprs, key);

	/* The plan repeats a constant instead of reading its column, so that is never computed. */
	if (IsA(key, Const) || type.kind == VALUE_TEXT || type.kind == VALUE_DATUM ||
		(clause->sortop != orders->lt_opr && clause->sortop != orders->gt_opr))
		column = 0;
	return list_make4_int(column, rows, clause->sortop == orders->gt_opr, clause->nulls_first);
}

static void
add_parallel_path(const Grouping *grouping, Path *path, int top)
{
	double rows = path->rows * scan_parallel_divisor(path->parallel_workers);

	/* For a top N the planner must sort in the workers, whatever it expects of the groups. */
	if (top == 0 || grouping->rel->pathlist == NIL)
		add_path(grouping->rel, &create_gather_path(grouping->root, grouping->rel, path,
													path->pathtarget, NULL, &rows)
									 ->path);

	/* A Gather may point to the path, so it must not be freed as add_partial_path might. */
	grouping->rel->partial_pathlist = list_make1(path);
}

static void
add_own_paths(Grouping *grouping, RelOptInfo *input, bool is_distinct_step)
{
	const Query *query = grouping->root->parse;
	Path *partial = path_partial_input(input, grouping->rel);
	int top = top_rows(query, is_distinct_step);

	grouping->options =
		lcons_int(is_distinct_step || query->groupClause != NIL,
				  top_options(grouping, input->cheapest_total_path->pathtarget, top));

	/* Over our tables alone the stock nodes are never faster, whatever the estimates say. */
	if (grouping->reads_batches || settings.vectorize == VECTORIZE_REQUIRE)
		grouping->rel->pathlist = NIL;

	/*
	 * An input that has a partial path is parallel-unsafe only if it holds a Gather, which gives
	 * rows and not batches.  If it is worth workers, they should group it too.
	 */
	if (partial == NULL || input->cheapest_total_path->parallel_safe)
		add_path(grouping->rel, aggregate_path(grouping, input->cheapest_total_path, false));
	if (partial != NULL)
		add_parallel_path(grouping, aggregate_path(grouping, partial, true),
						  grouping->root->sort_pathkeys ? top : 0);
}

/* PostgreSQL's aggregate node, in each worker, above an exchange. */
static void
add_exchange_path(Grouping *grouping, RelOptInfo *input, int abilities)
{
	PlannerInfo *root = grouping->root;
	Path *partial = path_partial_input(input, grouping->rel);
	AggClauseCosts costs = {0};
	Path *best = NULL;

	if (partial == NULL || grouping->clauses == NIL)
		return;
	get_agg_clause_costs(root, AGGSPLIT_SIMPLE, &costs);
	for (int sorted = 0; sorted <= 1; sorted++)
	{
		if (!(abilities & (sorted ? GROUPING_CAN_USE_SORT : GROUPING_CAN_USE_HASH)))
			continue;

		Path *path = exchange_path(grouping, partial);

		if (sorted && root->group_pathkeys != NIL)
			path = &create_sort_path(root, grouping->rel, path, root->group_pathkeys, -1)->path;
		path =
			&create_agg_path(
				 root, grouping->rel, path, grouping->target, sorted ? AGG_SORTED : AGG_HASHED,
				 AGGSPLIT_SIMPLE, grouping->clauses, grouping->having, &costs,
				 clamp_row_est(grouping->groups / scan_parallel_divisor(partial->parallel_workers)))
				 ->path;
		if (best == NULL || compare_path_costs(path, best, TOTAL_COST) < 0)
			best = path;
	}
	if (best != NULL)
		add_parallel_path(grouping, best, 0);
}

static void
consider_grouping(Grouping *grouping, RelOptInfo *input, const GroupPathExtraData *extra)
{
	PlannerInfo *root = grouping->root;
	List *keys = get_sortgrouplist_exprs(grouping->clauses, root->processed_tlist);
	Sources sources = aggregate_sources(root);

	/* A volatile key could not be told from another call that looks the same. */
	if (!sources.ours || !grouping_is_hashable(grouping->clauses) ||
		(keys != NIL && !enable_hashagg) || contain_volatile_functions((Node *) keys))
		return;

	grouping->reads_batches = !sources.others;
	grouping->groups =
		keys ? estimate_num_groups(root, keys, input->cheapest_total_path->rows, NULL, NULL) : 1;
	grouping->calls = extra ? find_calls(grouping) : NIL;
	if (keys == NIL && grouping->calls == NIL)
		return;
	if (extra == NULL || aggregate_calls_run(root, grouping->calls))
		add_own_paths(grouping, input, extra == NULL);
	else if (grouping->sets == NIL)
		add_exchange_path(grouping, input, extra->flags);
}

/*
 * A partition of ours in a partition-wise aggregate.  Its path is whole, since the processes of a
 * Parallel Append come and go as no exchange allows.
 */
static void
consider_partition(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output,
				   const GroupPathExtraData *extra)
{
	Grouping grouping = {.root = root,
						 .rel = output,
						 .clauses = compat_group_clause(root),
						 .target = output->reltarget,
						 .having = (List *) extra->havingQual,
						 .reads_batches = true,
						 .options = list_make2_int(true, 0)};
	List *keys = get_sortgrouplist_exprs(grouping.clauses, extra->targetList);

	grouping.calls = find_calls(&grouping);
	if (keys == NIL || !enable_hashagg || !grouping_is_hashable(grouping.clauses) ||
		contain_volatile_functions((Node *) keys) || !aggregate_calls_run(root, grouping.calls))
		return;
	grouping.groups = estimate_num_groups(root, keys, input->cheapest_total_path->rows, NULL, NULL);
	output->pathlist = NIL;
	add_path(output, aggregate_path(&grouping, input->cheapest_total_path, false));
}

static void
add_upper_paths(PlannerInfo *root, UpperRelationKind step, RelOptInfo *input, RelOptInfo *output,
				void *extra)
{
	const Query *query = root->parse;

	if (next_hook != NULL)
		next_hook(root, step, input, output, extra);
	if (step == UPPERREL_SETOP && aggregate_sources(root).ours)
		union_add_partial_path(root, output);
	if (settings.vectorize == VECTORIZE_OFF || input == NULL || IS_DUMMY_REL(input))
		return;

	if (IS_OTHER_REL(input))
	{
		if (step == UPPERREL_GROUP_AGG && query->groupingSets == NIL && IS_SIMPLE_REL(input) &&
			scan_is_ours(input))
			consider_partition(root, input, output, extra);
	}
	else if (step == UPPERREL_GROUP_AGG && sets_are_plannable(root))
		consider_grouping(
			&(Grouping){.root = root,
						.rel = output,
						.clauses = compat_group_clause(root),
						.sets = sets_describe(root),
						.target = output->reltarget,
						.having = (List *) ((GroupPathExtraData *) extra)->havingQual},
			input, extra);
	else if (step == UPPERREL_DISTINCT && !query->hasDistinctOn)
		consider_grouping(&(Grouping){.root = root,
									  .rel = output,
									  .clauses = query->distinctClause,
									  .target = input->cheapest_total_path->pathtarget},
						  input, NULL);
}

void
aggregate_install_planner_hook(void)
{
	next_hook = create_upper_paths_hook;
	create_upper_paths_hook = add_upper_paths;
}
