/*
 * The program hiveql.
 *
 * It cuts scripts into statements, replaces the variables that it knows, and parses each statement
 * before the server does.  So it knows which local paths the user named, and it touches no others,
 * whatever the server asks.  hiveql/statement/protocol.h has what the two say to each other.
 *
 * Of PostgreSQL it uses only libpq: some installations lack the static libraries.
 */
#ifndef HIVE_CLIENT_H
#define HIVE_CLIENT_H

#include <errno.h>
#include <libpq-fe.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/param.h>

#include "hiveql/statement/protocol.h"
#include "hiveql/syntax/dfs.h"
#include "hiveql/syntax/variables.h"
#include "portable.h"

#define CLIENT_ENCODING pg_char_to_encoding("UTF8")

/* Also the exit status. */
typedef enum ClientStatus
{
	CLIENT_OK = 0,
	CLIENT_FAILED = 1,
	CLIENT_UNUSABLE = 2, /* bad arguments, or no connection */
	CLIENT_INTERRUPTED = 128 + SIGINT
} ClientStatus;

typedef struct Client
{
	bool silent;
	bool verbose;
	bool interactive;
	bool quitting;
	volatile sig_atomic_t interrupted;
} Client;

extern Client client;

/* ---- attempt.c: failing, and what is released then ---- */

typedef struct Failure
{
	const char *message; /* NULL if it was reported already */
	const char *sqlstate;
	const char *detail;
	const char *hint;
	const char *context;
	const char *text; /* the text that offset is in, or NULL */
	int offset;
} Failure;

/* Returns NULL, or what was passed to client_raise.  That lasts until the next client_release. */
extern const Failure *client_attempt(void (*work)(void *), void *argument);
extern NO_RETURN void client_raise(Failure failure);
extern NO_RETURN void client_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
extern void client_check_interrupt(void);

/* client_release frees what was allocated since the mark, and undoes what was deferred. */
typedef struct Deferred *ClientMark;

extern ClientMark client_mark(void);
extern void client_release(ClientMark mark);
extern void client_defer(void (*undo)(void *), void *argument);
extern void *client_alloc(size_t size);
extern char *client_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* These outlast the release.  Like the others, they exit if there is no memory. */
extern void *client_lasting_alloc(size_t size);
extern char *client_lasting_copy(const char *text);

/* It lasts until the release, and keeps its own copies. */
typedef struct NameSet
{
	void *tree;
	int count;
} NameSet;

extern NameSet *client_new_set(void);
extern void client_set_add(NameSet *set, const char *name);
extern bool client_set_has(const NameSet *set, const char *name);

/* Opens a file until the release. */
extern int client_open(const char *path, int flags);

/* ---- connection.c ---- */

extern bool client_connect(const char *conninfo);
extern bool client_is_connected(void);
extern void client_disconnect(void);

/* The result is in binary format, and lasts until the release.  A NULL argument is SQL's NULL. */
extern PGresult *client_query_with(const char *sql, int count, const char *const *arguments,
								   const char *bytes, size_t length);

#define CLIENT_ARGUMENTS(...) \
	(int) (sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)), ((const char *[]){__VA_ARGS__})
#define CLIENT_QUERY(sql, ...) client_query_with(sql, CLIENT_ARGUMENTS(__VA_ARGS__), NULL, 0)

/* Writes a query's rows to a file as they come, each with that ending.  Counts them. */
extern long long client_stream(const char *sql, FILE *file, const char *ending);
extern const char *client_literal(const char *text);

/* What is not committed is rolled back at the release. */
extern void client_begin(void);
extern void client_commit(void);

/* Has the server drop what it holds of a transfer that failed. */
extern void client_discard_files(void);

/* ---- progress.c ---- */

/* For a statement, until the release. */
extern void client_begin_progress(void);
extern double client_elapsed(void);

/* These draw nothing until the statement is slow.  Erase the line before any other output. */
extern void client_show_progress(const char *what, double done, double total);
extern void client_watch_progress(PGconn *connection);
extern void client_erase_progress(void);

/* ---- settings.c: the client's own copy of what SET has set ---- */

extern void client_remember(const char *name, const char *value);
extern void client_forget(const HqlStringList *names);
extern const char *client_variable(const char *name, void *unused);
extern bool client_setting(const char *name, bool otherwise);

/* ---- script.c, statement.c, report.c, shell.c ---- */

/* The part of a script that has been read and not yet dropped. */
typedef struct Script
{
	const char *name; /* or NULL */
	char *text;
	size_t length;
	size_t capacity;
	size_t next; /* where the next statement begins */
	long long dropped_lines;
	ClientStatus status; /* of the last statement */
} Script;

/* It lasts until the release. */
extern Script *client_new_script(const char *name);
extern void client_append(Script *script, const char *text, size_t length);

/* Runs the statements that are complete, or at the end all.  False if the script must stop. */
extern bool client_run_ready(Script *script, bool at_end);
extern ClientStatus client_run_text(const char *text);

/* A path of NULL is standard input.  Raises a failure if it cannot be read. */
extern ClientStatus client_run_file(const char *path);
extern ClientStatus client_run_statement(const Script *script, size_t start, size_t end);
extern ClientStatus client_run_shell(void);

/* Shows the line of script->text[at], if there is a script, and with "exact" a caret too. */
extern ClientStatus client_report(const Failure *failure, const Script *script, size_t at,
								  bool exact);

/* ---- local.c, download.c, dfs.c: the user's files ---- */

typedef struct LocalPaths
{
	int count;
	const char **items;
} LocalPaths;

/* Without its "file:".  Fails for another scheme. */
extern const char *client_local_path(const char *path);

/* The file that an environment variable names, or else this one in $HOME; or NULL. */
extern const char *client_home_file(const char *variable, const char *name);
extern const char *client_last_name(const char *path);
extern bool client_is_directory(const char *path);
extern void client_make_directories(const char *path);
extern bool client_remove_tree(const char *path);

/* What a path or glob names, and what a directory holds; both in order.  No match is a failure. */
extern LocalPaths client_matches(const char *pattern);
extern LocalPaths client_entries(const char *directory);

/* Visits a file, or a directory and then all below it.  "name" grows as "path" does. */
typedef void (*LocalVisitor)(const char *path, const char *name, bool is_directory,
							 const char *context);
extern void client_walk(const char *path, const char *name, LocalVisitor visit,
						const char *context);

/* Runs the SQL for each piece of a file, and once more for none at its end. */
extern void client_send_file(const char *path, const char *sql, const char *first,
							 const char *second);

/* Meet PROTOCOL_NEED_DATA and PROTOCOL_NEED_FILE. */
extern void client_send_data(const char *path);
extern void client_send_resource(const char *path);

/* Fails unless the directory is new, is empty, or holds only an earlier download. */
extern void client_check_download(const char *path);
extern void client_download(const char *path);

/* Runs a command that has a local side, such as -put. */
extern void client_dfs(const HqlDfs *command);

#endif
