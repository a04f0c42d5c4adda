/*
 * window.c
 *		Calls with OVER.
 */
#include "hiveql/query/state.h"

typedef struct Window
{
	HqlWindow written;	/* with what it takes from named windows */
	List *partition_by; /* Expressions */
	List *order_by;		/* SortKeys */
} Window;

/* One of the WINDOW clause. */
typedef struct NamedWindow
{
	const char *name;
	HqlWindow window;
	const HqlWindow *twin; /* a second of that name */
	bool is_inheriting;
} NamedWindow;

static NamedWindow *
find_named(Select *select, const HqlName *name)
{
	const HqlWindowList *windows = &select->query->windows;

	if (select->named_windows == NULL)
	{
		select->named_windows = path_map(sizeof(NamedWindow));
		for (int i = 0; i < windows->count; i++)
		{
			const HqlWindow *window = windows->items[i];
			NamedWindow *named =
				path_map_enter(select->named_windows, window->name.text, sizeof(NamedWindow));

			if (named->window.name.text == NULL)
				named->window = *window;
			else if (named->twin == NULL)
				named->twin = window;
		}
	}

	NamedWindow *found = path_map_find(select->named_windows, name->text);

	if (found == NULL)
		session_error(name->offset, ERRCODE_UNDEFINED_OBJECT, "there is no window \"%s\"",
					  name->text);
	if (found->twin != NULL)
		session_error(found->twin->name.offset, ERRCODE_WINDOWING_ERROR,
					  "window \"%s\" is defined twice", name->text);
	return found;
}

/* Each part that a window leaves out comes from the one that it names. */
static void
inherit(Select *select, HqlWindow *window)
{
	if (window->base.text == NULL)
		return;

	NamedWindow *named = find_named(select, &window->base);
	const HqlWindow *base = &named->window;

	check_stack_depth();
	if (named->is_inheriting)
		session_error(window->base.offset, ERRCODE_WINDOWING_ERROR,
					  "window \"%s\" is defined by itself", window->base.text);
	named->is_inheriting = true;
	inherit(select, &named->window);
	named->is_inheriting = false;
	if (window->partition_by.count == 0)
		window->partition_by = base->partition_by;
	if (window->order_by.count == 0)
		window->order_by = base->order_by;
	if (window->frame == HQL_FRAME_NONE)
	{
		window->frame = base->frame;
		window->start = base->start;
		window->end = base->end;
	}
	window->base = (HqlName){0};
}

static Window
translate_keys(const Clause *around, const HqlWindow *over)
{
	Clause clause = *around;
	Window window = {.written = *over};

	inherit(clause.select, &window.written);
	clause.name = "a window's keys";
	if (clause.aliases == ALIASES_NONE)
		clause.aliases = ALIASES_LAST;
	clause.allows_windows = false;
	for (int i = 0; i < window.written.partition_by.count; i++)
	{
		Expression *value = clause_translate(&clause, window.written.partition_by.items[i]);

		if (!value->is_constant)
			window.partition_by = lappend(window.partition_by, value);
	}
	for (int i = 0; i < window.written.order_by.count; i++)
	{
		const HqlSortKey *key = window.written.order_by.items[i];
		Expression *value = clause_translate(&clause, key->expr);

		if (!value->is_constant)
			window.order_by =
				lappend(window.order_by, block_sort_key(value, key->descending, key->nulls_first));
	}
	return window;
}

/* The SQL for a distance in the frame, or NULL where Hive has only "equal" and "far". */
static char *
distance_sql(const Window *window, int64 amount)
{
	if (window->written.frame == HQL_FRAME_ROWS)
		return psprintf(INT64_FORMAT, amount);
	if (list_length(window->order_by) > 1)
		session_error(window->written.offset, ERRCODE_WINDOWING_ERROR,
					  "RANGE with a distance takes only one key in ORDER BY");

	HiveKind kind =
		window->order_by ? ((SortKey *) linitial(window->order_by))->value->type->kind : HIVE_VOID;

	if (kind == HIVE_DATE || kind == HIVE_TIMESTAMP)
		return psprintf("INTERVAL '" INT64_FORMAT " %s'", amount,
						kind == HIVE_DATE ? "days" : "seconds");
	return hive_kind_is_number(kind) ? psprintf(INT64_FORMAT, amount) : NULL;
}

static const char *
bound_sql(const Window *window, HqlBound bound)
{
	if (bound.kind == HQL_BOUND_UNBOUNDED_PRECEDING)
		return "UNBOUNDED PRECEDING";
	if (bound.kind == HQL_BOUND_UNBOUNDED_FOLLOWING)
		return "UNBOUNDED FOLLOWING";

	char *distance =
		bound.kind == HQL_BOUND_CURRENT_ROW ? NULL : distance_sql(window, bound.amount);

	if (distance == NULL)
		return "CURRENT ROW";
	return psprintf("%s %s", distance,
					bound.kind == HQL_BOUND_PRECEDING ? "PRECEDING" : "FOLLOWING");
}

static char *
over_sql(const Window *window, bool with_frame)
{
	const HqlWindow *written = &window->written;
	List *keys = NIL;
	List *parts = NIL;
	ListCell *cell;

	foreach(cell, window->partition_by)
	{
		const Expression *value = lfirst(cell);

		/* Partitions are found by sorting, and bytes are the fastest to compare. */
		keys = texts_add(keys, hive_kind_is_text(value->type->kind) ? expression_sort_key(value)
																	: expression_group_key(value));
	}
	if (keys != NIL)
		parts = lappend(parts, psprintf("PARTITION BY %s", texts_join(keys, ", ")));
	if (window->order_by != NIL)
		parts = lappend(parts, psprintf("ORDER BY %s", block_sort_sql(window->order_by)));
	if (with_frame && written->frame != HQL_FRAME_NONE)
		parts = lappend(parts, psprintf("%s BETWEEN %s AND %s",
										written->frame == HQL_FRAME_ROWS ? "ROWS" : "RANGE",
										bound_sql(window, written->start),
										bound_sql(window, written->end)));
	return psprintf("OVER (%s)", texts_join(parts, " "));
}

static List *
translate_arguments(const Clause *around, const HqlExpr *call, const HqlWindow *over)
{
	Clause clause = *around;

	clause.name = "the arguments of a window function";
	clause.allows_windows = false;
	clause.window = over;
	return call->star && !call->distinct ? NIL : expression_arguments(&clause.scope, call);
}

/* The clause, one level further in.  The outputs' values are not there. */
static Clause
one_level_in(const Clause *clause)
{
	Clause inner = *clause;

	inner.levels--;
	inner.aliases = ALIASES_NONE;
	return inner;
}

#define last_level(clause) ((SqlBlock *) list_nth((clause)->select->levels, (clause)->levels - 1))

/* Does every frame that has a value also have the first row of that value? */
static bool
starts_at_first_row(const HqlWindow *window)
{
	return window->frame == HQL_FRAME_NONE ||
		   (window->start.kind == HQL_BOUND_UNBOUNDED_PRECEDING &&
			(window->frame == HQL_FRAME_RANGE ||
			 window->end.kind == HQL_BOUND_UNBOUNDED_FOLLOWING));
}

/* For DISTINCT: the argument, made null at all but the first row of each value. */
static Expression *
first_of_each(Clause *clause, const HqlExpr *node)
{
	Clause inner = one_level_in(clause);
	Window window = translate_keys(&inner, node->over);
	List *args = translate_arguments(&inner, node, NULL);
	Expression *value = linitial(args);
	List *conditions = NIL;
	ListCell *cell;

	foreach(cell, args)
	{
		const Expression *argument = lfirst(cell);

		if (!argument->is_constant)
			window.partition_by = lappend(window.partition_by, lfirst(cell));
		conditions = lappend(conditions, psprintf("%s IS NOT NULL", argument->sql));
	}

	char *sql = psprintf("CASE WHEN pg_catalog.row_number() %s" SQL_EQUALS "1 AND %s THEN %s END",
						 over_sql(&window, false), texts_join(conditions, " AND "), value->sql);

	return block_lift(last_level(clause), expression_make(sql, value->type, value->location));
}

static Expression *
call_over(Clause *clause, const HqlExpr *node, const HqlWindow *over)
{
	Select *select = clause->select;
	Window window = translate_keys(clause, over);
	FunctionCall call = clause_call(node);

	/* In other frames the aggregate has to collect the values again for each row. */
	bool marks_first = node->distinct && starts_at_first_row(&window.written) &&
					   (node->args.count == 1 || strcmp(call.name, "count") == 0);

	call.args = marks_first ? list_make1(first_of_each(clause, node))
							: translate_arguments(clause, node, node->over);
	call.distinct &= !marks_first;
	call.over = over_sql(&window, true);
	if (node->over != NULL)
	{
		select->window_keys = list_concat(block_ascending(window.partition_by), window.order_by);
		select->window = over_sql(&window, false);
	}
	return function_call(&call);
}

Expression *
window_translate(Clause *clause, const HqlExpr *call)
{
	if ((call->over != NULL && !clause->allows_windows) || clause->aliases == ALIASES_ONLY ||
		(clause->levels == 0 && (call->distinct || call->over == NULL)))
		session_error(call->offset, ERRCODE_WINDOWING_ERROR,
					  "a window function is not allowed in %s", clause->name);
	if (call->distinct && (call->over == NULL || (call->args.count == 0 && !call->star)))
		session_error(call->offset, ERRCODE_WINDOWING_ERROR, "%s can't have DISTINCT here",
					  call->name.text);
	clause->select->block->changes_rows = true;
	if (call->over != NULL)
		return call_over(clause, call, call->over);

	/* As in sum(a - lag(a)) OVER w. */
	Clause inner = one_level_in(clause);

	return block_lift(last_level(clause), call_over(&inner, call, clause->window));
}

static bool
find_bare_window_function(const HqlExpr *node, void *found)
{
	*(bool *) found |= node->kind == HQL_EXPR_CALL && node->over == NULL &&
					   clause_function_kind(node) == FUNCTION_WINDOW;
	return node->over == NULL;
}

bool
window_needs_level(const HqlExpr *call)
{
	bool found = call->distinct;

	for (int i = 0; i < call->args.count; i++)
		names_walk(call->args.items[i], find_bare_window_function, &found);
	return found;
}
