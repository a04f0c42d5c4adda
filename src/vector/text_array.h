/*
 * text_array.h
 *		A text[] that is written in place, in one pass, with no Datum for each element.
 */
#ifndef HIVE_VECTOR_TEXT_ARRAY_H
#define HIVE_VECTOR_TEXT_ARRAY_H

#include "value/column.h"

typedef struct TextArray
{
	Arena *arena; /* it lies in that one's memory context */
	char *data;
	size_t size;
	size_t room;
	int count;
} TextArray;

extern TextArray text_array_start(Arena *arena, size_t expected_bytes);
extern void text_array_add(TextArray *array, const char *bytes, size_t size);
extern Datum text_array_finish(TextArray *array);

#endif
