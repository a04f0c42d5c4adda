/*
 * row_sort.c
 *		Sorts rows of the finished row, the sort keys and perhaps a tag.
 */
#include "write/row_sort.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "executor/nodeHash.h"
#include "parser/parse_oper.h"
#include "utils/lsyscache.h"

#include "order/run_pool.h"

/* So many rows ahead, their bytes are asked for. */
#define LOOKAHEAD 12

enum
{
	BYTES_COLUMN,
	FIRST_KEY_COLUMN,
};

struct RowSort
{
	const OrderKey *keys; /* over the caller's columns */
	int key_count;
	Ordering ordering;
	const Column **columns;
	Column *tags; /* NULL if there are none; otherwise the last column */
	Column *bytes;
	Sorter *sorter;
	Shuffle *pool; /* NULL if the process works alone */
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

static RowSort *
create(const OrderKey *keys, int count, TagRole role, size_t bytes, const ShuffleVenue *venue)
{
	RowSort *sort = palloc0(sizeof(RowSort));
	int tag_column = FIRST_KEY_COLUMN + count;
	bool has_tags = role != TAG_NONE;
	ValueType *types = palloc((tag_column + 1) * sizeof(ValueType));
	OrderKey *own = palloc((1 + count) * sizeof(OrderKey));
	OrderKey *next = own + (role == TAG_COMES_FIRST);

	types[tag_column] = value_type(INT8OID, -1);
	types[BYTES_COLUMN] = value_type(TEXTOID, -1);
	for (int i = 0; i < count; i++, next++)
	{
		*next = keys[i];
		next->column = FIRST_KEY_COLUMN + i;
		types[next->column] = next->type;
	}
	*(role == TAG_COMES_FIRST ? own : next) = key_for(tag_column, INT8OID, false, false);
	sort->keys = keys;
	sort->key_count = count;
	sort->ordering = (Ordering){{tag_column + has_tags, types}, own, count + has_tags};
	sort->columns = palloc((tag_column + 1) * sizeof(Column *));
	sort->columns[tag_column] = sort->tags = has_tags ? column_create() : NULL;
	sort->columns[BYTES_COLUMN] = sort->bytes = column_create();
	sort->sorter =
		sorter_create(&sort->ordering, bytes, venue ? venue->files : NULL, &sort->spilled);
	sort->pool = venue ? run_pool_create(venue) : NULL;
	return sort;
}

RowSort *
row_sort_create(const Table *table, const Buckets *buckets, TagRole role, int kilobytes)
{
	OrderKey *keys = palloc(buckets->sort_count * sizeof(OrderKey));

	if (buckets->sort_count > ORDER_MAX_KEYS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("rows cannot be sorted by more than %d columns", ORDER_MAX_KEYS),
				errhint("Name fewer columns in the option \"sorted_by\"."));
	for (int i = 0; i < buckets->sort_count; i++)
	{
		const BucketSortKey *key = &buckets->sort_keys[i];

		keys[i] = key_for(key->attribute - 1, table_attribute(table, key->attribute)->atttypid,
						  key->descending, key->nulls_first);
	}
	return create(keys, buckets->sort_count, role, (size_t) kilobytes * 1024, NULL);
}

RowSort *
row_sort_create_shared(const OrderKey *keys, int count, const ShuffleVenue *venue)
{
	return create(keys, count, TAG_NONE, get_hash_memory_limit(), venue);
}

void
row_sort_put(RowSort *sort, int row, int64 tag, const char *bytes, size_t length)
{
	if (sort->tags != NULL)
		cell_put(sort->tags, row, (Cell){.value.integer = tag});
	cell_put(sort->bytes, row, (Cell){{.text = bytes}, (int32) length, false});
}

void
row_sort_add(RowSort *sort, const Column *const *columns, Selection rows)
{
	for (int i = 0; i < sort->key_count; i++)
		sort->columns[FIRST_KEY_COLUMN + i] = columns[sort->keys[i].column];
	sorter_add(sort->sorter, sort->columns, rows);
}

void
row_sort_give(RowSort *sort)
{
	run_pool_give(sort->pool, sort->sorter);
}

void
row_sort_take(RowSort *sort)
{
	run_pool_take(sort->pool, sort->sorter);
	shuffle_destroy(sort->pool);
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

	const Pile *pile = waiting->pile;
	const PileColumn *all_bytes = &pile->columns[BYTES_COLUMN];
	uint32 number = pile_row(pile->items[waiting->first++]);
	Cell bytes = pile_cell(all_bytes, number);

	if (waiting->first + LOOKAHEAD < waiting->end)
		pile_prefetch(pile_cell(all_bytes, pile_row(pile->items[waiting->first + LOOKAHEAD])));
	*row = (SortedRow){0, bytes.value.text, bytes.size};
	if (sort->tags != NULL)
		row->tag =
			pile_cell(&pile->columns[FIRST_KEY_COLUMN + sort->key_count], number).value.integer;
	return true;
}
