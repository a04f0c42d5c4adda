/*
 * tuples.h
 *		Rows for the new table of a CREATE TABLE AS or a materialized view, which PostgreSQL would
 *		form and insert one at a time.  Any process forms them, and the leader inserts many at once.
 */
#ifndef HIVE_SEND_TUPLES_H
#define HIVE_SEND_TUPLES_H

#include "value/column.h"

#include "tcop/dest.h"

typedef struct TupleFormer TupleFormer;

/* Of those attributes, which are integers.  It lasts as long as the current memory context. */
extern TupleFormer *tuples_create_former(const List *attributes, TupleDesc descriptor);

/* Appends the first of some live rows, until "out" has "enough" bytes.  Returns how many. */
extern int tuples_put(TupleFormer *former, Batch *batch, Selection rows, StringInfo out,
					  int enough);

typedef struct TupleInserter TupleInserter;

/* For a receiver of DestIntoRel or DestTransientRel, which the caller starts and shuts down. */
extern TupleInserter *tuples_create_inserter(DestReceiver *receiver, TupleDesc descriptor);

/* What tuples_put gave. */
extern void tuples_insert(TupleInserter *inserter, const char *bytes, const char *end);

/* After the last chunk. */
extern void tuples_finish(TupleInserter *inserter);

#endif
