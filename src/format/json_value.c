/*
 * json_value.c
 *		Walks a JSON value along with its type.
 */
#include "format/json_target.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "mb/pg_wchar.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "value/base64.h"
#include "value/decimal.h"

/* The elements of an array, as they are gathered. */
typedef struct Elements
{
	Datum *values;
	bool *nulls;
	int count;
	int capacity;
	int dimensions; /* 0 until the first element tells */
	int sizes[MAXDIM];
} Elements;

static Datum convert(JsonTarget *target, const JsonText *text, JsonSpan span, bool *is_null);

const char *
json_value_key(const char *name)
{
	return GetDatabaseEncoding() == PG_SQL_ASCII
			   ? name
			   : pg_server_to_any(name, (int) strlen(name), PG_UTF8);
}

static void
prepare_attributes(JsonTarget *target, const ValueType *type)
{
	TupleDesc descriptor = lookup_rowtype_tupdesc_copy(type->oid, type->typmod);
	const char **names = palloc0(descriptor->natts * sizeof(char *));

	target->descriptor = descriptor;
	target->attributes = palloc0(descriptor->natts * sizeof(JsonTarget *));
	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		if (attribute->attisdropped)
			continue;
		names[i] = json_value_key(NameStr(attribute->attname));
		target->attributes[i] = json_target_create(attribute->atttypid, attribute->atttypmod,
												   &target->spelling, target->simd);
	}
	target->names = json_names_create(names, descriptor->natts, palloc);
}

JsonTarget *
json_target_create(Oid oid, int32 typmod, const Spelling *spelling, const SimdLayer *simd)
{
	JsonTarget *target = palloc0(sizeof(JsonTarget));
	ValueType type = value_type(oid, typmod);
	Oid element = get_element_type(type.oid);
	int16 length;
	bool by_value;

	check_stack_depth();
	target->kind = type.oid == BYTEAOID								? TARGET_BINARY
				   : type.oid == JSONOID || type.oid == JSONBOID	? TARGET_JSON
				   : get_typtype(type.oid) == TYPTYPE_COMPOSITE		? TARGET_COMPOSITE
				   : element && get_array_type(element) == type.oid ? TARGET_ARRAY
																	: TARGET_SCALAR;
	target->type = oid;
	target->simd = simd;
	get_typlenbyvalalign(oid, &length, &by_value, &target->alignment);

	target->spelling = *spelling;
	target->spelling.hive_nesting = false;
	target->spelling.hive_type = NULL;
	value_parser_spelled(&target->parser, oid, typmod, &target->spelling);

	if (target->kind == TARGET_ARRAY)
		target->element = json_target_create(element, type.typmod, spelling, simd);
	if (target->kind == TARGET_COMPOSITE)
		prepare_attributes(target, &type);
	return target;
}

bool
json_target_is_scalar(const JsonTarget *target)
{
	return target->kind == TARGET_SCALAR;
}

bool
json_target_empty_is_null(const JsonTarget *target)
{
	return target->kind == TARGET_SCALAR && target->parser.type.kind != VALUE_TEXT;
}

static NO_RETURN void
refuse(const JsonTarget *target, const char *wanted)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			errmsg("a value of type %s must be %s", format_type_be(target->type), wanted),
			errhint("Declare it as jsonb to read any value."));
}

/* The text was found valid with its line; but a file's encoding may be declared wrongly. */
static void
require_valid(JsonFault fault)
{
	if (fault != JSON_FAULT_NONE)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("the value is not valid JSON"), errhint("Check the option \"encoding\"."));
}

/* Moves from the opening bracket, or from the end of a value, to what comes next; false at the end. */
static bool
step(const JsonText *text, size_t *at)
{
	size_t mark = json_skip_spaces(text->data, *at);

	CHECK_FOR_INTERRUPTS();
	if (text->data[mark] == ']' || text->data[mark] == '}')
		return false;
	*at = json_skip_spaces(text->data, mark + 1);
	return text->data[*at] != ']' && text->data[*at] != '}';
}

static JsonSpan
take_value(const JsonText *text, size_t *at)
{
	JsonSpan span;

	require_valid(json_scan_value(text, *at, &span));
	*at = span.end;
	return span;
}

/* The fast parsers take a column, so this gives them one of one row. */
static Datum
parse_scalar(JsonTarget *target, const char *text, int length)
{
	ValueParser *parser = &target->parser;
	uint16 rejected;

	if (parser->type.kind == VALUE_DATUM)
		return value_parse_general(parser, text, length);
	if (target->column == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(target));

		arena_init(&target->arena);
		target->column = column_create();
		MemoryContextSwitchTo(caller);
	}
	arena_reset(&target->arena);
	target->column->values[0].text = text;
	target->column->sizes[0] = length;
	if (value_parse_column(parser, target->column, selection_first(1), &rejected, &target->arena)
			.count > 0)
		return value_parse_general(parser, text, length);
	if (parser->type.kind == VALUE_DECIMAL && target->column->sizes[0] == DECIMAL_WIDE)
		return NumericGetDatum(DatumGetNumericCopy(target->column->values[0].datum));
	return column_datum(&parser->type, target->column, 0);
}

static Datum
convert_leaf(JsonTarget *target, const JsonText *json, JsonSpan span, bool *is_null)
{
	const char *text = json->data + json_start(span);
	int length = (int) (span.end - json_start(span));
	bool is_string = *text == '"' && target->kind != TARGET_JSON;

	if (target->kind == TARGET_BINARY && !is_string)
		refuse(target, "a JSON string, in Base64");
	text += is_string;
	length -= 2 * is_string;
	if (is_string && (span.start & JSON_ESCAPED))
	{
		char *plain = palloc(length + TEXT_PADDING);

		length = (int) json_unescape(text, length, plain, NULL);
		text = plain;
	}
	if (!is_plain_ascii(text, length))
	{
		const char *converted = pg_any_to_server(text, length, PG_UTF8);

		if (converted != text)
		{
			length = (int) strlen(converted);
			text = memcpy(palloc(length + TEXT_PADDING), converted, length);
		}
	}

	*is_null = length == 0 && json_target_empty_is_null(target);
	if (*is_null)
		return (Datum) 0;
	if (target->kind == TARGET_BINARY)
		return PointerGetDatum(target->spelling.hive_rules ? base64_decode_loosely(text, length)
														   : base64_decode(text, length));
	return parse_scalar(target, text, length);
}

/* The same as convert, for a part of a value. */
static Datum
convert_part(JsonTarget *target, const JsonText *text, JsonSpan span, bool *is_null)
{
	Datum value = convert(target, text, span, is_null);

	if (OidIsValid(target->parser.domain))
		value_check_domain(&target->parser, value, *is_null);
	return value;
}

static NO_RETURN void
refuse_ragged(const JsonTarget *target)
{
	refuse(target, "a JSON array whose inner arrays are alike in length and depth");
}

static void
add_element(JsonTarget *target, const JsonText *text, JsonSpan span, Elements *elements)
{
	if (elements->count == elements->capacity)
	{
		elements->capacity *= 2;
		elements->values = repalloc(elements->values, elements->capacity * sizeof(Datum));
		elements->nulls = repalloc(elements->nulls, elements->capacity * sizeof(bool));
	}
	elements->values[elements->count] =
		convert_part(target->element, text, span, &elements->nulls[elements->count]);
	elements->count++;
}

/* An inner array is one more dimension, unless the element type takes arrays. */
static void
gather(JsonTarget *target, const JsonText *text, size_t at, int depth, Elements *elements)
{
	bool takes_arrays =
		target->element->kind == TARGET_JSON || target->element->kind == TARGET_ARRAY;
	int size = 0;

	if (depth > MAXDIM)
		refuse(target, "a JSON array of at most " CppAsString2(MAXDIM) " dimensions");
	for (; step(text, &at); size++)
	{
		JsonSpan span = take_value(text, &at);

		if (!takes_arrays && text->data[json_start(span)] == '[')
		{
			gather(target, text, span.start, depth + 1, elements);
			continue;
		}
		if (elements->dimensions != 0 && elements->dimensions != depth)
			refuse_ragged(target);
		elements->dimensions = depth;
		add_element(target, text, span, elements);
	}
	if (size == 0 && depth > 1)
		refuse(target, "a JSON array with no empty inner array");
	if (elements->sizes[depth - 1] != 0 && elements->sizes[depth - 1] != size)
		refuse_ragged(target);
	elements->sizes[depth - 1] = size;
}

static Datum
convert_array(JsonTarget *target, const JsonText *text, size_t at)
{
	const JsonTarget *element = target->element;
	int lower_bounds[MAXDIM] = {1, 1, 1, 1, 1, 1};
	Elements elements = {.capacity = 16};

	if (text->data[at] != '[')
		refuse(target, "a JSON array");
	elements.values = palloc(elements.capacity * sizeof(Datum));
	elements.nulls = palloc(elements.capacity * sizeof(bool));
	gather(target, text, at, 1, &elements);
	return PointerGetDatum(construct_md_array(elements.values, elements.nulls, elements.dimensions,
											  elements.sizes, lower_bounds, element->type,
											  element->parser.type.length,
											  element->parser.type.by_value, element->alignment));
}

static Datum
convert_composite(JsonTarget *target, const JsonText *text, size_t at)
{
	int count = target->descriptor->natts;
	JsonSpan *slots = palloc0(JSON_SLOTS(count) * sizeof(JsonSpan));
	Datum *values = palloc0(count * sizeof(Datum));
	bool *nulls = memset(palloc(count * sizeof(bool)), true, count * sizeof(bool));

	if (text->data[at] != '{')
		refuse(target, "a JSON object");
	while (step(text, &at))
	{
		JsonSpan key = {0};

		require_valid(json_scan_key(text, &at, &key));
		slots[json_names_slot(target->names, text->data, key)] = take_value(text, &at);
	}
	for (int i = 0; i < count; i++)
	{
		int slot = slots[JSON_EXACT_SLOT(i)].end != 0 ? JSON_EXACT_SLOT(i) : JSON_LOOSE_SLOT(i);

		if (target->attributes[i] != NULL)
			values[i] = convert_part(target->attributes[i], text, slots[slot], &nulls[i]);
	}
	return HeapTupleGetDatum(heap_form_tuple(target->descriptor, values, nulls));
}

static Datum
convert(JsonTarget *target, const JsonText *text, JsonSpan span, bool *is_null)
{
	check_stack_depth();
	*is_null = span.end == 0 || text->data[json_start(span)] == 'n';
	if (*is_null)
		return (Datum) 0;
	switch (target->kind)
	{
		case TARGET_ARRAY:
			return convert_array(target, text, json_start(span));
		case TARGET_COMPOSITE:
			return convert_composite(target, text, json_start(span));
		default:
			return convert_leaf(target, text, span, is_null);
	}
}

Datum
json_value_parse(JsonTarget *target, const char *text, int length)
{
	if (target->kind == TARGET_JSON)
		return value_parse_general(&target->parser, text, length);

	/* Escapes decode to UTF-8, so the rest is made UTF-8 too.  It becomes a line of its own. */
	const char *utf8 = pg_server_to_any(text, length, PG_UTF8);
	size_t size = utf8 == text ? (size_t) length : strlen(utf8);
	char *line = memcpy(palloc(size + PADDING + json_maps_size(size)), utf8, size);
	JsonText json = json_text(line, size, line + size + PADDING, target->simd);
	size_t at = 0;
	bool is_null;

	line[size] = '\n';
	json_mark(json, 0, size);
	return convert(target, &json, take_value(&json, &at), &is_null);
}
