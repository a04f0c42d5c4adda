/*
 * calls.c
 *		Reads the call of an aggregate.
 */
#include "aggregate/calls.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/tlist.h"
#include "utils/array.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#define argument(call, n) (list_nth_node(TargetEntry, (call)->args, n)->expr)

static OwnAggregate *own_aggregates;

void
aggregate_register(OwnAggregate *aggregate)
{
	aggregate->next = own_aggregates;
	own_aggregates = aggregate;
}

static bool
has_entry(Oid function, PGFunction entry)
{
	FmgrInfo info;

	if (function < FirstNormalObjectId)
		return false;
	fmgr_info(function, &info);
	return info.fn_addr == entry;
}

/*
 * Is it a built-in aggregate that is nothing but one function, applied to the values in any order?
 * Such are min and max of other types, the sum of money, and the bit aggregates.
 */
static bool
is_fold(const Aggref *call, HeapTuple tuple)
{
	Form_pg_aggregate form = (Form_pg_aggregate) GETSTRUCT(tuple);
	ValueKind kind = value_type(call->aggtype, -1).kind;
	Oid function = form->aggtransfn;

	/* The last two refuse to be called by anything but PostgreSQL's own aggregate node. */
	return call->aggfnoid < FirstGenbkiObjectId && list_length(call->args) == 1 &&
		   (kind == VALUE_INTEGER || kind == VALUE_DATUM) && function == form->aggcombinefn &&
		   !OidIsValid(form->aggfinalfn) &&
		   heap_attisnull(tuple, Anum_pg_aggregate_agginitval, NULL) && func_strict(function) &&
		   function != F_RANGE_INTERSECT_AGG_TRANSFN &&
		   function != F_MULTIRANGE_INTERSECT_AGG_TRANSFN;
}

static const AggregateFunction *
find_function(const Aggref *call, Oid *fold)
{
	static const AggregateFunction folding = {.states = {&state_fold}};
	const AggregateFunction *found = NULL;

	*fold = InvalidOid;
	for (const AggregateFunction *known = aggregate_functions; OidIsValid(known->oid); known++)
		if (known->oid == call->aggfnoid)
			return known;

	HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(call->aggfnoid));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", call->aggfnoid);

	Form_pg_aggregate form = (Form_pg_aggregate) GETSTRUCT(tuple);

	if (is_fold(call, tuple))
	{
		*fold = form->aggtransfn;
		found = &folding;
	}
	for (const OwnAggregate *own = own_aggregates; own != NULL && found == NULL; own = own->next)
		if (has_entry(form->aggtransfn, own->transition) && has_entry(form->aggfinalfn, own->final))
			found = &own->function;
	ReleaseSysCache(tuple);
	return found;
}

static bool
gathers(const AggregateFunction *function)
{
	return function->states[0] == &state_records;
}

bool
aggregate_is_distinct(const Aggref *call, const AggregateFunction *function)
{
	return call->aggdistinct != NIL || (function->flags & (AGGREGATE_DISTINCT | AGGREGATE_TALLIES));
}

/* What it sorts by, but for constants.  PostgreSQL's DISTINCT sorts too. */
static List *
sort_clauses(const Aggref *call)
{
	List *clauses = NIL;
	ListCell *cell;

	foreach(cell, call->aggdistinct ? call->aggdistinct : call->aggorder)
		if (get_sortgroupclause_tle(lfirst(cell), call->args)->resno == 1 ||
			!IsA(get_sortgroupclause_expr(lfirst(cell), call->args), Const))
			clauses = lappend(clauses, lfirst(cell));
	return clauses;
}

/* Is the order that of the type, and can we compare in it? */
static bool
has_plain_order(const Aggref *call)
{
	ListCell *cell;

	foreach(cell, sort_clauses(call))
	{
		const Node *key = get_sortgroupclause_expr(lfirst(cell), call->args);
		Oid sort = lfirst_node(SortGroupClause, cell)->sortop;
		ValueKind kind = value_type(exprType(key), -1).kind;

		if (!order_key_is_possible(exprType(key), sort))
			return false;
		if (kind == VALUE_DATUM || (kind == VALUE_TEXT && !OidIsValid(exprCollation(key))))
			return false;
	}
	return true;
}

Expr *
aggregate_only_where(Expr *condition, Expr *expr)
{
	if (condition == NULL)
		return expr;

	CaseExpr *choice = makeNode(CaseExpr);
	CaseWhen *when = makeNode(CaseWhen);

	when->expr = condition;
	when->result = expr;
	choice->casetype = exprType((Node *) expr);
	choice->casecollid = exprCollation((Node *) expr);
	choice->args = list_make1(when);
	choice->defresult =
		&makeNullConst(choice->casetype, exprTypmod((Node *) expr), choice->casecollid)->xpr;
	return &choice->xpr;
}

/* For count(DISTINCT (a, b)), perhaps in a CASE: a mark and the fields.  NIL for any other call. */
static List *
counted_fields(const Aggref *call, Expr *mark)
{
	Expr *row = argument(call, 0);
	const CaseExpr *choice = (CaseExpr *) row;
	Expr *condition = NULL;
	List *inputs = NIL;
	ListCell *cell;

	if (IsA(row, CaseExpr) && choice->arg == NULL && list_length(choice->args) == 1 &&
		IsA(choice->defresult, Const) && ((Const *) choice->defresult)->constisnull)
	{
		condition = linitial_node(CaseWhen, choice->args)->expr;
		row = linitial_node(CaseWhen, choice->args)->result;
	}
	if (call->aggfnoid != F_COUNT_ANY || call->aggdistinct == NIL || !IsA(row, RowExpr) ||
		contain_volatile_functions((Node *) condition))
		return NIL;
	foreach(cell, lcons(mark, list_copy(((RowExpr *) row)->args)))
		inputs = lappend(inputs, aggregate_only_where(condition, lfirst(cell)));
	return inputs;
}

static List *
unfiltered_inputs(const Aggref *call, const AggregateFunction *function)
{
	Expr *mark = (Expr *) makeBoolConst(true, false);
	ListCell *cell;

	if (call->aggstar)
		return list_make1(mark);

	List *inputs = counted_fields(call, mark);

	if (inputs != NIL)
		return inputs;
	if (function->flags & AGGREGATE_PAIRS)
		return list_make2(argument(call, 0), argument(call, 1));
	if (!gathers(function))
		return list_make1(argument(call, 0));
	inputs = list_make2(mark, argument(call, 0));
	foreach(cell, sort_clauses(call))
		if (get_sortgroupclause_tle(lfirst(cell), call->args)->resno > 1)
			inputs = lappend(inputs, get_sortgroupclause_expr(lfirst(cell), call->args));
	return inputs;
}

List *
aggregate_inputs(const Expr *expr)
{
	const Aggref *call = (const Aggref *) expr;
	List *inputs = NIL;
	ListCell *cell;
	Oid fold;

	if (IsA(expr, Aggref))
		foreach(cell, unfiltered_inputs(call, find_function(call, &fold)))
			inputs = lappend(inputs, aggregate_only_where(call->aggfilter, lfirst(cell)));
	return inputs;
}

static bool
are_hashable(List *inputs)
{
	ListCell *cell;

	foreach(cell, inputs)
	{
		Oid equality = lookup_type_cache(exprType(lfirst(cell)), TYPECACHE_EQ_OPR)->eq_opr;

		if (!OidIsValid(equality) || !op_hashjoinable(equality, exprType(lfirst(cell))))
			return false;
	}
	return true;
}

const AggregateFunction *
aggregate_function(const Aggref *call, Oid *fold)
{
	const AggregateFunction *function = find_function(call, fold);

	if (function == NULL || (function->accepts != NULL && !function->accepts(call)))
		return NULL;

	List *inputs = unfiltered_inputs(call, function);
	bool sorts = gathers(function) || call->aggkind == AGGKIND_ORDERED_SET;

	if (call->aggorder != NIL && !sorts)
		return NULL;
	if (call->aggorder != NIL && (function->flags & AGGREGATE_DISTINCT) && list_length(inputs) > 2)
		return NULL;
	if ((sorts && !has_plain_order(call)) ||
		(aggregate_is_distinct(call, function) && !are_hashable(inputs)) ||
		(list_length(inputs) > 1 && contain_volatile_functions((Node *) call->aggfilter)))
		return NULL;
	return function;
}

/* The rows of a CTE that is planned by itself may have been sorted too. */
static bool
reads_sorted_rows(const PlannerInfo *root)
{
	check_stack_depth();
	for (int i = 1; i < root->simple_rel_array_size; i++)
	{
		const RelOptInfo *rel = root->simple_rel_array[i];

		if (rel != NULL && (rel->rtekind == RTE_CTE ||
							(rel->subroot != NULL && (rel->subroot->parse->sortClause != NIL ||
													  rel->subroot->parse->hasWindowFuncs ||
													  reads_sorted_rows(rel->subroot)))))
			return true;
	}
	return false;
}

bool
aggregate_calls_run(const PlannerInfo *root, List *calls)
{
	ListCell *cell;
	Oid fold;

	foreach(cell, calls)
	{
		const Aggref *call = lfirst(cell);

		if (IsA(call, GroupingFunc))
			continue;

		const AggregateFunction *function =
			IsA(call, Aggref) ? aggregate_function(call, &fold) : NULL;

		if (function == NULL || (gathers(function) && call->aggorder == NIL &&
								 call->aggdistinct == NIL && reads_sorted_rows(root)))
			return false;
	}
	return true;
}

void
aggregate_prepare_parts(Parts *parts, const Aggref *call, const AggregateFunction *function)
{
	bool sorts = gathers(function) || call->aggkind == AGGKIND_ORDERED_SET;
	List *clauses = sorts ? sort_clauses(call) : NIL;
	OrderKey *order = palloc(list_length(clauses) * sizeof(OrderKey));
	Oid element = get_element_type(call->aggtype);
	int columns = 1;
	ListCell *cell;

	*parts = (Parts){.call = call,
					 .order = order,
					 .order_count = list_length(clauses),
					 .work = palloc0(sizeof(int64))};
	foreach(cell, clauses)
	{
		const SortGroupClause *clause = lfirst(cell);
		const TargetEntry *entry = get_sortgroupclause_tle(lfirst(cell), call->args);
		const Node *key = (Node *) entry->expr;
		ValueType type = value_type(exprType(key), exprTypmod(key));

		*order++ = order_key(entry->resno == 1 ? 0 : columns++, type, clause->sortop,
							 exprCollation(key), clause->nulls_first);
	}
	parts->spare = palloc(columns * sizeof(Column *));
	for (int i = 0; i < columns && gathers(function); i++)
		parts->spare[i] = column_create();
	if (OidIsValid(element))
	{
		parts->element = element;
		get_typlenbyvalalign(element, &parts->element_length, &parts->element_by_value,
							 &parts->element_alignment);
	}
}

Datum
aggregate_array(const Parts *parts, Datum *values, bool *nulls, int count)
{
	return PointerGetDatum(construct_md_array(values, nulls, 1, &count, &(int){1}, parts->element,
											  parts->element_length, parts->element_by_value,
											  parts->element_alignment));
}
