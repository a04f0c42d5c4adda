/*
 * nested.c
 *		Kernels that look into arrays, rows and jsonb.  A column holds those flat and untoasted.
 */
#include "vector/kernel.h"
#include "vector/nodes.h"

#include "access/htup_details.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/jsonb.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

typedef struct SubscriptNode
{
	VectorExpr base;
	char alignment;
	RowList present;
} SubscriptNode;

typedef struct FieldNode
{
	VectorExpr base;
	AttrNumber number;
	TupleDesc descriptor;
} FieldNode;

DEFINE_KERNEL(count_elements)
{
	const ArrayType *array = (ArrayType *) DatumGetPointer(ARG(0).datum);

	if (ARR_NDIM(array) != 1)
		return false;
	result->integer = ARR_DIMS(array)[0];
	return true;
}

/* Only for a key that holds a string. */
DEFINE_KERNEL(text_of_key)
{
	Jsonb *object = (Jsonb *) DatumGetPointer(ARG(0).datum);
	JsonbValue found;

	if (!JB_ROOT_IS_OBJECT(object) ||
		getKeyJsonValueFromContainer(&object->root, ARG(1).text, ARG_SIZE(1), &found) == NULL ||
		found.type != jbvString)
		return false;
	*size = found.val.string.len;
	result->text = memcpy(arena_allocate(call->arena, *size), found.val.string.val, *size);
	return true;
}

const Kernel nested_kernels[] = {
	KERNEL(F_CARDINALITY, count_elements, 0),
	KERNEL(F_JSONB_OBJECT_FIELD_TEXT, text_of_key, 0),
	{0},
};

/* The subscript of a null array is not evaluated. */
static const Column *
evaluate_subscript(VectorExpr *expr, Batch *batch, Selection rows)
{
	SubscriptNode *node = (SubscriptNode *) expr;
	Column *result = expr->result;

	check_stack_depth();

	const Column *arrays = vector_evaluate(expr->args[0], batch, rows);
	const Column *places =
		vector_evaluate(expr->args[1], batch, selection_not_null(rows, arrays, node->present));

	column_clear(result);
	foreach_row(row, rows)
	{
		bool is_null = arrays->nulls[row] || places->nulls[row];
		int place = is_null ? 0 : (int) places->values[row].integer;
		Datum element =
			is_null ? 0
					: array_get_element(arrays->values[row].datum, 1, &place, -1, expr->type.length,
										expr->type.by_value, node->alignment, &is_null);

		column_store(&expr->type, result, (int) row, element, is_null, &batch->arena);
	}
	return result;
}

VectorExpr *
vector_compile_subscript(VectorContext *context, SubscriptingRef *expr)
{
	if (expr->refassgnexpr != NULL || expr->reflowerindexpr != NIL ||
		list_length(expr->refupperindexpr) != 1 ||
		!OidIsValid(get_element_type(expr->refcontainertype)) ||
		get_typlen(expr->refcontainertype) != -1)
		return NULL;

	SubscriptNode *node =
		vector_node(context, &expr->xpr, sizeof(SubscriptNode),
					lcons(expr->refexpr, list_copy(expr->refupperindexpr)), evaluate_subscript);
	int16 length;
	bool by_value;

	get_typlenbyvalalign(expr->refelemtype, &length, &by_value, &node->alignment);
	return &node->base;
}

static const Column *
evaluate_field(VectorExpr *expr, Batch *batch, Selection rows)
{
	const FieldNode *node = (FieldNode *) expr;
	const Column *records;
	RowList space;

	rows = vector_evaluate_operands(expr, batch, rows, true, &records, space);
	foreach_row(row, rows)
	{
		HeapTupleHeader header = (HeapTupleHeader) DatumGetPointer(records->values[row].datum);
		HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header), .t_data = header};
		bool is_null;
		Datum field = heap_getattr(&tuple, node->number, node->descriptor, &is_null);

		column_store(&expr->type, expr->result, (int) row, field, is_null, &batch->arena);
	}
	return expr->result;
}

/* Only of a named type, whose rows all have one layout. */
VectorExpr *
vector_compile_field(VectorContext *context, FieldSelect *expr)
{
	Oid type = exprType((Node *) expr->arg);

	if (get_typtype(type) != TYPTYPE_COMPOSITE || expr->fieldnum <= 0)
		return NULL;

	TupleDesc descriptor = lookup_rowtype_tupdesc_copy(type, -1);

	if (expr->fieldnum > descriptor->natts ||
		TupleDescAttr(descriptor, expr->fieldnum - 1)->atttypid != expr->resulttype)
		return NULL;

	FieldNode *node =
		vector_node(context, &expr->xpr, sizeof(FieldNode), list_make1(expr->arg), evaluate_field);

	node->number = expr->fieldnum;
	node->descriptor = descriptor;
	return &node->base;
}
