/*
 * state.h
 *		The store behind session.h: texts by kind and name, which roll back with their transaction.
 */
#ifndef HIVE_HIVEQL_SESSION_STATE_H
#define HIVE_HIVEQL_SESSION_STATE_H

#include "compat.h"

typedef enum StateTopic
{
	STATE_SETTING,
	STATE_VARIABLE,
	STATE_SYSTEM,	   /* a Java system property */
	STATE_ENVIRONMENT, /* what the client has passed on of its own */
	STATE_DATABASE,	   /* its one name is "" */
	STATE_MACRO,
	STATE_FUNCTION,
	STATE_TEMPORARY_TABLE, /* "schema.name": the table's name in pg_temp */
	STATE_TEMPORARY_NAME,  /* and the other way */
	STATE_FILE,			   /* a name of ADD FILE: the path that was given */
	STATE_FILES,		   /* "": their directory */
} StateTopic;

extern void state_init(void);

/* A copy, or NULL. */
extern char *state_get(StateTopic kind, const char *name);

/* With NULL, removes it. */
extern void state_set(StateTopic kind, const char *name, const char *value);

/* DefElems, in the order of their names. */
extern List *state_list(StateTopic kind);

/* Has any role such a value, or could a rollback bring one back? */
extern bool state_may_hold(StateTopic kind, const char *value);

/* Is it the state of a SECURITY DEFINER function's owner? */
extern bool state_is_definers(void);

#endif
