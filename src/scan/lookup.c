/*
 * lookup.c
 *		Finds the keys of a scan that is run again and again, and fills and asks its index.
 */
#include "scan/lookup.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/memutils.h"

#include "rewrite/nature.h"
#include "scan/node_state.h"
#include "settings.h"
#include "vector/nodes.h"

/* An index costs about as much as reading the files this many times. */
#define INDEX_COST 5

typedef struct Lookup
{
	Batch batch;
	Bitmapset *changed; /* the parameters that have, so far */
	bool is_hopeless;

	/* Set up when the index is due. */
	List *equalities;
	VectorExpr **keys;
	VectorExpr **wanted;
	const Column **key_columns;
	int fixed_filters; /* the first ones, which every row of the index has passed */
	RowBuilder stored;
	Column **columns;
	int *place_of; /* by attribute number, less one */
	MemoryContext memory;

	RowIndex *index; /* NULL if there is none */
	bool has_rows;
	bool is_sought;
} Lookup;

const RowIndexOps *lookup_index_ops;

#define varies(lookup, expression) nature_depends_on(expression, (lookup)->changed)

/* A key is computed at rows that earlier conditions would drop, so only the first may fail. */
static void
consider_key(HiveScan *scan, OpExpr *equality, int place)
{
	Lookup *lookup = scan->lookup;

	if (!is_opclause(equality) || list_length(equality->args) != 2)
		return;

	int side = contain_var_clause(lsecond(equality->args));
	Expr *key = list_nth(equality->args, side);
	Expr *wanted = list_nth(equality->args, !side);
	int number = list_length(lookup->equalities);

	if (!contain_var_clause((Node *) key) || varies(lookup, key) || !vector_is_scalar(wanted) ||
		!lookup_index_ops->takes_equality(equality) ||
		!((place == lookup->fixed_filters && place < scan->batch_filters) ||
		  nature_is_harmless((Node *) equality)))
		return;
	lookup->keys[number] = vector_compile(scan->vectors, key);
	lookup->wanted[number] = vector_compile(scan->vectors, wanted);
	lookup->equalities = lappend(lookup->equalities, equality);
}

static const Column *
indexed_column(Batch *batch, AttrNumber attribute)
{
	Lookup *lookup = batch_owner(Lookup, batch);

	return lookup->columns[lookup->place_of[attribute - 1]];
}

static void
choose_columns(HiveScan *scan, const Plan *plan)
{
	Lookup *lookup = scan->lookup;
	RowBuilder *stored = &lookup->stored;

	*stored = row_builder(
		scan->table->descriptor,
		(Node *) list_make2(list_copy_tail(plan->qual, lookup->fixed_filters), plan->targetlist));
	lookup->columns = palloc(stored->count * sizeof(Column *));
	lookup->place_of = palloc(scan->table->descriptor->natts * sizeof(int));
	for (int i = 0; i < stored->count; i++)
	{
		lookup->columns[i] = column_create();
		lookup->place_of[stored->attributes[i] - 1] = i;
	}
	lookup->batch.column = indexed_column;
	arena_init(&lookup->batch.arena);
}

/* False if no index can serve the scan. */
static bool
set_up(HiveScan *scan)
{
	Lookup *lookup = scan->lookup;
	const Plan *plan = scan->base.ss.ps.plan;
	List *fallbacks = list_copy(scan->vectors->fallbacks);
	int count = list_length(plan->qual);

	if (share_prunes_by(scan, lookup->changed) || contain_volatile_functions((Node *) plan->qual))
		return false;
	while (lookup->fixed_filters < scan->batch_filters &&
		   !varies(lookup, list_nth(plan->qual, lookup->fixed_filters)))
		lookup->fixed_filters++;
	lookup->keys = palloc(count * sizeof(VectorExpr *));
	lookup->wanted = palloc(count * sizeof(VectorExpr *));
	lookup->key_columns = palloc(count * sizeof(Column *));
	for (int place = lookup->fixed_filters; place < count; place++)
		if (varies(lookup, list_nth(plan->qual, place)))
			consider_key(scan, list_nth(plan->qual, place), place);

	/* EXPLAIN has them as parts of the conditions. */
	scan->vectors->fallbacks = fallbacks;
	if (lookup->equalities == NIL)
		return false;
	choose_columns(scan, plan);
	lookup->memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw index", ALLOCSET_DEFAULT_SIZES);
	return true;
}

static const Column *const *
evaluate_keys(Lookup *lookup, VectorExpr **keys, Batch *batch, Selection rows)
{
	for (int i = 0; i < list_length(lookup->equalities); i++)
		lookup->key_columns[i] = vector_evaluate(keys[i], batch, rows);
	return lookup->key_columns;
}

/* False at a bad value. */
static bool
add_batch(HiveScan *scan, Batch *batch)
{
	Lookup *lookup = scan->lookup;

	source_begin_tentative(scan->source, CAUTION_TRIES);
	for (int i = 0; i < lookup->fixed_filters; i++)
		batch->live = vector_select(scan->filters[i], batch, batch->live, scan->live);
	row_builder_load(&lookup->stored, batch);
	if (!source_end_tentative(scan->source))
		return false;
	lookup_index_ops->add(lookup->index, evaluate_keys(lookup, lookup->keys, batch, batch->live),
						  lookup->stored.columns, batch->live);
	return true;
}

static void
make_index(HiveScan *scan)
{
	Lookup *lookup = scan->lookup;
	MemoryContext caller = MemoryContextSwitchTo(lookup->memory);

	lookup->index =
		lookup_index_ops->create(lookup->equalities, &lookup->stored, &scan->index_bytes);
	MemoryContextSwitchTo(caller);
	share_start(scan);
	for (Batch *batch; !lookup->is_hopeless && (batch = source_next(scan->source)) != NULL;)
		lookup->is_hopeless = !add_batch(scan, batch);
	share_stop(scan);
	if (lookup->is_hopeless)
		lookup_drop(scan);
	else
		lookup->has_rows = lookup_index_ops->finish(lookup->index);
}

static bool
has_paid(HiveScan *scan)
{
	const Work *work = scan->work;

	return work != NULL && work->next_listing == 0 &&
		   pg_atomic_read_u64(&scan->counters.bytes) > (uint64) work->total_bytes * INDEX_COST;
}

void
lookup_drop(HiveScan *scan)
{
	Lookup *lookup = scan->lookup;

	if (lookup == NULL || lookup->index == NULL)
		return;
	lookup_index_ops->close(lookup->index);
	MemoryContextDelete(lookup->memory);
	lookup->index = NULL;
	lookup->is_hopeless = true;
}

/* An index takes for granted the parameters that had not changed when it was made. */
void
lookup_note_rescan(HiveScan *scan)
{
	PlanState *node = &scan->base.ss.ps;

	if (node->plan->parallel_aware || settings.vectorize == VECTORIZE_OFF)
		return;

	MemoryContext caller = MemoryContextSwitchTo(node->state->es_query_cxt);

	if (scan->lookup == NULL)
		scan->lookup = palloc0(sizeof(Lookup));
	if (!bms_is_subset(node->chgParam, scan->lookup->changed))
		lookup_drop(scan);
	scan->lookup->changed = bms_add_members(scan->lookup->changed, node->chgParam);
	scan->lookup->is_sought = false;
	MemoryContextSwitchTo(caller);
}

bool
lookup_serves(HiveScan *scan)
{
	Lookup *lookup = scan->lookup;

	if (lookup == NULL)
		return false;
	if (lookup->index == NULL && scan->source == NULL && !lookup->is_hopeless && has_paid(scan))
	{
		MemoryContext caller = MemoryContextSwitchTo(scan->base.ss.ps.state->es_query_cxt);

		lookup->is_hopeless = !set_up(scan);
		MemoryContextSwitchTo(caller);
		if (!lookup->is_hopeless)
			make_index(scan);
	}
	return lookup->index != NULL;
}

Batch *
lookup_next(HiveScan *scan, int *filters_passed)
{
	Lookup *lookup = scan->lookup;
	Batch *batch = &lookup->batch;
	bool is_first = !lookup->is_sought;

	lookup->is_sought = true;
	scan->lookups += is_first;
	if (!lookup->has_rows)
		return NULL;
	arena_reset(&batch->arena);
	if (is_first)
		lookup_index_ops->seek(lookup->index,
							   evaluate_keys(lookup, lookup->wanted, batch, selection_first(1)));
	batch->live = lookup_index_ops->next(lookup->index, lookup->columns, &batch->arena);
	*filters_passed = lookup->fixed_filters;
	return batch->live.count > 0 ? batch : NULL;
}
