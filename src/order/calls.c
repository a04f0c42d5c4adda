/*
 * calls.c
 *		Decides which window functions run on batches.
 */
#include "order/calls.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/fmgroids.h"
#include "utils/timestamp.h"

#include "aggregate/calls.h"
#include "order/frames.h"
#include "vector/kernel.h"

typedef struct Function
{
	Oid oid;
	CallKind kind;
	int direction; /* of lag and lead */
} Function;

/* clang-format off */
#define EXTREMES(type) {F_MIN_##type, CALL_MIN, 0}, {F_MAX_##type, CALL_MAX, 0}
#define NUMBERS(type) {F_SUM_##type, CALL_SUM, 0}, {F_AVG_##type, CALL_AVG, 0}, EXTREMES(type)
#define SPREADS(type) \
	{F_VAR_POP_##type, CALL_VAR_POP, 0}, {F_STDDEV_POP_##type, CALL_STDDEV_POP, 0}, \
	{F_VAR_SAMP_##type, CALL_VAR_SAMP, 0}, {F_STDDEV_SAMP_##type, CALL_STDDEV_SAMP, 0}, \
	{F_VARIANCE_##type, CALL_VAR_SAMP, 0}, {F_STDDEV_##type, CALL_STDDEV_SAMP, 0}
#define SHIFTS(name, direction) \
	{F_##name##_ANYELEMENT, CALL_NTH_VALUE, direction}, \
	{F_##name##_ANYELEMENT_INT4, CALL_NTH_VALUE, direction}, \
	{F_##name##_ANYCOMPATIBLE_INT4_ANYCOMPATIBLE, CALL_NTH_VALUE, direction}

static const Function functions[] = {
	{F_ROW_NUMBER, CALL_ROW_NUMBER, 0},
	{F_RANK_, CALL_RANK, 0},
	{F_DENSE_RANK_, CALL_DENSE_RANK, 0},
	{F_PERCENT_RANK_, CALL_PERCENT_RANK, 0},
	{F_CUME_DIST_, CALL_CUME_DIST, 0},
	{F_NTILE, CALL_NTILE, 0},
	{F_FIRST_VALUE, CALL_NTH_VALUE, 0},
	{F_NTH_VALUE, CALL_NTH_VALUE, 0},
	{F_LAST_VALUE, CALL_LAST_VALUE, 0},
	SHIFTS(LAG, -1), SHIFTS(LEAD, 1),
	{F_COUNT_, CALL_COUNT_ROWS, 0}, {F_COUNT_ANY, CALL_COUNT, 0},
	NUMBERS(INT2), NUMBERS(INT4), NUMBERS(INT8), NUMBERS(NUMERIC), NUMBERS(FLOAT4), NUMBERS(FLOAT8),
	SPREADS(FLOAT4), SPREADS(FLOAT8),
	EXTREMES(DATE), EXTREMES(TIMESTAMP), EXTREMES(TIMESTAMPTZ), EXTREMES(TEXT),
	{F_BOOL_AND, CALL_MIN, 0}, {F_EVERY, CALL_MIN, 0}, {F_BOOL_OR, CALL_MAX, 0},
};
/* clang-format on */

/* HiveQL's, which give an int, by CallKind. */
static const char *const rank_symbols[] = {"hiveql_row_number", "hiveql_rank", "hiveql_dense_rank"};

static bool
find_function(const WindowFunc *call, Function *function)
{
	for (size_t i = 0; i < lengthof(functions); i++)
		if (functions[i].oid == call->winfnoid)
		{
			*function = functions[i];
			if (function->kind == CALL_COUNT_ROWS && call->aggfilter != NULL)
				function->kind = CALL_COUNT;
			return true;
		}
	for (size_t kind = 0; kind < lengthof(rank_symbols); kind++)
		if (kernel_has_symbol(call->winfnoid, rank_symbols[kind]))
		{
			*function = (Function){.kind = kind};
			return true;
		}
	return false;
}

/* Any other number, and the errors for it, are left to PostgreSQL. */
static bool
is_number(const Node *node, int least, int *number)
{
	const Const *constant = (const Const *) node;

	if (!IsA(node, Const) || constant->constisnull)
		return false;

	int64 value = constant->consttype == INT8OID   ? DatumGetInt64(constant->constvalue)
				  : constant->consttype == INT4OID ? DatumGetInt32(constant->constvalue)
												   : DatumGetInt16(constant->constvalue);

	*number = (int) value;
	return value >= least && value <= PG_INT32_MAX;
}

/* The offset of a RANGE, in the units of a Bound.  Months, and days in a time zone, vary in length. */
static bool
is_distance(const Node *node, Oid in_range, int *distance)
{
	const Const *constant = (const Const *) node;
	Oid type = exprType(node);

	if (type == INT2OID || type == INT4OID || type == INT8OID)
		return in_range < FirstGenbkiObjectId && is_number(node, 0, distance);
	if (!IsA(node, Const) || constant->constisnull ||
		(in_range != F_IN_RANGE_DATE_DATE_INTERVAL_BOOL_BOOL &&
		 in_range != F_IN_RANGE_TIMESTAMP_TIMESTAMP_INTERVAL_BOOL_BOOL &&
		 in_range != F_IN_RANGE_TIMESTAMPTZ_TIMESTAMPTZ_INTERVAL_BOOL_BOOL))
		return false;

	const Interval *interval = DatumGetIntervalP(constant->constvalue);
	int64 unit =
		in_range == F_IN_RANGE_DATE_DATE_INTERVAL_BOOL_BOOL ? USECS_PER_DAY : USECS_PER_SEC;
	int64 units = interval->day * (USECS_PER_DAY / unit) + interval->time / unit;

	*distance = (int) units;
	return interval->month == 0 && interval->time % unit == 0 && units >= 0 &&
		   units <= PG_INT32_MAX &&
		   (interval->day == 0 ||
			in_range != F_IN_RANGE_TIMESTAMPTZ_TIMESTAMPTZ_INTERVAL_BOOL_BOOL);
}

/* "options" has the flags of this bound only. */
static bool
describe_bound(int options, const Node *offset, Oid in_range, Bound *bound)
{
	*bound = (Bound){options & FRAMEOPTION_ROWS ? BOUND_ROW
					 : offset					? BOUND_VALUE
												: BOUND_PEERS,
					 0};
	if (options & (FRAMEOPTION_START_UNBOUNDED_PRECEDING | FRAMEOPTION_END_UNBOUNDED_FOLLOWING))
		bound->kind = BOUND_PARTITION;
	if (offset != NULL && !(options & FRAMEOPTION_ROWS && is_number(offset, 0, &bound->offset)) &&
		!(options & FRAMEOPTION_RANGE && is_distance(offset, in_range, &bound->offset)))
		return false;
	if (options & (FRAMEOPTION_START_OFFSET_PRECEDING | FRAMEOPTION_END_OFFSET_PRECEDING))
		bound->offset = -bound->offset;
	return true;
}

static bool
describe_frame(const WindowClause *window, Frame *frame)
{
	const int of_start = FRAMEOPTION_START_UNBOUNDED_PRECEDING | FRAMEOPTION_START_OFFSET;
	const int of_end = FRAMEOPTION_END_UNBOUNDED_FOLLOWING | FRAMEOPTION_END_OFFSET;

	return !(window->frameOptions & FRAMEOPTION_EXCLUSION) &&
		   describe_bound(window->frameOptions & ~of_end, window->startOffset,
						  window->startInRangeFunc, &frame->start) &&
		   describe_bound(window->frameOptions & ~of_start, window->endOffset,
						  window->endInRangeFunc, &frame->end);
}

static Expr *
input_of(const WindowFunc *call)
{
	Expr *input = call->args ? linitial(call->args) : (Expr *) makeBoolConst(true, false);

	return aggregate_only_where(call->aggfilter, input);
}

List *
call_describe(const WindowFunc *call, const WindowClause *window, int peer_keys, bool skips_rows)
{
	Function function;
	Frame frame;
	int number = 1;

	if (!find_function(call, &function) || !describe_frame(window, &frame) ||
		contain_volatile_functions((Node *) call) || contain_subplans((Node *) call))
		return NIL;
	if ((function.kind == CALL_NTILE || list_length(call->args) > 1) &&
		!is_number(list_nth(call->args, function.kind != CALL_NTILE),
				   function.direction ? -PG_INT32_MAX : 1, &number))
		return NIL;
	if (function.direction != 0)
	{
		frame.start = frame.end = (Bound){BOUND_ROW, function.direction * number};
		number = 1;
	}

	/* The input is computed for every row, so it must not fail where PostgreSQL would skip it. */
	if (call_has_input(function.kind) && contain_leaked_vars((Node *) input_of(call)) &&
		(skips_rows || !call->winagg || frame.start.offset > 0 || frame.end.offset < 0))
		return NIL;
	return list_concat(
		list_make3_int(function.kind, number, peer_keys),
		list_make4_int(frame.start.kind, frame.start.offset, frame.end.kind, frame.end.offset));
}

List *
call_expressions(const WindowFunc *call)
{
	return list_make2(input_of(call), list_length(call->args) > 2
										  ? lthird(call->args)
										  : makeNullConst(call->wintype, -1, call->wincollid));
}

Node *
calls_as_functions(Node *node, void *unused)
{
	if (node == NULL || !IsA(node, WindowFunc))
		return expression_tree_mutator(node, calls_as_functions, NULL);

	const WindowFunc *call = (const WindowFunc *) node;
	List *arguments =
		call->args || call->aggfilter ? lcons(input_of(call), list_copy_tail(call->args, 1)) : NIL;

	return (Node *) makeFuncExpr(call->winfnoid, call->wintype, arguments, call->wincollid,
								 call->inputcollid, COERCE_EXPLICIT_CALL);
}
