/*
 * copy_ahead.h
 *		Parses the plain rows that wait in COPY FROM's buffer, a column at a time.
 *
 * COPY still reads, converts and counts the lines, and parses any row that is not plain, so values,
 * errors and their line numbers are its own.  The wrapper cannot add to COPY's count.  So each row
 * that is taken leaves an empty line in the buffer, for which COPY is told to expect no column.
 */
#ifndef HIVE_WRITE_COPY_AHEAD_H
#define HIVE_WRITE_COPY_AHEAD_H

#include "table/table.h"
#include "value/column.h"

typedef struct CopyAhead CopyAhead;

/*
 * While COPY inserts a row into the relation.  NULL if something must be done for each row.
 * "columns" are by attribute number, less one.  It lasts as long as the current memory context.
 */
extern CopyAhead *copy_ahead_create(Relation relation, const Table *table, Column *const *columns);

/* After a row: perhaps fills some of the rows from "first" to before "end", and returns how many. */
extern int copy_ahead_take(CopyAhead *ahead, int first, int end, Arena *arena);

/* Once COPY has inserted as many rows, which hold nothing. */
extern void copy_ahead_resume(CopyAhead *ahead);

#endif
