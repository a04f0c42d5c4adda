/*
 * percentiles.c
 *		The results of the aggregates that ask for places in the order of a group.
 */
#include "aggregate/percentiles.h"

#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/lsyscache.h"

#include "aggregate/calls.h"

static const Const *
fractions_argument(const Aggref *call)
{
	return call->aggdirectargs ? linitial(call->aggdirectargs)
							   : (Const *) lsecond_node(TargetEntry, call->args)->expr;
}

/* NULL for an array that has a null, or is not a plain list. */
static const double *
read_fractions(const Const *argument, double *only, int *count)
{
	if (argument->consttype == FLOAT8OID)
	{
		*only = DatumGetFloat8(argument->constvalue);
		*count = 1;
		return only;
	}

	ArrayType *array = DatumGetArrayTypeP(argument->constvalue);

	if (ARR_NDIM(array) != 1 || ARR_LBOUND(array)[0] != 1 || ARR_HASNULL(array))
		return NULL;
	*count = ARR_DIMS(array)[0];
	return (const double *) ARR_DATA_PTR(array);
}

bool
percentiles_are_plain(const Aggref *call, bool allows_ends)
{
	const Const *argument = fractions_argument(call);
	double only;
	int count = 0;

	if (!IsA(argument, Const) || argument->constisnull)
		return false;

	const double *fractions = read_fractions(argument, &only, &count);

	for (int i = 0; i < count; i++)
		if (!(allows_ends ? fractions[i] >= 0 && fractions[i] <= 1
						  : fractions[i] > 0 && fractions[i] < 1))
			return false;
	return count > 0;
}

Datum
percentiles_of(void *values, const Parts *parts, Percentile percentile)
{
	const Const *argument = fractions_argument(parts->call);
	double only;
	int count = 0;
	const double *fractions = read_fractions(argument, &only, &count);

	if (fractions == &only)
		return percentile(values, parts, only);

	Datum *results = palloc(count * sizeof(Datum));

	for (int i = 0; i < count; i++)
		results[i] = percentile(values, parts, fractions[i]);
	return aggregate_array(parts, results, NULL, count);
}

Datum
percentiles_of_bag(const Parts *parts, int row, Percentile percentile)
{
	Ranks ranks = ranks_open(parts, row);

	return percentiles_of(&ranks, parts, percentile);
}

bool
percentiles_accept(const Aggref *call)
{
	const Node *input = (Node *) linitial_node(TargetEntry, call->args)->expr;
	ValueType type = value_type(exprType(input), exprTypmod(input));

	return ranks_takes(&type) && percentiles_are_plain(call, true);
}

static Datum
value_at(Ranks *ranks, const Parts *parts, int64 place)
{
	return ranks_datum(
		&parts->state->type,
		ranks_at(ranks, parts->order[0].descending ? ranks->count - 1 - place : place));
}

static Datum
discrete(void *values, const Parts *parts, double fraction)
{
	Ranks *ranks = values;

	return value_at(ranks, parts, Max((int64) ceil(fraction * (double) ranks->count), 1) - 1);
}

static Datum
continuous(void *values, const Parts *parts, double fraction)
{
	Ranks *ranks = values;
	double place = fraction * (double) (ranks->count - 1);
	double before = DatumGetFloat8(value_at(ranks, parts, (int64) place));

	if (place == floor(place))
		return Float8GetDatum(before);

	double after = DatumGetFloat8(value_at(ranks, parts, (int64) place + 1));

	return Float8GetDatum(before + (place - floor(place)) * (after - before));
}

Datum
percentiles_finish(const Parts *parts, int row, int variant, bool *is_null)
{
	return percentiles_of_bag(parts, row, variant ? discrete : continuous);
}
