/*
 * grid.h
 *		A sampled file as rows of fields, under a syntax that may well be the wrong one.
 */
#ifndef HIVE_INFER_GRID_H
#define HIVE_INFER_GRID_H

#include "infer/sample.h"

typedef struct Row
{
	Field *fields;
	int width;	/* 0 for a line that the syntax can't read */
	int filled; /* the fields that are not empty */
	Field line; /* all of it, without its last line end */

	/* In lines of its piece, from 0.  Blank lines are counted, but are not rows. */
	int first_line;
	int line_count;
} Row;

typedef struct Grid
{
	const SampleFile *file;
	Row *rows;
	int count;
	int head_count; /* the rows of the first piece */
	int tail_start; /* the first row of the last piece */
	int tail_lines; /* the lines of that piece */
	int width;		/* that of most rows; 1 only if none has more */
	int bare;		/* the rows of nothing but separators, whatever their width */
	int overfull;	/* the lines with more fields than a row may have */
	int even;		/* the others that have the usual width */
} Grid;

#define grid_is_even(grid, row) ((row)->width == (grid)->width && !row_is_bare(row))
#define grid_is_overfull(grid) (2 * (grid)->overfull > (grid)->count)
#define row_is_bare(row) ((row)->width > 0 && (row)->filled == 0)

/* With a limit other than 0, only that many rows of the head. */
extern Grid grid_read(const SampleFile *file, const Syntax *syntax, int limit);

/* Is it made as numbers, dates and times are: of digits, and little but punctuation between? */
extern bool field_is_figure(Field field);

#endif
