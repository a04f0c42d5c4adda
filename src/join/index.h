/*
 * index.h
 *		The index of a scan that is run again and again (scan/lookup.h).
 *
 * Each row gets a word: some bits of the hash of its keys, and then its number.  The rows are sorted by
 * that, and written to a temporary file in small blocks.  Memory has the first word of some of the blocks.
 */
#ifndef HIVE_JOIN_INDEX_H
#define HIVE_JOIN_INDEX_H

#include "scan/lookup.h"

extern const RowIndexOps join_index_ops;

#endif
