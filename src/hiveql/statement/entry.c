/*
 * entry.c
 *		The ways in: the language hiveql, hive.exec, hive.query, hive.translate, and the client's calls.
 */
#include "hiveql/statement/statements.h"

#include "funcapi.h"
#include "nodes/parsenodes.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "hiveql/session/settings.h"
#include "hiveql/session/spool.h"
#include "hiveql/syntax/split.h"
#include "storage/location.h"

void
statement_run_script(Run *run, const char *script)
{
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hiveql statement", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	size_t length = strlen(script);
	HqlPiece piece = {0};

	while (!run->has_quit && hql_split(script, length, piece.next, &piece))
	{
		CHECK_FOR_INTERRUPTS();
		run->queries = NIL;
		statement_run_text(run, script, piece.start, piece.end);
		MemoryContextReset(memory);
	}
	run->queries = NIL;
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
}

static void
execute(const char *script)
{
	Run run = {.mode = RUN_SCRIPT};

	initStringInfo(&run.notice);
	statement_run_script(&run, script);
}

SQL_FUNCTION(hiveql_inline);

Datum
hiveql_inline(PG_FUNCTION_ARGS)
{
	execute(castNode(InlineCodeBlock, DatumGetPointer(PG_GETARG_DATUM(0)))->source_text);
	PG_RETURN_VOID();
}

static NO_RETURN void
refuse_function(void)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("a function cannot be written in the language hiveql"),
			errhint("Write it in SQL or PL/pgSQL, and use CALL hive.exec or hive.query in it."));
}

SQL_FUNCTION(hiveql_refuse_function);

Datum
hiveql_refuse_function(PG_FUNCTION_ARGS)
{
	refuse_function();
}

static char *
text_argument(FunctionCallInfo fcinfo, int number)
{
	if (PG_ARGISNULL(number))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("argument %d must not be null", number + 1));
	return text_to_cstring(PG_GETARG_TEXT_PP(number));
}

SQL_FUNCTION(hive_exec);

Datum
hive_exec(PG_FUNCTION_ARGS)
{
	execute(text_argument(fcinfo, 0));
	PG_RETURN_VOID();
}

static void
run_one(Run *run, const char *text)
{
	size_t length = strlen(text);
	HqlPiece only = {0};

	for (HqlPiece piece = {0}; hql_split(text, length, piece.next, &piece);)
	{
		CHECK_FOR_INTERRUPTS();
		if (piece.end > piece.start && only.end > only.start)
			ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("only one statement may be given"),
					errhint("Run a script with CALL hive.exec(...)."));
		if (piece.end > piece.start)
			only = piece;
	}
	statement_run_text(run, text, only.start, only.end);
}

static Run
run_with_rows(FunctionCallInfo fcinfo, RunMode mode)
{
	const ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	/* The executor frees the descriptor that it is given, so that must be a copy of its own. */
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	return (Run){.mode = mode, .rows = result->setResult, .descriptor = result->setDesc};
}

SQL_FUNCTION(hive_query);

Datum
hive_query(PG_FUNCTION_ARGS)
{
	if (get_call_result_type(fcinfo, NULL, NULL) != TYPEFUNC_COMPOSITE)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("hive.query needs a list of columns"),
				errhint("Call it as in SELECT * FROM hive.query('...') AS t (a int, b text)."));

	Run run = run_with_rows(fcinfo, RUN_QUERY);

	run_one(&run, text_argument(fcinfo, 0));
	return 0;
}

SQL_FUNCTION(hive_translate);

Datum
hive_translate(PG_FUNCTION_ARGS)
{
	Run run = {.mode = RUN_DRY};

	run_one(&run, text_argument(fcinfo, 0));
	PG_RETURN_TEXT_P(cstring_to_text(statement_translation(&run)));
}

SQL_FUNCTION(hive_client_run);

Datum
hive_client_run(PG_FUNCTION_ARGS)
{
	Run run = run_with_rows(fcinfo, RUN_FOR_CLIENT);
	char *text = text_argument(fcinfo, 0);

	spool_clear(SPOOL_DOWNLOAD);
	PG_TRY();
	{
		statement_run_text(&run, text, 0, strlen(text));
	}
	PG_CATCH();
	{
		spool_clear(SPOOL_UPLOAD);
		spool_clear(SPOOL_DOWNLOAD);
		PG_RE_THROW();
	}
	PG_END_TRY();
	if (!run.has_requested)
		spool_clear(SPOOL_UPLOAD);
	return 0;
}

SQL_FUNCTION(hive_client_set);

Datum
hive_client_set(PG_FUNCTION_ARGS)
{
	session_set(text_argument(fcinfo, 0), PG_ARGISNULL(1) ? NULL : text_argument(fcinfo, 1));
	PG_RETURN_VOID();
}

SQL_FUNCTION(hive_client_put);

Datum
hive_client_put(PG_FUNCTION_ARGS)
{
	const bytea *piece = PG_GETARG_BYTEA_PP(2);

	PG_TRY();
	{
		spool_append(spool_directory(SPOOL_UPLOAD, text_argument(fcinfo, 0), true),
					 location_bytes(text_argument(fcinfo, 1)), VARDATA_ANY(piece),
					 VARSIZE_ANY_EXHDR(piece));
	}
	PG_CATCH();
	{
		spool_clear(SPOOL_UPLOAD);
		PG_RE_THROW();
	}
	PG_END_TRY();
	PG_RETURN_VOID();
}

SQL_FUNCTION(hive_client_get);

Datum
hive_client_get(PG_FUNCTION_ARGS)
{
	Run run = run_with_rows(fcinfo, RUN_FOR_CLIENT);
	const char *name;
	bytea *piece = spool_next_piece(text_argument(fcinfo, 0), PROTOCOL_PIECE, &name);

	if (piece != NULL)
		tuplestore_putvalues(
			run.rows, run.descriptor,
			(Datum[]){CStringGetTextDatum(location_text(name)), PointerGetDatum(piece)},
			(bool[]){false, false});
	return 0;
}

SQL_FUNCTION(hive_client_database);

Datum
hive_client_database(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(session_database()));
}
