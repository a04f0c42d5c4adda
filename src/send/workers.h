/*
 * workers.h
 *		Workers for the aggregates of cursors, of PL/pgSQL and of an INSERT into any table.
 */
#ifndef HIVE_SEND_WORKERS_H
#define HIVE_SEND_WORKERS_H

#include "compat.h"

/* After every other hook that adds final paths: it must see all those that have a Gather. */
extern void workers_install_hooks(void);

#endif
