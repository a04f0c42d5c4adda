/*
 * writer_fields.c
 *		Encodes one column of a batch: print, convert, protect.
 *
 * One pass without branches shows that a column has no byte that could matter, as most have none.
 * Its texts are then written from where they lie.  Only the others are looked at one by one.
 */
#include "format/writer_state.h"

#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "utils/json.h"
#include "utils/memutils.h"

#include "format/specials.h"

static Bytes
keep(Arena *arena, const char *data, int length)
{
	return (Bytes){memcpy(arena_allocate(arena, length), data, length), length};
}

/* Some conversions map two characters to one, so the result is converted back. */
static Bytes
recode(Writer *writer, const Field *field, Bytes text, Arena *arena)
{
	Bytes result = text;

	if (!writer->recodes || is_plain_ascii(text.data, text.length))
		return text;
	if (writer->charset.converts)
	{
		char *converted = arena_allocate(arena, (size_t) text.length * MAX_CONVERSION_GROWTH + 1);

		result = (Bytes){converted, conversion_run(&writer->conversion, text.data, text.length,
												   converted, true)};
	}

	Bytes back = result;

	if (!charset_convert(&writer->charset, &back.data, &back.length, arena) ||
		back.length != text.length || memcmp(back.data, text.data, text.length) != 0)
		writer_refuse(field,
					  psprintf("a character that encoding \"%s\" lacks",
							   pg_encoding_to_char(writer->charset.encoding)),
					  "Change the option \"encoding\".");
	return result;
}

static void
init_conversion(Writer *writer)
{
	charset_init(&writer->charset, writer->dialect->encoding);
	writer->recodes = writer->charset.encoding != GetDatabaseEncoding();
	if (writer->charset.converts)
		conversion_init(&writer->conversion, GetDatabaseEncoding(), writer->charset.encoding);
}

static void
init_json_field(Writer *writer, Field *field, Arena *lasting)
{
	const SchemaColumn *column = field->column;
	const ValueType *type = &field->printer.type;
	StringInfo key = &writer->scratch;

	for (const Field *other = writer->fields; other < field; other++)
		if (strcmp(other->column->name, column->name) == 0)
			ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
					errmsg("column \"%s\" specified more than once", column->name),
					errhint("The keys of a JSON object must differ."));
	resetStringInfo(key);
	appendStringInfoChar(key, field == writer->fields ? '{' : ',');
	escape_json(key, column->name);
	appendStringInfoChar(key, ':');
	field->before = recode(writer, field, keep(lasting, key->data, key->len), lasting);
	field->null = keep(lasting, "null", 4);

	bool is_number = type->kind == VALUE_FLOAT || type->kind == VALUE_DECIMAL;

	if (type->kind == VALUE_DATUM || (is_number && column->spelling.decimal_comma))
		field->json = writer_json_printer(column->type, column->typmod, &column->spelling);
	field->is_harmless =
		field->json != NULL ? !writer->recodes : value_prints_plainly(&field->printer);
	field->is_enclosed = type->kind == VALUE_TEXT || type->oid == DATEOID ||
						 type->oid == TIMESTAMPOID || type->oid == TIMESTAMPTZOID;
}

static bool
in_alphabet(const Field *field, int byte)
{
	return byte != SYNTAX_NONE && (byte == ',' ? field->column->spelling.decimal_comma
											   : strchr(PRINT_ALPHABET, byte) != NULL);
}

static void
init_delimited_field(Writer *writer, Field *field, Arena *lasting)
{
	const Dialect *dialect = writer->dialect;
	const Syntax *syntax = &dialect->syntax;
	const char *own_null = field->column->spelling.own_null;

	field->before =
		keep(lasting, syntax->delimiter, field == writer->fields ? 0 : syntax->delimiter_length);
	field->null = own_null ? (Bytes){own_null, (int) strlen(own_null)}
						   : (Bytes){dialect->null_marker, dialect->null_length};
	field->nested = nested_create(&field->printer.type, &field->column->spelling);

	bool may_be_marker = field->null.length > 0;
	bool has_quoted_marker = may_be_marker && (uint8) *field->null.data == syntax->quote;

	for (int i = 0; i < field->null.length; i++)
		may_be_marker &= in_alphabet(field, (uint8) field->null.data[i]);
	field->is_delicate = field->column->spelling.trim || has_quoted_marker;
	field->is_harmless = value_prints_plainly(&field->printer) && !may_be_marker &&
						 !has_quoted_marker && !in_alphabet(field, (uint8) syntax->delimiter[0]) &&
						 !in_alphabet(field, syntax->quote) && !in_alphabet(field, syntax->escape);
	field->is_enclosed = dialect->format == FORMAT_OPENCSV && syntax->quote != SYNTAX_NONE;
}

void
writer_init_fields(Writer *writer, const Schema *schema)
{
	const Dialect *dialect = writer->dialect;
	bool is_json = dialect->format == FORMAT_JSON;
	Arena lasting = {.memory = CurrentMemoryContext};

	init_conversion(writer);
	writer->row_end = keep(&lasting, is_json ? "}\n" : "\n", 1 + is_json);
	writer->delimiter =
		pg_any_to_server(pnstrdup(dialect->syntax.delimiter, dialect->syntax.delimiter_length),
						 dialect->syntax.delimiter_length, dialect->encoding);
	writer->escapes_quotes = dialect->format == FORMAT_TEXT && !dialect->quotes_are_data &&
							 !dialect->hive_rules && schema->count > 1;
	writer->fields = palloc(schema->count * sizeof(Field));
	for (int i = 0; i < schema->count; i++)
	{
		const SchemaColumn *column = &schema->columns[i];
		Field *field = &writer->fields[i];

		*field =
			(Field){.column = column, .is_last = i == schema->count - 1, .texts = column_create()};
		value_printer_init(&field->printer, column->type, column->typmod, &column->spelling);
		(is_json ? init_json_field : init_delimited_field)(writer, field, &lasting);
	}
}

Bytes
writer_name(Writer *writer, const Field *field)
{
	const char *name = field->column->name;
	Bytes text = keep(&writer->arena, name, (int) strlen(name));
	Field as_text = {.column = field->column,
					 .is_last = field->is_last,
					 .null = {"", 0},
					 .is_enclosed = field->is_enclosed};

	return writer_protect(writer, &as_text, recode(writer, field, text, &writer->arena));
}

static Specials
find_specials(const Writer *writer)
{
	const Syntax *syntax = &writer->dialect->syntax;
	bool is_json = writer->dialect->format == FORMAT_JSON;
	int quote = writer->escapes_quotes || is_json ? '"' : syntax->quote;

	return specials_of(is_json ? ' ' : '\r' + 1, writer->recodes,
					   (char[]){is_json ? '\0' : syntax->delimiter[0], (char) Max(quote, '\0'),
								(char) (is_json ? '\\' : Max(syntax->escape, '\0'))});
}

static Bytes
text_at(const Column *texts, size_t row)
{
	return (Bytes){texts->values[row].text, texts->sizes[row]};
}

static void
set_text(Column *texts, size_t row, Bytes text)
{
	texts->values[row].text = text.data;
	texts->sizes[row] = text.length;
}

static ALWAYS_INLINE bool
looks_null(const Field *field, Bytes text)
{
	return (text.length == field->null.length) &
		   (((load_word(text.data) ^ load_word(field->null.data)) & first_bytes(text.length)) == 0);
}

/* May any text have to be changed, or refused? */
static bool
needs_care(const Writer *writer, const Field *field, const Column *texts, Selection rows,
		   SizeRange sizes)
{
	Specials specials = find_specials(writer);
	bool found = field->is_delicate;

	if (sizes.least <= field->null.length)
		foreach_row(row, rows)
			found |= looks_null(field, text_at(texts, row));
	return found || specials_in_column(specials, texts, rows, sizes.most);
}

static ALWAYS_INLINE Bytes
enclose(Writer *writer, Bytes text, char quote)
{
	char *out = arena_allocate(&writer->arena, text.length + 2);

	copy_padded(out + 1, text.data, text.length);
	out[0] = out[text.length + 1] = quote;
	return (Bytes){out, text.length + 2};
}

static Bytes
protect_json(Writer *writer, const Field *field, Bytes text)
{
	StringInfo string = &writer->scratch;

	if (field->json == NULL)
	{
		resetStringInfo(string);
		writer_json_string(text, string);
		text = keep(&writer->arena, string->data, string->len);
	}
	return recode(writer, field, text, &writer->arena);
}

static void
protect_texts(Writer *writer, Field *field, Selection rows, bool needs_care)
{
	const Specials specials = find_specials(writer);
	bool is_json = writer->dialect->format == FORMAT_JSON;
	char quote = (char) (is_json ? '"' : writer->dialect->syntax.quote);

	foreach_row(row, rows)
	{
		Bytes text = text_at(field->texts, row);

		if (needs_care && (field->is_delicate || looks_null(field, text) ||
						   specials_in_text(&specials, text.data, text.length)))
		{
			CHECK_FOR_INTERRUPTS();
			text = is_json
					   ? protect_json(writer, field, text)
					   : writer_protect(writer, field, recode(writer, field, text, &writer->arena));
		}
		else if (field->is_enclosed)
			text = enclose(writer, text, quote);
		set_text(field->texts, row, text);
	}
}

/* JSON has no number for NaN and the infinities, so they are strings. */
static void
enclose_words(Writer *writer, Column *texts, Selection rows)
{
	foreach_row(row, rows)
		if (UNLIKELY(texts->values[row].text[texts->sizes[row] - 1] > '9'))
			set_text(texts, row, enclose(writer, text_at(texts, row), '"'));
}

static void
print_structures(Writer *writer, Field *field, const Column *column, Selection rows)
{
	StringInfo text = &writer->scratch;
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw field", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	foreach_row(row, rows)
	{
		Datum value = column_datum(&field->printer.type, column, (int) row);

		CHECK_FOR_INTERRUPTS();
		resetStringInfo(text);
		if (field->json != NULL)
			writer_json_print(field->json, field, value, text);
		else
			nested_print(field->nested, value, writer->delimiter, text);
		set_text(field->texts, row, keep(&writer->arena, text->data, text->len));
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

static void
put_nulls(const Writer *writer, Field *field, const Column *column, Selection rows)
{
	const Dialect *dialect = writer->dialect;

	if (dialect->format == FORMAT_OPENCSV && !dialect->has_null_option &&
		field->column->spelling.own_null == NULL && field->printer.type.kind == VALUE_TEXT)
		writer_refuse(field, "NULL",
					  "The format 'opencsv' has no NULL among texts: set the option \"null\", or "
					  "write '' in its place.");
	if (dialect->format != FORMAT_JSON)
		writer_check_raw(writer, field, field->null, "NULL");
	foreach_row(row, rows)
		if (column->nulls[row])
			set_text(field->texts, row, field->null);
}

/* In json and opencsv, quotes don't always keep a marker from being read as NULL. */
static void
refuse_marker(const Field *field, const char *marker, const Column *texts, Selection rows)
{
	int length = (int) strlen(marker);

	foreach_row(row, rows)
	{
		Bytes text = text_at(texts, row);
		int quotes = field->json != NULL && *text.data == '"';

		if (text.length == length + 2 * quotes && memcmp(text.data + quotes, marker, length) == 0)
			writer_refuse(field, "the NULL marker as a value", "Change the option \"null\".");
	}
}

static void
name_column(void *argument)
{
	errcontext("writing column \"%s\"", ((const Field *) argument)->column->name);
}

const Column *
writer_load_field(Writer *writer, Field *field, const Column *column, Selection rows,
				  int32 *longest)
{
	ErrorContextCallback context = {error_context_stack, name_column, field};
	const Spelling *spelling = &field->column->spelling;
	ValueKind kind = field->printer.type.kind;
	bool is_json = writer->dialect->format == FORMAT_JSON;
	RowList space;
	Selection present = selection_not_null(rows, column, space);
	const Column *texts = kind == VALUE_TEXT ? column : field->texts;

	error_context_stack = &context;
	if (field->json != NULL || field->nested != NULL)
		print_structures(writer, field, column, present);
	else if (kind != VALUE_TEXT)
		value_print_column(&field->printer, column, present, field->texts, &writer->arena);
	if (spelling->own_null != NULL && (is_json || writer->dialect->format == FORMAT_OPENCSV))
		refuse_marker(field, spelling->own_null, texts, present);
	if (is_json && writer->dialect->has_null_option)
		refuse_marker(field, spelling->null_marker, texts, present);
	if (is_json && field->json == NULL && (kind == VALUE_FLOAT || kind == VALUE_DECIMAL))
		enclose_words(writer, field->texts, present);

	SizeRange sizes = size_range(texts, present);
	bool is_careful = !field->is_harmless && needs_care(writer, field, texts, present, sizes);

	if (sizes.least == 0 && kind != VALUE_TEXT &&
		!(field->nested != NULL && nested_reads_empty(field->nested)))
		writer_refuse(field, "a value whose text is empty", "Write NULL in its place.");
	if (is_careful || field->is_enclosed || present.count < rows.count)
	{
		if (texts != field->texts)
			column_copy(field->texts, texts, present);
		texts = field->texts;
		if (is_careful || field->is_enclosed)
			protect_texts(writer, field, present, is_careful);
		if (present.count < rows.count)
			put_nulls(writer, field, column, rows);
		sizes = size_range(texts, rows);
	}
	error_context_stack = context.previous;
	*longest = sizes.most;
	return texts;
}
