/*
 * coerce.c
 *		The SQL for casts, for the columns of PostgreSQL's other types, and for keys.
 *
 * PostgreSQL's own cast is used wherever it gives Hive's answer.
 */
#include "hiveql/expression/internal.h"

#include "catalog/pg_type.h"
#include "utils/lsyscache.h"

static bool
is_castable(const HiveType *from, const HiveType *to)
{
	if (from->kind == HIVE_VOID)
		return true;
	if (hive_kind_is_nested(from->kind) || hive_kind_is_nested(to->kind))
	{
		bool castable =
			from->kind == to->kind && list_length(from->parts) == list_length(to->parts);

		for (int i = 0; castable && i < list_length(from->parts); i++)
			castable = is_castable(hive_type_part(from, i), hive_type_part(to, i));
		return castable;
	}
	if (from->kind == to->kind || hive_kind_is_text(to->kind))
		return true;
	if (hive_kind_is_text(from->kind))
		return to->kind < HIVE_VOID;
	if (to->kind == HIVE_DATE)
		return from->kind == HIVE_TIMESTAMP;
	return from->kind <= HIVE_TIMESTAMP && to->kind <= HIVE_TIMESTAMP;
}

/* Does a decimal have room for every value of an integer or a decimal type? */
static bool
has_room(const HiveType *from, const HiveType *to)
{
	return to->typmod < 0 || ((from->kind != HIVE_DECIMAL || from->typmod >= 0) &&
							  hive_type_scale(from) <= hive_type_scale(to) &&
							  hive_type_precision(from) - hive_type_scale(from) <=
								  hive_type_precision(to) - hive_type_scale(to));
}

static bool
has_own_cast(const HiveType *from, const HiveType *to)
{
	bool is_exact = hive_kind_is_integer(from->kind) || from->kind == HIVE_DECIMAL;

	switch (to->kind)
	{
		case HIVE_SMALLINT ... HIVE_BIGINT:
			return hive_kind_is_integer(from->kind);
		case HIVE_FLOAT:
		case HIVE_DOUBLE:
			return from->kind == HIVE_FLOAT ||
				   (is_exact && (from->kind != HIVE_DECIMAL || from->typmod >= 0));
		case HIVE_DECIMAL:
			return is_exact && has_room(from, to);
		case HIVE_DATE:
		case HIVE_TIMESTAMP:
			return kind_is_time(from->kind);
		case HIVE_STRING:
			return hive_kind_is_text(from->kind);
		default:
			return false;
	}
}

static const char *
cast_scalar(Expression *value, HiveType *to)
{
	HiveKind from = kind_of(value);

	if (has_own_cast(value->type, to))
		return psprintf("%s::%s", value->sql, hive_type_sql(to));
	if (to->kind == HIVE_VARCHAR || to->kind == HIVE_CHAR)
		return psprintf("%s::%s", expression_as(value, HIVE_STRING)->sql, hive_type_sql(to));
	if (hive_kind_is_text(from) && to->kind != HIVE_BINARY)
		value = expression_as(value, HIVE_STRING);
	if (to->kind == HIVE_DECIMAL)
		return psprintf("hiveql._decimal(%s, %d, %d)", value->sql,
						to->typmod < 0 ? 0 : hive_type_precision(to),
						to->typmod < 0 ? 0 : hive_type_scale(to));
	if (hive_kind_is_interval(from))
		return expression_printed(value);
	return psprintf("hiveql._%s(%s)", hive_kind_name(to->kind), value->sql);
}

/* It is what a json column is if it has no "hive_type", and so may be any document. */
static bool
is_document(const HiveType *type)
{
	return type->kind == HIVE_MAP && hive_type_part(type, 0)->kind == HIVE_STRING &&
		   hive_type_part(type, 1)->kind == HIVE_STRING;
}

Expression *
expression_coerce(Expression *value, HiveType *type)
{
	Expression *result;

	if (hive_type_equal(value->type, type))
	{
		result = palloc(sizeof(Expression));
		*result = *value;
		result->type = type;
		return result;
	}
	if (is_document(value->type) && type->kind == HIVE_STRING)
		return expression_wrap(psprintf("%s::pg_catalog.text", value->sql), type, value);
	if (!is_castable(value->type, type))
		session_error(value->location, ERRCODE_CANNOT_COERCE, "cannot cast %s to %s",
					  hive_type_text(value->type), hive_type_text(type));
	if (value->has_value && value->is_null)
		return expression_null(type, value->location);
	if (hive_kind_is_nested(type->kind) || kind_of(value) == HIVE_VOID)
		return expression_wrap(psprintf("hiveql._convert(%s, %s, %s, %s)", value->sql,
										expression_type_argument(value->type),
										expression_type_argument(type), expression_witness(type)),
							   type, value);
	if (type->kind == HIVE_TIMESTAMP && hive_kind_is_integer(kind_of(value)) &&
		session_setting_is_on("hive.int.timestamp.conversion.in.seconds"))
		value = expression_as(value, HIVE_DECIMAL);
	result = value->has_value ? expression_fold(value, type) : NULL;
	return result ? result : expression_wrap(cast_scalar(value, type), type, value);
}

Expression *
expression_convert(Expression *value, HiveType *type)
{
	if (kind_of(value) == HIVE_BOOLEAN && hive_kind_is_text(type->kind))
		value = expression_wrap(psprintf("%s::pg_catalog.text", value->sql),
								hive_type_scalar(HIVE_STRING), value);
	return expression_coerce(value, type);
}

HiveType *
expression_type_of_native(Oid type, int32 typmod, const char *declared)
{
	return hive_type_natural(hive_type_of(type, typmod, declared));
}

static const char *
convert_native(const char *function, const char *sql, int32 typmod, const char *declared,
			   const char *witness)
{
	return psprintf("hiveql.%s(%s, '%d', %s, %s)", function, sql, typmod,
					expression_quote(declared ? declared : ""), witness);
}

/* PostgreSQL's cast keeps the value, or raises an error. */
static bool
casts_natively(const ValueType *base, const HiveType *natural)
{
	return base->oid == natural->oid || (base->kind == VALUE_TEXT && natural->oid == TEXTOID) ||
		   (hive_kind_is_number(natural->kind) && natural->kind != HIVE_TINYINT) ||
		   (natural->kind == HIVE_STRING && (base->oid == JSONOID || base->oid == JSONBOID));
}

Expression *
expression_from_native(const char *sql, Oid type, int32 typmod, const char *declared, int location)
{
	HiveType *natural = expression_type_of_native(type, typmod, declared);
	ValueType base = value_type(type, typmod);

	if (type == natural->oid)
		return expression_make(sql, natural, location);
	if (base.oid == TIMESTAMPTZOID)
		sql = psprintf("pg_catalog.timezone('UTC'::pg_catalog.text, %s)", sql);
	else if (casts_natively(&base, natural))
		sql = psprintf("%s::%s", sql, hive_type_sql(natural));
	else
		sql = convert_native("_from_native", sql, typmod, declared, expression_witness(natural));
	return expression_make(sql, natural, location);
}

const char *
expression_to_native(Expression *value, Oid type, int32 typmod, const char *declared)
{
	HiveType *natural = expression_type_of_native(type, typmod, declared);
	ValueType base = value_type(type, typmod);
	bool is_json = base.oid == JSONOID || base.oid == JSONBOID;
	const char *type_sql = hive_type_sql(&(HiveType){.oid = base.oid, .typmod = base.typmod});

	/* A column of documents takes any nested value, and the text of a document. */
	if (is_json && declared == NULL && hive_kind_is_text(kind_of(value)))
		return psprintf("%s::%s", expression_as(value, HIVE_STRING)->sql, type_sql);
	if (is_json && declared == NULL && kind_of(value) != HIVE_MAP)
		return psprintf("%s::%s", expression_json(value), type_sql);

	const char *sql = expression_coerce(value, natural)->sql;

	if (base.oid == TIMESTAMPTZOID)
		return psprintf("pg_catalog.timezone('UTC'::pg_catalog.text, %s)", sql);
	if (base.oid == natural->oid && natural->kind != HIVE_DECIMAL)
		return sql;
	if (casts_natively(&base, natural))
		return psprintf("%s::%s", sql, type_sql);
	return convert_native("_to_native", sql, base.typmod, declared, psprintf("NULL::%s", type_sql));
}

Expression *
expression_from_json(const char *json, HiveType *type, int location)
{
	return expression_make(psprintf("hiveql._from_json(%s, %s, %s)", json,
									expression_type_argument(type), expression_witness(type)),
						   type, location);
}

static const char *
call_with_type(const char *function, const Expression *value)
{
	return psprintf("hiveql.%s(%s, %s)", function, value->sql,
					expression_type_argument(value->type));
}

const char *
expression_json(const Expression *value)
{
	return value->type->oid == JSONOID ? value->sql : call_with_type("_to_json", value);
}

/* In GROUP BY and ORDER BY, a bare literal would be a column's number or an error. */
static const char *
not_a_position(const Expression *value)
{
	if (value->has_value && (kind_of(value) == HIVE_INT || kind_of(value) == HIVE_BOOLEAN))
		return psprintf("%s::%s", value->sql, hive_type_sql(value->type));
	return value->sql;
}

const char *
expression_group_key(const Expression *value)
{
	if (value->type->oid != JSONOID)
		return not_a_position(value);
	return psprintf("%s::pg_catalog.text", call_with_type("_group_key", value));
}

Expression *
expression_from_group_key(const char *key, HiveType *type, int location)
{
	return expression_make(type->oid == JSONOID ? psprintf("%s::pg_catalog.json", key) : key, type,
						   location);
}

const char *
expression_sort_key(const Expression *value)
{
	if (hive_kind_is_nested(kind_of(value)))
		return call_with_type("_sort_key", value);
	if (hive_kind_is_text(kind_of(value)))
		return psprintf("(%s COLLATE pg_catalog.\"C\")", value->sql);
	return not_a_position(value);
}

const char *
expression_printed(const Expression *value)
{
	if (value->type->oid == TEXTOID)
		return value->sql;
	if (value->type->shows_trimmed)
		return kind_of(value) == HIVE_CHAR ? psprintf("%s::pg_catalog.text", value->sql)
										   : psprintf("hiveql._string(%s)", value->sql);
	return call_with_type("_print", value);
}
