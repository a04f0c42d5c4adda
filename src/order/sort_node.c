/*
 * sort_node.c
 *		The sort node.
 */
#include "order/sort_node.h"

#include "optimizer/optimizer.h"

#include "order/sorted.h"

typedef struct SortNode
{
	Sorted sorted;
	Batch batch;
	RowList live;
	int *column_of; /* by attribute number, less one */
	Column **columns;
	bool *is_gathered;
	Stretch waiting;
	bool is_handed_over;

	/* The places of the batch's rows. */
	uint32 first;
	int count;
} SortNode;

static const Column *
sorted_column(Batch *batch, AttrNumber attribute)
{
	SortNode *node = batch_owner(SortNode, batch);
	int column = node->column_of[attribute - 1];

	if (!node->is_gathered[column])
		pile_gather(node->waiting.pile, column, node->first, node->count, node->columns[column]);
	node->is_gathered[column] = true;
	return node->columns[column];
}

static void
begin(Stage *stage)
{
	SortNode *node = (SortNode *) stage;

	sorted_begin(&node->sorted);
	node->column_of = sorted_carry_outputs(&node->sorted, NULL);
	sorted_finish_columns(&node->sorted);

	int count = node->sorted.ordering.layout.count;

	node->batch.column = sorted_column;
	arena_init(&node->batch.arena);
	node->is_gathered = palloc(count * sizeof(bool));
	node->columns = palloc(count * sizeof(Column *));
	for (int i = 0; i < count; i++)
		node->columns[i] = column_create();
}

static void
prepare(Stage *stage)
{
	((SortNode *) stage)->waiting = (Stretch){0};
	sorted_prepare(stage);
}

static void
consume(Stage *stage)
{
	if (!((SortNode *) stage)->is_handed_over)
		sorted_consume(stage);
}

static Selection
first_of_groups(SortNode *node, int group_keys)
{
	const uint8 *marks = node->waiting.pile->marks + node->first;
	int count = 0;

	for (int row = 0; row < node->count; row++)
	{
		node->live[count] = row;
		count += marks[row] < group_keys;
	}
	return (Selection){node->live, count};
}

static Batch *
next(Stage *stage)
{
	SortNode *node = (SortNode *) stage;
	Stretch *waiting = &node->waiting;

	if (node->is_handed_over)
		return input_next(stage->input);
	do
	{
		CHECK_FOR_INTERRUPTS();
		if (waiting->first == waiting->end && !sorted_next(&node->sorted, waiting))
			return NULL;
		node->first = waiting->first;
		node->count = (int) Min(waiting->end - waiting->first, BATCH_ROWS);
		waiting->first += node->count;
		node->batch.live = order_option(stage, ORDER_IS_DISTINCT)
							   ? first_of_groups(node, order_option(stage, ORDER_GROUP_KEYS))
							   : selection_first(node->count);
	} while (node->batch.live.count == 0);
	memset(node->is_gathered, false, node->sorted.ordering.layout.count);
	arena_reset(&node->batch.arena);
	return &node->batch;
}

static Node *
create_state(CustomScan *plan)
{
	static const StageOps ops = {begin, prepare, consume, next, sorted_stop, sorted_explain};

	return stage_create(sizeof(SortNode), &ops);
}

const CustomScanMethods order_sort_methods = {"HiveSort", create_state};

/* Moves the keys from the columns below a plan to its own; false if it lacks one. */
static bool
follow_keys(const Plan *plan, OrderKey *keys, int count)
{
	ListCell *cell;

	for (OrderKey *key = keys; key < keys + count; key++)
	{
		foreach(cell, plan->targetlist)
		{
			const Var *var = (Var *) lfirst_node(TargetEntry, cell)->expr;

			if (IsA(var, Var) && var->varattno == key->column + 1)
				break;
		}
		if (cell == NULL)
			return false;
		key->column = list_cell_number(plan->targetlist, cell);
	}
	return !contain_volatile_functions((Node *) list_make2(plan->targetlist, plan->qual));
}

/* The sort node, and its keys over the columns of "node"; or NULL. */
static SortNode *
find_sort(PlanState *node, OrderKey **keys)
{
	SortNode *sort = NULL;

	if (IsA(node, SubqueryScanState))
		sort = find_sort(((SubqueryScanState *) node)->subplan, keys);
	else if (IsA(node, ResultState) && outerPlanState(node) != NULL)
		sort = find_sort(outerPlanState(node), keys);
	else if (stage_is(node) && ((CustomScan *) node->plan)->methods == &order_sort_methods &&
			 order_option((Stage *) node, ORDER_SHARING) == SHARE_TO_LEADER)
	{
		sort = (SortNode *) node;
		*keys = palloc(sort->sorted.ordering.key_count * sizeof(OrderKey));
		for (int i = 0; i < sort->sorted.ordering.key_count; i++)
		{
			(*keys)[i] = sort->sorted.ordering.keys[i];
			(*keys)[i].column = list_nth_int(stage_private((Stage *) node, ORDER_COLUMNS), i) - 1;
		}
	}
	return sort && follow_keys(node->plan, *keys, sort->sorted.ordering.key_count) ? sort : NULL;
}

OrderKey *
sort_node_hand_over(PlanState *child, int *key_count)
{
	OrderKey *keys;
	SortNode *sort = find_sort(child, &keys);

	if (sort == NULL)
		return NULL;
	sort->is_handed_over = true;
	*key_count = sort->sorted.ordering.key_count;
	return keys;
}
