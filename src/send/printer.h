/*
 * printer.h
 *		Lays the rows of batches out as the protocol or COPY TO would, in the database's encoding.
 */
#ifndef HIVE_SEND_PRINTER_H
#define HIVE_SEND_PRINTER_H

#include "value/column.h"

typedef enum RowLayout
{
	LAYOUT_COUNTED, /* a DataRow message, and COPY's binary format */
	LAYOUT_TEXT,
	LAYOUT_CSV,
	LAYOUT_LINES,  /* as copy_lines.h has them */
	LAYOUT_TUPLES, /* not for a printer, but for tuples.h */
} RowLayout;

typedef struct RowStyle
{
	RowLayout layout;
	bool is_framed; /* each row comes after its length, as a native int32 */

	/* Integers, one for each field. */
	List *attributes;
	List *marks; /* whether it is always quoted in CSV, or else whether it is binary */

	char delimiter;
	char quote;
	char escape;
	char *null;
} RowStyle;

typedef struct RowPrinter RowPrinter;

/* It keeps the pointer, and lasts as long as the current memory context. */
extern RowPrinter *printer_create(const RowStyle *style, TupleDesc descriptor);

/* Turns the live rows into fields.  The batch must last as long. */
extern void printer_load(RowPrinter *printer, Batch *batch);

/* Appends the first of those rows, until "out" has "enough" bytes.  Returns how many. */
extern int printer_put(const RowPrinter *printer, Selection rows, StringInfo out, int enough);

#endif
