/*
 * subject.c
 *		The relation that a statement is about, and the clauses that describe a table.
 */
#include "hiveql/statement/statements.h"

#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/objectaddress.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/formatting.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "commit/catalog.h"
#include "hiveql/expression/expression.h"
#include "hiveql/session/names.h"
#include "storage/path.h"

/* The types that a query sees, which for a relation that is not ours are not the files'. */
static void
read_types(Subject *subject, Relation relation)
{
	List *view_types = session_view_types(relation);
	ListCell *cell;

	foreach(cell, subject->definition->columns)
	{
		HiveColumn *column = lfirst(cell);
		Form_pg_attribute attribute =
			TupleDescAttr(RelationGetDescr(relation), get_attnum(subject->oid, column->name) - 1);

		column->type = view_types ? list_nth(view_types, foreach_current_index(cell))
								  : hive_type_declaration(expression_type_of_native(
										attribute->atttypid, attribute->atttypmod, NULL));
	}
}

Subject *
subject_of(Oid oid, int offset)
{
	Relation relation = relation_open(oid, AccessShareLock);
	Subject *subject = palloc0(sizeof(Subject));
	bool is_broken;

	subject->oid = oid;
	subject->kind = relation->rd_rel->relkind;
	subject->offset = offset;
	subject->name = session_table_name(oid, &subject->schema);
	subject->sql = session_table_sql(oid);
	subject->is_temporary = relation->rd_rel->relpersistence == RELPERSISTENCE_TEMP;
	subject->table = table_is_ours(oid) ? table_describe(relation) : NULL;
	subject->definition = hive_definition_of(relation);
	subject->view_facts = session_view_facts(relation, &is_broken);
	if (subject->view_facts != NIL)
		subject->definition->properties = hive_properties_under(subject->view_facts, "table.");
	if (subject->table == NULL)
		read_types(subject, relation);
	relation_close(relation, NoLock);
	return subject;
}

Subject *
subject_named(const HqlTableName *name)
{
	return subject_of(session_table(name->database.text, name->name.text, name->offset),
					  name->offset);
}

const char *
subject_keyword(const Subject *subject)
{
	return subject->kind == RELKIND_FOREIGN_TABLE ? "FOREIGN TABLE"
		   : subject->kind == RELKIND_VIEW		  ? "VIEW"
		   : subject->kind == RELKIND_MATVIEW	  ? "MATERIALIZED VIEW"
												  : "TABLE";
}

void
subject_require_view(const Subject *subject, bool is_view)
{
	if ((subject->kind == RELKIND_VIEW || subject->kind == RELKIND_MATVIEW) != is_view)
		session_error(subject->offset, ERRCODE_WRONG_OBJECT_TYPE,
					  is_view ? "\"%s\" is a table, not a view" : "\"%s\" is a view, not a table",
					  subject->name);
}

void
subject_require_files(const Subject *subject)
{
	subject_require_view(subject, false);
	if (subject->table == NULL)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is not a table of files", subject->name),
				errhint("HiveQL can query, fill, rename and drop it. For the rest, use SQL."),
				session_errposition(subject->offset));
}

void
subject_require_right(const Subject *subject, AclMode right)
{
	if (pg_class_aclcheck(subject->oid, GetUserId(), right) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, get_relkind_objtype(subject->kind), subject->name);
}

void
subject_own(Run *run, const Subject *subject)
{
	if (!has_privs_of_role(GetUserId(), catalog_owner(subject->oid)))
		aclcheck_error(ACLCHECK_NOT_OWNER, get_relkind_objtype(subject->kind), subject->name);
	if (run->mode == RUN_DRY)
		return;
	PreventCommandIfReadOnly("a change of a table");
	LockRelationOid(subject->oid, AccessExclusiveLock);
}

bool
subject_is_external(const Subject *subject)
{
	return subject->definition->location != NULL && !subject->definition->is_declared_managed;
}

bool
subject_owns_files(const Subject *subject)
{
	const char *external = options_find(subject->definition->properties, "EXTERNAL");

	return subject->definition->is_declared_managed && external != NULL &&
		   pg_strcasecmp(external, "FALSE") == 0;
}

HiveDefinition *
subject_shape(const Subject *subject)
{
	HiveDefinition *shape = palloc(sizeof(HiveDefinition));
	int kept = list_length(subject->definition->columns) -
			   list_length(hive_properties_under(subject->view_facts, "key."));

	*shape = *subject->definition;
	if (subject->view_facts != NIL && kept > 0)
	{
		shape->keys = list_copy_tail(shape->columns, kept);
		shape->columns = list_truncate(list_copy(shape->columns), kept);
	}
	return shape;
}

List *
subject_columns(const Subject *subject)
{
	return list_concat_copy(subject->definition->columns, subject->definition->keys);
}

HiveColumn *
subject_find_column(List *columns, const char *name)
{
	ListCell *cell;

	foreach(cell, columns)
		if (pg_strcasecmp(((HiveColumn *) lfirst(cell))->name, name) == 0)
			return lfirst(cell);
	return NULL;
}

int
subject_place_of(List *columns, const HiveColumn *column)
{
	int place = 0;

	while (list_nth(columns, place) != column)
		place++;
	return place;
}

const char *
subject_new_name(const HqlTableName *table, const char **schema)
{
	HqlName database = table->database;
	const char *name = table->name.text;
	const char *dot = strchr(name, '.');

	/* SHOW CREATE TABLE puts both names in one pair of backquotes. */
	if (database.text == NULL && dot != NULL)
	{
		database = (HqlName){.offset = table->offset, .text = pnstrdup(name, dot - name)};
		name = dot + 1;
	}
	if (*name == '\0' || strchr(name, '.') != NULL)
		session_error(table->offset, ERRCODE_INVALID_NAME, "\"%s\" is not a valid name",
					  table->name.text);
	*schema = database_schema(&database);
	session_check_name(name, table->name.offset);
	return name;
}

List *
subject_set_properties(List *properties, HqlPropertyList added)
{
	for (int i = 0; i < added.count; i++)
	{
		const char *key = run_text(&added.items[i]->key);
		const HqlString *value = &added.items[i]->value;

		/* That is how OpenCSVSerde is told to have none, and it is kept as ''. */
		bool is_none = (strcmp(key, "quoteChar") == 0 || strcmp(key, "escapeChar") == 0) &&
					   value->length == 1 && *value->text == '\0';

		CHECK_FOR_INTERRUPTS();
		properties = hive_property_set(properties, key, is_none ? "" : run_text(value));
	}
	return properties;
}

static void
set_row_format(HiveDefinition *definition, const HqlRowFormat *row)
{
	const struct
	{
		const char *name;
		const HqlString *value;
	} clauses[] = {{"field.delim", &row->fields},
				   {"serialization.format", &row->fields},
				   {"escape.delim", &row->escape},
				   {"colelction.delim", &row->collection_items},
				   {"mapkey.delim", &row->map_keys},
				   {"line.delim", &row->lines},
				   {"serialization.null.format", &row->null}};

	definition->serde = run_text(&row->serde);
	for (size_t i = 0; i < lengthof(clauses); i++)
		if (clauses[i].value->text != NULL)
			definition->serde_properties = hive_property_set(
				definition->serde_properties, clauses[i].name, run_text(clauses[i].value));
	definition->serde_properties =
		subject_set_properties(definition->serde_properties, row->properties);
}

static NO_RETURN void
refuse_format(const char *obstacle, int offset)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("the table is not supported: %s", obstacle), errhint(HIVE_FORMATS_HINT),
			session_errposition(offset));
}

void
subject_check_format(const HiveDefinition *definition, int offset)
{
	const char *obstacle = hive_definition_obstacle(definition);

	if (obstacle != NULL)
		refuse_format(obstacle, offset);
}

void
subject_set_format(HiveDefinition *definition, const HqlRowFormat *row, const HqlFileFormat *file)
{
	if (row != NULL)
	{
		set_row_format(definition, row);
		subject_check_format(definition, row->offset);
	}
	if (file == NULL)
		return;

	const char *name = file->name.text;
	const char *output = file->output_format.text;

	if (file->handler.text != NULL)
		refuse_format(psprintf("it is stored by %s", file->handler.text), file->offset);
	if (name != NULL && strcmp(name, "jsonfile") == 0)
		definition->serde = HIVE_JSON_SERDE;
	else if (name != NULL && strcmp(name, "textfile") != 0)
		refuse_format(psprintf("it is stored as %s", asc_toupper(name, strlen(name))),
					  file->offset);
	if (file->serde.text != NULL)
		definition->serde = run_text(&file->serde);
	definition->input_format = run_text(&file->input_format);
	subject_check_format(definition, file->offset);
	if (output != NULL && strstr(output, "TextOutputFormat") == NULL)
		refuse_format(psprintf("its output format is %s", output), file->offset);
}

List *
subject_new_columns(HqlColumnList columns)
{
	List *made = NIL;

	for (int i = 0; i < columns.count; i++)
	{
		const HqlColumn *given = columns.items[i];
		HiveColumn *column = palloc(sizeof(HiveColumn));

		session_check_name(given->name.text, given->name.offset);
		if (given->not_null)
			session_error(given->name.offset, ERRCODE_FEATURE_NOT_SUPPORTED,
						  "an enforced NOT NULL is not supported in HiveQL");
		*column = (HiveColumn){given->name.text, given->type.text, run_text(&given->comment)};
		made = lappend(made, column);
	}
	return made;
}

void
subject_check_names(List *columns, int offset)
{
	HTAB *seen = path_set();
	ListCell *cell;

	foreach(cell, columns)
	{
		const char *name = ((HiveColumn *) lfirst(cell))->name;

		session_check_name(name, offset);
		if (!path_set_add(seen, name))
			session_error(offset, ERRCODE_DUPLICATE_COLUMN, "there are two columns named \"%s\"",
						  name);
	}
}

static const char *
data_column(const HiveDefinition *definition, const HqlName *name)
{
	const HiveColumn *column = subject_find_column(definition->columns, name->text);

	if (column == NULL)
		session_error(name->offset, ERRCODE_UNDEFINED_COLUMN,
					  "\"%s\" is not a column of the table's files", name->text);
	return column->name;
}

void
subject_set_buckets(HiveDefinition *definition, const HqlBuckets *buckets)
{
	definition->buckets = buckets ? buckets->count : 0;
	if (buckets != NULL && buckets->columns.count == 0)
		return;
	definition->clustered_by = definition->sorted_by = NIL;
	for (int i = 0; buckets != NULL && i < buckets->columns.count; i++)
		definition->clustered_by = lappend(
			definition->clustered_by, pstrdup(data_column(definition, buckets->columns.items[i])));
	for (int i = 0; buckets != NULL && i < buckets->sorted_by.count; i++)
	{
		const HqlSortKey *given = buckets->sorted_by.items[i];
		HiveSortKey *key = palloc(sizeof(HiveSortKey));

		*key = (HiveSortKey){data_column(definition, &given->expr->name), given->descending};
		definition->sorted_by = lappend(definition->sorted_by, key);
	}
}

List *
subject_columns_of_query(const QueryResult *query)
{
	List *columns = NIL;
	ListCell *cell;

	foreach(cell, query->columns)
	{
		const QueryColumn *given = lfirst(cell);
		HiveColumn *column = palloc(sizeof(HiveColumn));

		*column = (HiveColumn){given->name, hive_type_declaration(given->type), NULL};
		columns = lappend(columns, column);
	}
	return columns;
}

const char *
subject_skew(const Run *run, const HqlStatement *statement)
{
	return statement->skew.length > 0
			   ? pnstrdup(run->text + statement->skew.offset, statement->skew.length)
			   : NULL;
}

const char *
subject_role(const HqlName *name)
{
	session_check_name(name->text, name->offset);
	return quote_identifier(name->text);
}
