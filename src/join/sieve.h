/*
 * sieve.h
 *		Applies a join's filter below an aggregate, so that groups without a match are never made.
 *
 * That is possible if the aggregate is the outer side and groups by the join's keys.  It starts only
 * when the join asks for an outer row, and by then the filter is complete.
 */
#ifndef HIVE_JOIN_SIEVE_H
#define HIVE_JOIN_SIEVE_H

#include "join/run.h"

/* False if it is not possible. */
extern bool sieve_install(Joiner *joiner);

#endif
