/*
 * step_node.c
 *		The node that runs a step on a batch.  It knows a function by the address of its entry.
 */
#include "vector/step.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "vector/nodes.h"
#include "vector/text.h"

#define MODEST_COUNT 256

typedef struct StepNode
{
	VectorExpr base;
	StepCall call;
	bool is_strict;
	uint64 generation;
	const Column **columns;
	StepArg *args;
	RowList present;
} StepNode;

static StepFunction *functions;

void
step_register(StepFunction *function)
{
	function->next = functions;
	functions = function;
}

static void
run_each(StepNode *node, Selection rows)
{
	Column *result = node->base.result;

	foreach_row(row, rows)
	{
		StepResult made = {0};

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < node->call.arg_count; i++)
			node->args[i] = (StepArg) STEP_ARG(node->columns[i]);
		if (!step_run(&node->call, node->args, &made))
			result->nulls[row] = result->has_nulls = true;
		result->values[row] = made.value;
		result->sizes[row] = made.size;
	}
}

static bool
texts_are_ascii(const StepNode *node)
{
	for (int i = 0; i < node->call.arg_count; i++)
	{
		const Column *column = node->columns[i];

		if (node->call.types[i].kind == VALUE_TEXT && !column->is_ascii &&
			!(node->base.args[i]->is_scalar && (column->nulls[0] || text_is_ascii(column, 0))))
			return false;
	}
	return true;
}

static const Column *
evaluate_step(VectorExpr *expr, Batch *batch, Selection rows)
{
	StepNode *node = (StepNode *) expr;
	StepCall *call = &node->call;
	Column *result = expr->result;

	rows =
		vector_evaluate_operands(expr, batch, rows, node->is_strict, node->columns, node->present);
	if (rows.count == 0)
		return result;
	if (node->generation != expr->context->generation)
		for (int i = 0; i < STEP_PREPARED_ARGS; i++)
			call->prepared[i].is_settled = false;
	node->generation = expr->context->generation;
	call->arena = &batch->arena;

	MemoryContext caller = MemoryContextSwitchTo(batch->arena.memory);

	if (call->function->loop != NULL && !call->is_recoded && call->arg_count <= STEP_INLINE_ARGS)
		call->function->loop(call, node->columns, rows, result);
	else
		run_each(node, rows);
	MemoryContextSwitchTo(caller);
	result->is_ascii = (call->function->flags & STEP_KEEPS_ASCII) && texts_are_ascii(node);
	return result;
}

/* Puts the elements of the last argument in its place.  False if they are not known yet. */
static bool
spread(List **args)
{
	Expr *last = llast(*args);

	*args = list_truncate(list_copy(*args), list_length(*args) - 1);
	if (IsA(last, ArrayExpr) && !((ArrayExpr *) last)->multidims)
	{
		*args = list_concat(*args, ((ArrayExpr *) last)->elements);
		return true;
	}
	if (!IsA(last, Const) || ((Const *) last)->constisnull)
		return false;

	ArrayType *array = DatumGetArrayTypeP(((Const *) last)->constvalue);
	ValueType type = value_type(ARR_ELEMTYPE(array), -1);
	ArrayIterator elements = array_create_iterator(array, 0, NULL);
	Datum value;
	bool is_null;

	while (list_length(*args) <= FUNC_MAX_ARGS && array_iterate(elements, &value, &is_null))
		*args = lappend(*args, makeConst(type.oid, -1, exprCollation((Node *) last), type.length,
										 value, is_null, type.by_value));
	return list_length(*args) <= FUNC_MAX_ARGS;
}

List *
vector_with_known_types(List *args)
{
	List *known = NIL;
	ListCell *cell;

	foreach(cell, args)
	{
		Const *literal = lfirst(cell);

		if (IsA(literal, Const) && literal->consttype == UNKNOWNOID)
			literal = makeConst(TEXTOID, -1, InvalidOid, -1,
								literal->constisnull
									? (Datum) 0
									: CStringGetTextDatum(DatumGetCString(literal->constvalue)),
								literal->constisnull, false);
		else if (exprType((Node *) literal) == UNKNOWNOID)
			return NIL;
		known = lappend(known, literal);
	}
	return known;
}

bool
vector_has_modest_counts(List *args)
{
	ListCell *cell;

	foreach(cell, args)
	{
		const Const *count = lfirst(cell);

		if (text_is_integer_type(exprType(lfirst(cell))) &&
			!(IsA(count, Const) && (int64) count->constvalue <= MODEST_COUNT))
			return false;
	}
	return true;
}

VectorExpr *
vector_compile_step(VectorContext *context, Expr *expr, Oid oid, List *args)
{
	const StepFunction *function = functions;
	FmgrInfo info;

	/* A domain is checked in step_call_on_datums. */
	if (oid < FirstNormalObjectId || get_typtype(exprType((Node *) expr)) == TYPTYPE_DOMAIN)
		return NULL;
	fmgr_info(oid, &info);
	while (function != NULL && function->entry != info.fn_addr)
		function = function->next;
	if (function == NULL ||
		(IsA(expr, FuncExpr) && ((FuncExpr *) expr)->funcvariadic && !spread(&args)) ||
		(args != NIL && (args = vector_with_known_types(args)) == NIL))
		return NULL;

	StepNode *node = vector_node(context, expr, sizeof(StepNode), args, evaluate_step);
	int count = list_length(args);

	vector_check_function(oid);
	context->may_fail |= !(function->flags & STEP_NEVER_FAILS) ||
						 ((function->flags & STEP_UTF8) && GetDatabaseEncoding() != PG_UTF8) ||
						 func_volatile(oid) == PROVOLATILE_VOLATILE;
	context->may_be_huge |= (function->flags & STEP_GROWS) && !vector_has_modest_counts(args);
	node->is_strict = info.fn_strict;
	node->args = palloc(count * sizeof(StepArg));
	node->columns = palloc((count + STEP_INLINE_ARGS) * sizeof(Column *));
	for (int i = 0; i < STEP_INLINE_ARGS; i++)
		node->columns[i] = node->base.result;
	node->call = (StepCall){
		.arg_count = count, .types = palloc(count * sizeof(ValueType)), .type = node->base.type};
	for (int i = 0; i < count; i++)
	{
		node->call.types[i] = node->base.args[i]->type;
		if (i <= STEP_PREPARED_ARGS && node->base.args[i]->is_scalar)
			node->call.scalars |= 1U << i;
	}
	step_begin(&node->call, function);
	return &node->base;
}
