/*
 * sort_node.c
 *		The sort node: for ORDER BY, for DISTINCT ON, and under PostgreSQL's own window node.
 */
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
	static const StageOps ops = {begin, prepare, sorted_consume, next, sorted_stop, sorted_explain};

	return stage_create(sizeof(SortNode), &ops);
}

const CustomScanMethods order_sort_methods = {"HiveSort", create_state};
