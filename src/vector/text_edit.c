/*
 * text_edit.c
 *		Kernels that write a new text from one: another case, replacements, padding, a digest; and
 *		its pieces as an array.
 */
#include "vector/text.h"

#include <openssl/evp.h>

#include "utils/builtins.h"
#include "utils/formatting.h"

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

/* Only where a word is a run of letters and digits, which under ICU it is not. */
static void *
prepare_initials(KernelCall *call, const char *unused)
{
	static const char sample[] = "i'i i_i i.i 1i";
	CaseMap *map = text_case_map(call->collation, false);

	return map && strcmp(str_initcap(sample, strlen(sample), call->collation), "I'I I_I I.I 1i") ==
					   0
			   ? map
			   : NULL;
}

DEFINE_KERNEL(capitalize_each)
{
	if (!text_is_ascii(call->args[0], row))
		return false;

	const char *text = ARG(0).text;
	const int32 length = *size = ARG_SIZE(0);
	char *out = arena_allocate(call->arena, length);
	bool is_in_word = false;

	result->text = out;
	for (int32 at = 0; at < length; at++)
	{
		char byte = text[at];
		bool is_letter = (uint8) ((byte | 0x20) - 'a') < 26;

		out[at] = (char) ((byte & ~(is_letter << 5)) | (is_letter & is_in_word) << 5);
		is_in_word = is_letter | ((uint8) (byte - '0') < 10);
	}
	return true;
}

PREPARED_KERNEL(capitalize, -1, prepare_initials, capitalize_each)

/* What each byte becomes, or NUL if it is dropped.  No character of several bytes has one of ASCII. */
static void *
prepare_translation(KernelCall *call, const char *from)
{
	const Column *to = call->args[2];

	if (!call->expr->args[2]->is_scalar || !text_is_ascii(call->args[1], 0) ||
		!text_is_ascii(to, 0))
		return NULL;

	char *bytes = palloc(256);

	for (int byte = 0; byte < 256; byte++)
		bytes[byte] = (char) byte;
	for (int32 at = call->args[1]->sizes[0]; at-- > 0;)
		bytes[(uint8) from[at]] = (char) (at < to->sizes[0] ? to->values[0].text[at] : '\0');
	return bytes;
}

DEFINE_KERNEL(translate_each)
{
	const char *bytes = call->state;
	const char *end = ARG(0).text + ARG_SIZE(0);
	char *out = arena_allocate(call->arena, ARG_SIZE(0));

	result->text = out;
	for (const char *in = ARG(0).text; in < end; in++)
	{
		char byte = bytes[(uint8) *in];

		*out = byte;
		out += byte != '\0';
	}
	*size = (int32) (out - result->text);
	return true;
}

PREPARED_KERNEL(translate_bytes, 1, prepare_translation, translate_each)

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
	KERNEL(F_INITCAP, capitalize, 0),
	KERNEL(F_TRANSLATE, translate_bytes, 0),
	{F_REPLACE, replace, 0, text_search_by_bytes},
	{F_LPAD_TEXT_INT4_TEXT, pad, true, has_modest_counts},
	{F_RPAD_TEXT_INT4_TEXT, pad, false, has_modest_counts},
	{F_STRING_TO_ARRAY_TEXT_TEXT, split, 0, text_search_by_bytes},
	KERNEL(F_MD5_TEXT, md5, 0),
	{0},
};
