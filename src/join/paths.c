/*
 * paths.c
 *		Paths for the join node, their costs, and their plans.
 */
#include "join/paths.h"

#include "executor/nodeHash.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/restrictinfo.h"
#include "optimizer/tlist.h"

#include "join/node.h"
#include "join/spec.h"
#include "rewrite/nature.h"
#include "scan/plan.h"

/* Against an operator's cost: what is done for a row, and more for each of its columns. */
#define SHUFFLE_COST 1.0
#define SHUFFLE_COLUMN_COST 0.5
#define BUILD_COST 1.0
#define PROBE_COST 0.25
#define PAIR_COST 0.1
#define PAIR_COLUMN_COST 0.1

/* A join is eager if no more than this share of its rows is wanted. */
#define EAGER_SHARE 0.02

/* A guess at how often a correlated subquery is run. */
#define SUBQUERY_RUNS 100

/* What a row takes in a table, beyond its values. */
#define ROW_BYTES 16
#define COLUMN_BYTES 5

/* A path has these lists in place of the plan's own. */
typedef enum PathPrivate
{
	PATH_OPTIONS,
	PATH_KEYS,
	PATH_CONDITIONS,
	PATH_FILTERS,
	PATH_TARGET, /* before any projection */
} PathPrivate;

/*
 * From PostgreSQL 16 a column is marked with the outer joins that may have made it null, so it looks
 * one way below a join and another above.  The scan tuple has each column as the target sees it, and
 * the conditions are made to agree.
 */
static bool
is_same_column(const Node *left, const Node *right)
{
	if (IsA(left, Var) && IsA(right, Var))
		return ((const Var *) left)->varno == ((const Var *) right)->varno &&
			   ((const Var *) left)->varattno == ((const Var *) right)->varattno;
	return IsA(left, PlaceHolderVar) && IsA(right, PlaceHolderVar) &&
		   ((const PlaceHolderVar *) left)->phid == ((const PlaceHolderVar *) right)->phid;
}

static Node *
find_column(List *columns, const Node *wanted)
{
	ListCell *cell;

	foreach(cell, columns)
		if (is_same_column(lfirst(cell), wanted))
			return lfirst(cell);
	return NULL;
}

typedef struct ColumnSearch
{
	List *given; /* by the two sides */
	List *found;
} ColumnSearch;

/* Stops with true at a column that is seen in two ways. */
static bool
find_given(Node *node, ColumnSearch *search)
{
	if (node == NULL || find_column(search->given, node) == NULL)
		return node != NULL && expression_tree_walker(node, find_given, search);

	Node *known = find_column(search->found, node);

	if (known == NULL)
		search->found = lappend(search->found, node);
	return known != NULL && !equal(known, node);
}

bool
join_suits_columns(const RelOptInfo *rel, const RelOptInfo *outer, const RelOptInfo *inner)
{
	ColumnSearch search = {list_concat_copy(outer->reltarget->exprs, inner->reltarget->exprs), NIL};
	bool has_only_vars = true;
	ListCell *cell;

	foreach(cell, search.given)
		if (!IsA(lfirst(cell), Var) && !IsA(lfirst(cell), PlaceHolderVar))
			return false;
	foreach(cell, rel->reltarget->exprs)
		has_only_vars &= IsA(lfirst(cell), Var);
	return has_only_vars || !find_given((Node *) rel->reltarget->exprs, &search);
}

/* The joined row: what the two plans give, each as the target sees it. */
static List *
joined_columns(const Plan *plan, List *target)
{
	ColumnSearch search = {
		get_tlist_exprs(list_concat_copy(outerPlan(plan)->targetlist, innerPlan(plan)->targetlist),
						true),
		NIL};
	ListCell *cell;

	find_given((Node *) target, &search);
	foreach(cell, search.given)
	{
		Node *column = find_column(search.found, lfirst(cell));

		lfirst(cell) = column ? column : lfirst(cell);
	}
	return search.given;
}

static Node *
as_in_columns(Node *node, List *columns)
{
	Node *column = node ? find_column(columns, node) : NULL;

	return column ? copyObjectImpl(column) : expression_tree_mutator(node, as_in_columns, columns);
}

static List *
clauses_over(List *infos, List *columns)
{
	return (List *) as_in_columns((Node *) extract_actual_clauses(infos, false), columns);
}

/* All the rows of an inner side are wanted, whatever the LIMIT. */
static void
make_patient(Plan *plan)
{
	for (; plan != NULL; plan = outerPlan(plan))
		if (IsA(plan, CustomScan) && ((CustomScan *) plan)->methods == &join_methods)
		{
			List *options = list_nth(((CustomScan *) plan)->custom_private, STAGE_OPTIONS);

			lfirst_int(list_nth_cell(options, JOIN_OPTION_IS_EAGER)) = false;
		}
		else if (IsA(plan, Limit))
			return;
}

static Plan *
make_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *target_list, List *clauses,
		  List *children)
{
	CustomScan *plan = makeNode(CustomScan);
	Relids outer_relids = ((Path *) linitial(path->custom_paths))->parent->relids;
	List *private = path->custom_private;
	List *inner_keys = NIL;
	List *equalities = NIL;
	List *collations = NIL;
	ListCell *cell;

	outerPlan(plan) = linitial(children);
	innerPlan(plan) = lsecond(children);
	make_patient(innerPlan(plan));

	List *columns = joined_columns(&plan->scan.plan, list_nth(private, PATH_TARGET));

	foreach(cell, columns)
		plan->custom_scan_tlist =
			lappend(plan->custom_scan_tlist,
					makeTargetEntry(copyObjectImpl(lfirst(cell)),
									(AttrNumber) (foreach_current_index(cell) + 1), NULL, false));
	foreach(cell, (List *) list_nth(private, PATH_KEYS))
	{
		const RestrictInfo *info = lfirst_node(RestrictInfo, cell);
		const OpExpr *equality = (OpExpr *) as_in_columns((Node *) info->clause, columns);
		bool is_outer_left = bms_is_subset(info->left_relids, outer_relids);

		plan->custom_exprs = lappend(plan->custom_exprs, list_nth(equality->args, !is_outer_left));
		inner_keys = lappend(inner_keys, list_nth(equality->args, is_outer_left));
		equalities = lappend_oid(equalities, equality->opno);
		collations = lappend_oid(collations, equality->inputcollid);
	}
	plan->custom_exprs = list_concat(list_concat(plan->custom_exprs, inner_keys),
									 clauses_over(list_nth(private, PATH_CONDITIONS), columns));
	plan->scan.plan.qual = clauses_over(list_nth(private, PATH_FILTERS), columns);
	plan->scan.plan.targetlist = target_list;
	plan->flags = path->flags;
	plan->custom_private =
		list_make5(NIL, NIL, list_copy(list_nth(private, PATH_OPTIONS)), equalities, collations);
	plan->methods = &join_methods;
	return &plan->scan.plan;
}

static const CustomPathMethods path_methods = {.CustomName = "HiveJoin",
											   .PlanCustomPath = make_plan};

static bool
gives_batches(const Path *path)
{
	if (IsA(path, SubqueryScanPath))
		return gives_batches(((const SubqueryScanPath *) path)->subpath);
	if (IsA(path, ProjectionPath))
		return gives_batches(((const ProjectionPath *) path)->subpath);
	if (IsA(path, AppendPath) && ((const AppendPath *) path)->subpaths != NIL)
		return gives_batches(linitial(((const AppendPath *) path)->subpaths));
	return IsA(path, CustomPath);
}

/* The cost of a path includes making its rows, which batches are spared; rows must be gathered. */
static Cost
input_cost(const Path *path)
{
	if (gives_batches(path))
		return Max(path->total_cost - path->rows * cpu_tuple_cost,
				   path->total_cost * SCAN_BATCH_COST);
	return path->total_cost + path->rows * list_length(path->pathtarget->exprs) * cpu_operator_cost;
}

static Cost
shuffle_cost(const Path *path)
{
	return path->rows * cpu_operator_cost *
		   (SHUFFLE_COST + SHUFFLE_COLUMN_COST * list_length(path->pathtarget->exprs));
}

static Cost
cost_of_each(const Joining *joining, List *infos, Path *path)
{
	QualCost cost;

	cost_qual_eval(&cost, infos, joining->root);
	path->startup_cost += cost.startup;
	return cost.per_tuple * SCAN_BATCH_COST;
}

static double
all_rows(const Path *path)
{
	return path->rows * scan_parallel_divisor(path->parallel_workers);
}

static bool
is_eager(const Joining *joining)
{
	return joining->wanted <= EAGER_SHARE && !(joining->rules & JOIN_MARKS_INNER);
}

/* Of a correlated subquery: are the relation's rows certain to be the same in each of its runs? */
static bool
is_fixed(PlannerInfo *root, const RelOptInfo *rel, Bitmapset *parameters)
{
	for (int relid = -1; (relid = bms_next_member(rel->relids, relid)) >= 0;)
	{
		const RelOptInfo *table = root->simple_rel_array[relid];

		if (table != NULL &&
			(table->rtekind != RTE_RELATION ||
			 nature_depends_on(extract_actual_clauses(table->baserestrictinfo, false), parameters)))
			return false;
	}
	return true;
}

/* How many runs one table of inner rows will serve, if it fits. */
static double
runs_served(const Joining *joining, const Path *outer, const Path *inner)
{
	Bitmapset *parameters = NULL;
	ListCell *cell;

	for (const PlannerInfo *above = joining->root; (above = above->parent_root) != NULL;)
		foreach(cell, above->plan_params)
			parameters = bms_add_member(parameters, lfirst_node(PlannerParamItem, cell)->paramId);
	return parameters != NULL && !(joining->rules & JOIN_MARKS_INNER) &&
				   is_fixed(joining->root, inner->parent, parameters) &&
				   !is_fixed(joining->root, outer->parent, parameters)
			   ? SUBQUERY_RUNS
			   : 1;
}

static void
set_costs(const Joining *joining, Path *path, const Path *outer, const Path *inner)
{
	const double divisor = scan_parallel_divisor(path->parallel_workers);
	const double inner_rows = all_rows(inner);
	const double width =
		inner->pathtarget->width + ROW_BYTES + COLUMN_BYTES * list_length(inner->pathtarget->exprs);
	const bool fits = inner_rows * width <= (double) get_hash_memory_limit();

	/* A process joins the outer rows that it reads, unless they are shuffled. */
	const double rows = fits && outer->parallel_workers == 0 ? joining->rel->rows : path->rows;
	double pairs = joining->keys == NIL ? outer->rows * inner_rows : rows;

	/* Without the rest of the conditions, there are more pairs than rows. */
	if (joining->keys != NIL && (joining->conditions != NIL || joining->filters != NIL))
		pairs = Max(pairs, Min(outer->rows, inner_rows));

	Cost each_pair = cost_of_each(joining, joining->conditions, path) +
					 cost_of_each(joining, joining->filters, path) + PAIR_COST * cpu_operator_cost;
	Cost each_row = cpu_tuple_cost + path->pathtarget->cost.per_tuple +
					PAIR_COLUMN_COST * cpu_operator_cost * list_length(path->pathtarget->exprs);
	Cost streaming = input_cost(outer) + outer->rows * PROBE_COST * cpu_operator_cost *
											 Max(list_length(joining->keys), 1);
	Cost building = inner_rows * BUILD_COST * cpu_operator_cost;
	Cost taking = input_cost(inner) + shuffle_cost(inner);

	path->startup_cost +=
		path->pathtarget->cost.startup +
		(fits ? (taking + building) / runs_served(joining, outer, inner) : taking);
	if (!fits)
	{
		/* The filter drops most of the outer rows without a match. */
		double passed =
			joining->rules & JOIN_KEEPS_OUTER ? 1 : joining->rel->rows / all_rows(outer);

		streaming += shuffle_cost(outer) * Min(passed, 1) + building / divisor;
	}
	path->total_cost = path->startup_cost + streaming;
	path->startup_cost +=
		fits || is_eager(joining) ? Min(outer->startup_cost, streaming) : streaming;
	path->total_cost += pairs * each_pair + rows * each_row;
}

CustomPath *
join_path(const Joining *joining, Path *outer, Path *inner)
{
	CustomPath *custom = makeNode(CustomPath);
	Path *path = &custom->path;
	RelOptInfo *rel = joining->rel;
	int workers = Max(outer->parallel_workers, inner->parallel_workers);

	path->pathtype = T_CustomScan;
	path->parent = rel;
	path->pathtarget = rel->reltarget;
	path->parallel_aware = workers > 0;
	path->parallel_safe = rel->consider_parallel && outer->parallel_safe && inner->parallel_safe;
	path->parallel_workers = workers;
	path->rows = clamp_row_est(rel->rows / scan_parallel_divisor(workers));
	compat_inherit_disabled(path, outer);
	compat_inherit_disabled(path, inner);
	set_costs(joining, path, outer, inner);

	custom->flags = CUSTOMPATH_SUPPORT_PROJECTION;
	custom->custom_paths = list_make2(outer, inner);
	custom->custom_private =
		list_make5(list_make4_int(joining->rules, outer->parallel_workers == 0,
								  inner->parallel_workers == 0, is_eager(joining)),
				   joining->keys, joining->conditions, joining->filters, rel->reltarget->exprs);
	custom->methods = &path_methods;
	return custom;
}
