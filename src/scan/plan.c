/*
 * plan.c
 *		Paths and plans for scans.
 */
#include "scan/plan.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/restrictinfo.h"

#include "scan/estimate.h"
#include "scan/joins.h"
#include "scan/markers.h"
#include "scan/node.h"
#include "scan/prune.h"
#include "scan/statistics.h"

/* Against a heap page's cost: to tokenize a page of text, and to inflate one. */
#define TOKENIZE_COST 0.25
#define INFLATE_COST 1.0

/* Against a heap tuple's cost: to list one entry of a directory. */
#define ENTRY_COST 20

typedef struct ScanRel
{
	Table *table;
	Estimate estimate;
	Sample *sample;		   /* may be NULL */
	List *row_clauses;	   /* the restrictions that pruning doesn't settle */
	List *join_conditions; /* implied by joins */
	List *key_joins;	   /* the joins that can prune only in a nested loop */
	bool has_key_condition;
} ScanRel;

static const CustomPathMethods path_methods;

/* Splits clauses into the conditions that prune, and the RestrictInfos left to test on rows. */
static List *
split_clauses(RelOptInfo *rel, const Table *table, List *clauses, List **row_clauses)
{
	List *conditions = NIL;
	ListCell *cell;

	*row_clauses = NIL;
	foreach(cell, clauses)
	{
		RestrictInfo *info = lfirst_node(RestrictInfo, cell);
		bool may_prune = restriction_is_securely_promotable(info, rel);
		int level = prune_level(table, rel->relid, info->clause);

		if (info->pseudoconstant || marker_is_sample(info->clause))
			continue;
		if (may_prune && level != PRUNE_NEVER)
		{
			conditions = lappend(conditions, info->clause);
			continue;
		}
		*row_clauses = lappend(*row_clauses, info);

		Expr *implied =
			may_prune ? prune_implied(table, rel->relid, info->clause, table->key_count + 1) : NULL;

		if (implied != NULL && prune_level(table, rel->relid, implied) > 0)
			conditions = lappend(conditions, implied);
	}
	return conditions;
}

static void
use_joins(PlannerInfo *root, RelOptInfo *rel, ScanRel *scan)
{
	ListCell *cell;

	foreach(cell, joins_on_keys(root, rel, scan->table))
	{
		Expr *condition =
			joins_condition(root, rel, lfirst(cell), estimate_text_bytes(&scan->estimate));

		if (condition != NULL)
			scan->join_conditions = lappend(scan->join_conditions, condition);
		else
			scan->key_joins = lappend(scan->key_joins, lfirst(cell));
		scan->has_key_condition = true;
	}
}

void
scan_estimate_size(PlannerInfo *root, RelOptInfo *rel, Oid table)
{
	Relation relation = table_open(table, NoLock);
	ScanRel *scan = palloc0(sizeof(ScanRel));
	ListCell *cell;

	scan->table = table_describe(relation);
	table_close(relation, NoLock);
	storage_act_as(scan->table->storage, rel->userid);

	List *conditions = split_clauses(rel, scan->table, rel->baserestrictinfo, &scan->row_clauses);

	foreach(cell, conditions)
		if (markers_are_in(lfirst(cell)))
			conditions = foreach_delete_current(conditions, cell);
	scan->estimate = estimate_scan(root, rel, scan->table, conditions);
	use_joins(root, rel, scan);
	foreach(cell, conditions)
		scan->has_key_condition |= joins_last_key(rel, scan->table, lfirst(cell)) >= 0;

	rel->fdw_private = scan;
	scan->sample = statistics_sample(root, rel, scan->table, &scan->estimate, scan->row_clauses);
	rel->tuples = clamp_row_est(scan->sample ? sample_table_rows(scan->sample, &scan->estimate)
											 : scan->estimate.rows);
	rel->rows =
		clamp_row_est(rel->tuples * statistics_selectivity(root, scan->sample, scan->row_clauses));
}

const Sample *
scan_sample(const RelOptInfo *rel)
{
	return rel->fdw_private ? ((const ScanRel *) rel->fdw_private)->sample : NULL;
}

double
scan_estimated_bytes(const RelOptInfo *rel)
{
	return estimate_text_bytes(&((const ScanRel *) rel->fdw_private)->estimate);
}

double
scan_parallel_divisor(int workers)
{
	return Max(1, workers + (parallel_leader_participation ? Max(0, 1 - 0.3 * workers) : 0));
}

/* Its flaws are counted in the scan's shared memory, so a worker cannot have a scan to itself. */
static bool
counts_flaws(const RelOptInfo *rel)
{
	return ((const ScanRel *) rel->fdw_private)->table->dialect.on_error != ON_ERROR_STOP;
}

/* A heap gets another worker each time it triples, but this scan is bound by its CPUs. */
static int
count_workers(RelOptInfo *rel)
{
	const ScanRel *scan = rel->fdw_private;
	double share = Max((double) min_parallel_table_scan_size * BLCKSZ, 1);

	if (!rel->consider_parallel || rel->lateral_relids != NULL)
		return 0;

	/* A small part of a big whole must not keep the whole from being parallel. */
	return (int) Min(
		max_parallel_workers_per_gather,
		Max(estimate_text_bytes(&scan->estimate) / share, IS_OTHER_REL(rel) || counts_flaws(rel)));
}

static int
count_columns(RelOptInfo *rel, Node *expressions)
{
	Bitmapset *columns = NULL;

	pull_varattnos(expressions, rel->relid, &columns);
	return bms_num_members(columns);
}

/* A path that reads a share of the table's files. */
static CustomPath *
make_path(PlannerInfo *root, RelOptInfo *rel, int workers, double share)
{
	PathTarget *target = rel->reltarget;
	const ScanRel *scan = rel->fdw_private;
	const Estimate *estimate = &scan->estimate;
	CustomPath *custom = makeNode(CustomPath);
	Path *path = &custom->path;
	double divisor = scan_parallel_divisor(workers);
	Node *filter = (Node *) extract_actual_clauses(scan->row_clauses, false);
	QualCost filter_cost;

	cost_qual_eval(&filter_cost, scan->row_clauses, root);

	Cost reading =
		seq_page_cost *
		(Max(estimate->files, 1) + estimate_text_bytes(estimate) / BLCKSZ * TOKENIZE_COST +
		 estimate->compressed_bytes * ESTIMATE_COMPRESSION / BLCKSZ * INFLATE_COST);
	Cost each_read =
		(cpu_operator_cost * (1 + count_columns(rel, filter)) + filter_cost.per_tuple) *
		SCAN_BATCH_COST;
	Cost each_given = cpu_tuple_cost + target->cost.per_tuple +
					  cpu_operator_cost * count_columns(rel, (Node *) target->exprs);

	path->pathtype = T_CustomScan;
	path->parent = rel;
	path->pathtarget = target;
	path->parallel_aware = workers > 0;
	path->parallel_safe = rel->consider_parallel && (workers > 0 || !counts_flaws(rel));
	path->parallel_workers = workers;
	path->rows = clamp_row_est(rel->rows * share / divisor);
	path->startup_cost = filter_cost.startup + target->cost.startup +
						 estimate->entries * cpu_tuple_cost * ENTRY_COST;
	path->total_cost =
		path->startup_cost +
		(reading + rel->tuples * each_read + rel->rows * each_given) * share / divisor;

	custom->flags = CUSTOMPATH_SUPPORT_PROJECTION;
	custom->methods = &path_methods;
	return custom;
}

/* A path for the inner side of a nested loop, pruned by each outer row. */
static void
add_joined_path(PlannerInfo *root, RelOptInfo *rel, Relids outer)
{
	const ScanRel *scan = rel->fdw_private;
	ParamPathInfo *parameters = get_baserel_parampathinfo(root, rel, outer);
	List *clauses = parameters ? parameters->ppi_clauses : NIL;
	Bitmapset *keys = NULL;
	double share = 1;
	ListCell *cell;

	foreach(cell, clauses)
	{
		RestrictInfo *info = lfirst_node(RestrictInfo, cell);
		int key = joins_last_key(rel, scan->table, info->clause);

		if (key < 0 || info->mergeopfamilies == NIL || bms_is_member(key, keys))
			continue;
		keys = bms_add_member(keys, key);
		share /= Max(scan->estimate.fan_out[key], 1);
	}

	CustomPath *path = make_path(root, rel, 0, share);

	path->path.param_info = parameters;
	add_path(rel, &path->path);
}

void
scan_add_paths(PlannerInfo *root, RelOptInfo *rel, Oid table)
{
	const ScanRel *scan = rel->fdw_private;
	int workers = count_workers(rel);
	ListCell *cell;

	statistics_assume_keys(root, rel);
	add_joined_path(root, rel, rel->lateral_relids);
	foreach(cell, scan->key_joins)
		add_joined_path(root, rel,
						bms_difference(bms_union(lfirst_node(RestrictInfo, cell)->clause_relids,
												 rel->lateral_relids),
									   rel->relids));
	if (workers > 0)
		add_partial_path(rel, &make_path(root, rel, workers, 1)->path);
}

bool
scan_is_ours(const RelOptInfo *rel)
{
	return rel->fdwroutine != NULL && rel->fdwroutine->GetForeignPaths == scan_add_paths;
}

/* Are only some rows wanted, with no sort or grouping in between that needs them all? */
static bool
may_stop_early(const PlannerInfo *root)
{
	const Query *query = root->parse;

	return root->tuple_fraction > 0 && root->query_pathkeys == NIL && !query->hasAggs &&
		   query->groupClause == NIL;
}

/* With half as much to spare.  A cursor is planned for a fraction of its rows, but has no limit. */
static int
limit_bytes(const PlannerInfo *root, const RelOptInfo *rel)
{
	if (!may_stop_early(root) || root->tuple_fraction < 1)
		return 0;
	return (int) Min(1 + 1.5 * scan_estimated_bytes(rel) * root->tuple_fraction / rel->rows,
					 INT_MAX);
}

static Expr *
find_sample(List *clauses)
{
	ListCell *cell;

	foreach(cell, clauses)
		if (marker_is_sample(lfirst_node(RestrictInfo, cell)->clause))
			return lfirst_node(RestrictInfo, cell)->clause;
	return NULL;
}

static Plan *
make_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *target_list, List *clauses,
		  List *children)
{
	const ScanRel *scan = rel->fdw_private;
	CustomScan *plan = makeNode(CustomScan);
	int flags = 0;
	List *row_clauses;

	plan->custom_exprs =
		list_concat(split_clauses(rel, scan->table, clauses, &row_clauses), scan->join_conditions);
	plan->scan.plan.qual = extract_actual_clauses(row_clauses, false);
	plan->scan.plan.targetlist = target_list;
	plan->scan.scanrelid = rel->relid;
	if (bms_equal(rel->relids, root->all_baserels) && !root->parse->hasAggs)
		plan->custom_scan_tlist = markers_scan_list(
			scan->table, rel->relid,
			(Node *) list_make3(root->processed_tlist, plan->custom_exprs, plan->scan.plan.qual));

	if (may_stop_early(root) || contain_volatile_functions((Node *) plan->scan.plan.qual))
		flags |= SCAN_MAY_STOP_EARLY;
	if (scan->has_key_condition)
		flags |= SCAN_HAS_KEY_CONDITION;
	plan->flags = path->flags;
	plan->custom_private =
		list_make4(makeInteger(flags), find_sample(clauses), makeInteger((int) rel->userid),
				   makeInteger(limit_bytes(root, rel)));
	plan->methods = &scan_methods;
	return &plan->scan.plan;
}

static const CustomPathMethods path_methods = {.CustomName = "HiveScan",
											   .PlanCustomPath = make_plan};
