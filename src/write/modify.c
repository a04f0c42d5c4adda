/*
 * modify.c
 *		The wrapper's callbacks for INSERT and COPY, which gather rows into batches.
 */
#include "write/modify.h"

#include "executor/executor.h"
#include "foreign/foreign.h"
#include "parser/parsetree.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "commit/catalog.h"
#include "write/copy_ahead.h"
#include "write/router.h"
#include "write/target.h"

/* A batch ends early if its values take more than this. */
#define BATCH_BYTES ((size_t) 1024 * 1024)

/* A COPY of fewer rows would not repay the setting up of a CopyAhead. */
#define ROWS_BEFORE_AHEAD 100

typedef struct Insertion
{
	Target *target; /* NULL once it is finished */
	Router *router;

	int count; /* of the attributes that are written */
	int *places;
	ValueType *types;
	Column **columns; /* by attribute number, less one */
	Arena arena;
	int rows;
	int64 rows_before;

	bool is_copy;
	CopyAhead *ahead; /* may be NULL */
	int rows_ahead;	  /* that are in the batch, and that COPY has still to count */
} Insertion;

static ExecutorFinish_hook_type next_finish_hook;

static int
possible_commands(Relation relation)
{
	return options_of_table(GetForeignTable(RelationGetRelid(relation))->options).updatable
			   ? 1 << CMD_INSERT
			   : 0;
}

/* With which hive.insert writes a table's rows back. */
static const char *
select_list(const Table *table)
{
	List *names = target_query_columns(table, 0);
	StringInfo list = makeStringInfo();
	int columns = 0;
	ListCell *cell;

	for (int i = 0; i < table->descriptor->natts; i++)
		columns += !TupleDescAttr(table->descriptor, i)->attisdropped;
	if (list_length(names) == columns)
		return "*";
	foreach(cell, names)
		appendStringInfo(list, "%s%s", list->len > 0 ? ", " : "", quote_identifier(lfirst(cell)));
	return list->data;
}

static List *
plan_modify(PlannerInfo *root, ModifyTable *plan, Index relation, int subplan)
{
	Oid table = planner_rt_fetch(relation, root)->relid;
	char *name = quote_qualified_identifier(get_namespace_name(get_rel_namespace(table)),
											get_rel_name(table));
	bool is_update = plan->operation == CMD_UPDATE;

	if (is_update || plan->operation == CMD_DELETE)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg(is_update ? "cannot update foreign table \"%s\""
								 : "cannot delete from foreign table \"%s\"",
					   get_rel_name(table)),
				errdetail("Rows are not changed inside files."),
				errhint("Overwrite the table with the rows that it should have: SELECT "
						"hive.insert(%s, $$SELECT %s FROM %s%s$$, overwrite => true).",
						quote_literal_cstr(name),
						is_update ? "..." : select_list(catalog_table(table, NoLock)), name,
						is_update ? "" : " WHERE (...) IS NOT TRUE"));
	return NIL;
}

static void
begin_insert(ModifyTableState *parent, ResultRelInfo *result)
{
	Insertion *insertion = palloc0(sizeof(Insertion));
	Target *target = target_of_query(parent->ps.state, result->ri_RelationDesc);
	const Table *table = target->table;
	int count = table->descriptor->natts;

	insertion->target = target;
	insertion->is_copy = parent->ps.plan == NULL;
	insertion->router = router_create(table, change_staging(target->change), NULL, 1);
	insertion->places = palloc(count * sizeof(int));
	insertion->types = palloc(count * sizeof(ValueType));
	insertion->columns = palloc(count * sizeof(Column *));
	arena_init(&insertion->arena);
	for (int i = 0; i < count; i++)
	{
		if (!router_reads(table, i + 1))
			continue;
		insertion->places[insertion->count++] = i;
		insertion->types[i] = value_type(table_attribute(table, i + 1)->atttypid, -1);
		insertion->columns[i] = column_create();
	}
	result->ri_FdwState = insertion;
}

static void
begin_modify(ModifyTableState *parent, ResultRelInfo *result, List *private, int subplan, int flags)
{
	if (!(flags & EXEC_FLAG_EXPLAIN_ONLY))
		begin_insert(parent, result);
}

/* The line that COPY names is that of the batch's last row. */
static void
name_rows(void *argument)
{
	const Insertion *insertion = argument;

	if (insertion->rows > 1)
		errcontext("rows " INT64_FORMAT " to " INT64_FORMAT " for foreign table \"%s\"",
				   insertion->rows_before + 1, insertion->rows_before + insertion->rows,
				   insertion->target->table->name);
}

static void
write_batch(Insertion *insertion)
{
	ErrorContextCallback context = {error_context_stack, name_rows, insertion};

	error_context_stack = &context;
	router_add(insertion->router, (const Column *const *) insertion->columns,
			   selection_first(insertion->rows));
	error_context_stack = context.previous;
	insertion->rows_before += insertion->rows;
	insertion->rows = 0;
	arena_reset(&insertion->arena);
	for (int i = 0; i < insertion->count; i++)
		column_clear(insertion->columns[insertion->places[i]]);
}

/* PostgreSQL leaves a foreign table's constraints to the other side, yet plans by them. */
static void
check_constraints(EState *estate, ResultRelInfo *result, TupleTableSlot *slot)
{
	Relation relation = result->ri_RelationDesc;

	slot->tts_tableOid = RelationGetRelid(relation);
	if (RelationGetDescr(relation)->constr != NULL)
		ExecConstraints(result, slot, estate);
	if (relation->rd_rel->relispartition &&
		(result->ri_RootResultRelInfo == NULL || result->ri_TrigDesc != NULL))
		ExecPartitionCheck(result, slot, estate, true);
}

static void
store_row(Insertion *insertion, TupleTableSlot *slot)
{
	slot_getallattrs(slot);
	for (int i = 0; i < insertion->count; i++)
	{
		int at = insertion->places[i];

		column_store(&insertion->types[at], insertion->columns[at], insertion->rows,
					 slot->tts_values[at], slot->tts_isnull[at], &insertion->arena);
	}
}

static TupleTableSlot *
insert_row(EState *estate, ResultRelInfo *result, TupleTableSlot *slot, TupleTableSlot *plan_slot)
{
	Insertion *insertion = result->ri_FdwState;

	if (insertion->rows_ahead > 0)
	{
		insertion->rows++;
		if (--insertion->rows_ahead == 0)
			copy_ahead_resume(insertion->ahead);
		return slot;
	}
	check_constraints(estate, result, slot);

	/* Detoasting and parsing take memory. */
	MemoryContext caller = MemoryContextSwitchTo(GetPerTupleMemoryContext(estate));

	store_row(insertion, slot);
	MemoryContextSwitchTo(caller);
	if (++insertion->rows == BATCH_ROWS || insertion->arena.memory->mem_allocated > BATCH_BYTES)
		write_batch(insertion);
	if (insertion->is_copy && insertion->rows_before + insertion->rows == ROWS_BEFORE_AHEAD)
		insertion->ahead = copy_ahead_create(result->ri_RelationDesc, insertion->target->table,
											 insertion->columns);
	if (insertion->ahead == NULL)
		return slot;

	/* The last row of a batch is left to COPY, so that it is the one to write the batch. */
	MemoryContextSwitchTo(GetPerTupleMemoryContext(estate));
	insertion->rows_ahead =
		copy_ahead_take(insertion->ahead, insertion->rows, BATCH_ROWS - 1, &insertion->arena);
	MemoryContextSwitchTo(caller);
	return slot;
}

static void
end_insert(EState *estate, ResultRelInfo *result)
{
	Insertion *insertion = result->ri_FdwState;

	if (insertion == NULL || insertion->target == NULL)
		return;

	MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);

	if (insertion->rows > 0)
		write_batch(insertion);
	router_finish(insertion->router);
	target_finish(insertion->target);
	insertion->target = NULL;
	MemoryContextSwitchTo(caller);
}

static void
end_insertions(EState *estate, List *results)
{
	ListCell *cell;

	foreach(cell, results)
	{
		ResultRelInfo *result = lfirst(cell);

		if (result->ri_FdwRoutine != NULL && result->ri_FdwRoutine->ExecForeignInsert == insert_row)
			end_insert(estate, result);
	}
}

/* AFTER triggers fire here, before the callback that ends an INSERT, and should see its rows. */
static void
finish_executor(QueryDesc *query)
{
	EState *estate = query->estate;

	/* What is inside WITH may still be to run, and should not. */
	if (estate->es_auxmodifytables == NIL)
	{
		end_insertions(estate, estate->es_opened_result_relations);
		end_insertions(estate, estate->es_tuple_routing_result_relations);
	}
	(next_finish_hook ? next_finish_hook : standard_ExecutorFinish)(query);
}

void
modify_add_callbacks(FdwRoutine *routine)
{
	routine->IsForeignRelUpdatable = possible_commands;
	routine->PlanForeignModify = plan_modify;
	routine->BeginForeignModify = begin_modify;
	routine->BeginForeignInsert = begin_insert;
	routine->ExecForeignInsert = insert_row;
	routine->EndForeignModify = end_insert;
	routine->EndForeignInsert = end_insert;
}

void
modify_install_hook(void)
{
	next_finish_hook = ExecutorFinish_hook;
	ExecutorFinish_hook = finish_executor;
}
