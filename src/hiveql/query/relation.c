/*
 * relation.c
 *		A table or a view in FROM, of any kind, with its columns as Hive would have them.
 */
#include "hiveql/query/state.h"

#include "access/relation.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_inherits.h"
#include "foreign/foreign.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteHandler.h"
#include "utils/builtins.h"
#include "utils/formatting.h"
#include "utils/rel.h"

#include "table/table.h"

/* In the place of attribute numbers. */
#define FILE_NAME (-1)
#define BYTE_OFFSET (-2)

typedef struct ViewTypes
{
	Oid view;
	List *types;
} ViewTypes;

static const char *declared_type(Translation *translation, Relation relation, AttrNumber attribute);

/* Reading them takes as long for one column as for all. */
static List *
types_of_view(Translation *translation, Relation view)
{
	ListCell *cell;

	foreach(cell, translation->viewed)
		if (((ViewTypes *) lfirst(cell))->view == RelationGetRelid(view))
			return ((ViewTypes *) lfirst(cell))->types;

	ViewTypes *read = palloc(sizeof(ViewTypes));

	*read = (ViewTypes){RelationGetRelid(view), session_view_types(view)};
	translation->viewed = lcons(read, translation->viewed);
	return read->types;
}

/* A view made in SQL has the Hive type of each column that it passes on unchanged. */
static const char *
type_passed_on(Translation *translation, Relation view, AttrNumber attribute)
{
	const TargetEntry *entry = get_tle_by_resno(get_view_query(view)->targetList, attribute);
	const char *type = NULL;

	if (entry == NULL || !OidIsValid(entry->resorigtbl) || entry->resorigcol <= 0)
		return NULL;
	check_stack_depth();

	Relation origin = try_relation_open(entry->resorigtbl, AccessShareLock);

	if (origin == NULL)
		return NULL;
	if (entry->resorigcol <= RelationGetNumberOfAttributes(origin) &&
		TupleDescAttr(RelationGetDescr(origin), entry->resorigcol - 1)->atttypid ==
			TupleDescAttr(RelationGetDescr(view), attribute - 1)->atttypid)
		type = declared_type(translation, origin, entry->resorigcol);
	relation_close(origin, NoLock);
	return type;
}

static const char *
declared_type(Translation *translation, Relation relation, AttrNumber attribute)
{
	char kind = relation->rd_rel->relkind;

	if (kind == RELKIND_FOREIGN_TABLE)
		return options_find(GetForeignColumnOptions(RelationGetRelid(relation), attribute),
							"hive_type");
	if (kind != RELKIND_VIEW)
		return NULL;

	List *types = types_of_view(translation, relation);

	return attribute <= list_length(types) ? list_nth(types, attribute - 1)
										   : type_passed_on(translation, relation, attribute);
}

static const char *
virtual_sql(TableUse *use, bool is_file_name)
{
	const char *name = is_file_name ? "\"file name\"" : "\"byte offset\"";
	bool lacks_scheme = is_file_name && path_is_local(use->table->path);

	use->virtuals = lappend(use->virtuals,
							psprintf("%shive._%s(%s.tableoid) AS %s",
									 lacks_scheme ? "'file:' OPERATOR(pg_catalog.||) " : "",
									 is_file_name ? "file_name" : "byte_offset", use->alias, name));
	return psprintf("%s.%s", use->alias, name);
}

Expression *
relation_column_value(const InputColumn *column)
{
	TableUse *use = column->use;

	if (column->attribute < 0)
		return expression_make(
			virtual_sql(use, column->attribute == FILE_NAME),
			hive_type_scalar(column->attribute == FILE_NAME ? HIVE_STRING : HIVE_BIGINT),
			use->offset);

	const FormData_pg_attribute *attribute = TupleDescAttr(use->descriptor, column->attribute - 1);
	char *sql = psprintf("%s.%s", use->alias, quote_identifier(NameStr(attribute->attname)));
	Relation relation = relation_open(use->relation, NoLock);
	const char *declared = declared_type(use->translation, relation, column->attribute);

	relation_close(relation, NoLock);
	use->attributes = bms_add_member(use->attributes, column->attribute);

	/* Another collation may take different strings for equal, or clash with the next column's. */
	if (OidIsValid(attribute->attcollation) && attribute->attcollation != DEFAULT_COLLATION_OID &&
		attribute->attcollation != C_COLLATION_OID)
		sql = psprintf("(%s COLLATE pg_catalog.\"C\")", sql);
	return expression_from_native(sql, attribute->atttypid, attribute->atttypmod, declared,
								  use->offset);
}

static void
print_table(const FromItem *item, StringInfo sql)
{
	const TableUse *use = (const TableUse *) item;
	char *table = psprintf("%s %s", session_table_sql(use->relation), use->alias);
	List *values = NIL;

	if (use->virtuals == NIL && use->conditions == NIL && use->limit == NULL && !use->is_fenced)
	{
		appendStringInfoString(sql, table);
		return;
	}
	for (int number = -1; (number = bms_next_member(use->attributes, number)) >= 0;)
		values = texts_add(
			values, quote_identifier(NameStr(TupleDescAttr(use->descriptor, number - 1)->attname)));

	/* The WITH keeps the virtual columns at the scan (scan/markers.h), and lets conditions in. */
	appendStringInfo(sql, "(%sSELECT %s FROM %s%s%s%s%s) %s",
					 use->virtuals ? "WITH unused AS (SELECT) " : "",
					 texts_join(list_concat(values, use->virtuals), ", "), table,
					 use->conditions ? " WHERE " : "", texts_join(use->conditions, " AND "),
					 use->limit ? use->limit : "", use->is_fenced ? " OFFSET 0" : "", use->alias);
}

static InputColumn *
add_column(Input *input, const InputColumn *common, AttrNumber number)
{
	InputColumn *column = palloc(sizeof(InputColumn));

	*column = *common;
	column->attribute = number;
	column->is_virtual = number < 0;
	if (number < 0)
		column->name = number == FILE_NAME ? "input__file__name" : "block__offset__inside__file";
	else
	{
		column->written = NameStr(TupleDescAttr(common->use->descriptor, number - 1)->attname);
		column->name = asc_tolower(column->written, strlen(column->written));
	}
	input->columns = lappend(input->columns, column);
	return column;
}

/* Partition keys come last, in the order of their directories. */
static void
add_columns(Input *input, const InputColumn *common)
{
	TableUse *use = common->use;
	const Table *table = use->table;
	const int64 *weights = inlining_weigh_view(use->translation, use);

	for (int i = 0; i < use->descriptor->natts; i++)
		if (!TupleDescAttr(use->descriptor, i)->attisdropped &&
			(table == NULL || table->columns[i].role != COLUMN_KEY))
			add_column(input, common, (AttrNumber) (i + 1))->weight = weights ? weights[i + 1] : 0;
	if (table == NULL)
		return;
	for (int key = 0; key < table->key_count; key++)
		add_column(input, common, table->keys[key])->key_of = list_make1(use);

	InputColumn *file_name = add_column(input, common, FILE_NAME);
	InputColumn *offset = add_column(input, common, BYTE_OFFSET);

	/* They would keep a join from pruning partitions, and need more than a column's privileges. */
	if (table->key_count == 0 && !has_subclass(use->relation) &&
		pg_class_aclcheck(use->relation, GetUserId(), ACL_SELECT) == ACLCHECK_OK)
		input->positions = list_make2(file_name, offset);
}

Input *
relation_input(Select *select, const HqlFrom *from)
{
	Translation *translation = select->context.translation;
	const HqlTableName *name = &from->table;
	Oid oid = session_table(name->database.text, name->name.text, name->offset);
	const char *alias = from->alias.text ? from->alias.text : name->name.text;
	Relation relation = relation_open(oid, NoLock);
	TableUse *use = palloc(sizeof(TableUse));
	Input *input = palloc(sizeof(Input));

	*use = (TableUse){.item.print = print_table,
					  .translation = translation,
					  .relation = oid,
					  .alias = query_alias(select->context, alias),
					  .offset = name->offset,
					  .descriptor = CreateTupleDescCopy(RelationGetDescr(relation)),
					  .table = table_is_ours(oid) ? table_describe(relation) : NULL};
	*input = (Input){
		.item = &use->item,
		.aliases = texts_add(NIL, alias),
	};
	relation_close(relation, NoLock);
	translation->tables = lappend(translation->tables, use);
	add_columns(input, &(InputColumn){.table = alias,
									  .database = name->database.text ? name->database.text
																	  : session_database(),
									  .is_fenced = &use->is_fenced,
									  .use = use});
	if (from->sample != NULL)
		sample_apply(select, from->sample, use, input->columns);
	return input;
}

void
relation_note_filter(const InputColumn *column)
{
	ListCell *cell;

	foreach(cell, column->key_of)
		((TableUse *) lfirst(cell))->is_filtered = true;
}

void
relation_check_filters(const Translation *translation)
{
	ListCell *cell;

	if (translation->use != QUERY_TO_RUN || !session_is_strict(STRICT_LARGE_QUERY))
		return;
	foreach(cell, translation->tables)
	{
		const TableUse *use = lfirst(cell);

		if (use->table != NULL && use->table->key_count > 0 && !use->is_filtered)
			ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
					errmsg("strict mode needs a condition on a partition key of \"%s\"",
						   use->table->name),
					errhint("Add a condition on \"%s\", or SET hive.mapred.mode=nonstrict.",
							table_key_name(use->table, 0)),
					session_errposition(use->offset));
	}
}
