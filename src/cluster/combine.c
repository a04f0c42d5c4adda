/*
 * combine.c
 *		Aggregates each share of a distributed table on its server, and combines the groups.
 *
 * postgres_fdw sends an aggregate only if each group lies in one partition.  So
 *
 *		SELECT city, avg(x) FROM t GROUP BY city
 *
 * is planned again, as a subquery that takes the place of its grouping:
 *
 *		SELECT city, sum(s) / sum(n)
 *		FROM (SELECT city, sum(x) s, count(x) n FROM t GROUP BY hive_shard, city) GROUP BY city
 */
#include "cluster/cluster.h"

#include "catalog/pg_aggregate.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_type.h"
#include "foreign/fdwapi.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/planner.h"
#include "optimizer/restrictinfo.h"
#include "optimizer/tlist.h"
#include "parser/parse_coerce.h"
#include "parser/parse_func.h"
#include "parser/parse_oper.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "send/relay.h"

/* The two levels of the query that is being built. */
typedef struct Split
{
	Query *shares;
	Query *whole;
} Split;

/* While such a query is planned: the grouping of each share. */
typedef struct Planning
{
	const PlannerGlobal *statement; /* a function that is run meanwhile plans its own */
	List *groupings;
} Planning;

static Planning *planning;

/* The partition key, if the relation is a distributed table; or NULL. */
static Var *
key_of(PlannerInfo *root, RelOptInfo *rel)
{
	if (rel->reloptkind != RELOPT_BASEREL || !IS_PARTITIONED_REL(rel) ||
		rel->part_scheme->partnatts != 1 || !IsA(linitial(rel->partexprs[0]), Var))
		return NULL;

	Var *key = linitial(rel->partexprs[0]);

	return get_attnum(planner_rt_fetch(rel->relid, root)->relid, CLUSTER_KEY) == key->varattno
			   ? key
			   : NULL;
}

/* The column of a query that has the expression, which is added if there is none. */
static TargetEntry *
column_for(Query *query, Expr *expr)
{
	TargetEntry *entry = tlist_member(expr, query->targetList);

	if (entry == NULL)
	{
		entry = makeTargetEntry(expr, (AttrNumber) (list_length(query->targetList) + 1),
								psprintf("c%d", list_length(query->targetList) + 1), false);
		query->targetList = lappend(query->targetList, entry);
	}
	return entry;
}

/* Has each share compute the expression; returns the column that brings it. */
static Expr *
from_shares(Split *split, Expr *expr)
{
	return (Expr *) makeVarFromTargetEntry(1, column_for(split->shares, expr));
}

static void
group_by(Query *query, TargetEntry *entry, const SortGroupClause *like)
{
	SortGroupClause *clause = copyObjectImpl(like);

	if (entry->ressortgroupref != 0)
		return;
	clause->tleSortGroupRef = entry->ressortgroupref = entry->resno;
	query->groupClause = lappend(query->groupClause, clause);
}

static Expr *
group_shares_by(Split *split, Expr *expr, const SortGroupClause *like)
{
	group_by(split->shares, column_for(split->shares, expr), like);
	return from_shares(split, expr);
}

static Expr *
cast(Expr *expr, Oid type)
{
	return (Expr *) coerce_to_target_type(NULL, (Node *) expr, exprType((Node *) expr), type, -1,
										  COERCION_EXPLICIT, COERCE_IMPLICIT_CAST, -1);
}

/* A copy of the call that has another argument. */
static Aggref *
call_on(const Aggref *like, Expr *argument)
{
	Aggref *call = copyObjectImpl(like);

	call->args = list_make1(makeTargetEntry(argument, 1, NULL, false));
	call->aggargtypes = list_make1_oid(exprType((Node *) argument));
	call->aggstar = false;
	call->aggfilter = NULL;
	return call;
}

static Aggref *
count_like(const Aggref *like)
{
	Aggref *call = copyObjectImpl(like);

	call->aggfnoid = F_COUNT_ANY;
	call->aggtype = INT8OID;
	return call;
}

static Aggref *
sum_of(const Aggref *like, Expr *argument)
{
	Oid type = getBaseType(exprType((Node *) argument));
	Aggref *call = call_on(like, argument);

	call->aggfnoid =
		LookupFuncName(list_make2(makeString("pg_catalog"), makeString("sum")), 1, &type, false);
	call->aggtype = get_func_rettype(call->aggfnoid);
	call->aggcollid = call->inputcollid = InvalidOid;
	return call;
}

static Expr *
total(Split *split, Aggref *call)
{
	return (Expr *) sum_of(call, from_shares(split, (Expr *) call));
}

/* As PostgreSQL's own ends: the sum, in the result's type, divided by the count. */
static Expr *
combine_average(Split *split, Aggref *call, Expr *argument)
{
	bool is_numeric = call->aggtype == NUMERICOID;
	Aggref *sum = sum_of(call, is_numeric ? argument : cast(argument, call->aggtype));

	sum->aggfilter = call->aggfilter;
	return (Expr *) makeFuncExpr(
		is_numeric					 ? F_NUMERIC_DIV
		: call->aggtype == FLOAT8OID ? F_FLOAT8DIV
									 : F_INTERVAL_DIV,
		call->aggtype,
		list_make2(total(split, sum),
				   cast(total(split, count_like(call)), is_numeric ? NUMERICOID : FLOAT8OID)),
		InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL);
}

static Expr *
combine_count(Split *split, Aggref *call)
{
	CoalesceExpr *count = makeNode(CoalesceExpr);

	count->coalescetype = INT8OID;
	count->args = list_make2(cast(total(split, call), INT8OID),
							 makeConst(INT8OID, -1, InvalidOid, 8, Int64GetDatum(0), false, true));
	count->location = -1;
	return (Expr *) count;
}

/* Each share sends the values that it has, once each. */
static Expr *
combine_distinct(Split *split, Aggref *call, Expr *argument)
{
	if (call->aggfilter != NULL || !contain_var_clause((Node *) argument))
		return NULL;
	linitial_node(TargetEntry, call->args)->expr =
		group_shares_by(split, argument, linitial(call->aggdistinct));
	return (Expr *) call;
}

/* The call's value, from what the shares give for it; NULL if there is no such way. */
static Expr *
combine(Split *split, Aggref *call)
{
	static const char *const repeatable[] = {"min",	  "max",	 "bool_and", "bool_or",
											 "every", "bit_and", "bit_or",	 "bit_xor"};
	const char *name = get_func_name(call->aggfnoid);

	if (call->aggkind != AGGKIND_NORMAL || call->aggorder != NIL || list_length(call->args) > 1)
		return NULL;

	Expr *argument = call->args ? linitial_node(TargetEntry, call->args)->expr : NULL;

	if (call->aggdistinct != NIL)
		return combine_distinct(split, call, argument);
	if (get_func_namespace(call->aggfnoid) != PG_CATALOG_NAMESPACE)
		return NULL;
	if (strcmp(name, "count") == 0)
		return combine_count(split, call);
	if (strcmp(name, "sum") == 0)
		return cast(total(split, call), call->aggtype);
	if (strcmp(name, "avg") == 0)
		return combine_average(split, call, argument);
	for (size_t i = 0; i < lengthof(repeatable); i++)
		if (strcmp(name, repeatable[i]) == 0)
			return (Expr *) call_on(call, from_shares(split, (Expr *) call));
	return NULL;
}

/* A SELECT from one range table entry. */
static Query *
select_from(RangeTblEntry *entry, List *conditions)
{
	Query *query = makeNode(Query);
	RangeTblRef *reference = makeNode(RangeTblRef);

	reference->rtindex = 1;
	query->commandType = CMD_SELECT;
	query->hasAggs = true;
	query->rtable = list_make1(entry);
	query->jointree = makeFromExpr(list_make1(reference),
								   conditions ? (Node *) make_ands_explicit(conditions) : NULL);
	return query;
}

static RangeTblEntry *
entry_for(Query *query)
{
	RangeTblEntry *entry = makeNode(RangeTblEntry);

	entry->rtekind = RTE_SUBQUERY;
	entry->subquery = query;
	entry->eref = makeAlias("shares", NIL);
	entry->inFromCl = true;
	return entry;
}

static void
name_columns(RangeTblEntry *entry)
{
	ListCell *cell;

	foreach(cell, entry->subquery->targetList)
		entry->eref->colnames =
			lappend(entry->eref->colnames, makeString(lfirst_node(TargetEntry, cell)->resname));
}

/* Gives a column of the outer level even to an expression that has one. */
static TargetEntry *
add_result(Split *split, Expr *expr)
{
	int number = list_length(split->whole->targetList) + 1;
	TargetEntry *entry = makeTargetEntry(expr, (AttrNumber) number, psprintf("c%d", number), false);

	split->whole->targetList = lappend(split->whole->targetList, entry);
	return entry;
}

typedef struct Search
{
	List *columns; /* the keys, and then the calls */
	int key_count;
} Search;

/* Collects the calls.  Returns true if the node needs anything else than those and the keys. */
static bool
find_calls(Node *node, Search *search)
{
	if (node == NULL || list_member(search->columns, node))
		return false;
	if (IsA(node, Aggref))
	{
		search->columns = lappend(search->columns, node);
		return false;
	}
	return IsA(node, Var) || IsA(node, PlaceHolderVar) || IsA(node, GroupingFunc) ||
		   expression_tree_walker(node, find_calls, search);
}

/* The query in two levels, whose results are "search->columns"; or NULL. */
static Query *
split_query(PlannerInfo *root, RelOptInfo *table, Var *key, const Search *search)
{
	List *conditions = copyObject(extract_actual_clauses(table->baserestrictinfo, false));
	List *columns = copyObject(search->columns);
	Query *shares = select_from(copyObject(planner_rt_fetch(table->relid, root)), conditions);
	RangeTblEntry *entry = entry_for(shares);
	Split split = {shares, select_from(entry, NIL)};
	SortGroupClause *by_key = makeNode(SortGroupClause);
	ListCell *cell;

	compat_copy_permissions(shares, root->parse);
	get_sort_group_operators(key->vartype, true, true, false, &by_key->sortop, &by_key->eqop, NULL,
							 &by_key->hashable);
	group_shares_by(&split, (Expr *) copyObject(key), by_key);
	foreach(cell, columns)
	{
		int place = foreach_current_index(cell);
		Expr *combined = lfirst(cell);

		if (place < search->key_count)
		{
			const SortGroupClause *clause = list_nth(root->parse->groupClause, place);

			/* postgres_fdw sends no key that is a constant or a parameter. */
			if (contain_var_clause((Node *) combined))
				combined = group_shares_by(&split, combined, clause);
			group_by(split.whole, add_result(&split, combined), clause);
		}
		else if ((combined = combine(&split, lfirst(cell))) != NULL)
			add_result(&split, combined);
		else
			return NULL;
	}
	name_columns(entry);
	ChangeVarNodes((Node *) list_make2(shares->targetList, shares->jointree->quals),
				   (int) table->relid, 1, 0);
	return split.whole;
}

static PlannerInfo *
plan_by_shares(PlannerInfo *root, Query *query)
{
	Planning *outer = planning;
	Planning current = {.statement = root->glob};
	bool was_enabled = enable_partitionwise_aggregate;
	PlannerInfo *volatile planned = NULL;

	planning = &current;
	enable_partitionwise_aggregate = true;
	PG_TRY();
	{
		planned = compat_plan_subquery(root, query);
	}
	PG_FINALLY();
	{
		planning = outer;
		enable_partitionwise_aggregate = was_enabled;
	}
	PG_END_TRY();
	return planned;
}

/* As a subquery in FROM would be scanned. */
static Path *
scan_subquery(PlannerInfo *root, Query *query)
{
	RangeTblEntry *entry = entry_for(copyObject(query));
	ListCell *cell;

	name_columns(entry);
	root->parse->rtable = lappend(root->parse->rtable, entry);

	int index = list_length(root->parse->rtable);

	expand_planner_arrays(root, Max(index + 1 - root->simple_rel_array_size, 1));
	root->simple_rte_array[index] = entry;

	RelOptInfo *rel = build_simple_rel(root, index, NULL);

	foreach(cell, query->targetList)
		add_column_to_pathtarget(rel->reltarget,
								 (Expr *) makeVarFromTargetEntry(index, lfirst(cell)), 0);
	rel->subroot = plan_by_shares(root, query);
	set_subquery_size_estimates(root, rel);
	return (Path *) compat_subquery_path(
		root, rel, fetch_upper_rel(rel->subroot, UPPERREL_FINAL, NULL)->cheapest_total_path);
}

static void
split_grouping(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output, Var *key, List *having)
{
	Query *query = root->parse;
	Search search = {get_sortgrouplist_exprs(query->groupClause, root->processed_tlist),
					 list_length(query->groupClause)};

	if (query->groupingSets != NIL || root->qual_security_level > 0 ||
		root->hasPseudoConstantQuals || root->placeholder_list != NIL ||
		find_calls((Node *) list_make2(output->reltarget->exprs, having), &search) ||
		search.columns == NIL)
		return;

	Node *moved =
		(Node *) list_make2(search.columns, extract_actual_clauses(input->baserestrictinfo, false));

	if (contain_subplans(moved) || contain_volatile_functions(moved))
		return;

	Query *split = split_query(root, input, key, &search);

	if (split == NULL)
		return;
	output->pathlist =
		list_make1(relay_as(output, scan_subquery(root, split), search.columns, having));
	output->partial_pathlist = NIL;
}

/* Without statistics the planner can't tell that groups are fewer than rows, so it gets no choice. */
static void
insist_on_remote(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output,
				 GroupPathExtraData *extra)
{
	List *local = output->pathlist;

	if (output->fdwroutine == NULL || output->fdwroutine->GetForeignUpperPaths == NULL)
		return;
	output->pathlist = NIL;
	output->fdw_private = NULL;
	output->fdwroutine->GetForeignUpperPaths(root, UPPERREL_GROUP_AGG, input, output, extra);
	if (output->pathlist == NIL)
		output->pathlist = local;
}

void
combine_add_paths(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output,
				  GroupPathExtraData *extra)
{
	Var *key = key_of(root, input);
	bool is_split = planning != NULL && planning->statement == root->glob;

	if (is_split && IS_OTHER_REL(input))
	{
		insist_on_remote(root, input, output, extra);
		planning->groupings = lappend(planning->groupings, output);
	}
	else if (key != NULL && !is_split)
		split_grouping(root, input, output, key, (List *) extra->havingQual);
	else if (key != NULL && planning->groupings != NIL)
	{
		output->pathlist = output->partial_pathlist = NIL;
		add_paths_to_append_rel(root, output, planning->groupings);
		planning->groupings = NIL;
	}
}
