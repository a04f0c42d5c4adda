/*
 * The top of the syntax tree: statements, and the commands of Hive's client.  The conventions are
 * those of tree.h.  Each kind names the fields that it uses.
 */
#ifndef HIVEQL_SYNTAX_STATEMENT_TREE_H
#define HIVEQL_SYNTAX_STATEMENT_TREE_H

#include "hiveql/syntax/tree.h"

typedef enum HqlStatementKind
{
	HQL_EMPTY,	 /* only blanks and comments */
	HQL_QUERY,	 /* query */
	HQL_INSERT,	 /* inserts: one or more; from */
	HQL_LOAD,	 /* path, local, overwrite, table, partition */
	HQL_EXPLAIN, /* explained, words: "extended", "formatted", "analyze", "dependency", ... */

	HQL_CREATE_DATABASE, /* database, if_not_exists, comment, location, properties */
	HQL_DROP_DATABASE,	 /* database, if_exists, cascade */
	HQL_ALTER_DATABASE,	 /* database, alter: SET_PROPERTIES, SET_LOCATION or SET_OWNER */
	HQL_USE,			 /* database */

	/*
	 * table, temporary, external, if_not_exists, columns, comment, partitioned_by, buckets, skew,
	 * row_format, file_format, location, properties, and like or query
	 */
	HQL_CREATE_TABLE,
	HQL_DROP_TABLE,	 /* table, if_exists, purge */
	HQL_TRUNCATE,	 /* table, partition */
	HQL_ALTER_TABLE, /* table, partition (ALTER TABLE t PARTITION (..) ..), alter */
	HQL_REPAIR,		 /* table; MSCK.  add_partitions is set by REPAIR, unless it only drops */
	HQL_ANALYZE,	 /* table, partition, noscan, names */

	/* table, or_replace, if_not_exists, columns, comment, names (PARTITIONED ON), properties, query */
	HQL_CREATE_VIEW,
	HQL_DROP_VIEW,	/* table, if_exists */
	HQL_ALTER_VIEW, /* table, alter: RENAME, (UN)SET_PROPERTIES, ADD_ or DROP_PARTITIONS, AS */

	HQL_CREATE_FUNCTION, /* table (its name), temporary, class_name, resource and paths (USING) */
	HQL_DROP_FUNCTION,	 /* table, temporary, if_exists */
	HQL_RELOAD_FUNCTIONS,
	HQL_CREATE_MACRO, /* name, columns, body */
	HQL_DROP_MACRO,	  /* name, if_exists */

	/* A pattern that was written as a name arrives as a string. */
	HQL_SHOW_DATABASES,		  /* pattern */
	HQL_SHOW_TABLES,		  /* database, pattern */
	HQL_SHOW_VIEWS,			  /* database, pattern */
	HQL_SHOW_TABLE_EXTENDED,  /* database, pattern, partition */
	HQL_SHOW_COLUMNS,		  /* table, pattern */
	HQL_SHOW_PARTITIONS,	  /* table, partition */
	HQL_SHOW_FUNCTIONS,		  /* pattern */
	HQL_SHOW_CREATE_TABLE,	  /* table */
	HQL_SHOW_CREATE_DATABASE, /* database */
	HQL_SHOW_PROPERTIES,	  /* table, key */
	HQL_SHOW_CONF,			  /* key */
	HQL_DESCRIBE_DATABASE,	  /* database, extended */
	HQL_DESCRIBE_FUNCTION, /* key: a name in lower case, perhaps dotted, or an operator; extended */
	/* table, partition, extended, formatted, names: a column, then fields, $elem$, $key$, $value$ */
	HQL_DESCRIBE_TABLE,

	/* Commands.  Their text is taken as it stands, without quotes or escapes. */
	HQL_SET,			 /* SET, SET -v (extended), SET key, or SET key=value.  Both are trimmed */
	HQL_RESET,			 /* paths: the keys, if any */
	HQL_ADD_RESOURCE,	 /* resource, paths */
	HQL_DELETE_RESOURCE, /* resource, paths: perhaps none */
	HQL_LIST_RESOURCES,	 /* resource, paths: perhaps none */
	HQL_SOURCE,			 /* path */
	HQL_DFS,			 /* paths: its words, which quotes may group */
	HQL_SHELL,			 /* value: what follows the ! */
	HQL_QUIT
} HqlStatementKind;

typedef enum HqlAlterKind
{
	HQL_ALTER_RENAME,				/* new_name */
	HQL_ALTER_SET_PROPERTIES,		/* properties */
	HQL_ALTER_UNSET_PROPERTIES,		/* properties, if_exists */
	HQL_ALTER_SET_SERDE,			/* row_format: serde, properties */
	HQL_ALTER_SET_SERDE_PROPERTIES, /* properties */
	HQL_ALTER_SET_FILE_FORMAT,		/* file_format */
	HQL_ALTER_SET_LOCATION,			/* location */
	HQL_ALTER_SET_OWNER,			/* name */
	HQL_ALTER_ADD_COLUMNS,			/* columns, cascade */
	HQL_ALTER_REPLACE_COLUMNS,		/* columns, cascade */
	HQL_ALTER_CHANGE_COLUMN,		/* name (the old one), columns (one), first, after, cascade */
	HQL_ALTER_PARTITION_COLUMN,		/* columns (one): a key's new type */
	HQL_ALTER_ADD_PARTITIONS,		/* partitions, if_not_exists */
	HQL_ALTER_DROP_PARTITIONS,		/* partitions, if_exists, purge */
	HQL_ALTER_RENAME_PARTITION,		/* partitions (one): the new one */
	HQL_ALTER_EXCHANGE_PARTITION,	/* partitions (one), new_name: the table that has it now */
	HQL_ALTER_CLUSTER, /* buckets: NULL for NOT CLUSTERED, no columns for INTO n BUCKETS */
	HQL_ALTER_NOT_SORTED,
	HQL_ALTER_SKEW, /* any form: it says how files are laid out, and changes no result */
	HQL_ALTER_TOUCH,
	HQL_ALTER_CONCATENATE,
	HQL_ALTER_UPDATE_STATISTICS, /* name (a column, optional), properties */
	HQL_ALTER_CONSTRAINT,		 /* ADD or DROP of a key, which Hive never enforces */
	HQL_ALTER_AS				 /* query */
} HqlAlterKind;

typedef enum HqlResourceKind
{
	HQL_RESOURCE_FILE,
	HQL_RESOURCE_JAR,
	HQL_RESOURCE_ARCHIVE
} HqlResourceKind;

typedef struct HqlStatement
{
	HqlStatementKind kind;
	int offset;
	HqlAlterKind alter;

	/* What it acts on. */
	HqlName database;
	HqlTableName table;
	HqlPartition *partition;
	HqlName name;

	bool if_exists;
	bool if_not_exists;
	bool or_replace;
	bool temporary;
	bool external;
	bool cascade;
	bool purge;
	bool local;
	bool overwrite;
	bool extended;
	bool formatted;
	bool first;
	bool noscan;
	bool add_partitions;

	HqlQuery *query;
	HqlExpr *body;
	HqlSpan definition; /* the text of query or body, or of the explained statement */
	HqlInsertList inserts;
	HqlFrom *from; /* that stands before them, if any; each has it too */
	struct HqlStatement *explained;
	HqlNameList words;

	HqlColumnList columns;
	HqlColumnList partitioned_by; /* without types only before AS SELECT */
	HqlBuckets *buckets;
	HqlSpan skew; /* SKEWED BY (..) ON (..) */
	HqlRowFormat *row_format;
	HqlFileFormat *file_format;
	HqlString location;
	HqlString comment;
	HqlPropertyList properties;
	HqlTableName like;
	HqlTableName new_name;
	HqlName after;
	HqlPartitionList partitions;
	HqlNameList names;

	HqlString pattern;
	HqlString key;
	HqlString value;
	HqlString class_name;
	HqlString path;
	HqlResourceKind resource;
	HqlStringList paths;
} HqlStatement;

#endif
