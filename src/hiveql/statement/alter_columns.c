/*
 * alter_columns.c
 *		Gives a table a new definition.
 *
 * As in Hive, no file changes: the fields that were first are still the first, under whatever name
 * and type now stand there.  So a new list of columns is a series of renamings and changes of type.
 */
#include "hiveql/statement/statements.h"

#include "commands/defrem.h"
#include "foreign/foreign.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "commit/layout.h"
#include "hiveql/expression/expression.h"
#include "table/placement.h"
#include "table/warehouse.h"

static HiveColumn *
named_column(List *columns, const HqlName *name)
{
	HiveColumn *column = subject_find_column(columns, name->text);

	if (column == NULL)
		session_error(name->offset, ERRCODE_UNDEFINED_COLUMN, "there is no column \"%s\" to alter",
					  name->text);
	return column;
}

static void
rename_in_buckets(HiveDefinition *definition, const char *before, const char *after)
{
	ListCell *cell;

	foreach(cell, definition->clustered_by)
		if (pg_strcasecmp(lfirst(cell), before) == 0)
			lfirst(cell) = pstrdup(after);
	foreach(cell, definition->sorted_by)
		if (pg_strcasecmp(((HiveSortKey *) lfirst(cell))->name, before) == 0)
			((HiveSortKey *) lfirst(cell))->name = after;
}

static void
change_column(HiveDefinition *definition, const HqlStatement *statement, HiveColumn *column)
{
	HiveColumn *before = named_column(definition->columns, &statement->name);
	HiveColumn *after =
		statement->after.text ? named_column(definition->columns, &statement->after) : NULL;
	List *columns = list_copy(definition->columns);
	int place = statement->first ? 0
				: after			 ? subject_place_of(columns, after) + 1
								 : subject_place_of(columns, before);

	column->comment = column->comment ? column->comment : before->comment;
	rename_in_buckets(definition, before->name, column->name);
	definition->columns = list_delete_ptr(list_insert_nth(columns, place, column), before);
}

static void
check_types(List *before, List *after, int offset)
{
	const char *setting = "hive.metastore.disallow.incompatible.col.type.changes";

	for (int i = 0;
		 i < Min(list_length(before), list_length(after)) && session_setting_is_on(setting); i++)
	{
		const HiveColumn *column = list_nth(after, i);
		HiveType *was = hive_type_parse(((HiveColumn *) list_nth(before, i))->type);
		HiveType *is = hive_type_parse(column->type);

		if (hive_kind_is_nested(was->kind)
				? !hive_type_equal(was, is)
				: was->kind != is->kind && !expression_converts_implicitly(was, is))
			ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
					errmsg("column \"%s\" of type %s would take the place of one of type %s",
						   column->name, column->type, hive_type_text(was)),
					errdetail("No file is rewritten, so its fields would be read as the new type."),
					errhint("To allow that, SET %s=false.", setting), session_errposition(offset));
	}
}

void
alter_columns(HiveDefinition *definition, const HqlStatement *statement)
{
	List *before = definition->columns;
	List *given = subject_new_columns(statement->columns);
	int offset = statement->columns.items[0]->name.offset;

	if (statement->alter == HQL_ALTER_ADD_COLUMNS)
		definition->columns = list_concat_copy(before, given);
	else if (statement->alter == HQL_ALTER_REPLACE_COLUMNS)
		definition->columns = given;
	else if (statement->alter == HQL_ALTER_CHANGE_COLUMN)
		change_column(definition, statement, linitial(given));
	else
		named_column(definition->keys, &statement->columns.items[0]->name)->type =
			((HiveColumn *) linitial(given))->type;
	subject_check_names(list_concat_copy(definition->columns, definition->keys), offset);
	if (statement->partition == NULL && !hive_definition_has_only_strings(definition))
		check_types(before, definition->columns, offset);
}

static char *
option_change(const char *name, const char *before, const char *after)
{
	if (after == NULL)
		return before ? psprintf("DROP %s", quote_identifier(name)) : NULL;
	return psprintf("%s %s %s", before ? "SET" : "ADD", quote_identifier(name), run_literal(after));
}

/* Every option is set again, so that the validator always checks the role. */
static char *
options_change(List *before, List *after)
{
	List *changes = NIL;
	ListCell *cell;

	foreach(cell, before)
	{
		const char *name = lfirst_node(DefElem, cell)->defname;

		if (strcmp(name, WAREHOUSE_ID_OPTION) != 0 && strcmp(name, PLACEMENT_OPTION) != 0)
			changes = lappend(changes, option_change(name, "", options_find(after, name)));
	}
	foreach(cell, after)
		if (options_find(before, lfirst_node(DefElem, cell)->defname) == NULL)
			changes = lappend(changes, option_change(lfirst_node(DefElem, cell)->defname, NULL,
													 defGetString(lfirst(cell))));
	return psprintf("OPTIONS (%s)", run_join(changes));
}

typedef struct Revision
{
	const Subject *subject;
	const HiveDefinition *definition;
	List *first_renamings; /* to names that are in no one's way */
	List *last_renamings;
	List *actions;
	List *comments;
	bool changes_shape;
} Revision;

static void
plan_type(Revision *revision, const HiveColumn *before, const HiveColumn *after)
{
	const char *name = quote_identifier(after->name);
	const char *hive_type;
	char *type = hive_definition_column_type(revision->definition, after, &hive_type);
	const char *declared = NULL;

	if (before != NULL)
	{
		Oid table = revision->subject->oid;
		bool is_string = hive_definition_has_only_strings(revision->definition) &&
						 !list_member_ptr(revision->definition->keys, after);

		if (strcmp(before->type,
				   is_string ? "string" : hive_type_declaration(hive_type_parse(after->type))) == 0)
			return;
		declared = options_find(GetForeignColumnOptions(table, get_attnum(table, before->name)),
								"hive_type");
		revision->changes_shape = true;
		revision->actions =
			lappend(revision->actions, psprintf("ALTER COLUMN %s TYPE %s", name, type));
	}
	else
		revision->actions = lappend(revision->actions, psprintf("ADD COLUMN %s %s", name, type));
	if (declared != NULL || hive_type != NULL)
		revision->actions =
			lappend(revision->actions, psprintf("ALTER COLUMN %s OPTIONS (%s)", name,
												option_change("hive_type", declared, hive_type)));
}

/* Either may be NULL. */
static void
plan_column(Revision *revision, const HiveColumn *before, const HiveColumn *after)
{
	if (before != NULL && (after == NULL || strcmp(before->name, after->name) != 0))
	{
		char *passing = psprintf("hiveql_renaming_%d", list_length(revision->first_renamings));

		revision->changes_shape = true;
		revision->first_renamings =
			lappend(revision->first_renamings,
					psprintf("%s TO %s", quote_identifier(before->name), passing));
		if (after == NULL)
			revision->actions = lappend(revision->actions, psprintf("DROP COLUMN %s", passing));
		else
			revision->last_renamings =
				lappend(revision->last_renamings,
						psprintf("%s TO %s", passing, quote_identifier(after->name)));
	}
	if (after == NULL)
		return;
	plan_type(revision, before, after);
	if (!texts_equal(before ? before->comment : NULL, after->comment))
		revision->comments =
			lappend(revision->comments,
					psprintf("COLUMN %s.%s IS %s", revision->subject->sql,
							 quote_identifier(after->name), run_literal(after->comment)));
}

static void
plan_columns(Revision *revision, List *before, List *after)
{
	for (int i = 0; i < Max(list_length(before), list_length(after)); i++)
		plan_column(revision, i < list_length(before) ? list_nth(before, i) : NULL,
					i < list_length(after) ? list_nth(after, i) : NULL);
}

static void
carry_out(Run *run, const Revision *revision)
{
	const char *table = revision->subject->sql;
	List *options = GetForeignTable(revision->subject->oid)->options;
	ListCell *cell;

	/* They name columns, and each command is checked by itself. */
	if (revision->first_renamings != NIL && revision->subject->definition->buckets > 0)
	{
		run_sql(run, "ALTER FOREIGN TABLE %s OPTIONS (DROP clustered_by, DROP buckets%s)", table,
				options_find(options, "sorted_by") ? ", DROP sorted_by" : "");
		options = hive_property_set(options, "clustered_by", NULL);
		options = hive_property_set(hive_property_set(options, "buckets", NULL), "sorted_by", NULL);
	}
	foreach(cell, list_concat_copy(revision->first_renamings, revision->last_renamings))
		run_sql(run, "ALTER FOREIGN TABLE %s RENAME COLUMN %s", table, (char *) lfirst(cell));
	run_sql(
		run, "ALTER FOREIGN TABLE %s %s", table,
		run_join(lappend(revision->actions,
						 options_change(options, hive_definition_options(revision->definition)))));
	foreach(cell, revision->comments)
		run_sql(run, "COMMENT ON %s", (char *) lfirst(cell));
}

void
alter_definition(Run *run, const Subject *subject, const HiveDefinition *after)
{
	const HiveDefinition *before = subject->definition;
	Revision revision = {.subject = subject, .definition = after};

	plan_columns(&revision, before->columns, after->columns);
	plan_columns(&revision, before->keys, after->keys);
	if (!texts_equal(before->comment, after->comment))
		revision.comments =
			lappend(revision.comments,
					psprintf("FOREIGN TABLE %s IS %s", subject->sql, run_literal(after->comment)));
	if (revision.changes_shape)
		views_cut_loose(run, subject);
	PG_TRY();
	{
		layout_trust(subject->oid);
		carry_out(run, &revision);
	}
	PG_FINALLY();
	{
		layout_trust(InvalidOid);
	}
	PG_END_TRY();
	views_mend(run, subject->name);
}
