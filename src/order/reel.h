/*
 * reel.h
 *		Sorted rows by their position, for windows to look behind and ahead.
 *
 * Rows are taken from the sort a page at a time, as they are asked for, and are kept until they are
 * released.  Pages that exceed the memory go to a tape.
 */
#ifndef HIVE_ORDER_REEL_H
#define HIVE_ORDER_REEL_H

#include "order/sorted.h"

typedef struct Reel Reel;

typedef struct ReelPage
{
	int64 start;
	int64 end;
	Column **columns;
	const Column *marks; /* integers; see pile.h */

	/* The rest is private. */
	Arena arena;
	bool is_copied; /* it points no more into the sort */
} ReelPage;

/* It keeps the page that it is on in memory. */
typedef struct Cursor
{
	Reel *reel;
	const ReelPage *page; /* may be NULL */
} Cursor;

/* It lives in the current memory context.  Its columns are those of the ordering that are listed. */
extern Reel *reel_create(Sorted *sorted, const List *columns, size_t memory_limit);

/* Closes its file. */
extern void reel_close(Reel *reel);

extern Cursor *reel_cursor(Reel *reel);

/* No position before this one will be asked for again. */
extern void reel_release(Reel *reel, int64 position);

extern const ReelPage *cursor_move(Cursor *cursor, int64 position);

/*
 * The page that has a position, or NULL past the last row.  Asking for one that is further than any
 * before may move the values of every page.
 */
static ALWAYS_INLINE const ReelPage *
cursor_seek(Cursor *cursor, int64 position)
{
	const ReelPage *page = cursor->page;

	return LIKELY(page != NULL && position >= page->start && position < page->end)
			   ? page
			   : cursor_move(cursor, position);
}

#endif
