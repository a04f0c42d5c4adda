/*
 * regex.c
 *		Translates a pattern of PostgreSQL's, and runs it.
 *
 * PostgreSQL finds the longest match, and PCRE2 the first that its greedy repeats lead to.  For a row
 * of repeated atoms those are the same, group by group: where another way to match would overtake
 * the greedy one, that could go along with it.  A choice between strings changes nothing either, as
 * long as the pattern before it can end at only one place.
 */
#include "vector/regex.h"

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "regex/regex.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "format/regex_engine.h"
#include "vector/text.h"

/* PostgreSQL keeps 32 patterns compiled, and each atom that it is asked about is one. */
#define MOST_ASKED 24

/* These keep the translation within what PCRE2 compiles. */
#define MOST_WEIGHT 400
#define MOST_DEPTH 16

#define UNBOUNDED 256
#define FIRST_STAND_IN 128

/* In the translation, this and the number of an atom are its class. */
#define ATOM_MARK '@'

typedef struct Atom
{
	text *source;
	bool is_asked; /* else it is one ASCII character */
	bool has[256];
} Atom;

typedef struct Translated
{
	Regex outer;
	MemoryContext memory;
	int flags;
	Oid collation;
	List *atoms;
	StringInfoData shape;

	MemoryContext engine_memory;
	RegexEngine *engine; /* NULL until it is needed, and after a new stand-in */
	bool has_failed;
	uint8 *stand_ins; /* by character; 0 until it is met */
	int stand_in_end;

	/* The text in hand. */
	const char *bytes;
	int32 count;
	int32 next;
	const int32 *starts; /* of each character; NULL if it is ASCII */
} Translated;

typedef struct Reader
{
	Translated *regex;
	const char *at;
	int asked;
	int depth;
	int weight; /* atoms and groups, times the copies of them that PCRE2 makes */

	/* Can a match of what is read so far end at only one place, or at only one after "open"? */
	bool is_rigid;
	const Atom *open; /* the last atom, if it is repeated */
} Reader;

typedef struct Repeat
{
	int least;
	int most;
} Repeat;

static const char *
skip_brackets(const char *pattern)
{
	pattern += pattern[1] == '^' ? 2 : 1;
	for (pattern += *pattern == ']'; *pattern != ']'; pattern++)
	{
		if (*pattern == '\0' || (pattern[0] == '[' && pattern[1] && strchr(".=", pattern[1])))
			return NULL;
		if (pattern[0] == '[' && pattern[1] == ':')
		{
			const char *name = pattern + 2;

			pattern = name + strspn(name, "abcdefghijklmnopqrstuvwxyz");
			if (pattern == name || pattern[0] != ':' || *++pattern != ']')
				return NULL;
		}
		else if (pattern[0] == '\\' && pattern[1] != '\0' && *++pattern == 'c')
			return NULL;
	}
	return pattern + 1;
}

const char *
regex_skip_atom(const char *pattern)
{
	uint8 first = pattern[0];

	if (first == '[')
		return skip_brackets(pattern);
	if (first == '\\')
		return pattern[1] != '\0' && !IS_HIGHBIT_SET(pattern[1]) &&
					   (strchr("sSwWdDtnr", pattern[1]) || !isalnum((uint8) pattern[1]))
				   ? pattern + 2
				   : NULL;
	return first != '\0' && !IS_HIGHBIT_SET(first) && !strchr("^$.*+?(){}|", first) ? pattern + 1
																					: NULL;
}

static bool
ask(const Translated *regex, text *pattern, const char *bytes, int size)
{
	CHECK_FOR_INTERRUPTS();
	return RE_compile_and_execute(pattern, unconstify(char *, bytes), size, regex->flags,
								  regex->collation, 0, NULL);
}

/* Is it brackets with nothing but characters of ASCII and their ranges? */
static bool
lists_ascii(const char *atom, int size)
{
	for (int at = 1; at < size; at++)
		if (IS_HIGHBIT_SET(atom[at]) || strchr("^[\\", atom[at]) != NULL)
			return false;
	return *atom == '[';
}

/* Returns its number.  Atoms that are spelt alike are one. */
static int
add_atom(Reader *reader, const char *source, int size)
{
	Translated *regex = reader->regex;
	uint8 last = source[size - 1];
	ListCell *cell;

	foreach(cell, regex->atoms)
	{
		const text *known = ((Atom *) lfirst(cell))->source;

		if (VARSIZE(known) == (size_t) size + VARHDRSZ && memcmp(VARDATA(known), source, size) == 0)
			return foreach_current_index(cell);
	}

	Atom *atom = palloc0(sizeof(Atom));

	atom->source = cstring_to_text_with_len(source, size);
	atom->is_asked = *source == '\\' ? isalpha(last)
									 : size > 1 || IS_HIGHBIT_SET(last) || last == '.' ||
										   ((regex->flags & REG_ICASE) && isalpha(last));
	reader->asked += atom->is_asked;
	regex->outer.is_of_ascii &=
		!atom->is_asked || (!(regex->flags & REG_ICASE) && lists_ascii(source, size));
	for (int byte = 1; byte < FIRST_STAND_IN && reader->asked <= MOST_ASKED; byte++)
		atom->has[byte] =
			atom->is_asked ? ask(regex, atom->source, &(char){(char) byte}, 1) : byte == last;
	regex->atoms = lappend(regex->atoms, atom);
	return list_length(regex->atoms) - 1;
}

/* PostgreSQL has compiled the pattern, so a bound is well formed if it starts with a digit. */
static bool
read_repeat(Reader *reader, Repeat *repeat)
{
	const char *start = reader->at;
	char *end;

	*repeat =
		(Repeat){*start != '*' && *start != '?', *start == '*' || *start == '+' ? UNBOUNDED : 1};
	if (*start == '{')
	{
		if (!isdigit((uint8) start[1]))
			return false;
		repeat->most = repeat->least = (int) strtol(start + 1, &end, 10);
		if (*end == ',' && *++end == '}')
			repeat->most = UNBOUNDED;
		else if (*end != '}')
			repeat->most = (int) strtol(end, &end, 10);
		if (*end != '}' || repeat->most == 0)
			return false;
		reader->at = end + 1;
	}
	else if (*start != '\0' && strchr("*+?", *start))
		reader->at++;
	appendBinaryStringInfo(&reader->regex->shape, start, (int) (reader->at - start));
	if (reader->at > start && *reader->at == '?')
	{
		reader->at++;
		reader->regex->outer.finds_places = false;
	}
	return true;
}

/* Only an atom that is not asked about is known to lack the characters outside ASCII. */
static bool
are_disjoint(const Atom *one, const Atom *other)
{
	for (int byte = 0; byte < FIRST_STAND_IN; byte++)
		if (one->has[byte] && other->has[byte])
			return false;
	return !one->is_asked || !other->is_asked;
}

static bool
read_atom(Reader *reader)
{
	const char *start = reader->at;
	Repeat repeat;

	reader->at = *start == '.' || IS_HIGHBIT_SET(*start)
					 ? start + pg_encoding_mblen(GetDatabaseEncoding(), start)
					 : regex_skip_atom(start);
	if (reader->at == NULL)
		return false;

	int number = add_atom(reader, start, (int) (reader->at - start));
	const Atom *atom = list_nth(reader->regex->atoms, number);

	appendStringInfo(&reader->regex->shape, "%c%d", ATOM_MARK, number);
	if (!read_repeat(reader, &repeat))
		return false;
	if (reader->open != NULL && (repeat.least == 0 || !are_disjoint(reader->open, atom)))
		reader->is_rigid = false;
	reader->open = repeat.least < repeat.most ? atom : NULL;
	return reader->asked <= MOST_ASKED;
}

/* Is it plain strings between bars, none of which is the start of another? */
static bool
is_choice_of_strings(const char *start, const char *end, bool ignores_case)
{
	List *strings = NIL;
	ListCell *cell;

	while (start <= end)
	{
		StringInfoData string;

		for (initStringInfo(&string); start < end && *start != '|'; start++)
		{
			if (*start == '\\' ? isalnum((uint8) * ++start)
							   : IS_HIGHBIT_SET(*start) || strchr("^$.*+?(){}[", *start) != NULL)
				return false;
			appendStringInfoChar(&string,
								 (char) (ignores_case ? pg_ascii_tolower(*start) : *start));
		}
		foreach(cell, strings)
			if (strncmp(lfirst(cell), string.data,
						Min(strlen(lfirst(cell)), (size_t) string.len)) == 0)
				return false;
		if (string.len == 0)
			return false;
		strings = lappend(strings, string.data);
		start++;
	}
	return true;
}

static bool read_branches(Reader *reader, bool *is_choice);

/* After a group with a choice in it or a repeat after it; or after the pattern, if it has a choice. */
static void
note_choice(Reader *reader, const char *start, const char *end, bool was_rigid, Repeat repeat)
{
	Translated *regex = reader->regex;

	regex->outer.finds_places &=
		was_rigid && repeat.most == 1 && is_choice_of_strings(start, end, regex->flags & REG_ICASE);
	reader->is_rigid = was_rigid && repeat.least == 1;
	reader->open = NULL;
}

static bool
read_group(Reader *reader)
{
	bool captures = reader->at[1] != '?';
	bool was_rigid = reader->is_rigid && reader->open == NULL;
	int weight = reader->weight;
	bool is_choice;
	Repeat repeat;

	if ((!captures && reader->at[2] != ':') || ++reader->depth > MOST_DEPTH)
		return false;
	reader->regex->outer.group_count += captures;
	appendStringInfoString(&reader->regex->shape, captures ? "(" : "(?:");

	const char *start = reader->at += captures ? 1 : 3;

	if (!read_branches(reader, &is_choice) || *reader->at != ')')
		return false;

	const char *end = reader->at++;

	reader->depth--;
	appendStringInfoChar(&reader->regex->shape, ')');
	if (!read_repeat(reader, &repeat))
		return false;
	if (is_choice || repeat.least != 1 || repeat.most != 1)
		note_choice(reader, start, end, was_rigid, repeat);
	reader->weight +=
		(reader->weight - weight + 1) * (repeat.most == UNBOUNDED ? repeat.least : repeat.most - 1);
	return true;
}

static bool
read_branches(Reader *reader, bool *is_choice)
{
	*is_choice = false;
	while (*reader->at != '\0' && *reader->at != ')')
	{
		char byte = *reader->at;

		if (++reader->weight > MOST_WEIGHT)
			return false;
		if (byte == '|' || byte == '^' || byte == '$')
		{
			*is_choice |= byte == '|';
			appendStringInfoString(&reader->regex->shape, byte == '|'	? "|"
														  : byte == '^' ? "\\A"
																		: "\\z");
			reader->at++;
		}
		else if (!(byte == '(' ? read_group(reader) : read_atom(reader)))
			return false;
	}
	return reader->weight <= MOST_WEIGHT;
}

Regex *
regex_create(const char *pattern, bool ignores_case, Oid collation)
{
	Translated *regex = palloc(sizeof(Translated));
	Reader reader = {.regex = regex, .at = pattern, .is_rigid = true};
	bool is_choice;

	if (!regex_engine_exists || strlen(pattern) > 8 * MOST_WEIGHT)
		return NULL;
	*regex = (Translated){.outer = {.finds_places = true, .is_of_ascii = true},
						  .memory = CurrentMemoryContext,
						  .flags = REG_ADVANCED | (ignores_case ? REG_ICASE : 0),
						  .collation = collation,
						  .stand_in_end = FIRST_STAND_IN};
	initStringInfo(&regex->shape);
	ask(regex, cstring_to_text(pattern), "", 0);
	if (strncmp(pattern, "(?i)", strlen("(?i)")) == 0)
	{
		regex->flags |= REG_ICASE;
		reader.at = pattern += strlen("(?i)");
	}
	if (!read_branches(&reader, &is_choice) || *reader.at != '\0')
		return NULL;
	if (is_choice)
		note_choice(&reader, pattern, reader.at, true, (Repeat){1, 1});
	regex->engine_memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw pattern", ALLOCSET_SMALL_SIZES);
	return &regex->outer;
}

/* No text holds a NUL, so that stands in a class that would be empty. */
static void
write_class(StringInfo out, const Atom *atom)
{
	int start = out->len;

	appendStringInfoChar(out, '[');
	for (int first = 1, last; first < 256; first = last + 1)
	{
		for (last = first; last < 255 && atom->has[last + 1] == atom->has[first];)
			last++;
		if (atom->has[first])
			appendStringInfo(out, "\\x%02x", first);
		if (atom->has[first] && last > first)
			appendStringInfo(out, "-\\x%02x", last);
	}
	appendStringInfoString(out, out->len == start + 1 ? "\\x00]" : "]");
}

static void
compile(Translated *regex)
{
	MemoryContextReset(regex->engine_memory);

	MemoryContext caller = MemoryContextSwitchTo(regex->engine_memory);
	StringInfoData out;

	initStringInfo(&out);
	for (char *at = regex->shape.data; *at != '\0';)
		if (*at == ATOM_MARK)
			write_class(&out, list_nth(regex->atoms, (int) strtol(at + 1, &at, 10)));
		else
			appendStringInfoChar(&out, *at++);
	regex->engine = regex_engine_create(out.data, REGEX_SEARCH, false);
	MemoryContextSwitchTo(caller);
}

/* The byte for a character that has not been met; 0 if there are no more. */
static uint8
find_stand_in(Translated *regex, const char *character, int size)
{
	int fresh = regex->stand_in_end;
	ListCell *cell;

	if (fresh == 256)
		return 0;
	foreach(cell, regex->atoms)
	{
		Atom *atom = lfirst(cell);

		atom->has[fresh] = atom->is_asked && ask(regex, atom->source, character, size);
	}
	for (int known = FIRST_STAND_IN; known < fresh; known++)
	{
		bool is_alike = true;

		foreach(cell, regex->atoms)
			is_alike &= ((Atom *) lfirst(cell))->has[known] == ((Atom *) lfirst(cell))->has[fresh];
		if (is_alike)
			return known;
	}
	regex->engine = NULL;
	return regex->stand_in_end++;
}

static bool
substitute(Translated *regex, const char *text, int32 size, Arena *arena)
{
	if (GetDatabaseEncoding() != PG_UTF8 || size > TEXT_MODEST_SIZE)
		return false;
	if (regex->stand_ins == NULL)
		regex->stand_ins = MemoryContextAllocZero(regex->memory, TEXT_BASIC_CHARACTERS);

	int32 *starts = arena_allocate_aligned(arena, (size + 1) * (sizeof(int32) + 1));
	char *bytes = (char *) (starts + size + 1);
	int32 count = 0;

	for (int32 at = 0, length; at < size; at += length)
	{
		uint32 code = text_character(text + at, &length);

		if (code >= TEXT_BASIC_CHARACTERS ||
			(code >= FIRST_STAND_IN && regex->stand_ins[code] == 0 &&
			 (regex->stand_ins[code] = find_stand_in(regex, text + at, length)) == 0))
			return false;
		starts[count] = at;
		bytes[count++] = (char) (code < FIRST_STAND_IN ? code : regex->stand_ins[code]);
	}
	starts[count] = size;
	regex->bytes = bytes;
	regex->count = count;
	regex->starts = starts;
	return true;
}

bool
regex_start(Regex *outer, const char *text, int32 size, bool is_ascii, Arena *arena)
{
	Translated *regex = (Translated *) outer;

	regex->bytes = text;
	regex->count = size;
	regex->starts = NULL;
	regex->next = 0;
	if (regex->has_failed || (!is_ascii && !substitute(regex, text, size, arena)))
		return false;
	if (regex->engine == NULL)
		compile(regex);
	return true;
}

/* A pattern that once takes PCRE2 too many steps is left to PostgreSQL, which never goes back. */
int
regex_next(Regex *outer)
{
	Translated *regex = (Translated *) outer;

	CHECK_FOR_INTERRUPTS();
	if (regex->next > regex->count)
		return 0;

	const size_t *found = regex->engine->found;
	int status = regex_engine_match(regex->engine, regex->bytes, regex->count, regex->next, true);

	regex->has_failed = status < REGEX_NO_MATCH;
	if (status < 0)
		return regex->has_failed ? REGEX_FAILED : 0;
	regex->next = (int32) found[1] + (found[0] == found[1]);
	return 1;
}

bool
regex_group(const Regex *outer, int group, int32 *start, int32 *end)
{
	const Translated *regex = (const Translated *) outer;
	const size_t *ends = regex->engine->found + (size_t) 2 * group;

	if (group > outer->group_count || ends[0] == REGEX_UNSET)
		return false;
	*start = regex->starts ? regex->starts[ends[0]] : (int32) ends[0];
	*end = regex->starts ? regex->starts[ends[1]] : (int32) ends[1];
	return true;
}
