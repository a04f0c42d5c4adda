/*
 * partition.c
 *		Reads PARTITION clauses, and finds the partitions that meet them.
 */
#include "hiveql/statement/partition.h"

#include "catalog/pg_collation.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "hiveql/expression/expression.h"
#include "storage/path.h"
#include "table/listing.h"
#include "table/partition.h"
#include "value/print.h"

typedef struct Condition
{
	int key;
	HqlOperator op;
	Datum value;
	bool is_null;
	const char *name; /* of the value's directory, as partition_respell spells it */
} Condition;

static void
require_keys(const Subject *subject, int offset)
{
	if (subject->definition->keys == NIL)
		session_error(offset, ERRCODE_WRONG_OBJECT_TYPE, "table \"%s\" is not partitioned",
					  subject->name);
}

static int
key_number(const Subject *subject, const HqlName *name)
{
	for (int key = 0; key < subject->table->key_count; key++)
		if (pg_strcasecmp(table_key_name(subject->table, key), name->text) == 0)
			return key;
	session_error(name->offset, ERRCODE_UNDEFINED_COLUMN,
				  "\"%s\" is not a partition key of table \"%s\"", name->text, subject->name);
}

static Condition
read_condition(const Subject *subject, const HqlPartitionKey *given)
{
	Condition condition = {.key = key_number(subject, &given->name), .op = given->op};
	const HiveColumn *column = list_nth(subject->definition->keys, condition.key);
	Expression *value = expression_translate(NULL, given->value);
	const char *text = expression_string_value(value);
	ValueParser parser;

	if (!value->is_constant)
		session_error(given->value->offset, ERRCODE_SYNTAX_ERROR,
					  "the value of a partition key must be a constant");
	condition.is_null = text == NULL || strcmp(text, DEFAULT_PARTITION) == 0;
	if (condition.is_null)
	{
		condition.name = partition_name(subject->table, condition.key, 0, true);
		return condition;
	}

	const char *spelt =
		expression_string_value(expression_coerce(value, hive_type_parse(column->type)));

	if (spelt == NULL || *spelt == '\0')
		session_error(given->value->offset, ERRCODE_INVALID_PARAMETER_VALUE,
					  "'%s' is no value for partition key \"%s\", of type %s", text, column->name,
					  column->type);
	partition_parser_init(&parser, subject->table, condition.key);
	condition.value = value_parse_general(&parser, spelt, (int) strlen(spelt));
	condition.name =
		partition_spell(subject->table, condition.key, &parser, condition.value, false);
	return condition;
}

char *
partition_clause_directory(const Subject *subject, const HqlPartition *clause, bool is_whole)
{
	char *directory = "";
	bool is_open = false;

	if (clause == NULL && subject->definition->keys == NIL)
		return directory;
	if (clause == NULL)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("table \"%s\" is partitioned, so PARTITION (...) is needed", subject->name),
				errhint("Its first key is \"%s\".", table_key_name(subject->table, 0)),
				session_errposition(subject->offset));
	require_keys(subject, clause->offset);

	const HqlPartitionKey **given = palloc0(subject->table->key_count * sizeof(HqlPartitionKey *));

	for (int i = 0; i < clause->keys.count; i++)
	{
		const HqlName *name = &clause->keys.items[i]->name;
		int key = key_number(subject, name);

		if (given[key] != NULL)
			session_error(name->offset, ERRCODE_DUPLICATE_COLUMN, "key \"%s\" is named twice",
						  name->text);
		given[key] = clause->keys.items[i];
	}
	for (int key = 0; key < subject->table->key_count; key++)
	{
		if (given[key] == NULL || (is_whole && given[key]->value == NULL))
			session_error(clause->offset, ERRCODE_SYNTAX_ERROR,
						  "the partition has no value for key \"%s\"",
						  table_key_name(subject->table, key));
		if (is_open && given[key]->value != NULL)
			session_error(given[key]->name.offset, ERRCODE_SYNTAX_ERROR,
						  "a static partition key cannot follow a dynamic one");
		is_open = given[key]->value == NULL;
		if (is_open)
			continue;

		Condition condition = read_condition(subject, given[key]);

		directory = path_join(
			directory, partition_name(subject->table, key, condition.value, condition.is_null));
	}
	return directory;
}

bool
partition_clause_is_whole(const Subject *subject, const HqlPartition *clause)
{
	int count = 0;

	for (int i = 0; i < clause->keys.count; i++)
		count += clause->keys.items[i]->value != NULL;
	return count == list_length(subject->definition->keys);
}

const char *
partition_label(const char *directory)
{
	return pg_any_to_server(directory, (int) strlen(directory), PG_UTF8);
}

List *
partition_texts(const char *directory)
{
	List *texts = NIL;
	ListCell *cell;

	foreach(cell, path_split(directory))
	{
		char *text = partition_unescape(strchr(lfirst(cell), '=') + 1);

		texts = lappend(texts, text ? pstrdup(partition_label(text)) : NULL);
	}
	return texts;
}

/* Of a float or a decimal; NULL for any other type. */
static const char *
spelt_by_hive(const HiveColumn *key, char *text)
{
	HiveKind kind = hive_type_parse(key->type)->kind;
	char *room = palloc0(VALUE_PRINT_ROOM + 1);

	if (kind == HIVE_DECIMAL)
		return DatumGetCString(DirectFunctionCall1(
			numeric_out, DirectFunctionCall1(numeric_trim_scale,
											 DirectFunctionCall3(numeric_in, CStringGetDatum(text),
																 0, Int32GetDatum(-1)))));
	if (kind != HIVE_FLOAT && kind != HIVE_DOUBLE)
		return NULL;
	*value_print_float(room, strtod(text, NULL), kind == HIVE_FLOAT) = '\0';
	return room;
}

const char *
partition_shown(const Subject *subject, const char *directory)
{
	List *names = path_split(directory);
	char *shown = "";
	ListCell *cell;

	foreach(cell, partition_texts(directory))
	{
		int key = foreach_current_index(cell);
		char *name = list_nth(names, key);
		const char *spelt =
			lfirst(cell) ? spelt_by_hive(list_nth(subject->definition->keys, key), lfirst(cell))
						 : NULL;

		shown = path_join(shown, spelt ? psprintf("%.*s=%s", (int) strcspn(name, "="), name, spelt)
									   : name);
	}
	return partition_label(shown);
}

static char *
partition_json(const Subject *subject, const char *directory)
{
	StringInfo json = makeStringInfo();
	ListCell *cell;

	foreach(cell, partition_texts(directory))
	{
		appendStringInfoString(json, json->len > 0 ? ", " : "{");
		escape_json(json, table_key_name(subject->table, foreach_current_index(cell)));
		appendStringInfoString(json, lfirst(cell) ? ": " : ": null");
		if (lfirst(cell) != NULL)
			escape_json(json, lfirst(cell));
	}
	return json->len > 0 ? psprintf("%s}", json->data) : NULL;
}

const char *
partition_argument(const Subject *subject, const char *directory)
{
	return run_literal(partition_json(subject, directory));
}

NullableDatum
partition_object(const Subject *subject, const char *directory)
{
	const char *json = partition_json(subject, directory);

	return (NullableDatum){json ? DirectFunctionCall1(jsonb_in, CStringGetDatum(json)) : 0, !json};
}

typedef struct Search
{
	Listing listing;
	List *conditions;
	HTAB *seen;
	List *found;
	Partition *current;
	MemoryContext memory;
} Search;

typedef struct Seen
{
	const char *directory;
	Partition *partition;
} Seen;

static bool
meets(const Table *table, const Condition *condition, Datum value, bool is_null)
{
	Oid type = table_attribute(table, table->keys[condition->key])->atttypid;

	if (is_null || condition->is_null)
		return condition->op == (is_null == condition->is_null ? HQL_OP_EQUAL : HQL_OP_NOT_EQUAL);

	TypeCacheEntry *entry = lookup_type_cache(type, TYPECACHE_CMP_PROC_FINFO);

	if (!OidIsValid(entry->cmp_proc_finfo.fn_oid))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("values of type %s cannot be compared", format_type_be(type)));

	int order = DatumGetInt32(
		FunctionCall2Coll(&entry->cmp_proc_finfo, C_COLLATION_OID, value, condition->value));

	switch (condition->op)
	{
		case HQL_OP_NOT_EQUAL:
			return order != 0;
		case HQL_OP_LESS:
			return order < 0;
		case HQL_OP_LESS_EQUAL:
			return order <= 0;
		case HQL_OP_GREATER:
			return order > 0;
		case HQL_OP_GREATER_EQUAL:
			return order >= 0;
		default:
			return order == 0;
	}
}

static bool
keeps_directory(Listing *listing, int key, const char *parent, const char *name)
{
	Search *search = (Search *) listing;
	const Table *table = listing->table;
	ValueParser parser;
	bool is_null;
	ListCell *cell;

	partition_parser_init(&parser, table, key);

	Datum value = partition_value(table, key, &parser, parent, name, &is_null);

	foreach(cell, search->conditions)
		if (((Condition *) lfirst(cell))->key == key && !meets(table, lfirst(cell), value, is_null))
			return false;
	return true;
}

static void
note_partition(Listing *listing, const char *place, const char *path)
{
	Search *search = (Search *) listing;
	MemoryContext caller = MemoryContextSwitchTo(search->memory);
	Seen *seen = path_map_enter(search->seen, pstrdup(listing->partition), sizeof(Seen));

	if (seen->partition == NULL)
	{
		seen->partition = palloc(sizeof(Partition));
		*seen->partition = (Partition){seen->directory, pstrdup(path), NIL, listing->is_elsewhere};
		search->found = lappend(search->found, seen->partition);
	}
	search->current = seen->partition;
	MemoryContextSwitchTo(caller);
}

static void
note_file(Listing *listing, const char *path, const StorageVersion *version, double weight)
{
	Search *search = (Search *) listing;
	MemoryContext caller = MemoryContextSwitchTo(search->memory);
	PartitionFile *file = palloc(sizeof(PartitionFile));

	*file = (PartitionFile){pstrdup(path), pstrdup(path_name(listing->place)), *version};
	search->current->files = lappend(search->current->files, file);
	MemoryContextSwitchTo(caller);
}

static int
compare_partitions(const ListCell *left, const ListCell *right)
{
	return strcmp(((Partition *) lfirst(left))->directory,
				  ((Partition *) lfirst(right))->directory);
}

void
partitions_list(Listing *listing)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "hiveql partitions", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	listing_run(listing);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

/* The clause may be NULL. */
static List *
read_conditions(const Subject *subject, const HqlPartition *clause)
{
	List *conditions = NIL;

	if (clause != NULL)
		require_keys(subject, clause->offset);
	for (int i = 0; clause != NULL && i < clause->keys.count; i++)
	{
		const HqlPartitionKey *given = clause->keys.items[i];
		Condition *condition = palloc(sizeof(Condition));

		key_number(subject, &given->name);
		if (given->value == NULL)
			continue;
		*condition = read_condition(subject, given);
		conditions = lappend(conditions, condition);
	}
	return conditions;
}

/* That of the leading keys which must each have one value. */
static char *
directory_meeting(List *conditions)
{
	char *directory = "";
	ListCell *cell;

	for (int key = 0;; key++)
	{
		foreach(cell, conditions)
			if (((Condition *) lfirst(cell))->key == key &&
				((Condition *) lfirst(cell))->op == HQL_OP_EQUAL)
				break;
		if (cell == NULL)
			return directory;
		directory = path_join(directory, ((Condition *) lfirst(cell))->name);
	}
}

static Search
search_below(const Table *table, List *directories, List *conditions)
{
	Search search = {.listing = {.table = table,
								 .scope = scope_of(directories),
								 .keeps = keeps_directory,
								 .found_partition = note_partition,
								 .found = note_file,
								 .ignores_strays = true,
								 .may_be_missing = true,
								 .partition = ""},
					 .conditions = conditions,
					 .seen = path_map(sizeof(Seen)),
					 .memory = CurrentMemoryContext};

	if (table->key_count == 0)
		note_partition(&search.listing, "", table->path);
	if (directories != NIL)
		partitions_list(&search.listing);
	list_sort(search.found, compare_partitions);
	return search;
}

List *
partitions_matching(const Subject *subject, const HqlPartition *clause)
{
	List *conditions = read_conditions(subject, clause);

	return search_below(subject->table, list_make1(directory_meeting(conditions)), conditions)
		.found;
}

/* NULL unless the clause names one partition, and says no more. */
static char *
only_directory(const Subject *subject, const HqlPartition *clause)
{
	List *conditions = read_conditions(subject, clause);
	char *directory = directory_meeting(conditions);
	int keys = subject->table->key_count;

	return list_length(conditions) == keys && list_length(path_split(directory)) == keys ? directory
																						 : NULL;
}

List *
partitions_matching_each(const Subject *subject, const HqlStatement *statement)
{
	char **only = palloc(statement->partitions.count * sizeof(char *));
	List *directories = NIL;
	List *matches = NIL;

	for (int i = 0; i < statement->partitions.count; i++)
		if ((only[i] = only_directory(subject, statement->partitions.items[i])) != NULL)
			directories = lappend(directories, only[i]);

	Search search = search_below(subject->table, directories, NIL);

	for (int i = 0; i < statement->partitions.count; i++)
	{
		const Seen *seen = only[i] ? path_map_find(search.seen, only[i]) : NULL;

		if (only[i] == NULL)
			matches =
				lappend(matches, partitions_matching(subject, statement->partitions.items[i]));
		else
			matches = lappend(matches, seen ? list_make1(seen->partition) : NIL);
	}
	return matches;
}

Partition *
partition_named(const Subject *subject, const HqlPartition *clause)
{
	const char *directory = partition_clause_directory(subject, clause, true);
	List *found = partitions_matching(subject, clause);

	if (found == NIL)
		session_error(clause->offset, ERRCODE_UNDEFINED_OBJECT, "table \"%s\" has no partition %s",
					  subject->name, directory);
	return linitial(found);
}

void
partitions_require_sight(const Subject *subject)
{
	subject_require_files(subject);
	if (!storage_may_reveal(subject->table->storage))
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FOREIGN_TABLE, subject->name);
}
