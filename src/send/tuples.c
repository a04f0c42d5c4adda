/*
 * tuples.c
 *		Forms and inserts chunks of heap tuples.  Each comes after its length, as a native uint32.
 */
#include "send/tuples.h"

#include "access/heapam.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "utils/memutils.h"

/* As many as COPY inserts at once. */
#define MOST_TUPLES 1000
#define MOST_BYTES 65536

struct TupleFormer
{
	const List *attributes;
	TupleDesc descriptor;
	ValueType *types;
	const Column **columns;
	Datum *values;
	bool *nulls;
	MemoryContext scratch;
};

struct TupleInserter
{
	DestReceiver *receiver;
	TupleDesc descriptor;
	MemoryContext memory;
	MemoryContext scratch;
	TupleTableSlot *slots[MOST_TUPLES]; /* made as they are needed */

	/* From the second row on. */
	Relation table;
	CommandId command;
	int options;
	BulkInsertState state;
};

TupleFormer *
tuples_create_former(const List *attributes, TupleDesc descriptor)
{
	TupleFormer *former = palloc(sizeof(TupleFormer));
	int count = list_length(attributes);

	*former = (TupleFormer){.attributes = attributes,
							.descriptor = CreateTemplateTupleDesc(count),
							.types = palloc(count * sizeof(ValueType)),
							.columns = palloc(count * sizeof(Column *)),
							.values = palloc(count * sizeof(Datum)),
							.nulls = palloc(count * sizeof(bool))};
	former->scratch =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw tuples", ALLOCSET_DEFAULT_SIZES);
	for (int i = 0; i < count; i++)
	{
		TupleDescCopyEntry(former->descriptor, (AttrNumber) (i + 1), descriptor,
						   (AttrNumber) list_nth_int(attributes, i));
		former->types[i] = value_type(TupleDescAttr(former->descriptor, i)->atttypid, -1);
	}
	return former;
}

int
tuples_put(TupleFormer *former, Batch *batch, Selection rows, StringInfo out, int enough)
{
	int count = former->descriptor->natts;
	int done = 0;

	for (int i = 0; i < count; i++)
		former->columns[i] = batch->column(batch, (AttrNumber) list_nth_int(former->attributes, i));

	MemoryContext caller = MemoryContextSwitchTo(former->scratch);

	for (; done < rows.count && out->len < enough; done++)
	{
		int row = rows.rows[done];

		for (int i = 0; i < count; i++)
		{
			former->values[i] = column_datum(&former->types[i], former->columns[i], row);
			former->nulls[i] = former->columns[i]->nulls[row];
		}

		HeapTuple tuple = heap_form_tuple(former->descriptor, former->values, former->nulls);

		appendBinaryStringInfo(out, (char *) &tuple->t_len, sizeof(tuple->t_len));
		appendBinaryStringInfo(out, (char *) tuple->t_data, (int) tuple->t_len);
		MemoryContextReset(former->scratch);
	}
	MemoryContextSwitchTo(caller);
	return done;
}

TupleInserter *
tuples_create_inserter(DestReceiver *receiver, TupleDesc descriptor)
{
	TupleInserter *inserter = palloc0(sizeof(TupleInserter));

	inserter->receiver = receiver;
	inserter->descriptor = descriptor;
	inserter->memory = CurrentMemoryContext;
	inserter->scratch =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw tuples", ALLOCSET_DEFAULT_SIZES);
	return inserter;
}

/* Returns the end of the tuple's bytes. */
static const char *
store_tuple(TupleInserter *inserter, int number, const char *bytes)
{
	TupleTableSlot **slot = &inserter->slots[number];
	uint32 length;

	if (UNLIKELY(*slot == NULL))
	{
		MemoryContextSwitchTo(inserter->memory);
		*slot = MakeSingleTupleTableSlot(inserter->descriptor, &TTSOpsHeapTuple);
		MemoryContextSwitchTo(inserter->scratch);
	}
	memcpy(&length, bytes, sizeof(length));
	bytes += sizeof(length);

	HeapTuple tuple = palloc(HEAPTUPLESIZE + length);

	*tuple = (HeapTupleData){.t_len = length,
							 .t_data = memcpy((char *) tuple + HEAPTUPLESIZE, bytes, length)};
	ExecStoreHeapTuple(tuple, *slot, true);
	return bytes + length;
}

/* The receiver keeps its table to itself, but a slot that has been inserted names it. */
static void
open_table(TupleInserter *inserter, const TupleTableSlot *inserted)
{
	bool is_refresh = inserter->receiver->mydest == DestTransientRel;

	MemoryContextSwitchTo(inserter->memory);
	inserter->table = table_open(inserted->tts_tableOid, NoLock);
	inserter->command = GetCurrentCommandId(true);
	inserter->options = TABLE_INSERT_SKIP_FSM | (is_refresh ? TABLE_INSERT_FROZEN : 0);
	inserter->state = GetBulkInsertState();
	MemoryContextSwitchTo(inserter->scratch);
}

/* Another access method may expect slots of its own kind here. */
static bool
takes_many(const TupleInserter *inserter)
{
	return inserter->table != NULL && inserter->table->rd_tableam == GetHeapamTableAmRoutine();
}

static void
insert_slots(TupleInserter *inserter, int count)
{
	if (takes_many(inserter))
		table_multi_insert(inserter->table, inserter->slots, count, inserter->command,
						   inserter->options, inserter->state);
	else
		inserter->receiver->receiveSlot(inserter->slots[0], inserter->receiver);
	if (inserter->table == NULL && OidIsValid(inserter->slots[0]->tts_tableOid))
		open_table(inserter, inserter->slots[0]);
	for (int i = 0; i < count; i++)
		ExecClearTuple(inserter->slots[i]);
	MemoryContextReset(inserter->scratch);
}

void
tuples_insert(TupleInserter *inserter, const char *bytes, const char *end)
{
	MemoryContext caller = MemoryContextSwitchTo(inserter->scratch);

	while (bytes < end)
	{
		int most = takes_many(inserter) ? MOST_TUPLES : 1;
		int count = 0;

		for (const char *start = bytes; bytes < end && count < most && bytes - start < MOST_BYTES;)
			bytes = store_tuple(inserter, count++, bytes);
		insert_slots(inserter, count);
	}
	MemoryContextSwitchTo(caller);
}

void
tuples_finish(TupleInserter *inserter)
{
	if (inserter->table == NULL)
		return;
	FreeBulkInsertState(inserter->state);
	table_close(inserter->table, NoLock);
}
