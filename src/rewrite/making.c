/*
 * making.c
 *		Nodes of a query that PostgreSQL has no function to make.
 */
#include "rewrite/making.h"

#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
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
