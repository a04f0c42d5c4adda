/*
 * statements.h
 *		The statements, each of which has a row in dispatch.c, and what their files share.
 */
#ifndef HIVE_HIVEQL_STATEMENT_STATEMENTS_H
#define HIVE_HIVEQL_STATEMENT_STATEMENTS_H

#include "hiveql/statement/run.h"

#include "catalog/pg_class.h"

#include "storage/location.h"
#include "table/hive_definition.h"

/* Runs script[start .. end).  Every error points into the script, if anywhere. */
extern void statement_run_text(Run *run, const char *script, size_t start, size_t end);
extern void statement_run_script(Run *run, const char *script);

/* In a dry run, the SQL that does all of it. */
extern char *statement_translation(const Run *run);

typedef void Statement(Run *run, const HqlStatement *statement);

extern Statement statement_query, statement_insert, statement_load;
extern Statement statement_create_database, statement_drop_database, statement_alter_database,
	statement_use, statement_describe_database, statement_show_create_database,
	statement_show_databases;
extern Statement statement_create_table, statement_drop, statement_truncate, statement_alter_table,
	statement_repair, statement_analyze;
extern Statement statement_create_view, statement_alter_view;
extern Statement statement_create_function, statement_drop_function, statement_create_macro,
	statement_drop_macro, statement_show_functions, statement_describe_function;
extern Statement statement_show_tables, statement_show_table_extended, statement_show_columns,
	statement_show_partitions, statement_show_properties, statement_show_create_table,
	statement_describe_table;
extern Statement statement_set, statement_reset, statement_show_conf, statement_add_resource,
	statement_delete_resource, statement_list_resources, statement_source, statement_dfs,
	statement_client_command;

/*
 * Tables (subject.c)
 */

/* A relation that a statement is about. */
typedef struct Subject
{
	Oid oid;
	char kind; /* its relkind */
	int offset;
	const char *schema; /* these two as HiveQL knows it */
	const char *name;
	const char *sql; /* its name for SQL */
	bool is_temporary;
	Table *table; /* NULL unless it is ours */
	HiveDefinition *definition;
	List *view_facts; /* see names.h */
} Subject;

extern Subject *subject_of(Oid relation, int offset);
extern Subject *subject_named(const HqlTableName *name);

/* "TABLE", "FOREIGN TABLE" and so on. */
extern const char *subject_keyword(const Subject *subject);

/* These raise an error unless it is so.  The last also locks it against all use, unless "run" is dry. */
extern void subject_require_files(const Subject *subject);
extern void subject_require_view(const Subject *subject, bool is_view);
extern void subject_require_right(const Subject *subject, AclMode right);
extern void subject_own(Run *run, const Subject *subject);

/* As Hive would have it: EXTERNAL, rather than just having a location. */
extern bool subject_is_external(const Subject *subject);

/* Has it a location, and yet files that go when it does? */
extern bool subject_owns_files(const Subject *subject);

/* Its definition, but a view's has as keys the columns of its PARTITIONED ON. */
extern HiveDefinition *subject_shape(const Subject *subject);

/* Its HiveColumns, and then its keys. */
extern List *subject_columns(const Subject *subject);
extern HiveColumn *subject_find_column(List *columns, const char *name);
extern int subject_place_of(List *columns, const HiveColumn *column); /* which is among them */

/* The schema, which must exist, and the name of a relation that is to be made. */
extern const char *subject_new_name(const HqlTableName *name, const char **schema);

/* Sets a statement's properties in a list. */
extern List *subject_set_properties(List *properties, HqlPropertyList added);

/* Applies ROW FORMAT and STORED AS, either of which may be NULL.  Refuses a format that we lack. */
extern void subject_set_format(HiveDefinition *definition, const HqlRowFormat *row,
							   const HqlFileFormat *file);
extern void subject_check_format(const HiveDefinition *definition, int offset);

extern List *subject_new_columns(HqlColumnList columns);
extern List *subject_columns_of_query(const QueryResult *query);
extern const char *subject_skew(const Run *run, const HqlStatement *statement);
extern const char *subject_role(const HqlName *name); /* for SQL */
extern void subject_set_buckets(HiveDefinition *definition, const HqlBuckets *buckets);

/* Raises an error if two HiveColumns have one name. */
extern void subject_check_names(List *columns, int offset);

/*
 * Places (location.c)
 */

/* The path that a LOCATION or a DIRECTORY names, beside that server. */
extern char *location_path(const Storage *storage, const HqlString *location);

/* The path of a LOCAL file, when that means the server's. */
extern char *location_on_server(const HqlString *path);

/* A relative local path can only be a client's, and a dry run has no SQL for that. */
extern bool location_awaits_client(Run *run, const char *path);

/* A managed table's path; with a NULL name, its database's.  With no warehouse, an error or a dummy. */
extern char *location_in_warehouse(const Storage *storage, const char *schema, const char *name,
								   bool is_needed);

/* The same, or else below the database's LOCATION. */
extern const char *location_in_database(const Storage *storage, const char *schema,
										const char *name, bool is_needed);

/* Is there no data file, and no managed table?  The second also wants a directory that the role may use. */
extern bool location_is_vacant(Storage *storage, const char *path);
extern bool location_is_left_over(Storage *storage, const char *path);

/* As Hive shows a path. */
extern char *location_shown(const char *path);

/* Where a table's files are, for those who may know; or NULL. */
extern const char *location_of_table(const Subject *subject);

/* Makes the directory, as Hive does, if it is missing and the role may. */
extern void location_prepare(Run *run, Storage *storage, const char *path);

/* The LOCATION of a database, as a path; or NULL. */
extern const char *database_location(const char *schema);

/* Raises an error if there is no such database.  NULL stands for the current one. */
extern const char *database_schema(const HqlName *database);

/* The OIDs of the objects in one catalog that depend on an object, by pg_depend. */
extern List *statement_dependents(Oid catalog, Oid object, Oid dependent_catalog);

/* The OIDs of a database's tables and views, the session's temporary ones among them. */
extern List *database_relations(const char *schema);

/*
 * Writing (insert.c, sharing.c, directory.c)
 */

/* Fills a table of ours, which a dry run may not have made, from the SQL of its columns. */
extern void insert_rows(Run *run, const char *table, List *values, const char *from, bool overwrite,
						const char *partition);

/* OpenCSVSerde has no NULL, and writes an empty field for one. */
extern char *insert_csv_field(const char *sql);

/* The second runs the subqueries that the branches must share, once they are translated. */
extern QuerySharing *sharing_begin(const HqlFrom *from, HqlInsertList inserts);
extern void sharing_fill(Run *run, const QuerySharing *sharing);
extern void sharing_end(Run *run, const QuerySharing *sharing);

extern void directory_write(Run *run, const HqlInsert *insert, const QueryResult *query);

/*
 * Views (view.c)
 *
 * Hive looks up a view's tables by name at each use.  So before a relation goes or changes its shape,
 * the views of HiveQL's that use it are cut loose; and once a name has a relation again, the views
 * that were cut loose and mention it are translated anew.
 */
extern void views_cut_loose(Run *run, const Subject *subject);
extern void views_mend(Run *run, const char *name);

/* Does the work of a DROP.  With PURGE, the table's files don't go to the trash. */
extern void drop_purging(Run *run, const Subject *subject, const HqlStatement *statement,
						 void (*drop)(Run *, const Subject *, const HqlStatement *));

extern void drop_prepare(Run *run, const Subject *subject);
extern void drop_subject(Run *run, const Subject *subject);
extern void alter_rename(Run *run, const Subject *subject, const HqlTableName *name);

/* Changes a table of ours so that it has that definition.  Its columns are matched by position. */
extern void alter_definition(Run *run, const Subject *subject, const HiveDefinition *after);
extern void alter_columns(HiveDefinition *definition, const HqlStatement *statement);

/* All of a definition that decides how a file is read, as a text to compare. */
extern char *alter_reading(const HiveDefinition *definition);

/* Applies SET or UNSET TBLPROPERTIES. */
extern void alter_properties(HiveDefinition *definition, const HqlStatement *statement);

/*
 * Showing (show.c)
 */

/* Finds, or prints, the names that fit a pattern such as "a*|b", which may be absent; in order. */
extern List *show_matching(List *names, const HqlString *pattern);
extern void show_names(Run *run, List *names, const HqlString *pattern);

/* In backquotes; and as a string literal. */
extern char *show_name(const char *name);
extern char *show_string(const char *text);

/* DefElems in order, as "'a'='1', \n" lines and the like. */
extern List *show_sorted(List *properties);
extern char *show_property_lines(List *properties);
extern char *show_property_map(List *properties);

/* With those that Hive adds, such as "comment" and "numFiles". */
extern List *show_table_properties(const Subject *subject);

extern void show_lines(Run *run, const char *text);
extern char *show_padded(const char *text);
extern const char *show_view_text(const Subject *view);

/* Its columns, with the comments that Hive shows. */
extern List *show_described(const HiveDefinition *definition);

/* Sets "numFiles" and "totalSize", of the files of some Partitions. */
extern List *show_add_sizes(List *properties, List *partitions);

/* How to write in SQL what was a Java function. */
extern char *function_hint(const char *name);

#endif
