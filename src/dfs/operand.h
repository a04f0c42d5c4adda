/*
 * operand.h
 *		A path that a file command is given: who may name it, and what it matches.
 *
 * The last argument of every command is the server.  A path may be a glob, unless it exists as it is
 * written.  No command sees into a PATH_CONTROL.
 */
#ifndef HIVE_DFS_OPERAND_H
#define HIVE_DFS_OPERAND_H

#include "commit/place.h"
#include "table/browse.h"
#include "table/glob.h"

typedef struct Operand
{
	Storage *storage;
	const char *written;
	const char *path; /* resolved, but for a link at its end if it is to be changed */
	Glob glob;		  /* with no components if it is none */
	Browser *browser; /* from operand_match on */
} Operand;

/* Raises an error if any of the first arguments is null. */
extern void operand_require(FunctionCallInfo fcinfo, int count);
extern Oid operand_server(FunctionCallInfo fcinfo);

/* "access" is of PlaceAccess.  The second takes a path of the database server, whatever the store. */
extern Operand operand_of(FunctionCallInfo fcinfo, int argument, int access);
extern Operand operand_of_local(FunctionCallInfo fcinfo, int argument, int access);

/* The PathItems that it names, in order.  The caller closes the operand's browser. */
extern List *operand_match(Operand *operand, bool may_be_missing);

/* What is at its path as it stands, or NULL; with no browser left open. */
extern PathItem *operand_look(Storage *storage, const char *path);

/* The PathItems in a directory, but for PATH_CONTROL. */
extern List *operand_children(const Operand *operand, const PathItem *directory);

/* Calls "visit" for a PathItem and all below it, each directory before what it holds. */
typedef void (*OperandVisitor)(const Operand *operand, const PathItem *item, void *state);
extern void operand_walk(const Operand *operand, const PathItem *item, OperandVisitor visit,
						 void *state);

/* Is it the role's home directory, which counts as empty until something is put there? */
extern bool operand_is_home(const Storage *storage, const char *path);

/* A path as text that a command would take. */
extern Datum operand_show(const Storage *storage, const char *path);

#endif
