/*
 * database.c
 *		Hive's databases, which are schemas.
 *
 * A schema has no options.  So a location and properties are kept as the last line of its comment,
 * which is dumped and renamed with it, and which only its owner can change.
 */
#include "hiveql/statement/statements.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_database.h"
#include "catalog/pg_depend.h"
#include "catalog/pg_namespace.h"
#include "commands/comment.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/syscache.h"

#include "hiveql/session/names.h"
#include "hiveql/session/state.h"
#include "storage/location.h"
#include "storage/path.h"

#define FACTS_LINE "\nhive_fdw: "

typedef struct Database
{
	const char *schema;
	const char *comment;
	const char *location; /* a path */
	List *properties;
} Database;

static const char *
schema_named(const HqlName *database)
{
	const char *schema = session_schema_of(database->text);

	session_check_name(schema, database->offset);
	return schema;
}

static bool
exists(const char *schema)
{
	return SearchSysCacheExists1(NAMESPACENAME, CStringGetDatum(schema));
}

const char *
database_schema(const HqlName *database)
{
	const char *schema = schema_named(database);

	if (!exists(schema))
		session_error(database->text ? database->offset : -1, ERRCODE_UNDEFINED_SCHEMA,
					  "database \"%s\" does not exist", session_database_of(schema));
	return schema;
}

static Database
read_database(const char *schema)
{
	char *comment = GetComment(get_namespace_oid(schema, false), NamespaceRelationId, 0);
	char *line = comment ? strrchr(comment, '\n') : NULL;
	List *facts = NIL;

	if (line != NULL && strncmp(line, FACTS_LINE, strlen(FACTS_LINE)) == 0)
	{
		facts = hive_properties_from_json(line + strlen(FACTS_LINE));
		*line = '\0';
	}

	const char *location = options_find(facts, "location");

	return (Database){schema, comment && *comment ? comment : NULL,
					  location ? location_bytes(location) : NULL,
					  hive_properties_under(facts, "property.")};
}

static void
write_database(Run *run, const Database *database)
{
	const char *location = database->location ? location_text(database->location) : NULL;
	List *facts = hive_properties_add(hive_property_set(NIL, "location", location), "property.",
									  database->properties);
	const char *comment = database->comment;

	if (facts != NIL || (comment != NULL && strstr(comment, FACTS_LINE) != NULL))
		comment =
			psprintf("%s" FACTS_LINE "%s", comment ? comment : "", hive_properties_to_json(facts));
	if (comment != NULL)
		run_sql(run, "COMMENT ON SCHEMA %s IS %s", quote_identifier(database->schema),
				run_literal(comment));
}

static Oid
owner_of(const char *schema)
{
	return GetSysCacheOid1(NAMESPACENAME, Anum_pg_namespace_nspowner, CStringGetDatum(schema));
}

/* The schema's owner can write any path there, and so must not lead another role further than itself. */
const char *
database_location(const char *schema)
{
	const char *location = read_database(schema).location;
	Oid owner = owner_of(schema);

	if (owner == ROLE_PG_DATABASE_OWNER)
		owner =
			GetSysCacheOid1(DATABASEOID, Anum_pg_database_datdba, ObjectIdGetDatum(MyDatabaseId));
	if (location != NULL && path_is_local(location) &&
		!has_privs_of_role(owner, ROLE_PG_READ_SERVER_FILES))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied to use the location of database \"%s\"",
					   session_database_of(schema)),
				errdetail("Its owner lacks the privileges of \"pg_read_server_files\"."));
	return location;
}

static void
apply_clauses(Run *run, Database *database, const HqlStatement *statement)
{
	if (statement->location.text != NULL)
		database->location =
			location_path(storage_for_server(storage_find_server(NULL)), &statement->location);
	database->properties = subject_set_properties(database->properties, statement->properties);
	write_database(run, database);
}

void
statement_create_database(Run *run, const HqlStatement *statement)
{
	Database database = {schema_named(&statement->database), run_text(&statement->comment), NULL,
						 NIL};

	if (exists(database.schema) && statement->if_not_exists)
		return;
	if (exists(database.schema))
		session_error(statement->database.offset, ERRCODE_DUPLICATE_SCHEMA,
					  "database \"%s\" already exists", statement->database.text);
	run_sql(run, "CREATE SCHEMA %s", quote_identifier(database.schema));
	apply_clauses(run, &database, statement);
}

void
statement_alter_database(Run *run, const HqlStatement *statement)
{
	Database database = read_database(database_schema(&statement->database));

	if (statement->alter == HQL_ALTER_SET_OWNER)
		run_sql(run, "ALTER SCHEMA %s OWNER TO %s", quote_identifier(database.schema),
				subject_role(&statement->name));
	else
		apply_clauses(run, &database, statement);
}

List *
statement_dependents(Oid catalog, Oid object, Oid dependent_catalog)
{
	Relation depend = table_open(DependRelationId, AccessShareLock);
	ScanKeyData keys[2];
	List *found = NIL;

	ScanKeyInit(&keys[0], Anum_pg_depend_refclassid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(catalog));
	ScanKeyInit(&keys[1], Anum_pg_depend_refobjid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(object));

	SysScanDesc scan = systable_beginscan(depend, DependReferenceIndexId, true, NULL, 2, keys);

	for (HeapTuple tuple; (tuple = systable_getnext(scan)) != NULL;)
		if (((Form_pg_depend) GETSTRUCT(tuple))->classid == dependent_catalog)
			found = lappend_oid(found, ((Form_pg_depend) GETSTRUCT(tuple))->objid);
	systable_endscan(scan);
	table_close(depend, AccessShareLock);
	list_sort(found, list_oid_cmp);
	list_deduplicate_oid(found);
	return found;
}

List *
database_relations(const char *schema)
{
	List *relations = statement_dependents(
		NamespaceRelationId, LookupExplicitNamespace(schema, false), RelationRelationId);
	ListCell *cell;

	foreach(cell, relations)
		if (!session_is_table(lfirst_oid(cell)))
			relations = foreach_delete_current(relations, cell);
	foreach(cell, hive_properties_under(state_list(STATE_TEMPORARY_TABLE), psprintf("%s.", schema)))
	{
		Oid table = session_find_temporary_table(schema, lfirst_node(DefElem, cell)->defname);

		if (OidIsValid(table))
			relations = lappend_oid(relations, table);
	}
	return relations;
}

void
statement_drop_database(Run *run, const HqlStatement *statement)
{
	int offset = statement->database.offset;
	ListCell *cell;

	if (statement->if_exists && !exists(schema_named(&statement->database)))
		return;

	const char *schema = database_schema(&statement->database);
	List *relations = database_relations(schema);

	if (strcmp(session_database_of(schema), "default") == 0)
		session_error(offset, ERRCODE_FEATURE_NOT_SUPPORTED,
					  "the default database cannot be dropped");
	if (!has_privs_of_role(GetUserId(), owner_of(schema)))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_SCHEMA, schema);
	if (relations != NIL && !statement->cascade)
		ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
				errmsg("database \"%s\" is not empty", schema),
				errhint("Drop its tables first, or add CASCADE."), session_errposition(offset));
	foreach(cell, relations)
	{
		const Subject *subject = subject_of(lfirst_oid(cell), offset);

		(subject->is_temporary ? drop_subject : drop_prepare)(run, subject);
	}
	run_sql(run, "DROP SCHEMA %s%s", quote_identifier(schema),
			statement->cascade ? " CASCADE" : "");
}

void
statement_use(Run *run, const HqlStatement *statement)
{
	const char *schema = database_schema(&statement->database);

	LookupExplicitNamespace(schema, false);
	state_set(STATE_DATABASE, "", schema);
}

static const char *
shown_location(const Database *database)
{
	const char *path = database->location;

	if (path == NULL)
		path = location_in_warehouse(
			&(Storage){.server = storage_find_server(NULL), .role = GetUserId()}, database->schema,
			NULL, false);
	return location_is_relative(path) ? "" : location_shown(path);
}

void
statement_describe_database(Run *run, const HqlStatement *statement)
{
	Database database = read_database(database_schema(&statement->database));
	bool is_default = strcmp(session_database_of(database.schema), "default") == 0;

	run_print(run, "%s\t%s\t%s\t%s\t%s\t%s", session_database_of(database.schema),
			  is_default		 ? "Default Hive database"
			  : database.comment ? database.comment
								 : "",
			  shown_location(&database),
			  is_default ? "public" : GetUserNameFromId(owner_of(database.schema), false),
			  is_default ? "ROLE" : "USER",
			  statement->extended && database.properties ? show_property_map(database.properties)
														 : "");
}

void
statement_show_create_database(Run *run, const HqlStatement *statement)
{
	Database database = read_database(database_schema(&statement->database));
	StringInfo text = makeStringInfo();

	appendStringInfo(text, "CREATE DATABASE %s", show_name(session_database_of(database.schema)));
	if (database.comment != NULL)
		appendStringInfo(text, "\nCOMMENT\n  %s", show_string(database.comment));
	if (*shown_location(&database) != '\0')
		appendStringInfo(text, "\nLOCATION\n  %s", show_string(shown_location(&database)));
	if (database.properties != NIL)
		appendStringInfo(text, "\nWITH DBPROPERTIES (\n%s)",
						 show_property_lines(database.properties));
	show_lines(run, text->data);
}

void
statement_show_databases(Run *run, const HqlStatement *statement)
{
	Relation catalog = table_open(NamespaceRelationId, AccessShareLock);
	SysScanDesc scan = systable_beginscan(catalog, InvalidOid, false, NULL, 0, NULL);
	List *names = NIL;

	for (HeapTuple tuple; (tuple = systable_getnext(scan)) != NULL;)
	{
		Form_pg_namespace schema = (Form_pg_namespace) GETSTRUCT(tuple);
		const char *name = NameStr(schema->nspname);

		if (strncmp(name, "pg_", 3) != 0 && strcmp(name, "information_schema") != 0 &&
			!OidIsValid(getExtensionOfObject(NamespaceRelationId, schema->oid)))
			names = lappend(names, pstrdup(session_database_of(name)));
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	show_names(run, names, &statement->pattern);
}
