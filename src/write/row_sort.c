/*
 * row_sort.c
 *		Sorts rows of a tag, the finished row and the sort keys.
 */
#include "write/row_sort.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "parser/parse_oper.h"
#include "utils/lsyscache.h"

#include "order/sorter.h"

enum
{
	TAG_COLUMN,
	BYTES_COLUMN,
	FIRST_KEY_COLUMN,
};

struct RowSort
{
	const Buckets *buckets;
	Ordering ordering;
	const Column **columns;
	Column *tags;
	Column *bytes;
	Sorter *sorter;
	Stretch waiting;
	int64 spilled;
};

static OrderKey
key_for(int column, Oid type, bool descending, bool nulls_first)
{
	Oid less;
	Oid greater;

	get_sort_group_operators(type, true, false, true, &less, NULL, &greater, NULL);
	return order_key(column, value_type(type, -1), descending ? greater : less,
					 type_is_collatable(type) ? C_COLLATION_OID : InvalidOid, nulls_first);
}

RowSort *
row_sort_create(const Table *table, const Buckets *buckets, TagRole role, int kilobytes)
{
	RowSort *sort = palloc0(sizeof(RowSort));
	int count = FIRST_KEY_COLUMN + buckets->sort_count;
	ValueType *types = palloc(count * sizeof(ValueType));
	OrderKey *keys = palloc((1 + buckets->sort_count) * sizeof(OrderKey));
	OrderKey *next = keys + (role == TAG_COMES_FIRST);

	if (buckets->sort_count >= ORDER_MAX_KEYS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("rows cannot be sorted by more than %d columns", ORDER_MAX_KEYS - 1),
				errhint("Name fewer columns in the option \"sorted_by\"."));
	types[TAG_COLUMN] = value_type(INT8OID, -1);
	types[BYTES_COLUMN] = value_type(TEXTOID, -1);
	for (int i = 0; i < buckets->sort_count; i++, next++)
	{
		const BucketSortKey *key = &buckets->sort_keys[i];

		*next = key_for(FIRST_KEY_COLUMN + i, table_attribute(table, key->attribute)->atttypid,
						key->descending, key->nulls_first);
		types[FIRST_KEY_COLUMN + i] = next->type;
	}
	*(role == TAG_COMES_FIRST ? keys : next) = key_for(TAG_COLUMN, INT8OID, false, false);
	sort->buckets = buckets;
	sort->ordering = (Ordering){{count, types}, keys, 1 + buckets->sort_count};
	sort->columns = palloc(count * sizeof(Column *));
	sort->tags = column_create();
	sort->bytes = column_create();
	sort->sorter = sorter_create(&sort->ordering, (size_t) kilobytes * 1024, NULL, &sort->spilled);
	return sort;
}

void
row_sort_put(RowSort *sort, int row, SortedRow finished)
{
	cell_put(sort->tags, row, (Cell){.value.integer = finished.tag});
	cell_put(sort->bytes, row, (Cell){{.text = finished.bytes}, (int32) finished.length, false});
}

void
row_sort_add(RowSort *sort, const Column *const *columns, Selection rows)
{
	sort->columns[TAG_COLUMN] = sort->tags;
	sort->columns[BYTES_COLUMN] = sort->bytes;
	for (int i = 0; i < sort->buckets->sort_count; i++)
		sort->columns[FIRST_KEY_COLUMN + i] = columns[sort->buckets->sort_keys[i].attribute - 1];
	sorter_add(sort->sorter, sort->columns, rows);
}

bool
row_sort_next(RowSort *sort, SortedRow *row)
{
	Stretch *waiting = &sort->waiting;

	if (waiting->first == waiting->end && !sorter_next(sort->sorter, waiting))
	{
		*waiting = (Stretch){0};
		sorter_close(sort->sorter);
		sorter_reset(sort->sorter);
		return false;
	}

	uint32 number = pile_row(waiting->pile->items[waiting->first++]);
	Cell bytes = pile_cell(&waiting->pile->columns[BYTES_COLUMN], number);

	*row = (SortedRow){pile_cell(&waiting->pile->columns[TAG_COLUMN], number).value.integer,
					   bytes.value.text, bytes.size};
	return true;
}
