/*
 * compat.h
 *		The differences between PostgreSQL 15 to 18, but for those in compat_*.h.  Server code
 *		includes this first.
 */
#ifndef HIVE_COMPAT_H
#define HIVE_COMPAT_H

#include "postgres.h"

#include "catalog/pg_proc.h"
#include "commands/explain.h"
#include "fmgr.h"
#include "miscadmin.h"
#include "nodes/pathnodes.h"
#include "optimizer/cost.h"
#include "utils/acl.h"
#include "utils/pg_locale.h"

#include "portable.h"

#if PG_VERSION_NUM < 150000
#error "hive_fdw needs PostgreSQL 15 or later"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#define compat_function_aclcheck(function, role, mode) \
	object_aclcheck(ProcedureRelationId, function, role, mode)
#define compat_server_aclcheck(server, role, mode) \
	object_aclcheck(ForeignServerRelationId, server, role, mode)
#define compat_group_clause(root) ((root)->processed_groupClause)
#define compat_null_by_join(var, join) ((var)->varnullingrels = bms_make_singleton(join))
#define compat_forget_outer_joins(var) ((var)->varnullingrels = NULL)
#define compat_subquery_path(root, rel, input) \
	create_subqueryscan_path(root, rel, input, true, NIL, NULL)

/* For a query whose one table was copied from another query. */
static inline void
compat_copy_permissions(Query *query, const Query *from)
{
	RangeTblEntry *entry = linitial(query->rtable);

	query->rteperminfos =
		list_make1(copyObjectImpl(list_nth(from->rteperminfos, entry->perminfoindex - 1)));
	entry->perminfoindex = 1;
}
#else
/* Symbols are hidden unless marked, and only later versions mark the ones that the server needs. */
#undef PGDLLEXPORT
#define PGDLLEXPORT __attribute__((visibility("default")))
extern PGDLLEXPORT void _PG_init(void);
#define compat_function_aclcheck pg_proc_aclcheck
#define compat_server_aclcheck pg_foreign_server_aclcheck
#define compat_group_clause(root) ((root)->parse->groupClause)
#define compat_null_by_join(var, join) ((void) 0)
#define compat_forget_outer_joins(var) ((void) 0)
#define compat_subquery_path(root, rel, input) create_subqueryscan_path(root, rel, input, NIL, NULL)
#define compat_copy_permissions(query, from) ((void) 0)
#endif

/* Declares a function that SQL calls. */
#define SQL_FUNCTION(name) \
	extern PGDLLEXPORT Datum name(PG_FUNCTION_ARGS); \
	PG_FUNCTION_INFO_V1(name)

#if PG_VERSION_NUM >= 170000
#define compat_new_wait_event(name) WaitEventExtensionNew(name)
#define compat_plan_subquery(root, query) \
	subquery_planner((root)->glob, query, root, false, 0, NULL)
#define compat_json_lexer(text, length) \
	makeJsonLexContextCstringLen(NULL, text, length, GetDatabaseEncoding(), true)
#else
#define compat_new_wait_event(name) ((void) (name), PG_WAIT_EXTENSION)
#define compat_plan_subquery(root, query) subquery_planner((root)->glob, query, root, false, 0)
#define compat_json_lexer(text, length) \
	makeJsonLexContextCstringLen(unconstify(char *, text), length, GetDatabaseEncoding(), true)
#endif

#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"
#define compat_group_keys(entry) ((entry)->groupexprs)
#define compat_run_executor(query) ExecutorRun(query, ForwardScanDirection, 0)
#define COMPAT_RUN_ONCE_PARAMETER
#define COMPAT_RUN_ONCE_ARGUMENT
#define compat_collation_is_c(collation) (pg_newlocale_from_collation(collation)->collate_is_c)
#define compat_inherit_disabled(path, input) ((path)->disabled_nodes += (input)->disabled_nodes)
#else
#define compat_inherit_disabled(path, input) ((void) 0)
#define compat_collation_is_c lc_collate_is_c
#define compat_group_keys(entry) NIL
#define compat_run_executor(query) ExecutorRun(query, ForwardScanDirection, 0, true)
#define COMPAT_RUN_ONCE_PARAMETER , bool once
#define COMPAT_RUN_ONCE_ARGUMENT , once
#endif

#endif
