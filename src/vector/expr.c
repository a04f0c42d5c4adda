/*
 * expr.c
 *		Compiles an expression to a tree of nodes that each work on a column.
 */
#include "vector/nodes.h"

#include "catalog/objectaccess.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "settings.h"

typedef struct ColumnNode
{
	VectorExpr base;
	AttrNumber attribute;
} ColumnNode;

VectorContext *
vector_context(PlanState *parent, TupleDesc descriptor, Oid table)
{
	VectorContext *context = palloc(sizeof(VectorContext));

	*context = (VectorContext){.parent = parent,
							   .descriptor = descriptor,
							   .table = table,
							   .generation = 1,
							   .row_context = CreateExprContext(parent->state)};
	return context;
}

void *
vector_node(VectorContext *context, Expr *expr, size_t size, List *args,
			const Column *(*evaluate)(VectorExpr *, Batch *, Selection))
{
	VectorExpr *node = palloc0(size);

	node->evaluate = evaluate;
	node->context = context;
	node->type = value_type(exprType((Node *) expr), exprTypmod((Node *) expr));
	node->result = column_create();
	vector_compile_operands(node, args);
	return node;
}

void
vector_compile_operands(VectorExpr *node, List *args)
{
	ListCell *cell;

	node->args = palloc(list_length(args) * sizeof(VectorExpr *));
	foreach(cell, args)
		node->args[node->arg_count++] = vector_compile(node->context, lfirst(cell));
}

void
vector_check_function(Oid function)
{
	AclResult result = compat_function_aclcheck(function, GetUserId(), ACL_EXECUTE);

	if (result != ACLCHECK_OK)
		aclcheck_error(result, OBJECT_FUNCTION, get_func_name(function));
	InvokeFunctionExecuteHook(function);
}

static const Column *
evaluate_column(VectorExpr *expr, Batch *batch, Selection rows)
{
	return batch->column(batch, ((ColumnNode *) expr)->attribute);
}

static VectorExpr *
compile_column(VectorContext *context, Var *var)
{
	if (var->varattno <= 0)
		return NULL;

	ColumnNode *node = palloc(sizeof(ColumnNode));

	node->base = (VectorExpr){.evaluate = evaluate_column,
							  .context = context,
							  .type = value_type(var->vartype, var->vartypmod)};
	node->attribute = var->varattno;
	return &node->base;
}

/* A change of label is free if both types are held alike; integer to oid, say, is not. */
static VectorExpr *
compile_relabel(VectorContext *context, RelabelType *relabel)
{
	ValueType type = value_type(relabel->resulttype, relabel->resulttypmod);

	if (value_type(exprType((Node *) relabel->arg), -1).kind != type.kind)
		return NULL;

	VectorExpr *node = vector_compile(context, relabel->arg);

	/* A fallback stores its values by this type, and they are alike for that too. */
	node->type.oid = type.oid;
	node->type.typmod = type.typmod;
	return node;
}

static VectorExpr *
compile_node(VectorContext *context, Expr *expr)
{
	switch (nodeTag(expr))
	{
		case T_Var:
			return compile_column(context, (Var *) expr);
		case T_RelabelType:
			return compile_relabel(context, (RelabelType *) expr);
		case T_OpExpr:
			return vector_compile_call(context, expr, ((OpExpr *) expr)->opfuncid,
									   ((OpExpr *) expr)->inputcollid, ((OpExpr *) expr)->args);
		case T_FuncExpr:
			return vector_compile_call(context, expr, ((FuncExpr *) expr)->funcid,
									   ((FuncExpr *) expr)->inputcollid, ((FuncExpr *) expr)->args);
		case T_ScalarArrayOpExpr:
			return vector_compile_in_list(context, (ScalarArrayOpExpr *) expr);
		case T_BoolExpr:
			return vector_compile_bool(context, (BoolExpr *) expr);
		case T_NullTest:
			return vector_compile_null_test(context, (NullTest *) expr);
		case T_BooleanTest:
			return vector_compile_boolean_test(context, (BooleanTest *) expr);
		case T_CoerceViaIO:
			return vector_compile_text_cast(context, (CoerceViaIO *) expr);
		case T_CaseExpr:
			return vector_compile_case(context, (CaseExpr *) expr);
		case T_NullIfExpr:
			return vector_compile_null_if(context, (NullIfExpr *) expr);
		case T_MinMaxExpr:
			return vector_compile_extreme(context, (MinMaxExpr *) expr);
		case T_DistinctExpr:
			return vector_compile_distinct(context, (DistinctExpr *) expr);
		case T_CoalesceExpr:
			return vector_compile_coalesce(context, (CoalesceExpr *) expr);
		case T_SubscriptingRef:
			return vector_compile_subscript(context, (SubscriptingRef *) expr);
		case T_FieldSelect:
			return vector_compile_field(context, (FieldSelect *) expr);
		default:
			return NULL;
	}
}

/* PostgreSQL's functions that are like a step with STEP_GROWS. */
static bool
calls_for_huge(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	if (IsA(node, FuncExpr) && !vector_has_modest_counts(((FuncExpr *) node)->args))
		switch (((FuncExpr *) node)->funcid)
		{
			case F_REPEAT:
			case F_LPAD_TEXT_INT4_TEXT:
			case F_RPAD_TEXT_INT4_TEXT:
				return true;
			default:
				break;
		}
	return expression_tree_walker(node, calls_for_huge, unused);
}

static VectorExpr *
compile_or_fall_back(VectorContext *context, Expr *expr)
{
	VectorExpr *node = settings.vectorize == VECTORIZE_OFF ? NULL : compile_node(context, expr);

	if (node == NULL)
	{
		node = vector_compile_fallback(context, expr);
		context->may_be_huge |= calls_for_huge((Node *) expr, NULL);
	}
	context->makes_values |= node->evaluate != evaluate_column && vector_type_points(&node->type);
	return node;
}

VectorExpr *
vector_compile(VectorContext *context, Expr *expr)
{
	check_stack_depth();

	if (expr == context->subject)
		return vector_compile_subject(context);
	if (vector_is_scalar(expr))
		return vector_compile_scalar(context, expr);

	if (context->depth == 0)
		context->makes_values = context->may_be_huge = false;

	int fallback_count = list_length(context->fallbacks);

	context->depth++;

	VectorExpr *node = compile_or_fall_back(context, expr);

	if (--context->depth > 0)
		return node;

	/* Huge values are made and used up a row at a time. */
	if (context->may_be_huge)
	{
		context->fallbacks = list_truncate(context->fallbacks, fallback_count);
		node = vector_compile_fallback(context, expr);
	}
	return context->makes_values ? vector_pace(node, expr, context->may_be_huge) : node;
}

Selection
vector_select(VectorExpr *condition, Batch *batch, Selection rows, uint16 *space)
{
	int count = 0;

	if (rows.count == 0)
		return rows;

	const Column *truth = vector_evaluate(condition, batch, rows);

	rows = selection_not_null(rows, truth, space);
	foreach_row(row, rows)
	{
		space[count] = row;
		count += (int) truth->values[row].integer;
	}
	return (Selection){space, count};
}
