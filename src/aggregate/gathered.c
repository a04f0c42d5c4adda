/*
 * gathered.c
 *		Unpacks the records of a group, sorts them if the call asks for that, and joins their values.
 */
#include "aggregate/gathered.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "aggregate/calls.h"

typedef struct Entry
{
	uint64 prefix; /* of the first sort key: if two differ, they decide */
	const Cell *cells;
} Entry;

/* Records that tie stay in the order that they came. */
static int
order_records(const Cell *left, const Cell *right, const Parts *parts)
{
	for (const OrderKey *key = parts->order; key < parts->order + parts->order_count; key++)
	{
		int order = order_compare(key, left[key->column], right[key->column]);

		if (order != 0)
			return order;
	}
	return (left > right) - (left < right);
}

#define ST_SORT sort_items
#define ST_ELEMENT_TYPE Entry
#define ST_COMPARE_ARG_TYPE const Parts
#define ST_COMPARE(one, other, parts) \
	((one)->prefix != (other)->prefix ? ((one)->prefix < (other)->prefix ? -1 : 1) \
									  : order_records((one)->cells, (other)->cells, parts))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* The columns of each record, side by side. */
static Cell *
unpack(const Parts *parts, int row, size_t *count)
{
	Layout layouts[PACKING_LAYOUTS] = {state_record_layout(parts->state)};
	const size_t width = layouts[0].count;
	const char *data = parts->columns[0]->values[row].text;
	const char *end = data + parts->columns[0]->sizes[row];
	Arena arena = {.memory = CurrentMemoryContext};
	Cell *cells = NULL;
	size_t capacity = 0;
	int layout;

	for (*count = 0; data < end;)
	{
		size_t taken = packing_unpack(&data, end, layouts, &layout, parts->spare, &arena);

		CHECK_FOR_INTERRUPTS();
		if (cells == NULL || *count + taken > capacity)
		{
			capacity = Max(*count + taken, 2 * capacity);
			cells = cells ? repalloc_huge(cells, capacity * width * sizeof(Cell))
						  : palloc(capacity * width * sizeof(Cell));
		}
		for (size_t i = 0; i < width; i++)
		{
			const Column *column = parts->spare[i];

			for (size_t at = 0; at < taken; at++)
				cells[(*count + at) * width + i] = cell_at(column, at);
		}
		*count += taken;
	}
	return cells;
}

/* The first cell of each is its value. */
static Entry *
items_of(const Parts *parts, int row, bool skips_nulls, size_t *count)
{
	size_t width = state_record_layout(parts->state).count;
	size_t records;
	const Cell *cells = unpack(parts, row, &records);
	Entry *items = palloc_extended(records * sizeof(Entry), MCXT_ALLOC_HUGE);

	for (*count = 0; records-- > 0; cells += width)
		if (!skips_nulls || !cells->is_null)
			items[(*count)++] =
				(Entry){parts->order_count > 0 ? order_rough_word(parts->order, parts->order->form,
																  cells[parts->order->column])
											   : 0,
						cells};
	if (parts->order_count > 0)
		sort_items(items, *count, parts);
	return items;
}

Datum
gathered_array(const Parts *parts, int row, int variant, bool *is_null)
{
	const ValueType *type = state_record_layout(parts->state).types;
	size_t count;
	const Entry *items = items_of(parts, row, variant, &count);
	Datum *values = palloc_extended(count * (sizeof(Datum) + sizeof(bool)), MCXT_ALLOC_HUGE);
	bool *nulls = (bool *) (values + count);

	*is_null = count == 0 && !variant;
	for (size_t i = 0; i < count; i++)
	{
		Cell cell = *items[i].cells;

		nulls[i] = cell.is_null;
		values[i] = cell.is_null ? 0 : value_to_datum(type, cell.value, cell.size);
	}
	return aggregate_array(parts, values, nulls, (int) count);
}

static const Const *
separator_of(const Aggref *call)
{
	return (Const *) lsecond_node(TargetEntry, call->args)->expr;
}

bool
gathered_accepts_text(const Aggref *call)
{
	return IsA(separator_of(call), Const) && !separator_of(call)->constisnull;
}

Datum
gathered_text(const Parts *parts, int row, int variant, bool *is_null)
{
	const text *separator = DatumGetTextPP(separator_of(parts->call)->constvalue);
	const size_t gap = VARSIZE_ANY_EXHDR(separator);
	size_t count;
	const Entry *items = items_of(parts, row, true, &count);
	size_t size = VARHDRSZ;

	*is_null = count == 0;
	for (size_t i = 0; i < count; i++)
		size += items[i].cells->size + (i > 0 ? gap : 0);
	if (!AllocSizeIsValid(size + 2 * PADDING))
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the result of string_agg would take more than 1 GB"),
				errhint("Group by more keys, or filter the rows."));

	text *joined = palloc(size + TEXT_PADDING);
	char *out = VARDATA(joined);

	SET_VARSIZE(joined, size);
	for (size_t i = 0; i < count; out += items[i++].cells->size)
	{
		if (i > 0)
			out = (char *) memcpy(out, VARDATA_ANY(separator), gap) + gap;
		copy_padded(out, items[i].cells->value.text, items[i].cells->size);
	}
	return PointerGetDatum(joined);
}
