/*
 * heading.h
 *		Tells a header from a row of data, by how it differs from the rows below it.
 */
#ifndef HIVE_INFER_HEADING_H
#define HIVE_INFER_HEADING_H

#include "infer/grid.h"

typedef enum Heading
{
	HEADING_NO,
	HEADING_UNLIKELY,
	HEADING_LIKELY,
	HEADING_YES,
} Heading;

extern Heading heading_judge(const Grid *grid, int row);

/* Has the row a word above some column of figures, and no figure anywhere? */
extern bool heading_breaks_figures(const Grid *grid, int row);

/* Could each field that is not empty be a name? */
extern bool heading_has_only_names(const Row *row);

/* How many fields are made of words that often name a column. */
extern int heading_known_names(const Row *row);

#endif
