/*
 * frame.c
 *		Finds the title, the header and the footer of each file, and what is true of them all.
 */
#include "infer/frame.h"

#include <math.h>

#include "infer/heading.h"
#include "infer/names.h"
#include "infer/syntax.h"
#include "infer/units.h"

#define MAX_TITLE_ROWS 64
#define MAX_LONE_TITLE_ROWS 4
#define MAX_FOOTER_ROWS 16
#define ROWS_COMPARED 100

/* The counts of lines that would do, for blank lines may be skipped or not. */
typedef struct Span
{
	int least;
	int most;
} Span;

/* Under the header that psql, sqlcmd or Markdown writes. */
static bool
is_rule(const Row *row)
{
	return row->line.length >= 3 && memmem(row->line.text, row->line.length, "---", 3) != NULL &&
		   strspn(row->line.text, "-+=:|,;\t ") >= (size_t) row->line.length;
}

/* A spreadsheet pads a title or a note with separators. */
static bool
is_sparse(const Grid *grid, const Row *row)
{
	return row->filled == 0 || (row->filled == 1 && grid->width > 1);
}

/* Several words, alone above a column of figures, name no column. */
static bool
is_padded_title(const Grid *grid, const Row *row)
{
	return row->width == grid->width && row->width > 2 && row->filled == 1 &&
		   field_has(field_trim(row->fields[0]), ' ') &&
		   heading_judge(grid, (int) (row - grid->rows)) == HEADING_YES;
}

static bool
is_remark(const Grid *grid, const Row *row)
{
	return row_is_bare(row) || is_padded_title(grid, row) || *row->line.text == '#' ||
		   (row->width == 1 && grid->width > 1 && !field_is_figure(row->fields[0]));
}

/* A title can have as many commas as the header after it. */
static bool
is_outdone(const Grid *grid, int index)
{
	const Row *row = &grid->rows[index];
	int after = index + 1;

	while (after < Min(grid->head_count, index + MAX_TITLE_ROWS) &&
		   !grid_is_even(grid, &grid->rows[after]))
		after++;

	const Row *next = &grid->rows[after];

	if (after + 1 >= grid->head_count || next->width != grid->width || grid->width == 1 ||
		next->filled < row->filled || !heading_has_only_names(next) ||
		heading_judge(grid, after) != HEADING_YES)
		return false;
	return *row->line.text == '#' || next->first_line > row->first_line + row->line_count ||
		   next->filled > row->filled + (row->fields[0].length == 0) ||
		   heading_known_names(next) > heading_known_names(row) ||
		   (heading_known_names(row) == 0 && *row->fields[1].text == ' ' &&
			*next->fields[1].text != ' ');
}

/* Above one column of figures, only the last line of words is its name. */
static bool
is_above_name(const Grid *grid, int index)
{
	int figure = index;

	while (figure < Min(grid->head_count, MAX_LONE_TITLE_ROWS + 2) &&
		   !field_is_figure(grid->rows[figure].width == 1 ? grid->rows[figure].fields[0]
														  : grid->rows[figure].line))
		figure++;
	if (figure < index + 2 || figure >= Min(grid->head_count, MAX_LONE_TITLE_ROWS + 2))
		return false;

	/* A word such as "unknown" under the name is a value. */
	const Row *name = &grid->rows[figure - 1];

	return name->width == 1 && name_is_known(name->fields[0]) &&
		   heading_judge(grid, figure - 1) == HEADING_YES;
}

/* R leaves its row names unnamed, and a trailing separator may be only in the header or the rows. */
static bool
is_uneven_header(const Grid *grid, int index)
{
	const Row *row = &grid->rows[index];

	return row->filled > 1 && row->filled >= grid->width - 1 && index + 1 < grid->head_count &&
		   (row->width == grid->width - 1 || row->filled <= grid->width) &&
		   *row->line.text != '#' && row[1].width == grid->width && heading_has_only_names(row) &&
		   heading_judge(grid, index + 1) < HEADING_LIKELY &&
		   heading_judge(grid, index) == HEADING_YES;
}

/* The row that is the header if there is one, or -1. */
static int
find_candidate(const Grid *grid, int from, bool may_skip)
{
	int first_even = -1;

	for (int i = from; i < Min(grid->head_count, from + MAX_TITLE_ROWS); i++)
	{
		const Row *row = &grid->rows[i];

		if (!may_skip || (row->width != grid->width && is_uneven_header(grid, i)))
			return row->width > 0 ? i : -1;
		if (!grid_is_even(grid, row) || is_padded_title(grid, row))
			continue;
		first_even = first_even < 0 ? i : first_even;
		if (is_sparse(grid, row) || is_outdone(grid, i) ||
			(grid->width == 1 && is_above_name(grid, i)))
			continue;
		return heading_judge(grid, i) >= HEADING_LIKELY ? i : first_even;
	}
	return first_even;
}

/* Hive never writes a header. */
static Heading
judge(const Draft *draft, const Grid *grid, int candidate)
{
	Heading heading = candidate < 0 ? HEADING_NO : heading_judge(grid, candidate);

	return heading < HEADING_YES && grid->width > 1 &&
				   draft_parse(draft, true).dialect.format == FORMAT_TEXT
			   ? HEADING_NO
			   : heading;
}

static bool
start_alike(const Grid *grids, const int *candidates, int count)
{
	for (int i = 0; i < count; i++)
		if (candidates[i] < 0 || !heading_has_only_names(&grids[i].rows[candidates[i]]) ||
			!field_equals(grids[i].rows[candidates[i]].line, grids[0].rows[candidates[0]].line))
			return false;
	return count > 1;
}

static bool
decide_header(Draft *draft, const Grid *grids, const int *candidates, int count)
{
	const Grid *with[HEADING_YES + 1] = {0};

	if (draft_given(draft, "header") != NULL)
		return draft_parse(draft, true).dialect.header;
	for (int i = 0; i < count; i++)
		with[judge(draft, &grids[i], candidates[i])] = &grids[i];
	if (with[HEADING_YES] != NULL && with[HEADING_NO] != NULL)
	{
		for (int i = 0; i < count; i++)
			if (candidates[i] >= 0 && judge(draft, &grids[i], candidates[i]) == HEADING_NO &&
				!heading_has_only_names(&grids[i].rows[candidates[i]]))
				syntax_report_disagreement(draft, with[HEADING_YES]->file, grids[i].file,
										   "a header and none", "header");
	}
	if (with[HEADING_YES] != NULL)
		return true;
	if (with[HEADING_NO] != NULL)
		return false;
	if (start_alike(grids, candidates, count))
		return true;
	if (with[HEADING_LIKELY] != NULL)
		ereport(NOTICE, errmsg("the first row is taken as a header, though it may be data"),
				errhint("If it is data, set the option \"header\" to 'false'."));
	else
		ereport(NOTICE, errmsg("the first row is taken as data, though it may be a header"),
				errhint("If it names the fields, set the option \"header\" to 'true'."));
	return with[HEADING_LIKELY] != NULL;
}

/* Does the text start with one of these words, in any case, and not with a longer one? */
static bool
starts_with_word(Field field, const char *const *words)
{
	field = field_trim(field);
	for (; *words != NULL; words++)
	{
		int length = (int) strlen(*words);

		if (field.length >= length && pg_strncasecmp(field.text, *words, length) == 0 &&
			(field.length == length || strchr(" :", field.text[length]) != NULL))
			return true;
	}
	return false;
}

static const char *const total_words[] = {"total",	"totals", "grand total", "sum", "summe",
										  "gesamt", "totaal", "totale",		 NULL};
static const char *const note_words[] = {"source",	"note",		 "notes",	"generated", "exported",
										 "printed", "copyright", "end",		"eof",		 "rows",
										 "records", "count",	 "trailer", NULL};

static double
number_in(Field field)
{
	char *text = pnstrdup(field.text, field.length);
	char *comma = strchr(text, ',');

	if (comma != NULL)
		*comma = '.';
	return field_is_figure(field) ? strtod(text, NULL) : 0;
}

/* Is a figure of the row the sum of those above it or, if some are unseen, at least that? */
static bool
has_sum(const Frame *frame, int index, int field)
{
	const Grid *grid = frame->grid;
	double total = number_in(grid->rows[index].fields[field]);
	double sum = 0;

	for (int i = frame->first; i < index; i++)
		if (grid->rows[i].width == grid->width)
			sum += number_in(grid->rows[i].fields[field]);
	if (grid->file->piece_count > 1)
		return sum > 0 && total >= sum;
	return total != 0 && fabs(total - sum) <= 1e-9 * fabs(sum);
}

static bool
is_always_filled(const Frame *frame, int index, int field)
{
	const Grid *grid = frame->grid;

	for (int i = frame->first; i < index; i++)
		if (grid->rows[i].width == grid->width && grid->rows[i].filled > 1 &&
			grid->rows[i].fields[field].length == 0)
			return false;
	return true;
}

/* Are most of the values above a field figures? */
static bool
is_under_figures(const Frame *frame, int index, int field)
{
	const Grid *grid = frame->grid;
	int balance = 0;

	for (int i = Max(frame->first, index - ROWS_COMPARED); i < index; i++)
		if (grid_is_even(grid, &grid->rows[i]) && field < grid->width)
			balance += field_is_figure(grid->rows[i].fields[field]) ? 1 : -1;
	return balance > 0;
}

/* "Total" may be a firm's name, so the row must differ from the others in more than that. */
static bool
is_total(const Frame *frame, int index, int label)
{
	const Grid *grid = frame->grid;
	const Row *row = &grid->rows[index];

	if (row->width != grid->width || is_under_figures(frame, index, label))
		return true;
	for (int field = 0; field < row->width; field++)
		if (row->fields[field].length == 0 ? is_always_filled(frame, index, field) && row->width > 2
										   : has_sum(frame, index, field))
			return true;
	ereport(NOTICE, errmsg("the last row is taken as data, though it may be a total"),
			errhint("To drop it, set the option \"skip_footer\"."));
	return false;
}

/* A last row that is merely short may be a file cut off, which must stay an error. */
static bool
is_footer(const Frame *frame, int index)
{
	const Grid *grid = frame->grid;
	const Row *row = &grid->rows[index];
	int label = 0;

	if (row->width == 0 || row->filled == 0)
		return false;
	while (field_trim(row->fields[label]).length == 0)
		label++;

	Field text = field_trim(row->fields[label]);
	bool is_apart =
		index > grid->tail_start &&
		(row[-1].first_line + row[-1].line_count < row->first_line || row[-1].filled == 0);
	bool breaks_figures = label == 0 && is_under_figures(frame, index, 0);

	if (field_is_figure(text) && !is_rule(row))
		return false;
	if (starts_with_word(text, total_words))
		return (grid->width > 1 || breaks_figures) && is_total(frame, index, label);

	bool is_note =
		starts_with_word(text, note_words) || memmem(text.text, text.length, " rows", 5) != NULL;

	if (row->width == grid->width && !is_sparse(grid, row))
		return breaks_figures && is_note;
	if (row->width == grid->width)
		return label == 0 && (breaks_figures ? is_note || field_has(text, ' ')
											 : is_note && (is_apart || grid->width > 2));
	return is_note || strchr("#(*-=\x1A", *text.text) != NULL || (row->width == 1 && is_apart) ||
		   (breaks_figures && row->width < grid->width &&
			(field_has(text, ' ') || !isdigit((unsigned char) *text.text)));
}

static Span
find_footer(Frame *frame)
{
	const Grid *grid = frame->grid;
	int floor = Max(Max(frame->first + 1, grid->tail_start), grid->count - MAX_FOOTER_ROWS);

	for (int i = grid->count - 1; i >= floor; i--)
	{
		if (is_footer(frame, i))
			frame->end = i;
		else if (grid->rows[i].width == 0 || grid->rows[i].filled > 0)
			break;
	}

	Span span = {.most = grid->tail_lines};

	if (frame->end > grid->tail_start)
		span.most -= grid->rows[frame->end - 1].first_line + grid->rows[frame->end - 1].line_count;

	if (frame->end < grid->count)
		span.least = grid->tail_lines - grid->rows[frame->end].first_line;
	return span;
}

/* Sets an option to a count of lines that suits every file.  Those with a negative span don't say. */
static int
agree_on(Draft *draft, const Frame *frames, const Span *spans, int count, const char *option,
		 const char *what)
{
	int neediest = 0;

	for (int i = 0; i < count; i++)
		neediest = spans[i].least > spans[neediest].least ? i : neediest;

	int lines = spans[neediest].least;

	if (lines <= 0)
		return 0;
	for (int i = 0; i < count; i++)
		if (spans[i].most >= 0 && spans[i].most < lines)
			syntax_report_disagreement(draft, frames[neediest].grid->file, frames[i].grid->file,
									   what, option);
	draft_set(draft, option, psprintf("%d", lines));
	return lines;
}

static void
find_footers(Draft *draft, Frame *frames, int count)
{
	Span *spans = palloc(count * sizeof(Span));

	for (int i = 0; i < count; i++)
		spans[i] = frames[i].grid->file->has_end ? find_footer(&frames[i]) : (Span){-1, -1};

	int lines =
		agree_on(draft, frames, spans, count, "skip_footer", "footers of different lengths");

	if (lines > 0)
		ereport(NOTICE,
				errmsg_plural("%d line at the end of each file is skipped as a footer",
							  "%d lines at the end of each file are skipped as a footer", lines,
							  lines),
				errhint("If that is data, set the option \"skip_footer\" to 0."));
}

/* Without a header to end it, a title is only what is plainly no row. */
static int
skip_remarks(const Grid *grid, int from, int first_even)
{
	for (; from + 1 < grid->head_count; from++)
	{
		const Row *row = &grid->rows[from];

		if (from < first_even ? !is_remark(grid, row)
							  : grid->width == 1 || strncmp(row->line.text, "# ", 2) != 0)
			break;
	}
	return from;
}

/* The reader can pass over such a row only with the header, and then takes fields by position. */
static void
skip_units(const Draft *draft, Frame *frames, int count)
{
	bool may_skip =
		draft_given(draft, "skip_header") == NULL && draft_given(draft, "header") == NULL;
	const Frame *odd = NULL;

	for (const Frame *frame = frames; frame < frames + count; frame++)
	{
		const Grid *grid = frame->grid;
		const Row *row = &grid->rows[frame->first];
		bool has_row = frame->header != NULL && frame->first < grid->head_count;
		bool are_units = has_row && units_fill(row);

		if (has_row && (are_units || grid->width > 1) &&
			(heading_breaks_figures(grid, frame->first) || units_are_dashes(row)))
			odd = frame;
		may_skip = may_skip && are_units && field_equals(frame->header->line, frames->header->line);
	}
	if (odd == NULL)
		return;

	const Row *row = &odd->grid->rows[odd->first];

	if (may_skip)
		ereport(NOTICE, errmsg("the row under the header is skipped as units"),
				errhint("If it is data, set the option \"header\" to 'true'."));
	else
		ereport(NOTICE, errmsg("the row under the header is taken as data, though it may be units"),
				errdetail("It has words where the other rows have numbers or dates."),
				errhint("To drop it, and the names with it, set the option \"skip_header\" to %d.",
						draft_parse(draft, true).dialect.skip_header + row->first_line +
							row->line_count));
	for (int i = 0; i < count && may_skip; i++)
		frames[i].first++;
}

Frame *
frames_find(Draft *draft, const Grid *grids, int count)
{
	Frame *frames = palloc(count * sizeof(Frame));
	int *candidates = palloc(count * sizeof(int));
	bool may_skip = draft_given(draft, "skip_header") == NULL;

	for (int i = 0; i < count; i++)
	{
		const Grid *grid = &grids[i];
		bool declares = may_skip && grid->count > 0 && syntax_declared_by(grid->rows[0].line);

		frames[i] = (Frame){.grid = grid, .first = declares, .end = grid->count};
		candidates[i] = find_candidate(grid, frames[i].first, may_skip);
	}

	bool has_header = decide_header(draft, grids, candidates, count);

	for (int i = 0; i < count; i++)
	{
		Frame *frame = &frames[i];
		const Row *rows = grids[i].rows;

		if (has_header && candidates[i] >= 0)
		{
			frame->header = &rows[candidates[i]];
			frame->first = candidates[i] + 1;
			frame->first +=
				may_skip && frame->first < grids[i].head_count && is_rule(&rows[frame->first]);
		}
		else if (!has_header && may_skip)
			frame->first = skip_remarks(&grids[i], frame->first, candidates[i]);
	}
	skip_units(draft, frames, count);

	/* Nor does Hive write a footer. */
	if (draft_given(draft, "skip_footer") == NULL &&
		(has_header || grids->width == 1 || draft_parse(draft, true).dialect.format != FORMAT_TEXT))
		find_footers(draft, frames, count);
	return frames;
}

void
frames_skip_heads(Draft *draft, const Frame *frames, int count, bool with_headers)
{
	Span *spans = palloc(count * sizeof(Span));
	bool has_title = false;

	for (int i = 0; i < count; i++)
	{
		const Grid *grid = frames[i].grid;
		const Row *rows = grid->rows;
		int title = frames[i].header ? (int) (frames[i].header - rows) : frames[i].first;
		int kept = with_headers ? frames[i].first : title;

		spans[i].least = kept > 0 ? rows[kept - 1].first_line + rows[kept - 1].line_count : 0;
		spans[i].most = kept < grid->head_count ? rows[kept].first_line : INT_MAX;
		has_title |= title > 1 || (title == 1 && !syntax_declared_by(rows[0].line));
	}

	int lines = agree_on(draft, frames, spans, count, "skip_header", "titles of different lengths");

	if (has_title)
		ereport(NOTICE,
				errmsg_plural("%d line at the start of each file is skipped as a title",
							  "%d lines at the start of each file are skipped as a title", lines,
							  lines),
				errhint("If that is data, set the option \"skip_header\" to 0."));
}
