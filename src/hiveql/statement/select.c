/*
 * select.c
 *		A query as a statement: its rows as Hive prints them, or in the columns of hive.query's caller.
 */
#include "hiveql/statement/statements.h"

#include "catalog/pg_type.h"
#include "executor/tstoreReceiver.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "hiveql/expression/expression.h"
#include "vector/kernel.h"

/* With tabs between them, in calls that are short enough for a kernel. */
static char *
join_fields(List *fields)
{
	List *calls = NIL;

	if (list_length(fields) == 1)
		return linitial(fields);
	for (int i = 0; i < list_length(fields); i += KERNEL_MAX_ARGS - 1)
		calls = lappend(calls, psprintf("pg_catalog.concat_ws(E'\\t', %s)",
										run_join(list_truncate(list_copy_tail(fields, i),
															   KERNEL_MAX_ARGS - 1))));
	return join_fields(calls);
}

static List *
printed_fields(List *columns, bool spells_null)
{
	List *fields = NIL;
	ListCell *cell;

	foreach(cell, columns)
		fields = lappend(fields, psprintf(spells_null ? "COALESCE(%s, 'NULL')" : "%s",
										  expression_printed(lfirst(cell))));
	return fields;
}

static const char *
callers_value(Expression *value, Form_pg_attribute column)
{
	Oid type = getBaseType(column->atttypid);
	const char *sql = value->sql;

	if (value->type->kind == HIVE_VOID)
		sql = "NULL";
	else if (type == TEXTOID || type == VARCHAROID)
		sql = expression_printed(value);
	else if ((type == JSONOID || type == JSONBOID) && !hive_kind_is_text(value->type->kind))
		sql = psprintf("pg_catalog.to_json(%s)", sql);
	else if (value->type->oid == JSONOID)
		sql = expression_to_native(value, column->atttypid, column->atttypmod, NULL);
	return psprintf("CAST(%s AS %s)", sql,
					format_type_extended(column->atttypid, column->atttypmod,
										 FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY));
}

static void
store_rows(Run *run, List *columns, const char *from)
{
	DestReceiver *receiver = CreateDestReceiver(DestTuplestore);
	StringInfo list = makeStringInfo();
	ListCell *cell;

	if (list_length(columns) != run->descriptor->natts)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("the query has %d columns, but the call lists %d", list_length(columns),
					   run->descriptor->natts));
	foreach(cell, columns)
		appendStringInfo(list, "%s%s", list->len > 0 ? ", " : "",
						 callers_value(lfirst(cell), TupleDescAttr(run->descriptor,
																   foreach_current_index(cell))));
	SetTuplestoreDestReceiverParams(
		receiver, run->rows, CurrentMemoryContext, false, run->descriptor,
		gettext_noop("the query does not give the columns of the call"));
	run_execute(psprintf("SELECT %s FROM %s", list->data, from), receiver, NULL);
}

void
statement_query(Run *run, const HqlStatement *statement)
{
	QueryResult query = query_translate(statement->query, QUERY_TO_RUN);
	List *columns;
	char *from = run_from(run, &query, &columns);

	run->heading = run_heading(&query);
	if (run->mode == RUN_DRY)
		run_sql(run, "%s", query.sql);
	else if (run->mode == RUN_QUERY)
		store_rows(run, columns, from);
	else if (run->mode == RUN_SCRIPT)
		run_print_rows(
			run, psprintf("SELECT %s FROM %s", join_fields(printed_fields(columns, true)), from));
	else
	{
		run_flush(run);
		run_tell(run, PROTOCOL_QUERY,
				 psprintf("SELECT %s FROM %s", run_join(printed_fields(columns, false)), from));
	}
}
