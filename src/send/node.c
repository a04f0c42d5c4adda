/*
 * node.c
 *		The printing node.
 */
#include "send/node.h"

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"

#include "aggregate/input.h"
#include "scan/node.h"
#include "send/tuples.h"

/* A worker's queue holds several, so it need not wait for the leader after each. */
#define CHUNK_SIZE (15 * 1024)

/* While the order is kept, a worker must print a whole unit before its turn comes. */
#define ORDERED_CHUNK_SIZE (1024 * 1024)

typedef struct PrintNode
{
	CustomScanState base;
	RowStyle style;
	bool keeps_order;
	InputTree inputs;
	Input *input;
	RowPrinter *printer; /* made for the first row: a type that can't be sent is no error before */
	TupleFormer *former; /* in its place */
	Batch *batch;
	Selection waiting;
	int64 unit; /* of those rows */
	bool is_done;
	StringInfoData chunk;
} PrintNode;

static List *
pack_style(const RowStyle *style)
{
	List *signs = list_make5_int(style->layout, style->is_framed, style->delimiter, style->quote,
								 style->escape);

	return list_make4(signs, style->attributes, style->marks, makeString(style->null));
}

static RowStyle
unpack_style(const List *packed)
{
	const List *signs = linitial(packed);

	return (RowStyle){.layout = list_nth_int(signs, 0),
					  .is_framed = list_nth_int(signs, 1),
					  .delimiter = (char) list_nth_int(signs, 2),
					  .quote = (char) list_nth_int(signs, 3),
					  .escape = (char) list_nth_int(signs, 4),
					  .attributes = lsecond(packed),
					  .marks = lthird(packed),
					  .null = strVal(lfourth(packed))};
}

static void
connect_input(PrintNode *node, PlanState *input)
{
	outerPlanState(node) = input;
	outerPlan(node->base.ss.ps.plan) = input->plan;
	node->input = input_open(&node->inputs, input);
	if (node->style.layout == LAYOUT_TUPLES)
		node->former = tuples_create_former(node->style.attributes, ExecGetResultType(input));
}

/* Only in a worker is the outer plan there yet. */
static void
begin_print(CustomScanState *state, EState *estate, int flags)
{
	PrintNode *node = (PrintNode *) state;
	CustomScan *plan = (CustomScan *) state->ss.ps.plan;

	node->style = unpack_style(linitial(plan->custom_private));
	node->keeps_order = boolVal(lsecond(plan->custom_private));
	initStringInfo(&node->chunk);
	if (outerPlan(plan) != NULL)
		connect_input(node, ExecInitNode(outerPlan(plan), estate, flags));
}

/* Returns whether any rows are waiting. */
static bool
load_rows(PrintNode *node)
{
	Batch *batch = node->waiting.count > 0 || node->is_done ? NULL : input_next(node->input);

	if (batch == NULL)
	{
		node->is_done = node->waiting.count == 0;
		return !node->is_done;
	}
	if (node->former == NULL && node->printer == NULL)
		node->printer = printer_create(&node->style, ExecGetResultType(outerPlanState(node)));
	if (node->printer != NULL)
		printer_load(node->printer, batch);
	node->batch = batch;
	node->waiting = batch->live;
	node->unit = node->keeps_order ? scan_unit(outerPlanState(node)) : 0;
	return true;
}

static TupleTableSlot *
execute_print(CustomScanState *state)
{
	PrintNode *node = (PrintNode *) state;
	TupleTableSlot *slot = ExecClearTuple(state->ss.ps.ps_ResultTupleSlot);

	if (!load_rows(node))
		return NULL;

	int enough = node->keeps_order ? ORDERED_CHUNK_SIZE : CHUNK_SIZE;
	int64 unit = node->unit;
	int rows = 0;

	node->chunk.len = VARHDRSZ;
	do
	{
		int count = node->former
						? tuples_put(node->former, node->batch, node->waiting, &node->chunk, enough)
						: printer_put(node->printer, node->waiting, &node->chunk, enough);

		node->waiting = (Selection){node->waiting.rows + count, node->waiting.count - count};
		rows += count;
	} while (node->keeps_order && node->chunk.len < enough && load_rows(node) &&
			 node->unit == unit);
	SET_VARSIZE(node->chunk.data, node->chunk.len);
	slot->tts_values[CHUNK_ROWS] = Int32GetDatum(rows);
	slot->tts_values[CHUNK_UNIT] = Int64GetDatum(unit);
	slot->tts_values[CHUNK_BYTES] = PointerGetDatum(node->chunk.data);
	memset(slot->tts_isnull, false, slot->tts_tupleDescriptor->natts);
	return ExecStoreVirtualTuple(slot);
}

static void
end_print(CustomScanState *state)
{
	ExecEndNode(outerPlanState(state));
}

static void
rescan_print(CustomScanState *state)
{
	elog(ERROR, "printed rows cannot be read again");
}

static Node *
create_state(CustomScan *plan)
{
	static const CustomExecMethods methods = {.CustomName = "HivePrint",
											  .BeginCustomScan = begin_print,
											  .ExecCustomScan = execute_print,
											  .EndCustomScan = end_print,
											  .ReScanCustomScan = rescan_print};
	PrintNode *node = (PrintNode *) newNode(sizeof(PrintNode), T_CustomScanState);

	node->base.methods = &methods;
	return (Node *) node;
}

const CustomScanMethods print_node_methods = {"HivePrint", create_state};

/* Of the node itself, or of one that passes its chunks on. */
static List *
chunk_attributes(bool passes_on)
{
	static const Oid types[] = {
		[CHUNK_ROWS] = INT4OID, [CHUNK_UNIT] = INT8OID, [CHUNK_BYTES] = BYTEAOID};
	List *entries = NIL;

	for (size_t i = 0; i < lengthof(types); i++)
	{
		AttrNumber number = (AttrNumber) (i + 1);
		Oid type = types[i];
		Expr *value = passes_on ? &makeVar(OUTER_VAR, number, type, -1, InvalidOid, 0)->xpr
								: &makeNullConst(type, -1, InvalidOid)->xpr;

		entries = lappend(entries, makeTargetEntry(value, number, NULL, false));
	}
	return entries;
}

static Plan *
make_plan(const RowStyle *style, bool keeps_order)
{
	CustomScan *plan = makeNode(CustomScan);

	plan->methods = &print_node_methods;
	plan->custom_private = list_make2(pack_style(style), makeBoolean(keeps_order));
	plan->scan.plan.targetlist = chunk_attributes(false);
	return &plan->scan.plan;
}

PlanState *
print_node_over(PlanState *input, const RowStyle *style)
{
	PlanState *node = ExecInitNode(make_plan(style, false), input->state, 0);

	connect_input((PrintNode *) node, input);
	return node;
}

PlanState *
print_node_in_order(PlanState *scan, const RowStyle *style, int workers)
{
	static AttrNumber key = CHUNK_UNIT + 1;
	static Oid less = Int8LessOperator;
	static Oid collation = InvalidOid;
	static bool nulls_first = false;
	GatherMerge *merge = palloc(sizeof(GatherMerge));

	*merge = (GatherMerge){.plan = {.type = T_GatherMerge,
									.targetlist = chunk_attributes(true),
									.lefttree = make_plan(style, true)},
						   .num_workers = workers,
						   .rescan_param = -1,
						   .numCols = 1,
						   .sortColIdx = &key,
						   .sortOperators = &less,
						   .collations = &collation,
						   .nullsFirst = &nulls_first};

	PlanState *node = ExecInitNode(&merge->plan, scan->state, 0);

	connect_input((PrintNode *) outerPlanState(node), scan);
	return node;
}
