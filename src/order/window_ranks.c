/*
 * window_ranks.c
 *		The window functions that tell a row's place in its partition.
 */
#include "order/window.h"

#include "utils/fmgrprotos.h"

/* The first tiles have one row more than the others. */
static int64
tile_of(int64 place, int64 rows, int64 tiles)
{
	int64 size = rows / tiles;
	int64 in_larger = rows % tiles * (size + 1);

	return 1 + (place < in_larger ? place / (size + 1) : rows % tiles + (place - in_larger) / size);
}

void
window_ranks(Call *call, const ReelPage *page)
{
	const int64 *starts = call->framing.partitions->spans.starts;
	const int64 *ends = call->framing.partitions->spans.ends;
	const Spans *peers = &call->framing.peers->spans;
	const int64 first = page->start;
	const int count = (int) (page->end - first);
	Value *restrict out = call->spec.result->values;
	int64 rank = call->rank;

	switch (call->spec.kind)
	{
		case CALL_ROW_NUMBER:
			for (int row = 0; row < count; row++)
				out[row].integer = first + row - starts[row] + 1;
			break;
		case CALL_RANK:
			for (int row = 0; row < count; row++)
				out[row].integer = peers->starts[row] - starts[row] + 1;
			break;
		case CALL_DENSE_RANK:
			for (int row = 0; row < count; row++)
				out[row].integer = rank =
					starts[row] == first + row ? 1 : rank + (peers->starts[row] == first + row);
			call->rank = rank;
			break;
		case CALL_PERCENT_RANK:
			for (int row = 0; row < count; row++)
				out[row].real = (double) (peers->starts[row] - starts[row]) /
								(double) Max(ends[row] - starts[row] - 1, 1);
			break;
		case CALL_CUME_DIST:
			for (int row = 0; row < count; row++)
				out[row].real =
					(double) (peers->ends[row] - starts[row]) / (double) (ends[row] - starts[row]);
			break;
		default:
			for (int row = 0; row < count; row++)
				out[row].integer =
					tile_of(first + row - starts[row], ends[row] - starts[row], call->spec.number);
	}

	/* HiveQL's ranks are ints. */
	if (call->spec.output.length == sizeof(int32) && page->end > PG_INT32_MAX)
		for (int row = 0; row < count; row++)
			DirectFunctionCall1(int84, out[row].datum);
}
