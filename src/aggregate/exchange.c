/*
 * exchange.c
 *		What the processes of a parallel node share.
 */
#include "aggregate/exchange.h"

#include "storage/barrier.h"
#include "storage/spin.h"

#include "waits.h"

struct Exchange
{
	Barrier barrier;
	dsm_handle segment;
	SharedFileSet files;
	slock_t lock; /* for the counters and the notes */
	GrouperCounters counters;
	int64 notes[EXCHANGE_NOTES_SIZE / sizeof(int64)];
	dsa_pointer memory;
	int shuffle_count;
	size_t board_size;
	int64 boards[FLEXIBLE_ARRAY_MEMBER];
};

static ShuffleBoard *
board_of(Exchange *exchange, int shuffle)
{
	return (ShuffleBoard *) ((char *) exchange->boards + shuffle * exchange->board_size);
}

size_t
exchange_size(const ParallelContext *parallel, int shuffles)
{
	return offsetof(Exchange, boards) + shuffles * shuffle_board_size(parallel->nworkers + 1);
}

void
exchange_init(Exchange *exchange, const ParallelContext *parallel, int shuffles)
{
	BarrierInit(&exchange->barrier, 0);
	exchange->segment = dsm_segment_handle(parallel->seg);
	SharedFileSetInit(&exchange->files, parallel->seg);
	SpinLockInit(&exchange->lock);
	exchange->counters = (GrouperCounters){0};
	memset(exchange->notes, 0, sizeof(exchange->notes));
	exchange->memory = InvalidDsaPointer;
	exchange->shuffle_count = shuffles;
	exchange->board_size = shuffle_board_size(parallel->nworkers + 1);
	for (int i = 0; i < shuffles; i++)
		shuffle_board_init(board_of(exchange, i), parallel->nworkers + 1, i, shuffles);
}

/* The last process to leave the segment removes the files, however the query ends. */
void
exchange_attach_worker(Exchange *exchange)
{
	SharedFileSetAttach(&exchange->files, dsm_find_mapping(exchange->segment));
}

void
exchange_reset(Exchange *exchange, dsa_area *area)
{
	BarrierInit(&exchange->barrier, 0);
	SharedFileSetDeleteAll(&exchange->files);
	memset(exchange->notes, 0, sizeof(exchange->notes));
	if (DsaPointerIsValid(exchange->memory))
		dsa_free(area, exchange->memory);
	exchange->memory = InvalidDsaPointer;
	for (int i = 0; i < exchange->shuffle_count; i++)
		shuffle_board_reset(board_of(exchange, i), area);
}

ShuffleVenue
exchange_venue(Exchange *exchange, int shuffle, dsa_area *area)
{
	return (ShuffleVenue){board_of(exchange, shuffle), &exchange->files, area};
}

int
exchange_join(Exchange *exchange)
{
	return exchange ? BarrierAttach(&exchange->barrier) : 0;
}

bool
exchange_meet(Exchange *exchange, int *phase)
{
	++*phase;
	return exchange == NULL || BarrierArriveAndWait(&exchange->barrier, wait_event(WAIT_EXCHANGE));
}

void
exchange_leave(Exchange *exchange)
{
	if (exchange != NULL)
		BarrierDetach(&exchange->barrier);
}

void *
exchange_lock(Exchange *exchange)
{
	SpinLockAcquire(&exchange->lock);
	return exchange->notes;
}

void
exchange_unlock(Exchange *exchange)
{
	SpinLockRelease(&exchange->lock);
}

void
exchange_allocate(Exchange *exchange, dsa_area *area, size_t size)
{
	exchange->memory = dsa_allocate_extended(area, size, DSA_ALLOC_HUGE | DSA_ALLOC_ZERO);
}

void *
exchange_memory(Exchange *exchange, dsa_area *area)
{
	return dsa_get_address(area, exchange->memory);
}

static void
move_counters(Exchange *exchange, GrouperCounters *from, GrouperCounters *to)
{
	SpinLockAcquire(&exchange->lock);
	to->flushes += from->flushes;
	to->rows_passed += from->rows_passed;
	to->bytes_spilled += from->bytes_spilled;
	*from = (GrouperCounters){0};
	SpinLockRelease(&exchange->lock);
}

void
exchange_hand_in(Exchange *exchange, GrouperCounters *counters)
{
	move_counters(exchange, counters, &exchange->counters);
}

void
exchange_take_total(Exchange *exchange, GrouperCounters *counters)
{
	move_counters(exchange, &exchange->counters, counters);
}
