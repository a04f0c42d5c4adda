/*
 * xpath.c
 *		Hive's xpath functions, on libxml2.
 *
 * PostgreSQL may use the same library, so nothing global stays set in it.  No DTD or external
 * entity is loaded, and a document that declares an entity is refused.  The library can't be
 * interrupted, so a path has a limit on its steps.
 */
#include "hiveql/functions/pieces.h"

#include <math.h>

#include <libxml/parser.h>
#include <libxml/xpath.h>

#include "catalog/pg_type.h"

#include "hiveql/functions/digits.h"

#define MAX_STEPS 50000000

#define PARSE_OPTIONS \
	(XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_IGNORE_ENC)

/* What the library holds for one row.  It is freed at the next, or with the call. */
typedef struct Evaluation
{
	xmlParserCtxt *parser;
	xmlDoc *document;
	xmlXPathContext *context;
	xmlXPathObject *value;
	xmlChar *text;
	bool has_entity;
	MemoryContextCallback callback;
} Evaluation;

static void
release(void *argument)
{
	Evaluation *evaluation = argument;

	if (evaluation->text != NULL)
		xmlFree(evaluation->text);
	xmlXPathFreeObject(evaluation->value);
	xmlXPathFreeContext(evaluation->context);
	xmlFreeDoc(evaluation->document);
	xmlFreeParserCtxt(evaluation->parser);
	*evaluation = (Evaluation){.callback = evaluation->callback};
}

static void *
allocated(void *pointer)
{
	if (pointer == NULL)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
	return pointer;
}

static void
refuse_entity(void *argument, const xmlChar *name, int type, const xmlChar *public_id,
			  const xmlChar *system_id, xmlChar *content)
{
	xmlParserCtxt *parser = argument;

	((Evaluation *) parser->_private)->has_entity = true;
	xmlStopParser(parser);
}

/* Keeps the library from printing an error.  Whether it is const depends on the version. */
static void
ignore_error(void *argument, void *error)
{
}

static void
ignore_message(void *argument, const char *format, ...)
{
}

/* An unknown function or prefix is reported to the global handler, which prints to stderr. */
static xmlXPathObject *
evaluate_quietly(const char *path, xmlXPathContext *context)
{
	xmlGenericErrorFunc handler = xmlGenericError;
	void *argument = xmlGenericErrorContext;

	xmlSetGenericErrorFunc(NULL, ignore_message);

	xmlXPathObject *value = xmlXPathEval((const xmlChar *) path, context);

	xmlSetGenericErrorFunc(argument, handler);
	return value;
}

/* Hive's parser knows nothing of namespaces, so a name matches in any. */
static void
forget_namespaces(xmlNode *node)
{
	check_stack_depth();
	for (; node != NULL; node = node->next)
		if (node->type == XML_ELEMENT_NODE)
		{
			node->ns = NULL;
			for (xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
				attribute->ns = NULL;
			forget_namespaces(node->children);
		}
}

static void
parse(Evaluation *evaluation, Slice text)
{
	xmlParserCtxt *parser = evaluation->parser = allocated(xmlNewParserCtxt());

	parser->_private = evaluation;
	parser->sax->entityDecl = refuse_entity;
	parser->sax->serror = (xmlStructuredErrorFunc) ignore_error;
	evaluation->document =
		xmlCtxtReadMemory(parser, text.bytes, text.size, NULL, "UTF-8", PARSE_OPTIONS);
	if (evaluation->has_entity)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("an XML document that declares entities is not supported"),
				errhint("Remove its DOCTYPE."));
	if (evaluation->document == NULL)
	{
		const xmlError *error = xmlCtxtGetLastError(parser);

		ereport(ERROR, errcode(ERRCODE_INVALID_XML_DOCUMENT), errmsg("invalid XML document"),
				error ? errdetail("The fault is found in line %d.", error->line) : 0);
	}
	forget_namespaces(evaluation->document->children);
}

/* NULL if the document or the path is empty. */
static Evaluation *
evaluate(StepCall *call, Slice document, Slice path)
{
	Evaluation *evaluation = call->state;

	if (document.size == 0 || path.size == 0)
		return NULL;
	if (evaluation == NULL)
	{
		xmlInitParser();
		evaluation = call->state = MemoryContextAllocZero(call->memory, sizeof(Evaluation));
		evaluation->callback = (MemoryContextCallback){.func = release, .arg = evaluation};
		MemoryContextRegisterResetCallback(call->memory, &evaluation->callback);
	}
	release(evaluation);
	parse(evaluation, document);

	xmlXPathContext *context = evaluation->context =
		allocated(xmlXPathNewContext(evaluation->document));

	context->node = (xmlNode *) evaluation->document;
	context->error = (xmlStructuredErrorFunc) ignore_error;
	context->opLimit = MAX_STEPS;
	evaluation->value = evaluate_quietly(pnstrdup(path.bytes, path.size), context);
	if (evaluation->value == NULL && context->opCount >= MAX_STEPS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("an XPath expression takes more than %d steps", MAX_STEPS));
	if (evaluation->value == NULL)
	{
		path = step_from_utf8(call, path);
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid XPath expression \"%.*s\"", path.size, path.bytes),
				errhint("Write XPath 1.0, with no prefixes of namespaces."));
	}
	return evaluation;
}

/* It lasts until the next is kept. */
static const char *
keep(Evaluation *evaluation, xmlChar *text)
{
	if (evaluation->text != NULL)
		xmlFree(evaluation->text);
	return allocated(evaluation->text = text);
}

/* Elements have no value, and are left out. */
DEFINE_FUNCTION(xpath, STEP_UTF8)
{
	Evaluation *evaluation = evaluate(call, ARG_TEXT(0), ARG_TEXT(1));
	const xmlNodeSet *nodes = evaluation ? evaluation->value->nodesetval : NULL;
	TextArray pieces = text_array_start(call->arena, 0);

	if (evaluation != NULL && evaluation->value->type != XPATH_NODESET)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the XPath expression does not give nodes"),
				errhint("Use xpath_string, xpath_double or xpath_boolean."));
	for (int i = 0; nodes != NULL && i < nodes->nodeNr; i++)
	{
		xmlNode *node = nodes->nodeTab[i];

		/* To XPath, text and CDATA that follow each other are one node. */
		if (node->type == XML_ELEMENT_NODE || node->type == XML_DOCUMENT_NODE ||
			((node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE) && node->prev &&
			 (node->prev->type == XML_TEXT_NODE || node->prev->type == XML_CDATA_SECTION_NODE)))
			continue;

		const char *text = keep(evaluation, xmlXPathCastNodeToString(node));

		pieces_add(call, &pieces, step_copy(call, text, strlen(text)));
	}
	RETURN_DATUM(text_array_finish(&pieces));
}

DEFINE_FUNCTION(xpath_string, STEP_UTF8)
{
	Evaluation *evaluation = evaluate(call, ARG_TEXT(0), ARG_TEXT(1));
	Digits digits;

	if (evaluation == NULL)
		RETURN_NULL();

	/* The library would give only 15 digits. */
	if (evaluation->value->type == XPATH_NUMBER &&
		digits_of(&(ValueType){.kind = VALUE_FLOAT},
				  &(StepArg){.value.real = evaluation->value->floatval}, &digits))
	{
		Builder out = builder_start(call);

		builder_repeat(&out, '-', digits.is_negative && digits.count > 0);
		digits_add_whole(&out, &digits, 1, 0);
		builder_repeat(&out, '.', digits.count > digits.point);
		digits_add_fraction(&out, &digits, Max(digits.count - digits.point, 0));
		RETURN_SLICE(builder_finish(&out));
	}

	const char *text = keep(evaluation, xmlXPathCastToString(evaluation->value));

	RETURN_COPY(text, strlen(text));
}

DEFINE_FUNCTION(xpath_boolean, STEP_UTF8)
{
	const Evaluation *evaluation = evaluate(call, ARG_TEXT(0), ARG_TEXT(1));

	if (evaluation == NULL)
		RETURN_NULL();
	RETURN_BOOL(xmlXPathCastToBoolean(evaluation->value));
}

/* The library would take an exponent, and round otherwise than Java. */
static double
number_of(Evaluation *evaluation)
{
	if (evaluation->value->type == XPATH_NUMBER || evaluation->value->type == XPATH_BOOLEAN)
		return xmlXPathCastToNumber(evaluation->value);

	const char *text = keep(evaluation, xmlXPathCastToString(evaluation->value));
	char *end;
	double number = strtod(text, &end);

	return end == text || end[strspn(end, " \t\n\r")] != '\0' ||
				   text[strspn(text, "0123456789.- \t\n\r")] != '\0'
			   ? NAN
			   : number;
}

/* Converts as Java does: NaN is 0, a bigint or an int saturates, and a smallint is an int's end. */
DEFINE_FUNCTION(xpath_number, STEP_UTF8)
{
	Evaluation *evaluation = evaluate(call, ARG_TEXT(0), ARG_TEXT(1));

	if (evaluation == NULL)
		RETURN_NULL();

	double number = number_of(evaluation);
	int64 greatest = RESULT_TYPE->oid == INT8OID ? PG_INT64_MAX : PG_INT32_MAX;

	if (RESULT_TYPE->kind == VALUE_FLOAT)
		RETURN_REAL(RESULT_TYPE->oid == FLOAT4OID ? (float) number : number);

	int64 whole = isnan(number)						? 0
				  : number >= (double) greatest		? greatest
				  : number < -(double) greatest - 1 ? -greatest - 1
													: (int64) number;

	RETURN_INTEGER(RESULT_TYPE->oid == INT2OID ? (int16) whole : whole);
}
