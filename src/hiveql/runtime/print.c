/*
 * print.c
 *		Spells scalars, and shows any value as Hive does.
 */
#include "hiveql/runtime/print.h"

#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/datetime.h"

#include "hiveql/runtime/cast.h"
#include "hiveql/runtime/parts.h"
#include "utf8.h"
#include "value/print.h"

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

static HiveItem
spell_decimal(HiveItem value, char *out, Arena *arena)
{
	if (value.size == DECIMAL_WIDE)
	{
		const char *text = numeric_normalize(value.value.numeric);

		return runtime_text(text, strlen(text), arena);
	}
	for (; value.size > 0 && value.value.integer % 10 == 0; value.size--)
		value.value.integer /= 10;
	return runtime_text(out, value_print_decimal(out, value.value.integer, value.size) - out,
						arena);
}

/* Those outside the years 1 to 9999. */
static char *
spell_far_time(HiveKind kind, int64 time, char *out)
{
	struct pg_tm parts;
	fsec_t fraction;

	if (kind == HIVE_DATE && DATE_NOT_FINITE(time))
		EncodeSpecialDate((DateADT) time, out);
	else if (kind == HIVE_DATE)
	{
		j2date((int) time + POSTGRES_EPOCH_JDATE, &parts.tm_year, &parts.tm_mon, &parts.tm_mday);
		EncodeDateOnly(&parts, USE_ISO_DATES, out);
	}
	else if (TIMESTAMP_NOT_FINITE(time) ||
			 timestamp2tm(time, NULL, &parts, &fraction, NULL, NULL) != 0)
		EncodeSpecialTimestamp(time, out);
	else
		EncodeDateTime(&parts, fraction, false, 0, NULL, USE_ISO_DATES, out);
	return out + strlen(out);
}

static char *
spell_interval(HiveKind kind, const Interval *interval, char *out)
{
	Wide time = (Wide) interval->day * USECS_PER_DAY + interval->time;
	int64 months = interval->month;

	if (kind == HIVE_INTERVAL_YEAR_MONTH)
		return out + sprintf(out, "%s%d-%d", months < 0 ? "-" : "",
							 (int) (llabs(months) / MONTHS_PER_YEAR),
							 (int) (llabs(months) % MONTHS_PER_YEAR));
	if (time < 0)
	{
		*out++ = '-';
		time = -time;
	}

	int seconds = (int) (time % USECS_PER_DAY / USECS_PER_SEC);

	return out + sprintf(out, INT64_FORMAT " %02d:%02d:%02d.%06d000",
						 (int64) (time / USECS_PER_DAY), seconds / SECS_PER_HOUR,
						 seconds / SECS_PER_MINUTE % MINS_PER_HOUR, seconds % SECS_PER_MINUTE,
						 (int) (time % USECS_PER_SEC));
}

/* As Java decodes UTF-8, but that a text can't hold NUL either. */
static HiveItem
spell_binary(const bytea *binary, Arena *arena)
{
	const char *at = VARDATA_ANY(binary);
	const char *end = at + VARSIZE_ANY_EXHDR(binary);
	bool is_utf8 = GetDatabaseEncoding() == PG_UTF8 || GetDatabaseEncoding() == PG_SQL_ASCII;
	StringInfoData text;

	initStringInfo(&text);
	while (at < end)
	{
		int valid = pg_encoding_verifymbstr(PG_UTF8, at, (int) (end - at));

		CHECK_FOR_INTERRUPTS();
		appendBinaryStringInfo(&text, at, valid);
		at += valid;
		if (at == end)
			break;
		appendStringInfoString(&text, is_utf8 ? REPLACEMENT_CHARACTER : "?");

		/* A sequence that was cut short is one fault. */
		int rest = (uint8) *at >= 0xE0 && (uint8) *at <= 0xF4 ? pg_utf_mblen((uint8 *) at) - 2 : 0;

		for (at++; rest > 0 && at < end && utf8_continues((char) *at); rest--)
			at++;
	}

	const char *converted = is_utf8 ? text.data : pg_any_to_server(text.data, text.len, PG_UTF8);
	HiveItem spelled = runtime_text(converted, strlen(converted), arena);

	pfree(text.data);
	return spelled;
}

HiveItem
runtime_spell(HiveKind kind, HiveItem value, Arena *arena)
{
	char out[Max(VALUE_PRINT_ROOM, MAXDATELEN + 1)];
	char *end;

	switch (kind)
	{
		case HIVE_BOOLEAN:
			end = stpcpy(out, value.value.integer ? "true" : "false");
			break;
		case HIVE_TINYINT ... HIVE_BIGINT:
			end = value_print_integer(out, value.value.integer);
			break;
		case HIVE_FLOAT:
		case HIVE_DOUBLE:
			end = value_print_float(out, value.value.real, kind == HIVE_FLOAT);
			break;
		case HIVE_DECIMAL:
			return spell_decimal(value, out, arena);
		case HIVE_DATE:
		case HIVE_TIMESTAMP:
			end = kind == HIVE_DATE ? value_print_date(out, value.value.integer)
									: value_print_timestamp(out, value.value.integer);
			if (end == NULL)
				end = spell_far_time(kind, value.value.integer, out);
			break;
		case HIVE_BINARY:
			return spell_binary(DatumGetByteaPP(value.value.datum), arena);
		case HIVE_INTERVAL_YEAR_MONTH:
		case HIVE_INTERVAL_DAY_TIME:
			end = spell_interval(kind, DatumGetIntervalP(value.value.datum), out);
			break;
		default:
			return value;
	}
	return runtime_text(out, end - out, arena);
}

static void show_part(const HiveType *type, HiveItem value, bool is_key, StringInfo out,
					  Arena *arena);

static void
show_name(const char *name, StringInfo out)
{
	int start = out->len;

	appendStringInfo(out, "\"%s\"", name);
	for (; start < out->len; start++)
		out->data[start] = (char) pg_ascii_tolower(out->data[start]);
}

static void
show_nested(const HiveType *type, HiveItem value, StringInfo out, Arena *arena)
{
	runtime_append_parts(type, runtime_open(type, value, arena),
						 (JsonSpelling){show_name, show_part}, out, arena);
}

static void
show_part(const HiveType *type, HiveItem value, bool is_key, StringInfo out, Arena *arena)
{
	if (value.is_null)
		appendStringInfoString(out, "null");
	else if (hive_kind_is_nested(type->kind))
		show_nested(type, value, out, arena);
	else
	{
		HiveItem text = runtime_spell(type->kind, value, arena);

		if (hive_kind_is_text(type->kind) || type->kind == HIVE_DATE ||
			type->kind == HIVE_TIMESTAMP)
			runtime_append_quoted(out, text);
		else
			appendBinaryStringInfo(out, text.value.text, text.size);
	}
}

/* How many zeros would fill the scale of a decimal, given as a text. */
static int
missing_places(const HiveType *type, HiveItem text, bool *needs_point)
{
	const char *point = memchr(text.value.text, '.', text.size);
	int places = point ? (int) (text.value.text + text.size - point - 1) : 0;

	*needs_point = point == NULL;
	if (type->typmod < 0 || type->shows_trimmed || !isdigit((uint8) text.value.text[text.size - 1]))
		return 0;
	return hive_type_scale(type) - places;
}

static HiveItem
show(const HiveType *type, HiveItem value, Arena *arena)
{
	if (hive_kind_is_nested(type->kind))
	{
		StringInfoData out;

		initStringInfo(&out);
		show_nested(type, value, &out, arena);
		value = runtime_text(out.data, out.len, arena);
		pfree(out.data);
		return value;
	}

	HiveItem text = runtime_spell(type->kind, value, arena);
	bool needs_point;
	int zeros = type->kind == HIVE_DECIMAL ? missing_places(type, text, &needs_point) : 0;

	if (zeros <= 0)
		return text;

	char *filled = arena_allocate(arena, text.size + needs_point + zeros);

	*(char *) mempcpy(filled, text.value.text, text.size) = '.';
	memset(filled + text.size + needs_point, '0', zeros);
	return ITEM_TEXT(filled, text.size + needs_point + zeros);
}

void
runtime_print(const HiveType *type, Datum value, StringInfo out)
{
	LOCAL_ARENA(arena);
	ValueType held = runtime_held(type);

	if (held.kind == VALUE_TEXT || type->kind == HIVE_BINARY)
	{
		const struct varlena *bytes = PG_DETOAST_DATUM_PACKED(value);

		appendBinaryStringInfo(out, VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes));
		return;
	}

	HiveItem text = show(type, runtime_item(&held, value, &arena), &arena);

	appendBinaryStringInfo(out, text.value.text, text.size);
}

DEFINE_FUNCTION(print, STEP_INLINE)
{
	const HiveType *type = runtime_check_type(PREPARED_TYPE(1), ARG_TYPE(0));

	if (!hive_kind_is_integer(type->kind))
		RETURN_ITEM(
			show(type, (HiveItem){.value = args[0].value, .size = args[0].size}, call->arena));

	/* The commonest case is spelt in its place. */
	char *text = step_allocate(call, VALUE_PRINT_ROOM);
	size_t size = value_print_integer(text, ARG_INTEGER(0)) - text;

	arena_give_back(call->arena, VALUE_PRINT_ROOM - size);
	RETURN_TEXT(text, size);
}
