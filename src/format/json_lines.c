/*
 * json_lines.c
 *		Scans JSON lines a key at a time, on the guess that they are laid out like earlier ones.
 *
 * The layout lists the keys seen so far in their order, each as the bytes from its opening quote up
 * to its value.  A few dozen lines, which fit the L1 cache, have a cursor each.  One pass for each
 * key compares it at every cursor, and where it is found moves the cursor over the value:
 *
 *		{"id": 7, "city": "Oslo", "paid": true}
 *		{"id": 128, "paid": false}
 *		            ^ the pass for "city" leaves this cursor where it is
 *
 * So no key is looked up, the values of a pass are mostly of one kind, and no step waits for the one
 * before.  A line whose cursor does not reach its end is walked again by itself, and may add its
 * keys to the layout.  Where the keys are in no order, the passes are soon left out.
 */
#include "format/json_lines.h"

#define TILE_ROWS 64

/* The layout has room for this many keys besides the columns. */
#define SPARE_KEYS 256

/* Tiles whose lines are only walked, after so many in a row of which few fitted the layout. */
#define PAUSE 256
#define MISFITS 8

/* The kind of value that a pass tries first. */
typedef enum Usual
{
	USUAL_STRING,
	USUAL_NUMBER,
	USUAL_CONTAINER,
	USUAL_OTHER,
} Usual;

typedef struct Key
{
	char bytes[80]; /* then zeroes */
	uint32_t length;
	int slot;
	Usual usual;
	bool is_sparse; /* many lines lacked it in the last pass */
} Key;

_Static_assert(sizeof(Key) <= PADDING, "a key is compared at the end of the last line");

struct JsonLines
{
	const JsonNames *names;

	Key *layout;
	int keys;
	int capacity;
	int misfits;
	int pause;

	/* The batch.  A slot's values are cleared when it is first used. */
	JsonText text;
	int count;
	JsonSpan (*values)[BATCH_ROWS + 8]; /* the excess spreads a row over the cache's sets */
	bool *is_used;
	int *used;
	int used_count;
};

/* Some lines of the batch.  A cursor that has no more to do rests on its line's end. */
typedef struct Tile
{
	int first;
	int count;
	const uint32_t *ends;
	uint32_t cursors[TILE_ROWS];
	bool complete[TILE_ROWS];
} Tile;

JsonLines *
json_lines_create(const char *const *names, int count, JsonAllocator allocate)
{
	JsonLines *lines = allocate(sizeof(JsonLines));
	size_t slots = JSON_SLOTS(count);

	*lines = (JsonLines){.names = json_names_create(names, count, allocate),
						 .layout = allocate((count + SPARE_KEYS) * sizeof(Key)),
						 .capacity = count + SPARE_KEYS,
						 .values = allocate(slots * sizeof(*lines->values)),
						 .is_used = memset(allocate(slots), false, slots),
						 .used = allocate(slots * sizeof(int))};
	return lines;
}

static ALWAYS_INLINE JsonSpan *
use_slot(JsonLines *lines, int slot)
{
	if (UNLIKELY(!lines->is_used[slot]))
	{
		lines->is_used[slot] = true;
		lines->used[lines->used_count++] = slot;
		memset(lines->values[slot], 0, lines->count * sizeof(JsonSpan));
	}
	return lines->values[slot];
}

/* Moves a cursor that is at a key over any value, and whatever follows that. */
static void
take_any_value(const JsonText *text, size_t key_length, Tile *tile, size_t line, JsonSpan *value)
{
	const char *data = text->data;
	bool is_valid = json_scan_any(text, tile->cursors[line] + key_length, value) == JSON_FAULT_NONE;
	size_t at = is_valid ? json_skip_spaces(data, value->end) : tile->ends[line];
	size_t next = is_line_end(data[at]) ? at : json_skip_spaces(data, at + 1);

	tile->complete[line] = data[at] == '}' && next == tile->ends[line];
	tile->cursors[line] = data[at] == ',' ? next : tile->ends[line];
}

/* Some lines of a tile. */
typedef struct Listed
{
	size_t count;
	uint8_t lines[TILE_ROWS];
} Listed;

/* A key as it is compared, a word at a time.  The last word overlaps the one before. */
typedef struct KeyWords
{
	const char *bytes;
	size_t length;
	size_t count; /* 3 stands for any more */
	uint64_t mask;
	uint64_t head;
	uint64_t tail;
} KeyWords;

static ALWAYS_INLINE KeyWords
words_of(const Key *key, size_t count)
{
	return (KeyWords){key->bytes,
					  key->length,
					  count,
					  count == 1 ? first_bytes(key->length) : UINT64_MAX,
					  load_word(key->bytes),
					  count > 1 ? load_word(key->bytes + key->length - 8) : 0};
}

static ALWAYS_INLINE bool
is_at_key(const char *data, KeyWords key)
{
	uint64_t difference = (load_word(data) & key.mask) ^ key.head;

	for (size_t next = 8; key.count > 2 && next < key.length - 8; next += 8)
		difference |= load_word(data + next) ^ load_word(key.bytes + next);
	return (difference | (key.count > 1 ? load_word(data + key.length - 8) ^ key.tail : 0)) == 0;
}

/*
 * Takes the key where its value is of the usual kind, with no space after it.  Lists the other lines
 * that have it; so only a container takes a call here, and all stays in registers.  Returns how many
 * lines lack the key.
 */
static ALWAYS_INLINE size_t
take_usual(const JsonText *whole, KeyWords key, Tile *tile, JsonSpan *values, Listed *others,
		   Usual usual, bool is_sparse)
{
	const JsonText text = *whole;
	const char *const data = text.data;
	size_t count = is_sparse ? 0 : tile->count;
	size_t other_count = 0;
	uint8_t having[TILE_ROWS];

	/* Which lines lack a sparse key can't be foreseen, so no branch depends on it. */
	for (int line = 0; is_sparse && line < tile->count; line++)
	{
		having[count] = line;
		count += is_at_key(data + tile->cursors[line], key);
	}

	size_t lacking = tile->count - count;

	for (size_t i = 0; i < count; i++)
	{
		size_t line = is_sparse ? having[i] : i;
		size_t at = tile->cursors[line];

		if (!is_sparse && UNLIKELY(!is_at_key(data + at, key)))
		{
			lacking++;
			continue;
		}
		at += key.length;

		size_t end = usual == USUAL_STRING
						 ? (LIKELY(data[at] == '"') ? json_string_end(&text, at) : 0)
					 : usual == USUAL_NUMBER	? json_number_end(&text, at)
					 : usual == USUAL_CONTAINER ? json_container_end(whole, at)
												: 0;

		if (UNLIKELY(end == 0))
			end = json_plain_end(&text, at);
		values[line] = (JsonSpan){(uint32_t) at, (uint32_t) end};
		if (LIKELY(end != 0 && data[end] == ','))
			tile->cursors[line] = end + 1 + (data[end + 1] == ' ');
		else if (LIKELY(end != 0 && data[end] == '}' && is_line_end(data[end + 1])))
		{
			tile->cursors[line] = end + 1;
			tile->complete[line] = true;
		}
		else
			others->lines[other_count++] = line;
	}
	others->count = other_count;
	return lacking;
}

#define USUAL_VARIANT(name, usual) \
	static __attribute__((noinline)) size_t name(const JsonText *text, const Key *key, Tile *tile, \
												 JsonSpan *values, Listed *others) \
	{ \
		size_t words = (key->length + 7) / 8; \
\
		if (key->is_sparse) \
			return take_usual(text, words_of(key, words), tile, values, others, usual, true); \
		if (words == 1) \
			return take_usual(text, words_of(key, 1), tile, values, others, usual, false); \
		if (words == 2) \
			return take_usual(text, words_of(key, 2), tile, values, others, usual, false); \
		return take_usual(text, words_of(key, 3), tile, values, others, usual, false); \
	}

USUAL_VARIANT(take_strings, USUAL_STRING)
USUAL_VARIANT(take_numbers, USUAL_NUMBER)
USUAL_VARIANT(take_containers, USUAL_CONTAINER)
USUAL_VARIANT(take_words, USUAL_OTHER)

/* The first line's value, if it has one, tells what kind will be usual next time. */
static void
take_key(JsonLines *lines, Key *key, Tile *tile)
{
	const JsonText *text = &lines->text;
	JsonSpan *values = use_slot(lines, key->slot) + tile->first;
	size_t first = tile->cursors[0];
	Listed others;
	size_t lacking =
		(key->usual == USUAL_STRING		 ? take_strings
		 : key->usual == USUAL_NUMBER	 ? take_numbers
		 : key->usual == USUAL_CONTAINER ? take_containers
										 : take_words)(text, key, tile, values, &others);

	for (size_t i = 0; i < others.count; i++)
		take_any_value(text, key->length, tile, others.lines[i], &values[others.lines[i]]);

	char byte = text->data[first + key->length];

	key->is_sparse = lacking > TILE_ROWS / 16;
	if (tile->cursors[0] != first && byte != 'n')
		key->usual = byte == '"'				  ? USUAL_STRING
					 : byte <= '9'				  ? USUAL_NUMBER
					 : byte == '[' || byte == '{' ? USUAL_CONTAINER
												  : USUAL_OTHER;
}

/* Finds a key in the layout from "*next" on, or puts it there.  False if it can't be held. */
static bool
learn_key(JsonLines *lines, const char *bytes, uint32_t length, int slot, int *next)
{
	Key *layout = lines->layout;
	int place = *next;

	while (place < lines->keys &&
		   (layout[place].length != length || memcmp(layout[place].bytes, bytes, length) != 0))
		place++;
	if (place == lines->keys)
	{
		if (length > sizeof(layout->bytes) || lines->keys == lines->capacity)
			return false;
		place = *next;
		memmove(layout + place + 1, layout + place, (lines->keys++ - place) * sizeof(Key));
		layout[place] = (Key){.length = length, .slot = slot};
		memcpy(layout[place].bytes, bytes, length);
	}
	*next = place + 1;
	return true;
}

/*
 * A layout is dropped if it can't serve the line that taught it, or has grown so far beyond that line
 * that its passes would cost more than they save.
 */
static ALWAYS_INLINE JsonFault
walk_line(JsonLines *lines, int row, size_t at, bool learns)
{
	const JsonText *text = &lines->text;
	const char *data = text->data;
	int members = 0;
	int next_key = 0;

	at = json_skip_spaces(data, at);
	if (data[at] != '{')
		return data[at] == '[' ? JSON_FAULT_ARRAY : JSON_FAULT_NOT_OBJECT;
	at = json_skip_spaces(data, at + 1);
	for (bool more = data[at] != '}'; more; members++)
	{
		JsonSpan key = {0};
		JsonFault fault = json_scan_key(text, &at, &key);

		if (UNLIKELY(fault != JSON_FAULT_NONE))
			return fault;

		int slot = json_names_slot(lines->names, data, key);
		JsonSpan *value = use_slot(lines, slot) + row;

		if (UNLIKELY((fault = json_scan_value(text, at, value)) != JSON_FAULT_NONE))
			return fault;
		if (learns &&
			!learn_key(lines, data + json_start(key), at - json_start(key), slot, &next_key))
		{
			learns = false;
			lines->keys = 0;
		}
		at = json_skip_spaces(data, value->end);
		more = data[at] == ',';
		if (more)
			at = json_skip_spaces(data, at + 1);
		else if (data[at] != '}')
			return json_unexpected(data[at]);
	}
	if (learns && members > 0 && lines->keys > 2 * members + 8)
		lines->keys = 0;
	return is_line_end(data[json_skip_spaces(data, at + 1)]) ? JSON_FAULT_NONE
															 : JSON_FAULT_TRAILING;
}

/*
 * What the passes took of a line is walked again, in the same order, so it need not be undone.
 * Returns how many lines it walked.
 */
static int
walk_rest(JsonLines *lines, const Tile *tile, const uint32_t *starts, uint8_t *faults)
{
	bool learns = lines->pause == 0;
	int walked = 0;

	for (int row = tile->first; row < tile->first + tile->count; row++)
	{
		if (tile->complete[row - tile->first])
			continue;
		walked++;
		faults[row] = walk_line(lines, row, starts[row], false);
		if (faults[row] != JSON_FAULT_NONE)
			for (int i = 0; i < lines->used_count; i++)
				lines->values[lines->used[i]][row] = (JsonSpan){0, 0};
		else if (learns)
		{
			walk_line(lines, row, starts[row], true);
			learns = false;
		}
	}
	return walked;
}

/* Returns how many lines did not fit the layout. */
static int
take_keys(JsonLines *lines, Tile *tile, const uint32_t *starts, uint8_t *faults)
{
	const char *data = lines->text.data;

	for (int line = 0; line < tile->count; line++)
	{
		size_t at = json_skip_spaces(data, starts[tile->first + line]);

		tile->cursors[line] = data[at] == '{' ? json_skip_spaces(data, at + 1) : tile->ends[line];
	}
	for (int key = 0; key < lines->keys; key++)
		take_key(lines, &lines->layout[key], tile);
	return memchr(tile->complete, false, tile->count) ? walk_rest(lines, tile, starts, faults) : 0;
}

void
json_lines_scan(JsonLines *lines, JsonText text, const uint32_t *starts, const uint32_t *ends,
				int count, uint8_t *faults)
{
	lines->text = text;
	lines->count = count;
	while (lines->used_count > 0)
		lines->is_used[lines->used[--lines->used_count]] = false;
	memset(faults, JSON_FAULT_NONE, count);

	for (int first = 0; first < count; first += TILE_ROWS)
	{
		Tile tile = {.first = first,
					 .count = count - first < TILE_ROWS ? count - first : TILE_ROWS,
					 .ends = ends + first};

		json_mark(text, starts[first], tile.ends[tile.count - 1]);
		if (lines->pause > 0)
		{
			walk_rest(lines, &tile, starts, faults);
			lines->pause--;
		}
		else if (take_keys(lines, &tile, starts, faults) <= TILE_ROWS * 3 / 4)
			lines->misfits = 0;
		else if (++lines->misfits == MISFITS)
		{
			lines->misfits = 0;
			lines->pause = PAUSE;
		}
	}
}

const JsonSpan *
json_lines_column(JsonLines *lines, int column)
{
	JsonSpan *loose = lines->values[JSON_LOOSE_SLOT(column)];
	bool has_loose = lines->is_used[JSON_LOOSE_SLOT(column)];

	if (has_loose && !lines->is_used[JSON_EXACT_SLOT(column)])
		return loose;

	JsonSpan *exact = use_slot(lines, JSON_EXACT_SLOT(column));

	for (int row = 0; has_loose && row < lines->count; row++)
		if (exact[row].end == 0)
			exact[row] = loose[row];
	return exact;
}
