/*
 * statistics.c
 *		What the planner needs to order joins, for tables that have not been analyzed.
 */
#include "scan/statistics.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_statistic.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "parser/parsetree.h"
#include "utils/rel.h"
#include "utils/selfuncs.h"
#include "utils/syscache.h"

#include "scan/joins.h"
#include "scan/plan.h"

#define MOST_SAMPLED_PARTS 8

/* So many rows of a sample must pass for their share to be believed. */
#define TELLING_ROWS 4

static get_relation_stats_hook_type next_hook;

/* The attribute of that table that the expression is, or 0. */
static AttrNumber
column_of(Expr *expr, const RelOptInfo *rel)
{
	const Var *var = joins_plain_column(expr);

	return var != NULL && (Index) var->varno == rel->relid ? var->varattno : InvalidAttrNumber;
}

/* The tables that the column is compared with for equality, in inner and in outer joins. */
static Relids
partners_of(PlannerInfo *root, const RelOptInfo *rel, AttrNumber attribute)
{
	Relids partners = NULL;
	ListCell *cell;
	ListCell *member;

	foreach(cell, root->eq_classes)
	{
		const EquivalenceClass *class = lfirst(cell);

		foreach(member, class->ec_has_const ? NIL : class->ec_members)
			if (column_of(((EquivalenceMember *) lfirst(member))->em_expr, rel) == attribute)
				partners = bms_add_members(partners, class->ec_relids);
	}
	foreach(cell, rel->joininfo)
	{
		const RestrictInfo *info = lfirst(cell);

		foreach(member, OidIsValid(info->hashjoinoperator) ? ((OpExpr *) info->clause)->args : NIL)
			if (column_of(lfirst(member), rel) == attribute)
				partners = bms_add_members(partners, info->clause_relids);
	}
	return bms_del_member(partners, (int) rel->relid);
}

/*
 * Without a sample: most joins refer to the key of the smaller table, and so have as many values as
 * that has rows.  0 if it is no join key, or the sizes are not known yet.
 */
static double
guess_distinct(PlannerInfo *root, const RelOptInfo *rel, AttrNumber attribute)
{
	Relids partners = partners_of(root, rel, attribute);
	double least = bms_is_empty(partners) ? 0 : rel->tuples;

	for (int at = -1; (at = bms_next_member(partners, at)) >= 0;)
		if (root->simple_rel_array[at] != NULL)
			least = Min(least, root->simple_rel_array[at]->tuples);
	return least;
}

/* Is its query a join, or part of a query that is or may be one? */
static bool
may_be_joined(const PlannerInfo *root)
{
	int tables = 0;

	for (int i = 1; i < root->simple_rel_array_size; i++)
		tables +=
			root->simple_rel_array[i] && root->simple_rel_array[i]->reloptkind == RELOPT_BASEREL;
	return tables != 1 || (root->parent_root != NULL && may_be_joined(root->parent_root));
}

/* Those that are joined, grouped, or compared for equality. */
static Bitmapset *
columns_to_count(PlannerInfo *root, const RelOptInfo *rel, List *clauses)
{
	const Query *query = root->parse;
	List *uses = get_sortgrouplist_exprs(
		list_concat_copy(query->groupClause, query->distinctClause), root->processed_tlist);
	Bitmapset *columns = NULL;
	ListCell *cell;

	foreach(cell, clauses)
		if (lfirst_node(RestrictInfo, cell)->mergeopfamilies != NIL)
			uses = list_concat(uses, ((OpExpr *) lfirst_node(RestrictInfo, cell)->clause)->args);
	foreach(cell, uses)
		if (column_of(lfirst(cell), rel) > 0)
			columns = bms_add_member(columns, column_of(lfirst(cell), rel));
	foreach(cell, rel->reltarget->exprs)
	{
		AttrNumber attribute = column_of(lfirst(cell), rel);

		if (attribute > 0 && !bms_is_empty(partners_of(root, rel, attribute)))
			columns = bms_add_member(columns, attribute);
	}
	return columns;
}

Sample *
statistics_sample(PlannerInfo *root, RelOptInfo *rel, const Table *table, const Estimate *estimate,
				  List *clauses)
{
	/* The parts of a whole may be thousands. */
	if (!may_be_joined(root) || planner_rt_fetch(rel->relid, root)->securityQuals != NIL ||
		(IS_OTHER_REL(rel) && list_length(root->append_rel_list) > MOST_SAMPLED_PARTS))
		return NULL;
	return sample_take(root, table, estimate, clauses, columns_to_count(root, rel, clauses));
}

Selectivity
statistics_selectivity(PlannerInfo *root, const Sample *sample, List *clauses)
{
	List *tried = sample ? sample->clauses : NIL;
	List *guessed = list_difference_ptr(clauses, tried);
	double product = 1;
	ListCell *cell;

	if (tried == NIL)
		return clauselist_selectivity(root, clauses, 0, JOIN_INNER, NULL);
	if (sample->is_whole || sample->passes_all >= TELLING_ROWS)
		return sample->passes_all / sample->rows *
			   clauselist_selectivity(root, guessed, 0, JOIN_INNER, NULL);

	/* The rows that pass may be many, and all lie between two pieces. */
	foreach(cell, tried)
	{
		double passes = sample->passes[foreach_current_index(cell)];

		product *= passes > 0 ? passes / sample->rows
							  : Min(clause_selectivity(root, lfirst(cell), 0, JOIN_INNER, NULL),
									0.5 / sample->pieces);
	}
	return Min(product, 0.5 / sample->pieces) *
		   clauselist_selectivity(root, guessed, 0, JOIN_INNER, NULL);
}

/* How many values the table has in a class of equal ones; 0 if it has no column there. */
static double
count_in_class(PlannerInfo *root, const RelOptInfo *rel, const EquivalenceClass *class)
{
	VariableStatData variable;
	bool is_default;
	ListCell *cell;

	foreach(cell, class->ec_has_const ? NIL : class->ec_members)
	{
		Expr *expr = ((EquivalenceMember *) lfirst(cell))->em_expr;

		if (column_of(expr, rel) <= 0)
			continue;
		examine_variable(root, (Node *) expr, 0, &variable);

		double count = get_variable_numdistinct(&variable, &is_default);

		ReleaseVariableStats(variable);
		return count;
	}
	return 0;
}

/* The planner reads no more of a key than which classes it consists of. */
static void
assume_key(PlannerInfo *root, const RelOptInfo *big, const RelOptInfo *small)
{
	ForeignKeyOptInfo *key = makeNode(ForeignKeyOptInfo);
	double combinations = 1;
	ListCell *cell;

	key->con_relid = big->relid;
	key->ref_relid = small->relid;
	foreach(cell, root->eq_classes)
	{
		double count = count_in_class(root, big, lfirst(cell)) > 0
						   ? count_in_class(root, small, lfirst(cell))
						   : 0;

		if (count == 0 || key->nkeys == INDEX_MAX_KEYS)
			continue;
		key->eclass[key->nkeys] = lfirst(cell);
		key->nmatched_ec = ++key->nkeys;
		combinations *= count;
	}
	if (key->nkeys > 1 && combinations > small->tuples)
		root->fkey_list = lappend(root->fkey_list, key);
}

void
statistics_assume_keys(PlannerInfo *root, const RelOptInfo *rel)
{
	for (int i = 1; i < root->simple_rel_array_size && rel->reloptkind == RELOPT_BASEREL; i++)
	{
		const RelOptInfo *other = root->simple_rel_array[i];

		/* Two of our tables are one pair. */
		if (other == NULL || other->reloptkind != RELOPT_BASEREL ||
			(scan_is_ours(other) && other->relid <= rel->relid) ||
			bms_num_members(bms_intersect(rel->eclass_indexes, other->eclass_indexes)) < 2)
			continue;
		if (other->tuples < rel->tuples)
			assume_key(root, rel, other);
		else
			assume_key(root, other, rel);
	}
}

static HeapTuple
make_statistics(SampledColumn column)
{
	Relation catalog = table_open(StatisticRelationId, AccessShareLock);
	Datum values[Natts_pg_statistic] = {0};
	bool nulls[Natts_pg_statistic] = {0};

	values[Anum_pg_statistic_stanullfrac - 1] = Float4GetDatum((float4) column.null_share);
	values[Anum_pg_statistic_stadistinct - 1] = Float4GetDatum((float4) column.distinct);
	for (int i = Anum_pg_statistic_stanumbers1 - 1; i < Natts_pg_statistic; i++)
		nulls[i] = true;

	HeapTuple tuple = heap_form_tuple(RelationGetDescr(catalog), values, nulls);

	table_close(catalog, AccessShareLock);
	return tuple;
}

static SampledColumn
describe_column(PlannerInfo *root, const RelOptInfo *rel, AttrNumber attribute)
{
	const Sample *sample = scan_sample(rel);

	if (sample != NULL && sample->columns[attribute - 1].distinct > 0)
		return sample->columns[attribute - 1];
	return (SampledColumn){guess_distinct(root, rel, attribute), DEFAULT_UNK_SEL};
}

/* PostgreSQL doesn't look into a subquery that groups, whose keys are as its tables have them. */
static SampledColumn
describe_group_key(const RelOptInfo *rel, AttrNumber attribute)
{
	PlannerInfo *root = rel->subroot;
	TargetEntry *entry = get_tle_by_resno(root->parse->targetList, attribute);

	for (int i = 1; i < root->simple_rel_array_size && entry != NULL; i++)
	{
		const RelOptInfo *source = root->simple_rel_array[i];

		if (source == NULL || !scan_is_ours(source) || column_of(entry->expr, source) <= 0)
			continue;

		SampledColumn column = describe_column(root, source, column_of(entry->expr, source));

		return (SampledColumn){Min(column.distinct, Max(rel->tuples, 1)), 0};
	}
	return (SampledColumn){0};
}

static bool
get_statistics(PlannerInfo *root, RangeTblEntry *entry, AttrNumber attribute,
			   VariableStatData *variable)
{
	const RelOptInfo *rel = NULL;
	SampledColumn column = {0};

	if (next_hook != NULL && next_hook(root, entry, attribute, variable))
		return true;

	/* Inside a subquery, the variable's "rel" is still the outer query's. */
	if (variable->rel != NULL && variable->rel->relid < (Index) root->simple_rel_array_size &&
		root->simple_rte_array[variable->rel->relid] == entry)
		rel = root->simple_rel_array[variable->rel->relid];
	for (int i = 1; i < root->simple_rel_array_size && rel == NULL; i++)
		if (root->simple_rte_array[i] == entry)
			rel = root->simple_rel_array[i];
	if (rel == NULL || attribute <= 0)
		return false;

	if (scan_is_ours(rel) && !SearchSysCacheExists3(STATRELATTINH, ObjectIdGetDatum(entry->relid),
													Int16GetDatum(attribute), BoolGetDatum(false)))
		column = describe_column(root, rel, attribute);
	else if (rel->subroot != NULL && rel->subroot->parse->groupClause != NIL &&
			 !entry->security_barrier)
		column = describe_group_key(rel, attribute);
	if (column.distinct < 1)
		return false;
	variable->statsTuple = make_statistics(column);
	variable->freefunc = heap_freetuple;
	variable->acl_ok = true;
	return true;
}

void
statistics_install_hook(void)
{
	next_hook = get_relation_stats_hook;
	get_relation_stats_hook = get_statistics;
}
