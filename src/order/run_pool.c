/*
 * run_pool.c
 *		Passes descriptions of runs, each as a row of one text that holds its bytes.
 */
#include "order/run_pool.h"

#include "catalog/pg_type.h"

Shuffle *
run_pool_create(const ShuffleVenue *venue)
{
	static const ValueType type = {TEXTOID, -1, VALUE_TEXT, -1, false};
	static const Layout layouts[PACKING_LAYOUTS] = {{1, &type}};

	return shuffle_create(NULL, 0, layouts, venue);
}

void
run_pool_give(Shuffle *pool, Sorter *sorter)
{
	Column *column = palloc0(sizeof(Column));
	char bytes[sizeof(Run) + TEXT_PADDING] = {0};
	ListCell *cell;

	cell_put(column, 0, (Cell){{.text = bytes}, sizeof(Run), false});
	foreach(cell, sorter_give_runs(sorter))
	{
		memcpy(bytes, lfirst(cell), sizeof(Run));
		shuffle_add(pool, 0, (const Column *const *) &column, selection_first(1));
	}
	pfree(column);
	shuffle_finish(pool);
}

void
run_pool_take(Shuffle *pool, Sorter *sorter)
{
	const Column *const *columns;
	Run run;

	while (shuffle_claim(pool))
		for (int count; (count = shuffle_read(pool, &(int){0}, &columns)) > 0;)
			for (int row = 0; row < count; row++)
			{
				memcpy(&run, columns[0]->values[row].text, sizeof(Run));
				sorter_take_run(sorter, run);
			}
}
