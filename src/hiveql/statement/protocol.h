/*
 * protocol.h
 *		What the client and the server say to each other.  Builds without a server.
 *
 * The client divides a script into statements, and replaces the variables that it knows, and sends each
 * to PROTOCOL_RUN.  The server does the rest.  It answers with rows of (action, value),
 * which the client fetches in binary format and obeys in order.  If one of them is a request, the
 * server has done nothing yet: the client meets the requests, and sends the statement again.
 *
 * An error's place is PG_DIAG_INTERNAL_POSITION: a count of characters, from 1, in
 * PG_DIAG_INTERNAL_QUERY.  That is the statement as it was sent.
 */
#ifndef HIVE_HIVEQL_PROTOCOL_H
#define HIVE_HIVEQL_PROTOCOL_H

/* $1 is one statement, without its semicolon.  The action is one byte, and the value any bytes. */
#define PROTOCOL_RUN "SELECT action, value FROM hive._client_run($1)"

typedef enum ProtocolAction
{
	PROTOCOL_PRINT = 'p', /* a line for standard output, without its line end */

	/* SQL to run, in binary format.  A row is a line: its columns, or "NULL", with tabs between. */
	PROTOCOL_QUERY = 'r',
	PROTOCOL_BYTES = 'b', /* the same, but the rows are written with no line ends */

	/* The value is a directory, which is to hold just the files that PROTOCOL_GET gives next. */
	PROTOCOL_DOWNLOAD = 'd',

	/*
	 * A request for the files that a path names, as it stands in the statement: a file, a directory
	 * or a glob, perhaps relative or after "file:".  The client sends at least one file with
	 * PROTOCOL_PUT, or reports that there is none.
	 */
	PROTOCOL_NEED_DATA = 'D', /* LOAD DATA LOCAL: no hidden files, and no subdirectories */
	PROTOCOL_NEED_FILE = 'F', /* ADD FILE: a file, or a directory with all that is below it */
} ProtocolAction;

/* As SET $1=$2, such as "hivevar:day" or "hive.cli.print.header"; no substitution. */
#define PROTOCOL_SET "SELECT hive._client_set($1, $2)"

/*
 * Appends the bytes $3 to the file $2, which its first call makes.  $1 is the value of the request.
 * $2 is the file's own name, or "directory/…/name" below a directory for PROTOCOL_NEED_FILE; for
 * PROTOCOL_NEED_DATA it has no directory.  The server removes the files when the
 * statement has run or failed, and when the session ends.
 */
#define PROTOCOL_PUT "SELECT hive._client_put($1, $2, $3)"

/*
 * The next piece of the download whose directory is $1: one row with a file's name and some bytes to
 * append to it, or no row at the end.  An empty file has one piece.
 */
#define PROTOCOL_GET "SELECT name, bytes FROM hive._client_get($1)"

/* A good size for a piece. */
#define PROTOCOL_PIECE (1024 * 1024)

/* The name of the current database, for a prompt. */
#define PROTOCOL_DATABASE "SELECT hive._client_database()"

#endif
