/*
 * select.c
 *		One SELECT, clause by clause, in as few blocks as it allows.
 */
#include "hiveql/query/state.h"

/* What the clauses after WHERE have in them. */
typedef struct Survey
{
	bool has_aggregate;
	bool has_collection; /* collect_list or collect_set */
	bool needs_columns;	 /* a subquery or a table function */
	bool has_stacked_windows;
} Survey;

static bool
survey_node(const HqlExpr *node, void *argument)
{
	Survey *survey = argument;

	survey->needs_columns |= node->query != NULL;
	if (node->kind != HQL_EXPR_CALL)
		return true;
	if (node->over != NULL)
		survey->has_stacked_windows |= window_needs_level(node);
	else if (clause_function_kind(node) == FUNCTION_AGGREGATE)
	{
		survey->has_aggregate = true;
		survey->has_collection |= strncmp(node->name.text, "collect_", strlen("collect_")) == 0;
	}
	return true;
}

static Survey
survey_query(const HqlQuery *query)
{
	Survey survey = {0};

	for (int i = 0; i < query->items.count; i++)
		names_walk(query->items.items[i]->expr, survey_node, &survey);
	for (int i = 0; query->transform && i < query->transform->args.count; i++)
		names_walk(query->transform->args.items[i], survey_node, &survey);
	for (int i = 0; i < query->windows.count; i++)
		names_walk_window(query->windows.items[i], survey_node, &survey);
	names_walk_window(&(HqlWindow){.order_by = query->order_by}, survey_node, &survey);
	names_walk(query->having, survey_node, &survey);
	return survey;
}

static bool
note_window(const HqlExpr *node, void *found)
{
	*(bool *) found |= node->over != NULL || node->query != NULL;
	return true;
}

bool
select_is_fetch(const HqlQuery *query)
{
	const char *conversion = session_setting("hive.fetch.task.conversion");
	const HqlFrom *from = query->from;
	bool needs_job = query->kind != HQL_QUERY_SELECT || query->distinct || query->transform ||
					 query->group_by.count || query->order_by.count || query->sort_by.count ||
					 query->cluster_by.count || query->distribute_by.count ||
					 (conversion != NULL && pg_strcasecmp(conversion, "more") != 0) ||
					 survey_query(query).has_aggregate;

	check_stack_depth();
	for (int i = 0; i < query->items.count; i++)
		names_walk(query->items.items[i]->expr, note_window, &needs_job);
	names_walk(query->where, note_window, &needs_job);
	for (int i = 0; i < query->with.count; i++)
		needs_job |= !select_is_fetch(query->with.items[i]->query);
	while (from != NULL && from->kind == HQL_FROM_LATERAL)
		from = from->left;
	return !needs_job && (from == NULL || from->kind == HQL_FROM_TABLE ||
						  (from->kind == HQL_FROM_SUBQUERY && select_is_fetch(from->query)));
}

Select *
select_create(Context context, const HqlQuery *query)
{
	Select *select = palloc(sizeof(Select));

	*select = (Select){.context = context,
					   .query = query,
					   .first_table = list_length(context.translation->tables)};
	return select;
}

SqlBlock *
select_push(Select *select)
{
	SqlBlock *old = select->block;

	select->block = block_create(query_alias(select->context, NULL), &old->item);
	return old;
}

static void
translate_input(Select *select)
{
	const HqlQuery *query = select->query;

	select->input = query->from ? from_translate(select, query->from) : palloc0(sizeof(Input));
	select->columns = select->input->columns;
	select->block = block_create(query_alias(select->context, NULL), select->input->item);
	select->first = select->block;

	Clause where = clause_make(select, "WHERE", STAGE_FROM);

	select->block->where = clause_conditions(&where, query->where);
}

/* The sort that PostgreSQL may group by is not stable, so collect_list is told the rows' order. */
static void
number_rows(Select *select)
{
	List *order = tiny_applies(select) ? order_of_input(select) : NIL;
	char *sql = psprintf("pg_catalog.row_number() OVER (%s%s)", order ? "ORDER BY " : "",
						 block_sort_sql(order));

	select->below = select_push(select);
	select->row_number =
		block_add(select->below, expression_make(sql, hive_type_scalar(HIVE_BIGINT), -1))->sql;
}

/* To Hive, DISTINCT is a GROUP BY, which may have a HAVING. */
static bool
groups_by_list(const HqlQuery *query)
{
	return query->distinct && query->having != NULL && query->group_by.count == 0 &&
		   query->grouping == HQL_GROUP_PLAIN &&
		   !survey_query(&(HqlQuery){.items = query->items}).has_aggregate;
}

static void
translate_groups(Select *select, const Survey *survey)
{
	if (survey->has_collection && (select->input->is_ordered || tiny_applies(select)))
		number_rows(select);
	group_translate(select, groups_by_list(select->query) ? select->outputs : NIL);

	/* A subquery or a function in FROM can refer to a group's values only as columns. */
	if (survey->needs_columns)
	{
		SqlBlock *groups = select_push(select);

		/* Without an aggregate or a key in it, the block would not be one of groups. */
		if (groups->group_by == NIL)
			groups->group_by = list_make1("()");
		select->levels = lappend(select->levels, groups);
	}

	Clause having = clause_make(select, "HAVING", STAGE_GROUPS);
	List **conditions = survey->needs_columns ? &select->block->where : &select->block->having;

	having.aliases = ALIASES_LAST;
	*conditions = list_concat(*conditions, clause_conditions(&having, select->query->having));
}

/* The item that is a call of a table function, or NULL. */
static const HqlSelectItem *
find_table_function(const HqlQuery *query)
{
	for (int i = 0; i < query->items.count; i++)
	{
		const HqlExpr *node = query->items.items[i]->expr;

		if (!from_is_table_function(node))
			continue;
		if (query->items.count > 1)
			ereport(
				ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("the table function %s must be alone in the select list", node->name.text),
				errhint("Use LATERAL VIEW to have other columns beside it."),
				session_errposition(node->offset));
		return query->items.items[i];
	}
	return NULL;
}

static Rows *
translate_list(Select *select, const HqlSelectItem *table_function)
{
	Clause list = clause_make(select, "the select list", STAGE_GROUPS);
	Rows *rows = palloc0(sizeof(Rows));
	ListCell *cell;

	list.allows_windows = true;
	foreach(cell, select->outputs)
	{
		Output *output = lfirst(cell);
		int64 weight_before = select->context.translation->weight;

		output->value = clause_term(&list, output->term);
		output->weight =
			select->context.translation->weight - weight_before + (output->term.column == NULL);
	}
	*rows = (Rows){.block = select->block,
				   .outputs = select->outputs,
				   .select = select,
				   .is_ordered = select->input->is_ordered && !select->is_grouped};
	if (table_function != NULL)
	{
		rows->outputs = from_table_function(&list, rows->block, table_function->expr,
											&table_function->aliases, false);
		query_nest(select->context, rows);
	}
	return rows;
}

Rows *
select_translate(Select *select)
{
	const HqlQuery *query = select->query;
	const HqlSelectItem *table_function = find_table_function(query);
	Survey survey = survey_query(query);

	survey.needs_columns |= table_function != NULL;
	translate_input(select);
	select->is_grouped = survey.has_aggregate || query->group_by.count > 0 ||
						 query->grouping != HQL_GROUP_PLAIN || query->having != NULL;
	if (table_function == NULL)
		select->outputs = items_expand(select);
	if (select->is_grouped)
		translate_groups(select, &survey);
	if (survey.has_stacked_windows)
		select->levels = lappend(select->levels, select_push(select));

	Rows *rows = translate_list(select, table_function);

	if (query->transform != NULL)
		rows = script_translate(select, rows);
	if (query->distinct)
		group_distinct(select, rows);
	order_apply(select, rows,
				query->distinct						 ? ORIGIN_DISTINCT
				: query->transform || table_function ? ORIGIN_OTHER
													 : ORIGIN_SELECT_LIST);
	return rows;
}
