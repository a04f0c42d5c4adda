/*
 * input.c
 *		The general path from text to a value: the type's own input function, held to ISO dates and
 *		kept from the session's settings.
 */
#include "value/spelled.h"

#include "catalog/pg_type.h"
#include "pgtime.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/xml.h"

#include "value/attempt.h"
#include "value/calendar.h"
#include "value/hive_rules.h"
#include "value/iso.h"

/* The settings that input functions consult. */
typedef struct InputSettings
{
	int date_order;
	int interval_style;
	pg_tz *zone;
	bool array_nulls;
	int xml_option;
} InputSettings;

static InputSettings
swap_settings(InputSettings next)
{
	InputSettings previous = {DateOrder, IntervalStyle, session_timezone, Array_nulls, xmloption};

	DateOrder = next.date_order;
	IntervalStyle = next.interval_style;
	session_timezone = next.zone;
	Array_nulls = next.array_nulls;
	xmloption = next.xml_option;
	return previous;
}

void
value_parser_spelled(ValueParser *parser, Oid type, int32 typmod, const Spelling *spelling)
{
	*parser = (ValueParser){
		.type = value_type(type, typmod), .spelling = spelling, .memory = CurrentMemoryContext};
	parser->domain = parser->type.oid == type ? InvalidOid : type;
	parser->pattern = spelling_pattern(spelling, parser->type.oid);
	parser->greatest = spelling->hive_rules && spelling_is_tinyint(spelling)
						   ? PG_INT8_MAX
						   : value_greatest(&parser->type);
	parser->nested = nested_create(&parser->type, spelling);
}

void
value_parser_init(ValueParser *parser, Oid type, int32 typmod)
{
	static const Spelling plain;

	value_parser_spelled(parser, type, typmod, &plain);
}

/* Such as 0000-00-00 or 2023-02-30, alone or with a time in whole seconds. */
static bool
lacks_day(const char *text, int length)
{
	uint64_t pairs;
	int64_t days;

	return (length == 10 || (length == 19 && text[13] == ':' && text[16] == ':')) &&
		   calendar_match(text, "0000-00-", &pairs) &&
		   calendar_match(text + 2, "00-00-00", &pairs) && !calendar_parse_date(text, 10, &days) &&
		   (length == 10 || calendar_match(text + 11, "00:00:00", &pairs));
}

bool
value_may_be_good(const ValueParser *parser, const char *text, int length)
{
	ValueKind kind = parser->type.kind;
	int64 value;

	if (parser->pattern != NULL && !parser->spelling->hive_rules)
		return spelled_time(parser, text, length, &value);
	if (kind == VALUE_TEXT || kind == VALUE_DATUM || parser->type.oid == BOOLOID)
		return true;

	int digits = 0;
	int points = 0;
	bool has_stray = false;

	/* Past NaN, the infinities and hexadecimals, a number has few letters; and a date has a year. */
	for (int i = 0; i < length; i++)
	{
		int lower = text[i] | 0x20;

		points += text[i] == '.';
		if ((uint8) (text[i] - '0') <= 9)
			digits++;
		else if (lower == 'x' || (length - i >= 3 && (lower == 'i' || lower == 'n') &&
								  pg_strncasecmp(text + i, lower == 'i' ? "inf" : "nan", 3) == 0))
			return true;
		else
			has_stray |= (uint8) text[i] > ' ' && strchr("+-.,'_eEoObB", text[i]) == NULL;
	}
	if (kind == VALUE_INTEGER && !spelled_as_integer(parser))
		return parser->pattern != NULL || (digits >= 4 && !lacks_day(text, length));
	return digits > 0 && !has_stray &&
		   (points <= (kind != VALUE_INTEGER) || spelled_with_separators(parser));
}

typedef struct Trial
{
	ValueParser *parser;
	const char *text;
	int length;
	Datum value;
} Trial;

static void
run_trial(void *argument)
{
	Trial *trial = argument;

	trial->value = value_parse_general(trial->parser, trial->text, trial->length);
}

Verdict
value_parse_one(ValueParser *parser, const char *text, int length, Datum *value)
{
	Verdict verdict =
		parser->spelling->hive_rules ? hive_respell(parser, &text, &length) : VERDICT_GOOD;
	Trial trial = {parser, text, length, 0};

	if (verdict == VERDICT_BAD || !value_may_be_good(parser, text, length) ||
		!value_attempt(&parser->type, run_trial, &trial))
		return VERDICT_BAD;
	*value = trial.value;
	return parser->nested != NULL && nested_dropped(parser->nested) ? VERDICT_CUT : verdict;
}

static NO_RETURN void
refuse_for_pattern(const ValueParser *parser, const char *string)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
			errmsg("not a %s of the form '%s': \"%s\"", format_type_be(parser->type.oid),
				   date_pattern_text(parser->pattern), string),
			errhint("Check the option \"%s\", or set \"on_error\".",
					iso_pattern_option(parser->type.oid)));
}

static void
drop_separators(const ValueParser *parser, const char *text, int length, char *string)
{
	length = spelled_number(parser->spelling, text, length, string);
	if (length < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("a point is out of place where \"decimal_separator\" is a comma"));
	string[length] = '\0';
}

Datum
value_parse_general(ValueParser *parser, const char *text, int length)
{
	if (parser->nested != NULL)
		return nested_parse(parser->nested, text, length);

	static pg_tz *utc;
	char *string = pnstrdup(text, length);
	volatile Datum value = 0;
	int64 time;

	/* Hive falls back on its own spelling. */
	if (parser->pattern != NULL && spelled_time(parser, text, length, &time))
		return (Datum) time;
	if (parser->pattern != NULL && !parser->spelling->hive_rules)
		refuse_for_pattern(parser, string);
	if (spelled_like_code(parser, text, length))
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("it starts with a zero, as a code does; declare the column as text, or drop "
					   "the option \"leading_zeros\""));
	if (spelled_with_separators(parser))
		drop_separators(parser, text, length, string);

	if (!OidIsValid(parser->input.fn_oid))
	{
		Oid function;

		getTypeInputInfo(parser->type.oid, &function, &parser->input_parameter);
		fmgr_info_cxt(function, &parser->input, parser->memory);
		parser->holds_times = iso_lies_within(parser->type.oid);
	}
	if (utc == NULL)
		utc = pg_tzset_offset(0);
	iso_require(parser->type.oid, string);

	InputSettings session = swap_settings((InputSettings){
		DATEORDER_YMD, INTSTYLE_POSTGRES, parser->spelling->zone ? parser->spelling->zone : utc,
		true, XMLOPTION_CONTENT});

	PG_TRY();
	{
		value =
			InputFunctionCall(&parser->input, string, parser->input_parameter, parser->type.typmod);
	}
	PG_FINALLY();
	{
		swap_settings(session);
	}
	PG_END_TRY();
	if (parser->holds_times)
		iso_require_within(parser->type.oid, string);
	return value;
}

void
value_check_domain(ValueParser *parser, Datum value, bool is_null)
{
	domain_check(value, is_null, parser->domain, &parser->domain_cache, parser->memory);
}

ErrorData *
value_take_error(MemoryContext memory)
{
	MemoryContextSwitchTo(memory);

	ErrorData *error = CopyErrorData();
	int category = ERRCODE_TO_CATEGORY(error->sqlerrcode);

	if (category == ERRCODE_OPERATOR_INTERVENTION || category == ERRCODE_INSUFFICIENT_RESOURCES ||
		category == ERRCODE_TRANSACTION_ROLLBACK || category == ERRCODE_SYSTEM_ERROR)
		PG_RE_THROW();
	FlushErrorState();
	return error;
}
