/*
 * null_safe.c
 *		Keys for a join in which a null matches a null.
 */
#include "join/null_safe.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "rewrite/making.h"
#include "value/type.h"

static bool
tests_for_null(List *tests, Node *operand)
{
	Node *bare = IsA(operand, RelabelType) ? (Node *) ((RelabelType *) operand)->arg : operand;
	ListCell *cell;

	foreach(cell, tests)
	{
		const NullTest *test = lfirst(cell);

		if (IsA(test, NullTest) && test->nulltesttype == IS_NULL && equal(test->arg, bare))
			return true;
	}
	return false;
}

/* The operator of either spelling, or NULL. */
static OpExpr *
find_comparison(Expr *condition)
{
	if (is_notclause(condition) && IsA(get_notclausearg(condition), DistinctExpr))
		return (OpExpr *) get_notclausearg(condition);
	if (!is_orclause(condition) || list_length(((BoolExpr *) condition)->args) != 2)
		return NULL;

	List *arms = ((BoolExpr *) condition)->args;
	int place = is_andclause(linitial(arms));
	OpExpr *equality = list_nth(arms, place);
	BoolExpr *nulls = list_nth(arms, !place);

	return is_opclause(equality) && list_length(equality->args) == 2 && is_andclause(nulls) &&
				   tests_for_null(nulls->args, linitial(equality->args)) &&
				   tests_for_null(nulls->args, lsecond(equality->args))
			   ? equality
			   : NULL;
}

/* NULL if its type has no zero. */
static Expr *
or_zero(Expr *operand)
{
	ValueType type = value_type(exprType((Node *) operand), -1);
	Oid function;
	Oid parameter;

	if (type.kind == VALUE_DATUM || type.oid != exprType((Node *) operand))
		return NULL;
	getTypeInputInfo(type.oid, &function, &parameter);

	Datum zero = type.by_value ? 0 : OidInputFunctionCall(function, "0", parameter, -1);

	return making_coalesce(operand, &makeConst(type.oid, -1, exprCollation((Node *) operand),
											   type.length, zero, false, type.by_value)
										 ->xpr);
}

OpExpr *
null_safe_key(Expr *condition)
{
	const OpExpr *comparison = find_comparison(condition);
	Expr *left = comparison ? or_zero(linitial(comparison->args)) : NULL;
	Expr *right = left ? or_zero(lsecond(comparison->args)) : NULL;

	return right ? (OpExpr *) make_opclause(comparison->opno, BOOLOID, false, left, right,
											InvalidOid, comparison->inputcollid)
				 : NULL;
}
