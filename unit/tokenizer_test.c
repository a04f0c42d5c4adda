/*
 * tokenizer_test.c
 *		Every instruction set against a byte-at-a-time reading of the rules in tokenizer.h.
 */
#include "format/tokenizer.h"

#include "unit.h"

#define MAX_INPUT 6000

typedef struct Expected
{
	uint32_t ends[MAX_INPUT];
	bool escaped[MAX_INPUT];
	int count;
	int rows;
	TokenStop stop;
	uint32_t damage;
} Expected;

static bool lead_bytes[256];

static bool
is_separator(const Syntax *syntax, const char *data)
{
	return is_line_end(*data) || memcmp(data, syntax->delimiter, syntax->delimiter_length) == 0;
}

static uint32_t
character_length(const Syntax *syntax, const char *data)
{
	return syntax->lead_bytes && lead_bytes[(uint8_t) *data] && !is_line_end(data[1]) ? 2 : 1;
}

/* Moves past the closing quote; false if there is none. */
static bool
read_quoted(const Syntax *syntax, const char *data, uint32_t length, uint32_t *at, bool *escaped)
{
	while (*at < length)
	{
		const char *here = data + *at;

		if (((here[0] == syntax->quote || here[0] == syntax->escape) && here[1] == here[0]) ||
			(here[0] == syntax->escape && here[1] == syntax->quote))
		{
			*escaped = true;
			*at += 2;
			continue;
		}
		*at += character_length(syntax, here);
		if (here[0] == syntax->quote)
			return true;
	}
	return false;
}

static void
read_slowly(const Syntax *syntax, const char *data, uint32_t length, int flags, Expected *out)
{
	bool in_quotes = flags & TOKENIZE_IN_QUOTES;
	int count = 0;

	out->count = out->rows = 0;
	out->stop = TOKENS_END;
	out->escaped[0] = false;
	for (uint32_t at = 0; at < length; in_quotes = false)
	{
		if (in_quotes || data[at] == syntax->quote)
		{
			at += !in_quotes;
			if (!read_quoted(syntax, data, length, &at, &out->escaped[out->rows]))
				out->stop = TOKENS_IN_QUOTES;
			else if (!is_separator(syntax, data + at))
				out->stop = TOKENS_DAMAGE;
			out->damage = at - 1;
			if (out->stop != TOKENS_END)
				return;
		}
		for (; !is_separator(syntax, data + at); at += character_length(syntax, data + at))
			if (syntax->quote == SYNTAX_NONE && data[at] == syntax->escape &&
				!is_line_end(data[at + 1]))
			{
				out->escaped[out->rows] = true;
				at++;
			}
		if (is_line_end(data[at]))
		{
			at += data[at] == '\r' && at + 1 < length && data[at + 1] == '\n';
			out->ends[count++] = at++;
			out->count = count;
			out->escaped[++out->rows] = false;
			continue;
		}
		if (!(flags & TOKENIZE_ROWS_ONLY))
			out->ends[count++] = at;
		at += syntax->delimiter_length;
	}
}

/* Tokenizes call after call, as a reader does, and compares everything reported. */
static void
check_layer(const SimdLayer *layer, const Syntax *syntax, const char *data, uint32_t length,
			int flags, const Expected *expected, int round)
{
	static uint32_t ends[TOKENS_CAPACITY];
	static Tokens tokens = {.ends = ends};
	uint32_t base = 0;
	int count = 0;
	int rows = 0;

	do
	{
		tokens.density = random_below(2) ? 0 : (int) random_below(64);
		layer->tokenize(syntax, data + base, length - base, flags, &tokens);
		CHECK(tokens.rows <= (flags & TOKENIZE_ONE_ROW ? 1 : BATCH_ROWS) &&
				  count + tokens.count <= expected->count,
			  "%s, round %d", layer->name, round);
		for (int i = 1; i <= tokens.count; i++)
			CHECK(base + ends[i] == expected->ends[count++], "%s, round %d", layer->name, round);
		for (int i = 0; i < tokens.rows; i++)
			CHECK((tokens.has_escapes && tokens.row_has_escapes[i]) == expected->escaped[rows++],
				  "%s, round %d", layer->name, round);
		for (uint32_t i = base; i < base + tokens.consumed; i++)
			CHECK((data[i] != '\r' || tokens.has_cr) &&
					  (data[i] != syntax->quote || tokens.has_quotes) &&
					  ((int8_t) data[i] > 0 || tokens.has_unusual_bytes),
				  "%s, round %d", layer->name, round);
		if (tokens.stop == TOKENS_DAMAGE)
			CHECK(base + tokens.damage == expected->damage, "%s, round %d", layer->name, round);
		base += tokens.consumed;
		flags &= ~TOKENIZE_IN_QUOTES;
	} while (tokens.stop == TOKENS_FULL);
	CHECK(tokens.stop == expected->stop && count == expected->count && rows == expected->rows,
		  "%s, round %d", layer->name, round);
}

static uint32_t
append(char *data, uint32_t length, const char *text)
{
	while (*text)
		data[length++] = *text++;
	return length;
}

/* Mostly well-formed fields, with a varying share of bytes that may break them. */
static uint32_t
make_input(const Syntax *syntax, char *data)
{
	static const char *const noise[] = {"\"", "\\", "|", ",", "\r", "\n", "\x81", "\x81\\", "~"};
	static const char *const quoted[] = {"a", "bcdefgh", "\"\"", "\\\"", "\\\\", ",", "\n", "\r\n"};
	static const char *const line_ends[] = {"\n", "\n", "\r\n", "\r"};
	uint32_t target = random_below(8) == 0 ? random_below(MAX_INPUT - 500) : random_below(300);
	uint32_t noise_odds = 1U << random_below(10);
	uint32_t widest = 1 + random_below(random_below(8) == 0 ? 60 : 12);
	uint32_t length = 0;

	while (length < target)
	{
		if (random_below(3) == 0)
		{
			data[length++] = '"';
			for (uint32_t i = random_below(widest); i > 0; i--)
			{
				const char *piece = quoted[random_below(COUNT(quoted))];

				length = append(data, length,
								*piece == '\\' && syntax->escape == SYNTAX_NONE ? "x" : piece);
			}
			data[length++] = '"';
		}
		else
			for (uint32_t i = random_below(widest); i > 0; i--)
				data[length++] = 'a';
		if (random_below(noise_odds) == 0)
			length = append(data, length, noise[random_below(COUNT(noise))]);
		length = append(data, length,
						random_below(widest) == 0 ? line_ends[random_below(4)] : syntax->delimiter);
	}
	length = append(data, length, line_ends[random_below(4)]);
	for (int i = 0; i < PADDING; i++)
		data[length + i] = *noise[random_below(COUNT(noise))];
	return length;
}

static bool
slowly_valid_utf8(const uint8_t *data, uint32_t length)
{
	static const uint32_t least[] = {1, 0x80, 0x800, 0x10000};

	for (uint32_t at = 0; at < length;)
	{
		int ones = __builtin_clz(~((uint32_t) data[at] << 24));
		int more = ones == 0 ? 0 : ones - 1;
		uint32_t code = data[at++] & (0x7FU >> ones);

		if (ones == 1 || ones > 4 || at + more > length)
			return false;
		for (int i = 0; i < more; i++)
		{
			if ((data[at] & 0xC0) != 0x80)
				return false;
			code = code << 6 | (data[at++] & 0x3F);
		}
		if (code < least[more] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
			return false;
	}
	return true;
}

/* Every sequence of four boundary bytes, near the edge of a block and of the input. */
static void
check_utf8(const SimdLayer *layer)
{
	static const uint8_t edges[] = {0x00, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2,
									0xDF, 0xE0, 0xE1, 0xED, 0xEF, 0xF0, 0xF1, 0xF4, 0xF5, 0xFF};
	const uint32_t base = COUNT(edges);
	uint8_t data[80 + PADDING];

	for (uint32_t sequence = 0; sequence < base * base * base * base; sequence++)
	{
		uint32_t at = 59 + random_below(7);
		uint32_t length = at + 1 + random_below(6);

		memset(data, 'a', sizeof(data));
		for (uint32_t i = 0, rest = sequence; i < 4; i++, rest /= base)
			data[at + i] = edges[rest % base];
		CHECK(layer->valid_utf8((char *) data, length) == slowly_valid_utf8(data, length),
			  "%s, sequence %u", layer->name, sequence);
	}
}

int
main(void)
{
	static const char *const delimiters[] = {",", ",", ",", "|", "||", "~|~", "\x81\\"};
	static char data[MAX_INPUT + PADDING];
	static Expected expected;

	lead_bytes[0x81] = true;
	for (const SimdLayer *const *layer = simd_layers; *layer != NULL; layer++)
	{
		if (!(*layer)->available())
			continue;
		for (int round = 0; round < 30000; round++)
		{
			Syntax syntax = {.quote = random_below(3) ? '"' : SYNTAX_NONE,
							 .escape = random_below(3) ? SYNTAX_NONE : '\\',
							 .lead_bytes = random_below(5) ? NULL : lead_bytes};
			int flags = (int) random_below(syntax.quote == SYNTAX_NONE ? 4 : 8);

			syntax.delimiter_length =
				(int) append(syntax.delimiter, 0, delimiters[random_below(COUNT(delimiters))]);

			uint32_t length = make_input(&syntax, data);

			read_slowly(&syntax, data, length, flags, &expected);
			check_layer(*layer, &syntax, data, length, flags, &expected, round);
		}
		check_utf8(*layer);
		printf("tokenizer: %s\n", (*layer)->name);
	}
	return 0;
}
