/*
 * grid.c
 *		Runs the tokenizer over a sample, a row at a time, and goes on after a line that it refuses.
 */
#include "infer/grid.h"

#include "settings.h"

/* Past so many unclosed quotes in a piece, the rest of it is not worth searching again. */
#define MAX_UNCLOSED 8

typedef struct Cutter
{
	const Syntax *syntax;
	const SimdLayer *simd;
	Tokens tokens;
	Grid grid;
	int capacity;
} Cutter;

static void
cut_fields(const Cutter *cutter, const char *data, Row *row)
{
	const Syntax *syntax = cutter->syntax;
	const uint32 *ends = cutter->tokens.ends;

	row->width = cutter->tokens.count;
	row->fields = palloc(row->width * sizeof(Field));
	for (int i = 0; i < row->width; i++)
	{
		int start = i == 0 ? 0 : (int) ends[i] + syntax->delimiter_length;
		Field field = field_at(data + start, Min((int) ends[i + 1], row->line.length) - start);

		if (syntax->quote != SYNTAX_NONE && field.length > 0 && *field.text == syntax->quote)
			field = (Field){field.text + 1, field.length - 2, true};
		row->fields[i] = field;
		row->filled += field_trim(field).length > 0;
	}

	/* Where the delimiter ends with a space, a row of bare separators may lack the spaces. */
	if (strspn(data, (const char[]){syntax->delimiter[0], ' ', '\0'}) >= (size_t) row->line.length)
		row->filled = 0;
}

static void
add_row(Cutter *cutter, Row row)
{
	Grid *grid = &cutter->grid;

	if (grid->count == cutter->capacity)
	{
		cutter->capacity *= 2;
		grid->rows = repalloc_huge(grid->rows, cutter->capacity * sizeof(Row));
	}
	grid->rows[grid->count++] = row;
}

/* Only the end of a file may not lie inside quotes. */
static void
cut_piece(Cutter *cutter, Piece piece, bool ends_file, int limit)
{
	Tokens *tokens = &cutter->tokens;
	Grid *grid = &cutter->grid;
	int unclosed = 0;

	grid->tail_start = grid->count;
	grid->tail_lines = 0;
	while (piece.length > 0 && (limit == 0 || grid->count < limit) && unclosed < MAX_UNCLOSED)
	{
		Row row = {.line.text = piece.text, .first_line = grid->tail_lines};
		Field line;

		CHECK_FOR_INTERRUPTS();
		cutter->simd->tokenize(cutter->syntax, piece.text, piece.length, TOKENIZE_ONE_ROW, tokens);
		if (tokens->rows == 0 && tokens->stop == TOKENS_IN_QUOTES)
		{
			if (!ends_file && grid->count > 0)
				break;
			unclosed++;
		}
		do
		{
			piece_take_line(&piece, &line);
			row.line_count++;
		} while (tokens->rows > 0 && piece.text < row.line.text + tokens->consumed);
		grid->tail_lines += row.line_count;
		row.line.length = (int) (line.text + line.length - row.line.text);
		if (row.line.length == 0)
			continue;
		if (tokens->rows > 0)
			cut_fields(cutter, row.line.text, &row);
		else
			grid->overfull += tokens->stop == TOKENS_FULL;
		add_row(cutter, row);
	}
}

static int
count_uneven(const Grid *grid, int from)
{
	int count = 0;

	for (int i = from; i < grid->count; i++)
		count += grid->rows[i].width != grid->width && !row_is_bare(&grid->rows[i]);
	return count;
}

/* A piece from the middle of a file may start inside quotes: the way that reads better is right. */
static void
cut_later_piece(Cutter *cutter, Piece piece, bool ends_file)
{
	Tokens *tokens = &cutter->tokens;
	Grid *grid = &cutter->grid;
	int from = grid->count;

	if (cutter->syntax->quote != SYNTAX_NONE && piece.length > 0)
	{
		cutter->simd->tokenize(cutter->syntax, piece.text, piece.length,
							   TOKENIZE_ONE_ROW | TOKENIZE_IN_QUOTES, tokens);
		if (tokens->rows > 0)
		{
			Piece rest = {piece.text + tokens->consumed, piece.length - (int) tokens->consumed};

			cut_piece(cutter, piece, ends_file, 0);

			int uneven = count_uneven(grid, from);

			grid->count = from;
			cut_piece(cutter, rest, ends_file, 0);
			if (count_uneven(grid, from) <= uneven)
				return;
			grid->count = from;
		}
	}
	cut_piece(cutter, piece, ends_file, 0);
}

/* Of two widths that several rows have, the one with more fields in all: a title's are few. */
static int
usual_width(const Grid *grid)
{
	int widest = 1;
	int best = 1;
	int64 most = 0;

	for (int i = 0; i < grid->count; i++)
		widest = Max(widest, grid->rows[i].width);

	int *counts = palloc0((widest + 1) * sizeof(int));

	for (int i = 0; i < grid->count; i++)
		counts[grid->rows[i].width] += grid->rows[i].filled > 0;
	for (int width = 2; width <= widest; width++)
	{
		int64 weight = counts[width] > 1 ? (int64) counts[width] * width : counts[width];

		if (weight > 0 && weight >= most)
		{
			best = width;
			most = weight;
		}
	}
	pfree(counts);
	return best;
}

Grid
grid_read(const SampleFile *file, const Syntax *syntax, int limit)
{
	Cutter cutter = {.syntax = syntax,
					 .simd = simd_find(settings.simd),
					 .tokens.ends = palloc(TOKENS_CAPACITY * sizeof(uint32)),
					 .grid = {.file = file, .rows = palloc(64 * sizeof(Row))},
					 .capacity = 64};
	Grid *grid = &cutter.grid;
	int last = file->piece_count - 1;

	cut_piece(&cutter, file->pieces[0], file->has_end && last == 0, limit);
	grid->head_count = grid->count;
	grid->width = usual_width(grid);
	for (int i = 1; limit == 0 && i <= last; i++)
		cut_later_piece(&cutter, file->pieces[i], file->has_end && i == last);

	for (int i = 0; i < grid->count; i++)
	{
		grid->bare += row_is_bare(&grid->rows[i]);
		grid->even += grid_is_even(grid, &grid->rows[i]);
	}
	pfree(cutter.tokens.ends);
	return *grid;
}

bool
field_is_figure(Field field)
{
	int digits = 0;
	int letters = 0;
	int commas = 0;

	field = field_trim(field);
	for (int i = 0; i < field.length; i++)
	{
		char byte = field.text[i];

		if (isdigit((unsigned char) byte))
			digits++;
		else if (digits > 0 && i + 1 < field.length && strchr("eET", byte) != NULL)
			letters++;
		else if (byte == ',')
			commas++;
		else if (strchr("+-./: ", byte) == NULL && (byte != 'Z' || digits < 8))
			return false;
	}
	return digits > 0 && letters <= 1 && commas <= 1;
}
