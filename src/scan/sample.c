/*
 * sample.c
 *		Reads a few pieces of a scan's files at planning.
 */
#include "scan/sample.h"

#include <math.h>

#include "access/transam.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "format/reader.h"
#include "rethrow.h"
#include "scan/distinct.h"
#include "vector/expr.h"

/* A sample has this many rows, unless they are too large a part of the table, or too many bytes. */
#define WANTED_ROWS 4096
#define LARGEST_PART 16
#define MOST_BYTES (1024 * 1024)

#define MOST_PIECES 32
#define SMALLEST_PIECE 4096

/* With so many pieces, the sample's range of values is about the table's even if that is sorted. */
#define SPREAD_PIECES 16

typedef struct Sampler
{
	Batch batch;
	Sample sample;
	const Table *table;
	const Estimate *estimate;
	List *conditions; /* of the sample's clauses, ready to run */
	const Bitmapset *counted;
	bool reads_heads_only;

	MemoryContext memory;
	Reader *reader;
	VectorExpr **tests; /* by clause */

	/* By attribute number, less one. */
	Column **columns;
	bool *is_decoded;
	DistinctCounter **counters;
} Sampler;

/* Is it in the files, and can it be decoded without a user's function? */
static bool
is_readable(const Table *table, AttrNumber attribute)
{
	return attribute > 0 && table->columns[attribute - 1].role == COLUMN_DATA &&
		   table_attribute(table, attribute)->atttypid < FirstGenbkiObjectId;
}

static bool
is_users(Oid function, void *unused)
{
	return function >= FirstGenbkiObjectId;
}

static bool
cannot_try(Node *node, void *table)
{
	if (node == NULL)
		return false;
	if (IsA(node, Var))
		return !is_readable(table, ((Var *) node)->varattno);
	return IsA(node, Param) || IsA(node, SubPlan) || IsA(node, AlternativeSubPlan) ||
		   IsA(node, PlaceHolderVar) || IsA(node, CoerceToDomain) ||
		   (IsA(node, Const) && ((Const *) node)->consttype >= FirstGenbkiObjectId) ||
		   check_functions_in_node(node, is_users, NULL) ||
		   expression_tree_walker(node, cannot_try, table);
}

static const Column *
get_column(Batch *batch, AttrNumber attribute)
{
	Sampler *sampler = batch_owner(Sampler, batch);
	int at = attribute - 1;

	if (sampler->columns[at] == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(sampler->memory);

		sampler->columns[at] = column_create();
		MemoryContextSwitchTo(caller);
	}
	if (!sampler->is_decoded[at])
		reader_column(sampler->reader, sampler->table->columns[at].index, batch->live, CAUTION_NONE,
					  sampler->columns[at], &batch->arena);
	sampler->is_decoded[at] = true;
	return sampler->columns[at];
}

static void
look_at_batch(Sampler *sampler, int rows)
{
	Sample *sample = &sampler->sample;
	Batch *batch = &sampler->batch;
	int attributes = sampler->table->descriptor->natts;
	int clauses = list_length(sample->clauses);
	int passed[BATCH_ROWS] = {0};
	RowList space;

	arena_reset(&batch->arena);
	batch->live = selection_first(rows);
	memset(sampler->is_decoded, 0, attributes * sizeof(bool));
	for (int i = 0; i < clauses; i++)
	{
		Selection kept = vector_select(sampler->tests[i], batch, batch->live, space);

		sample->passes[i] += kept.count;
		foreach_row(row, kept)
			passed[row]++;
	}
	for (int row = 0; row < rows; row++)
		sample->passes_all += passed[row] == clauses;
	for (int i = 0; i < attributes; i++)
		if (sampler->counters[i] != NULL)
			distinct_add(sampler->counters[i], get_column(batch, (AttrNumber) (i + 1)), rows);
	sample->rows += rows;
}

/* Reads what the reader is limited to, but no batch after the one that reaches "end". */
static void
read_piece(Sampler *sampler, int64 end)
{
	for (int rows; (rows = reader_next(sampler->reader)) > 0;)
	{
		CHECK_FOR_INTERRUPTS();
		look_at_batch(sampler, rows);
		if (reader_row_position(sampler->reader, rows - 1) >= end)
			break;
	}
	sampler->sample.pieces++;
}

/* False if it is compressed: it takes long to start on such a file, so one is enough. */
static bool
read_file(Sampler *sampler, const EstimateFile *file, int pieces, int64 piece_size)
{
	int64 size = file->version.size;

	if (sampler->reads_heads_only || pieces * piece_size >= size)
	{
		piece_size *= pieces;
		pieces = 1;
	}
	reader_open(sampler->reader, file->path, &file->version, piece_size);
	if (reader_is_compressed(sampler->reader))
	{
		read_piece(sampler, pieces * piece_size);
		return false;
	}
	for (int i = 0; i < pieces; i++)
	{
		int64 start = pieces == 1 ? 0 : (size - piece_size) / (pieces - 1) * i;
		int64 end = Min(start + piece_size, size);

		reader_load_split(sampler->reader, start, end);
		read_piece(sampler, PG_INT64_MAX);
		sampler->sample.bytes += (double) (end - start);
	}
	reader_close(sampler->reader);
	return true;
}

/* Each file gets pieces by its size. */
static void
read_files(Sampler *sampler)
{
	const Estimate *estimate = sampler->estimate;
	double text = estimate_text_bytes(estimate);
	double wanted =
		Min(text * Min(WANTED_ROWS / Max(estimate->rows, 1), 1.0 / LARGEST_PART), MOST_BYTES);
	int64 piece_size = (int64) Max(wanted / MOST_PIECES, SMALLEST_PIECE);
	double pieces = Max(rint(wanted / (double) piece_size), 2);
	double listed = 0;
	double before = 0;
	ListCell *cell;

	foreach(cell, estimate->seen_files)
		listed += (double) ((EstimateFile *) lfirst(cell))->version.size;
	foreach(cell, estimate->seen_files)
	{
		const EstimateFile *file = lfirst(cell);
		double after = before + (double) file->version.size;
		int share = (int) (ceil(pieces * after / listed) - ceil(pieces * before / listed));

		if (share > 0 && !read_file(sampler, file, share, piece_size))
			break;
		before = after;
	}
	sampler->sample.is_whole = estimate->compressed_bytes == 0 && sampler->sample.bytes >= text;
}

static void
take(void *argument)
{
	Sampler *sampler = argument;
	const Table *table = sampler->table;
	Sample *sample = &sampler->sample;
	int attributes = table->descriptor->natts;
	Plan plan = {.type = T_Result};
	PlanState parent = {.type = T_ResultState, .plan = &plan, .state = CreateExecutorState()};
	MemoryContext caller = MemoryContextSwitchTo(parent.state->es_query_cxt);
	ListCell *cell;

	/* The sample is no part of the query, in which a fallback may be forbidden. */
	parent.state->es_top_eflags = EXEC_FLAG_EXPLAIN_ONLY;

	VectorContext *context = vector_context(&parent, table->descriptor, table_oid(table));

	sampler->memory = CurrentMemoryContext;
	sampler->tests = palloc(list_length(sampler->conditions) * sizeof(VectorExpr *));
	foreach(cell, sampler->conditions)
		sampler->tests[foreach_current_index(cell)] = vector_compile(context, lfirst(cell));
	sampler->columns = palloc0(attributes * sizeof(Column *));
	sampler->is_decoded = palloc(attributes * sizeof(bool));
	sampler->counters = palloc0(attributes * sizeof(DistinctCounter *));
	for (int at = 1; at <= attributes; at++)
		if (bms_is_member(at, sampler->counted) && is_readable(table, (AttrNumber) at))
			sampler->counters[at - 1] = distinct_create(table_attribute(table, at)->atttypid);
	sampler->reader = reader_create(table->storage, &table->dialect, &table->schema, true);
	sampler->batch.column = get_column;
	arena_init(&sampler->batch.arena);

	read_files(sampler);

	double rows = sample_table_rows(sample, sampler->estimate);

	for (int i = 0; i < attributes && sample->rows > 0; i++)
		if (sampler->counters[i] != NULL)
			sample->columns[i] =
				(SampledColumn){distinct_estimate(sampler->counters[i], rows / sample->rows,
												  sample->pieces >= SPREAD_PIECES),
								distinct_nulls(sampler->counters[i]) / sample->rows};
	MemoryContextSwitchTo(caller);
	FreeExecutorState(parent.state);
}

/* False if the files or the conditions raised an error. */
static bool
try_to_take(Sampler *sampler)
{
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw sample", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	ErrorData *error = rethrow_attempt(take, sampler);
	int category = error ? ERRCODE_TO_CATEGORY(error->sqlerrcode) : ERRCODE_SUCCESSFUL_COMPLETION;

	MemoryContextSwitchTo(caller);
	if (category == ERRCODE_OPERATOR_INTERVENTION || category == ERRCODE_TRANSACTION_ROLLBACK)
		rethrow_error(error);
	MemoryContextDelete(memory);
	return error == NULL;
}

double
sample_table_rows(const Sample *sample, const Estimate *estimate)
{
	if (sample->bytes == 0 || estimate->compressed_bytes > 0 ||
		(estimate->is_analyzed && !sample->is_whole))
		return Max(estimate->rows, sample->rows);
	return sample->rows * Max(estimate->plain_bytes / sample->bytes, 1);
}

Sample *
sample_take(PlannerInfo *root, const Table *table, const Estimate *estimate, List *clauses,
			const Bitmapset *counted)
{
	List *tried = NIL;
	List *conditions = NIL;
	ListCell *cell;

	/* Parallel mode allows no subtransaction.  Estimates show what is in rows, as statistics do. */
	if (estimate->seen_files == NIL || IsInParallelMode() || !storage_may_reveal(table->storage))
		return NULL;
	foreach(cell, clauses)
	{
		Node *condition =
			estimate_expression_value(root, (Node *) lfirst_node(RestrictInfo, cell)->clause);

		if (cannot_try(condition, unconstify(Table *, table)) ||
			contain_mutable_functions(condition))
			continue;
		fix_opfuncids(condition);
		tried = lappend(tried, lfirst(cell));
		conditions = lappend(conditions, condition);
	}

	/* A piece is taken to start outside quotes.  If one didn't, the heads of the files still do. */
	for (int attempt = 0; attempt <= (table->dialect.syntax.quote != SYNTAX_NONE); attempt++)
	{
		Sampler *sampler = palloc(sizeof(Sampler));

		*sampler = (Sampler){
			.sample = {.clauses = tried,
					   .passes = palloc0(list_length(tried) * sizeof(double)),
					   .columns = palloc0(table->descriptor->natts * sizeof(SampledColumn))},
			.table = table,
			.estimate = estimate,
			.conditions = conditions,
			.counted = counted,
			.reads_heads_only = attempt > 0};
		if (try_to_take(sampler))
			return sampler->sample.rows > 0 ? &sampler->sample : NULL;
	}
	return NULL;
}
