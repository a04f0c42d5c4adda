/*
 * pieces.h
 *		Finding a text in another, and making an array of the pieces.
 */
#ifndef HIVE_HIVEQL_FUNCTIONS_PIECES_H
#define HIVE_HIVEQL_FUNCTIONS_PIECES_H

#include "hiveql/runtime/define.h"

#include "vector/text.h"
#include "vector/text_array.h"

/* Where a text first occurs in another from some byte on, or -1.  An empty one is there at once. */
static ALWAYS_INLINE int32
pieces_find(Slice text, int32 from, Slice wanted)
{
	int32 at = wanted.size == 0
				   ? 0
				   : text_find(text.bytes + from, text.size - from, wanted.bytes, wanted.size);

	return at < 0 ? -1 : from + at;
}

static ALWAYS_INLINE bool
pieces_equal(Slice left, Slice right)
{
	return left.size == right.size && text_same_start(left.bytes, right.bytes, left.size);
}

/* Recodes the piece if the step is STEP_UTF8. */
static inline void
pieces_add(StepCall *call, TextArray *pieces, Slice piece)
{
	if (UNLIKELY(call->is_recoded))
		piece = step_from_utf8(call, piece);
	text_array_add(pieces, piece.bytes, piece.size);
}

#endif
