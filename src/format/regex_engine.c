/*
 * regex_engine.c
 *		Compiles and runs patterns.
 *
 * PCRE2 can't be interrupted in the middle of a match.  So a text is first tried with so low a limit
 * on its steps that the try must be short, and only if that is reached is it matched by a slower
 * program that calls back at every step.
 */
#include "format/regex_engine.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "common/string.h"

#include "format/regex_java.h"

/* The steps that a match may take. */
#define MATCH_LIMIT 10000000
#define MATCH_LIMIT_PER_BYTE 16

/* A step may pass over the whole text.  This bounds the steps of the first try times its bytes. */
#define FIRST_TRY_BYTES (UINT32_C(1) << 27)

/* A search counts its steps afresh at each place where it tries. */
#define FIRST_SEARCH_BYTES (UINT32_C(1) << 31)

/* Texts whose lengths differ only in these bits share the limit of the longest. */
#define ALIKE_LENGTHS 255

/* Memory for the places that a match may go back to. */
#define BACKTRACK_BYTES (64 * 1024 * 1024)

/* The programs that a pattern is compiled to, as bits. */
#define VARIANT_BYTES 1
#define VARIANT_WATCHED 2

StaticAssertDecl(REGEX_NO_MATCH == PCRE2_ERROR_NOMATCH && REGEX_UNSET == PCRE2_UNSET,
				 "PCRE2's codes are passed on");

typedef struct Engine
{
	RegexEngine outer;
	const pcre2_code *code; /* to ask about */
	RegexUse use;
	MemoryContextCallback release;
	pcre2_general_context *allocator;
	pcre2_code *programs[4];
	int8 is_jitted[4]; /* -1 if the system allows no machine code */
	pcre2_match_context *context;
	uint32 limited_length; /* whose first try the context's limit is for; 0 for none */
	uint32 first_limit;
	pcre2_match_data *match;
	pcre2_jit_stack *stack;
} Engine;

const bool regex_engine_exists = true;

static void *
allocate(size_t size, void *memory)
{
	return MemoryContextAllocExtended(memory, size, MCXT_ALLOC_HUGE);
}

static void
deallocate(void *pointer, void *memory)
{
	if (pointer != NULL)
		pfree(pointer);
}

/* Machine code and its stack lie outside the memory context. */
static void
release(void *argument)
{
	Engine *engine = argument;

	for (size_t variant = 0; variant < lengthof(engine->programs); variant++)
		pcre2_code_free(engine->programs[variant]);
	pcre2_jit_stack_free(engine->stack);
}

/* An error may leave the library from here, since all that it holds belongs to the context. */
static int
watch(pcre2_callout_block *block, void *argument)
{
	CHECK_FOR_INTERRUPTS();
	return 0;
}

static const char *
complaint(RegexUse use)
{
	return use == REGEX_SEARCH ? "invalid regular expression"
							   : "invalid value for option \"pattern\"";
}

/* Hive's RegexSerDe compiles with DOTALL, and asks whether the whole line matches. */
static bool
compile(Engine *engine, int variant, const char *written, bool is_required)
{
	const char *pattern =
		regex_from_java(written, !(variant & VARIANT_BYTES), complaint(engine->use));
	uint32 options =
		(engine->use == REGEX_SEARCH ? 0 : PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_DOTALL) |
		PCRE2_NEVER_BACKSLASH_C | (variant & VARIANT_BYTES ? PCRE2_NEVER_UTF : PCRE2_UTF) |
		(variant & VARIANT_WATCHED ? PCRE2_AUTO_CALLOUT : 0);
	pcre2_compile_context *context = pcre2_compile_context_create(engine->allocator);
	int error;
	PCRE2_SIZE offset;
	PCRE2_UCHAR cause[256];

	if (engine->use == REGEX_SEARCH)
		pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF);
	engine->programs[variant] = pcre2_compile((PCRE2_SPTR) pattern, PCRE2_ZERO_TERMINATED, options,
											  &error, &offset, context);
	if (engine->programs[variant] != NULL || !is_required)
		return engine->programs[variant] != NULL;
	pcre2_get_error_message(error, cause, sizeof(cause));
	ereport(ERROR, errcode(ERRCODE_INVALID_REGULAR_EXPRESSION),
			errmsg("%s: %s", complaint(engine->use), (char *) cause),
			strcmp(pattern, written) != 0 ? 0
										  : errdetail("The fault is found after byte %zu.", offset),
			errhint("Write a regular expression as Java or Perl has it. In %s.",
					engine->use == REGEX_SEARCH
						? "a HiveQL string its backslashes are doubled, and in an SQL string not"
						: "an SQL string, its backslashes are not doubled"));
}

RegexEngine *
regex_engine_create(const char *written, RegexUse use, bool is_utf8)
{
	Engine *engine = palloc0(sizeof(Engine));
	int first = is_utf8 ? 0 : VARIANT_BYTES;
	uint32 group_count;

	engine->use = use;
	engine->allocator = pcre2_general_context_create(allocate, deallocate, CurrentMemoryContext);
	engine->release = (MemoryContextCallback){.func = release, .arg = engine};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &engine->release);

	compile(engine, first, written, true);
	compile(engine, first | VARIANT_WATCHED, written, true);
	engine->outer.takes_bytes =
		!is_utf8 || (pg_is_ascii(written) && compile(engine, VARIANT_BYTES, written, false) &&
					 compile(engine, VARIANT_BYTES | VARIANT_WATCHED, written, false));
	engine->code = engine->programs[first];
	pcre2_pattern_info(engine->code, PCRE2_INFO_CAPTURECOUNT, &group_count);
	engine->outer.group_count = (int) group_count;

	engine->context = pcre2_match_context_create(engine->allocator);
	pcre2_set_callout(engine->context, watch, NULL);
	pcre2_set_heap_limit(engine->context, BACKTRACK_BYTES / 1024);
	engine->match = pcre2_match_data_create(group_count + 1, engine->allocator);
	engine->outer.found = pcre2_get_ovector_pointer(engine->match);
	return &engine->outer;
}

static ALWAYS_INLINE int
run(Engine *engine, int variant, const char *text, uint32 length, uint32 start)
{
	pcre2_code *program = engine->programs[variant];

	if (UNLIKELY(engine->is_jitted[variant] == 0))
	{
		size_t size = 0;

		/* A pattern that starts with (*NO_JIT) gets no machine code, and no error. */
		pcre2_jit_compile(program, PCRE2_JIT_COMPLETE);
		pcre2_pattern_info(program, PCRE2_INFO_JITSIZE, &size);
		engine->is_jitted[variant] = size > 0 ? 1 : -1;
	}
	return (engine->is_jitted[variant] > 0 ? pcre2_jit_match : pcre2_match)(
		program, (PCRE2_SPTR) text, length, start, PCRE2_NO_UTF_CHECK, engine->match,
		engine->context);
}

static void
limit_first_try(Engine *engine, uint32 length)
{
	engine->limited_length = length;
	engine->first_limit = engine->use == REGEX_SEARCH
							  ? FIRST_SEARCH_BYTES / (length + 128) / (length + 1)
							  : FIRST_TRY_BYTES / (length + 128);
	pcre2_set_match_limit(engine->context, engine->first_limit);
}

static pg_noinline int
run_watched(Engine *engine, int variant, const char *text, uint32 length, uint32 start)
{
	uint64 limit = MATCH_LIMIT + (uint64) MATCH_LIMIT_PER_BYTE * length;

	if (engine->stack == NULL)
	{
		engine->stack = pcre2_jit_stack_create(64 * 1024, BACKTRACK_BYTES, engine->allocator);
		pcre2_jit_stack_assign(engine->context, NULL, engine->stack);
	}
	engine->limited_length = 0;
	pcre2_set_match_limit(engine->context, (uint32) Min(limit, PG_UINT32_MAX));
	return run(engine, variant | VARIANT_WATCHED, text, length, start);
}

int
regex_engine_match(RegexEngine *outer, const char *text, uint32 length, uint32 start, bool as_bytes)
{
	Engine *engine = (Engine *) outer;
	int variant = as_bytes ? VARIANT_BYTES : 0;

	if (UNLIKELY(engine->limited_length != (length | ALIKE_LENGTHS)))
		limit_first_try(engine, length | ALIKE_LENGTHS);
	if (LIKELY(engine->first_limit > 0))
	{
		int result = run(engine, variant, text, length, start);

		if (LIKELY(result >= PCRE2_ERROR_NOMATCH))
			return result;
	}
	return run_watched(engine, variant, text, length, start);
}

/* An entry of PCRE2's table is a group's number in two bytes, and then its name. */
const char **
regex_engine_group_names(const RegexEngine *engine)
{
	const pcre2_code *code = ((const Engine *) engine)->code;
	const char **names = palloc0((engine->group_count + 1) * sizeof(char *));
	PCRE2_SPTR entry;
	uint32 count;
	uint32 size;

	pcre2_pattern_info(code, PCRE2_INFO_NAMECOUNT, &count);
	pcre2_pattern_info(code, PCRE2_INFO_NAMEENTRYSIZE, &size);
	pcre2_pattern_info(code, PCRE2_INFO_NAMETABLE, &entry);
	for (; count > 0; count--, entry += size)
		names[entry[0] << 8 | entry[1]] = (const char *) entry + 2;
	return names;
}

int
regex_engine_group_named(const RegexEngine *engine, const char *name)
{
	return pcre2_substring_number_from_name(((const Engine *) engine)->code, (PCRE2_SPTR) name);
}
