/*
 * send.c
 *		Takes over the rows of a big SELECT, COPY TO or CREATE TABLE AS over our tables, when it starts to run.
 *
 * That is the first moment at which their destination and their formats are known.  It comes after
 * the library is loaded, so a session's first statement is served too.
 */
#include "compat.h"

#include "send/send.h"

#include "access/xact.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "commands/progress.h"
#include "executor/executor.h"
#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "pgstat.h"
#include "tcop/pquery.h"
#include "utils/lsyscache.h"

#include "compat_copy.h"
#include "copy_lines.h"
#include "scan/node.h"
#include "scan/statement.h"
#include "send/node.h"
#include "send/receiver.h"
#include "send/tuples.h"
#include "send/wire.h"
#include "send/workers.h"
#include "settings.h"

/* A plan that costs less gives too few rows to repay the setting up. */
#define LEAST_COST 50

typedef struct Sender
{
	Proxy proxy;
	EState *estate;
	RowStyle style;

	/* Both are NULL for a SELECT. */
	CompatCopyTo *copy;
	TupleInserter *inserter;
} Sender;

static ExecutorRun_hook_type next_run_hook;

static void
write_bytes(FILE *file, const char *bytes, size_t length)
{
	if (length > 0 && (fwrite(bytes, length, 1, file) != 1 || ferror(file)))
		ereport(ERROR, errcode_for_file_access(), errmsg("could not write to COPY file: %m"));
}

/* The header of the binary format waits for the first row. */
static void
copy_rows(Sender *sender, const char *bytes, size_t length, int rows)
{
	CompatCopyTo *copy = sender->copy;
	StringInfo header = copy->waiting;

	/* They make the one field of a row, without the last line's end. */
	if (sender->style.layout == LAYOUT_LINES)
	{
		pq_sendint16(header, 1);
		pq_sendint32(header, --length);
	}
	copy->bytes += header->len + length - (sender->style.is_framed ? rows * sizeof(int32) : 0);
	if (sender->style.layout == LAYOUT_LINES)
		wire_send('d', header, bytes, length);
	else if (sender->style.is_framed)
		wire_send_rows('d', header, bytes, bytes + length);
	else
	{
		write_bytes(copy->file, header->data, header->len);
		write_bytes(copy->file, bytes, length);
		resetStringInfo(header);
	}
	pgstat_progress_update_param(PROGRESS_COPY_BYTES_PROCESSED, (int64) copy->bytes);
	pgstat_progress_update_param(
		PROGRESS_COPY_TUPLES_PROCESSED,
		(int64) (((CompatCopyReceiver *) sender->proxy.original)->rows += rows));
}

static bool
receive_chunk(TupleTableSlot *slot, DestReceiver *receiver)
{
	Sender *sender = (Sender *) receiver;

	slot_getallattrs(slot);

	const bytea *chunk = (const bytea *) DatumGetPointer(slot->tts_values[CHUNK_BYTES]);
	const char *end = (const char *) chunk + VARSIZE_ANY(chunk);
	int rows = DatumGetInt32(slot->tts_values[CHUNK_ROWS]);

	if (sender->copy != NULL)
		copy_rows(sender, VARDATA_ANY(chunk), VARSIZE_ANY_EXHDR(chunk), rows);
	else if (sender->inserter != NULL)
		tuples_insert(sender->inserter, VARDATA_ANY(chunk), end);
	else
		wire_send_rows('D', NULL, VARDATA_ANY(chunk), end);

	/* The executor counts the chunk as one. */
	sender->estate->es_processed += rows - 1;
	return true;
}

static bool
takes_our_bytes(int encoding)
{
	return encoding == GetDatabaseEncoding() || encoding == PG_SQL_ASCII;
}

static bool
suits_client(Sender *sender, const QueryDesc *query)
{
	if (ActivePortal == NULL || ActivePortal->queryDesc != query ||
		!takes_our_bytes(pg_get_client_encoding()))
		return false;
	sender->style = (RowStyle){.layout = LAYOUT_COUNTED, .is_framed = true, .null = ""};
	for (int i = 0; i < query->tupDesc->natts; i++)
	{
		int format = ActivePortal->formats ? ActivePortal->formats[i] : 0;

		if (format != 0 && format != 1)
			return false;
		sender->style.marks = lappend_int(sender->style.marks, format);
	}
	return true;
}

/* A program is left to PostgreSQL, which knows how to report its failure. */
static bool
suits_copy(Sender *sender, QueryDesc *query)
{
	CompatCopyTo *copy = compat_copy_to(query);

	if (copy == NULL || copy->is_program || copy->destination > COMPAT_COPY_TO_CLIENT ||
		!takes_our_bytes(copy->options.binary ? pg_get_client_encoding() : copy->encoding))
		return false;

	const CopyFormatOptions *options = &copy->options;

	sender->copy = copy;
	sender->style = (RowStyle){.layout = options->binary	 ? LAYOUT_COUNTED
										 : options->csv_mode ? LAYOUT_CSV
															 : LAYOUT_TEXT,
							   .is_framed = copy->destination == COMPAT_COPY_TO_CLIENT,
							   .delimiter = *options->delim,
							   .quote = (char) (options->csv_mode ? *options->quote : '\0'),
							   .escape = (char) (options->csv_mode ? *options->escape : '\0'),
							   .null = options->null_print};
	if (options->binary && sender->style.is_framed &&
		strncmp(query->sourceText, COPY_LINES, strlen(COPY_LINES)) == 0)
		sender->style = (RowStyle){
			.layout = LAYOUT_LINES, .delimiter = COPY_LINES_DELIMITER, .null = COPY_LINES_NULL};
	for (int i = 0; i < query->tupDesc->natts; i++)
		sender->style.marks =
			lappend_int(sender->style.marks, options->binary || options->force_quote_flags[i]);
	return true;
}

/* A value from an ordinary table may be compressed, and on batches would not stay so. */
static bool
suits_table(Sender *sender, const QueryDesc *query)
{
	ListCell *cell;

	foreach(cell, query->plannedstmt->rtable)
	{
		const RangeTblEntry *entry = lfirst(cell);

		/* The stored query of a materialized view may list that view, which it doesn't read. */
		if (entry->relkind == RELKIND_RELATION ||
			(entry->relkind == RELKIND_MATVIEW && entry->inFromCl))
			return false;
	}
	sender->style = (RowStyle){.layout = LAYOUT_TUPLES, .null = ""};
	sender->inserter = tuples_create_inserter(query->dest, query->tupDesc);
	return true;
}

/* Could anything show that rows are computed ahead of their turn? */
static bool
has_effects(PlanState *node, void *unused)
{
	const Plan *plan = node->plan;

	return contain_volatile_functions((Node *) plan->targetlist) ||
		   contain_volatile_functions((Node *) plan->qual) ||
		   planstate_tree_walker(node, has_effects, NULL);
}

static bool
may_take_over(Sender *sender, QueryDesc *query)
{
	CommandDest destination = query->dest->mydest;
	bool is_table = destination == DestIntoRel || destination == DestTransientRel;

	if (settings.vectorize != VECTORIZE_ON || query->operation != CMD_SELECT ||
		query->plannedstmt->planTree->total_cost < LEAST_COST || query->already_executed ||
		(destination != DestRemote && destination != DestRemoteExecute &&
		 destination != DestCopyOut && !is_table) ||
		query->instrument_options != 0 || query->tupDesc->natts == 0 ||
		query->plannedstmt->hasModifyingCTE ||
		(query->estate->es_top_eflags & (EXEC_FLAG_REWIND | EXEC_FLAG_BACKWARD)) ||
		!statement_scans_ours(query) || has_effects(query->planstate, NULL))
		return false;
	if (is_table)
		return suits_table(sender, query);
	return destination == DestCopyOut ? suits_copy(sender, query) : suits_client(sender, query);
}

/* The output function of an extension's type, or of one inside a record, may not be safe there. */
static bool
workers_can_print(TupleDesc descriptor)
{
	for (int i = 0; i < descriptor->natts; i++)
	{
		Oid type = getBaseType(TupleDescAttr(descriptor, i)->atttypid);

		if (type >= FirstGenbkiObjectId || get_typtype(type) == TYPTYPE_PSEUDO)
			return false;
	}
	return true;
}

/* A Gather sends the plan below it to its workers only when it is first asked for a row. */
static void
print_below(GatherState *gather, const RowStyle *style)
{
	outerPlanState(gather) = print_node_over(outerPlanState(gather), style);
	gather->funnel_slot = ExecInitExtraTupleSlot(
		gather->ps.state, ExecGetResultType(outerPlanState(gather)), &TTSOpsMinimalTuple);
}

/*
 * Makes the query give chunks, and tells who prints them.  The planner has found a bare scan cheaper
 * without workers only because it expected each row to go through a Gather.
 */
static const char *
add_printing(QueryDesc *query, RowStyle *style)
{
	PlanState *top = query->planstate;
	bool is_portable = workers_can_print(query->tupDesc);
	ListCell *cell;

	foreach(cell, top->plan->targetlist)
		if (!lfirst_node(TargetEntry, cell)->resjunk)
			style->attributes = lappend_int(style->attributes, foreach_current_index(cell) + 1);
	if (is_portable && IsA(top, GatherState) && top->ps_ProjInfo == NULL)
	{
		print_below((GatherState *) top, style);
		return "all processes";
	}

	/* Processes that take turns must have a CPU each, and a client may need one too. */
	bool has_client = style->is_framed || style->layout == LAYOUT_LINES;
	int workers = Min(max_parallel_workers_per_gather, scan_spare_cpus() - has_client);

	if (is_portable && top->plan->total_cost > parallel_setup_cost && workers > 0 &&
		!IsInParallelMode() && scan_share_in_order(top))
	{
		query->planstate = print_node_in_order(top, style, workers);
		query->plannedstmt =
			memcpy(palloc(sizeof(PlannedStmt)), query->plannedstmt, sizeof(PlannedStmt));
		query->plannedstmt->parallelModeNeeded = true;
		return "all processes, in order";
	}
	query->planstate = print_node_over(top, style);
	return "the leader";
}

static void
run_executor(QueryDesc *query, ScanDirection direction, uint64 count COMPAT_RUN_ONCE_PARAMETER)
{
	ExecutorRun_hook_type run = next_run_hook ? next_run_hook : standard_ExecutorRun;
	EState *estate = query->estate;
	PlannedStmt *statement = query->plannedstmt;
	PlanState *top = query->planstate;
	JunkFilter *junk_filter = estate->es_junkFilter;
	Sender sender = {.proxy = proxy_for(query->dest, receive_chunk), .estate = estate};
	MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);

	if (count == 0 && ScanDirectionIsForward(direction) && may_take_over(&sender, query))
	{
		const char *who = add_printing(query, &sender.style);

		elog(DEBUG1, "rows are printed on batches by %s", who);
		query->dest = &sender.proxy.receiver;
		estate->es_junkFilter = NULL;
	}
	MemoryContextSwitchTo(caller);
	run(query, direction, count COMPAT_RUN_ONCE_ARGUMENT);
	if (sender.inserter != NULL)
		tuples_finish(sender.inserter);
	query->plannedstmt = statement;
	query->planstate = top;
	query->dest = sender.proxy.original;
	estate->es_junkFilter = junk_filter;
}

void
send_init(void)
{
	RegisterCustomScanMethods(&print_node_methods);
	next_run_hook = ExecutorRun_hook;
	ExecutorRun_hook = run_executor;
	workers_install_hooks();
}
