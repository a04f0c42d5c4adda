/*
 * define.h
 *		Defines a function once, for both SQL and batches.
 *
 *		DEFINE_FUNCTION(left, STEP_INLINE | STEP_NEVER_FAILS)
 *		{
 *			Slice text = ARG_TEXT(0);
 *
 *			if (ARG_INTEGER(1) < 0)
 *				RETURN_NULL();
 *			RETURN_TEXT(text.bytes, Min(text.size, ARG_INTEGER(1)));
 *		}
 *
 *		CREATE FUNCTION hiveql.left(text, int) RETURNS text
 *			LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_left';
 *
 * That is all: each SQL function with that symbol is a vector kernel too.  vector/step.h has the
 * flags.  Values are held as in a column (value/type.h), so one step can serve many overloads; it
 * tells them apart by ARG_COUNT, ARG_TYPE and RESULT_TYPE.  Don't count on their typmods.
 *
 * - Declared STRICT, a step sees no NULL.  Otherwise it asks ARG_IS_NULL.
 * - VARIADIC arguments come one by one, whether declared as an array or as "any", and STRICT holds
 *   for each.  An array that is passed as VARIADIC may be empty.
 * - A text is padded, and has no NUL at its end.  A result may be a part of an argument, or lie in
 *   step_allocate's memory or a Builder (vector/builder.h), both of which may be overrun by 32 bytes.  Any
 *   other text must go through RETURN_COPY.  It must be valid in the database's encoding or, with
 *   STEP_UTF8, in UTF-8.  In a SQL_ASCII database arguments may be any bytes.
 * - The current memory context lasts as long as the result, so a Datum is returned as it is made.
 *   It is reset after a batch, not after a row.
 * - A step raises errors as any function does.  It runs only at rows where PostgreSQL would call it.
 * - The entry needs an FmgrInfo, so it is not for DirectFunctionCall.
 */
#ifndef HIVE_HIVEQL_DEFINE_H
#define HIVE_HIVEQL_DEFINE_H

#include "vector/step.h"

#include "value/decimal.h"

/* For a helper that uses the macros below: declare it with the first, call it with the second. */
#define STEP_PARAMETERS StepCall *call, const StepArg *args, StepResult *result
#define STEP_ARGUMENTS call, args, result

#define DEFINE_FUNCTION(name, step_flags) \
	SQL_FUNCTION(hiveql_##name); \
	static ALWAYS_INLINE bool name##_step(STEP_PARAMETERS); \
	static bool name##_alone(STEP_PARAMETERS) \
	{ \
		return name##_step(STEP_ARGUMENTS); \
	} \
	static inline void name##_loop(StepCall *call, const Column *const *columns, Selection rows, \
								   Column *result) \
	{ \
		step_loop(call, columns, rows, result, name##_step); \
	} \
	static StepFunction name##_definition = {hiveql_##name, name##_alone, (step_flags), \
											 STEP_INLINE & (step_flags) ? name##_loop : NULL, \
											 NULL}; \
	__attribute__((constructor)) static void name##_register(void) \
	{ \
		step_register(&name##_definition); \
	} \
	Datum hiveql_##name(PG_FUNCTION_ARGS) \
	{ \
		return step_call_on_datums(&name##_definition, fcinfo); \
	} \
	static ALWAYS_INLINE bool name##_step(STEP_PARAMETERS)

#define ARG_COUNT (call->arg_count)
#define ARG_TYPE(n) (&call->types[n])
#define RESULT_TYPE (&call->type)

#define ARG_IS_NULL(n) (args[n].is_null)
#define ARG_INTEGER(n) (args[n].value.integer) /* also a boolean, date or timestamp */
#define ARG_REAL(n) (args[n].value.real)
#define ARG_TEXT(n) ((Slice){args[n].value.text, args[n].size, args[n].is_ascii})
#define ARG_SCALE(n) (args[n].size) /* unless DECIMAL_WIDE, ARG_INTEGER has the digits */
#define ARG_DATUM(n) value_to_datum(ARG_TYPE(n), args[n].value, args[n].size) /* of any type */

/* The bytes of a text, a bytea or a json.  Those of the last two are not padded. */
#define ARG_BYTES(n) \
	(ARG_TYPE(n)->kind == VALUE_TEXT \
		 ? ARG_TEXT(n) \
		 : (Slice){VARDATA_ANY(DatumGetPointer(args[n].value.datum)), \
				   (int32) VARSIZE_ANY_EXHDR(DatumGetPointer(args[n].value.datum)), false})

/*
 * What a StepPrepare makes of a text among the first STEP_PREPARED_ARGS arguments, or of it and the
 * next.  It runs again only when they change, in a memory context that is reset then.
 */
#define PREPARED(n, prepare) PREPARED_FROM(n, 1, ARG_TEXT(n), ARG_TEXT(n), prepare)
#define PREPARED_PAIR(n, prepare) PREPARED_FROM(n, 2, ARG_TEXT(n), ARG_TEXT((n) + 1), prepare)
#define PREPARED_FROM(n, count, first, second, prepare) \
	(LIKELY(call->prepared[n].is_settled) ? call->prepared[n].state \
										  : step_prepare(call, n, count, first, second, prepare))

#define RETURN_NULL() return false
#define RETURN_VALUE(made, made_size) return *result = (StepResult){made, (int32) (made_size)}, true
#define RETURN_ARG(n) RETURN_VALUE(args[n].value, args[n].size)

/* It must be in the range of the result's type. */
#define RETURN_INTEGER(number) RETURN_VALUE((Value){.integer = (number)}, 0)
#define RETURN_BOOL(truth) RETURN_INTEGER((truth) != 0)

/* For a real, it must have been rounded to a float. */
#define RETURN_REAL(number) RETURN_VALUE((Value){.real = (number)}, 0)

#define RETURN_TEXT(bytes, size) RETURN_VALUE((Value){.text = (bytes)}, size)
#define RETURN_SLICE(slice) return define_slice_result(result, slice)
#define RETURN_COPY(bytes, size) RETURN_SLICE(step_copy(call, bytes, size))

/* digits / 10^scale, for a scale of up to 38. */
#define RETURN_DECIMAL(digits, scale) return define_decimal_result(result, digits, scale)

/* Of any type. */
#define RETURN_DATUM(datum) return define_datum_result(call, result, datum)

static ALWAYS_INLINE bool
define_slice_result(StepResult *result, Slice slice)
{
	RETURN_TEXT(slice.bytes, slice.size);
}

static ALWAYS_INLINE bool
define_decimal_result(StepResult *result, Wide digits, int scale)
{
	if (LIKELY(decimal_fits(digits) && scale <= DECIMAL_DIGITS))
		RETURN_VALUE((Value){.integer = (int64) digits}, scale);
	RETURN_VALUE((Value){.numeric = decimal_make_numeric(digits, scale)}, DECIMAL_WIDE);
}

static inline bool
define_datum_result(StepCall *call, StepResult *result, Datum datum)
{
	if (RESULT_TYPE->kind != VALUE_DATUM)
		value_from_datum(RESULT_TYPE, datum, &result->value, &result->size, call->arena);
	else if (RESULT_TYPE->length == -1)
		result->value.datum = PointerGetDatum(PG_DETOAST_DATUM(datum));
	else
		result->value.datum = datum;
	return true;
}

/* Is it all ASCII?  Quick if its column is known to be. */
static ALWAYS_INLINE bool
slice_is_ascii(Slice text)
{
	return text.is_ascii || is_plain_ascii(text.bytes, text.size);
}

/* Its bytes from one place up to another. */
static ALWAYS_INLINE Slice
slice_part(Slice text, int64 from, int64 to)
{
	return (Slice){text.bytes + from, (int32) (to - from), text.is_ascii};
}

#endif
