/*
 * run.h
 *		One HiveQL statement at work: where its SQL and its output go.
 *
 * A statement does what it can through SQL, so that PostgreSQL checks the privileges and
 * hive.translate can show it.  Before it changes anything in another way, it asks run_acts.
 */
#ifndef HIVE_HIVEQL_STATEMENT_RUN_H
#define HIVE_HIVEQL_STATEMENT_RUN_H

#include "hiveql/session/session.h"

#include "tcop/dest.h"
#include "utils/snapshot.h"
#include "utils/tuplestore.h"

#include "hiveql/query/query.h"
#include "hiveql/statement/protocol.h"
#include "hiveql/syntax/statement_tree.h"
#include "texts.h"

typedef enum RunMode
{
	RUN_FOR_CLIENT, /* the rows are protocol.h's, and LOCAL files are the client's */
	RUN_SCRIPT,		/* output is sent as notices */
	RUN_QUERY,		/* the rows are the caller's */
	RUN_DRY,		/* the SQL is collected */
} RunMode;

typedef struct Run
{
	RunMode mode;
	const char *text; /* that the statement's offsets are in */
	Tuplestorestate *rows;
	TupleDesc descriptor;

	/* Of a dry run. */
	List *sql;
	List *queries;	 /* the SELECTs in that */
	bool is_partial; /* the SQL is not all that the statement does */

	const char *heading; /* for hive.cli.print.header, until it is printed */
	StringInfoData notice;
	int depth; /* of SOURCE */
	bool has_quit;
	bool has_requested;
} Run;

extern void run_sql(Run *run, const char *format, ...) pg_attribute_printf(2, 3);

/* The same for "SELECT function(...)".  What the function allocates stays in the current context. */
extern Datum run_call(Run *run, const char *format, ...) pg_attribute_printf(2, 3);

/* False in a dry run, which is then partial. */
extern bool run_acts(Run *run);

/* Runs one command, with workers if it can use any.  Without a snapshot it takes a new one. */
extern void run_execute(const char *sql, DestReceiver *receiver, Snapshot snapshot);

/* The rewritten Querys.  Raises the errors that come before planning, as of a view that uses itself. */
extern List *run_analyze(const char *sql);

/* A line of output; and those of a command's rows, which have one text each. */
extern void run_print(Run *run, const char *format, ...) pg_attribute_printf(2, 3);
extern void run_print_rows(Run *run, const char *sql);

/* For the client alone. */
extern void run_tell(Run *run, ProtocolAction action, const char *value);
extern void run_request(Run *run, ProtocolAction action, const char *value);

/* Sends any output that is held back. */
extern void run_flush(Run *run);

/* A text without a NUL in it, or NULL if the statement has none. */
extern const char *run_text(const HqlString *string);

/* Texts with commas between. */
#define run_join(texts) texts_join(texts, ", ")

/* As an SQL literal, or NULL. */
extern const char *run_literal(const char *text);

/*
 * A query as an item of FROM, and the Expressions for its columns there.  A dry run notes the query.
 */
extern char *run_from(Run *run, const QueryResult *query, List **columns);

/* Its columns' headings, with tabs between. */
extern char *run_heading(const QueryResult *query);

#endif
