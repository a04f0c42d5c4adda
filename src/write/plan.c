/*
 * plan.c
 *		Plans the SELECT of an INSERT or an export, and adds the writer node.
 */
#include "write/plan.h"

#include "access/table.h"
#include "access/xact.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/planner.h"
#include "parser/parse_coerce.h"
#include "parser/parsetree.h"
#include "tcop/tcopprot.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "rewrite/reparse.h"
#include "rewrite/rewrite.h"
#include "order/paths.h"
#include "settings.h"
#include "table/table.h"
#include "write/node.h"

/* The SELECT that is being planned for the writer. */
typedef struct Planning
{
	PlannerGlobal *global;
	bool is_parallel; /* the top of its plan is a Gather for the writer to go under */
	bool is_ordered;  /* under that, one process has all the rows */
} Planning;

static Planning *planning;

static planner_hook_type next_planner;
static create_upper_paths_hook_type next_paths_hook;

/* If the workers sort for one process, the writer can take the rows from the sort in batches. */
static bool
consider_sorting_workers(PlannerInfo *root, RelOptInfo *output)
{
	Path *partial = order_without_gather(linitial(output->pathlist));

	if (partial == NULL || !output->consider_parallel)
		return false;
	output->pathlist = list_make1(order_gather(root, output, partial));
	planning->is_parallel = planning->is_ordered = true;
	return true;
}

/* Any partial path will do that needs no last step, such as a sort or a limit. */
static void
consider_workers(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output)
{
	ListCell *cell;

	if (!output->consider_parallel || input->partial_pathlist == NIL || limit_needed(root->parse) ||
		root->parse->sortClause != NIL || root->parse->rowMarks != NIL)
		return;

	Path *partial = linitial(input->partial_pathlist);
	Path *gather = order_gather(root, output, partial);
	Cost per_row = cpu_tuple_cost + list_length(partial->pathtarget->exprs) * cpu_operator_cost;

	foreach(cell, output->pathlist)
	{
		const Path *other = lfirst(cell);

		if (other->total_cost + other->rows * per_row <
			gather->total_cost + partial->rows * per_row)
			return;
	}
	output->pathlist = list_make1(gather);
	planning->is_parallel = true;
}

static void
add_upper_paths(PlannerInfo *root, UpperRelationKind step, RelOptInfo *input, RelOptInfo *output,
				void *extra)
{
	if (next_paths_hook != NULL)
		next_paths_hook(root, step, input, output, extra);
	if (planning == NULL || step != UPPERREL_FINAL || root->parent_root != NULL)
		return;
	planning->global = root->glob;
	if (!consider_sorting_workers(root, output))
		consider_workers(root, input, output);
}

/* Planning may run queries, which are planned in their turn. */
static PlannedStmt *
plan_for(Planning *purpose, Query *query, const char *text, int options, ParamListInfo parameters)
{
	Planning *outer = planning;
	PlannedStmt *volatile statement = NULL;

	if (purpose == outer)
		return (next_planner ? next_planner : standard_planner)(query, text, options, parameters);
	planning = purpose;
	PG_TRY();
	{
		statement = plan_for(purpose, query, text, options, parameters);
	}
	PG_FINALLY();
	{
		planning = outer;
	}
	PG_END_TRY();
	return statement;
}

static PlannedStmt *
plan_writing(Query *query, const char *text, int options, ParamListInfo parameters, List *private)
{
	Planning purpose = {0};
	PlannedStmt *statement = plan_for(&purpose, query, text, options, parameters);
	bool is_parallel = purpose.is_parallel && IsA(statement->planTree, Gather);
	Plan **place = is_parallel ? &outerPlan(statement->planTree) : &statement->planTree;
	CustomScan *writer = makeNode(CustomScan);

	if (purpose.global == NULL)
		elog(ERROR, "another extension planned the query of a write");
	writer->methods = &write_node_methods;
	writer->custom_private = lappend(private, makeBoolean(purpose.is_ordered));
	writer->scan.plan.startup_cost = writer->scan.plan.total_cost = (*place)->total_cost;
	writer->scan.plan.parallel_aware = writer->scan.plan.parallel_safe = is_parallel;
	writer->scan.plan.plan_node_id = purpose.global->lastPlanNodeId++;
	outerPlan(writer) = *place;
	*place = &writer->scan.plan;
	statement->planTree->targetlist = NIL;
	return statement;
}

PlannedStmt *
write_plan_export(Query *query, const char *text, List *columns, List *options)
{
	return plan_writing(query, text, CURSOR_OPT_PARALLEL_OK, NULL,
						list_make3(makeInteger(0), columns, options));
}

/* The table of an INSERT that needs nothing done for each row but a check of constraints; or NULL. */
static Relation
open_plain_target(const Query *query)
{
	if (query->commandType != CMD_INSERT || settings.vectorize == VECTORIZE_OFF ||
		query->jointree->fromlist == NIL || query->returningList != NIL ||
		query->onConflict != NULL || query->withCheckOptions != NIL || query->hasModifyingCTE)
		return NULL;

	const RangeTblEntry *entry = rt_fetch(query->resultRelation, query->rtable);

	if (entry->relkind != RELKIND_FOREIGN_TABLE || !table_is_ours(entry->relid))
		return NULL;

	Relation relation = table_open(entry->relid, NoLock);
	TupleDesc descriptor = RelationGetDescr(relation);
	bool is_plain = relation->trigdesc == NULL && !relation->rd_rel->relispartition;

	for (int i = 0; i < descriptor->natts; i++)
		is_plain &= TupleDescAttr(descriptor, i)->attgenerated == '\0';
	if (is_plain)
		return relation;
	table_close(relation, NoLock);
	return NULL;
}

/* A NULL must pass the constraints of a domain too. */
static Expr *
missing_value(Form_pg_attribute attribute)
{
	int32 typmod = attribute->atttypmod;

	if (attribute->attisdropped)
		return &makeNullConst(INT4OID, -1, InvalidOid)->xpr;

	Oid base = getBaseTypeAndTypmod(attribute->atttypid, &typmod);

	return (Expr *) coerce_to_domain((Node *) makeNullConst(base, typmod, attribute->attcollation),
									 base, typmod, attribute->atttypid, COERCION_IMPLICIT,
									 COERCE_IMPLICIT_CAST, -1, false);
}

static List *
all_attributes(TupleDesc descriptor, List *given)
{
	List *entries = NIL;

	for (int i = 0; i < descriptor->natts; i++)
	{
		AttrNumber number = (AttrNumber) (i + 1);
		TargetEntry *entry = get_tle_by_resno(given, number);

		entries =
			lappend(entries, entry ? entry
								   : makeTargetEntry(missing_value(TupleDescAttr(descriptor, i)),
													 number, NULL, false));
	}
	return entries;
}

static bool
checks_are_parallel_safe(const TupleConstr *constraints)
{
	Query checks = {.type = T_Query};

	for (int i = 0; constraints != NULL && i < constraints->num_check; i++)
		checks.targetList = lappend(checks.targetList, stringToNode(constraints->check[i].ccbin));
	return max_parallel_hazard(&checks) == PROPARALLEL_SAFE;
}

/* The table stays in the range table, so it is locked, and its privileges checked, as ever. */
static PlannedStmt *
plan_query(Query *query, const char *text, int options, ParamListInfo parameters)
{
	Relation relation = open_plain_target(query);
	int place = query->resultRelation;

	if (relation == NULL)
		return plan_for(NULL, query, text, options, parameters);

	Query select = *query;

	select.commandType = CMD_SELECT;
	select.resultRelation = 0;
	select.targetList = all_attributes(RelationGetDescr(relation), query->targetList);
	if (!checks_are_parallel_safe(RelationGetDescr(relation)->constr))
		options &= ~CURSOR_OPT_PARALLEL_OK;
	table_close(relation, NoLock);

	PlannedStmt *statement =
		plan_writing(&select, text, options, parameters, list_make3(makeInteger(place), NIL, NIL));

	statement->commandType = CMD_INSERT;
	return statement;
}

/* A big load is often the statement that has missed the planner's hook. */
static void
plan_first_statement(QueryDesc *query)
{
	const PlannedStmt *statement = query->plannedstmt;

	if (statement->commandType != CMD_INSERT || !IsA(statement->planTree, ModifyTable) ||
		(IsA(outerPlan(statement->planTree), Result) && !outerPlan(outerPlan(statement->planTree))))
		return;

	const RangeTblEntry *entry =
		rt_fetch(((ModifyTable *) statement->planTree)->nominalRelation, statement->rtable);
	Query *insert = entry->relkind == RELKIND_FOREIGN_TABLE ? reparse_query(query) : NULL;
	Relation relation = insert ? open_plain_target(insert) : NULL;

	if (relation == NULL)
		return;
	if (RelationGetRelid(relation) == entry->relid)
		query->plannedstmt =
			pg_plan_query(insert, query->sourceText, CURSOR_OPT_PARALLEL_OK, query->params);
	table_close(relation, NoLock);
}

void
write_install_planner_hooks(void)
{
	next_planner = planner_hook;
	planner_hook = plan_query;
	next_paths_hook = create_upper_paths_hook;
	create_upper_paths_hook = add_upper_paths;
	rewrite_first_statement_hook = plan_first_statement;
}
