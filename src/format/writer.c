/*
 * writer.c
 *		Joins fields into rows, and makes the start and the end of a file.
 */
#include "format/writer_state.h"

#include "mb/pg_wchar.h"

#include "codec/registry.h"
#include "format/header.h"
#include "format/reader_state.h"
#include "settings.h"

#define MAX_SKIPPED_LINES 1000

/* The room that value_print_column asks for. */
#define SHORT_FIELD 32

void
writer_check(const Dialect *dialect, const Schema *schema)
{
	if (dialect->format == FORMAT_REGEX)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the format 'regex' cannot be written"),
				errhint("Use 'text', 'csv', 'opencsv' or 'json'."));
	if (schema->count == 0)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("rows with no data column cannot be written"),
				errhint("Add a column that is neither a partition key nor virtual."));
	if (dialect->skip_header > MAX_SKIPPED_LINES)
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("files with more than %d lines to skip cannot be written", MAX_SKIPPED_LINES),
			errhint("Lower the option \"skip_header\"."));
}

Writer *
writer_create(const Dialect *dialect, const Schema *schema)
{
	Writer *writer = palloc0(sizeof(Writer));

	writer_check(dialect, schema);
	writer->dialect = dialect;
	writer->count = schema->count;
	writer->texts = palloc(schema->count * sizeof(Column *));
	writer->longest = palloc(schema->count * sizeof(int32));
	arena_init(&writer->arena);
	writer->first_block_size = (size_t) (Min(schema->count, 64) + 2) * BATCH_ROWS * SHORT_FIELD;
	writer->first_block = palloc(writer->first_block_size + PADDING);
	initStringInfo(&writer->scratch);
	initStringInfo(&writer->margin);
	writer_init_fields(writer, schema);
	return writer;
}

size_t
writer_row_length(const Writer *writer, int row)
{
	size_t length = writer->row_end.length;

	for (int i = 0; i < writer->count; i++)
		length += writer->fields[i].before.length + writer->texts[i]->sizes[row];
	return length;
}

static char *
copy_row(const Writer *writer, uint16 row)
{
	size_t length = writer_row_length(writer, row);
	char *copy = palloc(length + PADDING);
	WriterBuffer buffer = {copy, copy + length};
	WriterBuffer *buffers[BATCH_ROWS];

	buffers[row] = &buffer;
	writer_put(writer, (Selection){&row, 1}, buffers);
	return copy;
}

static void
check_rows(const Writer *writer, Selection rows)
{
	const Dialect *dialect = writer->dialect;

	foreach_row(row, rows)
	{
		size_t length = writer_row_length(writer, (int) row) - 1;

		if (length > (size_t) settings.max_row_size)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("cannot write a row longer than %d bytes", settings.max_row_size),
					errhint("Raise hive_fdw.max_row_size, for writers and readers."));
		if (dialect->skip_empty_rows &&
			rows_is_bare(&dialect->syntax, copy_row(writer, row), length))
			ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
					errmsg("cannot write a row whose fields are all empty"),
					errdetail("It would be skipped when it is read."),
					errhint("Drop the option \"skip_empty_rows\"."));
	}
}

void
writer_load(Writer *writer, const Column *const *columns, Selection rows)
{
	/* A batch of ordinary rows allocates nothing, and uses memory that is in the cache. */
	arena_reset(&writer->arena);
	writer->arena.free = writer->first_block;
	writer->arena.room = writer->first_block_size;

	MemoryContext caller = MemoryContextSwitchTo(writer->arena.memory);

	writer->longest_row = writer->row_end.length;
	for (int i = 0; i < writer->count; i++)
	{
		Field *field = &writer->fields[i];

		writer->texts[i] = writer_load_field(writer, field, columns[i], rows, &writer->longest[i]);
		writer->longest_row += field->before.length + writer->longest[i];
	}
	if (writer->longest_row > (size_t) settings.max_row_size || writer->dialect->skip_empty_rows)
		check_rows(writer, rows);
	MemoryContextSwitchTo(caller);
}

/* The branch goes by the column, and so is foreseen. */
static ALWAYS_INLINE char *
put_bytes(char *out, const char *data, uint32 length, int32 longest)
{
	if (LIKELY(longest <= 16))
		memcpy(out, data, 16);
	else
		copy_padded(out, data, length);
	return out + length;
}

/* "is_simple" is for a delimiter of one byte. */
static ALWAYS_INLINE int
put_rows(const Writer *writer, Selection rows, WriterBuffer *const *buffers, bool is_simple)
{
	const Column *const *const texts = writer->texts;
	const Field *const fields = writer->fields;
	const int32 *const longest = writer->longest;
	const size_t count = writer->count;
	const size_t longest_row = writer->longest_row;
	const char delimiter = writer->dialect->syntax.delimiter[0];

	foreach_row(row, rows)
	{
		WriterBuffer *buffer = buffers[row];
		char *out = buffer->free;
		size_t room = buffer->end - out;

		if (UNLIKELY(room < longest_row) && room < writer_row_length(writer, (int) row))
			return (int) row_at;

		/* The processor doesn't follow many buffers at once. */
		__builtin_prefetch(out + 192, 1);
		__builtin_prefetch(out + 256, 1);
#pragma GCC unroll 4
		for (size_t i = 0; i < count; i++)
		{
			if (!is_simple)
				out = put_bytes(out, fields[i].before.data, fields[i].before.length,
								fields[i].before.length);
			out = put_bytes(out, texts[i]->values[row].text, texts[i]->sizes[row], longest[i]);
			if (is_simple)
				*out++ = delimiter;
		}
		if (is_simple)
			out[-1] = '\n';
		else
			out = put_bytes(out, writer->row_end.data, writer->row_end.length, 2);
		buffer->free = out;
	}
	return rows.count;
}

int
writer_put(const Writer *writer, Selection rows, WriterBuffer *const *buffers)
{
	if (writer->dialect->format == FORMAT_JSON || writer->dialect->syntax.delimiter_length > 1)
		return put_rows(writer, rows, buffers, false);
	return put_rows(writer, rows, buffers, true);
}

/* The reader takes a file for csv if a field of its first row opens with a quote and one closes. */
static void
check_first_row(const Writer *writer, const char *row, const char *end)
{
	const Syntax *syntax = &writer->dialect->syntax;
	const Field *opened = NULL;
	const Field *field = writer->fields;

	for (const char *start = row, *next = row; writer->escapes_quotes && next < end; next++)
	{
		if (*next != '\n' && (end - next < syntax->delimiter_length ||
							  memcmp(next, syntax->delimiter, syntax->delimiter_length) != 0))
		{
			next += (uint8) *next == syntax->escape;
			next += syntax->lead_bytes != NULL && syntax->lead_bytes[(uint8) *next];
			continue;
		}

		bool opens = next > start && *start == '"';

		if (next > start && next[-1] == '"' && (opened != NULL || (opens && next - start > 1)))
			writer_refuse(opened ? opened : field, "a value in quotes at the start of a file",
						  "Set the option \"quote\" to '' to say that quotes are data, or set "
						  "\"escape\".");
		if (*next == '\n')
			return;
		opened = opens ? field : opened;
		field++;
		next += syntax->delimiter_length - 1;
		start = next + 1;
	}
}

static void
append_names(Writer *writer)
{
	StringInfo out = &writer->margin;

	for (Field *field = writer->fields; field < writer->fields + writer->count; field++)
	{
		Bytes name = writer_name(writer, field);

		appendBinaryStringInfo(out, field->before.data, field->before.length);
		appendBinaryStringInfo(out, name.data, name.length);
	}
	appendStringInfoChar(out, '\n');
}

static void
append_fillers(StringInfo out, int lines)
{
	for (; lines > 0; lines--)
		appendStringInfoString(out, "#\n");
}

/* A line that is skipped is nearly always a header, which other readers will want. */
static bool
skips_names(const Writer *writer)
{
	const Dialect *dialect = writer->dialect;

	for (int i = 0; i < writer->count; i++)
		if (strpbrk(writer->fields[i].column->name, "\r\n") != NULL)
			return false;
	return dialect->skip_header > 0 && !dialect->header && dialect->format != FORMAT_JSON;
}

/* Readers drop one byte-order mark, so what follows it may look like anything. */
static void
shield_start(Writer *writer, const char *start, size_t length)
{
	StringInfo head = &writer->margin;
	int encoding = writer->dialect->encoding;
	int mark = strlen(BYTE_ORDER_MARK);

	if (compression_by_magic(start, length) == NULL &&
		(length < (size_t) mark || memcmp(start, BYTE_ORDER_MARK, mark) != 0))
		return;
	if (encoding != PG_UTF8 && encoding != PG_SQL_ASCII)
		writer_refuse(writer->fields, "a value that makes its file look like one of another kind",
					  "Set the option \"header\", or use the encoding 'UTF8'.");
	enlargeStringInfo(head, mark);
	memmove(head->data + mark, head->data, head->len + 1);
	memcpy(head->data, BYTE_ORDER_MARK, mark);
	head->len += mark;
}

static void
check_first_line(const Writer *writer, const char *start, size_t length)
{
	const char *end = memchr(start, '\n', length);

	if (writer->dialect->format == FORMAT_CSV && writer->count > 1 && end != NULL &&
		header_declared_delimiter(start, (int) (end - start)) != '\0')
		writer_refuse(writer->fields, "Excel's note of a separator at the start of a file",
					  "Set the option \"header\", or write another row first.");
}

const StringInfoData *
writer_head(Writer *writer, const char *rows, size_t length)
{
	const Dialect *dialect = writer->dialect;
	StringInfo head = &writer->margin;
	MemoryContext caller = MemoryContextSwitchTo(writer->arena.memory);
	bool has_skipped_names = skips_names(writer);

	resetStringInfo(head);
	append_fillers(head, dialect->skip_header - has_skipped_names);

	int names = head->len;

	if (dialect->header || has_skipped_names)
		append_names(writer);
	if (dialect->header)
		check_first_row(writer, head->data + names, head->data + head->len);
	if (length > 0)
		check_first_row(writer, rows, rows + length);
	if (head->len > 0)
	{
		rows = head->data;
		length = head->len;
	}
	if (length > 0)
	{
		check_first_line(writer, rows, length);
		shield_start(writer, rows, length);
	}
	MemoryContextSwitchTo(caller);
	return head;
}

const StringInfoData *
writer_foot(Writer *writer)
{
	resetStringInfo(&writer->margin);
	append_fillers(&writer->margin, writer->dialect->skip_footer);
	return &writer->margin;
}
