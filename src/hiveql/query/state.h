/*
 * state.h
 *		What the parts of the query translator share.  Private to this folder.
 *
 * Most SELECTs become one block.  Where SQL can't say it at one level there are more, and a value
 * is lifted through each block that lies between the one that has it and the one that uses it:
 *
 *		FROM and WHERE
 *		  "below"		if rows are numbered for collect_list, or grouping sets have computed keys
 *		GROUP BY and HAVING
 *		  a level		if there are subqueries on the groups; HAVING is then the next one's WHERE
 *		  a level		if a window function needs the result of another
 *		the select list and ORDER BY
 */
#ifndef HIVEQL_QUERY_STATE_H
#define HIVEQL_QUERY_STATE_H

#include "hiveql/expression/function.h"
#include "hiveql/query/block.h"
#include "hiveql/query/query.h"
#include "hiveql/session/session.h"
#include "storage/path.h"

/* One mention of a table or a view. */
typedef struct TableUse
{
	FromItem item;
	struct Translation *translation;
	Oid relation;
	const char *alias;
	int offset;
	TupleDesc descriptor;
	struct Table *table; /* if it is ours */
	bool is_filtered;	 /* by a partition key */

	/* With virtual columns or a sample, a subquery stands for it. */
	Bitmapset *attributes; /* that are read */
	List *virtuals;		   /* items for its select list */
	List *conditions;
	const char *limit;
	bool is_fenced; /* see inlining.c */
} TableUse;

/* Of the whole query. */
typedef struct Translation
{
	QueryUse use;
	bool is_fetch; /* see select_is_fetch */
	int aliases;   /* made so far */
	int queries;
	int queries_in_views;
	int64 weight;		/* of all mentions of columns so far; see inlining.c */
	Size memory_before; /* see expression_memory */
	List *viewed;		/* the Hive types of views' columns, once they are read */
	List *tables;		/* TableUses, in the order of translation */
	List *tiny;			/* OIDs of relations that were measured */
	List *big;
	QuerySharing *sharing; /* or NULL */
} Translation;

typedef struct Clause Clause;

/* What a query sees around it. */
typedef struct Context
{
	Translation *translation;
	struct WithScope *with;
	Clause *outer;		/* of a subquery in an expression */
	bool ignores_order; /* nothing depends on the order of its rows */
} Context;

/* A column that names can refer to. */
typedef struct InputColumn
{
	const char *name;
	const char *written;   /* PostgreSQL's name, which may have capitals; or NULL */
	const char *star_name; /* if it differs: the second of two that are alike */
	const char *table;	   /* the alias; NULL for a column of USING */
	const char *database;
	bool is_virtual;	  /* a star leaves it out */
	bool needs_qualifier; /* a column of USING stands for it */
	int side;			  /* of the join in hand */
	List *key_of;		  /* the TableUses whose partition key it passes on */

	/* See inlining.c. */
	int64 weight;
	int64 copied;
	bool *is_fenced; /* of the block or the view that computes it; or NULL */

	/* It has one of these; see names_value. */
	Expression *value;
	SqlBlock *level; /* with "inner" */
	struct InputColumn *inner;
	TableUse *use; /* with "attribute" */
	AttrNumber attribute;
} InputColumn;

/* An expression as the user wrote it, or a column that a star stood for. */
typedef struct Term
{
	const HqlExpr *node;
	InputColumn *column;
	int offset;
} Term;

typedef struct Output
{
	const char *name;
	const char *heading;
	Term term;		   /* zeroes if it is not from a select list */
	Expression *value; /* in the terms of its Rows' block */
	List *key_of;
	int64 weight; /* see inlining.c */
} Output;

/* A query, translated.  Its block gets the values of the outputs only when it is used. */
typedef struct Rows
{
	SqlBlock *block;
	List *outputs;
	bool is_ordered;
	struct Select *select; /* if it is one SELECT */

	/* It ends in SORT, DISTRIBUTE or CLUSTER BY, with no LIMIT. */
	bool is_shuffled;
	List *distribute_by; /* Expressions */
} Rows;

/* A part of FROM, translated. */
typedef struct Input
{
	FromItem *item;
	List *columns;
	List *aliases;
	bool is_ordered;
	Rows *subquery; /* if it is nothing else */

	bool is_product; /* it has a join without keys */
	List *join_keys; /* Expressions that Hive's last join sorts by */
	List *positions; /* InputColumns that tell where a row lies in its files */
} Input;

typedef struct GroupKey
{
	Term term;
	const char *sql;
	Expression *value;
	int64 weight; /* see inlining.c */
	bool is_constant;
	bool is_unused; /* by any grouping set */
} GroupKey;

typedef struct Select
{
	Context context;
	const HqlQuery *query;
	int first_table; /* of the translation's */
	Input *input;
	List *columns;
	List *outputs;

	SqlBlock *block; /* the outermost so far */
	SqlBlock *first; /* the one with FROM and WHERE */
	SqlBlock *below;
	List *levels;

	bool is_grouped;
	List *keys;				/* GroupKeys */
	const char *row_number; /* that collect_list orders by, or NULL */

	/* Its own columns that were named, and its equalities with those of the query around it. */
	int column_uses;
	List *ties;
	int tied_references;

	HTAB *named_windows; /* once one is named */

	/* The keys of the last window, and its OVER without a frame. */
	List *window_keys;
	const char *window;
} Select;

typedef enum ClauseStage
{
	STAGE_FROM,	  /* in FROM and WHERE */
	STAGE_ROWS,	  /* in an aggregate's arguments */
	STAGE_GROUPS, /* after GROUP BY, if there is one */
} ClauseStage;

typedef enum AliasRule
{
	ALIASES_NONE,
	ALIASES_LAST,  /* HAVING, and a window's keys */
	ALIASES_FIRST, /* ORDER BY */
	ALIASES_ONLY,  /* ORDER BY after DISTINCT, UNION and the like */
} AliasRule;

/* The scope of an expression. */
struct Clause
{
	Scope scope;
	Select *select;
	const char *name; /* for errors */
	ClauseStage stage;
	int levels; /* how many of the Select's lie below it */
	AliasRule aliases;
	bool is_filter;
	bool allows_windows;
	const HqlWindow *window; /* that lead and lag without OVER take */
	int references;			 /* from subqueries */
};

/* query.c */
extern Translation *query_begin(QueryUse use);
extern Rows *query_rows(Context context, const HqlQuery *query);
extern Rows *query_cte(Context context, const HqlName *name, const HqlNameList **columns);
extern const char *query_alias(Context context, const char *name); /* for SQL, and unique */
extern Output *query_output(const char *name, const char *table, Expression *value);
extern List *query_values(const Rows *rows);
extern char *query_sql(Rows *rows);

/* Makes the block a subquery of a new one. */
extern void query_nest(Context context, Rows *rows);

/* Rows from SQL whose columns have these HiveTypes.  The outputs have yet to be named. */
extern Rows *query_of_text(Context context, const char *sql, List *types, int offset);

/* sets.c */
extern Rows *sets_operation(Select *select);
extern Rows *sets_values(Context context, const HqlQuery *query, List *types);

/* select.c */
extern Select *select_create(Context context, const HqlQuery *query);
extern Rows *select_translate(Select *select);

/* Would Hive's client read the rows itself, with no job? */
extern bool select_is_fetch(const HqlQuery *query);

/* Puts a new block on top, and returns the old one. */
extern SqlBlock *select_push(Select *select);

/* items.c: the Outputs of the select list, with names and terms but no values. */
extern List *items_expand(Select *select);

/* What "ORDER BY 2" names, if that setting allows it; or NULL. */
extern Output *items_at_position(Select *select, const HqlExpr *node, const char *setting);

/* names.c */

/* NULL if the node doesn't name one of the columns.  Raises an error if it names two. */
extern InputColumn *names_find(List *columns, const HqlExpr *node);
extern InputColumn *names_find_bare(List *columns, const HqlName *name);
extern List *names_star(List *columns, const HqlName *table, int offset);
extern Expression *names_value(InputColumn *column);
extern NO_RETURN void names_report_missing(List *columns, const HqlExpr *node);
extern bool names_match(List *columns, Term term, const HqlExpr *node);
extern Term names_term(List *columns, const HqlExpr *node);

/* Calls "visit" on a node and, while that returns true, on what is below, but not in subqueries. */
typedef bool (*NodeVisitor)(const HqlExpr *node, void *argument);
extern void names_walk(const HqlExpr *node, NodeVisitor visit, void *argument);
extern void names_walk_window(const HqlWindow *window, NodeVisitor visit, void *argument);

/* The nodes that AND joins; NIL for NULL. */
extern List *names_conjuncts(const HqlExpr *node);

/* clause.c */
extern Clause clause_make(Select *select, const char *name, ClauseStage stage);
extern Expression *clause_term(Clause *clause, Term term);
extern List *clause_conditions(Clause *clause, const HqlExpr *node); /* as SQL */

/* Lifts a value of the block with GROUP BY to the clause's block. */
extern Expression *clause_raise(const Clause *clause, Expression *value);

/* All but the arguments. */
extern FunctionCall clause_call(const HqlExpr *node);

#define clause_is_where(clause) \
	((clause)->is_filter && (clause)->stage == STAGE_FROM && (clause)->select->input != NULL)
#define clause_translate(clause, node) expression_translate(&(clause)->scope, node)
#define clause_function_kind(node) function_kind((node)->database.text, (node)->name.text)

/* from.c, join.c, relation.c */
extern Input *from_translate(Select *select, const HqlFrom *from);

/* The query that an item stands for, and any names that WITH gives.  NULL for a table or a view. */
extern Rows *from_rows(Context context, const HqlFrom *from, const HqlNameList **names);

/* Joins an item to another or to NULL, whose columns it may use. */
extern void from_attach(FromItem **from, FromItem *item, bool is_outer, const char *condition);

extern bool from_is_table_function(const HqlExpr *node);

/* Makes the block run a table function on each of its rows, and returns the function's Outputs. */
extern List *from_table_function(Clause *clause, SqlBlock *block, const HqlExpr *call,
								 const HqlNameList *names, bool is_outer);

extern Input *join_translate(Select *select, const HqlFrom *from);

extern Input *relation_input(Select *select, const HqlFrom *from);
extern Expression *relation_column_value(const InputColumn *column);
extern void relation_note_filter(const InputColumn *column);
extern void relation_check_filters(const Translation *translation);

/* shared.c: a subquery's rows as a multi-insert keeps them, or else as they are. */
extern Rows *shared_rows(Context context, const HqlFrom *from, Rows *rows);

/* inlining.c */
extern void inlining_note_mention(Translation *translation, InputColumn *column);

/* The weights of a view's columns, by attribute number.  NULL for any other relation. */
extern const int64 *inlining_weigh_view(Translation *translation, const TableUse *use);

/* sample.c: TABLESAMPLE. */
extern void sample_apply(Select *select, const HqlSample *sample, TableUse *use, List *columns);

/* tiny.c: may the rows be put in Hive's order, since all that the SELECT reads is tiny? */
extern bool tiny_applies(const Select *select);

/* group.c */

/* "implied" are Outputs that count as keys though GROUP BY lacks them. */
extern void group_translate(Select *select, List *implied);
extern void group_distinct(Select *select, Rows *rows);
extern GroupKey *group_find(const Select *select, Term term);
extern Expression *group_id(const Select *select, int offset);
extern Expression *group_grouping(const Select *select, const HqlExpr *call);

/* window.c */
extern Expression *window_translate(Clause *clause, const HqlExpr *call);
extern bool window_needs_level(const HqlExpr *call);

/* subquery.c */
extern Expression *subquery_translate(Clause *clause, const HqlExpr *node);

/* For an IN or NOT IN that a row must pass: conditions that can be joins.  NIL for any other node. */
extern List *subquery_conditions(Clause *clause, const HqlExpr *node);

/* correlation.c */

/* To be told of each condition of WHERE that has that many references to the query around. */
extern void correlation_note(Clause *clause, const HqlExpr *node, const char *sql, int references);

/* Where it can, takes all those references out of a subquery with GROUP BY or DISTINCT. */
extern void correlation_lift(Rows *rows, int references);

/* The value of a scalar subquery from a join, or NULL if it must stay a subquery. */
extern Expression *correlation_join(Clause *clause, Rows *rows, int references);

/* script.c: sends the outputs through the SELECT's script. */
extern Rows *script_translate(Select *select, Rows *rows);

/* order.c */

/* What the rows of a SELECT last went through. */
typedef enum RowsOrigin
{
	ORIGIN_SELECT_LIST,
	ORIGIN_DISTINCT,
	ORIGIN_OTHER, /* UNION ALL, a script or a table function */
} RowsOrigin;

/* ORDER, SORT, DISTRIBUTE and CLUSTER BY, and LIMIT. */
extern void order_apply(Select *select, Rows *rows, RowsOrigin origin);

/* SortKeys for the order in which Hive has the rows; NIL if that is the order that they come in. */
extern List *order_of_hive(Select *select, Rows *rows, RowsOrigin origin);
extern List *order_of_input(Select *select);

#endif
