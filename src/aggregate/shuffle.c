/*
 * shuffle.c
 *		Deals rows out to partitions, through memory and then temporary files.
 */
#include "aggregate/shuffle.h"

#include "access/parallel.h"
#include "common/pg_prng.h"
#include "port/atomics.h"
#include "utils/memutils.h"

#include "aggregate/spill.h"

/* A private shuffle only has to make a partition some times smaller. */
#define SHARED_BITS 8
#define PRIVATE_BITS 6
#define MAX_PARTITIONS (1 << SHARED_BITS)

#define FIRST_TRAY 256
#define BLOCK_SIZE ((size_t) 32 * 1024)

/* Blocks are written in aligned pieces of this size, which takes the kernel little over half the time. */
#define PIECE_SIZE ((size_t) 256 * 1024)

/* Trays may outgrow a block by this much in all, so that a little skewed input needs no file. */
#define SPARE_BYTES ((size_t) 2 * 1024 * 1024)

/* The most memory that a writer's last blocks take, and the shuffles of one node together. */
#define WRITER_MEMORY ((size_t) 4 * 1024 * 1024)
#define NODE_MEMORY ((size_t) 12 * 1024 * 1024)

/* A block starts with the Link to the one before it. */
typedef struct Link
{
	int64 offset;
	uint32 size; /* 0 ends the chain */
	bool in_memory;
} Link;

typedef struct Outbox
{
	dsa_pointer memory;
	Link last[MAX_PARTITIONS];
} Outbox;

struct ShuffleBoard
{
	int number;
	int shuffles;
	int writers;
	uint64 seed;
	pg_atomic_uint32 next_partition;
	pg_atomic_uint32 partitions_read;
	Outbox outboxes[FLEXIBLE_ARRAY_MEMBER];
};

typedef struct Tray
{
	char *free;
	char *end;
	char *start;
} Tray;

struct Shuffle
{
	MemoryContext memory;
	Key *keys;
	int key_count;
	ShuffleVenue venue; /* of a private shuffle, only the board is set */
	int bits;
	File *files; /* by writer; 0 until opened */
	int file_count;
	Arena arena;

	/* Writing. */
	int writer;
	Tray *trays;
	size_t spare;
	int64 file_size; /* with the piece that is not written yet */
	char *piece;
	Packer packer;
	char *kept; /* a private shuffle's blocks in memory */

	/* Reading. */
	int claimed;
	int partition;
	int source; /* the writer whose chain is being followed */
	Link next;
	const char *unread;
	const char *unread_end;
	char *block;
	size_t block_capacity;
	Column **columns;
};

size_t
shuffle_board_size(int writers)
{
	return MAXALIGN(offsetof(ShuffleBoard, outboxes) + writers * sizeof(Outbox));
}

void
shuffle_board_init(ShuffleBoard *board, int writers, int number, int shuffles)
{
	memset(board, 0, shuffle_board_size(writers));
	board->number = number;
	board->shuffles = shuffles;
	board->writers = writers;
	board->seed = pg_prng_uint64(&pg_global_prng_state);
	pg_atomic_init_u32(&board->next_partition, 0);
	pg_atomic_init_u32(&board->partitions_read, 0);
}

static void
free_outboxes(ShuffleBoard *board, dsa_area *area)
{
	for (Outbox *outbox = board->outboxes; outbox < board->outboxes + board->writers; outbox++)
	{
		if (DsaPointerIsValid(outbox->memory))
			dsa_free(area, outbox->memory);
		outbox->memory = InvalidDsaPointer;
	}
}

void
shuffle_board_reset(ShuffleBoard *board, dsa_area *area)
{
	free_outboxes(board, area);
	shuffle_board_init(board, board->writers, board->number, board->shuffles);
}

Shuffle *
shuffle_create(Key *keys, int key_count, const Layout *layouts, const ShuffleVenue *venue)
{
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw shuffle", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Shuffle *shuffle = palloc0(sizeof(Shuffle));
	int widest = Max(layouts[0].count, layouts[1].count);

	shuffle->memory = memory;
	shuffle->keys = keys;
	shuffle->key_count = key_count;
	shuffle->packer.layouts = layouts;
	shuffle->bits = venue ? SHARED_BITS : PRIVATE_BITS;
	shuffle->spare = SPARE_BYTES;
	shuffle->claimed = -1;
	if (venue != NULL)
	{
		shuffle->venue = *venue;
		shuffle->writer = ParallelWorkerNumber + 1;
	}
	else
	{
		shuffle->venue.board = palloc(shuffle_board_size(1));
		shuffle_board_init(shuffle->venue.board, 1, 0, 1);
	}
	shuffle->file_count = shuffle->venue.board->writers;
	shuffle->files = palloc0(shuffle->file_count * sizeof(File));
	shuffle->trays = palloc0(sizeof(Tray) * MAX_PARTITIONS);
	shuffle->columns = palloc(widest * sizeof(Column *));
	for (int i = 0; i < widest; i++)
		shuffle->columns[i] = column_create();
	arena_init(&shuffle->arena);
	MemoryContextSwitchTo(caller);
	return shuffle;
}

Shuffle *
shuffle_create_beside(const Shuffle *other, const Layout *layouts)
{
	Shuffle *shuffle = shuffle_create(NULL, 0, layouts, NULL);

	shuffle->bits = other->bits;
	return shuffle;
}

/* This doesn't touch the board, which may be gone. */
void
shuffle_destroy(Shuffle *shuffle)
{
	for (int i = 0; i < shuffle->file_count; i++)
		if (shuffle->files[i] > 0)
			FileClose(shuffle->files[i]);
	MemoryContextDelete(shuffle->memory);
}

static File
file_of(Shuffle *shuffle, int writer)
{
	char name[32];

	if (shuffle->files[writer] > 0)
		return shuffle->files[writer];

	snprintf(name, sizeof(name), "%d.%d", shuffle->venue.board->number, writer);
	shuffle->files[writer] = spill_open(shuffle->venue.files, name, writer == shuffle->writer);
	return shuffle->files[writer];
}

static Link *
last_block(Shuffle *shuffle, int partition)
{
	return &shuffle->venue.board->outboxes[shuffle->writer].last[partition];
}

/* Makes a tray the last block of its partition, as it will lie at that offset. */
static size_t
link_block(Shuffle *shuffle, int partition, int64 offset, bool in_memory)
{
	Tray *tray = &shuffle->trays[partition];
	size_t size = tray->free - tray->start;

	memcpy(tray->start, last_block(shuffle, partition), sizeof(Link));
	*last_block(shuffle, partition) = (Link){offset, size, in_memory};
	tray->free = tray->start + sizeof(Link);
	return size;
}

/* Writes the last bytes of the file. */
static void
write_piece(Shuffle *shuffle, size_t size)
{
	spill_write(file_of(shuffle, shuffle->writer), shuffle->piece, size,
				shuffle->file_size - (int64) size);
}

static void
write_block(Shuffle *shuffle, int partition)
{
	const char *data = shuffle->trays[partition].start;

	if (shuffle->piece == NULL)
		shuffle->piece = MemoryContextAlloc(shuffle->memory, PIECE_SIZE);
	for (size_t left = link_block(shuffle, partition, shuffle->file_size, false); left > 0;)
	{
		size_t used = shuffle->file_size % PIECE_SIZE;
		size_t size = Min(left, PIECE_SIZE - used);

		memcpy(shuffle->piece + used, data, size);
		shuffle->file_size += (int64) size;
		if (used + size == PIECE_SIZE)
			write_piece(shuffle, PIECE_SIZE);
		data += size;
		left -= size;
	}
}

static void
resize_tray(Shuffle *shuffle, Tray *tray, size_t size)
{
	size_t used = tray->start ? (size_t) (tray->free - tray->start) : sizeof(Link);

	tray->start = tray->start ? repalloc_huge(tray->start, size + TEXT_PADDING)
							  : MemoryContextAllocHuge(shuffle->memory, size + TEXT_PADDING);
	tray->free = tray->start + used;
	tray->end = tray->start + size;
}

static __attribute__((noinline)) void
make_room(Shuffle *shuffle, int partition, size_t length)
{
	Tray *tray = &shuffle->trays[partition];
	size_t size = tray->end - tray->start;

	if (size < BLOCK_SIZE)
		resize_tray(shuffle, tray, size == 0 ? FIRST_TRAY : BLOCK_SIZE);
	else if (shuffle->file_size == 0 && size <= shuffle->spare)
	{
		shuffle->spare -= size;
		resize_tray(shuffle, tray, 2 * size);
	}
	else if (tray->free > tray->start + sizeof(Link))
		write_block(shuffle, partition);
	else
		resize_tray(shuffle, tray, sizeof(Link) + length);
}

/* A tray that grew for one huge record must not stay so. */
static void
shed_record(Shuffle *shuffle, int partition)
{
	write_block(shuffle, partition);
	resize_tray(shuffle, &shuffle->trays[partition], BLOCK_SIZE);
}

/* Finds places for rows, up to one whose tray is full; returns how many. */
static int
place_rows(Shuffle *shuffle, const uint8 *partitions, const uint32 *lengths, int count,
		   char **places)
{
	Tray *trays = shuffle->trays;

	for (int i = 0; i < count; i++)
	{
		Tray *tray = &trays[partitions[i]];

		if (UNLIKELY(lengths[i] > (size_t) (tray->end - tray->free)))
			return i;
		places[i] = tray->free;
		tray->free += lengths[i];
		__builtin_prefetch(tray->free + TEXT_PADDING, 1);
	}
	return count;
}

void
shuffle_add(Shuffle *shuffle, int layout, const Column *const *columns, Selection rows)
{
	const uint64 seed = shuffle->venue.board->seed;
	const int shift = 64 - shuffle->bits;
	uint64 hashes[BATCH_ROWS];
	uint8 partitions[BATCH_ROWS] = {0};

	arena_reset(&shuffle->arena);
	foreach_row(row, rows)
		hashes[row] = seed;
	for (int i = 0; i < shuffle->key_count; i++)
		key_hash(&shuffle->keys[i],
				 key_canonical(&shuffle->keys[i], columns[i], rows, &shuffle->arena), rows, hashes);
	foreach_row(row, rows)
		partitions[row_at] = hashes[row] * KEY_MULTIPLIER >> shift;
	shuffle_deal(shuffle, layout, columns, rows, partitions);
}

int
shuffle_bits(const Shuffle *shuffle)
{
	return shuffle->bits;
}

void
shuffle_deal(Shuffle *shuffle, int layout, const Column *const *columns, Selection rows,
			 const uint8 *partitions)
{
	uint32 lengths[BATCH_ROWS];
	char *places[BATCH_ROWS];

	packing_measure(&shuffle->packer, layout, columns, rows, lengths);
	for (int done = 0; done < rows.count;)
	{
		bool is_huge = lengths[done] > BLOCK_SIZE - sizeof(Link);
		int count = place_rows(shuffle, partitions + done, lengths + done,
							   is_huge ? 1 : rows.count - done, places);

		if (count == 0)
			make_room(shuffle, partitions[done], lengths[done]);
		else
			packing_pack(&shuffle->packer, columns, (Selection){rows.rows + done, count}, places,
						 lengths + done);
		if (count > 0 && is_huge)
			shed_record(shuffle, partitions[done]);
		done += count;
	}
}

static size_t
buffered(const Shuffle *shuffle, int partition)
{
	size_t size = shuffle->trays[partition].free - shuffle->trays[partition].start;

	return size > sizeof(Link) ? size : 0;
}

static char *
memory_of(Shuffle *shuffle, int writer)
{
	return shuffle->venue.area == NULL
			   ? shuffle->kept
			   : dsa_get_address(shuffle->venue.area,
								 shuffle->venue.board->outboxes[writer].memory);
}

int64
shuffle_finish(Shuffle *shuffle)
{
	ShuffleBoard *board = shuffle->venue.board;
	size_t total = 0;

	for (int partition = 0; partition < 1 << shuffle->bits; partition++)
		total += buffered(shuffle, partition);

	bool in_memory = shuffle->file_size == 0 &&
					 total <= Min(WRITER_MEMORY, NODE_MEMORY / board->writers / board->shuffles);

	if (in_memory && shuffle->venue.area == NULL)
		shuffle->kept = MemoryContextAlloc(shuffle->memory, total + PADDING);
	else if (in_memory && total > 0)
		board->outboxes[shuffle->writer].memory =
			dsa_allocate(shuffle->venue.area, total + PADDING);

	for (int partition = 0, offset = 0; partition < 1 << shuffle->bits; partition++)
	{
		Tray *tray = &shuffle->trays[partition];

		if (buffered(shuffle, partition) > 0 && in_memory)
		{
			size_t size = link_block(shuffle, partition, offset, true);

			memcpy(memory_of(shuffle, shuffle->writer) + offset, tray->start, size);
			offset += (int) size;
		}
		else if (buffered(shuffle, partition) > 0)
			write_block(shuffle, partition);
		if (tray->start != NULL)
			pfree(tray->start);
	}
	if (shuffle->piece != NULL)
	{
		write_piece(shuffle, shuffle->file_size % PIECE_SIZE);
		pfree(shuffle->piece);
	}
	return shuffle->file_size;
}

bool
shuffle_claim(Shuffle *shuffle)
{
	ShuffleBoard *board = shuffle->venue.board;

	/* The rest of the query may need the shared memory for other nodes. */
	if (shuffle->claimed >= 0 &&
		pg_atomic_add_fetch_u32(&board->partitions_read, 1) == 1U << shuffle->bits)
		free_outboxes(board, shuffle->venue.area);

	shuffle->claimed = (int) pg_atomic_fetch_add_u32(&board->next_partition, 1);
	shuffle_open(shuffle, shuffle->claimed);
	return shuffle->claimed < 1 << shuffle->bits;
}

int
shuffle_claimed(const Shuffle *shuffle)
{
	return shuffle->claimed;
}

void
shuffle_open(Shuffle *shuffle, int partition)
{
	shuffle->partition = partition;
	shuffle->source = -1;
	shuffle->next.size = 0;
	shuffle->unread = shuffle->unread_end = NULL;
}

static const char *
read_block(Shuffle *shuffle, Link link)
{
	if (link.in_memory)
		return memory_of(shuffle, shuffle->source) + link.offset;
	if (link.size > shuffle->block_capacity)
	{
		if (shuffle->block != NULL)
			pfree(shuffle->block);
		shuffle->block_capacity = Max(link.size, BLOCK_SIZE);
		shuffle->block = MemoryContextAllocHuge(shuffle->memory, shuffle->block_capacity + PADDING);
	}
	spill_read(file_of(shuffle, shuffle->source), shuffle->block, link.size, link.offset);
	return shuffle->block;
}

int
shuffle_read(Shuffle *shuffle, int *layout, const Column *const **columns)
{
	const ShuffleBoard *board = shuffle->venue.board;

	CHECK_FOR_INTERRUPTS();
	if (shuffle->unread == shuffle->unread_end)
	{
		while (shuffle->next.size == 0 && shuffle->source + 1 < board->writers)
			shuffle->next = board->outboxes[++shuffle->source].last[shuffle->partition];
		if (shuffle->next.size == 0)
			return 0;

		const char *block = read_block(shuffle, shuffle->next);

		shuffle->unread = block + sizeof(Link);
		shuffle->unread_end = block + shuffle->next.size;
		memcpy(&shuffle->next, block, sizeof(Link));
	}
	arena_reset(&shuffle->arena);
	*columns = (const Column *const *) shuffle->columns;
	return packing_unpack(&shuffle->unread, shuffle->unread_end, shuffle->packer.layouts, layout,
						  shuffle->columns, &shuffle->arena);
}
