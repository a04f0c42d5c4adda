/*
 * parts.c
 *		Between nested values and their parts.
 */
#include "hiveql/runtime/parts.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "hiveql/runtime/cast.h"
#include "hiveql/runtime/interval.h"
#include "value/base64.h"

static const Span json_null = {"null", 4};

Parts
runtime_parts(int64 count)
{
	return (Parts){palloc(count * sizeof(HiveItem)), (int) count};
}

const HiveType *
runtime_part_type(const HiveType *type, Parts parts, int n)
{
	static const HiveType tag = {.kind = HIVE_INT, .oid = INT4OID, .typmod = -1};

	if (type->kind != HIVE_UNION)
		return hive_type_part(type, n % type->parts->length);
	if (n == 0)
		return &tag;
	if (parts.items[0].is_null ||
		(uint64) parts.items[0].value.integer >= (uint64) type->parts->length)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the tag of a value of type %s must be from 0 to %d", hive_type_text(type),
					   type->parts->length - 1));
	return hive_type_part(type, (int) parts.items[0].value.integer);
}

Span
runtime_json_span(Datum json)
{
	const char *text = VARDATA_ANY(DatumGetPointer(json));
	const char *end = text + VARSIZE_ANY_EXHDR(DatumGetPointer(json));

	while (text < end && (uint8) *text <= ' ')
		text++;
	while (text < end && (uint8) end[-1] <= ' ')
		end--;
	return (Span){text, (int) (end - text)};
}

static NO_RETURN void
refuse_shape(const HiveType *type, Span json)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			errmsg("a JSON value does not have the shape of type %s", hive_type_text(type)),
			errhint("Give its column the option \"hive_type\", or cast it to a string."));
}

Span
runtime_json_inside(const HiveType *type, Span json)
{
	if (json.length == 0 || *json.text == 'n')
		return (Span){json.text, 0};
	if (*json.text != (type->kind == HIVE_ARRAY ? '[' : '{'))
		refuse_shape(type, json);
	return nested_json_inside(json);
}

Span
runtime_json_field(const HiveType *type, Span json, const char *name)
{
	Span rest = runtime_json_inside(type, json);
	int length = (int) strlen(name);
	Span key;
	Span value;

	while (nested_json_next(&rest, &key) && nested_json_next(&rest, &value))
	{
		key = nested_json_string(key);
		if (key.length == length && pg_strncasecmp(key.text, name, length) == 0)
			return value;
	}
	return json_null;
}

static HiveItem
read_scalar(const HiveType *type, Span json, Arena *arena)
{
	Span plain = *json.text == '"' ? nested_json_string(json) : json;

	if (type->kind == HIVE_BINARY)
		return ITEM_DATUM(PointerGetDatum(base64_decode_loosely(plain.text, plain.length)));

	HiveItem text = runtime_text(plain.text, plain.length, arena);
	int64_t number;

	if (type->kind == HIVE_BOOLEAN)
		return number_parse_boolean(text.value.text, text.size, &number) ? ITEM_INTEGER(number)
																		 : ITEM_NULL;
	if (hive_kind_is_interval(type->kind))
		return runtime_parse_interval(type->kind == HIVE_INTERVAL_DAY_TIME
										  ? HQL_INTERVAL_DAY_TO_SECOND
										  : HQL_INTERVAL_YEAR_TO_MONTH,
									  text);
	if (type->kind == HIVE_TIMESTAMP && text.size > 10 && text.value.text[10] == 'T')
		((char *) text.value.text)[10] = ' ';
	return runtime_cast(HIVE_STRING, type->kind, type->typmod, text, arena);
}

/* The fields mostly come in their order, so the next is tried first. */
static Parts
open_struct(const HiveType *type, Span json, Arena *arena)
{
	Parts parts = runtime_parts(list_length(type->parts));
	Span rest = runtime_json_inside(type, json);

	for (int i = 0; i < parts.count; i++)
	{
		const HiveType *field = hive_type_part(type, i);
		int length = (int) strlen(field->name);
		Span key;
		Span value;

		if (!nested_json_next(&rest, &key) || !nested_json_next(&rest, &value) ||
			key.length != length + 2 || pg_strncasecmp(key.text + 1, field->name, length) != 0)
			value = runtime_json_field(type, json, field->name);
		parts.items[i] = runtime_json_read(field, value, arena);
	}
	return parts;
}

static Parts
open_json(const HiveType *type, Span json, Arena *arena)
{
	check_stack_depth();
	if (type->kind == HIVE_STRUCT)
		return open_struct(type, json, arena);

	Span rest = runtime_json_inside(type, json);
	int room = 8;
	Parts parts = runtime_parts(room);
	Span part;

	for (parts.count = 0; nested_json_next(&rest, &part); parts.count++)
	{
		if (parts.count == room)
			parts.items = repalloc(parts.items, (room *= 2) * sizeof(HiveItem));
		parts.items[parts.count] =
			runtime_json_read(runtime_part_type(type, parts, parts.count), part, arena);
	}
	if (type->kind == HIVE_UNION && parts.count != 2)
		refuse_shape(type, json);
	return parts;
}

HiveItem
runtime_json_read(const HiveType *type, Span json, Arena *arena)
{
	if (*json.text == 'n')
		return ITEM_NULL;
	if (type->oid == JSONOID)
		return ITEM_DATUM(PointerGetDatum(cstring_to_text_with_len(json.text, json.length)));
	if (type->kind == HIVE_ARRAY)
		return runtime_make(type, open_json(type, json, arena), arena);
	return read_scalar(type, json, arena);
}

Parts
runtime_open(const HiveType *type, HiveItem value, Arena *arena)
{
	if (type->oid == JSONOID)
		return open_json(type, runtime_json_span(value.value.datum), arena);

	const HiveType *element = hive_type_part(type, 0);
	ValueType held = runtime_held(element);
	Datum *values;
	bool *nulls;
	int count;

	deconstruct_array(DatumGetArrayTypeP(value.value.datum), held.oid, held.length, held.by_value,
					  runtime_alignment(element->kind), &values, &nulls, &count);

	Parts parts = runtime_parts(count);

	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		parts.items[i] = nulls[i] ? ITEM_NULL : runtime_item(&held, values[i], arena);
	}
	return parts;
}

void
runtime_append_quoted(StringInfo out, HiveItem text)
{
	const char *plain = text.value.text;
	const char *end = plain + text.size;

	appendStringInfoChar(out, '"');
	for (const char *at = plain; at < end; at++)
	{
		static const char specials[] = "\"\\\b\f\n\r\t";

		if (LIKELY((uint8) *at >= ' ' && *at != '"' && *at != '\\'))
			continue;

		const char *special = memchr(specials, *at, sizeof(specials) - 1);

		appendBinaryStringInfo(out, plain, (int) (at - plain));
		if (special != NULL)
			appendStringInfo(out, "\\%c", "\"\\bfnrt"[special - specials]);
		else
			appendStringInfo(out, "\\u%04x", *at);
		plain = at + 1;
	}
	appendBinaryStringInfo(out, plain, (int) (end - plain));
	appendStringInfoChar(out, '"');
}

static void write_parts(const HiveType *type, Parts parts, StringInfo out, Arena *arena);

static void
write_json(const HiveType *type, HiveItem value, bool is_key, StringInfo out, Arena *arena)
{
	CHECK_FOR_INTERRUPTS();
	if (value.is_null)
		appendStringInfoString(out, "null");
	else if (type->oid == JSONOID)
	{
		Span json = runtime_json_span(value.value.datum);

		appendBinaryStringInfo(out, json.text, json.length);
	}
	else if (type->kind == HIVE_ARRAY)
		write_parts(type, runtime_open(type, value, arena), out, arena);
	else if (type->kind == HIVE_BINARY)
	{
		appendStringInfoChar(out, '"');
		base64_encode(DatumGetByteaPP(value.value.datum), out);
		appendStringInfoChar(out, '"');
	}
	else
	{
		HiveItem text = runtime_spell(type->kind, value, arena);

		if (!is_key && hive_kind_is_bare(type->kind, text.value.text, text.size))
			appendBinaryStringInfo(out, text.value.text, text.size);
		else
			runtime_append_quoted(out, text);
	}
}

static void
write_name(const char *name, StringInfo out)
{
	runtime_append_quoted(out, ITEM_TEXT(name, strlen(name)));
}

static void
write_parts(const HiveType *type, Parts parts, StringInfo out, Arena *arena)
{
	runtime_append_parts(type, parts, (JsonSpelling){write_name, write_json}, out, arena);
}

void
runtime_append_parts(const HiveType *type, Parts parts, JsonSpelling spelling, StringInfo out,
					 Arena *arena)
{
	bool has_pairs = type->kind == HIVE_MAP || type->kind == HIVE_UNION;

	appendStringInfoChar(out, type->kind == HIVE_ARRAY ? '[' : '{');
	for (int i = 0; i < parts.count; i++)
	{
		const HiveType *part = runtime_part_type(type, parts, i);

		if (i > 0)
			appendStringInfoChar(out, has_pairs && i % 2 == 1 ? ':' : ',');
		if (type->kind == HIVE_STRUCT)
		{
			spelling.name(part->name, out);
			appendStringInfoChar(out, ':');
		}
		spelling.part(part, parts.items[i], has_pairs && i % 2 == 0, out, arena);
	}
	appendStringInfoChar(out, type->kind == HIVE_ARRAY ? ']' : '}');
}

HiveItem
runtime_json_write(const HiveType *type, HiveItem value, Arena *arena)
{
	StringInfoData json = runtime_begin_varlena();

	write_json(type, value, false, &json, arena);
	return runtime_end_varlena(&json);
}

/* Of pointers into one array, so that equal keys keep their order. */
static int
compare_keys(const void *left, const void *right, void *held)
{
	const HiveItem *one = *(HiveItem *const *) left;
	const HiveItem *other = *(HiveItem *const *) right;
	int order = runtime_compare(held, *one, *other);

	return order != 0 ? order : (one > other) - (one < other);
}

static Parts
distinct_entries(const HiveType *type, Parts given)
{
	ValueType held = runtime_held(hive_type_part(type, 0));
	Parts parts = runtime_parts(given.count);
	HiveItem **keys = palloc(given.count / 2 * sizeof(HiveItem *));
	int count = 0;

	memcpy(parts.items, given.items, given.count * sizeof(HiveItem));
	for (int i = 0; i < given.count; i += 2)
		if (!parts.items[i].is_null)
			keys[count++] = &parts.items[i];
	qsort_interruptible(keys, count, sizeof(HiveItem *), compare_keys, &held);
	for (int first = 0, i = 1; i < count; i++)
	{
		if (runtime_compare(&held, *keys[first], *keys[i]) != 0)
			first = i;
		else
		{
			keys[first][1] = keys[i][1];
			keys[i]->is_null = true;
		}
	}
	parts.count = 0;
	for (int i = 0; i < given.count; i += 2)
		if (!parts.items[i].is_null)
		{
			parts.items[parts.count++] = parts.items[i];
			parts.items[parts.count++] = parts.items[i + 1];
		}
	return parts;
}

HiveItem
runtime_make_array(const ValueType *element, char alignment, Parts parts)
{
	Datum *values = palloc(parts.count * sizeof(Datum));
	bool *nulls = palloc(parts.count * sizeof(bool));

	for (int i = 0; i < parts.count; i++)
	{
		nulls[i] = parts.items[i].is_null;
		values[i] =
			nulls[i] ? 0 : value_to_datum(element, parts.items[i].value, parts.items[i].size);
	}
	return ITEM_DATUM(
		PointerGetDatum(construct_md_array(values, nulls, 1, &parts.count, (int[]){1}, element->oid,
										   element->length, element->by_value, alignment)));
}

HiveItem
runtime_make(const HiveType *type, Parts parts, Arena *arena)
{
	if (type->oid != JSONOID)
	{
		const HiveType *element = hive_type_part(type, 0);
		ValueType held = runtime_held(element);

		return runtime_make_array(&held, runtime_alignment(element->kind), parts);
	}

	StringInfoData json = runtime_begin_varlena();

	write_parts(type, type->kind == HIVE_MAP ? distinct_entries(type, parts) : parts, &json, arena);
	return runtime_end_varlena(&json);
}

HiveItem
runtime_convert(const HiveType *from, const HiveType *to, HiveItem value, Arena *arena)
{
	if (value.is_null || from->kind == HIVE_VOID)
		return ITEM_NULL;
	if (!hive_kind_is_nested(from->kind) && !hive_kind_is_nested(to->kind))
		return runtime_cast(from->kind, to->kind, to->typmod, value, arena);
	if (from->kind != to->kind || list_length(from->parts) != list_length(to->parts))
		ereport(ERROR, errcode(ERRCODE_CANNOT_COERCE),
				errmsg("cannot cast %s to %s", hive_type_text(from), hive_type_text(to)));

	Parts parts = runtime_open(from, value, arena);

	for (int i = 0; i < parts.count; i++)
		parts.items[i] = runtime_convert(runtime_part_type(from, parts, i),
										 runtime_part_type(to, parts, i), parts.items[i], arena);
	return runtime_make(to, parts, arena);
}
