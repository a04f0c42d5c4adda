/*
 * order_key.c
 *		Sort keys.
 */
#include "vector/order_key.h"

#include "catalog/pg_type.h"
#include "utils/fmgrprotos.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "vector/decimal_math.h"

#define WORD_SCALE 6
#define BEYOND_WORDS ((Wide) 1 << 100)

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

static Wide
millionths_of(Scaled scaled)
{
	Wide unit = 1;

	if (scaled.scale <= WORD_SCALE)
		return Max(Min(scaled.digits, BEYOND_WORDS), -BEYOND_WORDS) *
			   number_powers_of_ten[WORD_SCALE - scaled.scale];
	scaled_shift(&unit, scaled.scale - WORD_SCALE);
	return scaled.digits / unit;
}

/* Of one with too many digits for a Scaled; or of NaN or an infinity. */
static Wide
millionths_of_long(Value value)
{
	Value shorter = {
		.datum = DirectFunctionCall2(numeric_trunc, value.datum, Int32GetDatum(WORD_SCALE))};
	Scaled scaled;
	Wide millionths = scaled_from(shorter, DECIMAL_WIDE, &scaled)
						  ? millionths_of(scaled)
						  : BEYOND_WORDS * decimal_compare(value, DECIMAL_WIDE, (Value){0}, 0);

	pfree(shorter.numeric);
	return millionths;
}

uint64
order_decimal_word(Value value, int32 size)
{
	Scaled scaled;
	Wide millionths =
		scaled_from(value, size, &scaled) ? millionths_of(scaled) : millionths_of_long(value);

	if (LIKELY(decimal_fits(millionths)))
		return order_integer_word((int64) millionths);

	Wide units = (millionths < 0 ? -millionths : millionths) / number_powers_of_ten[WORD_SCALE];
	int64 word = (int64) Min(DECIMAL_LIMIT + units, PG_INT64_MAX);

	return order_integer_word(millionths < 0 ? -word : word);
}

static ALWAYS_INLINE void
take_rough_words(OrderKey key, OrderForm form, const Column *column, Selection rows, uint64 *words)
{
	foreach_row(row, rows)
		words[row_at] = order_rough_word(&key, form, cell_at(column, row));
}

void
order_rough_words(const OrderKey *key, const Column *column, Selection rows, uint64 *words)
{
	if (key->form == ORDER_INTEGER)
		take_rough_words(*key, ORDER_INTEGER, column, rows, words);
	else if (key->form == ORDER_FLOAT)
		take_rough_words(*key, ORDER_FLOAT, column, rows, words);
	else
		take_rough_words(*key, key->form, column, rows, words);
}
