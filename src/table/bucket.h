/*
 * bucket.h
 *		Hive's buckets: which one a row belongs in, and which one a file holds.
 *
 * A scan trusts the names in a directory only if every bucket has equally many files there.  So
 * whoever writes there adds a file to each bucket, be it empty.
 */
#ifndef HIVE_TABLE_BUCKET_H
#define HIVE_TABLE_BUCKET_H

#include "table/table.h"
#include "value/column.h"
#include "value/hive_type.h"

/* 1582-10-15, in days from 2000. */
#define BUCKET_FIRST_GREGORIAN_DAY (-152384)

typedef struct BucketKey
{
	AttrNumber attribute;
	ValueType type;
	HiveKind kind;
	bool has_hash; /* Hive's hash of the type is known, in the table's version */
} BucketKey;

/* Hive puts NULL before every value, and orders texts by their bytes. */
typedef struct BucketSortKey
{
	AttrNumber attribute;
	bool descending;
	bool nulls_first;
} BucketSortKey;

typedef struct Buckets
{
	int count;
	int version;
	int key_count;
	BucketKey *keys;
	int sort_count;
	BucketSortKey *sort_keys;
} Buckets;

/* NULL if the table has none.  Raises an error if the bucket options don't fit the columns. */
extern Buckets *buckets_describe(const Table *table);

/* Raises an error unless each key has a hash.  A table that fails this can still be read. */
extern void buckets_check_writable(const Table *table, const Buckets *buckets);

/*
 * Puts each selected row's bucket in numbers[row].  "columns" has a column for each key.  The
 * current memory context serves for scratch.
 */
extern void buckets_of_rows(const Buckets *buckets, const Column *const *columns, Selection rows,
							uint32 *numbers);

/* The parts of that: the hash of one key's value, a row's hash so far, and its bucket. */
extern uint32 bucket_hash_value(const Buckets *buckets, int key, Value value, int32 size);
extern uint32 bucket_hash_scalar(HiveKind kind, Value value, int32 size); /* in version 1 */
#define BUCKET_NULL_HASH 0
#define bucket_hash_add(hash, next) (31 * (uint32) (hash) + (uint32) (next))
#define bucket_of_hash(buckets, hash) (((hash) &PG_INT32_MAX) % (uint32) (buckets)->count)

/*
 * The bucket that the last part of a path stands for, or -1.  It may be past a table's count.  Names are
 * like 000003_0, which anything that starts with "_" or "." may follow.
 */
extern int bucket_of_file(const char *name);

#endif
