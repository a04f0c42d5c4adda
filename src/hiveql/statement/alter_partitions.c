/*
 * alter_partitions.c
 *		Adds, drops, renames and moves partitions; MSCK.
 */
#include "hiveql/statement/partition.h"

#include "access/xact.h"

#include "commit/catalog.h"
#include "commit/change.h"
#include "commit/partitions.h"
#include "storage/location.h"
#include "storage/path.h"
#include "table/placement.h"

/* With a path, it is to be read from there. */
static NewPartition *
new_partition(const Subject *subject, const char *directory, const char *path)
{
	NewPartition *partition = palloc(sizeof(NewPartition));

	*partition =
		(NewPartition){directory, path ? storage_spell(subject->table->storage, path) : NULL, true};
	return partition;
}

/* A dry run shows a call for each NewPartition, though that would list the table each time. */
static void
add_all(Run *run, const Subject *subject, List *partitions)
{
	ListCell *cell;

	foreach(cell, run->mode == RUN_DRY ? partitions : NIL)
	{
		const NewPartition *partition = lfirst(cell);

		run_call(run, "SELECT hive.add_partition(%s, %s, %s)", run_literal(subject->sql),
				 partition_argument(subject, partition->directory),
				 run_literal(partition->location));
	}
	if (run->mode == RUN_DRY || partitions == NIL)
		return;
	partitions_make(subject->oid, partitions);
	CommandCounterIncrement();
}

void
partitions_place(Run *run, const Subject *subject, List *partitions)
{
	List *added = NIL;
	ListCell *cell;

	foreach(cell, partitions)
		added = lappend(added, new_partition(subject, ((Partition *) lfirst(cell))->directory,
											 ((Partition *) lfirst(cell))->path));
	add_all(run, subject, added);
}

/* As add_all, for Partitions. */
static void
drop_all(Run *run, const Subject *subject, List *partitions, bool may_purge)
{
	List *directories[2] = {NIL, NIL}; /* by whether their files are purged */
	ListCell *cell;

	foreach(cell, partitions)
	{
		const Partition *partition = lfirst(cell);
		bool purges =
			may_purge && subject->definition->is_declared_managed && !partition->is_elsewhere;

		if (run->mode == RUN_DRY)
			run_call(run, "SELECT hive.drop_partition(%s, %s, purge => %s)",
					 run_literal(subject->sql), partition_argument(subject, partition->directory),
					 purges ? "true" : "false");
		else
			directories[purges] = lappend(directories[purges], (void *) partition->directory);
	}
	for (int purges = 0; purges < 2; purges++)
		if (directories[purges] != NIL)
		{
			partitions_remove(subject->oid, directories[purges], purges);
			CommandCounterIncrement();
		}
}

/*
 * A relative one is below the table's.  A managed table's directory holds only key=value ones, so a
 * new place in there is NULL: the partition's usual one.
 */
static const char *
path_for(Run *run, const Subject *subject, const HqlString *location)
{
	const Table *table = subject->table;
	const char *path = location_is_relative(run_text(location))
						   ? path_join(table->path, location_bytes(location->text))
						   : location_path(table->storage, location);

	if (!table->is_managed || path_below(table->path, path) == NULL)
		location_prepare(run, table->storage, path);
	else if (!storage_reaches(table->storage, path))
		return NULL;
	return path;
}

static NO_RETURN void
report_taken(const Subject *subject, const char *directory, int offset)
{
	session_error(offset, ERRCODE_DUPLICATE_OBJECT, "table \"%s\" already has the partition %s",
				  subject->name, directory);
}

/* "present" has the Partition that the clause named before the statement, if there was one. */
static void
tell_of_addition(const Subject *subject, const HqlStatement *statement, const HqlPartition *clause,
				 const NewPartition *partition, List *present)
{
	bool has_location = clause->location.text != NULL;

	if (partition->is_new && has_location && partition->location == NULL)
		ereport(NOTICE, errmsg("a managed table keeps this partition in its directory %s",
							   partition_label(partition->directory)));

	/* Elsewhere its directory may have come from outside, and Hive would not know of it yet. */
	if (!partition->is_new && !statement->if_not_exists && subject->table->is_managed &&
		(has_location || present == NIL || ((Partition *) linitial(present))->files == NIL))
		report_taken(subject, partition->directory, clause->offset);
}

void
partitions_add(Run *run, const Subject *subject, const HqlStatement *statement)
{
	int count = statement->partitions.count;
	const char **directories = palloc(count * sizeof(char *));
	NewPartition **of_clause = palloc0(count * sizeof(NewPartition *));
	bool must_look =
		subject->table->is_managed && !statement->if_not_exists && run->mode != RUN_DRY;
	HTAB *named = path_set();
	List *added = NIL;

	for (int i = 0; i < count; i++)
	{
		directories[i] = partition_clause_directory(subject, statement->partitions.items[i], true);
		must_look |= statement->if_not_exists && statement->partitions.items[i]->location.text;
	}

	List *present = must_look ? partitions_matching_each(subject, statement) : NIL;

	for (int i = 0; i < count; i++)
	{
		const HqlString *location = &statement->partitions.items[i]->location;
		bool is_repeated = !path_set_add(named, directories[i]);

		CHECK_FOR_INTERRUPTS();
		if (location->text != NULL && statement->if_not_exists &&
			(is_repeated || (present != NIL && list_nth(present, i) != NIL)))
			continue;
		of_clause[i] = new_partition(subject, directories[i],
									 location->text ? path_for(run, subject, location) : NULL);
		added = lappend(added, of_clause[i]);
	}
	add_all(run, subject, added);
	for (int i = 0; i < count && run->mode != RUN_DRY; i++)
		if (of_clause[i] != NULL)
			tell_of_addition(subject, statement, statement->partitions.items[i], of_clause[i],
							 present ? list_nth(present, i) : NIL);
}

void
partitions_drop(Run *run, const Subject *subject, const HqlStatement *statement)
{
	HTAB *seen = path_set();
	List *dropped = NIL;
	ListCell *matches;
	ListCell *cell;

	for (int i = 0; i < statement->partitions.count; i++)
	{
		const HqlPartition *clause = statement->partitions.items[i];

		for (int key = 0; key < clause->keys.count; key++)
			if (clause->keys.items[key]->value == NULL)
				session_error(clause->keys.items[key]->name.offset, ERRCODE_SYNTAX_ERROR,
							  "key \"%s\" needs a value", clause->keys.items[key]->name.text);
	}
	foreach(matches, partitions_matching_each(subject, statement))
	{
		if (lfirst(matches) == NIL && !statement->if_exists &&
			!session_setting_is_on("hive.exec.drop.ignorenonexistent"))
			session_error(statement->partitions.items[foreach_current_index(matches)]->offset,
						  ERRCODE_UNDEFINED_OBJECT, "table \"%s\" has no such partition",
						  subject->name);
		foreach(cell, lfirst(matches))
			if (path_set_add(seen, ((Partition *) lfirst(cell))->directory))
				dropped = lappend(dropped, lfirst(cell));
	}
	drop_all(run, subject, dropped, true);
}

static void
copy_partitions(const Subject *from, List *partitions, const Subject *to, const char *new_directory)
{
	Change *change = change_begin(catalog_table(to->oid, RowExclusiveLock), CHANGE_APPEND);
	Storage *storage = storage_for_table(from->oid);
	ListCell *each;
	ListCell *cell;

	foreach(each, partitions)
	{
		const Partition *partition = lfirst(each);
		const char *directory = new_directory ? new_directory : partition->directory;

		change_add_partition(change, directory);
		foreach(cell, partition->files)
		{
			const PartitionFile *file = lfirst(cell);

			CHECK_FOR_INTERRUPTS();
			change_take_file(change, directory, file->name, storage, file->path, NULL, false);
		}
	}
	change_finish(change);
}

/*
 * Hive moves a managed table's files.  Those of any other stay, and are found from the new place.  The
 * new directory is for a single Partition; NULL keeps their own.
 */
static void
move_partitions(Run *run, const Subject *from, List *partitions, const Subject *to,
				const char *new_directory)
{
	List *staying = NIL;
	List *added = NIL;
	List *copied = NIL;
	ListCell *cell;

	foreach(cell, partitions)
	{
		Partition *partition = lfirst(cell);

		if (!subject_is_external(from) && !partition->is_elsewhere)
		{
			copied = lappend(copied, partition);
			continue;
		}
		staying = lappend(staying, partition);
		added =
			lappend(added, new_partition(to, new_directory ? new_directory : partition->directory,
										 partition->path));
	}
	drop_all(run, from, staying, false);
	add_all(run, to, added);
	if (copied == NIL || !run_acts(run))
		return;
	copy_partitions(from, copied, to, new_directory);
	drop_all(run, from, copied, true);
}

void
partitions_rename(Run *run, const Subject *subject, const HqlStatement *statement)
{
	const HqlPartition *clause = statement->partitions.items[0];
	const char *directory = partition_clause_directory(subject, clause, true);

	if (partitions_matching(subject, clause) != NIL)
		report_taken(subject, directory, clause->offset);
	move_partitions(run, subject, list_make1(partition_named(subject, statement->partition)),
					subject, directory);
}

static bool
are_alike(List *one, List *other)
{
	bool are = list_length(one) == list_length(other);

	for (int i = 0; are && i < list_length(one); i++)
	{
		const HiveColumn *left = list_nth(one, i);
		const HiveColumn *right = list_nth(other, i);

		are = strcmp(left->name, right->name) == 0 && strcmp(left->type, right->type) == 0;
	}
	return are;
}

void
partitions_exchange(Run *run, const Subject *subject, const HqlStatement *statement)
{
	const HqlPartition *clause = statement->partitions.items[0];
	Subject *source = subject_named(&statement->new_name);

	partitions_require_sight(source);
	subject_own(run, source);
	if (!are_alike(subject_columns(subject), subject_columns(source)) ||
		strcmp(alter_reading(subject->definition), alter_reading(source->definition)) != 0)
		session_error(source->offset, ERRCODE_DATATYPE_MISMATCH,
					  "tables \"%s\" and \"%s\" differ in their columns, keys or format",
					  subject->name, source->name);

	List *moved = partitions_matching(source, clause);
	List *present = partitions_matching(subject, clause);

	if (moved == NIL)
		session_error(clause->offset, ERRCODE_UNDEFINED_OBJECT,
					  "table \"%s\" has no such partition", source->name);
	if (present != NIL)
		report_taken(subject, ((Partition *) linitial(present))->directory, clause->offset);
	move_partitions(run, source, moved, subject, NULL);
}

void
partitions_relocate(Run *run, const Subject *subject, const HqlStatement *statement)
{
	Partition *partition = partition_named(subject, statement->partition);
	const char *path = path_for(run, subject, &statement->location);

	if (path == NULL)
		session_error(statement->location.offset, ERRCODE_INVALID_PARAMETER_VALUE,
					  "a partition cannot be moved within a managed table's directory");
	if (strcmp(path, partition->path) == 0)
		return;
	drop_all(run, subject, list_make1(partition), false);
	add_all(run, subject, list_make1(new_partition(subject, partition->directory, path)));
}

/* Every directory is a partition already, but for those that DROP PARTITION has hidden. */
void
statement_repair(Run *run, const HqlStatement *statement)
{
	Subject *subject = subject_named(&statement->table);
	StringInfo line = makeStringInfo();
	List *hidden = NIL;
	List *added = NIL;
	ListCell *cell;

	partitions_require_sight(subject);
	foreach(cell, subject->table->placements)
	{
		const Placement *placement = lfirst(cell);

		if (placement->location == NULL &&
			storage_reaches(subject->table->storage,
							path_join(subject->table->path, placement->directory)))
			hidden = lappend(hidden, pstrdup(placement->directory));
	}
	hidden = show_matching(hidden, &(HqlString){0});
	foreach(cell, hidden)
		appendStringInfo(line, "\t%s:%s", subject->name, (char *) lfirst(cell));
	if (hidden != NIL)
		run_print(run, "Partitions not in metastore:%s", line->data);
	foreach(cell, statement->add_partitions ? hidden : NIL)
		added = lappend(added, new_partition(subject, lfirst(cell), NULL));
	add_all(run, subject, added);
	foreach(cell, added)
		run_print(run, "Repair: Added partition to metastore %s:%s", subject->name,
				  ((NewPartition *) lfirst(cell))->directory);
}
