/*
 * copy_lines.h
 *		How the program hiveql asks for a query's rows as the lines that it prints.
 *
 * It starts a binary COPY TO STDOUT with these words.  A server that prints on batches then sends
 * rows of one field, which holds many lines, without the end of the last.  Otherwise the comment
 * means nothing, and the rows come as they are.  Either way the command's tag counts the query's rows.
 */
#ifndef HIVE_COPY_LINES_H
#define HIVE_COPY_LINES_H

#define COPY_LINES "COPY /* hiveql: lines */ "

/* A line has its fields unescaped, with this between them. */
#define COPY_LINES_DELIMITER '\t'
#define COPY_LINES_NULL "NULL"

#endif
