/*
 * json_names.c
 *		A hash table of names, in which those that differ only in case collide.
 */
#include "format/json_names.h"

#define LONGEST_NAME 63

/* Past this, a key with escapes is taken to mean nothing. */
#define LONGEST_ESCAPED_KEY 2048

typedef struct Entry
{
	uint64_t words[2]; /* the first bytes, then zeroes */
	const char *text;  /* padded; NULL in a free entry */
	uint32_t length;
	int index;
} Entry;

struct JsonNames
{
	int count;
	uint32_t mask;
	Entry entries[];
};

static ALWAYS_INLINE uint64_t
lower_case(uint64_t word)
{
	uint64_t raised = word | EACH_BYTE(0x80);
	uint64_t capitals = ~word & (raised - EACH_BYTE('A')) & ~(raised - EACH_BYTE('Z' + 1));

	return word | (capitals & EACH_BYTE(0x80)) >> 2;
}

static ALWAYS_INLINE uint32_t
hash(const char *text, uint32_t length)
{
	const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
	uint64_t sum = ((load_word(text) | EACH_BYTE(0x20)) & first_bytes(length)) * odd;

	sum = (sum >> 29 ^ sum ^ ((load_word(text + 8) | EACH_BYTE(0x20)) & next_bytes(length))) * odd;
	for (uint32_t at = 16; UNLIKELY(at < length); at += 8)
		sum = (sum >> 29 ^ sum ^
			   ((load_word(text + at) | EACH_BYTE(0x20)) & first_bytes(length - at))) *
			  odd;
	return (uint32_t) (sum >> 48);
}

JsonNames *
json_names_create(const char *const *names, int count, JsonAllocator allocate)
{
	size_t size = 8;

	/* A collision costs a branch that can't be foreseen, so a small table is kept sparse. */
	while (size < 4 * (size_t) count || (size < 32 * (size_t) count && size < 256))
		size *= 2;

	JsonNames *table = allocate(sizeof(JsonNames) + size * sizeof(Entry));

	table->count = count;
	table->mask = (uint32_t) size - 1;
	memset(table->entries, 0, size * sizeof(Entry));
	for (int index = 0; index < count; index++)
	{
		if (names[index] == NULL)
			continue;

		uint32_t length = (uint32_t) strlen(names[index]);
		char *text = strncpy(allocate(length + 16), names[index], length + 16);
		uint32_t place = hash(text, length);

		while (table->entries[place & table->mask].text != NULL)
			place++;
		table->entries[place & table->mask] =
			(Entry){{load_word(text), load_word(text + 8)}, text, length, index};
	}
	return table;
}

/* The slot of a name of this very length, or -1. */
static ALWAYS_INLINE int
look_up(const JsonNames *names, const char *key, uint32_t length)
{
	int slot = -1;

	for (uint32_t place = hash(key, length);; place++)
	{
		const Entry *entry = &names->entries[place & names->mask];
		uint64_t exact = 0;
		uint64_t loose = 0;

		if (entry->text == NULL)
			return slot;
		if (entry->length != length)
			continue;
		for (uint32_t at = 0; at < length; at += 8)
		{
			uint64_t word = load_word(key + at) & first_bytes(length - at);

			exact |= word ^ load_word(entry->text + at);
			loose |= lower_case(word) ^ lower_case(load_word(entry->text + at));
		}
		if (exact == 0)
			return JSON_EXACT_SLOT(entry->index);
		if (loose == 0 && slot < 0)
			slot = JSON_LOOSE_SLOT(entry->index);
	}
}

static __attribute__((noinline)) int
find_any_key(const JsonNames *names, const char *data, JsonSpan key)
{
	const int unknown = JSON_SLOTS(names->count) - 1;
	const char *text = data + json_start(key) + 1;
	uint32_t length = key.end - json_start(key) - 2;
	char plain[LONGEST_ESCAPED_KEY + TEXT_PADDING];

	if (UNLIKELY(key.start & JSON_ESCAPED))
	{
		if (length > LONGEST_ESCAPED_KEY)
			return unknown;
		length = json_unescape(text, length, plain, NULL);
		memset(plain + length, 0, 16);
		text = plain;
	}

	int slot = look_up(names, text, length);

	if (UNLIKELY(length > LONGEST_NAME) && slot < 0)
	{
		for (length = LONGEST_NAME; length > 0 && (text[length] & 0xC0) == 0x80;)
			length--;
		slot = look_up(names, text, length);
		return slot < 0 ? unknown : JSON_LOOSE_SLOT(slot / 2);
	}
	return slot < 0 ? unknown : slot;
}

/* Most keys are short, and either equal the first name that is tried or meet a free entry. */
int
json_names_slot(const JsonNames *names, const char *data, JsonSpan key)
{
	uint32_t length = key.end - key.start - 2; /* great, if it has escapes */

	if (LIKELY(length <= 16))
	{
		const char *text = data + key.start + 1;
		const Entry *entry = &names->entries[hash(text, length) & names->mask];
		uint64_t difference = ((load_word(text) & first_bytes(length)) ^ entry->words[0]) |
							  ((load_word(text + 8) & next_bytes(length)) ^ entry->words[1]) |
							  (length ^ entry->length);
		bool is_free = entry->text == NULL;

		if (LIKELY(is_free | (difference == 0)))
			return is_free ? JSON_SLOTS(names->count) - 1 : JSON_EXACT_SLOT(entry->index);
	}
	return find_any_key(names, data, key);
}
