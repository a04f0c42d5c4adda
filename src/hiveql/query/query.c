/*
 * query.c
 *		A query of any kind, with its WITH.
 */
#include "hiveql/query/state.h"

#include "utils/builtins.h"

/* A CTE may name those after it, and is translated at each place that names it. */
typedef struct WithScope
{
	HTAB *queries; /* NamedQuerys */
	struct WithScope *parent;
} WithScope;

typedef struct NamedQuery
{
	const char *name;
	const HqlCte *cte;
	bool is_open; /* its own text is being translated */
} NamedQuery;

Translation *
query_begin(QueryUse use)
{
	Translation *translation = palloc(sizeof(Translation));

	*translation = (Translation){.use = use, .memory_before = expression_memory()};
	return translation;
}

const char *
query_alias(Context context, const char *name)
{
	bool fits = name != NULL && strlen(name) < NAMEDATALEN / 2;

	return quote_identifier(psprintf("%s_%d", fits ? name : "q", ++context.translation->aliases));
}

Output *
query_output(const char *name, const char *table, Expression *value)
{
	Output *output = palloc(sizeof(Output));

	*output = (Output){
		.name = name, .heading = table ? psprintf("%s.%s", table, name) : name, .value = value};
	return output;
}

List *
query_values(const Rows *rows)
{
	List *values = NIL;
	ListCell *cell;

	foreach(cell, rows->outputs)
		values = lappend(values, ((Output *) lfirst(cell))->value);
	return values;
}

char *
query_sql(Rows *rows)
{
	rows->block->values = query_values(rows);
	return block_sql(rows->block);
}

void
query_nest(Context context, Rows *rows)
{
	ListCell *cell;

	foreach(cell, rows->outputs)
	{
		Output *output = lfirst(cell);

		output->value = block_add(rows->block, output->value);
	}
	rows->block = block_create(query_alias(context, NULL), &rows->block->item);
}

Rows *
query_of_text(Context context, const char *sql, List *types, int offset)
{
	const char *alias = query_alias(context, NULL);
	Rows *rows = palloc0(sizeof(Rows));
	ListCell *cell;

	expression_check_memory(context.translation->memory_before, offset);
	rows->block = block_create(query_alias(context, NULL),
							   block_of_text(psprintf("(%s)", sql), alias, list_length(types)));
	foreach(cell, types)
		rows->outputs =
			lappend(rows->outputs, query_output(NULL, NULL,
												block_column(alias, foreach_current_index(cell) + 1,
															 lfirst(cell), offset)));
	return rows;
}

static WithScope *
enter_with(WithScope *parent, const HqlCteList *ctes)
{
	WithScope *with = palloc(sizeof(WithScope));

	*with = (WithScope){path_map(sizeof(NamedQuery)), parent};
	for (int i = 0; i < ctes->count; i++)
	{
		const HqlName *name = &ctes->items[i]->name;
		NamedQuery *named = path_map_enter(with->queries, name->text, sizeof(NamedQuery));

		if (named->cte != NULL)
			session_error(name->offset, ERRCODE_DUPLICATE_ALIAS, "WITH defines \"%s\" twice",
						  name->text);
		named->cte = ctes->items[i];
	}
	return with;
}

Rows *
query_cte(Context context, const HqlName *name, const HqlNameList **columns)
{
	bool is_recursive = false;

	for (WithScope *with = context.with; with != NULL; with = with->parent)
	{
		NamedQuery *named = path_map_find(with->queries, name->text);

		is_recursive |= named != NULL && named->is_open;
		if (named == NULL || named->is_open)
			continue;
		context.with = with;
		context.outer = NULL;
		named->is_open = true;

		Rows *rows = query_rows(context, named->cte->query);

		named->is_open = false;
		*columns = &named->cte->columns;
		return rows;
	}
	if (is_recursive && !OidIsValid(session_find_table(NULL, name->text)))
		session_error(name->offset, ERRCODE_INVALID_RECURSION,
					  "\"%s\" is defined by itself, and HiveQL has no recursive queries",
					  name->text);
	return NULL;
}

Rows *
query_rows(Context context, const HqlQuery *query)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (++context.translation->queries > QUERY_MAX_BLOCKS)
		ereport(ERROR, errcode(ERRCODE_STATEMENT_TOO_COMPLEX),
				errmsg("the query has more than %d SELECTs", QUERY_MAX_BLOCKS),
				errdetail("A query of WITH counts at each place that names it."),
				errhint("Keep a part of it in a temporary table."),
				session_errposition(query->offset));
	if (query->with.count > 0)
		context.with = enter_with(context.with, &query->with);

	Select *select = select_create(context, query);

	if (query->kind == HQL_QUERY_SELECT)
		return select_translate(select);
	if (query->kind != HQL_QUERY_VALUES)
		return sets_operation(select);

	Rows *rows = sets_values(context, query, NIL);

	order_apply(select, rows, ORIGIN_OTHER);
	return rows;
}

static QueryResult
make_result(Rows *rows, bool is_fetch)
{
	bool qualifies = session_setting("hive.resultset.use.unique.column.names") == NULL ||
					 session_setting_is_on("hive.resultset.use.unique.column.names");
	QueryResult result = {0};
	ListCell *cell;

	foreach(cell, rows->outputs)
	{
		const Output *output = lfirst(cell);
		QueryColumn *column = palloc(sizeof(QueryColumn));
		HiveType *type = hive_type_named(output->value->type, NULL);

		type->shows_trimmed &= is_fetch;
		*column = (QueryColumn){output->name, qualifies ? output->heading : output->name, type};
		result.columns = lappend(result.columns, column);
		rows->block->names = texts_add(
			rows->block->names, strlen(output->name) < NAMEDATALEN ? output->name : "?column?");
	}
	result.sql = query_sql(rows);
	return result;
}

static QueryResult
translate_whole(const HqlQuery *query, QueryUse use, QuerySharing *sharing)
{
	Translation *translation = query_begin(use);

	translation->is_fetch = select_is_fetch(query);
	translation->sharing = sharing;

	Rows *rows = query_rows((Context){.translation = translation}, query);

	relation_check_filters(translation);
	return make_result(rows, translation->is_fetch);
}

QueryResult
query_translate(const HqlQuery *query, QueryUse use)
{
	return translate_whole(query, use, NULL);
}

QueryResult
query_translate_into(const HqlQuery *query, List *types, QuerySharing *sharing)
{
	if (query->kind != HQL_QUERY_VALUES || query->has_limit ||
		query->rows.items[0]->args.count != list_length(types))
		return translate_whole(query, QUERY_TO_RUN, sharing);
	return make_result(
		sets_values((Context){.translation = query_begin(QUERY_TO_RUN)}, query, types), false);
}
