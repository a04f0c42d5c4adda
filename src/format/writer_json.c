/*
 * writer_json.c
 *		One value of any type as JSON.  Arrays are arrays, composites are objects, and what JSON has
 *		no type for is a string.
 */
#include "format/writer_state.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "value/base64.h"
#include "value/lanes.h"

struct JsonPrinter
{
	ValuePrinter printer;
	MemoryContext memory;
	StringInfoData scalar; /* the text of the last */

	JsonPrinter *element;
	char element_align;

	/* Of the last composite value: an anonymous record tells its own type. */
	TupleDesc descriptor;
	JsonPrinter **members;
	StringInfoData key; /* of a member, with its colon */
};

JsonPrinter *
writer_json_printer(Oid type, int32 typmod, const Spelling *spelling)
{
	JsonPrinter *json = palloc0(sizeof(JsonPrinter));

	check_stack_depth();
	value_printer_init(&json->printer, type, typmod, spelling);
	json->memory = CurrentMemoryContext;
	initStringInfo(&json->scalar);

	Oid element = get_element_type(json->printer.type.oid);

	if (OidIsValid(element))
	{
		int16 length;
		bool by_value;

		json->element = writer_json_printer(element, json->printer.type.typmod, spelling);
		get_typlenbyvalalign(element, &length, &by_value, &json->element_align);
	}
	else if (type_is_rowtype(json->printer.type.oid))
		json->members = palloc(0);
	return json;
}

/* Spares the call where there is room. */
static ALWAYS_INLINE void
make_room(StringInfo out, int size)
{
	if (UNLIKELY(out->maxlen - out->len <= size))
		enlargeStringInfo(out, size);
}

void
writer_json_string(Bytes text, StringInfo out)
{
	static const char letters[' '] = {
		['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
	const Stops stops = lanes_stops('"', '\\', ' ');

	appendStringInfoCharMacro(out, '"');
	for (int at = 0;; at++)
	{
		make_room(out, text.length - at + TEXT_PADDING);

		int run = (int) lanes_copy(stops, text.data + at, text.length - at, out->data + out->len);

		out->len += run;
		at += run;
		if (at == text.length)
			break;

		uint8 byte = text.data[at];

		out->data[out->len++] = '\\';
		if (byte >= ' ' || letters[byte] != '\0')
			out->data[out->len++] = (char) (byte >= ' ' ? byte : letters[byte]);
		else
			out->len += snprintf(out->data + out->len, TEXT_PADDING, "u%04x", byte);
	}
	appendStringInfoCharMacro(out, '"');
}

static void
print_member(JsonPrinter *json, const Field *field, Datum value, bool is_null, StringInfo out)
{
	if (is_null)
		appendStringInfoString(out, "null");
	else
		writer_json_print(json, field, value, out);
}

static void
print_dimension(JsonPrinter *json, const Field *field, const int *sizes, int dimensions,
				ArrayIterator iterator, StringInfo out)
{
	appendStringInfoCharMacro(out, '[');
	for (int i = 0; dimensions > 0 && i < *sizes; i++)
	{
		Datum value;
		bool is_null;

		CHECK_FOR_INTERRUPTS();
		if (i > 0)
			appendStringInfoCharMacro(out, ',');
		if (dimensions > 1)
			print_dimension(json, field, sizes + 1, dimensions - 1, iterator, out);
		else if (array_iterate(iterator, &value, &is_null))
			print_member(json->element, field, value, is_null, out);
	}
	appendStringInfoCharMacro(out, ']');
}

static void
print_array(JsonPrinter *json, const Field *field, ArrayType *array, StringInfo out)
{
	const ValueType *type = &json->element->printer.type;
	ArrayMetaState element = {.element_type = ARR_ELEMTYPE(array),
							  .typlen = type->length,
							  .typbyval = type->by_value,
							  .typalign = json->element_align};

	for (int i = 0; i < ARR_NDIM(array); i++)
		if (ARR_LBOUND(array)[i] != 1)
			writer_refuse(field, "an array whose subscripts don't start at 1",
						  "Take a slice of it, as in a[:].");
	if (ARR_NDIM(array) > 1 && (type->oid == JSONOID || type->oid == JSONBOID))
		writer_refuse(field, "an array of JSON values that has several dimensions",
					  "Declare the column as jsonb.");
	print_dimension(json, field, ARR_DIMS(array), ARR_NDIM(array),
					array_create_iterator(array, 0, &element), out);
}

static void
describe_members(JsonPrinter *json, Oid type, int32 typmod)
{
	MemoryContext caller = MemoryContextSwitchTo(json->memory);

	json->descriptor = lookup_rowtype_tupdesc_copy(type, typmod);
	json->members = palloc0(json->descriptor->natts * sizeof(JsonPrinter *));
	for (int i = 0; i < json->descriptor->natts; i++)
	{
		Form_pg_attribute member = TupleDescAttr(json->descriptor, i);

		if (member->attisdropped)
			continue;
		json->members[i] =
			writer_json_printer(member->atttypid, member->atttypmod, json->printer.spelling);
		initStringInfo(&json->members[i]->key);
		escape_json(&json->members[i]->key, NameStr(member->attname));
		appendStringInfoChar(&json->members[i]->key, ':');
	}
	MemoryContextSwitchTo(caller);
}

static void
print_composite(JsonPrinter *json, const Field *field, HeapTupleHeader header, StringInfo out)
{
	HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header), .t_data = header};
	Oid type = HeapTupleHeaderGetTypeId(header);
	int32 typmod = HeapTupleHeaderGetTypMod(header);
	bool is_first = true;

	if (json->descriptor == NULL || json->descriptor->tdtypeid != type ||
		json->descriptor->tdtypmod != typmod)
		describe_members(json, type, typmod);
	appendStringInfoCharMacro(out, '{');
	for (int i = 0; i < json->descriptor->natts; i++)
	{
		bool is_null;

		if (json->members[i] == NULL)
			continue;

		Datum value = heap_getattr(&tuple, i + 1, json->descriptor, &is_null);

		if (!is_first)
			appendStringInfoCharMacro(out, ',');
		appendBinaryStringInfo(out, json->members[i]->key.data, json->members[i]->key.len);
		print_member(json->members[i], field, value, is_null, out);
		is_first = false;
	}
	appendStringInfoCharMacro(out, '}');
}

/* A line end in a document can only be white space. */
static void
print_document(const Field *field, char *text, StringInfo out)
{
	if (strncmp(text + strspn(text, " \t\r\n"), "null", 4) == 0)
		writer_refuse(field, "JSON's null as a value", "Write NULL in its place.");
	for (char *end = text; (end = strpbrk(end, "\r\n")) != NULL;)
		*end = ' ';
	appendStringInfoString(out, text);
}

static void
print_binary(const bytea *bytes, StringInfo out)
{
	appendStringInfoCharMacro(out, '"');
	base64_encode(bytes, out);
	appendStringInfoCharMacro(out, '"');
}

static void
print_scalar(JsonPrinter *json, const Field *field, Datum value, StringInfo out)
{
	const ValueType *type = &json->printer.type;
	StringInfo text = &json->scalar;

	if (type->oid == INT4OID || type->oid == INT8OID)
	{
		make_room(out, VALUE_PRINT_ROOM);
		out->len = (int) (value_print_integer(out->data + out->len, type->oid == INT4OID
																		? DatumGetInt32(value)
																		: DatumGetInt64(value)) -
						  out->data);
		return;
	}
	if (type->oid == INT2OID || type->oid == BOOLOID)
	{
		value_print_one(&json->printer, value, out);
		return;
	}
	resetStringInfo(text);
	value_print_one(&json->printer, value, text);
	make_room(text, TEXT_PADDING);
	if (type->oid == JSONOID || type->oid == JSONBOID)
		print_document(field, text->data, out);
	else if ((type->kind == VALUE_FLOAT || type->kind == VALUE_DECIMAL) &&
			 strpbrk(text->data, ",NI") == NULL)
		appendBinaryStringInfo(out, text->data, text->len);
	else if (text->len == 0 && type->kind != VALUE_TEXT)
		writer_refuse(field, "a value whose text is empty", "Write NULL in its place.");
	else
		writer_json_string((Bytes){text->data, text->len}, out);
}

void
writer_json_print(JsonPrinter *json, const Field *field, Datum value, StringInfo out)
{
	check_stack_depth();
	if (json->element != NULL)
		print_array(json, field, DatumGetArrayTypeP(value), out);
	else if (json->members != NULL)
		print_composite(json, field, DatumGetHeapTupleHeader(value), out);
	else if (json->printer.type.oid == BYTEAOID)
		print_binary(DatumGetByteaPP(value), out);
	else
		print_scalar(json, field, value, out);
}
