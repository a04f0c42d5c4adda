/*
 * plan.c
 *		Decides which of our paths a step that sorts can have.
 */
#include "order/plan.h"

#include "order/plan_windows.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/planner.h"
#include "optimizer/tlist.h"

#include "aggregate/paths.h"
#include "aggregate/plan.h"
#include "scan/plan.h"
#include "settings.h"

static create_upper_paths_hook_type next_hook;

/* Is the lowest thing that a path of this step does to sort all its input? */
static bool
sorts_all(const Path *path, const RelOptInfo *step)
{
	bool sorts = false;

	for (; path->parent == step;)
	{
		sorts = IsA(path, SortPath);
		if (IsA(path, SortPath) || IsA(path, IncrementalSortPath))
			path = ((const SortPath *) path)->subpath;
		else if (IsA(path, WindowAggPath))
			path = ((const WindowAggPath *) path)->subpath;
		else if (IsA(path, UpperUniquePath))
			path = ((const UpperUniquePath *) path)->subpath;
		else if (IsA(path, GatherMergePath))
			path = ((const GatherMergePath *) path)->subpath;
		else if (IsA(path, ProjectionPath))
			path = ((const ProjectionPath *) path)->subpath;
		else
			break;
	}
	return sorts;
}

static void
drop_sorting_paths(RelOptInfo *step)
{
	ListCell *cell;

	foreach(cell, step->pathlist)
		if (sorts_all(lfirst(cell), step))
			step->pathlist = foreach_delete_current(step->pathlist, cell);
}

/*
 * "gathered" may be NULL.  Where the input is cheapest with a Gather, which gives rows and not
 * batches, the workers should sort it too.
 */
static void
replace_paths(const RelOptInfo *input, RelOptInfo *output, Path *serial, Path *gathered)
{
	drop_sorting_paths(output);
	if (gathered == NULL || input->cheapest_total_path->parallel_safe)
		add_path(output, serial);
	if (gathered != NULL)
		add_path(output, gathered);
}

/* A Gather points to the partial path, so it must not be freed as add_partial_path might. */
static Path *
offer_partial(PlannerInfo *root, RelOptInfo *output, Path *partial)
{
	if (partial == NULL)
		return NULL;
	output->partial_pathlist = list_make1(partial);
	return order_gather(root, output, partial);
}

static void
consider_windows(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output)
{
	const Path *stock = linitial(output->pathlist);
	Path *serial = order_windows_path(root, stock, input->cheapest_total_path);

	if (serial == NULL)
		return;

	/*
	 * The planner keeps window functions out of the workers, since each that ran the whole path
	 * might number tied rows differently.  That is no reason against a partial path.
	 */
	serial->parallel_safe = false;
	output->consider_parallel = input->consider_parallel &&
								order_is_parallel_safe(root, (Node *) stock->pathtarget->exprs) &&
								order_is_parallel_safe(root, (Node *) root->parse->windowClause);

	Path *partial = path_partial_input(input, output);

	if (root->window_pathkeys == NIL)
		output->pathlist = NIL;
	replace_paths(
		input, output, serial,
		offer_partial(root, output, partial ? order_windows_path(root, stock, partial) : NULL));
}

static void
consider_distinct_on(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output)
{
	const Query *query = root->parse;
	Sorting sorting = {
		.root = root,
		.rel = output,
		.clauses = list_concat_unique(list_copy(query->distinctClause), query->sortClause),
		.group_count = list_length(query->distinctClause),
		.is_distinct = true,
		.cut = CUT_ROWS,
		.count =
			&makeConst(INT4OID, -1, InvalidOid, sizeof(int32), Int32GetDatum(1), false, true)->xpr};
	double groups = ((const Path *) linitial(output->pathlist))->rows;
	Path *partial = path_partial_input(input, output);

	if (!order_is_possible(&sorting, input->cheapest_total_path->pathtarget))
		return;

	Path *serial = order_path(&sorting, input->cheapest_total_path, SHARE_NOTHING);

	serial->rows = groups;
	if (partial != NULL)
	{
		partial = order_path(&sorting, partial, order_sharing(&sorting));
		partial->rows = clamp_row_est(groups / scan_parallel_divisor(partial->parallel_workers));
	}
	replace_paths(input, output, serial, offer_partial(root, output, partial));
}

static void
find_limit(Sorting *sorting)
{
	const Query *query = sorting->root->parse;
	Node *counts = (Node *) list_make2(query->limitCount, query->limitOffset);

	if (query->limitCount == NULL || query->hasTargetSRFs || query->rowMarks != NIL ||
		contain_volatile_functions(counts) || contain_subplans(counts) ||
		(sorting->rel->consider_parallel && !is_parallel_safe(sorting->root, counts)))
		return;
	sorting->cut = query->limitOption == LIMIT_OPTION_WITH_TIES ? CUT_ROWS_WITH_TIES : CUT_ROWS;
	sorting->count = (Expr *) query->limitCount;
	sorting->more = (Expr *) query->limitOffset;
}

/* Under a LIMIT each process has few rows to give, so PostgreSQL may as well merge them. */
static Path *
gathered_order(const Sorting *sorting, Path *input)
{
	PlannerInfo *root = sorting->root;
	Path *partial = order_path(sorting, input, sorting->cut ? SHARE_NOTHING : SHARE_TO_LEADER);
	Path *path = order_gather(root, sorting->rel, partial);

	path->pathkeys = partial->pathkeys;
	if (sorting->cut == CUT_NOTHING)
		return path;

	Path *merge = &create_gather_merge_path(root, sorting->rel, partial, partial->pathtarget,
											partial->pathkeys, NULL, &(double){1})
					   ->path;

	merge->rows = path->rows;
	return merge;
}

static Path *
with_target(RelOptInfo *rel, PlannerInfo *root, Path *path, PathTarget *target)
{
	return path && path->pathtarget != target ? apply_projection_to_path(root, rel, path, target)
											  : path;
}

static bool
gains(const Sorting *sorting, const RelOptInfo *input)
{
	const Query *query = sorting->root->parse;
	const Path *source =
		input->partial_pathlist ? linitial(input->partial_pathlist) : input->cheapest_total_path;
	OrderForm form = order_form_of(linitial(sorting->clauses), source->pathtarget);
	bool is_grouped = !query->hasWindowFuncs && !query->hasDistinctOn &&
					  (query->hasAggs || query->groupClause || query->distinctClause);

	/* The aggregate node itself drops groups that a number rules out, and few are left to sort. */
	if (is_grouped && (!IsA(source, CustomPath) || (sorting->cut && form < ORDER_BYTES)))
		return false;

	/* PostgreSQL can abbreviate some keys that have no words. */
	return sorting->cut || form < ORDER_COLLATED;
}

static void
consider_order(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output)
{
	Sorting sorting = {.root = root, .rel = output, .clauses = root->parse->sortClause};
	PathTarget *target = ((const Path *) linitial(output->pathlist))->pathtarget;
	Path *cheapest = input->cheapest_total_path;

	output->consider_parallel =
		input->consider_parallel && order_is_parallel_safe(root, (Node *) target->exprs);
	find_limit(&sorting);

	if (root->sort_pathkeys == NIL || root->parse->setOperations != NULL ||
		pathkeys_contained_in(root->sort_pathkeys, cheapest->pathkeys) ||
		!order_is_possible(&sorting, cheapest->pathtarget) || !gains(&sorting, input))
		return;

	Path *partial = path_partial_input(input, output);

	replace_paths(
		input, output,
		with_target(output, root, order_path(&sorting, cheapest, SHARE_NOTHING), target),
		with_target(output, root, partial ? gathered_order(&sorting, partial) : NULL, target));
}

static void
add_upper_paths(PlannerInfo *root, UpperRelationKind step, RelOptInfo *input, RelOptInfo *output,
				void *extra)
{
	if (next_hook != NULL)
		next_hook(root, step, input, output, extra);
	if ((step != UPPERREL_WINDOW && step != UPPERREL_DISTINCT && step != UPPERREL_ORDERED) ||
		settings.vectorize == VECTORIZE_OFF || !enable_sort || IS_DUMMY_REL(input) ||
		output->pathlist == NIL || !aggregate_sources(root).ours)
		return;
	if (step == UPPERREL_WINDOW)
		consider_windows(root, input, output);
	else if (step == UPPERREL_ORDERED)
		consider_order(root, input, output);
	else if (root->parse->hasDistinctOn)
		consider_distinct_on(root, input, output);
}

void
order_init(void)
{
	RegisterCustomScanMethods(&order_sort_methods);
	RegisterCustomScanMethods(&order_window_methods);
	next_hook = create_upper_paths_hook;
	create_upper_paths_hook = add_upper_paths;
}
