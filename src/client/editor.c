/*
 * The lines that are typed at the shell, with libedit's editing and history if the build has it.
 */
#include "client/editor.h"

#include "client/client.h"

#ifndef WITHOUT_edit

#include <histedit.h>

#define HISTORY_SIZE 1000

static EditLine *editor;
static History *past;
static const char *file;
static char *current_prompt;

static char *
get_prompt(EditLine *unused)
{
	return current_prompt;
}

void
editor_open(void)
{
	HistEvent event;

	file = client_home_file("HIVEQL_HISTORY", ".hiveql_history");
	editor = el_init("hiveql", stdin, stderr, stderr);
	past = history_init();
	if (!editor || !past)
		client_fail("could not set up the terminal");
	history(past, &event, H_SETSIZE, HISTORY_SIZE);
	history(past, &event, H_SETUNIQUE, 1);
	if (file)
		history(past, &event, H_LOAD, file);
	el_set(editor, EL_EDITOR, "emacs");
	el_set(editor, EL_PROMPT, get_prompt);
	el_set(editor, EL_SIGNAL, 1);
	el_set(editor, EL_HIST, history, past);
	el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
	el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
	el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
	el_source(editor, NULL);
}

const char *
editor_read(char *prompt)
{
	int count;

	current_prompt = prompt;

	/* libedit would do this only after the prompt, and a Ctrl-D in between would be lost. */
	el_set(editor, EL_PREP_TERM, 1);
	return el_gets(editor, &count);
}

void
editor_remember(const char *text)
{
	HistEvent event;

	history(past, &event, H_ENTER, text);
	if (file)
		history(past, &event, H_SAVE, file);
}

void
editor_close(void)
{
	el_end(editor);
	history_end(past);
}

#else

#include <poll.h>
#include <signal.h>

static char *line;
static size_t capacity;

void
editor_open(void)
{
	fputs("There is no editing or history, since hiveql was built without libedit.\n", stderr);
	(void) setvbuf(stdin, NULL, _IONBF, 0);
}

/* A read is restarted after a signal, but a poll never is.  The signal can come only during it. */
const char *
editor_read(char *prompt)
{
	struct pollfd input = {.fd = fileno(stdin), .events = POLLIN};
	sigset_t interrupt;
	sigset_t before;

	sigemptyset(&interrupt);
	sigaddset(&interrupt, SIGINT);
	sigprocmask(SIG_BLOCK, &interrupt, &before);
	fputs(prompt, stderr);

	bool is_ready = !client.interrupted && ppoll(&input, 1, NULL, &before) > 0;

	sigprocmask(SIG_SETMASK, &before, NULL);
	return is_ready && getline(&line, &capacity, stdin) >= 0 ? line : NULL;
}

void
editor_remember(const char *text)
{
}

void
editor_close(void)
{
	free(line);
}

#endif
