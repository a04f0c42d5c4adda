/*
 * making.c
 *		Nodes of a query that PostgreSQL has no function to make.
 */
#include "rewrite/making.h"

#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_relation.h"
#include "utils/lsyscache.h"

Node *
making_link(SubLinkType type, Query *query)
{
	SubLink *link = makeNode(SubLink);

	link->subLinkType = type;
	link->subselect = (Node *) query;
	link->location = -1;
	return (Node *) link;
}

Expr *
making_null_test(Node *operand, NullTestType type)
{
	NullTest *test = makeNode(NullTest);

	test->arg = (Expr *) operand;
	test->nulltesttype = type;
	test->location = -1;
	return &test->xpr;
}

Expr *
making_integer(int32 value)
{
	return &makeConst(INT4OID, -1, InvalidOid, sizeof(int32), Int32GetDatum(value), false, true)
				->xpr;
}

Expr *
making_bigint(int64 value)
{
	return &makeConst(INT8OID, -1, InvalidOid, sizeof(int64), Int64GetDatum(value), false, true)
				->xpr;
}

Expr *
making_coalesce(Expr *value, Expr *otherwise)
{
	CoalesceExpr *choice = makeNode(CoalesceExpr);

	choice->coalescetype = exprType((Node *) value);
	choice->coalescecollid = exprCollation((Node *) value);
	choice->args = list_make2(value, otherwise);
	choice->location = -1;
	return &choice->xpr;
}

Expr *
making_aggregate(Oid function, Expr *argument)
{
	Aggref *call = makeNode(Aggref);

	call->aggfnoid = function;
	call->aggtype = get_func_rettype(function);
	call->aggstar = argument == NULL;
	call->aggkind = AGGKIND_NORMAL;
	call->aggno = call->aggtransno = call->location = -1;
	if (argument != NULL)
	{
		call->aggcollid = call->inputcollid = exprCollation((Node *) argument);
		call->aggargtypes = list_make1_oid(exprType((Node *) argument));
		call->args = list_make1(makeTargetEntry(argument, 1, NULL, false));
	}
	return &call->xpr;
}

List *
making_from(Query *query, Query *subquery, const char *alias)
{
	ParseNamespaceItem *item = addRangeTableEntryForSubquery(make_parsestate(NULL), subquery,
															 makeAlias(alias, NIL), false, true);
	RangeTblRef *reference = makeNode(RangeTblRef);
	List *columns = NIL;
	ListCell *cell;

	reference->rtindex = 1;
	query->commandType = CMD_SELECT;
	query->rtable = list_make1(item->p_rte);
	query->jointree = makeFromExpr(list_make1(reference), NULL);
	foreach(cell, subquery->targetList)
	{
		TargetEntry *entry = lfirst(cell);

		if (!entry->resjunk)
			columns = lappend(columns, makeTargetEntry(&makeVarFromTargetEntry(1, entry)->xpr,
													   entry->resno, entry->resname, false));
	}
	return columns;
}
