/*
 * The connection to the server: queries, streams of rows, and the signals that cancel them.
 */
#include "client/client.h"

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include "copy_lines.h"

#define MAX_ARGUMENTS 4
#define TICK_MS 250
#define FLUSH_MS 20

/* Of COPY's binary format: the signature and two words, which come with the first row. */
#define COPY_HEADER_SIZE 19

static PGconn *connection;
static PGcancel *volatile cancel;
static volatile sig_atomic_t busy;

static void
cancel_query(void)
{
	char ignored[256];

	if (busy && cancel)
		PQcancel(cancel, ignored, sizeof(ignored));
}

/* A client that is killed must not leave its statement running, to commit later. */
static void
handle_signal(int number)
{
	int error = errno;

	cancel_query();
	client.interrupted = true;
	if (number != SIGINT)
		(void) raise(number);
	errno = error;
}

static void
catch_signal(int number)
{
	struct sigaction action;

	/* Under nohup, for one. */
	if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
		return;
	action = (struct sigaction){.sa_handler = handle_signal,
								.sa_flags = number == SIGINT ? 0 : (int) SA_RESETHAND};
	sigaction(number, &action, NULL);
}

static void
show_notice(void *unused, const PGresult *notice)
{
	const char *severity = PQresultErrorField(notice, PG_DIAG_SEVERITY_NONLOCALIZED);

	client_erase_progress();
	if (!client.silent || !severity || strcmp(severity, "NOTICE") != 0)
		fputs(PQresultErrorMessage(notice), stderr);
}

static void
try_to_connect(const char *conninfo, const char *password)
{
	const char *keys[] = {"fallback_application_name", "dbname", "password", "client_encoding",
						  NULL};
	const char *values[] = {"hiveql", conninfo, password, "UTF8", NULL};

	PQfinish(connection);
	connection = PQconnectdbParams(keys, values, true);
}

bool
client_connect(const char *conninfo)
{
	try_to_connect(conninfo, NULL);
	if (!client_is_connected() && PQconnectionNeedsPassword(connection) && isatty(STDIN_FILENO))
		try_to_connect(conninfo, getpass("Password: "));
	if (!client_is_connected())
	{
		fprintf(stderr, "hiveql: %s", PQerrorMessage(connection));
		return false;
	}
	PQsetNoticeReceiver(connection, show_notice, NULL);
	PQsetErrorContextVisibility(connection, PQSHOW_CONTEXT_NEVER);
	cancel = PQgetCancel(connection);
	catch_signal(SIGINT);
	catch_signal(SIGTERM);
	catch_signal(SIGHUP);
	catch_signal(SIGPIPE);
	return true;
}

bool
client_is_connected(void)
{
	return PQstatus(connection) == CONNECTION_OK;
}

void
client_disconnect(void)
{
	PQfreeCancel(cancel);
	PQfinish(connection);
	connection = NULL;
}

static void
clear_result(void *result)
{
	PQclear(result);
}

static NO_RETURN void
raise_error(const PGresult *result)
{
	const char *position = PQresultErrorField(result, PG_DIAG_INTERNAL_POSITION);
	Failure failure = {
		.message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY),
		.sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE),
		.detail = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL),
		.hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT),
		.text = position ? PQresultErrorField(result, PG_DIAG_INTERNAL_QUERY) : NULL,
		.context = PQresultErrorField(result, PG_DIAG_CONTEXT),
	};

	if (!failure.message)
	{
		const char *message = PQerrorMessage(connection);

		failure.message = client_format("%.*s", (int) strcspn(message, "\n"), message);
	}
	for (long left = position ? strtol(position, NULL, 10) - 1 : 0;
		 left > 0 && failure.text && failure.text[failure.offset]; left--)
		failure.offset += PQmblenBounded(failure.text + failure.offset, CLIENT_ENCODING);
	client_raise(failure);
}

static PGresult *
expect(PGresult *result, ExecStatusType status)
{
	client_defer(clear_result, result);
	if (PQresultStatus(result) != status)
		raise_error(result);
	return result;
}

/* False if the connection is lost.  A cancel that came before its query is sent again. */
static bool
wait_for_input(void)
{
	struct pollfd input = {.fd = PQsocket(connection), .events = POLLIN};

	while (input.fd >= 0 && poll(&input, 1, TICK_MS) == 0)
	{
		if (client.interrupted)
			cancel_query();
		client_watch_progress(connection);
	}
	return PQconsumeInput(connection);
}

static PGresult *
next_result(void)
{
	while (PQisBusy(connection) && wait_for_input())
		;
	return PQgetResult(connection);
}

/* The query's result, or the start of its COPY.  A commit that fails sends a second, which counts. */
static PGresult *
await_result(void)
{
	PGresult *result = next_result();

	if (PQresultStatus(result) == PGRES_COPY_OUT)
		return result;
	for (PGresult *later; (later = next_result()) != NULL;)
	{
		bool has_failed = PQresultStatus(result) == PGRES_FATAL_ERROR;

		PQclear(has_failed ? later : result);
		result = has_failed ? result : later;
	}
	busy = false;
	return result;
}

static PGresult *
execute(const char *sql, int count, const char *const *values, const int *lengths,
		const int *formats)
{
	client_check_interrupt();
	busy = PQsendQueryParams(connection, sql, count, NULL, values, lengths, formats, 1);
	return busy ? await_result() : NULL;
}

PGresult *
client_query_with(const char *sql, int count, const char *const *arguments, const char *bytes,
				  size_t length)
{
	const char *values[MAX_ARGUMENTS] = {0};
	int lengths[MAX_ARGUMENTS] = {0};
	int formats[MAX_ARGUMENTS] = {0};

	for (int i = 0; i < count; i++)
		values[i] = arguments[i];
	if (bytes)
	{
		values[count] = bytes;
		lengths[count] = (int) length;
		formats[count++] = 1;
	}
	return expect(execute(sql, count, values, lengths, formats), PGRES_TUPLES_OK);
}

/* A message of COPY has one row or the trailer.  Each field comes after its length, or -1. */
static void
write_row(char *message, int length, FILE *file, const char *ending)
{
	const char *end = message + length;
	const char *next = message + sizeof(uint16_t);
	char *line_end = message;
	uint32_t size;

	if (end - next < (ptrdiff_t) sizeof(size))
		return;

	/* The line is made in place: a length has room for a tab, but not for NULL as well. */
	for (; end - next >= (ptrdiff_t) sizeof(size); *line_end++ = COPY_LINES_DELIMITER)
	{
		memcpy(&size, next, sizeof(size));
		size = ntohl(size);
		next += sizeof(size);
		if (size > end - next)
		{
			(void) fwrite_unlocked(message, 1, line_end - message, file);
			(void) fputs_unlocked(COPY_LINES_NULL, file);
			line_end = message;
			continue;
		}
		line_end = (char *) memmove(line_end, next, size) + size;
		next += size;
	}
	line_end[-1] = *ending;
	(void) fwrite_unlocked(message, 1, line_end - message - (*ending == '\0'), file);
}

/* Before a wait, the user gets to see what has come. */
static int
next_message(char **message, FILE *file)
{
	struct pollfd input = {.fd = PQsocket(connection), .events = POLLIN};
	int length;

	while ((length = PQgetCopyData(connection, message, true)) == 0)
	{
		bool is_alive;

		if (!client.interrupted && poll(&input, 1, FLUSH_MS) == 0)
			(void) fflush(file);
		is_alive = wait_for_input();
		client_erase_progress();
		if (!is_alive)
			return PQgetCopyData(connection, message, false);
	}
	return length;
}

/* COPY, unlike a cursor, lets the query have workers. */
long long
client_stream(const char *sql, FILE *file, const char *ending)
{
	int skip = COPY_HEADER_SIZE;
	int write_error = 0;
	PGresult *result;
	char *message;
	int length;

	expect(execute(client_format("%s(%s) TO STDOUT (FORMAT binary)",
								 *ending == '\n' ? COPY_LINES : "COPY ", sql),
				   0, NULL, NULL, NULL),
		   PGRES_COPY_OUT);
	client_erase_progress();
	for (; (length = next_message(&message, file)) >= 0; skip = 0)
	{
		if (write_error == 0 && !client.interrupted && length > skip)
			write_row(message + skip, length - skip, file, ending);
		if (write_error == 0 && ferror_unlocked(file))
		{
			write_error = errno ? errno : EIO;
			cancel_query();
		}
		PQfreemem(message);
	}
	result = await_result();
	if (write_error != 0)
	{
		PQclear(result);
		client_fail("could not write the output: %s", strerror(write_error));
	}
	expect(result, PGRES_COMMAND_OK);
	client_check_interrupt();
	return strtoll(PQcmdTuples(result), NULL, 10);
}

const char *
client_literal(const char *text)
{
	char *literal = PQescapeLiteral(connection, text, strlen(text));

	if (!literal)
		raise_error(NULL);
	client_defer(PQfreemem, literal);
	return literal;
}

static void
roll_back(void *unused)
{
	if (client_is_connected() && PQtransactionStatus(connection) != PQTRANS_IDLE)
		PQclear(PQexec(connection, "ROLLBACK"));
}

void
client_begin(void)
{
	client_defer(roll_back, NULL);
	expect(PQexec(connection, "BEGIN"), PGRES_COMMAND_OK);
}

void
client_commit(void)
{
	client_check_interrupt();
	expect(PQexec(connection, "COMMIT"), PGRES_COMMAND_OK);
}

void
client_discard_files(void)
{
	const char *nothing = "";

	PQclear(PQexecParams(connection, PROTOCOL_RUN, 1, NULL, &nothing, NULL, NULL, 1));
}
