/*
 * run.c
 *		Runs generated SQL, and sends output its way.
 *
 * SPI is not used, since it would put the generated SQL into the context of every error.
 */
#include "hiveql/statement/run.h"

#include "access/xact.h"
#include "executor/executor.h"
#include "mb/pg_wchar.h"
#include "optimizer/optimizer.h"
#include "tcop/tcopprot.h"
#include "tcop/utility.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "hiveql/expression/expression.h"

#define NOTICE_SIZE (64 * 1024)

/* Declares "text", from the arguments after "format". */
#define FORMAT_TEXT_OF(format) \
	StringInfo text = makeStringInfo(); \
	for (int needed = 1; needed > 0;) \
	{ \
		va_list arguments; \
\
		enlargeStringInfo(text, needed); \
		va_start(arguments, format); \
		needed = appendStringInfoVA(text, format, arguments); \
		va_end(arguments); \
	}

List *
run_analyze(const char *sql)
{
	pg_verifymbstr(sql, (int) strlen(sql), false);

	List *parsed = pg_parse_query(sql);

	if (list_length(parsed) != 1)
		elog(ERROR, "the translation is not one command");
	return pg_analyze_and_rewrite_fixedparams(linitial(parsed), sql, NULL, 0, NULL);
}

static void
push_snapshot(Snapshot snapshot)
{
	if (!IsInParallelMode())
		CommandCounterIncrement();
	PushCopiedSnapshot(snapshot				? snapshot
					   : IsInParallelMode() ? GetActiveSnapshot()
											: GetTransactionSnapshot());
	if (snapshot == NULL && !IsInParallelMode())
		UpdateActiveSnapshotCommandId();
}

static void
pop_snapshot(void)
{
	PopActiveSnapshot();
	if (!IsInParallelMode())
		CommandCounterIncrement();
}

void
run_execute(const char *sql, DestReceiver *receiver, Snapshot snapshot)
{
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hiveql command", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	ListCell *cell;

	push_snapshot(snapshot);
	foreach(cell, pg_plan_queries(run_analyze(sql), sql, CURSOR_OPT_PARALLEL_OK, NULL))
	{
		PlannedStmt *plan = lfirst(cell);

		if (plan->commandType == CMD_UTILITY)
		{
			ProcessUtility(plan, sql, false, PROCESS_UTILITY_QUERY, NULL, NULL, receiver, NULL);
			continue;
		}

		QueryDesc *query = CreateQueryDesc(plan, sql, GetActiveSnapshot(), InvalidSnapshot,
										   receiver, NULL, NULL, 0);

		ExecutorStart(query, 0);
		compat_run_executor(query);
		ExecutorFinish(query);
		ExecutorEnd(query);
		FreeQueryDesc(query);
	}
	pop_snapshot();
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
}

void
run_sql(Run *run, const char *format, ...)
{
	FORMAT_TEXT_OF(format);
	if (run->mode == RUN_DRY)
		run->sql = lappend(run->sql, text->data);
	else
		run_execute(text->data, None_Receiver, NULL);
}

Datum
run_call(Run *run, const char *format, ...)
{
	FORMAT_TEXT_OF(format);
	if (run->mode == RUN_DRY)
	{
		run->sql = lappend(run->sql, text->data);
		return 0;
	}
	push_snapshot(NULL);

	TargetEntry *call = linitial(linitial_node(Query, run_analyze(text->data))->targetList);
	bool is_null;
	Datum result = ExecEvalExpr(ExecInitExpr(expression_planner(call->expr), NULL),
								CreateStandaloneExprContext(), &is_null);

	pop_snapshot();
	return result;
}

bool
run_acts(Run *run)
{
	run->is_partial = true;
	return run->mode != RUN_DRY;
}

void
run_tell(Run *run, ProtocolAction action, const char *value)
{
	/* It goes as bytea, which nothing else converts. */
	const char *sent = GetDatabaseEncoding() == PG_SQL_ASCII
						   ? value
						   : pg_server_to_client(value, (int) strlen(value));
	Datum values[] = {CharGetDatum((char) action), CStringGetTextDatum(sent)};

	tuplestore_putvalues(run->rows, run->descriptor, values, (bool[]){false, false});
}

void
run_request(Run *run, ProtocolAction action, const char *value)
{
	run->has_requested = true;
	run_tell(run, action, value);
}

/* The last of the caller's columns takes the rest of the line. */
static void
store_fields(Run *run, const char *line)
{
	int count = run->descriptor->natts;
	Datum *values = palloc0(count * sizeof(Datum));
	bool *nulls = palloc(count * sizeof(bool));

	for (int i = 0; i < count; i++)
	{
		Form_pg_attribute column = TupleDescAttr(run->descriptor, i);
		size_t length = line == NULL ? 0 : i + 1 < count ? strcspn(line, "\t") : strlen(line);
		const char *next = line && line[length] ? line + length + 1 : NULL;
		Oid input;
		Oid parameter;

		nulls[i] = line == NULL;
		while (length > 0 && line[length - 1] == ' ')
			length--;
		getTypeInputInfo(column->atttypid, &input, &parameter);
		values[i] = OidInputFunctionCall(input, line ? pnstrdup(line, length) : NULL, parameter,
										 column->atttypmod);
		line = next;
	}
	tuplestore_putvalues(run->rows, run->descriptor, values, nulls);
}

static void
send_notice(Run *run)
{
	if (run->notice.len == 0)
		return;
	ereport(NOTICE, errmsg_internal("%.*s", run->notice.len - 1, run->notice.data));
	resetStringInfo(&run->notice);
}

static void
print_heading(Run *run)
{
	const char *heading = run->heading;

	run->heading = NULL;
	if (heading != NULL && run->mode != RUN_QUERY && session_setting_is_on("hive.cli.print.header"))
		run_print(run, "%s", heading);
}

static void
print_line(Run *run, const char *line)
{
	CHECK_FOR_INTERRUPTS();
	print_heading(run);
	if (run->mode == RUN_FOR_CLIENT)
		run_tell(run, PROTOCOL_PRINT, line);
	else if (run->mode == RUN_QUERY)
		store_fields(run, line);
	else if (run->mode == RUN_SCRIPT)
	{
		/* A binary value is printed as its bytes, which a message can't hold. */
		for (int left = (int) strlen(line); left > 0;)
		{
			int valid = pg_encoding_verifymbstr(GetDatabaseEncoding(), line, left);
			int skipped = valid < left;

			appendBinaryStringInfo(&run->notice, line, valid);
			appendBinaryStringInfo(&run->notice, "?", skipped);
			line += valid + skipped;
			left -= valid + skipped;
		}
		appendStringInfoChar(&run->notice, '\n');
		if (run->notice.len >= NOTICE_SIZE)
			send_notice(run);
	}
}

void
run_print(Run *run, const char *format, ...)
{
	FORMAT_TEXT_OF(format);
	print_line(run, text->data);
	pfree(text->data);
}

void
run_flush(Run *run)
{
	print_heading(run);
	send_notice(run);
}

typedef struct Printer
{
	DestReceiver receiver;
	Run *run;
} Printer;

static bool
print_row(TupleTableSlot *slot, DestReceiver *receiver)
{
	bool is_null;
	char *line = TextDatumGetCString(slot_getattr(slot, 1, &is_null));

	print_line(((Printer *) receiver)->run, line);
	pfree(line);
	return true;
}

void
run_print_rows(Run *run, const char *sql)
{
	Printer printer = {*None_Receiver, run};

	printer.receiver.receiveSlot = print_row;
	run_execute(sql, &printer.receiver, NULL);
}

const char *
run_text(const HqlString *string)
{
	if (string->text != NULL && strlen(string->text) != (size_t) string->length)
		session_error(string->offset, ERRCODE_UNTRANSLATABLE_CHARACTER,
					  "this string cannot hold the byte 0");
	return string->text;
}

const char *
run_literal(const char *text)
{
	return text ? quote_literal_cstr(text) : "NULL";
}

char *
run_from(Run *run, const QueryResult *query, List **columns)
{
	StringInfo from = makeStringInfo();
	ListCell *cell;

	*columns = NIL;
	appendStringInfo(from, "(%s) AS result (", query->sql);
	foreach(cell, query->columns)
	{
		int number = foreach_current_index(cell) + 1;
		HiveType *type = unconstify(HiveType *, ((QueryColumn *) lfirst(cell))->type);

		appendStringInfo(from, "%sc%d", number > 1 ? ", " : "", number);
		*columns = lappend(*columns, expression_make(psprintf("result.c%d", number), type, -1));
	}
	appendStringInfoChar(from, ')');
	run->queries = lappend(run->queries, unconstify(char *, query->sql));
	return from->data;
}

char *
run_heading(const QueryResult *query)
{
	StringInfo heading = makeStringInfo();
	ListCell *cell;

	foreach(cell, query->columns)
		appendStringInfo(heading, "%s%s", foreach_current_index(cell) > 0 ? "\t" : "",
						 ((QueryColumn *) lfirst(cell))->heading);
	return heading->data;
}
