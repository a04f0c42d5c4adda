/*
 * types.c
 *		Tries the types on each column in turn, from the one that the caller's options ask for.
 */
#include "infer/types.h"

#include "catalog/pg_type.h"

#include "infer/nulls.h"

int
types_tolerance(const Draft *draft, const DraftColumn *column)
{
	if (column->is_key || draft_given(draft, "on_error") == NULL ||
		draft_parse(draft, true).dialect.on_error == ON_ERROR_STOP)
		return 0;
	return types_few(column);
}

/* A lone "f" may be a sex, so the letters count only if both are there. */
static bool
are_booleans(const Fields *values, int tolerance)
{
	int words = 0;
	int letters[2] = {0};

	for (int i = 0; i < values->count; i++)
	{
		Field value = values->items[i];

		if (field_is_word(value, "true") || field_is_word(value, "false"))
			words++;
		else if (field_is(value, "t") || field_is(value, "f"))
			letters[*value.text == 't']++;
		else if (--tolerance < 0)
			return false;
	}
	return words > 0 || (letters[0] > 0 && letters[1] > 0);
}

Oid
types_of_elements(const Fields *values)
{
	return are_booleans(values, 0) ? BOOLOID : numbers_type(values);
}

static void
booleans_infer(Draft *draft, List *columns)
{
	ListCell *cell;

	foreach(cell, columns)
	{
		DraftColumn *column = lfirst(cell);

		if (!column->is_string && are_booleans(&column->values, types_tolerance(draft, column)))
			column->type = BOOLOID;
	}
}

static List *
undecided(List *columns)
{
	List *rest = NIL;
	ListCell *cell;

	foreach(cell, columns)
	{
		DraftColumn *column = lfirst(cell);

		if (column->type == TEXTOID && column->remark == NULL && column->values.count > 0)
			rest = lappend(rest, column);
	}
	return rest;
}

void
types_infer(Draft *draft)
{
	static void (*const steps[])(Draft *, List *) = {dates_obey, numbers_infer, booleans_infer,
													 dates_infer};
	List *columns = list_concat_copy(draft->columns, draft->keys);
	Missing *missing = palloc(list_length(columns) * sizeof(Missing));
	ListCell *cell;

	foreach(cell, columns)
		missing[foreach_current_index(cell)] = nulls_take_out(draft, lfirst(cell));
	for (size_t i = 0; i < lengthof(steps); i++)
		steps[i](draft, undecided(columns));
	nulls_settle(draft, missing);

	/* A word that was not taken as NULL is no map. */
	foreach(cell, draft->columns)
		if (missing[foreach_current_index(cell)].markers.count > 0)
			columns = list_delete_ptr(columns, lfirst(cell));
	collections_infer(draft, undecided(list_difference_ptr(columns, draft->keys)));
}
