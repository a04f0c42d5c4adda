/*
 * grouped.c
 *		Turns a correlated subquery that gives one value, or an EXISTS, into a join to its groups.
 */
#include "rewrite/grouped.h"

#include "access/table.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/tlist.h"
#include "parser/parse_clause.h"
#include "parser/parse_func.h"
#include "parser/parse_oper.h"
#include "parser/parser.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "rewrite/making.h"
#include "rewrite/nature.h"
#include "table/bucket.h"

typedef struct Groups
{
	Query *outer;
	Query *query;	  /* the subquery, as it is being changed */
	int place;		  /* that it will have in the outer range table; the join's is the next */
	List *conditions; /* of the join */
	bool prunes;	  /* by one of the keys, when it is a subquery */
} Groups;

/* Adds a column to the groups, and returns it as the join's condition sees it. */
static Var *
add_column(Groups *groups, Expr *expr, const char *noun)
{
	AttrNumber number = (AttrNumber) (list_length(groups->query->targetList) + 1);
	TargetEntry *entry = makeTargetEntry(expr, number, psprintf("%s%d", noun, number), false);

	groups->query->targetList = lappend(groups->query->targetList, entry);
	return makeVarFromTargetEntry(groups->place, entry);
}

static Expr *
above_the_join(const Groups *groups, Var *column)
{
	compat_null_by_join(column, groups->place + 1);
	return &column->xpr;
}

/* Is it a partition key, or a column that buckets go by? */
static bool
can_prune(const Query *query, Node *expr)
{
	const Var *var = (Var *) strip_implicit_coercions(expr);
	RangeTblEntry *entry =
		IsA(var, Var) && var->varattno > 0 ? rt_fetch(var->varno, query->rtable) : NULL;

	if (entry == NULL || !nature_reads_ours((Node *) entry))
		return false;

	Relation relation = table_open(entry->relid, NoLock);
	const Table *table = table_describe(relation);
	const Buckets *buckets = buckets_describe(table);
	bool is_key = table->columns[var->varattno - 1].role == COLUMN_KEY;

	for (int i = 0; buckets != NULL && i < buckets->key_count; i++)
		is_key |= buckets->keys[i].attribute == var->varattno;
	table_close(relation, NoLock);
	return is_key;
}

/* How to group one side of an equality so that a value of the other matches one group at most. */
static SortGroupClause *
grouping_for(const OpExpr *equality, int side)
{
	Node *key = list_nth(equality->args, side);
	SortGroupClause *clause = makeNode(SortGroupClause);
	Oid own[2];

	get_sort_group_operators(exprType(key), false, false, false, &clause->sortop, &clause->eqop,
							 NULL, &clause->hashable);
	if (!clause->hashable || !op_strict(equality->opno) ||
		!get_compatible_hash_operators(equality->opno, &own[0], &own[1]) ||
		own[side] != clause->eqop)
		return NULL;
	if (equality->inputcollid != exprCollation(key) &&
		!(OidIsValid(equality->inputcollid) && OidIsValid(exprCollation(key)) &&
		  get_collation_isdeterministic(equality->inputcollid) &&
		  get_collation_isdeterministic(exprCollation(key))))
		return NULL;
	return clause;
}

/* False unless the condition equates something of the subquery's with something of its parent's. */
static bool
add_key(Groups *groups, Node *condition)
{
	if (!is_opclause(condition) || list_length(((OpExpr *) condition)->args) != 2 ||
		checkExprHasSubLink(condition) || nature_refers_up(condition, 2) ||
		!nature_is_harmless(condition))
		return false;

	OpExpr *equality = (OpExpr *) condition;
	int side = nature_refers_up(linitial(equality->args), 1);
	Node *key = list_nth(equality->args, side);
	Node *value = list_nth(equality->args, !side);

	if (nature_refers_up(key, 1) || !contain_vars_of_level(key, 0) ||
		contain_vars_of_level(value, 0))
		return false;

	SortGroupClause *clause = grouping_for(equality, side);

	if (clause == NULL)
		return false;
	groups->prunes |= can_prune(groups->query, key);
	IncrementVarSublevelsUp(value, -1, 1);
	lfirst(list_nth_cell(equality->args, side)) = add_column(groups, (Expr *) key, "key");
	clause->tleSortGroupRef =
		assignSortGroupRef(llast(groups->query->targetList), groups->query->targetList);
	groups->query->groupClause = lappend(groups->query->groupClause, clause);
	groups->conditions = lappend(groups->conditions, equality);
	return true;
}

static bool
add_keys(Groups *groups)
{
	List *others = NIL;
	ListCell *cell;

	foreach(cell, nature_conjuncts(groups->query->jointree->quals))
		if (!nature_refers_up(lfirst(cell), 1))
			others = lappend(others, lfirst(cell));
		else if (!add_key(groups, lfirst(cell)))
			return false;
	groups->query->jointree->quals = others ? (Node *) make_ands_explicit(others) : NULL;
	return groups->conditions != NIL;
}

/* Where no group matches, there were no rows to aggregate. */
static Node *
take_aggregates(Node *node, Groups *groups)
{
	if (node == NULL || !IsA(node, Aggref) || ((Aggref *) node)->agglevelsup > 0)
		return expression_tree_mutator(node, take_aggregates, groups);

	Expr *column = above_the_join(groups, add_column(groups, (Expr *) node, "value"));
	bool counts = strcmp(get_func_name(((Aggref *) node)->aggfnoid), "count") == 0;

	return (Node *) (counts ? making_coalesce(column, making_bigint(0)) : column);
}

/* A key that matched is not null. */
static Node *
has_match(const Groups *groups)
{
	Var *key = makeVarFromTargetEntry(groups->place, linitial(groups->query->targetList));

	return (Node *) making_null_test((Node *) above_the_join(groups, key), IS_NOT_NULL);
}

/* A subquery that gives the value so many times, and so fails just as the original would. */
static Expr *
make_repetition(Expr *value, Expr *count)
{
	Query *query = makeNode(Query);
	FuncExpr *series = makeFuncExpr(F_GENERATE_SERIES_INT8_INT8, INT8OID,
									list_make2(making_bigint(1), copyObject(count)), InvalidOid,
									InvalidOid, COERCE_EXPLICIT_CALL);

	series->funcretset = true;
	query->commandType = CMD_SELECT;
	query->jointree = makeFromExpr(NIL, NULL);
	query->hasTargetSRFs = true;
	query->targetList = list_make2(makeTargetEntry(copyObject(value), 1, NULL, false),
								   makeTargetEntry(&series->xpr, 2, NULL, true));
	IncrementVarSublevelsUp((Node *) query->targetList, 1, 0);
	return (Expr *) making_link(EXPR_SUBLINK, query);
}

/* The value of a group's only row is its least.  NULL if the type has no "min". */
static Node *
take_only_value(Groups *groups, Node *value)
{
	Oid type = exprType(value) == VARCHAROID ? TEXTOID : exprType(value);
	Oid collation = exprCollation(value);
	Oid function = LookupFuncName(SystemFuncName("min"), 1, &type, true);

	if (!OidIsValid(function))
		return NULL;

	Node *argument = applyRelabelType(value, type, -1, collation, COERCE_IMPLICIT_CAST, -1, false);
	Expr *count =
		above_the_join(groups, add_column(groups, making_aggregate(F_COUNT_, NULL), "count"));
	Expr *least = above_the_join(
		groups, add_column(groups, making_aggregate(function, (Expr *) argument), "value"));
	CaseExpr *choice = makeNode(CaseExpr);
	CaseWhen *when = makeNode(CaseWhen);

	groups->query->hasAggs = true;
	when->expr = make_opclause(Int8LessOperator, BOOLOID, false, making_bigint(1), count,
							   InvalidOid, InvalidOid);
	when->result = make_repetition(least, count);
	choice->casetype = type;
	choice->casecollid = collation;
	choice->args = list_make1(when);
	choice->defresult = least;
	when->location = choice->location = -1;
	return applyRelabelType((Node *) choice, exprType(value), exprTypmod(value), collation,
							COERCE_IMPLICIT_CAST, -1, false);
}

/* Is it ORDER BY ... LIMIT 1? */
static bool
wants_first_row(const Query *query)
{
	if (query->sortClause == NIL || query->limitCount == NULL ||
		query->limitOption != LIMIT_OPTION_COUNT || query->hasAggs)
		return false;

	const Const *count = (Const *) eval_const_expressions(NULL, query->limitCount);

	return IsA(count, Const) && !count->constisnull && DatumGetInt64(count->constvalue) == 1;
}

/* Makes DISTINCT ON of the groups.  NULL if a key can't be sorted. */
static Node *
take_first_value(Groups *groups, Node *value, List *written_targets)
{
	Query *query = groups->query;
	ListCell *cell;

	if (!grouping_is_sortable(query->groupClause))
		return NULL;
	foreach(cell, query->sortClause)
	{
		SortGroupClause *clause = lfirst(cell);

		add_column(groups, (Expr *) get_sortgroupclause_expr(clause, written_targets), "order");
		clause->tleSortGroupRef = assignSortGroupRef(llast(query->targetList), query->targetList);
	}
	query->sortClause = list_concat(copyObject(query->groupClause), query->sortClause);
	query->distinctClause = query->groupClause;
	query->hasDistinctOn = true;
	query->groupClause = NIL;
	query->limitCount = NULL;
	return (Node *) above_the_join(groups, add_column(groups, copyObject((Expr *) value), "value"));
}

static RangeTblEntry *
add_entry(Query *query, RTEKind kind, const char *name, List *columns)
{
	RangeTblEntry *entry = makeNode(RangeTblEntry);

	entry->rtekind = kind;
	entry->eref = makeAlias(name, columns);
	entry->inFromCl = true;
	query->rtable = lappend(query->rtable, entry);
	return entry;
}

static void
add_join(const Groups *groups)
{
	FromExpr *from = groups->outer->jointree;
	RangeTblRef *reference = makeNode(RangeTblRef);
	JoinExpr *join = makeNode(JoinExpr);
	List *names = NIL;
	ListCell *cell;

	foreach(cell, groups->query->targetList)
		names = lappend(names, makeString(lfirst_node(TargetEntry, cell)->resname));
	add_entry(groups->outer, RTE_SUBQUERY, "groups", names)->subquery = groups->query;
	add_entry(groups->outer, RTE_JOIN, "unnamed_join", NIL)->jointype = JOIN_LEFT;
	reference->rtindex = groups->place;
	join->jointype = JOIN_LEFT;
	join->larg = list_length(from->fromlist) == 1 ? linitial(from->fromlist)
												  : (Node *) makeFromExpr(from->fromlist, NULL);
	join->rarg = (Node *) reference;
	join->quals = (Node *) make_ands_explicit(groups->conditions);
	join->rtindex = groups->place + 1;
	from->fromlist = list_make1(join);
}

Node *
grouped_join(Query *query, const SubLink *link)
{
	Query shape = *castNode(Query, link->subselect);
	bool is_value = link->subLinkType == EXPR_SUBLINK;
	bool looks_up = is_value && !shape.hasAggs;
	bool picks_first = is_value && wants_first_row(&shape);

	shape.hasAggs &= !is_value;
	if (picks_first)
	{
		shape.sortClause = NIL;
		shape.limitCount = NULL;
	}
	if ((!is_value && link->subLinkType != EXISTS_SUBLINK) || !nature_is_plain(&shape) ||
		!nature_reads_ours(link->subselect))
		return NULL;

	Groups groups = {.outer = query,
					 .query = copyObject((Query *) link->subselect),
					 .place = list_length(query->rtable) + 1};
	List *targets = groups.query->targetList;
	Node *value = is_value ? (Node *) linitial_node(TargetEntry, targets)->expr : NULL;

	groups.query->targetList = NIL;
	if (checkExprHasSubLink(value) || contain_volatile_functions(value) ||
		contain_aggs_of_level(value, 1) || !add_keys(&groups))
		return NULL;
	value = picks_first ? take_first_value(&groups, value, targets)
			: looks_up	? take_only_value(&groups, value)
			: is_value	? take_aggregates(value, &groups)
						: has_match(&groups);
	if (value == NULL || nature_refers_up((Node *) groups.query, 1) || nature_refers_up(value, 1) ||
		!nature_is_harmless((Node *) groups.query))
		return NULL;

	/* A heap's rows may be few, and each of them then reads only its partition or bucket, or groups nothing. */
	if ((groups.prunes || looks_up) && !nature_reads_ours((Node *) query->rtable))
		return NULL;
	add_join(&groups);
	return value;
}
