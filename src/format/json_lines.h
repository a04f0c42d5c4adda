/*
 * json_lines.h
 *		Finds the values of the columns in a batch of lines, each a JSON object.  Needs no server.
 *
 * Every line is checked whole, whichever columns are read.  Of keys that repeat, the last wins.
 */
#ifndef HIVE_FORMAT_JSON_LINES_H
#define HIVE_FORMAT_JSON_LINES_H

#include "format/json_names.h"

typedef struct JsonLines JsonLines;

extern JsonLines *json_lines_create(const char *const *names, int count, JsonAllocator allocate);

/*
 * Scans 1 to BATCH_ROWS lines, and stores a JsonFault for each.  They lie in order in the text, a
 * line end follows each, and PADDING follows the last.  This fills the text's maps.
 */
extern void json_lines_scan(JsonLines *lines, JsonText text, const uint32_t *starts,
							const uint32_t *ends, int count, uint8_t *faults);

/* A column's value in each of those lines; a line with a fault has none. */
extern const JsonSpan *json_lines_column(JsonLines *lines, int column);

#endif
