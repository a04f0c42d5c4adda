/*
 * tokenizer_blocks.h
 *		The tokenizer and the UTF-8 check, written once over masks of 64 bytes.
 *
 * take_block deals with any block.  take_easy_blocks is the same with all but the usual case left
 * out, so that its state fits in registers; it stops at the first block that it can't take.
 */
#ifndef HIVE_FORMAT_TOKENIZER_BLOCKS_H
#define HIVE_FORMAT_TOKENIZER_BLOCKS_H

#include "format/tokenizer.h"

/* What one block hands to the next. */
typedef struct Carry
{
	uint64_t in_quotes;	  /* all ones or all zeros */
	uint64_t closed;	  /* 1 if the last byte was a quote that closes, unless one follows */
	uint64_t field_start; /* 1 if a field starts right after the skipped bytes */
	int skip;			  /* bytes of the next block that are already accounted for */
} Carry;

/* The candidates in a block on the way in; on the way out, the ones that count. */
typedef struct Marks
{
	uint64_t delimiters;
	uint64_t line_bytes; /* CR and LF */
	uint64_t escapes;
	int damage; /* the position of a closing quote that text follows, from -1 up */
} Marks;

#define NO_DAMAGE 64

static ALWAYS_INLINE uint64_t
bits_below(int position)
{
	return position >= 64 ? UINT64_MAX : (UINT64_C(1) << position) - 1;
}

static ALWAYS_INLINE bool
at_delimiter(const Syntax *syntax, const char *data)
{
	for (int i = 0; i < syntax->delimiter_length; i++)
		if (data[i] != syntax->delimiter[i])
			return false;
	return true;
}

/*
 * Resolves the quotes of a block all at once, by taking them to open and close in turn:
 *
 *		bytes	a,"b,""c",d
 *		quotes	00100110100
 *		inside	00111011000
 *
 * That holds if each opening quote starts a field or follows a closing one, and a separator or a
 * quote follows each closing one.  Returns false, having changed nothing, if not.
 */
static SIMD_TARGET ALWAYS_INLINE bool
resolve_quotes(uint64_t quotes, uint64_t valid, Carry *carry, Marks *marks)
{
	uint64_t inside = mask_prefix_xor(quotes) ^ carry->in_quotes;
	uint64_t opening = quotes & inside;
	uint64_t closing = quotes & ~inside;
	uint64_t separators = (marks->delimiters | marks->line_bytes) & ~inside;
	uint64_t after_closing = closing << 1 | carry->closed;
	uint64_t field_starts = separators << 1 | carry->field_start;

	if (UNLIKELY((opening & ~(field_starts | after_closing)) |
				 (after_closing & ~(separators | quotes) & valid)))
		return false;

	marks->delimiters &= ~inside;
	marks->line_bytes &= ~inside;
	marks->escapes = opening & after_closing;
	carry->in_quotes = -(inside >> 63);
	carry->closed = closing >> 63;
	carry->field_start = separators >> 63;
	return true;
}

/*
 * Resolves any block, by visiting its special bytes in order.  It may look a few bytes ahead, which
 * stays within the input because that ends with a line end.
 */
static SIMD_TARGET Marks
walk_block(const Syntax *syntax, const char *data, uint64_t special, Carry *carried)
{
	const Carry carry = *carried;
	Marks marks = {.damage = NO_DAMAGE};
	bool in_quotes = carry.in_quotes || carry.closed;
	int field_start = carry.field_start ? carry.skip : -2;
	int next = carry.skip;

	/* A quote that ended the last block is looked at again, now that its successor is at hand. */
	for (int at = carry.closed ? -1 : next; at < 64; at = next)
	{
		if (at >= 0)
		{
			if (special >> at == 0)
				break;
			at += __builtin_ctzll(special >> at);
		}

		int byte = (uint8_t) data[at];
		int following = (uint8_t) data[at + 1];

		next = at + 1;
		if (!in_quotes && is_line_end(data[at]))
		{
			marks.line_bytes |= UINT64_C(1) << at;
			field_start = next;
		}
		else if (!in_quotes && at_delimiter(syntax, data + at))
		{
			marks.delimiters |= UINT64_C(1) << at;
			field_start = next = at + syntax->delimiter_length;
		}
		else if (byte == syntax->quote && !in_quotes)
			in_quotes = at == field_start;
		else if (byte == syntax->quote && following != byte)
		{
			in_quotes = false;
			if (!is_line_end(data[next]) && !at_delimiter(syntax, data + next))
			{
				marks.damage = at;
				break;
			}
		}
		else if (byte == syntax->quote ||
				 (byte == syntax->escape &&
				  (syntax->quote == SYNTAX_NONE
					   ? !is_line_end(data[next])
					   : in_quotes && (following == syntax->quote || following == byte))))
		{
			marks.escapes |= UINT64_C(1) << (at < 0 ? 0 : at);
			next++;
			if (syntax->lead_bytes && syntax->lead_bytes[following] && !is_line_end(data[next]))
				next++;
		}
		else if (syntax->lead_bytes && syntax->lead_bytes[byte] && !is_line_end(data[next]))
			next++;
	}

	*carried = (Carry){.in_quotes = -(uint64_t) in_quotes,
					   .field_start = field_start >= 64,
					   .skip = next > 64 ? next - 64 : 0};
	return marks;
}

/* Takes a turn for each row that has escapes, and one even if none has, which spares a branch. */
static SIMD_TARGET ALWAYS_INLINE void
mark_escaped_rows(bool *row_has_escapes, uint64_t row_ends, uint64_t escapes)
{
	do
	{
		uint64_t before = (escapes - 1) & ~escapes;
		uint64_t later_ends = row_ends & ~before;

		row_has_escapes[__builtin_popcountll(row_ends & before)] |= escapes != 0;
		escapes &= later_ends ^ -later_ends;
	} while (UNLIKELY(escapes != 0));
}

/* Drops the fields of an unfinished last row, and the rows that were not asked for. */
static void
keep_whole_rows(const char *data, int flags, Tokens *tokens)
{
	const uint32_t *ends = tokens->ends;

	if (tokens->rows > 1 && (flags & TOKENIZE_ONE_ROW))
	{
		tokens->rows = tokens->count = 1;
		while (!is_line_end(data[ends[tokens->count]]))
			tokens->count++;
		tokens->stop = TOKENS_FULL;
	}
	while (tokens->count > 0 && !is_line_end(data[ends[tokens->count]]))
		tokens->count--;
	tokens->consumed = ends[tokens->count] + 1;
}

/* One call of the tokenizer, as far as it has come. */
typedef struct Progress
{
	const Syntax *syntax;
	const char *data;
	uint32_t length;
	bool with_fields;
	int row_limit;
	Tokens *tokens;

	uint32_t at;
	uint32_t *out;
	int rows;
	Carry carry;
	Summary summary;
} Progress;

/* The CRs that are only the first half of a line end. */
static SIMD_TARGET ALWAYS_INLINE uint64_t
before_lf(const char *data, uint64_t cr)
{
	return cr & block_equal(block_load(data + 1), '\n');
}

static SIMD_TARGET __attribute__((noinline)) void
take_block(Progress *progress)
{
	const Syntax *syntax = progress->syntax;
	const char *data = progress->data + progress->at;
	uint32_t left = progress->length - progress->at;
	uint64_t valid = left < 64 ? bits_below((int) left) : UINT64_MAX;
	Tokens *tokens = progress->tokens;
	Block block = block_load(data);
	uint64_t cr = block_equal(block, '\r') & valid;
	uint64_t quotes = syntax->quote != SYNTAX_NONE ? block_equal(block, syntax->quote) & valid : 0;
	Marks marks = {block_equal(block, syntax->delimiter[0]) & valid,
				   (block_equal(block, '\n') & valid) | cr, 0, NO_DAMAGE};
	uint64_t others = ((syntax->escape != SYNTAX_NONE ? block_equal(block, syntax->escape) : 0) |
					   (syntax->lead_bytes ? block_at_least(block, 0x80) : 0) |
					   (syntax->delimiter_length > 1 ? marks.delimiters : 0)) &
					  valid;

	progress->summary = summary_add(progress->summary, block);
	tokens->has_cr |= cr != 0;
	tokens->has_quotes |= quotes != 0;
	if (others != 0 || progress->carry.skip != 0 ||
		!resolve_quotes(quotes, valid, &progress->carry, &marks))
	{
		if (progress->rows < tokens->regular_rows)
			tokens->regular_rows = progress->rows;
		marks = walk_block(syntax, data, marks.delimiters | marks.line_bytes | quotes | others,
						   &progress->carry);
	}

	uint64_t row_ends =
		marks.line_bytes & ~before_lf(data, cr & (left > 64 ? UINT64_MAX : valid >> 1));
	uint64_t ends = row_ends | (progress->with_fields ? marks.delimiters : 0);

	if (marks.escapes != 0)
	{
		if (!tokens->has_escapes)
			memset(tokens->row_has_escapes, 0, sizeof(tokens->row_has_escapes));
		tokens->has_escapes = true;
		mark_escaped_rows(tokens->row_has_escapes + progress->rows, row_ends, marks.escapes);
	}
	if (marks.damage != NO_DAMAGE)
	{
		tokens->damage = progress->at + marks.damage;
		tokens->stop = TOKENS_DAMAGE;
	}
	mask_offsets(progress->out, progress->at, ends, tokens->density);
	progress->out += __builtin_popcountll(ends);
	progress->rows += __builtin_popcountll(row_ends);
	progress->at += 64;
}

/* What a variant of take_easy_blocks can deal with, besides line ends and delimiters. */
typedef enum Ease
{
	EASE_PLAIN,
	EASE_LONG_DELIMITER,
	EASE_QUOTES,
	EASE_DOUBLED_QUOTES,
} Ease;

/*
 * The starts of the long delimiters in a block without quotes or escapes.  "skip" is as in Carry,
 * and "last" is set if a delimiter takes the block's last byte.
 */
static SIMD_TARGET ALWAYS_INLINE uint64_t
find_long_delimiters(const Syntax *syntax, const char *data, uint64_t starts, int *skip, bool *last)
{
	const int length = syntax->delimiter_length;
	uint64_t overlaps = 0;

	for (int i = 1; i < length; i++)
		starts &= block_equal(block_load(data + i), syntax->delimiter[i]);
	starts &= UINT64_MAX << *skip;
	for (int i = 1; i < length; i++)
		overlaps |= starts & starts << i;

	/* Of those that overlap, as around an empty field in a||||b, the first counts. */
	for (uint64_t rest = overlaps != 0 ? starts : 0; rest != 0; rest &= starts & (rest - 1))
		starts &= ~((rest & -rest) * (bits_below(length) - 1));

	/* At most one reaches the end. */
	uint64_t reaching = starts >> (64 - length);

	*last = reaching != 0;
	*skip = __builtin_popcountll(reaching - *last);
	return starts;
}

/* The last block is never easy, so these need no mask and may look ahead. */
static SIMD_TARGET ALWAYS_INLINE void
take_easy_blocks(Progress *progress, bool with_fields, Ease ease, bool with_cr, bool is_sparse)
{
	const Syntax *syntax = progress->syntax;
	const char *const data = progress->data;
	const uint8_t delimiter = syntax->delimiter[0];
	const bool with_quotes = ease >= EASE_QUOTES;

	/* A NUL stands in for what the syntax lacks: it is rare, and take_block knows better. */
	const uint8_t quote = syntax->quote != SYNTAX_NONE ? syntax->quote : '\0';
	const uint8_t hard = with_quotes && syntax->delimiter_length > 1 ? delimiter
						 : syntax->escape != SYNTAX_NONE			 ? syntax->escape
																	 : '\0';
	const int density = progress->tokens->density;
	bool *const marks_end = progress->tokens->row_has_escapes + progress->row_limit;

	/* No block has more than 64 ends. */
	const size_t room = TOKENS_MAX_FIELDS - (progress->out - progress->tokens->ends - 1);
	const size_t stop = progress->length - progress->at - 1 < room ? progress->length - 64
																   : progress->at + room / 64 * 64;
	size_t at = progress->at;
	uint32_t *out = progress->out;
	int rows_left = progress->row_limit - progress->rows;
	Carry carry = progress->carry;
	Summary summary = progress->summary;
	bool ends_in_delimiter = false;
	uint64_t passed_escapes = 0;

	for (; at < stop && rows_left > 0; at += 64)
	{
		Block block = block_load(data + at);
		uint64_t cr = with_cr ? block_equal(block, '\r') : 0;
		Marks marks = {block_equal(block, delimiter), block_equal(block, '\n') | cr, 0, NO_DAMAGE};
		Carry next = carry;

		if (UNLIKELY(block_has_any(block, hard, with_cr ? hard : '\r', with_quotes ? hard : quote)))
			break;
		if (with_quotes &&
			UNLIKELY(!resolve_quotes(block_equal(block, quote), UINT64_MAX, &next, &marks) ||
					 (ease == EASE_QUOTES && marks.escapes != 0)))
			break;
		carry = next;
		if (ease == EASE_LONG_DELIMITER)
			marks.delimiters = find_long_delimiters(syntax, data + at, marks.delimiters,
													&carry.skip, &ends_in_delimiter);
		summary = with_fields ? summary_add(summary, block) : summary;

		uint64_t row_ends = marks.line_bytes & ~(with_cr ? before_lf(data + at, cr) : 0);
		uint64_t ends = row_ends | (with_fields ? marks.delimiters : 0);

		/* Within a long field there is nothing to store. */
		if (is_sparse && LIKELY(ends == 0))
		{
			passed_escapes |= marks.escapes;
			continue;
		}
		if (passed_escapes != 0)
			marks_end[-rows_left] = true;
		passed_escapes = 0;
		if (ease == EASE_DOUBLED_QUOTES)
			mark_escaped_rows(marks_end - rows_left, row_ends, marks.escapes);
		mask_offsets(out, at, ends, density);
		out += __builtin_popcountll(ends);
		rows_left -= __builtin_popcountll(row_ends);
	}

	if (passed_escapes != 0)
		marks_end[-rows_left] = true;
	if (!with_quotes && at > progress->at)
		carry.field_start =
			is_line_end(data[at - 1]) ||
			(ease == EASE_PLAIN ? (uint8_t) data[at - 1] == delimiter : ends_in_delimiter);
	progress->at = at;
	progress->out = out;
	progress->rows = progress->row_limit - rows_left;
	progress->carry = carry;
	progress->summary = summary;
}

static SIMD_TARGET ALWAYS_INLINE void
take_easy_variant(Progress *progress, bool with_fields, Ease ease)
{
	if (progress->tokens->has_cr)
		take_easy_blocks(progress, with_fields, ease, true, false);
	else if (progress->tokens->density == 0)
		take_easy_blocks(progress, with_fields, ease, false, true);
	else
		take_easy_blocks(progress, with_fields, ease, false, false);
}

#define EASY_VARIANT(name, ease) \
	static SIMD_TARGET __attribute__((noinline)) void name(Progress *progress) \
	{ \
		if (progress->with_fields) \
			take_easy_variant(progress, true, ease); \
		else \
			take_easy_variant(progress, false, ease); \
	}

EASY_VARIANT(take_plain, EASE_PLAIN)
EASY_VARIANT(take_long_delimiters, EASE_LONG_DELIMITER)
EASY_VARIANT(take_quoted, EASE_QUOTES)
EASY_VARIANT(take_doubled_quotes, EASE_DOUBLED_QUOTES)

static ALWAYS_INLINE bool
goes_on(const Progress *progress)
{
	return progress->at < progress->length && progress->rows < progress->row_limit &&
		   progress->out <= progress->tokens->ends + TOKENS_MAX_FIELDS &&
		   progress->tokens->stop != TOKENS_DAMAGE;
}

static SIMD_TARGET void
tokenize(const Syntax *syntax, const char *data, uint32_t length, int flags, Tokens *tokens)
{
	bool may_be_easy = syntax->lead_bytes == NULL &&
					   (syntax->delimiter_length == 1 || syntax->escape == SYNTAX_NONE) &&
					   length > 64;
	Progress progress = {
		.syntax = syntax,
		.data = data,
		.length = length,
		.with_fields = !(flags & TOKENIZE_ROWS_ONLY),
		.row_limit = flags & TOKENIZE_ONE_ROW ? 1 : BATCH_ROWS - 63,
		.tokens = tokens,
		.out = tokens->ends + 1,
		.carry = {.in_quotes = flags & TOKENIZE_IN_QUOTES ? UINT64_MAX : 0, .field_start = 1},
		.summary = summary_start()};

	tokens->ends[0] = UINT32_MAX;
	tokens->stop = TOKENS_END;
	tokens->regular_rows = BATCH_ROWS;
	tokens->has_quotes = flags & TOKENIZE_IN_QUOTES;
	tokens->has_cr = tokens->has_escapes = false;

	/* The easy blocks are those with nothing in them that this call hasn't met already. */
	while (goes_on(&progress))
	{
		take_block(&progress);
		if (may_be_easy && goes_on(&progress) && progress.carry.skip == 0)
			(tokens->has_quotes ? (tokens->has_escapes ? take_doubled_quotes : take_quoted)
			 : syntax->delimiter_length > 1 ? take_long_delimiters
											: take_plain)(&progress);
	}

	if (tokens->stop != TOKENS_DAMAGE)
		tokens->stop = progress.at < length		  ? TOKENS_FULL
					   : progress.carry.in_quotes ? TOKENS_IN_QUOTES
												  : TOKENS_END;
	tokens->count = (int) (progress.out - tokens->ends - 1);
	tokens->rows = progress.rows;
	tokens->has_unusual_bytes = !progress.with_fields || summary_unusual(progress.summary);
	if (progress.at >= 1024)
		tokens->density = (uint32_t) tokens->count < progress.at / 1024
							  ? 0
							  : (int) ((uint32_t) tokens->count * 74 / progress.at % 63 + 1);
	keep_whole_rows(data, flags, tokens);
}

static SIMD_TARGET int
find_all(const char *data, uint32_t length, char byte, uint32_t base, uint32_t *offsets)
{
	uint32_t *out = offsets;

	for (uint32_t at = 0; at < length; at += 64)
	{
		uint64_t found = block_equal(block_load(data + at), byte) &
						 (length - at < 64 ? bits_below((int) (length - at)) : UINT64_MAX);

		mask_offsets(out, base + at, found, 16);
		out += __builtin_popcountll(found);
	}
	return (int) (out - offsets);
}

/*
 * The lead bytes say where continuation bytes must be, and they must be nowhere else.  Four lead
 * bytes also limit their successor, which rules out overlong forms, surrogates and values past
 * U+10FFFF.
 */
static SIMD_TARGET ALWAYS_INLINE bool
valid_block(const char *data, uint32_t left, uint64_t *owed)
{
	uint64_t valid = left < 64 ? bits_below((int) left) : UINT64_MAX;
	Block block = block_load(data);
	uint64_t leads = block_at_least(block, 0xC0) & valid;
	uint64_t long_leads = block_at_least(block, 0xE0) & valid;
	uint64_t continuations = block_at_least(block, 0x80) & ~leads & valid;
	uint64_t expected = *owed | leads << 1;
	uint64_t wrong = (block_equal(block, 0) & valid) | (leads & ~block_at_least(block, 0xC2));

	*owed = leads >> 63;
	if (long_leads != 0)
	{
		Block next = block_load(data + 1);
		uint64_t from_90 = block_at_least(next, 0x90);
		uint64_t from_a0 = block_at_least(next, 0xA0);
		uint64_t longest_leads = block_at_least(block, 0xF0) & valid;

		expected |= long_leads << 2 | longest_leads << 3;
		*owed |= long_leads >> 62 | longest_leads >> 61;
		wrong |= long_leads &
				 ((block_equal(block, 0xE0) & ~from_a0) | (block_equal(block, 0xED) & from_a0) |
				  (block_equal(block, 0xF0) & ~from_90) | (block_equal(block, 0xF4) & from_90) |
				  block_at_least(block, 0xF5));
	}
	return (wrong | (expected ^ continuations)) == 0;
}

/*
 * Most blocks are ASCII, at no predictable places: the others are listed first, without a branch.
 */
static SIMD_TARGET bool
valid_utf8(const char *data, uint32_t length)
{
	uint32_t listed[256];
	uint32_t after_last = 0;
	uint64_t owed = 0;

	for (uint32_t at = 0; at < length;)
	{
		size_t count = 0;

		for (size_t left = sizeof(listed) / sizeof(listed[0]); left > 0 && at < length;
			 left--, at += 64)
		{
			listed[count] = at;
			count += summary_unusual(summary_add(summary_start(), block_load(data + at)));
		}
		for (size_t i = 0; i < count; after_last = listed[i++] + 64)
			if ((owed != 0 && listed[i] != after_last) ||
				!valid_block(data + listed[i], length - listed[i], &owed))
				return false;
	}
	return owed == 0;
}

#endif
