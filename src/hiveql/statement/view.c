/*
 * view.c
 *		Views, and how they outlast the tables that they use.
 *
 * A view's facts (see names.h) are "text" and "schema", in which that is read; "source.N" and "type.N"
 * for each column; "table.KEY" for each property; "key.N" for each column of PARTITIONED ON, and
 * "partition.DIRECTORY" for each partition; and while it is broken, "cause".
 */
#include "hiveql/statement/partition.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/reloptions.h"
#include "access/table.h"
#include "catalog/pg_rewrite.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "parser/parse_func.h"
#include "utils/builtins.h"
#include "utils/formatting.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "commit/catalog.h"
#include "hiveql/expression/expression.h"
#include "hiveql/session/names.h"
#include "hiveql/session/source.h"
#include "rethrow.h"

static const char *
fact(List *facts, const char *name, int index)
{
	return options_find(facts, psprintf("%s.%d", name, index + 1));
}

/* CREATE OR REPLACE would reset options such as security_barrier. */
static char *
options_of_view(Oid view)
{
	HeapTuple tuple = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(view));
	StringInfo sql = makeStringInfo();
	bool is_null = true;
	Datum options = tuple ? SysCacheGetAttr(RELOID, tuple, Anum_pg_class_reloptions, &is_null) : 0;
	ListCell *cell;

	foreach(cell, is_null ? NIL : untransformRelOptions(options))
		appendStringInfo(sql, "%s%s = %s", sql->len > 0 ? ", " : " WITH (",
						 quote_identifier(lfirst_node(DefElem, cell)->defname),
						 quote_literal_cstr(defGetString(lfirst(cell))));
	appendStringInfoString(sql, sql->len > 0 ? ")" : "");
	return sql->data;
}

/* "values" are Expressions, one for each HiveColumn.  Without "from" the view is a broken one. */
static void
define(Run *run, const char *name, Oid replaced, List *columns, List *values, const char *from,
	   List *facts)
{
	StringInfo list = makeStringInfo();
	ListCell *cell;

	foreach(cell, columns)
	{
		const Expression *value = list_nth(values, foreach_current_index(cell));

		appendStringInfo(list, "%sCAST(%s AS %s)%s AS %s", list->len > 0 ? ", " : "", value->sql,
						 hive_type_sql(value->type),
						 type_is_collatable(value->type->oid) ? " COLLATE pg_catalog.\"C\"" : "",
						 quote_identifier(((HiveColumn *) lfirst(cell))->name));
	}
	run_sql(run, "CREATE%s VIEW %s%s AS SELECT %s%s%s WHERE hiveql.%s(%s)",
			OidIsValid(replaced) ? " OR REPLACE" : "", name, options_of_view(replaced), list->data,
			from ? " FROM " : "", from ? from : "", from ? VIEW_MARKER : BROKEN_VIEW_MARKER,
			run_literal(hive_properties_to_json(facts)));
}

static void
break_view(Run *run, const Subject *view, const char *cause)
{
	List *values = NIL;
	ListCell *cell;

	foreach(cell, view->definition->columns)
		values = lappend(
			values,
			expression_make("NULL", hive_type_parse(((HiveColumn *) lfirst(cell))->type), -1));
	define(run, view->sql, view->oid, view->definition->columns, values, NULL,
		   hive_property_set(list_copy(view->view_facts), "cause", cause));
}

static QueryResult
translate_in(const char *schema, const HqlQuery *tree)
{
	QueryResult *query = palloc(sizeof(QueryResult));

	session_read_as_view(schema);
	PG_TRY();
	{
		*query = query_translate(tree, QUERY_TO_KEEP);
	}
	PG_FINALLY();
	{
		session_read_as_view(NULL);
	}
	PG_END_TRY();
	return *query;
}

/* By name, so that a column added under a * changes nothing. */
static Expression *
source_of(const Subject *view, int index, const QueryResult *query, List *values)
{
	const char *name = fact(view->view_facts, "source", index);
	Expression *found = NULL;
	ListCell *cell;

	foreach(cell, query->columns)
		if (name != NULL && strcmp(((QueryColumn *) lfirst(cell))->name, name) == 0 &&
			(found == NULL || foreach_current_index(cell) == index))
			found = list_nth(values, foreach_current_index(cell));
	if (found == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
				errmsg("the view's query no longer has the column \"%s\"", name ? name : ""));
	return expression_coerce(
		found, hive_type_parse(((HiveColumn *) list_nth(view->definition->columns, index))->type));
}

static void
translate_again(Run *run, const Subject *view, const char *unused)
{
	const char *text = options_find(view->view_facts, "text");
	const HqlStatement *statement = source_parse(text ? text : "");
	List *values = NIL;
	List *given;

	if (statement->kind != HQL_QUERY)
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION), errmsg("the view has no query"));

	QueryResult query = translate_in(options_find(view->view_facts, "schema"), statement->query);
	char *from = run_from(run, &query, &given);

	for (int i = 0; i < list_length(view->definition->columns); i++)
		values = lappend(values, source_of(view, i, &query, given));
	define(run, view->sql, view->oid, view->definition->columns, values, from,
		   hive_property_set(list_copy(view->view_facts), "cause", NULL));
}

/* The view's text is its owner's, and must not run with the rights of whoever changes a table. */
static void
as_owner(Run *run, const Subject *view, void (*change)(Run *, const Subject *, const char *),
		 const char *argument)
{
	Oid owner = catalog_owner(view->oid);
	Oid role;
	int context;

	GetUserIdAndSecContext(&role, &context);
	if (owner != role)
		SetUserIdAndSecContext(owner, context | SECURITY_RESTRICTED_OPERATION);

	int level = NewGUCNestLevel();
	const char *schema = options_find(view->view_facts, "schema");

	/* Nor may that role's search_path choose the functions that it calls. */
	if (owner != role)
		set_config_option(
			"search_path",
			psprintf("%s, public, pg_temp", quote_identifier(schema ? schema : view->schema)),
			PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
	change(run, view, argument);
	AtEOXact_GUC(false, level);
	SetUserIdAndSecContext(role, context);
}

static Oid
view_of_rule(Oid rule)
{
	Relation catalog = table_open(RewriteRelationId, AccessShareLock);
	ScanKeyData key;

	ScanKeyInit(&key, Anum_pg_rewrite_oid, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(rule));

	SysScanDesc scan = systable_beginscan(catalog, RewriteOidIndexId, true, NULL, 1, &key);
	HeapTuple tuple = systable_getnext(scan);
	Oid view = tuple ? ((Form_pg_rewrite) GETSTRUCT(tuple))->ev_class : InvalidOid;

	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return view;
}

/* The Subjects of HiveQL's views that use an object. */
static List *
views_using(Oid catalog, Oid object)
{
	List *views = NIL;
	ListCell *cell;

	foreach(cell, statement_dependents(catalog, object, RewriteRelationId))
	{
		Oid oid = view_of_rule(lfirst_oid(cell));
		Relation relation = oid == object ? NULL : try_relation_open(oid, AccessShareLock);
		bool is_broken;

		if (relation == NULL)
			continue;
		if (session_view_types(relation) != NIL && session_view_facts(relation, &is_broken) != NIL)
			views = lappend(views, subject_of(oid, -1));
		relation_close(relation, AccessShareLock);
	}
	return views;
}

void
views_cut_loose(Run *run, const Subject *subject)
{
	const char *cause =
		psprintf("It used \"%s.%s\".", session_database_of(subject->schema), subject->name);
	ListCell *cell;

	foreach(cell, views_using(RelationRelationId, subject->oid))
		if (run_acts(run))
			as_owner(run, lfirst(cell), break_view, cause);
}

typedef struct Mending
{
	Run *run;
	const Subject *view;
} Mending;

static void
mend(void *mending)
{
	as_owner(((Mending *) mending)->run, ((Mending *) mending)->view, translate_again, NULL);
}

/* A view that still can't be translated stays broken. */
static void
try_to_mend(Run *run, const Subject *view)
{
	int pinned = session_pin_errors(0);
	ErrorData *error = rethrow_attempt(mend, &(Mending){run, view});
	int category = error ? ERRCODE_TO_CATEGORY(error->sqlerrcode) : ERRCODE_SUCCESSFUL_COMPLETION;

	if (category == ERRCODE_OPERATOR_INTERVENTION || category == ERRCODE_TRANSACTION_ROLLBACK ||
		category == ERRCODE_INSUFFICIENT_RESOURCES)
		rethrow_error(error);
	session_unpin_errors(pinned);
}

void
views_mend(Run *run, const char *name)
{
	List *marker = list_make2(makeString("hiveql"), makeString(BROKEN_VIEW_MARKER));
	ListCell *cell;

	foreach(cell,
			views_using(ProcedureRelationId, LookupFuncName(marker, 1, (Oid[]){TEXTOID}, false)))
	{
		const Subject *view = lfirst(cell);
		const char *text = options_find(view->view_facts, "text");

		if (text != NULL && strstr(asc_tolower(text, strlen(text)), name) != NULL && run_acts(run))
			try_to_mend(run, view);
	}
}

static List *
columns_of_view(const HqlStatement *statement, const QueryResult *query)
{
	List *columns = statement->columns.count > 0 ? subject_new_columns(statement->columns)
												 : subject_columns_of_query(query);
	ListCell *cell;

	if (list_length(columns) != list_length(query->columns))
		session_error(statement->table.offset, ERRCODE_SYNTAX_ERROR,
					  "the view names %d columns, but its query has %d", list_length(columns),
					  list_length(query->columns));
	foreach(cell, columns)
		((HiveColumn *) lfirst(cell))->type = hive_type_declaration(
			((QueryColumn *) list_nth(query->columns, foreach_current_index(cell)))->type);
	subject_check_names(columns, statement->table.offset);
	return columns;
}

/* Then the view can stay, with its grants and all that rests on it. */
static bool
extends(List *columns, const Subject *view)
{
	ListCell *cell;

	if (view->view_facts == NIL || list_length(columns) < list_length(view->definition->columns))
		return false;
	foreach(cell, view->definition->columns)
	{
		const HiveColumn *before = lfirst(cell);
		const HiveColumn *after = list_nth(columns, foreach_current_index(cell));

		if (strcmp(before->name, after->name) != 0 || strcmp(before->type, after->type) != 0)
			return false;
	}
	return true;
}

/* The facts of PARTITIONED ON.  A view that keeps its keys keeps its partitions. */
static List *
key_facts(const HqlStatement *statement, List *columns, const Subject *before)
{
	int first = list_length(columns) - statement->names.count;
	List *facts = NIL;

	for (int i = 0; i < statement->names.count; i++)
	{
		const HqlName *key = statement->names.items[i];

		if (first < 1 ||
			strcmp(((HiveColumn *) list_nth(columns, first + i))->name, key->text) != 0)
			session_error(key->offset, ERRCODE_INVALID_TABLE_DEFINITION,
						  "PARTITIONED ON must name the view's last columns in order, and not all");
		facts = hive_property_set(facts, psprintf("%d", i + 1), key->text);
	}

	List *keys = hive_properties_add(NIL, "key.", facts);

	if (before == NULL || !equal(facts, hive_properties_under(before->view_facts, "key.")))
		return keys;
	return hive_properties_add(keys, "partition.",
							   hive_properties_under(before->view_facts, "partition."));
}

static void
make_view(Run *run, const HqlStatement *statement, const char *schema, const char *name,
		  const Subject *before, const HiveDefinition *definition)
{
	const char *sql = quote_qualified_identifier(schema, name);
	const char *context = session_schema_of(NULL);
	QueryResult query = translate_in(context, statement->query);
	List *columns = columns_of_view(statement, &query);
	List *facts = hive_properties_add(key_facts(statement, columns, before), "table.",
									  definition->properties);
	List *values;
	char *from = run_from(run, &query, &values);
	ListCell *cell;

	facts = hive_property_set(facts, "schema", context);
	facts = hive_property_set(
		facts, "text",
		pnstrdup(run->text + statement->definition.offset, statement->definition.length));
	foreach(cell, columns)
	{
		int index = foreach_current_index(cell);

		facts = hive_property_set(facts, psprintf("type.%d", index + 1),
								  ((HiveColumn *) lfirst(cell))->type);
		facts = hive_property_set(facts, psprintf("source.%d", index + 1),
								  ((QueryColumn *) list_nth(query.columns, index))->name);
	}
	if (before != NULL && !extends(columns, before))
	{
		views_cut_loose(run, before);
		run_sql(run, "DROP VIEW %s", before->sql);
		before = NULL;
	}
	define(run, sql, before ? before->oid : InvalidOid, columns, values, from, facts);
	if (definition->comment != NULL || before != NULL)
		run_sql(run, "COMMENT ON VIEW %s IS %s", sql, run_literal(definition->comment));
	foreach(cell, columns)
	{
		const HiveColumn *column = lfirst(cell);

		if (column->comment != NULL)
			run_sql(run, "COMMENT ON COLUMN %s.%s IS %s", sql, quote_identifier(column->name),
					run_literal(column->comment));
	}
	if (before != NULL && run->mode != RUN_DRY)
		run_analyze(psprintf("SELECT FROM %s", sql));
	views_mend(run, name);
}

void
statement_create_view(Run *run, const HqlStatement *statement)
{
	const char *schema;
	const char *name = subject_new_name(&statement->table, &schema);
	Oid existing = session_find_lasting_table(schema, name);
	HiveDefinition definition = {.comment = run_text(&statement->comment)};
	Subject *before = NULL;

	if (OidIsValid(existing) && statement->if_not_exists)
		return;
	if (OidIsValid(existing) && !statement->or_replace)
		session_error(statement->table.offset, ERRCODE_DUPLICATE_TABLE,
					  "table \"%s.%s\" already exists", session_database_of(schema), name);
	if (OidIsValid(existing))
	{
		before = subject_of(existing, statement->table.offset);
		subject_require_view(before, true);
		subject_own(run, before);
	}
	alter_properties(&definition, statement);
	make_view(run, statement, schema, name, before, &definition);
}

static void
set_properties(Run *run, Subject *view, const HqlStatement *statement)
{
	ListCell *cell;

	foreach(cell, view->definition->properties)
		view->view_facts = hive_property_set(
			view->view_facts, psprintf("table.%s", lfirst_node(DefElem, cell)->defname), NULL);
	alter_properties(view->definition, statement);
	view->view_facts =
		hive_properties_add(view->view_facts, "table.", view->definition->properties);
	run_sql(run, "COMMENT ON VIEW %s IS %s", view->sql, run_literal(view->definition->comment));
}

static void
change_facts(Run *run, Subject *view, const HqlStatement *statement)
{
	if (view->view_facts == NIL)
		session_error(view->offset, ERRCODE_WRONG_OBJECT_TYPE,
					  "view \"%s\" was not made in HiveQL, and has no properties or partitions",
					  view->name);
	if (statement->partitions.count > 0)
		view->view_facts = view_partitions_alter(view, statement);
	else
		set_properties(run, view, statement);
	if (options_find(view->view_facts, "cause") != NULL)
		break_view(run, view, options_find(view->view_facts, "cause"));
	else
		translate_again(run, view, NULL);
}

void
statement_alter_view(Run *run, const HqlStatement *statement)
{
	Subject *view = subject_named(&statement->table);

	subject_require_view(view, true);
	subject_own(run, view);
	if (statement->alter == HQL_ALTER_RENAME)
		alter_rename(run, view, &statement->new_name);
	else if (statement->alter == HQL_ALTER_AS)
		make_view(run, statement, view->schema, view->name, view, view->definition);
	else
		change_facts(run, view, statement);
}
