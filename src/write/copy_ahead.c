/*
 * copy_ahead.c
 *		Cuts COPY's waiting lines into fields, as far as they are plain, and parses those.
 *
 * A row is plain if it is one line with the right number of fields, and has no escape but a doubled
 * quote, no quote in the middle of a field, and no NULL that a constraint refuses.
 */
#include "write/copy_ahead.h"

#include "catalog/pg_type.h"
#include "utils/rel.h"

#include "compat_copy.h"
#include "format/specials.h"
#include "settings.h"
#include "value/parse.h"
#include "write/router.h"

/* After a try that takes fewer rows than this, ever more are left to COPY before the next. */
#define FEW_ROWS 16
#define LONGEST_PAUSE 4096

#define LEAST_WINDOW 4096

#define NUMBER_SIGNS "0123456789.+-"

typedef struct CopyField
{
	Form_pg_attribute attribute;
	ValueType type;
	Column *column;
	bool is_fast;	/* our parsers give what its input function does */
	bool is_short;	/* it is first tried as short numbers */
	Selection left; /* the rows that are still texts */
	RowList not_short;
	RowList space;
} CopyField;

struct CopyAhead
{
	CopyFromState copy;
	List *attributes; /* COPY's list of them, which it lacks at times */
	int count;
	CopyField *fields;
	List *omitted; /* Columns */

	const SimdLayer *simd;
	Syntax syntax;
	Tokens tokens;

	int window; /* the bytes to look at */
	int pause;	/* the rows to leave to COPY */
	int next_pause;
};

static bool
has_plain_options(CopyFromState copy)
{
	const CopyFormatOptions *options = &copy->opts;

	if (options->binary || !compat_copy_is_strict(options) || IS_HIGHBIT_SET(*options->delim) ||
		copy->whereClause != NULL || copy->num_defaults > 0 || copy->attnumlist == NIL)
		return false;
	return options->csv_mode
			   ? *options->quote == *options->escape && !IS_HIGHBIT_SET(*options->quote) &&
					 !is_line_end(*options->quote) &&
					 strchr(options->null_print, *options->quote) == NULL
			   : strcmp(options->null_print, "\\N") == 0 ||
					 strchr(options->null_print, '\\') == NULL;
}

static bool
has_plain_columns(CopyFromState copy, const Table *table)
{
	TupleDesc descriptor = RelationGetDescr(copy->rel);

	for (int i = 0; i < descriptor->natts; i++)
		if (TupleDescAttr(descriptor, i)->attgenerated != '\0' ||
			(list_member_int(copy->attnumlist, i + 1) ? !router_reads(table, i + 1)
													  : TupleDescAttr(descriptor, i)->attnotnull))
			return false;
	return copy->rel->trigdesc == NULL && !copy->rel->rd_rel->relispartition &&
		   (descriptor->constr == NULL || descriptor->constr->num_check == 0);
}

/* Is a field that looks like a number one, and neither a NULL nor in quotes? */
static bool
numbers_are_plain(const CopyFormatOptions *options)
{
	return strpbrk(options->null_print, "0123456789") == NULL &&
		   (!options->csv_mode || strchr(NUMBER_SIGNS, *options->quote) == NULL);
}

static CopyField
make_field(const CopyFormatOptions *options, Form_pg_attribute attribute, Column *column)
{
	ValueType type = value_type(attribute->atttypid, attribute->atttypmod);
	long offset;
	bool is_utc = pg_get_timezone_offset(session_timezone, &offset) && offset == 0;

	return (CopyField){.attribute = attribute,
					   .type = type,
					   .column = column,
					   .is_fast = type.oid == attribute->atttypid &&
								  (type.oid != TIMESTAMPTZOID || is_utc),
					   .is_short = type.oid == attribute->atttypid && value_has_short_form(&type) &&
								   numbers_are_plain(options)};
}

CopyAhead *
copy_ahead_create(Relation relation, const Table *table, Column *const *columns)
{
	CopyFromState copy = error_context_stack ? error_context_stack->arg : NULL;
	ListCell *cell;

	if (copy == NULL || error_context_stack->callback != CopyFromErrorCallback ||
		copy->rel != relation || settings.vectorize == VECTORIZE_OFF || !has_plain_options(copy) ||
		!has_plain_columns(copy, table))
		return NULL;

	CopyAhead *ahead = palloc0(sizeof(CopyAhead));
	bool is_csv = copy->opts.csv_mode;

	ahead->copy = copy;
	ahead->attributes = copy->attnumlist;
	ahead->fields = palloc(list_length(copy->attnumlist) * sizeof(CopyField));
	foreach(cell, copy->attnumlist)
		ahead->fields[ahead->count++] =
			make_field(&copy->opts, TupleDescAttr(RelationGetDescr(relation), lfirst_int(cell) - 1),
					   columns[lfirst_int(cell) - 1]);
	for (int i = 0; i < table->descriptor->natts; i++)
		if (router_reads(table, i + 1) && !list_member_int(copy->attnumlist, i + 1))
			ahead->omitted = lappend(ahead->omitted, columns[i]);
	ahead->simd = simd_find(settings.simd);
	ahead->syntax = (Syntax){.delimiter = {*copy->opts.delim},
							 .delimiter_length = 1,
							 .quote = is_csv ? *copy->opts.quote : SYNTAX_NONE,
							 .escape = SYNTAX_NONE};
	ahead->tokens.ends = palloc(TOKENS_CAPACITY * sizeof(uint32));
	ahead->window = INPUT_BUF_SIZE;
	elog(DEBUG1, "rows are parsed on batches");
	return ahead;
}

/* How many of the first rows have the right separators, and could not be the end of the data. */
static int
count_regular(const CopyAhead *ahead, const char *data, int most)
{
	const uint32 *ends = ahead->tokens.ends;
	bool has_cr = ahead->copy->eol_type == EOL_CRNL;
	int rows = Min(most, ahead->tokens.count / ahead->count);

	for (int row = 0; row < rows; row++, ends += ahead->count)
	{
		uint32 start = ends[0] + 1;
		uint32 end = ends[ahead->count];
		bool is_regular = data[end] == '\n' && (!has_cr || (end > start && data[end - 1] == '\r'));

		for (int i = 1; i < ahead->count; i++)
			is_regular &= data[ends[i]] == ahead->syntax.delimiter[0];
		if (!is_regular || memcmp(data + start, "\\.", 2) == 0)
			return row;
	}
	return rows;
}

/* Of the text between a field's quotes.  False if the row is not plain. */
static bool
halve_quotes(const char *text, int32 *size, char quote, Value *value, Arena *arena)
{
	char *out = arena_allocate(arena, *size);

	value->text = out;
	for (const char *end = text + *size; text < end; text++)
	{
		if (is_line_end(*text) || (*text == quote && (++text == end || *text != quote)))
			return false;
		*out++ = *text;
	}
	*size = (int32) (out - value->text);
	return true;
}

/* The lines that are being taken, and the row of the batch that the first is to be. */
typedef struct Window
{
	const char *data;
	size_t first;
	bool has_specials; /* they have a quote, or in the text format a backslash */
} Window;

/* Where a field is in each line. */
typedef struct Cutter
{
	const char *data;
	const uint32 *ends;
	size_t first;
	size_t stride;
	int cr;
} Cutter;

static Cutter
cutter_of(const CopyAhead *ahead, const Window *window, int index)
{
	return (Cutter){window->data, ahead->tokens.ends + index, window->first, ahead->count,
					index == ahead->count - 1 && ahead->copy->eol_type == EOL_CRNL};
}

static ALWAYS_INLINE const char *
cut(Cutter cutter, size_t row, int32 *size)
{
	const uint32 *ends = cutter.ends + (row - cutter.first) * cutter.stride;
	uint32 start = ends[0] + 1;

	*size = (int32) (ends[1] - start) - cutter.cr;
	return cutter.data + start;
}

/* Returns the rows that it left. */
static Selection
take_short(CopyField *field, Cutter cutter, Selection rows)
{
	ShortFields numbers;

	foreach_row(row, rows)
	{
		int32 size;
		const char *text = cut(cutter, row, &size);

		short_set(&numbers, row_at, text, size);
	}
	memset(field->column->nulls + cutter.first, false, rows.count);
	return value_parse_short(&field->type, &numbers, field->column, rows, field->not_short);
}

/* Puts the texts of the rows that are left in the column.  Returns the first that is not plain, or -1. */
static ALWAYS_INLINE int
cut_texts(const CopyAhead *ahead, const CopyField *field, Cutter cutter, bool has_specials,
		  Arena *arena)
{
	const CopyFormatOptions *options = &ahead->copy->opts;
	const Specials specials = specials_of(
		'\0', false, (char[]){'\r', '\n', (char) (options->csv_mode ? *options->quote : '\\')});
	const int quote = ahead->syntax.quote;
	const int null_length = options->null_print_len;
	const Selection rows = field->left;
	Column *column = field->column;
	int at = field->attribute->attnum - 1;

	foreach_row(row, rows)
	{
		int32 size;
		Value value = {.text = cut(cutter, row, &size)};
		bool is_quoted =
			has_specials && value.text[0] == quote && size >= 2 && value.text[size - 1] == quote;
		bool is_null = false;

		value.text += is_quoted;
		size -= 2 * is_quoted;
		if (UNLIKELY(size == null_length) && memcmp(value.text, options->null_print, size) == 0)
		{
			is_null = is_quoted ? options->force_null_flags[at] : !options->force_notnull_flags[at];
			if (is_null && field->attribute->attnotnull)
				return (int) row;
			column->has_nulls |= is_null;
		}
		else if (has_specials && UNLIKELY(specials_in_text(&specials, value.text, size)) &&
				 (!is_quoted || !halve_quotes(value.text, &size, (char) quote, &value, arena)))
			return (int) row;
		column->values[row] = value;
		column->sizes[row] = size;
		column->nulls[row] = is_null;
	}
	return -1;
}

/* Returns how many of the rows are still plain. */
static int
cut_field(CopyAhead *ahead, int index, const Window *window, Selection rows, Arena *arena)
{
	CopyField *field = &ahead->fields[index];
	Cutter cutter = cutter_of(ahead, window, index);

	field->left =
		field->is_short && rows.count >= SHORT_LANES ? take_short(field, cutter, rows) : rows;

	/* Only the last field of a line can have a CR outside quotes. */
	int odd = window->has_specials || (ahead->tokens.has_cr && index == ahead->count - 1)
				  ? cut_texts(ahead, field, cutter, true, arena)
				  : cut_texts(ahead, field, cutter, false, arena);

	return odd < 0 ? rows.count : odd - (int) window->first;
}

/* As COPY would, with the place that its errors have. */
static void
call_input(CopyFromState copy, const CopyField *field, int row, Arena *arena)
{
	Column *column = field->column;
	int at = field->attribute->attnum - 1;
	char *text = column->nulls[row] ? NULL : pnstrdup(column->values[row].text, column->sizes[row]);

	CHECK_FOR_INTERRUPTS();
	copy->cur_attname = NameStr(field->attribute->attname);
	copy->cur_attval = text;
	column_store(&field->type, column, row,
				 InputFunctionCall(&copy->in_functions[at], text, copy->typioparams[at],
								   field->attribute->atttypmod),
				 text == NULL, arena);
	copy->cur_attname = copy->cur_attval = NULL;
}

/* What our parsers leave is taken a row at a time, so that the first bad value is the one named. */
static void
parse_fields(CopyAhead *ahead, Selection rows, Arena *arena)
{
	CopyField *end = ahead->fields + ahead->count;
	uint64 line = ahead->copy->cur_lineno;
	int left = 0;

	for (CopyField *field = ahead->fields; field < end; field++)
	{
		RowList present;

		while (field->left.count > 0 &&
			   field->left.rows[field->left.count - 1] >= rows.rows[0] + rows.count)
			field->left.count--;
		if (field->is_fast)
			field->left = value_parse_fast(&field->type, field->column,
										   selection_not_null(field->left, field->column, present),
										   field->space, arena);
		if (field->left.rows == present)
			field->left.rows = memcpy(field->space, present, field->left.count * sizeof(uint16));
		left += field->left.count;
	}
	for (int at = 0; left > 0; at++)
		for (CopyField *field = ahead->fields; field < end; field++)
			if (field->left.count > 0 && field->left.rows[0] == rows.rows[at])
			{
				ahead->copy->cur_lineno = line + 1 + at;
				call_input(ahead->copy, field, rows.rows[at], arena);
				field->left = (Selection){field->left.rows + 1, field->left.count - 1};
				left--;
			}
	ahead->copy->cur_lineno = line;
}

static void
leave_empty_lines(CopyFromState copy, int bytes, int rows)
{
	const char *ending = copy->eol_type == EOL_CRNL ? "\r\n" : "\n";
	int length = (int) strlen(ending);

	copy->input_buf_index += bytes - rows * length;
	for (int i = 0; i < rows * length; i++)
		copy->input_buf[copy->input_buf_index + i] = ending[i & (length - 1)];
	copy->attnumlist = NIL;
}

/* Returns how many rows it took, and the bytes that they had. */
static int
take_rows(CopyAhead *ahead, const char *lines, int *bytes, Selection rows, Arena *arena)
{
	const char *data = memcpy(arena_allocate(arena, *bytes), lines, *bytes);
	ListCell *cell;

	ahead->simd->tokenize(&ahead->syntax, data, *bytes, 0, &ahead->tokens);
	rows.count = count_regular(ahead, data, rows.count);

	Window window = {data, rows.rows[0],
					 ahead->copy->opts.csv_mode ? ahead->tokens.has_quotes
												: memchr(data, '\\', *bytes) != NULL};

	for (int i = 0; i < ahead->count; i++)
		rows.count = cut_field(ahead, i, &window, rows, arena);
	parse_fields(ahead, rows, arena);
	foreach(cell, ahead->omitted)
		foreach_row(row, rows)
			column_store(NULL, lfirst(cell), (int) row, 0, true, arena);
	*bytes = (int) (ahead->tokens.ends[(size_t) rows.count * ahead->count] + 1);
	return rows.count;
}

int
copy_ahead_take(CopyAhead *ahead, int first, int end, Arena *arena)
{
	CopyFromState copy = ahead->copy;
	const char *lines = copy->input_buf + copy->input_buf_index;

	if (ahead->pause > 0)
		ahead->pause--;
	if (ahead->pause > 0 || first >= end ||
		(copy->eol_type != EOL_NL && copy->eol_type != EOL_CRNL))
		return 0;

	const char *last = memrchr(lines, '\n', Min(INPUT_BUF_BYTES(copy), ahead->window));

	if (last == NULL)
	{
		ahead->window = INPUT_BUF_SIZE;
		return 0;
	}

	int seen = (int) (last + 1 - lines);
	int bytes = seen;
	int rows = take_rows(ahead, lines, &bytes,
						 (Selection){selection_first(0).rows + first, end - first}, arena);

	if (bytes == seen || rows == end - first)
		ahead->window = Min(2 * ahead->window, INPUT_BUF_SIZE);
	else
	{
		ahead->window = Max(2 * bytes, LEAST_WINDOW);
		ahead->pause = ahead->next_pause =
			rows < FEW_ROWS ? Min(2 * ahead->next_pause + 1, LONGEST_PAUSE) : 0;
	}
	if (rows > 0)
		leave_empty_lines(copy, bytes, rows);
	return rows;
}

void
copy_ahead_resume(CopyAhead *ahead)
{
	ahead->copy->attnumlist = ahead->attributes;
}
