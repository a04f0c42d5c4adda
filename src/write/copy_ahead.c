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

typedef struct CopyField
{
	Form_pg_attribute attribute;
	ValueType type;
	Column *column;
	bool is_fast;	/* our parsers give what its input function does */
	Selection left; /* the rows that are still texts */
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

static CopyField
make_field(Form_pg_attribute attribute, Column *column)
{
	ValueType type = value_type(attribute->atttypid, attribute->atttypmod);
	long offset;
	bool is_utc = pg_get_timezone_offset(session_timezone, &offset) && offset == 0;

	return (CopyField){.attribute = attribute,
					   .type = type,
					   .column = column,
					   .is_fast = type.oid == attribute->atttypid &&
								  (type.oid != TIMESTAMPTZOID || is_utc)};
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
			make_field(TupleDescAttr(RelationGetDescr(relation), lfirst_int(cell) - 1),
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

/* Puts the texts of a field in its column.  Returns how many of the first rows are still plain. */
static int
cut_field(CopyAhead *ahead, int index, const char *data, Selection rows, Arena *arena)
{
	const CopyFormatOptions *options = &ahead->copy->opts;
	const CopyField *field = &ahead->fields[index];
	const Specials specials = specials_of(
		'\0', false, (char[]){'\r', '\n', (char) (options->csv_mode ? *options->quote : '\\')});
	const uint32 *ends = ahead->tokens.ends + index;
	const int quote = ahead->syntax.quote;
	const int null_length = options->null_print_len;
	Column *column = field->column;
	int cr = index == ahead->count - 1 && ahead->copy->eol_type == EOL_CRNL;
	int at = field->attribute->attnum - 1;

	foreach_row(row, rows)
	{
		Value value = {.text = data + (uint32) (ends[0] + 1)};
		int32 size = (int32) (data + ends[1] - value.text) - cr;
		bool is_quoted = value.text[0] == quote && size >= 2 && value.text[size - 1] == quote;
		bool is_null = false;

		ends += ahead->count;
		value.text += is_quoted;
		size -= 2 * is_quoted;
		if (UNLIKELY(size == null_length) && memcmp(value.text, options->null_print, size) == 0)
			is_null = is_quoted ? options->force_null_flags[at] : !options->force_notnull_flags[at];
		else if (UNLIKELY(specials_in_text(&specials, value.text, size)) &&
				 (!is_quoted || !halve_quotes(value.text, &size, (char) quote, &value, arena)))
			return (int) row_at;
		if (UNLIKELY(is_null) && field->attribute->attnotnull)
			return (int) row_at;
		column->values[row] = value;
		column->sizes[row] = size;
		column->nulls[row] = is_null;
		column->has_nulls |= is_null;
	}
	return rows.count;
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

		field->left = !field->is_fast
						  ? rows
						  : value_parse_fast(&field->type, field->column,
											 selection_not_null(rows, field->column, present),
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
	for (int i = 0; i < ahead->count; i++)
		rows.count = cut_field(ahead, i, data, rows, arena);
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
