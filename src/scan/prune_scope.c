/*
 * prune_scope.c
 *		Names the one directory that conditions such as day = $1 can keep.
 */
#include "scan/prune_scope.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "table/partition.h"

/* In a transaction: those of one query, at planning and at execution. */
#define PLAIN_LISTINGS 2

static Expr *
bare(Expr *expr)
{
	return IsA(expr, RelabelType) ? ((RelabelType *) expr)->arg : expr;
}

/* Are values equal only if they are printed alike? */
static bool
is_plain_equality(const OpExpr *comparison)
{
	static const Oid functions[] = {F_INT2EQ,  F_INT24EQ, F_INT28EQ, F_INT42EQ, F_INT4EQ,
									F_INT48EQ, F_INT82EQ, F_INT84EQ, F_INT8EQ,	F_DATE_EQ};

	for (size_t i = 0; i < lengthof(functions); i++)
		if (comparison->opfuncid == functions[i])
			return true;
	return comparison->opfuncid == F_TEXTEQ && OidIsValid(comparison->inputcollid) &&
		   get_collation_isdeterministic(comparison->inputcollid);
}

/* It is computed without the conditions that guard it, so it must not be able to fail. */
static Expr *
find_value(AttrNumber key, List *conditions)
{
	ListCell *cell;

	foreach(cell, conditions)
	{
		const OpExpr *comparison = lfirst(cell);

		for (int side = 0; side < 2 && IsA(comparison, OpExpr) && is_plain_equality(comparison);
			 side++)
		{
			const Expr *column = bare(list_nth(comparison->args, side));
			Expr *value = list_nth(comparison->args, 1 - side);

			if (IsA(column, Var) && ((Var *) column)->varattno == key &&
				(IsA(bare(value), Const) || IsA(bare(value), Param)))
				return value;
		}
	}
	return NULL;
}

List *
prune_scope_compile(const Table *table, List *conditions, PlanState *parent)
{
	List *values = NIL;

	for (int key = 0; key < table->key_count; key++)
	{
		Expr *value = find_value(table->keys[key], conditions);

		if (value == NULL)
			break;
		values = lappend(values, ExecInitExpr(value, parent));
	}
	return values;
}

static bool
is_asked_often(void)
{
	static TimestampTz transaction;
	static int64 listings;

	if (transaction != GetCurrentTransactionStartTimestamp())
		listings = 0;
	transaction = GetCurrentTransactionStartTimestamp();
	return ++listings > PLAIN_LISTINGS;
}

/* An integer that the key can't hold names another directory, which the conditions then reject. */
static Datum
convert(Datum value, Oid from, Oid to)
{
	if (from != INT2OID && from != INT4OID && from != INT8OID)
		return value;

	int64 number = from == INT2OID	 ? DatumGetInt16(value)
				   : from == INT4OID ? DatumGetInt32(value)
									 : DatumGetInt64(value);

	return to == INT2OID   ? Int16GetDatum((int16) number)
		   : to == INT4OID ? Int32GetDatum((int32) number)
						   : Int64GetDatum(number);
}

Scope *
prune_scope(const Table *table, List *values, const ValueParser *parsers, ExprContext *context)
{
	char *directory = "";
	ListCell *cell;

	if (values == NIL || !is_asked_often())
		return NULL;
	foreach(cell, values)
	{
		ExprState *state = lfirst(cell);
		int key = foreach_current_index(cell);
		bool is_null;
		Datum value = ExecEvalExpr(state, context, &is_null);

		if (is_null)
			return NULL;
		value = convert(value, exprType((Node *) state->expr), parsers[key].type.oid);
		directory = path_join(directory, partition_spell(table, key, &parsers[key], value, false));
	}
	return scope_of(list_make1(directory));
}
