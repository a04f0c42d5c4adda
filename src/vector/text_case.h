/*
 * text_case.h
 *		lower() and upper() under a collation, for kernels.
 *
 * The other case of each character is asked of PostgreSQL when the character is first met.
 */
#ifndef HIVE_VECTOR_TEXT_CASE_H
#define HIVE_VECTOR_TEXT_CASE_H

#include "value/column.h"

typedef struct CaseMap CaseMap;

/* In the current memory context.  NULL if ASCII is not as under "C", as under a Turkish collation. */
extern CaseMap *text_case_map(Oid collation, bool upper);

/* Replaces a text with its other case.  False leaves that to PostgreSQL. */
extern bool text_case_apply(CaseMap *map, const char **text, int32 *size, bool is_ascii,
							Arena *arena);

/* Writes ASCII text in lower or upper case, and up to seven bytes more. */
extern void text_change_case(char *to, const char *from, int32 size, bool upper);

#endif
