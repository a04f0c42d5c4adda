/*
 * key.c
 *		Sort keys.
 */
#include "order/key.h"

#include "catalog/pg_type.h"
#include "utils/fmgrprotos.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

static const TypeCacheEntry *
usual_order(Oid type)
{
	return lookup_type_cache(type, TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);
}

bool
order_key_is_possible(Oid type, Oid ordering)
{
	ValueType held = value_type(type, -1);

	return OidIsValid(ordering) &&
		   (held.kind == VALUE_DATUM || ordering == usual_order(held.oid)->lt_opr ||
			ordering == usual_order(held.oid)->gt_opr);
}

OrderForm
order_key_form(ValueKind kind, Oid collation)
{
	switch (kind)
	{
		case VALUE_INTEGER:
			return ORDER_INTEGER;
		case VALUE_FLOAT:
			return ORDER_FLOAT;
		case VALUE_DECIMAL:
			return ORDER_DECIMAL;
		case VALUE_TEXT:
			return OidIsValid(order_collation(collation)) ? ORDER_COLLATED : ORDER_BYTES;
		default:
			return ORDER_OTHER;
	}
}

OrderKey
order_key(int column, ValueType type, Oid ordering, Oid collation, bool nulls_first)
{
	OrderKey key = {.column = column,
					.type = type,
					.form = order_key_form(type.kind, collation),
					.nulls_first = nulls_first,
					.is_padded = type.oid == BPCHAROID};

	if (key.form == ORDER_COLLATED)
		key.collation = collation;
	if (key.form != ORDER_OTHER)
	{
		key.descending = ordering == usual_order(type.oid)->gt_opr;
		return key;
	}
	key.support = palloc0(sizeof(SortSupportData));
	key.support->ssup_cxt = CurrentMemoryContext;
	key.support->ssup_collation = collation;
	PrepareSortSupportFromOrderingOp(ordering, key.support);
	key.descending = key.support->ssup_reverse;
	key.scratch = AllocSetContextCreate(CurrentMemoryContext, "hive_fdw key", ALLOCSET_SMALL_SIZES);
	return key;
}

int
order_compare_other(const OrderKey *key, Datum left, Datum right)
{
	MemoryContext caller = MemoryContextSwitchTo(key->scratch);
	int order = key->support->comparator(left, right, key->support);

	MemoryContextSwitchTo(caller);
	if (!key->scratch->isReset)
		MemoryContextReset(key->scratch);
	return order_integers(order, 0);
}

static int64
cut_wide(Numeric numeric, int cut)
{
	Numeric shorter = DatumGetNumeric(
		DirectFunctionCall2(numeric_trunc, NumericGetDatum(numeric), Int32GetDatum(cut)));
	int64 digits;
	int32 scale;

	if (!decimal_from_numeric(shorter, &digits, &scale))
		digits = DECIMAL_LIMIT *
				 order_integers(decimal_compare_slowly((Value){.numeric = numeric}, DECIMAL_WIDE,
													   (Value){.integer = 0}, 0),
								0);
	pfree(shorter);
	return digits;
}

uint64
order_cut_decimal(Value value, int32 scale, int cut)
{
	Wide digits = scale == DECIMAL_WIDE ? cut_wide(value.numeric, cut)
				  : scale > cut			? value.integer / (int64) number_powers_of_ten[scale - cut]
										: decimal_widen(value.integer, cut - scale);

	return order_integer_word((int64) Max(Min(digits, DECIMAL_LIMIT), -DECIMAL_LIMIT));
}

void
order_rough_words(const OrderKey *key, const Column *column, Selection rows, uint64 *words)
{
	const uint64 flip = key->descending ? UINT64_MAX : 0;

	if (key->form == ORDER_INTEGER)
		foreach_row(row, rows)
			words[row_at] = order_integer_word(column->values[row].integer) ^ flip;
	else if (key->form == ORDER_FLOAT)
		foreach_row(row, rows)
			words[row_at] = order_float_word(column->values[row].real) ^ flip;
	else
		foreach_row(row, rows)
		{
			Cell cell = cell_at(column, row);

			if (cell.is_null)
				continue;
			words[row_at] =
				flip ^ (key->form == ORDER_DECIMAL
							? order_cut_decimal(cell.value, cell.size, ORDER_ROUGH_SCALE)
							: order_text_word(cell.value.text,
											  order_text_size(key, cell.value, cell.size), 0));
		}
	if (column->has_nulls)
		foreach_row(row, rows)
			if (column->nulls[row])
				words[row_at] = key->nulls_first ? 0 : UINT64_MAX;
}
