/*
 * pending.c
 *		The edits and pins of this transaction.
 */
#include "table/pending.h"

#include "access/xact.h"
#include "utils/memutils.h"

/* In TopTransactionContext.  Those of a subtransaction come last, since its id is the highest. */
static List *edits;
static List *pins;

void
pending_add(const Edit *edit)
{
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	Edit *copy = palloc(sizeof(Edit));

	*copy = *edit;
	copy->path = pstrdup(edit->path ? edit->path : "");
	copy->source = pstrdup(edit->source ? edit->source : "");
	copy->made_in = GetCurrentSubTransactionId();
	edits = lappend(edits, copy);
	MemoryContextSwitchTo(caller);
}

List *
pending_edits(void)
{
	return edits;
}

const Edit *
pending_next(EditCursor *cursor)
{
	CHECK_FOR_INTERRUPTS();
	if (cursor->count == list_length(edits))
		return NULL;
	return cursor->last = list_nth(edits, cursor->count++);
}

/* An edit is not freed when it is forgotten, so no other gets its address. */
bool
pending_stands(const EditCursor *cursor)
{
	return cursor->count == 0 || (cursor->count <= list_length(edits) &&
								  list_nth(edits, cursor->count - 1) == cursor->last);
}

void
pending_pin(Oid table, const char *directory, struct Managed *managed)
{
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	Pin *pin = palloc(sizeof(Pin));

	*pin = (Pin){table, pstrdup(directory), managed, GetCurrentSubTransactionId()};
	pins = lappend(pins, pin);
	MemoryContextSwitchTo(caller);
}

List *
pending_pins(void)
{
	return pins;
}

const Pin *
pending_find_pin(Oid table)
{
	for (int i = list_length(pins) - 1; i >= 0; i--)
		if (((Pin *) list_nth(pins, i))->table == table)
			return list_nth(pins, i);
	return NULL;
}

void
pending_forget(SubTransactionId since)
{
	while (edits != NIL && ((Edit *) llast(edits))->made_in >= since)
		edits = list_delete_last(edits);
	while (pins != NIL && ((Pin *) llast(pins))->made_in >= since)
		pins = list_delete_last(pins);
}

void
pending_export(StringInfo text, int edit_count)
{
	ListCell *cell;

	for (int i = 0; i < edit_count; i++)
	{
		const Edit *edit = list_nth(edits, i);

		record_add(text, "edit", record_number(edit->kind), edit->path, edit->source);
	}
	foreach(cell, pins)
	{
		const Pin *pin = lfirst(cell);

		record_add(text, "pin", record_number(pin->table), pin->directory);
	}
}

void
pending_import(const Record *record)
{
	if (record_is(record, "pin"))
		pending_pin((Oid) record_integer(record, 1), record->fields[2], NULL);
	else
		pending_add(&(Edit){.kind = (EditKind) record_integer(record, 1),
							.path = record->fields[2],
							.source = record->fields[3]});
}
