/*
 * keys.c
 *		Grouping keys as machine words.
 *
 *		form		word 0						words 1 to 3
 *		word		the value					1 if it is null
 *		decimal		digits, or interned			scale + 2; 1 if it is wide, 0 if it is null
 *		text		a tag byte, then 7 bytes	up to 24 more bytes; unused ones are zero
 *		uuid		its first half				its second half; 1 if it is null
 *		other		interned, or 0 for null
 *
 * A text's tag is its size, TAG_NULL, or TAG_LONG with the interned pointer above it.
 */
#include "aggregate/keys.h"

#include "catalog/pg_type.h"
#include "common/pg_prng.h"
#include "utils/datum.h"
#include "utils/float.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"
#include "utils/uuid.h"

#include "vector/order.h"

#define TAG_LONG 0xFE
#define TAG_NULL 0xFF
#define INLINE_TEXT (KEY_MAX_WIDTH * 8 - 1)

/* Long texts are read in steps of this size. */
#define STRIDE 32
StaticAssertDecl(INLINE_TEXT + 1 >= STRIDE, "an interned text must be long");

/* The bytes of a text or of a wide numeric, or else a value of the key's type. */
typedef struct Atom
{
	Value value;
	int32 size;
} Atom;

typedef struct Interned
{
	Atom *atom;
	uint32 hash;
	char status;
} Interned;

static ALWAYS_INLINE uint64
hash_pair(const char *text, uint64 hash, uint64 other)
{
	return key_mix(load_word(text) ^ hash, load_word(text + 8) ^ other);
}

/* The last stride overlaps the one before it, so texts of up to two take the same branches. */
static ALWAYS_INLINE uint64
hash_long_text(uint64 seed, const char *text, uint32 size)
{
	const char *last = text + size - STRIDE;
	const uint64 other = seed * KEY_MULTIPLIER;
	uint64 left = seed + size;
	uint64 right = ~left;

	do
	{
		left = hash_pair(text, left, other);
		right = hash_pair(text + 16, right, other);
	} while ((text += STRIDE) < last);
	return hash_pair(last, left, other) + hash_pair(last + 16, right, other);
}

static ALWAYS_INLINE bool
same_long_texts(const char *left, const char *right, uint32 size)
{
	uint64 difference = 0;

	if (size > 2 * STRIDE)
		return memcmp(left, right, size) == 0;
#pragma GCC unroll 4
	for (uint32 at = 0; at < STRIDE; at += 8)
		difference |= (load_word(left + at) ^ load_word(right + at)) |
					  (load_word(left + size - 8 - at) ^ load_word(right + size - 8 - at));
	return difference == 0;
}

static ALWAYS_INLINE uint64
hash_text(uint64 seed, const char *text, uint32 size)
{
	uint64 hash = seed + size;
	uint64 other = seed * KEY_MULTIPLIER;

	if (UNLIKELY(size > 16))
	{
		if (size >= STRIDE)
			return hash_long_text(seed, text, size);
		hash = hash_pair(text, hash, other);
		text += 16;
		size -= 16;
	}
	return key_mix((load_word(text) & first_bytes(size)) ^ hash,
				   (load_word(text + 8) & next_bytes(size)) ^ other);
}

static uint64
hash_other(Key *key, Atom atom)
{
	MemoryContext caller = MemoryContextSwitchTo(key->scratch);
	Datum hash = FunctionCall1Coll(&key->hash_function, key->collation,
								   value_to_datum(&key->type, atom.value, atom.size));

	MemoryContextSwitchTo(caller);
	MemoryContextReset(key->scratch);
	return DatumGetUInt32(hash);
}

static bool
atoms_equal(Key *key, const Atom *left, const Atom *right)
{
	if (key->form != KEY_OTHER)
		return left->size == right->size &&
			   memcmp(left->value.text, right->value.text, left->size) == 0;

	MemoryContext caller = MemoryContextSwitchTo(key->scratch);
	Datum equal = FunctionCall2Coll(&key->equal_function, key->collation,
									value_to_datum(&key->type, left->value, left->size),
									value_to_datum(&key->type, right->value, right->size));

	MemoryContextSwitchTo(caller);
	MemoryContextReset(key->scratch);
	CHECK_FOR_INTERRUPTS();
	return DatumGetBool(equal);
}

/* A wide numeric has no padding after it, so it takes the hash function of its type. */
static uint64
hash_atom(Key *key, uint64 seed, Atom atom)
{
	if (key->form == KEY_TEXT)
		return hash_text(seed, atom.value.text, atom.size);
	if (key->form == KEY_DECIMAL)
		atom.size = DECIMAL_WIDE;
	return key_mix(hash_other(key, atom) ^ seed, KEY_MULTIPLIER);
}

#define SH_PREFIX interned
#define SH_ELEMENT_TYPE Interned
#define SH_KEY_TYPE Atom *
#define SH_KEY atom
#define SH_HASH_KEY(table, atom) \
	((uint32) hash_atom((table)->private_data, ((Key *) (table)->private_data)->seed, *(atom)))
#define SH_EQUAL(table, left, right) atoms_equal((table)->private_data, left, right)
#define SH_STORE_HASH
#define SH_GET_HASH(table, entry) ((entry)->hash)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

static const Atom *
intern_hashed(Key *key, Atom atom, uint32 hash)
{
	bool found;

	if (key->is_closed)
	{
		static const Atom stranger;
		const Interned *known = interned_lookup_hash(key->interned, &atom, hash);

		return known ? known->atom : &stranger;
	}

	Interned *entry = interned_insert_hash(key->interned, &atom, hash, &found);

	if (found)
		return entry->atom;

	bool is_datum = key->type.kind == VALUE_DATUM;
	size_t size = !is_datum			   ? (size_t) atom.size
				  : key->type.by_value ? 0
									   : datumGetSize(atom.value.datum, false, key->type.length);

	key->interned_count++;
	entry->atom = arena_allocate_aligned(&key->copies, sizeof(Atom) + size);
	*entry->atom = atom;
	if (!is_datum || !key->type.by_value)
		entry->atom->value.text = memcpy(entry->atom + 1, atom.value.text, size);
	return entry->atom;
}

/* The table stays half empty, so that nearly every entry is in one of its first two places. */
static void
reserve_entries(Key *key, MemoryContext memory)
{
	if (key->interned == NULL)
	{
		key->interned = interned_create(memory, Max(key->interned_count * 3 / 2, 16), key);
		key->interned_count = 0;
		key->copies = (Arena){.memory = memory};
	}
	if (key->interned->members > key->interned->size / 2)
		interned_grow(key->interned, 2 * key->interned->size);
}

static const Atom *
intern(Key *key, Atom atom, MemoryContext memory)
{
	reserve_entries(key, memory);
	return intern_hashed(key, atom, (uint32) hash_atom(key, key->seed, atom));
}

/*
 * For the texts at some places of a selection.  The entry of each is asked for, then its copy, and
 * only then are they compared, so that many wait for memory at once.
 */
static void
intern_texts(Key *key, const Column *column, Selection rows, Selection places, uint64 *words,
			 size_t stride, MemoryContext memory)
{
	uint32 hashes[BATCH_ROWS];
	const Atom *guesses[BATCH_ROWS];

	reserve_entries(key, memory);
	foreach_row(place, places)
	{
		size_t row = rows.rows[place];

		hashes[place] =
			(uint32) hash_long_text(key->seed, column->values[row].text, column->sizes[row]);
		__builtin_prefetch(&key->interned->data[hashes[place] & key->interned->sizemask]);
	}
	foreach_row(place, places)
	{
		const Interned *first = &key->interned->data[hashes[place] & key->interned->sizemask];
		const Interned *second =
			&key->interned->data[(hashes[place] + 1) & key->interned->sizemask];
		const Interned *entry = first + (second - first) * (first->hash != hashes[place]);

		/* No entry is ever deleted, so an empty one is still zeros. */
		guesses[place] = entry->atom;
		__builtin_prefetch(entry->atom);
		__builtin_prefetch((const void *) ((uintptr_t) entry->atom + sizeof(Atom) +
										   column->sizes[rows.rows[place]]));
	}
	foreach_row(place, places)
	{
		Atom atom = {column->values[rows.rows[place]], column->sizes[rows.rows[place]]};
		const Atom *copy = guesses[place];

		if (copy == NULL || copy->size != atom.size ||
			!same_long_texts((const char *) (copy + 1), atom.value.text, atom.size))
			copy = intern_hashed(key, atom, hashes[place]);
		words[place * stride] = little_endian((uintptr_t) copy << 8 | TAG_LONG);
	}
}

void
key_init(Key *key, const KeySpec *spec)
{
	const ValueType *type = &spec->type;
	Oid operand;
	Oid hash_function;

	op_input_types(spec->equality, &operand, &(Oid){0});
	if (!get_op_hash_functions(spec->equality, &hash_function, NULL))
		elog(ERROR, "operator %u has no hash function", spec->equality);

	*key = (Key){.type = *type,
				 .form = KEY_OTHER,
				 .width = 1,
				 .is_padded = operand == BPCHAROID,
				 .collation = spec->collation,
				 .seed = pg_prng_uint64(&pg_global_prng_state)};
	fmgr_info(hash_function, &key->hash_function);
	fmgr_info(get_opcode(spec->equality), &key->equal_function);

	if (type->kind == VALUE_INTEGER || type->kind == VALUE_FLOAT || type->oid == TIMEOID)
		key->form = KEY_WORD;
	else if (type->oid == UUIDOID)
		key->form = KEY_UUID;
	else if (type->kind == VALUE_DECIMAL)
		key->form = KEY_DECIMAL;
	else if (type->kind == VALUE_TEXT && OidIsValid(spec->collation) &&
			 get_collation_isdeterministic(spec->collation))
		key->form = KEY_TEXT;

	/* With a length or a scale, all values are padded or rounded alike. */
	key->is_exact = type->kind == VALUE_INTEGER || type->oid == TIMEOID || key->form == KEY_UUID ||
					(key->form == KEY_DECIMAL && type->typmod >= VARHDRSZ) ||
					(key->form == KEY_TEXT && (!key->is_padded || type->typmod >= VARHDRSZ));
	key->width = key->form == KEY_DECIMAL || key->form == KEY_UUID ? 2 : 1;
	if (!key->is_exact && key->form != KEY_OTHER)
		key->canonical = column_create();
	if (key->form == KEY_OTHER || key->form == KEY_DECIMAL)
		key->scratch =
			AllocSetContextCreate(CurrentMemoryContext, "hive_fdw key", ALLOCSET_SMALL_SIZES);
}

void
key_reset(Key *key)
{
	key->interned = NULL;
	key->is_closed = false;
}

static void
trim_decimal(Key *key, size_t row, Arena *arena)
{
	Column *column = key->canonical;

	if (column->sizes[row] == DECIMAL_WIDE)
	{
		MemoryContext caller = MemoryContextSwitchTo(key->scratch);

		column_store(&key->type, column, (int) row,
					 DirectFunctionCall1(numeric_trim_scale, column->values[row].datum), false,
					 arena);
		MemoryContextSwitchTo(caller);
		MemoryContextReset(key->scratch);
	}
	for (; column->sizes[row] > 0 && column->values[row].integer % 10 == 0; column->sizes[row]--)
		column->values[row].integer /= 10;
}

const Column *
key_canonical(Key *key, const Column *column, Selection rows, Arena *arena)
{
	Column *canonical = key->canonical;
	RowList space;

	if (canonical == NULL)
		return column;
	column_clear(canonical);
	column_copy(canonical, column, rows);
	rows = selection_not_null(rows, column, space);
	foreach_row(row, rows)
	{
		Value *value = &canonical->values[row];

		if (key->form == KEY_WORD)
			value->real = isnan(value->real) ? get_float8_nan() : value->real + 0.0;
		else if (key->form == KEY_TEXT)
			canonical->sizes[row] = order_trim(value->text, canonical->sizes[row]);
		else
			trim_decimal(key, row, arena);
	}
	return canonical;
}

void
key_hash(Key *key, const Column *column, Selection rows, uint64 *hashes)
{
	RowList space;

	/* A null leaves the hash as it is. */
	rows = selection_not_null(rows, column, space);
	if (key->form == KEY_WORD)
		foreach_row(row, rows)
			hashes[row] = key_mix(column->values[row].integer ^ hashes[row], KEY_MULTIPLIER);
	else if (key->form == KEY_UUID)
		foreach_row(row, rows)
			hashes[row] = hash_text(hashes[row], column->values[row].text, UUID_LEN);
	else if (key->form == KEY_TEXT)
		foreach_row(row, rows)
			hashes[row] = hash_text(hashes[row], column->values[row].text, column->sizes[row]);
	else
		foreach_row(row, rows)
			hashes[row] =
				key->form == KEY_DECIMAL && column->sizes[row] != DECIMAL_WIDE
					? key_mix(column->values[row].integer ^ hashes[row], KEY_MULTIPLIER)
					: hash_atom(key, hashes[row], (Atom){column->values[row], column->sizes[row]});
}

static int
encode_words(const Key *key, const Column *column, Selection rows, uint64 *words, size_t stride)
{
	if (key->width == 1)
	{
		RowList space;

		if (selection_not_null(rows, column, space).count < rows.count)
			return 2;
		foreach_row(row, rows)
			words[row_at * stride] = column->values[row].integer;
		return 1;
	}
	foreach_row(row, rows)
	{
		words[row_at * stride] = column->nulls[row] ? 0 : column->values[row].integer;
		words[row_at * stride + 1] = column->nulls[row];
	}
	return 2;
}

static int
encode_uuids(const Key *key, const Column *column, Selection rows, uint64 *words, size_t stride)
{
	static const char zeros[UUID_LEN];

	foreach_row(row, rows)
	{
		uint64 *out = words + row_at * stride;

		if (key->width == 2 && column->nulls[row])
			return 3;
		memcpy(out, column->nulls[row] ? zeros : column->values[row].text, UUID_LEN);
		if (key->width > 2)
			out[2] = column->nulls[row];
	}
	return key->width;
}

static ALWAYS_INLINE int
encode_texts(Key *key, const Column *column, Selection rows, uint64 *words, size_t stride,
			 MemoryContext memory, int width)
{
	RowList long_ones;
	int long_count = 0;

	foreach_row(row, rows)
	{
		uint64 *out = words + row_at * stride;
		const char *text = column->values[row].text;
		uint32 size = column->sizes[row];

		if (LIKELY(size < (uint32) width * 8 && !column->nulls[row]))
		{
			const char *mask = leading_ones(size + 1);

			out[0] = little_endian((load_word(text) << 8 & load_word(mask)) | size);
#pragma GCC unroll 4
			for (int i = 1; i < width; i++)
				out[i] = little_endian(load_word(text + 8 * i - 1) & load_word(mask + 8 * i));
			continue;
		}
		if (!column->nulls[row] && size <= INLINE_TEXT)
			return (int) size / 8 + 1;
		memset(out, 0, width * sizeof(uint64));
		out[0] = little_endian(TAG_NULL);
		if (!column->nulls[row])
			long_ones[long_count++] = row_at;
	}
	if (long_count > 0)
		intern_texts(key, column, rows, (Selection){long_ones, long_count}, words, stride, memory);
	return width;
}

static void
encode_others(Key *key, const Column *column, Selection rows, uint64 *words, size_t stride,
			  MemoryContext memory)
{
	foreach_row(row, rows)
	{
		uint64 *out = words + row_at * stride;
		Atom atom = {column->values[row], column->sizes[row]};

		if (key->form == KEY_DECIMAL)
			out[1] = column->nulls[row] ? 0 : atom.size + 2;
		if (column->nulls[row])
			out[0] = 0;
		else if (key->form == KEY_OTHER)
			out[0] = (uintptr_t) intern(key, atom, memory);
		else if (atom.size == DECIMAL_WIDE)
			out[0] = (uintptr_t) intern(key, (Atom){atom.value, VARSIZE(atom.value.text)}, memory);
		else
			out[0] = atom.value.integer;
	}
}

int
key_encode(Key *key, const Column *column, Selection rows, uint64 *words, size_t stride,
		   MemoryContext memory)
{
	if (key->form == KEY_WORD)
		return encode_words(key, column, rows, words, stride);
	if (key->form == KEY_UUID)
		return encode_uuids(key, column, rows, words, stride);
	if (key->form != KEY_TEXT)
	{
		encode_others(key, column, rows, words, stride, memory);
		return key->width;
	}
	switch (key->width)
	{
		case 1:
			return encode_texts(key, column, rows, words, stride, memory, 1);
		case 2:
			return encode_texts(key, column, rows, words, stride, memory, 2);
		case 3:
			return encode_texts(key, column, rows, words, stride, memory, 3);
		default:
			return encode_texts(key, column, rows, words, stride, memory, 4);
	}
}

static ALWAYS_INLINE bool
decode_one(const Key *key, KeyForm form, const uint64 *words, Atom *atom)
{
	uint8 tag = *(const uint8 *) words;

	*atom = (Atom){{.integer = (int64) words[0]}, 0};
	switch (form)
	{
		case KEY_WORD:
			return words[1] == 0;
		case KEY_DECIMAL:
			atom->size = (int32) words[1] - 2;
			if (atom->size == DECIMAL_WIDE)
				atom->value = ((const Atom *) words[0])->value;
			return words[1] != 0;
		case KEY_UUID:
			atom->value.text = (const char *) words;
			return key->width == 2 || words[2] == 0;
		case KEY_TEXT:
			*atom = tag == TAG_LONG ? *(const Atom *) (little_endian(words[0]) >> 8)
									: (Atom){{.text = (const char *) words + 1}, tag};
			return tag != TAG_NULL;
		default:
			if (words[0] != 0)
				*atom = *(const Atom *) words[0];
			return words[0] != 0;
	}
}

static ALWAYS_INLINE void
decode_all(const Key *key, KeyForm form, const uint64 *words, size_t stride, Selection rows,
		   Column *column)
{
	bool has_nulls = false;

	column_clear(column);
	foreach_row(row, rows)
	{
		Atom atom;
		bool is_null = !decode_one(key, form, words + row * stride, &atom);

		column->values[row] = atom.value;
		column->sizes[row] = atom.size;
		column->nulls[row] = is_null;
		has_nulls |= is_null;
	}
	column->has_nulls = has_nulls;
}

void
key_decode(const Key *key, const uint64 *words, size_t stride, Selection rows, Column *column)
{
	if (key->form == KEY_WORD && key->width == 1)
	{
		column_clear(column);
		foreach_row(row, rows)
			column->values[row].integer = (int64) words[row * stride];
	}
	else if (key->form == KEY_TEXT)
		decode_all(key, KEY_TEXT, words, stride, rows, column);
	else
		decode_all(key, key->form, words, stride, rows, column);
}
