/*
 * state.c
 *		A hash table with an undo log.
 *
 * The server tells no one of RESET ALL or DISCARD ALL.  So a hidden setting is on while there is any
 * state, and the state is cleared when that is found off.
 */
#include "hiveql/session/state.h"

#include "access/xact.h"
#include "nodes/makefuncs.h"
#include "utils/guc.h"
#include "utils/memutils.h"

#include "storage/path.h"
#include "texts.h"

#define IN_USE_SETTING "hive_fdw.has_hiveql_state"

typedef struct Entry
{
	const char *key; /* the role, the kind and the name */
	StateTopic kind;
	char *value; /* NULL if it is not set */
} Entry;

typedef struct Undo
{
	Entry *entry;
	char *value;
	SubTransactionId made_in;
} Undo;

static MemoryContext memory;
static HTAB *entries;
static List *undo_log; /* in TopTransactionContext */
static bool is_in_use;
static int64 set_count;

static void
assign(Entry *entry, char *value)
{
	set_count += (value != NULL) - (entry->value != NULL);
	entry->value = value;
}

static void
change(Entry *entry, const char *value)
{
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	Undo *undo = palloc(sizeof(Undo));
	char *copy = value ? MemoryContextStrdup(memory, value) : NULL;

	*undo = (Undo){entry, entry->value, GetCurrentSubTransactionId()};
	undo_log = lappend(undo_log, undo);
	assign(entry, copy);
	MemoryContextSwitchTo(caller);
}

static void
roll_back(SubTransactionId since)
{
	while (undo_log != NIL && ((Undo *) llast(undo_log))->made_in >= since)
	{
		Undo *undo = llast(undo_log);
		char *dropped = undo->entry->value;

		assign(undo->entry, undo->value);
		if (dropped != NULL)
			pfree(dropped);
		undo_log = list_delete_last(undo_log);
	}
}

static void
end_transaction(XactEvent event, void *argument)
{
	ListCell *cell;

	if (event == XACT_EVENT_ABORT)
		roll_back(InvalidSubTransactionId);
	if (event != XACT_EVENT_COMMIT && event != XACT_EVENT_PREPARE)
		return;
	foreach(cell, undo_log)
		if (((Undo *) lfirst(cell))->value != NULL)
			pfree(((Undo *) lfirst(cell))->value);
	undo_log = NIL;
}

static void
end_subtransaction(SubXactEvent event, SubTransactionId own, SubTransactionId parent,
				   void *argument)
{
	if (event == SUBXACT_EVENT_ABORT_SUB)
		roll_back(own);
}

void
state_init(void)
{
	DefineCustomBoolVariable(
		IN_USE_SETTING, "Lets RESET ALL clear what HiveQL remembers.", NULL, &is_in_use, false,
		PGC_USERSET, GUC_NO_SHOW_ALL | GUC_NOT_IN_SAMPLE | GUC_DISALLOW_IN_FILE, NULL, NULL, NULL);
	RegisterXactCallback(end_transaction, NULL);
	RegisterSubXactCallback(end_subtransaction, NULL);
}

static void
prepare(void)
{
	HASH_SEQ_STATUS scan;

	if (entries == NULL)
	{
		memory = AllocSetContextCreate(TopMemoryContext, "hiveql session", ALLOCSET_SMALL_SIZES);

		MemoryContext caller = MemoryContextSwitchTo(memory);

		entries = path_map(sizeof(Entry));
		MemoryContextSwitchTo(caller);
	}
	if (is_in_use || set_count == 0)
		return;
	hash_seq_init(&scan, entries);
	for (Entry *entry; (entry = hash_seq_search(&scan)) != NULL;)
		if (entry->value != NULL)
			change(entry, NULL);
}

bool
state_is_definers(void)
{
	return GetUserId() != GetOuterUserId();
}

static char *
key_of(StateTopic kind, const char *name)
{
	prepare();
	return psprintf("%u %d %s", state_is_definers() ? GetUserId() : InvalidOid, (int) kind, name);
}

char *
state_get(StateTopic kind, const char *name)
{
	char *key = key_of(kind, name);
	const Entry *entry = path_map_find(entries, key);

	pfree(key);
	return entry && entry->value ? pstrdup(entry->value) : NULL;
}

void
state_set(StateTopic kind, const char *name, const char *value)
{
	char *key = key_of(kind, name);
	Entry *entry = path_map_find(entries, key);

	if (entry == NULL && value == NULL)
		return;
	if (!is_in_use)
		SetConfigOption(IN_USE_SETTING, "on", PGC_USERSET, PGC_S_SESSION);
	if (entry == NULL)
		entry = path_map_enter(entries, MemoryContextStrdup(memory, key), sizeof(Entry));
	entry->kind = kind;
	change(entry, value);
}

List *
state_list(StateTopic kind)
{
	char *prefix = key_of(kind, "");
	size_t length = strlen(prefix);
	List *found = NIL;
	HASH_SEQ_STATUS scan;

	hash_seq_init(&scan, entries);
	for (const Entry *entry; (entry = hash_seq_search(&scan)) != NULL;)
		if (entry->value != NULL && strncmp(entry->key, prefix, length) == 0)
			found = lappend(found, makeDefElem(pstrdup(entry->key + length),
											   (Node *) makeString(pstrdup(entry->value)), -1));
	list_sort(found, texts_compare_names);
	return found;
}

bool
state_may_hold(StateTopic kind, const char *value)
{
	bool holds = false;
	HASH_SEQ_STATUS scan;
	ListCell *cell;

	prepare();
	hash_seq_init(&scan, entries);
	for (const Entry *entry; (entry = hash_seq_search(&scan)) != NULL;)
		holds |= entry->kind == kind && entry->value != NULL && strcmp(entry->value, value) == 0;
	foreach(cell, undo_log)
	{
		const Undo *undo = lfirst(cell);

		holds |= undo->entry->kind == kind && undo->value && strcmp(undo->value, value) == 0;
	}
	return holds;
}
