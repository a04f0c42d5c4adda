/*
 * json_fuzz.c
 *		JSON lines scanned by a learnt layout, on each instruction set, against each line walked alone.
 */
#include "format/json_lines.h"

#include "fuzz.h"
#include "server.h"

#define MAX_LINES 70 /* more than one tile */

static const char *const names[] = {"a", "A", "id", "a longer name than two words"};

#define COLUMNS ((int) lengthof(names))

typedef struct Batch
{
	const char *data;
	uint32 starts[MAX_LINES];
	uint32 ends[MAX_LINES];
	int count;

	/* What each line gives alone. */
	uint8 faults[MAX_LINES];
	JsonSpan values[MAX_LINES][COLUMNS];
} Batch;

static void
scan(JsonLines *lines, const SimdLayer *layer, const Batch *batch, int first, int count,
	 uint8 *faults)
{
	uint32 length = batch->ends[first + count - 1];

	json_lines_scan(lines, json_text(batch->data, length, palloc(json_maps_size(length)), layer),
					batch->starts + first, batch->ends + first, count, faults);
}

static void
check_value(const Batch *batch, int row, JsonSpan span)
{
	uint32 start = json_start(span);

	REQUIRE(batch->faults[row] == JSON_FAULT_NONE && start > batch->starts[row] &&
			start < span.end && span.end < batch->ends[row]);
	if (batch->data[start] != '"')
		return;

	const char *inside = batch->data + start + 1;
	uint32 length = span.end - start - 2;

	REQUIRE((span.start >= JSON_ESCAPED) == (memchr(inside, '\\', length) != NULL));
	REQUIRE(json_unescape(inside, length, palloc(length + TEXT_PADDING), NULL) <= length);
}

static void
scan_alone(Batch *batch, int row)
{
	server_begin();

	JsonLines *lines = json_lines_create(names, COLUMNS, palloc);

	scan(lines, &simd_scalar, batch, row, 1, &batch->faults[row]);
	for (int column = 0; column < COLUMNS; column++)
	{
		batch->values[row][column] = *json_lines_column(lines, column);
		if (batch->values[row][column].end != 0)
			check_value(batch, row, batch->values[row][column]);
	}
	server_end();
}

/* Each round knows more keys than the one before. */
static void
check_layer(const SimdLayer *layer, const Batch *batch)
{
	server_begin();

	JsonLines *lines = json_lines_create(names, COLUMNS, palloc);
	uint8 faults[MAX_LINES];

	for (int round = 0; round < 3; round++)
	{
		scan(lines, layer, batch, 0, batch->count, faults);
		REQUIRE(memcmp(faults, batch->faults, batch->count) == 0);
		for (int column = 0; column < COLUMNS; column++)
		{
			const JsonSpan *values = json_lines_column(lines, column);

			for (int row = 0; row < batch->count; row++)
				REQUIRE(values[row].end == batch->values[row][column].end &&
						(values[row].end == 0 ||
						 values[row].start == batch->values[row][column].start));
		}
	}
	server_end();
}

FUZZ_TARGET(input)
{
	char *data = fuzz_copy(input, "\n", PADDING, "1,\"a\":\\}");
	Batch batch = {.data = data};

	for (uint32 at = 0; at <= input.length && batch.count < MAX_LINES; at++)
	{
		batch.starts[batch.count] = at;
		while (!is_line_end(data[at]))
			at++;
		batch.ends[batch.count] = at;
		if (at > batch.starts[batch.count])
			scan_alone(&batch, batch.count++);
	}
	for (const SimdLayer *const *layer = simd_layers; *layer != NULL; layer++)
		if ((*layer)->available() && batch.count > 0)
			check_layer(*layer, &batch);
	free(data);
}
