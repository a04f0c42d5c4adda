/*
 * table.c
 *		Inner rows of a join in memory.  Each key starts a chain of rows, from the state of its group
 *		or from its place in an array.
 */
#include "join/table.h"

#include "utils/datum.h"
#include "utils/memutils.h"

#include "value/decimal.h"

/* A group has a word for its chain, and two to four slots. */
#define GROUP_BYTES (sizeof(uint64) + 3 * sizeof(uint32))

#define BAND_BYTES (3 * sizeof(double))

/* What an interned key takes, beyond twice its bytes. */
#define INTERNED_BYTES 160
#define ALLOCATION_BYTES 24

/* An array of first rows may have this many places, or this many for each row. */
#define SMALL_SPAN (64 * 1024)
#define SPAN_PER_ROW 64
#define SPAN_PER_PARTITIONED_ROW 32

#define MAX_ROWS (PG_INT32_MAX / 2)

typedef struct JoinColumn
{
	ValueType type;
	Value *values; /* NULL if the column is only a key */
	int32 *sizes;  /* NULL for a type without them */
	bool *nulls;
	bool has_nulls; /* beyond row 0 */
} JoinColumn;

static bool
has_sizes(const ValueType *type)
{
	return type->kind == VALUE_TEXT || type->kind == VALUE_DECIMAL;
}

static ALWAYS_INLINE bool
points_to_datum(const ValueType *type, int32 size)
{
	return type->kind == VALUE_DECIMAL ? size == DECIMAL_WIDE
									   : type->kind == VALUE_DATUM && !type->by_value;
}

/* The bytes that the values point to; of a key, those beyond its first word. */
static int64
pointed_bytes(const ValueType *type, const Column *column, Selection rows, bool is_key)
{
	RowList space;
	int64 bytes = 0;

	if (type->kind == VALUE_INTEGER || type->kind == VALUE_FLOAT)
		return 0;
	rows = selection_not_null(rows, column, space);
	if (type->kind == VALUE_TEXT)
	{
		foreach_row(row, rows)
			bytes += column->sizes[row] + (is_key && column->sizes[row] >= KEY_MAX_WIDTH * 8
											   ? column->sizes[row] + INTERNED_BYTES
											   : 0);
		return bytes;
	}
	foreach_row(row, rows)
		if (points_to_datum(type, column->sizes[row]))
			bytes += (int64) datumGetSize(column->values[row].datum, false, type->length) * 3 / 2 +
					 ALLOCATION_BYTES;
	if (is_key)
		bytes += rows.count * (int64) (type->kind == VALUE_DATUM ? INTERNED_BYTES : sizeof(uint64));
	return bytes;
}

static void
measure_range(JoinSize *size, const Column *key, Selection rows)
{
	int64 least = PG_INT64_MAX;
	int64 greatest = PG_INT64_MIN;
	RowList space;

	rows = selection_not_null(rows, key, space);
	foreach_row(row, rows)
	{
		least = Min(least, key->values[row].integer);
		greatest = Max(greatest, key->values[row].integer);
	}
	size->has_range = rows.count > 0;
	size->least = least;
	size->greatest = greatest;
}

void
join_size_add_rows(JoinSize *size, const JoinSpec *spec, const Column *const *columns,
				   Selection rows)
{
	const ValueType *types = spec->inner.layouts[0].types;
	JoinSize more = {.rows = rows.count};
	size_t width =
		sizeof(uint32) + ((spec->rules & JOIN_MARKS_INNER) != 0) + (spec->band ? BAND_BYTES : 0);

	for (int i = 0; i < spec->inner.column_count; i++)
	{
		int place = spec->inner.place_of[i];

		if (place < 0)
			continue;
		width += sizeof(Value) + sizeof(bool) + has_sizes(&types[place]) * sizeof(int32);
		more.bytes += pointed_bytes(&types[place], columns[place], rows, false);
	}
	more.bytes += (int64) (rows.count * width);
	for (int i = 0; i < spec->key_count; i++)
		more.key_bytes += (int64) (rows.count * (sizeof(uint64) + (i == 0) * GROUP_BYTES)) +
						  pointed_bytes(&types[i], columns[i], rows, true);
	if (join_has_integer_key(spec))
		measure_range(&more, columns[0], rows);
	join_size_add(size, &more);
}

void
join_size_add(JoinSize *size, const JoinSize *more)
{
	size->rows += more->rows;
	size->bytes += more->bytes;
	size->key_bytes += more->key_bytes;
	if (!more->has_range)
		return;
	size->least = size->has_range ? Min(size->least, more->least) : more->least;
	size->greatest = size->has_range ? Max(size->greatest, more->greatest) : more->greatest;
	size->has_range = true;
}

static bool
fits_with_array(const JoinSize *size, const JoinSpec *spec)
{
	uint64 distance = (uint64) size->greatest - (uint64) size->least;

	return size->has_range && size->rows < MAX_ROWS &&
		   distance < (uint64) Max(SMALL_SPAN, size->rows * SPAN_PER_ROW) &&
		   size->bytes + distance * sizeof(uint32) <= spec->memory_limit;
}

bool
join_size_fits(const JoinSize *size, const JoinSpec *spec, bool is_foreseen)
{
	return (is_foreseen && fits_with_array(size, spec)) ||
		   ((size_t) (size->bytes + size->key_bytes) <= spec->memory_limit &&
			size->rows < (spec->key_count > 0 ? GROUPS_MOST : MAX_ROWS));
}

static void *
resize(JoinTable *table, void *array, size_t width)
{
	return array ? repalloc_huge(array, table->capacity * width)
				 : MemoryContextAllocHuge(table->memory, table->capacity * width);
}

static void
set_capacity(JoinTable *table, uint32 rows)
{
	const JoinShape *shape = &table->spec->inner;

	table->capacity = rows + 1;
	table->next = resize(table, table->next, sizeof(uint32));
	table->next[0] = 0;
	for (int i = 0; i < shape->column_count; i++)
	{
		if (shape->place_of[i] < 0)
			continue;

		JoinColumn *column = &table->columns[shape->place_of[i]];

		column->type = shape->layouts[0].types[shape->place_of[i]];
		column->values = resize(table, column->values, sizeof(Value));
		column->values[0].integer = 0;
		column->nulls = resize(table, column->nulls, sizeof(bool));
		column->nulls[0] = true;
		if (!has_sizes(&column->type))
			continue;
		column->sizes = resize(table, column->sizes, sizeof(int32));
		column->sizes[0] = 0;
	}
}

static JoinTable *
create_table(const JoinSpec *spec, uint32 rows)
{
	JoinTable *table = palloc0(sizeof(JoinTable));

	table->spec = spec;
	table->memory = CurrentMemoryContext;
	table->columns = palloc0(spec->inner.layouts[0].count * sizeof(JoinColumn));
	set_capacity(table, rows);
	arena_init(&table->values);
	return table;
}

/* One more place stands for every key out of range. */
static JoinTable *
with_array(JoinTable *table, const JoinSize *size, int shift)
{
	table->shift = shift;
	table->least = size->least >> shift;
	table->span = (size->greatest >> shift) - table->least + 1;
	table->firsts =
		palloc_extended((table->span + 1) * sizeof(uint32), MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);
	return table;
}

static JoinTable *
with_groups(JoinTable *table)
{
	static const uint64 empty_chain = 0;
	const JoinSpec *spec = table->spec;
	Key *keys = palloc(spec->key_count * sizeof(Key));

	for (int i = 0; i < spec->key_count; i++)
		key_init(&keys[i], &spec->key_specs[i]);
	groups_init(&table->groups, keys, spec->key_count, &empty_chain, 1);
	table->canonical = palloc(spec->key_count * sizeof(Column *));
	arena_init(&table->scratch);
	return table;
}

JoinTable *
join_table_create(const JoinSpec *spec, const JoinSize *size)
{
	JoinTable *table = create_table(spec, size ? size->rows : BATCH_ROWS);

	return size != NULL && fits_with_array(size, spec) ? with_array(table, size, 0)
													   : with_groups(table);
}

JoinTable *
join_table_create_for_partitions(const JoinSpec *spec, const JoinSize *size, int bits)
{
	JoinTable *table = create_table(spec, BATCH_ROWS);
	uint64 distance = (uint64) size->greatest - (uint64) size->least;

	return size->has_range && distance / SPAN_PER_PARTITIONED_ROW < (uint64) size->rows &&
				   (distance >> bits) * sizeof(uint32) <= spec->memory_limit / 2
			   ? with_array(table, size, bits)
			   : with_groups(table);
}

void
join_table_reset(JoinTable *table)
{
	table->count = table->key_count = 0;
	table->has_duplicates = false;
	arena_reset(&table->values);
	if (table->firsts != NULL)
		memset(table->firsts, 0, table->span * sizeof(uint32));
	else
		groups_reset(&table->groups);
}

Selection
join_keyed_rows(const JoinSpec *spec, const Column *const *keys, Selection rows, uint16 *space)
{
	for (int i = 0; i < spec->key_count; i++)
		rows = selection_not_null(rows, keys[i], space);
	return rows;
}

/* Points chains[row] at the number of the first row with its key. */
static void
find_groups(JoinTable *table, const Column *const *keys, Selection rows, char **chains)
{
	Groups *groups = &table->groups;

	arena_reset(&table->scratch);
	for (int i = 0; i < groups->key_count; i++)
		table->canonical[i] = key_canonical(&groups->keys[i], keys[i], rows, &table->scratch);
	groups_find(groups, table->canonical, rows, chains);
}

/* Makes copies that outlive the batch, whose row 0 is to be the table's row "first". */
static void
keep_column(JoinTable *table, JoinColumn *column, const Column *from, int count, uint32 first)
{
	const ValueType type = column->type;
	Value *values = memcpy(column->values + first, from->values, count * sizeof(Value));

	memcpy(column->nulls + first, from->nulls, count * sizeof(bool));
	column->has_nulls |= from->has_nulls;
	if (column->sizes != NULL)
		memcpy(column->sizes + first, from->sizes, count * sizeof(int32));
	for (int row = 0; row < count && !type.by_value; row++)
	{
		int32 size = from->sizes[row];

		if (from->nulls[row])
			continue;
		if (type.kind == VALUE_TEXT)
			values[row].text = memcpy(arena_allocate(&table->values, size), values[row].text, size);
		else if (points_to_datum(&type, size))
		{
			MemoryContext caller = MemoryContextSwitchTo(table->values.memory);

			values[row].datum = datumCopy(values[row].datum, false, type.length);
			MemoryContextSwitchTo(caller);
		}
	}
}

void
join_table_add(JoinTable *table, const Column *const *columns, int count)
{
	const uint32 first = table->count + 1;
	char *chains[BATCH_ROWS];
	RowList space;
	uint32 repeated = 0;

	table->count += count;
	if (table->count >= table->capacity)
		set_capacity(table, 2 * table->count);
	for (int i = 0; i < table->spec->inner.layouts[0].count; i++)
		if (table->columns[i].values != NULL)
			keep_column(table, &table->columns[i], columns[i], count, first);

	Selection rows = join_keyed_rows(table->spec, columns, selection_first(count), space);

	if (table->firsts == NULL)
		find_groups(table, columns, rows, chains);
	else
		foreach_row(row, rows)
			chains[row] =
				(char *) &table
					->firsts[(columns[0]->values[row].integer >> table->shift) - table->least];
	foreach_row(row, rows)
	{
		uint32 *chain = (uint32 *) chains[row];

		repeated += *chain != 0;
		table->next[first + row] = *chain;
		*chain = first + row;
	}
	table->key_count += rows.count - repeated;
	table->has_duplicates |= repeated > 0;
}

Selection
join_table_find(JoinTable *table, const Column *const *keys, Selection rows, uint32 *matches,
				uint16 *space)
{
	int count = 0;

	if (table->firsts != NULL)
	{
		const uint32 *const firsts = table->firsts;
		const Value *const values = keys[0]->values;
		const uint64 least = table->least;
		const uint64 span = table->span;
		const int shift = table->shift;

		foreach_row(row, rows)
		{
			uint64 place = (values[row].integer >> shift) - least;

			matches[row] = firsts[Min(place, span)];
		}
	}
	else
	{
		char *chains[BATCH_ROWS];

		groups_close(&table->groups);
		find_groups(table, keys, rows, chains);
		foreach_row(row, rows)
			matches[row] = *(const uint32 *) chains[row];
	}
	foreach_row(row, rows)
	{
		space[count] = row;
		count += matches[row] != 0;
	}
	return (Selection){space, count};
}

void
join_table_fetch(const JoinTable *table, AttrNumber attribute, const uint32 *places, Selection rows,
				 Column *column)
{
	const JoinColumn from = table->columns[table->spec->inner.place_of[attribute - 1]];
	bool has_nulls = false;

	column_clear(column);
	foreach_row(row, rows)
		column->values[row] = from.values[places[row]];
	if (from.sizes != NULL)
		foreach_row(row, rows)
			column->sizes[row] = from.sizes[places[row]];
	if (from.has_nulls)
		foreach_row(row, rows)
			has_nulls |= column->nulls[row] = from.nulls[places[row]];
	else if (table->spec->rules & JOIN_KEEPS_OUTER)
		foreach_row(row, rows)
			has_nulls |= column->nulls[row] = places[row] == 0;
	column->has_nulls = has_nulls;
}
