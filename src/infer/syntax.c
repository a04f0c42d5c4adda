/*
 * syntax.c
 *		Tries each likely delimiter, and keeps the one that gives the most rows of one width.
 */
#include "infer/syntax.h"

#include "utils/memutils.h"

#include "infer/heading.h"
#include "infer/names.h"
#include "infer/trial.h"
#include "storage/path.h"

/* The rows of each file that a delimiter is tried on. */
#define TRIAL_ROWS 128

/* A header counts for so many rows, since a title can be divided by anything. */
#define HEADER_WEIGHT 3

/* Of two that do equally well, the first wins. */
static const struct
{
	const char *text;
	Likelihood likelihood;
} delimiters[] = {
	{CONTROL_A, CERTAIN}, {"\x1F", CERTAIN}, {"\t", CERTAIN}, {"~|~", USUAL}, {"|~|", USUAL},
	{"||", RARE},		  {"::", RARE},		 {";", USUAL},	  {"|", USUAL},	  {",", USUAL},
	{"~", RARE},		  {"^", RARE},		 {" ", RARE},
};

void
syntax_report_disagreement(const Draft *draft, const SampleFile *one, const SampleFile *other,
						   const char *what, const char *option)
{
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("%s and %s have %s", draft_file_name(draft, one->path),
				   draft_file_name(draft, other->path), what),
			errhint("Attach each kind of file by itself, with a glob as the location. If they are "
					"alike after all, set the option \"%s\".",
					option));
}

static bool
is_acceptable(const Trial *trial, const Fit *fit)
{
	const Syntax *syntax = &fit->syntax;

	if (fit->plausible == 0 || (syntax->delimiter_length > 1 && syntax->delimiter[1] != ' ' &&
								fit->remnants > 0 && syntax->delimiter[0] != ':'))
		return false;

	/* Words are divided by spaces too, and so is a date from its time. */
	if (syntax->delimiter[0] == ' ')
		return fit->figures >= fit->rows - list_length(trial->files) &&
			   (fit->fields > 2 * fit->rows || !trial_finds(trial, ":"));
	return 2 * fit->sentences <= fit->even || fit->figures > 0 || fit->quoted > 0 ||
		   5 * fit->even >= 4 * fit->rows;
}

/* Positive if the first is the better. */
static double
compare_fits(const Fit *one, const Fit *other)
{
	int lead = one->divided - other->divided + HEADER_WEIGHT * (one->headed - other->headed);

	if ((one->syntax.delimiter[0] == ' ') != (other->syntax.delimiter[0] == ' '))
		return one->syntax.delimiter[0] == ' ' ? -1 : 1;
	if (lead != 0)
		return lead;
	if ((one->likelihood == CERTAIN) != (other->likelihood == CERTAIN))
		return one->likelihood == CERTAIN ? 1 : -1;
	if ((one->quoted > 0) != (other->quoted > 0))
		return one->quoted - other->quoted;
	return (double) one->figures / one->fields - (double) other->figures / other->fields;
}

/* False if none makes a table of the files.  "rival" is one that does just as well, or NULL. */
static bool
find_delimiter(const Trial *trial, Fit *best, const char **rival)
{
	bool found = false;

	*best = (Fit){0};
	*rival = NULL;
	for (size_t i = 0; i < lengthof(delimiters); i++)
	{
		if (!trial_finds(trial, delimiters[i].text) ||
			delimiters[i].text[0] == trial->given.syntax.quote ||
			delimiters[i].text[0] == trial->given.syntax.escape ||
			(found && delimiters[i].likelihood == RARE && fit_uneven(*best) == 0))
			continue;

		Fit fit = trial_delimiter(trial, delimiters[i].text, delimiters[i].likelihood);

		if (!is_acceptable(trial, &fit))
			continue;

		double advantage = found ? compare_fits(&fit, best) : 1;

		if (advantage > 0)
			*best = fit;
		if (advantage >= 0)
			*rival =
				advantage == 0 && best->syntax.delimiter_length == 1 ? delimiters[i].text : NULL;
		found = true;
	}
	return found;
}

static char *
delimiter_of(const Syntax *syntax)
{
	return pnstrdup(syntax->delimiter, syntax->delimiter_length);
}

/* Each file that the table's delimiter doesn't divide must have no other. */
static void
check_each_file(const Trial *trial, const Fit *chosen)
{
	const SampleFile *agreeing = NULL;
	const SampleFile *differing = NULL;
	ListCell *cell;

	foreach(cell, trial->files)
	{
		Trial alone = *trial;
		const char *rival;
		Fit own;

		alone.files = list_make1(lfirst(cell));

		Fit fit = trial_quotes(&alone, delimiter_of(&chosen->syntax), chosen->likelihood);

		if ((fit.divided == 0 || fit_uneven(fit) > 0) && find_delimiter(&alone, &own, &rival) &&
			own.likelihood != RARE && own.divided > fit.divided &&
			own.syntax.delimiter[0] != chosen->syntax.delimiter[0])
			differing = lfirst(cell);
		else if (agreeing == NULL && fit.divided > 0)
			agreeing = lfirst(cell);
	}
	if (agreeing != NULL && differing != NULL)
		syntax_report_disagreement(trial->draft, agreeing, differing, "different delimiters",
								   "delimiter");
}

/* A name above lines such as "Vale, Ruth" or "1,5" heads one column, and is not a title. */
static bool
is_headed_column(const SampleFile *file, const Fit *fit)
{
	Grid grid = grid_read(file, &fit->syntax, TRIAL_ROWS);
	const Row *rows = grid.rows;

	return fit->syntax.delimiter[0] == ',' && grid.count > 1 && grid.width == 2 &&
		   rows[0].width == 1 && rows[1].first_line == 1 && heading_known_names(&rows[1]) == 0 &&
		   (name_is_known(rows[0].fields[0]) ||
			(!field_has(rows[0].line, ' ') &&
			 (field_is_figure(rows[1].line) || 2 * fit->sentences > fit->even)));
}

/* A file of one column is csv if it says so or quotes its values, and no bare comma shows. */
static const char *
delimiter_of_one_column(const Trial *trial)
{
	Trial whole = *trial;
	const SampleFile *first = linitial(trial->files);

	whole.limit = 0;

	Fit fit = trial_quotes(&whole, ",", USUAL);
	bool is_csv = fit.quoted > 0 || strcasestr(path_name(first->place), ".csv") != NULL;

	if (is_csv && fit.divided == 0 && fit_uneven(fit) == 0)
		return ",";
	if (fit.figures + list_length(trial->files) < fit.fields && !is_headed_column(first, &fit) &&
		(trial_finds(trial, " ") || trial_finds(trial, ",") || trial_finds(trial, ";") ||
		 trial_finds(trial, "|") || trial_finds(trial, "\t")))
		ereport(NOTICE, errmsg("no delimiter divides the lines evenly, so each is one field"),
				errhint("If they have several, set the option \"delimiter\" or \"pattern\"."));
	return CONTROL_A;
}

/* One that makes too many fields of most lines, and so no rows; or NULL. */
static const char *
find_overfull_delimiter(const Trial *trial)
{
	for (size_t i = 0; i < lengthof(delimiters); i++)
	{
		if (delimiters[i].likelihood == RARE || !trial_finds(trial, delimiters[i].text))
			continue;

		Fit fit = trial_quotes(trial, delimiters[i].text, delimiters[i].likelihood);
		Grid grid = grid_read(linitial(trial->files), &fit.syntax, TRIAL_ROWS);

		if (grid_is_overfull(&grid))
			return delimiters[i].text;
	}
	return NULL;
}

/* Runs of spaces become one, and those at the ends of a line go. */
static Piece
squeeze(Piece piece)
{
	char *text = palloc0(piece.length + PADDING);
	int length = 0;

	for (const char *at = piece.text; at < piece.text + piece.length; at++)
		if (*at != ' ' ||
			(length > 0 && !is_line_end(text[length - 1]) && at[1] != ' ' && !is_line_end(at[1])))
			text[length++] = *at;
	return (Piece){text, length};
}

/* Columns that are lined up with spaces are read by a pattern, and sampled with the spaces squeezed. */
static bool
find_aligned_columns(const Trial *trial)
{
	Trial squeezed = *trial;
	StringInfoData pattern;
	ListCell *cell;
	ListCell *copy;

	if (draft_given(trial->draft, "format") || draft_given(trial->draft, "header") ||
		!trial_finds(trial, "  ") || trial_finds(trial, "\""))
		return false;
	squeezed.files = NIL;
	foreach(cell, trial->files)
	{
		SampleFile *file = memcpy(palloc(sizeof(SampleFile)), lfirst(cell), sizeof(SampleFile));

		for (int i = 0; i < file->piece_count; i++)
			file->pieces[i] = squeeze(file->pieces[i]);
		squeezed.files = lappend(squeezed.files, file);
	}

	Fit fit = trial_syntax(&squeezed, " ", RARE, SYNTAX_NONE, SYNTAX_NONE);

	if (!is_acceptable(&squeezed, &fit) || fit_uneven(fit) > 0 || fit.fields % fit.rows != 0)
		return false;
	forboth(cell, trial->files, copy, squeezed.files)
		*(SampleFile *) lfirst(cell) = *(SampleFile *) lfirst(copy);
	initStringInfo(&pattern);
	for (int i = 0; i < fit.fields / fit.rows; i++)
		appendStringInfoString(&pattern, i == 0 ? " *([^ ]+)" : " +([^ ]+)");
	draft_set(trial->draft, "format", "regex");
	draft_set(trial->draft, "skip_empty_rows", "true");
	draft_set(trial->draft, "pattern", psprintf("%s *", pattern.data));
	return true;
}

static const char *
choose_delimiter(const Trial *trial)
{
	const SampleFile *first = linitial(trial->files);
	Piece head = first->pieces[0];
	const char *rival;
	Field line;
	Fit fit;

	if (draft_given(trial->draft, "delimiter") != NULL)
		return delimiter_of(&trial->given.syntax);
	if (piece_take_line(&head, &line) && syntax_declared_by(line) != '\0')
		return psprintf("%c", syntax_declared_by(line));

	bool is_found = find_delimiter(trial, &fit, &rival);
	const char *overfull = !is_found && first->pieces[0].length > TOKENS_MAX_FIELDS
							   ? find_overfull_delimiter(trial)
							   : NULL;

	if (overfull != NULL)
		return overfull;
	if ((!is_found || fit.syntax.delimiter[0] == ' ') && find_aligned_columns(trial))
		return " ";
	if (!is_found || is_headed_column(first, &fit))
		return delimiter_of_one_column(trial);
	if (list_length(trial->files) > 1)
		check_each_file(trial, &fit);
	if (fit.syntax.delimiter[0] == ' ' && fit.headed == 0)
		ereport(NOTICE, errmsg("a space is taken as the delimiter"),
				errhint("If each line is one field, set the option \"delimiter\" to E'\\x01'."));
	else if (rival != NULL && fit.likelihood != CERTAIN)
		ereport(
			NOTICE,
			errmsg("\"%s\" is taken as the delimiter, though \"%s\" divides the lines evenly too",
				   delimiter_of(&fit.syntax), rival),
			errhint("Set the option \"delimiter\" to choose."));
	return delimiter_of(&fit.syntax);
}

static void
set_options(const Trial *trial, const Fit *fit)
{
	Draft *draft = trial->draft;
	const Syntax *syntax = &fit->syntax;
	const char *delimiter = delimiter_of(syntax);
	bool is_hives = strcmp(delimiter, CONTROL_A) == 0;

	/* Only the format "text" has escapes outside quotes. */
	draft_set(draft, "format",
			  syntax->quote == SYNTAX_NONE &&
					  (is_hives || syntax->escape != SYNTAX_NONE || trial_is_hives(trial))
				  ? "text"
				  : "csv");
	if (fit->spaced_quotes > fit->quoted && syntax->quote == '"')
	{
		ereport(
			NOTICE, errmsg("quotes that follow a space are taken as data"),
			errhint("If they enclose fields, set the option \"delimiter\" to '%s '.", delimiter));
		if (fit->quoted == 0)
			draft_set(draft, "quote", "");
	}

	bool is_text = draft_parse(draft, true).dialect.format == FORMAT_TEXT;

	if (!is_text || !is_hives)
		draft_set(draft, "delimiter", delimiter);
	if (syntax->quote == SYNTAX_NONE && (!is_text || trial_finds(trial, "\"")))
	{
		if (!is_text && draft_given(draft, "quote") == NULL)
			ereport(NOTICE, errmsg("quotes are taken as data, since they don't enclose fields"),
					errhint("If they should, set the option \"quote\"."));
		draft_set(draft, "quote", "");
	}
	else if (syntax->quote != SYNTAX_NONE && syntax->quote != '"')
		draft_set(draft, "quote", psprintf("%c", syntax->quote));
	if (syntax->escape != SYNTAX_NONE)
		draft_set(draft, "escape", psprintf("%c", syntax->escape));
}

/* A delimiter such as ", " would leave a comma that ends each line in the last field. */
static void
refuse_trailing_remnant(const Draft *draft, const Grid *grid, const Syntax *syntax)
{
	if (syntax->delimiter_length != 2 || syntax->delimiter[1] != ' ' || grid->even < 2 ||
		draft_given(draft, "delimiter") != NULL)
		return;
	for (const Row *row = grid->rows; row < grid->rows + grid->count; row++)
		if (grid_is_even(grid, row) && row->line.text[row->line.length - 1] != syntax->delimiter[0])
			return;
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("%s has quoted fields, and a space after each separator but those that end its "
				   "lines",
				   draft_file_name(draft, grid->file->path)),
			errhint("Remove the trailing separators or, to keep them in the last field, set the "
					"option \"delimiter\" to '%s'.",
					delimiter_of(syntax)));
}

static void
refuse_overfull(const Draft *draft, const Grid *grid)
{
	if (grid_is_overfull(grid))
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("%s has rows of more than %d fields", draft_file_name(draft, grid->file->path),
				   TOKENS_MAX_FIELDS),
			errhint("To read each line as one field, set the option \"delimiter\" to E'\\x01'."));
}

Grid *
syntax_infer(Draft *draft, List *files)
{
	Trial trial = {.draft = draft,
				   .given = draft_parse(draft, true).dialect,
				   .files = files,
				   .limit = TRIAL_ROWS,
				   .scratch = AllocSetContextCreate(CurrentMemoryContext, "hive_fdw trial",
													ALLOCSET_DEFAULT_SIZES)};
	const char *delimiter = choose_delimiter(&trial);
	Grid *grids = palloc(list_length(files) * sizeof(Grid));
	ListCell *cell;

	/* An escaped quote may be rare, so the quoting is judged by the whole sample. */
	trial.limit = 0;
	if (!trial_finds(&trial, "\"") && !trial_finds(&trial, "\\"))
		trial.limit = TRIAL_ROWS;

	Fit fit = (draft_given(draft, "delimiter") ? trial_quotes : trial_delimiter)(&trial, delimiter,
																				 USUAL);

	if (draft_option(draft, "pattern") == NULL)
		set_options(&trial, &fit);
	foreach(cell, files)
	{
		grids[foreach_current_index(cell)] = grid_read(lfirst(cell), &fit.syntax, 0);
		refuse_overfull(draft, &grids[foreach_current_index(cell)]);
		refuse_trailing_remnant(draft, &grids[foreach_current_index(cell)], &fit.syntax);
	}
	MemoryContextDelete(trial.scratch);
	return grids;
}
