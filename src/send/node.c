/*
 * node.c
 *		The printing node.
 */
#include "send/node.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"

#include "aggregate/input.h"

/* A worker's queue holds several, so it need not wait for the leader after each. */
#define CHUNK_SIZE (15 * 1024)

typedef struct PrintNode
{
	CustomScanState base;
	RowStyle style;
	InputTree inputs;
	Input *input;
	RowPrinter *printer; /* made for the first row: a type that can't be sent is no error before */
	Selection waiting;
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
	node->input = input_open(&node->inputs, input);
}

/* Only in a worker is the outer plan there yet. */
static void
begin_print(CustomScanState *state, EState *estate, int flags)
{
	PrintNode *node = (PrintNode *) state;
	CustomScan *plan = (CustomScan *) state->ss.ps.plan;

	node->style = unpack_style(plan->custom_private);
	initStringInfo(&node->chunk);
	if (outerPlan(plan) != NULL)
		connect_input(node, ExecInitNode(outerPlan(plan), estate, flags));
}

static TupleTableSlot *
execute_print(CustomScanState *state)
{
	PrintNode *node = (PrintNode *) state;
	TupleTableSlot *slot = ExecClearTuple(state->ss.ps.ps_ResultTupleSlot);

	if (node->waiting.count == 0)
	{
		Batch *batch = input_next(node->input);

		if (batch == NULL)
			return NULL;
		if (node->printer == NULL)
			node->printer = printer_create(&node->style, ExecGetResultType(outerPlanState(node)));
		printer_load(node->printer, batch);
		node->waiting = batch->live;
	}
	node->chunk.len = VARHDRSZ;

	int rows = printer_put(node->printer, node->waiting, &node->chunk, CHUNK_SIZE);

	node->waiting = (Selection){node->waiting.rows + rows, node->waiting.count - rows};
	SET_VARSIZE(node->chunk.data, node->chunk.len);
	slot->tts_values[CHUNK_ROWS] = Int32GetDatum(rows);
	slot->tts_values[CHUNK_BYTES] = PointerGetDatum(node->chunk.data);
	slot->tts_isnull[CHUNK_ROWS] = slot->tts_isnull[CHUNK_BYTES] = false;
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

static TargetEntry *
chunk_attribute(int index, Oid type)
{
	return makeTargetEntry(&makeNullConst(type, -1, InvalidOid)->xpr, (AttrNumber) (index + 1),
						   NULL, false);
}

PlanState *
print_node_over(PlanState *input, const RowStyle *style)
{
	CustomScan *plan = makeNode(CustomScan);

	plan->methods = &print_node_methods;
	plan->custom_private = pack_style(style);
	plan->scan.plan.targetlist =
		list_make2(chunk_attribute(CHUNK_ROWS, INT4OID), chunk_attribute(CHUNK_BYTES, BYTEAOID));

	PlanState *node = ExecInitNode(&plan->scan.plan, input->state, 0);

	outerPlan(plan) = input->plan;
	connect_input((PrintNode *) node, input);
	return node;
}
