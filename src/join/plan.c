/*
 * plan.c
 *		Decides which joins the join node can do, and puts its paths in place of PostgreSQL's.
 */
#include "join/paths.h"

#include "access/transam.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/restrictinfo.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "join/null_safe.h"
#include "join/plan.h"
#include "join/spec.h"
#include "rewrite/nature.h"
#include "scan/plan.h"
#include "settings.h"

/*
 * Our cheapest paths for a relation so far, kept as its fdw_private.  Its lists get copies, since
 * they free a path that one of PostgreSQL's beats, before we can take that one out.
 */
typedef struct Best
{
	CustomPath *whole;
	CustomPath *safe; /* the cheapest of those that a worker can run */
	CustomPath *partial;
} Best;

static set_join_pathlist_hook_type next_hook;

static bool
reads_ours(const PlannerInfo *root, int relid)
{
	RelOptInfo *rel = root->simple_rel_array[relid];
	ListCell *cell;

	check_stack_depth();
	if (rel == NULL)
		return false;
	if (root->simple_rte_array[relid]->inh)
		foreach(cell, root->append_rel_list)
		{
			const AppendRelInfo *member = lfirst(cell);

			if ((int) member->parent_relid == relid && reads_ours(root, (int) member->child_relid))
				return true;
		}
	for (int i = 1; rel->subroot != NULL && i < rel->subroot->simple_rel_array_size; i++)
		if (reads_ours(rel->subroot, i))
			return true;
	return scan_is_ours(rel);
}

static bool
is_our_join(const PlannerInfo *root, const RelOptInfo *rel)
{
	/* Rows that are locked or changed may have to be joined again, one at a time. */
	if (settings.vectorize == VECTORIZE_OFF || !enable_hashjoin || root->rowMarks != NIL ||
		rel->lateral_relids != NULL || (rel->fdwroutine != NULL && !scan_is_ours(rel)))
		return false;
	for (int relid = -1; (relid = bms_next_member(rel->relids, relid)) >= 0;)
		if (reads_ours(root, relid))
			return true;
	return false;
}

/* With the first relation as the outer side; 0 for a join that is also offered as one of these. */
static int
rules_of(JoinType type)
{
	switch (type)
	{
		case JOIN_INNER:
			return JOIN_GIVES_PAIRS;
		case JOIN_LEFT:
			return JOIN_GIVES_PAIRS | JOIN_KEEPS_OUTER;
		case JOIN_FULL:
			return JOIN_GIVES_PAIRS | JOIN_KEEPS_OUTER | JOIN_KEEPS_INNER;
		case JOIN_SEMI:
			return JOIN_GIVES_PAIRS | JOIN_OUTER_ONCE;
		case JOIN_ANTI:
			return JOIN_KEEPS_OUTER | JOIN_OUTER_ONCE;
		default:
			return 0;
	}
}

static int
mirror_rules(int rules)
{
	const int of_outer = JOIN_KEEPS_OUTER | JOIN_OUTER_ONCE;

	return (rules & JOIN_GIVES_PAIRS) | (rules & of_outer) << 1 | (rules >> 1 & of_outer);
}

bool
join_can_hash(const OpExpr *equality)
{
	ValueType left = value_type(exprType(linitial(equality->args)), -1);
	ValueType right = value_type(exprType(lsecond(equality->args)), -1);

	return op_hashjoinable(equality->opno, exprType(linitial(equality->args))) &&
		   op_strict(equality->opno) && left.kind == right.kind &&
		   (left.kind == VALUE_DATUM ? left.oid == right.oid
									 : equality->opno < FirstGenbkiObjectId);
}

static bool
is_key(const RestrictInfo *info, Relids outer, Relids inner)
{
	return info->can_join &&
		   ((bms_is_subset(info->left_relids, outer) && bms_is_subset(info->right_relids, inner)) ||
			(bms_is_subset(info->left_relids, inner) &&
			 bms_is_subset(info->right_relids, outer))) &&
		   join_can_hash((OpExpr *) info->clause);
}

/* A key is computed for every row, so it may fail only if no other condition could have come first. */
static void
add_implied_key(Joining *joining, const RestrictInfo *info, Relids outer, Relids inner,
				bool is_alone)
{
	OpExpr *equality = null_safe_key(info->clause);

	if (equality == NULL || !(is_alone || nature_is_harmless((Node *) equality)))
		return;

	RestrictInfo *key = make_simple_restrictinfo(joining->root, &equality->xpr);

	if (is_key(key, outer, inner))
		joining->keys = lappend(joining->keys, key);
}

static Cost
clause_cost(PlannerInfo *root, RestrictInfo *info)
{
	QualCost cost;

	cost_qual_eval_node(&cost, (Node *) info, root);
	return cost.per_tuple;
}

/* Keeps a list in PostgreSQL's order of evaluation: by security level, and then by cost. */
static List *
add_in_order(PlannerInfo *root, List *infos, RestrictInfo *info)
{
	int at = list_length(infos);

	for (; at > 0; at--)
	{
		RestrictInfo *before = list_nth(infos, at - 1);

		if (before->security_level < info->security_level ||
			(before->security_level == info->security_level &&
			 clause_cost(root, before) <= clause_cost(root, info)))
			break;
	}
	return list_insert_nth(infos, at, info);
}

/* False if the node can't test them as PostgreSQL would. */
static bool
sort_clauses(Joining *joining, const RelOptInfo *outer, const RelOptInfo *inner, List *infos)
{
	bool keeps_rows = joining->rules & JOIN_KEEPS_OUTER;
	bool has_equality = false;
	ListCell *cell;

	foreach(cell, infos)
	{
		RestrictInfo *info = lfirst_node(RestrictInfo, cell);

		if (info->pseudoconstant || contain_volatile_functions((Node *) info))
			return false;
		has_equality |=
			info->can_join && (OidIsValid(info->hashjoinoperator) || info->mergeopfamilies != NIL);
		if (keeps_rows && RINFO_IS_PUSHED_DOWN(info, joining->rel->relids))
			joining->filters = add_in_order(joining->root, joining->filters, info);
		else if (is_key(info, outer->relids, inner->relids))
			joining->keys = lappend(joining->keys, info);
		else
		{
			joining->conditions = add_in_order(joining->root, joining->conditions, info);
			add_implied_key(joining, info, outer->relids, inner->relids, list_length(infos) == 1);
		}
	}

	/* With no key every pair is tried, as in a nested loop, where PostgreSQL may hash or merge. */
	if (joining->keys == NIL)
		return enable_nestloop && !has_equality && !(joining->rules & JOIN_KEEPS_INNER);
	return true;
}

static void
consider(CustomPath **best, const Joining *joining, Path *outer, Path *inner)
{
	if (outer == NULL || inner == NULL || outer->param_info != NULL || inner->param_info != NULL)
		return;

	CustomPath *path = join_path(joining, outer, inner);

	if (*best == NULL ||
		compare_fractional_path_costs(&path->path, &(*best)->path, joining->wanted) < 0)
		*best = path;
}

static Path *
partial_path(const RelOptInfo *rel)
{
	return rel->partial_pathlist ? linitial(rel->partial_pathlist) : NULL;
}

static void
consider_sides(Best *best, const Joining *joining, const RelOptInfo *outer, const RelOptInfo *inner)
{
	consider(&best->whole, joining, outer->cheapest_total_path, inner->cheapest_total_path);
	if (!joining->rel->consider_parallel)
		return;

	Path *whole_outer = get_cheapest_parallel_safe_total_inner(outer->pathlist);
	Path *whole_inner = get_cheapest_parallel_safe_total_inner(inner->pathlist);

	consider(&best->safe, joining, whole_outer, whole_inner);
	if (partial_path(outer) != NULL || partial_path(inner) != NULL)
		consider(&best->partial, joining, partial_path(outer) ? partial_path(outer) : whole_outer,
				 partial_path(inner) ? partial_path(inner) : whole_inner);
}

/* Takes out PostgreSQL's paths that ours replace, and our own earlier ones. */
static List *
without_rivals(List *paths, const CustomPath *ours)
{
	ListCell *cell;

	foreach(cell, paths)
	{
		const Path *path = lfirst(cell);

		if (path->param_info == NULL &&
			(IsA(path, HashPath) || IsA(path, MergePath) ||
			 (IsA(path, NestPath) &&
			  ((const JoinPath *) path)->innerjoinpath->param_info == NULL) ||
			 (IsA(path, CustomPath) && ((const CustomPath *) path)->methods == ours->methods)))
			paths = foreach_delete_current(paths, cell);
	}
	return paths;
}

static Path *
copy_path(const CustomPath *path)
{
	return memcpy(palloc(sizeof(CustomPath)), path, sizeof(CustomPath));
}

static void
replace_paths(RelOptInfo *rel, const Best *best)
{
	if (best->whole == NULL)
		return;
	rel->pathlist = without_rivals(rel->pathlist, best->whole);
	add_path(rel, copy_path(best->whole));
	if (best->safe != NULL && !best->whole->path.parallel_safe)
		add_path(rel, copy_path(best->safe));
	if (best->partial == NULL)
		return;
	rel->partial_pathlist = without_rivals(rel->partial_pathlist, best->partial);
	add_partial_path(rel, copy_path(best->partial));
}

/* Of the relation's rows, under a LIMIT or an EXISTS with nothing in between that needs them all. */
static double
wanted_share(const PlannerInfo *root, const RelOptInfo *rel)
{
	const Query *query = root->parse;

	if (root->tuple_fraction < 1 || root->query_pathkeys != NIL || query->hasAggs ||
		query->groupClause != NIL || query->groupingSets != NIL || query->distinctClause != NIL ||
		query->hasWindowFuncs)
		return 1;
	return Min(root->tuple_fraction / Max(rel->rows, 1), 1);
}

static void
add_join_paths(PlannerInfo *root, RelOptInfo *rel, RelOptInfo *first, RelOptInfo *second,
			   JoinType type, JoinPathExtraData *extra)
{
	Joining joining = {
		.root = root, .rel = rel, .rules = rules_of(type), .wanted = wanted_share(root, rel)};

	if (next_hook != NULL)
		next_hook(root, rel, first, second, type, extra);
	if (!is_our_join(root, rel))
		return;
	if (rel->fdw_private == NULL)
		rel->fdw_private = MemoryContextAllocZero(GetMemoryChunkContext(rel), sizeof(Best));
	if (joining.rules != 0 && sort_clauses(&joining, first, second, extra->restrictlist) &&
		join_suits_columns(rel, first, second))
	{
		consider_sides(rel->fdw_private, &joining, first, second);

		/* The planner offers the others in both orders. */
		joining.rules = mirror_rules(joining.rules);
		if (type != JOIN_INNER && type != JOIN_FULL)
			consider_sides(rel->fdw_private, &joining, second, first);
	}
	replace_paths(rel, rel->fdw_private);
}

void
join_install_planner_hook(void)
{
	next_hook = set_join_pathlist_hook;
	set_join_pathlist_hook = add_join_paths;
}
