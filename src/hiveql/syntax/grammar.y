/*
 * HiveQL's grammar.  parser.h tells how it gets its tokens, and complaints.c names what it lacks.
 *
 * A statement's rules write straight into the one statement, S.  A symbol's location also carries
 * the depth of its tree, and a rule that adds a level says NEST.
 */
%require "3.6"
%define api.pure full
%define api.prefix {hql_yy}
%define api.token.prefix {T_}
%define api.value.type union
%define api.location.type {HqlPlace}
%define parse.error custom
%define lr.default-reduction consistent
%locations
%param {HqlParser *p}
%expect 0

%code requires {
#include "hiveql/syntax/parser.h"
}

%code {
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"

#define YYMAXDEPTH (HQL_MAX_DEPTH * 20)
#define YYMALLOC(size) hql_alloc(p, size)
#define YYFREE(memory) ((void) 0)

#define YYLLOC_DEFAULT(current, symbols, count) \
	do \
	{ \
		(current).end = YYRHSLOC(symbols, count).end; \
		(current).start = (count) ? YYRHSLOC(symbols, 1).start : (current).end; \
		(current).depth = 0; \
		for (int i = 1; i <= (count); i++) \
			if (YYRHSLOC(symbols, i).depth > (current).depth) \
				(current).depth = YYRHSLOC(symbols, i).depth; \
	} while (0)

#define S (p->statement)
#define NEW(Type, ...) HQL_NEW(p, Type, __VA_ARGS__)
#define BOX(Type, value) ((Type *) memcpy(hql_alloc(p, sizeof(Type)), &(value), sizeof(Type)))
#define ADD(list, item) HQL_APPEND(p, list, item)
#define ONE(list, item) (memset(&(list), 0, sizeof(list)), ADD(list, item))
#define SPAN(place) ((HqlSpan){(place).start, (place).end - (place).start})
#define NEST(place) (++(place).depth > HQL_MAX_DEPTH ? hql_too_deep(p, (place).start) : (void) 0)
#define OPERATOR(op, place, left, right) hql_operator(p, HQL_OP_##op, (place).start, left, right)
#define ONCE(given, place) ((given) ? hql_reject(p, (place).start, "clause is given twice") : (void) 0)

/* A run of one operator is one level. */
#define NEST_UNLESS(lengthened, place, right) \
	((lengthened) && (right).depth < (place).depth ? (void) 0 : NEST(place))

static int hql_yylex(HQL_YYSTYPE *value, HqlPlace *place, HqlParser *p);
static void hql_yyerror(HqlPlace *place, HqlParser *p, const char *message);
}

%token YYEOF 0 "the end"
%token <const HqlToken *>
	NAME "a name" QUOTED_NAME "a backquoted name" STRING "a string" NUMBER "a number"
	CHARSET_STRING "a string in a character set" QUERY_OPEN "a subquery"
	NULL_SAFE_EQUAL "<=>" NOT_EQUAL "<>" LESS_EQUAL "<=" GREATER_EQUAL ">=" CONCATENATION "||"

/* Reserved.  keywords.c knows this group and the next by their first and last tokens. */
%token <const HqlToken *>
	ALL AND AS BETWEEN BY CASE CONSTRAINT CROSS DISTINCT DIV ELSE END EXCEPT EXISTS EXTENDED FALSE
	FROM FULL GROUP HAVING IN INNER INSERT INTERSECT INTO IS JOIN LATERAL LEFT LIKE MAP NOT NULL ON
	OR ORDER OUTER OVER PARTITION REDUCE RIGHT RLIKE SELECT TABLE TABLESAMPLE THEN TO TRUE UNION
	USING WHEN WHERE WITH

/* Also names. */
%token <const HqlToken *>
	ADD AFTER ALTER ANALYZE ASC BUCKET BUCKETS CASCADE CHANGE CLUSTERED COLLECTION COLUMNS COMMENT
	COMPUTE CONCATENATE CONF CREATE CURRENT DATA DATABASES DBPROPERTIES DEFINED DELIMITED DESC
	DESCRIBE DIRECTORIES DIRECTORY DISABLE DROP ENABLE ESCAPED EXCHANGE EXPLAIN EXTERNAL FIELDS
	FILEFORMAT FIRST FOLLOWING FOR FORMAT FUNCTIONS IGNORE INPATH INPUTFORMAT ITEMS KEY KEYS LAST
	LINES LOAD LOCAL LOCATION MACRO MSCK NORELY NOSCAN NOVALIDATE NULLS OF OFFSET OUT OUTPUTFORMAT
	OVERWRITE OWNER PARTITIONED PARTITIONS PERCENT PRECEDING PROTECTION PURGE RANGE REFERENCES
	RELOAD RELY RENAME REPAIR REPLACE RESTRICT ROWS SEMI SERDE SERDEPROPERTIES SET SETS SHOW SKEWED
	SORTED STATISTICS STORED SYNC TABLES TBLPROPERTIES TEMPORARY TERMINATED TOUCH TRUNCATE
	UNBOUNDED UNIQUE UNSET UPDATE USE VALIDATE VIEW VIEWS TIME_UNIT

/* Keywords only beside certain tokens. */
%token <const HqlToken *>
	CAST CLUSTER COLUMN CUBE CURRENT_MOMENT DATABASE DATE DISTRIBUTE FOREIGN FORMATTED FUNCTION
	GROUPING IF INTERVAL IS_DISTINCT LIMIT MAP_KEYS PRECISION PRIMARY QUANTIFIER RECORDREADER
	RECORDWRITER ROLLUP ROW SORT TIMESTAMP TRANSFORM VALUES WINDOW WITH_SERDE EXPLAIN_OPTION
	NOOP PRESERVE UNIQUEJOIN

/* Where a rule marked SHORTER could go on with one of these tokens, it does, as in Hive. */
%precedence SHORTER
%precedence TIME_UNIT TO ','

%left '|'
%left '&'
%left "||"
%precedence IS
%left '+' '-'
%left '*' '/' '%' DIV
%left '^'
%precedence PREFIX

%type <const HqlToken *> word type_word strings function_keyword window_name
%type <bool> opt_not opt_distinct opt_all opt_outer opt_local opt_preserve direction nulls_order
%type <HqlName> name alias opt_alias
%type <HqlNameList> names name_list opt_name_list
%type <HqlTableName> table_name
%type <HqlString> string opt_comment pattern opt_record_writer opt_record_reader
%type <HqlProperty *> property
%type <HqlPropertyList> properties property_list opt_serde_properties
%type <HqlType> type
%type <HqlTypeText> type_text type_member type_members
%type <HqlColumn *> column column_head typed_name view_column script_column
%type <HqlColumnList> columns column_list table_elements view_columns script_columns script_output
%type <HqlRowFormat *> row_format opt_row_format delimited
%type <HqlFileFormat *> file_format opt_stored_as
%type <HqlBuckets *> buckets
%type <HqlPartition *> partition opt_partition partition_filter partition_keys new_partition
%type <HqlPartitionKey *> partition_key
%type <HqlInsert *> insert_target insert_body
%type <HqlExpr *> expr conjunction negation predicate operand postfix path primary literal call
%type <HqlExpr *> bare_call function starred opt_where opt_having opt_expr opt_else grouping_set row
%type <HqlExpr *> selection amount
%type <HqlExprList> exprs starred_list whens keys grouping_sets grouping_set_list
%type <HqlOperator> comparison prefix
%type <HqlIntervalUnit> interval_unit
%type <HqlSortKey *> sort_key directed_key
%type <HqlSortKeyList> sort_keys sort_key_list directed_keys
%type <HqlWindow *> window window_keys window_partition named_window noop_keys noop_partition
%type <HqlWindowList> opt_windows windows
%type <HqlFrameKind> frame_kind
%type <HqlBound> bound
%type <HqlSelectItem *> select_item
%type <HqlSelectItemList> select_items
%type <HqlTransform *> transform
%type <HqlSample *> opt_sample sample
%type <HqlJoinKind> join_kind
%type <HqlFrom *> from joins qualified_join join source plain_source lateral_view opt_lateral_views
%type <HqlFrom *> table_source
%type <HqlUniqueSource *> unique_source
%type <HqlUniqueSourceList> unique_sources
%type <HqlCte *> cte
%type <HqlCteList> with
%type <HqlQueryKind> set_operator
%type <HqlQuery *> query ordered_query set_query simple_query subquery select select_body values
%type <HqlQuery *> opt_group_by group_by opt_tail ordering ordering_clause limit

%%

text:
	  %empty
	| statement opt_semicolon
	| explain statement opt_semicolon
		{
			HqlStatement *explained = S;

			S = NEW(HqlStatement, .kind = HQL_EXPLAIN, .offset = @1.start, .explained = explained,
					.words = explained->words, .definition = SPAN(@2));
			explained->offset = @2.start;
			explained->words = (HqlNameList){0};
		}
	;

opt_semicolon: %empty | ';' ;

explain:
	  EXPLAIN
	| explain EXPLAIN_OPTION
		{ HqlName word = hql_name(p, $2); ADD(S->words, BOX(HqlName, word)); }
	;

statement:
	  query									{ S->kind = HQL_QUERY; S->query = $1; S->definition = SPAN(@1); }
	| inserts								{ S->kind = HQL_INSERT; }
	| with inserts
		{
			S->kind = HQL_INSERT;
			for (int i = 0; i < S->inserts.count; i++)
				S->inserts.items[i]->query =
					hql_add_with(p, S->inserts.items[i]->query->offset, $1, S->inserts.items[i]->query);
		}
	| load									{ S->kind = HQL_LOAD; }
	| database_statement
	| table_statement
	| view_statement
	| function_statement
	| SHOW show
	| describe_word describe
	;

/* ---- Names, strings and properties ---- */

name: word									{ $$ = hql_name(p, $1); } ;

word:
	  NAME | QUOTED_NAME
	| ADD | AFTER | ALTER | ANALYZE | ASC | BUCKET | BUCKETS | CASCADE | CHANGE | CLUSTERED
	| COLLECTION | COLUMNS | COMMENT | COMPUTE | CONCATENATE | CONF | CREATE | CURRENT | DATA
	| DATABASES | DBPROPERTIES | DEFINED | DELIMITED | DESC | DESCRIBE | DIRECTORIES | DIRECTORY
	| DISABLE | DROP | ENABLE | ESCAPED | EXCHANGE | EXPLAIN | EXTERNAL | FIELDS | FILEFORMAT
	| FIRST | FOLLOWING | FOR | FORMAT | FUNCTIONS | IGNORE | INPATH | INPUTFORMAT | ITEMS | KEY
	| KEYS | LAST | LINES | LOAD | LOCAL | LOCATION | MACRO | MSCK | NORELY | NOSCAN | NOVALIDATE
	| NULLS | OF | OFFSET | OUT | OUTPUTFORMAT | OVERWRITE | OWNER | PARTITIONED | PARTITIONS
	| PERCENT | PRECEDING | PROTECTION | PURGE | RANGE | REFERENCES | RELOAD | RELY | RENAME
	| REPAIR | REPLACE | RESTRICT | ROWS | SEMI | SERDE | SERDEPROPERTIES | SET | SETS | SHOW
	| SKEWED | SORTED | STATISTICS | STORED | SYNC | TABLES | TBLPROPERTIES | TEMPORARY
	| TERMINATED | TOUCH | TRUNCATE | UNBOUNDED | UNIQUE | UNSET | UPDATE | USE | VALIDATE | VIEW
	| VIEWS | TIME_UNIT
	;

names:
	  name									{ ONE($$, BOX(HqlName, $1)); }
	| names ',' name						{ $$ = $1; ADD($$, BOX(HqlName, $3)); }
	;

name_list: '(' names ')'					{ $$ = $2; } ;

opt_name_list: name_list | %empty			{ $$ = (HqlNameList){0}; } ;

table_name:
	  name									{ $$ = hql_table_name(p, $1); }
	| name '.' name							{ $$ = (HqlTableName){@1.start, $1, $3}; }
	;

string: STRING								{ $$ = hql_string(p, $1); } ;

opt_comment:
	  COMMENT string						{ $$ = $2; }
	| %empty								{ $$ = (HqlString){0}; }
	;

property: string '=' string					{ $$ = NEW(HqlProperty, $1, $3); } ;

properties:
	  property								{ ONE($$, $1); }
	| properties ',' property				{ $$ = $1; ADD($$, $3); }
	;

property_list: '(' properties ')'			{ $$ = $2; } ;

/* ---- Types and columns ---- */

type: type_text								{ $$ = hql_type(p, @1.start, $1); } ;

type_word: NAME | MAP ;

type_text:
	  type_word								{ $$ = hql_simple_type(p, $1, NULL, NULL); }
	| type_word PRECISION					{ $$ = hql_simple_type(p, $1, NULL, NULL); }
	| type_word '(' NUMBER ')'				{ $$ = hql_simple_type(p, $1, $3, NULL); }
	| type_word '(' NUMBER ',' NUMBER ')'	{ $$ = hql_simple_type(p, $1, $3, $5); }
	| type_word '<' type_members '>'		{ $$ = hql_nested_type(p, $1, $3); NEST(@$); }
	;

type_members:
	  type_member
	| type_members ',' type_member			{ $$ = hql_type_members(p, $1, $3); }
	;

type_member:
	  type_text								{ $$ = hql_type_member(p, NULL, $1); }
	| name ':' type_text opt_comment		{ $$ = hql_type_member(p, &$1, $3); }
	;

typed_name: name type						{ $$ = NEW(HqlColumn, .name = $1, .type = $2); } ;

column_head:
	  typed_name
	| column_head constraint_name NOT NULL enabled traits	{ $$ = $1; $$->not_null = true; }
	| column_head constraint_name NOT NULL DISABLE traits
	| column_head constraint_name column_key key_traits
	;

column: column_head opt_comment				{ $$ = $1; $$->comment = $2; } ;

columns:
	  column								{ ONE($$, $1); }
	| columns ',' column					{ $$ = $1; ADD($$, $3); }
	;

column_list: '(' columns ')'				{ $$ = $2; } ;

table_elements:
	  column								{ ONE($$, $1); }
	| table_elements ',' column				{ $$ = $1; ADD($$, $3); }
	| table_elements ',' table_constraint
	;

constraint_name: %empty | CONSTRAINT name ;
column_key: PRIMARY KEY | UNIQUE | REFERENCES table_name name_list ;
table_constraint: table_key key_traits | CONSTRAINT name table_key key_traits ;
table_key:
	  PRIMARY KEY name_list
	| UNIQUE name_list
	| FOREIGN KEY name_list REFERENCES table_name name_list
	;

key_traits:
	  DISABLE traits
	| enabled traits
		{ hql_refuse(p, @0.start, "an enforced key", "As in Hive, declare it DISABLE NOVALIDATE."); }
	;

enabled: %empty | ENABLE ;
traits: validation reliance ;
validation: %empty | VALIDATE | NOVALIDATE ;
reliance: %empty | RELY | NORELY ;

/* ---- How rows and files are stored ---- */

row_format:
	  delimited
	| ROW FORMAT SERDE string opt_serde_properties
		{ $$ = NEW(HqlRowFormat, .offset = @1.start, .serde = $4, .properties = $5); }
	;

opt_row_format: row_format | %empty			{ $$ = NULL; } ;

delimited:
	  ROW FORMAT DELIMITED					{ $$ = NEW(HqlRowFormat, .offset = @1.start); }
	| delimited FIELDS TERMINATED BY string	{ $$ = $1; ONCE($$->fields.text, @2); $$->fields = $5; }
	| delimited ESCAPED BY string			{ $$ = $1; ONCE($$->escape.text, @2); $$->escape = $4; }
	| delimited COLLECTION ITEMS TERMINATED BY string
		{ $$ = $1; ONCE($$->collection_items.text, @2); $$->collection_items = $6; }
	| delimited MAP_KEYS KEYS TERMINATED BY string
		{ $$ = $1; ONCE($$->map_keys.text, @2); $$->map_keys = $6; }
	| delimited LINES TERMINATED BY string	{ $$ = $1; ONCE($$->lines.text, @2); $$->lines = $5; }
	| delimited NULL DEFINED AS string		{ $$ = $1; ONCE($$->null.text, @2); $$->null = $5; }
	;

opt_serde_properties:
	  WITH_SERDE SERDEPROPERTIES property_list	{ $$ = $3; }
	| %empty								{ $$ = (HqlPropertyList){0}; }
	;

file_format:
	  NAME									{ $$ = NEW(HqlFileFormat, .offset = @1.start, .name = hql_name(p, $1)); }
	| INPUTFORMAT string OUTPUTFORMAT string
		{ $$ = NEW(HqlFileFormat, .offset = @1.start, .input_format = $2, .output_format = $4); }
	;

opt_stored_as:
	  STORED AS file_format					{ $$ = $3; }
	| %empty								{ $$ = NULL; }
	;

buckets:
	  CLUSTERED BY name_list INTO NUMBER BUCKETS
		{ $$ = hql_buckets(p, @1.start, $3, (HqlSortKeyList){0}, $5); }
	| CLUSTERED BY name_list SORTED BY '(' sort_key_list ')' INTO NUMBER BUCKETS
		{ $$ = hql_buckets(p, @1.start, $3, $7, $10); }
	;

skew: SKEWED BY name_list ON '(' exprs ')' ;

/* ---- Partitions ---- */

partition_filter: partition_keys ')' ;

partition_keys:
	  PARTITION '(' partition_key			{ $$ = NEW(HqlPartition, .offset = @1.start); ADD($$->keys, $3); }
	| partition_keys ',' partition_key		{ $$ = $1; ADD($$->keys, $3); }
	;

partition_key:
	  name									{ $$ = NEW(HqlPartitionKey, $1, HQL_OP_EQUAL, NULL); }
	| name comparison operand				{ $$ = NEW(HqlPartitionKey, $1, $2, hql_partition_value(p, $3)); }
	;

partition: partition_filter					{ $$ = hql_exact_partition(p, $1); } ;

opt_partition: partition | %empty			{ $$ = NULL; } ;

new_partition:
	  partition
	| partition LOCATION string				{ $$ = $1; $$->location = $3; }
	;

new_partitions:
	  new_partition							{ ADD(S->partitions, $1); }
	| new_partitions opt_comma new_partition	{ ADD(S->partitions, $3); }
	;

opt_comma: %empty | ',' ;

partition_filters:
	  partition_filter						{ ADD(S->partitions, $1); }
	| partition_filters ',' partition_filter	{ ADD(S->partitions, $3); }
	;

/* ---- Parts that many statements have ---- */

table: table_name							{ S->table = $1; } ;
database: name								{ S->database = $1; } ;
its_partition: opt_partition				{ S->partition = $1; } ;
if_exists: %empty | IF EXISTS				{ S->if_exists = true; } ;
if_not_exists: %empty | IF NOT EXISTS		{ S->if_not_exists = true; } ;
cascade: %empty | RESTRICT | CASCADE		{ S->cascade = true; } ;
purge: %empty | PURGE						{ S->purge = true; } ;
temporary: %empty | TEMPORARY				{ S->temporary = true; } ;
extended: %empty | EXTENDED					{ S->extended = true; } ;
opt_table: %empty | TABLE ;
as_query: AS query							{ S->query = $2; S->definition = SPAN(@2); } ;
comment: COMMENT string						{ ONCE(S->comment.text, @1); S->comment = $2; } ;
location: LOCATION string					{ ONCE(S->location.text, @1); S->location = $2; } ;
its_properties: property_list				{ ONCE(S->properties.count, @0); S->properties = $1; } ;

/* ---- Databases ---- */

database_statement:
	  CREATE DATABASE if_not_exists database database_clauses	{ S->kind = HQL_CREATE_DATABASE; }
	| DROP DATABASE if_exists database cascade					{ S->kind = HQL_DROP_DATABASE; }
	| ALTER DATABASE database SET database_change				{ S->kind = HQL_ALTER_DATABASE; }
	| USE database												{ S->kind = HQL_USE; }
	;

database_clauses:
	  %empty
	| database_clauses comment
	| database_clauses location
	| database_clauses WITH DBPROPERTIES its_properties
	;

database_change:
	  DBPROPERTIES its_properties			{ S->alter = HQL_ALTER_SET_PROPERTIES; }
	| place_or_owner
	;

place_or_owner:
	  location								{ S->alter = HQL_ALTER_SET_LOCATION; }
	| OWNER owner_kind name					{ S->alter = HQL_ALTER_SET_OWNER; S->name = $3; }
	;

owner_kind: NAME | GROUP ;

/* ---- Tables ---- */

table_statement:
	  CREATE temporary external TABLE if_not_exists table table_definition
											{ S->kind = HQL_CREATE_TABLE; }
	| DROP TABLE if_exists table purge		{ S->kind = HQL_DROP_TABLE; }
	| TRUNCATE opt_table table its_partition	{ S->kind = HQL_TRUNCATE; }
	| ALTER TABLE table its_partition table_change	{ S->kind = HQL_ALTER_TABLE; }
	| ALTER TABLE table PARTITION COLUMN '(' column ')'
		{ S->kind = HQL_ALTER_TABLE; S->alter = HQL_ALTER_PARTITION_COLUMN; ADD(S->columns, $7); }
	| MSCK TABLE table its_partition		{ S->kind = HQL_REPAIR; }
	| MSCK REPAIR TABLE table its_partition repairs	{ S->kind = HQL_REPAIR; }
	| ANALYZE TABLE table its_partition COMPUTE STATISTICS statistics	{ S->kind = HQL_ANALYZE; }
	;

external: %empty | EXTERNAL					{ S->external = true; } ;

table_definition:
	  table_clauses
	| table_clauses as_query
	| '(' table_elements ')' table_clauses	{ S->columns = $2; }
	| '(' table_elements ')' table_clauses as_query
		{ hql_reject(p, @1.start, "CREATE TABLE AS takes its columns from the query"); }
	| LIKE table_name table_clauses			{ S->like = $2; }
	;

table_clauses: %empty | table_clauses table_clause ;

table_clause:
	  comment
	| location
	| TBLPROPERTIES its_properties
	| PARTITIONED BY column_list			{ ONCE(S->partitioned_by.count, @1); S->partitioned_by = $3; }
	| PARTITIONED BY name_list
		{
			ONCE(S->partitioned_by.count, @1);
			for (int i = 0; i < $3.count; i++)
				ADD(S->partitioned_by, NEW(HqlColumn, .name = *$3.items[i]));
		}
	| buckets								{ ONCE(S->buckets, @1); S->buckets = $1; }
	| skew									{ ONCE(S->skew.length, @1); S->skew = SPAN(@1); }
	| row_format							{ ONCE(S->row_format, @1); S->row_format = $1; }
	| STORED AS DIRECTORIES
	| STORED AS file_format					{ ONCE(S->file_format, @1); S->file_format = $3; }
	| STORED BY string opt_serde_properties
		{ ONCE(S->file_format, @1); S->file_format = NEW(HqlFileFormat, .offset = @3.start, .handler = $3); }
	;

/* What a view can do too. */
relation_change:
	  RENAME TO table_name					{ S->alter = HQL_ALTER_RENAME; S->new_name = $3; }
	| SET TBLPROPERTIES its_properties		{ S->alter = HQL_ALTER_SET_PROPERTIES; }
	| UNSET TBLPROPERTIES if_exists '(' property_keys ')'	{ S->alter = HQL_ALTER_UNSET_PROPERTIES; }
	| ADD if_not_exists new_partitions		{ S->alter = HQL_ALTER_ADD_PARTITIONS; }
	| DROP if_exists partition_filters protection purge	{ S->alter = HQL_ALTER_DROP_PARTITIONS; }
	;

property_keys:
	  string								{ ADD(S->properties, NEW(HqlProperty, .key = $1)); }
	| property_keys ',' string				{ ADD(S->properties, NEW(HqlProperty, .key = $3)); }
	;

protection: %empty | IGNORE PROTECTION ;

table_change:
	  relation_change
	| SET place_or_owner
	| SET SERDE string opt_serde_properties
		{
			S->alter = HQL_ALTER_SET_SERDE;
			S->row_format = NEW(HqlRowFormat, .offset = @2.start, .serde = $3, .properties = $4);
			S->properties = $4;
		}
	| SET SERDEPROPERTIES its_properties	{ S->alter = HQL_ALTER_SET_SERDE_PROPERTIES; }
	| SET FILEFORMAT file_format			{ S->alter = HQL_ALTER_SET_FILE_FORMAT; S->file_format = $3; }
	| SET FILEFORMAT file_format SERDE string
		{ S->alter = HQL_ALTER_SET_FILE_FORMAT; S->file_format = $3; $3->serde = $5; }
	| ADD COLUMNS column_list cascade		{ S->alter = HQL_ALTER_ADD_COLUMNS; S->columns = $3; }
	| REPLACE COLUMNS column_list cascade	{ S->alter = HQL_ALTER_REPLACE_COLUMNS; S->columns = $3; }
	| CHANGE opt_column name column column_position cascade
		{ S->alter = HQL_ALTER_CHANGE_COLUMN; S->name = $3; ADD(S->columns, $4); }
	| RENAME TO partition					{ S->alter = HQL_ALTER_RENAME_PARTITION; ADD(S->partitions, $3); }
	| EXCHANGE partition WITH TABLE table_name
		{ S->alter = HQL_ALTER_EXCHANGE_PARTITION; ADD(S->partitions, $2); S->new_name = $5; }
	| buckets								{ S->alter = HQL_ALTER_CLUSTER; S->buckets = $1; }
	| INTO NUMBER BUCKETS
		{
			S->alter = HQL_ALTER_CLUSTER;
			S->buckets = hql_buckets(p, @1.start, (HqlNameList){0}, (HqlSortKeyList){0}, $2);
		}
	| NOT CLUSTERED							{ S->alter = HQL_ALTER_CLUSTER; }
	| NOT SORTED							{ S->alter = HQL_ALTER_NOT_SORTED; }
	| skew_change							{ S->alter = HQL_ALTER_SKEW; }
	| TOUCH									{ S->alter = HQL_ALTER_TOUCH; }
	| TOUCH partition						{ S->alter = HQL_ALTER_TOUCH; S->partition = $2; }
	| CONCATENATE							{ S->alter = HQL_ALTER_CONCATENATE; }
	| UPDATE STATISTICS SET its_properties	{ S->alter = HQL_ALTER_UPDATE_STATISTICS; }
	| UPDATE STATISTICS FOR opt_column name SET its_properties opt_comment
		{ S->alter = HQL_ALTER_UPDATE_STATISTICS; S->name = $5; }
	| ADD table_constraint					{ S->alter = HQL_ALTER_CONSTRAINT; }
	| DROP CONSTRAINT name					{ S->alter = HQL_ALTER_CONSTRAINT; }
	;

skew_change:
	  skew									{ S->skew = SPAN(@1); }
	| skew STORED AS DIRECTORIES			{ S->skew = SPAN(@1); }
	| NOT SKEWED
	| NOT STORED AS DIRECTORIES
	;

opt_column: %empty | COLUMN ;

column_position:
	  %empty
	| FIRST									{ S->first = true; }
	| AFTER name							{ S->after = $2; }
	;

repairs:
	  %empty								{ S->add_partitions = true; }
	| ADD PARTITIONS						{ S->add_partitions = true; }
	| DROP PARTITIONS
	| SYNC PARTITIONS						{ S->add_partitions = true; }
	;

statistics:
	  %empty
	| NOSCAN								{ S->noscan = true; }
	| FOR COLUMNS
	| FOR COLUMNS names						{ S->names = $3; }
	;

/* ---- Views, functions and macros ---- */

view_statement:
	  CREATE VIEW view_definition			{ S->kind = HQL_CREATE_VIEW; }
	| CREATE OR REPLACE VIEW view_definition	{ S->kind = HQL_CREATE_VIEW; S->or_replace = true; }
	| DROP VIEW if_exists table				{ S->kind = HQL_DROP_VIEW; }
	| ALTER VIEW table relation_change		{ S->kind = HQL_ALTER_VIEW; }
	| ALTER VIEW table as_query				{ S->kind = HQL_ALTER_VIEW; S->alter = HQL_ALTER_AS; }
	;

view_definition:
	  if_not_exists table view_clauses as_query
	| if_not_exists table '(' view_columns ')' view_clauses as_query	{ S->columns = $4; }
	;

view_column: name opt_comment				{ $$ = NEW(HqlColumn, .name = $1, .comment = $2); } ;

view_columns:
	  view_column							{ ONE($$, $1); }
	| view_columns ',' view_column			{ $$ = $1; ADD($$, $3); }
	;

view_clauses:
	  %empty
	| view_clauses comment
	| view_clauses PARTITIONED ON name_list	{ ONCE(S->names.count, @2); S->names = $4; }
	| view_clauses TBLPROPERTIES its_properties
	;

function_statement:
	  CREATE temporary FUNCTION table AS string opt_resources
		{ S->kind = HQL_CREATE_FUNCTION; S->class_name = $6; }
	| DROP temporary FUNCTION if_exists table	{ S->kind = HQL_DROP_FUNCTION; }
	| RELOAD opt_functions					{ S->kind = HQL_RELOAD_FUNCTIONS; }
	| CREATE TEMPORARY MACRO name macro_parameters expr
		{ S->kind = HQL_CREATE_MACRO; S->name = $4; S->body = $6; S->definition = SPAN(@6); }
	| DROP TEMPORARY MACRO if_exists name	{ S->kind = HQL_DROP_MACRO; S->name = $5; }
	;

opt_functions: %empty | FUNCTION | FUNCTIONS ;
macro_parameters: '(' ')' | column_list		{ S->columns = $1; } ;
opt_resources: %empty | USING resources ;
resources: resource | resources ',' resource ;

resource: NAME string
		{
			HqlResourceKind kind = hql_resource_kind(p, $1->start, $1->word);

			if (S->paths.count == 0 || kind == HQL_RESOURCE_JAR)
				S->resource = kind;
			ADD(S->paths, BOX(HqlString, $2));
		}
	;

/* ---- SHOW and DESCRIBE ---- */

show:
	  DATABASES opt_pattern					{ S->kind = HQL_SHOW_DATABASES; }
	| TABLES in_database opt_pattern		{ S->kind = HQL_SHOW_TABLES; }
	| VIEWS in_database opt_pattern			{ S->kind = HQL_SHOW_VIEWS; }
	| TABLE EXTENDED in_database LIKE pattern its_partition
		{ S->kind = HQL_SHOW_TABLE_EXTENDED; S->pattern = $5; }
	| COLUMNS in table in_database opt_pattern
		{
			S->kind = HQL_SHOW_COLUMNS;
			if (S->database.text)
			{
				ONCE(S->table.database.text, @4);
				S->table.database = S->database;
			}
		}
	| PARTITIONS table its_partition		{ S->kind = HQL_SHOW_PARTITIONS; }
	| FUNCTIONS opt_pattern					{ S->kind = HQL_SHOW_FUNCTIONS; }
	| CREATE TABLE table					{ S->kind = HQL_SHOW_CREATE_TABLE; }
	| CREATE DATABASE database				{ S->kind = HQL_SHOW_CREATE_DATABASE; }
	| TBLPROPERTIES table					{ S->kind = HQL_SHOW_PROPERTIES; }
	| TBLPROPERTIES table '(' string ')'	{ S->kind = HQL_SHOW_PROPERTIES; S->key = $4; }
	| CONF string							{ S->kind = HQL_SHOW_CONF; S->key = $2; }
	;

in: IN | FROM ;
in_database: %empty | in database ;

pattern:
	  string
	| name									{ $$ = hql_name_as_string($1); }
	| name '.' name							{ $$ = hql_text_as_string(p, @$); }
	;

opt_pattern:
	  %empty
	| pattern								{ S->pattern = $1; }
	| LIKE pattern							{ S->pattern = $2; }
	;

describe_word: DESC | DESCRIBE ;

describe:
	  DATABASE extended database			{ S->kind = HQL_DESCRIBE_DATABASE; }
	| FUNCTION extended described_function	{ S->kind = HQL_DESCRIBE_FUNCTION; }
	| extended described_table				{ S->kind = HQL_DESCRIBE_TABLE; }
	| FORMATTED described_table
		{ S->kind = HQL_DESCRIBE_TABLE; S->formatted = strcmp($1->word, "formatted") == 0; }
	;

described_function:
	  pattern
		{ S->key = $1; S->key.text = hql_copy_lower(p, $1.text, $1.length); }
	| operator_name							{ S->key = hql_text_as_string(p, @1); }
	;

operator_name:
	  comparison | '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '~' | "||" | DIV | AND | OR | NOT
	| LIKE | RLIKE | IN | BETWEEN | CASE | WHEN | CURRENT_MOMENT | function_keyword
	;

described_table:
	  table its_partition
	| table partition column_path			{ S->partition = $2; }
	| table column_path its_partition
	;

column_path:
	  name									{ ADD(S->names, BOX(HqlName, $1)); }
	| column_path '.' name					{ ADD(S->names, BOX(HqlName, $3)); }
	;

/* ---- LOAD and INSERT ---- */

load: LOAD DATA opt_local INPATH string overwrite INTO TABLE table its_partition
		{ S->local = $3; S->path = $5; }
	;

overwrite: %empty | OVERWRITE				{ S->overwrite = true; } ;

opt_local: LOCAL { $$ = true; } | %empty	{ $$ = false; } ;

inserts:
	  insert_target query					{ $1->query = $2; ADD(S->inserts, $1); }
	| from insert_bodies
		{
			S->from = $1;
			for (int i = 0; i < S->inserts.count; i++)
				hql_from_first($1, S->inserts.items[i]->query);
		}
	;

insert_bodies:
	  insert_body							{ ADD(S->inserts, $1); }
	| insert_bodies insert_body				{ ADD(S->inserts, $2); }
	;

insert_body: insert_target select_body opt_tail	{ $$ = $1; $$->query = hql_add_tail(p, $2, $3); } ;

insert_target:
	  INSERT INTO opt_table table_name opt_partition opt_name_list
		{ $$ = NEW(HqlInsert, .offset = @1.start, .table = $4, .partition = $5, .columns = $6); }
	| INSERT OVERWRITE TABLE table_name opt_partition
		{ $$ = NEW(HqlInsert, .offset = @1.start, .overwrite = true, .table = $4, .partition = $5); }
	| INSERT OVERWRITE TABLE table_name opt_partition IF NOT EXISTS
		{
			$$ = NEW(HqlInsert, .offset = @1.start, .overwrite = true, .table = $4, .partition = $5,
					 .if_not_exists = true);
		}
	| INSERT OVERWRITE opt_local DIRECTORY string opt_row_format opt_stored_as
		{
			$$ = NEW(HqlInsert, .offset = @1.start, .overwrite = true, .local = $3, .directory = $5,
					 .row_format = $6, .file_format = $7);
		}
	;

/* ---- Queries ---- */

query:
	  ordered_query
	| with ordered_query					{ $$ = hql_add_with(p, @1.start, $1, $2); }
	;

with:
	  WITH cte								{ ONE($$, $2); }
	| with ',' cte							{ $$ = $1; ADD($$, $3); }
	;

cte: name opt_name_list AS subquery			{ $$ = NEW(HqlCte, $1, $2, $4); } ;

subquery: QUERY_OPEN query ')'				{ $$ = $2; NEST(@$); } ;

ordered_query: set_query opt_tail			{ $$ = hql_add_tail(p, $1, $2); } ;

/* Hive gives INTERSECT no precedence over the others. */
set_query:
	  simple_query
	| set_query set_operator opt_all simple_query
		{ $$ = hql_set_operation(p, $2, $3, $1, $4); NEST_UNLESS($$ == $1, @$, @4); }
	;

set_operator:
	  UNION									{ $$ = HQL_QUERY_UNION; }
	| INTERSECT								{ $$ = HQL_QUERY_INTERSECT; }
	| EXCEPT								{ $$ = HQL_QUERY_EXCEPT; }
	;

opt_all: ALL { $$ = true; } | DISTINCT { $$ = false; } | %empty { $$ = false; } ;

simple_query:
	  subquery
	| values
	| select opt_where opt_group_by opt_having opt_windows
		{ $$ = hql_finish_select($1, NULL, $2, $3, $4, $5); }
	| select from opt_where opt_group_by opt_having opt_windows
		{ $$ = hql_finish_select($1, $2, $3, $4, $5, $6); }
	| from select_body						{ $$ = hql_from_first($1, $2); $$->offset = @1.start; }
	;

select_body: select opt_lateral_views opt_where opt_group_by opt_having opt_windows
		{ $$ = hql_finish_select($1, $2, $3, $4, $5, $6); }
	;

values:
	  VALUES row
		{ $$ = NEW(HqlQuery, .kind = HQL_QUERY_VALUES, .offset = @1.start); ADD($$->rows, $2); }
	| values ',' row						{ $$ = $1; hql_add_values_row(p, $$, $3); }
	;

row: '(' exprs ')'							{ $$ = hql_row(p, @1.start, $2); } ;

select:
	  SELECT opt_distinct select_items		{ $$ = NEW(HqlQuery, .offset = @1.start, .distinct = $2, .items = $3); }
	| SELECT TRANSFORM '(' starred_list ')' transform
		{ $$ = NEW(HqlQuery, .offset = @1.start, .transform = $6); $6->offset = @2.start; $6->args = $4; }
	| map_or_reduce starred_list transform
		{ $$ = NEW(HqlQuery, .offset = @1.start, .transform = $3); $3->offset = @1.start; $3->args = $2; }
	;

map_or_reduce: MAP | REDUCE ;

opt_distinct: DISTINCT { $$ = true; } | ALL { $$ = false; } | %empty { $$ = false; } ;

select_items:
	  select_item							{ ONE($$, $1); }
	| select_items ',' select_item			{ $$ = $1; ADD($$, $3); }
	;

select_item:
	  starred								{ $$ = NEW(HqlSelectItem, .expr = $1); }
	| expr alias							{ $$ = NEW(HqlSelectItem, .expr = $1); ADD($$->aliases, BOX(HqlName, $2)); }
	| expr AS name_list						{ $$ = NEW(HqlSelectItem, $1, $3); }
	;

alias: name | AS name						{ $$ = $2; } ;

opt_alias: alias | %empty					{ $$ = (HqlName){0}; } ;

transform: opt_row_format opt_record_writer USING STRING script_output opt_row_format opt_record_reader
		{
			$$ = NEW(HqlTransform, .input_format = $1, .record_writer = $2, .command = hql_command_string(p, $4),
					 .columns = $5, .output_format = $6, .record_reader = $7);
		}
	;

opt_record_writer: RECORDWRITER string { $$ = $2; } | %empty { $$ = (HqlString){0}; } ;
opt_record_reader: RECORDREADER string { $$ = $2; } | %empty { $$ = (HqlString){0}; } ;

script_output:
	  %empty								{ $$ = (HqlColumnList){0}; }
	| AS script_columns						{ $$ = $2; }
	| AS '(' script_columns ')'				{ $$ = $3; }
	;

script_columns:
	  script_column							{ ONE($$, $1); }
	| script_columns ',' script_column		{ $$ = $1; ADD($$, $3); }
	;

script_column:
	  name									{ $$ = NEW(HqlColumn, .name = $1); }
	| typed_name opt_comment
	;

opt_where: WHERE expr { $$ = $2; } | %empty	{ $$ = NULL; } ;
opt_having: HAVING expr { $$ = $2; } | %empty	{ $$ = NULL; } ;
opt_group_by: GROUP BY group_by { $$ = $3; } | %empty	{ $$ = NULL; } ;

group_by:
	  keys									{ $$ = NEW(HqlQuery, .group_by = $1); }
	| keys WITH ROLLUP						{ $$ = NEW(HqlQuery, .group_by = $1, .grouping = HQL_GROUP_ROLLUP); }
	| keys WITH CUBE						{ $$ = NEW(HqlQuery, .group_by = $1, .grouping = HQL_GROUP_CUBE); }
	| ROLLUP '(' exprs ')'					{ $$ = NEW(HqlQuery, .group_by = $3, .grouping = HQL_GROUP_ROLLUP); }
	| CUBE '(' exprs ')'					{ $$ = NEW(HqlQuery, .group_by = $3, .grouping = HQL_GROUP_CUBE); }
	| keys grouping_sets					{ $$ = hql_group_by_sets(p, $1, $2); }
	| grouping_sets							{ $$ = hql_group_by_sets(p, (HqlExprList){0}, $1); }
	| '(' ')'								{ $$ = NULL; }
	;

grouping_sets: GROUPING SETS '(' grouping_set_list ')'	{ $$ = $4; } ;

grouping_set_list:
	  grouping_set							{ ONE($$, $1); }
	| grouping_set_list ',' grouping_set	{ $$ = $1; ADD($$, $3); }
	;

grouping_set:
	  expr									{ $$ = $1->kind == HQL_EXPR_ROW ? $1 : hql_expr(p, HQL_EXPR_ROW, @1.start, $1, NULL); }
	| '(' ')'								{ $$ = hql_expr(p, HQL_EXPR_ROW, @1.start, NULL, NULL); }
	;

keys: exprs									{ $$ = hql_unwrap_keys($1); } ;

opt_tail:
	  %empty								{ $$ = NULL; }
	| ordering
	| limit
	| ordering limit						{ $$ = hql_merge_tails(p, $1, $2); }
	;

/* Before Hive 2.2 the WINDOW clause came after these. */
ordering:
	  ordering_clause
	| ordering ordering_clause				{ $$ = hql_merge_tails(p, $1, $2); }
	| ordering windows						{ $$ = $1; ONCE($$->windows.count, @2); $$->windows = $2; }
	;

ordering_clause:
	  ORDER BY sort_keys					{ $$ = NEW(HqlQuery, .offset = @1.start, .order_by = $3); }
	| CLUSTER BY keys						{ $$ = NEW(HqlQuery, .offset = @1.start, .cluster_by = $3); }
	| DISTRIBUTE BY keys					{ $$ = NEW(HqlQuery, .offset = @1.start, .distribute_by = $3); }
	| SORT BY sort_keys						{ $$ = NEW(HqlQuery, .offset = @1.start, .sort_by = $3); }
	;

limit:
	  LIMIT NUMBER							{ $$ = hql_limit(p, @1.start, $2, NULL); }
	| LIMIT NUMBER ',' NUMBER				{ $$ = hql_limit(p, @1.start, $4, $2); }
	| LIMIT NUMBER OFFSET NUMBER			{ $$ = hql_limit(p, @1.start, $2, $4); }
	;

sort_keys:
	  sort_key_list							{ $$ = hql_unwrap_sort_keys(p, $1); }
	| '(' directed_keys ')'					{ $$ = $2; }
	;

sort_key_list:
	  sort_key								{ ONE($$, $1); }
	| sort_key_list ',' sort_key			{ $$ = $1; ADD($$, $3); }
	;

/* Keys in parentheses, of which one has a direction.  Others are read as a row, and unwrapped. */
directed_keys:
	  directed_key							{ ONE($$, $1); }
	| exprs ',' directed_key				{ $$ = hql_ascending(p, $1); ADD($$, $3); }
	| directed_keys ',' sort_key			{ $$ = $1; ADD($$, $3); }
	;

sort_key: directed_key | expr				{ $$ = hql_sort_key(p, $1, false); } ;

directed_key:
	  expr direction						{ $$ = hql_sort_key(p, $1, $2); }
	| expr nulls_order						{ $$ = hql_sort_key(p, $1, false); $$->nulls_first = $2; }
	| expr direction nulls_order			{ $$ = hql_sort_key(p, $1, $2); $$->nulls_first = $3; }
	;

direction: ASC { $$ = false; } | DESC		{ $$ = true; } ;
nulls_order: NULLS FIRST { $$ = true; } | NULLS LAST	{ $$ = false; } ;

/* ---- FROM ---- */

from:
	  FROM joins							{ $$ = $2; }
	| FROM UNIQUEJOIN unique_sources		{ $$ = hql_unique_join(p, $3); }
	;

unique_sources:
	  unique_source							{ ONE($$, $1); }
	| unique_sources ',' unique_source		{ $$ = $1; ADD($$, $3); NEST(@$); }
	;

unique_source: opt_preserve table_source '(' exprs ')'	{ $$ = NEW(HqlUniqueSource, $1, $2, $4); } ;

opt_preserve: PRESERVE { $$ = true; } | %empty	{ $$ = false; } ;

joins: source | join | qualified_join ;

join: joins join_kind source	{ $$ = hql_join(p, @2.start, $1, $2, $3); NEST(@$); } ;

qualified_join:
	  join ON expr							{ $$ = $1; $$->on = $3; }
	| join USING name_list					{ $$ = $1; $$->using = $3; }
	| qualified_join lateral_view			{ $$ = $2; $$->left = $1; NEST(@$); }
	;

join_kind:
	  ','									{ $$ = HQL_JOIN_INNER; }
	| JOIN									{ $$ = HQL_JOIN_INNER; }
	| INNER JOIN							{ $$ = HQL_JOIN_INNER; }
	| CROSS JOIN							{ $$ = HQL_JOIN_INNER; }
	| LEFT opt_outer JOIN					{ $$ = HQL_JOIN_LEFT; }
	| RIGHT opt_outer JOIN					{ $$ = HQL_JOIN_RIGHT; }
	| FULL opt_outer JOIN					{ $$ = HQL_JOIN_FULL; }
	| LEFT SEMI JOIN						{ $$ = HQL_JOIN_LEFT_SEMI; }
	;

opt_outer: OUTER { $$ = true; } | %empty	{ $$ = false; } ;

source:
	  plain_source
	| source lateral_view					{ $$ = $2; $$->left = $1; NEST(@$); }
	;

table_source: table_name opt_sample opt_alias
		{ $$ = NEW(HqlFrom, .offset = @1.start, .table = $1, .sample = $2, .alias = $3); }
	;

plain_source:
	  table_source
	| table_name property_list opt_sample opt_alias
		{ $$ = NEW(HqlFrom, .offset = @1.start, .table = $1, .properties = $2, .sample = $3, .alias = $4); }
	| opt_table subquery alias opt_name_list
		{ $$ = NEW(HqlFrom, .kind = HQL_FROM_SUBQUERY, .offset = @2.start, .query = $2, .alias = $3, .columns = $4); }
	| opt_table subquery
		{
			hql_fail(p, HQL_ERROR_SYNTAX, @2.end - 1, "subquery in FROM must have an alias",
					 "Write FROM (SELECT ...) name.");
		}
	| '(' joins ')'							{ $$ = $2; }
	| NOOP '(' ON plain_source noop_keys ')' opt_alias
		{ $$ = hql_noop(p, @1.start, $4, $5, $7); NEST(@$); }
	;

noop_keys:
	  noop_partition
	| noop_partition order_word BY sort_keys	{ $$ = $1; $$->order_by = $4; }
	| CLUSTER BY keys						{ $$ = NEW(HqlWindow, .partition_by = $3); }
	;

noop_partition:
	  %empty								{ $$ = NEW(HqlWindow, .offset = 0); }
	| partition_word BY keys				{ $$ = NEW(HqlWindow, .partition_by = $3); }
	;

opt_sample:
	  TABLESAMPLE '(' sample ')'			{ $$ = $3; $$->offset = @1.start; }
	| %empty								{ $$ = NULL; }
	;

sample:
	  BUCKET NUMBER OUT OF NUMBER			{ $$ = hql_bucket_sample(p, $2, $5); }
	| BUCKET NUMBER OUT OF NUMBER ON exprs	{ $$ = hql_bucket_sample(p, $2, $5); $$->on = $7; }
	| NUMBER ROWS
		{ $$ = NEW(HqlSample, .kind = HQL_SAMPLE_ROWS, .amount = hql_integer(p, $1, "number of rows", 0, INT64_MAX)); }
	| NUMBER PERCENT						{ $$ = hql_percent_sample(p, $1); }
	| NAME									{ $$ = hql_size_sample(p, $1); }
	;

lateral_view:
	  LATERAL VIEW opt_outer call name
		{ $$ = NEW(HqlFrom, .kind = HQL_FROM_LATERAL, .offset = @1.start, .outer = $3, .call = $4, .alias = $5); }
	| LATERAL VIEW opt_outer call name AS names %prec SHORTER
		{
			$$ = NEW(HqlFrom, .kind = HQL_FROM_LATERAL, .offset = @1.start, .outer = $3, .call = $4,
					 .alias = $5, .columns = $7);
		}
	;

opt_lateral_views:
	  %empty								{ $$ = NULL; }
	| opt_lateral_views lateral_view		{ $$ = $2; $$->left = $1; NEST(@$); }
	;

/* ---- Windows ---- */

opt_windows: windows | %empty				{ $$ = (HqlWindowList){0}; } ;

windows:
	  WINDOW named_window					{ ONE($$, $2); }
	| windows ',' named_window				{ $$ = $1; ADD($$, $3); }
	;

named_window: name AS window				{ $$ = $3; $$->name = $1; } ;

window:
	  name									{ $$ = NEW(HqlWindow, .offset = @1.start, .base = $1); }
	| '(' window_keys ')'					{ $$ = $2; $$->offset = @1.start; }
	| '(' window_keys frame_kind bound ')'
		{ $$ = hql_frame($2, @1.start, $3, $4, (HqlBound){HQL_BOUND_CURRENT_ROW, 0}); }
	| '(' window_keys frame_kind BETWEEN bound AND bound ')'
		{ $$ = hql_frame($2, @1.start, $3, $5, $7); }
	;

window_keys:
	  window_partition
	| window_partition order_word BY sort_keys	{ $$ = $1; $$->order_by = $4; }
	| window_partition CLUSTER BY keys
		{ $$ = $1; ONCE($$->partition_by.count, @2); $$->partition_by = $4; $$->order_by = hql_ascending(p, $4); }
	;

window_partition:
	  %empty								{ $$ = NEW(HqlWindow, .offset = 0); }
	| window_name							{ $$ = NEW(HqlWindow, .base = hql_name(p, $1)); }
	| partition_word BY keys				{ $$ = NEW(HqlWindow, .partition_by = $3); }
	| window_name partition_word BY keys	{ $$ = NEW(HqlWindow, .base = hql_name(p, $1), .partition_by = $4); }
	;

window_name: NAME | QUOTED_NAME | TIME_UNIT ;
partition_word: PARTITION | DISTRIBUTE ;
order_word: ORDER | SORT ;
frame_kind: ROWS { $$ = HQL_FRAME_ROWS; } | RANGE	{ $$ = HQL_FRAME_RANGE; } ;

bound:
	  UNBOUNDED PRECEDING					{ $$ = (HqlBound){HQL_BOUND_UNBOUNDED_PRECEDING, 0}; }
	| NUMBER PRECEDING						{ $$ = (HqlBound){HQL_BOUND_PRECEDING, hql_integer(p, $1, "frame's bound", 0, INT32_MAX)}; }
	| CURRENT ROW							{ $$ = (HqlBound){HQL_BOUND_CURRENT_ROW, 0}; }
	| NUMBER FOLLOWING						{ $$ = (HqlBound){HQL_BOUND_FOLLOWING, hql_integer(p, $1, "frame's bound", 0, INT32_MAX)}; }
	| UNBOUNDED FOLLOWING					{ $$ = (HqlBound){HQL_BOUND_UNBOUNDED_FOLLOWING, 0}; }
	;

/* ---- Expressions ---- */

exprs:
	  expr									{ ONE($$, $1); }
	| exprs ',' expr						{ $$ = $1; ADD($$, $3); }
	;

starred:
	  expr
	| '*'									{ $$ = hql_star(p, @1.start, NULL); }
	| path '.' '*'							{ $$ = hql_star(p, @1.start, $1); }
	;

starred_list:
	  starred								{ ONE($$, $1); }
	| starred_list ',' starred				{ $$ = $1; ADD($$, $3); }
	;

expr:
	  conjunction
	| expr OR conjunction
		{ $$ = hql_chain(p, HQL_OP_OR, @2.start, $1, $3); NEST_UNLESS($$ == $1, @$, @3); }
	;

conjunction:
	  negation
	| conjunction AND negation
		{ $$ = hql_chain(p, HQL_OP_AND, @2.start, $1, $3); NEST_UNLESS($$ == $1, @$, @3); }
	;

negation:
	  predicate
	| NOT negation							{ $$ = OPERATOR(NOT, @1, $2, NULL); NEST(@$); }
	;

opt_not: NOT { $$ = true; } | %empty		{ $$ = false; } ;

predicate:
	  operand
	| predicate comparison operand			{ $$ = hql_operator(p, $2, @2.start, $1, $3); NEST(@$); }
	| predicate opt_not LIKE operand		{ $$ = hql_negated(p, $2, OPERATOR(LIKE, @3, $1, $4)); NEST(@$); }
	| predicate opt_not RLIKE operand		{ $$ = hql_negated(p, $2, OPERATOR(RLIKE, @3, $1, $4)); NEST(@$); }
	| predicate opt_not LIKE QUANTIFIER '(' exprs ')'
		{ $$ = hql_negated(p, $2, hql_like_any(p, @$, $1, $4, $6)); NEST(@$); }
	| predicate opt_not BETWEEN operand AND operand
		{ $$ = OPERATOR(BETWEEN, @3, $1, $4); ADD($$->args, $6); $$ = hql_negated(p, $2, $$); NEST(@$); }
	| predicate opt_not IN '(' exprs ')'	{ $$ = hql_negated(p, $2, hql_in_list(p, @3.start, $1, $5)); NEST(@$); }
	| predicate opt_not IN subquery
		{
			$$ = hql_expr(p, HQL_EXPR_IN_SUBQUERY, @3.start, $1, NULL);
			$$->query = $4;
			$$ = hql_negated(p, $2, $$);
			NEST(@$);
		}
	| predicate IS_DISTINCT opt_not DISTINCT FROM operand
		{ $$ = hql_negated(p, !$3, OPERATOR(NULL_SAFE_EQUAL, @2, $1, $6)); NEST(@$); }
	;

comparison:
	  '='									{ $$ = HQL_OP_EQUAL; }
	| "<=>"									{ $$ = HQL_OP_NULL_SAFE_EQUAL; }
	| "<>"									{ $$ = HQL_OP_NOT_EQUAL; }
	| '<'									{ $$ = HQL_OP_LESS; }
	| "<="									{ $$ = HQL_OP_LESS_EQUAL; }
	| '>'									{ $$ = HQL_OP_GREATER; }
	| ">="									{ $$ = HQL_OP_GREATER_EQUAL; }
	;

/* Hive binds IS tighter than arithmetic, which only makes "a + b IS NULL" a type error. */
operand:
	  postfix
	| operand '|' operand					{ $$ = OPERATOR(BIT_OR, @2, $1, $3); NEST(@$); }
	| operand '&' operand					{ $$ = OPERATOR(BIT_AND, @2, $1, $3); NEST(@$); }
	| operand "||" operand					{ $$ = hql_concatenate(p, @2.start, $1, $3); NEST_UNLESS($$ == $1, @$, @3); }
	| operand IS opt_not NULL
		{ $$ = hql_operator(p, $3 ? HQL_OP_IS_NOT_NULL : HQL_OP_IS_NULL, @2.start, $1, NULL); NEST(@$); }
	| operand IS opt_not TRUE				{ $$ = hql_negated(p, $3, OPERATOR(IS_TRUE, @2, $1, NULL)); NEST(@$); }
	| operand IS opt_not FALSE				{ $$ = hql_negated(p, $3, OPERATOR(IS_FALSE, @2, $1, NULL)); NEST(@$); }
	| operand '+' operand					{ $$ = OPERATOR(ADD, @2, $1, $3); NEST(@$); }
	| operand '-' operand					{ $$ = OPERATOR(SUBTRACT, @2, $1, $3); NEST(@$); }
	| operand '*' operand					{ $$ = OPERATOR(MULTIPLY, @2, $1, $3); NEST(@$); }
	| operand '/' operand					{ $$ = OPERATOR(DIVIDE, @2, $1, $3); NEST(@$); }
	| operand '%' operand					{ $$ = OPERATOR(MODULO, @2, $1, $3); NEST(@$); }
	| operand DIV operand					{ $$ = OPERATOR(DIV, @2, $1, $3); NEST(@$); }
	| operand '^' operand					{ $$ = OPERATOR(BIT_XOR, @2, $1, $3); NEST(@$); }
	| prefix operand %prec PREFIX			{ $$ = hql_operator(p, $1, @1.start, $2, NULL); NEST(@$); }
	;

prefix:
	  '+'									{ $$ = HQL_OP_PLUS; }
	| '-'									{ $$ = HQL_OP_NEGATE; }
	| '~'									{ $$ = HQL_OP_BIT_NOT; }
	;

postfix: path | selection ;

/* Names alone: a column, or what a function or a star hangs on. */
path:
	  name									{ $$ = NEW(HqlExpr, .kind = HQL_EXPR_COLUMN, .offset = @1.start, .name = $1); }
	| path '.' name							{ $$ = hql_field(p, $1, $3); NEST(@$); }
	;

selection:
	  primary
	| selection '.' name					{ $$ = hql_field(p, $1, $3); NEST(@$); }
	| postfix '[' expr ']'					{ $$ = hql_expr(p, HQL_EXPR_INDEX, @2.start, $1, $3); NEST(@$); }
	;

primary:
	  literal
	| call
	| amount %prec SHORTER
	| amount interval_unit					{ $$ = hql_interval(p, @1.start, $1, $2); NEST(@$); }
	| INTERVAL amount interval_unit			{ $$ = hql_interval(p, @1.start, $2, $3); NEST(@$); }
	| CAST '(' expr AS type ')'				{ $$ = hql_expr(p, HQL_EXPR_CAST, @1.start, $3, NULL); $$->type = $5; NEST(@$); }
	| CASE opt_expr whens opt_else END
		{
			$$ = NEW(HqlExpr, .kind = HQL_EXPR_CASE, .offset = @1.start, .operand = $2, .args = $3,
					 .otherwise = $4);
			NEST(@$);
		}
	| CURRENT_MOMENT						{ $$ = NEW(HqlExpr, .kind = HQL_EXPR_CALL, .offset = @1.start, .name = hql_name(p, $1)); }
	| subquery								{ $$ = NEW(HqlExpr, .kind = HQL_EXPR_SUBQUERY, .offset = @1.start, .query = $1); }
	| EXISTS subquery						{ $$ = NEW(HqlExpr, .kind = HQL_EXPR_EXISTS, .offset = @1.start, .query = $2); }
	;

/* What a unit after it makes an interval. */
amount:
	  NUMBER								{ $$ = hql_number(p, $1); }
	| STRING								{ $$ = hql_literal(p, HQL_LITERAL_STRING, @1.start, hql_string(p, $1)); }
	| '(' exprs ')'
		{
			$$ = $2.items[0];
			if ($2.count > 1)
			{
				$$ = hql_row(p, @1.start, $2);
				NEST(@$);
			}
		}
	;

interval_unit:
	  TIME_UNIT %prec SHORTER				{ $$ = hql_interval_unit(p, $1, NULL); }
	| TIME_UNIT TO TIME_UNIT				{ $$ = hql_interval_unit(p, $1, $3); }
	;

literal:
	  NULL									{ $$ = hql_literal(p, HQL_LITERAL_NULL, @1.start, (HqlString){0}); }
	| TRUE									{ $$ = hql_literal(p, HQL_LITERAL_BOOLEAN, @1.start, hql_text_as_string(p, @1)); }
	| FALSE									{ $$ = hql_literal(p, HQL_LITERAL_BOOLEAN, @1.start, hql_text_as_string(p, @1)); }
	| STRING strings						{ $$ = hql_literal(p, HQL_LITERAL_STRING, @1.start, hql_joined_strings(p, $1, $2)); }
	| CHARSET_STRING						{ $$ = hql_literal(p, HQL_LITERAL_STRING, @1.start, hql_charset_string(p, $1)); }
	| DATE string							{ $$ = hql_literal(p, HQL_LITERAL_DATE, @1.start, $2); }
	| TIMESTAMP string						{ $$ = hql_literal(p, HQL_LITERAL_TIMESTAMP, @1.start, $2); }
	;

/* The last of them. */
strings: STRING | strings STRING			{ $$ = $2; } ;

opt_expr: expr | %empty						{ $$ = NULL; } ;
opt_else: ELSE expr { $$ = $2; } | %empty	{ $$ = NULL; } ;

whens:
	  WHEN expr THEN expr					{ ONE($$, $2); ADD($$, $4); }
	| whens WHEN expr THEN expr				{ $$ = $1; ADD($$, $3); ADD($$, $5); }
	;

call:
	  bare_call								{ $$ = $1; NEST(@$); }
	| bare_call OVER window					{ $$ = $1; $$->over = $3; NEST(@$); }
	;

bare_call:
	  function '(' ')'						{ $$ = hql_call(p, $1, false, (HqlExprList){0}); }
	| function '(' starred_list ')'			{ $$ = hql_call(p, $1, false, $3); }
	| function '(' ALL starred_list ')'		{ $$ = hql_call(p, $1, false, $4); }
	| function '(' DISTINCT starred_list ')'	{ $$ = hql_call(p, $1, true, $4); }
	| function '(' expr FROM expr ')'		{ $$ = hql_call_from(p, $1, $3, $5, NULL); }
	| function '(' expr FROM expr FOR expr ')'	{ $$ = hql_call_from(p, $1, $3, $5, $7); }
	| function '(' expr TO name ')'			{ $$ = hql_call_to(p, $1, $3, $5); }
	;

function:
	  path
	| function_keyword						{ $$ = NEW(HqlExpr, .kind = HQL_EXPR_COLUMN, .offset = @1.start, .name = hql_name(p, $1)); }
	;

function_keyword: MAP | LEFT | RIGHT ;

%%

static int
hql_yylex(HQL_YYSTYPE *value, HqlPlace *place, HqlParser *p)
{
	const HqlToken *token = &p->tokens[p->next_token];

	*place = (HqlPlace){token->start, token->end, 0};
	/* Every token has a value of this one type. */
	value->T_NAME = token;
	p->next_token++;
	return token->kind;
}

/* Bison calls this only when its stack is full. */
static void
hql_yyerror(HqlPlace *place, HqlParser *p, const char *message)
{
	hql_too_deep(p, place->start);
}

static int
yyreport_syntax_error(const yypcontext_t *context, HqlParser *p)
{
	yysymbol_kind_t kinds[YYNTOKENS];
	const char *names[YYNTOKENS];
	int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
	int shown = 0;
	bool any_name = false;

	for (int i = 0; i < count; i++)
	{
		bool is_soft = kinds[i] >= YYSYMBOL_ADD && kinds[i] <= YYSYMBOL_TIME_UNIT;

		if (kinds[i] == YYSYMBOL_QUOTED_NAME)
			any_name = true;
		else if (kinds[i] != YYSYMBOL_YYEOF && kinds[i] != YYSYMBOL_OR && !(any_name && is_soft))
			names[shown++] = yysymbol_name(kinds[i]);
	}
	hql_bad_token(p, names, shown, any_name);
}
