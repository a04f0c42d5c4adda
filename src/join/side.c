/*
 * side.c
 *		One input of a join.
 */
#include "join/side.h"

#include "nodes/nodeFuncs.h"

static const Column *
shifted_column(Batch *batch, AttrNumber attribute)
{
	JoinSide *side = batch_owner(JoinSide, batch);

	return side->below->column(side->below, (AttrNumber) (attribute - side->offset));
}

/* The key that is just that column, or -1. */
static int
key_of_column(List *keys, AttrNumber attribute)
{
	ListCell *cell;

	foreach(cell, keys)
		if (IsA(lfirst(cell), Var) && lfirst_node(Var, cell)->varattno == attribute)
			return foreach_current_index(cell);
	return -1;
}

void
join_side_init(JoinSide *side, JoinShape *shape, VectorContext *context, Input *input, int offset,
			   List *keys, const RowBuilder *read)
{
	int column_count = list_length(input->node->plan->targetlist);
	ValueType *types = palloc((list_length(keys) + column_count) * sizeof(ValueType));
	int count = 0;
	ListCell *cell;

	*side = (JoinSide){.input = input,
					   .key_expressions = keys,
					   .batch.column = shifted_column,
					   .offset = offset,
					   .shape = shape,
					   .keys = palloc(list_length(keys) * sizeof(VectorExpr *))};
	arena_init(&side->batch.arena);
	foreach(cell, keys)
	{
		side->keys[count] = vector_compile(context, lfirst(cell));
		types[count++] = value_type(exprType(lfirst(cell)), -1);
	}

	shape->column_count = column_count;
	shape->place_of = memset(palloc(column_count * sizeof(int)), -1, column_count * sizeof(int));
	for (int i = 0; i < read->count; i++)
	{
		int at = read->attributes[i] - offset - 1;

		if (at < 0 || at >= column_count)
			continue;
		shape->place_of[at] = key_of_column(keys, read->attributes[i]);
		if (shape->place_of[at] >= 0)
			continue;
		shape->place_of[at] = count;
		types[count++] = read->types[i];
	}
	shape->layouts[0] = (Layout){count, types};
	side->columns = palloc(count * sizeof(Column *));
}

bool
join_side_next(JoinSide *side)
{
	CHECK_FOR_INTERRUPTS();
	side->below = input_next(side->input);
	if (side->below == NULL)
		return false;
	arena_reset(&side->batch.arena);
	side->batch.live = side->below->live;
	for (int i = 0; i < list_length(side->key_expressions); i++)
		side->columns[i] = vector_evaluate(side->keys[i], &side->batch, side->batch.live);
	return true;
}

void
join_side_load(JoinSide *side, Selection rows)
{
	const JoinShape *shape = side->shape;

	side->below->live = rows;
	for (int i = 0; i < shape->column_count; i++)
		if (shape->place_of[i] >= list_length(side->key_expressions))
			side->columns[shape->place_of[i]] =
				side->below->column(side->below, (AttrNumber) (i + 1));
}
