/*
 * send.h
 *		The way out for a query's rows.  The parts of this folder:
 *
 *		send.c		takes over the rows of a SELECT, COPY TO or CREATE TABLE AS, and writes them where they go
 *		node.c		the plan node that makes chunks of printed rows, in the workers if it can
 *		printer.c	lays a batch out as the protocol or COPY would
 *		values.c	spells a column as its type's output or send function would
 *		tuples.c	makes heap tuples of a batch instead, and inserts them
 *		wire.c		sends messages to the client
 *		workers.c	gives workers to the aggregates of cursors and INSERTs
 *		relay.c		the plan node that runs those whole, and that combines the groups of shards
 *
 * The printed bytes are PostgreSQL's own.  It still checks the privileges, opens the file, and sends what
 * comes before and after the rows.
 */
#ifndef HIVE_SEND_H
#define HIVE_SEND_H

extern void send_init(void);

#endif
