/*
 * json.c
 *		The columns of JSON lines: one for each key of the objects, in the order first seen.
 *
 * Lines are only lexed.  One that is not valid gives what it has before the fault, which is for the
 * reader to report.
 */
#include "infer/formats.h"

#include "catalog/heap.h"
#include "catalog/pg_type.h"
#include "common/jsonapi.h"
#include "mb/pg_wchar.h"
#include "utils/formatting.h"
#include "utils/lsyscache.h"

#include "infer/syntax.h"
#include "infer/types.h"

typedef enum Kind
{
	KIND_STRING = 1,
	KIND_NUMBER = 2,
	KIND_BOOLEAN = 4,
	KIND_ARRAY = 8,
	KIND_OBJECT = 16,
} Kind;

typedef struct Key
{
	const char *name;
	DraftColumn *column;
	int kinds;
	int element_kinds; /* of its arrays */
	int last_line;
	bool has_twin; /* an object has it beside a key that differs only in case */
} Key;

typedef struct Walk
{
	Draft *draft;
	List *keys;
	int next_key; /* most objects have their keys in one order */
	int line;
} Walk;

static Field
token_of(const JsonLexContext *lexer)
{
	int quotes = lexer->token_type == JSON_TOKEN_STRING;

	return (Field){lexer->token_start + quotes,
				   (int) (lexer->token_terminator - lexer->token_start) - 2 * quotes, quotes};
}

/* Python's NaN and Infinity are numbers to the reader.  A fault is the end of the line. */
static JsonTokenType
next_token(JsonLexContext *lexer)
{
	CHECK_FOR_INTERRUPTS();

	JsonParseErrorType fault = json_lex(lexer);

	if (fault == JSON_INVALID_TOKEN)
	{
		lexer->token_type = JSON_TOKEN_NUMBER;
		if (field_is(token_of(lexer), "NaN") || field_is(token_of(lexer), "Infinity") ||
			field_is(token_of(lexer), "-Infinity"))
			return JSON_TOKEN_NUMBER;
	}
	return fault == JSON_SUCCESS ? lexer->token_type : JSON_TOKEN_END;
}

static int
kind_of(JsonTokenType token)
{
	return token == JSON_TOKEN_STRING							   ? KIND_STRING
		   : token == JSON_TOKEN_NUMBER							   ? KIND_NUMBER
		   : token == JSON_TOKEN_TRUE || token == JSON_TOKEN_FALSE ? KIND_BOOLEAN
		   : token == JSON_TOKEN_ARRAY_START					   ? KIND_ARRAY
		   : token == JSON_TOKEN_OBJECT_START					   ? KIND_OBJECT
																   : 0;
}

static Key *
find_key(Walk *walk, const char *name)
{
	int count = list_length(walk->keys);
	Key *alike = NULL;

	name = pnstrdup(name, pg_mbcliplen(name, (int) strlen(name), NAMEDATALEN - 1));
	for (int i = 0; i < count; i++)
	{
		int index = (walk->next_key + i) % count;
		Key *key = list_nth(walk->keys, index);

		if (strcmp(key->name, name) == 0)
		{
			walk->next_key = index + 1;
			return key;
		}
		alike = pg_strcasecmp(key->name, name) == 0 ? key : alike;
	}
	if (alike != NULL && alike->last_line != walk->line)
		return alike;

	Key *key = palloc(sizeof(Key));

	*key = (Key){
		.name = name, .column = draft_add_column(walk->draft, name), .has_twin = alike != NULL};
	if (alike != NULL)
		alike->has_twin = true;
	walk->keys = lappend(walk->keys, key);
	return key;
}

/* Keeps a scalar, or the scalars that lie directly in an array. */
static void
read_value(JsonLexContext *lexer, Key *key)
{
	int depth = 0;

	do
	{
		JsonTokenType token = next_token(lexer);
		int kind = kind_of(token);

		if (token == JSON_TOKEN_END)
			return;
		*(depth == 0 ? &key->kinds : &key->element_kinds) |= kind;
		if (kind >= KIND_ARRAY)
			depth++;
		else if (token == JSON_TOKEN_ARRAY_END || token == JSON_TOKEN_OBJECT_END)
			depth--;
		else if (kind != 0 && depth <= 1 && !(key->kinds & KIND_OBJECT))
			fields_append(&key->column->values, token_of(lexer));
	} while (depth > 0);
}

static void
read_line(Walk *walk, Field line)
{
	JsonLexContext *lexer = compat_json_lexer(line.text, line.length);

	walk->line++;
	walk->next_key = 0;
	for (JsonTokenType token = next_token(lexer), wanted = JSON_TOKEN_OBJECT_START;
		 token == wanted && next_token(lexer) == JSON_TOKEN_STRING;
		 token = next_token(lexer), wanted = JSON_TOKEN_COMMA)
	{
		Key *key = find_key(walk, lexer->strval->data);

		key->last_line = walk->line;
		if (next_token(lexer) != JSON_TOKEN_COLON)
			break;
		read_value(lexer, key);
	}
	pfree(lexer->strval->data);
}

/* The type for values of one kind of scalar; otherwise InvalidOid. */
static Oid
scalar_type(int kinds, const Fields *values)
{
	if (kinds == KIND_NUMBER)
		return numbers_type(values) == INT8OID ? INT8OID : NUMERICOID;
	return kinds == KIND_BOOLEAN ? BOOLOID : kinds == KIND_STRING ? TEXTOID : InvalidOid;
}

static void
finish_column(const Key *key)
{
	DraftColumn *column = key->column;
	Oid type =
		scalar_type(key->kinds == KIND_ARRAY ? key->element_kinds : key->kinds, &column->values);

	if (key->kinds == KIND_ARRAY && OidIsValid(type))
		column->type = get_array_type(type);
	else if (key->kinds >= KIND_ARRAY)
		column->type = JSONBOID;
	else if (OidIsValid(type))
		column->type = type;
	column->is_string = true;

	/* The reader finds a key in any case, which gets around the names of system columns too. */
	if (!key->has_twin)
		column->name = asc_tolower(key->name, strlen(key->name));
	if (SystemAttributeByName(column->name) != NULL)
		column->name = asc_toupper(key->name, strlen(key->name));
	if (column->type == TEXTOID && (key->kinds & ~KIND_STRING) != 0)
		draft_leave_as_text(
			column, "its values are of several JSON types",
			"To read one type, give the column that type and set the option \"on_error\".");
}

static bool
is_partition_key(const Draft *draft, const char *name)
{
	ListCell *cell;

	foreach(cell, draft->keys)
		if (pg_strcasecmp(((DraftColumn *) lfirst(cell))->name, name) == 0)
			return true;
	return false;
}

/* Does the text start with an object, after another token unless that is JSON_TOKEN_END? */
static bool
starts_with_object(Piece text, JsonTokenType before)
{
	JsonLexContext *lexer = compat_json_lexer(text.text, text.length);

	if ((before != JSON_TOKEN_END && next_token(lexer) != before) ||
		next_token(lexer) != JSON_TOKEN_OBJECT_START)
		return false;

	JsonTokenType token = next_token(lexer);

	return token == JSON_TOKEN_STRING
			   ? next_token(lexer) == JSON_TOKEN_COLON
			   : token == JSON_TOKEN_OBJECT_END && next_token(lexer) == JSON_TOKEN_OBJECT_START;
}

static void
refuse_document(const Draft *draft, const SampleFile *file)
{
	Piece head = file->pieces[0];
	Field first = {0};

	while (first.length == 0 && piece_take_line(&head, &first))
		continue;

	if (starts_with_object(file->pieces[0], JSON_TOKEN_ARRAY_START) ||
		(starts_with_object(file->pieces[0], JSON_TOKEN_END) && !field_has(first, '}')))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("%s is a JSON document, and not an object a line",
					   draft_file_name(draft, file->path)),
				errhint("Rewrite it with jq -c '.[]' for an array, or jq -c . for objects."));
}

/* The lines of a title or comment above the objects; -1 unless objects are half of the file's head. */
static int
count_title_lines(const SampleFile *file)
{
	Piece head = file->pieces[0];
	int title = 0;
	int objects = 0;
	int others = 0;

	if (starts_with_object(head, JSON_TOKEN_END))
		return 0;
	for (Field line; piece_take_line(&head, &line);)
	{
		line = field_trim(line);

		bool is_object = line.length > 0 && line.text[0] == '{' &&
						 line.text[line.length - 1] == '}' &&
						 starts_with_object((Piece){line.text, line.length}, JSON_TOKEN_END);

		objects += is_object;
		others += !is_object && line.length > 0;
		title += objects == 0;
	}
	return objects > 0 && objects >= others ? title : -1;
}

static bool
are_json(Draft *draft, List *files)
{
	bool is_given = draft_option(draft, "format") != NULL;
	bool may_skip = !draft_given(draft, "header") && !draft_given(draft, "skip_header");
	int common = 0;
	ListCell *cell;

	if (is_given ? draft_parse(draft, true).dialect.format != FORMAT_JSON
				 : draft_given(draft, "delimiter") != NULL)
		return false;
	foreach(cell, files)
	{
		refuse_document(draft, lfirst(cell));

		int title = count_title_lines(lfirst(cell));

		title = is_given ? Max(title, 0) : title;
		if (title > 0 && !may_skip)
			title = is_given ? 0 : -1;
		if (foreach_current_index(cell) > 0 && (title < 0) != (common < 0))
			syntax_report_disagreement(draft, linitial(files), lfirst(cell), "different formats",
									   "format");
		if (foreach_current_index(cell) > 0 && title != common)
			syntax_report_disagreement(draft, linitial(files), lfirst(cell),
									   "titles of different lengths", "skip_header");
		common = title;
	}
	if (common > 0)
		draft_set(draft, "skip_header", psprintf("%d", common));
	return common >= 0;
}

bool
json_infer(Draft *draft, List *files)
{
	if (!are_json(draft, files))
		return false;

	Fields lines = sample_lines(files);
	Walk walk = {.draft = draft};
	ListCell *cell;

	draft_set(draft, "format", "json");
	for (int i = 0; i < lines.count; i++)
		read_line(&walk, lines.items[i]);
	foreach(cell, walk.keys)
	{
		Key *key = lfirst(cell);

		finish_column(key);
		if (*key->name == '\0' || is_partition_key(draft, key->name))
			draft->columns = list_delete_ptr(draft->columns, key->column);
	}
	return true;
}
