/*
 * distinct.c
 *		How many values a column has, from a sample of runs of neighbouring rows.
 */
#include "scan/distinct.h"

#include "common/hashfn.h"
#include "port/pg_bitutils.h"
#include "utils/datum.h"

struct DistinctCounter
{
	ValueType type;
	StringInfoData draws; /* the hash of each run's value */
	double batches;
	double nulls;
	int64 least; /* of integers */
	int64 greatest;
};

DistinctCounter *
distinct_create(Oid type)
{
	DistinctCounter *counter = palloc(sizeof(DistinctCounter));

	*counter = (DistinctCounter){
		.type = value_type(type, -1), .least = PG_INT64_MAX, .greatest = PG_INT64_MIN};
	initStringInfo(&counter->draws);
	return counter;
}

/* Values that are equal but spelled otherwise count as different. */
static uint32
hash_at(const ValueType *type, const Column *column, int row)
{
	Value value = column->values[row];

	if (type->kind == VALUE_TEXT)
		return hash_bytes((const unsigned char *) value.text, column->sizes[row]);
	if (type->kind == VALUE_DATUM)
		return datum_image_hash(value.datum, type->by_value, type->length);
	return murmurhash32((uint32) value.integer ^ murmurhash32((uint64) value.integer >> 32));
}

void
distinct_add(DistinctCounter *counter, const Column *column, int rows)
{
	int count = 0;

	enlargeStringInfo(&counter->draws, rows * (int) sizeof(uint32));

	uint32 *draws = (uint32 *) (counter->draws.data + counter->draws.len);

	for (int row = 0; row < rows; row++)
	{
		if (column->nulls[row])
		{
			counter->nulls++;
			continue;
		}
		draws[count] = hash_at(&counter->type, column, row);
		count += count == 0 || draws[count] != draws[count - 1];
		counter->least = Min(counter->least, column->values[row].integer);
		counter->greatest = Max(counter->greatest, column->values[row].integer);
	}
	counter->draws.len += count * (int) sizeof(uint32);
	counter->batches += count > 0;
}

/* By the estimator of Haas and Stokes, which ANALYZE uses too. */
double
distinct_estimate(const DistinctCounter *counter, double scale, bool has_range)
{
	const uint32 *draws = (const uint32 *) counter->draws.data;
	int count = counter->draws.len / (int) sizeof(uint32);

	if (count == 0)
		return 0;

	uint32 mask = pg_nextpower2_32(2 * count) - 1;
	uint32 *values = palloc((mask + 1) * sizeof(uint32));
	int *times = palloc0((mask + 1) * sizeof(int));
	double seen = 0;
	double seen_once = 0;

	for (int i = 0; i < count; i++)
	{
		uint32 at = draws[i] & mask;

		while (times[at] > 0 && values[at] != draws[i])
			at = (at + 1) & mask;
		values[at] = draws[i];
		times[at]++;
		seen += times[at] == 1;
		seen_once += (times[at] == 1) - (times[at] == 2);
	}

	/* A batch starts a run only in the sample. */
	double runs = Max((count - counter->batches + 1) * scale, count);
	double estimate = count * seen / (count - seen_once + seen_once * count / runs);

	if (has_range && counter->type.kind == VALUE_INTEGER)
		estimate = Min(estimate, (double) counter->greatest - (double) counter->least + 1);
	return Max(estimate, seen);
}

double
distinct_nulls(const DistinctCounter *counter)
{
	return counter->nulls;
}
