/*
 * names.c
 *		Which column a name means, and whether two expressions are the same.
 */
#include "hiveql/query/state.h"

/* Of the columns "ab" and "Ab" of one table, the one that is spelled as it was written is meant. */
static int
closeness(const InputColumn *column, const HqlName *name)
{
	return column->written == NULL						 ? 0
		   : strcmp(column->written, name->written) == 0 ? 2
														 : strcmp(column->written, name->text) == 0;
}

static InputColumn *
find_column(List *columns, const char *database, const char *table, const HqlName *name)
{
	InputColumn *found = NULL;
	InputColumn *rival = NULL;
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	foreach(cell, columns)
	{
		InputColumn *column = lfirst(cell);

		if (strcmp(column->name, name->text) != 0 ||
			(table ? !texts_equal(table, column->table) : column->needs_qualifier) ||
			(database && !texts_equal(database, column->database)) ||
			(found && column->is_virtual && !found->is_virtual))
			continue;

		int lead = found == NULL || (found->is_virtual && !column->is_virtual) ? 1
				   : texts_equal(found->table, column->table)
					   ? closeness(column, name) - closeness(found, name)
					   : 0;

		if (lead == 0)
			rival = column;
		if (lead > 0 && rival != NULL && texts_equal(rival->table, column->table))
			rival = NULL;
		if (lead > 0)
			found = column;
	}
	if (rival != NULL)
		ereport(ERROR, errcode(ERRCODE_AMBIGUOUS_COLUMN),
				errmsg("column \"%s\" is ambiguous", name->text),
				texts_equal(found->table, rival->table) || !found->table || !rival->table
					? errhint("Give each column of that name an alias of its own.")
					: errhint("Write %s.%s or %s.%s.", found->table, name->text, rival->table,
							  name->text),
				session_errposition(name->offset));
	return found;
}

InputColumn *
names_find_bare(List *columns, const HqlName *name)
{
	return find_column(columns, NULL, NULL, name);
}

InputColumn *
names_find(List *columns, const HqlExpr *node)
{
	if (node->kind == HQL_EXPR_COLUMN)
		return find_column(columns, NULL, NULL, &node->name);
	if (node->kind != HQL_EXPR_FIELD)
		return NULL;

	const HqlExpr *table = node->args.items[0];

	if (table->kind == HQL_EXPR_COLUMN)
		return find_column(columns, NULL, table->name.text, &node->name);
	if (table->kind == HQL_EXPR_FIELD && table->args.items[0]->kind == HQL_EXPR_COLUMN)
		return find_column(columns, table->args.items[0]->name.text, table->name.text, &node->name);
	return NULL;
}

List *
names_star(List *columns, const HqlName *table, int offset)
{
	List *found = NIL;
	ListCell *cell;

	foreach(cell, columns)
	{
		InputColumn *column = lfirst(cell);

		if (!column->is_virtual &&
			(table->text ? texts_equal(table->text, column->table) : !column->needs_qualifier))
			found = lappend(found, column);
	}
	if (found == NIL && table->text != NULL)
		session_error(table->offset, ERRCODE_UNDEFINED_TABLE, "FROM has no table or alias \"%s\"",
					  table->text);
	if (found == NIL)
		session_error(offset, ERRCODE_SYNTAX_ERROR, "there are no columns for * to stand for");
	return found;
}

Expression *
names_value(InputColumn *column)
{
	check_stack_depth();
	if (column->value == NULL)
		column->value = column->level ? block_lift(column->level, names_value(column->inner))
									  : relation_column_value(column);
	return column->value;
}

void
names_report_missing(List *columns, const HqlExpr *node)
{
	const char *table = node->kind == HQL_EXPR_FIELD ? node->args.items[0]->name.text : NULL;
	List *names = NIL;
	ListCell *cell;

	foreach(cell, columns)
	{
		const InputColumn *column = lfirst(cell);

		if (!column->is_virtual && (table == NULL || texts_equal(table, column->table)))
			names = texts_add(names, column->name);
	}
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
			table ? errmsg("\"%s\" has no column \"%s\"", table, node->name.text)
				  : errmsg("there is no column or table alias \"%s\"", node->name.text),
			names ? errhint("The columns are: %s.", texts_join(names, ", ")) : 0,
			session_errposition(node->name.offset));
}

static bool
same_node(List *columns, const HqlExpr *one, const HqlExpr *other)
{
	if (one == NULL || other == NULL)
		return one == other;
	/* The names come first, which spares a search of the columns. */
	return texts_equal(one->name.text, other->name.text) &&
		   names_match(columns, names_term(columns, one), other);
}

Term
names_term(List *columns, const HqlExpr *node)
{
	return (Term){node, names_find(columns, node), node->offset};
}

bool
names_match(List *columns, Term term, const HqlExpr *node)
{
	const HqlExpr *known = term.node;

	check_stack_depth();
	if (term.column != NULL)
		return texts_equal(term.column->name, node->name.text) &&
			   names_find(columns, node) == term.column;
	if (known == node)
		return true;
	if (known == NULL || known->kind != node->kind || known->op != node->op ||
		known->literal != node->literal || known->unit != node->unit ||
		known->distinct != node->distinct || known->star != node->star ||
		known->over != node->over || known->query != node->query ||
		known->args.count != node->args.count || known->value.length != node->value.length ||
		!texts_equal(known->name.text, node->name.text) ||
		!texts_equal(known->database.text, node->database.text) ||
		!texts_equal(known->type.text, node->type.text) ||
		(node->value.length > 0 &&
		 memcmp(known->value.text, node->value.text, node->value.length) != 0))
		return false;
	for (int i = 0; i < node->args.count; i++)
		if (!same_node(columns, known->args.items[i], node->args.items[i]))
			return false;
	return same_node(columns, known->operand, node->operand) &&
		   same_node(columns, known->otherwise, node->otherwise);
}

void
names_walk_window(const HqlWindow *window, NodeVisitor visit, void *argument)
{
	for (int i = 0; i < window->partition_by.count; i++)
		names_walk(window->partition_by.items[i], visit, argument);
	for (int i = 0; i < window->order_by.count; i++)
		names_walk(window->order_by.items[i]->expr, visit, argument);
}

void
names_walk(const HqlExpr *node, NodeVisitor visit, void *argument)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (node == NULL || !visit(node, argument))
		return;
	for (int i = 0; i < node->args.count; i++)
		names_walk(node->args.items[i], visit, argument);
	names_walk(node->operand, visit, argument);
	names_walk(node->otherwise, visit, argument);
	if (node->over != NULL)
		names_walk_window(node->over, visit, argument);
}

static bool
collect_conjunct(const HqlExpr *node, void *argument)
{
	List **conjuncts = argument;

	if (node->kind == HQL_EXPR_OPERATOR && node->op == HQL_OP_AND)
		return true;
	*conjuncts = lappend(*conjuncts, unconstify(HqlExpr *, node));
	return false;
}

List *
names_conjuncts(const HqlExpr *node)
{
	List *conjuncts = NIL;

	names_walk(node, collect_conjunct, &conjuncts);
	return conjuncts;
}
