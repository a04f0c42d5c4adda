/*
 * tokenizer.h
 *		Finds the ends of the fields and rows of delimited text.  Needs no server.
 *
 * The input is a run of whole lines, followed by PADDING readable bytes.  LF, CRLF and a lone CR
 * end a line; the end of a CRLF line is its LF.
 *
 * With a quote character, a field that starts with it runs to the matching quote, over delimiters
 * and line ends.  Inside, a doubled quote is a quote, and the escape character protects a quote or
 * itself.  A quote in the middle of an unquoted field is data.  Anything but a delimiter or a line
 * end after a closing quote is damage.
 *
 * Without one, the escape character protects any byte but a line end.
 */
#ifndef HIVE_FORMAT_TOKENIZER_H
#define HIVE_FORMAT_TOKENIZER_H

#include "portable.h"

#define SYNTAX_MAX_DELIMITER 32
#define SYNTAX_NONE 256 /* equal to no byte, signed or not */

/* The most fields in a row. */
#define TOKENS_MAX_FIELDS 32768

/* Room for a last block of 64 bytes, and for the stores that run past it. */
#define TOKENS_CAPACITY (1 + TOKENS_MAX_FIELDS + 128)

typedef struct Syntax
{
	char delimiter[SYNTAX_MAX_DELIMITER];
	int delimiter_length;
	int quote;	/* an ASCII character, or SYNTAX_NONE */
	int escape; /* likewise, and never the quote */

	/*
	 * In encodings such as SJIS the second byte of a character may look like ASCII.  This marks the
	 * bytes that have a second; it is NULL for all other encodings.
	 */
	const bool *lead_bytes;
} Syntax;

typedef enum TokenizeFlag
{
	TOKENIZE_ROWS_ONLY = 1, /* report no field ends, only row ends */
	TOKENIZE_ONE_ROW = 2,	/* stop after the first row */
	TOKENIZE_IN_QUOTES = 4, /* the input starts inside a quoted field */
} TokenizeFlag;

/* Why the tokenizer went no further than it did. */
typedef enum TokenStop
{
	TOKENS_END,		  /* every row of the input is reported */
	TOKENS_FULL,	  /* there is no room for more */
	TOKENS_IN_QUOTES, /* the input ends inside a quoted field */
	TOKENS_DAMAGE,	  /* the next row has text after a closing quote */
} TokenStop;

typedef struct Tokens
{
	/*
	 * The caller's array of TOKENS_CAPACITY entries, or of 128 more than the input has bytes.
	 * ends[1..count] are the offsets of the separators after the fields of the whole rows found.
	 * ends[0] is -1, as if a line had ended before the input.
	 */
	uint32_t *ends;
	int count;
	int rows;
	uint32_t consumed; /* the bytes that those rows take */
	TokenStop stop;
	int regular_rows; /* at least so many of the first have no escape character and no stray quote */
	uint32_t damage;  /* for TOKENS_DAMAGE, the offset of the closing quote */

	/* Hints that let a reader skip work.  False is certain; true only means "perhaps". */
	bool has_cr;
	bool has_quotes;
	bool has_unusual_bytes; /* NUL, or outside ASCII */
	bool has_escapes;		/* escapes or doubled quotes, in the rows marked below */
	bool row_has_escapes[BATCH_ROWS + 1];

	/* The separators that a block seldom exceeds, or 0 if few have any.  It is carried from call to call. */
	int density;
} Tokens;

/* The tokenizer, built for one instruction set. */
typedef struct SimdLayer
{
	const char *name;
	bool (*available)(void);
	void (*tokenize)(const Syntax *syntax, const char *data, uint32_t length, int flags,
					 Tokens *tokens);

	/*
	 * Stores base + i for each data[i] that is that byte, and up to 64 entries more; returns how
	 * many.
	 */
	int (*find_all)(const char *data, uint32_t length, char byte, uint32_t base, uint32_t *offsets);

	/* Is this well-formed UTF-8 without a NUL? */
	bool (*valid_utf8)(const char *data, uint32_t length);

	/*
	 * Fills two maps, with a bit for each byte and a word for each 64: the bytes that interrupt a
	 * JSON string (quotes, backslashes and control characters), and those that are not digits.
	 */
	void (*mark_json)(const char *data, uint32_t length, char *string_stops, char *digit_stops);

	/*
	 * For a JSON array or object of up to 64 bytes, a bit for the comma, colon or bracket that ends each
	 * key and value.  It is 0 unless that is valid and flat: it has strings without escapes and numbers
	 * without exponents, and no spaces but one before each.
	 */
	uint64_t (*flat_json)(const char *data);

	/*
	 * Stores the ends of one line's fields, and up to 64 entries more, and returns how many.  It
	 * returns 0 unless every dialect of CSV agrees on them: the line has no escape character, and
	 * its quotes enclose whole fields or are doubled.  The delimiter must be one byte.
	 */
	int (*split_line)(const Syntax *syntax, const char *data, uint32_t start, uint32_t end,
					  uint32_t *ends, bool *has_doubled_quotes);
} SimdLayer;

extern const SimdLayer simd_avx512;
extern const SimdLayer simd_avx2;
extern const SimdLayer simd_neon;
extern const SimdLayer simd_scalar;

/* The layers of this build, fastest first, ending with NULL. */
extern const SimdLayer *const simd_layers[];

/* The layer of that name, or the fastest for "auto"; NULL if this CPU can't run it. */
extern const SimdLayer *simd_find(const char *name);

#endif
