/*
 * shared.c
 *		A subquery in the FROM of several INSERTs, whose rows a table may keep for them all.
 */
#include "hiveql/query/state.h"

typedef struct SharedAnswer
{
	const HqlFrom *from;
	const char *table;
} SharedAnswer;

static bool
is_among(const HqlFrom *item, const HqlFrom *from)
{
	check_stack_depth();
	return from != NULL &&
		   (from == item || is_among(item, from->left) || is_among(item, from->right));
}

/* Could a condition on these rows still spare a table some partitions? */
static bool
passes_open_key(const Rows *rows)
{
	ListCell *output;
	ListCell *use;

	foreach(output, rows->outputs)
		foreach(use, ((Output *) lfirst(output))->key_of)
			if (!((TableUse *) lfirst(use))->is_filtered)
				return true;
	return false;
}

static const char *
table_that_keeps(Context context, const HqlFrom *from)
{
	QuerySharing *sharing = context.translation->sharing;
	const HqlNameList *names;
	ListCell *cell;

	if (sharing == NULL || !is_among(from, sharing->from))
		return NULL;
	foreach(cell, sharing->answers)
		if (((SharedAnswer *) lfirst(cell))->from == from)
			return ((SharedAnswer *) lfirst(cell))->table;

	/* Apart, since its tables are not those that the branch reads. */
	SharedAnswer *answer = palloc(sizeof(SharedAnswer));

	context.translation = query_begin(QUERY_TO_RUN);

	Rows *rows = from_rows(context, from, &names);

	*answer = (SharedAnswer){from, sharing->keep(sharing, query_sql(rows), passes_open_key(rows))};
	sharing->answers = lappend(sharing->answers, answer);
	return answer->table;
}

static Rows *
kept_rows(Context context, const Rows *rows, const char *table, int offset)
{
	List *types = NIL;
	ListCell *cell;
	ListCell *original;

	foreach(cell, query_values(rows))
		types = lappend(types, ((Expression *) lfirst(cell))->type);

	Rows *kept = query_of_text(context, psprintf("TABLE %s", table), types, offset);

	forboth(cell, kept->outputs, original, rows->outputs)
	{
		((Output *) lfirst(cell))->name = ((Output *) lfirst(original))->name;
		((Output *) lfirst(cell))->heading = ((Output *) lfirst(original))->heading;
	}
	kept->is_ordered = rows->is_ordered;
	return kept;
}

Rows *
shared_rows(Context context, const HqlFrom *from, Rows *rows)
{
	const char *table = table_that_keeps(context, from);

	return table ? kept_rows(context, rows, table, from->offset) : rows;
}
