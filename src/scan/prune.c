/*
 * prune.c
 *		Decides from a path alone that a directory or a file holds no row that a query wants.
 *
 * PostgreSQL's evaluator runs the conditions on the parsed values, so any stable condition prunes,
 * and day=06 is found by day = 6.
 */
#include "scan/prune.h"

#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/memutils.h"

#include "scan/prune_buckets.h"
#include "scan/prune_scope.h"
#include "scan/prune_trust.h"
#include "table/partition.h"

/* Stands between the listing and its "found", and holds back the files of one directory. */
typedef struct BucketPruner
{
	BucketFilter *filter;
	bool *wanted;
	bool knows_wanted; /* in this run */
	int64 evidence;
	List *files;
	MemoryContext memory; /* of the files */
	void (*found)(Listing *listing, const char *path, const StorageVersion *version, double weight);
} BucketPruner;

typedef struct LevelSearch
{
	const Table *table;
	Index relation;
	int level;
	bool *key_is_read; /* may be NULL */
} LevelSearch;

/* True if the rows are needed. */
static bool
search_level(Node *node, LevelSearch *search)
{
	if (node == NULL)
		return false;

	/* Any other subplan is run for each row, and may hide a volatile function. */
	if (IsA(node, PlaceHolderVar) || IsA(node, AlternativeSubPlan) ||
		(IsA(node, SubPlan) && !((SubPlan *) node)->useHashTable))
		return true;
	if (marker_of(node) == MARKER_FILE_NAME)
	{
		search->level = search->table->key_count + 1;
		return false;
	}
	if (!IsA(node, Var))
		return expression_tree_walker(node, search_level, search);

	const Var *var = (Var *) node;

	/* A column of another table comes as a parameter. */
	if (search->relation != 0 && (Index) var->varno != search->relation)
		return false;
	if (var->varattno <= 0)
		return true;

	TableColumn column = search->table->columns[var->varattno - 1];

	if (column.role == COLUMN_FILE_NAME)
		search->level = search->table->key_count + 1;
	else if (column.role == COLUMN_KEY)
		search->level = Max(search->level, column.index + 1);
	else
		return true;
	if (column.role == COLUMN_KEY && search->key_is_read != NULL)
		search->key_is_read[column.index] = true;
	return false;
}

int
prune_level(const Table *table, Index relation, Expr *condition)
{
	LevelSearch search = {.table = table, .relation = relation};

	if (search_level((Node *) condition, &search) || contain_volatile_functions((Node *) condition))
		return PRUNE_NEVER;
	return search.level;
}

Expr *
prune_implied(const Table *table, Index relation, Expr *condition, int level)
{
	List *parts = NIL;
	ListCell *cell;

	check_stack_depth();

	/* A part runs without the parts that guarded it, so it must not be able to fail. */
	if (prune_level(table, relation, condition) <= level &&
		!contain_leaked_vars((Node *) condition))
		return condition;
	if (!is_andclause(condition) && !is_orclause(condition))
		return NULL;

	foreach(cell, ((BoolExpr *) condition)->args)
	{
		Expr *part = prune_implied(table, relation, lfirst(cell), level);

		if (part != NULL)
			parts = lappend(parts, part);
		else if (is_orclause(condition))
			return NULL;
	}
	if (parts == NIL)
		return NULL;
	return is_orclause(condition) ? make_orclause(parts) : make_ands_explicit(parts);
}

static bool
passes(Pruner *pruner, int level)
{
	return pruner->tests[level] == NULL || ExecQualAndReset(pruner->tests[level], pruner->context);
}

static bool
keeps_directory(Listing *listing, int key, const char *parent, const char *name)
{
	Pruner *pruner = (Pruner *) listing;
	int at = listing->table->keys[key] - 1;

	if (pruner->key_is_read[key])
	{
		MemoryContext caller = MemoryContextSwitchTo(pruner->key_memory[key]);

		MemoryContextReset(CurrentMemoryContext);
		pruner->slot->tts_values[at] = partition_value(listing->table, key, &pruner->parsers[key],
													   parent, name, &pruner->slot->tts_isnull[at]);
		MemoryContextSwitchTo(caller);
	}
	return passes(pruner, key + 1);
}

static bool
keeps_file(Listing *listing, const char *path)
{
	Pruner *pruner = (Pruner *) listing;
	const Table *table = listing->table;
	MemoryContext caller = MemoryContextSwitchTo(pruner->context->ecxt_per_tuple_memory);

	for (int i = 0; i < table->descriptor->natts; i++)
		if (table->columns[i].role == COLUMN_FILE_NAME)
		{
			pruner->slot->tts_values[i] = table_file_name(table, path);
			pruner->slot->tts_isnull[i] = false;
		}
	MemoryContextSwitchTo(caller);
	return passes(pruner, table->key_count + 1);
}

/* The conditions of a level, and what those of later levels imply about it. */
static List *
tests_of_level(const Table *table, List *conditions, int level)
{
	List *tests = NIL;
	ListCell *cell;

	foreach(cell, conditions)
	{
		Expr *test = lfirst(cell);

		if (prune_level(table, 0, test) > level)
			test = level == 0 ? NULL : prune_implied(table, 0, test, level);
		if (test != NULL && prune_level(table, 0, test) == level)
			tests = lappend(tests, test);
	}
	return tests;
}

static bool
may_prune_buckets(BucketPruner *pruner)
{
	const BucketFilter *filter = pruner->filter;

	if (!bucket_names_are_complete(filter->buckets, pruner->files))
		return false;
	if (!pruner->knows_wanted)
		bucket_filter_run(pruner->filter, pruner->wanted);
	pruner->knows_wanted = true;
	return memchr(pruner->wanted, false, filter->buckets->count) != NULL &&
		   bucket_rows_agree(filter->table, filter->buckets, pruner->files, pruner->wanted,
							 &pruner->evidence);
}

static void
release_files(Listing *listing)
{
	BucketPruner *pruner = ((Pruner *) listing)->buckets;
	MemoryContext caller = MemoryContextSwitchTo(pruner->memory);
	bool prunes = may_prune_buckets(pruner);
	ListCell *cell;

	MemoryContextSwitchTo(caller);
	foreach(cell, pruner->files)
	{
		const BucketFile *file = lfirst(cell);

		listing->place = file->place;
		if (prunes && !pruner->wanted[file->bucket])
			listing->files_pruned++;
		else
			pruner->found(listing, file->path, &file->version, 1);
	}
	pruner->files = NIL;
	MemoryContextReset(pruner->memory);
}

bool
prune_share_directory(const char *first, const char *second)
{
	size_t length = strrchr(first, '/') - first + 1;

	return strncmp(first, second, length) == 0 && strchr(second + length, '/') == NULL;
}

static void
hold_file(Listing *listing, const char *path, const StorageVersion *version, double weight)
{
	BucketPruner *pruner = ((Pruner *) listing)->buckets;
	const char *place = listing->place;

	if (pruner->files != NIL &&
		!prune_share_directory(((BucketFile *) linitial(pruner->files))->place, place))
		release_files(listing);

	MemoryContext caller = MemoryContextSwitchTo(pruner->memory);
	BucketFile *file = palloc(sizeof(BucketFile));

	*file = (BucketFile){pstrdup(path), pstrdup(place), *version, bucket_of_file(place)};
	pruner->files = lappend(pruner->files, file);
	MemoryContextSwitchTo(caller);
}

void
pruner_init_buckets(Pruner *pruner, PlanState *parent, const ScanSample *sample)
{
	BucketFilter *filter = bucket_filter_create(pruner->listing.table, parent, sample);

	if (filter == NULL)
		return;
	pruner->bucket_conditions = filter->conditions;
	pruner->buckets = palloc(sizeof(BucketPruner));
	*pruner->buckets =
		(BucketPruner){.filter = filter,
					   .wanted = palloc(filter->buckets->count),
					   .memory = AllocSetContextCreate(CurrentMemoryContext, "hive_fdw buckets",
													   ALLOCSET_DEFAULT_SIZES)};
}

static void
list_buckets(Listing *listing, BucketPruner *pruner)
{
	pruner->knows_wanted = false;
	pruner->found = listing->found;
	listing->found = hold_file;
	listing_run(listing);
	release_files(listing);
	listing->found = pruner->found;
}

void
pruner_init(Pruner *pruner, const Table *table, List *conditions, EState *estate, PlanState *parent)
{
	int keys = table->key_count;

	*pruner = (Pruner){.listing.table = table, .tests = palloc0((keys + 2) * sizeof(ExprState *))};
	if (conditions == NIL)
		return;

	pruner->parsers = palloc(keys * sizeof(ValueParser));
	pruner->key_is_read = palloc0(keys * sizeof(bool));
	pruner->key_memory = palloc(keys * sizeof(MemoryContext));
	pruner->slot = ExecInitExtraTupleSlot(estate, table->descriptor, &TTSOpsVirtual);
	pruner->context = CreateExprContext(estate);
	pruner->context->ecxt_scantuple = ExecStoreAllNullTuple(pruner->slot);
	search_level((Node *) conditions,
				 &(LevelSearch){.table = table, .key_is_read = pruner->key_is_read});

	for (int key = 0; key < keys; key++)
	{
		partition_parser_init(&pruner->parsers[key], table, key);
		pruner->key_memory[key] =
			AllocSetContextCreate(CurrentMemoryContext, "hive_fdw key", ALLOCSET_SMALL_SIZES);
	}
	for (int level = 0; level <= keys + 1; level++)
		pruner->tests[level] = ExecInitQual(tests_of_level(table, conditions, level), parent);
	pruner->key_values = prune_scope_compile(table, conditions, parent);
	pruner->listing.keeps = keeps_directory;
	pruner->listing.keeps_file = pruner->tests[keys + 1] ? keeps_file : NULL;
}

static void
choose_scope(Pruner *pruner)
{
	if (pruner->key_values == NIL)
		return;
	if (pruner->scope_memory == NULL)
		pruner->scope_memory = AllocSetContextCreate(pruner->context->ecxt_per_query_memory,
													 "hive_fdw scope", ALLOCSET_SMALL_SIZES);
	MemoryContextReset(pruner->scope_memory);

	MemoryContext caller = MemoryContextSwitchTo(pruner->scope_memory);

	pruner->listing.scope =
		prune_scope(pruner->listing.table, pruner->key_values, pruner->parsers, pruner->context);
	MemoryContextSwitchTo(caller);
}

void
pruner_run(Pruner *pruner)
{
	Listing *listing = &pruner->listing;

	listing->partitions_kept = listing->partitions_pruned = listing->files_pruned = 0;
	if (listing->table->options.shard.is_witness || !passes(pruner, 0))
		return;
	choose_scope(pruner);
	if (pruner->buckets != NULL)
		list_buckets(listing, pruner->buckets);
	else
		listing_run(listing);
}
