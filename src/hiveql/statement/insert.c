/*
 * insert.c
 *		INSERT into tables, alone or several from one FROM.
 *
 * Every branch sees the state before the statement.  So the changes to files are held back until all
 * the queries have run, and the branches into PostgreSQL's own tables come last, on one snapshot.
 */
#include "hiveql/statement/partition.h"

#include "access/relation.h"
#include "access/xact.h"
#include "foreign/foreign.h"
#include "rewrite/rewriteHandler.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/ruleutils.h"
#include "utils/snapmgr.h"

#include "commit/safety.h"
#include "hiveql/expression/expression.h"
#include "hiveql/session/settings.h"
#include "storage/path.h"
#include "table/lock.h"
#include "write/output.h"
#include "write/target.h"

typedef struct Branch
{
	const HqlInsert *insert;
	QueryResult query;
	Subject *subject;	   /* NULL for a directory */
	const char *directory; /* of the keys that have values */
	List *filled;		   /* the HiveColumns that the query gives */
} Branch;

void
insert_rows(Run *run, const char *table, List *values, const char *from, bool overwrite,
			const char *partition)
{
	const char *codec = session_compression();
	int level = NewGUCNestLevel();

	if (codec != NULL && run_acts(run))
		set_config_option(OUTPUT_COMPRESSION_SETTING, codec, PGC_USERSET, PGC_S_SESSION,
						  GUC_ACTION_SAVE, true, 0, false);
	run_call(run, "SELECT hive.insert(%s, %s, overwrite => %s, partition => %s)",
			 run_literal(table), run_literal(psprintf("SELECT %s FROM %s", run_join(values), from)),
			 overwrite ? "true" : "false", partition);
	AtEOXact_GUC(true, level);
}

char *
insert_csv_field(const char *sql)
{
	return psprintf("COALESCE(%s, '')", sql);
}

static void
check_dynamic(const Branch *branch)
{
	int offset = branch->insert->partition->offset;

	if (!session_setting_is_on("hive.exec.dynamic.partition"))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("dynamic partitions are turned off"),
				errhint("Give every key a value, or SET hive.exec.dynamic.partition=true."),
				session_errposition(offset));
	if (*branch->directory == '\0' &&
		pg_strcasecmp(session_setting("hive.exec.dynamic.partition.mode"), "strict") == 0)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("dynamic partition strict mode requires at least one static partition key"),
				errhint("To turn this off, SET hive.exec.dynamic.partition.mode=nonstrict."),
				session_errposition(offset));
	if (branch->insert->if_not_exists)
		session_error(offset, ERRCODE_FEATURE_NOT_SUPPORTED,
					  "IF NOT EXISTS needs a value for every partition key");
}

static List *
named_columns(const Branch *branch, List *open)
{
	HqlNameList names = branch->insert->columns;
	List *named = NIL;

	for (int i = 0; i < names.count; i++)
	{
		HiveColumn *column = subject_find_column(open, names.items[i]->text);

		if (column == NULL)
			session_error(names.items[i]->offset, ERRCODE_UNDEFINED_COLUMN,
						  "table \"%s\" has no column \"%s\" to fill", branch->subject->name,
						  names.items[i]->text);
		if (list_member_ptr(named, column))
			session_error(names.items[i]->offset, ERRCODE_DUPLICATE_COLUMN,
						  "column \"%s\" is named twice", column->name);
		named = lappend(named, column);
	}
	return named;
}

static void
translate_for_table(Branch *branch, QuerySharing *sharing)
{
	const Subject *subject = branch->subject;
	List *dynamic =
		list_copy_tail(subject->definition->keys, list_length(path_split(branch->directory)));
	List *open = NIL;
	List *types = NIL;
	ListCell *cell;

	if (dynamic != NIL)
		check_dynamic(branch);
	foreach(cell, list_concat_copy(subject->definition->columns, dynamic))
		if (!get_attgenerated(subject->oid,
							  get_attnum(subject->oid, ((HiveColumn *) lfirst(cell))->name)))
			open = lappend(open, lfirst(cell));
	branch->filled = branch->insert->columns.count > 0 ? named_columns(branch, open) : open;
	foreach(cell, branch->filled)
		types = lappend(types, hive_type_parse(((HiveColumn *) lfirst(cell))->type));
	branch->query = query_translate_into(branch->insert->query, types, sharing);
	if (list_length(branch->filled) != list_length(branch->query.columns))
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("table \"%s\" takes %d columns here, but the query has %d", subject->name,
					   list_length(branch->filled), list_length(branch->query.columns)),
				dynamic ? errhint("The values of dynamic partition keys come last.") : 0,
				session_errposition(subject->offset));
}

static Branch *
prepare(const HqlInsert *insert, QuerySharing *sharing)
{
	Branch *branch = palloc0(sizeof(Branch));

	branch->insert = insert;
	if (insert->directory.text == NULL)
	{
		branch->subject = subject_named(&insert->table);
		subject_require_view(branch->subject, false);
		branch->directory = partition_clause_directory(branch->subject, insert->partition, false);
		translate_for_table(branch, sharing);
	}
	else
		branch->query = query_translate_into(insert->query, NIL, sharing);
	return branch;
}

/* What a branch gives a column, or else the column's default. */
static char *
value_for(const Branch *branch, Relation relation, List *columns, const char *name)
{
	const Subject *subject = branch->subject;
	AttrNumber number = get_attnum(subject->oid, name);
	Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(relation), number - 1);
	const char *declared = NULL;
	const char *sql = NULL;
	ListCell *cell;

	if (subject->table != NULL)
		declared = options_find(GetForeignColumnOptions(subject->oid, number), "hive_type");
	foreach(cell, branch->filled)
		if (strcmp(((HiveColumn *) lfirst(cell))->name, name) == 0)
		{
			Expression *value = list_nth(columns, foreach_current_index(cell));

			value->location = subject->offset;
			sql = expression_to_native(value, attribute->atttypid, attribute->atttypmod, declared);
		}
	if (sql == NULL)
	{
		Node *usual = build_column_default(relation, number);

		sql = usual ? deparse_expression(usual, NIL, false, false) : "NULL";
	}
	return subject->table != NULL && hive_definition_has_only_strings(subject->definition) &&
				   subject->table->columns[number - 1].role == COLUMN_DATA
			   ? insert_csv_field(sql)
			   : pstrdup(sql);
}

static List *
values_for(const Branch *branch, List *columns, List *names)
{
	Relation relation = relation_open(branch->subject->oid, NoLock);
	List *values = NIL;
	ListCell *cell;

	foreach(cell, names)
		values = lappend(values, value_for(branch, relation, columns, lfirst(cell)));
	relation_close(relation, NoLock);
	return values;
}

static void
check_mutable(const Branch *branch)
{
	const Subject *subject = branch->subject;
	const HqlPartition *clause = branch->insert->partition;
	ListCell *cell;

	if (branch->insert->overwrite || !hive_definition_says(subject->definition, "immutable"))
		return;
	subject_require_right(subject, ACL_INSERT);
	foreach(cell, partitions_matching(subject, clause))
		if (((Partition *) lfirst(cell))->files != NIL)
			ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
					errmsg("cannot add rows to those of the immutable table \"%s\"", subject->name),
					errhint("Use INSERT OVERWRITE, or UNSET TBLPROPERTIES ('immutable')."),
					session_errposition(subject->offset));
}

static void
write_files(Run *run, const Branch *branch)
{
	const Subject *subject = branch->subject;
	const HqlInsert *insert = branch->insert;
	List *names = target_query_columns(subject->table, list_length(path_split(branch->directory)));
	List *columns;
	char *from = run_from(run, &branch->query, &columns);

	check_mutable(branch);
	if (insert->if_not_exists && insert->partition != NULL)
	{
		partitions_require_sight(subject);
		if (partitions_matching(subject, insert->partition) != NIL)
			return;
	}
	insert_rows(run, subject->sql, values_for(branch, columns, names), from, insert->overwrite,
				partition_argument(subject, branch->directory));
}

static void
write_rows(Run *run, const Branch *branch, Snapshot snapshot)
{
	const Subject *subject = branch->subject;
	List *names = NIL;
	List *quoted = NIL;
	List *commands = NIL;
	List *columns;
	char *from = run_from(run, &branch->query, &columns);
	ListCell *cell;

	foreach(cell, branch->filled)
	{
		names = lappend(names, pstrdup(((HiveColumn *) lfirst(cell))->name));
		quoted = lappend(quoted, pstrdup(quote_identifier(llast(names))));
	}

	/* Not TRUNCATE, since the query may read the table. */
	if (branch->insert->overwrite)
		commands = list_make1(psprintf("DELETE FROM %s", subject->sql));
	commands =
		lappend(commands, psprintf("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %s FROM %s",
								   subject->sql, run_join(quoted),
								   run_join(values_for(branch, columns, names)), from));
	foreach(cell, commands)
		if (run->mode == RUN_DRY)
			run_sql(run, "%s", (char *) lfirst(cell));
		else
			run_execute(lfirst(cell), None_Receiver, snapshot);
}

static bool
is_into_rows(const Branch *branch)
{
	return branch->subject != NULL && branch->subject->table == NULL;
}

static void
lock_for_overwrite(Run *run, const Subject *subject)
{
	subject_require_right(subject, ACL_TRUNCATE);
	if (run_acts(run) && subject->kind != RELKIND_FOREIGN_TABLE)
		run_sql(run, "LOCK TABLE %s IN EXCLUSIVE MODE", subject->sql);
}

/* Another branch may read the table before its own begins. */
static void
lock_files(const Table *table)
{
	safety_check_change(table, CHANGE_OVERWRITE);
	lock_path_for_work(safety_root_of(table), true);
}

/* Hive refuses it too: the second would undo the first, or meet its files. */
static void
check_distinct(List *earlier, const Branch *branch)
{
	ListCell *cell;

	foreach(cell, earlier)
	{
		const Branch *other = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (branch->subject == NULL
				? other->subject == NULL && other->insert->local == branch->insert->local &&
					  strcmp(other->insert->directory.text, branch->insert->directory.text) == 0
				: other->subject != NULL && other->subject->oid == branch->subject->oid &&
					  strcmp(other->directory, branch->directory) == 0)
			session_error(branch->insert->offset, ERRCODE_DUPLICATE_OBJECT,
						  "the same output cannot be present twice");
	}
}

static void
write_all(Run *run, List *branches, TargetHold *hold)
{
	ListCell *cell;

	foreach(cell, branches)
	{
		const Branch *branch = lfirst(cell);

		if (is_into_rows(branch))
			continue;
		target_hold_next(hold);
		if (branch->subject == NULL)
			directory_write(run, branch->insert, &branch->query);
		else
			write_files(run, branch);
		target_hold_next(NULL);
	}
	CommandCounterIncrement();

	Snapshot snapshot = RegisterSnapshot(GetTransactionSnapshot());

	foreach(cell, branches)
		if (is_into_rows(lfirst(cell)))
			write_rows(run, lfirst(cell), snapshot);
	UnregisterSnapshot(snapshot);
}

static void
write_held(Run *run, List *branches, bool holds)
{
	TargetHold hold = {NIL};

	PG_TRY();
	{
		write_all(run, branches, holds ? &hold : NULL);
	}
	PG_CATCH();
	{
		target_hold_next(NULL);
		PG_RE_THROW();
	}
	PG_END_TRY();
	target_release(&hold);
}

static const char *
heading_of(const Branch *branch)
{
	StringInfo heading = makeStringInfo();

	if (branch->insert->query->kind != HQL_QUERY_VALUES)
		return run_heading(&branch->query);
	for (int i = 0; i < list_length(branch->query.columns); i++)
		appendStringInfo(heading, "%s_col%d", i > 0 ? "\t" : "", i);
	return heading->data;
}

void
statement_insert(Run *run, const HqlStatement *statement)
{
	bool holds = statement->inserts.count > 1 && run_acts(run);
	QuerySharing *sharing = sharing_begin(holds ? statement->from : NULL, statement->inserts);
	List *branches = NIL;
	const char *heading = NULL;

	for (int i = 0; i < statement->inserts.count; i++)
	{
		Branch *branch = prepare(statement->inserts.items[i], sharing);

		check_distinct(branches, branch);
		branches = lappend(branches, branch);
		heading = heading_of(branch);
		if (is_into_rows(branch) && branch->insert->overwrite)
			lock_for_overwrite(run, branch->subject);
		else if (holds && branch->subject != NULL && branch->insert->overwrite)
			lock_files(branch->subject->table);
	}
	sharing_fill(run, sharing);
	write_held(run, branches, holds);
	sharing_end(run, sharing);
	run->heading = heading;
}
