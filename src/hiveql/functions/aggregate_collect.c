/*
 * aggregate_collect.c
 *		collect_list and collect_set: the values that are not null, in the order that they came.
 */
#include "hiveql/functions/aggregate.h"

#include "common/hashfn.h"
#include "utils/array.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "aggregate/gathered.h"

/* A set of up to this many values is searched from end to end. */
#define SMALL_SET 8

typedef struct Collection
{
	TypeCacheEntry *type;
	int count;
	int capacity; /* a power of two */
	Datum *values;

	/* Only in a set. */
	uint32 *hashes;
	int *slots; /* twice the capacity: a value's place plus one, or 0 */
} Collection;

static Collection *
create_collection(Oid type, bool is_set)
{
	Collection *collection = palloc0(sizeof(Collection));

	collection->type = lookup_type_cache(type, TYPECACHE_EQ_OPR_FINFO | TYPECACHE_HASH_PROC_FINFO);
	collection->capacity = 4;
	collection->values = palloc(collection->capacity * sizeof(Datum));
	collection->hashes = is_set ? palloc(collection->capacity * sizeof(uint32)) : NULL;
	return collection;
}

/* Values of a type that can't be hashed, such as json, are the same if their bytes are. */
static uint32
hash_value(TypeCacheEntry *type, Oid collation, Datum value)
{
	return OidIsValid(type->hash_proc)
			   ? DatumGetUInt32(FunctionCall1Coll(&type->hash_proc_finfo, collation, value))
			   : datum_image_hash(value, type->typbyval, type->typlen);
}

static bool
are_same(TypeCacheEntry *type, Oid collation, Datum one, Datum other)
{
	return OidIsValid(type->hash_proc)
			   ? DatumGetBool(FunctionCall2Coll(&type->eq_opr_finfo, collation, one, other))
			   : datum_image_eq(one, other, type->typbyval, type->typlen);
}

#define next_slot(set, slot) (((slot) + 1) & (2 * (uint32) (set)->capacity - 1))

static bool
contains(const Collection *set, Oid collation, Datum value, uint32 hash)
{
	if (set->slots == NULL)
	{
		for (int i = 0; i < set->count; i++)
			if (set->hashes[i] == hash && are_same(set->type, collation, set->values[i], value))
				return true;
		return false;
	}
	for (uint32 slot = next_slot(set, hash); set->slots[slot] != 0; slot = next_slot(set, slot))
	{
		int i = set->slots[slot] - 1;

		if (set->hashes[i] == hash && are_same(set->type, collation, set->values[i], value))
			return true;
	}
	return false;
}

static void
index_value(Collection *set, int i)
{
	uint32 slot = next_slot(set, set->hashes[i]);

	while (set->slots[slot] != 0)
		slot = next_slot(set, slot);
	set->slots[slot] = i + 1;
}

static void
grow(Collection *collection)
{
	if ((size_t) collection->capacity * 2 > MaxArraySize)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("cannot collect more than %d values", collection->capacity));
	collection->capacity *= 2;
	collection->values = repalloc(collection->values, collection->capacity * sizeof(Datum));
	if (collection->hashes == NULL)
		return;
	collection->hashes = repalloc(collection->hashes, collection->capacity * sizeof(uint32));
	if (collection->capacity <= SMALL_SET)
		return;
	if (collection->slots != NULL)
		pfree(collection->slots);
	collection->slots = palloc0(2 * sizeof(int) * collection->capacity);
	for (int i = 0; i < collection->count; i++)
		index_value(collection, i);
}

static void
add_value(Collection *collection, Oid collation, Datum value, MemoryContext memory)
{
	TypeCacheEntry *type = collection->type;
	uint32 hash = collection->hashes ? hash_value(type, collation, value) : 0;

	if (collection->hashes != NULL && contains(collection, collation, value, hash))
		return;

	MemoryContext caller = MemoryContextSwitchTo(memory);

	if (collection->count == collection->capacity)
		grow(collection);
	collection->values[collection->count] = type->typlen == -1
												? PointerGetDatum(PG_DETOAST_DATUM_COPY(value))
												: datumCopy(value, type->typbyval, type->typlen);
	if (collection->hashes != NULL)
	{
		collection->hashes[collection->count] = hash;
		if (collection->slots != NULL)
			index_value(collection, collection->count);
	}
	collection->count++;
	MemoryContextSwitchTo(caller);
}

static Collection *
first_state(FunctionCallInfo fcinfo, const Collection *like, bool is_set, MemoryContext memory)
{
	if (!PG_ARGISNULL(0))
		return aggregate_state(0);

	MemoryContext caller = MemoryContextSwitchTo(memory);
	Collection *collection = create_collection(
		like ? like->type->type_id : get_fn_expr_argtype(fcinfo->flinfo, 1), is_set);

	MemoryContextSwitchTo(caller);
	return collection;
}

static Datum
step(FunctionCallInfo fcinfo, bool is_set)
{
	MemoryContext memory = aggregate_memory(fcinfo);
	Collection *collection = first_state(fcinfo, NULL, is_set, memory);

	if (!PG_ARGISNULL(1))
		add_value(collection, PG_GET_COLLATION(), PG_GETARG_DATUM(1), memory);
	PG_RETURN_POINTER(collection);
}

static Datum
combine(FunctionCallInfo fcinfo, bool is_set)
{
	MemoryContext memory = aggregate_memory(fcinfo);
	const Collection *other = aggregate_state(1);

	if (other == NULL)
		return aggregate_result(fcinfo, aggregate_state(0));

	Collection *collection = first_state(fcinfo, other, is_set, memory);

	for (int i = 0; i < other->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		add_value(collection, PG_GET_COLLATION(), other->values[i], memory);
	}
	PG_RETURN_POINTER(collection);
}

SQL_FUNCTION(hiveql_collect_list_step);
SQL_FUNCTION(hiveql_collect_set_step);
SQL_FUNCTION(hiveql_collect_list_combine);
SQL_FUNCTION(hiveql_collect_set_combine);
SQL_FUNCTION(hiveql_collect_final);
SQL_FUNCTION(hiveql_collect_receive);

Datum
hiveql_collect_list_step(PG_FUNCTION_ARGS)
{
	return step(fcinfo, false);
}

Datum
hiveql_collect_set_step(PG_FUNCTION_ARGS)
{
	return step(fcinfo, true);
}

Datum
hiveql_collect_list_combine(PG_FUNCTION_ARGS)
{
	return combine(fcinfo, false);
}

Datum
hiveql_collect_set_combine(PG_FUNCTION_ARGS)
{
	return combine(fcinfo, true);
}

/* The array is also the state's form as bytes. */
Datum
hiveql_collect_final(PG_FUNCTION_ARGS)
{
	const Collection *collection = aggregate_state(0);

	if (collection == NULL)
		PG_RETURN_ARRAYTYPE_P(construct_empty_array(get_fn_expr_argtype(fcinfo->flinfo, 1)));

	const TypeCacheEntry *type = collection->type;

	PG_RETURN_ARRAYTYPE_P(construct_array(collection->values, collection->count, type->type_id,
										  type->typlen, type->typbyval, type->typalign));
}

Datum
hiveql_collect_receive(PG_FUNCTION_ARGS)
{
	aggregate_memory(fcinfo);

	ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);
	Collection *collection = create_collection(ARR_ELEMTYPE(array), false);
	const TypeCacheEntry *type = collection->type;

	deconstruct_array(array, type->type_id, type->typlen, type->typbyval, type->typalign,
					  &collection->values, NULL, &collection->count);
	PG_RETURN_POINTER(collection);
}

OWN_AGGREGATE(hiveql_collect_list_step, hiveql_collect_final, .states = {&state_records},
			  .finish = gathered_array, .variant = true, .flags = AGGREGATE_FINISHES_ALL)
OWN_AGGREGATE(hiveql_collect_set_step, hiveql_collect_final, .states = {&state_records},
			  .finish = gathered_array, .variant = true,
			  .flags = AGGREGATE_FINISHES_ALL | AGGREGATE_DISTINCT)
