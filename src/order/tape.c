/*
 * tape.c
 *		A temporary file of batches.
 */
#include "order/tape.h"

#include "utils/memutils.h"

#include "aggregate/spill.h"

#define BUFFER_SIZE ((size_t) 128 * 1024)

struct Tape
{
	MemoryContext memory;
	File file;
	Packer packer;
	int64 flushed;
	char *buffer;
	size_t capacity;
	size_t used;
};

static Tape *
make_tape(const Layout *layout, SharedFileSet *files, int number, bool creates)
{
	Tape *tape = palloc0(sizeof(Tape));
	char name[32];

	snprintf(name, sizeof(name), "tape.%d", number);
	tape->memory = CurrentMemoryContext;
	tape->file = spill_open(files, name, creates);
	tape->packer = (Packer){.layouts = layout, .is_scattered = true};
	return tape;
}

Tape *
tape_create(const Layout *layout, SharedFileSet *files, int number)
{
	return make_tape(layout, files, number, true);
}

Tape *
tape_open(const Layout *layout, SharedFileSet *files, int number)
{
	return make_tape(layout, files, number, false);
}

void
tape_close(Tape *tape)
{
	FileClose(tape->file);
	if (tape->buffer != NULL)
		pfree(tape->buffer);
	pfree(tape);
}

/* The last block too must be followed by a size, which the next block will overwrite. */
void
tape_flush(Tape *tape)
{
	if (tape->used == 0)
		return;
	store_word(tape->buffer + tape->used, 0);
	spill_write(tape->file, tape->buffer, tape->used + sizeof(uint64), tape->flushed);
	tape->flushed += (int64) tape->used;
	tape->used = 0;
}

TapeBlock
tape_write(Tape *tape, const Column *const *columns, Selection rows)
{
	uint32 lengths[BATCH_ROWS];
	char *places[BATCH_ROWS];
	size_t size = sizeof(uint64);

	packing_measure(&tape->packer, 0, columns, rows, lengths);
	for (int i = 0; i < rows.count; i++)
		size += lengths[i];
	if (tape->used + size > tape->capacity)
		tape_flush(tape);
	if (size > tape->capacity)
	{
		if (tape->buffer != NULL)
			pfree(tape->buffer);
		tape->capacity = Max(size, BUFFER_SIZE);
		tape->buffer = MemoryContextAllocHuge(tape->memory, tape->capacity + PADDING);
	}

	TapeBlock block = {tape_end(tape), (int64) size};
	char *place = tape->buffer + tape->used + sizeof(uint64);

	store_word(tape->buffer + tape->used, size);
	for (int i = 0; i < rows.count; place += lengths[i++])
		places[i] = place;
	packing_pack(&tape->packer, columns, rows, places, lengths);
	tape->used += size;
	return block;
}

int64
tape_end(const Tape *tape)
{
	return tape->flushed + (int64) tape->used;
}

void
tape_rewind(Tape *tape)
{
	tape->flushed = 0;
	tape->used = 0;
}

int
tape_read(Tape *tape, TapeBlock *block, Column **columns, Arena *arena)
{
	size_t size = block->size;
	char *records = MemoryContextAllocHuge(arena->memory, size + PADDING);
	const char *unread = records;
	const char *end = records + size - sizeof(uint64);

	CHECK_FOR_INTERRUPTS();
	if (block->offset + block->size >= tape->flushed)
		tape_flush(tape);
	spill_read(tape->file, records, size, block->offset + (int64) sizeof(uint64));
	*block = (TapeBlock){block->offset + block->size, (int64) load_word(end)};
	return packing_unpack(&unread, end, tape->packer.layouts, &(int){0}, columns, arena);
}
