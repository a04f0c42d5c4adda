/*
 * entries.h
 *		Puts the entries of a directory in order.
 */
#ifndef HIVE_TABLE_ENTRIES_H
#define HIVE_TABLE_ENTRIES_H

#include "storage/storage.h"

/* By the bytes of their names, and then of their sources. */
extern void entries_sort(StorageEntry **entries, int count);

#endif
