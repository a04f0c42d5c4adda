/*
 * text_edit.c
 *		Kernels that write a new text from one: another case, replacements, padding, a digest; and
 *		its pieces as an array.
 */
#include "vector/text.h"

#include <openssl/evp.h>

#include "utils/builtins.h"

#include "vector/builder.h"
#include "vector/nodes.h"
#include "vector/text_array.h"
#include "vector/text_case.h"

#define MD5_SIZE 16

typedef struct Digester
{
	EVP_MD_CTX *context;
	MemoryContextCallback release;
} Digester;

/* The variant says whether to upper case. */
static void *
prepare_case(KernelCall *call, const char *unused)
{
	return text_case_map(call->collation, call->variant);
}

DEFINE_KERNEL(change_each_case)
{
	*result = ARG(0);
	*size = ARG_SIZE(0);
	return text_case_apply(call->state, &result->text, size, text_is_ascii(call->args[0], row),
						   call->arena);
}

PREPARED_KERNEL(change_case, -1, prepare_case, change_each_case)

static ALWAYS_INLINE bool
finish(Builder *out, Value *result, int32 *size)
{
	Slice text = builder_finish(out);

	result->text = text.bytes;
	*size = text.size;
	return true;
}

DEFINE_KERNEL(replace)
{
	const char *text = ARG(0).text;
	int32 left = ARG_SIZE(0);
	Builder out = {call->arena, 0};

	if (ARG_SIZE(1) == 0 || left > TEXT_MODEST_SIZE)
		return false;
	for (int32 at; (at = text_find(text, left, ARG(1).text, ARG_SIZE(1))) >= 0;)
	{
		builder_add_padded(&out, text, at);
		builder_add_padded(&out, ARG(2).text, ARG_SIZE(2));
		text += at + ARG_SIZE(1);
		left -= at + ARG_SIZE(1);
	}
	builder_add_padded(&out, text, left);
	return finish(&out, result, size);
}

/* With one character.  The variant says whether on the left. */
DEFINE_KERNEL(pad)
{
	int64 width = ARG(1).integer;

	if (width < 0 || width > TEXT_MODEST_SIZE || ARG_SIZE(2) != 1 ||
		!text_is_ascii(call->args[0], row))
		return false;

	int32 kept = (int32) Min(ARG_SIZE(0), width);
	Builder out = {call->arena, 0};

	builder_repeat(&out, *ARG(2).text, call->variant ? width - kept : 0);
	builder_add_padded(&out, ARG(0).text, kept);
	builder_repeat(&out, *ARG(2).text, call->variant ? 0 : width - kept);
	return finish(&out, result, size);
}

/* It is not strict. */
DEFINE_KERNEL(split)
{
	const char *text = ARG(0).text;
	int32 left = ARG_SIZE(0);

	if (call->args[0]->nulls[row] || call->args[1]->nulls[row] || left == 0 || ARG_SIZE(1) == 0)
		return false;

	TextArray array = text_array_start(call->arena, 2 * (size_t) left);

	for (int32 at; (at = text_find(text, left, ARG(1).text, ARG_SIZE(1))) >= 0;)
	{
		text_array_add(&array, text, at);
		text += at + ARG_SIZE(1);
		left -= at + ARG_SIZE(1);
	}
	text_array_add(&array, text, left);
	result->datum = text_array_finish(&array);
	return true;
}

static void
release_digester(void *context)
{
	EVP_MD_CTX_free(context);
}

/* PostgreSQL looks the algorithm up again for each call, which takes longer than a short text does. */
static void *
prepare_md5(KernelCall *call, const char *unused)
{
	Digester *digester = palloc(sizeof(Digester));

	digester->context = EVP_MD_CTX_new();
	digester->release = (MemoryContextCallback){.func = release_digester, .arg = digester->context};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &digester->release);
	return digester->context && EVP_DigestInit_ex(digester->context, EVP_md5(), NULL) ? digester
																					  : NULL;
}

DEFINE_KERNEL(md5_each)
{
	EVP_MD_CTX *context = ((Digester *) call->state)->context;
	unsigned char sum[EVP_MAX_MD_SIZE];
	char *out = arena_allocate(call->arena, (size_t) 2 * MD5_SIZE);

	if (!EVP_DigestInit_ex(context, NULL, NULL) ||
		!EVP_DigestUpdate(context, ARG(0).text, ARG_SIZE(0)) ||
		!EVP_DigestFinal_ex(context, sum, NULL))
		return false;
	result->text = out;
	*size = (int32) hex_encode((const char *) sum, MD5_SIZE, out);
	return true;
}

PREPARED_KERNEL(md5, -1, prepare_md5, md5_each)

static bool
has_modest_counts(Oid collation, List *args)
{
	return vector_has_modest_counts(args);
}

const Kernel text_edit_kernels[] = {
	KERNEL(F_LOWER_TEXT, change_case, false),
	KERNEL(F_UPPER_TEXT, change_case, true),
	{F_REPLACE, replace, 0, text_search_by_bytes},
	{F_LPAD_TEXT_INT4_TEXT, pad, true, has_modest_counts},
	{F_RPAD_TEXT_INT4_TEXT, pad, false, has_modest_counts},
	{F_STRING_TO_ARRAY_TEXT_TEXT, split, 0, text_search_by_bytes},
	KERNEL(F_MD5_TEXT, md5, 0),
	{0},
};
