/*
 * values.h
 *		Spells a column as its type's output or send function would, under the session's settings.
 */
#ifndef HIVE_SEND_VALUES_H
#define HIVE_SEND_VALUES_H

#include "value/print.h"

typedef struct Speller
{
	bool is_binary;
	ValuePrinter iso;
	FmgrInfo function;
} Speller;

/* It lasts as long as the current memory context. */
extern void speller_init(Speller *speller, Oid type, bool is_binary);

/* As value_print_column. */
extern void speller_spell(Speller *speller, const Column *column, Selection rows, Column *texts,
						  Arena *arena);

#endif
