/*
 * load.c
 *		LOAD DATA.
 */
#include "hiveql/statement/partition.h"

#include "hiveql/session/spool.h"
#include "write/load.h"

void
statement_load(Run *run, const HqlStatement *statement)
{
	Subject *subject = subject_named(&statement->table);
	const char *path = run_text(&statement->path);

	subject_require_files(subject);

	const char *directory = partition_clause_directory(subject, statement->partition, true);
	bool has_buckets = subject->table->options.buckets.count > 0;
	bool is_sent = statement->local && run->mode == RUN_FOR_CLIENT;

	if (has_buckets && session_is_strict(STRICT_BUCKETING))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("strict mode refuses to load files into a table that has buckets"),
				errhint("Load them into another table, and INSERT from that."),
				session_errposition(subject->offset));
	if (statement->local && location_awaits_client(run, path))
		return;
	if (statement->local)
		path = is_sent ? spool_directory(SPOOL_UPLOAD, path, false)
					   : location_on_server(&statement->path);
	if (path == NULL)
		run_request(run, PROTOCOL_NEED_DATA, statement->path.text);
	else if ((is_sent || has_buckets) && run_acts(run))
		load_files(&(LoadRequest){.table = subject->oid,
								  .location = is_sent ? psprintf("file:%s", path) : path,
								  .overwrite = statement->overwrite,
								  .partition = partition_object(subject, directory),
								  .move = !statement->local,
								  .is_sent = is_sent,
								  .allows_buckets = true});
	else
		run_call(run, "SELECT hive.load(%s, %s, overwrite => %s, partition => %s, move => %s)",
				 run_literal(subject->sql), run_literal(path),
				 statement->overwrite ? "true" : "false", partition_argument(subject, directory),
				 statement->local ? "false" : "true");
}
