/*
 * text_cast.c
 *		Casts from and to text.  They use the reader's fast parsers; but unlike a file, a cast is
 *		subject to the session's settings, so the rest goes straight to the input function.
 */
#include "vector/nodes.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "value/parse.h"
#include "vector/text.h"

typedef struct TextCastNode
{
	VectorExpr base;
	FmgrInfo output;
	FmgrInfo input;
	Oid input_parameter;
} TextCastNode;

static void
write_texts(TextCastNode *node, const Column *operand, Selection rows, Arena *arena)
{
	const ValueType *type = &node->base.args[0]->type;
	Column *result = node->base.result;

	foreach_row(row, rows)
	{
		result->sizes[row] = operand->sizes[row];
		result->values[row].text =
			text_of_value(type, operand->values[row], &result->sizes[row], arena);
		if (result->values[row].text != NULL)
			continue;

		char *text = OutputFunctionCall(&node->output, column_datum(type, operand, (int) row));

		result->sizes[row] = (int32) strlen(text);
		result->values[row].text =
			memcpy(arena_allocate(arena, result->sizes[row]), text, result->sizes[row]);
		MemoryContextReset(CurrentMemoryContext);
	}
}

/* Returns the other rows. */
static Selection
take_short_numbers(const ValueType *type, const Column *texts, Selection rows, Column *result,
				   uint16 *space)
{
	ShortFields fields;

	foreach_row(row, rows)
		short_set(&fields, row_at, texts->values[row].text, texts->sizes[row]);
	return value_parse_short(type, &fields, result, rows, space);
}

static const Column *
evaluate_text_cast(VectorExpr *expr, Batch *batch, Selection rows)
{
	TextCastNode *node = (TextCastNode *) expr;
	const Column *operand = vector_evaluate(expr->args[0], batch, rows);
	Column *result = expr->result;
	RowList present;
	RowList rejected;

	column_clear(result);
	if (operand->has_nulls)
		column_copy(result, operand, rows);
	rows = selection_not_null(rows, operand, present);

	MemoryContext caller = MemoryContextSwitchTo(expr->context->row_context->ecxt_per_tuple_memory);

	if (expr->args[0]->type.kind != VALUE_TEXT)
		write_texts(node, operand, rows, &batch->arena);
	else
	{
		if (value_has_short_form(&expr->type))
			rows = take_short_numbers(&expr->type, operand, rows, result, present);
		column_copy(result, operand, rows);
	}

	/* The fast parser takes a time without an offset for UTC. */
	if (expr->type.oid != TIMESTAMPTZOID && expr->type.kind != VALUE_DATUM)
		rows = value_parse_fast(&expr->type, result, rows, rejected, &batch->arena);
	foreach_row(row, rows)
	{
		Datum value =
			InputFunctionCall(&node->input, pnstrdup(result->values[row].text, result->sizes[row]),
							  node->input_parameter, -1);

		column_store(&expr->type, result, (int) row, value, false, &batch->arena);
		MemoryContextReset(CurrentMemoryContext);
		CHECK_FOR_INTERRUPTS();
	}
	MemoryContextSwitchTo(caller);
	return result;
}

VectorExpr *
vector_compile_text_cast(VectorContext *context, CoerceViaIO *cast)
{
	Oid from = exprType((Node *) cast->arg);
	ValueType to = value_type(cast->resulttype, -1);
	Oid function;
	bool is_varlena;

	if (value_type(from, -1).oid >= FirstNormalObjectId ||
		cast->resulttype >= FirstNormalObjectId || to.oid != cast->resulttype)
		return NULL;

	TextCastNode *node = vector_node(context, &cast->xpr, sizeof(TextCastNode),
									 list_make1(cast->arg), evaluate_text_cast);

	getTypeOutputInfo(from, &function, &is_varlena);
	fmgr_info(function, &node->output);
	getTypeInputInfo(to.oid, &function, &node->input_parameter);
	fmgr_info(function, &node->input);
	context->may_fail = true;
	return &node->base;
}
