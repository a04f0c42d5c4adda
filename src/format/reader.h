/*
 * reader.h
 *		Reads files as batches of rows, and decodes their columns on demand.
 *
 * After reader_open the rows of the whole file follow.  A plain file can instead be read in splits:
 * a split is a range of bytes, and owns the rows that start in it.
 *
 * Whether a split's first line starts a row, or continues a quoted field, depends on all that comes
 * before it.  So loading a split gives its QuoteEffect, and the caller chains the effects of the
 * splits before to learn the state at its start.  Nothing is guessed, and no row is taken back.
 */
#ifndef HIVE_FORMAT_READER_H
#define HIVE_FORMAT_READER_H

#include "format/dialect.h"
#include "format/flaw.h"
#include "storage/storage.h"
#include "value/column.h"

/* Bit i says whether a run of lines ends inside quotes, given that it starts outside (0) or in. */
typedef enum QuoteEffect
{
	QUOTES_END_OUTSIDE = 0,
	QUOTES_FLIP = 1,
	QUOTES_UNCHANGED = 2,
	QUOTES_END_INSIDE = 3,
} QuoteEffect;

#define quotes_apply(effect, inside) (((effect) >> ((inside) ? 1 : 0) & 1) != 0)

/* Whole rows, taken from one reader to be parsed by another. */
typedef struct RowChunk
{
	char *data;
	int64 position;
	int64 length;
} RowChunk;

typedef struct Reader Reader;

/* A reader that won't be asked for fields only counts rows, and doesn't mind their widths. */
extern Reader *reader_create(Storage *storage, const Dialect *dialect, const Schema *schema,
							 bool reads_fields);

/* One that opens no file, and gets all its rows by reader_borrow.  Errors call them by "name". */
extern Reader *reader_for_stream(const char *name, const Dialect *dialect, const Schema *schema);

/* The reader keeps the pointer. */
extern void reader_watch(Reader *reader, FlawWatch *watch);

/* For storage_expect. */
extern StorageFile *reader_handle(const Reader *reader);

/* Opens a file and checks its head.  "wanted" is how many bytes from its start will be read. */
extern void reader_open(Reader *reader, const char *path, const StorageVersion *version,
						int64 wanted);
extern bool reader_is_compressed(const Reader *reader);

/* About how many bytes of a compressed file the rows so far have taken. */
extern int64 reader_stream_progress(const Reader *reader);

/* An error if the file changed while it was read. */
extern void reader_close(Reader *reader);

/* Limits the reader to a split, on the assumption that its first line starts a row. */
extern void reader_load_split(Reader *reader, int64 start, int64 end);

/* Only if the dialect has quotes do splits have an effect on each other. */
extern bool reader_has_quotes(const Reader *reader);
extern QuoteEffect reader_split_effect(Reader *reader);

/* Corrects that assumption. */
extern void reader_start_in_quotes(Reader *reader);

/* The effect of another split of the same file.  The loaded one is left as it is. */
extern QuoteEffect reader_probe_split(Reader *reader, int64 start, int64 end);

/*
 * Decompresses the next rows into padded memory, for another reader to parse.  If they don't end
 * there with a whole row it returns false, and keeps them.
 */
extern bool reader_lend(Reader *reader, char *memory, int64 size, RowChunk *chunk);

/* Reads those rows, from memory with PADDING after it, in place of the rest of the open file. */
extern void reader_borrow(Reader *reader, const RowChunk *chunk);

/* Would reader_next have to read more of the file? */
extern bool reader_is_drained(const Reader *reader);

/* Moves to the next batch, and returns how many rows it has; 0 at the end. */
extern int reader_next(Reader *reader);

/* For rows that may never be asked for: when to give up on a column, in place of raising an error. */
typedef enum Caution
{
	CAUTION_NONE,
	CAUTION_TRIES, /* at a bad value */
	CAUTION_SHUNS, /* at any value that needs one of PostgreSQL's functions */
} Caution;

/*
 * Decodes a data column of the batch at the given rows.  If it gives up, it makes the column null and
 * returns false.  It never does unless the dialect stops at errors: otherwise a bad value is NULL, and counted.
 */
extern bool reader_column(Reader *reader, int index, Selection rows, Caution caution,
						  Column *column, Arena *arena);

/* Counts as flaws these rows of the batch, since their directory has a bad value. */
extern void reader_note_nulled_key(Reader *reader, Selection rows);

/* The position of a row of the batch in the decompressed file. */
extern int64 reader_row_position(const Reader *reader, int row);

#endif
