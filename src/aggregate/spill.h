/*
 * spill.h
 *		Temporary files, read and written at offsets with no buffer between.  Any failure is an error.
 */
#ifndef HIVE_AGGREGATE_SPILL_H
#define HIVE_AGGREGATE_SPILL_H

#include "compat.h"

#include "storage/fd.h"
#include "storage/sharedfileset.h"

/* Creates a named file of a set, or opens one for reading.  With no set, creates a private file. */
extern File spill_open(SharedFileSet *files, const char *name, bool creates);

extern void spill_write(File file, char *data, size_t size, int64 offset);
extern void spill_read(File file, char *data, size_t size, int64 offset);

#endif
