/*
 * reader_state.h
 *		What the parts of the reader share.  Private to this folder.
 *
 *		rows.c		lines to a batch of rows
 *		shape.c		delimited rows to one width
 *		line_rows.c	the same for a line format
 *		head.c		the start of a file: its kind, header and width
 *		split.c		the rows that a range of bytes owns
 *		fields.c	a column of a batch to texts
 *		values.c	and those to values
 *		charset.c	fields to the database's encoding
 *		report.c	errors that name their place
 *		flaw.c		what is counted instead of an error
 */
#ifndef HIVE_FORMAT_READER_STATE_H
#define HIVE_FORMAT_READER_STATE_H

#include "format/charset.h"
#include "format/line_format.h"
#include "format/lines.h"
#include "format/reader.h"
#include "value/parse.h"

#include "lib/stringinfo.h"

/* How the open file lies against the schema. */
typedef struct Layout
{
	int64 data_start; /* after the header */
	int width;		  /* the fields in each row */
	int *field_of;	  /* for each data column, its field, or -1; it may lie past the width */

	/* The header that field_of was made from: most tables have the same one in every file. */
	StringInfoData header;
	int header_width;
} Layout;

/*
 * Field f of row r lies between the separators at ends[r * stride + f] and the entry after.  Rows
 * usually share their line ends; where lines were left out, each row has an entry of its own first.
 */
typedef struct Rows
{
	const char *data;
	int64 position; /* of data[0] */
	const uint32 *ends;
	int stride;
	int width;		/* the fields that each row has ends for */
	bool is_ragged; /* some have fewer, as row_widths says */

	enum
	{
		TEXT_UNCHECKED,
		TEXT_READY, /* every field is valid in the database's encoding as it stands */
		TEXT_MIXED,
	} text;
} Rows;

/* The values that were decoded to find the bad rows.  Those that the query reads are kept for it. */
typedef struct Checked
{
	Column **columns; /* of each data column, once it has been read */
	bool *is_kept;	  /* for this batch */
	Arena arena;
	Column *spare;
	Arena spare_arena;
	RowList places; /* of each good row among those that were checked */
} Checked;

struct Reader
{
	const Dialect *dialect;
	const Schema *schema;
	bool reads_fields;
	Syntax syntax; /* by which rows end */
	const SimdLayer *simd;
	MemoryContext memory;
	MemoryContext scratch; /* reset after each use */

	StorageFile *file;
	bool is_stream; /* the file is only a name */
	CodecStream *stream;
	char head[1024]; /* the file's first bytes, when it was opened */
	int head_length;
	Lines lines;
	Lines probe; /* for looking at another split */
	int64 limit; /* rows that start here or later are someone else's */
	Layout layout;

	Tokens tokens;
	size_t token_capacity;
	Rows rows;
	uint32 *spaced_ends;
	int row_widths[BATCH_ROWS];

	/* Only for a line format. */
	const LineFormat *format;
	void *format_state;
	LineBatch *batch;
	Column *single; /* for looking at one field */
	Arena *single_arena;

	FlawWatch *watch;
	bool has_flaws; /* false promises that no row of the batch is marked */
	bool row_is_flawed[BATCH_ROWS];
	Checked *checked; /* for a dialect that skips bad rows */

	Charset charset;
	int *short_pauses;
	ValueParser **parsers; /* for each data column, once it is read */
};

/* An error if the open file has changed, other than by rows added at its end. */
extern void reader_verify(Reader *reader);

/* Reads on, about "step" bytes at a time, until the window has another line, or the file ends. */
extern void rows_extend(Reader *reader, Lines *lines, int64 step);

/* Tokenizes at least one row from the start of the window; false if none is left. */
extern bool rows_tokenize(Reader *reader, int flags);

#define reader_tolerates(reader) ((reader)->dialect->on_error != ON_ERROR_STOP)
#define reader_skips_bad_rows(reader) ((reader)->dialect->on_error == ON_ERROR_IGNORE)

/* A blank line is a row for Hive, and in a table of one delimited column. */
static inline bool
rows_keep_blank(const Reader *reader)
{
	const Dialect *dialect = reader->dialect;

	return !dialect->skip_empty_rows &&
		   (dialect->hive_rules || (reader->schema->count == 1 && dialect->format != FORMAT_JSON &&
									dialect->format != FORMAT_REGEX));
}

static inline bool
rows_is_blank(const char *line, uint32 length)
{
	return length == 0 || (length == 1 && *line == '\r');
}

/* Has it nothing but separators, spaces and empty quotes? */
extern bool rows_is_bare(const Syntax *syntax, const char *line, uint32 length);

/* Is it a blank line or, if the dialect skips those, a bare one? */
extern bool rows_is_empty(const Reader *reader, const char *line, uint32 length);

/*
 * For a row of another width than its file: returns whether it is kept, and counts it.  Where that
 * is an error, it raises it.
 */
extern bool rows_admit_ragged(Reader *reader, int row, uint32 start, uint32 end, int fields);

/* Each makes a batch of the rows that were tokenized, and returns how many it has. */
extern int shape_rows(Reader *reader);
extern int line_rows_split(Reader *reader);

/* Each leaves the batch with only these rows. */
extern void shape_keep(Reader *reader, Selection rows);
extern void line_rows_keep(Reader *reader, Selection rows);

/* Makes the first line that was tokenized the whole batch, and returns its width; 0 if it is bad. */
extern int line_rows_first(Reader *reader);
extern NO_RETURN void line_rows_report_first(Reader *reader);

extern void head_read(Reader *reader);

/* A field of a delimited row of the batch as it stands in the file, with its quotes and escapes. */
extern const char *fields_raw(const Reader *reader, int row, int field, int *length);

/* A field of any format without them, in the charset's encoding. */
extern const char *fields_plain(const Reader *reader, int row, int field, int *length,
								Arena *arena);

/* A field of any format as it is to be shown, and its position.  A missing one has no text. */
extern int64 fields_locate(const Reader *reader, int row, int field, const char **text,
						   int *length);

/* The rows that have a data column's field.  The column is made null at the others. */
extern Selection fields_present(const Reader *reader, int index, Selection rows, Column *column,
								uint16 *space);

/* Takes short numbers straight from the file, and returns the rows that have anything else. */
extern Selection fields_take_short(Reader *reader, int index, Selection rows, Column *column,
								   uint16 *space);

/*
 * Points the rows at their texts, or makes them null.  Returns whether a text may hold bytes that
 * its line doesn't.
 */
extern bool fields_cut(Reader *reader, int index, Selection rows, Column *column, Arena *arena);

/* The rows of the batch that have no bad value in any column.  The caller drops the others. */
extern Selection values_check(Reader *reader, int count);

/* The offsets are from rows.data.  The caller marks the row, if it is kept. */
extern void flaw_note_row(Reader *reader, Remedy remedy, const char *problem, uint32 start,
						  uint32 end);
extern void flaw_note_values(Reader *reader, Remedy remedy, const char *problem, int index,
							 Selection rows);

/* Like errdetail, for text from a file: left out unless the role may see it. */
#define report_detail(reader, ...) \
	(storage_may_reveal((reader)->file->storage) ? errdetail(__VA_ARGS__) : 0)

/* An error about the row at a position of the window, which is quoted. */
extern NO_RETURN void report_row(Reader *reader, int64 position, int code, const char *problem,
								 const char *hint);

extern NO_RETURN void report_bad_encoding(Reader *reader, int row, int field, const char *column);

/* From PG_CATCH: raises the error in hand again, as one about a field. */
extern NO_RETURN void report_bad_value(Reader *reader, int row, int index);

#endif
