/*
 * frame.h
 *		Finds what lies around the rows of a delimited file: a title, a header, units and a footer.
 *
 * A row that might be data is never put outside the frame without a notice.
 */
#ifndef HIVE_INFER_FRAME_H
#define HIVE_INFER_FRAME_H

#include "infer/grid.h"

typedef struct Frame
{
	const Grid *grid;
	const Row *header; /* or NULL */
	int first;		   /* the first row of data */
	int end;		   /* the row after the last */
} Frame;

/* A frame for each grid.  Sets "skip_footer". */
extern Frame *frames_find(Draft *draft, const Grid *grids, int count);

/* Sets "skip_header" to drop the titles; and the headers too, if the reader is not to see them. */
extern void frames_skip_heads(Draft *draft, const Frame *frames, int count, bool with_headers);

#endif
