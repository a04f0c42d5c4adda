/*
 * clause.c
 *		What columns, aliases, keys and aggregates mean in each clause of a SELECT.
 */
#include "hiveql/query/state.h"

Expression *
clause_raise(const Clause *clause, Expression *value)
{
	for (int i = 0; i < clause->levels; i++)
		value = block_lift(list_nth(clause->select->levels, i), value);
	return value;
}

static Expression *
located(const Expression *value, int offset)
{
	Expression *copy = palloc(sizeof(Expression));

	*copy = *value;
	copy->location = offset;
	return copy;
}

static bool
sees_groups(const Clause *clause)
{
	return clause->stage == STAGE_GROUPS && clause->select->is_grouped;
}

/* The output that a bare name means, or NULL.  One that was written as t.a comes second. */
static Output *
find_alias(const Clause *clause, const HqlName *name)
{
	Output *found = NULL;
	ListCell *cell;

	for (int is_qualified = false; is_qualified <= true && found == NULL; is_qualified++)
		foreach(cell, clause->select->outputs)
		{
			Output *output = lfirst(cell);

			if (strcmp(output->name, name->text) != 0 ||
				(strcmp(output->heading, name->text) != 0) != is_qualified)
				continue;
			if (found != NULL && (!found->term.column || found->term.column != output->term.column))
				session_error(name->offset, ERRCODE_AMBIGUOUS_COLUMN,
							  "two columns of the result are named \"%s\"", name->text);
			found = found ? found : output;
		}
	return found;
}

/* After UNION or a script, t.a can only mean the result's column a. */
static Output *
find_output(const Clause *clause, const HqlExpr *node)
{
	Output *output = node->kind == HQL_EXPR_COLUMN ? find_alias(clause, &node->name) : NULL;
	ListCell *cell;

	if (output != NULL || clause->aliases != ALIASES_ONLY || node->kind == HQL_EXPR_LITERAL)
		return output;
	foreach(cell, clause->select->outputs)
		if (names_match(clause->select->columns, ((Output *) lfirst(cell))->term, node))
			return lfirst(cell);
	if (node->kind != HQL_EXPR_FIELD || node->args.items[0]->kind != HQL_EXPR_COLUMN ||
		find_alias(clause, &node->args.items[0]->name) != NULL)
		return NULL;
	output = find_alias(clause, &node->name);
	return output != NULL && output->term.column == NULL ? output : NULL;
}

static Expression *
key_value(const Clause *clause, const GroupKey *key)
{
	clause->select->context.translation->weight += key->weight;
	return clause_raise(clause, key->value);
}

static Expression *
column_value(Clause *clause, InputColumn *column, int offset)
{
	Select *select = clause->select;

	if (clause->aliases == ALIASES_ONLY)
		session_error(offset, ERRCODE_INVALID_COLUMN_REFERENCE,
					  "%s needs \"%s\" to be a column of the result", clause->name, column->name);
	select->column_uses++;
	inlining_note_mention(select->context.translation, column);
	if (clause->is_filter)
		relation_note_filter(column);
	if (sees_groups(clause))
	{
		GroupKey *key = group_find(select, (Term){.column = column});

		if (key == NULL)
			ereport(ERROR, errcode(ERRCODE_GROUPING_ERROR),
					errmsg("column \"%s\" is not a key of GROUP BY", column->name),
					errhint("Add it to GROUP BY, or use it in an aggregate."),
					session_errposition(offset));
		return located(clause_raise(clause, key->value), offset);
	}

	Expression *value = names_value(column);

	if (clause->stage != STAGE_FROM && select->below != NULL)
		value = block_lift(select->below, value);
	return located(clause_raise(clause, value), offset);
}

/* In HAVING and a window's keys, an alias counts unless a column that could be meant has its name. */
static Expression *
alias_as_last(const Clause *clause, const HqlExpr *node, InputColumn *column)
{
	if (clause->aliases != ALIASES_LAST || node->kind != HQL_EXPR_COLUMN ||
		(column != NULL &&
		 (!sees_groups(clause) || group_find(clause->select, (Term){.column = column}) != NULL)))
		return NULL;

	Output *output = find_alias(clause, &node->name);
	Clause plain = *clause;

	plain.aliases = ALIASES_NONE;
	return output ? clause_term(&plain, output->term) : NULL;
}

/* Is it a field of a column among these, at any depth? */
static bool
is_field_of(List *columns, const HqlExpr *node)
{
	while (node->kind == HQL_EXPR_FIELD)
	{
		node = node->args.items[0];
		if (names_find(columns, node) != NULL)
			return true;
	}
	return false;
}

static bool
is_outer_column(const Select *select, const HqlExpr *node)
{
	for (; select->context.outer != NULL; select = select->context.outer->select)
		if (is_field_of(select->columns, node))
			return false;
		else if (names_find(select->context.outer->select->columns, node) != NULL)
			return true;
	return false;
}

static bool
names_table(const Select *select, const HqlExpr *node)
{
	ListCell *cell;

	if (node->kind == HQL_EXPR_COLUMN && names_find(select->columns, node) == NULL)
		foreach(cell, select->columns)
		{
			const char *table = ((InputColumn *) lfirst(cell))->table;

			if (table != NULL && strcmp(table, node->name.text) == 0)
				return true;
		}
	return false;
}

static Expression *
translate_outside(const Select *select, const HqlExpr *node)
{
	select->context.outer->references++;
	return clause_translate(select->context.outer, node);
}

/* NULL for a field of a struct. */
static Expression *
translate_name(Clause *clause, const HqlExpr *node)
{
	Select *select = clause->select;
	InputColumn *column = names_find(select->columns, node);
	Expression *aliased = alias_as_last(clause, node, column);

	if (aliased != NULL)
		return aliased;
	if (column != NULL)
		return column_value(clause, column, node->name.offset);
	if (node->kind == HQL_EXPR_COLUMN && strcmp(node->name.text, "grouping__id") == 0 &&
		sees_groups(clause) && clause->aliases != ALIASES_ONLY)
		return clause_raise(clause, group_id(select, node->offset));
	if (is_outer_column(select, node))
		return translate_outside(select, node);
	if (node->kind == HQL_EXPR_COLUMN ||
		(names_table(select, node->args.items[0]) &&
		 (clause->aliases == ALIASES_NONE || !find_alias(clause, &node->args.items[0]->name))))
		names_report_missing(select->columns, node);
	return NULL;
}

FunctionCall
clause_call(const HqlExpr *node)
{
	return (FunctionCall){.schema = node->database.text,
						  .name = node->name.text,
						  .location = node->offset,
						  .distinct = node->distinct};
}

static Expression *
translate_aggregate(Clause *clause, const HqlExpr *node)
{
	/* As in HAVING EXISTS (SELECT .. WHERE inner.a = min(outer.a)). */
	if (clause->stage == STAGE_FROM && clause->select->context.outer != NULL &&
		sees_groups(clause->select->context.outer))
		return translate_outside(clause->select, node);
	if (!sees_groups(clause) || clause->aliases == ALIASES_ONLY)
		session_error(node->offset, ERRCODE_GROUPING_ERROR, "the aggregate %s is not allowed in %s",
					  node->name.text, clause->name);

	Clause inside = clause_make(clause->select, "another aggregate", STAGE_ROWS);
	FunctionCall call = clause_call(node);

	if (!node->star || node->distinct)
		call.args = expression_arguments(&inside.scope, node);
	if (strncmp(call.name, "collect_", strlen("collect_")) == 0 && !call.distinct)
		call.order = clause->select->row_number;
	return clause_raise(clause, function_call(&call));
}

static Expression *
translate_call(Clause *clause, const HqlExpr *node)
{
	FunctionKind kind = clause_function_kind(node);

	if (node->over != NULL || (kind == FUNCTION_WINDOW && clause->window != NULL))
		return window_translate(clause, node);
	if (kind == FUNCTION_AGGREGATE)
		return translate_aggregate(clause, node);
	if (node->database.text != NULL || strcmp(node->name.text, "grouping") != 0)
		return NULL;
	if (!sees_groups(clause) || clause->aliases == ALIASES_ONLY)
		session_error(node->offset, ERRCODE_GROUPING_ERROR, "grouping() is not allowed in %s",
					  sees_groups(clause) || clause->stage != STAGE_GROUPS
						  ? clause->name
						  : "a query without GROUP BY");
	return clause_raise(clause, group_grouping(clause->select, node));
}

static Expression *
intercept(Scope *scope, const HqlExpr *node)
{
	Clause *clause = (Clause *) scope;
	Output *output = clause->aliases >= ALIASES_FIRST ? find_output(clause, node) : NULL;

	expression_check_memory(clause->select->context.translation->memory_before, node->offset);
	if (output != NULL)
		return output->value;
	if (sees_groups(clause) && clause->aliases != ALIASES_ONLY && node->kind != HQL_EXPR_COLUMN &&
		node->kind != HQL_EXPR_LITERAL)
	{
		GroupKey *key = group_find(clause->select, (Term){.node = node});

		if (key != NULL && !key->is_constant && key->term.column == NULL)
			return located(key_value(clause, key), node->offset);
	}
	switch (node->kind)
	{
		case HQL_EXPR_COLUMN:
		case HQL_EXPR_FIELD:
			return translate_name(clause, node);
		case HQL_EXPR_CALL:
			return translate_call(clause, node);
		case HQL_EXPR_SUBQUERY:
		case HQL_EXPR_EXISTS:
		case HQL_EXPR_IN_SUBQUERY:
			return subquery_translate(clause, node);
		default:
			return NULL;
	}
}

static List *
expand_star(Scope *scope, const HqlExpr *node)
{
	Clause *clause = (Clause *) scope;
	const HqlName *table = node->kind == HQL_EXPR_STAR ? &node->name : &(HqlName){0};
	List *values = NIL;
	ListCell *cell;

	foreach(cell, names_star(clause->select->columns, table, node->offset))
		values = lappend(values, column_value(clause, lfirst(cell), node->offset));
	return values;
}

Clause
clause_make(Select *select, const char *name, ClauseStage stage)
{
	return (Clause){.scope = {.intercept = intercept, .star = expand_star},
					.select = select,
					.name = name,
					.stage = stage,
					.levels = stage == STAGE_GROUPS ? list_length(select->levels) : 0};
}

Expression *
clause_term(Clause *clause, Term term)
{
	if (term.column != NULL)
		return column_value(clause, term.column, term.offset);

	/* A constant key counts only as a whole item: elsewhere it may have to stay a constant. */
	GroupKey *key = sees_groups(clause) && clause->select->query->grouping != HQL_GROUP_PLAIN
						? group_find(clause->select, term)
						: NULL;

	return key ? key_value(clause, key) : clause_translate(clause, term.node);
}

static const char *
translate_condition(Clause *clause, const HqlExpr *node)
{
	const Context *context = &clause->select->context;
	int references = context->outer ? context->outer->references : 0;
	int queries = context->translation->queries;
	const char *sql = expression_condition(clause_translate(clause, node), clause->name)->sql;

	if (context->outer != NULL && context->outer->references > references &&
		context->translation->queries == queries && clause_is_where(clause))
		correlation_note(clause, node, sql, context->outer->references - references);
	return sql;
}

List *
clause_conditions(Clause *clause, const HqlExpr *node)
{
	List *conditions = NIL;
	ListCell *cell;

	clause->is_filter = true;
	foreach(cell, names_conjuncts(node))
	{
		List *joins = subquery_conditions(clause, lfirst(cell));

		conditions = joins ? list_concat(conditions, joins)
						   : texts_add(conditions, translate_condition(clause, lfirst(cell)));
	}
	return conditions;
}
