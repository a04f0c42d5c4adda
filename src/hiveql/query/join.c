/*
 * join.c
 *		Joins, written so that PostgreSQL can hash whatever Hive would shuffle by.
 */
#include "hiveql/query/state.h"

typedef enum Side
{
	SIDE_LEFT = 1,
	SIDE_RIGHT = 2,
	SIDE_OTHER = 4, /* a subquery, or a column of neither */
} Side;

typedef struct JoinItem
{
	FromItem item;
	HqlJoinKind kind;
	Input *left;
	Input *right;
	const char *alias; /* of the empty row that a semi-join's condition hangs on */
	List *conditions;  /* SQL */

	/* Pairs of Expressions that must be equal, in a common type. */
	List *left_keys;
	List *right_keys;

	List *lenders; /* InputColumns; see lend_key */
	List *lent;
} JoinItem;

typedef struct SideSearch
{
	List *columns;
	int sides;
} SideSearch;

static void
print_join(const FromItem *item, StringInfo sql)
{
	static const char *const keywords[] = {[HQL_JOIN_INNER] = "JOIN",
										   [HQL_JOIN_LEFT] = "LEFT JOIN",
										   [HQL_JOIN_RIGHT] = "RIGHT JOIN",
										   [HQL_JOIN_FULL] = "FULL JOIN"};
	const JoinItem *join = (const JoinItem *) item;
	const char *condition = join->conditions ? texts_join(join->conditions, " AND ") : "true";

	check_stack_depth();
	appendStringInfoChar(sql, '(');
	join->left->item->print(join->left->item, sql);
	if (join->kind == HQL_JOIN_LEFT_SEMI)
		appendStringInfo(sql, " JOIN (SELECT) %s ON EXISTS (SELECT FROM ", join->alias);
	else
		appendStringInfo(sql, " %s ", keywords[join->kind]);
	join->right->item->print(join->right->item, sql);
	appendStringInfo(sql, join->kind == HQL_JOIN_LEFT_SEMI ? " WHERE %s))" : " ON %s)", condition);
}

static bool
note_side(const HqlExpr *node, void *argument)
{
	SideSearch *search = argument;
	const InputColumn *column = names_find(search->columns, node);

	if (column != NULL)
		search->sides |= column->side;
	else if (node->kind == HQL_EXPR_COLUMN || node->kind == HQL_EXPR_ROW || node->query != NULL)
		search->sides |= SIDE_OTHER;
	return column == NULL;
}

static int
sides_of(List *columns, const HqlExpr *node)
{
	SideSearch search = {columns, 0};

	names_walk(node, note_side, &search);
	return search.sides;
}

static void
add_key(JoinItem *join, Expression *left, Expression *right)
{
	List *pair = expression_unify(list_make2(left, right), COMMON_FOR_COMPARISON, "a join");

	join->left_keys = lappend(join->left_keys, linitial(pair));
	join->right_keys = lappend(join->right_keys, lsecond(pair));
}

static bool
note_chance(const HqlExpr *node, void *found)
{
	*(bool *) found |= node->kind == HQL_EXPR_CALL && (strcmp(node->name.text, "rand") == 0 ||
													   strcmp(node->name.text, "uuid") == 0);
	return true;
}

static bool
has_chance(const HqlExpr *node)
{
	bool found = false;

	names_walk(node, note_chance, &found);
	return found;
}

/*
 * Scripts spread NULL keys with rand().  PostgreSQL would compute such a key for each pair of rows,
 * so it becomes a column of its side.
 */
static Expression *
translate_key(Clause *clause, Input *side, const HqlExpr *node)
{
	Expression *key = clause_translate(clause, node);

	if (!has_chance(node))
		return key;

	SqlBlock *block = block_create(query_alias(clause->select->context, NULL), NULL);

	from_attach(&side->item, &block->item, false, "true");
	return block_add(block, key);
}

/* The right table of a semi-join lends its keys to the joins after it. */
static void
lend_key(JoinItem *join, InputColumn *column)
{
	Expression *value = llast(join->left_keys);

	if (column == NULL || column->table == NULL || list_member_ptr(join->lenders, column) ||
		strcmp(names_value(column)->sql, ((Expression *) llast(join->right_keys))->sql) != 0)
		return;

	InputColumn *lent = palloc(sizeof(InputColumn));

	*lent = (InputColumn){.name = column->name,
						  .table = column->table,
						  .is_virtual = true,
						  .needs_qualifier = true,
						  .value = value};
	join->lent = lappend(join->lent, lent);
	join->lenders = lappend(join->lenders, column);
}

/* If the condition is an equality between the two sides, notes its keys and returns its SQL. */
static const char *
translate_equality(JoinItem *join, Clause *clause, const HqlExpr *node)
{
	if (node->kind != HQL_EXPR_OPERATOR ||
		(node->op != HQL_OP_EQUAL && node->op != HQL_OP_NULL_SAFE_EQUAL))
		return NULL;

	List *columns = clause->select->columns;
	int first = sides_of(columns, node->args.items[0]);
	int second = sides_of(columns, node->args.items[1]);

	if (Min(first, second) != SIDE_LEFT || Max(first, second) != SIDE_RIGHT)
		return NULL;

	const HqlExpr *of_left = node->args.items[first != SIDE_LEFT];
	const HqlExpr *of_right = node->args.items[first == SIDE_LEFT];
	Expression *left = translate_key(clause, join->left, of_left);
	Expression *right = translate_key(clause, join->right, of_right);

	add_key(join, left, right);
	if (join->kind == HQL_JOIN_LEFT_SEMI && names_find(columns, of_left) != NULL)
		lend_key(join, names_find(columns, of_right));
	return expression_compare(node->op == HQL_OP_EQUAL ? "=" : "<=>", left, right, node->offset)
		->sql;
}

static InputColumn *
find_using(const Input *input, const HqlName *name)
{
	InputColumn *column = names_find_bare(input->columns, name);

	if (column == NULL)
		session_error(name->offset, ERRCODE_UNDEFINED_COLUMN,
					  "column \"%s\" of USING is not on both sides of the join", name->text);
	relation_note_filter(column);
	return column;
}

static Expression *
either_key(HqlJoinKind kind, Expression *left, Expression *right)
{
	if (kind == HQL_JOIN_FULL)
		return function_call_builtin("coalesce", list_make2(left, right), left->location);
	return kind == HQL_JOIN_RIGHT ? right : left;
}

/* Returns the columns that stand for both sides'. */
static List *
translate_using(Translation *translation, JoinItem *join, const HqlNameList *names)
{
	List *merged = NIL;

	for (int i = 0; i < names->count; i++)
	{
		const HqlName *name = names->items[i];
		InputColumn *left = find_using(join->left, name);
		InputColumn *right = find_using(join->right, name);
		Expression *one = names_value(left);
		Expression *other = names_value(right);
		InputColumn *column = palloc(sizeof(InputColumn));
		int64 weight_before = translation->weight;

		inlining_note_mention(translation, left);
		inlining_note_mention(translation, right);
		add_key(join, one, other);
		join->conditions =
			texts_add(join->conditions, expression_compare("=", one, other, name->offset)->sql);
		if (join->kind == HQL_JOIN_LEFT_SEMI)
			continue;
		*column = (InputColumn){.name = name->text,
								.weight = translation->weight - weight_before,
								.value = either_key(join->kind, one, other)};
		left->needs_qualifier = right->needs_qualifier = true;
		merged = lappend(merged, column);
	}
	return merged;
}

/* Zero, as an expression of one side. */
static char *
zero_of(const Input *side)
{
	return psprintf("(pg_catalog.num_nulls(%s) OPERATOR(pg_catalog.*) 0)",
					names_value(linitial(side->columns))->sql);
}

static void
mark_side(const Input *input, Side side, int offset)
{
	ListCell *cell;

	if (input->columns == NIL)
		session_error(offset, ERRCODE_FEATURE_NOT_SUPPORTED, "a table of the join has no columns");
	foreach(cell, input->columns)
		((InputColumn *) lfirst(cell))->side = side;
}

static void
check_aliases(const JoinItem *join, int offset)
{
	ListCell *left;
	ListCell *right;

	foreach(right, join->right->aliases)
		foreach(left, join->left->aliases)
			if (strcmp(lfirst(left), lfirst(right)) == 0)
				ereport(ERROR, errcode(ERRCODE_DUPLICATE_ALIAS),
						errmsg("FROM has \"%s\" twice", (char *) lfirst(left)),
						errhint("Give one of them an alias."), session_errposition(offset));
}

/* Does WHERE filter the rows of this join, as its own ON would? */
static bool
is_filtered_by_where(const HqlFrom *top, const HqlFrom *from)
{
	while (top != from && top->kind == HQL_FROM_JOIN && top->join == HQL_JOIN_INNER)
		top = top->right == from ? from : top->left;
	return top == from && from->join == HQL_JOIN_INNER;
}

static void
translate_conditions(Select *select, JoinItem *join, const HqlFrom *from)
{
	Clause clause = clause_make(select, "ON", STAGE_FROM);
	ListCell *cell;

	clause.is_filter = true;
	foreach(cell, names_conjuncts(from->on))
	{
		const char *equality = translate_equality(join, &clause, lfirst(cell));

		join->conditions =
			equality ? texts_add(join->conditions, equality)
					 : list_concat(join->conditions, clause_conditions(&clause, lfirst(cell)));
	}
	if (join->left_keys == NIL && is_filtered_by_where(select->query->from, from))
		foreach(cell, names_conjuncts(select->query->where))
			if ((sides_of(join->right->columns, lfirst(cell)) & SIDE_RIGHT) &&
				!has_chance(lfirst(cell)))
				translate_equality(join, &clause, lfirst(cell));
	if (join->left_keys != NIL)
		return;
	if (select->context.translation->use == QUERY_TO_RUN &&
		session_is_strict(STRICT_CARTESIAN_PRODUCT))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("a Cartesian product is not allowed in strict mode"),
				errhint("Join by an equality, or SET hive.mapred.mode=nonstrict."),
				session_errposition(from->offset));

	/* PostgreSQL has no full join without an equality. */
	if (join->kind == HQL_JOIN_FULL)
		join->conditions =
			lappend(join->conditions,
					psprintf("%s" SQL_EQUALS "%s", zero_of(join->left), zero_of(join->right)));
}

static List *
in_order_of(const HqlNameList *aliases, List *columns)
{
	List *ordered = NIL;
	ListCell *cell;

	for (int i = 0; i < aliases->count; i++)
		foreach(cell, columns)
			if (strcmp(((InputColumn *) lfirst(cell))->table, aliases->items[i]->text) == 0)
				ordered = lappend(ordered, lfirst(cell));
	return ordered;
}

Input *
join_translate(Select *select, const HqlFrom *from)
{
	bool is_semi = from->join == HQL_JOIN_LEFT_SEMI;
	JoinItem *join = palloc(sizeof(JoinItem));
	Input *input = palloc(sizeof(Input));
	ListCell *left;
	ListCell *right;

	*join = (JoinItem){.item.print = print_join, .kind = from->join};
	join->left = from_translate(select, from->left);
	join->right = from_translate(select, from->right);
	join->alias = is_semi ? query_alias(select->context, NULL) : NULL;
	check_aliases(join, from->right->offset);
	mark_side(join->left, SIDE_LEFT, from->offset);
	mark_side(join->right, SIDE_RIGHT, from->offset);

	List *merged = translate_using(select->context.translation, join, &from->using);

	select->columns = list_concat(list_concat(merged, join->left->columns), join->right->columns);
	translate_conditions(select, join, from);
	if (from->columns.count > 0)
		select->columns = in_order_of(&from->columns, select->columns);
	*input = (Input){
		.item = &join->item,
		.columns = is_semi ? list_concat(join->left->columns, join->lent) : select->columns,
		.aliases = list_concat(join->left->aliases, join->right->aliases),
		.positions = list_concat(join->left->positions, is_semi ? NIL : join->right->positions)};

	/* A product of tiny tables may be huge, so nothing above one is sorted without need. */
	input->is_product = join->left_keys == NIL || join->left->is_product || join->right->is_product;
	forboth(left, join->left_keys, right, join->right_keys)
		input->join_keys =
			lappend(input->join_keys, either_key(join->kind, lfirst(left), lfirst(right)));
	return input;
}
