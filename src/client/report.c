/*
 * Shows a failure, with its line and a caret in the user's own text.
 */
#include "client/client.h"

#include "utf8.h"

/* How many bytes of a long line are shown on each side of the caret. */
#define REACH 72

/* Returns the columns that it took. */
static int
show_text(const char *text, size_t start, size_t end)
{
	int width = 0;

	for (size_t at = start; at < end; at++)
	{
		bool is_control = (unsigned char) text[at] < ' ';
		int length = PQmblen(text + at, CLIENT_ENCODING);

		fputc(is_control ? ' ' : text[at], stderr);
		if (is_control)
			width++;
		else if (!utf8_continues(text[at]) && at + length <= end)
			width += MAX(PQdsplen(text + at, CLIENT_ENCODING), 0);
	}
	return width;
}

static void
show_place(const Script *script, size_t at, bool exact)
{
	const char *text = script->text;
	long long line = script->dropped_lines + 1;
	size_t start = at;
	size_t end = at;
	int width;

	for (size_t i = 0; i < at; i++)
		line += text[i] == '\n';
	while (start > 0 && text[start - 1] != '\n' &&
		   (at - start < REACH || utf8_continues(text[start])))
		start--;
	while (end < script->length && !is_line_end(text[end]) &&
		   (end - at < REACH || utf8_continues(text[end])))
		end++;

	if (script->name)
		fprintf(stderr, "FILE: %s\n", script->name);
	width =
		fprintf(stderr, "LINE %lld: %s", line, start > 0 && text[start - 1] != '\n' ? "..." : "");
	width += show_text(text, start, at);
	show_text(text, at, end);
	fputs(end < script->length && !is_line_end(text[end]) ? "...\n" : "\n", stderr);
	if (exact)
		fprintf(stderr, "%*s^\n", width, "");
}

static void
show_field(const char *label, const char *text)
{
	if (text)
		fprintf(stderr, "%s: %s\n", label, text);
}

/* The server's context names the file and line of a bad row, but also SQL that no user wrote. */
static void
show_context(const char *context)
{
	const char *generated = context ? strstr(context, "SQL statement \"") : NULL;

	if (generated == context)
		return;
	show_field("CONTEXT", generated
							  ? client_format("%.*s", (int) (generated - context - 1), context)
							  : context);
}

ClientStatus
client_report(const Failure *failure, const Script *script, size_t at, bool exact)
{
	client_erase_progress();
	(void) fflush(stdout);
	if (failure->message)
	{
		fprintf(stderr, "FAILED: %s", failure->message);
		if (failure->sqlstate)
			fprintf(stderr, " (SQLSTATE %s)", failure->sqlstate);
		fputc('\n', stderr);
		if (script && (exact || !client.interactive || script->name))
			show_place(script, at, exact);
		show_field("DETAIL", failure->detail);
		show_field("HINT", failure->hint);
		show_context(failure->context);
		(void) fflush(stderr);
	}
	if (client.interrupted)
		return CLIENT_INTERRUPTED;
	return client_is_connected() ? CLIENT_FAILED : CLIENT_UNUSABLE;
}
