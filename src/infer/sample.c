/*
 * sample.c
 *		Reads the head, the end and evenly spread places of each file; of a compressed one, the head.
 */
#include "infer/sample.h"

#include "mb/pg_wchar.h"

#include "format/charset.h"
#include "format/lines.h"
#include "format/reader.h"
#include "settings.h"

/* What is read of all the files together, unless their lines are very long. */
#define SAMPLE_SIZE ((int64) 1024 * 1024)
#define MOST_SAMPLED (8 * SAMPLE_SIZE)
#define LEAST_PIECE ((int64) 4096)

/* Enough for a title, a header and a few rows. */
#define HEAD_LINES 16

typedef struct Sampling
{
	Draft *draft;
	Dialect dialect;
	Charset charset;
	Arena arena;
	StorageFile *handle;
	Lines lines;
	SampleFile *file;
	int64 kept; /* bytes */
} Sampling;

bool
piece_take_line(Piece *piece, Field *line)
{
	int length = 0;

	if (piece->length == 0)
		return false;
	while (!is_line_end(piece->text[length]))
		length++;
	*line = field_at(piece->text, length);
	length += piece->text[length] == '\r' && piece->text[length + 1] == '\n' ? 2 : 1;
	piece->text += length;
	piece->length -= length;
	return true;
}

/* The reader knows Parquet, UTF-16 and the like, and a byte-order mark that belies "encoding". */
static void
refuse_as_reader_would(Sampling *sampling)
{
	Dialect dialect = {.syntax = sampling->dialect.syntax, .encoding = sampling->dialect.encoding};
	Schema schema = {0};
	Reader *reader = reader_create(sampling->draft->storage, &dialect, &schema, false);

	reader_open(reader, sampling->file->path, &sampling->file->version, 0);
	reader_close(reader);
}

static NO_RETURN void
report_encoding(Sampling *sampling, Field line, int64 position)
{
	int encoding = sampling->charset.encoding;
	int valid = pg_encoding_verifymbstr(encoding, line.text, line.length);
	char *name = draft_file_name(sampling->draft, sampling->file->path);

	refuse_as_reader_would(sampling);
	if (valid == line.length)
		ereport(ERROR, errcode(ERRCODE_UNTRANSLATABLE_CHARACTER),
				errmsg("a character of encoding \"%s\" in %s has no equivalent in \"%s\"",
					   pg_encoding_to_char(encoding), name, GetDatabaseEncodingName()),
				errdetail("Its line starts at offset %lld.", (long long) position),
				errhint("Check the option \"encoding\"."));
	ereport(ERROR, errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
			errmsg("invalid byte sequence for encoding \"%s\" in %s", pg_encoding_to_char(encoding),
				   name),
			errdetail("The byte at offset %lld is 0x%02X.", (long long) position + valid,
					  (uint8) line.text[valid]),
			line.text[valid] == '\0'
				? errhint("Text holds no NUL. If the file is in UTF-16, save it as UTF-8: the "
						  "option \"encoding\" has no UTF-16.")
				: errhint("Set the option \"encoding\" to that of the file, such as 'LATIN1' or "
						  "'WIN1252'."));
}

/* If the caller expects bad rows, those that can't be converted lose their odd bytes. */
static void
clean_piece(Sampling *sampling, char *text, int length, int64 position)
{
	Piece rest = {text, length};
	Field line;

	if (position <= (int64) strlen(BYTE_ORDER_MARK))
		refuse_as_reader_would(sampling);
	while (piece_take_line(&rest, &line))
	{
		Field converted = line;
		char *start = text + (line.text - text);

		if (charset_convert(&sampling->charset, &converted.text, &converted.length,
							&sampling->arena))
			continue;
		if (sampling->dialect.on_error == ON_ERROR_STOP)
			report_encoding(sampling, line, position + (start - text));
		for (int i = 0; i < line.length; i++)
			if (start[i] == '\0' || IS_HIGHBIT_SET(start[i]))
				start[i] = '?';
	}
}

static char *
padded_copy(const char *text, int length)
{
	char *copy = palloc(length + PADDING);

	memcpy(copy, text, length);
	memset(copy + length, 0, PADDING);
	return copy;
}

/* Keeps the lines of the window up to a position. */
static void
keep_piece(Sampling *sampling, int64 end)
{
	const Lines *lines = &sampling->lines;
	SampleFile *file = sampling->file;
	int length = (int) (end - lines->start);
	char *copy = padded_copy(lines_at(lines, lines->start), length);
	Piece piece = {copy, length};

	while (!charset_convert(&sampling->charset, &piece.text, &piece.length, &sampling->arena))
		clean_piece(sampling, copy, length, lines->start);
	if (piece.text != copy)
		piece.text = padded_copy(piece.text, piece.length);
	file->pieces[file->piece_count++] = piece;
	file->has_end = lines->at_eof && end == lines->end;
	sampling->kept += length;
}

/* Reads on until a line starts at "position"; false if the file ends first. */
static bool
has_line(Sampling *sampling, int64 position)
{
	Lines *lines = &sampling->lines;

	while (lines->end == position && !lines->at_eof)
	{
		if (lines->filled - position > settings.max_row_size)
		{
			refuse_as_reader_would(sampling);
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("row longer than %d bytes in %s", settings.max_row_size,
						   draft_file_name(sampling->draft, sampling->file->path)),
					errhint("Raise hive_fdw.max_row_size, if the file is text with line ends."));
		}
		lines_read(lines, Max(LEAST_PIECE, lines->filled - position));
	}
	return lines->end > position;
}

/* Returns where the head ends. */
static int64
read_head(Sampling *sampling, int64 size)
{
	Lines *lines = &sampling->lines;
	int64 mark = strlen(BYTE_ORDER_MARK);

	if (lines->filled >= mark && memcmp(lines_at(lines, 0), BYTE_ORDER_MARK, mark) == 0)
	{
		refuse_as_reader_would(sampling);
		lines->start = mark;
		lines->end = Max(lines->end, mark);
	}
	for (int i = 0; i < sampling->dialect.skip_header && has_line(sampling, lines->start); i++)
		lines->start = lines_next(lines, lines->start);
	if (!lines->at_eof && lines->filled - lines->start <= size)
		lines_read(lines, size + 1 - (lines->filled - lines->start));

	int64 position = lines->start;

	for (int i = 0; i < HEAD_LINES && (i < 2 || position - lines->start < SAMPLE_SIZE) &&
					has_line(sampling, position);
		 i++)
		position = lines_next(lines, position);

	/* The read that found the end of a long line may have gone far past it. */
	if (lines->end - position <= 2 * size)
		position = lines->end;
	keep_piece(sampling, position);
	return position;
}

/* The last place ends with the file. */
static void
read_places(Sampling *sampling, int64 from, int64 size)
{
	Lines *lines = &sampling->lines;

	int64 rest = sampling->file->version.size - from;
	int64 places = rest <= size ? 1 : Min(SAMPLE_MAX_PIECES - 1, size / LEAST_PIECE);
	int64 length = Min(size, rest) / places;

	for (int64 i = 1; i <= places; i++)
	{
		lines_forget(lines);
		lines_seek(lines, from + rest - (places - i) * (rest / places) - length);
		lines_read(lines, length);
		if (rest > size && lines->start < lines->end)
			lines->start = lines_next(lines, lines->start);
		keep_piece(sampling, lines->end);
	}
}

static void
read_file(Sampling *sampling, SampleFile *file, int64 size)
{
	Lines *lines = &sampling->lines;

	sampling->file = file;
	storage_open(sampling->handle, file->path, &file->version);
	lines_open(lines, LEAST_PIECE);

	bool is_one_piece = lines->stream->codec != NULL || file->version.size <= size;

	int64 head_end = read_head(sampling, is_one_piece ? size : size / 4);

	sampling->draft->is_partial |= !file->has_end;
	if (!file->has_end && !is_one_piece)
		read_places(sampling, head_end, size - size / 4);
	storage_close(sampling->handle);
}

List *
sample_read(Draft *draft, List *files)
{
	Sampling sampling = {.draft = draft,
						 .dialect = draft_parse(draft, false).dialect,
						 .arena.memory = CurrentMemoryContext,
						 .handle = storage_handle(draft->storage)};
	int64 room = SAMPLE_SIZE;
	List *kept = NIL;
	ListCell *cell;

	charset_init(&sampling.charset, sampling.dialect.encoding);
	lines_init(&sampling.lines, codec_stream(sampling.handle), sampling.dialect.skip_footer);
	foreach(cell, files)
	{
		SampleFile *file = lfirst(cell);
		int64 share = room / (list_length(files) - foreach_current_index(cell));

		if (sampling.kept > MOST_SAMPLED)
		{
			draft->is_partial = true;
			break;
		}
		read_file(&sampling, file, share);

		/* What a small file doesn't use is left for the others. */
		room -= file->piece_count > 1 ? share : Min(share, file->pieces[0].length);
		if (strspn(file->pieces[0].text, "\r\n") < (size_t) file->pieces[0].length)
			kept = lappend(kept, file);
	}
	return kept;
}

Fields
sample_lines(List *files)
{
	Fields lines = {0};
	Field line;
	ListCell *cell;

	foreach(cell, files)
	{
		const SampleFile *file = lfirst(cell);

		for (int i = 0; i < file->piece_count; i++)
			for (Piece rest = file->pieces[i]; piece_take_line(&rest, &line);)
				if (line.length > 0)
					fields_append(&lines, line);
	}
	return lines;
}
