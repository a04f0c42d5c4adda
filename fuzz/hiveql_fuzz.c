/*
 * hiveql_fuzz.c
 *		Takes a case as a script: splits it, replaces its variables and parses each statement.
 *
 * The splitter and the lexer must agree on where strings and comments end, every offset must lie in
 * the text, and memory must stay in proportion to it.
 */
#include "fuzz.h"

#include "hiveql/syntax/dfs.h"
#include "hiveql/syntax/split.h"
#include "hiveql/syntax/variables.h"

typedef struct Block
{
	struct Block *earlier;
	char memory[];
} Block;

static Block *blocks;
static size_t allocated;

static void *
allocate(size_t size)
{
	Block *block = calloc(1, sizeof(Block) + size);

	block->earlier = blocks;
	blocks = block;
	allocated += size;
	return block->memory;
}

static void
free_all(void)
{
	while (blocks)
	{
		Block *earlier = blocks->earlier;

		free(blocks);
		blocks = earlier;
	}
	allocated = 0;
}

static const char *
look_up(const char *name, void *context)
{
	static const char *const values[][2] = {
		{"a", "b"}, {"b", "'x' ${a}"}, {"empty", ""}, {"self", "${self}."}};

	for (size_t i = 0; i < sizeof(values) / sizeof(values[0]); i++)
		if (strcmp(name, values[i][0]) == 0)
			return values[i][1];
	return NULL;
}

static void
check_error(const HqlError *error, size_t length)
{
	REQUIRE(error->offset >= 0 && (size_t) error->offset <= length);
	REQUIRE(strlen(error->message) > 0);
}

static void
check_expr(const HqlExpr *expr, size_t length, int depth)
{
	REQUIRE(depth <= HQL_MAX_DEPTH * 3);
	REQUIRE(expr->offset >= 0 && (size_t) expr->offset < length);
	REQUIRE(!expr->value.text || expr->value.text[expr->value.length] == '\0');
	for (int i = 0; i < expr->args.count; i++)
		check_expr(expr->args.items[i], length, depth + 1);
}

static void
check_statement(const char *text, size_t length)
{
	size_t before = allocated;
	HqlError error;
	HqlDfs dfs;
	const HqlStatement *statement = hql_parse(text, length, allocate, &error);

	REQUIRE(allocated - before <= 100000 + length * 1000);
	if (!statement ||
		(statement->kind == HQL_DFS && !hql_parse_dfs(statement, allocate, &dfs, &error)))
		check_error(&error, length);
	else if (statement->query)
	{
		/* A view keeps this text. */
		REQUIRE((size_t) statement->definition.offset + statement->definition.length <= length);
		REQUIRE(hql_parse(text + statement->definition.offset, statement->definition.length,
						  allocate, &error));
		for (int i = 0; i < statement->query->items.count; i++)
			check_expr(statement->query->items.items[i]->expr, length, 0);
		if (statement->query->where)
			check_expr(statement->query->where, length, 0);
	}
}

/* What parses as a query is one piece, and a semicolon on a line after it ends that. */
static void
check_agreement(FuzzCase input)
{
	HqlError error;
	HqlPiece piece;
	const HqlStatement *statement = hql_parse(input.data, input.length, allocate, &error);
	char *script;

	if (!statement || !statement->query)
		return;
	script = fuzz_copy(input, "\n;", 0, "");
	hql_mend_comments(script, input.length);
	REQUIRE(hql_split(script, input.length + 2, 0, &piece) && piece.terminated);
	REQUIRE(piece.end >= (size_t) statement->definition.offset + statement->definition.length);
	free(script);
}

FUZZ_TARGET(input)
{
	HqlPiece piece = {0};

	check_agreement(input);
	for (size_t from = 0; hql_split(input.data, input.length, from, &piece); from = piece.next)
	{
		size_t length = piece.end - piece.start;
		HqlSubstituted result;
		HqlError error;

		REQUIRE(from <= piece.start && piece.start <= piece.end && piece.end <= piece.next);
		REQUIRE(from < piece.next && piece.next <= input.length);
		if (hql_substitute(input.data + piece.start, length, look_up, NULL, allocate, &result,
						   &error))
		{
			REQUIRE((size_t) hql_original_offset(&result, (int) result.length) == length);
			check_statement(result.text, result.length);
		}
		else
			check_error(&error, length);
		free_all();
	}
	free_all();
}
