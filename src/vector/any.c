/*
 * any.c
 *		x op ANY (array) and x op ALL (array), where that is not a search of a constant list.
 */
#include "vector/nodes.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/array.h"
#include "utils/lsyscache.h"

#include "vector/compare.h"

#define MOST_SPELLED_OUT 64

typedef struct MemberNode
{
	VectorExpr base;
	bool negated;
} MemberNode;

/* As an OR or an AND, with a term for each element.  Such is LIKE ANY. */
static VectorExpr *
spell_out(VectorContext *context, ScalarArrayOpExpr *expr)
{
	const Const *list = lsecond(expr->args);
	Expr *operand = linitial(expr->args);
	List *terms = NIL;
	Datum value;
	bool is_null;

	if (!IsA(list, Const) || list->constisnull || !func_strict(expr->opfuncid) ||
		contain_volatile_functions((Node *) expr) || contain_subplans((Node *) operand))
		return NULL;

	ArrayType *array = DatumGetArrayTypeP(list->constvalue);
	int count = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
	ValueType type = value_type(ARR_ELEMTYPE(array), -1);

	/* An operand with such a list in it would be spelled out over and over. */
	if (count == 0 || count > MOST_SPELLED_OUT || context->is_spelling_out)
		return NULL;
	for (ArrayIterator each = array_create_iterator(array, 0, NULL);
		 array_iterate(each, &value, &is_null);)
	{
		Const *element = makeConst(ARR_ELEMTYPE(array), -1, list->constcollid, type.length, value,
								   is_null, type.by_value);
		Expr *term = make_opclause(expr->opno, BOOLOID, false, operand, &element->xpr, InvalidOid,
								   expr->inputcollid);

		((OpExpr *) term)->opfuncid = expr->opfuncid;
		terms = lappend(terms, term);
	}
	context->is_spelling_out = true;

	VectorExpr *node =
		vector_compile(context, list_length(terms) == 1
									? linitial(terms)
									: makeBoolExpr(expr->useOr ? OR_EXPR : AND_EXPR, terms, -1));

	context->is_spelling_out = false;
	return node;
}

static ALWAYS_INLINE bool
has_member(const ArrayType *array, int count, ValueKind kind, Value wanted, int32 size)
{
	const char *element = ARR_DATA_PTR(array);
	bool found = false;

	for (int i = 0; i < count && !found; i++)
		if (kind == VALUE_TEXT)
		{
			found = (int32) VARSIZE_ANY_EXHDR(element) == size &&
					memcmp(VARDATA_ANY(element), wanted.text, size) == 0;
			element += INTALIGN(VARSIZE_ANY(element));
		}
		else
			found = wanted.integer == (size == sizeof(int32) ? ((const int32 *) element)[i]
															 : ((const int64 *) element)[i]);
	return found;
}

static const Column *
evaluate_member(VectorExpr *expr, Batch *batch, Selection rows)
{
	const Column *columns[2];
	Column *result = expr->result;
	bool is_text = expr->args[0]->type.kind == VALUE_TEXT;

	vector_evaluate_operands(expr, batch, rows, false, columns, NULL);
	foreach_row(row, rows)
	{
		if (columns[1]->nulls[row])
		{
			result->nulls[row] = result->has_nulls = true;
			continue;
		}

		const ArrayType *array = (ArrayType *) DatumGetPointer(columns[1]->values[row].datum);
		int count = ARR_NDIM(array) == 1 ? ARR_DIMS(array)[0]
										 : ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
		int present = count;
		Value wanted = columns[0]->values[row];

		for (int i = 0; ARR_HASNULL(array) && i < count; i++)
			present -= !(ARR_NULLBITMAP(array)[i / 8] >> i % 8 & 1);
		if (columns[0]->nulls[row])
			present = 0;

		bool found =
			is_text ? has_member(array, present, VALUE_TEXT, wanted, columns[0]->sizes[row])
					: has_member(array, present, VALUE_INTEGER, wanted,
								 ARR_ELEMTYPE(array) == INT4OID ? sizeof(int32) : sizeof(int64));

		result->values[row].integer = found != ((MemberNode *) expr)->negated;
		result->has_nulls |= result->nulls[row] = !found && present < count;
	}
	return result;
}

VectorExpr *
vector_compile_any(VectorContext *context, ScalarArrayOpExpr *expr)
{
	int variant = compare_variant(expr->opfuncid, expr->inputcollid);
	Oid element = get_element_type(exprType(lsecond(expr->args)));

	if (variant != (expr->useOr ? COMPARE_EQUAL : COMPARE_UNEQUAL) ||
		(element != TEXTOID && element != INT4OID && element != INT8OID))
		return spell_out(context, expr);

	MemberNode *node =
		vector_node(context, &expr->xpr, sizeof(MemberNode), expr->args, evaluate_member);

	vector_check_function(expr->opfuncid);
	node->negated = !expr->useOr;
	return &node->base;
}
