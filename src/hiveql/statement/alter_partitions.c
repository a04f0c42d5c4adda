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

bool
partition_add(Run *run, const Subject *subject, const char *directory, const char *path)
{
	Datum is_new =
		run_call(run, "SELECT hive.add_partition(%s, %s, %s)", run_literal(subject->sql),
				 partition_argument(subject, directory),
				 run_literal(path ? storage_spell(subject->table->storage, path) : NULL));

	return run->mode == RUN_DRY || DatumGetBool(is_new);
}

static bool
is_purged(const Subject *subject, const char *directory)
{
	return subject->definition->is_declared_managed &&
		   placement_find(subject->table, directory) == NULL;
}

static void
drop_partition(Run *run, const Subject *subject, const char *directory, bool may_purge)
{
	bool purges = may_purge && is_purged(subject, directory);

	run_call(run, "SELECT hive.drop_partition(%s, %s, purge => %s)", run_literal(subject->sql),
			 partition_argument(subject, directory), purges ? "true" : "false");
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

void
partitions_add(Run *run, const Subject *subject, const HqlStatement *statement)
{
	for (int i = 0; i < statement->partitions.count; i++)
	{
		const HqlPartition *clause = statement->partitions.items[i];
		const char *directory = partition_clause_directory(subject, clause, true);
		bool has_location = clause->location.text != NULL;

		if (has_location && statement->if_not_exists && partitions_matching(subject, clause) != NIL)
			continue;

		const char *path = has_location ? path_for(run, subject, &clause->location) : NULL;
		bool is_new = partition_add(run, subject, directory, path);

		if (is_new && has_location && path == NULL && run->mode != RUN_DRY)
			ereport(NOTICE, errmsg("a managed table keeps this partition in its directory %s",
								   partition_label(directory)));

		/* Elsewhere its directory may have come from outside, and Hive would not know of it yet. */
		if (!is_new && !statement->if_not_exists && subject->table->is_managed &&
			(partition_named(subject, clause)->files == NIL || has_location))
			report_taken(subject, directory, clause->offset);
	}
}

/* A call for each would list the table each time. */
static void
drop_all(Run *run, const Subject *subject, List *partitions)
{
	List *directories[2] = {NIL, NIL}; /* by whether their files are purged */
	ListCell *cell;

	foreach(cell, partitions)
	{
		char *directory = pstrdup(((Partition *) lfirst(cell))->directory);
		bool purges = is_purged(subject, directory);

		if (run->mode == RUN_DRY)
			drop_partition(run, subject, directory, true);
		else
			directories[purges] = lappend(directories[purges], directory);
	}
	for (int purges = 0; purges < 2; purges++)
		if (directories[purges] != NIL)
		{
			partitions_remove(subject->oid, directories[purges], purges);
			CommandCounterIncrement();
		}
}

void
partitions_drop(Run *run, const Subject *subject, const HqlStatement *statement)
{
	for (int i = 0; i < statement->partitions.count; i++)
	{
		const HqlPartition *clause = statement->partitions.items[i];

		for (int key = 0; key < clause->keys.count; key++)
			if (clause->keys.items[key]->value == NULL)
				session_error(clause->keys.items[key]->name.offset, ERRCODE_SYNTAX_ERROR,
							  "key \"%s\" needs a value", clause->keys.items[key]->name.text);

		List *found = partitions_matching(subject_of(subject->oid, subject->offset), clause);

		if (found == NIL && !statement->if_exists &&
			!session_setting_is_on("hive.exec.drop.ignorenonexistent"))
			session_error(clause->offset, ERRCODE_UNDEFINED_OBJECT,
						  "table \"%s\" has no such partition", subject->name);
		drop_all(run, subject, found);
	}
}

/* Hive moves a managed table's files.  Those of any other stay, and are found from the new place. */
static void
move_partition(Run *run, const Subject *from, const Partition *partition, const Subject *to,
			   const char *directory)
{
	ListCell *cell;

	if (subject_is_external(from) || placement_find(from->table, partition->directory) != NULL)
	{
		drop_partition(run, from, partition->directory, false);
		partition_add(run, to, directory, partition->path);
		return;
	}
	if (!run_acts(run))
		return;

	Change *change = change_begin(catalog_table(to->oid, RowExclusiveLock), CHANGE_APPEND);

	change_add_partition(change, directory);
	foreach(cell, partition->files)
	{
		const PartitionFile *file = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		change_take_file(change, directory, file->name, storage_for_table(from->oid), file->path,
						 NULL, false);
	}
	change_finish(change);
	drop_partition(run, from, partition->directory, true);
}

void
partitions_rename(Run *run, const Subject *subject, const HqlStatement *statement)
{
	const HqlPartition *clause = statement->partitions.items[0];
	const char *directory = partition_clause_directory(subject, clause, true);

	if (partitions_matching(subject, clause) != NIL)
		report_taken(subject, directory, clause->offset);
	move_partition(run, subject, partition_named(subject, statement->partition), subject,
				   directory);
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
	ListCell *cell;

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
	foreach(cell, moved)
		move_partition(run, source, lfirst(cell), subject, ((Partition *) lfirst(cell))->directory);
}

void
partitions_relocate(Run *run, const Subject *subject, const HqlStatement *statement)
{
	const Partition *partition = partition_named(subject, statement->partition);
	const char *path = path_for(run, subject, &statement->location);

	if (path == NULL)
		session_error(statement->location.offset, ERRCODE_INVALID_PARAMETER_VALUE,
					  "a partition cannot be moved within a managed table's directory");
	if (strcmp(path, partition->path) == 0)
		return;
	drop_partition(run, subject, partition->directory, false);
	partition_add(run, subject, partition->directory, path);
}

/* Every directory is a partition already, but for those that DROP PARTITION has hidden. */
void
statement_repair(Run *run, const HqlStatement *statement)
{
	Subject *subject = subject_named(&statement->table);
	StringInfo line = makeStringInfo();
	List *hidden = NIL;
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
	{
		partition_add(run, subject, lfirst(cell), NULL);
		run_print(run, "Repair: Added partition to metastore %s:%s", subject->name,
				  (char *) lfirst(cell));
	}
}
