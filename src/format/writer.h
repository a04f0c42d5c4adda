/*
 * writer.h
 *		From batches to the bytes of a file: the inverse of reader.h.
 *
 * Whatever is written is read back the same with the same dialect.  A value or a row that would not
 * be raises an error, which names the column and the option to change.
 */
#ifndef HIVE_FORMAT_WRITER_H
#define HIVE_FORMAT_WRITER_H

#include "format/dialect.h"
#include "value/column.h"

typedef struct Writer Writer;

/* Where rows go.  PADDING bytes after its end may be spoilt too. */
typedef struct WriterBuffer
{
	char *free;
	char *end;
} WriterBuffer;

/* Raises an error if such files cannot be written at all. */
extern void writer_check(const Dialect *dialect, const Schema *schema);

/* It keeps the pointers, and lasts as long as the current memory context. */
extern Writer *writer_create(const Dialect *dialect, const Schema *schema);

/* Turns the selected rows of the data columns into fields.  The columns must last as long. */
extern void writer_load(Writer *writer, const Column *const *columns, Selection rows);

/* The bytes of one of those rows, with its line end. */
extern size_t writer_row_length(const Writer *writer, int row);

/* Appends some of them, each to buffers[row].  Stops at one that doesn't fit; returns how many did. */
extern int writer_put(const Writer *writer, Selection rows, WriterBuffer *const *buffers);

/*
 * What a file has before its rows and after them.  "rows" are at least its first, if it has any.
 * The result is good until the next call.
 */
extern const StringInfoData *writer_head(Writer *writer, const char *rows, size_t length);
extern const StringInfoData *writer_foot(Writer *writer);

#endif
