/*
 * nested.c
 *		Kernels that look into arrays, rows and jsonb.  A column holds those flat and untoasted.
 */
#include "value/decimal.h"
#include "vector/nodes.h"
#include "vector/text.h"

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

/* False for anything but an object.  *found is NULL if it lacks the key. */
static ALWAYS_INLINE bool
look_up(const KernelCall *call, size_t row, JsonbValue **found)
{
	Jsonb *object = (Jsonb *) DatumGetPointer(ARG(0).datum);

	if (!JB_ROOT_IS_OBJECT(object))
		return false;
	*found = getKeyJsonValueFromContainer(&object->root, ARG(1).text, ARG_SIZE(1), *found);
	return true;
}

DEFINE_KERNEL(has_key)
{
	JsonbValue *found = &(JsonbValue){0};
	bool is_object = look_up(call, row, &found);

	result->integer = found != NULL;
	return is_object;
}

DEFINE_KERNEL(text_of_key)
{
	JsonbValue *found = &(JsonbValue){0};

	if (!look_up(call, row, &found))
		return false;
	if (found == NULL || found->type == jbvNull)
		kernel_set_null(call, row);
	else if (found->type == jbvString)
	{
		*size = found->val.string.len;
		result->text = memcpy(arena_allocate(call->arena, *size), found->val.string.val, *size);
	}
	else if (found->type == jbvNumeric && !VARATT_IS_EXTENDED(found->val.numeric) &&
			 decimal_from_numeric(found->val.numeric, &result->integer, size))
		result->text = text_of_value(&decimal_type, *result, size, call->arena);
	else
		return false;
	return true;
}

const Kernel nested_kernels[] = {
	KERNEL(F_CARDINALITY, count_elements, 0),
	KERNEL(F_JSONB_EXISTS, has_key, 0),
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
