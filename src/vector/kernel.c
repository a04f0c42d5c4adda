/*
 * kernel.c
 *		The node that calls a kernel: it deals with nulls, and with the rows that the kernel
 *		rejects.
 */
#include "vector/kernel.h"

#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "vector/nodes.h"

typedef struct CallNode
{
	VectorExpr base;
	const Kernel *kernel;
	KernelCall call;
	RowList present;
	FmgrInfo function;
} CallNode;

static const struct
{
	const Kernel *kernels;
	bool may_fail; /* at some rows and not at others */
} tables[] = {
	{compare_kernels, false},	{compare_datum_kernels, false}, {like_kernels, false},
	{arithmetic_kernels, true}, {decimal_kernels, true},		{cast_kernels, true},
	{text_kernels, true},		{date_kernels, true},			{nested_kernels, false},
	{text_edit_kernels, true},	{regex_kernels, true},			{date_format_kernels, true},
	{interval_kernels, true},	{delegated_kernels, true},
};

static const Kernel *
find_kernel(Oid function, Oid collation, List *args, bool *may_fail)
{
	for (size_t i = 0; i < lengthof(tables) && list_length(args) <= KERNEL_MAX_ARGS; i++)
		for (const Kernel *kernel = tables[i].kernels; OidIsValid(kernel->function); kernel++)
			if (kernel->function == function &&
				(kernel->accepts == NULL || kernel->accepts(collation, args)))
			{
				*may_fail |= tables[i].may_fail;
				return kernel;
			}
	return NULL;
}

void
kernel_reject_all(KernelCall *call)
{
	foreach_row(row, call->rows)
		kernel_reject(call, row);
}

void *
kernel_prepared(KernelCall *call, int arg, void *(*prepare)(KernelCall *call, const char *text))
{
	const VectorExpr *expr = call->expr;

	if ((call->generation != expr->context->generation || call->zone != session_timezone) &&
		(arg < 0 || expr->args[arg]->is_scalar))
	{
		MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext((void *) expr));

		if (call->state_arena.memory == NULL)
			arena_init(&call->state_arena);
		arena_reset(&call->state_arena);
		MemoryContextSwitchTo(call->state_arena.memory);
		call->state = prepare(
			call,
			arg < 0 ? NULL : pnstrdup(call->args[arg]->values[0].text, call->args[arg]->sizes[0]));
		call->generation = expr->context->generation;
		call->zone = session_timezone;
		MemoryContextSwitchTo(caller);
	}
	if (call->state == NULL)
		kernel_reject_all(call);
	return call->state;
}

bool
kernel_bytes_decide(Oid collation, List *args)
{
	return OidIsValid(collation) && get_collation_isdeterministic(collation);
}

static void
call_for_rejects(CallNode *node)
{
	KernelCall *call = &node->call;
	const VectorExpr *expr = &node->base;
	MemoryContext scratch = expr->context->row_context->ecxt_per_tuple_memory;
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Selection rejects = {call->rejects, call->reject_count};
	LOCAL_FCINFO(info, KERNEL_MAX_ARGS);

	foreach_row(row, rejects)
	{
		CHECK_FOR_INTERRUPTS();
		InitFunctionCallInfoData(*info, &node->function, expr->arg_count, call->collation, NULL,
								 NULL);
		for (int i = 0; i < expr->arg_count; i++)
			info->args[i] =
				(NullableDatum){column_datum(&expr->args[i]->type, call->args[i], (int) row),
								call->args[i]->nulls[row]};

		Datum value = FunctionCallInvoke(info);

		column_store(&expr->type, call->result, (int) row, value, info->isnull, call->arena);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
}

Selection
vector_evaluate_operands(VectorExpr *expr, Batch *batch, Selection rows, bool is_strict,
						 const Column **columns, uint16 *space)
{
	Column *result = expr->result;

	check_stack_depth();
	column_clear(result);
	for (int i = 0; i < expr->arg_count; i++)
	{
		const Column *arg = columns[i] = vector_evaluate(expr->args[i], batch, rows);

		if (!arg->has_nulls || !is_strict)
			continue;
		result->has_nulls = true;
		foreach_row(row, rows)
			result->nulls[row] |= arg->nulls[row];
	}
	return selection_not_null(rows, result, space);
}

static const Column *
evaluate_call(VectorExpr *expr, Batch *batch, Selection rows)
{
	CallNode *node = (CallNode *) expr;
	KernelCall *call = &node->call;

	call->rows = vector_evaluate_operands(expr, batch, rows, node->function.fn_strict, call->args,
										  node->present);
	call->arena = &batch->arena;
	call->reject_count = 0;
	if (call->rows.count > 0)
		node->kernel->run(call);
	if (call->reject_count > 0)
		call_for_rejects(node);
	return expr->result;
}

VectorExpr *
vector_compile_call(VectorContext *context, Expr *expr, Oid function, Oid collation, List *args)
{
	/* These two look up the types of their arguments in the call. */
	if ((function == F_CONCAT || function == F_CONCAT_WS) && IsA(expr, FuncExpr))
	{
		if ((args = vector_with_known_types(args)) == NIL)
			return NULL;
		expr = memcpy(palloc(sizeof(FuncExpr)), expr, sizeof(FuncExpr));
		((FuncExpr *) expr)->args = args;
	}

	const Kernel *kernel = find_kernel(function, collation, args, &context->may_fail);

	if (kernel == NULL)
		return vector_compile_step(context, expr, function, args);

	CallNode *node = vector_node(context, expr, sizeof(CallNode), args, evaluate_call);

	vector_check_function(function);
	fmgr_info(function, &node->function);
	fmgr_info_set_expr((Node *) expr, &node->function);
	node->kernel = kernel;
	node->call.expr = &node->base;
	node->call.variant = kernel->variant;
	node->call.collation = collation;
	node->call.result = node->base.result;
	return &node->base;
}

bool
kernel_has_symbol(Oid function, const char *symbol)
{
	char *library;
	char *name;

	fmgr_symbol(function, &library, &name);
	return library != NULL && strcmp(name, symbol) == 0;
}
