/*
 * in_list.c
 *		x = ANY (array) and x <> ALL (array), which IN and NOT IN become, for an array that is the
 *		same at every row.
 */
#include "vector/nodes.h"

#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/lsyscache.h"

#include "vector/compare.h"
#include "vector/order.h"

/* Up to this many members, comparing with each is faster than a search. */
#define SHORT_LIST 6

typedef struct Member
{
	Value value;
	int32 size;
} Member;

typedef struct InListNode
{
	VectorExpr base;
	bool negated;
	bool padded;
	ValueType member_type;
	RowList present;

	/* The array, as of a generation. */
	uint64 generation;
	Arena arena;
	Member *members; /* sorted, without the nulls */
	int count;
	bool has_null;
	bool is_empty;
	bool as_words; /* the members are short texts, each held as an integer */
} InListNode;

/* Any total order would do for texts, and that of the bytes is the cheapest. */
static ALWAYS_INLINE int
order_members(ValueKind kind, Member left, Member right)
{
	return order_values(kind, left.value, left.size, right.value, right.size, InvalidOid);
}

static int
sort_members(const void *left, const void *right, void *kind)
{
	CHECK_FOR_INTERRUPTS();
	return order_members(*(ValueKind *) kind, *(const Member *) left, *(const Member *) right);
}

static ALWAYS_INLINE Member
member_at(const Column *column, size_t row, bool padded)
{
	Member member = {column->values[row], column->sizes[row]};

	if (padded)
		member.size = order_trim(member.value.text, member.size);
	return member;
}

/* Distinct for texts of up to seven bytes, and unlike those for any longer one. */
static ALWAYS_INLINE Member
as_word(Member text)
{
	uint32 size = Min(text.size, 8);

	return (Member){
		{.integer = (int64) ((load_word(text.value.text) & first_bytes(size)) << 8 | size)}, 0};
}

static void
load_members(InListNode *node, const Column *array)
{
	const ValueType *type = &node->member_type;

	arena_reset(&node->arena);
	node->generation = node->base.context->generation;
	node->count = 0;
	node->has_null = array->nulls[0];
	node->is_empty = false;
	if (array->nulls[0])
		return;

	MemoryContext caller = MemoryContextSwitchTo(node->arena.memory);
	Column *converted = column_create();
	Datum *datums;
	bool *nulls;
	int count;
	int16 length;
	bool by_value;
	char alignment;

	get_typlenbyvalalign(type->oid, &length, &by_value, &alignment);
	deconstruct_array(DatumGetArrayTypeP(array->values[0].datum), type->oid, length, by_value,
					  alignment, &datums, &nulls, &count);
	node->members = palloc(count * sizeof(Member));
	node->is_empty = count == 0;
	for (int i = 0; i < count; i++)
	{
		column_store(type, converted, 0, datums[i], nulls[i], &node->arena);
		node->has_null |= nulls[i];
		if (!nulls[i])
			node->members[node->count++] = member_at(converted, 0, node->padded);
	}

	node->as_words = type->kind == VALUE_TEXT;
	for (int i = 0; i < node->count; i++)
		node->as_words &= node->members[i].size < 8;
	for (int i = 0; i < node->count && node->as_words; i++)
		node->members[i] = as_word(node->members[i]);
	qsort_arg(node->members, node->count, sizeof(Member), sort_members,
			  &(ValueKind){node->as_words ? VALUE_INTEGER : type->kind});
	MemoryContextSwitchTo(caller);
}

static ALWAYS_INLINE void
search_each(const InListNode *node, ValueKind kind, bool as_words, const Column *operand,
			Selection rows)
{
	const Member *const members = node->members;
	const int all = node->count;
	const bool padded = (as_words || kind == VALUE_TEXT) && node->padded;
	const bool negated = node->negated;
	const bool has_null = node->has_null;
	Column *result = node->base.result;

	foreach_row(row, rows)
	{
		Member wanted = member_at(operand, row, padded);
		const Member *first = members;
		int count = all;
		bool found = false;

		if (as_words)
			wanted = as_word(wanted);

		/* Halve the range, keeping the last member that is not above the value in it. */
		for (int left = count > SHORT_LIST ? 1 : count; count > left; count -= count / 2)
			first += order_members(kind, first[count / 2], wanted) <= 0 ? count / 2 : 0;
		for (const Member *member = first; member < first + count; member++)
			found |= kind == VALUE_TEXT		 ? order_same_bytes(wanted.value.text, wanted.size,
																member->value.text, member->size)
					 : kind == VALUE_INTEGER ? wanted.value.integer == member->value.integer
											 : order_members(kind, wanted, *member) == 0;
		result->values[row].integer = found != negated;
		result->nulls[row] = has_null & !found;
	}
}

static const Column *
evaluate_in_list(VectorExpr *expr, Batch *batch, Selection rows)
{
	InListNode *node = (InListNode *) expr;
	const Column *operand = vector_evaluate(expr->args[0], batch, rows);
	Column *result = expr->result;

	if (rows.count == 0)
		return result;
	if (node->generation != expr->context->generation)
		load_members(node, vector_evaluate(expr->args[1], batch, rows));

	/* Nothing is in an empty array, not even perhaps. */
	result->has_nulls = node->has_null || operand->has_nulls;
	if (operand->has_nulls)
		foreach_row(row, rows)
		{
			result->nulls[row] = !node->is_empty;
			result->values[row].integer = node->negated;
		}

	rows = selection_not_null(rows, operand, node->present);
	if (node->as_words)
		search_each(node, VALUE_INTEGER, true, operand, rows);
	else if (node->member_type.kind == VALUE_TEXT)
		search_each(node, VALUE_TEXT, false, operand, rows);
	else if (node->member_type.kind == VALUE_INTEGER)
		search_each(node, VALUE_INTEGER, false, operand, rows);
	else
		search_each(node, node->member_type.kind, false, operand, rows);
	return result;
}

VectorExpr *
vector_compile_in_list(VectorContext *context, ScalarArrayOpExpr *expr)
{
	int variant = compare_variant(expr->opfuncid, expr->inputcollid);
	Expr *array = lsecond(expr->args);

	if ((variant & COMPARE_ORDERS) != (expr->useOr ? COMPARE_EQUAL : COMPARE_UNEQUAL) ||
		!vector_is_scalar(array))
		return vector_compile_any(context, expr);

	InListNode *node =
		vector_node(context, &expr->xpr, sizeof(InListNode), expr->args, evaluate_in_list);

	vector_check_function(expr->opfuncid);
	node->negated = !expr->useOr;
	node->padded = variant & COMPARE_PADDED;
	node->member_type = value_type(get_base_element_type(exprType((Node *) array)), -1);
	arena_init(&node->arena);
	return &node->base;
}
