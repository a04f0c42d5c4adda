/*
 * inlining.c
 *		Keeps PostgreSQL's planner from multiplying a query.
 *
 * It puts a subquery's or a view's expression in each place that names the column, and cannot be
 * cancelled meanwhile.  So thirty levels of "SELECT i + i AS i" would make a thousand million
 * additions.  Each column therefore has a weight: how many columns' expressions it would bring along.
 * Once the mentions of a heavy one add up, its subquery gets an OFFSET 0, which the planner leaves
 * whole.  That also keeps conditions out of it, so no ordinary query must come so far.
 */
#include "hiveql/query/state.h"

#include "access/relation.h"
#include "catalog/pg_class.h"
#include "nodes/nodeFuncs.h"
#include "rewrite/rewriteHandler.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#define LIGHT_WEIGHT 16
#define MOST_COPIED 1000

/* No OFFSET can be put inside a view, which may have been altered or made in SQL. */
#define HEAVIEST_IN_VIEW 100000

void
inlining_note_mention(Translation *translation, InputColumn *column)
{
	column->copied += column->weight;
	if (column->is_fenced != NULL && column->weight > LIGHT_WEIGHT && column->copied > MOST_COPIED)
		*column->is_fenced = true;
	if (column->is_fenced == NULL || !*column->is_fenced)
		translation->weight += column->weight;
}

/* A stored query that is being weighed. */
typedef struct Level
{
	Translation *translation;
	const TableUse *use;
	Oid view;		 /* if it is all of one */
	int64 **weights; /* by range table index and column; NULL where all are 0 */
	int64 total;	 /* of the expression in hand */
	struct Level *outer;
} Level;

static int64 *weigh_query(Level *outer, Query *query, Oid view);

static NO_RETURN void
refuse_view(const Level *level, const char *detail)
{
	ereport(ERROR, errcode(ERRCODE_STATEMENT_TOO_COMPLEX),
			errmsg("view \"%s\" is too complex", get_rel_name(level->use->relation)),
			errdetail_internal("%s", detail), errhint("Keep a part of it in a table."),
			session_errposition(level->use->offset));
}

static bool
add_weights(Node *node, Level *level)
{
	if (node != NULL && IsA(node, Query))
	{
		level->total += weigh_query(level, (Query *) node, InvalidOid)[0];
		return false;
	}
	if (node == NULL || !IsA(node, Var))
		return expression_tree_walker(node, add_weights, level);

	const Var *var = (Var *) node;
	const Level *owner = level;

	for (Index up = 0; up < var->varlevelsup; up++)
		owner = owner->outer;
	if (owner->weights[var->varno] != NULL && var->varattno >= 0)
		level->total += owner->weights[var->varno][var->varattno];
	return false;
}

/* By column, from 1.  The first is that of the whole row. */
static int64 *
weigh_columns(Level *level, List *expressions)
{
	int64 *weights = palloc0((list_length(expressions) + 1) * sizeof(int64));
	ListCell *cell;

	foreach(cell, expressions)
	{
		Node *node = lfirst(cell);

		if (node != NULL && IsA(node, TargetEntry))
			node = (Node *) ((TargetEntry *) node)->expr;
		level->total = node != NULL && !IsA(node, Var);
		add_weights(node, level);
		if (level->total > HEAVIEST_IN_VIEW)
			refuse_view(level, "With the views that it uses written out, a column would have more "
							   "than " CppAsString2(HEAVIEST_IN_VIEW) " expressions.");
		weights[foreach_current_index(cell) + 1] = level->total;
		weights[0] += level->total;
	}
	return weights;
}

/* The rewriter will report a view that uses itself. */
static int64 *
weigh_relation(Level *level, Oid oid)
{
	for (const Level *above = level; above != NULL; above = above->outer)
		if (above->view == oid)
			return NULL;
	if (get_rel_relkind(oid) != RELKIND_VIEW)
		return NULL;

	Relation view = relation_open(oid, AccessShareLock);
	int64 *weights = weigh_query(level, get_view_query(view), oid);

	relation_close(view, NoLock);
	return weights;
}

static int64 *
weigh_entry(Level *level, RangeTblEntry *entry)
{
	if (entry->rtekind == RTE_RELATION)
		return weigh_relation(level, entry->relid);
	if (entry->rtekind == RTE_SUBQUERY)
		return weigh_query(level, entry->subquery, InvalidOid);
	if (entry->rtekind == RTE_JOIN)
		return weigh_columns(level, entry->joinaliasvars);
	return compat_group_keys(entry) ? weigh_columns(level, compat_group_keys(entry)) : NULL;
}

static int64 *
weigh_query(Level *outer, Query *query, Oid view)
{
	Level level = {.translation = outer->translation,
				   .use = outer->use,
				   .view = view,
				   .weights = palloc0((list_length(query->rtable) + 1) * sizeof(int64 *)),
				   .outer = outer};
	int count = list_length(query->targetList);
	ListCell *cell;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (++level.translation->queries_in_views > QUERY_MAX_BLOCKS)
		refuse_view(&level,
					"The query's views have more than " CppAsString2(
						QUERY_MAX_BLOCKS) " SELECTs, counted at each place that names them.");
	foreach(cell, query->rtable)
		level.weights[foreach_current_index(cell) + 1] = weigh_entry(&level, lfirst(cell));
	add_weights((Node *) list_make3(query->jointree, query->havingQual, query->cteList), &level);

	int64 *weights = weigh_columns(&level, query->targetList);

	/* The select list of a set operation names only its first operand. */
	foreach(cell, query->setOperations ? query->rtable : NIL)
		if (lfirst_node(RangeTblEntry, cell)->rtekind == RTE_SUBQUERY)
			for (int i = 0; i <= count; i++)
				weights[i] = Max(weights[i], level.weights[foreach_current_index(cell) + 1][i]);
	if (query->limitOffset != NULL || query->limitCount != NULL)
		memset(weights, 0, (count + 1) * sizeof(int64));
	return weights;
}

const int64 *
inlining_weigh_view(Translation *translation, const TableUse *use)
{
	return weigh_relation(&(Level){.translation = translation, .use = use}, use->relation);
}
